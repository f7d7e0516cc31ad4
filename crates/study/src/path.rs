//! The path that one input takes, as a full run would have found it.

use std::time::Instant;

use everypath_ir::BlockId;
use everypath_machine::{End, Image, Machine};
use everypath_outcome::{BugKind, Condition, ConditionSource, Ending, PathResult, Record};
use everypath_solver::{Answer, Options, PathCondition, Solver};
use everypath_term::{Model, Node, Term};

/// The most instructions between two looks at the clock.
const SLICE: u64 = 100_000;
/// Each costs another run of the input.
const MOST_BUGS_WEIGHED: u64 = 32;

pub struct Path {
    pub result: PathResult,
    pub conditions: Vec<Condition>,
    pub blocks: Vec<BlockId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPath {
    /// The input breaks an assumption of the program.
    Excluded,
    /// The time ran out, or the solver gave up.
    Undecided,
}

impl Path {
    /// The path with its `implied` marks and its `constraints`.
    pub fn of(image: &Image, model: &Model, deadline: Instant) -> Result<Self, NoPath> {
        let whole = Self::follow(image, model, None, deadline)?;
        let may_stop_early = whole.result.bugs.iter().any(|bug| bug.kind != BugKind::Leak);
        // A run goes on past a bug such as an overflow only if no input of the path avoids it.
        for fault in (1..=whole.result.record.faults.min(MOST_BUGS_WEIGHED)).filter(|_| may_stop_early) {
            let start = Self::follow(image, model, Some(fault), deadline)?;
            let is_of_bug = |last: &Condition| {
                last.source == ConditionSource::Check
                    && start.result.bugs.iter().any(|bug| bug.position == last.position)
            };
            if start.conditions.last().is_some_and(is_of_bug) {
                let start = start.marked(deadline)?;
                if start.conditions.last().is_some_and(|last| !last.implied) {
                    return Ok(start);
                }
            }
        }
        whole.marked(deadline)
    }

    /// Runs the input to its end, or to the bug of this number. No solver is asked.
    pub fn follow(
        image: &Image,
        model: &Model,
        fault: Option<u64>,
        deadline: Instant,
    ) -> Result<Self, NoPath> {
        let faults = fault.unwrap_or(u64::MAX);
        let record = Record {
            model: model.clone(),
            ending: Ending::Stopped,
            instructions: u64::MAX,
            faults,
            schedule: Vec::new(),
        };
        let (mut machine, mut state) =
            (Machine::following(image, &record, false), image.start(model.clone()));
        let ending = loop {
            let until = state.instructions() + SLICE;
            match machine.run(&mut state, until) {
                Some(End::Exited(status)) => break Ending::Exited(status),
                Some(End::Stopped) => break Ending::Stopped,
                Some(End::Cut(_)) => break Ending::Cut,
                Some(_) if state.has_bugs() => break Ending::Stopped,
                Some(_) => return Err(NoPath::Excluded),
                None if Instant::now() > deadline => return Err(NoPath::Undecided),
                None => {}
            }
        };
        let entered = (0..).zip(&machine.block_counts).filter(|(_, count)| **count > 0);
        let blocks = entered.map(|(block, _)| BlockId(block)).collect();
        Ok(Self {
            result: state.result(ending, None),
            conditions: machine.into_recording().conditions,
            blocks,
        })
    }

    fn marked(mut self, deadline: Instant) -> Result<Self, NoPath> {
        let (mut solver, mut before) = (TimedSolver::new(deadline), self.within([]));
        self.result.constraints = 0;
        for condition in &mut self.conditions {
            if condition.source != ConditionSource::Assumption {
                condition.implied = solver.model(&before, &condition.term.inverted())?.is_none();
            }
            if !condition.implied {
                self.result.constraints += u32::from(condition.source == ConditionSource::Branch);
                before.assume(condition.term.clone());
            }
        }
        Ok(self)
    }

    pub fn model(&self) -> &Model {
        &self.result.record.model
    }

    /// The terms must hold for this path's input.
    pub fn within<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> PathCondition {
        let mut path = PathCondition::following(self.model().clone());
        terms.into_iter().for_each(|term| path.assume(term.clone()));
        path
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.conditions.iter().filter(|condition| !condition.implied).map(|condition| &condition.term)
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &Term> {
        let assumed =
            self.conditions.iter().filter(|condition| condition.source == ConditionSource::Assumption);
        assumed.map(|condition| &condition.term)
    }

    /// What an answer need not say: the program's assumptions, and that no arithmetic overflows.
    fn premises(&self) -> impl Iterator<Item = &Term> {
        let avoids_overflow = |condition: &&Condition| {
            condition.source == ConditionSource::Check
                && !condition.implied
                && matches!(condition.term.inverted().node(), Node::Overflow(..))
        };
        self.assumptions()
            .chain(self.conditions.iter().filter(avoids_overflow).map(|condition| &condition.term))
    }

    /// Whether the condition holds for exactly the inputs of this path, among those that meet its premises.
    pub fn is_described_by(&self, condition: &Term, solver: &mut TimedSolver) -> Result<bool, NoPath> {
        if !self.model().holds(condition) {
            return Ok(false);
        }
        let claimed = self.within(self.premises().chain([condition]));
        for term in self.terms() {
            if solver.model(&claimed, &term.inverted())?.is_some() {
                return Ok(false);
            }
        }
        Ok(solver.model(&self.within(self.terms()), &condition.inverted())?.is_none())
    }
}

pub struct TimedSolver {
    solver: Solver,
    deadline: Instant,
}

impl TimedSolver {
    pub fn new(deadline: Instant) -> Self {
        let query_time = deadline.saturating_duration_since(Instant::now());
        Self { solver: Solver::new(Options { query_time, ..Options::default() }), deadline }
    }

    /// An input of the path that meets the condition, if there is one.
    pub fn model(&mut self, path: &PathCondition, condition: &Term) -> Result<Option<Model>, NoPath> {
        if path.model().holds(condition) {
            return Ok(Some(path.model().clone()));
        }
        if condition.is_constant() {
            return Ok(None);
        }
        match (Instant::now() < self.deadline).then(|| self.solver.check(path, condition)) {
            Some(Answer::Possible(model)) => Ok(Some(model)),
            Some(Answer::Impossible) => Ok(None),
            _ => Err(NoPath::Undecided),
        }
    }
}
