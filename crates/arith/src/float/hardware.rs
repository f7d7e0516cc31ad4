//! The cases on which every host's hardware agrees. The rest give `None`.

use super::{FloatFormat, FloatOp, FloatRelation, Rounding};
use crate::{mask, sign_extend};

macro_rules! on_hardware {
    ($name:ident, $float:ty, $bits:ty) => {
        #[inline]
        pub(super) fn $name(op: FloatOp, operands: [u128; 3]) -> Option<u128> {
            let [a, b, c] = operands.map(|bits| <$float>::from_bits(bits as $bits));
            let result = match op {
                FloatOp::Add => a + b,
                FloatOp::Subtract => a - b,
                FloatOp::Multiply => a * b,
                FloatOp::Divide => a / b,
                FloatOp::Remainder => a % b,
                FloatOp::MultiplyAdd => a.mul_add(b, c),
                FloatOp::SquareRoot => a.sqrt(),
                FloatOp::Minimum if b < a => b,
                FloatOp::Maximum if b > a => b,
                FloatOp::Minimum | FloatOp::Maximum => a,
                FloatOp::RoundToIntegral(Rounding::Down) => a.floor(),
                FloatOp::RoundToIntegral(Rounding::Up) => a.ceil(),
                FloatOp::RoundToIntegral(Rounding::TowardZero) => a.trunc(),
                FloatOp::RoundToIntegral(Rounding::NearestTiesAway) => a.round(),
                FloatOp::RoundToIntegral(Rounding::NearestTiesEven) => a.round_ties_even(),
                FloatOp::Compare(relation) => return Some(relation.admits(a.partial_cmp(&b)).into()),
                FloatOp::Convert(_) if a.is_nan() => return None,
                FloatOp::Convert(FloatFormat::Single) => return Some((a as f32).to_bits().into()),
                FloatOp::Convert(FloatFormat::Double) => return Some((a as f64).to_bits().into()),
                FloatOp::ToSigned(width @ ..=64) | FloatOp::ToUnsigned(width @ ..=64) => {
                    let limit = if width <= 32 { 1u64 << 31 } else { 1 << 63 };
                    return (a.abs() < limit as $float)
                        .then(|| (a as i64 as u64 & mask(width.into())).into());
                }
                FloatOp::FromSigned(width @ ..=64) => sign_extend(width.into(), operands[0] as u64) as $float,
                FloatOp::FromUnsigned(..=64) => operands[0] as u64 as $float,
                _ => return None,
            };
            (!result.is_nan()).then(|| result.to_bits().into())
        }
    };
}

on_hardware!(single, f32, u32);
on_hardware!(double, f64, u64);

impl FloatRelation {
    #[inline]
    pub(super) fn admits(self, order: Option<std::cmp::Ordering>) -> bool {
        let outcome = match order {
            Some(std::cmp::Ordering::Equal) => Self::EQUAL,
            Some(std::cmp::Ordering::Greater) => Self::GREATER,
            Some(std::cmp::Ordering::Less) => Self::LESS,
            None => Self::UNORDERED,
        };
        self.0 & outcome != 0
    }
}
