//! The tests to replay, and what the engine predicts for each.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::{Invocation, KTest, LogEntry};
use everypath_explore::Detail;
use everypath_outcome::{BugKind, Ending, PathResult};

use crate::stored_run::{StoredRun, read_test};

pub struct Tests {
    /// `None` for tests that are in no run's folder, such as KLEE's.
    pub run: Option<StoredRun>,
    pub files: Vec<(PathBuf, Option<LogEntry>)>,
}

pub struct Case {
    pub content: KTest,
    pub invocation: Invocation,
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
        Ok(Case { content, invocation, prediction })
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
