//! The bounds of a result, from those of its operands.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp, mask, sign_extend};

use super::{Bounds, KnownBits};
use crate::{Node, Term};

/// Scanning more of a table than this costs more than the tighter bounds are worth.
const LONGEST_SCAN: usize = 128;

impl Bounds {
    /// The bounds of a node of the given width, when `operand` gives those of its operands.
    #[inline]
    pub fn of<'a>(node: Node<'a>, width: u32, mut operand: impl FnMut(&'a Term) -> Bounds) -> Self {
        let unknown = Self::unknown(width);
        match node {
            _ if width > 64 => unknown,
            Node::Constant(value) => Self::exactly(width, value),
            Node::WideConstant(_) | Node::Input { .. } | Node::Float(..) => unknown,
            Node::Compare(_, a, _) | Node::Overflow(_, a, _) | Node::Extract { value: a, .. }
                if a.width() > 64 =>
            {
                unknown
            }
            Node::Binary(op, a, b) => operand(a).binary(op, operand(b)),
            Node::Compare(op, a, b) => truth(operand(a).compare(op, operand(b))),
            Node::Overflow(op, a, b) => truth(operand(a).overflows(op, operand(b))),
            Node::Unary(op, a) => operand(a).unary(op),
            Node::Ite(condition, then, otherwise) => match operand(condition).single_value() {
                Some(0) => operand(otherwise),
                Some(_) => operand(then),
                None => operand(then).join(operand(otherwise)),
            },
            Node::Lookup(table, index) => {
                let index = operand(index);
                let entries = table.reachable((index.min, index.max));
                let worth_scanning = entries.len() <= LONGEST_SCAN && entries.len() < table.entries().len();
                if worth_scanning { Self::of_values(width, entries) } else { table.bounds() }
            }
            Node::Concat(high, low) => operand(high).concat(operand(low)),
            Node::Extract { value, low } => operand(value).shifted_right(low).truncated(width),
            Node::ZeroExtend(a) => operand(a).zero_extended(width),
            Node::SignExtend(a) => operand(a).sign_extended(width),
            Node::Not(a) => operand(a).inverted(),
        }
    }

    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        let (a, b, width) = (self, other, self.width);
        if let (Some(left), Some(right)) = (a.single_value(), b.single_value()) {
            return Self::exactly(width, op.apply(width, left, right));
        }
        let unknown = Self::unknown(width);
        let with_bits = |zeros, ones| Self { bits: KnownBits { zeros, ones }, ..unknown };
        let power_of_two = b.single_value().filter(|value| value.is_power_of_two());
        let result = match op {
            BinaryOp::Add => a.arithmetic(op, b, sum_bits(width, a.bits, b.bits, 0)),
            BinaryOp::Subtract => a.arithmetic(op, b, sum_bits(width, a.bits, b.inverted().bits, 1)),
            BinaryOp::Multiply => a.arithmetic(op, b, a.product_bits(b)),
            BinaryOp::SignedDivide | BinaryOp::SignedRemainder if a.signed_min < 0 || b.signed_min < 0 => {
                a.signed_division(op, b)
            }
            BinaryOp::UnsignedDivide | BinaryOp::SignedDivide if b.min == 0 => unknown,
            BinaryOp::UnsignedDivide | BinaryOp::SignedDivide => {
                Self { min: a.min / b.max, max: a.max / b.min, ..unknown }
            }
            BinaryOp::UnsignedRemainder | BinaryOp::SignedRemainder => match power_of_two {
                _ if a.max < b.min => a,
                Some(divisor) => a.binary(BinaryOp::And, Self::exactly(width, divisor - 1)),
                None if b.min == 0 => Self { max: a.max, ..unknown },
                None if b.min == b.max && a.min / b.min == a.max / b.min => {
                    Self { min: a.min % b.min, max: a.max % b.min, ..unknown }
                }
                None => Self { max: a.max.min(b.max - 1), ..unknown },
            },
            BinaryOp::And => Self {
                max: a.max.min(b.max),
                ..with_bits(a.bits.zeros | b.bits.zeros, a.bits.ones & b.bits.ones)
            },
            BinaryOp::Or => Self {
                min: a.min.max(b.min),
                max: a.max.saturating_add(b.max).min(unknown.max),
                ..with_bits(a.bits.zeros & b.bits.zeros, a.bits.ones | b.bits.ones)
            },
            BinaryOp::Xor => {
                let (known, value) =
                    (!(a.open_bits() | b.open_bits()) & unknown.max, a.bits.ones ^ b.bits.ones);
                with_bits(!value & known, value & known)
            }
            BinaryOp::ShiftLeft => a.shifted_left(b),
            BinaryOp::LogicalShiftRight => match b.single_value() {
                Some(distance) if distance < width.into() => a.shifted_right(distance as u32),
                _ => {
                    Self { min: op.apply(width, a.min, b.max), max: op.apply(width, a.max, b.min), ..unknown }
                }
            },
            BinaryOp::ArithmeticShiftRight => {
                let (least, most) = (b.min.min(63), b.max.min(63));
                let shift = |bits| if least == most { op.apply(width, bits, least) } else { 0 };
                Self {
                    signed_min: (a.signed_min >> least).min(a.signed_min >> most),
                    signed_max: (a.signed_max >> least).max(a.signed_max >> most),
                    ..with_bits(shift(a.bits.zeros), shift(a.bits.ones))
                }
            }
        };
        result.settled()
    }

    /// The outcome, if it is the same for all values.
    #[inline]
    pub fn compare(self, op: CompareOp, other: Self) -> Option<bool> {
        let (a, b) = (self, other);
        let (always, never) = match op {
            CompareOp::Equal => (
                a.min == b.max && a.max == b.min,
                (a.max < b.min
                    || b.max < a.min
                    || a.signed_max < b.signed_min
                    || b.signed_max < a.signed_min)
                    || (a.bits.zeros & b.bits.ones | a.bits.ones & b.bits.zeros != 0),
            ),
            CompareOp::NotEqual => return a.compare(CompareOp::Equal, b).map(|equal| !equal),
            CompareOp::UnsignedLess => (a.max < b.min, a.min >= b.max),
            CompareOp::UnsignedLessOrEqual => (a.max <= b.min, a.min > b.max),
            CompareOp::SignedLess => (a.signed_max < b.signed_min, a.signed_min >= b.signed_max),
            CompareOp::SignedLessOrEqual => (a.signed_max <= b.signed_min, a.signed_min > b.signed_max),
        };
        (always || never).then_some(always)
    }

    /// The outcome, if it is the same for all values.
    pub fn overflows(self, op: OverflowOp, other: Self) -> Option<bool> {
        let limits = Self::unknown(self.width);
        let ((low, high), (least, most)) = match op {
            OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply => {
                (exact(op.operation(), self.signed(), other.signed()), limits.signed())
            }
            _ => (exact(op.operation(), self.unsigned(), other.unsigned()), limits.unsigned()),
        };
        let (always, never) = (high < least || low > most, least <= low && high <= most);
        (always || never).then_some(always)
    }

    fn unsigned(self) -> (i128, i128) {
        (self.min.into(), self.max.into())
    }

    fn signed(self) -> (i128, i128) {
        (self.signed_min.into(), self.signed_max.into())
    }

    /// Operands whose own bounds hide a contradiction can give one here. Any bounds are then true.
    #[inline]
    fn settled(self) -> Self {
        self.tightened().unwrap_or(Self::unknown(self.width))
    }

    #[inline]
    fn arithmetic(self, op: BinaryOp, other: Self, bits: KnownBits) -> Self {
        Self { bits, ..Self::unknown(self.width) }
            .within(exact(op, self.unsigned(), other.unsigned()))
            .within(exact(op, self.signed(), other.signed()))
    }

    /// Narrows the ranges, given that the value is some integer in the interval, wrapped to the width.
    #[inline]
    fn within(mut self, (low, high): (i128, i128)) -> Self {
        let all = mask(self.width);
        if high == i128::MAX || high.abs_diff(low) > all.into() {
            return self;
        }
        let (first, last) = (low as u64 & all, high as u64 & all);
        if first <= last {
            (self.min, self.max) = (self.min.max(first), self.max.min(last));
        }
        let (first, last) = (sign_extend(self.width, first), sign_extend(self.width, last));
        if first <= last {
            (self.signed_min, self.signed_max) = (self.signed_min.max(first), self.signed_max.min(last));
        }
        self
    }

    fn product_bits(self, other: Self) -> KnownBits {
        let zeros = |bounds: Self| bounds.bits.zeros.trailing_ones();
        let known = |bounds: Self| bounds.open_bits().trailing_zeros();
        let known = low_bits((known(self) + zeros(other)).min(known(other) + zeros(self))) & mask(self.width);
        let product = self.bits.ones.wrapping_mul(other.bits.ones);
        KnownBits { zeros: !product & known, ones: product & known }
    }

    fn signed_division(self, op: BinaryOp, divisor: Self) -> Self {
        let unknown = Self::unknown(self.width);
        let ((low, high), (least, most)) = (self.signed(), divisor.signed());
        if op == BinaryOp::SignedRemainder {
            let limit = if divisor.min == 0 { i128::MAX } else { least.abs().max(most.abs()) - 1 };
            return unknown.within((low.min(0).max(-limit), high.max(0).min(limit)));
        }
        if least > 0 || most < 0 {
            return unknown.within(hull([low / least, low / most, high / least, high / most]));
        }
        let magnitude = low.abs().max(high.abs()).max(1);
        unknown.within((-magnitude, magnitude))
    }

    fn shifted_left(self, distance: Self) -> Self {
        let width = self.width;
        if distance.min >= width.into() {
            return Self::exactly(width, 0);
        }
        let vacated = low_bits(self.bits.zeros.trailing_ones() + distance.min as u32) & mask(width);
        let bits = match distance.single_value() {
            Some(distance) => KnownBits {
                zeros: self.bits.zeros << distance & mask(width) | vacated,
                ones: self.bits.ones << distance & mask(width),
            },
            None => KnownBits { zeros: vacated, ones: 0 },
        };
        let result = Self { bits, ..Self::unknown(width) };
        if distance.max >= width.into() {
            return result;
        }
        let factor = (1 << distance.min, 1 << distance.max);
        result.within(exact(BinaryOp::Multiply, self.unsigned(), factor)).within(exact(
            BinaryOp::Multiply,
            self.signed(),
            factor,
        ))
    }

    fn shifted_right(self, distance: u32) -> Self {
        if distance == 0 {
            return self;
        }
        let all = mask(self.width);
        let bits = KnownBits {
            zeros: self.bits.zeros >> distance | all & !(all >> distance),
            ones: self.bits.ones >> distance,
        };
        Self { bits, min: self.min >> distance, max: self.max >> distance, ..Self::unknown(self.width) }
    }

    fn unary(self, op: UnaryOp) -> Self {
        let (width, unknown) = (self.width, Self::unknown(self.width));
        let apply = |value| op.apply(width, value);
        let (least, most) = (self.bits.ones, !self.bits.zeros & mask(width));
        match op {
            UnaryOp::CountOnes => Self { min: apply(least), max: apply(most), ..unknown },
            UnaryOp::LeadingZeros => Self { min: apply(self.max), max: apply(self.min), ..unknown },
            UnaryOp::TrailingZeros => Self { min: apply(most), max: apply(least), ..unknown },
            UnaryOp::SwapBytes | UnaryOp::ReverseBits => Self {
                bits: KnownBits { zeros: apply(self.bits.zeros), ones: apply(self.bits.ones) },
                ..unknown
            },
        }
        .settled()
    }

    fn concat(self, low: Self) -> Self {
        let join = |high_part: u64, low_part: u64| high_part << low.width | low_part;
        Self {
            width: self.width + low.width,
            bits: KnownBits {
                zeros: join(self.bits.zeros, low.bits.zeros),
                ones: join(self.bits.ones, low.bits.ones),
            },
            min: join(self.min, low.min),
            max: join(self.max, low.max),
            signed_min: join(self.signed_min as u64, low.min) as i64,
            signed_max: join(self.signed_max as u64, low.max) as i64,
        }
    }

    pub fn truncated(self, width: u32) -> Self {
        let bits = KnownBits { zeros: self.bits.zeros & mask(width), ones: self.bits.ones & mask(width) };
        Self { bits, ..Self::unknown(width) }.within(self.unsigned()).within(self.signed()).settled()
    }

    pub fn zero_extended(self, width: u32) -> Self {
        let bits = KnownBits { zeros: self.bits.zeros | mask(width) & !mask(self.width), ..self.bits };
        Self { width, bits, signed_min: self.min as i64, signed_max: self.max as i64, ..self }
    }

    pub fn sign_extended(self, width: u32) -> Self {
        let extend = |value| sign_extend(self.width, value) as u64 & mask(width);
        let bits = KnownBits { zeros: extend(self.bits.zeros), ones: extend(self.bits.ones) };
        Self { width, bits, min: extend(self.min), max: extend(self.max), ..self }
    }
}

