//! Runs a program on one input, and keeps what it does for all the inputs that go the same way.

use everypath_ir::Position;
use everypath_machine::{End, Image, Machine};
use everypath_outcome::{Behaviour, BugKind, Condition, Cut, CutReason, Ending, FileState, Gap, PathResult};
use everypath_solver::PathCondition;
use everypath_term::{Model, Term};

/// The most instructions between two looks at the budgets.
pub const SLICE: u64 = 100_000;

pub struct Walk {
    pub path: PathResult,
    pub conditions: Vec<Condition>,
    pub path_condition: PathCondition,
    pub behaviour: Behaviour,
    /// Of 8 bits, which is all that a parent process sees.
    pub status: Term,
    pub exit: Position,
    /// For the one input. It is kept apart from `behaviour`, and so is a check on that.
    pub stdout: Vec<u8>,
}

impl Walk {
    /// Gives a cut unless the program exits with a defined result.
    pub fn new(image: &Image, model: &Model, is_stopping: impl Fn() -> bool) -> Result<Self, Cut> {
        let (mut machine, mut state) = Machine::transcribing(image, model.clone());
        let end = loop {
            if is_stopping() {
                return Err(Cut { reason: CutReason::Interrupted, position: Position::default() });
            }
            let until = state.instructions() + SLICE;
            if let Some(end) = machine.run(&mut state, until) {
                break end;
            }
        };
        let exit = state.position(image.program());
        let path = match end {
            End::Exited(status) => Some(state.result(Ending::Exited(status), None)).filter(is_comparable),
            End::Cut(cut) => return Err(cut),
            _ => None,
        };
        let mut recording = machine.into_recording();
        let (Some(path), Some(status)) = (path, recording.status.take()) else {
            let sentence = "the input of a path does not run to its end a second time".to_owned();
            return Err(Cut { reason: CutReason::Unproved(Gap::Unconfirmed, sentence), position: exit });
        };
        Ok(Self {
            path,
            behaviour: recording.take_behaviour(&state),
            conditions: recording.conditions,
            path_condition: state.path_condition().clone(),
            status: status.extract(0, 8),
            exit,
            stdout: recording.stdout,
        })
    }
}

/// After any bug but a leak, a native run may do anything.
pub fn is_comparable(path: &PathResult) -> bool {
    matches!(path.record.ending, Ending::Exited(_)) && path.bugs.iter().all(|bug| bug.kind == BugKind::Leak)
}

/// A program that never looks at the files leaves them as the other one found them.
pub fn files_left(walks: [&Walk; 2]) -> [&[FileState]; 2] {
    let histories = walks.map(|walk| walk.behaviour.files.as_ref());
    let at_start = histories.iter().flatten().next().map_or(&[][..], |files| &files.at_start);
    histories.map(|files| files.map_or(at_start, |files| &files.at_exit))
}
