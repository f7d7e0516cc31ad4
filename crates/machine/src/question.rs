//! Queries that are put aside, to be tried again with more patience.

use everypath_ir::{Position, Program};
use everypath_outcome::{Bookmark, CutReason};
use everypath_solver::{Answer, GaveUp, Patience};
use everypath_term::Term;

use crate::machine::{Machine, Mode, Runner};
use crate::state::State;

/// Whether any input of a path meets a condition. If one does, the path runs its instruction again with it.
pub struct Question {
    state: State,
    condition: Term,
    purpose: Purpose,
}

pub enum Purpose {
    Decision,
    /// `is_counted` when the path that went on has already counted this branch.
    Branch {
        is_counted: bool,
    },
    /// The inputs meet a bug.
    Check,
    /// The inputs are given up, for this reason.
    Cut(CutReason),
}

pub enum Reply {
    Path(Box<State>),
    Impossible,
    Cut(CutReason),
    StillHard,
}

impl Question {
    /// One whose inputs were to be given up now gets a path for them, which meets that fate itself.
    pub fn resumed(state: State, condition: Term) -> Self {
        Self { state, condition, purpose: Purpose::Decision }
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        self.state.bookmark_asking(Some(self.condition.clone()), true)
    }

    pub fn position(&self, program: &Program) -> Position {
        self.state.position(program)
    }

    /// Whether the path that went on has one more constraint if the answer is yes.
    pub fn would_count(&self) -> bool {
        matches!(self.purpose, Purpose::Branch { is_counted: false })
    }
}

impl Machine<'_> {
    pub fn retry(&mut self, question: &Question, patience: Patience) -> Reply {
        match (self.query(&question.state, &question.condition, patience), &question.purpose) {
            (Some(Answer::Possible(_)), Purpose::Cut(reason)) => Reply::Cut(reason.clone()),
            (Some(Answer::Possible(model)), _) => {
                let mut state = Box::new(question.state.clone());
                state.narrow(question.condition.clone(), Some(model));
                Reply::Path(state)
            }
            (Some(Answer::Impossible), _) => Reply::Impossible,
            (Some(Answer::Unknown(GaveUp::TooHard)) | None, _) => Reply::StillHard,
            (Some(Answer::Unknown(reason)), _) => Reply::Cut(cut_reason(reason)),
        }
    }

    /// A machine that follows a model asks nothing.
    pub(crate) fn query(&mut self, state: &State, condition: &Term, patience: Patience) -> Option<Answer> {
        let Mode::Exploring(solver) = &mut self.mode else { return None };
        self.costs.move_to(self.image.program, state, solver);
        let answer = solver.check_with(&state.path, condition, patience);
        self.costs.count(matches!(answer, Answer::Possible(_)));
        Some(answer)
    }
}

impl Runner<'_, '_> {
    pub fn put_aside(&mut self, condition: &Term, purpose: Purpose) {
        let mut state = State { faults: self.faults_before, ..self.state.clone() };
        match purpose {
            Purpose::Branch { .. } => {
                (state.constraints, state.is_branch_counted) = (state.constraints + 1, true)
            }
            // Other inputs avoid the bug, so these do not go on past it.
            Purpose::Check => state.last_fault = Some(self.state.faults + 1),
            Purpose::Decision | Purpose::Cut(_) => {}
        }
        self.machine.events.put_aside.push(Question { state, condition: condition.clone(), purpose });
    }
}

pub fn cut_reason(reason: GaveUp) -> CutReason {
    match reason {
        GaveUp::Interrupted => CutReason::Interrupted,
        GaveUp::Timeout | GaveUp::TooHard => CutReason::SolverTimeout,
        GaveUp::Failed(message) => CutReason::SolverFailed(message),
    }
}
