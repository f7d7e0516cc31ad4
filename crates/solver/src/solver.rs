//! The order in which the layers get a query.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use everypath_term::{Model, Term};

use crate::deadline::Deadline;
use crate::external::External;
use crate::fact::Fact;
use crate::narrow::{Narrowed, narrow};
use crate::path::BOUNDS_FUEL;
use crate::patience::{Patience, SatLimit};
use crate::problem::{Problem, Verdict};
use crate::recall::Recall;
use crate::sat::Sat;
use crate::sweep::{Effort, Sweeper};
use crate::tape::Tape;
use crate::{Backend, LayerStatistics, PathCondition, Statistics, direct, enumerate, linear, order, repair};

/// Answers queries about any path. Each worker thread needs its own.
pub struct Solver {
    options: Options,
    recall: Recall,
    sat: Sat,
    sweeper: Sweeper,
    external: External,
    referee: External,
    statistics: Statistics,
    /// The layer that is at work, and since when.
    current: (Layer, Instant),
    patience: Patience,
    work: u64,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub backend: Backend,
    pub query_time: Duration,
    /// Once set, it stops any query that takes a noticeable time.
    pub interrupt: Arc<AtomicBool>,
    /// Whether to ask z3 about every answer of the built-in layers.
    pub cross_check: bool,
}

