//! Dynamic partial-order reduction that looks at the current execution alone.
//!
//! When a step races with an earlier one, a new path takes it first, after only the steps that it needs. As in TruSt
//! (Kokologiannakis et al., POPL 2022) and POP (Abdulla et al., CAV 2024), that is left to one execution among those
//! that would make the same path: the one in which all that the new path drops was added in the default way.

use std::hash::BuildHasher;

use everypath_outcome::Choice;
use rustc_hash::FxBuildHasher;

use super::clock::{Clock, StepIndex};
use super::course::{Course, Planned};
use super::execution::{Execution, Mark};
use super::{Operation, Status};
use crate::machine::Runner;

struct Race {
    earlier: StepIndex,
    /// All that the later step needs, without itself.
    needs: Clock,
}

impl Runner<'_, '_> {
    /// For the step that has just ended.
    pub(super) fn reverse_races(&mut self, operation: Option<Operation>) {
        let execution = &self.threads().execution;
        let step = execution.step(execution.latest());
        let (choice, only_reads) = (step.choice, step.never_writes);
        let own = execution.past_of(step.previous);
        let race_with = |&earlier: &StepIndex| match operation {
            Some(operation) if !operation.could_replace(execution, earlier, choice.thread()) => {
                latest_chance(execution, operation, choice.thread(), &own, earlier)
            }
            _ => {
                let others = step.conflicts.iter().copied().filter(|&other| other != earlier);
                Some(Race { earlier, needs: execution.past_of(others.chain(step.previous)) })
            }
        };
        let mut races: Vec<_> = step.conflicts.iter().filter_map(race_with).collect();
        races.dedup_by_key(|race| race.earlier);
        let end = execution.latest();
        races.into_iter().for_each(|race| self.reverse(race, end, choice, false, only_reads));
    }

    /// An operation that waits for ever still races with the step that took its chance away.
    pub(super) fn reverse_for_the_blocked(&mut self) {
        for number in 0..self.threads().all.len() {
            let (threads, execution) = (self.threads(), &self.threads().execution);
            let Status::Waiting(operation) = threads.all[number].status else { continue };
            let (own, end) = (execution.past_of(threads.all[number].latest), execution.latest() + 1);
            if let Some(race) = latest_chance(execution, operation, number, &own, end) {
                self.reverse(race, end, Choice::new(number, false), true, false);
            }
        }
    }

    /// `end` is where the later step is, or would be.
    fn reverse(
        &mut self,
        Race { earlier, needs }: Race,
        end: StepIndex,
        later: Choice,
        ends_openly: bool,
        only_reads: bool,
    ) {
        let (execution, course) = (&self.threads().execution, &self.threads().course);
        let (kept, mut between) = (&execution.steps[..earlier as usize], earlier + 1..end);
        let is_needed = |index: &StepIndex| execution.is_within(*index, &needs);
        if is_needed(&earlier)
            || execution.step(earlier).mark != Mark::Free
            || between.any(|index| execution.step(index).mark == Mark::Head && !is_needed(&index))
        {
            return;
        }
        let taken_reversals = course.taken_reversals.clone();
        // Reads commute, so a path that has moved a later read ahead of a write need not move an earlier one too.
        let name = only_reads.then(|| name_of(execution, earlier, &needs, later));
        if name.is_some_and(|name| taken_reversals.contains(&name)) {
            return;
        }
        let moved = (earlier + 1..end).filter(is_needed);
        let moved = moved.map(|index| Planned { mark: Mark::Moved, ..Planned::of(execution.step(index)) });
        let steps = kept
            .iter()
            .map(Planned::of)
            .chain(moved)
            .chain([Planned { choice: later, mark: Mark::Head }])
            .collect();
        self.branch_off(Course { steps, ends_openly, taken_reversals, ..Course::default() });
        self.threads_mut().course.taken_reversals.extend(name);
    }
}

/// The latest write before `end` in whose place the waiting operation could have run.
fn latest_chance(
    execution: &Execution,
    operation: Operation,
    thread: usize,
    own: &Clock,
    end: StepIndex,
) -> Option<Race> {
    let writes =
        execution.uses(operation.touch()?).filter(|earlier| earlier.step < end && earlier.touch.writes());
    let mut unordered = writes.take_while(|earlier| !execution.is_within(earlier.step, own));
    let chance = unordered.find(|earlier| operation.can_follow(&earlier.before, thread))?;
    Some(Race { earlier: chance.step, needs: own.clone() })
}

/// It is the same in two executions if both steps have the same past in them.
fn name_of(execution: &Execution, earlier: StepIndex, needs: &Clock, later: Choice) -> u64 {
    let mut names = Vec::<u64>::with_capacity(execution.steps.len());
    let name_of_past = |names: &[u64], past: &Clock, own: Option<StepIndex>| {
        let latest = past.iter().filter(|&(_, step)| Some(step) != own);
        FxBuildHasher.hash_one(latest.map(|(_, step)| names[step as usize]).collect::<Vec<_>>())
    };
    for (index, step) in (0..).zip(&execution.steps) {
        let previous = step.previous.map(|previous| names[previous as usize]);
        let name =
            FxBuildHasher.hash_one((step.choice.0, previous, name_of_past(&names, &step.past, Some(index))));
        names.push(name ^ name >> 29);
    }
    let write = execution.step(earlier);
    let before_write = write.previous.map(|previous| names[previous as usize]);
    // What the read would find there.
    let touches = execution.step(execution.latest()).touches.iter();
    let source = |&touch| execution.uses(touch).find(|other| other.step < earlier && other.touch.writes());
    let sources: Vec<_> =
        touches.map(|touch| source(touch).map(|other| names[other.step as usize])).collect();
    FxBuildHasher.hash_one((
        write.choice.0,
        before_write,
        sources,
        later.0,
        name_of_past(&names, needs, None),
    ))
}
