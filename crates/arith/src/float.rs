//! Float operations on bit patterns.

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
