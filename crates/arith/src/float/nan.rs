//! Which NaN an operation gives.

use super::FloatFormat;

const INTEGER_BIT: u128 = 1 << 63;

impl FloatFormat {
    /// The NaN that an invalid operation gives: negative, quiet, with no payload.
    pub fn default_nan(self) -> u128 {
        (u128::MAX >> (128 - self.width())) & !(self.quiet_bit() - 1)
    }

    pub fn quiet_bit(self) -> u128 {
        1 << (self.fraction_width() - 1)
    }

    /// Whether the larger of two NaN operands wins, as on the x87, and not the first, as with SSE.
    pub fn prefers_larger_nan(self) -> bool {
        matches!(self, Self::Extended | Self::Quad)
    }

    pub(super) fn sign_bit(self) -> u128 {
        1 << (self.width() - 1)
    }

    pub(super) fn fraction(self, bits: u128) -> u128 {
        bits & ((1 << self.fraction_width()) - 1)
    }

    pub(super) fn exponent(self, bits: u128) -> u32 {
        ((bits & !self.sign_bit()) >> (self.width() - 1 - self.exponent_width())) as u32
    }

    /// Replaces the encodings that only the x87 has by the values that it takes them for.
    pub(super) fn canonical(self, bits: u128) -> u128 {
        match (self, self.exponent(bits), bits & INTEGER_BIT != 0) {
            (Self::Extended, 0, true) => bits | 1 << 64,
            (Self::Extended, 1.., false) => self.default_nan(),
            _ => bits,
        }
    }

    pub(super) fn is_nan(self, bits: u128) -> bool {
        self.exponent(bits) == (1 << self.exponent_width()) - 1 && self.fraction(bits) != 0
    }

    /// The result of an operation on canonical operands, given that it is a NaN.
    pub(super) fn propagate_nan(self, operands: &[u128]) -> u128 {
        let winner = operands.iter().copied().filter(|&bits| self.is_nan(bits)).reduce(|first, second| {
            if self.prefers_larger_nan() && self.fraction(second) > self.fraction(first) {
                second
            } else {
                first
            }
        });
        winner.map_or(self.default_nan(), |bits| bits | self.quiet_bit())
    }

    /// Keeps the sign and the top of the payload.
    pub(super) fn convert_nan(self, bits: u128, target: Self) -> u128 {
        let payload = self.fraction(bits) << (128 - self.fraction_width()) >> (128 - target.fraction_width());
        let sign = if bits & self.sign_bit() == 0 { 0 } else { target.sign_bit() };
        target.default_nan() & !target.sign_bit() | sign | payload
    }
}
