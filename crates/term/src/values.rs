//! Descriptions of the values that a term can take, for finding the cells that a symbolic index may touch.

use everypath_arith::{BinaryOp, mask};
use rustc_hash::FxHashMap;

use crate::{Node, Term, TermId, post_order};

/// How many operators deep a progression is followed.
const DEEPEST: u32 = 8;
/// How many combinations of operand values are tried for one operator, beyond the caller's limit.
const MOST_COMBINATIONS: usize = 4096;
const MOST_SUBTERMS: usize = 1 << 14;

impl Term {
    /// A stride and a residue such that the unsigned value modulo the stride is always the residue.
    ///
    /// A value that may wrap or be negative keeps only the power of two in its stride.
    pub fn progression(&self) -> (u64, u64) {
        self.progression_from(0)
    }

    /// As [`Self::progression`], for the signed value and the remainder that is never negative. This sees
    /// the stride of `sext(i) * 12 + 4`, an offset whose negative values a bounds check excludes anyway.
    pub fn signed_progression(&self) -> (u64, u64) {
        self.progression_from(-(1 << (self.width().min(64) - 1)))
    }

    /// Reads the term as an integer that is at least `least`.
    fn progression_from(&self, least: i128) -> (u64, u64) {
        if self.width() > 64 {
            return (1, 0);
        }
        let Progression { stride, low, .. } = Progression::of(self, DEEPEST).wrapped(self.width(), least);
        let stride = if stride == 0 || stride > u64::MAX.into() { 1 << 63 } else { stride };
        (stride as u64, low.rem_euclid(stride) as u64)
    }

    /// A sorted superset of the term's values, if one of at most `limit` values is easy to find.
    pub fn possible_values(&self, limit: usize) -> Option<Vec<u64>> {
        let is_opaque = |term: &Term| term.is_constant() || term.width() > 64;
        let mut sets = FxHashMap::<TermId, Option<Vec<u64>>>::default();
        let mut visited = 0;
        let skip = |term: &Term| {
            visited += 1;
            is_opaque(term) || visited > MOST_SUBTERMS || term.width() == 1
        };
        let values_of = |sets: &FxHashMap<TermId, Option<Vec<u64>>>, term: &Term| match sets.get(&term.id()) {
            Some(values) => values.clone(),
            None => term.values_within_bounds(limit.max(2)),
        };
        for term in post_order([self], skip) {
            let operands: Vec<_> = term.operands().iter().map(|operand| values_of(&sets, operand)).collect();
            let combined = term.combine_values(&operands, limit).map(|mut values| {
                let bounds = term.bounds();
                values.retain(|&value| bounds.contains(value));
                values.sort_unstable();
                values.dedup();
                values
            });
            let values = combined.filter(|values| values.len() <= limit);
            sets.insert(term.id(), values.or_else(|| term.values_within_bounds(limit)));
        }
        values_of(&sets, self).filter(|values| values.len() <= limit)
    }

    fn combine_values(&self, operands: &[Option<Vec<u64>>], limit: usize) -> Option<Vec<u64>> {
        let apply = |left, right| self.node().apply(self.width(), &[], |position, _| [left, right][position]);
        match (self.node(), operands) {
            (Node::Ite(..), [_, Some(then), Some(otherwise)]) => Some([&then[..], otherwise].concat()),
            (Node::Lookup(table, index), [None]) => Some(table.reachable(index.range()).to_vec()),
            (_, [Some(values)]) => Some(values.iter().map(|&value| apply(value, value)).collect()),
            (_, [Some(left), Some(right)]) if left.len() * right.len() <= MOST_COMBINATIONS.max(limit) => {
                Some(left.iter().flat_map(|&a| right.iter().map(move |&b| apply(a, b))).collect())
            }
            _ => None,
        }
    }

