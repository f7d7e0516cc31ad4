//! Keeps the cluster's threads busy, and adds up what they find.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use everypath_artifacts::bookmarks;
use everypath_explore::{Observer, Progress, Rest, Totals};
use everypath_ir::{BlockId, Position};
use everypath_outcome::{Cut, CutReason};
use rustc_hash::FxHashSet;

use super::costs::Costs;
use super::dask::{Dask, Death, Event};
use super::pool::{Hand, Pool, Role};
use super::wire::{self, Job, PathReader, Report, Unit};
use super::{Flags, LOCAL};
use crate::run::Run;
use crate::terminal;

const TICK: Duration = Duration::from_millis(100);

/// For the first units, and while some thread may have to wait for paths.
const SHORTEST_BOX: Duration = Duration::from_millis(200);
const LONGEST_BOX: Duration = Duration::from_secs(3);
/// The time box grows with the run, to this share of its age.
const BOXES_IN_AGE: u32 = 4;

/// Units end at the run's deadline too, and this is how long their reports are then waited for.
const GRACE: Duration = Duration::from_secs(1);

/// Checkpoints are at least this many times their cost apart.
const CHECKPOINT_SPACING: u32 = 50;

/// A worker takes longer to come back than an engine, so fewer of its deaths are spent on finding a path.
const COST_OF_A_WORKERS_DEATH: u32 = 8;

const PATHS_IN_A_BATCH: usize = 128;

const DAMAGED: &str =
    "a worker has sent a damaged report; see that EVERYPATH_ENGINE there prints nothing else";

pub struct Coordinator<'a> {
    run: &'a Run,
    flags: &'a Flags,
    observer: &'a dyn Observer,
    started: Instant,
    pool: Pool,
    in_flight: BTreeMap<u64, Flight>,
    last_unit: u64,
    threads: usize,
    claimed_blocks: FxHashSet<BlockId>,
    totals: Totals,
    costs: Costs,
}

struct Flight {
    hand: Hand,
    since: Instant,
    time_box: Duration,
    bytes: u64,
    /// The parts of the run's budgets that the unit may use up.
    max_paths: Option<u64>,
    max_instructions: Option<u64>,
}

impl<'a> Coordinator<'a> {
    pub fn new(run: &'a Run, flags: &'a Flags, rest: Rest, observer: &'a dyn Observer) -> Self {
        let mut totals = Totals::default();
        totals.add(Totals::default(), &run.program);
        Self {
            run,
            flags,
            observer,
            started: Instant::now(),
            pool: Pool::new(run.settings.search, run.settings.seed, rest.waiting),
            in_flight: BTreeMap::new(),
            last_unit: 0,
            threads: 0,
            claimed_blocks: rest.claimed_blocks.into_iter().collect(),
            totals,
            costs: Costs::default(),
        }
    }

    pub fn explore(mut self) -> Result<Totals> {
        let stopped_by = self.coordinate();
        if self.run.settings.profile {
            terminal::remark(&self.costs.text());
        }
        let Some(stopped_by) = stopped_by.transpose() else { return Ok(self.totals()) };
        if self.run.settings.checkpoint_interval.is_some() {
            self.observer.checkpoint(self.totals(), self.rest(), true);
        }
        let reason = stopped_by?;
        self.cut(reason.clone(), self.progress().waiting);
        Ok(Totals { stopped_by: Some(reason), ..self.totals() })
    }

