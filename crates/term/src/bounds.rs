//! What is known of a value: some of its bits, and an unsigned and a signed range.

mod transfer;

use everypath_arith::{mask, sign_extend};

use crate::Term;

/// A set of values of at most 64 bits that is never empty. Ranges are inclusive.
///
/// Wider terms get the bounds of an unknown 64-bit value, which say nothing about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub width: u32,
    pub bits: KnownBits,
    pub min: u64,
    pub max: u64,
    pub signed_min: i64,
    pub signed_max: i64,
}

/// Masks of the bits that are certainly zero and certainly one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: u64,
    pub ones: u64,
}

impl Bounds {
    #[inline]
    pub fn unknown(width: u32) -> Self {
        let width = width.min(64);
        let signed_max = (mask(width) >> 1) as i64;
        Self {
            width,
            bits: KnownBits::default(),
            min: 0,
            max: mask(width),
            signed_min: !signed_max,
            signed_max,
        }
    }

    #[inline]
    pub fn exactly(width: u32, value: u64) -> Self {
        let signed = sign_extend(width, value);
        let bits = KnownBits { zeros: !value & mask(width), ones: value };
        Self { width, bits, min: value, max: value, signed_min: signed, signed_max: signed }
    }

    /// The tightest bounds around a list that is not empty.
    pub fn of_values(width: u32, values: &[u64]) -> Self {
        values[1..]
            .iter()
            .fold(Self::exactly(width, values[0]), |all, &value| all.join(Self::exactly(width, value)))
    }

    #[inline]
    pub fn single_value(&self) -> Option<u64> {
        (self.min == self.max).then_some(self.min)
    }

    #[inline]
    pub fn contains(&self, value: u64) -> bool {
        (self.min..=self.max).contains(&value)
            && (self.signed_min..=self.signed_max).contains(&sign_extend(self.width, value))
            && value & self.bits.zeros == 0
            && !value & self.bits.ones == 0
    }

    /// The mask of the bits that are not known.
    #[inline]
    pub fn open_bits(&self) -> u64 {
        !(self.bits.zeros | self.bits.ones) & mask(self.width)
    }

    #[inline]
    pub fn inverted(self) -> Self {
        Self {
            width: self.width,
            bits: KnownBits { zeros: self.bits.ones, ones: self.bits.zeros },
            min: !self.max & mask(self.width),
            max: !self.min & mask(self.width),
            signed_min: !self.signed_max,
            signed_max: !self.signed_min,
        }
    }

    /// Bounds around the values of either.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            width: self.width,
            bits: KnownBits {
                zeros: self.bits.zeros & other.bits.zeros,
                ones: self.bits.ones & other.bits.ones,
            },
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            signed_min: self.signed_min.min(other.signed_min),
            signed_max: self.signed_max.max(other.signed_max),
        }
    }

    /// Bounds around the values of both, or `None` if there certainly are none.
    #[inline]
    pub fn meet(self, other: Self) -> Option<Self> {
        Self {
            width: self.width,
            bits: KnownBits {
                zeros: self.bits.zeros | other.bits.zeros,
                ones: self.bits.ones | other.bits.ones,
            },
            min: self.min.max(other.min),
            max: self.max.min(other.max),
            signed_min: self.signed_min.max(other.signed_min),
            signed_max: self.signed_max.min(other.signed_max),
        }
        .tightened()
    }

    /// Lets the bits and the two ranges narrow each other. Gives `None` if they contradict each other.
    #[inline]
    pub fn tightened(self) -> Option<Self> {
        let Self { width, bits: KnownBits { zeros, ones }, .. } = self;
        let all = mask(width);
        let sign = all ^ all >> 1;
        let (min, max) = (self.min.max(ones), self.max.min(!zeros & all));
        // Within each half of the unsigned range, the two orders agree.
        let low = (
            min.max(self.signed_min.max(0) as u64),
            max.min(self.signed_max as u64).min(!zeros & all & !sign),
        );
        let high = (
            min.max(self.signed_min as u64 & all).max(ones | sign),
            max.min(self.signed_max.min(-1) as u64 & all),
        );
        let has_low = self.signed_max >= 0 && low.0 <= low.1;
        let has_high = self.signed_min < 0 && high.0 <= high.1;
        if !has_low && !has_high {
            return None;
        }
        let min = if has_low { low.0 } else { high.0 };
        let max = if has_high { high.1 } else { low.1 };
        let shared_prefix = !u64::MAX.checked_shr((min ^ max).leading_zeros()).unwrap_or(0) & all;
        let bits = KnownBits { zeros: zeros | !min & shared_prefix, ones: ones | min & shared_prefix };
        (bits.zeros & bits.ones == 0).then_some(Self {
            width,
            bits,
            min,
            max,
            signed_min: sign_extend(width, if has_high { high.0 } else { low.0 }),
            signed_max: sign_extend(width, if has_low { low.1 } else { high.1 }),
        })
    }
}

impl Term {
    /// Inclusive and unsigned. It is the full range for a term wider than 64 bits.
    #[inline]
    pub fn range(&self) -> (u64, u64) {
        let bounds = self.bounds();
        (bounds.min, bounds.max)
    }

    #[inline]
    pub fn signed_range(&self) -> (i64, i64) {
        let bounds = self.bounds();
        (bounds.signed_min, bounds.signed_max)
    }

    #[inline]
    pub fn known_bits(&self) -> KnownBits {
        self.bounds().bits
    }
}
