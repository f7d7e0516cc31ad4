//! Which slots a function may still read, and at what width. A value does not know its own.

use std::collections::BTreeMap;

use crate::{Body, CodeIndex, FunctionId, Op, Operand, Program, Slot, Width};

/// By the number of the slot.
pub type LiveSlots = BTreeMap<u32, Width>;

pub struct Liveness {
    function: FunctionId,
    /// Before each op that some jump leads to.
    at_targets: BTreeMap<CodeIndex, LiveSlots>,
}

impl Liveness {
    pub fn new(program: &Program, function: FunctionId) -> Self {
        let body = body_of(program, function);
        let jumps = (0..body.code.len() as CodeIndex).filter(|&index| is_jump(body, index));
        let targets = jumps.flat_map(|index| body.successors(index));
        let mut liveness = Self { function, at_targets: targets.map(|at| (at, LiveSlots::new())).collect() };
        let backwards: Vec<_> = liveness.at_targets.keys().rev().copied().collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &target in &backwards {
                let live = liveness.before(program, target);
                has_grown |= live.len() > liveness.at_targets[&target].len();
                liveness.at_targets.insert(target, live);
            }
        }
        liveness
    }

    pub fn before(&self, program: &Program, first: CodeIndex) -> LiveSlots {
        let body = body_of(program, self.function);
        let mut last = first;
        while !is_jump(body, last) && !self.at_targets.contains_key(&(last + 1)) {
            last += 1;
        }
        let mut live = LiveSlots::new();
        body.successors(last).iter().for_each(|next| live.extend(&self.at_targets[next]));
        for index in (first..=last).rev() {
            let mut needed = None;
            visit_writes(body, index, |slot| needed = live.remove(&slot.0));
            program.visit_reads(self.function, index, |operand, width| {
                let is_copy = matches!(body.code[index as usize], Op::Copy { .. });
                if let (false, Some(width)) = (operand.is_constant(), if is_copy { needed } else { width }) {
                    live.insert(operand.index() as u32, width);
                }
            });
        }
        live
    }
}

impl Program {
    /// Visits each operand that an op reads, with its width unless the op takes any.
    pub fn visit_reads(
        &self,
        function: FunctionId,
        index: CodeIndex,
        mut visit: impl FnMut(Operand, Option<Width>),
    ) {
        let (body, pointer) = (body_of(self, function), self.target.pointer_width);
        let mut all = |reads: &[(Operand, Width)]| reads.iter().for_each(|read| visit(read.0, Some(read.1)));
        match body.code[index as usize] {
            Op::Copy { from, .. } | Op::IsSymbolic { from, .. } => visit(from, None),
            Op::Binary { width, left, right, .. }
            | Op::Exact { width, left, right, .. }
            | Op::Overflows { width, left, right, .. }
            | Op::Compare { width, left, right, .. }
            | Op::BranchIf { width, left, right, .. } => all(&[(left, width), (right, width)]),
            Op::Unary { width, from, .. }
            | Op::Freeze { width, from, .. }
            | Op::Resize { from_width: width, from, .. }
            | Op::SignExtend { from_width: width, from, .. }
            | Op::Switch { width, value: from, .. } => all(&[(from, width)]),
            Op::Float { op, format, operands, .. } => {
                all(&operands.map(|operand| (operand, op.operand_width(format) as Width)));
            }
            Op::Select { width, condition, then, otherwise, .. } => {
                all(&[(condition, 1), (then, width), (otherwise, width)]);
            }
            Op::Offset { index_width, base, index, .. } => all(&[(base, pointer), (index, index_width)]),
            Op::Load { address: only, .. }
            | Op::ThreadLocal { from: only, .. }
            | Op::BeginAtomic { address: only, .. }
            | Op::Allocate { size: only, .. }
            | Op::RestoreStack { saved: only }
            | Op::StartVariadic { list: only } => all(&[(only, pointer)]),
            Op::Store { width, value, address, .. } => all(&[(value, width), (address, pointer)]),
            Op::CopyBytes { destination, source, length } | Op::MoveBytes { destination, source, length } => {
                all(&[(destination, pointer), (source, pointer), (length, pointer)]);
            }
            Op::FillBytes { destination, byte, length } => {
                all(&[(destination, pointer), (byte, 8), (length, pointer)]);
            }
            Op::Branch { condition, .. } | Op::EndAtomic { writes: condition, .. } => all(&[(condition, 1)]),
            Op::Call { site } => {
                let call = &body.calls[site as usize];
                all(&[(call.callee, pointer)]);
                call.arguments.iter().for_each(|argument| all(&[(argument.value, argument.width)]));
            }
            Op::Return { first, count } => {
                let returned = &body.returned[first as usize..][..count as usize];
                returned
                    .iter()
                    .zip(&self.function(function).results)
                    .for_each(|(&at, &width)| all(&[(at, width)]));
            }
            Op::Enter { .. }
            | Op::SaveStack { .. }
            | Op::Fence { .. }
            | Op::Jump { .. }
            | Op::Unreachable
            | Op::Unsupported { .. } => {}
        }
    }
}

fn visit_writes(body: &Body, index: CodeIndex, mut visit: impl FnMut(Slot)) {
    match body.code[index as usize] {
        Op::Call { site } => body.calls[site as usize].results.iter().for_each(|result| visit(result.0)),
        mut op => op.result_mut().into_iter().for_each(|slot| visit(*slot)),
    }
}

fn is_jump(body: &Body, index: CodeIndex) -> bool {
    matches!(body.code[index as usize], Op::Jump { .. }) || body.successors(index) != [index + 1]
}

fn body_of(program: &Program, function: FunctionId) -> &Body {
    program.function(function).body.as_ref().expect("only a function with a body is analysed")
}
