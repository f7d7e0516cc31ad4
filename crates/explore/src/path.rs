//! A waiting path. When memory is short it shrinks to its record, and is rebuilt when its turn comes.

use everypath_ir::{BlockId, Position, Program};
use everypath_machine::{Image, Machine, State};
use everypath_outcome::{Cut, CutReason, Ending, PathResult, Side};

use crate::hard_queries::Undecided;

/// The most instructions between two looks at the budgets and the search.
pub const SLICE: u64 = 100_000;

pub struct Path {
    form: Form,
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

enum Form {
    Whole(Box<State>),
    /// What the path would report if it were cut now, and where it stands.
    Shrunk(Box<(PathResult, Position)>),
}

impl Path {
    pub fn new(state: Box<State>, notes: Notes) -> Self {
        Self { form: Form::Whole(state), notes }
    }

    /// Readies a path that has come from another worker.
    pub fn detached(mut self) -> Self {
        if let Form::Whole(state) = &mut self.form {
            state.detach();
        }
        self
    }

    /// A shrunk path has none.
    pub fn state(&self) -> Option<&State> {
        match &self.form {
            Form::Whole(state) => Some(state),
            Form::Shrunk(_) => None,
        }
    }

    /// Says whether it did.
    pub fn shrink(&mut self, program: &Program) -> bool {
        let Some(state) = self.state().filter(|state| state.can_be_resumed(program)) else { return false };
        self.form = Form::Shrunk(Box::new((state.result(Ending::Cut, None), state.position(program))));
        true
    }

    /// Gives the path back if the run begins to stop before it is rebuilt.
    pub fn into_whole(
        self,
        image: &Image,
        is_stopping: impl Fn() -> bool,
    ) -> Result<(Box<State>, Notes), Self> {
        let result = match self.form {
            Form::Whole(state) => return Ok((state, self.notes)),
            Form::Shrunk(ref shrunk) => &shrunk.0,
        };
        let (mut machine, mut state) = Machine::resuming(image, result);
        let until = result.record.instructions;
        loop {
            let (is_in_last_block, slice_end) =
                (state.instructions() >= until, until.min(state.instructions() + SLICE));
            let end = machine.run(&mut state, slice_end);
            assert!(end.is_none(), "a path ended while it was rebuilt: {end:?}");
            if is_in_last_block && state.is_before_a_block(image.program()) {
                assert_eq!(state.instructions(), until, "a rebuilt path has left its course");
                return Ok((Box::new(state), self.notes));
            }
            if is_stopping() {
                return Err(self);
            }
        }
    }

    pub fn cut(&self, program: &Program, reason: CutReason) -> PathResult {
        let (result, position) = match &self.form {
            Form::Whole(state) => (state.result(Ending::Cut, None), state.position(program)),
            Form::Shrunk(shrunk) => (shrunk.0.clone(), shrunk.1),
        };
        PathResult {
            cut: Some(Cut { reason, position }),
            new_blocks: self.notes.new_blocks.clone(),
            new_sides: self.notes.new_sides.clone(),
            ..result
        }
    }
}
