//! One thread's share of a run: its own machine, solver and waiting paths.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use everypath_ir::{BlockId, Position};
use everypath_machine::{Cost, End, Machine, State};
use everypath_outcome::{Cut, CutReason, Ending, PathResult};
use everypath_solver::{Solver, Statistics};

use crate::frontier::{Frontier, LeafId};
use crate::path::{Path, SLICE};
use crate::search::{Searcher, WORK_PER_FORK};
use crate::shared::Shared;

/// How long a stopped run goes on reporting its waiting paths one by one. The rest are only counted.
const WIND_DOWN: Duration = Duration::from_millis(400);

/// A depth-first search comes back to its newest paths soon, and each that has shrunk costs a whole rerun.
const FEWEST_WHOLE: usize = 16;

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

struct Worker<'a> {
    shared: &'a Shared<'a>,
    machine: Machine<'a>,
    frontier: Frontier<Path>,
    searcher: Searcher,
    tally: Tally,
    /// What this worker has added to the shared count of waiting paths.
    announced_waiting: i64,
    shrinking: Shrinking,
}

/// How many waiting paths stay whole.
struct Shrinking {
    /// The level of memory pressure that `most_whole` answers.
    pressure: u32,
    most_whole: usize,
    shrunk: usize,
    /// Paths up to this ticket have been offered the chance to shrink.
    swept: u64,
    /// The paths that stayed whole at the last sweep.
    whole_after_sweep: usize,
}

pub fn work<'a>(shared: &'a Shared<'a>, number: u64) -> Tally {
    let settings = shared.settings;
    let mut worker = Worker {
        shared,
        machine: Machine::exploring(shared.image, Solver::new(settings.solver.clone())),
        frontier: Frontier::new(),
        searcher: Searcher::new(settings.search, settings.seed.wrapping_add(number)),
        tally: Tally::default(),
        announced_waiting: 0,
        shrinking: Shrinking {
            pressure: 0,
            most_whole: usize::MAX,
            shrunk: 0,
            swept: 0,
            whole_after_sweep: 0,
        },
    };
    worker.machine.costs = settings.profile.then(BTreeMap::new);
    while let Some(path) = shared.take() {
        worker.shrinking.shrunk += usize::from(path.state().is_none());
        let leaf = worker.frontier.add_leaf(None);
        worker.frontier.put(leaf, path);
        while !shared.is_stopping()
            && let Some(leaf) = worker.searcher.pick(&worker.frontier, shared)
        {
            worker.advance(leaf);
        }
        worker.cut_waiting_paths();
    }
    let solver = worker.machine.solver().map(Solver::statistics).unwrap_or_default();
    Tally {
        block_counts: worker.machine.block_counts,
        solver,
        costs: worker.machine.costs.unwrap_or_default(),
        ..worker.tally
    }
}

