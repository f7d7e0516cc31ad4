//! Parameters and local variables: which live in slots, and what the source calls them.

use everypath_ir::{Op, Operand, Slot, Width};
use rustc_hash::FxHashSet;

use super::function::Lowering;
use super::linker::Linker;
use super::{Lowered, Scalars};
use crate::binding::{BasicBlock, Value, ValueKind, opcode};

impl Lowering<'_> {
    pub fn find_variables(&mut self, instructions: impl Iterator<Item = Value>) {
        let mut previous = None;
        for instruction in instructions {
            instruction.declarations(previous, |address, node| {
                let size = self.fixed_size(address);
                let Linker { debug, program, .. } = &mut *self.code.linker;
                if let Some(variable) = debug.variable(program, node, size) {
                    self.variables.entry(address).or_insert(variable);
                }
            });
            previous = Some(instruction);
        }
    }

    fn fixed_size(&self, address: Value) -> Option<u64> {
        let count = (address.opcode() == opcode::ALLOCA).then(|| address.operand(0).small_integer())??;
        self.layout.size_of(address.allocated_type()).ok()?.checked_mul(count)
    }

    pub fn returns_twice(&self, instruction: Value) -> bool {
        instruction.called_function().is_some_and(|callee| {
            callee.has_function_attribute(self.code.linker.attributes.returns_twice)
                || callee.is_declaration() && callee.name().ends_with("setjmp")
        })
    }

    /// Gives the first slots to the parameters and the promoted variables.
    pub fn receive_parameters(&mut self, function: Value, entry: BasicBlock, may_promote: bool) -> Lowered {
        let signature = function.content_type();
        let mut slots = (0..).map(|index| Operand::from(Slot(index)));
        for (index, of) in (0..).zip(signature.parameters()) {
            let scalars = slots.by_ref().take(self.layout.widths(of)?.len()).collect();
            self.values.insert(function.parameter(index), scalars);
        }
        self.code.body.slot_variables = vec![None; self.code.body.slots as usize];
        if may_promote {
            self.promote(entry);
        }
        for index in 0..signature.parameter_count() {
            self.copy_if_by_value(function, index)?;
        }
        Ok(())
    }

    fn copy_if_by_value(&mut self, function: Value, index: u32) -> Lowered {
        let attributes = &self.code.linker.attributes;
        let Some(of) = function.parameter_type_attribute(index, attributes.by_value) else { return Ok(()) };
        let stated = function.parameter_number_attribute(index, attributes.alignment).unwrap_or(1);
        let size = self.code.integer(self.layout.pointer_width, self.layout.size_of(of)? as i64);
        let align_log2 = stated.max(self.layout.data.alignment_of(of).into()).trailing_zeros() as u8;
        let parameter = function.parameter(index);
        let (source, variable) = (self.scalar(parameter)?, self.variables.get(&parameter).copied());
        let destination = self.code.compute(|to| Op::Allocate { align_log2, to, size, variable });
        self.code.emit(Op::CopyBytes { destination, source, length: size });
        self.values.insert(parameter, Scalars::from_slice(&[destination]));
        Ok(())
    }

    fn promote(&mut self, entry: BasicBlock) {
        let candidates: Vec<Value> = entry.instructions().filter(|&one| self.can_promote(one)).collect();
        let mut untouched: FxHashSet<Value> = candidates.iter().copied().collect();
        // A variable that starts as a parameter's only copy takes over the parameter's slot.
        for access in entry.instructions() {
            let (address, stored) = match access.opcode() {
                opcode::LOAD => (access.operand(0), None),
                opcode::STORE => (access.operand(1), Some(access.operand(0))),
                _ => continue,
            };
            if untouched.remove(&address)
                && let Some(parameter) =
                    stored.filter(|&stored| self.is_plain_parameter_used_once(stored, entry))
            {
                self.promoted.insert(address, Slot(self.values[&parameter][0].index() as u32));
            }
        }
        for allocation in candidates {
            let slot = *self.promoted.entry(allocation).or_insert_with(|| self.code.slot());
            let size = self.fixed_size(allocation).unwrap_or(0) as u32;
            let body = &mut self.code.body;
            body.stack_bytes = body.stack_bytes.saturating_add(size);
            body.slot_variables.resize(body.slots as usize, None);
            body.slot_variables[slot.0 as usize] = self.variables.get(&allocation).copied();
        }
    }

    fn is_plain_parameter_used_once(&self, value: Value, entry: BasicBlock) -> bool {
        let function = entry.function();
        let is_by_value =
            |index| function.parameter_type_attribute(index, self.code.linker.attributes.by_value).is_some();
        value.kind() == ValueKind::Argument
            && value.users().nth(1).is_none()
            && !(0..function.content_type().parameter_count())
                .any(|index| function.parameter(index) == value && is_by_value(index))
    }

    /// Whether this allocates a scalar that is only ever read and written whole.
    fn can_promote(&self, allocation: Value) -> bool {
        if allocation.opcode() != opcode::ALLOCA || allocation.operand(0).small_integer() != Some(1) {
            return false;
        }
        let width: Option<Width> = self.layout.scalar_width(allocation.allocated_type());
        let is_whole = |value: Value| self.layout.scalar_width(value.value_type()) == width;
        width.is_some()
            && allocation.users().all(|user| match user.opcode() {
                opcode::LOAD => is_whole(user),
                opcode::STORE => user.operand(0) != allocation && is_whole(user.operand(0)),
                _ => user.called_function().is_some_and(|callee| callee.name().starts_with("llvm.lifetime.")),
            })
    }
}
