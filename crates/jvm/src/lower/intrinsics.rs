//! The methods of the runtime's class `Engine`, which are ops.

use std::rc::Rc;

use everypath_arith::{FloatFormat, FloatOp, Rounding, UnaryOp};
use everypath_ir::{Op, Program, Shape, Type};

use super::Lowered;
use super::flow::Translator;
use crate::bytecode::{Dispatch, Instruction, Literal, Member};
use crate::classes::{Class, Unsupported, flags};
use crate::descriptor::{self, Kind, PRIMITIVES};

pub const ENGINE: &str = "everypath/runtime/Engine";
/// Its methods are the machine's, by their names.
pub const BUILTINS: &str = "everypath/runtime/Builtins";

/// Returns the id of the first. `everypath_internal_Inputs` has the same order.
pub fn add_input_types(program: &mut Program) -> u32 {
    let first = program.types.len() as u32;
    let primitives = PRIMITIVES[..8].iter().map(|&(_, name, size, _)| (name, size));
    for (name, size) in
        primitives.chain([("String", 2), ("length of a String", 4), ("length of an array", 4)])
    {
        let shape = match name {
            "boolean" => Shape::Boolean,
            "char" | "String" => Shape::Unsigned,
            "float" | "double" => Shape::Float,
            _ => Shape::Signed,
        };
        program.types.push(Type { name: name.into(), size: size.into(), shape });
    }
    first
}

impl Translator<'_, '_> {
    pub fn intrinsic(&mut self, member: &Member) -> Lowered {
        let (parameters, result) = descriptor::split(&member.descriptor);
        let (given, widths): (Vec<_>, Vec<_>) = self.pop_arguments(&parameters)?.into_iter().unzip();
        let count_bits = |this: &mut Self, op| {
            let count = this.compute(|to| Op::Unary { op, width: widths[0], to, from: given[0] });
            this.resize(widths[0], 32, count)
        };
        let on_double = |this: &mut Self, op| this.float(op, FloatFormat::Double, &given);
        let value = match (&*member.name, &given[..]) {
            (name, &[base, offset]) if name.starts_with("get") => {
                let address = self.offset(base, offset, widths[1], 1);
                self.push_loaded(result, address, 0);
                return Ok(());
            }
            (name, &[base, offset, value]) if name.starts_with("put") => {
                let address = self.offset(base, offset, widths[1], 1);
                self.store(parameters[2], value, address, 0);
                return Ok(());
            }
            ("move", &[source, destination, length]) => {
                self.emit(Op::MoveBytes { destination, source, length });
                return Ok(());
            }
            ("at", &[base, offset]) => self.offset(base, offset, widths[1], 1),
            ("address" | "toBits" | "fromBits", &[value]) => value,
            ("statics", []) => self.world.statics(),
            ("constants", []) => self.world.constants_address(),
            ("firstInputType", []) => self.integer(32, self.world.first_input_type.into()),
            ("javaVersion", []) => self.integer(32, self.world.classes.path.notes.jdk_version.into()),
            ("isSymbolic", &[from]) => {
                let bit = self.compute(|to| Op::IsSymbolic { to, from });
                self.resize(1, 32, bit)
            }
            ("enumValues", &[class]) => {
                let row = self.world.row_of_enum_values();
                let entry = self.offset(row, class, 32, 8);
                let callee = self.load(64, entry, 0);
                self.call_address(callee, &[], Some(64))
            }
            ("leadingZeros", [_]) => count_bits(self, UnaryOp::LeadingZeros),
            ("trailingZeros", [_]) => count_bits(self, UnaryOp::TrailingZeros),
            ("sqrt", [_]) => on_double(self, FloatOp::SquareRoot),
            ("floor", [_]) => on_double(self, FloatOp::RoundToIntegral(Rounding::Down)),
            ("ceil", [_]) => on_double(self, FloatOp::RoundToIntegral(Rounding::Up)),
            ("rint", [_]) => on_double(self, FloatOp::RoundToIntegral(Rounding::NearestTiesEven)),
            _ => return Err(Unsupported(format!("{member}, which this everypath does not have"))),
        };
        Kind::of_result(result).into_iter().for_each(|kind| self.push(kind, value));
        Ok(())
    }

    /// Lowers a class literal together with the call that takes it, where the result is known now. Says whether it did.
    pub fn fold_use_of_class(&mut self, class: &Rc<Class>) -> Lowered<bool> {
        let is_straight = |count: usize| {
            self.is_target.get(self.at + 1..=self.at + count).is_some_and(|all| !all.contains(&true))
        };
        let is_offset = |called: &Member| {
            *called.class == *"jdk/internal/misc/Unsafe" && *called.name == *"objectFieldOffset"
        };
        match &self.code.instructions[self.at + 1..] {
            [Instruction::Invoke(_, called), ..]
                if *called.class == *ENGINE && *called.name == *"allocate" && is_straight(1) =>
            {
                self.allocate(class);
                self.at += 1;
            }
            [Instruction::Invoke(dispatch, called), ..]
                if called.class.starts_with("jdk/internal/")
                    && *called.name == *"ensureClassInitialized"
                    && is_straight(1) =>
            {
                if *dispatch != Dispatch::Static {
                    self.pop(Kind::Reference)?;
                }
                self.initialise(class);
                self.at += 1;
            }
            [Instruction::Invoke(_, called), ..]
                if *called.name == *"desiredAssertionStatus" && is_straight(1) =>
            {
                self.push_literal(&Literal::Bits(Kind::Int, class.is_users.into()))?;
                self.at += 1;
            }
            [Instruction::Push(Literal::Text(name)), Instruction::Invoke(_, called), ..]
                if is_offset(called) && is_straight(2) =>
            {
                return self.fold_offset(class, name, 2);
            }
            [
                Instruction::Push(Literal::Text(name)),
                Instruction::Invoke(_, found),
                Instruction::Invoke(_, called),
                ..,
            ] if *found.name == *"getDeclaredField" && is_offset(called) && is_straight(3) => {
                return self.fold_offset(class, name, 3);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes the place of that many further instructions, which ask `Unsafe` where a field is.
    fn fold_offset(&mut self, class: &Rc<Class>, name: &[u16], instructions: usize) -> Lowered<bool> {
        let name = String::from_utf16_lossy(name);
        let Some(field) = class.field(&|field| *field.name == name && field.flags & flags::STATIC == 0)
        else {
            return Ok(false);
        };
        self.pop(Kind::Reference)?;
        self.push_literal(&Literal::Bits(Kind::Long, field.offset.into()))?;
        self.at += instructions;
        Ok(true)
    }
}
