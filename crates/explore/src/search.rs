//! Chooses the next path. Turns are measured in work, not time, so one job with one seed repeats itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};

use everypath_ir::Program;
use everypath_machine::State;
use rustc_hash::{FxHashMap, FxHasher};

use crate::distance::{Distances, UNREACHABLE};
use crate::frontier::{Frontier, LeafId};
use crate::path::Path;
use crate::settings::Search;
use crate::shared::Shared;

/// A fork counts as this many instructions.
pub const WORK_PER_FORK: u64 = 2_000;

/// The work that the mixed search does depth first between two jumps. Each jump leaves more paths waiting, so a
/// turn also grows with their number, which then grows only as the root of the time.
const SHORTEST_TURN: u64 = 16 * WORK_PER_FORK;
const TURN_PER_WAITING_PATH: u64 = 4;

/// How far past the end of its turn a path may run, since most new code lies towards a path's end.
const OVERTIME: u64 = 2_000 * WORK_PER_FORK;

/// How many of the innermost calls tell one place from another.
const CALLS_IN_A_PLACE: usize = 4;
/// Larger values of a variable do not tell one situation from another.
const LARGEST_COUNTER: u64 = 16;
const MOST_EQUALITIES: u32 = 64;
const MOST_SITUATIONS: usize = 1 << 18;

pub struct Searcher {
    search: Search,
    random: fastrand::Rng,
    work: u64,
    turns: u64,
    turn_ends_at: u64,

    /// With the coverage and the work when they were measured.
    distances: Option<(Distances, u64, u64)>,
    nearest: Ranking,
    nearest_and_freest: Ranking,
    rarest: Ranking,
    /// Waiting paths that follow a seed, with their tickets. They go before all others.
    seeded: Vec<(LeafId, u64)>,
}

/// Waiting paths by a cost that only ever grows. So a stale entry is just put back with its new cost.
#[derive(Default)]
struct Ranking {
    /// Each has a cost, a random number that breaks ties, and a ticket.
    queue: BinaryHeap<(Reverse<u64>, u32, u64, LeafId, Whereabouts)>,
    newest_queued: u64,
    /// Whether the cost also grows with a path's equalities, and with the picks in its situation.
    prefers_freedom: bool,
    /// How often a path was picked at each place and situation. It is a factor of the cost, so a loop that forks
    /// cannot take every turn.
    picks: FxHashMap<u64, u64>,
}

/// Hashes of where a path stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Whereabouts {
    place: u64,
    /// The place, with the small values of the variables there. It tells the rounds of a loop apart, and so the
    /// rare long input from the many short ones.
    situation: u64,
}

