//! Compares two programs on the same inputs: standard output, files and exit status.
//!
//! The left program is explored as in any run. Under the conditions of each of its paths, the right one is explored
//! in turn, and for each pair of paths the solver is asked whether their results can differ.

mod budget;
mod example;
mod job;
mod ledger;
mod results;
mod unequal;
mod walk;

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Mutex, MutexGuard};
use std::thread;

use everypath_explore::{Observer, Progress, Settings, Totals, explore_from};
use everypath_ir::{Position, Program};
use everypath_machine::Image;
use everypath_outcome::{Cut, PathResult, Setup};

use self::budget::Budget;
pub use self::example::{Aspect, Example, Kind};
use self::job::{Job, Tools};
use self::ledger::Ledger;
pub use self::results::{LeftFile, Results};

/// With so many paths of the left program half compared, no new one is begun.
const MOST_UNFINISHED_JOBS: usize = 4096;
const WORKER_STACK_BYTES: usize = 64 << 20;

pub struct Task<'a> {
    /// Here and below, the left one comes first.
    pub programs: [&'a Program; 2],
    pub setup: &'a Setup,
    pub settings: &'a Settings,
    /// Each hears of its program's paths that have bugs. The first also hears of progress.
    pub observers: [&'a dyn Observer; 2],
}

pub struct Comparison {
    /// The right program's cuts include what was left uncompared.
    pub totals: [Totals; 2],
    /// The pairs of paths that were compared.
    pub pairs: u64,
    pub groups: Vec<Group>,
    /// Where each program rules inputs out.
    pub assumed_at: [BTreeSet<Position>; 2],
}

/// Differences of one kind.
pub struct Group {
    /// Both programs have been run on its input.
    pub example: Example,
    pub pairs: u64,
}

struct Comparer<'a> {
    task: &'a Task<'a>,
    images: &'a [Image<'a>; 2],
    budget: Budget<'a>,
    ledger: Mutex<Ledger>,
    unfinished: Mutex<VecDeque<Job>>,
    idle_tools: Mutex<Vec<Tools<'a>>>,
}

pub fn compare(task: &Task) -> Comparison {
    let images = task.programs.map(|program| Image::new(program, task.setup).without_hints());
    let comparer = Comparer {
        task,
        images: &images,
        budget: Budget::new(task.settings),
        ledger: Mutex::default(),
        unfinished: Mutex::default(),
        idle_tools: Mutex::default(),
    };
    let left = explore_from(&images[0], images[0].start_from(&[]), task.settings, &comparer);
    left.stopped_by.iter().for_each(|reason| comparer.budget.stop(reason.clone()));
    comparer.finish_jobs(&left.progress);
    comparer.conclude(left)
}

impl<'a> Comparer<'a> {
    fn with_tools(&self, work: impl FnOnce(&mut Tools<'a>)) {
        let idle = lock(&self.idle_tools).pop();
        let mut tools = idle.unwrap_or_else(|| Tools::new(&self.images[1], self.task.settings));
        work(&mut tools);
        lock(&self.idle_tools).push(tools);
    }

    fn take_turn(&self, mut job: Job, tools: &mut Tools<'a>) {
        job.take_turn(self, tools);
        if job.waiting() > 0 {
            lock(&self.unfinished).push_back(job);
        }
    }

    /// Gives turns to the unfinished jobs until only so many are left.
    fn work_off(&self, most_left: usize, tools: &mut Tools<'a>) {
        while !self.budget.is_spent() {
            let mut unfinished = lock(&self.unfinished);
            let Some(job) = (unfinished.len() > most_left).then(|| unfinished.pop_front()).flatten() else {
                return;
            };
            drop(unfinished);
            self.take_turn(job, tools);
        }
    }

    fn finish_jobs(&self, progress: &Progress) {
        let count = self.task.settings.jobs.min(lock(&self.unfinished).len());
        thread::scope(|scope| {
            let start = |_| {
                let builder = thread::Builder::new().stack_size(WORKER_STACK_BYTES);
                let work = || self.with_tools(|tools| self.work_off(0, tools));
                builder.spawn_scoped(scope, work).expect("a thread can be started")
            };
            let workers: Vec<_> = (0..count).map(start).collect();
            self.budget
                .watch(|| workers.iter().all(|worker| worker.is_finished()), || self.progress(progress));
        });
    }

    fn conclude(self, left: Totals) -> Comparison {
        let mut ledger = std::mem::take(&mut *lock(&self.ledger));
        let unfinished = std::mem::take(&mut *lock(&self.unfinished));
        let waiting = ledger.abandoned + unfinished.iter().map(Job::waiting).sum::<u64>();
        // Freeing their paths could take longer than a time limit may be overrun.
        std::mem::forget(unfinished);
        if waiting > 0 {
            let reason = self.budget.reason();
            ledger.cut(Cut { reason: reason.clone(), position: Position::default() }, waiting);
            ledger.right.stopped_by = Some(reason);
        }
        ledger.right.block_counts = vec![0; self.task.programs[1].blocks.len()];
        lock(&self.idle_tools).iter().for_each(|tools| tools.add_to(&mut ledger.right));
        ledger.measure_coverage(self.task.programs[1]);
        ledger.assumed_at[0].extend(left.last_exclusion);
        let mut groups: Vec<_> = ledger.groups.into_values().collect();
        example::simplify_all(self.images, &mut groups);
        Comparison {
            totals: [left, ledger.right],
            pairs: ledger.pairs,
            groups,
            assumed_at: ledger.assumed_at,
        }
    }
}

impl Observer for Comparer<'_> {
    fn paths_ended(&self, paths: &[PathResult]) {
        self.with_tools(|tools| {
            for path in paths {
                if !path.bugs.is_empty() {
                    self.task.observers[0].paths_ended(std::slice::from_ref(path));
                }
                if let Some(job) = Job::for_path(self, path) {
                    self.take_turn(job, tools);
                    self.work_off(MOST_UNFINISHED_JOBS, tools);
                }
            }
        });
    }

    fn progress(&self, progress: &Progress) {
        self.task.observers[0].progress(progress);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a panic ends the process")
}