    /// Returns what has stopped the run, if any paths are left.
    fn coordinate(&mut self) -> Result<Option<CutReason>> {
        let settings = &self.run.settings;
        let is_local = self.flags.address.as_deref() == Some(LOCAL);
        let sharers = if is_local { settings.jobs as u64 } else { 1 };
        let job = Job::of(self.run, settings.max_memory.map(|bytes| bytes / sharers))?;
        let mut dask = Dask::start(self.flags, settings.jobs, &wire::encode(&job))?;
        let (mut last_progress, mut last_checkpoint) = (Instant::now(), Instant::now());
        let mut checkpoint_interval = settings.checkpoint_interval;
        while self.pool.count() > 0 || !self.in_flight.is_empty() {
            if let Some(reason) = self.spent_budget() {
                return Ok(Some(reason));
            }
            self.deal(&mut dask);
            match dask.next_event(TICK)? {
                Some(Event::Threads(threads)) => self.set_threads(threads),
                Some(Event::Done { unit, report }) => self.receive(unit, &report, &mut dask)?,
                Some(Event::Died { unit, death }) => self.mourn(unit, death),
                None => {}
            }
            if last_progress.elapsed() >= TICK {
                self.observer.progress(&self.progress());
                last_progress = Instant::now();
                if self.is_out_of_memory() && self.pool.count() > 0 {
                    return Ok(Some(CutReason::MemoryLimit));
                }
            }
            if checkpoint_interval.is_some_and(|interval| last_checkpoint.elapsed() >= interval) {
                let begun = Instant::now();
                self.observer.checkpoint(self.totals(), self.rest(), false);
                checkpoint_interval =
                    settings.checkpoint_interval.max(Some(begun.elapsed() * CHECKPOINT_SPACING));
                last_checkpoint = Instant::now();
            }
        }
        Ok(None)
    }

    fn spent_budget(&self) -> Option<CutReason> {
        let settings = &self.run.settings;
        let grace = if self.in_flight.is_empty() { Duration::ZERO } else { GRACE };
        let (paths_left, instructions_left) = self.budgets_left();
        if settings.cancelled_by.iter().chain([&settings.solver.interrupt]).any(|flag| flag.load(Relaxed)) {
            Some(CutReason::Interrupted)
        } else if settings.deadline.is_some_and(|deadline| Instant::now() >= deadline + grace) {
            Some(CutReason::TimeLimit)
        } else if paths_left == Some(0) {
            Some(CutReason::PathLimit)
        } else {
            (instructions_left == Some(0)).then_some(CutReason::InstructionLimit)
        }
    }

    fn budgets_left(&self) -> (Option<u64>, Option<u64>) {
        let (settings, Progress { paths, instructions, .. }) = (&self.run.settings, self.totals.progress);
        (
            settings.max_paths.map(|most| most.saturating_sub(paths.completed + paths.failed)),
            settings.max_instructions.map(|most| most.saturating_sub(instructions)),
        )
    }

    fn is_out_of_memory(&self) -> bool {
        let used = memory_stats::memory_stats().map_or(0, |used| used.physical_mem as u64);
        self.run.settings.max_memory.is_some_and(|most| used > most)
    }

    fn set_threads(&mut self, threads: usize) {
        if threads == 0 {
            terminal::remark("The cluster has no workers. Waiting for some to join.");
        }
        self.threads = threads;
    }

    fn deal(&mut self, dask: &mut Dask) {
        let begun = Instant::now();
        let time_left = self.run.settings.deadline.map(|deadline| deadline.saturating_duration_since(begun));
        while self.in_flight.len() < self.threads && time_left != Some(Duration::ZERO) {
            let (paths_left, instructions_left) = self.budgets_left();
            let max_paths = paths_left.map(|left| self.share_of(left, |flight| flight.max_paths));
            let max_instructions =
                instructions_left.map(|left| self.share_of(left, |flight| flight.max_instructions));
            if max_paths == Some(0) || max_instructions == Some(0) {
                break;
            }
            let time_box = self.time_box();
            let Some(hand) = self.pool.deal(self.threads, time_box) else { break };
            self.last_unit += 1;
            let unit = wire::encode(&Unit {
                bookmarks: bookmarks::encode(&hand.bookmarks),
                claimed_blocks: self.claimed_blocks.iter().copied().collect(),
                seed: self.run.settings.seed.wrapping_add(self.last_unit),
                time_box,
                time_left,
                max_paths,
                max_instructions: if matches!(hand.role, Role::Step(_)) { Some(1) } else { max_instructions },
            });
            dask.send(self.last_unit, &unit);
            let (since, bytes) = (Instant::now(), unit.len() as u64);
            self.in_flight
                .insert(self.last_unit, Flight { hand, since, time_box, bytes, max_paths, max_instructions });
        }
        self.costs.for_units += begun.elapsed();
    }

    /// One thread's part of what is left of a budget, so that all units together keep within it.
    fn share_of(&self, left: u64, promised: fn(&Flight) -> Option<u64>) -> u64 {
        let promised: u64 = self.in_flight.values().filter_map(promised).sum();
        left.div_ceil(self.threads as u64).min(left.saturating_sub(promised))
    }

