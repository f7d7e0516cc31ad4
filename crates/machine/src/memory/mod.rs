//! The objects of one path. A copy shares everything, until one side writes.

mod choose;
mod contents;
mod differences;
mod layer;
mod merge;
mod page;
mod span;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, VecDeque};

use everypath_ir::{GlobalId, Position, VariableId};
use everypath_term::Term;
use triomphe::Arc;

pub use self::choose::is_between;
pub use self::contents::Contents;
pub use self::differences::Piece;
pub use self::layer::{Change, TooComplex};
use self::merge::Lifetime;
pub use self::page::{Filling, Loaded};
pub use self::span::{Span, is_multiple};
use crate::value::{ObjectId, Value, word};

const CHUNK: usize = 8;

/// How many freed blocks keep their story for reports. A later use of an older one is still caught.
const QUARANTINE: usize = 32;

#[derive(Clone)]
pub struct Memory {
    chunks: Vec<Arc<[Object; CHUNK]>>,
    used: u32,
    /// The first index to reuse, or 0.
    next_free: u32,
    quarantine: VecDeque<u32>,
    /// Live objects by base. Few programs need it, so it is built on first use.
    by_address: Option<Arc<BTreeMap<u64, ObjectId>>>,
    pub live_heap_blocks: u64,
    /// Once a path has several processes, an index that a shared object has had is kept for it in all of them.
    has_relatives: bool,
    /// Heap blocks then get indices that no path has used, and these are not used again.
    pub may_merge: bool,
    /// By index, the blocks that only some of a merged path's inputs have.
    lifetimes: Option<Arc<BTreeMap<u32, Lifetime>>>,
}

#[derive(Clone)]
pub struct Object {
    pub base: u64,
    /// For a symbolic size, the least that it can be.
    pub size: u64,
    pub contents: Contents,
    pub symbolic_size: Option<Term>,
    /// The most that the size can be.
    pub capacity: u64,
    pub kind: Kind,
    pub writable: bool,
    /// Goes up when the object dies, so that one comparison tells a stale pointer.
    generation: u16,
    live: bool,
    next_free: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Global(GlobalId),
    /// `argv`, `envp` and their strings.
    Arguments,
    /// Made by `klee_define_fixed_object`.
    Fixed,
    /// One object for all of the path's processes.
    Shared,
    /// An object of Java, which is never freed or leaked.
    Managed,
    Local(Option<VariableId>),
    VariadicArguments,
    Heap {
        allocated: Position,
        freed: Option<Position>,
        /// The C library has allocated it, as it does a stream.
        is_the_librarys: bool,
    },
}

impl Object {
    const VACANT: Self = Self {
        base: 0,
        size: 0,
        contents: Contents::UNSET,
        symbolic_size: None,
        capacity: 0,
        kind: Kind::Arguments,
        writable: false,
        generation: 0,
        live: false,
        next_free: 0,
    };

    pub fn size_term(&self) -> Term {
        self.symbolic_size.clone().unwrap_or_else(|| word(self.size))
    }

    /// Whether the address is in the object, or just past it.
    pub fn spans(&self, address: u64) -> bool {
        address.wrapping_sub(self.base) <= self.capacity
    }

    pub fn spans_term(&self, address: &Term) -> Term {
        is_between(address, self.base, self.base + self.capacity)
    }

    /// The offset of these bytes, if they surely lie within the object.
    #[inline(always)]
    pub fn offset_of(&self, address: u64, bytes: u64) -> Option<u64> {
        let offset = address.wrapping_sub(self.base);
        (offset <= self.size && bytes <= self.size - offset).then_some(offset)
    }
}

impl Memory {
    pub fn new() -> Self {
        Self {
            chunks: vec![Arc::new([Object::VACANT; CHUNK])],
            used: 1,
            next_free: 0,
            quarantine: VecDeque::new(),
            by_address: None,
            live_heap_blocks: 0,
            has_relatives: false,
            may_merge: false,
            lifetimes: None,
        }
    }

    /// Makes a writable object whose bytes are unset.
    pub fn allocate(&mut self, base: u64, size: u64, kind: Kind) -> ObjectId {
        let needs_new_index = match kind {
            Kind::Shared => self.has_relatives || self.may_merge,
            Kind::Heap { .. } | Kind::Fixed | Kind::Managed => self.may_merge,
            _ => false,
        };
        let index = if self.next_free == 0 || needs_new_index {
            self.skip_to(self.used + 1);
            self.used - 1
        } else {
            let index = self.next_free;
            self.next_free = self.slot(index).next_free;
            index
        };
        let object = self.slot_mut(index);
        (object.base, object.size, object.capacity, object.kind) = (base, size, size, kind);
        (object.symbolic_size, object.writable, object.live) = (None, true, true);
        let id = ObjectId { index, generation: object.generation };
        if let Some(by_address) = &mut self.by_address {
            Arc::make_mut(by_address).insert(base, id);
        }
        self.live_heap_blocks += u64::from(matches!(kind, Kind::Heap { .. }));
        id
    }

