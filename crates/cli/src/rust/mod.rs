//! The verbs on Rust files and Cargo packages, which may have many harnesses.

pub mod cargo;
mod covers;
mod flags;
mod series;
mod starts;

use std::cell::RefCell;

use anyhow::{Context, Result};
use everypath_artifacts::Summary;

pub use self::covers::covers;
pub use self::flags::Flags;
pub use self::starts::only_one;
use crate::{Status, run, verify};

/// `None` if no file is Rust.
pub fn run(flags: &run::Arguments) -> Result<Option<Status>> {
    each_start(flags, &run_one)
}

/// `None` if no file is Rust.
pub fn verify(arguments: &verify::Arguments) -> Result<Option<Status>> {
    each_start(&arguments.run, &|flags| prove_one(arguments, flags))
}

fn each_start(flags: &run::Arguments, work: series::Work) -> Result<Option<Status>> {
    let Some(starts) = starts::find(flags)? else { return Ok(None) };
    match &starts[..] {
        [only] if !only.should_panic => work(&only.flags).map(|(status, _)| Some(status)),
        _ => series::run_all(flags, starts, work).map(Some),
    }
}

fn run_one(flags: &run::Arguments) -> Result<(Status, Summary)> {
    let finished = run::execute(flags, flags)?;
    run::print_summary(&finished.summary, finished.run.folder.path());
    finished.summary_written?;
    Ok((flags.acceptance.judge(&finished.summary, run::status(&finished.summary)), finished.summary))
}

fn prove_one(arguments: &verify::Arguments, flags: &run::Arguments) -> Result<(Status, Summary)> {
    let (arguments, last) =
        (verify::Arguments { run: flags.clone(), ..arguments.clone() }, RefCell::new(None));
    let entries = verify::execute(&arguments, flags, &|summary| {
        verify::print(summary);
        last.replace(Some(summary.clone()));
    })?;
    Ok((verify::status(&entries), last.into_inner().context("the proof left no result")?))
}
