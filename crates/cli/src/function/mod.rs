//! `everypath run`, of a whole program or of its functions.

mod all;
mod editable;
mod flags;
mod harnessed;
pub mod rust;
mod table;

use anyhow::Result;

pub use self::editable::harness_text;
pub use self::flags::{Shapes, Target};
pub use self::harnessed::Harnessed;
use crate::{Status, run};

/// Explore a program or a function: report its bugs, and write a test for each path
#[derive(clap::Args)]
#[group(id = "function-run")]
pub struct Arguments {
    #[command(flatten)]
    pub run: run::Arguments,
    #[command(flatten)]
    target: Target,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    if arguments.target.is_all() {
        return all::run(&arguments.run, &arguments.target.shapes);
    }
    let Some(harnessed) = Harnessed::new(&arguments.run, &arguments.target)? else {
        return crate::rust::run(&arguments.run)?.map_or_else(|| run::run(&arguments.run), Ok);
    };
    let finished = harnessed.attempt(|flags| run::execute(flags, &harnessed))?;
    run::print_summary(&finished.summary, finished.run.folder.path());
    finished
        .summary_written
        .map(|()| arguments.run.acceptance.judge(&finished.summary, run::status(&finished.summary)))
}
