//! A reference that stands for one of many objects, such as a constant of an enum or the text of a token.
//!
//! The others may not exist on this path, so the program goes on with the real one. But where it compares the
//! reference, the probe notes a decision on the term that the reference stands for.

use everypath_ir::Operand;
use everypath_term::Term;

use crate::machine::Runner;
use crate::memory::{Kind, Object};
use crate::state::State;
use crate::value::{ObjectId, Origin, Parts, Value};

/// A managed object begins with 4 bytes for its class, and 4 for its length if it is an array.
pub const HEADER_BYTES: u64 = 8;
pub const REFERENCE_BYTES: u32 = 8;
/// Each such reference has a byte of the model added to its address. These lie past all inputs, so they are 0.
const FIRST_BYTE: u32 = 1 << 18;
const MOST_BYTES_OF_A_TEXT: u64 = 80;

#[derive(Default)]
pub struct Shadows(Vec<Shadow>);

struct Shadow {
    bits: Term,
    pointer: Value,
    /// The offset of the 32 bits that `meaning` stands for. `None` for the hash of the object's text.
    field: Option<u64>,
    meaning: Term,
}

impl Shadows {
    pub(super) fn cast(&mut self, pointer: Value, field: Option<u64>, meaning: Term) -> Value {
        let parts = pointer.parts(64);
        let bits = parts.bits.plus(&Term::input(FIRST_BYTE + self.0.len() as u32, 1).resize(64));
        self.0.push(Shadow { bits: bits.clone(), pointer, field, meaning });
        Value::from_parts(Parts { bits, ..parts })
    }
}

impl Runner<'_, '_> {
    fn shadow_of(&self, value: &Value) -> Option<&Shadow> {
        let (Value::Rich(parts), Some(probe)) = (value, &self.machine.probe) else { return None };
        let index = parts.bits.footprint().single_byte()?.checked_sub(FIRST_BYTE)?;
        probe.shadows.0.get(index as usize).filter(|shadow| shadow.bits == parts.bits)
    }

    /// For an instruction that uses the operand, and does not just pass it on.
    #[inline]
    pub(crate) fn get_real(&self, operand: Operand) -> Value {
        let value = self.get(operand);
        self.shadow_of(&value).map(|shadow| shadow.pointer.clone()).unwrap_or(value)
    }

    /// Takes what was just read at an offset from `address`.
    #[inline]
    pub(crate) fn swap_field(&self, address: Operand, offset: u32, bytes: u32, loaded: Value) -> Value {
        match self.machine.probe.as_ref().and_then(|_| self.shadow_of(&self.get(address))) {
            Some(Shadow { field, meaning, .. })
                if (*field, bytes) == (Some(offset.into()), 4)
                    && loaded == Value::Int(self.model().value(meaning)) =>
            {
                Value::from_term(meaning.clone())
            }
            _ => loaded,
        }
    }

    #[inline]
    pub(crate) fn get_compared(&mut self, left: Operand, right: Operand) -> [Value; 2] {
        let real = [self.get_real(left), self.get_real(right)];
        if self.machine.probe.as_ref().is_some_and(|probe| !probe.shadows.0.is_empty())
            && let Some(is_same) = self.sameness(left, &real[1]).or_else(|| self.sameness(right, &real[0]))
            && !is_same.is_constant()
        {
            self.note_decision(if self.model().holds(&is_same) { is_same } else { is_same.inverted() }, None);
        }
        real
    }

    fn sameness(&self, operand: Operand, other: &Value) -> Option<Term> {
        let (shadow, other) = (self.shadow_of(&self.get(operand))?, referent(other, self.state)?);
        let object = self.state.memory.object(other);
        let number = match shadow.field {
            Some(field) if field + 4 <= object.size => object.contents.read(field, 4).ok()?.concrete()?,
            Some(_) => return None,
            None => hash_of_text(other, self.state)?,
        };
        Some(shadow.meaning.equals(&Term::constant(32, number)))
    }
}

/// The managed object that a value points into.
pub fn referent(value: &Value, state: &State) -> Option<ObjectId> {
    let id = match value {
        Value::Pointer { object, .. } => *object,
        Value::Rich(parts) => match parts.origin {
            Origin::One(object, _) => object,
            _ => return None,
        },
        _ => return None,
    };
    matches!(state.memory.get(id)?.kind, Kind::Managed).then_some(id)
}

pub fn is_array(object: &Object) -> bool {
    object.size >= HEADER_BYTES && object.contents.read(4, 4).is_ok_and(|length| length != Value::Int(0))
}

/// A text is an object whose first field leads to a short array of numbers. The hash has 32 bits.
pub fn hash_of_text(text: ObjectId, state: &State) -> Option<u64> {
    let text =
        state.memory.get(text).filter(|text| text.size >= HEADER_BYTES + u64::from(REFERENCE_BYTES))?;
    let units = referent(&text.contents.read(HEADER_BYTES, REFERENCE_BYTES).ok()?, state)?;
    let units =
        state.memory.get(units).filter(|units| units.size <= MOST_BYTES_OF_A_TEXT && is_array(units))?;
    let mut hash = 1_u32;
    for offset in HEADER_BYTES..units.size {
        let byte = match units.contents.read(offset, 1).ok()? {
            Value::Int(byte) => byte,
            Value::Term(byte) => state.path.model().value(&byte),
            _ => return None,
        };
        hash = (hash.rotate_left(5) ^ byte as u32).wrapping_mul(0x9e37_79b9);
    }
    Some(hash.into())
}
