//! Every object has one address here, and a native run gives it another. A result that may rest on that says so.

use everypath_arith::BinaryOp;
use everypath_ir::{Op, Operand, Origin};

use crate::machine::Runner;
use crate::memory::Kind;
use crate::value::Value;

pub const LAYOUT_ASSUMPTION: &str =
    "objects lie at the addresses that everypath gave them, whose bits the program computes with";

const HEAP_ALIGNMENT: u64 = 16;

impl Runner<'_, '_> {
    #[inline]
    pub(crate) fn notice_use_of_layout(&mut self, op: Op) {
        let is_pointer = |operand: Operand| self.get(operand).is_pointer();
        let is_used = match op {
            Op::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. } => false,
            Op::Binary { op, left, right, .. } => {
                (is_pointer(left) || is_pointer(right)) && !self.is_within_alignment(op, left, right)
            }
            Op::Unary { from, .. } | Op::Switch { value: from, .. } => is_pointer(from),
            Op::Resize { from, width, from_width, .. } => width < from_width && is_pointer(from),
            _ => false,
        };
        if is_used
            && self.image.program.function(self.state.frame().function).origin == Origin::User
            && !std::mem::replace(&mut self.machine.has_used_layout, true)
        {
            self.machine.events.assumptions.push(LAYOUT_ASSUMPTION.into());
        }
    }

    fn is_within_alignment(&self, op: BinaryOp, left: Operand, right: Operand) -> bool {
        let (Value::Pointer { object, .. }, Value::Int(number)) = (self.get(left), self.get(right)) else {
            return false;
        };
        let inverse = !number & everypath_arith::mask(self.pointer_width());
        let is_low = match op {
            BinaryOp::And => number.min(inverse) < HEAP_ALIGNMENT,
            BinaryOp::Or | BinaryOp::Xor => number < HEAP_ALIGNMENT,
            BinaryOp::UnsignedRemainder | BinaryOp::SignedRemainder => HEAP_ALIGNMENT.is_multiple_of(number),
            _ => false,
        };
        is_low && self.state.memory.get(object).is_some_and(|object| matches!(object.kind, Kind::Heap { .. }))
    }
}
