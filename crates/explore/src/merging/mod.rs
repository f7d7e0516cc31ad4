//! Runs the paths of a region in step, so that they merge where they meet. A region stays on one worker.

mod region;
mod retrace;
mod rounds;

use std::sync::atomic::Ordering::Relaxed;

use everypath_ir::Position;
use everypath_machine::{End, Marks, State};
use everypath_outcome::{Cut, CutReason};
use everypath_solver::Patience;
use rustc_hash::FxHashSet;

use self::region::Region;
pub use self::retrace::retrace;
use self::rounds::Rounds;
use crate::frontier::LeafId;
use crate::path::{Notes, SLICE};
use crate::worker::Worker;

impl Worker<'_> {
    /// Gives the paths that have left the region.
    pub fn explore_region(&mut self, leaf: LeafId, first: State, notes: &mut Notes) -> Vec<State> {
        let (shared, image) = (self.shared, self.shared.image);
        shared.has_merged.store(true, Relaxed);
        self.machine.patience = Patience::Full;
        let (mut region, mut closed, mut marks) = (Region::new(image), Region::new(image), Marks::default());
        let mut known_bugs = FxHashSet::default();
        region.add(first, &Rounds::default());
        while let Some((mut state, mut rounds)) = region.take_earliest(&mut self.machine) {
            let end = loop {
                if shared.is_stopping() {
                    self.abandon(&state, region.count() + closed.count());
                    region.abandon();
                    return Vec::new();
                }
                if let Some(end) = self.inspect(&mut state, &mut rounds) {
                    break Some(end);
                }
                let is_watched = region.count() > 0 || self.watches_rounds(&state);
                let step = if is_watched { state.is_before_a_block(shared.program).into() } else { SLICE };
                let (before, extra_work) = (state.instructions(), self.machine.extra_work());
                let end = self.machine.run_in_region(&mut state, &mut marks, before + step);
                let executed = state.instructions() - before;
                self.tally.spend(shared, executed, executed + self.machine.extra_work() - extra_work);
                if let Some(induction) = self.machine.events.restarted.take() {
                    region.discard(|waiting| waiting.is_part_of(&induction));
                }
                self.machine.events.siblings.drain(..).for_each(|sibling| region.add(sibling, &rounds));
                self.take_events(leaf, &state, notes);
                match end {
                    Some(End::Cut(_)) if shared.is_stopping() => continue,
                    Some(end) => break Some(end),
                    None => {}
                }
                for path in state.take_bugs() {
                    if path.bugs.last().is_some_and(|bug| known_bugs.insert((bug.kind, bug.position))) {
                        self.report(path, notes);
                    }
                }
                if !state.is_in_region() || region.has_one_as_early_as(&state) {
                    break None;
                }
                state.leave_loops(image);
            };
            match end {
                Some(end) => {
                    if !matches!(end, End::Impossible) {
                        state.note_loss();
                    }
                    self.finish(&state, notes.hand_over(), end);
                }
                None if state.is_in_region() => region.add(state, &rounds),
                None => closed.add(state, &rounds),
            }
        }
        let mut merged = closed.merge_all(&mut self.machine);
        merged.iter_mut().for_each(State::leave_region);
        merged
    }

    fn watches_rounds(&self, state: &State) -> bool {
        let proving = self.shared.settings.proving.as_ref();
        state.is_in_doubt()
            || proving.is_some_and(|proving| proving.unwind.is_some() || proving.uses_invariants)
    }

    /// Gives the end of a path that is not to go on from where it stands.
    fn inspect(&mut self, state: &mut State, rounds: &mut Rounds) -> Option<End> {
        let (shared, settings) = (self.shared, self.shared.settings);
        let mut excess =
            settings.max_depth.filter(|&most| state.constraints() > most).map(|_| CutReason::DepthLimit);
        let mut needs_settling = false;
        if let Some(proving) = &settings.proving {
            let repeat = rounds.count(state, shared.image);
            needs_settling = repeat.is_some_and(|repeat| proving.asks_about_paths || repeat.is_recursion());
            excess = excess.or_else(|| repeat?.excess(proving.unwind));
        }
        if (needs_settling || excess.is_some())
            && state.is_in_doubt()
            && let Some(end) = self.machine.settle(state)
        {
            return Some(end);
        }
        excess.map(|reason| End::Cut(Cut { reason, position: state.position(shared.program) }))
    }

    /// A proof that has stopped at a gap has said all there is to say.
    fn abandon(&mut self, running: &State, waiting: usize) {
        let (shared, reason) = (self.shared, self.true_reason(CutReason::Interrupted));
        if matches!(reason, CutReason::Unproved(..)) {
            return;
        }
        let busiest = rounds::busiest_loop(running, shared.image, &self.machine.block_counts);
        let position: Position = busiest.unwrap_or_else(|| running.position(shared.program));
        let lacks_invariants =
            shared.settings.proving.as_ref().is_some_and(|proving| !proving.uses_invariants);
        if busiest.is_some() && reason == CutReason::TimeLimit && lacks_invariants {
            self.tally.cut(shared, rounds::out_of_time(), position, 1);
        }
        self.tally.cut(shared, reason, position, waiting as u64 + 1);
    }
}
