//! Calls.

use everypath_ir::{Argument, Op};

use super::builder::Label;
use super::function::Lowering;
use super::registers::Registers;
use super::{Lowered, Scalars, unsupported};
use crate::binding::{Value, ValueKind};

impl Lowering<'_> {
    pub fn call(&mut self, call: Value, unwind: Option<Label>) -> Lowered<Scalars> {
        let callee = call.callee();
        match callee.kind() {
            ValueKind::Assembly => return self.assembly(call),
            ValueKind::Function if callee.is_declaration() => {
                let name = callee.name();
                if let Some(intrinsic) = name.strip_prefix("llvm.") {
                    // The verifier has checked the signature only of those that this LLVM knows.
                    let known = callee.is_intrinsic().then(|| self.intrinsic(call, intrinsic));
                    return known.unwrap_or_else(|| unsupported(format!("the intrinsic `{name}`")));
                }
                if let Some(lowered) = self.in_place(call, &name) {
                    return lowered;
                }
            }
            _ => {}
        }
        let results = self.layout.widths(call.value_type())?;
        let has_copies = (0..call.argument_count()).any(|index| self.is_passed_as_copy(call, index));
        let stack = has_copies.then(|| self.code.compute(|to| Op::SaveStack { to }));
        let (address, arguments) = (self.scalar(callee)?, self.arguments(call)?);
        let results = self.code.call(address, arguments, &results, unwind);
        if let Some(saved) = stack {
            self.code.emit(Op::RestoreStack { saved });
        }
        if callee.kind() == ValueKind::Function && self.is_hash_of_a_key(callee) {
            self.zeros(callee)
        } else {
            Ok(results)
        }
    }

    pub fn invoke(&mut self, invoke: Value) -> Lowered<Scalars> {
        // A landing pad cuts the path, so its phis need no values.
        let results = self.call(invoke, Some(self.graph.label(invoke.successor(1))))?;
        self.values.insert(invoke, results.clone());
        self.jump(invoke.successor(0));
        Ok(results)
    }

    fn arguments(&mut self, call: Value) -> Lowered<Vec<Argument>> {
        let named = call.call_signature().parameter_count();
        let mut arguments = Vec::new();
        let mut variadic_bytes = 0;
        let uses_registers = self.code.linker.passes_in_registers && call.call_signature().is_variadic();
        let mut registers = uses_registers.then(Registers::default);
        for index in 0..call.argument_count() {
            let argument = call.operand(index);
            if self.is_passed_as_copy(call, index) {
                arguments.push(self.pass_as_copy(argument, &mut variadic_bytes)?);
                continue;
            }
            let pointee = call.parameter_type_attribute(index, self.code.linker.attributes.by_value);
            let by_value = match pointee.map(|of| self.layout.size_of(of)).transpose()?.map(u32::try_from) {
                Some(Err(_)) => return unsupported("a very large structure passed by value"),
                size => size.and_then(Result::ok),
            };
            // A call without a prototype names arguments that its callee does not, so all get a register.
            let start = match &mut registers {
                Some(registers) => Some(self.place_exactly(registers, call, index)?),
                None if index >= named => Some(self.place_variadic(call, index, &mut variadic_bytes)?),
                None => None,
            };
            for (piece, value) in
                self.layout.pieces(argument.value_type())?.into_iter().zip(self.scalars(argument)?)
            {
                let variadic_offset = start.map_or(0, |start| start + (piece.bit_offset / 8) as u32);
                arguments.push(Argument { value, width: piece.width, by_value, variadic_offset });
            }
        }
        Ok(arguments)
    }
}
