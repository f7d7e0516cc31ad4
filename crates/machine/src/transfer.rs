//! `memcpy`, `memmove` and `memset`, with any operand symbolic.

use everypath_outcome::BugKind;
use everypath_term::Term;

use crate::access::Target;
use crate::check::Facts;
use crate::describe::Access;
use crate::machine::{Runner, Step};
use crate::memory::{Change, Contents, Filling, is_multiple};
use crate::value::{Value, word};

/// Up to this length, a transfer through a symbolic pointer is done as loads and stores, and never forks.
const MAX_WORDWISE_BYTES: u64 = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    Allowed,
    Forbidden,
}

impl Runner<'_, '_> {
    /// `length` has 64 bits.
    pub fn copy_bytes(
        &mut self,
        destination: &Value,
        source: &Value,
        length: &Value,
        overlap: Overlap,
    ) -> Step {
        if let &Value::Int(bytes) = length
            && let Some((from, start)) = self.surely_within(source, bytes, Access::Read)
            && let Some((to, offset)) = self.surely_within(destination, bytes, Access::Write)
            && (from != to || overlap == Overlap::Allowed || start.abs_diff(offset) >= bytes)
        {
            self.note_access(from, start, bytes, Access::Read)?;
            self.note_access(to, offset, bytes, Access::Write)?;
            self.machine.bulk_work += bytes / 16;
            let source = self.state.memory.object(from).contents.clone();
            let copied = self.state.memory.object_mut(to).contents.copy(offset, &source, start, bytes);
            return copied.map_err(|error| self.too_complex(error));
        }
        let length = self.used(length, 64, "the length")?;
        let sources = self.resolve(source, &length, Access::Read, &length.is_nonzero())?;
        let destinations = self.resolve(destination, &length, Access::Write, &length.is_nonzero())?;
        let share_an_object =
            sources.iter().any(|from| destinations.iter().any(|to| to.object == from.object));
        if overlap == Overlap::Forbidden && share_an_object {
            let [to, from] =
                [destination, source].map(|pointer| pointer.bits(self.pointer_width()).resize(64));
            // Compilers copy a structure onto itself when it is assigned to itself.
            self.check_overlap([&to, &length], [&from, &length], &to.equals(&from).inverted())?;
        }
        if let Some(bytes) = length.as_u64().filter(|&bytes| bytes <= MAX_WORDWISE_BYTES) {
            let words = words_of(bytes, sources.iter().chain(&destinations));
            let values: Step<Vec<_>> =
                words.clone().map(|(skip, unit)| self.read_targets(&sources, skip, unit)).collect();
            return words
                .zip(values?)
                .try_for_each(|((skip, unit), value)| self.write_targets(&destinations, skip, unit, &value));
        }
        let (Some(from), Some(to)) = (self.only_target(&sources)?, self.only_target(&destinations)?) else {
            return Ok(());
        };
        let source = self.state.memory.object(from.object).contents.clone();
        if let (Some(bytes), 1, 1) = (length.as_u64(), from.span.count(), to.span.count()) {
            let copied = self.state.memory.object_mut(to.object).contents.copy(
                to.span.first,
                &source,
                from.span.first,
                bytes,
            );
            return copied.map_err(|error| self.too_complex(error));
        }
        let limit = self.end_of(&from, &length);
        self.change(&to, &length, Change::Copy { length: length.clone(), source, from: from.offset, limit })
    }

    /// Each range is a 64-bit address and length.
    pub fn check_overlap(&mut self, first: [&Term; 2], second: [&Term; 2], guard: &Term) -> Step {
        let starts_within = |[start, length]: [&Term; 2], [other, other_length]: [&Term; 2]| {
            start.minus(other).below(other_length).and(&length.is_nonzero())
        };
        let bad = starts_within(first, second).or(&starts_within(second, first)).and(guard);
        self.check(&bad, BugKind::Overlap, |_| {
            let [destination, source, length] = [first[0], second[0], second[1]].map(Term::clone);
            Facts::new(move |model| {
                let distance = model.value(&destination).abs_diff(model.value(&source));
                format!("{} bytes are copied between places that are {distance} apart", model.value(&length))
            })
        })
    }

    pub fn fill_bytes(&mut self, destination: &Value, byte: &Value, length: &Value) -> Step {
        if let (&Value::Int(bytes), &Value::Int(byte)) = (length, byte)
            && let Some((id, offset)) = self.surely_within(destination, bytes, Access::Write)
        {
            self.note_access(id, offset, bytes, Access::Write)?;
            let object = self.state.memory.object_mut(id);
            if bytes == object.capacity && bytes > MAX_WORDWISE_BYTES {
                object.contents = Contents::filled(Filling::Byte(byte as u8));
            } else {
                object.contents.fill(offset, bytes, Filling::Byte(byte as u8));
            }
            return Ok(());
        }
        let length = self.used(length, 64, "the length")?;
        let targets = self.resolve(destination, &length, Access::Write, &length.is_nonzero())?;
        if let Some(bytes) = length.as_u64().filter(|&bytes| bytes <= MAX_WORDWISE_BYTES) {
            let mut words = words_of(bytes, targets.iter());
            return words
                .try_for_each(|(skip, unit)| self.write_targets(&targets, skip, unit, &byte.repeated(unit)));
        }
        let Some(target) = self.only_target(&targets)? else { return Ok(()) };
        self.change(&target, &length, Change::Fill { length: length.clone(), byte: byte.clone() })
    }

    fn change(&mut self, target: &Target, length: &Term, change: Change) -> Step {
        let end = self.end_of(target, length);
        let contents = &mut self.state.memory.object_mut(target.object).contents;
        contents
            .apply(&target.offset, change, target.span.first, end)
            .map_err(|error| self.too_complex(error))
    }

    /// No byte of the access lies at or past this offset.
    pub fn end_of(&self, target: &Target, length: &Term) -> u64 {
        let (object, known) = (self.state.memory.object(target.object), &self.state.known);
        let end = target.span.last.saturating_add(known.range_of(length).1);
        end.min(object.capacity).min(known.range_of(&object.size_term()).1)
    }

    /// Forks until the access has one target. It has none when it touches no byte.
    pub fn only_target(&mut self, targets: &[Target]) -> Step<Option<Target>> {
        if let [only] = targets {
            return Ok(Some(only.clone()));
        }
        for target in targets {
            if self.decide(&target.guard)? {
                return Ok(Some(target.clone()));
            }
        }
        Ok(None)
    }
}

/// Splits a length into the widest aligned words, each with its offset and size, so that pointers stay whole.
fn words_of<'t>(
    bytes: u64,
    targets: impl Iterator<Item = &'t Target> + Clone,
) -> impl Iterator<Item = (u64, u32)> + Clone {
    let is_aligned = |target: &Target, unit| match target.span.count() {
        1 => is_multiple(&word(target.span.first), unit),
        _ => is_multiple(&target.offset, unit),
    };
    let unit = [8, 4, 2]
        .into_iter()
        .find(|&unit| targets.clone().all(|target| is_aligned(target, unit)))
        .unwrap_or(1);
    (0..bytes).step_by(unit as usize).map(move |skip| (skip, (bytes - skip).min(unit.into()) as u32))
}
