//! Follows one input that is mostly concrete, and notes each decision on the rest.
//!
//! The caller can watch a function's returns, and swap a value that it left behind for a term.

mod places;
mod shadows;

use std::ops::Range;

use everypath_ir::{FunctionId, Language, Op, Operand, Origin};
use everypath_outcome::ConditionSource;
use everypath_term::{Model, Term, post_order};

pub use self::places::{Place, Returned};
use self::shadows::Shadows;
use crate::machine::{Machine, Mode, Runner};
use crate::memory::Kind;
use crate::state::State;
use crate::value::Value;

const CONTEXT_CALLS: usize = 3;

#[derive(Default)]
pub struct Probe {
    /// The bytes of the input that are terms, although the setup makes inputs concrete.
    pub symbolic: Vec<Range<u32>>,
    /// The machine pauses after the outermost call of each returns.
    pub watched: Vec<FunctionId>,
    /// Whether a symbolic index stays so only into a global or managed table of numbers, and only if it is made of one byte.
    pub keeps_only_tables: bool,
    /// Whether a value that is computed in many steps is fixed.
    pub fixes_intricate_values: bool,
    pub keeps_calls: bool,
    pub decisions: Vec<Decision>,
    pub returned: Option<Returned>,
    /// How many instructions the fast loop left to the general step.
    pub general_steps: u64,
    pub shadows: Shadows,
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
    /// Whether the user's code made it, and not the runtime's.
    pub is_users: bool,
    /// Outermost first, each with a number that tells it from other calls.
    pub calls: Vec<(FunctionId, u64)>,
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
            is_users: frames
                .last()
                .is_some_and(|frame| self.image.program.function(frame.function).origin == Origin::User),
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
            object.is_some_and(|object| matches!(object.kind, Kind::Global(_) | Kind::Managed))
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
            let (results, has_joint_globals) =
                (site.results.to_vec(), image.program.language == Language::Java);
            probe.returned = Some(Returned { function, arguments, results, has_joint_globals });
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