impl Worker<'_> {
    /// Runs a path until it ends or the search prefers another.
    fn advance(&mut self, leaf: LeafId) {
        let path = self.take(leaf);
        self.tally.rebuilt_paths += u64::from(path.state().is_none());
        let (mut state, mut new_blocks) =
            match path.into_whole(self.shared.image, || self.shared.is_stopping()) {
                Ok(whole) => whole,
                Err(path) => return self.frontier.put(leaf, path),
            };
        let end = loop {
            if self.shared.settings.max_depth.is_some_and(|most| state.constraints() > most) {
                break End::Cut(self.cut_at(&state, CutReason::DepthLimit));
            }
            let before = state.instructions();
            let end = self.machine.run(&mut state, before + SLICE);
            let executed = state.instructions() - before;
            let in_all = self.shared.counters.instructions.fetch_add(executed, Relaxed) + executed;
            if self.shared.settings.max_instructions.is_some_and(|most| in_all >= most) {
                self.shared.stop(CutReason::InstructionLimit);
            }
            self.searcher.spend(executed + WORK_PER_FORK);
            self.take_events(leaf, &state, &mut new_blocks);
            self.share();
            self.shrink_waiting_paths();
            match end {
                Some(end) => break end,
                None if self.searcher.keeps_running(&state) && !self.shared.is_stopping() => {}
                None => return self.frontier.put(leaf, Path::new(state, new_blocks)),
            }
        };
        self.frontier.remove_leaf(leaf);
        self.finish(&state, new_blocks, end);
    }

    fn take(&mut self, leaf: LeafId) -> Path {
        let path = self.frontier.take(leaf);
        self.shrinking.shrunk -= usize::from(path.state().is_none());
        path
    }

    /// Each rise in the pressure halves the number of paths that stay whole. The newest do.
    fn shrink_waiting_paths(&mut self) {
        let (shrinking, pressure) = (&mut self.shrinking, self.shared.memory_pressure.load(Relaxed));
        let whole = self.frontier.waiting().saturating_sub(shrinking.shrunk);
        if std::mem::replace(&mut shrinking.pressure, pressure) < pressure {
            shrinking.most_whole = (shrinking.most_whole.min(whole) / 2).max(FEWEST_WHOLE);
            shrinking.whole_after_sweep = 0;
        }
        if whole <= shrinking.most_whole.max(shrinking.whole_after_sweep + FEWEST_WHOLE / 2) {
            return;
        }
        let older = self.frontier.by_age().skip(shrinking.most_whole / 2);
        let unswept: Vec<_> = older
            .take_while(|(_, ticket, _)| *ticket > shrinking.swept)
            .map(|(leaf, ticket, _)| (leaf, ticket))
            .collect();
        for (leaf, ticket) in unswept.into_iter().rev().take_while(|_| !self.shared.is_stopping()) {
            shrinking.swept = ticket;
            shrinking.shrunk += usize::from(self.frontier.path_mut(leaf).shrink(self.shared.program));
        }
        shrinking.whole_after_sweep = self.frontier.waiting().saturating_sub(shrinking.shrunk);
    }

    fn take_events(&mut self, leaf: LeafId, state: &State, new_blocks: &mut Vec<BlockId>) {
        let (shared, events) = (self.shared, &mut self.machine.events);
        new_blocks.extend(
            events.first_entered.drain(..).filter(|&block| shared.coverage.cover(shared.program, block)),
        );
        for sibling in events.siblings.drain(..) {
            let beside = self.frontier.add_leaf(Some(leaf));
            self.frontier.put(beside, Path::new(Box::new(sibling), Vec::new()));
            self.searcher.notice(&self.frontier);
        }
        for message in events.messages.drain(..) {
            if self.tally.messages.len() < MAX_MESSAGES || self.tally.messages.contains_key(&message) {
                *self.tally.messages.entry(message).or_default() += 1;
            }
        }
        self.tally.assumptions.extend(events.assumptions.drain(..));
        for cut in events.cuts.drain(..) {
            shared.counters.cut.fetch_add(1, Relaxed);
            *self.tally.cuts.entry(cut).or_default() += 1;
        }
        for failed in std::mem::take(&mut events.failed) {
            if self.is_within_path_limit() {
                self.report(&failed);
            } else {
                shared.counters.cut.fetch_add(1, Relaxed);
                *self.tally.cuts.entry(self.cut_at(state, CutReason::PathLimit)).or_default() += 1;
            }
        }
    }

    /// Hands an idle worker the oldest path, which is likely to hold the most work.
    fn share(&mut self) {
        if self.shared.is_work_wanted()
            && !self.shared.is_stopping()
            && let Some(oldest) = self.frontier.oldest()
        {
            let path = self.take(oldest);
            self.shared.give(path);
            self.frontier.remove_leaf(oldest);
        }
        let waiting = self.frontier.waiting() as i64;
        self.shared
            .counters
            .waiting
            .fetch_add(waiting - std::mem::replace(&mut self.announced_waiting, waiting), Relaxed);
    }

    fn finish(&mut self, state: &State, new_blocks: Vec<BlockId>, end: End) {
        let (ending, cut) = match end {
            End::Cut(Cut { reason: CutReason::Interrupted, position }) => {
                (Ending::Cut, Some(Cut { reason: self.shared.stop_reason().0.clone(), position }))
            }
            End::Cut(cut) => (Ending::Cut, Some(cut)),
            // A bug that was met stays a bug, whatever the program assumes afterwards.
            End::Excluded if state.has_bugs() => (Ending::Stopped, None),
            End::Excluded => {
                self.shared.counters.excluded.fetch_add(1, Relaxed);
                return;
            }
            _ if !self.is_within_path_limit() => {
                (Ending::Cut, Some(self.cut_at(state, CutReason::PathLimit)))
            }
            End::Exited(status) => (Ending::Exited(status), None),
            End::Stopped => (Ending::Stopped, None),
        };
        self.report(&PathResult { new_blocks, ..state.result(ending, cut) });
    }

    fn is_within_path_limit(&self) -> bool {
        let Some(most) = self.shared.settings.max_paths else { return true };
        let ended = self.shared.counters.ended.fetch_add(1, Relaxed) + 1;
        if ended >= most {
            self.shared.stop(CutReason::PathLimit);
        }
        ended <= most
    }

    fn report(&mut self, path: &PathResult) {
        self.count(!path.bugs.is_empty(), path.cut.clone(), 1);
        self.shared.observer.path_ended(path);
    }

    fn count(&mut self, has_bugs: bool, cut: Option<Cut>, paths: u64) {
        let counters = &self.shared.counters;
        let counter = match cut {
            _ if has_bugs => &counters.failed,
            Some(_) => &counters.cut,
            None => &counters.completed,
        };
        counter.fetch_add(paths, Relaxed);
        if let Some(cut) = cut {
            *self.tally.cuts.entry(cut).or_default() += paths;
        }
    }

    fn cut_at(&self, state: &State, reason: CutReason) -> Cut {
        Cut { reason, position: state.position(self.shared.program) }
    }

    fn cut_waiting_paths(&mut self) {
        // Freeing millions of paths takes longer than a time limit may be overrun, and the run is over.
        let frontier = std::mem::ManuallyDrop::new(std::mem::replace(&mut self.frontier, Frontier::new()));
        self.shared.counters.waiting.fetch_sub(std::mem::take(&mut self.announced_waiting), Relaxed);
        if frontier.waiting() == 0 {
            return drop(std::mem::ManuallyDrop::into_inner(frontier));
        }
        let (reason, since) = self.shared.stop_reason();
        let is_notable =
            |path: &&Path| !path.new_blocks.is_empty() || path.state().is_some_and(State::has_bugs);
        let (notable, others): (Vec<&Path>, Vec<_>) =
            frontier.by_age().map(|(_, _, path)| path).partition(is_notable);
        let mut paths = notable.into_iter().chain(others);
        for path in paths.by_ref() {
            self.report(&path.cut(self.shared.program, reason.clone()));
            if since.elapsed() > WIND_DOWN {
                break;
            }
        }
        let unreported = paths.count() as u64;
        if unreported > 0 {
            self.count(false, Some(Cut { reason: reason.clone(), position: Default::default() }), unreported);
        }
    }
}
