//! Where a watched call may have left a number, and how that is swapped for a term.

use everypath_ir::{FunctionId, Slot};
use everypath_term::Term;

use super::shadows::{self, HEADER_BYTES, REFERENCE_BYTES};
use crate::machine::Machine;
use crate::memory::Kind;
use crate::state::State;
use crate::value::{ObjectId, Value};

/// How much of an object is searched for a value.
const MOST_BYTES: u64 = 512;
/// Likewise, where a reference led to it.
const MOST_BYTES_OF_FIELDS: u64 = 96;
const MOST_REFERENCES: usize = 3;

pub struct Returned {
    pub function: FunctionId,
    pub(super) arguments: Vec<Value>,
    pub(super) results: Vec<(Slot, u16)>,
    /// Whether one global holds many variables, so that all of it is searched.
    pub(super) has_joint_globals: bool,
}

/// Where a call may leave a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    holder: Holder,
    offset: u64,
    /// Each but 0 follows a reference to a managed object, and is the offset of a field there.
    fields: [u16; MOST_REFERENCES],
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Holder {
    Result(usize),
    AtResult(usize),
    AtArgument(usize),
    Global(ObjectId),
}

#[derive(Clone, Copy)]
enum Cell {
    /// With its width, and the lowest bit.
    Slot(usize, u32, u32),
    Memory(ObjectId, u64),
}

impl Place {
    fn new(holder: Holder, offset: u64, bytes: u32) -> Self {
        Self { holder, offset, fields: [0; MOST_REFERENCES], bytes }
    }

    /// Whether it holds a reference to a text. Its number is then a hash of 32 bits.
    pub fn is_text(self) -> bool {
        self.bytes == REFERENCE_BYTES
    }

    /// Those of so many bytes, in the object that this place refers to.
    fn fields_within(self, size: u64, bytes: u32) -> impl Iterator<Item = Self> {
        let end = size.min(MOST_BYTES_OF_FIELDS).saturating_sub((bytes - 1).into());
        (HEADER_BYTES..end).step_by(bytes as usize).map(move |offset| {
            let mut field = Self { bytes, ..self };
            field.fields[self.depth()] = offset as u16;
            field
        })
    }

    /// The reference that it would be a part of.
    fn word(mut self) -> Self {
        match self.depth().checked_sub(1) {
            Some(last) => self.fields[last] -= self.fields[last] % REFERENCE_BYTES as u16,
            None => self.offset -= self.offset % u64::from(REFERENCE_BYTES),
        }
        self
    }

    fn depth(self) -> usize {
        self.fields.iter().take_while(|&&field| field != 0).count()
    }
}

impl Returned {
    /// Its result, if that is an `int`.
    pub fn number(&self, state: &State) -> Option<u64> {
        self.read(Place::new(Holder::Result(0), 0, 4), state)
    }

    /// The likeliest first.
    pub fn places(&self, state: &State) -> Vec<Place> {
        let results = self
            .results
            .iter()
            .enumerate()
            .map(|(index, &(_, width))| (Holder::Result(index), u64::from(width / 8)));
        // A managed result may be a constant that others share, so it is only reached as a reference.
        let at_results = (0..self.results.len())
            .filter(|&index| self.referent(Place::new(Holder::Result(index), 0, 0), state).is_none());
        let pointers =
            at_results.map(Holder::AtResult).chain((0..self.arguments.len()).map(Holder::AtArgument));
        let globals = state
            .memory
            .live_objects()
            .filter(|(_, object)| matches!(object.kind, Kind::Global(_)) && object.writable);
        let in_memory = pointers.chain(globals.map(|(id, _)| Holder::Global(id))).filter_map(|holder| {
            let (id, start) = self.start_of(holder, state)?;
            let size = state.memory.get(id)?.size.saturating_sub(start);
            Some((holder, if self.is_joint(holder) { size } else { size.min(MOST_BYTES) }))
        });
        let mut places = Vec::new();
        for (holder, size) in results.chain(in_memory) {
            let all = |bytes: u32, end: u64| {
                // Most of a joint global is never set.
                let is_set = |&place: &Place| {
                    !self.is_joint(holder)
                        || self.cells(place, state).and_then(|(cell, _)| cell.read(place.bytes, state))
                            != Some(Value::Int(0))
                };
                let offsets = (0..end / u64::from(bytes)).map(|index| index * u64::from(bytes));
                offsets.map(|offset| Place::new(holder, offset, bytes)).filter(is_set).collect::<Vec<_>>()
            };
            // Narrow values are looked for only near the start, or a buffer would give hundreds.
            places.extend([all(4, size), all(2, size.min(32)), all(1, size.min(32))].concat());
            all(REFERENCE_BYTES, size)
                .into_iter()
                .for_each(|reference| self.add_fields(reference, state, &mut places));
        }
        places.retain(|&place| place.is_text() || self.referent(place.word(), state).is_none());
        places
    }

    fn is_joint(&self, holder: Holder) -> bool {
        self.has_joint_globals && matches!(holder, Holder::Global(_))
    }

