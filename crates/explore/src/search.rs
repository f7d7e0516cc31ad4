//! Chooses the next path. Turns are measured in work, not time, so one job with one seed repeats itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use everypath_machine::State;

use crate::distance::{Distances, FlowGraph, UNREACHABLE};
use crate::frontier::{Frontier, LeafId};
use crate::path::Path;
use crate::settings::Search;
use crate::shared::Shared;

/// A fork counts as this many instructions.
pub const WORK_PER_FORK: u64 = 2_000;

/// The work that the mixed search does depth first between two jumps. Jumps cost the solver its warm state, and
/// each leaves more paths waiting, so turns grow while they bring no new coverage.
const SHORTEST_TURN: u64 = 16 * WORK_PER_FORK;
const LONGEST_TURN: u64 = 1024 * WORK_PER_FORK;

pub struct Searcher {
    search: Search,
    random: fastrand::Rng,
    work: u64,
    turns: u64,
    turn_length: u64,
    turn_ends_at: u64,
    covered_at_last_turn: u64,
    nearest: Option<Nearest>,
    /// Waiting paths that follow a seed, with their tickets. They go before all others.
    seeded: Vec<(LeafId, u64)>,
}

/// Waiting paths by their cost, which only ever grows. So a stale entry is just put back with its new cost.
struct Nearest {
    distances: Distances,
    measured_at: (u64, u64),
    queue: BinaryHeap<(Reverse<u64>, u64, LeafId)>,
    newest_queued: u64,
    /// How often a path was picked at each instruction. It keeps a loop that forks near code which it can never
    /// reach from taking every turn.
    picks: Vec<u32>,
}

impl Searcher {
    pub fn new(search: Search, seed: u64) -> Self {
        Self {
            search,
            random: fastrand::Rng::with_seed(seed),
            work: 0,
            turns: 0,
            turn_length: SHORTEST_TURN,
            turn_ends_at: SHORTEST_TURN,
            covered_at_last_turn: 0,
            nearest: None,
            seeded: Vec::new(),
        }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// Work on a hard query. What comes of it gets a turn of its own.
    pub fn spend_aside(&mut self, work: u64) {
        self.work += work;
        self.turn_ends_at = self.work + SHORTEST_TURN;
    }

    pub fn spend(&mut self, work: u64) {
        self.work += work;
    }

    /// Whether the running path goes on after a pause.
    pub fn keeps_running(&self, state: &State) -> bool {
        state.follows_a_seed() || self.seeded.is_empty() && self.is_depth_first()
    }

    /// Called for each new path, when it is the newest that waits.
    pub fn notice(&mut self, frontier: &Frontier<Path>) {
        let seeded =
            frontier.by_age().next().filter(|(_, _, path)| path.state().is_some_and(State::follows_a_seed));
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
        let aims_at_coverage = match self.search {
            Search::BreadthFirst => return frontier.oldest(),
            Search::Mixed => self.start_turn(shared.coverage.covered_instructions()).is_multiple_of(2),
            search => search == Search::Coverage,
        };
        let nearest = aims_at_coverage.then(|| self.nearest(frontier, shared)).flatten();
        nearest.or_else(|| frontier.random_leaf(|| self.random.bool()))
    }

    fn start_turn(&mut self, covered: u64) -> u64 {
        let is_fruitful = std::mem::replace(&mut self.covered_at_last_turn, covered) < covered;
        self.turn_length =
            if is_fruitful { SHORTEST_TURN } else { LONGEST_TURN.min(self.turn_length * 17 / 16) };
        self.turn_ends_at = self.work + self.turn_length;
        self.turns += 1;
        self.turns
    }

    fn nearest(&mut self, frontier: &Frontier<Path>, shared: &Shared) -> Option<LeafId> {
        let graph = shared.flow_graph();
        let now = (shared.coverage.covered_instructions(), self.work);
        let measure = || graph.to_uncovered(shared.program, &shared.coverage);
        let nearest = self.nearest.get_or_insert_with(|| Nearest {
            distances: measure(),
            measured_at: now,
            queue: BinaryHeap::new(),
            newest_queued: 0,
            picks: vec![0; graph.size()],
        });
        // Measuring again is worth no more than a fraction of the work that was done since.
        if nearest.measured_at.0 != now.0 && now.1 - nearest.measured_at.1 >= 4 * graph.size() as u64 {
            (nearest.distances, nearest.measured_at) = (measure(), now);
        }
        nearest.pick(frontier, graph)
    }
}

impl Nearest {
    fn pick(&mut self, frontier: &Frontier<Path>, graph: &FlowGraph) -> Option<LeafId> {
        if self.queue.len() > 2 * frontier.waiting() + 64 {
            self.queue.retain(|&(_, ticket, leaf)| frontier.get(leaf, ticket).is_some());
        }
        let queued = self.newest_queued;
        for (leaf, ticket, path) in frontier.by_age().take_while(|(_, ticket, _)| *ticket > queued) {
            self.newest_queued = self.newest_queued.max(ticket);
            self.queue.extend(
                path.state()
                    .and_then(|state| self.cost(state, graph))
                    .map(|cost| (Reverse(cost), ticket, leaf)),
            );
        }
        while let Some((Reverse(old_cost), ticket, leaf)) = self.queue.pop() {
            let Some(state) = frontier.get(leaf, ticket).and_then(Path::state) else { continue };
            match self.cost(state, graph) {
                // Some slack keeps the many paths that wait at one site from all being put back at each pick.
                Some(cost) if cost <= old_cost + old_cost / 2 => {
                    self.picks[graph.site(state)] += 1;
                    return Some(leaf);
                }
                cost => self.queue.extend(cost.map(|cost| (Reverse(cost), ticket, leaf))),
            }
        }
        None
    }

    fn cost(&self, state: &State, graph: &FlowGraph) -> Option<u64> {
        let distance = graph.distance(&self.distances, state);
        let picks = u64::from(self.picks[graph.site(state)]);
        (distance != UNREACHABLE).then(|| (u64::from(distance) + 8) * (picks + 1))
    }
}
