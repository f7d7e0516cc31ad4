//! What a worker does when it must stand still for a checkpoint, or stop for good.

use std::mem::{self, ManuallyDrop};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use everypath_ir::Position;
use everypath_machine::{Machine, State};
use everypath_solver::Solver;

use crate::checkpoints::Inventory;
use crate::frontier::Frontier;
use crate::path::Path;
use crate::tally::Tally;
use crate::worker::Worker;

/// How long a stopped run goes on reporting its waiting paths one by one. The rest are only counted.
const WIND_DOWN: Duration = Duration::from_millis(400);

impl Worker<'_> {
    /// No path may be running. Says whether that was the last meeting.
    pub fn attend_meeting(&mut self) -> bool {
        let (shared, mut inventory) = (self.shared, Inventory::default());
        self.release_held_paths();
        let paths: Vec<_> = self.frontier.by_age().map(|(_, _, path)| path).collect();
        self.hard_queries.all().for_each(|query| inventory.add_query(query));
        paths
            .into_iter()
            .rev()
            .chain(&self.interrupted)
            .for_each(|path| inventory.add_path(path, shared.program));
        shared.attend_meeting(self.tally_so_far(), inventory)
    }

    pub fn tally_so_far(&mut self) -> Tally {
        self.tally.publish(self.shared);
        let machine: &mut Machine = &mut self.machine;
        Tally {
            block_counts: machine.block_counts.clone(),
            side_counts: machine.side_counts(),
            solver: machine.solver().map(Solver::statistics).unwrap_or_default(),
            costs: machine.costs(),
            has_told_symbolic: machine.has_told_symbolic,
            ..self.tally.clone()
        }
    }

    fn release_held_paths(&mut self) {
        self.held.release().into_iter().for_each(|path| self.tally.report(self.shared, path));
    }

    pub fn wind_down(&mut self) {
        let shared = self.shared;
        self.release_held_paths();
        shared.counters.waiting.fetch_sub(mem::take(&mut self.announced_waiting), Relaxed);
        if !shared.is_stopping() {
            return;
        }
        while shared.settings.checkpoint_interval.is_some() && !self.has_had_last_meeting {
            self.has_had_last_meeting = self.attend_meeting();
        }
        while let Some(job) = shared.take_leftover() {
            self.accept(job);
        }
        // Freeing millions of paths takes longer than a time limit may be overrun, and the run is over.
        let frontier = ManuallyDrop::new(mem::replace(&mut self.frontier, Frontier::new()));
        let ((reason, _), queries) = (shared.stop_reason(), self.hard_queries.abandon());
        if !shared.settings.report_waiting && shared.has_left_its_rest.load(Relaxed) {
            return;
        }
        for (position, count) in queries {
            self.tally.cut(shared, reason.clone(), position, count);
        }
        let is_notable =
            |path: &&Path| !path.notes.new_blocks.is_empty() || path.state().is_some_and(State::has_bugs);
        let (notable, others): (Vec<&Path>, Vec<_>) =
            frontier.by_age().map(|(_, _, path)| path).partition(is_notable);
        let (interrupted, mut unreported) = (mem::take(&mut self.interrupted), 0);
        let mut paths = interrupted.iter().chain(notable).chain(others).enumerate();
        for (index, path) in paths.by_ref() {
            match path.cut(shared.program, reason.clone()) {
                Some(result) => self.tally.report(shared, result),
                None => unreported += 1,
            }
            if index >= interrupted.len() && shared.stop_reason().1.elapsed() > WIND_DOWN {
                break;
            }
        }
        self.tally.cut(shared, reason.clone(), Position::default(), unreported + paths.count() as u64);
    }
}
