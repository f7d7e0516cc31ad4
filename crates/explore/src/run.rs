//! Starts the workers, and watches the clock and the memory for them.

use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use everypath_ir::Program;
use everypath_machine::{Image, State};
use everypath_outcome::{CutReason, Setup};

use crate::checkpoints::Rest;
use crate::path::{Notes, Path};
use crate::report::{Observer, Totals, add_each};
use crate::settings::{Merging, PROGRESS_INTERVAL, Settings};
use crate::shared::Shared;
use crate::tally::{MAX_MESSAGES, Tally};
use crate::worker;

/// How often the budgets are looked at. A run that is over by the first look never starts a second worker.
const TICK: Duration = Duration::from_millis(10);

/// Past this share of the memory cap, waiting paths begin to shrink, and more do at each step beyond it.
const CALM_PERCENT: u32 = 70;
const PRESSURE_STEP_PERCENT: u32 = 4;

const WORKER_STACK_BYTES: usize = 64 << 20;

pub fn explore(program: &Program, setup: &Setup, settings: &Settings, observer: &dyn Observer) -> Totals {
    let image = Image::new(program, setup);
    let mut first = image.start_from(&settings.seeds);
    if settings.merging == Merging::Everywhere {
        first.merge_from_here();
    }
    explore_from(&image, first, settings, observer)
}

pub fn explore_from(image: &Image, first: State, settings: &Settings, observer: &dyn Observer) -> Totals {
    let first = Path::new(Box::new(first), Notes::default());
    run_workers(&Shared::new(image.program(), image, settings, observer, vec![first]))
}

/// Goes on from a checkpoint. Its budgets and its totals are those of this call alone.
pub fn explore_rest(
    program: &Program,
    setup: &Setup,
    settings: &Settings,
    observer: &dyn Observer,
    rest: Rest,
) -> Totals {
    let image = Image::new(program, setup);
    let shared = Shared::new(
        program,
        &image,
        settings,
        observer,
        rest.waiting.into_iter().map(Path::stored).collect(),
    );
    for block in rest.claimed_blocks {
        shared.coverage.cover(program, block);
    }
    run_workers(&shared)
}

fn run_workers<'a>(shared: &'a Shared<'a>) -> Totals {
    let (settings, observer, started) = (shared.settings, shared.observer, Instant::now());
    let tallies: Vec<Tally> = thread::scope(|scope| {
        let mut workers = vec![start_worker(scope, shared, 0)];
        let mut last_progress = started;
        while !shared.wait_until_done(TICK) {
            if let Some(reason) = spent_budget(shared) {
                shared.stop(reason);
                break;
            }
            while workers.len() < settings.jobs.min(workers.len() + shared.progress().waiting as usize) {
                workers.push(start_worker(scope, shared, workers.len() as u64));
            }
            shared.call_meeting_if_due(started);
            if last_progress.elapsed() >= PROGRESS_INTERVAL {
                observer.progress(&shared.progress());
                last_progress = Instant::now();
            }
        }
        let join = |worker: ScopedJoinHandle<Tally>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().map(join).collect()
    });
    add_up(shared, tallies)
}

fn start_worker<'s, 'a: 's>(
    scope: &'s Scope<'s, '_>,
    shared: &'a Shared<'a>,
    number: u64,
) -> ScopedJoinHandle<'s, Tally> {
    /// The others must not wait for ever for a worker that has died.
    struct StopOnPanic<'a>(&'a Shared<'a>);
    impl Drop for StopOnPanic<'_> {
        fn drop(&mut self) {
            if thread::panicking() {
                self.0.lock().is_over = true;
                self.0.stop(CutReason::Interrupted);
            }
        }
    }
    shared.add_worker();
    let work = move || {
        let _guard = StopOnPanic(shared);
        worker::work(shared, number)
    };
    thread::Builder::new()
        .stack_size(WORKER_STACK_BYTES)
        .spawn_scoped(scope, work)
        .expect("a thread can be started")
}

fn spent_budget(shared: &Shared) -> Option<CutReason> {
    let settings = shared.settings;
    let is_over = |most: u64| {
        let used = memory_stats::memory_stats().map_or(0, |used| used.physical_mem as u64);
        let percent = (used.saturating_mul(100) / most.max(1)).min(100) as u32;
        shared
            .memory_pressure
            .fetch_max(percent.saturating_sub(CALM_PERCENT).div_ceil(PRESSURE_STEP_PERCENT), Relaxed);
        used > most
    };
    if shared.is_stopping() || settings.is_cancelled() {
        Some(CutReason::Interrupted)
    } else if settings.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        Some(CutReason::TimeLimit)
    } else {
        settings.max_memory.is_some_and(is_over).then_some(CutReason::MemoryLimit)
    }
}

pub fn add_up(shared: &Shared, tallies: Vec<Tally>) -> Totals {
    let mut sum = Tally { block_counts: vec![0; shared.program.blocks.len()], ..Tally::default() };
    for tally in tallies {
        add_each(&mut sum.cuts, tally.cuts);
        add_each(&mut sum.messages, tally.messages);
        add_each(&mut sum.side_counts, tally.side_counts);
        add_each(&mut sum.costs, tally.costs);
        sum.block_counts.iter_mut().zip(tally.block_counts).for_each(|(total, count)| *total += count);
        sum.assumptions.extend(tally.assumptions);
        sum.milestones.extend(tally.milestones);
        sum.last_exclusion = tally.last_exclusion.or(sum.last_exclusion);
        sum.most_constraints = sum.most_constraints.max(tally.most_constraints);
        sum.has_told_symbolic |= tally.has_told_symbolic;
        sum.subsumed += tally.subsumed;
        sum.rebuilt_paths += tally.rebuilt_paths;
        sum.solver.merge(&tally.solver);
    }
    let stop_reason = shared.is_stopping().then(|| shared.stop_reason().0.clone());
    Totals {
        progress: shared.progress(),
        stopped_by: stop_reason.filter(|reason| sum.cuts.keys().any(|cut| cut.reason == *reason)),
        cuts: sum.cuts,
        block_counts: sum.block_counts,
        side_counts: shared.settings.proving.is_none().then_some(sum.side_counts),
        coverage_over_time: shared.coverage.history(),
        has_merged: shared.has_merged.load(Relaxed),
        solver: sum.solver,
        costs: sum.costs,
        rebuilt_paths: sum.rebuilt_paths,
        milestones: sum.milestones,
        last_exclusion: sum.last_exclusion,
        most_constraints: sum.most_constraints,
        has_told_symbolic: sum.has_told_symbolic,
        subsumed: sum.subsumed,
        assumptions: sum.assumptions,
        messages: sum.messages.into_iter().take(MAX_MESSAGES).collect(),
    }
}
