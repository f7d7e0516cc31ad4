//! Java's arithmetic: it wraps, shifts are masked, and conversions to integers saturate.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, FloatRelation};
use everypath_ir::{Operand, Width};

use super::Lowered;
use super::builder::Condition;
use super::flow::Translator;
use crate::descriptor::{self, Kind};

pub fn format_of(kind: Kind) -> Option<FloatFormat> {
    match kind {
        Kind::Float => Some(FloatFormat::Single),
        Kind::Double => Some(FloatFormat::Double),
        _ => None,
    }
}

impl Translator<'_, '_> {
    pub fn arithmetic(&mut self, kind: Kind, op: BinaryOp) -> Lowered {
        use BinaryOp::*;
        let width = kind.width();
        let right = if matches!(op, ShiftLeft | LogicalShiftRight | ArithmeticShiftRight) {
            let count = self.pop(Kind::Int)?;
            let count = self.binary_with(And, 32, count, (width - 1).into());
            self.resize(32, width, count)
        } else {
            self.pop(kind)?
        };
        let left = self.pop(kind)?;
        let result = if let Some(format) = format_of(kind) {
            let op = match op {
                Add => FloatOp::Add,
                Subtract => FloatOp::Subtract,
                Multiply => FloatOp::Multiply,
                SignedDivide => FloatOp::Divide,
                _ => FloatOp::Remainder,
            };
            self.float(op, format, &[left, right])
        } else {
            if matches!(op, SignedDivide | SignedRemainder) {
                let is_zero = self.compared_with(CompareOp::Equal, width, right, 0);
                self.fail_if(is_zero, "throwDivisionByZero", &[])?;
            }
            self.binary(op, width, left, right)
        };
        self.push(kind, result);
        Ok(())
    }

    pub fn negate(&mut self, kind: Kind) -> Lowered {
        let (value, width) = (self.pop(kind)?, kind.width());
        let result = if format_of(kind).is_some() {
            self.binary_with(BinaryOp::Xor, width, value, 1 << (width - 1))
        } else {
            let zero = self.integer(width, 0);
            self.binary(BinaryOp::Subtract, width, zero, value)
        };
        self.push(kind, result);
        Ok(())
    }

    pub fn convert(&mut self, from: Kind, descriptor: &str) -> Lowered {
        let (value, to) = (self.pop(from)?, Kind::of(descriptor));
        let result = match (format_of(from), format_of(to)) {
            (Some(from), Some(to)) => self.float(FloatOp::Convert(to), from, &[value]),
            (Some(format), None) => self.saturate(value, format, to.width()),
            (None, Some(format)) => self.float(FloatOp::FromSigned(from.width() as u8), format, &[value]),
            (None, None) if to == Kind::Long => self.sign_extend(32, 64, value),
            (None, None) => {
                let narrow = self.resize(from.width(), stored_width(descriptor), value);
                self.widen(narrow, descriptor)
            }
        };
        self.push(to, result);
        Ok(())
    }

    /// From a value as memory holds it to one on the stack.
    pub fn widen(&mut self, value: Operand, descriptor: &str) -> Operand {
        match descriptor {
            "B" | "S" => self.sign_extend(stored_width(descriptor), 32, value),
            _ => self.resize(stored_width(descriptor), Kind::of(descriptor).width(), value),
        }
    }

    fn saturate(&mut self, value: Operand, format: FloatFormat, width: Width) -> Operand {
        let (most, limit) = (i64::MAX >> (64 - width), 2f64.powi(i32::from(width) - 1));
        let mut result = self.float(FloatOp::ToSigned(width as u8), format, &[value]);
        for (relation, bound, outcome) in [
            (FloatRelation::GREATER | FloatRelation::EQUAL, limit, most),
            (FloatRelation::LESS, -limit, !most),
            (FloatRelation::UNORDERED, 0.0, 0),
        ] {
            let bound =
                if format == FloatFormat::Single { (bound as f32).to_bits().into() } else { bound.to_bits() };
            let (bound, outcome) = (self.integer(64, bound as i64), self.integer(width, outcome));
            let applies = self.float(FloatOp::Compare(FloatRelation(relation)), format, &[value, bound]);
            result = self.select(width, Condition::Bit(applies), outcome, result);
        }
        result
    }
}

pub fn stored_width(descriptor: &str) -> Width {
    8 * descriptor::bytes(descriptor) as Width
}
