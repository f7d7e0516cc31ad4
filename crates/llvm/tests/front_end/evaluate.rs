//! A slow and plain way to run lowered code, so that lowering is tested apart from the machine.

use everypath_arith::{BigUint, mask_wide, sign_extend_wide, wrap_wide};
use everypath_ir::{Argument, Constant, Op, Operand, Program, Symbol, Undefined, VariadicAbi, Width};

const FIRST_FUNCTION: usize = 0x7000_0000;

/// The arguments of the program's calls to `report`, and then its exit status.
pub fn reports(program: &Program) -> Vec<u64> {
    let mut evaluator = Evaluator { program, memory: vec![0; 64], globals: Vec::new(), reports: Vec::new() };
    for global in &program.globals {
        let address = evaluator.allocate(global.size as usize, global.align_log2);
        evaluator.globals.push(address);
    }
    for (global, start) in program.globals.iter().zip(evaluator.globals.clone()) {
        assert!(global.defined, "{} is not defined", global.name);
        for (offset, bytes) in &global.data {
            evaluator.memory[start + *offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        for &(offset, symbol, addend) in &global.pointers {
            let pointer = evaluator.address(symbol, addend);
            evaluator.store(start + offset as usize, program.target.pointer_width, &pointer);
        }
    }
    assert!(
        evaluator.run(program.start.0 as usize, vec![1u8.into(), BigUint::ZERO, BigUint::ZERO], 0).is_none()
    );
    evaluator.reports
}

struct Evaluator<'a> {
    program: &'a Program,
    memory: Vec<u8>,
    globals: Vec<usize>,
    reports: Vec<u64>,
}

impl Evaluator<'_> {
    /// `None` once the program has exited.
    fn run(
        &mut self,
        function: usize,
        mut slots: Vec<BigUint>,
        variadic_area: usize,
    ) -> Option<Vec<BigUint>> {
        let function = &self.program.functions[function];
        let Some(body) = &function.body else { return self.builtin(&function.name, &slots) };
        slots.resize(body.slots as usize, BigUint::ZERO);
        let mut next = 0;
        loop {
            let op = body.code[next];
            next += 1;
            let get = |operand| self.read(&slots, operand);
            match op {
                Op::Enter { .. } | Op::RestoreStack { .. } => {}
                Op::BeginAtomic { .. } | Op::EndAtomic { .. } | Op::Fence { .. } => {}
                Op::Jump { target } => next = target as usize,
                Op::Branch { condition, then, otherwise } => {
                    next = if get(condition).bit(0) { then } else { otherwise } as usize
                }
                Op::BranchIf { op, width, left, right, then, otherwise } => {
                    next = if op.apply_wide(width.into(), &get(left), &get(right)) { then } else { otherwise }
                        as usize
                }
                Op::Switch { value, table, .. } => {
                    let switch = &body.switches[table as usize];
                    let case = switch.cases.iter().find(|(case, _)| get(value) == (*case).into());
                    next = case.map_or(switch.default, |case| case.1) as usize;
                }
                Op::Return { first, count } => {
                    return Some(
                        body.returned[first as usize..][..count as usize].iter().copied().map(get).collect(),
                    );
                }
                Op::Call { site } => {
                    let call = &body.calls[site as usize];
                    let callee = index(get(call.callee)) - FIRST_FUNCTION;
                    let mut values: Vec<BigUint> =
                        call.arguments.iter().map(|argument| get(argument.value)).collect();
                    let named = self.program.functions[callee].parameters.len();
                    let area = self.spill(&call.arguments[named..], values.split_off(named));
                    for ((slot, _), value) in call.results.iter().zip(self.run(callee, values, area)?) {
                        slots[slot.0 as usize] = value;
                    }
                }
                Op::Allocate { align_log2, to, size, .. } => {
                    slots[to.0 as usize] = self.allocate(index(get(size)), align_log2).into()
                }
                Op::Store { width, value, address, offset } => {
                    self.store(index(get(address)) + offset as usize, width, &get(value))
                }
                Op::CopyBytes { destination, source, length }
                | Op::MoveBytes { destination, source, length } => {
                    let [destination, source, length] = [destination, source, length].map(get).map(index);
                    self.memory.copy_within(source..source + length, destination);
                }
                Op::FillBytes { destination, byte, length } => {
                    let [destination, byte, length] = [destination, byte, length].map(get).map(index);
                    self.memory[destination..][..length].fill(byte as u8);
                }
                Op::StartVariadic { list } => self.start_variadic(index(get(list)), variadic_area),
                Op::Unsupported { reason } => panic!("unsupported: {}", body.unsupported[reason as usize]),
                _ => {
                    let (to, value) = self.compute(op, &slots);
                    slots[to] = value;
                }
            }
        }
    }

    fn compute(&self, op: Op, slots: &[BigUint]) -> (usize, BigUint) {
        let get = |operand, width: Width| {
            let value = self.read(slots, operand);
            assert!(value.bits() <= width.into(), "{op:?} reads {value:#x}");
            value
        };
        let pointer = self.program.target.pointer_width;
        let (to, value) = match op {
            Op::Copy { to, from } | Op::Freeze { to, from, .. } => (to, self.read(slots, from)),
            Op::Binary { op, width, to, left, right, .. } => {
                (to, op.apply_wide(width.into(), &get(left, width), &get(right, width)))
            }
            Op::Exact { op, width, undefined, to, left, right } => {
                let (left, right) = (get(left, width), get(right, width));
                assert!(undefined != Undefined::Bug || !op.apply_wide(width.into(), &left, &right));
                (to, op.operation().apply_wide(width.into(), &left, &right))
            }
            Op::Overflows { op, width, to, left, right } => {
                (to, op.apply_wide(width.into(), &get(left, width), &get(right, width)).into())
            }
            Op::Compare { op, width, to, left, right } => {
                (to, op.apply_wide(width.into(), &get(left, width), &get(right, width)).into())
            }
            Op::Unary { op, width, to, from } => (to, op.apply_wide(width.into(), &get(from, width))),
            Op::Resize { from_width, width, to, from } => {
                (to, get(from, from_width) & mask_wide(width.into()))
            }
            Op::SignExtend { from_width, width, to, from } => {
                (to, wrap_wide(width.into(), &sign_extend_wide(from_width.into(), &get(from, from_width))))
            }
            Op::Float { op, format, to, operands } => {
                let bits = |operand| get(operand, op.operand_width(format) as Width).try_into().unwrap();
                (to, op.apply(format, operands.map(bits)).into())
            }
            Op::Select { width, to, condition, then, otherwise } => {
                (to, get(if get(condition, 1).bit(0) { then } else { otherwise }, width))
            }
            Op::ThreadLocal { to, from } => (to, get(from, pointer)),
            Op::IsSymbolic { to, .. } | Op::SaveStack { to } => (to, BigUint::ZERO),
            Op::Offset { index_width, to, base, index, scale } => {
                let distance = sign_extend_wide(index_width.into(), &get(index, index_width)) * scale;
                (to, (get(base, pointer) + wrap_wide(pointer.into(), &distance)) & mask_wide(pointer.into()))
            }
            Op::Load { width, to, address, offset } => {
                let bytes = &self.memory[index(get(address, pointer)) + offset as usize..]
                    [..width.div_ceil(8).into()];
                (to, BigUint::from_bytes_le(bytes) & mask_wide(width.into()))
            }
            _ => panic!("reached {op:?}"),
        };
        (to.0 as usize, value)
    }

    fn builtin(&mut self, name: &str, arguments: &[BigUint]) -> Option<Vec<BigUint>> {
        let bits = |position: usize| u64::try_from(&arguments[position]).unwrap();
        match name {
            "report" | "__everypath_exit" => {
                self.reports.push(bits(0));
                (name == "report").then(Vec::new)
            }
            "__everypath_libm_pow" => {
                Some(vec![f64::from_bits(bits(0)).powf(f64::from_bits(bits(1))).to_bits().into()])
            }
            _ => panic!("called {name}"),
        }
    }

    fn spill(&mut self, arguments: &[Argument], values: Vec<BigUint>) -> usize {
        let size =
            |argument: &Argument| argument.by_value.unwrap_or(argument.width.div_ceil(8).into()) as usize;
        let end = arguments.iter().map(|one| one.variadic_offset as usize + size(one)).max().unwrap_or(0);
        let area = self.allocate(end, 4);
        for (argument, value) in arguments.iter().zip(values) {
            let place = area + argument.variadic_offset as usize;
            match argument.by_value {
                Some(_) => {
                    self.memory.copy_within(index(value.clone())..index(value) + size(argument), place)
                }
                None => self.store(place, argument.width, &value),
            }
        }
        area
    }

    fn start_variadic(&mut self, list: usize, area: usize) {
        let fields: &[(usize, Width, usize)] = match self.program.target.variadic {
            VariadicAbi::Pointer => &[(0, self.program.target.pointer_width, area)],
            VariadicAbi::X86_64 => &[(0, 32, 48), (4, 32, 176), (8, 64, area)],
            VariadicAbi::AArch64 => &[(0, 64, area), (24, 64, 0)],
        };
        for &(offset, width, value) in fields {
            self.store(list + offset, width, &value.into());
        }
    }

    fn read(&self, slots: &[BigUint], operand: Operand) -> BigUint {
        if !operand.is_constant() {
            return slots[operand.index()].clone();
        }
        match &self.program.constants[operand.index()] {
            Constant::Integer(bits) => (*bits).into(),
            Constant::Wide { limbs, .. } => {
                limbs.iter().rev().fold(BigUint::ZERO, |high, &limb| (high << 64) + limb)
            }
            Constant::Address(symbol, addend) => self.address(*symbol, *addend),
            Constant::Unset => BigUint::ZERO,
        }
    }

    fn address(&self, symbol: Symbol, addend: i64) -> BigUint {
        let start = match symbol {
            Symbol::Function(id) => FIRST_FUNCTION + id.0 as usize,
            Symbol::Global(id) => self.globals[id.0 as usize],
        };
        BigUint::from(start.wrapping_add(addend as usize))
            & mask_wide(self.program.target.pointer_width.into())
    }

    fn allocate(&mut self, size: usize, align_log2: u8) -> usize {
        let start = self.memory.len().next_multiple_of(1 << align_log2);
        self.memory.resize(start + size, 0);
        start
    }

    fn store(&mut self, address: usize, width: Width, value: &BigUint) {
        assert!(value.bits() <= width.into(), "stored {value:#x} in {width} bits");
        let mut bytes = value.to_bytes_le();
        bytes.resize(width.div_ceil(8).into(), 0);
        self.memory[address..][..bytes.len()].copy_from_slice(&bytes);
    }
}

fn index(value: BigUint) -> usize {
    value.try_into().unwrap()
}
