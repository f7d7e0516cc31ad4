//! Picks the conditions of a path that a reader needs.

use everypath_arith::{BinaryOp, CompareOp};
use everypath_outcome::{Condition, ConditionSource};
use everypath_term::{Node, Term, post_order};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct EssentialConditions {
    pub terms: Vec<Term>,
    /// Whether conditions that only rule out an overflow were dropped. Otherwise the terms say all.
    pub hides_overflows: bool,
}

impl EssentialConditions {
    pub fn of(conditions: &[Condition]) -> Self {
        let avoids_overflow = |condition: &&Condition| Self::avoids_overflow(condition);
        let (hidden, shown): (Vec<_>, Vec<_>) =
            conditions.iter().filter(|condition| !condition.implied).partition(avoids_overflow);
        let mut terms = conjuncts(shown.into_iter().map(|condition| &condition.term));
        merge_orderings(&mut terms);
        drop_those_on_pinned_inputs(&mut terms);
        drop_looser_bounds(&mut terms);
        Self { terms, hides_overflows: !hidden.is_empty() }
    }

    pub fn avoids_overflow(condition: &Condition) -> bool {
        condition.source == ConditionSource::Check
            && matches!(condition.term.inverted().node(), Node::Overflow(..))
    }
}

fn conjuncts<'a>(conditions: impl DoubleEndedIterator<Item = &'a Term>) -> Vec<Term> {
    let (mut terms, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<_> = conditions.rev().cloned().collect();
    while let Some(term) = pending.pop() {
        if term.is_constant() || !seen.insert(term.clone()) {
            continue;
        }
        match (term.node(), term.inverted().node()) {
            (Node::Binary(BinaryOp::And, left, right), _) => pending.extend([right.clone(), left.clone()]),
            (_, Node::Binary(BinaryOp::Or, left, right)) => {
                pending.extend([right.inverted(), left.inverted()])
            }
            _ => terms.push(term),
        }
    }
    terms
}

/// Makes `a <= b && a < b` into `a < b`, and `a <= b && a >= b` into `a == b`.
fn merge_orderings(terms: &mut Vec<Term>) {
    let (all, mut seen): (FxHashSet<_>, FxHashSet<_>) =
        (terms.iter().cloned().collect(), FxHashSet::default());
    for term in terms.iter_mut() {
        let negation = term.inverted();
        if let Node::Compare(order @ (CompareOp::SignedLess | CompareOp::UnsignedLess), left, right) =
            negation.node()
        {
            let stricter = Term::compare(order, right, left);
            if all.contains(&stricter.inverted()) {
                *term = left.equals(right);
            } else if all.contains(&stricter) {
                *term = stricter;
            }
        }
    }
    terms.retain(|term| seen.insert(term.clone()));
}

/// The conditions can all hold, so once `x == 4` is known, any other on `x` alone is implied.
fn drop_those_on_pinned_inputs(terms: &mut Vec<Term>) {
    let pinned_by = |term: &Term| match term.node() {
        Node::Compare(CompareOp::Equal, input, value) if value.is_constant() => match input.node() {
            Node::Input { offset, bytes } => Some(offset..offset + bytes),
            _ => None,
        },
        _ => None,
    };
    let pinned: FxHashSet<u32> = terms.iter().filter_map(pinned_by).flatten().collect();
    let mut decided = FxHashSet::default();
    for term in post_order(terms.iter(), |_| pinned.is_empty()) {
        let is_decided = match term.node() {
            Node::Input { offset, bytes } => (offset..offset + bytes).all(|byte| pinned.contains(&byte)),
            _ => term.operands().iter().all(|operand| decided.contains(&operand.id())),
        };
        if is_decided {
            decided.insert(term.id());
        }
    }
    terms.retain(|term| pinned_by(term).is_some() || !decided.contains(&term.id()));
}

/// Of `n > 1 && n > 2`, keeps the second.
fn drop_looser_bounds(terms: &mut Vec<Term>) {
    let mut tightest = FxHashMap::default();
    for (side, tightness) in terms.iter().filter_map(bound) {
        tightest.entry(side).and_modify(|best| *best = tightness.max(*best)).or_insert(tightness);
    }
    terms.retain(|term| bound(term).is_none_or(|(side, tightness)| tightest[&side] == tightness));
}

#[derive(PartialEq, Eq, Hash)]
struct BoundedSide {
    value: Term,
    order: CompareOp,
    from_above: bool,
}

/// What a comparison with a constant bounds, and a number that is larger for a tighter bound.
fn bound(term: &Term) -> Option<(BoundedSide, i128)> {
    let (is_strict, plain) = if let Node::Not(inner) = term.node() { (false, inner) } else { (true, term) };
    let Node::Compare(order @ (CompareOp::SignedLess | CompareOp::UnsignedLess), left, right) = plain.node()
    else {
        return None;
    };
    let (value, limit) = if left.is_constant() { (right, left) } else { (left, right) };
    let bits = limit.as_u64().filter(|_| limit.width() <= 64)?;
    let limit = match order {
        CompareOp::SignedLess => everypath_arith::sign_extend(limit.width(), bits).into(),
        _ => i128::from(bits),
    };
    let from_above = is_strict != left.is_constant();
    let tightness = if from_above { -limit } else { limit } + i128::from(is_strict);
    Some((BoundedSide { value: value.clone(), order, from_above }, tightness))
}
