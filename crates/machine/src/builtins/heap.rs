//! `malloc` and its relatives. Addresses are never reused.

use everypath_arith::{BinaryOp, OverflowOp};
use everypath_ir::{self as ir, CallSite};
use everypath_outcome::{BugKind, CutReason, InputSource};
use everypath_term::Term;

use super::Builtin;
use crate::check::Facts;
use crate::describe::{name_of, notes_on};
use crate::image::{GAP, NULL_ZONE};
use crate::machine::{Runner, Step};
use crate::memory::{Change, Contents, Filling, Kind};
use crate::value::{Grip, ObjectId, Origin, Value, word};

const NULL: Value = Value::Int(0);
pub(super) const MALLOC_ALIGNMENT: u64 = 16;

impl Runner<'_, '_> {
    pub(super) fn heap_call(&mut self, builtin: Builtin, site: &CallSite) -> Step<Value> {
        let first = self.argument(site, 0, self.pointer_width());
        let block = match builtin {
            Builtin::Realloc => {
                let size = self.number(site, 1, "the size")?;
                self.reallocate(&first, &size)?
            }
            Builtin::Calloc => {
                let (count, each) = (self.number(site, 0, "the size")?, self.number(site, 1, "the size")?);
                let overflows = Term::overflows(OverflowOp::UnsignedMultiply, &count, &each);
                let size = Term::binary(BinaryOp::Multiply, &count, &each);
                let is_refused = self.decide(&overflows)? || self.is_refused(&size, true)?;
                let block = if is_refused { None } else { Some(self.place_block(&size, MALLOC_ALIGNMENT)?) };
                block.inspect(|&id| self.state.memory.object_mut(id).contents = Contents::ZERO)
            }
            Builtin::Memalign => {
                let alignment = self.number(site, 0, "the alignment")?;
                let alignment = self.fix_word(&alignment, "an alignment")?.max(MALLOC_ALIGNMENT);
                let size = self.number(site, 1, "the size")?;
                let is_refused =
                    alignment > self.image.layout.max_allocation || self.is_refused(&size, false)?;
                if is_refused { None } else { Some(self.place_block(&size, alignment.next_power_of_two())?) }
            }
            Builtin::ObjectSize => {
                let object = self.named_object(&first)?.and_then(|id| self.state.memory.get(id));
                return Ok(object.map_or(Value::Int(0), |object| {
                    Value::from_term(object.size_term().resize(self.pointer_width()))
                }));
            }
            _ => {
                let size = self.number(site, 0, "the size")?;
                self.allocate(&size)?
            }
        };
        Ok(block.map_or(NULL, |id| Value::pointer(id, self.state.memory.object(id).base)))
    }

    fn allocate(&mut self, size: &Term) -> Step<Option<ObjectId>> {
        if self.is_refused(size, true)? {
            Ok(None)
        } else {
            self.place_block(size, MALLOC_ALIGNMENT).map(Some)
        }
    }

    /// Makes every decision of an allocation.
    fn is_refused(&mut self, size: &Term, is_fallible: bool) -> Step<bool> {
        let layout = self.image.layout;
        let mut is_refused = match size.as_u64() {
            Some(size) => size > layout.max_allocation,
            None => self.decide(&word(layout.max_allocation).below(size))?,
        };
        if !is_refused && !size.is_constant() && layout.max_symbolic_allocation < layout.max_allocation {
            let reason =
                CutReason::Unsupported("a symbolic size over 16 MiB with 32-bit pointers".to_owned());
            self.restrict(size.at_most(&word(layout.max_symbolic_allocation)), reason)?;
        }
        let caller = self.image.program.function(self.state.frame().function);
        if self.image.setup.alloc_may_fail && is_fallible && caller.origin == ir::Origin::User {
            if !is_refused {
                is_refused = self.decide(&self.next_input(1)?.extract(0, 1))?;
                let source = InputSource::AllocationFails(self.state.fallible_allocations);
                self.add_input("allocation_fails".to_owned(), 1, source);
            }
            self.state.fallible_allocations += 1;
        }
        Ok(is_refused)
    }

    fn place_block(&mut self, size: &Term, alignment: u64) -> Step<ObjectId> {
        let is_the_librarys = self.image.program.function(self.state.frame().function).is_in_libc;
        let kind =
            Kind::Heap { allocated: self.state.position(self.image.program), freed: None, is_the_librarys };
        self.place_object(size, alignment, kind)
    }

    pub(super) fn place_object(&mut self, size: &Term, alignment: u64, kind: Kind) -> Step<ObjectId> {
        let layout = self.image.layout;
        let capacity = size.as_u64().unwrap_or_else(|| size.range().1.min(layout.max_symbolic_allocation));
        let base = self.state.heap_end.next_multiple_of(alignment);
        let mapped =
            self.state.watches.as_ref().and_then(|watches| watches.limit_of_heap(self.state.heap_end));
        if base + capacity + GAP > layout.heap_limit.min(mapped.unwrap_or(u64::MAX)) {
            return Err(self.unsupported("allocations that fill the address space"));
        }
        self.state.heap_end = base + capacity + GAP;
        let id = self.state.memory.allocate(base, capacity, kind);
        if !size.is_constant() {
            self.state.update_bounds();
            let least = self.state.known.range_of(size).0;
            let object = self.state.memory.object_mut(id);
            (object.size, object.symbolic_size) = (least, Some(size.clone()));
        }
        Ok(id)
    }

