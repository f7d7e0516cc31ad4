//! `everypath run`, of a whole program or of its functions.

use crate::{Status, run};

#[derive(clap::Args)]
#[group(id = "function")]
pub struct Arguments {
    #[command(flatten)]
    pub run: run::Arguments,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    run::run(&arguments.run)
}
