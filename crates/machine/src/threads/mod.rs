//! Several threads on one path. One runs at a time, and they switch only around the operations that others can see.
//!
//! That misses nothing in a program without data races, and those are reported.

mod bounded;
mod clock;
mod course;
mod deadlock;
mod execution;
mod lifetime;
mod operations;
mod ordering;
mod queue;
mod races;
mod reversal;
mod scheduler;
mod shadow;
mod spinning;
mod waiting;
mod witness;

use std::sync::Arc;

use everypath_ir::{CodeIndex, FunctionId, GlobalId, Op, Position};
use everypath_outcome::{Choice, Turn};
use serde::{Deserialize, Serialize};

use self::bounded::Opening;
use self::clock::StepIndex;
use self::course::{Aim, Course};
use self::execution::Execution;
pub use self::operations::Call;
use self::operations::Operation;
use self::ordering::{Orders, View};
use self::shadow::Shadows;
use self::spinning::Rounds;
use crate::builtins::JumpPoint;
use crate::machine::{End, Runner, Step};
use crate::stack::Stack;
use crate::state::{Frame, State};
use crate::value::{ObjectId, Value};

/// How a machine explores schedules.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scheduling {
    pub most_preemptions: Option<u32>,
    /// Without this, steps that commute are tried in every order, which only tests want.
    pub is_reduced: bool,
}

#[derive(Clone)]
pub struct Threads {
    all: Vec<Thread>,
    running: usize,
    phase: Phase,
    execution: Execution,
    course: Course,
    opening: Opening,
    preemptions: u32,
    /// The path as it was about to create its first thread.
    root: Option<Arc<State>>,
    shadows: Shadows,
    orders: Orders,
    /// Where each input lies in the model. That is the same in every schedule, so that conditions keep their meaning.
    input_places: Vec<(InputName, u32)>,
    /// The first byte that no input has.
    first_input: u32,
}

/// The thread, how many inputs it has taken before, and the size.
type InputName = (usize, u32, u32);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The next thread is yet to be chosen.
    Between,
    Running,
    /// The running thread has the turn for the operation at which it stands.
    Operating,
}

#[derive(Clone, Default)]
struct Thread {
    /// The running thread's is in the path itself.
    context: Option<Arc<Context>>,
    status: Status,
    /// Its latest step that has ended, or the one that created it.
    latest: Option<StepIndex>,
    view: View,
    rounds: Rounds,
    /// Its copies of the thread-local variables. The first thread has the originals.
    locals: Vec<(GlobalId, ObjectId)>,
    inputs_taken: u32,
    /// The waits that have ended early once: the user's line, and the call's own place.
    early_waits: Vec<(Position, FunctionId, CodeIndex)>,
    /// Whether the C library's state has changed since the thread began to spin on it.
    is_stirred: bool,
    /// The round of the queue that it has entered.
    queue_round: u32,
}

#[derive(Clone)]
struct Context {
    frames: Vec<Frame>,
    slots: Vec<Value>,
    stack: Stack,
    heap_end: u64,
    jump_points: Vec<Arc<JumpPoint>>,
}

#[derive(Clone, Copy, Default)]
enum Status {
    #[default]
    Ready,
    Waiting(Operation),
    /// It has gone round a loop, from this step on, without changing anything.
    Spinning(StepIndex),
    /// At a bug or a false assumption.
    Halted,
    Ended,
}

impl Default for Scheduling {
    fn default() -> Self {
        Self { most_preemptions: None, is_reduced: true }
    }
}

impl Threads {
    fn own(&mut self) -> &mut Thread {
        &mut self.all[self.running]
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.course.aim, Aim::Search)
    }

    pub fn have_others_ended(&self) -> bool {
        self.all
            .iter()
            .enumerate()
            .all(|(number, thread)| number == self.running || matches!(thread.status, Status::Ended))
    }

    pub fn schedule(&self) -> (Vec<Choice>, Vec<Turn>) {
        (self.execution.steps.iter().map(|step| step.choice).collect(), self.execution.turns())
    }

    /// Where the running thread's next input lies.
    pub fn input_offset(&self, size: u32) -> u32 {
        let name = (self.running, self.all[self.running].inputs_taken, size);
        let known = self.input_places.iter().find(|place| place.0 == name).map(|place| place.1);
        known.unwrap_or_else(|| {
            self.input_places.last().map_or(self.first_input, |((.., size), offset)| offset + size)
        })
    }

    pub fn take_input(&mut self, size: u32) -> u32 {
        let (offset, name) = (self.input_offset(size), (self.running, self.own().inputs_taken, size));
        if !self.input_places.contains(&(name, offset)) {
            self.input_places.push((name, offset));
        }
        self.own().inputs_taken += 1;
        self.own().rounds.spoil();
        offset
    }
}

impl Runner<'_, '_> {
    fn threads(&self) -> &Threads {
        self.state.threads.as_deref().expect("the path has threads")
    }

    fn threads_mut(&mut self) -> &mut Threads {
        self.state.threads.as_deref_mut().expect("the path has threads")
    }

    /// Takes the place of the fast loop and `step`, until the next instruction that the fast loop leaves. Says whether
    /// the path has yet to run `until` instructions.
    pub fn step_among_threads(&mut self, until: u64) -> Step<bool> {
        if self.threads().phase == Phase::Between {
            self.begin_step()?;
        }
        self.run_concrete_among_threads();
        let frame = self.state.frame();
        let op = self.image.body(frame.function).code[frame.next as usize];
        if matches!(op, Op::Enter { .. }) && self.state.instructions >= until {
            return Ok(false);
        }
        (self.faults_before, self.tainted) = (self.state.faults, false);
        match self.run_among_threads(op) {
            Err(End::Stopped) if self.threads().is_searching() => {
                self.halt();
                self.show_bug();
            }
            Err(End::Excluded) if self.threads().is_searching() => self.halt(),
            result => result?,
        }
        Ok(true)
    }

    fn run_among_threads(&mut self, op: Op) -> Step {
        let is_done = match op {
            Op::Enter { .. } if self.is_spinning() => false,
            Op::Enter { block, instructions } => {
                self.state.instructions += u64::from(instructions);
                let count = &mut self.machine.block_counts[block.0 as usize];
                self.machine.events.first_entered.extend((*count == 0).then_some(block));
                *count += 1;
                true
            }
            Op::BeginAtomic { bytes, address } => self.begin_atomic(address, bytes.into())?,
            Op::EndAtomic { reads, writes, if_written, otherwise } => {
                self.end_atomic(reads, writes, [otherwise, if_written]).map(|()| true)?
            }
            Op::Fence { ordering } => self.fence(ordering),
            Op::ThreadLocal { to, from } => {
                let own = self.own_copy(self.get(from));
                self.set(to, own);
                true
            }
            Op::Return { .. } => {
                self.note_end_of_locals(self.state.frame().first_object)?;
                return self.step();
            }
            _ => return self.step(),
        };
        self.state.frame_mut().next += u32::from(is_done);
        Ok(())
    }

    fn halt(&mut self) {
        self.threads_mut().execution.current().is_void = true;
        self.end_step(Status::Halted);
    }

    fn assume_of_threads(&mut self, sentence: &str) {
        if !self.machine.events.assumptions.iter().any(|known| known == sentence) {
            self.machine.events.assumptions.push(sentence.into());
        }
    }
}