    fn values_within_bounds(&self, limit: usize) -> Option<Vec<u64>> {
        if self.width() > 64 {
            return None;
        }
        let bounds = self.bounds();
        let open = bounds.open_bits();
        let mut values: Vec<u64> = if bounds.max - bounds.min < limit as u64 {
            (bounds.min..=bounds.max).collect()
        } else if bounds.signed_max.abs_diff(bounds.signed_min) < limit as u64 {
            (bounds.signed_min..=bounds.signed_max).map(|value| value as u64 & mask(self.width())).collect()
        } else if 1u128 << open.count_ones() <= limit as u128 {
            let subsets =
                std::iter::successors(Some(open), |&subset| subset.checked_sub(1).map(|next| next & open));
            subsets.map(|subset| subset | bounds.bits.ones).collect()
        } else {
            return None;
        };
        values.retain(|&value| bounds.contains(value));
        values.sort_unstable();
        Some(values)
    }
}

/// The integers `low`, `low + stride`, … up to `high`. A term's value is one of them, wrapped to its width.
#[derive(Clone, Copy)]
struct Progression {
    low: i128,
    high: i128,
    /// Zero for a single value.
    stride: i128,
}

impl Progression {
    fn of(term: &Term, depth: u32) -> Self {
        let structural = depth.checked_sub(1).and_then(|depth| Self::from_operands(term, depth));
        let from_bounds = Self::from_bounds(term);
        let is_better = |found: &Self| found.stride > from_bounds.stride && from_bounds.stride != 0;
        structural.filter(is_better).unwrap_or(from_bounds)
    }

    fn from_bounds(term: &Term) -> Self {
        let bounds = term.bounds();
        let (low, high): (i128, i128) =
            if bounds.max - bounds.min < bounds.signed_max.abs_diff(bounds.signed_min) {
                (bounds.min.into(), bounds.max.into())
            } else {
                (bounds.signed_min.into(), bounds.signed_max.into())
            };
        if low == high {
            return Self { low, high, stride: 0 };
        }
        let stride = 1i128 << bounds.open_bits().trailing_zeros().min(bounds.width);
        Self { low: low - (low - i128::from(bounds.bits.ones)).rem_euclid(stride), high, stride }
    }

    fn from_operands(term: &Term, depth: u32) -> Option<Self> {
        let of = |operand| Self::of(operand, depth);
        let found = match term.node() {
            Node::Binary(BinaryOp::Add, a, b) => of(a).plus(of(b)),
            Node::Binary(BinaryOp::Subtract, a, b) => of(a).plus(of(b).times(-1)?),
            Node::Binary(BinaryOp::Multiply, a, b) if b.is_constant() => {
                of(a).times(b.signed_range().0.into())?
            }
            Node::Binary(BinaryOp::ShiftLeft, a, b) => of(a).times(1 << b.as_u64()?.min(64))?,
            Node::ZeroExtend(a) => of(a).wrapped(a.width(), 0),
            Node::SignExtend(a) => of(a).wrapped(a.width(), -(1 << (a.width() - 1))),
            Node::Extract { value, low: 0 } if value.width() <= 64 => of(value),
            Node::Ite(_, a, b) => {
                let (a, b) = (of(a), of(b));
                let stride = gcd(gcd(a.stride, b.stride), (a.low - b.low).abs());
                Self { low: a.low.min(b.low), high: a.high.max(b.high), stride }
            }
            _ => return None,
        };
        (found.low.unsigned_abs().max(found.high.unsigned_abs()) < 1 << 100).then_some(found)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            high: self.high + other.high,
            stride: gcd(self.stride, other.stride),
        }
    }

    fn times(self, factor: i128) -> Option<Self> {
        // Rounding the upper end down to a member lets it become the lower end.
        let high = self.high - (self.high - self.low).checked_rem(self.stride).unwrap_or(0);
        let (a, b) = (self.low.checked_mul(factor)?, high.checked_mul(factor)?);
        Some(Self { low: a.min(b), high: a.max(b), stride: self.stride.checked_mul(factor.abs())? })
    }

    /// The members after wrapping them into the `width`-bit range that starts at `least`.
    fn wrapped(self, width: u32, least: i128) -> Self {
        let period = 1i128 << width;
        let shift = (self.low - least).div_euclid(period) * period;
        if self.high - shift < least + period && self.stride < period {
            return Self { low: self.low - shift, high: self.high - shift, ..self };
        }
        let stride = gcd(self.stride, period);
        Self { low: least + (self.low - least).rem_euclid(stride), high: least + period - 1, stride }
    }
}

fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