    fn time_box(&self) -> Duration {
        // A unit gives up its paths only when it ends.
        let is_scarce = self.threads > 1 && self.pool.count() + self.in_flight.len() < 2 * self.threads;
        let age = self.costs.in_engines / self.threads as u32;
        if is_scarce { SHORTEST_BOX } else { (age / BOXES_IN_AGE).clamp(SHORTEST_BOX, LONGEST_BOX) }
    }

    fn receive(&mut self, unit: u64, bytes: &[u8], dask: &mut Dask) -> Result<()> {
        let begun = Instant::now();
        let (report, paths) = Report::decode(bytes).context(DAMAGED)?;
        let left = bookmarks::decode(&report.bookmarks).context(DAMAGED)?;
        let Some(flight) = self.in_flight.remove(&unit) else { return Ok(()) };
        if report.is_stuck {
            self.narrow(flight.hand, 1, CutReason::MemoryLimit);
            return Ok(());
        }
        self.pool.take_back(&flight.hand, left, flight.time_box, report.time);
        self.add(report.totals);
        let costs = &mut self.costs;
        costs.units += 1;
        costs.bytes_sent += flight.bytes;
        costs.bytes_received += bytes.len() as u64;
        costs.round_trips += begun - flight.since;
        costs.in_engines += report.time;
        costs.loading += report.loading_time;
        costs.for_units += begun.elapsed();
        // The thread need not wait while tests are written.
        self.deal(dask);
        self.pass_on(paths);
        Ok(())
    }

    fn pass_on(&mut self, mut paths: PathReader) {
        let begun = Instant::now();
        loop {
            let mut batch: Vec<_> = paths.by_ref().take(PATHS_IN_A_BATCH).collect();
            if batch.is_empty() {
                break;
            }
            for path in &mut batch {
                path.new_blocks.retain(|&block| self.claimed_blocks.insert(block));
            }
            self.observer.paths_ended(&batch);
            self.costs.paths += batch.len() as u64;
        }
        self.costs.for_paths += begun.elapsed();
    }

    fn mourn(&mut self, unit: u64, death: Death) {
        let Some(flight) = self.in_flight.remove(&unit) else { return };
        let (cost, what) = match death {
            Death::Engine(words) => (1, format!("a path on which the engine keeps dying ({words})")),
            Death::Worker => (COST_OF_A_WORKERS_DEATH, "a path that keeps killing its worker".into()),
        };
        self.narrow(flight.hand, cost, CutReason::Unsupported(what));
    }

    fn narrow(&mut self, hand: Hand, cost: u32, reason: CutReason) {
        let count = self.pool.narrow(hand, cost);
        self.cut(reason, count);
    }

    fn cut(&mut self, reason: CutReason, count: u64) {
        if count > 0 {
            self.totals.progress.paths.cut += count;
            *self.totals.cuts.entry(Cut { reason, position: Position::default() }).or_default() += count;
        }
    }

    /// Units run side by side, so the history of coverage goes by this process's clock.
    fn add(&mut self, totals: Totals) {
        let mut history = std::mem::take(&mut self.totals.coverage_over_time);
        let before = self.totals.progress.covered_instructions;
        self.totals.add(totals, &self.run.program);
        let covered = self.totals.progress.covered_instructions;
        history.extend((covered > before).then(|| (self.started.elapsed(), covered)));
        self.totals.coverage_over_time = history;
        self.totals.progress.waiting = 0;
    }

    fn progress(&self) -> Progress {
        let in_flight: usize = self.in_flight.values().map(|flight| flight.hand.bookmarks.len()).sum();
        Progress { waiting: (self.pool.count() + in_flight) as u64, ..self.totals.progress }
    }

    fn totals(&self) -> Totals {
        let mut totals = self.totals.clone();
        totals.coverage_over_time.push((self.started.elapsed(), totals.progress.covered_instructions));
        totals
    }

    /// Nothing of a unit counts before its report is here, so its paths still wait.
    fn rest(&self) -> Rest {
        let in_flight = self.in_flight.values().flat_map(|flight| &flight.hand.bookmarks);
        let mut claimed_blocks: Vec<_> = self.claimed_blocks.iter().copied().collect();
        claimed_blocks.sort_unstable();
        Rest { waiting: self.pool.bookmarks().chain(in_flight).cloned().collect(), claimed_blocks }
    }
}