    pub fn release(&mut self, id: ObjectId) {
        let object = self.slot_mut(id.index);
        object.generation += 1;
        object.live = false;
        object.contents.clear();
        let (base, kind) = (object.base, object.kind);
        if let Some(by_address) = &mut self.by_address {
            Arc::make_mut(by_address).remove(&base);
        }
        let mut reusable = Some(id.index);
        match kind {
            Kind::Shared if self.has_relatives || self.may_merge => return,
            Kind::Shared => self.slot_mut(id.index).kind = Kind::Arguments,
            _ => {}
        }
        if let Kind::Heap { .. } = kind {
            self.live_heap_blocks -= 1;
            self.quarantine.push_back(id.index);
            reusable = if self.quarantine.len() > QUARANTINE { self.quarantine.pop_front() } else { None };
            reusable = reusable.filter(|_| !self.may_merge);
            if let Some(lifetimes) = &mut self.lifetimes {
                Arc::make_mut(lifetimes).remove(&{ id.index });
            }
        }
        // An index whose generations are used up is retired, so that no stale pointer ever comes back to life.
        if let Some(index) = reusable.filter(|&index| self.slot(index).generation < u16::MAX) {
            self.slot_mut(index).next_free = std::mem::replace(&mut self.next_free, index);
        }
    }

    pub fn detach(&mut self) {
        for object in self.chunks.iter_mut().flat_map(Arc::make_mut) {
            object.contents.detach();
        }
    }

    /// The memory of a new process.
    pub fn fork(&mut self) -> Self {
        self.has_relatives = true;
        self.clone()
    }

    /// Takes over the shared objects from the process that ran last. It also passes every index that the other has
    /// used, so the running process always has the most, and a new shared object's index is free in all.
    pub fn take_shared(&mut self, latest: &Self) {
        self.skip_to(latest.used);
        for index in (1..latest.used).filter(|&index| latest.slot(index).kind == Kind::Shared) {
            *self.slot_mut(index) = latest.slot(index).clone();
        }
        self.by_address = None;
    }

    /// One more than the highest index in use.
    pub fn used(&self) -> u32 {
        self.used
    }

    pub fn skip_to(&mut self, used: u32) {
        self.used = self.used.max(used);
        while self.chunks.len() * CHUNK < self.used as usize {
            self.chunks.push(Arc::new([Object::VACANT; CHUNK]));
        }
    }

    #[inline(always)]
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        Some(self.slot(id.index)).filter(|object| object.generation == id.generation)
    }

    /// The object must be live.
    #[inline(always)]
    pub fn object(&self, id: ObjectId) -> &Object {
        self.slot(id.index)
    }

    #[inline(always)]
    pub fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        self.slot_mut(id.index)
    }

    /// What is still known of an object that has died.
    pub fn remains(&self, id: ObjectId) -> Option<&Object> {
        Some(self.slot(id.index)).filter(|object| !object.live && object.generation == id.generation + 1)
    }

    pub fn live_objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let objects = (0..).zip(self.chunks.iter().flat_map(|chunk| chunk.iter()));
        objects
            .filter(|(_, object)| object.live)
            .map(|(index, object)| (ObjectId { index, generation: object.generation }, object))
    }

    /// The live object that spans the address.
    pub fn find(&mut self, address: u64) -> Option<ObjectId> {
        if self.by_address.is_none() {
            self.by_address =
                Some(Arc::new(self.live_objects().map(|(id, object)| (object.base, id)).collect()));
        }
        let (_, &id) = self.by_address.as_ref()?.range(..=address).next_back()?;
        self.object(id).spans(address).then_some(id)
    }

    /// The recently freed block that spans the address.
    pub fn find_freed(&self, address: u64) -> Option<ObjectId> {
        let &index = self.quarantine.iter().find(|&&index| self.slot(index).spans(address))?;
        Some(ObjectId { index, generation: self.slot(index).generation - 1 })
    }

    /// A read that needs no check beyond these. `None` calls for the general one.
    #[inline(always)]
    pub fn load<const BYTES: usize>(&self, id: ObjectId, address: u64) -> Option<Loaded<'_>> {
        let object = self.get(id)?;
        object.contents.load::<BYTES>(object.offset_of(address, BYTES as u64)?)
    }

    #[inline(always)]
    pub fn store<const BYTES: usize>(&mut self, id: ObjectId, address: u64, value: &Value) -> Option<()> {
        let object = self.slot_mut(id.index);
        let offset = object.offset_of(address, BYTES as u64)?;
        (object.generation == id.generation && object.writable)
            .then(|| object.contents.store::<BYTES>(offset, value))
    }

    #[inline(always)]
    fn slot(&self, index: u32) -> &Object {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }

    #[inline(always)]
    fn slot_mut(&mut self, index: u32) -> &mut Object {
        &mut unshared(&mut self.chunks[index as usize / CHUNK])[index as usize % CHUNK]
    }
}

/// `Arc::make_mut`, with the copying kept out of line.
#[inline(always)]
fn unshared<T: Clone>(shared: &mut Arc<T>) -> &mut T {
    #[inline(never)]
    fn copy<T: Clone>(shared: &mut Arc<T>) -> &mut T {
        Arc::make_mut(shared)
    }
    if shared.is_unique() { Arc::get_mut(shared).expect("nothing else can share it") } else { copy(shared) }
}
