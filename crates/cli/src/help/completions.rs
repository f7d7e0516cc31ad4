//! `everypath completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Status, Verb, terminal};

/// Print a script that lets a shell complete verbs and flags
#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn completions(arguments: &Arguments) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Verb::command(), "everypath", &mut script);
    terminal::print_bytes(&script);
    Status::Clean
}
