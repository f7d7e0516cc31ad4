//! Integer operations on any width, with the same meaning as their 64-bit forms.

use num_bigint::{BigInt, BigUint, Sign};

use crate::{BinaryOp, CompareOp, OverflowOp, UnaryOp};

impl BinaryOp {
    pub fn apply_wide(self, width: u32, left: &BigUint, right: &BigUint) -> BigUint {
        let signed = |value| sign_extend_wide(width, value);
        let by_zero = right.bits() == 0;
        let distance = || u32::try_from(right).map_or(width, |distance| distance.min(width));
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left + (BigUint::from(1u8) << width) - right,
            Self::Multiply => left * right,
            Self::SignedDivide if by_zero && left.bit(u64::from(width) - 1) => BigUint::from(1u8),
            Self::UnsignedDivide | Self::SignedDivide if by_zero => mask_wide(width),
            Self::UnsignedRemainder | Self::SignedRemainder if by_zero => left.clone(),
            Self::UnsignedDivide => left / right,
            Self::UnsignedRemainder => left % right,
            Self::SignedDivide => wrap_wide(width, &(signed(left) / signed(right))),
            Self::SignedRemainder => wrap_wide(width, &(signed(left) % signed(right))),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left << distance(),
            Self::LogicalShiftRight => left >> distance(),
            Self::ArithmeticShiftRight => wrap_wide(width, &(signed(left) >> distance())),
        };
        result & mask_wide(width)
    }
}

impl CompareOp {
    pub fn apply_wide(self, width: u32, left: &BigUint, right: &BigUint) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::UnsignedLess => left < right,
            Self::UnsignedLessOrEqual => left <= right,
            Self::SignedLess => sign_extend_wide(width, left) < sign_extend_wide(width, right),
            Self::SignedLessOrEqual => sign_extend_wide(width, left) <= sign_extend_wide(width, right),
        }
    }
}

impl OverflowOp {
    pub fn apply_wide(self, width: u32, left: &BigUint, right: &BigUint) -> bool {
        let signed = |value| sign_extend_wide(width, value);
        let outside_signed = |exact: BigInt| sign_extend_wide(width, &wrap_wide(width, &exact)) != exact;
        match self {
            Self::SignedAdd => outside_signed(signed(left) + signed(right)),
            Self::SignedSubtract => outside_signed(signed(left) - signed(right)),
            Self::SignedMultiply => outside_signed(signed(left) * signed(right)),
            Self::UnsignedAdd => (left + right).bits() > width.into(),
            Self::UnsignedSubtract => left < right,
            Self::UnsignedMultiply => (left * right).bits() > width.into(),
        }
    }
}

impl UnaryOp {
    pub fn apply_wide(self, width: u32, value: &BigUint) -> BigUint {
        let bytes = width.div_ceil(8);
        let padded = || {
            let mut padded = value.to_bytes_le();
            padded.resize(bytes as usize, 0);
            padded
        };
        match self {
            Self::CountOnes => value.count_ones().into(),
            Self::LeadingZeros => (u64::from(width) - value.bits()).into(),
            Self::TrailingZeros => value.trailing_zeros().unwrap_or(width.into()).into(),
            Self::SwapBytes => BigUint::from_bytes_be(&padded()) >> (8 * bytes - width),
            Self::ReverseBits => {
                let mirrored: Vec<u8> = padded().into_iter().map(u8::reverse_bits).collect();
                BigUint::from_bytes_be(&mirrored) >> (8 * bytes - width)
            }
        }
    }
}

/// The value whose low `width` bits are set.
pub fn mask_wide(width: u32) -> BigUint {
    (BigUint::from(1u8) << width) - 1u8
}

/// Reads a value of `width` bits as a two's complement number.
pub fn sign_extend_wide(width: u32, value: &BigUint) -> BigInt {
    let unsigned = BigInt::from(value.clone());
    if value.bit(u64::from(width) - 1) { unsigned - (BigInt::from(1) << width) } else { unsigned }
}

/// The low `width` bits of a number in two's complement.
pub fn wrap_wide(width: u32, value: &BigInt) -> BigUint {
    (value & BigInt::from_biguint(Sign::Plus, mask_wide(width))).into_parts().1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask;

    #[test]
    fn wide_operations_agree_with_the_native_ones() {
        use {BinaryOp::*, CompareOp::*, OverflowOp::*, UnaryOp::*};
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let width = random.u32(1..=64);
            let [a, b] = [(); 2].map(|()| (random.i64(..) >> random.u32(..64)) as u64 & mask(width));
            let (left, right) = (&BigUint::from(a), &BigUint::from(b));
            let arithmetic = [Add, Subtract, Multiply, UnsignedDivide, SignedDivide, UnsignedRemainder];
            let others = [SignedRemainder, And, Or, Xor, ShiftLeft, LogicalShiftRight, ArithmeticShiftRight];
            for op in arithmetic.into_iter().chain(others) {
                assert_eq!(op.apply_wide(width, left, right), op.apply(width, a, b).into(), "{op:?} {a} {b}");
            }
            for op in [Equal, NotEqual, UnsignedLess, UnsignedLessOrEqual, SignedLess, SignedLessOrEqual] {
                assert_eq!(op.apply_wide(width, left, right), op.apply(width, a, b));
            }
            for op in
                [SignedAdd, SignedSubtract, SignedMultiply, UnsignedAdd, UnsignedSubtract, UnsignedMultiply]
            {
                assert_eq!(op.apply_wide(width, left, right), op.apply(width, a, b));
            }
            for op in [CountOnes, LeadingZeros, TrailingZeros, ReverseBits] {
                assert_eq!(op.apply_wide(width, left), op.apply(width, a).into());
            }
            if width.is_multiple_of(8) {
                assert_eq!(SwapBytes.apply_wide(width, left), SwapBytes.apply(width, a).into());
            }
        }
    }
}
