//! From a pointer to the bytes that it names, with every check on the way.

use everypath_arith::mask;
use everypath_outcome::{BugKind, CutReason};
use everypath_term::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::arithmetic;
use crate::check::Facts;
use crate::describe::Access;
use crate::image::{FIRST_GLOBAL, NULL_ZONE};
use crate::machine::{End, Runner, Step};
use crate::memory::{Kind, Span, TooComplex, is_between};
use crate::value::{Grip, ObjectId, Origin, Parts, Value, word};

/// A pointer that may name more objects than this forks, one object at a time.
const MAX_MERGED_OBJECTS: usize = 256;
const MAX_TABLE_READS: usize = 4096;

/// One place that an access may touch. The guards of an access's targets exclude each other.
#[derive(Clone)]
pub struct Target {
    pub object: ObjectId,
    pub guard: Term,
    /// 64 bits.
    pub offset: Term,
    pub span: Span,
}

pub type Targets = SmallVec<[Target; 1]>;

/// Symbolic reads of constant globals, which sibling paths repeat.
pub type TableReads = FxHashMap<(ObjectId, Term, Span, u32), Value>;

impl Runner<'_, '_> {
    /// The result is arbitrary where `guard` is false.
    pub fn load(&mut self, pointer: &Value, bytes: u32, guard: &Term) -> Step<Value> {
        if let Some((id, offset)) = self.surely_within(pointer, bytes.into(), Access::Read) {
            self.note_access(id, offset, bytes.into(), Access::Read)?;
            let contents = &self.state.memory.object(id).contents;
            let value = contents.read(offset, bytes).map_err(|error| self.too_complex(error))?;
            if contents.layer().is_some() {
                // The next read of these bytes need not look through the layers.
                self.state.memory.object_mut(id).contents.write(offset, bytes, &value);
            }
            return Ok(value);
        }
        let targets = self.resolve(pointer, &word(bytes.into()), Access::Read, guard)?;
        self.read_targets(&targets, 0, bytes)
    }

    pub fn store(&mut self, pointer: &Value, bytes: u32, value: &Value, guard: &Term) -> Step {
        if guard.as_u64() == Some(1)
            && let Some((id, offset)) = self.surely_within(pointer, bytes.into(), Access::Write)
        {
            self.note_access(id, offset, bytes.into(), Access::Write)?;
            self.state.memory.object_mut(id).contents.write(offset, bytes, value);
            return Ok(());
        }
        let targets = self.resolve(pointer, &word(bytes.into()), Access::Write, guard)?;
        self.write_targets(&targets, 0, bytes, value)
    }

    pub fn store_words(&mut self, pointer: &Value, words: &[Value], bytes: u32) -> Step {
        let length = word(words.len() as u64 * u64::from(bytes));
        let targets = self.resolve(pointer, &length, Access::Write, &Term::boolean(true))?;
        let offsets = (0..).step_by(bytes as usize);
        offsets.zip(words).try_for_each(|(skip, value)| self.write_targets(&targets, skip, bytes, value))
    }

    /// The object and offset of an access that needs no further check.
    pub fn surely_within(&self, pointer: &Value, bytes: u64, access: Access) -> Option<(ObjectId, u64)> {
        let &Value::Pointer { object: id, address, .. } = pointer else { return None };
        let object = self.state.memory.get(id).filter(|object| object.writable || access == Access::Read)?;
        Some((id, object.offset_of(address, bytes)?))
    }

    /// Reads `skip` bytes into a checked access.
    pub fn read_targets(&mut self, targets: &[Target], skip: u64, bytes: u32) -> Step<Value> {
        // One instruction can make thousands of these reads, and each can be long.
        if self.machine.solver().is_some_and(everypath_solver::Solver::is_interrupted) {
            return Err(self.cut(CutReason::Interrupted));
        }
        let mut merged = None;
        for target in targets {
            let value =
                self.read_target(&target.skipping(skip), bytes).map_err(|error| self.too_complex(error))?;
            merged = Some(match merged {
                None => value,
                Some(others) => Value::select(8 * bytes, &target.guard, &value, &others),
            });
        }
        Ok(merged.unwrap_or_else(|| Value::from_term(Term::constant(8 * bytes, 0))))
    }