#[inline]
fn truth(outcome: Option<bool>) -> Bounds {
    outcome.map_or(Bounds::unknown(1), |outcome| Bounds::exactly(1, outcome.into()))
}

fn low_bits(count: u32) -> u64 {
    1u64.checked_shl(count).unwrap_or(0).wrapping_sub(1)
}

/// The range of a sum, difference or product of unbounded integers. An end that is too large saturates.
#[inline]
fn exact(op: BinaryOp, (a_low, a_high): (i128, i128), (b_low, b_high): (i128, i128)) -> (i128, i128) {
    match op {
        BinaryOp::Add => (a_low + b_low, a_high + b_high),
        BinaryOp::Subtract => (a_low - b_high, a_high - b_low),
        _ => hull(
            [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)]
                .map(|(a, b)| a.saturating_mul(b)),
        ),
    }
}

fn hull([a, b, c, d]: [i128; 4]) -> (i128, i128) {
    (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
}

/// A bit of a sum is known where both operand bits are, and the least and the greatest sum carry alike.
#[inline]
fn sum_bits(width: u32, a: KnownBits, b: KnownBits, carry: u64) -> KnownBits {
    let carries = |left: u64, right: u64| left.wrapping_add(right).wrapping_add(carry) ^ left ^ right;
    let (fewest, most) = (carries(a.ones, b.ones), carries(!a.zeros, !b.zeros));
    let known = (a.zeros | a.ones) & (b.zeros | b.ones) & !(fewest ^ most) & mask(width);
    let sum = a.ones ^ b.ones ^ fewest;
    KnownBits { zeros: !sum & known, ones: sum & known }
}
