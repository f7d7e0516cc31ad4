//! What the runtime's models of networks and firmware build on: choices, events, and hooks on accesses.
//!
//! A watched object claims to have no bytes that are surely there, so each access to it leaves the fast loop.

mod calls;
mod events;
mod repeats;
mod sharing;
mod traps;

use std::sync::Arc;

use everypath_ir::FunctionId;
use everypath_term::Term;

pub use self::calls::ModelCall;
pub use self::events::EventList;
use self::repeats::Snapshot;
use self::sharing::Sharing;
use self::traps::Trap;
use crate::machine::{Runner, Step};
use crate::memory::is_between;
use crate::value::{ObjectId, Value, word};

/// Where a program with models has its globals. Microcontrollers have their flash where others have theirs.
pub const FIRST_GLOBAL_OF_A_BOARD: u64 = 0x2800_0000;

/// How often a process that touches nothing watched is checked for having come back to the same state.
const LOOK_INTERVAL: u64 = 20_000;

/// Those of one process.
#[derive(Clone)]
pub struct Watches {
    /// The runtime's function that runs hooks. It ends by resuming, and never returns.
    on_trap: FunctionId,
    ranges: Arc<Vec<Range>>,
    /// The first and the last address of each mapped range.
    mapped: Arc<Vec<(u64, u64)>>,
    sharing: Arc<Sharing>,
    /// The innermost is last. There are several when a hook runs an interrupt handler.
    traps: Vec<Trap>,
    is_model_at_work: bool,
    cycles: u64,
    /// Those that the program says it has spent, in 64 bits.
    spent_cycles: Term,
    /// The path's count of instructions when `cycles` was brought up to date.
    counted_until: u64,
    next_look: u64,
    snapshots: Vec<Arc<Snapshot>>,
}

#[derive(Clone)]
struct Range {
    object: ObjectId,
    offsets: std::ops::Range<u64>,
    accesses: u64,
    hook: Value,
    context: Value,
}

/// The bits of `Range::accesses`.
const READS: u64 = 1;
const WRITES: u64 = 2;
const BY_WORDS: u64 = 4;

impl Watches {
    fn new(on_trap: FunctionId, instructions: u64) -> Self {
        Self {
            on_trap,
            ranges: Arc::default(),
            mapped: Arc::default(),
            sharing: Arc::default(),
            traps: Vec::new(),
            is_model_at_work: true,
            cycles: 0,
            spent_cycles: word(0),
            counted_until: instructions,
            next_look: instructions + LOOK_INTERVAL,
            snapshots: Vec::new(),
        }
    }

    /// Says whether one was at work before.
    fn work_as_model(&mut self, is_model: bool, instructions: u64) -> bool {
        self.count_cycles(instructions);
        std::mem::replace(&mut self.is_model_at_work, is_model)
    }

    pub fn count_cycles(&mut self, instructions: u64) {
        let since = instructions - std::mem::replace(&mut self.counted_until, instructions);
        self.cycles += if self.is_model_at_work { 0 } else { since };
    }

    /// Other processes have run. They may have changed though this one comes back to the same state.
    pub fn run_again(&mut self, instructions: u64) {
        (self.counted_until, self.next_look) = (instructions, instructions + LOOK_INTERVAL);
        self.snapshots.clear();
    }

    /// For a `longjmp`, which may leave hooks behind.
    pub fn unwind_to(&mut self, frames: usize, instructions: u64) {
        if self.traps.last().is_some_and(|trap| trap.depth >= frames) {
            self.traps.retain(|trap| trap.depth < frames);
            self.work_as_model(false, instructions);
        }
    }

    /// The heap must not grow into a mapped range.
    pub fn limit_of_heap(&self, heap_end: u64) -> Option<u64> {
        self.mapped.iter().filter(|range| range.1 >= heap_end).map(|range| range.0).min()
    }

    pub fn is_mapped(&self, address: &Term) -> Term {
        let is_within = |&(first, last): &(u64, u64)| is_between(address, first, last);
        self.mapped.iter().map(is_within).fold(Term::boolean(false), |any, one| any.or(&one))
    }
}

impl Runner<'_, '_> {
    /// Says whether the path may go on, which it may not once it has run `until` instructions.
    pub fn step_with_watches(&mut self, until: u64) -> Step<bool> {
        if self.run_concrete(until.min(self.watches().next_look)) && !self.is_at_bookmark() {
            (self.faults_before, self.tainted) = (self.state.faults, false);
            return self.watched_step().map(|()| true);
        }
        if self.state.instructions >= until {
            return Ok(false);
        }
        self.watches_mut().next_look = self.state.instructions + LOOK_INTERVAL;
        self.look_for_idling();
        Ok(true)
    }

    fn watches(&self) -> &Watches {
        self.state.watches.as_ref().expect("the models have started")
    }

    fn watches_mut(&mut self) -> &mut Watches {
        self.state.watches.as_mut().expect("the models have started")
    }

    fn keep_off_the_fast_loop(&mut self, id: ObjectId) {
        let object = self.state.memory.object_mut(id);
        (object.symbolic_size, object.size) = (Some(object.size_term()), 0);
    }
}