    fn read_target(&mut self, target: &Target, bytes: u32) -> Result<Value, TooComplex> {
        self.machine.bulk_work += target.span.count().min(1 << 12);
        let object = self.state.memory.object(target.object);
        if target.span.count() == 1 {
            return object.contents.read(target.span.first, bytes);
        }
        if object.writable {
            return object.contents.read_at(&target.offset, target.span, bytes);
        }
        let (known, key) =
            (&mut self.machine.table_reads, (target.object, target.offset.clone(), target.span, bytes));
        if let Some(value) = known.get(&key) {
            return Ok(value.clone());
        }
        if known.len() == MAX_TABLE_READS {
            known.clear();
        }
        let value = object.contents.read_at(&target.offset, target.span, bytes)?;
        known.insert(key, value.clone());
        Ok(value)
    }

    pub fn write_targets(&mut self, targets: &[Target], skip: u64, bytes: u32, value: &Value) -> Step {
        for Target { object, guard, offset, span } in targets.iter().map(|target| target.skipping(skip)) {
            let written =
                self.state.memory.object_mut(object).contents.write_at(&offset, span, bytes, value, &guard);
            written.map_err(|error| self.too_complex(error))?;
        }
        Ok(())
    }

    pub fn too_complex(&self, _: TooComplex) -> End {
        self.unsupported(
            "an access that may touch over two million stored values, or with --cbmc too many unset ones",
        )
    }

    /// Checks an access of `length` bytes that happens when `guard` holds, and says where it may land.
    pub fn resolve(&mut self, pointer: &Value, length: &Term, access: Access, guard: &Term) -> Step<Targets> {
        let targets = self.resolve_unnoted(pointer, length, access, guard)?;
        self.note_targets(&targets, length, access)?;
        Ok(targets)
    }

    /// Likewise, but other threads learn nothing of it.
    pub fn resolve_unnoted(
        &mut self,
        pointer: &Value,
        length: &Term,
        access: Access,
        guard: &Term,
    ) -> Step<Targets> {
        // A table that one byte indexes is small enough without bounds.
        if !self.keeps_only_tables() {
            self.state.update_bounds();
        }
        self.check_defined(pointer, self.pointer_width(), "the address", guard)?;
        let Parts { bits: address, origin, .. } = pointer.parts(self.pointer_width());
        let origins: SmallVec<[_; 1]> = match origin {
            Origin::None => [(guard.clone(), None)].into(),
            Origin::One(id, grip) => [(guard.clone(), Some((id, grip)))].into(),
            Origin::Many(origin) => match origin.possible_values(MAX_MERGED_OBJECTS) {
                Some(codes) => codes
                    .into_iter()
                    .map(|code| (origin.equals(&word(code)).and(guard), Origin::decode(code)))
                    .collect(),
                None => [(guard.clone(), self.choose_origin(&origin)?)].into(),
            },
        };
        let is_merged = origins.len() > 1;
        let mut targets = Targets::new();
        for (guard, origin) in origins.into_iter().filter(|(guard, _)| !guard.is_zero()) {
            let Some(id) = self.object_of(&address, origin, access, &guard)? else { continue };
            let mut target = self.check_access(id, &address, length, access, guard)?;
            if is_merged {
                target = target.and_then(|target| self.narrowed(target, &address));
            }
            targets.extend(target);
        }
        Ok(targets)
    }

    pub fn choose_origin(&mut self, origin: &Term) -> Step<Option<(ObjectId, Grip)>> {
        let code = self.model().value(origin);
        self.decide(&origin.equals(&word(code)))?;
        Ok(Origin::decode(code))
    }

