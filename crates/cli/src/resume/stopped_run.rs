//! The folder of a run that can go on, with its newest usable checkpoint.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use everypath_artifacts::checkpoint::{Checkpoint, CheckpointError, LogMark, Names, Share, State};
use everypath_artifacts::file_names::{
    CHECKPOINT, CLASSES, DESCRIPTION, GIVEN_FILES, HARNESSES, LOG, PREVIOUS_CHECKPOINT, RUNTIME_BITCODE,
    SUMMARY, TestFile, USER_BITCODE,
};
use everypath_artifacts::wording::{counted, printable};
use everypath_artifacts::{Plan, RunDescription, Summary};
use everypath_explore::Merging;
use everypath_outcome::{Bug, PathResult};
use md5::{Digest, Md5};

use super::test_files::{self, FileOfTest};
use crate::check::Suppressions;
use crate::run::{self, Audience, OutFolder, Run, Suppressing};
use crate::stored_run::{StoredRun, checksum};
use crate::terminal;

pub struct StoppedRun {
    pub path: PathBuf,
    description: RunDescription,
    pub description_crc32: u32,
    pub plan: Plan,
    pub flags: run::Arguments,
    /// `None` for a run that goes on from its start, or has finished.
    pub checkpoint: Option<Checkpoint>,
    /// Tells this state of the run from any other.
    pub digest: String,
    /// The newer checkpoints that were passed over.
    pub unusable: Vec<&'static str>,
    printer: Printer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl StoppedRun {
    /// The folder stays locked for as long as the second result lives.
    pub fn open(path: &Path, access: Access) -> Result<(Self, OutFolder)> {
        let folder = OutFolder::existing(path, access == Access::Write)?;
        ensure!(
            !path.join(DESCRIPTION).exists() || path.join(LOG).exists(),
            "{} has no {LOG}: its run was killed before the folder was whole, so start that again",
            path.display()
        );
        let (description, text) = StoredRun::description_in(path)?;
        let plan = description.plan.clone().with_context(|| {
            format!(
                "{} cannot go on: only the folder of a `run` on one program, function or harness can",
                path.display()
            )
        })?;
        let flags = run::Arguments::from_kept_flags(&plan.flags)
            .with_context(|| format!("cannot go on with {}", path.display()))?;
        let has_harness = HARNESSES.iter().any(|name| path.join(name).exists());
        let mut stopped = Self {
            path: path.into(),
            description,
            description_crc32: crc32fast::hash(&text),
            plan,
            flags,
            checkpoint: None,
            digest: digest(&text),
            unusable: Vec::new(),
            printer: Printer { has_harness },
        };
        stopped.check_program()?;
        stopped.find_checkpoint()?;
        stopped.warn_of_missing_tests()?;
        Ok((stopped, folder))
    }

    fn check_program(&self) -> Result<()> {
        for name in [USER_BITCODE, RUNTIME_BITCODE, CLASSES[0], GIVEN_FILES] {
            let file = self.path.join(name);
            match (self.plan.crc32.get(name).copied(), checksum(&file)) {
                (Some(_), None) => {
                    bail!("{} is missing, and the run cannot go on without it", file.display())
                }
                (stored, found) if stored != found => bail!(
                    "{} has changed since the run began; put it back, or start a new run for the new program",
                    file.display()
                ),
                _ => {}
            }
        }
        Ok(())
    }

    fn find_checkpoint(&mut self) -> Result<()> {
        let mut faults = Vec::new();
        for name in [CHECKPOINT, PREVIOUS_CHECKPOINT] {
            let file = self.path.join(name);
            if !file.is_file() {
                continue;
            }
            let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            let fault = match Checkpoint::parse(&bytes) {
                Err(CheckpointError::Damaged) => format!("{} is damaged", file.display()),
                Err(newer) => bail!("cannot read {}: {newer}; use a newer everypath", file.display()),
                Ok(checkpoint) if checkpoint.state.description_crc32 != self.description_crc32 => bail!(
                    "{} is not that of the run which wrote {}; put it back, or start a new run",
                    self.path.join(DESCRIPTION).display(),
                    file.display()
                ),
                Ok(checkpoint) if self.has_log(checkpoint.state.log)? => {
                    (self.checkpoint, self.digest) = (Some(checkpoint), digest(&bytes));
                    break;
                }
                Ok(_) => format!(
                    "{} is damaged before the end of {}",
                    self.path.join(LOG).display(),
                    file.display()
                ),
            };
            faults.push(fault);
            self.unusable.push(name);
        }
        // Starting again would throw away all that a long run has found.
        if self.unusable.contains(&PREVIOUS_CHECKPOINT) {
            bail!("{}; to explore from the start again, remove the checkpoints", faults.join(", and "));
        }
        let instead =
            if self.checkpoint.is_some() { "the checkpoint before" } else { "the start of the run" };
        faults.iter().for_each(|fault| terminal::warning(&format!("{fault}; going back to {instead}")));
        Ok(())
    }

    fn has_log(&self, mark: LogMark) -> Result<bool> {
        let (path, mut hasher, mut bytes) = (self.path.join(LOG), crc32fast::Hasher::new(), 0);
        let cannot_read = || format!("cannot read {}", path.display());
        ensure!(path.is_file(), "{} is not a file", path.display());
        let mut log =
            BufReader::with_capacity(1 << 16, File::open(&path).with_context(cannot_read)?.take(mark.bytes));
        loop {
            let piece = log.fill_buf().with_context(cannot_read)?;
            let length = piece.len();
            if length == 0 {
                return Ok(mark == LogMark { bytes, crc32: hasher.finalize() });
            }
            hasher.update(piece);
            bytes += length as u64;
            log.consume(length);
        }
    }

    fn warn_of_missing_tests(&self) -> Result<()> {
        let Some(Checkpoint { state: State { findings, .. }, .. }) = &self.checkpoint else { return Ok(()) };
        let is_kept =
            |file: &FileOfTest| file.kind == Some(TestFile::KTest) && file.test <= findings.last_test;
        let kept = test_files::list(&self.path)?.into_iter().filter(is_kept).count() as u64;
        if kept < findings.tests.written {
            terminal::warning(&format!(
                "{} lacks {} that the run wrote; their paths still count, and are not explored again",
                self.path.display(),
                counted(findings.tests.written - kept, "test")
            ));
        }
        Ok(())
    }

    pub fn share(&self) -> Option<&Share> {
        self.checkpoint.as_ref()?.state.share.as_ref()
    }

    /// `None` while something is left to do.
    pub fn final_summary(&self) -> Option<Summary> {
        let summary = self.finished_summary()?;
        let is_over = !summary.resumable
            && summary.stopped_by.is_none()
            && summary.write_error.is_none()
            && self.checkpoint.as_ref().is_none_or(|checkpoint| checkpoint.waiting.is_empty());
        is_over.then_some(summary)
    }

    /// Whether going on would throw away results that no checkpoint has.
    pub fn has_merged(&self) -> bool {
        let is_stuck = |summary: Summary| summary.stopped_by.is_some() && !summary.resumable;
        self.flags.merge || self.finished_summary().is_some_and(is_stuck)
    }

    fn finished_summary(&self) -> Option<Summary> {
        let path = Some(self.path.join(SUMMARY)).filter(|path| path.is_file())?;
        Summary::parse(&fs::read(path).ok()?).ok().filter(|summary| summary.finished)
    }

    pub fn has_corpus(&self) -> bool {
        self.description.has_corpus()
    }

    pub fn warn_of_edited_sources(&self) {
        for source in &self.description.sources {
            let path = source.path.to_path();
            if checksum(&self.description.directory.to_path().join(&path))
                .is_some_and(|now| now != source.crc32)
            {
                terminal::warning(&format!(
                    "{} has changed since the run began; what goes on is the program stored in {}",
                    printable(&path.to_string_lossy()),
                    self.path.display()
                ));
            }
        }
    }

    /// The stored program, as a run that goes on from `state` and writes into `folder`.
    pub fn load(
        &self,
        state: Option<&State>,
        flags: &run::Arguments,
        folder: OutFolder,
        started: Instant,
    ) -> Result<&'static Run> {
        let (mut stored, mut settings) = (StoredRun::open(&self.path)?, flags.resumable_settings(started));
        Names::add_files(&mut stored.program, state.into_iter().flat_map(State::places));
        // A part must end with a checkpoint, and merged paths have none.
        if state.is_some_and(|state| state.share.is_some()) {
            settings.merging = Merging::Never;
        }
        Ok(Run::of_stored(stored, self.description_crc32, settings, folder, started))
    }

    pub fn audience(&self) -> Result<Suppressing<'_>> {
        let suppressions = Suppressions::from_stored(&self.plan.suppressions)
            .with_context(|| format!("{} is damaged", self.path.join(DESCRIPTION).display()))?;
        Ok(Suppressing::new(&self.printer, suppressions))
    }

    pub fn digest_of(checkpoint: &Checkpoint) -> String {
        digest(&checkpoint.to_bytes())
    }
}

fn digest(bytes: &[u8]) -> String {
    Md5::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}

/// Reports bugs as the run did.
struct Printer {
    has_harness: bool,
}

impl Audience for Printer {
    fn claim_folder(&self) -> Result<OutFolder> {
        bail!("a run that goes on has its folder already")
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        if self.has_harness {
            crate::function::print_report(run, bug, path, test);
        } else {
            terminal::print(&crate::report::render(&run.program, &run.setup, bug, path, test));
        }
    }

    fn wants_extras(&self) -> bool {
        true
    }
}
