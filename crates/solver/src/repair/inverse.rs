//! Which operand of a step to change, and to what, so that the step takes a wanted value.
//!
//! These are guesses. A wrong one costs a move, and nothing else.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, UnaryOp, mask, sign_extend};
use everypath_term::Node;

use super::Search;
use crate::tape::Step;
use crate::value_set::Reading;

impl Search<'_> {
    pub(super) fn descend(&mut self, step: &Step<'_>, target: u64) -> (usize, u64) {
        let values = step.operands.map(|operand| self.values[operand as usize]);
        let side = self.choose_operand(step, values, target);
        let (own, other) = (values[side], values[usize::from(side == 0)]);
        let own_width = step.term.operands()[side].width();
        let value = match step.node {
            Node::Binary(op, ..) => self.invert_binary(op, step.width, side, own, other, target),
            Node::Compare(op, ..) => self.invert_comparison(op, own_width, side, other, target != 0),
            Node::Overflow(..) if target == 0 => {
                (sign_extend(own_width, own) >> self.random.u32(..own_width)) as u64
            }
            Node::Overflow(..) => {
                [mask(own_width) >> 1, 1 << (own_width - 1), u64::MAX][self.random.usize(..3)]
            }
            Node::Unary(op, _) => self.invert_unary(op, step.width, target),
            Node::Float(op, format, _) => self.invert_float(op, format, side, values, target),
            Node::Ite(..) if side == 0 => own ^ 1,
            Node::Lookup(table, _) => {
                let places = (0..).zip(table.entries()).take(1 << 12).filter(|&(_, &entry)| entry == target);
                let places: Vec<u64> = places.map(|(place, _)| place).collect();
                self.random.choice(places).unwrap_or_else(|| self.random.u64(..table.entries().len() as u64))
            }
            Node::Concat(_, low) if side == 0 => target >> low.width(),
            Node::Extract { low, .. } => own & !(mask(step.width) << low) | target << low,
            Node::Not(_) => !target,
            _ => target,
        };
        (side, value)
    }

    fn choose_operand(&mut self, step: &Step<'_>, values: [u64; 3], target: u64) -> usize {
        let operands = step.term.operands();
        let [a, b, _] = values;
        // Whether each of the first two operands stands in the way, whatever the other becomes.
        let blocks = match step.node {
            Node::Ite(..) => {
                let (taken, untaken) = if a != 0 { (1, 2) } else { (2, 1) };
                let switches = operands[taken].is_constant()
                    || self.random.u8(..3) <= u8::from(values[untaken] == target);
                return if switches { 0 } else { taken };
            }
            Node::Binary(BinaryOp::And, ..) => [a & target != target, b & target != target],
            Node::Binary(BinaryOp::Or, ..) => [a | target != target, b | target != target],
            Node::Concat(_, low) => [a != target >> low.width(), b != target & mask(low.width())],
            _ => [false; 2],
        };
        let first = match blocks {
            [true, false] => 0,
            [false, true] => 1,
            _ => self.random.usize(..operands.len()),
        };
        (first..operands.len()).chain(0..first).find(|&side| !operands[side].is_constant()).unwrap_or(0)
    }

    fn invert_binary(
        &mut self,
        op: BinaryOp,
        width: u32,
        side: usize,
        own: u64,
        other: u64,
        target: u64,
    ) -> u64 {
        let shift = |op: BinaryOp, value| op.apply(width, value, other);
        match (op, side) {
            (BinaryOp::Add, _) => target.wrapping_sub(other),
            (BinaryOp::Subtract, 0) => target.wrapping_add(other),
            (BinaryOp::Subtract, _) => other.wrapping_sub(target),
            (BinaryOp::Xor, _) => target ^ other,
            (BinaryOp::And, _) => own & !other | target,
            (BinaryOp::Or, _) => (own | !other) & target,
            (BinaryOp::Multiply, _) if other == 0 => self.any_value(width),
            (BinaryOp::Multiply, _) => {
                let quotient = BinaryOp::SignedDivide.apply(width, target, other);
                if op.apply(width, quotient, other) == target || self.random.u8(..3) == 0 {
                    return quotient.wrapping_add(self.slack() % 2);
                }
                let odd = other >> other.trailing_zeros();
                let newton =
                    |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(odd)));
                (target >> other.trailing_zeros()).wrapping_mul((0..5).fold(odd, newton))
            }
            (BinaryOp::UnsignedDivide | BinaryOp::SignedDivide, 0) => target.wrapping_mul(other),
            (BinaryOp::UnsignedDivide | BinaryOp::SignedDivide, _) => op.apply(width, other, target),
            (BinaryOp::UnsignedRemainder | BinaryOp::SignedRemainder, 0) => {
                let multiple = own.wrapping_sub(op.apply(width, own, other));
                let turns = if self.random.bool() { 0 } else { self.random.u64(..4) };
                multiple.wrapping_add(target).wrapping_add(other.wrapping_mul(turns))
            }
            (BinaryOp::UnsignedRemainder | BinaryOp::SignedRemainder, _) => other.wrapping_sub(target),
            (BinaryOp::ShiftLeft, 0) => {
                shift(BinaryOp::LogicalShiftRight, target)
                    | own & !shift(BinaryOp::LogicalShiftRight, mask(width))
            }
            (_, 0) => {
                let lost = if self.random.bool() { own } else { self.random.u64(..) };
                shift(BinaryOp::ShiftLeft, target) | lost & !shift(BinaryOp::ShiftLeft, mask(width))
            }
            _ => (0..=width.into())
                .find(|&distance| op.apply(width, other, distance) == target)
                .unwrap_or_else(|| self.random.u32(..width).into()),
        }
    }

    fn invert_comparison(&mut self, op: CompareOp, width: u32, side: usize, other: u64, holds: bool) -> u64 {
        let distance = if self.random.bool() { 0 } else { self.any_value(width.min(12)) };
        if op == CompareOp::Equal {
            return if holds { other } else { other.wrapping_add(1 + distance) };
        }
        let reading = if op == CompareOp::SignedLess { Reading::Signed } else { Reading::Unsigned };
        let (other, (least, most)) = (reading.integer(width, other), reading.limits(width));
        let distance = i128::from(distance) + i128::from(holds);
        (if holds == (side == 0) { other - distance } else { other + distance }).clamp(least, most) as u64
    }

    fn invert_unary(&mut self, op: UnaryOp, width: u32, target: u64) -> u64 {
        let shifted = |op: BinaryOp, value| op.apply(width, value, target);
        match op {
            UnaryOp::CountOnes => !shifted(BinaryOp::ShiftLeft, mask(width)),
            UnaryOp::LeadingZeros => shifted(BinaryOp::LogicalShiftRight, 1 << (width - 1)),
            UnaryOp::TrailingZeros => shifted(BinaryOp::ShiftLeft, 1),
            UnaryOp::SwapBytes | UnaryOp::ReverseBits => op.apply(width, target),
        }
    }

    fn invert_float(
        &mut self,
        op: FloatOp,
        format: FloatFormat,
        side: usize,
        values: [u64; 3],
        target: u64,
    ) -> u64 {
        let other = values[usize::from(side == 0)];
        let apply = |op: FloatOp, format, a: u64, b: u64| op.apply(format, [a.into(), b.into(), 0]) as u64;
        let exact = match (op, side) {
            (FloatOp::FromSigned(width), _) => return apply(FloatOp::ToSigned(width), format, target, 0),
            (FloatOp::FromUnsigned(width), _) => return apply(FloatOp::ToUnsigned(width), format, target, 0),
            (FloatOp::Compare(_), _) => {
                let gives_target = |&own: &u64| {
                    target
                        == if side == 0 {
                            apply(op, format, own, other)
                        } else {
                            apply(op, format, other, own)
                        }
                };
                let nearby = [FloatOp::Add, FloatOp::Subtract]
                    .map(|op| apply(op, format, other, self.any_float(format)));
                let mut candidates =
                    [nearby[0], nearby[1], other, other.wrapping_add(1), self.any_float(format)];
                self.random.shuffle(&mut candidates[..]);
                return candidates.into_iter().find(gives_target).unwrap_or(candidates[0]);
            }
            _ if self.random.u8(..4) == 0 => return self.any_float(format),
            (FloatOp::Add, _) => apply(FloatOp::Subtract, format, target, other),
            (FloatOp::Subtract, 0) => apply(FloatOp::Add, format, target, other),
            (FloatOp::Multiply, _) => apply(FloatOp::Divide, format, target, other),
            (FloatOp::Divide, 0) => apply(FloatOp::Multiply, format, target, other),
            (FloatOp::Subtract | FloatOp::Divide, _) => apply(op, format, other, target),
            (FloatOp::SquareRoot, _) => apply(FloatOp::Multiply, format, target, target),
            (FloatOp::Convert(result), _) => apply(FloatOp::Convert(format), result, target, 0),
            (FloatOp::ToSigned(width), _) => apply(FloatOp::FromSigned(width), format, target, 0),
            (FloatOp::ToUnsigned(width), _) => apply(FloatOp::FromUnsigned(width), format, target, 0),
            _ => target,
        };
        // Rounding may have put the value that works next to the one computed.
        if self.random.u8(..3) == 0 { exact.wrapping_add(self.random.i64(-1..=1) as u64) } else { exact }
    }

    fn any_float(&mut self, format: FloatFormat) -> u64 {
        let magnitude = match self.random.u8(..8) {
            0 => [0.0, f64::INFINITY, f64::NAN, f64::MAX, f32::MAX.into()][self.random.usize(..5)],
            1 => return self.random.u64(..) & mask(format.width()),
            2 | 3 => 2f64.powi(self.random.i32(-8..72)),
            4 => f64::from(self.random.u8(..)) / 16.0,
            _ => self.random.u8(1..10).into(),
        };
        let value = if self.random.u8(..4) == 0 { -magnitude } else { magnitude };
        FloatOp::Convert(format).apply(FloatFormat::Double, [value.to_bits().into(), 0, 0]) as u64
    }
}
