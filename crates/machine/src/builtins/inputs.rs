//! The calls that give a program its inputs. Each takes the next bytes of the path's model.

use std::sync::Arc;

use everypath_arith::CompareOp;
use everypath_ir::{CallSite, Program, Shape, TypeId};
use everypath_outcome::{Input, InputSource};
use everypath_term::Term;

use super::{Builtin, Returned};
use crate::describe::{Access, bytes, variable_of};
use crate::machine::{Runner, Step};
use crate::memory::Kind;
use crate::value::{ObjectId, Value, word};

const MAX_INPUT_BYTES: u64 = 1 << 24;

/// The input for `__VERIFIER_nondet_NAME`, with its size unless that is a pointer's.
pub fn nondet_type(name: &str) -> Option<(InputSource, Option<u32>)> {
    use InputSource::{Boolean, Float, Signed, Unsigned};
    Some(match name {
        "bool" | "_Bool" => (Boolean, Some(1)),
        "char" => (Signed, Some(1)),
        "uchar" | "u8" => (Unsigned, Some(1)),
        "short" => (Signed, Some(2)),
        "ushort" | "u16" => (Unsigned, Some(2)),
        "int" => (Signed, Some(4)),
        "uint" | "unsigned" | "u32" => (Unsigned, Some(4)),
        "long" => (Signed, None),
        "ulong" | "size_t" => (Unsigned, None),
        "longlong" => (Signed, Some(8)),
        "ulonglong" | "u64" => (Unsigned, Some(8)),
        "int128" => (Signed, Some(16)),
        "uint128" => (Unsigned, Some(16)),
        "float" => (Float, Some(4)),
        "double" => (Float, Some(8)),
        _ => return None,
    })
}

impl Runner<'_, '_> {
    pub(super) fn input_call(&mut self, builtin: Builtin, name: &str, site: &CallSite) -> Step<Returned> {
        let pointer_bytes = self.image.layout.pointer_bytes();
        let text = |runner: &Self, index| runner.text(&runner.argument(site, index, 8 * pointer_bytes));
        let (name, source, bytes) = match builtin {
            Builtin::Nondet(source, bytes) => (name.to_owned(), source, bytes.unwrap_or(pointer_bytes)),
            Builtin::Choose => (name.to_owned(), InputSource::Unsigned, pointer_bytes),
            Builtin::Range => (text(self, 2), InputSource::Signed, 4),
            _ => (text(self, 0), InputSource::Signed, 4),
        };
        let mut input = self.next_input(bytes.into())?;
        match builtin {
            Builtin::Range => {
                let (low, end) = (
                    self.number(site, 0, "the range")?.resize(32),
                    self.number(site, 1, "the range")?.resize(32),
                );
                let is_proper = Term::compare(CompareOp::SignedLess, &low, &end);
                if !self.decide(&is_proper)? {
                    return Err(self.unsupported("`klee_range` with an empty range"));
                }
                if self.decide(&low.plus(&Term::constant(32, 1)).equals(&end))? {
                    return Ok((Value::from_term(low), 32));
                }
                self.assume(Term::compare(CompareOp::SignedLessOrEqual, &low, &input))?;
                self.assume(Term::compare(CompareOp::SignedLess, &input, &end))?;
            }
            Builtin::Choose => {
                let count = self.number(site, 0, "the range")?;
                self.assume(input.resize(64).below(&count))?;
            }
            _ if source == InputSource::Boolean => input = input.extract(0, 1).resize(8),
            _ => {}
        }
        self.add_input(name, bytes, source);
        Ok((Value::from_term(input), 8 * bytes))
    }

