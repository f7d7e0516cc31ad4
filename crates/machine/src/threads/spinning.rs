//! Ends loops that wait. A round that changes nothing need not be run again until what it looked at has changed.

use everypath_ir::CodeIndex;
use rustc_hash::FxHashMap;

use super::clock::StepIndex;
use super::execution::{Effect, Execution, Step, Touch};
use super::{Phase, Status};
use crate::machine::Runner;
use crate::memory::{Contents, Kind};
use crate::value::{ObjectId, Value};

const ASSUMPTION: &str =
    "no thread looks at a lock only while a loop holds it for a round that changes nothing";

#[derive(Clone, Default)]
pub struct Rounds {
    /// One for each loop that the thread is in.
    begun: Vec<Round>,
    /// The objects that the running step has written, as they were before.
    written: Vec<(ObjectId, Contents)>,
}

#[derive(Clone)]
struct Round {
    /// The depth of its call, when that was entered, and the head of the loop.
    place: (usize, u64, CodeIndex),
    /// Of the rounds so far that have had no operation.
    quiet: u64,
    first_step: StepIndex,
    /// None if the round is known to have changed something, or is not watched.
    start: Option<Start>,
}

#[derive(Clone)]
struct Start {
    slots: Vec<Value>,
    locals: Vec<(ObjectId, Contents)>,
    /// The locals of this call and of those within it lie below this address.
    stack_top: u64,
}

impl Rounds {
    pub fn spoil(&mut self) {
        self.begun.iter_mut().for_each(|round| round.start = None);
    }
}

impl Runner<'_, '_> {
    /// At the start of a block. If so, the thread's step has ended.
    pub(super) fn is_spinning(&mut self) -> bool {
        let frame = *self.state.frame();
        if self.threads().phase != Phase::Running
            || self.image.order(frame.function).loop_headed_by(frame.next).is_none()
        {
            return false;
        }
        self.settle_writes();
        let (depth, step) = (self.state.frames.len(), self.threads().execution.latest());
        let place = (depth, frame.entered_at, frame.next);
        let begun = &mut self.threads_mut().own().rounds.begun;
        begun.retain(|round| round.place.0 < depth || round.place.1 == frame.entered_at);
        let last = begun.iter().position(|round| round.place == place).map(|index| begun.remove(index));
        let quiet = last.as_ref().filter(|last| last.first_step == step).map_or(0, |last| last.quiet + 1);
        // A loop that only computes is looked at ever more seldom.
        let now = (quiet & quiet.wrapping_sub(1) == 0
            || last.as_ref().is_some_and(|last| last.start.is_some()))
        .then(|| self.start_of_round());
        if let (Some(Round { first_step, start: Some(start), .. }), Some(now)) = (&last, &now)
            && self.is_as_it_was(start, now)
            && is_futile(&self.threads().execution, self.threads().running, *first_step)
        {
            self.stop_spinning(*first_step);
            return true;
        }
        let start = now.filter(|_| quiet & quiet.wrapping_sub(1) == 0);
        self.threads_mut().own().rounds.begun.push(Round { place, quiet, first_step: step, start });
        false
    }

    fn stop_spinning(&mut self, first: StepIndex) {
        let threads = self.threads_mut();
        threads.own().is_stirred = false;
        let (running, mut takes_locks) = (threads.running, false);
        for step in threads.execution.steps[first as usize..]
            .iter_mut()
            .filter(|step| step.choice.thread() == running)
        {
            step.is_futile = true;
            takes_locks |= step.touches.iter().any(|touch| matches!(touch.effect, Effect::Adds(1..)));
        }
        if takes_locks {
            self.assume_of_threads(ASSUMPTION);
        }
        self.end_step(Status::Spinning(first));
    }

    fn start_of_round(&self) -> Start {
        let (state, frame) = (&*self.state, self.state.frame());
        let live = self.image.live_slots(frame.function, frame.next);
        let locals = state
            .stack
            .objects_from(frame.first_object)
            .map(|id| (id, state.memory.object(id).contents.clone()));
        Start {
            slots: live.keys().map(|slot| state.slots[(frame.first_slot + slot) as usize].clone()).collect(),
            locals: locals.collect(),
            stack_top: state.stack.top_before(frame.first_object),
        }
    }

