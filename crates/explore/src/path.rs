//! A waiting path. When memory is short it shrinks to its record, and is rebuilt when its turn comes.

use everypath_ir::{BlockId, Position, Program};
use everypath_machine::State;
use everypath_outcome::{Bookmark, Cut, CutReason, Ending, PathResult, Side};

use crate::hard_queries::Undecided;

/// The most instructions between two looks at the budgets and the search.
pub const SLICE: u64 = 100_000;

pub struct Path {
    pub form: Form,
    pub notes: Notes,
}

/// What the search knows of a path, and the machine does not.
#[derive(Default)]
pub struct Notes {
    pub new_blocks: Vec<BlockId>,
    pub new_sides: Vec<Side>,
    pub undecided: Undecided,
}

impl Notes {
    /// For a path that has reached nothing new so far.
    pub fn after(undecided: Undecided) -> Self {
        Self { undecided, ..Self::default() }
    }

    /// For a path that goes on from this one, and takes over what it has reached.
    pub fn hand_over(&mut self) -> Self {
        std::mem::replace(self, Self::after(self.undecided.clone()))
    }
}

pub enum Form {
    Whole(Box<State>),
    /// What the path would report if it were cut now, and where it stands.
    Shrunk(Box<(PathResult, Position)>),
    /// It comes from a checkpoint.
    Stored(Box<Bookmark>),
}

impl Path {
    pub fn new(state: Box<State>, notes: Notes) -> Self {
        Self { form: Form::Whole(state), notes }
    }

    pub fn stored(bookmark: Bookmark) -> Self {
        Self { form: Form::Stored(Box::new(bookmark)), notes: Notes::default() }
    }

    /// Readies a path that has come from another worker.
    pub fn detached(mut self) -> Self {
        if let Form::Whole(state) = &mut self.form {
            state.detach();
        }
        self
    }

    /// Only a whole path has one.
    pub fn state(&self) -> Option<&State> {
        match &self.form {
            Form::Whole(state) => Some(state),
            _ => None,
        }
    }

    /// Says whether it did.
    pub fn shrink(&mut self, program: &Program) -> bool {
        let Some(state) = self.state().filter(|state| state.can_shrink(program)) else { return false };
        self.form = Form::Shrunk(Box::new((state.result(Ending::Cut, None), state.position(program))));
        true
    }

    /// A path that may have merged has none.
    pub fn bookmark(&self, program: &Program) -> Option<Bookmark> {
        match &self.form {
            Form::Whole(state) => state.bookmark(program),
            Form::Shrunk(shrunk) => {
                let PathResult { record, constraints, .. } = &shrunk.0;
                Some(Bookmark {
                    model: record.model.clone(),
                    instructions: record.instructions,
                    constraints: *constraints,
                    ..Bookmark::default()
                })
            }
            Form::Stored(bookmark) => Some(Bookmark::clone(bookmark)),
        }
    }

    /// A stored path has no result before it is rebuilt.
    pub fn cut(&self, program: &Program, reason: CutReason) -> Option<PathResult> {
        let (result, position) = match &self.form {
            Form::Whole(state) => (state.result(Ending::Cut, None), state.position(program)),
            Form::Shrunk(shrunk) => (shrunk.0.clone(), shrunk.1),
            Form::Stored(_) => return None,
        };
        Some(PathResult {
            cut: Some(Cut { reason, position }),
            new_blocks: self.notes.new_blocks.clone(),
            new_sides: self.notes.new_sides.clone(),
            ..result
        })
    }
}
