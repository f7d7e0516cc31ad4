//! Rules for taking values apart, joining them and extending them.

use everypath_arith::BinaryOp::*;

use super::choice::distribute_over_constant_choice;
use super::{Rule, is_never_negative};
use crate::{Bounds, Node, Term};

pub(super) const EXTRACT: &[Rule] = rules![
    extract_of_input,
    extract_of_extract,
    extract_of_concat,
    extract_of_extended,
    extract_of_negation,
    extract_of_shift,
    truncate_promoted_operation,
    distribute_over_constant_choice,
];

pub(super) const CONCAT: &[Rule] = rules![concat_below_zeros, fuse_neighbours, fuse_nested_neighbours];

pub(super) const EXTEND: &[Rule] =
    rules![extend_twice, sign_extend_natural, extend_lossless_truncation, distribute_over_constant_choice];

/// Reads only the bytes that are wanted.
fn extract_of_input(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value, low } = node else { return None };
    let Node::Input { offset, bytes } = value.node() else { return None };
    let needed = (low % 8 + width).div_ceil(8);
    (needed < bytes).then(|| Term::input(offset + low / 8, needed).extract(low % 8, width))
}

fn extract_of_extract(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value, low } = node else { return None };
    let Node::Extract { value, low: inner_low } = value.node() else { return None };
    Some(value.extract(inner_low + low, width))
}

fn extract_of_concat(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value: whole, mut low } = node else { return None };
    let mut value = whole;
    while let Node::Concat(high_part, low_part) = value.node() {
        let split = low_part.width();
        if low >= split {
            (value, low) = (high_part, low - split);
        } else if low + width <= split {
            value = low_part;
        } else {
            return Some(Term::concat(
                &high_part.extract(0, low + width - split),
                &low_part.extract(low, split - low),
            ));
        }
    }
    (value != whole).then(|| value.extract(low, width))
}

fn extract_of_extended(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value, low } = node else { return None };
    match value.node() {
        Node::ZeroExtend(inner) | Node::SignExtend(inner) if low + width <= inner.width() => {
            Some(inner.extract(low, width))
        }
        Node::ZeroExtend(inner) if low >= inner.width() => Some(Term::constant(width, 0)),
        Node::ZeroExtend(inner) => Some(inner.extract(low, inner.width() - low).resize(width)),
        Node::SignExtend(inner) if low == 0 => Some(inner.sign_extend(width)),
        _ => None,
    }
}

fn extract_of_negation(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value, low } = node else { return None };
    let Node::Not(value) = value.node() else { return None };
    Some(value.extract(low, width).inverted())
}

fn extract_of_shift(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value, low } = node else { return None };
    let Node::Binary(op, value, distance) = value.node() else { return None };
    let distance = u32::try_from(distance.as_u128()?).ok()?;
    let low = match op {
        ShiftLeft => low.checked_sub(distance)?,
        LogicalShiftRight | ArithmeticShiftRight if distance <= value.width() - low - width => low + distance,
        _ => return None,
    };
    Some(value.extract(low, width))
}

/// Does arithmetic at the width of its result, where C promoted the operands only to truncate afterwards.
fn truncate_promoted_operation(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Extract { value, low: 0 } = node else { return None };
    let Node::Binary(op @ (Add | Subtract | Multiply | And | Or | Xor), a, b) = value.node() else {
        return None;
    };
    let is_promoted = |operand: &Term| match operand.node() {
        Node::ZeroExtend(inner) | Node::SignExtend(inner) => inner.width() <= width,
        _ => operand.is_constant(),
    };
    (is_promoted(a) && is_promoted(b)).then(|| Term::binary(op, &a.extract(0, width), &b.extract(0, width)))
}

fn concat_below_zeros(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Concat(high, low) = node else { return None };
    match high.node() {
        Node::ZeroExtend(high) => Some(Term::concat(high, low).resize(width)),
        _ => high.is_zero().then(|| low.resize(width)),
    }
}

/// Joins pieces that lie next to each other in one value.
fn fuse_neighbours(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Concat(high, low) = node else { return None };
    fused(high, low)
}

fn fuse_nested_neighbours(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Concat(high, low) = node else { return None };
    if let Node::Concat(middle, rest) = low.node()
        && let Some(top) = fused(high, middle)
    {
        return Some(Term::concat(&top, rest));
    }
    let Node::Concat(rest, middle) = high.node() else { return None };
    Some(Term::concat(rest, &fused(middle, low)?))
}

fn fused(high: &Term, low: &Term) -> Option<Term> {
    let width = high.width() + low.width();
    match (high.node(), low.node()) {
        _ if high.is_constant() && low.is_constant() => Some(Term::concat(high, low)),
        (Node::Input { offset: next, .. }, Node::Input { offset, bytes }) if offset + bytes == next => {
            Some(Term::input(offset, width / 8))
        }
        (Node::Not(high), Node::Not(low)) => Some(fused(high, low)?.inverted()),
        // A piece may have been simplified past recognition, so the neighbour is cut out again to compare.
        (Node::Extract { value, low: start }, _)
            if start >= low.width() && value.extract(start - low.width(), low.width()) == *low =>
        {
            Some(value.extract(start - low.width(), width))
        }
        (_, Node::Extract { value, low: start })
            if start + width <= value.width()
                && value.extract(start + low.width(), high.width()) == *high =>
        {
            Some(value.extract(start, width))
        }
        _ => None,
    }
}

fn extend_twice(node: Node<'_>, width: u32) -> Option<Term> {
    let (Node::ZeroExtend(inner) | Node::SignExtend(inner)) = node else { return None };
    match (node, inner.node()) {
        (_, Node::ZeroExtend(value)) => Some(value.resize(width)),
        (Node::SignExtend(_), Node::SignExtend(value)) => Some(value.sign_extend(width)),
        _ => None,
    }
}

fn sign_extend_natural(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::SignExtend(value) = node else { return None };
    is_never_negative(value).then(|| value.resize(width))
}

/// Extending restores a value that its truncation did not change.
fn extend_lossless_truncation(node: Node<'_>, width: u32) -> Option<Term> {
    let (Node::ZeroExtend(inner) | Node::SignExtend(inner)) = node else { return None };
    let Node::Extract { value, low: 0 } = inner.node() else { return None };
    let (bounds, room) = (value.bounds(), Bounds::unknown(inner.width()));
    match node {
        _ if value.width() > 64 => None,
        Node::ZeroExtend(_) => (bounds.max <= room.max).then(|| value.resize(width)),
        _ => (room.signed_min <= bounds.signed_min && bounds.signed_max <= room.signed_max)
            .then(|| value.sign_extend(width)),
    }
}
