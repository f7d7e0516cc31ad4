//! Follows one input that is mostly concrete, and notes each decision on the rest.
//!
//! The caller can watch a function's returns, and swap a value that it left behind for a term.

use std::ops::Range;

use everypath_ir::{FunctionId, Op, Operand, Slot};
use everypath_outcome::ConditionSource;
use everypath_term::{Model, Term, post_order};

use crate::machine::{Machine, Mode, Runner};
use crate::memory::Kind;
use crate::state::State;
use crate::value::{ObjectId, Value};

/// How much of an object is searched for a value.
const MOST_BYTES: u64 = 512;
const CONTEXT_CALLS: usize = 3;

#[derive(Default)]
pub struct Probe {
    /// The bytes of the input that are terms, although the setup makes inputs concrete.
    pub symbolic: Vec<Range<u32>>,
    /// The machine pauses after the outermost call of each returns.
    pub watched: Vec<FunctionId>,
    /// Whether a symbolic index stays so only into a global table of numbers, and only if it is made of one byte.
    pub keeps_only_tables: bool,
    /// Whether a value that is computed in many steps is fixed.
    pub fixes_intricate_values: bool,
    pub keeps_calls: bool,
    pub decisions: Vec<Decision>,
    pub returned: Option<Returned>,
    /// How many instructions the fast loop left to the general step.
    pub general_steps: u64,
}

pub struct Decision {
    /// It holds for the input.
    pub condition: Term,
    /// A hash of the instruction's place.
    pub site: u64,
    /// Likewise, with its nearest callers.
    pub context: u64,
    /// The value of an index that was fixed.
    pub index: Option<u64>,
    /// Whether it was made within a call of the first watched function.
    pub is_within: bool,
    /// Outermost first, each with a number that tells it from other calls.
    pub calls: Vec<(FunctionId, u64)>,
}

pub struct Returned {
    pub function: FunctionId,
    arguments: Vec<Value>,
    results: Vec<(Slot, u16)>,
}

/// Where a call may leave a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    holder: Holder,
    offset: u64,
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Holder {
    Result(usize),
    AtResult(usize),
    AtArgument(usize),
    Global(ObjectId),
}

impl Machine<'_> {
    /// Readies the machine for a path that has not yet taken any input, and gives that its model.
    pub fn probe(&mut self, state: &mut State, model: Model, probe: Probe) {
        state.narrow(Term::boolean(true), Some(model));
        (self.mode, self.probe, self.pauses) =
            (Mode::Following(Box::default()), Some(Box::new(probe)), false);
    }

    pub fn printed(&self) -> [&[u8]; 2] {
        match &self.mode {
            Mode::Following(recording) => [&recording.stdout, &recording.stderr],
            _ => [&[], &[]],
        }
    }
}

impl Returned {
    /// Its result, if that is an `int`.
    pub fn number(&self, state: &State) -> Option<u64> {
        self.read(Place { holder: Holder::Result(0), offset: 0, bytes: 4 }, state)
    }

