//! Picks the lowering of each intrinsic, and holds those that are not arithmetic.

use everypath_arith::{BinaryOp, CompareOp};
use everypath_ir::{Constant, Op, Symbol};
use smallvec::smallvec;

use super::function::Lowering;
use super::{Lowered, Scalars, global, processor, unsupported};
use crate::binding::Value;

const SELECT: &str = "__everypath_select";
const IS_SYMBOLIC: &str = "__everypath_is_symbolic";

/// Whether calls to a function of this name become an op.
pub fn is_lowered_in_place(name: &str) -> bool {
    name.starts_with(SELECT) || name.starts_with(IS_SYMBOLIC)
}

pub fn is_trap(intrinsic: &str) -> bool {
    matches!(intrinsic, "trap" | "debugtrap" | "ubsantrap")
}

impl Lowering<'_> {
    /// `name` is what follows `llvm.`, with the suffixes that name types.
    pub fn intrinsic(&mut self, call: Value, name: &str) -> Lowered<Scalars> {
        let mut parts = name.split('.');
        let words: [&str; 3] = std::array::from_fn(|_| parts.next().unwrap_or_default());
        let scalar = match words {
            [
                "lifetime" | "dbg" | "assume" | "donothing" | "sideeffect" | "prefetch" | "va_end"
                | "pseudoprobe",
                ..,
            ]
            | ["var", "annotation", _]
            | ["invariant", "end", _]
            | ["fake", "use", _]
            | ["experimental", "noalias", _] => return Ok(Scalars::new()),
            ["expect" | "annotation", ..]
            | ["ptr", "annotation", _]
            | ["launder" | "strip", "invariant", _]
            | ["arithmetic", "fence", _]
            | ["ssa", "copy", _] => return self.scalars(call.operand(0)),
            ["memcpy" | "memmove" | "memset", variant, _]
                if variant == "inline" || variant.starts_with("p0") =>
            {
                return self.bytes(call, words[0]).map(|()| Scalars::new());
            }
            ["va_start" | "va_copy" | "stackrestore", ..] => {
                return self.stack_effect(call, words[0]).map(|()| Scalars::new());
            }
            [trap, ..] if is_trap(trap) => return Ok(self.code.call_library("abort", &[], &[])),
            ["vector", "reduce", operation] => return self.reduce(call, operation),
            ["ptrmask", ..] => {
                let width = self.layout.pointer_width;
                let mask_width = self.layout.lane_width(call.operand(1).value_type())?;
                return self.lanewise(call, |code, [address, mask]| {
                    let mask = code.resize(mask_width, width, mask);
                    code.binary(BinaryOp::And, width, address, mask)
                });
            }
            ["x86", "sse2", "pause" | "lfence" | "mfence"] | ["x86", "sse", "sfence"] => {
                return Ok(Scalars::new());
            }
            ["x86", "sse2", operation] => return self.sse2(call, operation),
            ["x86", "xgetbv", _] => processor::saved_state(&mut self.code, 64),
            ["threadlocal", ..] => {
                let from = self.scalar(call.operand(0))?;
                self.code.compute(|to| Op::ThreadLocal { to, from })
            }
            ["stacksave", ..] => self.code.compute(|to| Op::SaveStack { to }),
            ["invariant", "start", _] => self.code.unset(),
            ["is", "constant", _] => self.code.integer(1, 0),
            // The only mode is to nearest.
            ["get", "rounding", _] => self.code.integer(32, 1),
            ["objectsize", ..] => {
                let unknown = if call.operand(1).small_integer() == Some(1) { 0 } else { -1 };
                self.code.integer(self.layout.lane_width(call.value_type())?, unknown)
            }
            ["load", "relative", _] => return self.load_relative(call),
            _ => {
                let lowered =
                    self.integer_intrinsic(call, words).or_else(|| self.float_intrinsic(call, words));
                let lowered = lowered.or_else(|| self.firmware_intrinsic(call, words));
                return lowered.unwrap_or_else(|| unsupported(format!("the intrinsic `llvm.{name}`")));
            }
        };
        Ok(smallvec![scalar])
    }

    fn bytes(&mut self, call: Value, function: &str) -> Lowered {
        let (destination, source) = (self.scalar(call.operand(0))?, self.scalar(call.operand(1))?);
        let length = self.unsigned_size(call.operand(2))?;
        self.code.emit(match function {
            "memcpy" => Op::CopyBytes { destination, source, length },
            "memmove" => Op::MoveBytes { destination, source, length },
            _ => Op::FillBytes { destination, byte: source, length },
        });
        Ok(())
    }

    fn stack_effect(&mut self, call: Value, function: &str) -> Lowered {
        let first = self.scalar(call.operand(0))?;
        match function {
            "va_start" => {
                self.code.emit(Op::StartVariadic { list: first });
                if self.code.linker.passes_in_registers {
                    self.point_at_registers(first)?;
                }
            }
            "va_copy" => self.copy_variadic(call)?,
            _ => self.code.emit(Op::RestoreStack { saved: first }),
        }
        Ok(())
    }

    fn load_relative(&mut self, call: Value) -> Lowered<Scalars> {
        let Some(table) = global::absolute_table(self.code.linker, call.operand(0), self.origin) else {
            return unsupported("a table of relative addresses");
        };
        let base = self.code.linker.intern(Constant::Address(Symbol::Global(table), 0));
        let (offset, width) =
            (self.scalar(call.operand(1))?, self.layout.lane_width(call.operand(1).value_type())?);
        let entry = self.code.offset(base, offset, width, u64::from(self.layout.pointer_bytes() / 4));
        Ok(smallvec![self.code.load(self.layout.pointer_width, entry, 0)])
    }

    /// Lowers a call to one of the functions that `is_lowered_in_place` accepts.
    pub fn in_place(&mut self, call: Value, name: &str) -> Option<Lowered<Scalars>> {
        match call.argument_count() {
            _ if !is_lowered_in_place(name) => None,
            3 if name.starts_with(SELECT) => Some(self.select_call(call)),
            1 if name.starts_with(IS_SYMBOLIC) => Some(self.is_symbolic_call(call)),
            _ => Some(unsupported(format!("a call to `{name}` with the wrong number of arguments"))),
        }
    }

    fn select_call(&mut self, call: Value) -> Lowered<Scalars> {
        let of = call.value_type();
        if [1, 2].iter().any(|&index| call.operand(index).value_type() != of) {
            return unsupported(format!("a call to `{SELECT}` whose choices and result differ in type"));
        }
        let (width, condition_width) =
            (self.layout.lane_width(of)?, self.layout.lane_width(call.operand(0).value_type())?);
        self.lanewise(call, |code, [mut condition, then, otherwise]| {
            if condition_width > 1 {
                condition = code.compare_with(CompareOp::NotEqual, condition_width, condition, 0);
            }
            code.select(width, condition, then, otherwise)
        })
    }

    fn is_symbolic_call(&mut self, call: Value) -> Lowered<Scalars> {
        let (from, width) = (self.scalar(call.operand(0))?, self.layout.lane_width(call.value_type())?);
        let answer = self.code.compute(|to| Op::IsSymbolic { to, from });
        Ok(smallvec![self.code.resize(1, width, answer)])
    }
}
