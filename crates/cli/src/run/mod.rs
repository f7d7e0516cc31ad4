//! `everypath run`.

mod arguments;
mod audience;
mod details;
mod environment;
mod host_memory;
mod log_file;
mod out_folder;
mod profile;
mod progress;
mod recorder;
mod seeds;
mod snapshot;
mod summary;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result};
pub use arguments::Arguments;
pub use audience::Audience;
use details::Details;
use everypath_artifacts::{RunDescription, SourceFile, Summary, file_names, given_files};
use everypath_explore::Settings;
use everypath_ir::Program;
use everypath_llvm::{Bitcode, Request};
use everypath_outcome::Setup;
pub use out_folder::OutFolder;
use recorder::Recorder;
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

use crate::{Status, terminal};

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
    summary_written.map(|()| summary::status(&summary))
}

/// Explores the program, and fills the folder of results.
pub fn execute(arguments: &Arguments, audience: &dyn Audience) -> Result<Finished> {
    let started = Instant::now();
    let setup = arguments.setup()?;
    let seed_files = seeds::find(&arguments.seed_sources)?;
    let request = arguments.request(&setup);
    let loaded = everypath_llvm::load(&request)?;
    if !loaded.warnings.is_empty() {
        terminal::remark(loaded.warnings.trim_end());
    }
    let mut settings = arguments.settings(started);
    settings.seeds = seeds::read(&seed_files, &loaded, &setup, &settings);
    let description = describe(&request, &loaded, &setup)?;
    // With a handler for SIGXFSZ, a limit on file sizes fails a write as a full disk does.
    for signal in [SIGINT, SIGTERM, SIGXFSZ] {
        signal_hook::flag::register(signal, Arc::<AtomicBool>::clone(&settings.solver.interrupt))?;
    }
    let folder = audience.claim_folder()?;
    folder.write(file_names::DESCRIPTION, &description.to_bytes())?;
    let summary_file = folder.reserve_summary()?;
    store_bitcode(&folder, &loaded.bitcode)?;
    if !setup.files.is_empty() {
        folder.write(file_names::GIVEN_FILES, &given_files::to_bytes(&setup.files))?;
    }
    let has_corpus = loaded.fuzz_max_len.is_some();
    if has_corpus {
        folder.make_folder(file_names::CORPUS)?;
    }

    // Freeing the program would only cost time.
    let run =
        Box::leak(Box::new(Run { program: loaded.program, setup, settings, folder, has_corpus, started }));
    let recorder = Recorder::new(run, audience, arguments.tests, Details::new(run, &arguments.write))?;
    let mut totals = everypath_explore::explore(&run.program, &run.setup, &run.settings, &recorder);
    let block_counts = std::mem::take(&mut totals.block_counts);
    let recorded = recorder.finish(&block_counts);
    let summary = summary::summarise(run, totals, recorded, loaded.assumes);
    let summary_written =
        summary_file.write(&summary).with_context(|| run.folder.cannot_write(file_names::SUMMARY));
    Ok(Finished { run, summary, block_counts, summary_written })
}

fn describe(request: &Request, loaded: &everypath_llvm::Loaded, setup: &Setup) -> Result<RunDescription> {
    let source = |path: &std::path::PathBuf| SourceFile {
        path: path.clone().into(),
        crc32: crate::stored_run::checksum(path).unwrap_or_default(),
    };
    Ok(RunDescription {
        everypath: env!("CARGO_PKG_VERSION").into(),
        directory: std::env::current_dir().context("cannot find the working directory")?.into(),
        sources: request.files.iter().map(source).collect(),
        defines: request.compile.defines.clone(),
        include_dirs: request.compile.include_dirs.iter().cloned().map(Into::into).collect(),
        optimization: request.compile.optimization.clone(),
        clang_flags: request.compile.clang_flags.clone(),
        entry: request.entry.clone(),
        replaced: request.rewrites.replaced().cloned().collect(),
        fuzz_max_len: loaded.fuzz_max_len,
        native_libraries: loaded.native_libraries.iter().cloned().map(Into::into).collect(),
        setup: setup.into(),
    })
}

fn store_bitcode(folder: &OutFolder, bitcode: &Bitcode) -> Result<()> {
    folder.write(file_names::USER_BITCODE, &bitcode.user)?;
    bitcode.runtime.as_ref().map_or(Ok(()), |runtime| folder.write(file_names::RUNTIME_BITCODE, runtime))
}
