//! Keeps what the exploration finds: picks the paths that get tests, logs every path, and reports new bugs.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Result, bail};
use everypath_artifacts::checkpoint::{Findings, LogMark, Names, State};
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::{
    BugEntry, Depths, KTest, LogEncoder, MostConstrained, Schedule, StoredEvents, TestTotals, wording,
};
use everypath_explore::{Observer, Progress};
use everypath_outcome::{Bug, PathResult};

use super::arguments::Tests;
use super::bug_list::News;
use super::details::Details;
use super::ledger::{Leader, Ledger};
use super::log_file::{BUFFER_BYTES, LogFile};
use super::progress::ProgressDisplay;
use super::{Audience, Run};

/// By default, later paths get a test only for new coverage or a new bug.
pub const TEST_CAP: u64 = 10_000;

pub struct Recorder<'a> {
    run: &'a Run,
    audience: &'a dyn Audience,
    /// `None` is the default: all, up to the cap.
    tests: Option<Tests>,
    details: Details<'a>,
    display: ProgressDisplay,
    ledger: Mutex<Ledger>,
    /// Up to the checkpoint from which the run goes on.
    earlier_tests: TestTotals,
    tests_written: AtomicU64,
    write_error: OnceLock<String>,
}

pub struct Recorded {
    pub bugs: Vec<BugEntry>,
    pub most_constrained: Option<MostConstrained>,
    pub tests: TestTotals,
    pub write_error: Option<String>,
    pub depths: Depths,
    /// The entries of the log that first reached a block, a side of a branch or a bug.
    pub notable_paths: Vec<u64>,
    pub block_counts: Vec<u64>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        run: &'a Run,
        audience: &'a dyn Audience,
        tests: Option<Tests>,
        details: Details<'a>,
    ) -> Result<Self> {
        let log_file =
            run.folder.create(file_names::LOG).with_context(|| run.folder.cannot_write(file_names::LOG))?;
        let ledger = Ledger::new(LogFile::new(log_file));
        Ok(Self::with_ledger(run, audience, tests, details, ledger, TestTotals::default()))
    }

    /// Goes on from a checkpoint, and drops the log's later entries.
    pub fn resumed(
        run: &'a Run,
        audience: &'a dyn Audience,
        tests: Option<Tests>,
        details: Details<'a>,
        names: &Names,
        state: &State,
    ) -> Result<Self> {
        let log_file =
            run.folder.reopen(file_names::LOG).and_then(|file| LogFile::continuing(file, state.log));
        let log_file = log_file.with_context(|| run.folder.cannot_write(file_names::LOG))?;
        let ledger = Ledger::restore(run, names, state, log_file);
        Ok(Self::with_ledger(run, audience, tests, details, ledger, state.findings.tests))
    }

    fn with_ledger(
        run: &'a Run,
        audience: &'a dyn Audience,
        tests: Option<Tests>,
        details: Details<'a>,
        ledger: Ledger,
        earlier_tests: TestTotals,
    ) -> Self {
        Self {
            run,
            audience,
            tests,
            details,
            display: ProgressDisplay::new(run.started),
            ledger: Mutex::new(ledger),
            earlier_tests,
            tests_written: AtomicU64::new(0),
            write_error: OnceLock::new(),
        }
    }

    /// No path may be ending meanwhile. It fails if the folder lacks some of what was recorded.
    pub fn save(&self, names: &Names) -> Result<(Findings, LogMark)> {
        let mut ledger = self.ledger();
        self.flush_log(&mut ledger);
        match (&ledger.log_file, self.write_error.get()) {
            (Some(log_file), None) => Ok((ledger.save(names, self.test_totals(&ledger)), log_file.mark())),
            (_, error) => bail!("{}", error.map_or("", String::as_str)),
        }
    }

    fn test_totals(&self, ledger: &Ledger) -> TestTotals {
        TestTotals {
            written: self.earlier_tests.written + self.tests_written.load(Ordering::Relaxed),
            capped: ledger.capped,
            without_details: self.earlier_tests.without_details + self.details.skipped(),
        }
    }

    pub fn finish(self, block_counts: &[u64]) -> Recorded {
        let mut ledger = self.ledger();
        let most_constrained = ledger.most_constrained.take().map(|mut leader| {
            if let Some(path) = &leader.held_back {
                let test = ledger.next_test();
                ledger.log(path, Some(test));
                self.write_test(path, test);
                leader.test = Some(test);
            }
            // Its test may be one that a full disk refused.
            let name = leader.test.map(|test| TestFile::KTest.name(test));
            let test = name.filter(|name| self.run.folder.path().join(name).exists());
            MostConstrained { test, constraints: leader.constraints, ..MostConstrained::default() }
        });
        self.flush_log(&mut ledger);
        self.succeeded(self.details.write_instruction_counts(block_counts));
        let tests = self.test_totals(&ledger);
        Recorded {
            bugs: ledger.bugs.entries(),
            most_constrained,
            tests,
            write_error: self.write_error.get().cloned(),
            depths: Depths(ledger.depths.drain().collect()),
            notable_paths: std::mem::take(&mut ledger.notable_paths),
            block_counts: block_counts.to_vec(),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("a panic ends the process")
    }

    /// Logs a path, and returns the number of its test and the bugs of which it has news.
    fn enter<'p>(&self, ledger: &mut Ledger, path: &'p PathResult) -> (Option<u64>, Vec<(&'p Bug, News)>) {
        let new_bugs = ledger.bugs.news(path);
        let shows_more = !new_bugs.is_empty() || !path.new_blocks.is_empty();
        let gets_test = match self.tests {
            None => shows_more || ledger.last_test < TEST_CAP,
            Some(Tests::All) => true,
            Some(Tests::New) => shows_more,
            Some(Tests::Bugs) => !new_bugs.is_empty(),
            Some(Tests::None) => false,
        };
        let gets_test = self.audience.path_ended(self.run, path, gets_test);
        ledger.capped |= self.tests.is_none() && !gets_test;
        let test = gets_test.then(|| ledger.next_test());

        let leads =
            ledger.most_constrained.as_ref().is_none_or(|leader| path.constraints > leader.constraints);
        let holds_back = leads
            && !gets_test
            && self.audience.wants_extras()
            && matches!(self.tests, None | Some(Tests::New));
        if leads {
            let held_back = holds_back.then(|| path.clone());
            let leader = Leader { constraints: path.constraints, test, held_back };
            if let Some(overtaken) = ledger.most_constrained.replace(leader).and_then(|old| old.held_back) {
                ledger.log(&overtaken, None);
            }
        }
        if !holds_back {
            if !new_bugs.is_empty() {
                ledger.note_next_path();
            }
            ledger.log(path, test);
        }
        // A report names a command that reads the log, and the user may not wait for the run to end.
        if ledger.log.pending_bytes() >= BUFFER_BYTES || !new_bugs.is_empty() {
            self.flush_log(ledger);
        }
        (test, new_bugs)
    }

    fn flush_log(&self, ledger: &mut Ledger) {
        let Some(file) = &mut ledger.log_file else {
            ledger.log = LogEncoder::default();
            return;
        };
        if !self
            .succeeded(ledger.log.flush(file).with_context(|| self.run.folder.cannot_write(file_names::LOG)))
        {
            ledger.log_file = None;
        }
    }

    /// Returns whether the test is there.
    fn write_test(&self, path: &PathResult, test: u64) -> bool {
        let content = KTest::of_path(&self.run.setup.arguments, &path.inputs, &path.record.model);
        let written = self.write_schedule(path, test)
            && self.write_events(path, test)
            && self.succeeded(self.run.folder.write(&TestFile::KTest.name(test), &content.to_bytes()));
        if written {
            self.tests_written.fetch_add(1, Ordering::Relaxed);
            self.succeeded(self.audience.test_written(self.run, path, test));
            self.succeeded(self.details.write(path, test));
            if self.run.has_corpus
                && let Some(input) = content.fuzz_input()
            {
                let name = format!("{}/{}", file_names::CORPUS, file_names::raw_test(test));
                self.succeeded(self.run.folder.write(&name, input));
            }
        }
        written
    }

    /// It comes before its test, which would be of no use without it.
    fn write_schedule(&self, path: &PathResult, test: u64) -> bool {
        path.turns.is_empty() || {
            let text = Schedule::text_of(&self.run.program, &path.turns);
            self.succeeded(self.run.folder.write(&TestFile::Schedule.name(test), text.as_bytes()))
        }
    }

    fn write_events(&self, path: &PathResult, test: u64) -> bool {
        path.events.is_empty() || {
            let text = StoredEvents::text_of(&self.run.program, &path.events);
            self.succeeded(self.run.folder.write(&TestFile::Events.name(test), text.as_bytes()))
        }
    }

    /// Stops the run when a result could not be kept.
    fn succeeded(&self, write: Result<()>) -> bool {
        let Err(error) = write else { return true };
        self.write_error.get_or_init(|| format!("{error:#}"));
        self.run.settings.solver.interrupt.store(true, Ordering::Relaxed);
        false
    }

    fn report(&self, bug: &Bug, news: News, path: &PathResult, test: Option<u64>) {
        let test = test.map(|test| TestFile::KTest.name(test));
        let test_path = test.as_ref().map(|name| self.run.folder.path().join(name));
        if news == News::First {
            self.audience.bug_found(self.run, bug, path, test_path.as_deref());
        }
        let entry = BugEntry {
            kind: bug.kind.name().into(),
            file: wording::file_name(&self.run.program, bug.position).into(),
            line: bug.position.line,
            column: bug.position.column,
            message: bug.message.clone(),
            test,
            faults: self.run.program.has_models().then(|| path.faults_injected() as u64),
        };
        self.ledger().bugs.list(bug, path, entry);
    }
}

impl Observer for Recorder<'_> {
    fn paths_ended(&self, paths: &[PathResult]) {
        let mut ledger = self.ledger();
        let entered = paths.iter().map(|path| (path, self.enter(&mut ledger, path)));
        let notable: Vec<_> =
            entered.filter(|(_, (test, bugs))| test.is_some() || !bugs.is_empty()).collect();
        drop(ledger);
        for (path, (test, new_bugs)) in notable {
            let test = test.filter(|&test| self.write_test(path, test));
            for (bug, news) in new_bugs {
                self.report(bug, news, path, test);
            }
        }
    }

    fn progress(&self, progress: &Progress) {
        let mut ledger = self.ledger();
        self.flush_log(&mut ledger);
        let bugs = ledger.bugs.count();
        drop(ledger);
        if self.audience.wants_extras() {
            self.display.show(progress, bugs as u64);
        }
    }
}
