//! One memory from those of two paths, in which a condition chooses between them.

use std::iter::successors;

use everypath_term::Term;
use rustc_hash::FxHashSet;
use triomphe::Arc;

use super::{CHUNK, Change, Contents, Filling, Kind, Memory, Object, TooComplex};
use crate::value::{ObjectId, Value, word};

/// For which inputs a heap block is there. Where neither holds it was never made, and nothing points to it.
#[derive(Clone, PartialEq)]
pub struct Lifetime {
    pub is_live: Term,
    pub is_freed: Term,
}

impl Memory {
    /// The object must be live for some inputs.
    #[inline]
    pub fn lifetime(&self, id: ObjectId) -> Lifetime {
        let known = self.lifetimes.as_ref().and_then(|lifetimes| lifetimes.get(&{ id.index }));
        known.cloned().unwrap_or(Lifetime { is_live: Term::boolean(true), is_freed: Term::boolean(false) })
    }

    /// This memory where `is_own` holds, and the other elsewhere. Both have the same locals.
    pub fn merged(&self, other: &Self, is_own: &Term) -> Option<Self> {
        let (mut merged, mut other) = (self.clone(), other.clone());
        merged.skip_to(other.used);
        other.skip_to(merged.used);
        merged.by_address = None;
        for chunk in 0..merged.chunks.len() {
            if !Arc::ptr_eq(&merged.chunks[chunk], &other.chunks[chunk]) {
                let first = (chunk * CHUNK) as u32;
                (first..first + CHUNK as u32).try_for_each(|index| merged.absorb(&other, index, is_own))?;
            }
        }
        let mut quarantine = std::mem::take(&mut merged.quarantine);
        quarantine.retain(|&index| !merged.slot(index).live);
        Some(Self { quarantine, ..merged })
    }

    fn absorb(&mut self, other: &Self, index: u32, is_own: &Term) -> Option<()> {
        let (own, theirs) = (self.slot(index), other.slot(index));
        let lifetimes = [self.lifetime_at(index), other.lifetime_at(index)];
        let is_heap = |object: &Object| matches!(object.kind, Kind::Heap { .. });
        match (own.live, theirs.live) {
            (false, false) => return self.absorb_dead(theirs, index),
            (true, true)
                if (own.generation, own.base, own.capacity)
                    == (theirs.generation, theirs.base, theirs.capacity) =>
            {
                let contents = own.contents.merged(&theirs.contents, own.capacity, is_own).ok()?;
                self.slot_mut(index).contents = contents;
            }
            // It is never freed, so nothing asks for which inputs it is there.
            (true, false) if own.kind == Kind::Managed => return Some(()),
            (false, true) if theirs.kind == Kind::Managed => {
                *self.slot_mut(index) = theirs.clone();
                return Some(());
            }
            (true, false) if is_heap(own) => {}
            (false, true) if is_heap(theirs) => {
                *self.slot_mut(index) = theirs.clone();
                self.live_heap_blocks += 1;
            }
            _ => return None,
        }
        if lifetimes[0] != lifetimes[1] {
            let [own, theirs] = lifetimes;
            let is_live = Term::ite(is_own, &own.is_live, &theirs.is_live);
            let is_freed = Term::ite(is_own, &own.is_freed, &theirs.is_freed);
            if !is_freed.is_zero() {
                // No access is then surely in bounds, so each takes the general way, which checks the lifetime.
                let object = self.slot_mut(index);
                (object.symbolic_size, object.size) = (Some(object.size_term()), 0);
            }
            Arc::make_mut(self.lifetimes.get_or_insert_default())
                .insert(index, Lifetime { is_live, is_freed });
        }
        Some(())
    }

    /// The later generation keeps the stale pointers of both stale.
    fn absorb_dead(&mut self, theirs: &Object, index: u32) -> Option<()> {
        let own = self.slot(index);
        if theirs.generation > own.generation {
            (theirs.generation < u16::MAX).then_some(())?;
            let mut next_free = own.next_free;
            if own.generation == 0 && matches!(theirs.kind, Kind::Local(_) | Kind::VariadicArguments) {
                next_free = std::mem::replace(&mut self.next_free, index);
            }
            *self.slot_mut(index) = Object { next_free, ..theirs.clone() };
        }
        Some(())
    }

    fn lifetime_at(&self, index: u32) -> Lifetime {
        match self.slot(index) {
            &Object { live: true, generation, .. } => self.lifetime(ObjectId { index, generation }),
            dead => Lifetime { is_live: Term::boolean(false), is_freed: Term::boolean(dead.generation > 0) },
        }
    }
}

impl Contents {
    /// What lies on the newest common layer is merged by pages. The layers that either side has added go on top, each
    /// for its own inputs alone.
    fn merged(&self, other: &Self, end: u64, is_own: &Term) -> Result<Self, TooComplex> {
        if self.has_same_layer(other) {
            let mut merged = self.clone();
            for (at, bytes) in self.differences(other, end)? {
                merged.write(
                    at,
                    bytes,
                    &Value::select(8 * bytes, is_own, &self.read(at, bytes)?, &other.read(at, bytes)?),
                );
            }
            return Ok(merged);
        }
        let below = |level: &Self| level.below.as_ref().map(Arc::heap_ptr);
        let known: FxHashSet<_> = other.levels().map(below).collect();
        let own_base = self.levels().find(|level| known.contains(&below(level))).ok_or(TooComplex)?;
        let their_base = other.levels().find(|level| level.has_same_layer(own_base)).ok_or(TooComplex)?;
        let mut merged = own_base.merged(their_base, end, is_own)?;
        for (side, guard) in [(self, is_own.clone()), (other, is_own.inverted())] {
            let added: Vec<_> = side.levels().take_while(|level| !level.has_same_layer(own_base)).collect();
            added.into_iter().rev().try_for_each(|level| merged.add_level(level, end, &guard))?;
        }
        Ok(merged)
    }

    /// These contents, and those under each of their layers.
    fn levels(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |level| Some(&level.layer()?.under))
    }

    /// Repeats a layer's change, and the writes on top of it, where `guard` holds.
    fn add_level(&mut self, level: &Self, end: u64, guard: &Term) -> Result<(), TooComplex> {
        let layer = level.layer().ok_or(TooComplex)?;
        let mut change = layer.change.clone();
        match &mut change {
            Change::Write { guard: own, .. } => *own = own.and(guard),
            Change::Fill { length, .. } | Change::Copy { length, .. } => {
                *length = Term::ite(guard, length, &word(0))
            }
        }
        self.bury(layer.offset.clone(), change);
        for (at, bytes) in level.differences(&Self::filled(Filling::Below), end)? {
            let (written, old) = (level.read(at, bytes)?, self.read(at, bytes)?);
            self.write(at, bytes, &Value::select(8 * bytes, guard, &written, &old));
        }
        Ok(())
    }
}
