//! Integer operations on 1 to 64 bits.
//!
//! Every operation is total, with SMT-LIB's results for a zero divisor and an oversized shift. Whether such
//! operands are a bug is for the caller to decide.

/// An operation whose operands and result have one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    UnsignedDivide,
    SignedDivide,
    UnsignedRemainder,
    SignedRemainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    LogicalShiftRight,
    ArithmeticShiftRight,
}

impl BinaryOp {
    #[inline(always)]
    pub fn apply(self, width: u32, left: u64, right: u64) -> u64 {
        let signed = |value| sign_extend(width, value);
        let result = match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::UnsignedDivide => left.checked_div(right).unwrap_or(u64::MAX),
            Self::UnsignedRemainder => left.checked_rem(right).unwrap_or(left),
            Self::SignedDivide if right == 0 && signed(left) < 0 => 1,
            Self::SignedDivide if right == 0 => u64::MAX,
            Self::SignedDivide => signed(left).wrapping_div(signed(right)) as u64,
            Self::SignedRemainder if right == 0 => left,
            Self::SignedRemainder => signed(left).wrapping_rem(signed(right)) as u64,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft | Self::LogicalShiftRight if right >= u64::from(width) => 0,
            Self::ShiftLeft => left << right,
            Self::LogicalShiftRight => left >> right,
            Self::ArithmeticShiftRight => (signed(left) >> right.min(63)) as u64,
        };
        result & mask(width)
    }
}

/// A comparison. "Greater" is "less" with the operands swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CompareOp {
    Equal,
    NotEqual,
    UnsignedLess,
    UnsignedLessOrEqual,
    SignedLess,
    SignedLessOrEqual,
}

impl CompareOp {
    #[inline(always)]
    pub fn apply(self, width: u32, left: u64, right: u64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::UnsignedLess => left < right,
            Self::UnsignedLessOrEqual => left <= right,
            Self::SignedLess => sign_extend(width, left) < sign_extend(width, right),
            Self::SignedLessOrEqual => sign_extend(width, left) <= sign_extend(width, right),
        }
    }
}

/// The question whether an operation's exact result lies outside its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum OverflowOp {
    SignedAdd,
    SignedSubtract,
    SignedMultiply,
    UnsignedAdd,
    UnsignedSubtract,
    UnsignedMultiply,
}

impl OverflowOp {
    #[inline(always)]
    pub fn apply(self, width: u32, left: u64, right: u64) -> bool {
        let (a, b) = (sign_extend(width, left), sign_extend(width, right));
        let outside_signed = |exact: Option<i64>| exact.is_none_or(|n| sign_extend(width, n as u64) != n);
        let outside_unsigned = |exact: Option<u64>| exact.is_none_or(|n| n > mask(width));
        match self {
            Self::SignedAdd => outside_signed(a.checked_add(b)),
            Self::SignedSubtract => outside_signed(a.checked_sub(b)),
            Self::SignedMultiply => outside_signed(a.checked_mul(b)),
            Self::UnsignedAdd => outside_unsigned(left.checked_add(right)),
            Self::UnsignedSubtract => left < right,
            Self::UnsignedMultiply => outside_unsigned(left.checked_mul(right)),
        }
    }

    /// The operation that gives the wrapped result.
    #[inline(always)]
    pub fn operation(self) -> BinaryOp {
        match self {
            Self::SignedAdd | Self::UnsignedAdd => BinaryOp::Add,
            Self::SignedSubtract | Self::UnsignedSubtract => BinaryOp::Subtract,
            Self::SignedMultiply | Self::UnsignedMultiply => BinaryOp::Multiply,
        }
    }
}

/// An operation on the bits of one value. Counting the zeros of zero gives the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UnaryOp {
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// The width must be a whole number of bytes.
    SwapBytes,
    ReverseBits,
}

impl UnaryOp {
    pub fn apply(self, width: u32, value: u64) -> u64 {
        match self {
            Self::CountOnes => value.count_ones().into(),
            Self::LeadingZeros => (value.leading_zeros() - (64 - width)).into(),
            Self::TrailingZeros => value.trailing_zeros().min(width).into(),
            Self::SwapBytes => value.swap_bytes() >> (64 - width),
            Self::ReverseBits => value.reverse_bits() >> (64 - width),
        }
    }
}

/// The value whose low `width` bits are set, for a width from 1 to 64.
#[inline(always)]
pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// Reads the low `width` bits as a two's complement number.
#[inline(always)]
pub fn sign_extend(width: u32, value: u64) -> i64 {
    ((value << (64 - width)) as i64) >> (64 - width)
}
