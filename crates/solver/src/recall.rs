//! What earlier queries about the same condition found: models, and facts that rule it out.

use everypath_term::{Footprint, Model, Term};

use crate::PathCondition;
use crate::cache::Cache;
use crate::fact::Fact;
use crate::problem::{Changes, Problem};

const MOST_CORES: usize = 16;
const MOST_SOLUTIONS: usize = 4;
const CAPACITY: usize = 1 << 17;

pub(crate) struct Recall(Cache<Findings>);

/// The most recently useful of each kind comes first.
#[derive(Default)]
struct Findings {
    cores: Vec<Core>,
    solutions: Vec<Changes>,
    condition_weight: usize,
}

struct Core {
    facts: Vec<Fact>,
    weight: usize,
}

impl Recall {
    pub fn new() -> Self {
        Self(Cache::new(CAPACITY))
    }

    pub fn refutes(&mut self, path: &PathCondition, condition: &Term) -> bool {
        let Some(Findings { cores, .. }) = self.0.get(condition) else { return false };
        let is_implied =
            |fact: &Fact| path.values_of(&fact.subject).is_some_and(|known| known.is_subset_of(&fact.values));
        let found = cores.iter().position(|core| core.facts.iter().all(is_implied));
        found.inspect(|&place| cores[..=place].rotate_right(1)).is_some()
    }

    pub fn solve(&mut self, problem: &Problem<'_>, condition: &Term) -> Option<Model> {
        let solutions = &mut self.0.get(condition)?.solutions;
        let footprints = || problem.facts.iter().map(|fact| fact.subject.footprint());
        // A solution found on another path may set bytes that belong to other facts on this one.
        let is_read = |&(offset, _): &(u32, u8)| {
            let byte = Footprint::of_range(offset, 1);
            footprints().any(|footprint| footprint.is_exact() && footprint.may_overlap(byte))
        };
        let attempt = |solution: &Changes| {
            problem.verified(&solution.iter().copied().filter(is_read).collect::<Changes>())
        };
        let (place, model) =
            solutions.iter().enumerate().find_map(|(place, solution)| Some((place, attempt(solution)?)))?;
        solutions[..=place].rotate_right(1);
        Some(model)
    }

    /// `size` is an upper bound on the number of terms in the problem.
    pub fn remember_core(&mut self, condition: &Term, facts: Vec<Fact>, size: usize) {
        let trees = facts.iter().map(|fact| fact.subject.tree_size() as usize).sum::<usize>();
        let core = Core { weight: facts.len() + trees.min(size), facts };
        self.update(condition, size, |findings| {
            findings.cores.truncate(MOST_CORES - 1);
            findings.cores.insert(0, core);
        });
    }

    pub fn remember_solution(&mut self, condition: &Term, solution: Changes, size: usize) {
        self.update(condition, size, |findings| {
            findings.solutions.truncate(MOST_SOLUTIONS - 1);
            findings.solutions.insert(0, solution);
        });
    }

    fn update(&mut self, condition: &Term, size: usize, change: impl FnOnce(&mut Findings)) {
        let condition_weight = size.min(condition.tree_size() as usize);
        let mut findings =
            self.0.take(condition).unwrap_or(Findings { condition_weight, ..Findings::default() });
        change(&mut findings);
        let cores = findings.cores.iter().map(|core| core.weight);
        let solutions = findings.solutions.iter().map(|solution| 1 + solution.len() / 16);
        let weight = findings.condition_weight + cores.chain(solutions).sum::<usize>();
        self.0.insert(condition, findings, weight);
    }
}
