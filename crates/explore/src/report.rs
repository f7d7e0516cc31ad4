//! What a run tells its caller.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;
use std::time::Duration;

use everypath_ir::{Position, Program};
use everypath_machine::{Cost, Milestone};
use everypath_outcome::{Cut, CutReason, PathResult, Side};
use everypath_solver::Statistics;
use serde::{Deserialize, Serialize};

use crate::checkpoints::Rest;
use crate::coverage::is_users;
use crate::tally::MAX_MESSAGES;

pub trait Observer: Sync {
    /// Called from any worker, with one path or more. Each path that has an input comes once. When a run stops early, that includes
    /// each waiting path, for as long as time allows.
    fn paths_ended(&self, paths: &[PathResult]);

    fn progress(&self, progress: &Progress);

    /// No path ends meanwhile. The last comes when the run is stopped, before its waiting paths are reported as cut.
    /// There is none once paths have merged.
    fn checkpoint(&self, _totals: Totals, _rest: Rest, _is_last: bool) {}

    /// The time from the call for a checkpoint until the workers go on.
    fn stood_still(&self, _time: Duration) {}
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub paths: PathCounts,
    pub waiting: u64,
    pub instructions: u64,
    /// Of the user's code.
    pub covered_instructions: u64,
    pub coverable_instructions: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PathCounts {
    pub completed: u64,
    pub failed: u64,
    /// With the undecided sides of branches and the other values of fixed ones, which have no input.
    pub cut: u64,
    /// By a false assumption or `klee_silent_exit`.
    pub excluded: u64,
}

#[derive(Clone, Default)]
pub struct Totals {
    pub progress: Progress,
    /// The run is complete exactly when this is empty.
    pub cuts: BTreeMap<Cut, u64>,
    /// The budget that stopped the run, if one did.
    pub stopped_by: Option<CutReason>,
    /// How often each of the program's blocks was entered.
    pub block_counts: Vec<u64>,
    /// How often each side of the user's branches was taken. Only a plain exploration has them: there, a
    /// count of zero means that no path went that way.
    pub side_counts: Option<BTreeMap<Side, u64>>,
    /// When each new block was entered, and how many instructions were covered then. The end is a point too.
    pub coverage_over_time: Vec<(Duration, u64)>,
    /// Whether a path may stand for inputs that go other ways than its own.
    pub has_merged: bool,
    pub solver: Statistics,
    /// What each position in the user's code cost, with the library calls made there.
    pub costs: BTreeMap<Position, Cost>,
    /// How often a path that had shrunk to save memory was rebuilt.
    pub rebuilt_paths: u64,
    /// What `klee_warning` and the like printed: at most 1,000 different lines, with a count of each.
    pub messages: BTreeMap<String, u64>,
    /// What the runtime took for granted on some path, such as the length of an input that it made up.
    pub assumptions: BTreeSet<String>,
    pub milestones: Vec<Milestone>,
    /// Where an assumption last excluded a whole path.
    pub last_exclusion: Option<Position>,
    /// Paths that ended because the rest of a proof covers them.
    pub subsumed: u64,
    /// Of any path that ended, or that merged into one that did.
    pub most_constraints: u32,
    /// Whether the program has asked if a value is symbolic, of one that was.
    pub has_told_symbolic: bool,
}

impl Totals {
    /// Adds another part of the same run, which counts as the later one.
    pub fn add(&mut self, other: Totals, program: &Program) {
        let (own, more) = (&mut self.progress.paths, other.progress.paths);
        (own.completed, own.failed) = (own.completed + more.completed, own.failed + more.failed);
        (own.cut, own.excluded) = (own.cut + more.cut, own.excluded + more.excluded);
        self.progress.instructions += other.progress.instructions;
        self.progress.waiting = other.progress.waiting;
        self.block_counts.resize(program.blocks.len(), 0);
        self.block_counts.iter_mut().zip(other.block_counts).for_each(|(total, count)| *total += count);
        let of_the_user =
            program.blocks.iter().zip(&self.block_counts).filter(|(block, _)| is_users(program, block));
        let sizes = of_the_user.map(|(block, &count)| (block.instructions.len() as u64, count));
        let covered = sizes.clone().filter(|&(_, count)| count > 0).map(|(size, _)| size).sum();
        self.progress.coverable_instructions = sizes.map(|(size, _)| size).sum();
        self.progress.covered_instructions = covered;

        let (start, mut most) = self.coverage_over_time.last().copied().unwrap_or_default();
        let end = start + other.coverage_over_time.last().map_or(Duration::ZERO, |last| last.0);
        let rises = other.coverage_over_time.into_iter().filter(|point| {
            point.1 > most && {
                most = point.1;
                true
            }
        });
        self.coverage_over_time
            .extend(rises.map(|(time, covered)| (start + time, covered)).chain([(end, covered)]));

        add_each(&mut self.cuts, other.cuts);
        add_each(&mut self.costs, other.costs);
        add_each(&mut self.messages, other.messages);
        self.messages = std::mem::take(&mut self.messages).into_iter().take(MAX_MESSAGES).collect();
        other
            .side_counts
            .into_iter()
            .for_each(|counts| add_each(self.side_counts.get_or_insert_default(), counts));
        self.solver.merge(&other.solver);
        self.assumptions.extend(other.assumptions);
        self.milestones.extend(other.milestones);
        (self.stopped_by, self.last_exclusion) =
            (other.stopped_by, other.last_exclusion.or(self.last_exclusion));
        (self.rebuilt_paths, self.subsumed) =
            (self.rebuilt_paths + other.rebuilt_paths, self.subsumed + other.subsumed);
        self.most_constraints = self.most_constraints.max(other.most_constraints);
        self.has_merged |= other.has_merged;
        self.has_told_symbolic |= other.has_told_symbolic;
    }
}

pub(crate) fn add_each<K: Ord, V: Default + AddAssign>(sums: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
    more.into_iter().for_each(|(key, value)| *sums.entry(key).or_default() += value);
}

/// What rebuilding a path collects.
#[derive(Clone, Default)]
pub struct Detail {
    pub branches: bool,
    /// With a solver, conditions are marked `implied`. The path itself never depends on it.
    pub solver: Option<everypath_solver::Options>,
}