impl Searcher {
    pub fn new(search: Search, seed: u64) -> Self {
        Self {
            search,
            random: fastrand::Rng::with_seed(seed),
            work: 0,
            turns: 0,
            turn_ends_at: SHORTEST_TURN,

            distances: None,
            nearest: Ranking::default(),
            nearest_and_freest: Ranking { prefers_freedom: true, ..Ranking::default() },
            rarest: Ranking::default(),
            seeded: Vec::new(),
        }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn spend(&mut self, work: u64) {
        self.work += work;
    }

    /// The running path has found something, so it goes on for a turn at least.
    pub fn renew_turn(&mut self) {
        self.turn_ends_at = self.turn_ends_at.max(self.work + SHORTEST_TURN);
    }

    /// Whether the running path goes on after a pause.
    pub fn keeps_running(&self, state: &State) -> bool {
        let may_finish = self.search == Search::Mixed && self.work < self.turn_ends_at + OVERTIME;
        state.follows_a_seed() || self.seeded.is_empty() && (may_finish || self.is_depth_first())
    }

    /// Called for each new path, when it is the newest that waits.
    pub fn notice(&mut self, frontier: &Frontier<Path>) {
        let newest = frontier.by_age().next();
        let seeded = newest.filter(|(_, _, path)| path.state().is_some_and(State::follows_a_seed));
        self.seeded.extend(seeded.map(|(leaf, ticket, _)| (leaf, ticket)));
    }

    fn is_depth_first(&self) -> bool {
        self.search == Search::DepthFirst || self.search == Search::Mixed && self.work < self.turn_ends_at
    }

    pub fn pick(&mut self, frontier: &Frontier<Path>, shared: &Shared) -> Option<LeafId> {
        while let Some((leaf, ticket)) = self.seeded.pop() {
            if frontier.get(leaf, ticket).is_some() {
                return Some(leaf);
            }
        }
        if frontier.waiting() <= 1 || self.is_depth_first() {
            return frontier.newest();
        }
        self.turns += 1;
        self.turn_ends_at = self.work + SHORTEST_TURN + TURN_PER_WAITING_PATH * frontier.waiting() as u64;
        let ranked = match (self.search, self.turns % 4) {
            (Search::BreadthFirst, _) => frontier.oldest(),
            (Search::Coverage, _) | (Search::Mixed, 0 | 2) => self.nearest(frontier, shared),
            (Search::Mixed, 1) => self.rarest.pick(frontier, shared, &mut self.random, |_| Some(1)),
            _ => None,
        };
        ranked.or_else(|| frontier.random_leaf(|| self.random.bool()))
    }

    fn nearest(&mut self, frontier: &Frontier<Path>, shared: &Shared) -> Option<LeafId> {
        let (graph, covered, work) = (shared.flow_graph(), shared.coverage.covered_instructions(), self.work);
        // Measuring again is worth no more than a fraction of the work that was done since.
        self.distances.take_if(|(_, then, when)| *then != covered && work - *when >= 8 * graph.size() as u64);
        let measure = || (graph.to_uncovered(shared.program, &shared.coverage), covered, work);
        let (distances, ..) = self.distances.get_or_insert_with(measure);
        let ranking = if self.turns % 4 == 2 { &mut self.nearest_and_freest } else { &mut self.nearest };
        ranking.pick(frontier, shared, &mut self.random, |state| {
            let distance = graph.distance(distances, state);
            (distance != UNREACHABLE).then(|| u64::from(distance) + 8)
        })
    }
}

impl Ranking {
    /// A path without a weight is never picked.
    fn pick(
        &mut self,
        frontier: &Frontier<Path>,
        shared: &Shared,
        random: &mut fastrand::Rng,
        weight: impl Fn(&State) -> Option<u64>,
    ) -> Option<LeafId> {
        if self.queue.len() > 2 * frontier.waiting() + 64 {
            self.queue.retain(|&(_, _, ticket, leaf, _)| frontier.get(leaf, ticket).is_some());
        }
        let picks = |key| self.picks.get(&key).unwrap_or(&0) + 1;
        let cost = |state: &State, at: Whereabouts| {
            if !self.prefers_freedom {
                return Some(weight(state)? * picks(at.place));
            }
            // A path that has pinned few of its inputs can still go many ways.
            let pinned = u64::from(state.equalities().min(MOST_EQUALITIES) + 1).pow(2);
            Some((weight(state)? * pinned).saturating_mul(picks(at.place) * picks(at.situation)))
        };
        let queued = self.newest_queued;
        for (leaf, ticket, path) in frontier.by_age().take_while(|(_, ticket, _)| *ticket > queued) {
            self.newest_queued = self.newest_queued.max(ticket);
            let Some(state) = path.state() else { continue };
            let at = Whereabouts::of(state, shared.program, self.prefers_freedom);
            self.queue.extend(cost(state, at).map(|cost| (Reverse(cost), random.u32(..), ticket, leaf, at)));
        }
        while let Some((Reverse(old_cost), _, ticket, leaf, at)) = self.queue.pop() {
            let Some(state) = frontier.get(leaf, ticket).and_then(Path::state) else { continue };
            match cost(state, at) {
                // Some slack keeps the many paths that wait at one place from all being put back at each pick.
                Some(cost) if cost <= old_cost.saturating_add(old_cost / 2) => {
                    *self.picks.entry(at.place).or_default() += 1;
                    if self.prefers_freedom && self.picks.len() < MOST_SITUATIONS {
                        *self.picks.entry(at.situation).or_default() += 1;
                    }
                    return Some(leaf);
                }
                cost => self.queue.extend(cost.map(|cost| (Reverse(cost), random.u32(..), ticket, leaf, at))),
            }
        }
        None
    }
}

impl Whereabouts {
    fn of(state: &State, program: &Program, needs_situation: bool) -> Self {
        let mut hasher = FxHasher::default();
        state.calls().take(CALLS_IN_A_PLACE).for_each(|call| call.hash(&mut hasher));
        let place = hasher.finish();
        let counters = state
            .counters(program, if needs_situation { CALLS_IN_A_PLACE } else { 0 })
            .map(|counter| counter.min(LARGEST_COUNTER));
        counters.chain([u64::MAX]).for_each(|counter| counter.hash(&mut hasher));
        Self { place, situation: hasher.finish() }
    }
}
