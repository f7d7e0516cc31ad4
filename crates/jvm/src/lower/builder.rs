//! Writes the ops of one function, with labels for targets.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, mask};
use everypath_ir::{
    Argument, Block, BlockId, CallSite, CodeIndex, Constant, FunctionId, Op, Operand, Slot, Undefined, Width,
};

use super::flow::Translator;

/// Stands in for a target until the code is finished.
pub type Label = CodeIndex;

/// About what the JVM's usual stack of 1 MiB allows a small method, within the engine's usual 8 MiB.
const FRAME_BYTES: u32 = 400;

#[derive(Clone, Copy)]
pub enum Condition {
    Known(bool),
    Bit(Operand),
    Compare(CompareOp, Width, Operand, Operand),
}

impl Translator<'_, '_> {
    pub fn emit(&mut self, op: Op) {
        self.body.code.push(op);
        self.body.positions.push(self.position);
    }

    /// Emits an op that writes a free slot.
    pub fn compute(&mut self, op: impl FnOnce(Slot) -> Op) -> Operand {
        let to = self.free_slot();
        self.emit(op(to));
        to.into()
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    /// Every target opens a block, since only there can a path be stored.
    pub fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.body.code.len() as CodeIndex;
        self.open_block();
    }

    pub fn open_block(&mut self) {
        let blocks = &mut self.world.program.blocks;
        let block = BlockId(blocks.len() as u32);
        blocks.push(Block {
            function: self.function,
            start: self.body.code.len() as CodeIndex,
            instructions: Vec::new(),
        });
        self.emit(Op::Enter { block, instructions: 0 });
    }

    pub fn count_instruction(&mut self) {
        self.world
            .program
            .blocks
            .last_mut()
            .into_iter()
            .for_each(|block| block.instructions.push(self.position));
    }

    pub fn finish(mut self) {
        let body = &mut self.body;
        for index in 0..body.code.len() {
            body.visit_targets(index, |target| *target = self.labels[*target as usize]);
            if let Op::Enter { block, instructions } = &mut body.code[index] {
                // A path is found again by its count of instructions, so each block must add to that.
                *instructions = self.world.program.blocks[block.0 as usize].instructions.len().max(1) as u32;
            }
        }
        (body.stack_bytes, body.unwinds) = (FRAME_BYTES, true);
        self.world.program.functions[self.function.0 as usize].body = Some(self.body);
    }

    pub fn cut(&mut self, construct: String) {
        self.emit(Op::Unsupported { reason: self.body.unsupported.len() as u32 });
        self.body.unsupported.push(construct);
    }

    /// The caller must open the next block.
    pub fn emit_call(
        &mut self,
        callee: Operand,
        arguments: &[(Operand, Width)],
        result: Option<(Slot, Width)>,
    ) {
        let argument = |&(value, width)| Argument { value, width, by_value: None, variadic_offset: 0 };
        let (arguments, unwind) = (arguments.iter().map(argument).collect(), self.landing());
        self.emit(Op::Call { site: self.body.calls.len() as u32 });
        self.body.calls.push(CallSite { callee, arguments, results: result.into_iter().collect(), unwind });
    }

    pub fn call_address(
        &mut self,
        callee: Operand,
        arguments: &[(Operand, Width)],
        result: Option<Width>,
    ) -> Operand {
        let result = result.map(|width| (self.free_slot(), width));
        self.emit_call(callee, arguments, result);
        self.open_block();
        result.map_or(callee, |(slot, _)| slot.into())
    }

    /// Without a result, what it returns means nothing.
    pub fn call(
        &mut self,
        function: FunctionId,
        arguments: &[(Operand, Width)],
        result: Option<Width>,
    ) -> Operand {
        let callee = self.world.address_of(function);
        self.call_address(callee, arguments, result)
    }

