//! What a run tells its caller.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use everypath_ir::Position;
use everypath_machine::{Cost, Milestone};
use everypath_outcome::{Cut, CutReason, PathResult, Side};
use everypath_solver::Statistics;

pub trait Observer: Sync {
    /// Called from any worker, with one path or more. Each path that has an input comes once. When a run stops early, that includes
    /// each waiting path, for as long as time allows.
    fn paths_ended(&self, paths: &[PathResult]);

    fn progress(&self, progress: &Progress);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub paths: PathCounts,
    pub waiting: u64,
    pub instructions: u64,
    /// Of the user's code.
    pub covered_instructions: u64,
    pub coverable_instructions: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// What rebuilding a path collects.
#[derive(Clone, Default)]
pub struct Detail {
    pub branches: bool,
    /// With a solver, conditions are marked `implied`. The path itself never depends on it.
    pub solver: Option<everypath_solver::Options>,
}
