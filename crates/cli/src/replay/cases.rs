//! The tests to replay, and what the engine predicts for each.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::{Invocation, KTest, LogEntry, Schedule};
use everypath_explore::Detail;
use everypath_outcome::{BugKind, Ending, PathResult};

use super::threads;
use crate::stored_run::{StoredRun, read_test};

pub struct Tests {
    /// `None` for tests that are in no run's folder, such as KLEE's.
    pub run: Option<StoredRun>,
    pub files: Vec<(PathBuf, Option<LogEntry>)>,
}

pub struct Case {
    pub content: KTest,
    pub invocation: Invocation,
    /// It has no steps for a lone thread whose locks must be watched.
    pub schedule: Option<Schedule>,
    /// `None` when the path was cut before any bug, or the run did not write the test as it is now.
    pub prediction: Option<Prediction>,
}

pub struct Prediction {
    pub path: PathResult,
    pub stdout: Vec<u8>,
}

impl Tests {
    pub fn find(target: &Path) -> Result<Self> {
        if !target.is_dir() {
            read_test(target)?;
            let run = StoredRun::around(target)?;
            let entry = run.as_ref().map(|run| run.entry_of(target)).transpose()?.flatten();
            return Ok(Self { run, files: vec![(target.into(), entry)] });
        }
        let mut files = Vec::new();
        if !target.join(file_names::DESCRIPTION).exists() {
            for entry in fs::read_dir(target).with_context(|| format!("cannot read {}", target.display()))? {
                let file = entry?.path();
                files.extend(file.extension().is_some_and(|end| end == "ktest").then_some((file, None)));
            }
            if !files.is_empty() {
                files.sort_by(|a, b| a.0.cmp(&b.0));
                return Ok(Self { run: None, files });
            }
        }
        let run = StoredRun::open(target)?;
        for entry in run.entries()? {
            let entry = entry?;
            let file = entry.test.map(|test| run.folder.join(TestFile::KTest.name(test)));
            files.extend(file.filter(|file| file.exists()).map(|file| (file, Some(entry))));
        }
        Ok(Self { run: Some(run), files })
    }

    /// Whether the engine gave up on the test's path before there was anything to compare.
    pub fn is_open(&self, index: usize) -> bool {
        let record = self.files[index].1.as_ref().map(|entry| &entry.record);
        record.is_some_and(|record| record.ending == Ending::Cut && record.faults == 0)
    }

    pub fn load(&self, index: usize) -> Result<Case> {
        let (file, entry) = &self.files[index];
        let content = read_test(file)?;
        let invocation = match Invocation::of(&content) {
            Ok(invocation) => invocation,
            Err(error) => bail!("{} cannot be replayed: {error}", file.display()),
        };
        let known = self.run.as_ref().zip(entry.as_ref()).filter(|_| !self.is_open(index));
        let prediction = known.and_then(|(run, entry)| {
            let trace = run.rebuild(entry, &Detail::default());
            let says_something = trace.path.record.ending != Ending::Cut || !trace.path.bugs.is_empty();
            (says_something && run.is_test_of(&content, &trace))
                .then_some(Prediction { path: trace.path, stdout: trace.stdout })
        });
        let schedule_file = threads::schedule_file(file);
        let has_threads = entry.as_ref().is_some_and(|entry| !entry.record.schedule.is_empty());
        let schedule =
            (has_threads || schedule_file.exists()).then(|| threads::read_schedule(&schedule_file));
        let schedule = schedule.transpose()?;
        let prediction = prediction.filter(|prediction| {
            schedule.as_ref().is_none_or(|schedule| schedule.is_of(&prediction.path.turns))
        });
        let mut case = Case { content, invocation, schedule, prediction };
        if case.predicts(BugKind::Deadlock) || case.predicts(BugKind::BadCall) && self.have_locks() {
            case.schedule.get_or_insert_default();
        }
        Ok(case)
    }

    fn have_locks(&self) -> bool {
        let mut functions = self.run.iter().flat_map(|run| &run.program.functions);
        functions.any(|function| function.name == "__everypath_thread_misuse")
    }

    /// Whether the tests can choose arguments or files. One whose flags are damaged is never run.
    pub fn have_symbolic_environment(&self) -> bool {
        let has_flags = |test: KTest| Invocation::of(&test).is_ok_and(|invocation| invocation.has_flags);
        self.files.iter().any(|(file, _)| read_test(file).is_ok_and(has_flags))
    }
}

impl Case {
    pub fn predicts(&self, kind: BugKind) -> bool {
        self.prediction.iter().flat_map(|prediction| &prediction.path.bugs).any(|bug| bug.kind == kind)
    }
}
