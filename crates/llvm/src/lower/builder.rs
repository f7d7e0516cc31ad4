//! Writes the code of one function, with labels for targets and a fresh slot for each result.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, OverflowOp, sign_extend};
use everypath_ir::{
    Argument, Block, BlockId, Body, CallSite, CodeIndex, Constant, Function, FunctionId, Op, Operand, Origin,
    Position, Slot, Undefined, Width,
};
use rustc_hash::FxHashMap;

use super::linker::Linker;
use super::{Scalars, Unsupported, constant, simplify, slots};

/// Stands in for a target until the code is finished.
pub type Label = CodeIndex;

pub struct Builder<'a> {
    pub linker: &'a mut Linker,
    pub body: Body,
    /// The position of the ops that follow.
    pub position: Position,
    pub pointer_width: Width,
    function: FunctionId,
    first_block: usize,
    labels: Vec<CodeIndex>,
    /// The results that are another address plus a constant.
    displaced: FxHashMap<Operand, (Operand, i64)>,
    /// The results that are a narrower value, sign-extended.
    extended: FxHashMap<Operand, (Operand, Width)>,
}

impl<'a> Builder<'a> {
    /// The parameters take the first slots.
    pub fn new(linker: &'a mut Linker, function: FunctionId, position: Position) -> Self {
        let pointer_width = linker.program.target.pointer_width;
        let body = Body {
            slots: linker.program.function(function).parameters.len() as u32,
            stack_bytes: 2 * u32::from(pointer_width / 8),
            ..Body::default()
        };
        Self {
            first_block: linker.program.blocks.len(),
            linker,
            body,
            position,
            pointer_width,
            function,
            labels: Vec::new(),
            displaced: FxHashMap::default(),
            extended: FxHashMap::default(),
        }
    }

    /// Gives the function its body. The slots below `reserved` keep their numbers, and are never shared.
    pub fn finish(mut self, reserved: u32) {
        let body = &mut self.body;
        for index in 0..body.code.len() {
            body.visit_targets(index, |target| *target = self.labels[*target as usize]);
        }
        let parameters = self.linker.program.function(self.function).parameters.len();
        simplify::simplify(body, parameters.max(body.slot_variables.len()));
        slots::pack(body, reserved);
        for (index, op) in body.code.iter_mut().enumerate() {
            if let Op::Enter { block, instructions } = op {
                let block = &mut self.linker.program.blocks[block.0 as usize];
                (block.start, *instructions) = (index as CodeIndex, block.instructions.len() as u32);
            }
        }
        self.linker.program.functions[self.function.0 as usize].body = Some(self.body);
    }

    pub fn emit(&mut self, op: Op) {
        self.body.code.push(op);
        self.body.positions.push(self.position);
    }

    /// Emits an op that writes a fresh slot.
    pub fn compute(&mut self, op: impl FnOnce(Slot) -> Op) -> Operand {
        let to = self.slot();
        self.emit(op(to));
        to.into()
    }

    pub fn slot(&mut self) -> Slot {
        self.body.slots += 1;
        Slot(self.body.slots - 1)
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.body.code.len() as CodeIndex;
    }

    pub fn open_block(&mut self) {
        let blocks = &mut self.linker.program.blocks;
        let block = BlockId(blocks.len() as u32);
        blocks.push(Block { function: self.function, start: 0, instructions: Vec::new() });
        self.emit(Op::Enter { block, instructions: 0 });
    }

    /// Counts a source instruction at the current position in the open block.
    pub fn count_instruction(&mut self) {
        if let Some(block) = self.linker.program.blocks[self.first_block..].last_mut() {
            block.instructions.push(self.position);
        }
    }

    pub fn cut(&mut self, Unsupported(construct): Unsupported) {
        self.emit(Op::Unsupported { reason: self.body.unsupported.len() as u32 });
        self.body.unsupported.push(construct);
    }

    pub fn call(
        &mut self,
        callee: Operand,
        arguments: Vec<Argument>,
        results: &[Width],
        unwind: Option<Label>,
    ) -> Scalars {
        let results: Vec<(Slot, Width)> = results.iter().map(|&width| (self.slot(), width)).collect();
        let operands = results.iter().map(|&(slot, _)| slot.into()).collect();
        self.emit(Op::Call { site: self.body.calls.len() as u32 });
        self.body.calls.push(CallSite { callee, arguments, results, unwind });
        self.open_block();
        operands
    }

    /// Calls a function of the runtime or of the machine.
    pub fn call_library(&mut self, name: &str, arguments: &[(Operand, Width)], results: &[Width]) -> Scalars {
        let parameters = arguments.iter().map(|&(_, width)| width).collect();
        let callee = self.linker.library_function(declaration(name, parameters, results.to_vec()));
        self.call(callee, named_arguments(arguments), results, None)
    }

    pub fn return_values(&mut self, values: &[Operand]) {
        self.emit(Op::Return { first: self.body.returned.len() as u32, count: values.len() as u32 });
        self.body.returned.extend(values);
    }

    pub fn integer(&mut self, width: Width, value: i64) -> Operand {
        self.linker.intern(constant::integer(width, value))
    }

    pub fn bits(&mut self, width: Width, is_set: impl Fn(Width) -> bool) -> Operand {
        self.linker.intern(constant::from_bits(width, is_set))
    }

    pub fn unset(&mut self) -> Operand {
        self.linker.intern(Constant::Unset)
    }

