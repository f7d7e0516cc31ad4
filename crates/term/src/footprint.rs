//! Which input bytes a term reads.

use smallvec::SmallVec;

use crate::{Node, Term, post_order};

/// A summary of a set of input bytes. It is exact while they lie within 64 bytes, and a superset beyond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    first: u32,
    end: u32,
    /// Has bit `offset % 64` set for each byte.
    residues: u64,
}

impl Footprint {
    pub const EMPTY: Self = Self { first: u32::MAX, end: 0, residues: 0 };

    pub fn of_range(offset: u32, bytes: u32) -> Self {
        let residues = everypath_arith::mask(bytes.clamp(1, 64)).rotate_left(offset % 64);
        Self { first: offset, end: offset.saturating_add(bytes), residues }
    }

    #[inline]
    pub(crate) fn of(node: Node<'_>) -> Self {
        match node {
            Node::Input { offset, bytes } => Self::of_range(offset, bytes),
            _ => node.operands().iter().fold(Self::EMPTY, |all, operand| all.union(operand.footprint())),
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let residues = self.residues | other.residues;
        Self { first: self.first.min(other.first), end: self.end.max(other.end), residues }
    }

    #[inline]
    pub fn may_overlap(self, other: Self) -> bool {
        self.residues & other.residues != 0 && self.first < other.end && other.first < self.end
    }

    /// One past the last byte.
    pub fn end(self) -> u32 {
        self.end
    }

    /// The offset, if there is just one byte.
    #[inline]
    pub fn single_byte(self) -> Option<u32> {
        (self.end.wrapping_sub(self.first) == 1 && self.residues != 0).then_some(self.first)
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.end.saturating_sub(self.first) <= 64
    }

    /// The offsets in ascending order.
    pub fn bytes(self) -> impl Iterator<Item = u32> {
        (self.first..self.end).filter(move |offset| self.residues >> (offset % 64) & 1 != 0)
    }
}

impl Term {
    /// The offsets of exactly the input bytes that occur in this term, in ascending order.
    pub fn input_bytes(&self) -> SmallVec<[u32; 16]> {
        let is_leaf = |term: &Term| term.footprint().is_exact() || term.operands().is_empty();
        if is_leaf(self) {
            let mut bytes = SmallVec::new();
            self.footprint().bytes().for_each(|offset| bytes.push(offset));
            return bytes;
        }
        let mut bytes = SmallVec::new();
        for term in post_order([self], is_leaf) {
            let leaves = term.operands().iter().filter(|operand| is_leaf(operand));
            bytes.extend(leaves.flat_map(|leaf| leaf.footprint().bytes()));
        }
        bytes.sort_unstable();
        bytes.dedup();
        bytes
    }
}