    /// Takes a place that holds a reference. Adds it if that is to a text, or else the fields that it leads to.
    fn add_fields(&self, reference: Place, state: &State, places: &mut Vec<Place>) {
        let Some(id) = self.referent(reference, state) else { return };
        let object = state.memory.object(id);
        if shadows::hash_of_text(id, state).is_some() {
            return places.push(reference);
        }
        if reference.depth() == MOST_REFERENCES || shadows::is_array(object) {
            return;
        }
        places.extend(reference.fields_within(object.size, 4));
        for field in reference.fields_within(object.size, REFERENCE_BYTES) {
            self.add_fields(field, state, places);
        }
    }

    fn referent(&self, reference: Place, state: &State) -> Option<ObjectId> {
        self.cells(reference, state)?.0.referent(state)
    }

    fn start_of(&self, holder: Holder, state: &State) -> Option<(ObjectId, u64)> {
        let pointer = match holder {
            Holder::Result(_) => return None,
            Holder::Global(id) => return Some((id, 0)),
            Holder::AtResult(index) => &state.slots[self.slot(index, state)?.0],
            Holder::AtArgument(index) => self.arguments.get(index)?,
        };
        let Value::Pointer { object, address, .. } = *pointer else { return None };
        Some((object, state.memory.get(object).filter(|object| object.writable)?.offset_of(address, 1)?))
    }

    fn slot(&self, result: usize, state: &State) -> Option<(usize, u32)> {
        let &(slot, width) = self.results.get(result)?;
        Some(((state.frame().first_slot + slot.0) as usize, width.into()))
    }

    /// The place's own, and that of the last reference on the way to it.
    fn cells(&self, place: Place, state: &State) -> Option<(Cell, Option<Cell>)> {
        let first = match place.holder {
            Holder::Result(index) => {
                self.slot(index, state).map(|(slot, width)| Cell::Slot(slot, width, 8 * place.offset as u32))
            }
            holder => self.start_of(holder, state).map(|(id, start)| Cell::Memory(id, start + place.offset)),
        };
        place.fields[..place.depth()].iter().try_fold((first?, None), |(cell, _), &field| {
            Some((Cell::Memory(cell.referent(state)?, field.into()), Some(cell)))
        })
    }

    /// The place's number under the path's model. The path must not have gone on since the return.
    pub fn read(&self, place: Place, state: &State) -> Option<u64> {
        let (cell, _) = self.cells(place, state)?;
        if place.is_text() {
            return shadows::hash_of_text(cell.referent(state)?, state);
        }
        match cell.read(place.bytes, state)? {
            Value::Int(number) => Some(number),
            // A narrow kind may have padding beside it, which is not set.
            value @ (Value::Term(_) | Value::Rich(_)) if !value.is_pointer() => {
                Some(state.path.model().value(&value.bits(8 * place.bytes)))
            }
            _ => None,
        }
    }

    /// The place must have a number. An object that a reference leads to may be shared, so the reference gets the term.
    pub fn write(&self, place: Place, machine: &mut Machine, state: &mut State, term: Term) {
        let (reference, field) = match self.cells(place, state) {
            Some((cell, _)) if place.is_text() => (cell, None),
            Some((Cell::Memory(_, field), Some(reference))) => (reference, Some(field)),
            Some((cell, _)) => return cell.write(place.bytes, Value::from_term(term), state),
            None => return,
        };
        if let (Some(object), Some(probe)) = (reference.referent(state), &mut machine.probe) {
            let pointer = Value::pointer(object, state.memory.object(object).base);
            reference.write(REFERENCE_BYTES, probe.shadows.cast(pointer, field, term), state);
        }
    }
}

impl Cell {
    fn read(self, bytes: u32, state: &State) -> Option<Value> {
        match self {
            Self::Slot(slot, whole, 0) if whole == 8 * bytes => Some(state.slots[slot].clone()),
            Self::Slot(slot, whole, low) => {
                (low + 8 * bytes <= whole).then(|| state.slots[slot].extract(whole, low, 8 * bytes))
            }
            Self::Memory(id, offset) => {
                let object =
                    state.memory.get(id).filter(|object| offset + u64::from(bytes) <= object.size)?;
                object.contents.read(offset, bytes).ok()
            }
        }
    }

    fn referent(self, state: &State) -> Option<ObjectId> {
        shadows::referent(&self.read(REFERENCE_BYTES, state)?, state)
    }

    fn write(self, bytes: u32, mut value: Value, state: &mut State) {
        match self {
            Self::Slot(slot, whole, low) => {
                let (old, high) = (&state.slots[slot], low + 8 * bytes);
                if low > 0 {
                    value = Value::concat(&value, 8 * bytes, &old.extract(whole, 0, low), low);
                }
                if high < whole {
                    value =
                        Value::concat(&old.extract(whole, high, whole - high), whole - high, &value, high);
                }
                state.slots[slot] = value;
            }
            Self::Memory(id, offset) => state.memory.object_mut(id).contents.write(offset, bytes, &value),
        }
    }
}