    /// The likeliest first.
    pub fn places(&self, state: &State) -> Vec<Place> {
        let results = self
            .results
            .iter()
            .enumerate()
            .map(|(index, &(_, width))| (Holder::Result(index), u64::from(width / 8)));
        let pointers = (0..self.results.len())
            .map(Holder::AtResult)
            .chain((0..self.arguments.len()).map(Holder::AtArgument));
        let globals = state
            .memory
            .live_objects()
            .filter(|(_, object)| matches!(object.kind, Kind::Global(_)) && object.writable);
        let in_memory = pointers.chain(globals.map(|(id, _)| Holder::Global(id))).filter_map(|holder| {
            let (id, start) = self.start_of(holder, state)?;
            Some((holder, state.memory.get(id)?.size.saturating_sub(start).min(MOST_BYTES)))
        });
        let mut places = Vec::new();
        for (holder, size) in results.chain(in_memory) {
            for bytes in [4, 2, 1] {
                // Narrow values are looked for only near the start, or a buffer would give hundreds.
                let end = if bytes == 4 { size } else { size.min(32) };
                places.extend((0..end / u64::from(bytes)).map(|index| Place {
                    holder,
                    offset: index * u64::from(bytes),
                    bytes,
                }));
            }
        }
        places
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

    /// The place's number under the path's model. The path must not have gone on since the return.
    pub fn read(&self, place: Place, state: &State) -> Option<u64> {
        let (low, width) = (8 * place.offset as u32, 8 * place.bytes);
        let value = match place.holder {
            Holder::Result(index) => {
                let (slot, whole) = self.slot(index, state).filter(|&(_, whole)| low + width <= whole)?;
                state.slots[slot].extract(whole, low, width)
            }
            holder => {
                let (id, start) = self.start_of(holder, state)?;
                let object = state
                    .memory
                    .get(id)
                    .filter(|object| start + place.offset + u64::from(place.bytes) <= object.size)?;
                object.contents.read(start + place.offset, place.bytes).ok()?
            }
        };
        match value {
            Value::Int(number) => Some(number),
            // A narrow kind may have padding beside it, which is not set.
            Value::Term(_) | Value::Rich(_) if !value.is_pointer() => {
                Some(state.path.model().value(&value.bits(width)))
            }
            _ => None,
        }
    }

    /// The place must have a number.
    pub fn write(&self, place: Place, state: &mut State, term: Term) {
        let (low, width, mut value) = (8 * place.offset as u32, 8 * place.bytes, Value::from_term(term));
        if let Holder::Result(index) = place.holder
            && let Some((slot, whole)) = self.slot(index, state)
        {
            let (old, high) = (&state.slots[slot], low + width);
            if low > 0 {
                value = Value::concat(&value, width, &old.extract(whole, 0, low), low);
            }
            if high < whole {
                value = Value::concat(&old.extract(whole, high, whole - high), whole - high, &value, high);
            }
            state.slots[slot] = value;
        } else if let Some((id, start)) = self.start_of(place.holder, state) {
            state.memory.object_mut(id).contents.write(start + place.offset, place.bytes, &value);
        }
    }
}

impl Machine<'_> {
    /// Fixes each variable of the running call that holds a term, apart from those that `is_kept`.
    pub fn fix_variables(&mut self, state: &mut State, is_kept: impl Fn(&Term) -> bool) {
        let mut runner = Runner { image: self.image, machine: self, state, faults_before: 0, tainted: false };
        let (frame, image) = (*runner.state.frame(), runner.image);
        let variables =
            image.body(frame.function).slot_variables.iter().enumerate().filter(|(_, name)| name.is_some());
        for slot in variables.map(|(index, _)| frame.first_slot as usize + index) {
            if let Value::Term(term) = runner.state.slots[slot].clone()
                && !is_kept(&term)
            {
                let value = runner.model().evaluate(&term);
                runner.constrain(term.equals(&value), ConditionSource::Check);
                runner.state.slots[slot] = Value::from_term(value);
            }
        }
    }
}

impl Runner<'_, '_> {
    pub(crate) fn note_decision(&mut self, condition: Term, index: Option<u64>) {
        let (Some(probe), frames) = (&mut self.machine.probe, &self.state.frames) else { return };
        let hash = |calls: usize| {
            let places = frames
                .iter()
                .rev()
                .take(calls)
                .map(|frame| u64::from(frame.function.0) << 32 | u64::from(frame.next));
            places.fold(0, |hash: u64, place| {
                (hash.rotate_left(23) ^ place).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            })
        };
        let kept =
            frames.iter().filter(|_| probe.keeps_calls).map(|frame| (frame.function, frame.entered_at));
        let decision = Decision {
            condition,
            site: hash(1),
            context: hash(CONTEXT_CALLS),
            index,
            is_within: frames.iter().any(|frame| Some(&frame.function) == probe.watched.first()),
            calls: kept.collect(),
        };
        probe.decisions.push(decision);
    }

