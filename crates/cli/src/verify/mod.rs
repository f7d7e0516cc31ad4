//! `everypath verify`.

mod folders;
mod plan;
mod series;
mod verdicts;

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Result, bail};
use clap::ValueEnum;
use everypath_artifacts::{ProofEntry, Summary};
use everypath_ir::{FunctionId, Program};
use everypath_llvm::Loaded;

use self::folders::Folders;
use self::plan::Step;
use self::series::Series;
pub use self::verdicts::{on_checks, print, status};
use crate::function::{Harnessed, Target};
use crate::run::{self, Audience, Prepared};
use crate::{Status, terminal};

/// Flags of `run` that make no difference to a verb that chooses its own search and tests.
pub const IDLE_FLAGS: [&str; 6] = ["search", "seed", "seed_sources", "tests", "merge", "profile"];

/// Prove that no assertion or check can fail, or show an input on which one does
#[derive(clap::Args, Clone)]
#[group(id = "verify")]
#[command(after_help = EXIT_STATUS_HELP, mut_args = hide_idle_flag)]
#[command(mut_arg("entry", |flag| flag.value_name("SPEC").help("Prove only this function [default: main, and each function NAME_spec]")))]
pub struct Arguments {
    #[command(flatten)]
    pub run: run::Arguments,
    /// Treat a pure function as opaque: equal arguments give equal results, and nothing else is known
    #[arg(long, value_name = "FUNCTION", help_heading = "Proof")]
    pub uninterpreted: Vec<String>,
    /// Follow each loop for at most this many rounds. If one can go on, the answer is only bounded
    #[arg(long, value_name = "N", help_heading = "Proof")]
    pub unwind: Option<u32>,
    /// Do not ask the solver whether a branch can be taken or a loop can go on
    #[arg(long, help_heading = "Proof")]
    pub no_path_sat: bool,
    #[arg(long, value_enum, default_value = "race", hide = true)]
    pub strategy: StrategyName,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum StrategyName {
    Merge,
    Race,
}

const EXIT_STATUS_HELP: &str = "Exit status: 0 proved, 1 a counterexample, 2 bad usage or input, 3 undecided or only bounded, \
    4 a fault in everypath itself.";

pub fn hide_idle_flag(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "max_time" => {
            flag.help("Stop after this long, such as 30s, 5min or 1h [default: 60s for each proof]")
        }
        "max_solver_time" => {
            flag.help("Give up on one solver query after this long [default: the time that is left]")
        }
        name => {
            let is_idle = IDLE_FLAGS.contains(&name) || flag.is_hide_set();
            flag.hide(is_idle)
        }
    }
}

pub fn verify(arguments: &Arguments) -> Result<Status> {
    let entries = match Harnessed::new(&arguments.run, &arguments.target)? {
        Some(harnessed) => harnessed.attempt(|run| {
            let arguments = Arguments { run: run.clone(), ..arguments.clone() };
            execute(&arguments, &harnessed, &print)
        })?,
        None => match crate::rust::verify(arguments)? {
            Some(status) => return Ok(status),
            None => execute(arguments, &arguments.run, &print)?,
        },
    };
    if entries.len() > 1 {
        verdicts::print_overview(&entries);
    }
    Ok(status(&entries))
}

/// Proves each spec after those that it uses. `ended` gets the summary of each proof, once its results are written.
pub fn execute(
    arguments: &Arguments,
    audience: &dyn Audience,
    ended: &dyn Fn(&Summary),
) -> Result<Vec<ProofEntry>> {
    let (started, setup) = (Instant::now(), arguments.run.setup()?);
    let (request, proves_all) = (arguments.run.request(&setup), arguments.run.entry.is_none());
    let loaded = if proves_all && !crate::front_end::is_java(&request) {
        everypath_llvm::load_specs(&request)?
    } else {
        crate::front_end::load(&request)?
    };
    let prepared = Prepared::new(&request, setup, &loaded)?;
    let Loaded { program, bitcode, entry, mut specs, assumes, .. } = loaded;
    if proves_all {
        plan::warn_of_skipped_specs(&request.files, &specs);
    } else {
        specs.clear();
    }
    let steps = plan::plan(program, &entry, &specs, &bitcode)?;
    check_opaque_functions(&arguments.uninterpreted, &steps)?;
    let has_invariants = |step: &Step| function_named(&step.program, "__everypath_check_invariant").is_some();
    if request.compile.optimization.as_ref().is_some_and(|level| level != "0")
        && steps.iter().any(has_invariants)
    {
        terminal::warning("optimisation reshapes loops, so a correct invariant may not fit; leave out -O");
    }
    let settings = arguments.run.settings(started);
    run::stop_on_signals(&settings)?;
    let folders = Folders::claim(audience, &steps)?;
    let mut series = Series {
        arguments,
        audience,
        prepared,
        bitcode,
        assumes,
        settings,
        folders,
        usable: BTreeMap::new(),
        since: started,
    };
    for (left, step) in (1..=steps.len()).rev().zip(steps) {
        series.take(step, left)?.iter().for_each(ended);
    }
    series.folders.finish(started)
}

fn check_opaque_functions(names: &[String], steps: &[Step]) -> Result<()> {
    for name in names {
        let found =
            steps.iter().find_map(|step| Some(step.program.function(function_named(&step.program, name)?)));
        match found {
            None => bail!(
                "--uninterpreted {name}: the program calls no function of that name; check the spelling, and that it is not inlined"
            ),
            Some(function) if function.results.is_empty() => {
                bail!(
                    "--uninterpreted {name}: it returns nothing, so it is not pure; give it a spec and `everypath_use_spec`"
                )
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// The user's own, if the runtime has one too.
fn function_named(program: &Program, name: &str) -> Option<FunctionId> {
    let named = (0..).map(FunctionId).zip(&program.functions).filter(|(_, function)| function.name == name);
    named.min_by_key(|(_, function)| function.origin != everypath_ir::Origin::User).map(|(id, _)| id)
}
