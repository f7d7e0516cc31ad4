//! Follows a run as KLEE would: which paths get tests, the files beside them, and the lines of its log.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::wording::place;
use everypath_ir::FileId;
use everypath_outcome::{Bug, PathResult};
use rustc_hash::FxHashSet;

use super::endings::Ending;
use super::flags::Options;
use crate::run::{Audience, OutFolder, Run};
use crate::terminal;

const LINK_TO_LAST: &str = "klee-last";

pub struct Listener<'a> {
    options: &'a Options,
    log: Mutex<Log>,
}

#[derive(Default)]
pub struct Log {
    pub messages: String,
    pub warnings: String,
    /// The error at which `--exit-on-error` stopped the run.
    pub fatal_error: Option<String>,
    known_errors: FxHashSet<(&'static str, FileId, u32)>,
    tests: u64,
}

impl Log {
    pub fn message(&mut self, text: &str) {
        self.messages += &say(text);
    }

    pub fn warn(&mut self, text: &str) {
        self.warnings += &say(&format!("WARNING: {text}"));
    }
}

pub fn say(text: &str) -> String {
    let line = format!("KLEE: {text}");
    terminal::remark(&line);
    line + "\n"
}

impl<'a> Listener<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, log: Mutex::default() }
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().expect("a panic ends the process")
    }
}

impl Audience for Listener<'_> {
    fn claim_folder(&self) -> Result<OutFolder> {
        let path = match &self.options.output_dir {
            Some(path) => fs::create_dir(path)
                .map(|()| path.clone())
                .with_context(|| format!("cannot create {path:?}"))?,
            None => make_numbered(self.options.files[0].parent().unwrap_or(Path::new(".")))
                .context("cannot make a folder beside the bitcode; name one with --output-dir")?,
        };
        self.log().message(&format!("output directory is \"{}\"", std::path::absolute(&path)?.display()));
        OutFolder::claim(Some(&path))
    }

    fn path_ended(&self, run: &Run, path: &PathResult, is_picked: bool) -> bool {
        let (switches, mut log) = (&self.options.switches, self.log());
        if log.fatal_error.is_some() || Some(log.tests) == self.options.max_tests {
            return false;
        }
        let gets_test = match Ending::of(path) {
            Ending::Completed => is_picked,
            Ending::Early(_) => {
                is_picked
                    && (switches.get("dump-states-on-halt")
                        || !run.settings.solver.interrupt.load(Ordering::Relaxed))
            }
            Ending::Error(error) => {
                let is_new = log.known_errors.insert((error.kind, error.position.file, error.position.line));
                let is_reported = is_new || switches.get("emit-all-errors");
                if is_reported {
                    log.message(&format!(
                        "ERROR: {}: {}",
                        place(&run.program, error.position),
                        error.message
                    ));
                }
                if !switches.get("emit-all-errors") && is_new {
                    log.message("NOTE: now ignoring this error at this location");
                }
                log.fatal_error = switches.get("exit-on-error").then_some(error.message);
                is_reported && !switches.get("write-no-tests")
            }
        };
        log.tests += u64::from(gets_test);
        if log.fatal_error.is_some() || Some(log.tests) == self.options.max_tests {
            run.settings.solver.interrupt.store(true, Ordering::Relaxed);
        }
        gets_test
    }

    fn test_written(&self, run: &Run, path: &PathResult, test: u64) -> Result<()> {
        let (extension, text) = match Ending::of(path) {
            Ending::Completed => return Ok(()),
            Ending::Early(reason) => ("early".into(), reason + "\n"),
            Ending::Error(error) => (format!("{}.err", error.kind), error.file_text(&run.program)),
        };
        run.folder.write(&TestFile::KTest.name(test).replace("ktest", &extension), text.as_bytes())
    }

    fn bug_found(&self, _: &Run, _: &Bug, _: &PathResult, _: Option<&Path>) {}

    fn wants_extras(&self) -> bool {
        false
    }
}

fn make_numbered(parent: &Path) -> std::io::Result<PathBuf> {
    let mut number = 0u64;
    loop {
        let name = format!("klee-out-{number}");
        match fs::create_dir(parent.join(&name)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
            Ok(()) => {
                let link = parent.join(LINK_TO_LAST);
                if link.is_symlink() {
                    fs::remove_file(&link).ok();
                }
                std::os::unix::fs::symlink(&name, link).ok();
                return Ok(parent.join(name));
            }
        }
    }
}
