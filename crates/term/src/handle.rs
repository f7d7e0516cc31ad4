//! The representation of a term, and the table that keeps each one unique.
//!
//! All unsafe code of this crate is here. It lets small constants and negations live in the pointer itself,
//! which spares more than half of the allocations that a branch would make.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering, fence};
use std::sync::{Mutex, MutexGuard, PoisonError};

use everypath_arith::{mask, sign_extend};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::node::Operator;
use crate::{Bounds, Footprint, Node};

/// A bit-vector that depends on the input. Equal terms are the same object.
#[derive(PartialEq, Eq)]
pub struct Term(NonNull<Stored>);

/// Names a term without keeping it alive. An id is never reused, and its value depends on timing, so it may
/// be a key but must not decide an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(u64);

/// Marks a constant held in the pointer: six bits of width follow, then the value, sign-extended.
const INLINE: usize = 1;
/// Marks the bitwise negation of the stored term.
const NEGATED: usize = 2;
/// Marks a stored term that is never freed, and so needs no count.
const PERMANENT: usize = 4;
const VALUE_SHIFT: u32 = 7;
const _: () = assert!(usize::BITS == 64, "everypath needs a 64-bit host");

/// The first small terms are mostly the inputs and the comparisons that every path uses. Workers would contend for their
/// counts and for the table's locks, so these are kept for good.
const MOST_PERMANENT: usize = 1 << 14;
const LARGEST_PERMANENT: u32 = 32;
const RECENT_PERMANENT: usize = 1 << 11;
static PERMANENT_COUNT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Permanent terms that this thread has built, by their hashes.
    static RECENT: [Cell<Option<NonNull<Stored>>>; RECENT_PERMANENT] = const { [const { Cell::new(None) }; RECENT_PERMANENT] };
}

struct Stored {
    references: AtomicUsize,
    width: u32,
    tree_size: u32,
    operator: Operator,
    /// Unused places hold an inline constant.
    operands: [Term; 3],
    hash: u64,
    serial: u64,
    narrow: bool,
    has_floats: bool,
    bounds: Bounds,
    footprint: Footprint,
    /// Holds no count. It exists so that a negation can lend out its operand.
    itself: ManuallyDrop<Term>,
}

// SAFETY: a stored term is immutable once shared, apart from its atomic count.
unsafe impl Send for Term {}
// SAFETY: as for `Send`.
unsafe impl Sync for Term {}

impl Term {
    const UNUSED: Self = Self::inline(1, 0);

    const fn inline(width: u32, value: i64) -> Self {
        let bits = (value as usize) << VALUE_SHIFT | (width as usize - 1) << 1 | INLINE;
        Self(NonNull::new(std::ptr::without_provenance_mut(bits)).unwrap())
    }

    /// Bits of the value past the width are dropped.
    #[inline]
    pub fn constant(width: u32, value: u64) -> Self {
        if width <= 64 {
            let signed = sign_extend(width, value);
            if signed << VALUE_SHIFT >> VALUE_SHIFT == signed {
                return Self::inline(width, signed);
            }
        }
        Self::stored_constant(width, value)
    }

    fn stored_constant(width: u32, value: u64) -> Self {
        if width > 64 {
            return Self::from_wide(width, value.into());
        }
        let value = value & mask(width);
        Self::intern(Node::Constant(value), width, Bounds::exactly(width, value))
    }

    #[inline(always)]
    fn bits(&self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    fn pointer(&self) -> Option<*mut Stored> {
        (self.bits() & INLINE == 0)
            .then(|| self.0.as_ptr().map_addr(|address| address & !(NEGATED | PERMANENT)))
    }

    #[inline(always)]
    fn stored(&self) -> Option<&Stored> {
        // SAFETY: a term that is not inline holds a count or is permanent, so its target lives at least as long as `self`.
        self.pointer().map(|pointer| unsafe { &*pointer })
    }

    #[inline(always)]
    fn is_counted(&self) -> bool {
        self.bits() & (INLINE | PERMANENT) == 0
    }

    #[inline(always)]
    fn inline_value(&self) -> u64 {
        (self.bits() as i64 >> VALUE_SHIFT) as u64 & mask(self.width())
    }

    #[inline(always)]
    fn is_negated(&self) -> bool {
        self.bits() & (INLINE | NEGATED) == NEGATED
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        self.stored().map_or((self.bits() as u32 >> 1 & 63) + 1, |stored| stored.width)
    }

    /// The operator and its operands.
    #[inline(always)]
    pub fn node(&self) -> Node<'_> {
        match self.stored() {
            None => Node::Constant(self.inline_value()),
            Some(stored) if self.is_negated() => Node::Not(&stored.itself),
            Some(stored) => stored.operator.view(stored.width, &stored.operands),
        }
    }

