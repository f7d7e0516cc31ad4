//! What a run may spend.

use std::time::{Duration, Instant};

use everypath_explore::{Merging, Search, Settings};

use crate::host_memory;

const USUAL_QUERY_TIME: Duration = Duration::from_secs(10);
/// Longer limits never apply, and would overflow the clock.
const LONGEST_TIME: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);
const MOST_JOBS: usize = 1024;

/// What a run may spend. A run that reaches a limit is not complete, and its [`Summary`](crate::Summary) says
/// which one it was.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    time: Option<Duration>,
    solver_time: Option<Duration>,
    memory: Option<u64>,
    depth: Option<u32>,
    paths: Option<u64>,
    jobs: Option<usize>,
}

impl Limits {
    /// The defaults of `everypath run`: no limit on time, depth or paths.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the run after this long. The clock also runs while the run waits for its paths to be taken.
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit.min(LONGEST_TIME)), ..self }
    }

    /// Gives up on one solver query after this long. The default is 10 s, or a fifth of [`time`](Self::time) if
    /// that is less.
    pub fn solver_time(self, limit: Duration) -> Self {
        Self { solver_time: Some(limit.min(LONGEST_TIME)), ..self }
    }

    /// Stops the run when the whole process uses more bytes than this. The default is half of the machine's.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Cuts a path after this many branches that could go either way.
    pub fn depth(self, branches: u32) -> Self {
        Self { depth: Some(branches), ..self }
    }

    /// Stops the run when this many paths have ended. Those that were waiting then come as cut paths.
    pub fn paths(self, count: u64) -> Self {
        Self { paths: Some(count), ..self }
    }

    /// Uses this many worker threads, from 1 to 1,024. The default is one for each core.
    pub fn jobs(self, count: usize) -> Self {
        Self { jobs: Some(count.clamp(1, MOST_JOBS)), ..self }
    }

    pub(crate) fn settings(&self) -> Settings {
        let usual_query_time = self.time.map_or(USUAL_QUERY_TIME, |limit| USUAL_QUERY_TIME.min(limit / 5));
        Settings {
            search: Search::Mixed,
            jobs: self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)),
            seed: 0,
            deadline: self.time.map(|limit| Instant::now() + limit),
            max_memory: self.memory.or_else(|| Some(host_memory::available_bytes()? / 2)),
            max_depth: self.depth,
            scheduling: Default::default(),
            max_paths: self.paths,
            max_instructions: None,
            merging: Merging::InRegions,
            proving: None,
            checkpoint_interval: None,
            report_waiting: true,
            cancelled_by: Vec::new(),
            profile: false,
            seeds: Vec::new(),
            solver: everypath_solver::Options {
                query_time: self.solver_time.unwrap_or(usual_query_time),
                ..everypath_solver::Options::default()
            },
        }
    }
}
