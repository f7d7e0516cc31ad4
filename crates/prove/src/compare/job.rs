//! Explores the right program under the conditions of one path of the left, a turn at a time.

use std::collections::VecDeque;

use everypath_explore::{Settings, Totals};
use everypath_ir::Position;
use everypath_machine::{End, Image, Machine, Question, Reply, State};
use everypath_outcome::{Cut, CutReason, Ending, PathResult};
use everypath_solver::{Answer, GaveUp, PathCondition, Patience, Solver};
use everypath_term::{Model, Term};

use super::example::{Example, Kind, clutter, have_same_inputs};
use super::results::Results;
use super::walk::{SLICE, Walk, files_left, is_comparable};
use super::{Comparer, lock, unequal};

/// In instructions, and the solver's effort counted alike.
const WORK_PER_TURN: u64 = 1_000_000;
const WORK_PER_STEP: u64 = 2_000;

const OTHER_INPUTS: &str = "comparing programs that ask for different inputs; give both the same sizes in the same \
    order, and standard input with --sym-stdin N";

pub struct Job {
    left: Walk,
    /// The next is at the back.
    steps: VecDeque<Step>,
}

enum Step {
    Path(Box<State>),
    Question(Box<Question>, Patience),
    Pair(Box<Pair>, Patience),
}

/// A path of the right program that has exited, and what is yet to be asked about it.
struct Pair {
    right: Walk,
    /// Of both paths.
    path: PathCondition,
    /// Each must be impossible. The next is the last.
    hazards: Vec<(Term, Hazard)>,
}

#[derive(Clone, Copy)]
enum Hazard {
    Difference,
    Unsupported(&'static str),
}

/// One worker's.
pub struct Tools<'a> {
    machine: Machine<'a>,
    solver: Solver,
    /// What the solvers do not count.
    work: u64,
}

struct Turn<'t, 'a> {
    comparer: &'t Comparer<'a>,
    tools: &'t mut Tools<'a>,
    left: &'t Walk,
    steps: &'t mut VecDeque<Step>,
}

impl Job {
    /// `None` when the path leaves nothing to compare, which is then a bug or a cut.
    pub fn for_path(comparer: &Comparer, path: &PathResult) -> Option<Self> {
        if !is_comparable(path) {
            return None;
        }
        let walked = Walk::new(&comparer.images[0], &path.record.model, || comparer.budget.is_spent());
        let mut ledger = lock(&comparer.ledger);
        // A cut here is counted with the right program's, whose positions are others.
        let left = walked.map_err(|cut| ledger.give_up(Cut { position: Position::default(), ..cut })).ok()?;
        ledger.note_assumptions(0, &left);
        let first = comparer.images[1].start_within(left.path_condition.clone());
        Some(Self { left, steps: [Step::Path(Box::new(first))].into() })
    }

    pub fn waiting(&self) -> u64 {
        self.steps.len() as u64
    }

    /// A turn goes depth first from the oldest step, so that no loop can take all turns.
    pub(super) fn take_turn<'a>(&mut self, comparer: &Comparer<'a>, tools: &mut Tools<'a>) {
        self.steps.rotate_left(1);
        let end = tools.work() + WORK_PER_TURN;
        let mut turn = Turn { comparer, tools, left: &self.left, steps: &mut self.steps };
        while turn.tools.work() < end && !comparer.budget.is_spent() {
            turn.tools.work += WORK_PER_STEP;
            match turn.steps.pop_back() {
                Some(Step::Path(state)) => turn.advance(state),
                Some(Step::Question(question, patience)) => turn.retry(question, patience),
                Some(Step::Pair(pair, patience)) => turn.settle(pair, patience),
                None => return,
            }
        }
    }
}

impl<'a> Tools<'a> {
    pub fn new(image: &'a Image<'a>, settings: &Settings) -> Self {
        let solver = || Solver::new(settings.solver.clone());
        let mut machine = Machine::exploring(image, solver());
        // A depth limit needs each branch decided when it is met.
        machine.patience = if settings.max_depth.is_some() { Patience::Full } else { Patience::Brief };
        Self { machine, solver: solver(), work: 0 }
    }

    pub fn add_to(&self, totals: &mut Totals) {
        for solver in self.machine.solver().into_iter().chain([&self.solver]) {
            totals.solver.merge(&solver.statistics());
        }
        totals.block_counts.iter_mut().zip(&self.machine.block_counts).for_each(|(sum, count)| *sum += count);
    }

    fn work(&self) -> u64 {
        self.work + self.machine.extra_work() + self.solver.work()
    }
}

impl Turn<'_, '_> {
    fn advance(&mut self, mut state: Box<State>) {
        let (program, before) = (self.comparer.task.programs[1], state.instructions());
        if self.comparer.task.settings.max_depth.is_some_and(|most| state.constraints() > most) {
            let cut = Cut { reason: CutReason::DepthLimit, position: state.position(program) };
            return self.finish(&state, End::Cut(cut));
        }
        let end = self.tools.machine.run(&mut state, before + SLICE);
        self.take_events(state.instructions() - before);
        match end {
            Some(end) => self.finish(&state, end),
            None => self.steps.push_back(Step::Path(state)),
        }
    }

    fn take_events(&mut self, instructions: u64) {
        self.tools.work += instructions;
        self.comparer.budget.spend(instructions);
        let events = std::mem::take(&mut self.tools.machine.events);
        self.steps.extend(events.siblings.into_iter().map(|sibling| Step::Path(Box::new(sibling))));
        for question in events.put_aside {
            self.steps.push_front(Step::Question(Box::new(question), Patience::Short));
        }
        events.failed.iter().for_each(|path| self.report_bugs(path));
        let mut ledger = lock(&self.comparer.ledger);
        ledger.right.progress.instructions += instructions;
        ledger.right.assumptions.extend(events.assumptions);
        events.messages.into_iter().for_each(|message| ledger.note_message(message));
        events.cuts.into_iter().for_each(|cut| ledger.give_up(cut));
    }

