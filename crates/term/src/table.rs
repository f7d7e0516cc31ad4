//! Constant tables, read at a symbolic index.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use everypath_arith::mask;
use rustc_hash::FxBuildHasher;

use crate::Bounds;

/// A list of constants of one width. It is cheap to clone, and equal by content.
#[derive(Clone, PartialEq, Eq)]
pub struct Table(Arc<Content>);

#[derive(PartialEq, Eq)]
struct Content {
    hash: u64,
    width: u32,
    bounds: Bounds,
    entries: Vec<u64>,
}

impl Table {
    /// Bits past the width are dropped. An empty table reads as zero.
    pub fn new(width: u32, mut entries: Vec<u64>) -> Self {
        if entries.is_empty() {
            entries.push(0);
        }
        entries.iter_mut().for_each(|entry| *entry &= mask(width.min(64)));
        let bounds = Bounds::of_values(width.min(64), &entries);
        Self(Arc::new(Content { hash: FxBuildHasher.hash_one(&entries), width, bounds, entries }))
    }

    pub fn width(&self) -> u32 {
        self.0.width
    }

    pub fn entries(&self) -> &[u64] {
        &self.0.entries
    }

    /// An index past the end gives the last entry.
    #[inline]
    pub fn get(&self, index: u64) -> u64 {
        self.entries()[self.position(index)]
    }

    /// The entries that an index within the given inclusive range can read.
    pub fn reachable(&self, (first, last): (u64, u64)) -> &[u64] {
        &self.entries()[self.position(first)..=self.position(last)]
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    #[inline]
    fn position(&self, index: u64) -> usize {
        (index as usize).min(self.entries().len() - 1)
    }
}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries().fmt(formatter)
    }
}
