//! Fills a new folder with what some others had found at their checkpoints.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use everypath_artifacts::checkpoint::{Checkpoint, Findings, LogMark, State, StoredLeader};
use everypath_artifacts::file_names::{
    CLASSES, CORPUS, DESCRIPTION, GIVEN_FILES, HARNESSES, LOG, RUNTIME_BITCODE, TestFile, USER_BITCODE,
};
use everypath_artifacts::{LogEncoder, LogEntry, LogReader};

use super::StoppedRun;
use super::test_files::{self, FileOfTest};
use crate::run::{LogFile, OutFolder, SummaryFile};

const LOG_BUFFER_BYTES: usize = 1 << 20;

/// Returns the checkpoint of all the sources together, which has no share and is not written yet.
pub fn gather<'a>(
    model: &StoppedRun,
    sources: impl IntoIterator<Item = (&'a Path, Checkpoint)>,
    folder: &OutFolder,
) -> Result<(Checkpoint, SummaryFile)> {
    copy(&model.path.join(DESCRIPTION), folder, DESCRIPTION)?;
    let summary_file = folder.reserve_summary()?;
    if model.has_corpus() {
        folder.make_folder(CORPUS)?;
    }
    let file = LogFile::new(folder.create(LOG).with_context(|| folder.cannot_write(LOG))?);
    let mut gathered =
        Gathered { folder, log: LogEncoder::default(), file, checkpoint: Checkpoint::default() };
    for (path, checkpoint) in sources {
        gathered.add(path, checkpoint)?;
    }
    gathered.flush()?;
    let state = &mut gathered.checkpoint.state;
    (state.description_crc32, state.log) = (model.description_crc32, gathered.file.mark());
    Ok((gathered.checkpoint, summary_file))
}

pub fn copy_program(model: &StoppedRun, folder: &OutFolder) -> Result<()> {
    let names = HARNESSES.into_iter().chain([GIVEN_FILES, RUNTIME_BITCODE, USER_BITCODE, CLASSES[0]]);
    let files = names.map(|name| (model.path.join(name), name));
    files.filter(|(file, _)| file.is_file()).try_for_each(|(file, name)| copy(&file, folder, name))
}

fn copy(file: &Path, folder: &OutFolder, name: &str) -> Result<()> {
    folder.write(name, &fs::read(file).with_context(|| cannot_read(file))?)
}

fn cannot_read(file: &Path) -> String {
    format!("cannot read {}", file.display())
}

struct Gathered<'a> {
    folder: &'a OutFolder,
    log: LogEncoder,
    file: LogFile,
    checkpoint: Checkpoint,
}

impl Gathered<'_> {
    fn add(&mut self, source: &Path, Checkpoint { state, waiting }: Checkpoint) -> Result<()> {
        let State { log, counts, findings, .. } = state;
        let tests_before = self.findings().last_test;
        for file in test_files::list(source)?.iter().filter(|file| file.test <= findings.last_test) {
            let renumbered = FileOfTest { test: tests_before + file.test, kind: file.kind };
            copy(&source.join(file.name()), self.folder, &renumbered.name())?;
        }
        self.copy_log(&source.join(LOG), log, tests_before)?;
        self.add_findings(findings, tests_before);
        self.checkpoint.state.counts.add(counts);
        self.checkpoint.waiting.extend(waiting);
        Ok(())
    }

    fn findings(&mut self) -> &mut Findings {
        &mut self.checkpoint.state.findings
    }

    fn copy_log(&mut self, path: &Path, mark: LogMark, tests_before: u64) -> Result<()> {
        let file = File::open(path).with_context(|| cannot_read(path))?;
        for entry in
            LogReader::new(BufReader::new(file.take(mark.bytes))).with_context(|| cannot_read(path))?
        {
            self.append(&entry.with_context(|| cannot_read(path))?, tests_before);
            if self.log.pending_bytes() >= LOG_BUFFER_BYTES {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn append(&mut self, entry: &LogEntry, tests_before: u64) {
        let test = entry.test.map(|test| test.saturating_add(tests_before));
        self.log.append(&entry.record, test, entry.depth.unwrap_or_default(), entry.cut.as_deref());
    }

    fn flush(&mut self) -> Result<()> {
        self.log.flush(&mut self.file).with_context(|| self.folder.cannot_write(LOG))
    }

    fn add_findings(&mut self, mut other: Findings, tests_before: u64) {
        let renumbered = |test: u64| test.saturating_add(tests_before);
        for test in other.bugs.iter_mut().map(|bug| &mut bug.entry.test) {
            let number = test.take().and_then(|name| TestFile::KTest.number(&name));
            *test = number.map(|number| TestFile::KTest.name(renumbered(number)));
        }
        let own = self.findings();
        own.notable_paths.extend(other.notable_paths.iter().map(|entry| own.logged + entry));
        own.last_test += other.last_test;
        own.logged += other.logged;
        own.excused_paths += other.excused_paths;
        own.tests.written += other.tests.written;
        own.tests.without_details += other.tests.without_details;
        own.tests.capped |= other.tests.capped;
        own.logged_sides.extend(other.logged_sides);
        own.depths.extend(other.depths);
        own.bugs.extend(other.bugs);
        own.suppressed.extend(other.suppressed);
        if let Some(leader) = other.most_constrained {
            self.offer_leader(StoredLeader { test: leader.test.map(renumbered), ..leader });
        }
    }

    /// The one that loses is owed no test any more, so it is logged if it was held back.
    fn offer_leader(&mut self, offered: StoredLeader) {
        let leader = &mut self.findings().most_constrained;
        let leads = leader.as_ref().is_none_or(|leader| offered.constraints > leader.constraints);
        let loser = if leads { leader.replace(offered) } else { Some(offered) };
        let Some(StoredLeader { constraints, held_back: Some(log), .. }) = loser else { return };
        for entry in LogReader::new(&log[..]).into_iter().flatten().flatten() {
            self.append(&entry, 0);
            self.findings().logged += 1;
            self.findings().depths.push((constraints, 1));
        }
    }
}
