//! `everypath run`, of a whole program or of its functions.

mod all;
mod editable;
mod flags;
mod harnessed;
pub mod java;
pub mod rust;
mod table;

use anyhow::{Result, bail};

pub use self::editable::harness_text;
pub use self::flags::{Shapes, Target};
pub use self::harnessed::{Harnessed, print_report};
use crate::{Status, run};

/// Explore a program or a function: report its bugs, and write a test for each path
#[derive(clap::Args)]
#[group(id = "function-run")]
pub struct Arguments {
    #[command(flatten)]
    pub run: run::Arguments,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    world: crate::world::Flags,
    #[command(flatten)]
    cluster: crate::cluster::Flags,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let flags = &mut arguments.run.clone();
    flags.world = arguments.world.world(flags)?;
    if arguments.target.function.is_some()
        && flags.world.models.iter().any(|models| !models.programs.is_empty())
    {
        bail!("--function needs one program, and the nodes have their own; leave it out");
    }
    flags.cluster = arguments.cluster.clone();
    if arguments.target.is_all() {
        if flags.files.iter().any(|file| everypath_jvm::is_java(file)) {
            bail!("--function all is for C; name one method, as CLASS.METHOD");
        }
        if flags.cluster.is_on() {
            bail!("--cluster explores one function at a time; name one, or leave out --cluster");
        }
        return all::run(flags, &arguments.target.shapes);
    }
    let Some(harnessed) = Harnessed::new(flags, &arguments.target)? else {
        return crate::rust::run(flags)?.map_or_else(|| run::run(flags), Ok);
    };
    let finished = harnessed.attempt(|flags| run::execute(flags, &harnessed))?;
    run::print_summary(&finished.summary, finished.run.folder.path());
    finished
        .summary_written
        .map(|()| arguments.run.acceptance.judge(&finished.summary, run::status(&finished.summary)))
}
