//! The operators, and their meaning on constants.

use std::fmt;

use everypath_arith::{
    BigUint, BinaryOp, CompareOp, FloatFormat, FloatOp, OverflowOp, UnaryOp, mask, mask_wide, sign_extend,
    sign_extend_wide, wrap_wide,
};
use smallvec::SmallVec;

use crate::{Table, Term};

/// A view of a term's operator and operands.
///
/// In a built term a constant is the right operand of a commutative operator, and `x - c` is `x + (-c)`.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Constant(u64),
    /// A constant of more than 64 bits.
    WideConstant(&'a BigUint),
    /// Little-endian.
    Input {
        offset: u32,
        bytes: u32,
    },
    Binary(BinaryOp, &'a Term, &'a Term),
    /// Only `Equal`, `UnsignedLess` and `SignedLess` occur: `a <= b` is built as `Not(b < a)`.
    Compare(CompareOp, &'a Term, &'a Term),
    Overflow(OverflowOp, &'a Term, &'a Term),
    Unary(UnaryOp, &'a Term),
    Float(FloatOp, FloatFormat, &'a [Term]),
    /// The condition, the value if it holds, and the value otherwise.
    Ite(&'a Term, &'a Term, &'a Term),
    Lookup(&'a Table, &'a Term),
    /// The high part, then the low part.
    Concat(&'a Term, &'a Term),
    Extract {
        value: &'a Term,
        low: u32,
    },
    ZeroExtend(&'a Term),
    SignExtend(&'a Term),
    /// Flips every bit.
    Not(&'a Term),
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(crate) fn operands(self) -> SmallVec<[&'a Term; 3]> {
        let (terms, count) = match self {
            Self::Constant(_) | Self::WideConstant(_) | Self::Input { .. } => return SmallVec::new(),
            Self::Binary(_, a, b) | Self::Compare(_, a, b) | Self::Overflow(_, a, b) | Self::Concat(a, b) => {
                ([a, b, b], 2)
            }
            Self::Unary(_, a) | Self::Lookup(_, a) | Self::Extract { value: a, .. } => ([a; 3], 1),
            Self::ZeroExtend(a) | Self::SignExtend(a) | Self::Not(a) => ([a; 3], 1),
            Self::Float(_, _, operands) => return operands.iter().collect(),
            Self::Ite(a, b, c) => ([a, b, c], 3),
        };
        SmallVec::from_buf_and_len(terms, count)
    }

    /// The same operator on other operands.
    pub(crate) fn with_operands(self, operands: &'a [Term]) -> Self {
        match self {
            Self::Constant(_) | Self::WideConstant(_) | Self::Input { .. } => self,
            Self::Binary(op, ..) => Self::Binary(op, &operands[0], &operands[1]),
            Self::Compare(op, ..) => Self::Compare(op, &operands[0], &operands[1]),
            Self::Overflow(op, ..) => Self::Overflow(op, &operands[0], &operands[1]),
            Self::Unary(op, _) => Self::Unary(op, &operands[0]),
            Self::Float(op, format, _) => Self::Float(op, format, operands),
            Self::Ite(..) => Self::Ite(&operands[0], &operands[1], &operands[2]),
            Self::Lookup(table, _) => Self::Lookup(table, &operands[0]),
            Self::Concat(..) => Self::Concat(&operands[0], &operands[1]),
            Self::Extract { low, .. } => Self::Extract { value: &operands[0], low },
            Self::ZeroExtend(_) => Self::ZeroExtend(&operands[0]),
            Self::SignExtend(_) => Self::SignExtend(&operands[0]),
            Self::Not(_) => Self::Not(&operands[0]),
        }
    }

    /// The result when it and all operands have at most 64 bits. Inputs are read from `input`, and `value`
    /// gives the value of an operand from its position or from itself.
    #[inline(always)]
    pub fn apply(self, width: u32, input: &[u8], mut value: impl FnMut(usize, &'a Term) -> u64) -> u64 {
        match self {
            Self::Constant(value) => value,
            Self::WideConstant(value) => low_limb(value),
            Self::Input { offset, bytes } => {
                present(input, offset, bytes).iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
            }
            Self::Binary(op, a, b) => op.apply(width, value(0, a), value(1, b)),
            Self::Compare(op, a, b) => op.apply(a.width(), value(0, a), value(1, b)).into(),
            Self::Overflow(op, a, b) => op.apply(a.width(), value(0, a), value(1, b)).into(),
            Self::Unary(op, a) => op.apply(width, value(0, a)),
            Self::Float(op, format, operands) => {
                let bits =
                    std::array::from_fn(|index| operands.get(index).map_or(0, |a| value(index, a).into()));
                op.apply(format, bits) as u64
            }
            Self::Ite(condition, then, otherwise) => {
                if value(0, condition) != 0 {
                    value(1, then)
                } else {
                    value(2, otherwise)
                }
            }
            Self::Lookup(table, index) => table.get(value(0, index)),
            Self::Concat(high, low) => value(0, high) << low.width() | value(1, low),
            Self::Extract { value: a, low } => value(0, a) >> low & mask(width),
            Self::ZeroExtend(a) => value(0, a),
            Self::SignExtend(a) => sign_extend(a.width(), value(0, a)) as u64 & mask(width),
            Self::Not(a) => !value(0, a) & mask(width),
        }
    }

    /// As [`Self::apply`], for any widths.
    pub fn apply_wide(self, width: u32, input: &[u8], value: impl Fn(&'a Term) -> BigUint) -> BigUint {
        match self {
            Self::Constant(value) => value.into(),
            Self::WideConstant(value) => value.clone(),
            Self::Input { offset, bytes } => BigUint::from_bytes_le(present(input, offset, bytes)),
            Self::Binary(op, a, b) => op.apply_wide(width, &value(a), &value(b)),
            Self::Compare(op, a, b) => op.apply_wide(a.width(), &value(a), &value(b)).into(),
            Self::Overflow(op, a, b) => op.apply_wide(a.width(), &value(a), &value(b)).into(),
            Self::Unary(op, a) => op.apply_wide(width, &value(a)),
            Self::Float(op, format, operands) => {
                let bits =
                    |index| operands.get(index).and_then(|a| u128::try_from(value(a)).ok()).unwrap_or(0);
                op.apply(format, std::array::from_fn(bits)).into()
            }
            Self::Ite(condition, then, otherwise) => {
                value(if value(condition).bit(0) { then } else { otherwise })
            }
            Self::Lookup(table, index) => table.get(u64::try_from(value(index)).unwrap_or(u64::MAX)).into(),
            Self::Concat(high, low) => value(high) << low.width() | value(low),
            Self::Extract { value: a, low } => value(a) >> low & mask_wide(width),
            Self::ZeroExtend(a) => value(a),
            Self::SignExtend(a) => wrap_wide(width, &sign_extend_wide(a.width(), &value(a))),
            Self::Not(a) => value(a) ^ mask_wide(width),
        }
    }
}

/// The part of an input that the byte string reaches.
#[inline(always)]
fn present(input: &[u8], offset: u32, bytes: u32) -> &[u8] {
    let rest = input.get(offset as usize..).unwrap_or_default();
    &rest[..rest.len().min(bytes as usize)]
}

pub(crate) fn low_limb(value: &BigUint) -> u64 {
    value.iter_u64_digits().next().unwrap_or(0)
}

/// A node without its operands, as it is stored.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Constant(u64),
    Wide(Box<BigUint>),
    Input(u32),
    Binary(BinaryOp),
    Compare(CompareOp),
    Overflow(OverflowOp),
    Unary(UnaryOp),
    Float(FloatOp, FloatFormat),
    Ite,
    Lookup(Table),
    Concat,
    Extract(u32),
    ZeroExtend,
    SignExtend,
}

impl Operator {
    #[inline]
    pub(crate) fn of(node: Node<'_>) -> Self {
        match node {
            Node::Constant(value) => Self::Constant(value),
            Node::WideConstant(value) => Self::Wide(Box::new(value.clone())),
            Node::Input { offset, .. } => Self::Input(offset),
            Node::Binary(op, ..) => Self::Binary(op),
            Node::Compare(op, ..) => Self::Compare(op),
            Node::Overflow(op, ..) => Self::Overflow(op),
            Node::Unary(op, _) => Self::Unary(op),
            Node::Float(op, format, _) => Self::Float(op, format),
            Node::Ite(..) => Self::Ite,
            Node::Lookup(table, _) => Self::Lookup(table.clone()),
            Node::Concat(..) => Self::Concat,
            Node::Extract { low, .. } => Self::Extract(low),
            Node::ZeroExtend(_) => Self::ZeroExtend,
            Node::SignExtend(_) => Self::SignExtend,
            Node::Not(_) => unreachable!("a negation is a mark on the pointer, and is never stored"),
        }
    }

    #[inline(always)]
    pub(crate) fn view<'a>(&'a self, width: u32, operands: &'a [Term; 3]) -> Node<'a> {
        let [a, b, c] = operands;
        match *self {
            Self::Constant(value) => Node::Constant(value),
            Self::Wide(ref value) => Node::WideConstant(value),
            Self::Input(offset) => Node::Input { offset, bytes: width / 8 },
            Self::Binary(op) => Node::Binary(op, a, b),
            Self::Compare(op) => Node::Compare(op, a, b),
            Self::Overflow(op) => Node::Overflow(op, a, b),
            Self::Unary(op) => Node::Unary(op, a),
            Self::Float(op, format) => Node::Float(op, format, &operands[..op.arity()]),
            Self::Ite => Node::Ite(a, b, c),
            Self::Lookup(ref table) => Node::Lookup(table, a),
            Self::Concat => Node::Concat(a, b),
            Self::Extract(low) => Node::Extract { value: a, low },
            Self::ZeroExtend => Node::ZeroExtend(a),
            Self::SignExtend => Node::SignExtend(a),
        }
    }

    #[inline]
    pub(crate) fn arity(&self) -> usize {
        match self {
            Self::Constant(_) | Self::Wide(_) | Self::Input(_) => 0,
            Self::Unary(_) | Self::Lookup(_) | Self::Extract(_) | Self::ZeroExtend | Self::SignExtend => 1,
            Self::Binary(_) | Self::Compare(_) | Self::Overflow(_) | Self::Concat => 2,
            Self::Ite => 3,
            Self::Float(op, _) => op.arity(),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LARGEST_SHOWN: u32 = 200;
        match self.node() {
            Node::Constant(value) => write!(formatter, "{value}")?,
            node if self.tree_size() <= LARGEST_SHOWN => write!(formatter, "{node:?}")?,
            _ => write!(formatter, "Large({:016x})", self.structural_hash())?,
        }
        write!(formatter, ":{}", self.width())
    }
}
