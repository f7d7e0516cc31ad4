//! Waiting for a signal, on a condition variable or a futex.

use everypath_ir::CallSite;
use everypath_outcome::{Action, Choice};

use super::Operation;
use super::execution::{Before, Effect, Mark, Place, Touch};
use super::queue::Queue;
use crate::describe::Access;
use crate::machine::{Runner, Step};
use crate::value::Value;

const EARLY_ASSUMPTION: &str = "a wait ends without cause at most once for each place and thread, and after that times out \
    only when no thread can run";

impl Runner<'_, '_> {
    /// The choice belongs to the running step, and a sibling makes the other.
    pub(super) fn may_end_early(&mut self) -> bool {
        self.assume_of_threads(EARLY_ASSUMPTION);
        let frame = self.state.frame();
        let place = (self.state.position(self.image.program), frame.function, frame.next);
        let threads = self.threads_mut();
        let taken = threads.execution.steps.len() + usize::from(threads.course.ends_openly);
        let is_open = threads.is_searching() && taken > threads.course.steps.len();
        if threads.execution.current().choice.is_early() {
            threads.own().early_waits.push(place);
            return true;
        }
        if is_open && !threads.own().early_waits.contains(&place) {
            let mut sibling = self.state.clone();
            if let Some(threads) = &mut sibling.threads {
                let (choice, step) = (Choice::new(threads.running, true), threads.execution.current());
                (step.choice, step.mark) = (choice, Mark::Head);
            }
            self.add_detour(sibling);
        }
        false
    }

    /// A futex is joined only if its word has the expected value.
    pub(super) fn enqueue(&mut self, pointer: &Value, site: &CallSite) -> Step<Option<u64>> {
        let (spot, compares) = (self.spot(pointer, 4, Access::Read)?, self.small_argument(site, 1)? != 0);
        if !self.has_turn(Operation::Other(Action::Wait)) {
            return Ok(None);
        }
        let mut enters = true;
        if compares {
            let word = self.used(&self.value_at(spot)?, 32, "this futex")?;
            let expected = self.used(&self.argument(site, 2, 32), 32, "this futex")?;
            enters = self.decide(&word.equals(&expected))?;
            let (execution, before) =
                (&mut self.threads_mut().execution, word.as_u64().map(|word| word as u32));
            let before = before.map_or(Before::Unknown, Before::Word);
            Touch::of_memory(spot.address, 4, Effect::Reads)
                .for_each(|touch| execution.touch(touch, before.clone()));
        }
        let running = self.threads().running;
        if enters {
            let round = self.change_queue(spot.address, |queue| {
                queue.enter(running);
                (Effect::Adds(1), queue.round)
            });
            self.threads_mut().own().queue_round = round;
        }
        self.threads_mut().execution.current().succeeds = enters;
        self.name_spot(spot);
        self.note_atomic_access(spot, Access::Read).map(|()| Some(enters.into()))
    }

    /// Says whether a signal was the cause. The memory may be gone by now, so only its address counts.
    pub(super) fn wake_up(&mut self, pointer: &Value, site: &CallSite) -> Step<Option<u64>> {
        let (address, flags) = (self.one_address(pointer)?, self.small_argument(site, 1)?);
        let (running, round) = (self.threads().running, self.threads_mut().own().queue_round);
        if !self.has_turn(Operation::WakeUp { address, round, flags }) {
            return Ok(None);
        }
        let is_woken = self.change_queue(address, |queue| {
            let is_woken = queue.has_woken(running, round);
            queue.leave(running);
            let effect = if is_woken { Effect::Changes } else { Effect::Adds(u32::MAX) };
            (if queue.round > round { Effect::Reads } else { effect }, is_woken)
        });
        self.threads_mut().execution.current().succeeds = is_woken;
        Ok(Some(is_woken.into()))
    }

    pub(super) fn signal(&mut self, pointer: &Value, site: &CallSite) -> Step<Option<u64>> {
        let (address, most) = (self.one_address(pointer)?, self.small_argument(site, 1)?);
        if !self.has_turn(Operation::Other(Action::Signal)) {
            return Ok(None);
        }
        let woken = self.change_queue(address, |queue| match queue.signal(most as usize) {
            0 => (Effect::Reads, 0),
            woken => (Effect::Changes, woken as u64),
        });
        self.threads_mut().execution.current().succeeds = woken > 0;
        self.name_subject(|runner| runner.name_of_address(address));
        Ok(Some(woken))
    }

    fn one_address(&mut self, pointer: &Value) -> Step<u64> {
        let address = self.used(pointer, 64, "the address")?;
        self.decide(&address.equals(&self.model().evaluate(&address)))?;
        Ok(self.model().value(&address))
    }

    fn change_queue<T>(&mut self, address: u64, change: impl FnOnce(&mut Queue) -> (Effect, T)) -> T {
        let (execution, place) = (&mut self.threads_mut().execution, Place::Queue(address));
        let queue = &mut execution.places.entry(place).or_default().queue;
        let (before, (effect, result)) = (queue.clone(), change(queue));
        execution.touch(Touch::of_whole(place, effect), Before::Queue(before));
        result
    }
}
