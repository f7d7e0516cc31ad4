//! Happens-before, as C11 defines it. Atomics run in one total order, but order other accesses only as they state.

use everypath_ir::{Operand, Ordering};
use everypath_outcome::Action;
use rustc_hash::FxHashMap;

use super::clock::{Clock, StepIndex};
use super::execution::{Before, Effect, Touch};
use super::{Operation, Status};
use crate::describe::Access;
use crate::machine::{Runner, Step};
use crate::value::{ObjectId, Value};

const WEAK_ASSUMPTION: &str = "atomics are sequentially consistent although the program asks for weaker orderings, \
    and a weak compare-and-exchange never fails without cause";

/// What happens before a thread's next access.
#[derive(Clone, Default)]
pub struct View {
    pub seen: Clock,
    /// What an acquiring fence would add.
    read: Clock,
    /// What a relaxed write releases, because of a fence before it.
    fenced: Clock,
}

#[derive(Clone, Default)]
pub struct Orders {
    /// By address. The second clock is for the readers of a lock, which only a writer acquires.
    released: FxHashMap<u64, [Clock; 2]>,
    /// The place of the atomic operation that is under way, and what it held.
    atomic: Option<(Spot, Value)>,
}

/// Bytes at a known place.
#[derive(Clone, Copy)]
pub struct Spot {
    pub object: ObjectId,
    pub offset: u64,
    pub address: u64,
    pub bytes: u32,
}

impl View {
    pub fn for_a_child(&self, parent: usize, step: StepIndex) -> Self {
        let mut child = Self::default();
        child.follow(self, parent, step);
        child
    }

    pub fn follow(&mut self, other: &Self, thread: usize, step: StepIndex) {
        self.seen.join(&other.seen);
        self.seen.add(thread, step);
    }
}

impl Orders {
    pub fn is_within_atomic(&self) -> bool {
        self.atomic.is_some()
    }

    pub fn abandon_atomic(&mut self) {
        self.atomic = None;
    }
}

impl Runner<'_, '_> {
    /// Forks until the pointer has one value, and checks it.
    pub(super) fn spot(&mut self, pointer: &Value, bytes: u32, access: Access) -> Step<Spot> {
        let (object, offset) = match self.surely_within(pointer, bytes.into(), access) {
            Some(found) => found,
            None => {
                let targets = self.resolve_unnoted(
                    pointer,
                    &crate::value::word(bytes.into()),
                    access,
                    &everypath_term::Term::boolean(true),
                )?;
                let Some(target) = self.only_target(&targets)? else {
                    return Err(self.unsupported("this atomic access"));
                };
                let offset = self.model().evaluate(&target.offset);
                self.decide(&target.offset.equals(&offset))?;
                (target.object, offset.as_u64().unwrap_or_default())
            }
        };
        Ok(Spot { object, offset, address: self.state.memory.object(object).base + offset, bytes })
    }

    pub(super) fn value_at(&self, spot: Spot) -> Step<Value> {
        let contents = &self.state.memory.object(spot.object).contents;
        contents.read(spot.offset, spot.bytes).map_err(|error| self.too_complex(error))
    }

    /// Says whether the thread has the turn.
    pub(super) fn begin_atomic(&mut self, address: Operand, bytes: u32) -> Step<bool> {
        let spot = self.spot(&self.get(address), bytes, Access::Read)?;
        if !self.has_turn(Operation::Other(Action::Atomic)) {
            return Ok(false);
        }
        self.threads_mut().orders.atomic = Some((spot, self.value_at(spot)?));
        Ok(true)
    }

    /// The orderings are those without a write, and with one.
    pub(super) fn end_atomic(&mut self, reads: bool, writes: Operand, orderings: [Ordering; 2]) -> Step {
        self.threads_mut().execution.current().never_writes =
            writes.is_constant() && self.get(writes) == Value::Int(0);
        let writes = self.used(&self.get(writes), 1, "this compare-and-exchange")?;
        let writes = self.decide(&writes)?;
        let (spot, before) = self.threads().orders.atomic.clone().expect("an atomic operation has begun");
        let ordering = orderings[usize::from(writes)];
        let effect = match writes {
            false => Effect::Reads,
            true if self.value_at(spot)? == before => Effect::Adds(0),
            true => Effect::Changes,
        };
        if ordering != Ordering::Sequential {
            self.assume_of_threads(WEAK_ASSUMPTION);
        }
        let before = before
            .concrete()
            .filter(|_| spot.bytes == 4)
            .map_or(Before::Unknown, |word| Before::Word(word as u32));
        let threads = self.threads_mut();
        Touch::of_memory(spot.address, spot.bytes, effect)
            .for_each(|touch| threads.execution.touch(touch, before.clone()));
        threads.execution.current().succeeds = writes;
        let (released, view) = (
            &mut threads.orders.released.entry(spot.address).or_default()[0],
            &mut threads.all[threads.running].view,
        );
        if reads {
            if ordering.acquires() { &mut view.seen } else { &mut view.read }.join(released);
        } else {
            *released = Clock::default();
        }
        match writes {
            true if ordering.releases() => self.release_to(spot.address, 0),
            true => released.join(&view.fenced),
            false => {}
        }
        self.note_atomic_access(spot, if writes { Access::Write } else { Access::Read })?;
        self.name_spot(spot);
        self.end_step(Status::Ready);
        Ok(())
    }

    pub(super) fn fence(&mut self, ordering: Ordering) -> bool {
        if !self.has_turn(Operation::Other(Action::Fence)) {
            return false;
        }
        let threads = self.threads_mut();
        let (running, step, view) = (threads.running, threads.execution.latest(), &mut threads.own().view);
        if ordering.acquires() {
            view.seen.join(&view.read);
        }
        if ordering.releases() {
            view.fenced = view.seen.clone();
            view.fenced.add(running, step);
        }
        self.end_step(Status::Ready);
        true
    }

    pub(super) fn acquire_from(&mut self, address: u64, channel: usize) {
        let threads = self.threads_mut();
        threads.all[threads.running]
            .view
            .seen
            .join(&threads.orders.released.entry(address).or_default()[channel]);
    }

    pub(super) fn release_to(&mut self, address: u64, channel: usize) {
        let threads = self.threads_mut();
        let released = &mut threads.orders.released.entry(address).or_default()[channel];
        released.join(&threads.all[threads.running].view.seen);
        released.add(threads.running, threads.execution.latest());
    }
}
