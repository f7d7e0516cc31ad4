//! Redoing arithmetic at the width that its readers need.
//!
//! Code that keeps 32-bit words in 64-bit variables leaves carries in the upper halves. Nothing reads them, but they
//! would keep its terms from equalling those of other code.

use everypath_arith::BinaryOp::*;
use everypath_term::{Node, Term, TermId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::GaveUp;
use crate::deadline::Deadline;

/// Gives equivalent conditions, and how many operations were narrowed.
pub(super) fn shorten(conditions: &[Term], deadline: &Deadline) -> Result<(Vec<Term>, usize), GaveUp> {
    let order = deadline.walk(conditions)?;
    // How many of a term's lowest bits matter. Its copy agrees with it in those.
    let mut demands: FxHashMap<TermId, u32> =
        conditions.iter().map(|condition| (condition.id(), 1)).collect();
    for term in order.iter().rev() {
        let demand = demands[&term.id()];
        for (place, operand) in term.operands().iter().enumerate() {
            let known = demands.entry(operand.id()).or_default();
            *known = demand_on(term, place, demand).min(operand.width()).max(*known);
        }
    }
    let (mut copies, mut changes) = (FxHashMap::<TermId, Term>::default(), 0);
    for (step, term) in order.into_iter().enumerate() {
        deadline.check_at(step)?;
        let operands: SmallVec<[_; 3]> = term.operands().iter().map(|it| copies[&it.id()].clone()).collect();
        let width = demands[&term.id()].next_power_of_two().max(8);
        let copy = match term.node() {
            Node::Binary(op @ (Add | Subtract | Multiply | And | Or | Xor), ..) if width < term.width() => {
                changes += 1;
                Term::binary(op, &operands[0].resize(width), &operands[1].resize(width)).resize(term.width())
            }
            _ => term.with_operands(&operands),
        };
        copies.insert(term.id(), copy);
    }
    Ok((conditions.iter().map(|condition| copies[&condition.id()].clone()).collect(), changes))
}

/// How many of an operand's lowest bits decide the lowest `demand` of the term.
fn demand_on(term: &Term, place: usize, demand: u32) -> u32 {
    let constant = term.operands().last().and_then(Term::as_u64).filter(|_| place == 0);
    let distance = constant.map(|distance| u32::try_from(distance).unwrap_or(u32::MAX));
    match (term.node(), distance) {
        (Node::Binary(And, ..), _) => constant.map_or(demand, |mask| demand.min(64 - mask.leading_zeros())),
        (Node::Binary(Add | Subtract | Multiply | Or | Xor, ..), _) => demand,
        (Node::Binary(ShiftLeft, ..), Some(distance)) => demand.saturating_sub(distance),
        (Node::Binary(LogicalShiftRight, ..), Some(distance)) => demand.saturating_add(distance),
        (Node::Not(_) | Node::ZeroExtend(_) | Node::SignExtend(_), _) => demand,
        (Node::Ite(..), _) if place > 0 => demand,
        (Node::Extract { low, .. }, _) => low + demand,
        (Node::Concat(_, low), _) if place == 0 => demand.saturating_sub(low.width()),
        (Node::Concat(..), _) => demand,
        _ => u32::MAX,
    }
}
