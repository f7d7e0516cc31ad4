//! Float instructions and intrinsics.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, FloatRelation, Rounding};
use everypath_ir::{Op, Operand, Width};
use smallvec::smallvec;

use super::builder::Builder;
use super::function::Lowering;
use super::layout::float_format;
use super::{Lowered, Scalars, unsupported};
use crate::binding::Value;
use crate::target::Family;

/// The functions that the machine computes on `float` and `double`.
const LIBM: [&str; 19] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10",
    "log", "log2", "log10", "pow", "powi", "ldexp",
];
/// The functions whose second result the C library returns through a pointer.
const TWO_RESULTS: [&str; 2] = ["frexp", "modf"];

/// Whether an intrinsic, named by what follows `llvm.`, becomes a call into the runtime.
pub fn calls_runtime(intrinsic: &str) -> bool {
    let (name, types) = intrinsic.split_once('.').unwrap_or_default();
    TWO_RESULTS.contains(&name) || LIBM.contains(&name) && (types.contains("f80") || types.contains("f128"))
}

impl Lowering<'_> {
    /// An operation on `N` operands, in the format of the first.
    pub fn float<const N: usize>(&mut self, value: Value, op: FloatOp) -> Lowered<Scalars> {
        let format = float_format(value.operand(0).value_type())?;
        self.lanewise::<N>(value, |code, operands| code.float(op, format, &operands))
    }

    pub fn integer_to_float(&mut self, value: Value, op: fn(u8) -> FloatOp) -> Lowered<Scalars> {
        let (op, format) = (op(self.convertible_width(value.operand(0))?), float_format(value.value_type())?);
        self.lanewise(value, |code, [integer]| code.float(op, format, &[integer]))
    }

    pub fn convertible_width(&self, integer: Value) -> Lowered<u8> {
        match self.layout.lane_width(integer.value_type())? {
            width @ ..=128 => Ok(width as u8),
            _ => unsupported("a conversion between a float and an integer of more than 128 bits"),
        }
    }

    pub fn negate_float(&mut self, value: Value) -> Lowered<Scalars> {
        let width = float_format(value.value_type())?.width() as Width;
        let sign = self.code.sign_bit(width);
        self.lanewise(value, |code, [bits]| code.binary(BinaryOp::Xor, width, bits, sign))
    }

    /// `None` if the intrinsic is of another kind.
    pub fn float_intrinsic(&mut self, call: Value, words: [&str; 3]) -> Option<Lowered<Scalars>> {
        let first = (call.argument_count() > 0).then(|| call.operand(0))?;
        let format = float_format(first.value_type()).ok()?;
        let width = format.width() as Width;
        let mut round = |rounding| self.float::<1>(call, FloatOp::RoundToIntegral(rounding));
        Some(match words {
            ["floor", ..] => round(Rounding::Down),
            ["ceil", ..] => round(Rounding::Up),
            ["trunc", ..] => round(Rounding::TowardZero),
            ["round", ..] => round(Rounding::NearestTiesAway),
            ["rint" | "nearbyint" | "roundeven", ..] => round(Rounding::NearestTiesEven),
            ["lround" | "llround", ..] => self.round_to_integer(call, format, Rounding::NearestTiesAway),
            ["lrint" | "llrint", ..] => self.round_to_integer(call, format, Rounding::NearestTiesEven),
            ["fptosi", "sat", _] => self.saturate(call, format, FloatOp::ToSigned),
            ["fptoui", "sat", _] => self.saturate(call, format, FloatOp::ToUnsigned),
            ["sqrt", ..] => self.float::<1>(call, FloatOp::SquareRoot),
            ["fma", ..] => self.float::<3>(call, FloatOp::MultiplyAdd),
            ["minnum", ..] => self.float::<2>(call, FloatOp::Minimum),
            ["maxnum", ..] => self.float::<2>(call, FloatOp::Maximum),
            ["minimum", ..] => {
                self.lanewise(call, |code, [a, b]| code.strict_extremum(FloatOp::Minimum, format, a, b))
            }
            ["maximum", ..] => {
                self.lanewise(call, |code, [a, b]| code.strict_extremum(FloatOp::Maximum, format, a, b))
            }
            ["canonicalize", ..] => self.scalars(first),
            ["fmuladd", ..] => self.lanewise(call, |code, [left, right, addend]| {
                let product = code.float(FloatOp::Multiply, format, &[left, right]);
                code.float(FloatOp::Add, format, &[product, addend])
            }),
            ["fabs", ..] => self.lanewise(call, |code, [value]| code.magnitude(width, value)),
            ["copysign", ..] => self.lanewise(call, |code, [value, signed]| {
                let (magnitude, sign_bit) = (code.magnitude(width, value), code.sign_bit(width));
                let sign = code.binary(BinaryOp::And, width, signed, sign_bit);
                code.binary(BinaryOp::Or, width, magnitude, sign)
            }),
            ["is", "fpclass", _] => {
                let classes = call.operand(1).small_integer()?;
                self.lanewise(call, |code, [value]| code.is_in_classes(format, value, classes))
            }
            [name, ..] if TWO_RESULTS.contains(&name) => self.call_with_two_results(call, name, format),
            [name, ..] if LIBM.contains(&name) => self.call_libm(call, name, format),
            _ => return None,
        })
    }

    fn round_to_integer(&mut self, call: Value, format: FloatFormat, rounding: Rounding) -> Lowered<Scalars> {
        let width = self.convertible_width(call)?;
        self.lanewise(call, |code, [value]| {
            let rounded = code.float(FloatOp::RoundToIntegral(rounding), format, &[value]);
            code.float(FloatOp::ToSigned(width), format, &[rounded])
        })
    }

    /// A conversion to an integer that gives the nearest limit when out of range, and zero for NaN.
    fn saturate(&mut self, call: Value, format: FloatFormat, convert: fn(u8) -> FloatOp) -> Lowered<Scalars> {
        let bits = self.convertible_width(call)?;
        let (convert, width) = (convert(bits), Width::from(bits));
        let is_signed = convert == FloatOp::ToSigned(bits);
        let back = if is_signed { FloatOp::FromSigned(bits) } else { FloatOp::FromUnsigned(bits) };
        let is_sign = |bit| is_signed && bit == width - 1;
        let limits = [
            (self.code.bits(width, is_sign), FloatRelation::LESS | FloatRelation::EQUAL),
            (self.code.bits(width, |bit| !is_sign(bit)), FloatRelation::GREATER | FloatRelation::EQUAL),
            (self.code.integer(width, 0), FloatRelation::UNORDERED),
        ];
        self.lanewise(call, |code, [value]| {
            let plain = code.float(convert, format, &[value]);
            limits.into_iter().fold(plain, |otherwise, (limit, relation)| {
                let bound = code.float(back, format, &[limit]);
                let applies = code.float(FloatOp::Compare(FloatRelation(relation)), format, &[value, bound]);
                code.select(width, applies, limit, otherwise)
            })
        })
    }

    /// The suffix of C's functions for a format.
    fn suffix(&self, format: FloatFormat) -> Lowered<&'static str> {
        match format {
            FloatFormat::Half => unsupported("a math function on `_Float16`"),
            FloatFormat::Single => Ok("f"),
            FloatFormat::Double => Ok(""),
            FloatFormat::Quad if self.layout.family == Family::X86 => Ok("f128"),
            FloatFormat::Extended | FloatFormat::Quad => Ok("l"),
        }
    }

    fn call_libm(&mut self, call: Value, name: &str, format: FloatFormat) -> Lowered<Scalars> {
        let (width, suffix) = (format.width() as Width, self.suffix(format)?);
        let function =
            if width <= 64 { format!("__everypath_libm_{name}{suffix}") } else { format!("{name}{suffix}") };
        if call.argument_count() == 1 {
            return self.lanewise(call, |code, [value]| {
                code.call_library(&function, &[(value, width)], &[width])[0]
            });
        }
        let second_width = self.layout.lane_width(call.operand(1).value_type())?;
        self.lanewise(call, |code, [first, second]| {
            if name == "powi" && width > 64 {
                let exponent = code.float(FloatOp::FromSigned(second_width as u8), format, &[second]);
                return code.call_library(
                    &format!("pow{suffix}"),
                    &[(first, width), (exponent, width)],
                    &[width],
                )[0];
            }
            code.call_library(&function, &[(first, width), (second, second_width)], &[width])[0]
        })
    }

    fn call_with_two_results(&mut self, call: Value, name: &str, format: FloatFormat) -> Lowered<Scalars> {
        let (value, function) = (self.scalar(call.operand(0))?, format!("{name}{}", self.suffix(format)?));
        let (width, second_width) =
            (format.width() as Width, self.layout.lane_width(call.value_type().field(1))?);
        let (code, pointer_width) = (&mut self.code, self.layout.pointer_width);
        let (saved, size) = (code.compute(|to| Op::SaveStack { to }), code.integer(pointer_width, 16));
        let place = code.compute(|to| Op::Allocate { align_log2: 4, to, size, variable: None });
        let first = code.call_library(&function, &[(value, width), (place, pointer_width)], &[width])[0];
        let second = code.load(second_width, place, 0);
        code.emit(Op::RestoreStack { saved });
        Ok(smallvec![first, second])
    }
}

