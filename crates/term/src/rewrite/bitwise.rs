//! Rules for and, or, xor and the operations on the bits of one value.

use everypath_arith::BinaryOp::{And, Or, Xor};
use everypath_arith::{UnaryOp, mask};

use super::arithmetic::gather_constants;
use super::choice::distribute_over_constant_choice;
use super::{Rule, is_all_ones, zero};
use crate::{Node, Term};

pub(super) const LOGIC: &[Rule] = rules![
    logic_with_uniform_constant,
    logic_with_itself,
    redundant_mask,
    gather_constants,
    absorb_operand,
    hoist_negation_from_xor,
    logic_on_extended,
    distribute_over_constant_choice,
];

pub(super) const UNARY: &[Rule] = rules![permute_twice, distribute_over_constant_choice];

fn logic_with_uniform_constant(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(op, value, constant) = node else { return None };
    match op {
        _ if constant.is_zero() => Some(if op == And { constant } else { value }.clone()),
        _ if !is_all_ones(constant) => None,
        And => Some(value.clone()),
        Or => Some(constant.clone()),
        _ => Some(value.inverted()),
    }
}

/// `x & x`, `x & !x` and their relatives.
fn logic_with_itself(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    let negates = |a: &Term, b: &Term| matches!(a.node(), Node::Not(inner) if inner == b);
    if left == right {
        return Some(if op == Xor { zero(width) } else { left.clone() });
    }
    (negates(left, right) || negates(right, left))
        .then(|| if op == And { zero(width) } else { Term::ones(width) })
}

/// A mask that changes only bits which already have that value.
fn redundant_mask(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(op, value, constant) = node else { return None };
    let constant = constant.as_u64()?;
    let redundant = match op {
        And => constant | value.known_bits().zeros == mask(width),
        Or => constant & !value.known_bits().ones == 0,
        _ => false,
    };
    redundant.then(|| value.clone())
}

/// `a & (a & b)` is `a & b`, `a & (a | b)` is `a`, and `a ^ (a ^ b)` is `b`.
fn absorb_operand(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(single, pair)| {
        let Node::Binary(inner, a, b) = pair.node() else { return None };
        let other = [(a, b), (b, a)].into_iter().find(|&(same, _)| same == single)?.1;
        match (op, inner) {
            (And, And) | (Or, Or) => Some(pair.clone()),
            (And, Or) | (Or, And) => Some(single.clone()),
            (Xor, Xor) => Some(other.clone()),
            _ => None,
        }
    })
}

fn hoist_negation_from_xor(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Binary(Xor, left, right) = node else { return None };
    match (left.node(), right.node()) {
        (Node::Not(left), _) => Some(left.xor(right).inverted()),
        (_, Node::Not(right)) => Some(left.xor(right).inverted()),
        _ => None,
    }
}

/// Undoes C's promotion to `int`, so that `(a < b) & (c < d)` is a conjunction of conditions.
fn logic_on_extended(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Binary(op, left, right) = node else { return None };
    let Node::ZeroExtend(left) = left.node() else { return None };
    let right = match right.node() {
        Node::ZeroExtend(right) if right.width() == left.width() => right.clone(),
        Node::Constant(value) if op == And || value <= mask(left.width()) => {
            Term::constant(left.width(), value)
        }
        _ => return None,
    };
    Some(Term::binary(op, left, &right).resize(width))
}

fn permute_twice(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Unary(op @ (UnaryOp::SwapBytes | UnaryOp::ReverseBits), inner) = node else { return None };
    let Node::Unary(inner_op, value) = inner.node() else { return None };
    (op == inner_op).then(|| value.clone())
}
