//! Counts what the runs take, and says when and why they end.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use everypath_explore::{Progress, Totals};
use everypath_ir::Position;
use everypath_machine::State;
use everypath_outcome::{Cut, CutReason};

use super::Subject;

/// In instructions.
const WORK_PER_RUN: u64 = 3_000;
const LAST_CHECKS: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

impl Subject<'_> {
    pub fn is_spent(&self) -> bool {
        if let Some(last) = self.last_moment {
            return Instant::now() > last;
        }
        self.settings.solver.interrupt.load(Relaxed)
            || self.settings.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.settings.max_instructions.is_some_and(|most| self.totals.progress.instructions >= most)
            || self.settings.max_paths.is_some_and(|most| self.tests.len() as u64 >= most)
    }

    pub fn has_spent(&self, share_of_time: f64) -> bool {
        let time = self.settings.deadline.map(|deadline| deadline.saturating_duration_since(self.started));
        self.is_spent() || time.is_some_and(|time| self.started.elapsed() > time.mul_f64(share_of_time))
    }

    pub(super) fn spend(&mut self, state: &State, extra_work: u64) {
        let instructions = state.instructions() - self.start.instructions();
        self.totals.progress.instructions += instructions;
        self.work += instructions + WORK_PER_RUN + extra_work;
        if self.last_progress.elapsed() >= PROGRESS_INTERVAL {
            self.observer.progress(&self.totals.progress);
            self.last_progress = Instant::now();
        }
    }

    pub fn progress(&self) -> &Progress {
        &self.totals.progress
    }

    /// Says why the exploration has ended. A little time is left for writing the grammar down.
    pub fn stop(&mut self) -> CutReason {
        let progress = self.totals.progress;
        let reason = if self.settings.solver.interrupt.load(Relaxed) {
            CutReason::Interrupted
        } else if self.settings.max_instructions.is_some_and(|most| progress.instructions >= most) {
            CutReason::InstructionLimit
        } else if self.settings.max_paths.is_some_and(|most| self.tests.len() as u64 >= most) {
            CutReason::PathLimit
        } else if self.is_spent() {
            CutReason::TimeLimit
        } else {
            CutReason::NothingNew
        };
        self.last_moment = Some(Instant::now() + LAST_CHECKS);
        reason
    }

    pub fn finish(mut self, reason: CutReason) -> Totals {
        let progress = self.totals.progress;
        self.totals.cuts.entry(Cut { reason: reason.clone(), position: Position::default() }).or_insert(1);
        self.totals.coverage_over_time.push((self.started.elapsed(), progress.covered_instructions));
        Totals {
            stopped_by: Some(reason),
            side_counts: Some(self.confirmer.side_counts()),
            block_counts: self.confirmer.block_counts,
            ..self.totals
        }
    }
}
