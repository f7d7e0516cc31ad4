//! Reasoning about chains of comparisons between terms, as sorting and searching make them.

use everypath_arith::{CompareOp, mask};
use everypath_term::{Node, Term, TermId};
use rustc_hash::FxHashMap;

use crate::PathCondition;
use crate::fact::input_range;
use crate::problem::{Changes, Problem, Verdict, write_input};
use crate::value_set::{Reading, ValueSet};

/// How many times an edge may be looked at while values are pushed along the chains.
const MOST_VISITS: usize = 1 << 18;

/// A solution is only a proposal: it ignores the facts that are not comparisons.
pub(crate) fn solve(path: &PathCondition, problem: &Problem<'_>) -> Option<Verdict> {
    let uses = |op| {
        problem
            .facts
            .iter()
            .any(|fact| matches!(fact.subject.node(), Node::Compare(found, ..) if found == op))
    };
    let (signed, unsigned) = (uses(CompareOp::SignedLess), uses(CompareOp::UnsignedLess));
    let readings =
        [(Reading::Signed, signed), (Reading::Unsigned, unsigned || !signed && uses(CompareOp::Equal))];
    let mut proposal = None;
    for (reading, _) in readings.into_iter().filter(|&(_, is_used)| is_used) {
        let Some(graph) = Graph::new(path, problem, reading) else { continue };
        if graph.has_contradictory_cycle() {
            return Some(problem.refuted_as_a_whole());
        }
        match graph.least_solution() {
            Err(Stuck::OutOfValues) => return Some(problem.refuted_as_a_whole()),
            least => proposal = proposal.or_else(|| graph.propose(problem, least.ok())),
        }
    }
    proposal.map(Verdict::Solved)
}

struct Graph<'a> {
    reading: Reading,
    vertices: Vec<Vertex<'a>>,
    /// Those of the goals come first.
    edges: Vec<Edge>,
    goal_edges: usize,
}

struct Vertex<'a> {
    term: &'a Term,
    domain: ValueSet,
}

#[derive(Clone, Copy)]
struct Edge {
    low: usize,
    high: usize,
    relation: Relation,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Less,
    AtMost,
    Differs,
}

#[derive(Clone, Copy, PartialEq)]
enum Push {
    /// Raises values only as far as every solution must.
    UpToLeast,
    Up,
    Down,
}

enum Stuck {
    OutOfValues,
    TooSlow,
}

impl<'a> Graph<'a> {
    /// Gives `None` if no goal speaks of the graph.
    fn new(path: &PathCondition, problem: &Problem<'a>, reading: Reading) -> Option<Self> {
        let less = if reading == Reading::Signed { CompareOp::SignedLess } else { CompareOp::UnsignedLess };
        let mut graph =
            Self { reading, vertices: Vec::with_capacity(16), edges: Vec::with_capacity(32), goal_edges: 0 };
        let mut positions = FxHashMap::<TermId, usize>::with_capacity_and_hasher(16, Default::default());
        for (index, fact) in problem.facts.iter().enumerate() {
            let Node::Compare(op, left, right) = fact.subject.node() else { continue };
            if left.width() > 64 || op != less && op != CompareOp::Equal || fact.values.count() != 1 {
                continue;
            }
            let [a, b] = [left, right].map(|term| {
                *positions.entry(term.id()).or_insert_with(|| {
                    graph.vertices.push(Vertex { term, domain: domain_of(path, term, reading) });
                    graph.vertices.len() - 1
                })
            });
            let edge = |low, high, relation| Edge { low, high, relation };
            match (op == less, fact.values.contains(1)) {
                (true, true) => graph.edges.push(edge(a, b, Relation::Less)),
                (true, false) => graph.edges.push(edge(b, a, Relation::AtMost)),
                (false, true) => {
                    graph.edges.extend([edge(a, b, Relation::AtMost), edge(b, a, Relation::AtMost)])
                }
                (false, false) => graph.edges.push(edge(a, b, Relation::Differs)),
            }
            if index < problem.goal_count {
                graph.goal_edges = graph.edges.len();
            }
        }
        let mut is_relevant = graph.goal_edges > 0;
        for goal in &problem.facts[..problem.goal_count] {
            if let Some(&position) = positions.get(&goal.subject.id()) {
                let domain = &mut graph.vertices[position].domain;
                *domain = domain.intersection(&goal.values);
                is_relevant = true;
            }
        }
        is_relevant.then_some(graph)
    }

    /// All terms on a cycle are equal, which contradicts any `<` or `!=` among them. The path alone has no
    /// such cycle, so only those through a goal are searched.
    fn has_contradictory_cycle(&self) -> bool {
        self.edges[..self.goal_edges.min(4)].iter().any(|goal| {
            let above = self.reachable(goal.low, |edge| (edge.low, edge.high));
            let below = self.reachable(goal.low, |edge| (edge.high, edge.low));
            let on_cycle = |vertex: usize| above[vertex] && below[vertex];
            self.edges
                .iter()
                .any(|edge| edge.relation != Relation::AtMost && on_cycle(edge.low) && on_cycle(edge.high))
        })
    }

