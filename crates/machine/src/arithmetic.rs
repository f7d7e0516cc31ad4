//! Operations on values in their general form: what each does to unset bits, poison and origins.
//!
//! A result's bit counts as unset only if an unset bit could change it, as far as that is cheap to tell. So
//! masking a bit-field out of a partly set word is harmless.

use everypath_arith::{BinaryOp, CompareOp};
use everypath_term::Term;

use crate::value::{Origin, POISON_WIDTH, Parts, Value, or_zero, union};

pub fn binary(op: BinaryOp, width: u32, left: &Value, right: &Value) -> Value {
    if left.is_plain() && right.is_plain() {
        return Value::from_term(Term::binary(op, &left.bits(width), &right.bits(width)));
    }
    let (left, right) = (left.parts(width), right.parts(width));
    let unset =
        (left.unset.is_some() || right.unset.is_some()).then(|| unset_after(op, width, &left, &right));
    Value::from_parts(Parts {
        bits: Term::binary(op, &left.bits, &right.bits),
        unset,
        poison: union(left.poison, right.poison),
        origin: Origin::after(op, left.origin, right.origin),
    })
}

fn unset_after(op: BinaryOp, width: u32, left: &Parts, right: &Parts) -> Term {
    let (left_unset, right_unset) = (or_zero(width, left.unset.clone()), or_zero(width, right.unset.clone()));
    let either = left_unset.or(&right_unset);
    let upwards = |mask: &Term| mask.or(&Term::constant(width, 0).minus(mask));
    match op {
        BinaryOp::And => either.and(&left.bits.or(&left_unset)).and(&right.bits.or(&right_unset)),
        BinaryOp::Or => {
            either.and(&left.bits.inverted().or(&left_unset)).and(&right.bits.inverted().or(&right_unset))
        }
        BinaryOp::Xor => either,
        BinaryOp::Add | BinaryOp::Subtract => upwards(&either),
        // A factor's low zeros move the other's unset bits up, and a factor of zero removes them.
        BinaryOp::Multiply => {
            let scaled = |mask: &Term, factor: Term| upwards(&Term::binary(op, mask, &factor));
            scaled(&left_unset, right.bits.or(&right_unset))
                .or(&scaled(&right_unset, left.bits.or(&left_unset)))
        }
        BinaryOp::ShiftLeft | BinaryOp::LogicalShiftRight | BinaryOp::ArithmeticShiftRight => {
            Term::binary(op, &left_unset, &right.bits).or(&right_unset.is_nonzero().sign_extend(width))
        }
        _ => either.is_nonzero().sign_extend(width),
    }
}

pub fn compare(op: CompareOp, width: u32, left: &Value, right: &Value) -> Value {
    if left.is_plain() && right.is_plain() {
        return Value::from_term(Term::compare(op, &left.bits(width), &right.bits(width)));
    }
    let (left, right) = (left.parts(width), right.parts(width));
    let unset =
        (left.unset.is_some() || right.unset.is_some()).then(|| is_undecided(op, width, &left, &right));
    let bits = Term::compare(op, &left.bits, &right.bits);
    Value::from_parts(Parts { bits, unset, poison: union(left.poison, right.poison), origin: Origin::None })
}

fn is_undecided(op: CompareOp, width: u32, left: &Parts, right: &Parts) -> Term {
    let (left_unset, right_unset) = (or_zero(width, left.unset.clone()), or_zero(width, right.unset.clone()));
    if matches!(op, CompareOp::Equal | CompareOp::NotEqual) {
        let either = left_unset.or(&right_unset);
        let surely_differ = left.bits.xor(&right.bits).and(&either.inverted()).is_nonzero();
        return either.is_nonzero().and(&surely_differ.inverted());
    }
    let sign = match op {
        CompareOp::SignedLess | CompareOp::SignedLessOrEqual => sign_bit(width),
        _ => Term::constant(width, 0),
    };
    let least = |bits: &Term, unset: &Term| bits.and(&unset.inverted()).or(&unset.and(&sign));
    let most = |bits: &Term, unset: &Term| bits.and(&unset.inverted()).or(&unset.and(&sign.inverted()));
    let at_best = Term::compare(op, &least(&left.bits, &left_unset), &most(&right.bits, &right_unset));
    let at_worst = Term::compare(op, &most(&left.bits, &left_unset), &least(&right.bits, &right_unset));
    left_unset.or(&right_unset).is_nonzero().and(&at_best.xor(&at_worst))
}

/// An operation whose whole result is unset if any bit of an operand is.
pub fn opaque(operands: &[Value], width: u32, apply: impl FnOnce(&[Term]) -> Term) -> Value {
    let bits: smallvec::SmallVec<[Term; 3]> = operands.iter().map(|operand| operand.bits(width)).collect();
    let mut result = Parts::plain(apply(&bits));
    for operand in operands.iter().filter(|operand| !operand.is_plain()).map(|operand| operand.parts(width)) {
        let unset = operand.any_unset().map(|any| any.sign_extend(result.bits.width()));
        result.unset = union(result.unset, unset);
        result.poison = union(result.poison, operand.poison);
    }
    Value::from_parts(result)
}

pub fn select(width: u32, condition: &Value, then: &Value, otherwise: &Value) -> Value {
    let chosen = Value::select(width, &condition.bits(1), then, otherwise);
    if condition.is_plain() {
        return chosen;
    }
    let (condition, mut chosen) = (condition.parts(1), chosen.parts(width));
    if let Some(undecided) = condition.unset {
        let (then, otherwise) = (then.parts(width), otherwise.parts(width));
        let differing = union(Some(then.bits.xor(&otherwise.bits)), union(then.unset, otherwise.unset));
        chosen.unset = union(chosen.unset, differing.map(|mask| mask.and(&undecided.sign_extend(width))));
    }
    chosen.poison = union(chosen.poison, condition.poison);
    Value::from_parts(chosen)
}

/// `base + index * scale`, with the origin of `base`.
pub fn offset(width: u32, base: &Value, index: &Value, index_width: u32, scale: u32) -> Value {
    let (base, index) = (base.parts(width), index.parts(index_width));
    let steps = if index_width < width { index.bits.sign_extend(width) } else { index.bits.resize(width) };
    let distance = Term::binary(BinaryOp::Multiply, &steps, &Term::constant(width, scale.into()));
    Value::from_parts(Parts {
        bits: base.bits.plus(&distance),
        unset: union(base.unset, index.any_unset().map(|any| any.sign_extend(width))),
        poison: union(base.poison, index.poison),
        origin: base.origin,
    })
}

pub fn poisoned(value: Value, width: u32, when: &Term, cause: u64) -> Value {
    if when.is_zero() {
        return value;
    }
    let mut parts = value.parts(width);
    let added = when.sign_extend(POISON_WIDTH).and(&Term::constant(POISON_WIDTH, cause));
    parts.poison = union(parts.poison, Some(added));
    Value::from_parts(parts)
}

/// Narrows the condition for a bug to operands that are fully set, since unset ones trigger no other bug.
pub fn when_set(bad: Term, width: u32, operands: [&Value; 2]) -> Term {
    let unset = operands.into_iter().filter(|operand| !operand.is_plain());
    unset
        .filter_map(|operand| operand.parts(width).any_unset())
        .fold(bad, |bad, any| bad.and(&any.inverted()))
}

pub fn sign_bit(width: u32) -> Term {
    Term::binary(BinaryOp::ShiftLeft, &Term::constant(width, 1), &Term::constant(width, (width - 1).into()))
}