    fn reallocate(&mut self, pointer: &Value, size: &Term) -> Step<Option<ObjectId>> {
        let Some(old) = self.block_to_free(pointer, "`realloc`")? else { return self.allocate(size) };
        self.note_end_of(old)?;
        if !self.decide(&size.is_nonzero())? {
            self.release(old);
            return Ok(None);
        }
        let Some(new) = self.allocate(size)? else { return Ok(None) };
        let object = self.state.memory.object(old);
        let (mut contents, old_size) = (object.contents.clone(), object.size_term());
        let end = self.state.known.range_of(size).1.min(self.state.memory.object(new).capacity);
        match old_size.as_u64() {
            Some(kept) => contents.fill(kept, end.saturating_sub(kept), Filling::Unset),
            None => {
                let change = Change::Fill { length: word(1 << 62), byte: Value::Unset };
                contents
                    .apply(&old_size, change, object.size, end)
                    .map_err(|error| self.too_complex(error))?;
            }
        }
        self.state.memory.object_mut(new).contents = contents;
        self.release(old);
        Ok(Some(new))
    }

    pub(super) fn free(&mut self, pointer: &Value) -> Step {
        if let Some(id) = self.block_to_free(pointer, "`free`")? {
            self.note_end_of(id)?;
            self.release(id);
        }
        Ok(())
    }

    fn release(&mut self, id: ObjectId) {
        let position = self.state.position(self.image.program);
        if let Kind::Heap { freed, .. } = &mut self.state.memory.object_mut(id).kind {
            *freed = Some(position);
        }
        self.state.memory.release(id);
    }

    /// The live block that starts at the pointer, or `None` for a null pointer.
    fn block_to_free(&mut self, pointer: &Value, action: &'static str) -> Step<Option<ObjectId>> {
        if let &Value::Pointer { object: id, address, .. } = pointer
            && let Some(object) = self.state.memory.get(id)
            && matches!(object.kind, Kind::Heap { .. })
            && object.base == address
            && self.state.memory.lifetime(id).is_freed.is_zero()
        {
            return Ok(Some(id));
        }
        let address = self.used(pointer, self.pointer_width(), "the pointer to free")?;
        if !self.decide(&address.is_nonzero())? {
            return Ok(None);
        }
        let Some(id) = self.named_object(pointer)? else {
            return Err(self
                .fail(BugKind::InvalidFree, |_| Facts::text(format!("{action} of a pointer to no object"))));
        };
        let program = self.image.program;
        let Some(object) = self.state.memory.get(id) else {
            self.note_stale(id);
            let stack = self.image.layout.stack_bottom..=self.image.layout.stack_top;
            let (kind, fate) = match stack.contains(&self.model().value(&address)) {
                true => (BugKind::InvalidFree, BugKind::UseAfterReturn),
                false => (BugKind::DoubleFree, BugKind::UseAfterFree),
            };
            return Err(self.fail(kind, |runner| runner.stale_facts(id, fate, action)));
        };
        let is_heap = matches!(object.kind, Kind::Heap { .. });
        let is_start = address.equals(&Term::constant(address.width(), object.base));
        self.check(&self.state.memory.lifetime(id).is_freed, BugKind::DoubleFree, |runner| {
            runner.stale_facts(id, BugKind::UseAfterFree, action)
        })?;
        self.check(&is_start.and(&Term::boolean(is_heap)).inverted(), BugKind::InvalidFree, |runner| {
            let object = runner.state.memory.object(id);
            let message = match is_heap {
                true => format!("{action} of a pointer that is not the start of its block"),
                false => format!("{action} of {}, which is not on the heap", name_of(program, object)),
            };
            Facts::text(message).notes(notes_on(program, object))
        })?;
        Ok(Some(id))
    }

    /// The one object, live or not, that a pointer names. It forks if there may be several.
    fn named_object(&mut self, pointer: &Value) -> Step<Option<ObjectId>> {
        let parts = self.tightened(pointer.clone()).parts(self.pointer_width());
        let origin = match parts.origin {
            Origin::None => None,
            Origin::One(id, grip) => Some((id, grip)),
            Origin::Many(origin) => self.choose_origin(&origin)?,
        };
        if let Some((id, Grip::Firm)) = origin {
            return Ok(Some(self.rebased(id, &parts.bits)));
        }
        let example = self.model().value(&parts.bits);
        let Some(id) = self.state.memory.find(example) else {
            self.decide(&self.is_wild(&parts.bits))?;
            return Ok(self.state.memory.find_freed(example).filter(|_| parts.bits.is_constant()));
        };
        self.decide(&self.state.memory.object(id).spans_term(&parts.bits))?;
        Ok(Some(id))
    }

    pub(super) fn define_fixed_object(&mut self, site: &CallSite) -> Step {
        let (base, size) = (self.number(site, 0, "the address")?, self.number(site, 1, "the size")?);
        let (base, size) =
            (self.fix_word(&base, "a fixed object's address")?, self.fix_word(&size, "its size")?);
        let end = base.saturating_add(size);
        let layout = self.image.layout;
        let meets = |start: u64, last: u64| base <= last && start <= end;
        let is_taken = meets(0, NULL_ZONE)
            || meets(layout.stack_bottom, u64::MAX)
            || self
                .state
                .memory
                .live_objects()
                .any(|(_, object)| meets(object.base, object.base + object.capacity));
        if is_taken {
            return Err(self.unsupported("a fixed object at an address that is in use"));
        }
        self.state.heap_end = self.state.heap_end.max(end + GAP);
        let id = self.state.memory.allocate(base, size, Kind::Fixed);
        self.state.memory.object_mut(id).contents = Contents::ZERO;
        Ok(())
    }
}
