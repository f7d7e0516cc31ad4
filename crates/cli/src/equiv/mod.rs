//! `everypath equiv`.

mod functions;
mod programs;

use anyhow::{Result, bail};

use crate::{Status, verify};

/// Prove that two functions or two programs do the same, or show an input on which they differ
#[derive(clap::Args)]
#[group(id = "equiv")]
#[command(mut_arg("entry", |flag| flag.hide(true)))]
#[command(mut_arg("files", |flag| flag.value_name("SIDE").help("Two functions, as A.c:f B.c:g, or two programs")))]
// Changing an argument moves it to the end, where the one after `--` must be.
#[command(mut_arg("program_arguments", |flag| flag))]
pub struct Arguments {
    #[command(flatten)]
    verify: verify::Arguments,
    #[command(flatten)]
    functions: functions::Flags,
}

pub fn equiv(arguments: &Arguments) -> Result<Status> {
    let sides = &arguments.verify.run.files;
    if sides.len() < 2 {
        bail!("name two sides: two functions, as in `equiv old.c:f new.c:f`, or two programs");
    }
    if sides[..2].iter().all(|side| side.exists()) {
        programs::compare(arguments)
    } else {
        functions::compare(arguments)
    }
}
