//! Variadic arguments, laid out as if they were passed on the stack.

use everypath_arith::BinaryOp;
use everypath_ir::{Argument, Op, VariadicAbi};

use super::function::Lowering;
use super::{Lowered, Scalars, unsupported};
use crate::binding::{Type, TypeKind, Value, ValueKind};
use crate::target::Family;

impl Lowering<'_> {
    /// Gives an argument its offset, after the `used` bytes of those before it.
    pub fn place_variadic(&self, owner: Value, index: u32, used: &mut u32) -> Lowered<u32> {
        let (of, is_by_value) = self.passed_type(owner, index);
        let size = self.stack_size(of)?;
        let stated = owner
            .parameter_number_attribute(index, self.code.linker.attributes.alignment)
            .filter(|_| is_by_value);
        let alignment = match stated {
            Some(stated) => stated.max(self.layout.pointer_bytes().into()),
            None => self.stack_alignment(of),
        };
        let start = u64::from(*used).next_multiple_of(alignment);
        *used = u32::try_from(start.saturating_add(size))
            .or_else(|_| unsupported("very large variadic arguments"))?;
        Ok(start as u32)
    }

    /// On RISC-V, the code generator passes a variadic scalar of over two words as the address of a copy.
    pub fn is_passed_as_copy(&self, call: Value, index: u32) -> bool {
        let is_wide = |width| width > 2 * self.layout.pointer_width;
        self.layout.family == Family::RiscV
            && index >= call.call_signature().parameter_count()
            && self.layout.scalar_width(call.operand(index).value_type()).is_some_and(is_wide)
    }

    pub fn pass_as_copy(&mut self, argument: Value, used: &mut u32) -> Lowered<Argument> {
        let (of, width) = (argument.value_type(), self.layout.pointer_width);
        let (value, size) =
            (self.scalar(argument)?, self.code.integer(width, self.layout.size_of(of)? as i64));
        let align_log2 = self.layout.data.alignment_of(of).trailing_zeros() as u8;
        let copy = self.code.compute(|to| Op::Allocate { align_log2, to, size, variable: None });
        self.code.store(self.layout.lane_width(of)?, value, copy, 0);
        let variadic_offset = *used;
        *used += self.layout.pointer_bytes();
        Ok(Argument { value: copy, width, by_value: None, variadic_offset })
    }

    /// The type of an argument of a call or of a parameter of a function, and whether a pointer stands for it.
    pub fn passed_type(&self, owner: Value, index: u32) -> (Type, bool) {
        match owner.parameter_type_attribute(index, self.code.linker.attributes.by_value) {
            Some(pointee) => (pointee, true),
            None if owner.kind() == ValueKind::Function => (owner.parameter(index).value_type(), false),
            None => (owner.operand(index).value_type(), false),
        }
    }

    /// The `va_arg` instruction.
    pub fn next_variadic_argument(&mut self, instruction: Value) -> Lowered<Scalars> {
        if self.code.linker.passes_in_registers {
            return unsupported(
                "the `va_arg` instruction in a program with variadic arguments aligned to 16",
            );
        }
        let (list, of) = (self.scalar(instruction.operand(0))?, instruction.value_type());
        let (width, size, alignment) =
            (self.layout.pointer_width, self.stack_size(of)?, self.stack_alignment(of));
        let field = if self.abi() == VariadicAbi::X86_64 { 8 } else { 0 };
        let mut next = self.code.load(width, list, field);
        if alignment > self.layout.pointer_bytes().into() {
            let past = self.code.displace(next, alignment as i64 - 1);
            next = self.code.binary_with(BinaryOp::And, width, past, -(alignment as i64));
        }
        let after = self.code.displace(next, size as i64);
        self.code.store(width, after, list, field);
        self.load_from(of, next)
    }

    /// `va_copy`.
    pub fn copy_variadic(&mut self, call: Value) -> Lowered {
        let pointer = i64::from(self.layout.pointer_bytes());
        let bytes = match self.abi() {
            VariadicAbi::Pointer => pointer,
            VariadicAbi::X86_64 => 8 + 2 * pointer,
            VariadicAbi::AArch64 => 8 + 3 * pointer,
        };
        let (destination, source) = (self.scalar(call.operand(0))?, self.scalar(call.operand(1))?);
        let length = self.code.integer(self.layout.pointer_width, bytes);
        self.code.emit(Op::CopyBytes { destination, source, length });
        Ok(())
    }

    fn abi(&self) -> VariadicAbi {
        self.code.linker.program.target.variadic
    }

    fn slot_bytes(&self) -> u64 {
        if self.abi() == VariadicAbi::Pointer { self.layout.pointer_bytes().into() } else { 8 }
    }

    fn stack_size(&self, of: Type) -> Lowered<u64> {
        Ok(self.layout.size_of(of)?.next_multiple_of(self.slot_bytes()))
    }

    fn stack_alignment(&self, of: Type) -> u64 {
        let (natural, slot) = (u64::from(self.layout.data.alignment_of(of)), self.slot_bytes());
        match self.abi() {
            // Layouts from before LLVM 18 give `i128` less than the ABI does.
            VariadicAbi::X86_64 if of.kind() == TypeKind::Integer && of.integer_width() == 128 => 16,
            VariadicAbi::X86_64 => natural.max(slot),
            VariadicAbi::Pointer
                if self.layout.family == Family::X86 && of.kind() != TypeKind::Vector && natural < 16 =>
            {
                slot
            }
            _ => natural.clamp(slot, 16),
        }
    }
}
