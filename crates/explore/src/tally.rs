//! Counts the paths that end on one worker, and tells the observer of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use everypath_ir::Position;
use everypath_machine::Cost;
use everypath_outcome::{Cut, CutReason, PathResult};
use everypath_solver::Statistics;

use crate::shared::Shared;

pub const MAX_MESSAGES: usize = 1000;

#[derive(Default)]
pub struct Tally {
    pub cuts: BTreeMap<Cut, u64>,
    pub messages: BTreeMap<String, u64>,
    pub assumptions: BTreeSet<String>,
    pub block_counts: Vec<u64>,
    pub solver: Statistics,
    pub costs: BTreeMap<Position, Cost>,
    pub rebuilt_paths: u64,
}

impl Tally {
    pub fn report(&mut self, shared: &Shared, path: &PathResult) {
        let counters = &shared.counters;
        let counter = match path.cut {
            _ if !path.bugs.is_empty() => &counters.failed,
            Some(_) => &counters.cut,
            None => &counters.completed,
        };
        counter.fetch_add(1, Relaxed);
        if let Some(cut) = &path.cut {
            *self.cuts.entry(cut.clone()).or_default() += 1;
        }
        shared.observer.path_ended(path);
    }

    /// Counts cuts that have no input to report.
    pub fn cut(&mut self, shared: &Shared, reason: CutReason, position: Position, count: u64) {
        if count > 0 {
            shared.counters.cut.fetch_add(count, Relaxed);
            *self.cuts.entry(Cut { reason, position }).or_default() += count;
        }
    }

    pub fn note(&mut self, message: String) {
        if self.messages.len() < MAX_MESSAGES || self.messages.contains_key(&message) {
            *self.messages.entry(message).or_default() += 1;
        }
    }
}
