//! `everypath equiv`.

mod functions;
mod programs;

use anyhow::{Result, bail};

use crate::{Status, verify};

/// Prove that two functions or two programs do the same, or show an input on which they differ
#[derive(clap::Args)]
#[group(id = "equiv")]
#[command(mut_arg("entry", |flag| flag.hide(true)), mut_arg("function", |flag| flag.hide(true)))]
#[command(mut_arg("passed", |flag| flag.hide(true)), mut_arg("conditions", |flag| flag.hide(true)))]
#[command(mut_arg("files", |flag| flag.value_name("SIDE").help("Two functions, as A.c:f B.rs:g, or two programs")))]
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
    let (target, choices) = (&arguments.verify.target, arguments.verify.target.shapes.choices());
    if target.function.is_some() || !choices.passed.is_empty() || !choices.conditions.is_empty() {
        bail!(
            "`equiv` takes no --function, --pass or --assume; name each side as FILE:FUNCTION, and narrow the inputs with --requires"
        );
    }
    if sides[..2].iter().all(|side| side.exists()) {
        programs::compare(arguments)
    } else {
        functions::compare(arguments)
    }
}
