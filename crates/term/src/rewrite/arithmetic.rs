//! Rules for sums, products, quotients and shifts.

use everypath_arith::BinaryOp::{self, *};
use everypath_arith::OverflowOp;

use super::choice::distribute_over_constant_choice;
use super::{Rule, is_never_negative, offset_of, other_summand, without_common_summand, zero};
use crate::{Node, Term};

pub(super) const SUM: &[Rule] = rules![
    neutral_operand,
    arithmetic_on_one_bit,
    subtract_constant,
    gather_constants,
    cancel_summand,
    add_to_constant_minuend,
    hoist_offset,
    distribute_over_constant_choice,
];

pub(super) const SCALING: &[Rule] = rules![
    neutral_operand,
    arithmetic_on_one_bit,
    gather_constants,
    signed_on_naturals,
    small_dividend,
    undo_scaling,
    merge_shifts,
    distribute_over_constant_choice,
];

/// `x + 0`, `x * 1`, `x / 1` and `x << 0` are `x`.
fn neutral_operand(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(op, value, constant) = node else { return None };
    let neutral = match op {
        Multiply | UnsignedDivide => 1,
        SignedDivide if width > 1 => 1,
        Add | Subtract | ShiftLeft | LogicalShiftRight | ArithmeticShiftRight => 0,
        _ => return None,
    };
    (constant.as_u128()? == neutral).then(|| value.clone())
}

fn arithmetic_on_one_bit(node: Node<'_>, width: u32) -> Option<Term> {
    match node {
        Node::Binary(Add | Subtract, a, b) if width == 1 => Some(a.xor(b)),
        Node::Binary(Multiply, a, b) if width == 1 => Some(a.and(b)),
        _ => None,
    }
}

/// `x - c` is `x + (-c)`.
fn subtract_constant(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(Subtract, value, constant) = node else { return None };
    constant.is_constant().then(|| value.plus(&zero(width).minus(constant)))
}

/// `(x + c) + d` is `x + (c + d)`, and likewise for the other associative operators.
pub(super) fn gather_constants(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(op @ (Add | Multiply | And | Or | Xor), inner, second) = node else { return None };
    let Node::Binary(inner_op, value, first) = inner.node() else { return None };
    (op == inner_op && first.is_constant() && second.is_constant())
        .then(|| Term::binary(op, value, &Term::binary(op, first, second)))
}

/// `(a + b) - a` is `b`, in all its forms.
fn cancel_summand(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    match (op, left.node(), right.node()) {
        (Add, Node::Binary(Subtract, a, b), _) if b == right => Some(a.clone()),
        (Add, _, Node::Binary(Subtract, a, b)) if b == left => Some(a.clone()),
        (Add, ..) => None,
        _ if left == right => Some(zero(width)),
        (_, Node::Binary(Subtract, a, b), _) if a == right => Some(zero(width).minus(b)),
        (_, _, Node::Binary(Subtract, a, b)) if a == left => Some(b.clone()),
        _ => (other_summand(left, right).cloned())
            .or_else(|| other_summand(right, left).map(|rest| zero(width).minus(rest)))
            .or_else(|| without_common_summand(left, right).map(|(a, b)| a.minus(b))),
    }
}

/// `(c - x) + d` is `(c + d) - x`, and `d - (c - x)` is `x + (d - c)`.
fn add_to_constant_minuend(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    match (op, left.node(), right.node()) {
        (Add, Node::Binary(Subtract, c, x), _) if c.is_constant() && right.is_constant() => {
            Some(c.plus(right).minus(x))
        }
        (Subtract, _, Node::Binary(Subtract, c, x)) if c.is_constant() && left.is_constant() => {
            Some(x.plus(&left.minus(c)))
        }
        _ => None,
    }
}

/// Moves a constant to the outside of a sum, where it meets other constants and comparisons.
fn hoist_offset(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    if let Some((value, offset)) = offset_of(left).filter(|_| !right.is_constant()) {
        return Some(Term::binary(op, value, right).plus(offset));
    }
    let (value, offset) = offset_of(right)?;
    Some(Term::binary(op, &Term::binary(op, left, value), offset))
}

fn signed_on_naturals(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    let unsigned = match op {
        SignedDivide if is_never_negative(right) => UnsignedDivide,
        SignedRemainder if is_never_negative(right) => UnsignedRemainder,
        ArithmeticShiftRight => LogicalShiftRight,
        _ => return None,
    };
    is_never_negative(left).then(|| Term::binary(unsigned, left, right))
}

/// `x % y` is `x` when it is always below `y`.
fn small_dividend(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(UnsignedRemainder, left, right) = node else { return None };
    (left.range().1 < right.range().0).then(|| left.clone())
}

/// `x * c / c` is `x` when the product cannot overflow, as in the difference of two pointers.
fn undo_scaling(node: Node<'_>, width: u32) -> Option<Term> {
    let factor_of = |op: BinaryOp, operand: &Term| match op {
        Multiply | UnsignedDivide | SignedDivide => operand.as_u64(),
        ShiftLeft | LogicalShiftRight | ArithmeticShiftRight => {
            operand.as_u64().filter(|&distance| distance < width.into()).map(|distance| 1 << distance)
        }
        _ => None,
    };
    let Node::Binary(op, product, divisor) = node else { return None };
    let Node::Binary(scaling @ (Multiply | ShiftLeft), value, factor) = product.node() else { return None };
    let overflow = match op {
        UnsignedDivide | LogicalShiftRight => OverflowOp::UnsignedMultiply,
        SignedDivide | ArithmeticShiftRight => OverflowOp::SignedMultiply,
        _ => return None,
    };
    let factor = factor_of(scaling, factor).filter(|&factor| Some(factor) == factor_of(op, divisor))?;
    let factor = Term::constant(width, factor).bounds();
    (factor.signed_min > 0 && value.bounds().overflows(overflow, factor) == Some(false))
        .then(|| value.clone())
}

/// `(x << c) << d` is `x << (c + d)`.
fn merge_shifts(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(op @ (ShiftLeft | LogicalShiftRight | ArithmeticShiftRight), inner, second) = node
    else {
        return None;
    };
    let Node::Binary(inner_op, value, first) = inner.node() else { return None };
    let distance = first.as_u64()?.saturating_add(second.as_u64()?).min(width.into());
    (op == inner_op).then(|| Term::binary(op, value, &Term::constant(width, distance)))
}
