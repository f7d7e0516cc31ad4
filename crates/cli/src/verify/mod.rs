//! `everypath verify`.

mod folders;
mod plan;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::ValueEnum;
use everypath_artifacts::{ProofEntry, Summary};
use everypath_explore::{Observer, Settings};
use everypath_ir::{FunctionId, Program};
use everypath_llvm::Loaded;
use everypath_prove::{Proof, StandIn, Strategy, Task, Verdict};

use self::folders::Folders;
use self::plan::Step;
pub use self::verdicts::{print, status};
use crate::Status;
use crate::run::{self, Audience, Prepared, Run};

const USUAL_TIME: Duration = Duration::from_secs(60);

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

/// One proof that has ended, with its results written.
pub struct Finished {
    pub run: &'static Run,
    pub proof: Proof,
    /// Its only `proofs` entry is this proof's.
    pub summary: Summary,
}

pub fn verify(arguments: &Arguments) -> Result<Status> {
    let entries = execute(arguments, &arguments.run, &mut |finished| print(&finished.summary))?;
    if entries.len() > 1 {
        verdicts::print_overview(&entries);
    }
    Ok(status(&entries))
}

/// Proves each spec after those that it uses.
pub fn execute(
    arguments: &Arguments,
    audience: &dyn Audience,
    ended: &mut dyn FnMut(&Finished),
) -> Result<Vec<ProofEntry>> {
    let started = Instant::now();
    let setup = arguments.run.setup()?;
    let request = arguments.run.request(&setup);
    let loaded = if arguments.run.entry.is_some() {
        everypath_llvm::load(&request)?
    } else {
        everypath_llvm::load_specs(&request)?
    };
    let prepared = Prepared::new(&request, setup, &loaded)?;
    let Loaded { program, bitcode, entry, specs, assumes, .. } = loaded;
    let wanted = if arguments.run.entry.is_some() { Vec::new() } else { specs };
    if arguments.run.entry.is_none() {
        plan::warn_of_skipped_specs(&request.files, &wanted);
    }
    let steps = plan::plan(program, &entry, &wanted, &bitcode)?;
    check_opaque_functions(&arguments.uninterpreted, &steps)?;
    let is_optimised = request.compile.optimization.as_ref().is_some_and(|level| level != "0");
    if is_optimised
        && steps.iter().any(|step| function_named(&step.program, "__everypath_check_invariant").is_some())
    {
        crate::terminal::warning(
            "optimisation reshapes loops, so a correct invariant may not fit; leave out -O",
        );
    }
    let settings = arguments.run.settings(started);
    run::stop_on_signals(&settings)?;
    let mut folders = Folders::claim(audience, &steps)?;
    let mut usable =
        BTreeMap::<(String, bool), (Result<Arc<everypath_prove::Summary>, String>, Vec<String>)>::new();
    let (mut left, mut since) = (steps.len(), started);
    for Step { name, program, entry, uses, subject, is_assumed } in steps {
        let settings = share_of(arguments, &settings, left);
        left -= 1;
        let (mut stand_ins, mut assumes) = (Vec::new(), assumes.clone());
        for used in uses {
            let (summary, inherited) = usable[&(used.spec.clone(), used.is_assumed)].clone();
            assumes.extend(inherited);
            stand_ins.push(StandIn {
                function: used.function,
                spec: used.spec,
                position: used.position,
                summary,
            });
        }
        let opaque: Vec<_> =
            arguments.uninterpreted.iter().filter_map(|name| function_named(&program, name)).collect();
        let opaque: Vec<_> = opaque.into_iter().filter(|&function| Some(function) != subject).collect();
        assumes.extend(opaque.iter().map(|&id| {
            format!("`{}` is pure, returns, and has no bug (--uninterpreted)", program.function(id).name)
        }));
        let mut seen = BTreeSet::new();
        assumes.retain(|line| seen.insert(line.clone()));
        let task = Task {
            program: &program,
            setup: &prepared.setup,
            settings: &settings,
            entry,
            subject,
            stand_ins: &stand_ins,
            opaque: &opaque,
            unwind: arguments.unwind,
            asks_about_paths: !arguments.no_path_sat,
            strategy: if arguments.strategy == StrategyName::Merge {
                Strategy::Merge
            } else {
                Strategy::Race
            },
            watcher: &run::ProgressDisplay::new(started),
        };
        if let (true, Some(subject)) = (is_assumed, subject) {
            assumes
                .push(format!("`{}` meets `{name}`, which is only assumed", program.function(subject).name));
            usable.insert((name.clone(), true), (everypath_prove::assume(task, subject), assumes));
            folders.note(&verdicts::assumed(name));
            continue;
        }
        let proof = everypath_prove::prove(task);
        usable.insert(
            (name.clone(), false),
            (
                proof.summary.clone(),
                assumes
                    .iter()
                    .chain(&proof.totals.assumptions)
                    .cloned()
                    .chain(verdicts::on_allocations(&prepared.setup, &proof))
                    .collect(),
            ),
        );
        let (run, file) = prepared.start(
            &name,
            program,
            &bitcode,
            settings,
            folders.for_proof(&name)?,
            std::mem::replace(&mut since, Instant::now()),
        )?;
        let mut summary = record(arguments, audience, run, &proof, assumes)?;
        summary.proofs.push(verdicts::entry(name, &proof, run, &summary, &stand_ins));
        folders.write(run, file, &summary)?;
        ended(&Finished { run, proof, summary });
    }
    folders.finish(started)
}

fn record(
    arguments: &Arguments,
    audience: &dyn Audience,
    run: &Run,
    proof: &Proof,
    mut assumes: Vec<String>,
) -> Result<Summary> {
    let recorder = arguments.run.recorder(run, audience, Some(run::Tests::Bugs))?;
    recorder.paths_ended(proof.counterexample.as_slice());
    let own: Vec<_> =
        verdicts::assumptions(run, proof).into_iter().filter(|line| !assumes.contains(line)).collect();
    assumes.extend(own);
    let summary =
        run::summarise(run, proof.totals.clone(), recorder.finish(&proof.totals.block_counts), assumes);
    Ok(Summary {
        complete: summary.complete && proof.verdict == Verdict::Proved,
        most_constrained: None,
        ..summary
    })
}

/// Under `--max-time`, a hard proof leaves some time for those after it.
fn share_of(arguments: &Arguments, settings: &Settings, proofs_left: usize) -> Settings {
    let (mut settings, now) = (settings.clone(), Instant::now());
    let time = settings
        .deadline
        .map_or(USUAL_TIME, |end| end.saturating_duration_since(now) / proofs_left.min(2) as u32);
    settings.deadline = Some(now + time);
    settings.solver.query_time = arguments.run.max_solver_time.unwrap_or(time + Duration::from_secs(1));
    settings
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