impl Default for Options {
    fn default() -> Self {
        let query_time = Duration::from_secs(30);
        Self { backend: Backend::Z3, query_time, interrupt: Arc::default(), cross_check: false }
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// The model satisfies the whole path and the condition.
    Possible(Model),
    Impossible,
    Unknown(GaveUp),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GaveUp {
    Timeout,
    Interrupted,
    Failed(String),
    /// More patience may decide it.
    TooHard,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layer {
    Facts,
    Cache,
    Ordering,
    Enumeration,
    Repair,
    Linear,
    Sat,
    Equivalence,
    External,
}

const LAYER_NAMES: [&str; 9] =
    ["facts", "cache", "ordering", "enumeration", "repair", "linear", "sat", "equivalence", "external"];

const LONGEST_TAPE: usize = 1 << 15;

// Efforts count steps on single values, which take about a nanosecond each.
const TINY_ENUMERATION: u64 = 1 << 13;
const SHORT_ENUMERATION: u64 = 1 << 17;
const NONLINEAR_ENUMERATION: u64 = 1 << 21;
const LONG_ENUMERATION: u64 = 1 << 28;
const SHORT_REPAIR: (usize, usize) = (48, 1 << 17);
const LONG_REPAIR: (usize, usize) = (2048, 1 << 20);
const SHORT_SIMPLEX: usize = 1 << 18;
const LONG_SIMPLEX: usize = 1 << 24;
/// A larger problem is not worth a brief try.
const LONGEST_BRIEF_TAPE: usize = 1 << 12;

// In units of `Solver::work`.
const WORK_PER_FACT: u64 = 10;
const WORK_PER_TERM: u64 = 100;
const WORK_PER_CHILD_QUERY: u64 = 4_000_000;
/// After a SAT try that has cost this much, a light sweep adds little.
const DEAR_SHORT_TRY: u64 = 20_000_000;
const STEPS_PER_WORK: u64 = 8;

impl Solver {
    /// Starts nothing until a query needs it.
    pub fn new(options: Options) -> Self {
        let layers = LAYER_NAMES.map(|name| LayerStatistics { name, ..LayerStatistics::default() }).to_vec();
        Self {
            recall: Recall::new(),
            sat: Sat::default(),
            sweeper: Sweeper::new(),
            external: External::new(options.backend),
            referee: External::new(Backend::Z3),
            statistics: Statistics { layers, ..Statistics::default() },
            current: (Layer::Facts, Instant::now()),
            patience: Patience::Full,
            work: 0,
            options,
        }
    }

    /// Whether the condition can hold together with the path's constraints.
    pub fn check(&mut self, path: &PathCondition, condition: &Term) -> Answer {
        self.check_with(path, condition, Patience::Full)
    }

    /// An estimate of the effort so far that does not depend on the clock. A unit is about 5 ns.
    pub fn work(&self) -> u64 {
        self.work + self.sat.work() + self.sweeper.work()
    }

    pub fn check_with(&mut self, path: &PathCondition, condition: &Term, patience: Patience) -> Answer {
        self.patience = patience;
        let start = Instant::now();
        self.current = (Layer::Facts, start);
        let answer = self.decide(path, condition, start).unwrap_or_else(Answer::Unknown);
        let layer = self.current.0;
        self.enter(layer);
        if matches!(answer, Answer::Unknown(GaveUp::TooHard)) {
            return answer;
        }
        self.statistics.queries += 1;
        if matches!(answer, Answer::Unknown(_)) {
            self.statistics.unknown += 1;
            return answer;
        }
        self.statistics.layers[layer as usize].answered += 1;
        if self.options.cross_check
            && layer != Layer::External
            && self.is_contradicted(path, condition, &answer)
        {
            self.statistics.disagreements += 1;
            let layer = LAYER_NAMES[layer as usize];
            return Answer::Unknown(GaveUp::Failed(format!("z3 contradicts the solver's `{layer}` layer")));
        }
        answer
    }

    pub fn statistics(&self) -> Statistics {
        Statistics { time: self.time_spent(), ..self.statistics.clone() }
    }

    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.options.interrupt.load(std::sync::atomic::Ordering::Relaxed)
    }

    pub fn time_spent(&self) -> Duration {
        self.statistics.layers.iter().map(|layer| layer.time).sum()
    }

    fn enter(&mut self, layer: Layer) {
        let (left, since) = std::mem::replace(&mut self.current, (layer, Instant::now()));
        self.statistics.layers[left as usize].time += self.current.1 - since;
    }

    fn deadline(&self, start: Instant) -> Deadline {
        Deadline { start, allowed: self.options.query_time, interrupt: self.options.interrupt.clone() }
    }

    fn decide(&mut self, path: &PathCondition, condition: &Term, start: Instant) -> Result<Answer, GaveUp> {
        if path.model().holds(condition) {
            return Ok(Answer::Possible(path.model().clone()));
        }
        if condition.is_constant() {
            return Ok(Answer::Impossible);
        }
        let goals = Fact::all_of(condition);
        if let Some(answer) = direct::answer(path, &goals) {
            return Ok(answer);
        }
        self.enter(Layer::Cache);
        if self.recall.refutes(path, condition) {
            return Ok(Answer::Impossible);
        }
        let problem = Problem::new(path, &goals);
        self.work += WORK_PER_FACT * problem.facts.len() as u64;
        if let Some(model) = self.recall.solve(&problem, condition) {
            return Ok(Answer::Possible(model));
        }
        self.enter(Layer::Ordering);
        let ordered = order::solve(path, &problem).and_then(|verdict| match verdict {
            Verdict::Refuted(_) => Some(Answer::Impossible),
            Verdict::Solved(proposal) => problem.verified(&proposal).map(Answer::Possible),
        });
        if let Some(answer) = ordered {
            return Ok(answer);
        }
        let (verdict, size) = self.search(&problem, &self.deadline(start))?;
        self.conclude(&problem, condition, verdict, size)
    }

    /// Also gives the number of terms in the problem.
    fn search(&mut self, problem: &Problem<'_>, deadline: &Deadline) -> Result<(Verdict, usize), GaveUp> {
        self.enter(Layer::Enumeration);
        let tape = Tape::compile(&problem.facts, problem.goal_count, LONGEST_TAPE);
        let tape = tape.as_ref();
        let size = tape.map_or(LONGEST_TAPE, |tape| tape.steps.len());
        self.work += WORK_PER_TERM * size as u64;
        if let Some(tape) = tape
            && let Some(verdict) = self.search_briefly(problem, tape, deadline)?
        {
            return Ok((verdict, tape.steps.len()));
        }
        if self.patience == Patience::Brief && size > LONGEST_BRIEF_TAPE {
            return Err(GaveUp::TooHard);
        }
        self.work += 4 * WORK_PER_TERM * size as u64;
        self.enter(Layer::Sat);
        let mut narrowed = narrow(problem, deadline)?;
        let verdict = match (self.search_at_length(problem, tape, &mut narrowed, deadline)?, tape) {
            (Verdict::Solved(solution), Some(tape)) => {
                Verdict::Solved(repair::polish(tape, problem.model, &solution))
            }
            (verdict, _) => verdict,
        };
        Ok((verdict, narrowed.size))
    }

    fn search_briefly(
        &mut self,
        problem: &Problem<'_>,
        tape: &Tape<'_>,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        let exceeds_quick_bounds = problem.facts[0].subject.tree_size() > BOUNDS_FUEL;
        if exceeds_quick_bounds && tape.bounds(tape.goal_steps).is_none() {
            self.enter(Layer::Facts);
            return Ok(Some(problem.refuted_as_a_whole()));
        }
        if let Some(verdict) = enumerate::solve(tape, problem.model, TINY_ENUMERATION, deadline)? {
            return Ok(Some(verdict));
        }
        if let Some(verdict) = self.repair(problem, Some(tape), SHORT_REPAIR, deadline)? {
            return Ok(Some(verdict));
        }
        if let Some(verdict) = self.enumerate(problem, Some(tape), SHORT_ENUMERATION, deadline)? {
            return Ok(Some(verdict));
        }
        Ok(self.linear(problem, Some(tape), SHORT_SIMPLEX))
    }

    fn search_at_length(
        &mut self,
        problem: &Problem<'_>,
        tape: Option<&Tape<'_>>,
        narrowed: &mut Narrowed,
        deadline: &Deadline,
    ) -> Result<Verdict, GaveUp> {
        let has_floats = |narrowed: &Narrowed| narrowed.conditions.iter().any(Term::has_floats);
        let mut can_blast = true;
        let mut blast = |solver: &mut Self, narrowed: &Narrowed, limit| {
            if !can_blast || has_floats(narrowed) {
                return Ok(None);
            }
            solver.enter(Layer::Sat);
            let verdict = solver.sat.solve(narrowed, problem.model, limit, deadline);
            can_blast = !matches!(verdict, Err(GaveUp::Failed(_)));
            if can_blast { verdict } else { Ok(None) }
        };
        macro_rules! attempt {
            ($layer:expr) => {
                if let Some(verdict) = $layer? {
                    return Ok(verdict);
                }
            };
        }
        let patience = self.patience;
        attempt!(self.enumerate(
            problem,
            tape.filter(|_| narrowed.is_nonlinear),
            NONLINEAR_ENUMERATION,
            deadline
        ));
        let is_sequel = patience > Patience::Brief && self.sweeper.is_sequel(narrowed, deadline)?;
        if is_sequel {
            attempt!(blast(self, narrowed, Patience::Brief.sat_limit()));
            attempt!(self.sweep(problem, narrowed, Effort::LIGHT, deadline));
        }
        let work_before = self.sat.work();
        attempt!(blast(self, narrowed, patience.min(Patience::Short).sat_limit()));
        if patience == Patience::Brief {
            return Err(GaveUp::TooHard);
        }
        attempt!(self.repair(problem, tape, LONG_REPAIR, deadline));
        attempt!(deadline.check().map(|()| self.linear(problem, tape, LONG_SIMPLEX)));
        if !is_sequel && (patience > Patience::Short || self.sat.work() - work_before > DEAR_SHORT_TRY) {
            attempt!(self.sweep(problem, narrowed, Effort::LIGHT, deadline));
        }
        if patience > Patience::Short {
            attempt!(self.enumerate(problem, tape, LONG_ENUMERATION, deadline));
            attempt!(blast(self, narrowed, Patience::Long.sat_limit()));
        }
        if patience < Patience::Full {
            return if has_floats(narrowed) {
                self.ask_child_briefly(problem, narrowed, deadline)
            } else {
                Err(GaveUp::TooHard)
            };
        }
        if !has_floats(narrowed) {
            attempt!(self.sweep(problem, narrowed, Effort::HEAVY, deadline));
        }
        // Neither solver is better on all hard queries, so they take ever longer turns.
        let mut limit = patience.sat_limit();
        loop {
            attempt!(blast(self, narrowed, limit));
            self.work += WORK_PER_CHILD_QUERY;
            let can_resume = self.current.0 == Layer::Sat && self.sat.is_running();
            self.enter(Layer::External);
            let turn = if can_resume { deadline.next_turn() } else { deadline.clone() };
            let reason = match self.external.solve(&narrowed.conditions, &turn) {
                Ok(solution) => {
                    return Ok(solution.map_or_else(|| problem.refuted_as_a_whole(), Verdict::Solved));
                }
                Err(reason) => reason,
            };
            self.work += Patience::Full.work();
            if !can_resume || reason != GaveUp::Timeout {
                return blast(self, narrowed, SatLimit::NONE)?.ok_or(reason);
            }
            limit.conflicts = limit.conflicts.and_then(|conflicts| conflicts.checked_mul(3));
        }
    }

    fn sweep(
        &mut self,
        problem: &Problem<'_>,
        narrowed: &mut Narrowed,
        effort: Effort,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        self.enter(Layer::Equivalence);
        self.sweeper.solve(narrowed, problem.goal_count, problem.model, effort, deadline)
    }

    fn ask_child_briefly(
        &mut self,
        problem: &Problem<'_>,
        narrowed: &Narrowed,
        deadline: &Deadline,
    ) -> Result<Verdict, GaveUp> {
        self.enter(Layer::External);
        self.work += WORK_PER_CHILD_QUERY;
        let allowed = self.patience.child_time().min(deadline.remaining());
        match self
            .external
            .solve(&narrowed.conditions, &Deadline { start: Instant::now(), allowed, ..deadline.clone() })
        {
            Ok(solution) => Ok(solution.map_or_else(|| problem.refuted_as_a_whole(), Verdict::Solved)),
            Err(GaveUp::Timeout) => {
                self.work += 4 * self.patience.work();
                deadline.check().and(Err(GaveUp::TooHard))
            }
            Err(reason) => Err(reason),
        }
    }

    fn enumerate(
        &mut self,
        problem: &Problem<'_>,
        tape: Option<&Tape<'_>>,
        effort: u64,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        let Some(tape) = tape else { return Ok(None) };
        self.enter(Layer::Enumeration);
        let verdict = enumerate::solve(tape, problem.model, effort, deadline)?;
        self.work += verdict.as_ref().map_or(0, |_| effort / 2 / STEPS_PER_WORK);
        Ok(verdict)
    }

    fn repair(
        &mut self,
        problem: &Problem<'_>,
        tape: Option<&Tape<'_>>,
        (moves, effort): (usize, usize),
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        let Some(tape) = tape else { return Ok(None) };
        self.enter(Layer::Repair);
        let solution = repair::solve(tape, problem.model, moves, effort, deadline)?;
        let most_steps = effort.min(moves * tape.steps.len()) as u64;
        self.work += if solution.is_some() { most_steps / 4 } else { 2 * most_steps };
        Ok(solution.map(Verdict::Solved))
    }

    fn linear(&mut self, problem: &Problem<'_>, tape: Option<&Tape<'_>>, effort: usize) -> Option<Verdict> {
        let tape = tape?;
        self.enter(Layer::Linear);
        linear::solve(tape, problem, effort)
    }

    fn conclude(
        &mut self,
        problem: &Problem<'_>,
        condition: &Term,
        verdict: Verdict,
        size: usize,
    ) -> Result<Answer, GaveUp> {
        match verdict {
            Verdict::Solved(solution) => {
                let layer = LAYER_NAMES[self.current.0 as usize];
                let is_wrong = || {
                    GaveUp::Failed(format!("the solver's `{layer}` layer gave a model that does not hold"))
                };
                let model = problem.verified(&solution).ok_or_else(is_wrong)?;
                self.recall.remember_solution(condition, solution, size);
                Ok(Answer::Possible(model))
            }
            Verdict::Refuted(core) => {
                let of_path = core.into_iter().filter(|&position| position >= problem.goal_count);
                self.recall.remember_core(
                    condition,
                    of_path.map(|position| problem.facts[position].clone()).collect(),
                    size,
                );
                Ok(Answer::Impossible)
            }
        }
    }

    /// Asks about the constraints as they were given, so that their digestion into facts is checked too.
    fn is_contradicted(&mut self, path: &PathCondition, condition: &Term, answer: &Answer) -> bool {
        let mut conditions = path.constraints();
        conditions.push(condition.clone());
        if let Answer::Possible(model) = answer
            && !conditions.iter().all(|condition| model.holds(condition))
        {
            return true;
        }
        let Ok(solution) = self.referee.solve(&conditions, &self.deadline(Instant::now())) else {
            return false;
        };
        self.statistics.cross_checked += 1;
        solution.is_some() != matches!(answer, Answer::Possible(_))
    }
}