    pub fn known_integer(&self, operand: Operand) -> Option<u64> {
        match self.constant(operand)? {
            Constant::Integer(bits) => Some(*bits),
            _ => None,
        }
    }

    fn constant(&self, operand: Operand) -> Option<&Constant> {
        operand.is_constant().then(|| &self.linker.program.constants[operand.index()])
    }

    /// Arithmetic that lowering itself introduces, and that is therefore never a bug.
    pub fn binary(&mut self, op: BinaryOp, width: Width, left: Operand, right: Operand) -> Operand {
        if let (Some(left), Some(right)) = (self.known_integer(left), self.known_integer(right)) {
            return self.integer(width, op.apply(width.into(), left, right) as i64);
        }
        self.compute(|to| Op::Binary { op, width, undefined: Undefined::Ignored, to, left, right })
    }

    pub fn binary_with(&mut self, op: BinaryOp, width: Width, left: Operand, right: i64) -> Operand {
        let right = self.integer(width, right);
        self.binary(op, width, left, right)
    }

    pub fn overflows(&mut self, op: OverflowOp, width: Width, left: Operand, right: Operand) -> Operand {
        self.compute(|to| Op::Overflows { op, width, to, left, right })
    }

    pub fn compare(&mut self, op: CompareOp, width: Width, left: Operand, right: Operand) -> Operand {
        self.compute(|to| Op::Compare { op, width, to, left, right })
    }

    pub fn compare_with(&mut self, op: CompareOp, width: Width, left: Operand, right: i64) -> Operand {
        let right = self.integer(width, right);
        self.compare(op, width, left, right)
    }

    pub fn select(&mut self, width: Width, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.compute(|to| Op::Select { width, to, condition, then, otherwise })
    }

    pub fn resize(&mut self, from_width: Width, width: Width, from: Operand) -> Operand {
        match self.known_integer(from) {
            _ if from_width == width => from,
            Some(bits) if width <= 64 => self.integer(width, bits as i64),
            _ => self.compute(|to| Op::Resize { from_width, width, to, from }),
        }
    }

    pub fn sign_extend(&mut self, from_width: Width, width: Width, from: Operand) -> Operand {
        let result = self.compute(|to| Op::SignExtend { from_width, width, to, from });
        self.extended.insert(result, (from, from_width));
        result
    }

    pub fn float(&mut self, op: FloatOp, format: FloatFormat, given: &[Operand]) -> Operand {
        let operands = std::array::from_fn(|index| *given.get(index).unwrap_or(&given[0]));
        self.compute(|to| Op::Float { op, format, to, operands })
    }

    /// `base + index * scale`, with a signed index.
    pub fn offset(&mut self, base: Operand, index: Operand, index_width: Width, scale: u64) -> Operand {
        if let Some(bits) = self.known_integer(index) {
            return self.displace(base, sign_extend(index_width.into(), bits).wrapping_mul(scale as i64));
        }
        let width = self.pointer_width;
        let (mut index, mut index_width) = self.extended.get(&index).copied().unwrap_or((index, index_width));
        if index_width > width {
            (index, index_width) = (self.resize(index_width, width, index), width);
        }
        let scale = u32::try_from(scale).unwrap_or_else(|_| {
            let whole = if index_width < width { self.sign_extend(index_width, width, index) } else { index };
            (index, index_width) = (self.binary_with(BinaryOp::Multiply, width, whole, scale as i64), width);
            1
        });
        self.compute(|to| Op::Offset { index_width, to, base, index, scale })
    }

    pub fn displace(&mut self, base: Operand, bytes: i64) -> Operand {
        let (base, earlier) = self.displaced.get(&base).copied().unwrap_or((base, 0));
        let (bytes, index_width) = (bytes.wrapping_add(earlier), self.pointer_width);
        if bytes == 0 {
            return base;
        }
        if let Some(moved) =
            self.constant(base).and_then(|base| constant::displace(base.clone(), index_width, bytes))
        {
            return self.linker.intern(moved);
        }
        let index = self.integer(index_width, bytes);
        let result = self.compute(|to| Op::Offset { index_width, to, base, index, scale: 1 });
        self.displaced.insert(result, (base, bytes));
        result
    }

    pub fn load(&mut self, width: Width, address: Operand, offset: u32) -> Operand {
        let (address, offset) = self.split(address, offset);
        self.compute(|to| Op::Load { width, to, address, offset })
    }

    pub fn store(&mut self, width: Width, value: Operand, address: Operand, offset: u32) {
        let (address, offset) = self.split(address, offset);
        self.emit(Op::Store { width, value, address, offset });
    }

    /// Moves the constant part of an address into the offset of an access.
    fn split(&self, address: Operand, offset: u32) -> (Operand, u32) {
        let folded = self
            .displaced
            .get(&address)
            .and_then(|&(base, bytes)| Some((base, u32::try_from(bytes).ok()?.checked_add(offset)?)));
        folded.unwrap_or((address, offset))
    }
}

/// A function of the runtime or the machine, with no body so far.
pub fn declaration(name: &str, parameters: Vec<Width>, results: Vec<Width>) -> Function {
    Function {
        name: name.into(),
        origin: Origin::Runtime,
        parameters,
        results,
        variadic: false,
        is_in_libc: false,
        body: None,
    }
}

pub fn named_arguments(values: &[(Operand, Width)]) -> Vec<Argument> {
    values
        .iter()
        .map(|&(value, width)| Argument { value, width, by_value: None, variadic_offset: 0 })
        .collect()
}