    pub(super) fn make_symbolic(&mut self, site: &CallSite) -> Step {
        let size = self.number(site, 1, "the size")?;
        let size = self.fix_word(&size, "the size given to klee_make_symbolic")?;
        if size == 0 {
            return Ok(());
        }
        let pointer = self.argument(site, 0, self.pointer_width());
        let targets = self.resolve(&pointer, &word(size), Access::Write, &Term::boolean(true))?;
        let first = self.input_offset(size)?;
        let (mut type_id, mut start, mut is_array) = (None, 0, false);
        // A front end whose objects have no variable passes the type, and whether it is that of elements.
        let [given, has_elements] = [3, 4].map(|index| self.argument(site, index, 32).concrete());
        if let Some(given) = given.filter(|&id| id < self.image.program.types.len() as u64) {
            (type_id, is_array) = (Some(TypeId(given as u32)), has_elements == Some(1));
        } else if let [target] = &targets[..]
            && target.span.count() == 1
        {
            ((type_id, is_array), start) = (self.type_of(target.object), target.span.first);
        }
        // Words of the size that the program will read come back whole.
        let unit = type_id.map_or(1, |id| scalar_size(self.image.program, id));
        let unit = if size.is_multiple_of(unit) && start.is_multiple_of(unit) { unit } else { 1 };
        for skip in (0..size).step_by(unit as usize) {
            let value = Value::from_term(self.input_term(first + skip as u32, unit as u32));
            self.write_targets(&targets, skip, unit as u32, &value)?;
        }
        let name = self.text(&self.argument(site, 2, self.pointer_width()));
        self.add_input(name, size as u32, InputSource::Memory { type_id, start, is_array });
        Ok(())
    }

    /// The type of an object, and whether it holds any number of those. A heap block takes it from a variable
    /// of the caller that points to it.
    pub(super) fn type_of(&self, id: ObjectId) -> (Option<TypeId>, bool) {
        let (program, object) = (self.image.program, self.state.memory.object(id));
        if !matches!(object.kind, Kind::Heap { .. }) {
            return (variable_of(program, object).and_then(|variable| variable.type_id), false);
        }
        let frame = self.state.frame();
        let mut slots = self
            .image
            .body(frame.function)
            .slot_variables
            .iter()
            .zip(&self.state.slots[frame.first_slot as usize..]);
        let pointee = slots.find_map(|(variable, value)| {
            let declared = program.variables[(*variable)?.0 as usize].type_id?;
            match program.types[declared.0 as usize].shape {
                Shape::Pointer { pointee } if *value == Value::pointer(id, object.base) => pointee,
                _ => None,
            }
        });
        (pointee, pointee.is_some())
    }

    /// The next input, which becomes part of the path only with `add_input`.
    pub(crate) fn next_input(&self, bytes: u64) -> Step<Term> {
        Ok(self.input_term(self.input_offset(bytes)?, bytes as u32))
    }

    pub(super) fn input_offset(&self, bytes: u64) -> Step<u32> {
        let of_threads = self.state.threads.as_ref().map(|threads| threads.input_offset(bytes as u32));
        let offset = of_threads.unwrap_or_else(|| self.state.input_end());
        if bytes > MAX_INPUT_BYTES - u64::from(offset) {
            return Err(self.unsupported("more than 16 MiB of input on one path"));
        }
        Ok(offset)
    }

    fn drop_misshapen_seeds(&mut self, input: &str, size: u32) {
        let (index, messages) = (self.state.inputs.len(), &mut self.machine.events.messages);
        let followed = self.state.seeds.len();
        self.state.seeds.retain(|followed| {
            let given = followed.seed.objects.get(index).map_or(0, Vec::len);
            if given != size as usize {
                let (seed, given, size) = (&followed.seed.name, bytes(given as u64), bytes(size.into()));
                messages.push(format!(
                    "the seed {seed} is not followed: it has {given} for `{input}`, which takes {size}"
                ));
            }
            given == size as usize
        });
        if let Some(first) = self.state.seeds.first().filter(|_| self.state.seeds.len() < followed) {
            self.state.narrow(Term::boolean(true), Some(first.model.clone()));
        }
    }

    pub(crate) fn add_input(&mut self, name: String, size: u32, source: InputSource) {
        let name = if name.is_empty() { self.rust_input_name().unwrap_or("unnamed".into()) } else { name };
        // A run of choices has its size only at its end.
        if source != InputSource::Choice {
            self.drop_misshapen_seeds(&name, size);
        }
        self.machine.pauses |= self.machine.probe.is_some();
        let of_threads = self.state.threads.as_mut().map(|threads| threads.take_input(size));
        let offset = of_threads.unwrap_or_else(|| self.state.input_end());
        Arc::make_mut(&mut self.state.inputs).push(Input { name, offset, size, source, reading: None });
    }
}

fn scalar_size(program: &Program, mut id: TypeId) -> u64 {
    while let Shape::Array { element, .. } = program.types[id.0 as usize].shape {
        id = element;
    }
    Some(program.types[id.0 as usize].size).filter(|size| matches!(size, 2 | 4 | 8)).unwrap_or(1)
}
