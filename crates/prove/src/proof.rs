//! From the attempts at one proof to its verdict.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use everypath_explore::{Observer, Settings, Totals};
use everypath_ir::{FunctionId, Position, Program};
use everypath_machine::{Image, Milestone, Observation, Proving, Role, Summary};
use everypath_outcome::{Cut, CutReason, Gap, PathResult, Setup};

use crate::attempt::{self, Attempt, Strategy};
use crate::{specs, survey};

/// How long the real code is searched for a bug in each of two ways, when a proof has failed.
const SEARCH_TIME: Duration = Duration::from_secs(2);
const SEARCH_ROUNDS: u32 = 64;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub program: &'a Program,
    pub setup: &'a Setup,
    pub settings: &'a Settings,
    /// The function that the program starts at.
    pub entry: FunctionId,
    /// The function that this spec is to stand in for, in other proofs.
    pub subject: Option<FunctionId>,
    pub stand_ins: &'a [StandIn],
    pub opaque: &'a [FunctionId],
    pub unwind: Option<u32>,
    pub asks_about_paths: bool,
    pub strategy: Strategy,
    /// It is told of progress, and of no path.
    pub watcher: &'a dyn Observer,
}

#[derive(Clone)]
pub struct StandIn {
    pub function: FunctionId,
    pub spec: String,
    pub position: Position,
    /// Or why there is none, to complete "the spec …".
    pub summary: Result<Arc<Summary>, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proved,
    Refuted,
    /// Nothing fails within the bound on loops, and some loop can pass it.
    Bounded,
    Undecided,
}

pub struct Proof {
    pub verdict: Verdict,
    pub counterexample: Option<PathResult>,
    /// Unless the verdict is `Proved` or `Refuted`, its cuts say why.
    pub totals: Totals,
    /// The user's assumptions that some path has made.
    pub assumed_at: Vec<Position>,
    pub unreached_assertions: Vec<Position>,
    pub allocates: bool,
    pub observations: Vec<Observation>,
    /// Of the task's subject, or why there is none.
    pub summary: Result<Arc<Summary>, String>,
}

pub fn prove(task: Task) -> Proof {
    let image = Image::new(task.program, task.setup);
    let Attempt { mut totals, counterexample } = match task.stand_ins.iter().find_map(unusable) {
        Some(cut) => {
            Attempt { totals: Totals { cuts: [(cut, 1)].into(), ..Totals::default() }, counterexample: None }
        }
        None => decide(task, &image),
    };
    // A loop that is proved by an invariant need not end, but then nothing after it may have been assumed away.
    let paths = totals.progress.paths;
    let has_ended = paths.completed > 0 || totals.subsumed > 0 && paths.excluded == 0;
    if totals.cuts.is_empty() && !has_ended {
        let sentence =
            "no input meets this assumption and those before it, so nothing was checked; weaken one of them";
        let position = totals.last_exclusion.unwrap_or_default();
        totals.cuts.insert(Cut { reason: CutReason::Unproved(Gap::Vacuous, sentence.into()), position }, 1);
    }
    let is_bound = |cut: &Cut| matches!(cut.reason, CutReason::Unproved(Gap::Unwound, _));
    let verdict = match counterexample {
        Some(_) => Verdict::Refuted,
        None if totals.cuts.is_empty() => Verdict::Proved,
        None if has_ended && totals.cuts.keys().all(is_bound) => Verdict::Bounded,
        None => Verdict::Undecided,
    };
    if verdict == Verdict::Refuted {
        (totals.cuts, totals.stopped_by, totals.progress.paths.cut) = (BTreeMap::new(), None, 0);
    }
    let summary = match (verdict, task.subject) {
        (Verdict::Proved, Some(subject)) => {
            specs::summarise(task, &image, subject, &totals.milestones, false)
        }
        _ => Err("is not proved".to_owned()),
    };
    let observed =
        |milestone| if let Milestone::Observed(observation) = milestone { Some(observation) } else { None };
    let observations = std::mem::take(&mut totals.milestones).into_iter().filter_map(observed).collect();
    let mut calls = survey::calls(task, &totals.block_counts);
    calls.unreached_assertions.retain(|_| verdict == Verdict::Proved);
    let survey::Calls { assumed_at, unreached_assertions, allocates } = calls;
    Proof {
        verdict,
        counterexample,
        totals,
        assumed_at,
        unreached_assertions,
        allocates,
        observations,
        summary,
    }
}

