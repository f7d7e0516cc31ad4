//! One of the two programs, and its folder of results, which is that of an ordinary run.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, Result};
use everypath_artifacts::Summary;
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::wording::printable;
use everypath_explore::{Observer, Settings};
use everypath_llvm::Loaded;
use everypath_outcome::{Bug, PathResult, Setup};

use super::SIDES;
use crate::run::{self, Audience, OutFolder, Prepared, Recorder, Run, SummaryFile};
use crate::{report, terminal};

pub struct Loading {
    index: usize,
    name: String,
    loaded: Loaded,
    prepared: Prepared,
}

pub struct Side {
    index: usize,
    /// The file as the user named it.
    pub name: String,
    pub run: &'static Run,
    pub assumes: Vec<String>,
    summary_file: SummaryFile,
    keeps_every_test: AtomicBool,
    last_test: Mutex<Option<u64>>,
}

impl Loading {
    /// The files after the first two are linked into both programs.
    pub fn new(flags: &run::Arguments, index: usize, setup: &Setup) -> Result<Self> {
        let mut flags = flags.clone();
        flags.files.remove(1 - index);
        let request = crate::rust::only_one(&flags)?.request(setup);
        let loaded = everypath_llvm::load(&request)?;
        let prepared = Prepared::new(&request, setup.clone(), &loaded)?;
        Ok(Self { index, name: flags.files[0].display().to_string(), loaded, prepared })
    }

    pub fn start(self, top: &OutFolder, settings: &Settings, started: Instant) -> Result<Side> {
        let Self { index, name, loaded: Loaded { entry, program, bitcode, assumes, .. }, prepared } = self;
        let folder = OutFolder::claim(Some(&top.path().join(SIDES[index])))?;
        let (run, summary_file) =
            prepared.start(&entry, program, &bitcode, settings.clone(), folder, started)?;
        let (keeps_every_test, last_test) = Default::default();
        Ok(Side { index, name, run, assumes, summary_file, keeps_every_test, last_test })
    }
}

impl Side {
    pub fn recorder<'a>(&'a self, flags: &'a run::Arguments) -> Result<Recorder<'a>> {
        flags.recorder(self.run, self, Some(run::Tests::Bugs))
    }

    /// Returns the name of the test, unless it could not be written. The comparison must be over.
    pub fn keep_test(&self, recorder: &Recorder, path: &PathResult) -> Option<String> {
        self.keeps_every_test.store(true, Relaxed);
        self.set_last_test(None);
        recorder.paths_ended(std::slice::from_ref(path));
        self.set_last_test(None).map(|test| TestFile::KTest.name(test))
    }

    pub fn write_summary(&self, summary: Summary) -> Result<Summary> {
        let summary = Summary { most_constrained: None, ..summary };
        self.summary_file
            .write(&summary)
            .with_context(|| self.run.folder.cannot_write(file_names::SUMMARY))?;
        Ok(summary)
    }

    fn set_last_test(&self, test: Option<u64>) -> Option<u64> {
        std::mem::replace(&mut self.last_test.lock().expect("a panic ends the process"), test)
    }
}

impl Audience for Side {
    fn claim_folder(&self) -> Result<OutFolder> {
        OutFolder::claim(Some(self.run.folder.path()))
    }

    fn path_ended(&self, _: &Run, _: &PathResult, is_picked: bool) -> bool {
        is_picked || self.keeps_every_test.load(Relaxed)
    }

    fn test_written(&self, _: &Run, _: &PathResult, test: u64) -> Result<()> {
        self.set_last_test(Some(test));
        Ok(())
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        let (side, name) = (SIDES[self.index], printable(&self.name));
        let report = report::render(&run.program, &run.setup, bug, path, test);
        terminal::print(&format!("the {side} program, {name}, has a bug of its own:\n{report}"));
    }

    fn wants_extras(&self) -> bool {
        true
    }
}
