//! Finding inner terms that are equal, proving it, and merging them.
//!
//! Two versions of one function meet again and again on their way: after each round of a hash, say. Terms that
//! agree on many inputs are candidates. Taken from the bottom up, each pair differs only in the few operations
//! since the last meeting, which is a small proof. Nothing is merged without one.

mod bits;
mod demand;
mod polynomials;
mod premises;
mod prover;
mod simulation;
mod sums;
mod tables;
#[cfg(test)]
mod tests;
mod window;

use everypath_term::{Model, Node, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::prover::Effort;
use self::prover::{Finding, Prover};
use self::simulation::Simulation;
use crate::GaveUp;
use crate::cache::Cache;
use crate::deadline::Deadline;
use crate::narrow::Narrowed;
use crate::problem::{Changes, Verdict};

/// How many terms the remembered proofs may keep alive.
const CAPACITY: usize = 1 << 19;
/// A query that can reuse this many proofs is a sequel to the one that made them.
const SEQUEL_PROOFS: usize = 16;
/// How many terms that agree on all inputs so far are kept as partners for later ones.
const MOST_PARTNERS: usize = 3;
/// Narrowing fewer operations is not worth another sweep.
const FEWEST_SHORTENED: usize = 16;
const SIMULATION_STEPS: usize = 1 << 21;

pub(crate) struct Sweeper {
    /// Terms and their equals, on every input, from the queries that were refuted.
    proved: Cache<Term>,
    work: u64,
}

impl Sweeper {
    pub fn new() -> Self {
        Self { proved: Cache::new(CAPACITY), work: 0 }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn is_sequel(&mut self, problem: &Narrowed, deadline: &Deadline) -> Result<bool, GaveUp> {
        if self.proved.is_empty() {
            return Ok(false);
        }
        let order = deadline.walk(&problem.conditions)?;
        Ok(order.into_iter().filter(|term| self.proved.get(term).is_some()).nth(SEQUEL_PROOFS).is_some())
    }

    /// Without a verdict, leaves the problem in a simpler form that has the same solutions.
    pub fn solve(
        &mut self,
        problem: &mut Narrowed,
        goal_count: usize,
        model: &Model,
        effort: Effort,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        premises::apply(problem, goal_count);
        if let Some(verdict) = self.sweep(problem, model, effort, deadline)? {
            return Ok(Some(verdict));
        }
        // This comes second because it can also part two versions, when a query reads just some of their bits.
        let (conditions, changes) = demand::shorten(&problem.conditions, deadline)?;
        if changes < FEWEST_SHORTENED {
            return Ok(None);
        }
        problem.conditions = conditions;
        self.sweep(problem, model, effort, deadline)
    }

    fn sweep(
        &mut self,
        problem: &mut Narrowed,
        model: &Model,
        effort: Effort,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        let conditions = problem.conditions.clone();
        let simulation = Simulation::new(deadline.walk(&conditions)?, &conditions);
        let size = simulation.terms.len();
        let provers = [Prover::new(effort, size, deadline), Prover::for_constants(size, deadline)];
        let mut sweep = Sweep { simulation, provers, rebuilt: Vec::new(), classes: FxHashMap::default() };
        let solution = sweep.run(model, &mut self.proved, deadline);
        self.work += sweep.provers.iter().map(Prover::work).sum::<u64>() + sweep.simulation.work();
        if let Some(solution) = solution? {
            return Ok(Some(Verdict::Solved(solution)));
        }
        problem.conditions = sweep.simulation.roots.iter().map(|&root| sweep.rebuilt[root].clone()).collect();
        let all = problem.conditions.iter().fold(Term::boolean(true), |all, condition| all.and(condition));
        let mut prover = Prover::new(effort.for_whole_query(problem.is_nonlinear), 0, deadline);
        let finding = prover.compare(&all, &Term::boolean(false));
        self.work += prover.work();
        Ok(match finding? {
            Finding::Equal => {
                self.remember(&sweep);
                Some(Verdict::Refuted((0..conditions.len()).collect()))
            }
            Finding::Differ(solution) => Some(Verdict::Solved(solution)),
            Finding::Unknown => None,
        })
    }

    fn remember(&mut self, sweep: &Sweep<'_>) {
        let pairs = || sweep.simulation.terms.iter().zip(&sweep.rebuilt).filter(|&(&old, new)| old != new);
        let weight = 2 * sweep.rebuilt.len() / pairs().count().max(1);
        for (old, new) in pairs().filter(|_| sweep.rebuilt.len() < CAPACITY) {
            self.proved.take(old);
            self.proved.insert(old, new.clone(), weight);
        }
    }
}

struct Sweep<'a> {
    simulation: Simulation<'a>,
    /// One for pairs of terms, and one for terms that seem constant.
    provers: [Prover<'a>; 2],
    /// An equal for each of the simulation's terms so far.
    rebuilt: Vec<Term>,
    /// Positions by signature.
    classes: FxHashMap<u64, SmallVec<[usize; MOST_PARTNERS]>>,
}

impl Sweep<'_> {
    /// Stops early at an input that meets all conditions.
    fn run(
        &mut self,
        model: &Model,
        proved: &mut Cache<Term>,
        deadline: &Deadline,
    ) -> Result<Option<Changes>, GaveUp> {
        let size = self.simulation.terms.len();
        if self.simulation.search(model, (SIMULATION_STEPS / size).clamp(96, 512), deadline)? {
            return Ok(Some(self.simulation.input()));
        }
        for position in 0..size {
            deadline.check_at(position)?;
            let original = self.simulation.terms[position];
            let operands: SmallVec<[_; 3]> =
                self.simulation.operands(position).map(|operand| self.rebuilt[operand].clone()).collect();
            let known = proved.get(original).cloned();
            let is_settled = known.is_some() || !self.is_worth_a_proof(original);
            let mut term = known.unwrap_or_else(|| original.with_operands(&operands));
            let partners = if is_settled { SmallVec::new() } else { self.partners(position, &term) };
            for partner in partners {
                let prover = &mut self.provers[usize::from(partner.is_constant())];
                match prover.compare(&term, &partner)? {
                    Finding::Equal => {
                        term = partner;
                        break;
                    }
                    Finding::Differ(input) if self.simulation.try_input(&input) => {
                        return Ok(Some(self.simulation.input()));
                    }
                    Finding::Differ(_) => {
                        prover.charge(4 * size as u64);
                        self.classes.clear();
                        (0..position).for_each(|earlier| self.enrol(earlier));
                    }
                    Finding::Unknown => {}
                }
            }
            self.rebuilt.push(term);
            self.enrol(position);
        }
        Ok(None)
    }

    /// A negation follows its operand, and the whole query gets a try of its own.
    fn is_worth_a_proof(&self, term: &Term) -> bool {
        let is_query = match self.simulation.roots[..] {
            [root] => [term, &term.inverted()].contains(&self.simulation.terms[root]),
            _ => false,
        };
        !(is_query || term.operands().is_empty() || matches!(term.node(), Node::Not(_)))
    }

    /// Terms that had this one's value on every input so far, once resized and with some bits flipped.
    fn partners(&self, position: usize, term: &Term) -> SmallVec<[Term; MOST_PARTNERS]> {
        let Some(signature) = self.simulation.signature(position) else { return SmallVec::new() };
        let constant = |value| Term::constant(term.width(), value);
        let first = self.simulation.first_value(position);
        if signature == Simulation::CONSTANT {
            return [constant(first)].into_iter().collect();
        }
        let adapted = |&partner: &usize| {
            let flips = constant(first ^ self.simulation.first_value(partner));
            self.rebuilt[partner].resize(term.width()).xor(&flips)
        };
        self.classes.get(&signature).into_iter().flatten().map(adapted).collect()
    }

    fn enrol(&mut self, position: usize) {
        let Some(signature) = self.simulation.signature(position) else { return };
        if signature == Simulation::CONSTANT
            || self.partners(position, &self.rebuilt[position]).contains(&self.rebuilt[position])
        {
            return;
        }
        let class = self.classes.entry(signature).or_default();
        if class.len() == MOST_PARTNERS {
            class.remove(1);
        }
        class.push(position);
    }
}
