//! Tries every thread at every step, within a bound on preemptions.
//!
//! A partial-order reduction may pick an order with more preemptions to stand for one with fewer, so it cannot be used
//! here. A preempted thread only sleeps until something conflicts with its operation: to run it sooner gives an order
//! that preempting it one step later gives too.

use everypath_outcome::{Action, Choice, CutReason};

use super::Status;
use super::course::{Course, Planned, Sleeper};
use super::execution::Mark;
use crate::machine::Runner;

/// What was open when the running step began.
#[derive(Clone, Copy, Default)]
pub struct Opening {
    /// A bit for each thread that could have run.
    pub candidates: u64,
    /// Whether the step's thread also took the one before.
    pub goes_on: bool,
    pub preemptions: u32,
}

impl Runner<'_, '_> {
    /// For the step that has just ended, which the default order chose.
    pub(super) fn try_other_threads(&mut self) {
        let (threads, scheduling) = (self.threads(), self.machine.scheduling);
        let (Opening { candidates, goes_on, preemptions }, running) = (threads.opening, threads.running);
        let Some((step, kept)) = threads.execution.steps.split_last() else { return };
        let is_unseen = step.action == Action::Run && !threads.shadows.has_seen_step && !step.is_void;
        if step.choice.is_early() || goes_on && is_unseen {
            return;
        }
        let others: Vec<_> = (0..threads.all.len())
            .filter(|&other| other != running && candidates >> other & 1 == 1)
            .collect();
        if goes_on && scheduling.most_preemptions.is_some_and(|most| preemptions >= most) {
            return others.first().into_iter().for_each(|_| self.cut_others(CutReason::PreemptionLimit));
        }
        let mut sleepers = threads.course.sleepers.clone();
        let may_sleep = scheduling.is_reduced && goes_on && step.action != Action::Run && !step.is_void;
        sleepers.extend(may_sleep.then(|| Sleeper { thread: running, touches: step.touches.clone() }));
        let kept: Vec<_> = kept.iter().map(Planned::of).collect();
        for other in others {
            let steps =
                [&kept[..], &[Planned { choice: Choice::new(other, false), mark: Mark::Free }]].concat();
            self.branch_off(Course {
                steps: steps.into(),
                ends_openly: true,
                sleepers: sleepers.clone(),
                ..Course::default()
            });
        }
    }

    /// An operation that waits counts too, since the sleeper's may be what lets it go on.
    pub(super) fn wake_sleepers(&mut self) {
        let threads = self.threads_mut();
        let step = threads.execution.step(threads.execution.latest());
        let has_freed = threads.shadows.has_freed_in_step;
        threads.course.sleepers.retain(|sleeper| {
            let others = threads.all.iter().enumerate().filter(|&(number, _)| number != sleeper.thread);
            let waiting = others.filter_map(|(_, other)| match other.status {
                Status::Waiting(operation) => operation.touch(),
                _ => None,
            });
            let mut touches = step.touches.iter().copied().chain(waiting);
            !has_freed && !touches.any(|touch| sleeper.touches.iter().any(|own| own.conflicts_with(touch)))
        });
    }
}
