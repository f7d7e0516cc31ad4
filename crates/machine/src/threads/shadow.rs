//! The latest accesses of each thread to each object.

use std::collections::BTreeMap;
use std::sync::Arc;

use everypath_outcome::StackFrame;
use everypath_term::Term;
use smallvec::SmallVec;

use super::clock::StepIndex;
use super::execution::bytes_within;
use crate::value::{ObjectId, word};

/// A longer access is kept whole, and not word by word.
const MOST_BYTES_BY_WORD: u64 = 256;

#[derive(Clone, Default)]
pub struct Shadows {
    /// By the index of the object.
    objects: Vec<Option<Arc<Shadow>>>,
    /// Whether the running step has touched memory that another thread may know of.
    pub has_seen_step: bool,
    pub has_freed_in_step: bool,
    /// The callers of the latest access, by the count at which its call was entered.
    pub callers: Option<(u64, usize, Arc<[StackFrame]>)>,
}

#[derive(Clone)]
pub struct Shadow {
    id: ObjectId,
    /// A bit for each thread that has touched the object.
    pub threads: u64,
    words: BTreeMap<u64, SmallVec<[(u8, Noted); 2]>>,
    /// Those that are long, or that depend on the input.
    others: Vec<(Extent, Noted)>,
}

#[derive(Clone)]
pub struct Noted {
    pub thread: usize,
    pub step: StepIndex,
    pub manner: Manner,
    pub innermost: StackFrame,
    pub callers: Arc<[StackFrame]>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Manner {
    pub writes: bool,
    pub frees: bool,
    pub is_atomic: bool,
    /// The C library guards its own state.
    pub is_guarded: bool,
}

#[derive(Clone, PartialEq)]
pub enum Extent {
    Known(u64, u64),
    /// The bytes from `offset` on, where `guard` holds. They lie within `bounds`.
    Unknown {
        guard: Term,
        offset: Term,
        length: Term,
        bounds: (u64, u64),
    },
}

impl Shadows {
    pub fn begin_step(&mut self) {
        (self.has_seen_step, self.has_freed_in_step, self.callers) = (false, false, None);
    }

    pub fn get(&self, id: ObjectId) -> Option<&Shadow> {
        self.objects.get(id.index as usize)?.as_deref().filter(|shadow| shadow.id == id)
    }

    pub fn note(&mut self, id: ObjectId, extent: Extent, noted: Noted) {
        let index = id.index as usize;
        if self.get(id).is_none() {
            self.objects.resize(self.objects.len().max(index + 1), None);
            self.objects[index] =
                Some(Arc::new(Shadow { id, threads: 0, words: BTreeMap::new(), others: Vec::new() }));
        }
        self.objects[index].iter_mut().for_each(|shadow| Arc::make_mut(shadow).note(extent.clone(), &noted));
    }
}

impl Shadow {
    fn note(&mut self, extent: Extent, noted: &Noted) {
        self.threads |= 1 << noted.thread;
        match extent {
            Extent::Known(start, end) if end - start <= MOST_BYTES_BY_WORD => {
                for word in start / 8..end.div_ceil(8) {
                    let (bytes, earlier) =
                        (bytes_within(word, start, end), self.words.entry(word).or_default());
                    earlier.retain(|(old_bytes, old)| *old_bytes & !bytes != 0 || !noted.stands_for(old));
                    earlier.push((bytes, noted.clone()));
                }
            }
            extent => {
                self.others.retain(|(old_extent, old)| *old_extent != extent || !noted.stands_for(old));
                self.others.push((extent, noted.clone()));
            }
        }
    }

    /// The wanted accesses that may overlap the extent, each with the condition for that.
    pub fn overlapping(&self, extent: &Extent, is_wanted: impl Fn(&Noted) -> bool) -> Vec<(Term, Noted)> {
        let ((start, end), mut found) = (extent.bounds(), Vec::new());
        for (&word, earlier) in self.words.range(start / 8..end.div_ceil(8)) {
            for (bytes, noted) in earlier.iter().filter(|(_, noted)| is_wanted(noted)) {
                let (first, last) = (u64::from(bytes.trailing_zeros()), u64::from(8 - bytes.leading_zeros()));
                found.push((
                    extent.overlaps(&Extent::Known(8 * word + first, 8 * word + last)),
                    noted.clone(),
                ));
            }
        }
        let others = self.others.iter().filter(|(_, noted)| is_wanted(noted));
        found.extend(others.map(|(other, noted)| (extent.overlaps(other), noted.clone())));
        found.retain(|(condition, _)| !condition.is_zero());
        found
    }
}

impl Noted {
    /// Whether all that races with the older access also races with this one.
    fn stands_for(&self, older: &Self) -> bool {
        let (own, other) = (self.manner, older.manner);
        self.thread == older.thread
            && own.writes >= other.writes
            && own.is_atomic <= other.is_atomic
            && own.is_guarded <= other.is_guarded
    }
}

impl Extent {
    fn bounds(&self) -> (u64, u64) {
        let (Self::Unknown { bounds: (start, end), .. } | Self::Known(start, end)) = *self;
        (start, end.max(start))
    }

    fn overlaps(&self, other: &Self) -> Term {
        let ((start, end), (other_start, other_end)) = (self.bounds(), other.bounds());
        if start >= other_end || other_start >= end {
            return Term::boolean(false);
        }
        let ([guard, start, end], [other_guard, other_start, other_end]) = (self.terms(), other.terms());
        guard.and(&other_guard).and(&start.below(&other_end)).and(&other_start.below(&end))
    }

    fn terms(&self) -> [Term; 3] {
        match self {
            &Self::Known(start, end) => [Term::boolean(true), word(start), word(end)],
            Self::Unknown { guard, offset, length, .. } => {
                [guard.and(&length.is_nonzero()), offset.clone(), offset.plus(length)]
            }
        }
    }
}
