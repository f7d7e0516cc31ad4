//! `everypath run`.

mod acceptance;
mod arguments;
mod audience;
mod bug_list;
mod checkpoint_files;
mod details;
mod environment;
mod host_memory;
mod ledger;
mod log_file;
mod out_folder;
mod plan;
mod prepared;
mod profile;
mod progress;
mod recorder;
mod seeds;
mod snapshot;
mod stage;
mod stored_totals;
mod summary;
mod suppressing;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub use acceptance::SUPPRESSIONS_FLAG;
use anyhow::Result;
pub use arguments::{Arguments, Extra, Tests};
pub use audience::Audience;
pub use checkpoint_files::CheckpointFiles;
use details::Details;
use everypath_artifacts::{Plan, Summary};
use everypath_explore::Settings;
use everypath_ir::Program;
use everypath_outcome::Setup;
pub use log_file::LogFile;
pub use out_folder::{HeldFolder, OutFolder, SummaryFile};
pub use prepared::Prepared;
pub use progress::ProgressDisplay;
pub use recorder::Recorder;
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
pub use stage::Stage;

pub use self::seeds::find as find_seeds;
pub use self::summary::{print as print_summary, status, summarise};
pub use self::suppressing::Suppressing;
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
    /// Ties a checkpoint to its run.
    description_crc32: u32,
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
    let loaded = crate::front_end::load(&request)?;
    let mut prepared = Prepared::new(&request, setup, &loaded)?;
    let mut settings = if audience.wants_extras() {
        let (flags, suppressions) = (arguments.kept_flags(), audience.suppressions.to_stored()?);
        prepared.make_resumable(Plan {
            flags,
            suppressions,
            assumes: loaded.assumes.clone(),
            ..Plan::default()
        });
        arguments.resumable_settings(started)
    } else {
        arguments.settings(started)
    };
    settings.seeds = seeds::read(&seed_files, &loaded, &prepared.setup, &settings);
    arguments.cluster.check(&settings)?;
    stop_on_signals(&settings)?;
    let folder = audience.claim_folder()?;
    let (run, summary_file) =
        prepared.start(&loaded.entry, loaded.program, &loaded.bitcode, settings, folder, started)?;
    Stage::first(run, arguments, &audience)?.explore(None, summary_file, loaded.assumes)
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