    fn reachable(&self, start: usize, ends: impl Fn(&Edge) -> (usize, usize)) -> Vec<bool> {
        let mut reached = vec![false; self.vertices.len()];
        reached[start] = true;
        // Stopping early finds fewer vertices, which can only miss a contradiction.
        let _ = self.sweep_until_stable(|edge| {
            let (from, to) = ends(edge);
            Ok(edge.relation != Relation::Differs
                && reached[from]
                && !std::mem::replace(&mut reached[to], true))
        });
        reached
    }

    /// Visits the edges forwards and backwards in turn, so that a chain in either order takes one sweep.
    fn sweep_until_stable(&self, mut visit: impl FnMut(&Edge) -> Result<bool, Stuck>) -> Result<(), Stuck> {
        let sweeps = (2 * self.vertices.len() + 4).min(MOST_VISITS / self.edges.len());
        for sweep in 0..sweeps {
            let mut step = |changed: bool, edge| Ok(visit(edge)? || changed);
            let mut edges = self.edges.iter();
            if !(if sweep % 2 == 0 {
                edges.try_fold(false, &mut step)
            } else {
                edges.try_rfold(false, &mut step)
            })? {
                return Ok(());
            }
        }
        Err(Stuck::TooSlow)
    }

    fn least_solution(&self) -> Result<Vec<i128>, Stuck> {
        let least = self.vertices.iter().map(|vertex| self.reading.limits(vertex.term.width()).0);
        self.push(least.collect(), Push::UpToLeast)
    }

    /// Prefers values near those of the path's model.
    fn propose(&self, problem: &Problem<'_>, least: Option<Vec<i128>>) -> Option<Changes> {
        let current =
            |vertex: &Vertex<'_>| self.reading.integer(vertex.term.width(), problem.model.value(vertex.term));
        let current: Vec<i128> = self.vertices.iter().map(current).collect();
        let values = (self.push(current.clone(), Push::Up).or_else(|_| self.push(current, Push::Down)).ok())
            .or_else(|| self.push(least?, Push::Up).ok())?;
        let mut changes = Changes::new();
        for (vertex, value) in self.vertices.iter().zip(values) {
            let term = match vertex.term.node() {
                Node::ZeroExtend(inner) | Node::SignExtend(inner) => inner,
                _ => vertex.term,
            };
            if let Some(range) = input_range(term) {
                write_input(&mut changes, range, value as u64);
            }
        }
        Some(changes)
    }

    /// Moves values in one direction until every edge holds.
    fn push(&self, mut values: Vec<i128>, push: Push) -> Result<Vec<i128>, Stuck> {
        for (vertex, value) in self.vertices.iter().zip(&mut values) {
            *value = self.next_member(vertex, *value, push)?;
        }
        self.sweep_until_stable(|edge| {
            let (low, high) = (values[edge.low], values[edge.high]);
            let gap = match edge.relation {
                Relation::Less if low >= high => 1,
                Relation::AtMost if low > high => 0,
                Relation::Differs if low == high && push != Push::UpToLeast => 1,
                _ => return Ok(false),
            };
            let (moved, target) =
                if push == Push::Down { (edge.low, high - gap) } else { (edge.high, low + gap) };
            values[moved] = self.next_member(&self.vertices[moved], target, push)?;
            Ok(true)
        })?;
        Ok(values)
    }

    /// The first value of the domain that is met from the given one on.
    fn next_member(&self, vertex: &Vertex<'_>, from: i128, push: Push) -> Result<i128, Stuck> {
        let (domain, width) = (&vertex.domain, vertex.domain.width());
        let bits = from as u64 & mask(width);
        let next = match push {
            Push::Down => domain.at_or_below(bits).or(domain.at_or_below(u64::MAX)),
            _ => domain.at_or_above(bits).or(domain.at_or_above(0)),
        };
        // Searching around the end of the order means that nothing was left before it.
        let is_ahead = |&next: &i128| if push == Push::Down { next <= from } else { next >= from };
        next.map(|next| self.reading.integer(width, next)).filter(is_ahead).ok_or(Stuck::OutOfValues)
    }
}

fn domain_of(path: &PathCondition, term: &Term, reading: Reading) -> ValueSet {
    let known = path.values_of(term);
    if input_range(term).is_some() {
        return known.cloned().unwrap_or_else(|| ValueSet::full(term.width()));
    }
    let range = ValueSet::wrapping(term.width(), [reading.range(path.bounds_of(term))]);
    known.map_or_else(|| range.clone(), |known| known.intersection(&range))
}
