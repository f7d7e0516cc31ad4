//! A bug ends a real execution, but the search must see what the other threads would have done. So the thread that
//! met it only halts, and a path of its own shows the bug, with just the steps that lead to it.

use std::sync::Arc;

use super::clock::StepIndex;
use super::course::{Aim, Course, Planned};
use super::execution::Execution;
use crate::machine::Runner;

impl Runner<'_, '_> {
    /// For the step that has just ended. If it needs another that is void, the opposite order shows a bug.
    pub(super) fn show_bug(&mut self) {
        let execution = &self.threads().execution;
        let (last, past) = (execution.latest(), &execution.step(execution.latest()).past);
        let needed: Vec<_> = (0..last).filter(|&index| execution.is_within(index, past)).collect();
        if needed.iter().any(|&index| execution.step(index).is_void) {
            return;
        }
        let void: Vec<_> = (0..last).filter(|&index| execution.step(index).is_void).collect();
        let is_real = |&index: &StepIndex| {
            void.iter().all(|&void| !execution.is_within(void, &execution.step(index).past))
        };
        let fallback = planned(execution, (0..last).filter(is_real).chain([last]));
        let steps = planned(execution, with_few_switches(execution, [needed, vec![last]].concat()));
        self.branch_off(Course { steps, aim: Aim::Show(Some(fallback)), ..Course::default() });
    }

    pub(super) fn show_deadlock(&mut self) {
        let execution = &self.threads().execution;
        let all = 0..=execution.latest();
        let steps = planned(execution, with_few_switches(execution, all.clone().collect()));
        self.branch_off(Course { steps, aim: Aim::Show(Some(planned(execution, all))), ..Course::default() });
    }
}

fn planned(execution: &Execution, order: impl IntoIterator<Item = StepIndex>) -> Arc<[Planned]> {
    order.into_iter().map(|index| Planned::of(execution.step(index))).collect()
}

/// An equivalent order. Each time it takes a thread that can then finish, or else the one that gets furthest.
fn with_few_switches(execution: &Execution, given: Vec<StepIndex>) -> Vec<StepIndex> {
    let count = given.iter().map(|&index| execution.thread_of(index) + 1).max().unwrap_or(0);
    let mut left = vec![Vec::new(); count];
    given.iter().rev().for_each(|&index| left[execution.thread_of(index)].push(index));
    let mut order = Vec::new();
    while order.len() < given.len() {
        let can_run = |thread: usize, index: StepIndex| {
            let is_done = |(other, step): (usize, StepIndex)| {
                other == thread
                    || left.get(other).and_then(|steps| steps.last()).is_none_or(|&next| next > step)
            };
            execution.step(index).past.iter().all(is_done)
        };
        let reach =
            |thread: usize| left[thread].iter().rev().take_while(|&&index| can_run(thread, index)).count();
        let runs = (0..count).rev().map(|thread| (thread, reach(thread))).filter(|&(_, reach)| reach > 0);
        let Some((thread, reach)) = runs.max_by_key(|&(thread, reach)| (reach == left[thread].len(), reach))
        else {
            return given;
        };
        let rest = left[thread].len() - reach;
        order.extend(left[thread].drain(rest..).rev());
    }
    let switches = |order: &[StepIndex]| {
        order.chunk_by(|&a, &b| execution.thread_of(a) == execution.thread_of(b)).count()
    };
    if switches(&order) < switches(&given) { order } else { given }
}
