//! What the workers of one run have in common.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use everypath_ir::Program;
use everypath_machine::Image;
use everypath_outcome::{CutReason, Gap};

use crate::checkpoints::Meeting;
use crate::coverage::Coverage;
use crate::distance::FlowGraph;
use crate::hard_queries::HardQuery;
use crate::path::Path;
use crate::report::{Observer, PathCounts, Progress};
use crate::settings::Settings;

pub struct Shared<'a> {
    pub program: &'a Program,
    pub image: &'a Image<'a>,
    pub settings: &'a Settings,
    pub observer: &'a dyn Observer,
    pub coverage: Coverage,
    pub counters: Counters,
    /// Goes up as memory nears its cap.
    pub memory_pressure: AtomicU32,
    /// From then on, a path's counts are not to be trusted.
    pub has_merged: AtomicBool,
    flow_graph: OnceLock<FlowGraph>,
    stopped: OnceLock<(CutReason, Instant)>,
    pool: Mutex<Pool>,
    pub pool_changed: Condvar,
    pub is_meeting_called: AtomicBool,
    /// The run has stopped, and the observer has its last checkpoint.
    pub has_left_its_rest: AtomicBool,
    /// Workers without a path, less the paths in the pool. A busy worker reads it without the lock.
    wanted: AtomicUsize,
}

/// They change often, so they keep off the cache lines that workers only read.
#[derive(Default)]
#[repr(align(128))]
pub struct Counters {
    pub completed: AtomicU64,
    pub failed: AtomicU64,
    pub cut: AtomicU64,
    pub excluded: AtomicU64,
    /// Paths that came to their end, including any past `max_paths`.
    pub ended: AtomicU64,
    pub waiting: AtomicI64,
    pub instructions: AtomicU64,
}

pub enum Job {
    Paths(Vec<Path>),
    Query(Box<HardQuery>),
}

pub enum Next {
    Job(Job),
    Meeting,
    End,
}

/// Work on its way from a busy worker to an idle one.
pub struct Pool {
    pub jobs: Vec<Job>,
    pub workers: usize,
    idle: usize,
    pub meeting: Meeting,
    /// Some worker has left, so no meeting would end.
    pub is_over: bool,
}

impl<'a> Shared<'a> {
    pub fn new(
        program: &'a Program,
        image: &'a Image,
        settings: &'a Settings,
        observer: &'a dyn Observer,
        first: Vec<Path>,
    ) -> Self {
        Self {
            program,
            image,
            settings,
            observer,
            coverage: Coverage::new(program),
            counters: Counters::default(),
            memory_pressure: AtomicU32::new(0),
            has_merged: AtomicBool::new(false),
            flow_graph: OnceLock::new(),
            stopped: OnceLock::new(),
            pool: Mutex::new(Pool {
                jobs: vec![Job::Paths(first)],
                workers: 0,
                idle: 0,
                meeting: Meeting::default(),
                is_over: false,
            }),
            pool_changed: Condvar::new(),
            wanted: AtomicUsize::new(0),
            is_meeting_called: AtomicBool::new(false),
            has_left_its_rest: AtomicBool::new(false),
        }
    }

    pub fn flow_graph(&self) -> &FlowGraph {
        self.flow_graph.get_or_init(|| FlowGraph::new(self.program))
    }

    pub fn stop(&self, reason: CutReason) {
        self.stopped.get_or_init(|| (reason, Instant::now()));
        self.settings.solver.interrupt.store(true, Relaxed);
        let _pool = self.lock();
        self.pool_changed.notify_all();
    }

    /// A proof ends at its first gap, unless the user asked for that one.
    pub fn notice_cut(&self, reason: &CutReason) {
        if self.settings.proving.is_some()
            && matches!(reason, CutReason::Unproved(gap, _) if *gap != Gap::Unwound)
        {
            self.stop(reason.clone());
        }
    }

    #[inline]
    pub fn is_stopping(&self) -> bool {
        self.settings.solver.interrupt.load(Relaxed)
    }

    /// Why and when the run began to stop.
    pub fn stop_reason(&self) -> &(CutReason, Instant) {
        self.stopped.get_or_init(|| (CutReason::Interrupted, Instant::now()))
    }

    pub fn add_worker(&self) {
        self.lock().workers += 1;
    }

    #[inline]
    pub fn is_work_wanted(&self) -> bool {
        self.wanted.load(Relaxed) > 0
    }

    pub fn give(&self, job: Job) {
        let mut pool = self.lock();
        pool.jobs.push(job);
        self.note_demand(&pool);
        self.pool_changed.notify_all();
    }

    /// Waits for a job. The end comes once every worker is idle, or the run is stopping and the pool is empty.
    pub fn take(&self) -> Next {
        let mut pool = self.lock();
        pool.idle += 1;
        loop {
            if let Some(job) = pool.jobs.pop() {
                pool.idle -= 1;
                self.note_demand(&pool);
                return Next::Job(job);
            }
            pool.is_over |= pool.idle == pool.workers && !self.is_stopping();
            if pool.is_over || self.is_stopping() {
                self.pool_changed.notify_all();
                return Next::End;
            }
            if pool.meeting.called_at.is_some() {
                pool.idle -= 1;
                self.note_demand(&pool);
                return Next::Meeting;
            }
            self.note_demand(&pool);
            pool = self.wait_for_change(pool);
        }
    }

    /// What nobody took before the run stopped.
    pub fn take_leftover(&self) -> Option<Job> {
        self.lock().jobs.pop()
    }

    /// Waits for at most that long, and says whether all work is done.
    pub fn wait_until_done(&self, timeout: Duration) -> bool {
        let is_busy = |pool: &mut Pool| pool.idle < pool.workers || !pool.jobs.is_empty();
        let waited = self.pool_changed.wait_timeout_while(self.lock(), timeout, is_busy);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    pub fn progress(&self) -> Progress {
        let counters = &self.counters;
        Progress {
            paths: PathCounts {
                completed: counters.completed.load(Relaxed),
                failed: counters.failed.load(Relaxed),
                cut: counters.cut.load(Relaxed),
                excluded: counters.excluded.load(Relaxed),
            },
            waiting: counters.waiting.load(Relaxed).max(0) as u64,
            instructions: counters.instructions.load(Relaxed),
            covered_instructions: self.coverage.covered_instructions(),
            coverable_instructions: self.coverage.coverable_instructions,
        }
    }

    fn note_demand(&self, pool: &Pool) {
        self.wanted.store(pool.idle.saturating_sub(pool.jobs.len()), Relaxed);
    }

    pub fn wait_for_change<'p>(&self, pool: MutexGuard<'p, Pool>) -> MutexGuard<'p, Pool> {
        self.pool_changed.wait(pool).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lock(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
