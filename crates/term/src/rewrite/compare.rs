//! Rules for comparisons.

use everypath_arith::BinaryOp::{Add, Multiply, Subtract, Xor};
use everypath_arith::CompareOp::{Equal, SignedLess, UnsignedLess};

use super::{Rule, other_summand, without_common_summand, zero};
use crate::{Node, Term};

pub(super) const EQUAL: &[Rule] = rules![
    compare_with_itself,
    compare_one_bit,
    compare_extended,
    solve_for_operand,
    equal_without_common_summand,
    split_equal_concat,
    compare_choice,
    equal_table_entry,
];

pub(super) const LESS: &[Rule] =
    rules![compare_with_itself, compare_one_bit, compare_extended, less_as_zero_test, compare_choice];

/// Scanning more of a table than this for each comparison costs more than it saves.
const LONGEST_SCAN: usize = 1024;

fn compare_with_itself(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(op, left, right) = node else { return None };
    (left == right).then(|| Term::boolean(op == Equal))
}

fn compare_one_bit(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(op, left, right) = node else { return None };
    (left.width() == 1).then(|| match op {
        Equal => left.xor(right).inverted(),
        UnsignedLess => left.inverted().and(right),
        _ => left.and(&right.inverted()),
    })
}

/// Compares values at the width that they had before they were extended.
fn compare_extended(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(op, left, right) = node else { return None };
    let extension = |term: &Term| match term.node() {
        Node::ZeroExtend(inner) => Some((false, inner.width())),
        Node::SignExtend(inner) => Some((true, inner.width())),
        _ => None,
    };
    let (signed, width) = extension(left).max(extension(right))?;
    let narrowed = |term: &Term| match extension(term) {
        Some((kind, _)) => (kind == signed).then(|| term.extract(0, width)),
        None if term.is_constant() => Some(term.extract(0, width)).filter(|narrow| {
            *term == if signed { narrow.sign_extend(term.width()) } else { narrow.resize(term.width()) }
        }),
        None => None,
    };
    let op = if op == SignedLess && !signed { UnsignedLess } else { op };
    Some(Term::compare(op, &narrowed(left)?, &narrowed(right)?))
}

/// Moves an invertible operation from one side of an equation to the constant on the other.
fn solve_for_operand(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(Equal, left, constant) = node else { return None };
    match left.node() {
        _ if !constant.is_constant() => None,
        Node::Not(value) => Some(value.equals(&constant.inverted())),
        Node::Binary(Add, value, offset) if offset.is_constant() => {
            Some(value.equals(&constant.minus(offset)))
        }
        Node::Binary(Xor, value, flips) if flips.is_constant() => Some(value.equals(&constant.xor(flips))),
        Node::Binary(Subtract, from, value) if from.is_constant() => {
            Some(value.equals(&from.minus(constant)))
        }
        Node::Binary(Subtract | Xor, a, b) if constant.is_zero() => Some(a.equals(b)),
        Node::Binary(Multiply, value, factor) => {
            let factor = factor.as_u64().filter(|factor| factor % 2 == 1)?;
            // Each step of Newton's method doubles the number of correct bits, from three.
            let step =
                |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(factor)));
            let solution = constant.as_u64()?.wrapping_mul((0..5).fold(factor, step));
            Some(value.equals(&Term::constant(value.width(), solution)))
        }
        _ => None,
    }
}

/// `a + b == a + c` is `b == c`.
fn equal_without_common_summand(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(Equal, left, right) = node else { return None };
    if let Some(rest) = other_summand(left, right).or_else(|| other_summand(right, left)) {
        return Some(rest.equals(&zero(rest.width())));
    }
    without_common_summand(left, right).map(|(a, b)| a.equals(b))
}

/// Gives each part its own condition, which may then depend on fewer inputs.
fn split_equal_concat(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(Equal, left, constant) = node else { return None };
    let Node::Concat(high, low) = left.node() else { return None };
    constant.is_constant().then(|| {
        high.equals(&constant.extract(low.width(), high.width()))
            .and(&low.equals(&constant.extract(0, low.width())))
    })
}

/// Compares each arm of a choice with a constant, where that decides at least one arm.
fn compare_choice(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(op, left, right) = node else { return None };
    let (choice, constant) = if left.is_constant() { (right, left) } else { (left, right) };
    let Node::Ite(condition, then, otherwise) = choice.node() else { return None };
    let compare =
        |arm| if left.is_constant() { Term::compare(op, left, arm) } else { Term::compare(op, arm, right) };
    (constant.is_constant() && (then.is_constant() || otherwise.is_constant()))
        .then(|| Term::ite(condition, &compare(then), &compare(otherwise)))
}

/// `table[i] == c` is a condition on `i` alone when at most one entry is `c`.
fn equal_table_entry(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(Equal, left, constant) = node else { return None };
    let Node::Lookup(table, index) = left.node() else { return None };
    let (wanted, entries) = (constant.as_u64()?, table.reachable(index.range()));
    let mut places = (index.range().0..=u64::MAX).zip(entries).filter(|&(_, &entry)| entry == wanted);
    if entries.len() > LONGEST_SCAN {
        return None;
    }
    let Some((place, _)) = places.next() else { return Some(Term::boolean(false)) };
    let is_last = place >= table.entries().len() as u64 - 1;
    let place = Term::constant(index.width(), place);
    places.next().is_none().then(|| if is_last { place.at_most(index) } else { index.equals(&place) })
}

/// `x < 1` is `x == 0`, and `0 < x` is `x != 0`.
fn less_as_zero_test(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Compare(UnsignedLess, left, right) = node else { return None };
    if right.as_u128() == Some(1) {
        return Some(left.is_nonzero().inverted());
    }
    left.is_zero().then(|| right.is_nonzero())
}