    #[inline]
    pub fn operands(&self) -> &[Term] {
        match self.stored() {
            None => &[],
            Some(stored) if self.is_negated() => std::slice::from_ref(&stored.itself),
            Some(stored) => &stored.operands[..stored.operator.arity()],
        }
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        self.stored()
            .is_none_or(|stored| matches!(stored.operator, Operator::Constant(_) | Operator::Wide(_)))
    }

    /// The value of a constant of at most 64 bits.
    #[inline]
    pub fn as_u64(&self) -> Option<u64> {
        match self.stored() {
            None => Some(self.inline_value()),
            Some(Stored { operator: Operator::Constant(value), .. }) => Some(*value),
            Some(_) => None,
        }
    }

    /// Flips every bit. For a condition this is its negation. It allocates nothing.
    #[inline]
    pub fn inverted(&self) -> Self {
        if self.is_constant() {
            return match self.as_u64() {
                Some(value) => Self::constant(self.width(), !value),
                None => self.xor(&Self::ones(self.width())),
            };
        }
        let counted = ManuallyDrop::new(self.clone());
        Self(counted.0.map_addr(|address| NonZeroUsize::new(address.get() ^ NEGATED).unwrap_or(address)))
    }

    /// What holds for every input. Nothing is known of a term wider than 64 bits.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self.stored() {
            None => Bounds::exactly(self.width(), self.inline_value()),
            Some(stored) if self.is_negated() => stored.bounds.inverted(),
            Some(stored) => stored.bounds,
        }
    }

    #[inline]
    pub fn footprint(&self) -> Footprint {
        self.stored().map_or(Footprint::EMPTY, |stored| stored.footprint)
    }

    /// The number of operators if shared subterms were written out, saturating.
    #[inline]
    pub fn tree_size(&self) -> u32 {
        self.stored().map_or(0, |stored| stored.tree_size)
    }

    /// Whether this term and all below it have at most 64 bits.
    #[inline]
    pub fn is_narrow(&self) -> bool {
        self.stored().is_none_or(|stored| stored.narrow)
    }

    pub fn has_floats(&self) -> bool {
        self.stored().is_some_and(|stored| stored.has_floats)
    }

    #[inline]
    pub fn id(&self) -> TermId {
        let bits = self.bits() as u64;
        TermId(self.stored().map_or(bits, |stored| stored.serial << 2 | bits & NEGATED as u64))
    }

    /// Depends on the structure alone, so it is the same in every run.
    #[inline]
    pub fn structural_hash(&self) -> u64 {
        let bits = self.bits() as u64;
        self.stored().map_or_else(|| mix(0, bits), |stored| stored.hash ^ bits & NEGATED as u64)
    }

    /// The one term with this structure. Constants that fit inline and negations never come here.
    pub(crate) fn intern(node: Node<'_>, width: u32, bounds: Bounds) -> Self {
        let operator = Operator::of(node);
        let operands = node.operands();
        let seed = mix(FxBuildHasher.hash_one(&operator), width.into());
        let hash = operands.iter().fold(seed, |hash, operand| mix(hash, operand.structural_hash()));
        let is_wanted = |stored: &Stored| {
            stored.hash == hash
                && stored.width == width
                && stored.operator == operator
                && operands.iter().zip(&stored.operands).all(|(wanted, held)| *wanted == held)
        };
        let place = hash as usize % RECENT_PERMANENT;
        let recent = RECENT.with(|recent| recent[place].get()).map(Self);
        if let Some(term) = recent.filter(|term| term.stored().is_some_and(is_wanted)) {
            return term;
        }
        let mut shard = Shard::lock(hash);
        let existing = shard.terms.find(hash, |entry| {
            let stored = entry.get();
            let add_one = |count: usize| (count > 0).then_some(count + 1);
            // A count of zero means that another thread is about to free the term.
            is_wanted(stored)
                && (!stored.itself.is_counted()
                    || stored.references.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add_one).is_ok())
        });
        if let Some(entry) = existing {
            let term = Self(entry.get().itself.0);
            if !term.is_counted() {
                RECENT.with(|recent| recent[place].set(Some(term.0)));
            }
            return term;
        }
        shard.created += 1;
        let stored = Box::leak(Box::new(Stored {
            references: AtomicUsize::new(1),
            width,
            tree_size: operands.iter().fold(1, |size, operand| size.saturating_add(operand.tree_size())),
            has_floats: matches!(node, Node::Float(..))
                || operands.iter().any(|operand| operand.has_floats()),
            operator,
            operands: std::array::from_fn(|index| {
                operands.get(index).map_or(Self::UNUSED, |&term| term.clone())
            }),
            hash,
            serial: shard.created * SHARD_COUNT as u64 + Shard::index(hash) as u64,
            narrow: width <= 64 && operands.iter().all(|operand| operand.is_narrow()),
            bounds,
            footprint: Footprint::of(node),
            itself: ManuallyDrop::new(Self::UNUSED),
        }));
        let take_one = |count: usize| (count < MOST_PERMANENT).then_some(count + 1);
        let is_permanent = stored.tree_size <= LARGEST_PERMANENT
            && !matches!(stored.operator, Operator::Lookup(_) | Operator::Wide(_))
            && !stored.operands.iter().any(Self::is_counted)
            && PERMANENT_COUNT.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_one).is_ok();
        let pointer = NonNull::from(stored);
        let handle = pointer.map_addr(|address| address | if is_permanent { PERMANENT } else { 0 });
        // SAFETY: the allocation is live, and nothing else can reach it yet.
        unsafe { (*pointer.as_ptr()).itself = ManuallyDrop::new(Self(handle)) };
        shard.terms.insert_unique(hash, Entry(pointer), |entry| entry.get().hash);
        Self(handle)
    }

    /// Gives up this handle's count, and returns the stored term if that was the last one.
    #[inline(always)]
    fn release(&self) -> Option<*mut Stored> {
        let last =
            self.stored().filter(|_| self.is_counted())?.references.fetch_sub(1, Ordering::Release) == 1;
        self.pointer().filter(|_| last)
    }
}