    pub fn branch(&mut self, condition: Condition, then: Label, otherwise: Label) {
        self.emit(match condition {
            Condition::Known(holds) => Op::Jump { target: if holds { then } else { otherwise } },
            Condition::Bit(condition) => Op::Branch { condition, then, otherwise },
            Condition::Compare(op, width, left, right) => {
                Op::BranchIf { op, width, left, right, then, otherwise }
            }
        });
    }

    /// A branch that the source does not spell out. The code goes on where the condition does not hold.
    pub fn leave_if(&mut self, condition: Condition, target: Label) {
        let next = self.label();
        self.body.implicit_branches.push(self.body.code.len() as CodeIndex);
        self.branch(condition, target, next);
        self.place(next);
    }

    pub fn bit(&mut self, condition: Condition) -> Operand {
        match condition {
            Condition::Known(holds) => self.integer(1, holds.into()),
            Condition::Bit(bit) => bit,
            Condition::Compare(op, width, left, right) => {
                self.compute(|to| Op::Compare { op, width, to, left, right })
            }
        }
    }

    pub fn compared(&mut self, op: CompareOp, width: Width, left: Operand, right: Operand) -> Condition {
        match (self.known(left), self.known(right)) {
            (Some(left), Some(right)) => Condition::Known(op.apply(width.into(), left, right)),
            _ => Condition::Compare(op, width, left, right),
        }
    }

    pub fn compared_with(&mut self, op: CompareOp, width: Width, left: Operand, right: i64) -> Condition {
        let right = self.integer(width, right);
        self.compared(op, width, left, right)
    }

    pub fn integer(&mut self, width: Width, value: i64) -> Operand {
        self.world.intern(Constant::Integer(value as u64 & mask(width.into())))
    }

    pub fn known(&self, operand: Operand) -> Option<u64> {
        match operand.is_constant().then(|| &self.world.program.constants[operand.index()])? {
            Constant::Integer(bits) => Some(*bits),
            _ => None,
        }
    }

    pub fn binary(&mut self, op: BinaryOp, width: Width, left: Operand, right: Operand) -> Operand {
        match (self.known(left), self.known(right)) {
            (Some(left), Some(right)) => self.integer(width, op.apply(width.into(), left, right) as i64),
            _ => self.compute(|to| Op::Binary { op, width, undefined: Undefined::Never, to, left, right }),
        }
    }

    pub fn binary_with(&mut self, op: BinaryOp, width: Width, left: Operand, right: i64) -> Operand {
        let right = self.integer(width, right);
        self.binary(op, width, left, right)
    }

    pub fn select(
        &mut self,
        width: Width,
        condition: Condition,
        then: Operand,
        otherwise: Operand,
    ) -> Operand {
        match condition {
            Condition::Known(holds) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            _ => {
                let condition = self.bit(condition);
                self.compute(|to| Op::Select { width, to, condition, then, otherwise })
            }
        }
    }

    pub fn resize(&mut self, from_width: Width, width: Width, from: Operand) -> Operand {
        match self.known(from) {
            _ if from_width == width => from,
            Some(bits) => self.integer(width, bits as i64),
            None => self.compute(|to| Op::Resize { from_width, width, to, from }),
        }
    }

    pub fn sign_extend(&mut self, from_width: Width, width: Width, from: Operand) -> Operand {
        self.compute(|to| Op::SignExtend { from_width, width, to, from })
    }

    pub fn float(&mut self, op: FloatOp, format: FloatFormat, given: &[Operand]) -> Operand {
        let operands = std::array::from_fn(|index| *given.get(index).unwrap_or(&given[0]));
        self.compute(|to| Op::Float { op, format, to, operands })
    }

    pub fn offset(&mut self, base: Operand, index: Operand, index_width: Width, scale: u32) -> Operand {
        self.compute(|to| Op::Offset { index_width, to, base, index, scale })
    }

    pub fn load(&mut self, width: Width, address: Operand, offset: u32) -> Operand {
        self.compute(|to| Op::Load { width, to, address, offset })
    }
}
