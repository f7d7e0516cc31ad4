//! Using the path's equations in the goals, since terms are merged only if they are equal on every input.

use everypath_arith::CompareOp;
use everypath_term::{Node, Term, substitute};
use rustc_hash::FxHashMap;

use crate::narrow::Narrowed;

/// The conditions that are relied on stay as they are, so the problem keeps its solutions.
pub(super) fn apply(problem: &mut Narrowed, goal_count: usize) {
    let (goals, facts) = problem.conditions.split_at_mut(goal_count);
    let mut equals = FxHashMap::default();
    for (position, fact) in (goal_count..).zip(&*facts) {
        let (old, new) = match fact.node() {
            Node::Compare(CompareOp::Equal, a, b) if b.is_constant() || b.tree_size() <= a.tree_size() => {
                (a, b.clone())
            }
            Node::Compare(CompareOp::Equal, a, b) => (b, a.clone()),
            Node::Not(refuted) => (refuted, Term::boolean(false)),
            _ => (fact, Term::boolean(true)),
        };
        equals.entry(old.id()).or_insert((new, position));
    }
    if equals.is_empty() {
        return;
    }
    let replacement = |term: &Term| {
        let (new, position) = equals.get(&term.id())?;
        problem.premises.push(*position);
        Some(new.clone())
    };
    goals.clone_from_slice(&substitute(goals, replacement));
    problem.premises.sort_unstable();
    problem.premises.dedup();
}