impl Clone for Term {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(stored) = self.stored().filter(|_| self.is_counted()) {
            stored.references.fetch_add(1, Ordering::Relaxed);
        }
        Self(self.0)
    }
}

impl Drop for Term {
    #[inline]
    fn drop(&mut self) {
        if let Some(pointer) = self.release() {
            // SAFETY: this handle took the count to zero.
            unsafe { free(pointer) }
        }
    }
}

/// # Safety
///
/// The caller must be the one who took the term's count to zero.
#[inline(never)]
unsafe fn free(first: *mut Stored) {
    let mut dead = SmallVec::<[*mut Stored; 8]>::new();
    dead.push(first);
    while let Some(pointer) = dead.pop() {
        fence(Ordering::Acquire);
        // SAFETY: a count never rises from zero, so only this call frees the term, and it has not yet.
        let hash = unsafe { (*pointer).hash };
        Shard::lock(hash).remove(hash, pointer);
        // SAFETY: the pointer came from a box. No handle is left, and the table no longer lists it.
        let mut stored = unsafe { Box::from_raw(pointer) };
        for operand in &mut stored.operands {
            if let Some(last) = ManuallyDrop::new(std::mem::replace(operand, Term::UNUSED)).release() {
                dead.push(last);
            }
        }
    }
}

impl Hash for Term {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.structural_hash());
    }
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

const SHARD_COUNT: usize = 64;

static SHARDS: [Mutex<Shard>; SHARD_COUNT] =
    [const { Mutex::new(Shard { terms: HashTable::new(), created: 0 }) }; SHARD_COUNT];

#[repr(align(64))]
struct Shard {
    terms: HashTable<Entry>,
    created: u64,
}

/// A place in the table. It holds no count.
struct Entry(NonNull<Stored>);

// SAFETY: as for `Term`.
unsafe impl Send for Entry {}

impl Entry {
    fn get(&self) -> &Stored {
        // SAFETY: an entry is reached only under its shard's lock, and is removed before its term is freed.
        unsafe { self.0.as_ref() }
    }
}

impl Shard {
    /// The hash table uses the lowest and the highest bits itself.
    fn index(hash: u64) -> usize {
        (hash >> 40) as usize % SHARD_COUNT
    }

    fn lock(hash: u64) -> MutexGuard<'static, Self> {
        SHARDS[Self::index(hash)].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remove(&mut self, hash: u64, pointer: *mut Stored) {
        if let Ok(entry) = self.terms.find_entry(hash, |entry| entry.0.as_ptr() == pointer) {
            entry.remove();
        }
        if self.terms.capacity() > 1024 + 8 * self.terms.len() {
            self.terms.shrink_to(2 * self.terms.len(), |entry| entry.get().hash);
        }
    }
}