    fn is_as_it_was(&self, start: &Start, now: &Start) -> bool {
        start.slots == now.slots
            && start.locals.len() == now.locals.len()
            && start.locals.iter().all(|(id, contents)| self.state.memory.still_holds(*id, contents))
    }

    pub(super) fn note_write_in_round(&mut self, id: ObjectId, frees: bool) {
        let (memory, Some(threads)) = (&self.state.memory, &mut self.state.threads) else { return };
        let rounds = &mut threads.own().rounds;
        if frees {
            rounds.spoil();
        } else if rounds.begun.iter().any(|round| round.start.is_some())
            && rounds.written.iter().all(|known| known.0 != id)
        {
            rounds.written.push((id, memory.object(id).contents.clone()));
        }
    }

    /// Within a step no other thread runs, so what differs now is this thread's doing.
    pub(super) fn settle_writes(&mut self) {
        let state = &mut *self.state;
        let Some(threads) = &mut state.threads else { return };
        threads.orders.abandon_atomic();
        let rounds = &mut threads.all[threads.running].rounds;
        for (id, before) in std::mem::take(&mut rounds.written) {
            let Some(object) = state.memory.get(id).filter(|_| !state.memory.still_holds(id, &before)) else {
                continue;
            };
            let is_private = matches!(object.kind, Kind::Local(_))
                && state.stack.holds(object.base)
                && threads.shadows.get(id).is_none_or(|shadow| shadow.threads == 1 << threads.running);
            for round in &mut rounds.begun {
                round.start.take_if(|start| !(is_private && object.base < start.stack_top));
            }
        }
    }

    /// Whether another thread has since written what the round looked at.
    pub(super) fn has_news(&self, thread: usize, first: StepIndex) -> bool {
        let execution = &self.threads().execution;
        self.threads().all[thread].is_stirred
            || touches_of(execution, thread, first).any(|(index, touch)| {
                let mut later = execution.uses(touch).take_while(|other| other.step > index);
                later.any(|other| is_anothers_write(execution.step(other.step), other.touch, thread))
            })
    }

    /// If so, the thread does not spin for ever, and other paths show what it does.
    pub(super) fn would_stop_spinning(&self, thread: usize, first: StepIndex) -> bool {
        let threads = self.threads();
        let is_awaited = |touch: Touch| {
            let mut waiting = threads.all.iter().filter_map(|other| match other.status {
                Status::Waiting(operation) => operation.touch(),
                _ => None,
            });
            matches!(touch.effect, Effect::Adds(1..)) && waiting.any(|awaited| awaited.overlaps(touch))
        };
        let mut steps = threads.execution.steps[first as usize..].iter();
        self.has_news(thread, first)
            || touches_of(&threads.execution, thread, first).any(|(_, touch)| is_awaited(touch))
            || steps.any(|step| step.choice.thread() == thread && step.choice.is_early())
    }
}

fn touches_of(
    execution: &Execution,
    thread: usize,
    first: StepIndex,
) -> impl Iterator<Item = (StepIndex, Touch)> {
    let own = (first..=execution.latest()).filter(move |&index| execution.thread_of(index) == thread);
    own.flat_map(|index| execution.step(index).touches.iter().map(move |&touch| (index, touch)))
}

fn is_anothers_write(step: &Step, touch: Touch, thread: usize) -> bool {
    step.choice.thread() != thread && touch.writes() && !step.is_futile
}

/// Its operations must have undone each other, with no other thread's write among those on one place.
fn is_futile(execution: &Execution, thread: usize, first: StepIndex) -> bool {
    let mut places = FxHashMap::<_, (StepIndex, u32)>::default();
    for (index, touch) in touches_of(execution, thread, first) {
        let (since, sum) = places.entry((touch.place, touch.bytes)).or_insert((index, 0));
        let mut between = execution
            .uses(touch)
            .skip_while(|other| other.step >= index)
            .take_while(|other| other.step > *since);
        if between.any(|other| is_anothers_write(execution.step(other.step), other.touch, thread)) {
            return false;
        }
        match touch.effect {
            Effect::Reads => {}
            Effect::Adds(added) => *sum = sum.wrapping_add(added),
            Effect::Changes => return false,
        }
    }
    places.values().all(|&(_, sum)| sum == 0)
}
