//! Counts the paths that end on one worker, and tells the observer of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use everypath_ir::Position;
use everypath_machine::{Cost, Milestone};
use everypath_outcome::{Cut, CutReason, PathResult, Side};
use everypath_solver::Statistics;

use crate::merging::retrace;
use crate::shared::Shared;

pub const MAX_MESSAGES: usize = 1000;

/// Workers that took turns at the shared counters and the observer for each path would mostly wait for each other.
const MOST_UNPUBLISHED_PATHS: usize = 128;
const MOST_UNPUBLISHED_WORK: u64 = 500_000;

#[derive(Clone, Default)]
pub struct Tally {
    pub cuts: BTreeMap<Cut, u64>,
    pub messages: BTreeMap<String, u64>,
    pub assumptions: BTreeSet<String>,
    pub block_counts: Vec<u64>,
    pub side_counts: BTreeMap<Side, u64>,
    pub solver: Statistics,
    pub costs: BTreeMap<Position, Cost>,
    pub rebuilt_paths: u64,
    pub milestones: Vec<Milestone>,
    pub last_exclusion: Option<Position>,
    pub subsumed: u64,
    pub most_constraints: u32,
    pub has_told_symbolic: bool,
    pub unpublished: Unpublished,
}

#[derive(Clone, Default)]
pub struct Unpublished {
    paths: Vec<PathResult>,
    instructions: u64,
    work: u64,
}

impl Tally {
    pub fn report(&mut self, shared: &Shared, mut path: PathResult) {
        // A proof makes no tests of its other paths.
        if shared.has_merged.load(Relaxed) && (shared.settings.proving.is_none() || !path.bugs.is_empty()) {
            path = match retrace(shared, path) {
                Ok(path) => path,
                Err(cut) => return self.cut(shared, cut.reason, cut.position, 1),
            };
        }
        if let Some(cut) = &path.cut {
            *self.cuts.entry(cut.clone()).or_default() += 1;
            shared.notice_cut(&cut.reason);
        }
        let is_news = !path.bugs.is_empty() || !path.new_blocks.is_empty();
        self.unpublished.paths.push(path);
        // One worker has nobody to wait for, and the observer may want to stop the run at any path.
        if is_news || shared.settings.jobs == 1 || self.unpublished.paths.len() == MOST_UNPUBLISHED_PATHS {
            self.publish(shared);
        }
    }

    /// Counts instructions, and the work that they were with their queries.
    pub fn spend(&mut self, shared: &Shared, instructions: u64, work: u64) {
        self.unpublished.instructions += instructions;
        self.unpublished.work += work;
        if self.unpublished.work >= MOST_UNPUBLISHED_WORK || shared.settings.max_instructions.is_some() {
            self.publish(shared);
        }
    }

    pub fn publish(&mut self, shared: &Shared) {
        let (counters, Unpublished { paths, instructions, work }) = (&shared.counters, &mut self.unpublished);
        let in_all = counters.instructions.fetch_add(*instructions, Relaxed) + *instructions;
        if shared.settings.max_instructions.is_some_and(|most| in_all >= most) {
            shared.stop(CutReason::InstructionLimit);
        }
        (*instructions, *work) = (0, 0);
        if paths.is_empty() {
            return;
        }
        let failed = paths.iter().filter(|path| !path.bugs.is_empty()).count();
        let cut = paths.iter().filter(|path| path.bugs.is_empty() && path.cut.is_some()).count();
        counters.failed.fetch_add(failed as u64, Relaxed);
        counters.cut.fetch_add(cut as u64, Relaxed);
        counters.completed.fetch_add((paths.len() - failed - cut) as u64, Relaxed);
        shared.observer.paths_ended(paths);
        paths.clear();
    }

    /// Counts cuts that have no input to report.
    pub fn cut(&mut self, shared: &Shared, reason: CutReason, position: Position, count: u64) {
        if count > 0 {
            shared.counters.cut.fetch_add(count, Relaxed);
            shared.notice_cut(&reason);
            *self.cuts.entry(Cut { reason, position }).or_default() += count;
        }
    }

    pub fn note(&mut self, message: String) {
        if self.messages.len() < MAX_MESSAGES || self.messages.contains_key(&message) {
            *self.messages.entry(message).or_default() += 1;
        }
    }
}
