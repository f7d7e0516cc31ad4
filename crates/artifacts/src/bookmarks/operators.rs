//! The stored number of an operator is its place in one of these lists, so they may only grow at their ends.

use everypath_arith::{
    BinaryOp, CompareOp, FloatFormat, FloatOp, FloatRelation, OverflowOp, Rounding, UnaryOp,
};

pub const BINARY: [BinaryOp; 13] = [
    BinaryOp::Add,
    BinaryOp::Subtract,
    BinaryOp::Multiply,
    BinaryOp::UnsignedDivide,
    BinaryOp::SignedDivide,
    BinaryOp::UnsignedRemainder,
    BinaryOp::SignedRemainder,
    BinaryOp::And,
    BinaryOp::Or,
    BinaryOp::Xor,
    BinaryOp::ShiftLeft,
    BinaryOp::LogicalShiftRight,
    BinaryOp::ArithmeticShiftRight,
];

pub const COMPARE: [CompareOp; 3] = [CompareOp::Equal, CompareOp::UnsignedLess, CompareOp::SignedLess];

pub const OVERFLOW: [OverflowOp; 6] = [
    OverflowOp::SignedAdd,
    OverflowOp::SignedSubtract,
    OverflowOp::SignedMultiply,
    OverflowOp::UnsignedAdd,
    OverflowOp::UnsignedSubtract,
    OverflowOp::UnsignedMultiply,
];

pub const UNARY: [UnaryOp; 5] = [
    UnaryOp::CountOnes,
    UnaryOp::LeadingZeros,
    UnaryOp::TrailingZeros,
    UnaryOp::SwapBytes,
    UnaryOp::ReverseBits,
];

pub const FORMATS: [FloatFormat; 5] =
    [FloatFormat::Half, FloatFormat::Single, FloatFormat::Double, FloatFormat::Extended, FloatFormat::Quad];

const ROUNDINGS: [Rounding; 5] = [
    Rounding::Down,
    Rounding::Up,
    Rounding::TowardZero,
    Rounding::NearestTiesAway,
    Rounding::NearestTiesEven,
];

/// An operator that its list lacks gets a number that no reader accepts.
pub fn number_in<T: PartialEq>(list: &[T], operator: T) -> u64 {
    list.iter().position(|listed| *listed == operator).map_or(u64::MAX, |place| place as u64)
}

/// Its number, and its parameter or 0.
pub fn float_numbers(operator: FloatOp) -> [u64; 2] {
    match operator {
        FloatOp::Add => [0, 0],
        FloatOp::Subtract => [1, 0],
        FloatOp::Multiply => [2, 0],
        FloatOp::Divide => [3, 0],
        FloatOp::Remainder => [4, 0],
        FloatOp::MultiplyAdd => [5, 0],
        FloatOp::SquareRoot => [6, 0],
        FloatOp::Minimum => [7, 0],
        FloatOp::Maximum => [8, 0],
        FloatOp::RoundToIntegral(rounding) => [9, number_in(&ROUNDINGS, rounding)],
        FloatOp::Compare(relation) => [10, relation.0.into()],
        FloatOp::Convert(format) => [11, number_in(&FORMATS, format)],
        FloatOp::ToSigned(width) => [12, width.into()],
        FloatOp::ToUnsigned(width) => [13, width.into()],
        FloatOp::FromSigned(width) => [14, width.into()],
        FloatOp::FromUnsigned(width) => [15, width.into()],
    }
}

pub fn float_operator(number: u8, parameter: u8) -> Option<FloatOp> {
    Some(match (number, parameter) {
        (0, 0) => FloatOp::Add,
        (1, 0) => FloatOp::Subtract,
        (2, 0) => FloatOp::Multiply,
        (3, 0) => FloatOp::Divide,
        (4, 0) => FloatOp::Remainder,
        (5, 0) => FloatOp::MultiplyAdd,
        (6, 0) => FloatOp::SquareRoot,
        (7, 0) => FloatOp::Minimum,
        (8, 0) => FloatOp::Maximum,
        (9, _) => FloatOp::RoundToIntegral(*ROUNDINGS.get(usize::from(parameter))?),
        (10, 0..=15) => FloatOp::Compare(FloatRelation(parameter)),
        (11, _) => FloatOp::Convert(*FORMATS.get(usize::from(parameter))?),
        (12, 1..=128) => FloatOp::ToSigned(parameter),
        (13, 1..=128) => FloatOp::ToUnsigned(parameter),
        (14, 1..=128) => FloatOp::FromSigned(parameter),
        (15, 1..=128) => FloatOp::FromUnsigned(parameter),
        _ => return None,
    })
}
