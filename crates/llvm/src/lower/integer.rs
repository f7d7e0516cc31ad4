//! Intrinsics on integers, as sequences with no branch.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp};
use everypath_ir::{Op, Operand, Undefined, Width};

use super::builder::Builder;
use super::function::Lowering;
use super::{Lowered, Scalars};
use crate::binding::Value;

impl Lowering<'_> {
    /// `None` if the intrinsic is of another kind.
    pub fn integer_intrinsic(&mut self, call: Value, words: [&str; 3]) -> Option<Lowered<Scalars>> {
        let first = (call.argument_count() > 0).then(|| call.operand(0))?;
        let width = self.layout.lane_width(first.value_type()).ok()?;
        let mut unary =
            |op| self.lanewise(call, |code, [from]| code.compute(|to| Op::Unary { op, width, to, from }));
        Some(match words {
            ["ctpop", ..] => unary(UnaryOp::CountOnes),
            ["ctlz", ..] => unary(UnaryOp::LeadingZeros),
            ["cttz", ..] => unary(UnaryOp::TrailingZeros),
            ["bswap", ..] => unary(UnaryOp::SwapBytes),
            ["bitreverse", ..] => unary(UnaryOp::ReverseBits),
            ["abs", ..] => {
                let undefined = if call.operand(1).small_integer() == Some(1) {
                    self.undefined
                } else {
                    Undefined::Ignored
                };
                self.lanewise(call, |code, [value]| code.absolute(width, undefined, value))
            }
            ["fshl", ..] => {
                self.lanewise(call, |code, operands| code.funnel_shift(BinaryOp::ShiftLeft, width, operands))
            }
            ["fshr", ..] => self.lanewise(call, |code, operands| {
                code.funnel_shift(BinaryOp::LogicalShiftRight, width, operands)
            }),
            ["scmp", ..] => self.three_way(call, CompareOp::SignedLess, width),
            ["ucmp", ..] => self.three_way(call, CompareOp::UnsignedLess, width),
            [name, "with", "overflow"] => self.with_overflow(call, overflow_op(name)?, width),
            [name, "sat", _] => {
                let op = overflow_op(name)?;
                self.lanewise(call, |code, [left, right]| code.saturating(op, width, left, right))
            }
            [name, ..] => {
                let extremum = Extremum::named(name)?;
                self.lanewise(call, |code, [left, right]| code.extremum(extremum, width, left, right))
            }
        })
    }

    fn with_overflow(&mut self, call: Value, op: OverflowOp, width: Width) -> Lowered<Scalars> {
        let mut results =
            self.lanewise(call, |code, [left, right]| code.binary(op.operation(), width, left, right))?;
        results.extend(self.lanewise(call, |code, [left, right]| code.overflows(op, width, left, right))?);
        Ok(results)
    }

    fn three_way(&mut self, call: Value, less: CompareOp, width: Width) -> Lowered<Scalars> {
        let result_width = self.layout.lane_width(call.value_type())?;
        self.lanewise(call, |code, [left, right]| {
            let [above, below] = [(right, left), (left, right)].map(|(low, high)| {
                let holds = code.compare(less, width, low, high);
                code.resize(1, result_width, holds)
            });
            code.binary(BinaryOp::Subtract, result_width, above, below)
        })
    }
}

fn overflow_op(name: &str) -> Option<OverflowOp> {
    Some(match name {
        "sadd" => OverflowOp::SignedAdd,
        "ssub" => OverflowOp::SignedSubtract,
        "smul" => OverflowOp::SignedMultiply,
        "uadd" => OverflowOp::UnsignedAdd,
        "usub" => OverflowOp::UnsignedSubtract,
        "umul" => OverflowOp::UnsignedMultiply,
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub enum Extremum {
    SignedMinimum,
    SignedMaximum,
    UnsignedMinimum,
    UnsignedMaximum,
}

impl Extremum {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "smin" => Self::SignedMinimum,
            "smax" => Self::SignedMaximum,
            "umin" => Self::UnsignedMinimum,
            "umax" => Self::UnsignedMaximum,
            _ => return None,
        })
    }
}

impl Builder<'_> {
    pub fn extremum(&mut self, which: Extremum, width: Width, left: Operand, right: Operand) -> Operand {
        let is_left = match which {
            Extremum::SignedMinimum => self.compare(CompareOp::SignedLess, width, left, right),
            Extremum::SignedMaximum => self.compare(CompareOp::SignedLess, width, right, left),
            Extremum::UnsignedMinimum => self.compare(CompareOp::UnsignedLess, width, left, right),
            Extremum::UnsignedMaximum => self.compare(CompareOp::UnsignedLess, width, right, left),
        };
        self.select(width, is_left, left, right)
    }

    fn absolute(&mut self, width: Width, undefined: Undefined, right: Operand) -> Operand {
        let (op, left) = (OverflowOp::SignedSubtract, self.integer(width, 0));
        let negated = match undefined {
            Undefined::Ignored => self.binary(op.operation(), width, left, right),
            _ => self.compute(|to| Op::Exact { op, width, undefined, to, left, right }),
        };
        let is_negative = self.compare(CompareOp::SignedLess, width, right, left);
        self.select(width, is_negative, negated, right)
    }

    fn saturating(&mut self, op: OverflowOp, width: Width, left: Operand, right: Operand) -> Operand {
        let limit = match op {
            OverflowOp::UnsignedSubtract => self.integer(width, 0),
            OverflowOp::UnsignedAdd | OverflowOp::UnsignedMultiply => self.integer(width, -1),
            // A signed sum or difference can only overflow on the side of its first operand.
            _ => {
                let sign =
                    self.binary_with(BinaryOp::ArithmeticShiftRight, width, left, i64::from(width) - 1);
                let largest = self.bits(width, |bit| bit < width - 1);
                self.binary(BinaryOp::Xor, width, sign, largest)
            }
        };
        let (wrapped, overflows) =
            (self.binary(op.operation(), width, left, right), self.overflows(op, width, left, right));
        self.select(width, overflows, limit, wrapped)
    }

    pub fn funnel_shift(
        &mut self,
        direction: BinaryOp,
        width: Width,
        [high, low, amount]: [Operand; 3],
    ) -> Operand {
        let bits = i64::from(width);
        let amount = match width.is_power_of_two() {
            true => self.binary_with(BinaryOp::And, width, amount, bits - 1),
            false => self.binary_with(BinaryOp::UnsignedRemainder, width, amount, bits),
        };
        // A shift by the whole width gives zero, which is right for an amount of zero.
        let whole = self.integer(width, bits);
        let rest = self.binary(BinaryOp::Subtract, width, whole, amount);
        let (up, down) = if direction == BinaryOp::ShiftLeft { (amount, rest) } else { (rest, amount) };
        let high = self.binary(BinaryOp::ShiftLeft, width, high, up);
        let low = self.binary(BinaryOp::LogicalShiftRight, width, low, down);
        self.binary(BinaryOp::Or, width, high, low)
    }
}
