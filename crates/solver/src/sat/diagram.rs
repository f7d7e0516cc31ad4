//! Deciding a condition by building its binary decision diagram.
//!
//! Counting, parity and regrouped sums are hard for clause learning, but have small diagrams.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use everypath_term::Term;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Circuit;
use super::gates::{Gates, Kind};
use crate::GaveUp;
use crate::deadline::Deadline;
use crate::fact::input_range;
use crate::narrow::is_nonlinear;
use crate::problem::Verdict;

/// Bounds the depth of recursion.
const MOST_VARIABLES: usize = 2048;
/// Products of more bits have no small diagram in any order.
const MOST_NONLINEAR_VARIABLES: usize = 16;
/// Diagrams that stay small grow evenly. One gate that takes this part of all steps shows that this one will not.
const LARGEST_SHARE: u64 = 64;
/// Few enough to stay in the processor's cache.
const MOST_CHOICES: usize = 1 << 15;
const STEPS_PER_GATE: u64 = 16;
const WORK_PER_STEP: u64 = 25;

/// The order of the variables, on which the size of a diagram depends.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// Bits of the same weight are neighbours, which suits sums and comparisons of inputs.
    Interleaved,
    /// One input after the other, which suits a state that takes them in turn.
    Sequential,
}

/// Also gives the work done. The condition must be free of floats.
pub(crate) fn solve_by_diagram(
    condition: &Term,
    order: Order,
    steps: u64,
    deadline: &Deadline,
) -> Result<(Option<Verdict>, u64), GaveUp> {
    let mut circuit = Circuit::new(Gates::without_clauses());
    circuit.gates.watch(deadline);
    // For each input bit: its weight, and its place in the circuit and in the input.
    let (mut variables, mut most_variables) = (Vec::new(), MOST_VARIABLES);
    for term in deadline.walk([condition])? {
        let (offset, bytes) = input_range(term).unwrap_or_default();
        let unseen: Vec<u32> =
            (0..bytes).filter(|byte| !circuit.bytes.contains_key(&(offset + byte))).collect();
        circuit.add(term)?;
        for (byte, bit) in unseen.into_iter().flat_map(|byte| (0..8).map(move |bit| (byte, bit))) {
            let place = circuit.bytes[&(offset + byte)][bit as usize].vidx();
            variables.push((8 * byte + bit, place, offset + byte, bit));
        }
        if is_nonlinear(term) {
            most_variables = MOST_NONLINEAR_VARIABLES;
        }
        if variables.len() > most_variables || STEPS_PER_GATE * circuit.gates.count() as u64 > steps {
            return Ok((None, WORK_PER_STEP * circuit.gates.count() as u64));
        }
    }
    match order {
        Order::Interleaved => variables.sort_unstable_by_key(|&variable| Reverse(variable)),
        Order::Sequential => variables.reverse(),
    }
    let mut diagram = Diagram::new(steps, deadline);
    let mut edges = vec![TRUE; circuit.gates.count()];
    for (level, &(_, place, ..)) in variables.iter().enumerate() {
        edges[place] = diagram.node(Branch { level: level as u32, then: TRUE, otherwise: FALSE });
    }
    let root = diagram.build(&circuit.gates, &mut edges).map(|()| {
        let root = circuit.words[condition].bits[0];
        edges[root.vidx()] ^ Edge::from(root.is_neg())
    });
    deadline.check()?;
    let verdict = root.map(|root| {
        if root == FALSE {
            return Verdict::Refuted(vec![0]);
        }
        let mut bytes: BTreeMap<u32, u8> = circuit.bytes.keys().map(|&it| (it, 0)).collect();
        for level in diagram.levels_to_set(root) {
            let (_, _, offset, bit) = variables[level as usize];
            *bytes.entry(offset).or_default() |= 1 << bit;
        }
        Verdict::Solved(bytes.into_iter().collect())
    });
    Ok((verdict, WORK_PER_STEP * (steps - diagram.steps_left + circuit.gates.count() as u64)))
}

/// Twice the number of a branch, plus one for its negation.
type Edge = u32;
const TRUE: Edge = 0;
const FALSE: Edge = 1;

/// In a stored branch `then` is never negated, which makes the form unique.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Branch {
    level: u32,
    then: Edge,
    otherwise: Edge,
}

