//! Runs a function with its paths merged, and collects what it leaves behind.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use everypath_artifacts::wording::{cut_message, file_name, place, printable};
use everypath_explore::{Observer, Progress, Settings, Totals, explore_from};
use everypath_harness::{Plan, Source, Subject};
use everypath_ir::{Position, Program};
use everypath_machine::{Image, Milestone, Observation, Proving};
use everypath_outcome::{Bug, BugKind, Input, PathResult};
use everypath_term::Term;

use crate::{run, terminal};

const USUAL_TIME: Duration = Duration::from_secs(60);
const HARNESS_NAME: &str = "everypath-harness.c";

pub enum Outcome {
    Merged(Merged),
    AlwaysFails(Vec<String>),
    Undecided(Vec<String>),
}

pub struct Merged {
    /// One for each input of the plan that is not empty.
    pub inputs: Arc<Vec<Input>>,
    /// For each output of the plan, what each state that did not merge has left there.
    pub outputs: Vec<Vec<Observation>>,
    /// Holds for the inputs on which the function returns.
    pub returns: Term,
    pub bugs: Vec<String>,
    pub assumes: Vec<String>,
}

pub fn run(flags: &run::Arguments, subject: &Subject, plan: &Plan) -> Result<Outcome> {
    let (started, setup) = (Instant::now(), flags.setup()?);
    let harness = everypath_harness::observation(subject, plan);
    let mut request = flags.request(&setup);
    let folder = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    request.files[0] = folder.path().join(HARNESS_NAME);
    std::fs::write(&request.files[0], &harness.text)
        .context("cannot write a temporary file; check TMPDIR")?;
    request.entry = everypath_harness::ENTRY.into();
    let loaded = crate::front_end::load(&request)?;
    drop(folder);
    if !loaded.warnings.is_empty() {
        let lines: Vec<_> = loaded.warnings.lines().filter(|line| !line.contains(HARNESS_NAME)).collect();
        terminal::remark(&lines.join("\n"));
    }

    let program = &loaded.program;
    let (totals, bugs) = explore(&Image::new(program, &setup), flags, started);

    if !totals.cuts.is_empty() {
        let reasons = totals.cuts.keys().map(|cut| located(program, cut.position, &cut_message(&cut.reason)));
        return Ok(Outcome::Undecided(reasons.collect()));
    }
    let bugs: Vec<_> = bugs.values().map(|bug| describe(program, &harness, bug)).collect();
    let mut outputs = vec![Vec::new(); plan.outputs().count() + 1];
    for milestone in totals.milestones {
        if let Milestone::Observed(observation) = milestone
            && let Some(list) = observation.name.parse().ok().and_then(|index: usize| outputs.get_mut(index))
        {
            list.push(observation);
        }
    }
    let ends = outputs.pop().unwrap_or_default();
    let Some(end) = ends.first() else { return Ok(Outcome::AlwaysFails(bugs)) };
    let expected = plan.inputs().filter(|input| input.bytes > 0).count();
    if let Some(other) = ends.iter().find_map(|end| end.inputs.get(expected)) {
        let reason =
            format!("it takes the input `{}`, which is no parameter; pass that in", printable(&other.name));
        return Ok(Outcome::Undecided(vec![reason]));
    }
    Ok(Outcome::Merged(Merged {
        inputs: end.inputs.clone(),
        outputs,
        returns: ends.iter().fold(Term::boolean(false), |any, end| any.or(&end.condition)),
        bugs,
        assumes: loaded.assumes.iter().chain(&totals.assumptions).cloned().collect(),
    }))
}

/// A proof is quickest and names a loop that does not end, but at a bug it drops the inputs that avoid it. So a
/// function with a bug is run again, as by `run --merge`.
fn explore(image: &Image, flags: &run::Arguments, started: Instant) -> (Totals, FirstBugs) {
    let time = flags.max_time.unwrap_or(USUAL_TIME);
    let attempt = |proving: Option<Proving>| {
        let mut settings = Settings { jobs: 1, deadline: Some(started + time), ..flags.settings(started) };
        settings.proving = proving.map(Arc::new);
        settings.solver.query_time = flags.max_solver_time.unwrap_or(time);
        let interrupt = settings.proving.is_some().then(|| settings.solver.interrupt.clone());
        let bugs = Bugs { first: Mutex::default(), interrupt };
        let mut first = image.start_from(&[]);
        first.merge_from_here();
        (explore_from(image, first, &settings, &bugs), bugs.first.into_inner().unwrap_or_default())
    };
    let proof = attempt(Some(Proving { asks_about_paths: true, ..Proving::default() }));
    if proof.1.is_empty() { proof } else { attempt(None) }
}

fn describe(program: &Program, harness: &Source, bug: &Bug) -> String {
    let generated = bug.stack.iter().rfind(|frame| is_generated(program, frame.position));
    match generated.and_then(|frame| harness.set_checks.get(&frame.position.line)) {
        Some((_, what)) => printable(&format!("part of {what} is left unset, and is zero in the term")),
        None => located(program, bug.position, &format!("{}: {}", bug.kind.name(), bug.message)),
    }
}

fn located(program: &Program, position: Position, message: &str) -> String {
    match position.line == 0 || is_generated(program, position) {
        true => printable(message),
        false => format!("{}: {}", place(program, position), printable(message)),
    }
}

fn is_generated(program: &Program, position: Position) -> bool {
    let file = file_name(program, position);
    file.ends_with(HARNESS_NAME) || crate::function::rust::is_added(file)
}

/// The first bug of each kind at each place.
type FirstBugs = BTreeMap<(Position, BugKind), Bug>;

struct Bugs {
    first: Mutex<FirstBugs>,
    /// Set at any bug.
    interrupt: Option<Arc<AtomicBool>>,
}

impl Observer for Bugs {
    fn paths_ended(&self, paths: &[PathResult]) {
        let mut known = self.first.lock().expect("a panic ends the process");
        for bug in paths.iter().flat_map(|path| &path.bugs) {
            known.entry((Position { column: 0, ..bug.position }, bug.kind)).or_insert_with(|| bug.clone());
            self.interrupt.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
        }
    }

    fn progress(&self, _: &Progress) {}
}
