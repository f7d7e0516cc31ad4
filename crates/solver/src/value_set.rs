//! Exact sets of values, as lists of intervals.

use everypath_arith::{mask, sign_extend};
use everypath_term::Bounds;
use smallvec::{SmallVec, smallvec};

/// A set of values of 1 to 64 bits.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ValueSet {
    width: u32,
    /// Unsigned, inclusive and ascending, with a gap between neighbours.
    intervals: SmallVec<[(u64, u64); 3]>,
}

/// How the bits of a value are read as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Unsigned,
    Signed,
}

impl Reading {
    pub fn limits(self, width: u32) -> (i128, i128) {
        let most = i128::from(mask(width));
        if self == Self::Unsigned { (0, most) } else { (-(most / 2) - 1, most / 2) }
    }

    pub fn integer(self, width: u32, value: u64) -> i128 {
        if self == Self::Unsigned { value.into() } else { sign_extend(width, value).into() }
    }

    pub fn range(self, bounds: Bounds) -> (i128, i128) {
        match self {
            Self::Unsigned => (bounds.min.into(), bounds.max.into()),
            Self::Signed => (bounds.signed_min.into(), bounds.signed_max.into()),
        }
    }
}

impl Clone for ValueSet {
    fn clone(&self) -> Self {
        Self { width: self.width, intervals: SmallVec::from_slice(&self.intervals) }
    }
}

impl ValueSet {
    pub fn full(width: u32) -> Self {
        Self { width, intervals: smallvec![(0, mask(width))] }
    }

    pub fn single(width: u32, value: u64) -> Self {
        Self { width, intervals: smallvec![(value, value)] }
    }

    /// The integers of the given ranges, wrapped to the width. No range may hold more values than that has.
    pub fn wrapping(width: u32, ranges: impl IntoIterator<Item = (i128, i128)>) -> Self {
        let mut intervals = SmallVec::<[(u64, u64); 3]>::new();
        for (low, high) in ranges.into_iter().filter(|(low, high)| low <= high) {
            let (low, high) = (low as u64 & mask(width), high as u64 & mask(width));
            if low <= high {
                intervals.push((low, high));
            } else {
                intervals.extend([(0, high), (low, mask(width))]);
            }
        }
        intervals.sort_unstable();
        intervals.dedup_by(|next, previous| {
            let touches = next.0 <= previous.1.saturating_add(1);
            if touches {
                previous.1 = previous.1.max(next.1);
            }
            touches
        });
        Self { width, intervals }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn intervals(&self) -> &[(u64, u64)] {
        &self.intervals
    }

    /// The members as ranges of integers, in no particular order.
    pub fn ranges(&self, reading: Reading) -> impl Iterator<Item = (i128, i128)> {
        let (most, period) = (reading.limits(self.width).1, 1i128 << self.width);
        let split = move |&(low, high): &(u64, u64)| {
            let (low, high) = (i128::from(low), i128::from(high));
            [(low, high.min(most)), (low.max(most + 1) - period, high - period)]
        };
        self.intervals.iter().flat_map(split).filter(|(low, high)| low <= high)
    }

    pub fn is_empty(&self) -> bool {
        self.intervals.is_empty()
    }

    pub fn count(&self) -> u128 {
        self.intervals.iter().map(|&(low, high)| u128::from(high - low) + 1).sum()
    }

    #[inline]
    pub fn contains(&self, value: u64) -> bool {
        self.at_or_above(value) == Some(value)
    }

    #[inline]
    pub fn at_or_above(&self, value: u64) -> Option<u64> {
        let place = self.intervals.partition_point(|&(_, high)| high < value);
        self.intervals.get(place).map(|&(low, _)| low.max(value))
    }

    pub fn at_or_below(&self, value: u64) -> Option<u64> {
        let place = self.intervals.partition_point(|&(low, _)| low <= value);
        self.intervals[..place].last().map(|&(_, high)| high.min(value))
    }

    /// The member that is closest to the value, counting around the ends.
    pub fn nearest(&self, value: u64) -> Option<u64> {
        let above = self.at_or_above(value).or(self.at_or_above(0))?;
        let below = self.at_or_below(value).or(self.at_or_below(u64::MAX))?;
        let distance = |from: u64, to: u64| to.wrapping_sub(from) & mask(self.width);
        Some(if distance(value, above) <= distance(below, value) { above } else { below })
    }

    /// The member that reads best in a test: a printable byte, or else a small number.
    pub fn most_readable(&self) -> Option<u64> {
        const PRINTABLE: [(u8, u8); 5] =
            [(b'a', b'z'), (b'0', b'9'), (b'A', b'Z'), (b'!', b'~'), (b' ', b' ')];
        let within =
            |&(first, last): &(u8, u8)| self.at_or_above(first.into()).filter(|&value| value <= last.into());
        if self.width == 8 {
            PRINTABLE.iter().find_map(within).or(self.at_or_above(0))
        } else {
            self.nearest(0)
        }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (mut intervals, mut left, mut right) = (SmallVec::new(), self.intervals(), other.intervals());
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
            let (low, high) = (a.0.max(b.0), a.1.min(b.1));
            if low <= high {
                intervals.push((low, high));
            }
            if a.1 < b.1 { left = left_rest } else { right = right_rest }
        }
        Self { width: self.width, intervals }
    }

    pub fn complement(&self) -> Self {
        let (mut intervals, mut next) = (SmallVec::new(), Some(0));
        for &(low, high) in &self.intervals {
            intervals.extend(next.filter(|&next| next < low).map(|next| (next, low - 1)));
            next = (high < mask(self.width)).then(|| high + 1);
        }
        intervals.extend(next.map(|next| (next, mask(self.width))));
        Self { width: self.width, intervals }
    }

    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.intersection(other) == *self
    }

    /// Bounds around the members that lie within the given bounds, or `None` if there certainly are none.
    pub fn restrict(&self, bounds: Bounds) -> Option<Bounds> {
        let (signed_min, signed_max) =
            (bounds.signed_min as u64 & mask(self.width), bounds.signed_max as u64);
        let sign = 1 << (self.width - 1);
        let part = |low: u64, high: u64| {
            let (min, max) =
                (self.at_or_above(low.max(bounds.min))?, self.at_or_below(high.min(bounds.max))?);
            Bounds { min, max, ..bounds }.tightened()
        };
        let natural = (bounds.signed_max >= 0).then(|| part(0, signed_max)).flatten();
        let negative = (bounds.signed_min < 0).then(|| part(signed_min.max(sign), u64::MAX)).flatten();
        natural.into_iter().chain(negative).reduce(Bounds::join)
    }
}
