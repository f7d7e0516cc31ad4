//! Float operations on bit patterns.
//!
//! IEEE 754 leaves the bits of a NaN and the result of an out-of-range conversion open. Here they are those
//! of x86-64 on every host, so that a test found on one machine takes the same path on another.

mod hardware;
mod nan;
mod software;

use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatFormat {
    Half,
    Single,
    Double,
    /// The 80-bit `long double` of x86.
    Extended,
    Quad,
}

impl FloatFormat {
    pub fn width(self) -> u32 {
        match self {
            Self::Half => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::Extended => 80,
            Self::Quad => 128,
        }
    }

    pub fn exponent_width(self) -> u32 {
        match self {
            Self::Half => 5,
            Self::Single => 8,
            Self::Double => 11,
            Self::Extended | Self::Quad => 15,
        }
    }

    /// The number of bits after the binary point.
    pub fn fraction_width(self) -> u32 {
        self.width() - self.exponent_width() - if self == Self::Extended { 2 } else { 1 }
    }
}

/// An operation in some format. Inexact results round to the nearest value, ties to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// C's `fmod`.
    Remainder,
    /// `a * b + c`, rounded once.
    MultiplyAdd,
    SquareRoot,
    /// C's `fmin`.
    Minimum,
    /// C's `fmax`.
    Maximum,
    RoundToIntegral(Rounding),
    /// The result has one bit.
    Compare(FloatRelation),
    /// To the given format.
    Convert(FloatFormat),
    /// To an integer of the given width, at most 128, rounding toward zero.
    ToSigned(u8),
    ToUnsigned(u8),
    /// From an integer of the given width, at most 128.
    FromSigned(u8),
    FromUnsigned(u8),
}

impl FloatOp {
    /// Operands past the arity are ignored.
    #[inline]
    pub fn apply(self, format: FloatFormat, operands: [u128; 3]) -> u128 {
        let ordinary = match format {
            FloatFormat::Single => hardware::single(self, operands),
            FloatFormat::Double => hardware::double(self, operands),
            _ => None,
        };
        ordinary.unwrap_or_else(|| self.apply_in_software(format, operands))
    }

    fn apply_in_software(self, format: FloatFormat, operands: [u128; 3]) -> u128 {
        match format {
            FloatFormat::Half => software::apply::<Half>(self, format, operands),
            FloatFormat::Single => software::apply::<Single>(self, format, operands),
            FloatFormat::Double => software::apply::<Double>(self, format, operands),
            FloatFormat::Extended => software::apply::<X87DoubleExtended>(self, format, operands),
            FloatFormat::Quad => software::apply::<Quad>(self, format, operands),
        }
    }

    pub fn arity(self) -> usize {
        match self {
            Self::MultiplyAdd => 3,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder => 2,
            Self::Minimum | Self::Maximum | Self::Compare(_) => 2,
            _ => 1,
        }
    }

    pub fn result_width(self, format: FloatFormat) -> u32 {
        match self {
            Self::Compare(_) => 1,
            Self::Convert(target) => target.width(),
            Self::ToSigned(width) | Self::ToUnsigned(width) => width.into(),
            _ => format.width(),
        }
    }

    pub fn operand_width(self, format: FloatFormat) -> u32 {
        match self {
            Self::FromSigned(width) | Self::FromUnsigned(width) => width.into(),
            _ => format.width(),
        }
    }

    /// The width of the register through which a conversion to an integer goes. A value that fits neither
    /// the result nor that register, read as signed, leaves only the register's top bit set.
    pub fn register_width(self, format: FloatFormat) -> u32 {
        let width = self.result_width(format);
        let needed = if matches!(self, Self::ToUnsigned(_)) && width != 64 { width + 1 } else { width };
        needed.next_power_of_two().clamp(if format == FloatFormat::Extended { 16 } else { 32 }, 128)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rounding {
    Down,
    Up,
    TowardZero,
    NearestTiesAway,
    NearestTiesEven,
}

/// The set of outcomes for which a comparison holds: a union of the four constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FloatRelation(pub u8);

impl FloatRelation {
    pub const EQUAL: u8 = 1;
    pub const GREATER: u8 = 2;
    pub const LESS: u8 = 4;
    pub const UNORDERED: u8 = 8;
}

#[cfg(test)]
mod tests;
