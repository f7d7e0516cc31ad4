//! The values that a symbolic offset may take.

use everypath_term::Term;

/// `first`, and every `stride`-th number after it up to `last`, which is one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub first: u64,
    pub last: u64,
    pub stride: u64,
}

impl Span {
    pub fn single(offset: u64) -> Self {
        Self { first: offset, last: offset, stride: 1 }
    }

    /// The values of `offset` from `low` to `high`, if it may have any.
    pub fn of(offset: &Term, low: u64, high: u64) -> Option<Self> {
        let (least, most) = offset.range();
        // Negative offsets are out of bounds, so the stride that the signed value keeps is the one that counts.
        let (stride, residue) = offset.signed_progression();
        Self { first: residue, last: u64::MAX, stride }.within(low.max(least), high.min(most))
    }

    pub fn within(self, low: u64, high: u64) -> Option<Self> {
        let skipped = low.saturating_sub(self.first).div_ceil(self.stride).checked_mul(self.stride)?;
        let first = self.first.checked_add(skipped)?;
        let room = high.min(self.last).checked_sub(first)?;
        Some(Self { first, last: first + room - room % self.stride, stride: self.stride })
    }

    pub fn count(self) -> u64 {
        (self.last - self.first) / self.stride + 1
    }

    pub fn offsets(self) -> impl Iterator<Item = u64> {
        (0..self.count()).map(move |index| self.first + index * self.stride)
    }
}

/// Whether every value of the term is a multiple of `unit`.
pub fn is_multiple(term: &Term, unit: u32) -> bool {
    let unit = u64::from(unit);
    let (stride, residue) = term.as_u64().map_or_else(|| term.progression(), |value| (unit, value));
    stride % unit == 0 && residue % unit == 0
}
