//! Compares two programs.

mod report;
mod side;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::{file_name, place};
use everypath_artifacts::{BugEntry, CutEntry, ProofEntry, ProofVerdict, Summary, file_names};
use everypath_explore::Settings;
use everypath_outcome::{BugKind, Setup};
use everypath_prove::compare::{Comparison, Task};

use self::side::{Loading, Side};
use crate::run::{self, OutFolder};
use crate::{Status, verify};

const USUAL_TIME: Duration = Duration::from_secs(60);
const SIDES: [&str; 2] = ["left", "right"];

const WHAT_IS_GIVEN: &str = "there are no arguments, files or variables but those that the flags give, such as --sym-args, and the clock is fixed";
const WHAT_IS_COMPARED: &str =
    "standard error, and the times, owners and hard links of files, are not compared";

pub fn compare(arguments: &super::Arguments) -> Result<Status> {
    let (started, flags) = (Instant::now(), &arguments.verify.run);
    let mut setup = flags.setup()?;
    // With these off, a side that aborts would drop out of the comparison.
    setup.checks = setup.checks.with(BugKind::Abort).with(BugKind::Assertion);
    refuse_idle_flags(arguments, &setup)?;
    let loadings = [Loading::new(flags, 0, &setup)?, Loading::new(flags, 1, &setup)?];
    let settings = settings(flags, started);
    run::stop_on_signals(&settings)?;
    let folder = OutFolder::claim(flags.out.as_deref())?;
    let summary_file = folder.reserve_summary()?;
    let [left, right] = loadings.map(|loading| loading.start(&folder, &settings, started));
    let sides = [left?, right?];
    let recorders = [sides[0].recorder(flags)?, sides[1].recorder(flags)?];

    let mut comparison = everypath_prove::compare::compare(&Task {
        programs: sides.each_ref().map(|side| &side.run.program),
        setup: &setup,
        settings: &settings,
        observers: [&recorders[0], &recorders[1]],
    });
    let mut differences = Vec::new();
    for (number, group) in (1..).zip(&comparison.groups) {
        let tests = [0, 1].map(|side| sides[side].keep_test(&recorders[side], &group.example.paths[side]));
        report::print_group(number, group, &sides, &tests);
        let position = group.example.kind.places[0];
        differences.push(BugEntry {
            faults: None,
            kind: "difference".into(),
            file: file_name(&sides[0].run.program, position).into(),
            line: position.line,
            column: position.column,
            message: report::headline(group),
            test: tests[0].as_ref().map(|test| format!("{}/{test}", SIDES[0])),
        });
    }
    let mut summaries = Vec::new();
    let totals = std::mem::take(&mut comparison.totals);
    for ((side, recorder), totals) in sides.iter().zip(recorders).zip(totals) {
        let recorded = recorder.finish(&totals.block_counts);
        summaries.push(side.write_summary(run::summarise(
            side.run,
            totals,
            recorded,
            side.assumes.clone(),
        ))?);
    }
    let mut summary = overall(&summaries, assumptions(&sides, &comparison));
    summary.bugs.extend(differences);
    conclude(&mut summary, &sides, &comparison);
    summary.seconds = started.elapsed().as_secs_f64();
    report::print_verdict(&summary, &comparison, folder.path());
    summary_file.write(&summary).with_context(|| folder.cannot_write(file_names::SUMMARY))?;
    Ok(verify::status(&summary.proofs))
}

fn refuse_idle_flags(arguments: &super::Arguments, setup: &Setup) -> Result<()> {
    let proof = &arguments.verify;
    let for_functions = [
        ("--uninterpreted", !proof.uninterpreted.is_empty()),
        ("--unwind", proof.unwind.is_some()),
        ("--no-path-sat", proof.no_path_sat),
    ];
    let given = for_functions.into_iter().find_map(|(name, is_given)| is_given.then_some(name));
    if let Some(flag) =
        given.or(arguments.verify.target.shapes.first_given().or(arguments.functions.first_given()))
    {
        bail!("{flag} is for two functions, such as A.c:f B.c:g; leave it out to compare two programs");
    }
    if setup.alloc_may_fail {
        bail!(
            "two programs do not allocate alike, so no failure is the same for both; leave out --alloc-may-fail"
        );
    }
    Ok(())
}

fn settings(flags: &run::Arguments, started: Instant) -> Settings {
    let (mut settings, time) = (flags.settings(started), flags.max_time.unwrap_or(USUAL_TIME));
    settings.deadline = Some(started + time);
    settings.solver.query_time = flags.max_solver_time.unwrap_or(time + Duration::from_secs(1));
    settings
}

fn assumptions(sides: &[Side; 2], comparison: &Comparison) -> Vec<String> {
    let mut assumptions = [WHAT_IS_COMPARED, WHAT_IS_GIVEN].map(String::from).to_vec();
    for (side, positions) in sides.iter().zip(&comparison.assumed_at) {
        let places = positions.iter().map(|&at| place(&side.run.program, at));
        assumptions.extend(places.map(|place| format!("the inputs that {place} rules out are not compared")));
    }
    assumptions.extend(verify::on_checks(&sides[0].run.setup));
    assumptions
}

fn overall(summaries: &[Summary], assumptions: Vec<String>) -> Summary {
    let mut overall = Summary { finished: true, complete: true, ..Summary::default() };
    for (summary, folder) in summaries.iter().zip(SIDES) {
        overall.include(summary, folder);
    }
    for line in assumptions.iter().chain(summaries.iter().flat_map(|summary| &summary.assumes)) {
        if !overall.assumes.contains(line) {
            overall.assumes.push(line.clone());
        }
    }
    overall
}

fn conclude(summary: &mut Summary, sides: &[Side; 2], comparison: &Comparison) {
    if summary.complete && summary.bugs.is_empty() && comparison.pairs == 0 {
        let mut places = sides.iter().zip(&comparison.assumed_at).rev();
        let last = places.find_map(|(side, positions)| Some((side, *positions.last()?)));
        summary.complete = false;
        summary.cuts.push(CutEntry {
            reason: "vacuous".into(),
            message: "no input meets the assumptions of both programs, so nothing was compared".into(),
            file: last.map_or("", |(side, at)| file_name(&side.run.program, at)).into(),
            line: last.map_or(0, |(_, at)| at.line),
            count: 1,
        });
    }
    summary.proofs.push(ProofEntry {
        name: format!("{} = {}", sides[0].name, sides[1].name),
        verdict: match (summary.bugs.is_empty(), summary.complete) {
            (false, _) => ProofVerdict::Refuted,
            (true, true) => ProofVerdict::Proved,
            (true, false) => ProofVerdict::Undecided,
        },
        uses: Vec::new(),
        assumes: summary.assumes.clone(),
        warnings: Vec::new(),
    });
}