impl Builder<'_> {
    fn sign_bit(&mut self, width: Width) -> Operand {
        self.bits(width, |bit| bit == width - 1)
    }

    fn magnitude(&mut self, width: Width, value: Operand) -> Operand {
        let all_but_sign = self.bits(width, |bit| bit < width - 1);
        self.binary(BinaryOp::And, width, value, all_but_sign)
    }

    /// A minimum or maximum that passes on NaN, and puts -0 below +0.
    pub fn strict_extremum(
        &mut self,
        op: FloatOp,
        format: FloatFormat,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let width = format.width() as Width;
        let [plain, nan, is_equal, is_unordered] = [
            op,
            FloatOp::Add,
            FloatOp::Compare(FloatRelation(FloatRelation::EQUAL)),
            FloatOp::Compare(FloatRelation(FloatRelation::UNORDERED)),
        ]
        .map(|op| self.float(op, format, &[left, right]));
        let tie = self.binary(
            if op == FloatOp::Minimum { BinaryOp::Or } else { BinaryOp::And },
            width,
            left,
            right,
        );
        let ordered = self.select(width, is_equal, tie, plain);
        self.select(width, is_unordered, nan, ordered)
    }

    /// `classes` has a bit for each of: signalling NaN, quiet NaN, and then -infinity up to +infinity.
    fn is_in_classes(&mut self, format: FloatFormat, value: Operand, classes: u64) -> Operand {
        let width = format.width() as Width;
        // The last is the bit before the binary point, which only one format stores.
        let (fraction, leading) = match format {
            FloatFormat::Half => (10, 0),
            FloatFormat::Single => (23, 0),
            FloatFormat::Double => (52, 0),
            FloatFormat::Extended => (63, 1),
            FloatFormat::Quad => (112, 0),
        };
        let infinity: u128 = (1 << (width - 1)) - (1 << fraction);
        let smallest_normal = 1 << (fraction + leading);
        // Each kind of magnitude starts here, and has these bits for its negative and its positive values.
        let kinds = [
            (0, 5, 6),
            (1, 4, 7),
            (smallest_normal, 3, 8),
            (infinity, 2, 9),
            (infinity + 1, 0, 0),
            (infinity | 1 << (fraction - 1), 1, 1),
        ];
        let magnitude = self.magnitude(width, value);
        let is_negative = self.compare_with(CompareOp::SignedLess, width, value, 0);
        let mut answer = self.integer(1, 0);
        let mut previous = (0, 0);
        for (start, negative, positive) in kinds {
            let wanted = (classes >> negative & 1, classes >> positive & 1);
            if wanted == std::mem::replace(&mut previous, wanted) {
                continue;
            }
            let here = match wanted {
                (1, 0) => is_negative,
                (0, 1) => self.binary_with(BinaryOp::Xor, 1, is_negative, 1),
                (both, _) => self.integer(1, both as i64),
            };
            let start = self.bits(width, |bit| start >> bit & 1 == 1);
            let has_reached = self.compare(CompareOp::UnsignedLessOrEqual, width, start, magnitude);
            answer = self.select(1, has_reached, here, answer);
        }
        answer
    }
}
