//! The operands, results and jump targets of an op, including those in its body's tables.

use crate::{Body, CodeIndex, Op, Operand, Slot};

impl Body {
    /// Visits each operand that the op at `index` reads.
    #[inline]
    pub fn visit_operands(&mut self, index: usize, mut visit: impl FnMut(&mut Operand)) {
        match &mut self.code[index] {
            Op::Copy { from: only, .. }
            | Op::Unary { from: only, .. }
            | Op::Resize { from: only, .. }
            | Op::SignExtend { from: only, .. }
            | Op::Freeze { from: only, .. }
            | Op::IsSymbolic { from: only, .. }
            | Op::Load { address: only, .. }
            | Op::ThreadLocal { from: only, .. }
            | Op::BeginAtomic { address: only, .. }
            | Op::EndAtomic { writes: only, .. }
            | Op::Allocate { size: only, .. }
            | Op::RestoreStack { saved: only }
            | Op::StartVariadic { list: only }
            | Op::Branch { condition: only, .. }
            | Op::Switch { value: only, .. } => visit(only),
            Op::Binary { left, right, .. }
            | Op::Exact { left, right, .. }
            | Op::Overflows { left, right, .. }
            | Op::Compare { left, right, .. }
            | Op::BranchIf { left, right, .. }
            | Op::Offset { base: left, index: right, .. }
            | Op::Store { value: left, address: right, .. } => [left, right].into_iter().for_each(visit),
            Op::Float { operands: [first, second, third], .. }
            | Op::Select { condition: first, then: second, otherwise: third, .. }
            | Op::CopyBytes { destination: first, source: second, length: third }
            | Op::MoveBytes { destination: first, source: second, length: third }
            | Op::FillBytes { destination: first, byte: second, length: third } => {
                [first, second, third].into_iter().for_each(visit)
            }
            Op::Call { site } => {
                let call = &mut self.calls[*site as usize];
                visit(&mut call.callee);
                call.arguments.iter_mut().for_each(|argument| visit(&mut argument.value));
            }
            Op::Return { first, count } => {
                self.returned[*first as usize..][..*count as usize].iter_mut().for_each(visit)
            }
            Op::Enter { .. }
            | Op::SaveStack { .. }
            | Op::Fence { .. }
            | Op::Jump { .. }
            | Op::Unreachable
            | Op::Unsupported { .. } => {}
        }
    }

    /// Visits each slot that the op at `index` writes.
    #[inline]
    pub fn visit_results(&mut self, index: usize, mut visit: impl FnMut(&mut Slot)) {
        match &mut self.code[index] {
            Op::Call { site } => self.calls[*site as usize].results.iter_mut().for_each(|(to, _)| visit(to)),
            op => op.result_mut().into_iter().for_each(visit),
        }
    }

    /// Visits each place that the op at `index` can jump to, apart from the next op.
    #[inline]
    pub fn visit_targets(&mut self, index: usize, mut visit: impl FnMut(&mut CodeIndex)) {
        match &mut self.code[index] {
            Op::Jump { target } => visit(target),
            Op::Branch { then, otherwise, .. } | Op::BranchIf { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(visit)
            }
            Op::Switch { table, .. } => {
                let switch = &mut self.switches[*table as usize];
                switch.cases.iter_mut().for_each(|(_, target)| visit(target));
                visit(&mut switch.default);
            }
            Op::Call { site } => self.calls[*site as usize].unwind.iter_mut().for_each(visit),
            _ => {}
        }
    }
}

impl Op {
    /// The slot that it writes. Those of a call are in its site.
    #[inline]
    pub(crate) fn result_mut(&mut self) -> Option<&mut Slot> {
        match self {
            Op::Copy { to, .. }
            | Op::Binary { to, .. }
            | Op::Exact { to, .. }
            | Op::Overflows { to, .. }
            | Op::Compare { to, .. }
            | Op::Unary { to, .. }
            | Op::Resize { to, .. }
            | Op::SignExtend { to, .. }
            | Op::Float { to, .. }
            | Op::Select { to, .. }
            | Op::Freeze { to, .. }
            | Op::IsSymbolic { to, .. }
            | Op::Offset { to, .. }
            | Op::Load { to, .. }
            | Op::ThreadLocal { to, .. }
            | Op::Allocate { to, .. }
            | Op::SaveStack { to } => Some(to),
            Op::Call { .. }
            | Op::Enter { .. }
            | Op::Store { .. }
            | Op::RestoreStack { .. }
            | Op::CopyBytes { .. }
            | Op::MoveBytes { .. }
            | Op::FillBytes { .. }
            | Op::StartVariadic { .. }
            | Op::BeginAtomic { .. }
            | Op::EndAtomic { .. }
            | Op::Fence { .. }
            | Op::Jump { .. }
            | Op::Branch { .. }
            | Op::BranchIf { .. }
            | Op::Switch { .. }
            | Op::Return { .. }
            | Op::Unreachable
            | Op::Unsupported { .. } => None,
        }
    }
}
