//! Locals that live in memory, and the size that the native stack would have.

use everypath_ir::{Operand, Slot, VariableId};
use everypath_outcome::BugKind;
use everypath_term::Term;

use crate::check::Facts;
use crate::image::GAP;
use crate::machine::{Runner, Step};
use crate::memory::{Kind, Memory};
use crate::state::user_position;
use crate::value::{Grip, ObjectId, Value, word};

#[derive(Clone)]
pub struct Stack {
    entries: Vec<Entry>,
    top: u64,
    /// Where there is room not to, a stale pointer is caught even after it has lost its object.
    reuses_addresses: bool,
    /// Bytes of known size. Objects here have gaps between them that a native stack does not.
    pub used: u64,
    /// For each object of symbolic size, its entry and the sum of such sizes up to it.
    symbolic: Vec<(u32, Term)>,
}

#[derive(Clone, Copy)]
struct Entry {
    object: ObjectId,
    top_before: u64,
    used_before: u64,
}

impl Stack {
    pub fn new(top: u64) -> Self {
        Self {
            entries: Vec::new(),
            top,
            reuses_addresses: top <= u32::MAX.into(),
            used: 0,
            symbolic: Vec::new(),
        }
    }

    pub fn has_same_objects(&self, other: &Self) -> bool {
        let ids = self.entries.iter().map(|entry| entry.object);
        ids.eq(other.entries.iter().map(|entry| entry.object))
            && (self.used, &self.symbolic) == (other.used, &other.symbolic)
    }

    /// Keeps off the addresses that the other's calls have used.
    pub fn pass(&mut self, other: &Self) {
        self.top = self.top.min(other.top);
    }

    pub fn objects(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn object(&self, index: u32) -> Option<ObjectId> {
        self.entries.get(index as usize).map(|entry| entry.object)
    }

    pub fn objects_from(&self, first: u32) -> impl Iterator<Item = ObjectId> {
        self.entries.iter().skip(first as usize).map(|entry| entry.object)
    }

    /// The objects from this one on lie below that address.
    pub fn top_before(&self, object: u32) -> u64 {
        self.entries.get(object as usize).map_or(self.top, |entry| entry.top_before)
    }

    /// Whether a live local at this address is one of its own.
    pub fn holds(&self, address: u64) -> bool {
        (self.top..self.top_before(0)).contains(&address)
    }

    /// Ends every object after the first `objects`.
    #[inline]
    pub fn unwind(&mut self, objects: u32, memory: &mut Memory) {
        while self.objects() > objects
            && let Some(entry) = self.entries.pop()
        {
            memory.release(entry.object);
            self.used = entry.used_before;
            if self.reuses_addresses {
                self.top = entry.top_before;
            }
            self.symbolic.pop_if(|(index, _)| *index as usize == self.entries.len());
        }
    }

    /// Whether that many more bytes surely fit.
    #[inline(always)]
    pub fn has_room(&self, more: u64, limit: u64) -> bool {
        self.symbolic.is_empty() && self.used.saturating_add(more) <= limit
    }

    /// Whether the address is outside every live local and the gaps around it.
    pub fn is_far_from_locals(&self, address: u64, memory: &Memory) -> bool {
        let mut locals = self.entries.iter().map(|entry| memory.object(entry.object));
        locals.all(|local| !(local.base - GAP..local.base + local.capacity + GAP).contains(&address))
    }

    fn symbolic_bytes(&self) -> Term {
        self.symbolic.last().map_or_else(|| word(0), |(_, sum)| sum.clone())
    }
}

/// Which instruction is to blame when the stack overflows.
#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    Here,
    /// A native function takes its fixed locals as it is called.
    Caller,
}

impl Runner<'_, '_> {
    #[inline]
    pub fn check_stack(&mut self, more: u64, blame: Blame) -> Step {
        if self.state.stack.has_room(more, self.image.setup.max_stack_bytes) {
            return Ok(());
        }
        self.check_stack_for(&word(more), blame)
    }

    #[cold]
    fn check_stack_for(&mut self, more: &Term, blame: Blame) -> Step {
        let limit = self.image.setup.max_stack_bytes;
        let room =
            word(limit.saturating_sub(self.state.stack.used)).minus(&self.state.stack.symbolic_bytes());
        self.check(&room.below(more), BugKind::StackOverflow, |runner| {
            let frames = &runner.state.frames;
            let facts =
                Facts::text(format!("the stack grows past {limit} bytes, {} calls deep", frames.len() - 1))
                    .preferring(more.equals(&word(limit.saturating_mul(2))));
            let caller = user_position(runner.image.program, &frames[..frames.len() - 1]);
            if blame == Blame::Caller && caller.line != 0 { facts.at(caller) } else { facts }
        })
    }

    /// The common allocation: of a fixed size that fits.
    pub fn allocate_plainly(
        &mut self,
        to: Slot,
        size: Operand,
        align_log2: u8,
        variable: Option<VariableId>,
    ) -> Option<()> {
        let size = size.is_constant().then(|| self.image.constants[size.index()].concrete())??;
        self.state.stack.has_room(size, self.image.setup.max_stack_bytes).then_some(())?;
        let (id, base) = self.reserve(size, align_log2, Kind::Local(variable)).ok()?;
        let state = &mut *self.state;
        state.stack.used += size;
        let frame = state.frames.last_mut()?;
        state.slots[(frame.first_slot + to.0) as usize].assign_pointer(id, Grip::Firm, base);
        frame.next += 1;
        Some(())
    }

    pub fn allocate_local(
        &mut self,
        size: Operand,
        align_log2: u8,
        variable: Option<VariableId>,
    ) -> Step<Value> {
        let (kind, blame) =
            (Kind::Local(variable), if size.is_constant() { Blame::Caller } else { Blame::Here });
        let size = match self.get(size) {
            Value::Int(size) => return self.push_object(size, align_log2, kind, blame),
            size => self.used(&size, self.pointer_width(), "the size of this array")?.resize(64),
        };
        if let Some(size) = size.as_u64() {
            return self.push_object(size, align_log2, kind, blame);
        }
        self.check_stack_for(&size, blame)?;
        let capacity = size.range().1.min(self.image.setup.max_stack_bytes);
        let sum = self.state.stack.symbolic_bytes().plus(&size);
        let (id, base) = self.reserve(capacity, align_log2, kind)?;
        self.state.stack.symbolic.push((self.state.stack.objects() - 1, sum));
        self.state.update_bounds();
        let least = self.state.known.range_of(&size).0;
        let object = self.state.memory.object_mut(id);
        (object.size, object.symbolic_size) = (least, Some(size));
        Ok(Value::pointer(id, base))
    }

    pub fn push_object(&mut self, size: u64, align_log2: u8, kind: Kind, blame: Blame) -> Step<Value> {
        self.check_stack(size, blame)?;
        let (id, base) = self.reserve(size, align_log2, kind)?;
        self.state.stack.used += size;
        Ok(Value::pointer(id, base))
    }

    #[inline(always)]
    pub fn reserve(&mut self, size: u64, align_log2: u8, kind: Kind) -> Step<(ObjectId, u64)> {
        let stack = &mut self.state.stack;
        let base = stack.top.saturating_sub(size.saturating_add(GAP)) & (u64::MAX << align_log2.max(4));
        if base < self.image.layout.stack_bottom {
            return Err(self.unsupported("a stack that fills the address space"));
        }
        let object = self.state.memory.allocate(base, size, kind);
        stack.entries.push(Entry { object, top_before: stack.top, used_before: stack.used });
        stack.top = base;
        Ok((object, base))
    }
}
