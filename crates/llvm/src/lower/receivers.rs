//! Which of a Rust function's variables takes the result of a call.

use everypath_ir::{Language, Receiver, VariableId};

use super::function::Lowering;
use crate::binding::{AttributeKind, Value, ValueKind, opcode};

/// A result reaches its variable in a few moves, or not at all.
const MOST_HOLDERS: usize = 48;

impl Lowering<'_> {
    pub fn note_receiver(&mut self, call: Value) {
        if self.code.linker.program.language == Language::Rust
            && let Some(receiver) = self.receiver_of(call)
        {
            self.code.body.receivers.push((self.code.position, receiver));
        }
    }

    fn receiver_of(&self, call: Value) -> Option<Receiver> {
        let callee = call.called_function().filter(|callee| !callee.is_intrinsic())?;
        let has_parameters = callee.content_type().parameter_count() > 0 && call.argument_count() > 0;
        let in_memory =
            has_parameters.then(|| callee.parameter_type_attribute(0, AttributeKind::named("sret")));
        let (result, of) = match in_memory.flatten() {
            Some(of) => (call.operand(0), of),
            None => (call, call.value_type()),
        };
        let size = self.layout.size_of(Some(of).filter(|of| of.is_sized())?).ok()?;
        let (mut holders, mut variables, mut is_returned) = (vec![result], Vec::new(), false);
        for index in 0..MOST_HOLDERS {
            let Some(&holder) = holders.get(index) else { break };
            if let Some(&variable) = self.variables.get(&holder) {
                variables.push(variable);
                continue;
            }
            is_returned |= holder.kind() == ValueKind::Argument;
            for user in holder.users().take(MOST_HOLDERS) {
                is_returned |= user.opcode() == opcode::RETURN;
                let next = next_holder(holder, user).filter(|next| !holders.contains(next));
                holders.extend(next);
            }
        }
        self.filled_by(variables, size).map(Receiver::Variables).or(is_returned.then_some(Receiver::Caller))
    }

    /// The first variable if it is the whole result, or else the variables of one pattern.
    fn filled_by(&self, mut variables: Vec<VariableId>, size: u64) -> Option<Vec<VariableId>> {
        let program = &self.code.linker.program;
        let variable = |id: &VariableId| &program.variables[id.0 as usize];
        let size_of =
            |id: &VariableId| variable(id).type_id.map_or(0, |of| program.types[of.0 as usize].size);
        // The others are parameters of inlined code from the standard library.
        variables.retain(|id| variable(id).declared.file == self.code.position.file);
        variables.sort_unstable_by_key(|id| id.0);
        variables.dedup();
        let first = *variables.first()?;
        if size_of(&first) == size {
            return Some(vec![first]);
        }
        variables.retain(|id| variable(id).declared.line <= self.code.position.line);
        (variables.len() > 1 && variables.iter().map(size_of).sum::<u64>() <= size).then_some(variables)
    }
}

/// What has the value, or a part of it, once `user` has run.
fn next_holder(holder: Value, user: Value) -> Option<Value> {
    // A `bool` is one bit in a register, and a byte in memory.
    let is_bit = |value: Value| value.value_type().print() == "i1";
    match user.opcode() {
        opcode::LOAD | opcode::EXTRACT_VALUE | opcode::INSERT_VALUE => Some(user),
        opcode::ELEMENT_POINTER if holder.opcode() == opcode::ALLOCA => Some(user),
        opcode::ZERO_EXTEND if is_bit(holder) => Some(user),
        opcode::TRUNCATE if is_bit(user) => Some(user),
        opcode::STORE if user.operand(0) == holder && holder.opcode() != opcode::ALLOCA => {
            Some(user.operand(1))
        }
        opcode::CALL
            if user.called_function()?.name().starts_with("llvm.memcpy.") && user.operand(1) == holder =>
        {
            Some(user.operand(0))
        }
        _ => None,
    }
}