    fn retry(&mut self, question: Box<Question>, patience: Patience) {
        match self.tools.machine.retry(&question, patience) {
            Reply::Path(state) => self.steps.push_back(Step::Path(state)),
            Reply::Impossible => {}
            Reply::Cut(reason) => self.give_up(reason, question.position(self.comparer.task.programs[1])),
            Reply::StillHard => self.steps.push_front(Step::Question(question, patience.next())),
        }
    }

    fn finish(&mut self, state: &State, end: End) {
        let path = match end {
            End::Exited(status) => state.result(Ending::Exited(status), None),
            End::Cut(cut) => {
                self.give_up(cut.reason.clone(), cut.position);
                state.result(Ending::Cut, Some(cut))
            }
            End::Excluded if !state.has_bugs() => {
                let mut ledger = lock(&self.comparer.ledger);
                ledger.right.progress.paths.excluded += 1;
                ledger.assumed_at[1].insert(state.position(self.comparer.task.programs[1]));
                return;
            }
            End::Excluded | End::Stopped => state.result(Ending::Stopped, None),
            End::Impossible | End::Subsumed => unreachable!("only a proof ends a path so"),
        };
        if !path.bugs.is_empty() {
            self.report_bugs(&path);
        } else if is_comparable(&path) {
            lock(&self.comparer.ledger).right.progress.paths.completed += 1;
        }
        if is_comparable(&path) {
            match self.pair_with(state.path_condition()) {
                Ok(pair) => self.steps.push_back(Step::Pair(Box::new(pair), Patience::Brief)),
                Err(cut) => self.give_up(cut.reason, cut.position),
            }
        }
    }

    fn report_bugs(&self, path: &PathResult) {
        lock(&self.comparer.ledger).right.progress.paths.failed += 1;
        self.comparer.task.observers[1].paths_ended(std::slice::from_ref(path));
    }

    fn pair_with(&mut self, path: &PathCondition) -> Result<Pair, Cut> {
        let right = Walk::new(&self.comparer.images[1], path.model(), || self.comparer.budget.is_spent())?;
        self.tools.work += right.path.record.instructions;
        lock(&self.comparer.ledger).note_assumptions(1, &right);
        let walks = [self.left, &right];
        if !have_same_inputs(walks) {
            return Err(Cut { reason: CutReason::Unsupported(OTHER_INPUTS.into()), position: right.exit });
        }
        let or_unsupported = |condition: Option<Term>, construct| match condition {
            Some(condition) => (condition, Hazard::Difference),
            None => (Term::boolean(true), Hazard::Unsupported(construct)),
        };
        let outputs = unequal::outputs(path, walks.map(|walk| &walk.behaviour.output[..]));
        let mut hazards = vec![
            or_unsupported(unequal::files(files_left(walks)), "comparing over 256 files that are not alike"),
            or_unsupported(outputs, "comparing outputs that can be lined up in over a million ways"),
            (self.left.status.equals(&right.status).inverted(), Hazard::Difference),
        ];
        let doubts = walks.iter().flat_map(|walk| &walk.behaviour.doubts);
        hazards
            .extend(doubts.map(|(condition, construct)| (condition.clone(), Hazard::Unsupported(construct))));
        Ok(Pair { right, path: path.clone(), hazards })
    }

    fn settle(&mut self, mut pair: Box<Pair>, patience: Patience) {
        while let Some((condition, hazard)) = pair.hazards.last() {
            let reason = match (self.tools.solver.check_with(&pair.path, condition, patience), *hazard) {
                (Answer::Impossible, _) => {
                    pair.hazards.pop();
                    continue;
                }
                (Answer::Possible(model), Hazard::Difference) => {
                    return self.note_difference(&pair.right, &model);
                }
                (Answer::Unknown(GaveUp::TooHard), _) => {
                    return self.steps.push_front(Step::Pair(pair, patience.next()));
                }
                (Answer::Possible(_), Hazard::Unsupported(construct)) => {
                    CutReason::Unsupported(construct.into())
                }
                (Answer::Unknown(GaveUp::Interrupted), _) => CutReason::Interrupted,
                (Answer::Unknown(GaveUp::Timeout), _) => CutReason::SolverTimeout,
                (Answer::Unknown(GaveUp::Failed(why)), _) => CutReason::SolverFailed(why),
            };
            return self.give_up(reason, pair.right.exit);
        }
        lock(&self.comparer.ledger).pairs += 1;
    }

    /// Only a difference that may be shown is worth two more runs.
    fn note_difference(&mut self, right: &Walk, model: &Model) {
        let walks = [self.left, right];
        let (kind, clutter) = (Kind::of(walks, model, &Results::of(walks, model)), clutter(walks, model));
        let mut ledger = lock(&self.comparer.ledger);
        ledger.pairs += 1;
        let known = kind.and_then(|kind| ledger.groups.get_mut(&kind));
        if let Some(group) = known.filter(|group| group.example.clutter <= clutter) {
            group.pairs += 1;
            return;
        }
        drop(ledger);
        match Example::confirmed(self.comparer.images, model, || self.comparer.budget.is_spent()) {
            Ok(example) => lock(&self.comparer.ledger).add_example(example),
            Err(cut) => self.give_up(cut.reason, right.exit),
        }
    }

    fn give_up(&self, reason: CutReason, position: Position) {
        lock(&self.comparer.ledger).give_up(Cut { reason, position });
    }
}