fn unusable(stand_in: &StandIn) -> Option<Cut> {
    let sentence = format!("the spec `{}` {}", stand_in.spec, stand_in.summary.as_ref().err()?);
    Some(Cut { reason: CutReason::Unproved(Gap::StandIn, sentence), position: stand_in.position })
}

fn decide(task: Task, image: &Image) -> Attempt {
    let (mut proving, abstractions) = (task.proving(), abstractions(task));
    proving.roles.extend(task.subject.map(|subject| (subject, Role::Subject { spec: task.entry })));
    let is_plain = proving.roles.is_empty() && !proving.uses_invariants;
    let mut first = match task.strategy {
        Strategy::Race if is_plain && task.unwind.is_none() && task.asks_about_paths => {
            attempt::race(image, proving, task.settings, task.watcher)
        }
        _ => attempt::merge(image, attempt::start(image), proving, task.settings, Some(task.watcher)),
    };
    let has_open_loop =
        first.totals.cuts.keys().any(|cut| matches!(cut.reason, CutReason::Unproved(Gap::OpenLoop, _)));
    if first.is_decisive() || is_plain && !has_open_loop {
        return first;
    }
    if let Some(refutation) = search_real_code(task, image, !is_plain) {
        return refutation;
    }
    let blame = |(mut cut, count): (Cut, u64)| {
        if let (CutReason::Unproved(Gap::Unconfirmed, sentence), false) =
            (&mut cut.reason, abstractions.is_empty())
        {
            *sentence += &format!(". The proof knows too little from {}", abstractions.join(" or "));
        }
        (cut, count)
    };
    first.totals.cuts = first.totals.cuts.into_iter().map(blame).collect();
    first
}

/// Merged paths leave a loop only once it has ended for all, so here they are first given a bound.
fn search_real_code(task: Task, image: &Image, lists_paths: bool) -> Option<Attempt> {
    let briefly = || {
        let deadline = task.settings.deadline.into_iter().fold(Instant::now() + SEARCH_TIME, Instant::min);
        Settings { deadline: Some(deadline), ..task.settings.clone() }
    };
    let real = |unwind| Proving { asks_about_paths: true, unwind, ..Proving::default() };
    let bounded = real(task.unwind.or(Some(SEARCH_ROUNDS)));
    let mut found = attempt::merge(image, attempt::start(image), bounded, &briefly(), None);
    if !found.is_decisive() && lists_paths && task.unwind.is_none() {
        found = attempt::race(image, real(None), &briefly(), task.watcher);
    }
    Some(found).filter(|found| found.counterexample.is_some())
}

fn abstractions(task: Task) -> Vec<String> {
    let specs = task.stand_ins.iter().map(|stand_in| format!("the spec `{}`", stand_in.spec));
    let opaque =
        task.opaque.iter().map(|&id| format!("the opaque function `{}`", task.program.function(id).name));
    let invariants = survey::invariants(task)
        .into_iter()
        .map(|at| format!("the invariant at {}:{}", task.program.files[at.file.0 as usize], at.line));
    specs.chain(opaque).chain(invariants).collect()
}

impl Task<'_> {
    pub(crate) fn proving(self) -> Proving {
        let summaries = self
            .stand_ins
            .iter()
            .filter_map(|stand_in| Some((stand_in.function, stand_in.summary.clone().ok()?)));
        let opaque = self.opaque.iter().map(|&function| (function, Role::Opaque));
        Proving {
            asks_about_paths: self.asks_about_paths,
            unwind: self.unwind,
            uses_invariants: !survey::invariants(self).is_empty(),
            roles: opaque
                .chain(summaries.map(|(function, summary)| (function, Role::StandIn(summary))))
                .collect(),
        }
    }
}