    /// A symbolic address spreads to all that is read through it, such as the state of a table-driven parser.
    pub(crate) fn fix_index(&mut self, base: &Value, index: Operand, scale: u32) -> Value {
        const MOST_NODES: usize = 64;
        const WIDEST_NUMBER: u32 = 4;
        let value = self.get(index);
        let (Some(probe), Some(term)) = (&self.machine.probe, symbolic_bits(&value)) else { return value };
        let is_kept = if probe.keeps_only_tables {
            let object =
                if let Value::Pointer { object, .. } = *base { self.state.memory.get(object) } else { None };
            object.is_some_and(|object| matches!(object.kind, Kind::Global(_)))
                && scale <= WIDEST_NUMBER
                && term.footprint().single_byte().is_some()
        } else {
            is_small(term, MOST_NODES)
        };
        if is_kept || term.width() > 64 {
            return value;
        }
        let fixed = self.model().evaluate(term);
        self.note_decision(term.equals(&fixed), fixed.as_u64());
        Value::from_term(fixed)
    }

    /// Such a value, as a hash or an instruction that was compiled from a token, would slow all the rest of the run.
    pub(crate) fn fix_if_intricate(&mut self, value: Value) -> Value {
        const MOST_NODES: usize = 24;
        match symbolic_bits(&value) {
            Some(term)
                if self.machine.probe.as_ref().is_some_and(|probe| probe.fixes_intricate_values)
                    && !value.is_pointer()
                    && term.width() > 1
                    && !is_small(term, MOST_NODES) =>
            {
                self.fixed(term)
            }
            _ => value,
        }
    }

    /// Each access through a pointer that may name several objects is slow.
    pub(crate) fn fix_choice_of_pointers(&mut self, condition: Value, choices: &[Value]) -> Value {
        match symbolic_bits(&condition) {
            Some(term) if self.keeps_only_tables() && choices.iter().any(Value::is_pointer) => {
                self.fixed(term)
            }
            _ => condition,
        }
    }

    pub(crate) fn keeps_only_tables(&self) -> bool {
        self.machine.probe.as_ref().is_some_and(|probe| probe.keeps_only_tables)
    }

    fn fixed(&mut self, term: &Term) -> Value {
        let fixed = self.model().evaluate(term);
        self.note_decision(term.equals(&fixed), None);
        Value::from_term(fixed)
    }

    pub(crate) fn is_watched(&self, function: FunctionId) -> bool {
        self.machine.probe.as_ref().is_some_and(|probe| probe.watched.contains(&function))
    }

    /// The callee's frame is gone, and the caller still stands at its call.
    pub(crate) fn note_return(&mut self, function: FunctionId) {
        let (frame, image) = (self.state.frame(), self.image);
        let body = image.body(frame.function);
        let Op::Call { site } = body.code[frame.next as usize] else { return };
        let site = &body.calls[site as usize];
        let arguments = site.arguments.iter().map(|argument| self.get(argument.value)).collect();
        if let Some(probe) = &mut self.machine.probe
            && self.state.frames.iter().all(|frame| frame.function != function)
        {
            probe.returned = Some(Returned { function, arguments, results: site.results.to_vec() });
            self.machine.pauses = true;
        }
    }

    /// An input's bytes from `offset`.
    pub(crate) fn input_term(&self, offset: u32, bytes: u32) -> Term {
        let mut symbolic = self.machine.probe.iter().flat_map(|probe| &probe.symbolic);
        if self.image.setup.has_concrete_inputs && !symbolic.any(|range| range.contains(&offset)) {
            let number = (offset..offset + bytes.min(16))
                .rev()
                .fold(0, |number, at| number << 8 | u128::from(self.model().byte(at)));
            return Term::from_u128(8 * bytes, number);
        }
        Term::input(offset, bytes)
    }
}

/// What may be unset or poisoned is left to the run that confirms a test.
fn symbolic_bits(value: &Value) -> Option<&Term> {
    match value {
        Value::Term(bits) => Some(bits),
        Value::Rich(parts) => Some(&parts.bits),
        _ => None,
    }
    .filter(|bits| !bits.is_constant())
}

fn is_small(term: &Term, most_nodes: usize) -> bool {
    let mut count = 0..;
    post_order([term], |_| count.next() > Some(most_nodes));
    count.start <= most_nodes
}