    /// The object, live or not, that the pointer names when `guard` holds. There is none if it never does.
    fn object_of(
        &mut self,
        address: &Term,
        origin: Option<(ObjectId, Grip)>,
        access: Access,
        guard: &Term,
    ) -> Step<Option<ObjectId>> {
        if let Some((id, Grip::Firm)) = origin {
            return Ok(Some(self.rebased(id, address)));
        }
        let width = address.width();
        let mut is_null =
            address.plus(&Term::constant(width, NULL_ZONE)).below(&Term::constant(width, 2 * NULL_ZONE));
        if let Some(watches) = &self.state.watches {
            is_null = is_null.and(&watches.is_mapped(address).inverted());
        }
        self.check(&is_null.and(guard), BugKind::NullDereference, |_| {
            Facts::text(format!("{access} through a null pointer"))
                .preferring(address.is_nonzero().inverted())
        })?;
        if let Some((id, _)) = origin
            && let Some(hinted) = self.state.memory.get(id).or_else(|| self.state.memory.remains(id))
        {
            let is_elsewhere = hinted.spans_term(address).inverted();
            if !self.decide(&is_elsewhere.and(guard))? {
                return Ok(Some(id));
            }
        } else if !self.decide(guard)? {
            return Ok(None);
        }
        self.object_at(address, access).map(Some)
    }

    /// After `realloc`, programs move their pointers with `cursor += new - old`. Heap addresses are never reused, so a
    /// pointer from a freed block that lies in a live one was moved there.
    pub fn rebased(&mut self, id: ObjectId, address: &Term) -> ObjectId {
        let (memory, layout) = (&mut self.state.memory, self.image.layout);
        let (low, high) = self.state.known.range_of(address);
        if memory.get(id).is_some() || (layout.stack_bottom..=layout.stack_top).contains(&low) {
            return id;
        }
        let found = memory.find(low);
        found
            .filter(|&new| {
                matches!(memory.object(new).kind, Kind::Heap { .. }) && memory.object(new).spans(high)
            })
            .unwrap_or(id)
    }

    /// Finds the object by its address, and forks if there may be several.
    fn object_at(&mut self, address: &Term, access: Access) -> Step<ObjectId> {
        loop {
            let example = self.model().value(address);
            if let Some(id) = self.state.memory.find(example) {
                self.decide(&self.state.memory.object(id).spans_term(address))?;
                return Ok(id);
            }
            if address.is_constant()
                && let Some(id) = self.state.memory.find_freed(example)
            {
                return Ok(id);
            }
            let (layout, is_wild) = (self.image.layout, self.is_wild(address));
            let was_local = is_wild.and(&is_between(address, layout.stack_bottom, layout.stack_top));
            if self.model().holds(&was_local)
                && self.state.stack.is_far_from_locals(example, &self.state.memory)
            {
                let facts = |_: &Self| Facts::text(format!("{access} of a local after its lifetime ended"));
                self.check(&was_local, BugKind::UseAfterReturn, facts)?;
                continue;
            }
            self.check(&is_wild, BugKind::OutOfBounds, |_| {
                let address = address.clone();
                Facts::new(move |model| {
                    format!("{access} at {:#x}, where there is no object", model.value(&address))
                })
            })?;
        }
    }

    /// The condition that no live object spans the address.
    pub fn is_wild(&self, address: &Term) -> Term {
        let spans = self.state.memory.live_objects().map(|(_, object)| object.spans_term(address));
        spans.fold(Term::boolean(true), |is_wild, spans| is_wild.and(&spans.inverted()))
    }

