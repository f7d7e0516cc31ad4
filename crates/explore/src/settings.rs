//! How to explore.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use everypath_machine::Proving;
use everypath_outcome::Seed;
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Settings {
    pub search: Search,
    /// At least 1.
    pub jobs: usize,
    pub seed: u64,
    pub deadline: Option<Instant>,
    /// In bytes, for the whole process.
    pub max_memory: Option<u64>,
    /// The most branches with two possible outcomes on one path.
    pub max_depth: Option<u32>,
    pub scheduling: everypath_machine::Scheduling,
    /// The most paths to run to their end.
    pub max_paths: Option<u64>,
    /// The most instructions to run on all paths together. A run may pass it by a little.
    pub max_instructions: Option<u64>,
    /// How often the observer gets a checkpoint. It also gets one when the run is stopped.
    pub checkpoint_interval: Option<Duration>,
    /// Whether a stopped run reports its waiting paths as cut, though its last checkpoint has them.
    pub report_waiting: bool,
    pub merging: Merging,
    pub proving: Option<Arc<Proving>>,
    /// Setting any of these stops the run, which itself leaves them alone.
    pub cancelled_by: Vec<Arc<AtomicBool>>,
    /// Whether the summary lists the costs, which are always counted.
    pub profile: bool,
    pub seeds: Vec<Arc<Seed>>,
    /// Setting its `interrupt` stops the run. The run sets it too, when a budget is spent.
    pub solver: everypath_solver::Options,
}

impl Settings {
    /// For a run within this one. Stopping it stops no other.
    pub fn own_copy(&self) -> Self {
        let mut copy = self.clone();
        copy.cancelled_by.push(std::mem::take(&mut copy.solver.interrupt));
        copy
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled_by.iter().any(|flag| flag.load(Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merging {
    Never,
    /// Between `klee_open_merge` and `klee_close_merge`.
    InRegions,
    Everywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Search {
    DepthFirst,
    BreadthFirst,
    RandomPath,
    /// Nearest to uncovered code first.
    Coverage,
    /// Depth first, with regular turns for `Coverage` and `RandomPath`.
    Mixed,
}

/// How often `Observer::progress` is called.
pub(crate) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
