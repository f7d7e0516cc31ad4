//! Variadic arguments as x86-64 really passes them: in registers while there are any, and then on the stack.
//!
//! Laying them all out as if on the stack is cheaper, and lets a read past the last one be caught. But it is
//! wrong for a value that is aligned to 16 and travels in two registers, such as an `__int128`: its reader
//! rounds a stack address up, while its two halves look like any two words to the caller. A program with such
//! a reader gets this layout for all of its calls: the saved registers first, and the stack after them.

use everypath_arith::FloatFormat;
use everypath_ir::Operand;

use super::function::Lowering;
use super::{Lowered, unsupported};
use crate::binding::{Module, TypeKind, Value, opcode};

const INTEGER_BYTES: u32 = 6 * 8;
const SAVED_BYTES: u32 = INTEGER_BYTES + 8 * 16;

/// The offsets of the next free place of each kind.
pub struct Registers {
    integer: u32,
    float: u32,
    stack: u32,
}

impl Default for Registers {
    fn default() -> Self {
        Self { integer: 0, float: INTEGER_BYTES, stack: SAVED_BYTES }
    }
}

/// Whether any function rounds an address up to 16 to read anything but a `long double`, which is always on
/// the stack. Clang has done so by `llvm.ptrmask` since version 18, and by `and` before.
pub fn has_aligned_reader(module: Module, producer: Option<u32>) -> bool {
    let is_mask = |value: Value| value.small_integer().is_some_and(|mask| mask as i64 == -16);
    let is_stored_only = |address: Value| {
        address.users().all(|user| user.opcode() == opcode::STORE && user.operand(0) == address)
    };
    let is_for_long_double = |user: Value| match user.opcode() {
        opcode::LOAD => user.value_type().kind() == TypeKind::Float(FloatFormat::Extended),
        opcode::ELEMENT_POINTER => is_stored_only(user),
        _ => false,
    };
    if producer.is_some_and(|version| version < 18) {
        let mut instructions =
            module.functions().flat_map(Value::blocks).flat_map(|block| block.instructions());
        return instructions.any(|one| one.opcode() == opcode::AND && is_mask(one.operand(1)));
    }
    let masks =
        ["llvm.ptrmask.p0.i64", "llvm.ptrmask.p0.i32"].into_iter().filter_map(|name| module.symbol(name));
    let mut calls = masks.flat_map(Value::users).filter(|call| call.opcode() == opcode::CALL);
    calls.any(|call| is_mask(call.operand(1)) && !call.users().all(is_for_long_double))
}

impl Lowering<'_> {
    /// The offset of an argument of a call, or of a parameter of a function.
    pub fn place_exactly(&self, registers: &mut Registers, owner: Value, index: u32) -> Lowered<u32> {
        let (of, is_by_value) = self.passed_type(owner, index);
        let size = self.layout.size_of(of)?;
        let (next, bytes, end) = match of.kind() {
            kind if is_by_value || kind == TypeKind::Float(FloatFormat::Extended) => {
                return self.place_variadic(owner, index, &mut registers.stack);
            }
            TypeKind::Integer | TypeKind::Pointer if size <= 16 => {
                (&mut registers.integer, size.next_multiple_of(8) as u32, INTEGER_BYTES)
            }
            TypeKind::Float(_) | TypeKind::Vector if size <= 16 => (&mut registers.float, 16, SAVED_BYTES),
            _ => return unsupported(format!("`{}` among the arguments of a variadic function", of.print())),
        };
        if *next + bytes > end {
            return self.place_variadic(owner, index, &mut registers.stack);
        }
        Ok(std::mem::replace(next, *next + bytes))
    }

    /// Changes a list that says that all arguments are on the stack.
    pub fn point_at_registers(&mut self, list: Operand) -> Lowered {
        let (mut registers, width) = (Registers::default(), self.layout.pointer_width);
        for index in 0..self.function.content_type().parameter_count() {
            self.place_exactly(&mut registers, self.function, index)?;
        }
        for (field, offset) in [(0, registers.integer), (4, registers.float)] {
            let offset = self.code.integer(32, offset.into());
            self.code.store(32, offset, list, field);
        }
        let saved = self.code.load(width, list, 8);
        let stack = self.code.displace(saved, registers.stack.into());
        self.code.store(width, stack, list, 8);
        self.code.store(width, saved, list, 8 + self.layout.pointer_bytes());
        Ok(())
    }
}
