//! Rules that turn a question of overflow into comparisons, which ranges can answer.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp};

use super::Rule;
use crate::{Bounds, Node, Term};

pub(super) const OVERFLOW: &[Rule] = rules![borrow_as_comparison, overflow_with_constant];

fn borrow_as_comparison(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Overflow(OverflowOp::UnsignedSubtract, left, right) = node else { return None };
    Some(left.below(right))
}

/// With one operand fixed, the safe values of the other form an interval.
fn overflow_with_constant(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Overflow(op, left, right) = node else { return None };
    let (value, constant) = if left.is_constant() { (right, left) } else { (left, right) };
    let (width, limits) = (value.width(), Bounds::unknown(value.width()));
    let unsigned = constant.as_u64()?;
    let (less, least, most, constant): (_, i128, i128, i128) = match op {
        OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply => {
            let signed = constant.signed_range().0;
            (CompareOp::SignedLess, limits.signed_min.into(), limits.signed_max.into(), signed.into())
        }
        _ => (CompareOp::UnsignedLess, 0, limits.max.into(), unsigned.into()),
    };
    let (low, high) = match op.operation() {
        BinaryOp::Add => (least - constant, most - constant),
        BinaryOp::Subtract if left.is_constant() => (constant - most, constant - least),
        BinaryOp::Subtract => (least + constant, most + constant),
        _ if constant == 0 => (least, most),
        _ if constant > 0 => (least / constant, most / constant),
        _ => (most / constant, least / constant),
    };
    let limit = |limit: i128| Term::constant(width, limit as u64);
    let too_low = (low > least).then(|| Term::compare(less, value, &limit(low)));
    let too_high = (high < most).then(|| Term::compare(less, &limit(high), value));
    Some(too_low.into_iter().chain(too_high).reduce(|a, b| a.or(&b)).unwrap_or(Term::boolean(false)))
}