struct Diagram<'a> {
    branches: Vec<Branch>,
    edges: FxHashMap<Branch, Edge>,
    /// Recent results, placed by hash. No condition is constant, so an unused place matches nothing.
    choices: Vec<([Edge; 3], Edge)>,
    steps_left: u64,
    deadline: &'a Deadline,
}

impl<'a> Diagram<'a> {
    fn new(steps: u64, deadline: &'a Deadline) -> Self {
        let branches = vec![Branch { level: u32::MAX, then: TRUE, otherwise: TRUE }];
        Self {
            branches,
            edges: FxHashMap::default(),
            choices: vec![([TRUE; 3], TRUE); MOST_CHOICES],
            steps_left: steps,
            deadline,
        }
    }

    fn build(&mut self, gates: &Gates, edges: &mut [Edge]) -> Option<()> {
        let most_for_one = (self.steps_left / LARGEST_SHARE).max(256);
        for (out, kind, inputs) in gates.definitions() {
            let before = self.steps_left;
            let [a, b, c] = inputs.map(|input| edges[input.vidx()] ^ Edge::from(input.is_neg()));
            edges[out.vidx()] = match kind {
                Kind::And => self.choose(a, b, FALSE)?,
                Kind::Xor => self.choose(a, b ^ 1, b)?,
                Kind::Mux => self.choose(a, b, c)?,
                Kind::Majority => {
                    let differ = self.choose(a, b ^ 1, b)?;
                    self.choose(differ, c, a)?
                }
            };
            if before - self.steps_left > most_for_one {
                return None;
            }
        }
        Some(())
    }

    fn choose(&mut self, condition: Edge, then: Edge, otherwise: Edge) -> Option<Edge> {
        let then = if then | 1 == condition | 1 { then ^ condition } else { then };
        let otherwise = if otherwise | 1 == condition | 1 { otherwise ^ condition ^ 1 } else { otherwise };
        match () {
            () if condition == FALSE => return Some(otherwise),
            () if condition == TRUE || then == otherwise => return Some(then),
            () if then | 1 == FALSE && otherwise | 1 == FALSE => return Some(condition ^ then),
            () => {}
        }
        let (then, otherwise) = if condition & 1 == 0 { (then, otherwise) } else { (otherwise, then) };
        let flip = then & 1;
        let key = [condition & !1, then ^ flip, otherwise ^ flip];
        let place = FxBuildHasher.hash_one((key[0], key[1], key[2])) as usize % MOST_CHOICES;
        if self.choices[place].0 == key {
            return Some(self.choices[place].1 ^ flip);
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.deadline.check_at(self.steps_left as usize).ok()?;
        let level = key.iter().fold(u32::MAX, |level, &edge| level.min(self.branch(edge).level));
        let [a, b, c] = key.map(|edge| match self.branch(edge) {
            branch if branch.level == level => (branch.then, branch.otherwise),
            _ => (edge, edge),
        });
        let (then, otherwise) = (self.choose(a.0, b.0, c.0)?, self.choose(a.1, b.1, c.1)?);
        let edge = self.node(Branch { level, then, otherwise });
        self.choices[place] = (key, edge);
        Some(edge ^ flip)
    }

    fn branch(&self, edge: Edge) -> Branch {
        self.branches[edge as usize / 2].flipped(edge & 1)
    }

    fn node(&mut self, branch: Branch) -> Edge {
        if branch.then == branch.otherwise {
            return branch.then;
        }
        let flip = branch.then & 1;
        let stored = *self.edges.entry(branch.flipped(flip)).or_insert_with_key(|&branch| {
            self.branches.push(branch);
            2 * (self.branches.len() as Edge - 1)
        });
        stored ^ flip
    }

    /// Variables that make a function true which is not always false, when all others are clear.
    fn levels_to_set(&self, mut edge: Edge) -> Vec<u32> {
        let mut levels = Vec::new();
        while edge != TRUE {
            let branch = self.branch(edge);
            edge = branch.otherwise;
            if edge == FALSE {
                levels.push(branch.level);
                edge = branch.then;
            }
        }
        levels
    }
}

impl Branch {
    fn flipped(self, flip: Edge) -> Self {
        Self { then: self.then ^ flip, otherwise: self.otherwise ^ flip, ..self }
    }
}
