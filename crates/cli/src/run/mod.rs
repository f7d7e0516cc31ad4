//! `everypath run`.

mod acceptance;
mod arguments;
mod audience;
mod bug_list;
mod details;
mod environment;
mod host_memory;
mod log_file;
mod out_folder;
mod prepared;
mod profile;
mod progress;
mod recorder;
mod seeds;
mod snapshot;
mod summary;
mod suppressing;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub use acceptance::SUPPRESSIONS_FLAG;
use anyhow::{Context, Result};
pub use arguments::{Arguments, Extra, Tests};
pub use audience::Audience;
use details::Details;
use everypath_artifacts::{Summary, file_names};
use everypath_explore::Settings;
use everypath_ir::Program;
use everypath_outcome::Setup;
pub use out_folder::{HeldFolder, OutFolder, SummaryFile};
pub use prepared::Prepared;
pub use progress::ProgressDisplay;
pub use recorder::Recorder;
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

pub use self::seeds::find as find_seeds;
pub use self::summary::{print as print_summary, status, summarise};
use self::suppressing::Suppressing;
use crate::Status;
use crate::check::Suppressions;

/// What stays the same throughout a run.
pub struct Run {
    pub program: Program,
    pub setup: Setup,
    pub settings: Settings,
    pub folder: OutFolder,
    /// Whether tests are also written as a raw corpus.
    has_corpus: bool,
    started: Instant,
}

pub struct Finished {
    pub run: &'static Run,
    pub summary: Summary,
    pub block_counts: Vec<u64>,
    /// The summary is worth printing even when its file could not be written.
    pub summary_written: Result<()>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let Finished { run, summary, summary_written, .. } = execute(arguments, arguments)?;
    summary::print(&summary, run.folder.path());
    summary_written.map(|()| arguments.acceptance.judge(&summary, summary::status(&summary)))
}

/// Explores the program, and fills the folder of results.
pub fn execute(arguments: &Arguments, audience: &dyn Audience) -> Result<Finished> {
    let started = Instant::now();
    let setup = arguments.setup()?;
    let audience = arguments.suppressing(audience)?;
    let seed_files = seeds::find(&arguments.seed_sources)?;
    let request = arguments.request(&setup);
    let loaded = everypath_llvm::load(&request)?;
    let prepared = Prepared::new(&request, setup, &loaded)?;
    let mut settings = arguments.settings(started);
    settings.seeds = seeds::read(&seed_files, &loaded, &prepared.setup, &settings);
    stop_on_signals(&settings)?;
    let folder = audience.claim_folder()?;
    let (run, summary_file) =
        prepared.start(&loaded.entry, loaded.program, &loaded.bitcode, settings, folder, started)?;
    let recorder = arguments.recorder(run, &audience, arguments.tests)?;
    let mut totals = everypath_explore::explore(&run.program, &run.setup, &run.settings, &recorder);
    let block_counts = std::mem::take(&mut totals.block_counts);
    let recorded = recorder.finish(&block_counts);
    let mut summary = summarise(run, totals, recorded, loaded.assumes);
    summary.covers = crate::rust::covers(&run.program, &block_counts);
    audience.apply(&run.program, &mut summary);
    let summary_written =
        summary_file.write(&summary).with_context(|| run.folder.cannot_write(file_names::SUMMARY));
    Ok(Finished { run, summary, block_counts, summary_written })
}

pub fn stop_on_signals(settings: &Settings) -> Result<()> {
    // With a handler for SIGXFSZ, a limit on file sizes fails a write as a full disk does.
    for signal in [SIGINT, SIGTERM, SIGXFSZ] {
        signal_hook::flag::register(signal, Arc::<AtomicBool>::clone(&settings.solver.interrupt))?;
    }
    Ok(())
}

impl Arguments {
    pub fn suppressing<'a>(&self, audience: &'a dyn Audience) -> Result<Suppressing<'a>> {
        Ok(Suppressing::new(audience, Suppressions::receive(self.acceptance.suppressions.as_deref())?))
    }

    pub fn recorder<'a>(
        &'a self,
        run: &'a Run,
        audience: &'a dyn Audience,
        tests: Option<Tests>,
    ) -> Result<Recorder<'a>> {
        Recorder::new(run, audience, tests, Details::new(run, &self.write))
    }
}