    fn check_access(
        &mut self,
        id: ObjectId,
        address: &Term,
        length: &Term,
        access: Access,
        guard: Term,
    ) -> Step<Option<Target>> {
        let Some(object) = self.state.memory.get(id) else {
            self.note_stale(id);
            let layout = self.image.layout;
            let was_local = is_between(address, layout.stack_bottom, layout.stack_top);
            let (local, freed) = match self.state.memory.remains(id).map(|remains| remains.kind) {
                Some(Kind::Heap { .. }) => (Term::boolean(false), guard),
                Some(_) => (guard, Term::boolean(false)),
                None => (guard.and(&was_local), guard.and(&was_local.inverted())),
            };
            for (bad, kind) in [(local, BugKind::UseAfterReturn), (freed, BugKind::UseAfterFree)] {
                self.check(&bad, kind, |runner| runner.stale_facts(id, kind, &access.to_string()))?;
            }
            return Ok(None);
        };
        if let Kind::Global(global) = object.kind
            && let global = &self.image.program.globals[global.0 as usize]
            && !global.defined
        {
            self.restrict(guard.inverted(), CutReason::UnknownVariable(global.name.clone()))?;
            return Ok(None);
        }
        let is_freed = self.state.memory.lifetime(id).is_freed.and(&guard);
        self.check(&is_freed, BugKind::UseAfterFree, |runner| {
            runner.stale_facts(id, BugKind::UseAfterFree, &access.to_string())
        })?;
        let object = self.state.memory.object(id);
        if access == Access::Write && !object.writable {
            self.check(&guard, BugKind::ReadOnlyWrite, |runner| runner.read_only_facts(id))?;
            return Ok(None);
        }
        let offset = address.minus(&Term::constant(address.width(), object.base)).resize(64);
        let (size, capacity) = (object.size_term(), object.capacity);
        let is_outside = size.below(length).or(&size.minus(length).below(&offset));
        self.check(&is_outside.and(&guard), BugKind::OutOfBounds, |runner| {
            runner.bounds_facts(id, &offset, length, access)
        })?;
        let known = &self.state.known;
        let Some(last) = known.range_of(&size).1.min(capacity).checked_sub(length.range().0) else {
            return Ok(None);
        };
        let (low, high) = known.range_of(&offset);
        Ok(Span::of(&offset, low, high.min(last)).map(|span| Target { object: id, guard, offset, span }))
    }

    /// A pointer to one of several objects is mostly one of a few addresses, which its range does not show.
    fn narrowed(&self, target: Target, address: &Term) -> Option<Target> {
        let Some(addresses) = address.possible_values(MAX_MERGED_OBJECTS) else { return Some(target) };
        let base = self.state.memory.object(target.object).base;
        let offsets = addresses.into_iter().filter_map(|address| address.checked_sub(base));
        let mut inside = offsets.filter(|offset| (target.span.first..=target.span.last).contains(offset));
        let first = inside.next()?;
        Some(Target { span: target.span.within(first, inside.next_back().unwrap_or(first))?, ..target })
    }

    /// Pointer arithmetic starts from a valid pointer, so a loose one is bound to where it points now.
    pub fn tightened(&self, pointer: Value) -> Value {
        let Value::Pointer { object: id, grip: Grip::Loose, address } = pointer else { return pointer };
        match self.state.memory.get(id).or_else(|| self.state.memory.remains(id)) {
            Some(object) if object.spans(address) => Value::pointer(id, address),
            _ => pointer,
        }
    }

    /// A pointer that has lost its object, as by being copied byte by byte, finds it again before it is moved.
    pub fn bound(&mut self, pointer: Value) -> Value {
        match pointer {
            Value::Int(address) if address >= FIRST_GLOBAL => {
                self.state.memory.find(address).map_or(pointer, |id| Value::pointer(id, address))
            }
            _ => self.tightened(pointer),
        }
    }

    pub fn advanced(&self, pointer: Value, bytes: u64) -> Value {
        let width = self.pointer_width();
        match self.tightened(pointer) {
            pointer if bytes == 0 => pointer,
            Value::Pointer { object, grip, address } => {
                Value::Pointer { object, grip, address: address.wrapping_add(bytes) & mask(width) }
            }
            pointer => arithmetic::offset(width, &pointer, &Value::Int(bytes), 64, 1),
        }
    }
}

impl Target {
    fn skipping(&self, bytes: u64) -> Self {
        if bytes == 0 {
            return self.clone();
        }
        let span = Span { first: self.span.first + bytes, last: self.span.last + bytes, ..self.span };
        Self { object: self.object, guard: self.guard.clone(), offset: self.offset.plus(&word(bytes)), span }
    }
}
