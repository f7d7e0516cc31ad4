//! The fast loop. It runs instructions that need no term and no decision, and leaves the rest to `step`.

use everypath_arith::{BinaryOp, mask, sign_extend};
use everypath_ir::{BlockId, Op, Operand, Slot};
use everypath_outcome::Side;

use crate::image::FIRST_GLOBAL;
use crate::machine::{Mode, Runner};
use crate::memory::{Loaded, Memory};
use crate::sides;
use crate::value::{Grip, ObjectId, Value};

struct Registers<'r> {
    slots: &'r mut [Value],
    constants: &'r [Value],
}

impl Runner<'_, '_> {
    /// Says whether it stopped at an instruction for `step`, and not because the path has run `until`
    /// instructions.
    pub fn run_concrete(&mut self, until: u64) -> bool {
        self.run_frames::<false>(until)
    }

    /// It also stops at each block, access and return, since threads must know of those.
    pub fn run_concrete_among_threads(&mut self) {
        self.run_frames::<true>(u64::MAX);
    }

    #[inline(always)]
    fn run_frames<const HAS_THREADS: bool>(&mut self, until: u64) -> bool {
        while self.run_within_frame::<HAS_THREADS>(until) {
            let frame = self.state.frame();
            let body = self.image.body(frame.function);
            let is_done = match body.code[frame.next as usize] {
                Op::Call { .. } | Op::Return { .. } if self.machine.watches_calls => None,
                Op::Return { .. } if HAS_THREADS || self.is_watched(frame.function) => None,
                Op::Call { site } => self.call_plainly(&body.calls[site as usize]),
                Op::Return { first, count: count @ ..=1 } => {
                    self.return_plainly((count == 1).then(|| body.returned[first as usize]))
                }
                Op::Allocate { align_log2, to, size, variable } => {
                    self.allocate_plainly(to, size, align_log2, variable)
                }
                _ => None,
            };
            if is_done.is_none() {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn run_within_frame<const HAS_THREADS: bool>(&mut self, until: u64) -> bool {
        let state = &mut *self.state;
        let frame = state.frames.last_mut().expect("a path has a frame");
        let body = self.image.body(frame.function);
        let (code, memory) = (&body.code[..], &mut state.memory);
        let slots = &mut state.slots[frame.first_slot as usize..];
        let mut registers = Registers { slots, constants: &self.image.constants };
        let pointer_mask = mask(self.image.layout.pointer_width);
        let is_watched = self.machine.watches_calls
            || matches!(&self.machine.mode, Mode::Following(kept) if kept.branches.is_some());
        let block_counts = &mut self.machine.block_counts[..];
        let function = frame.function;
        let two_way_counts = self.machine.side_counts.two_way.get_mut(function.0 as usize);
        let two_way_counts = two_way_counts.map_or(&mut [][..], Vec::as_mut_slice);
        let mut executed = state.instructions;
        let mut next = frame.next as usize;

        // Leaves the loop when a fast case does not apply.
        macro_rules! or_step {
            ($fast:expr) => {
                match $fast {
                    Some(result) => result,
                    None => break true,
                }
            };
        }
        macro_rules! enter {
            ($block:expr, $instructions:expr) => {{
                if HAS_THREADS {
                    break true;
                }
                if executed >= until {
                    break false;
                }
                executed += u64::from($instructions);
                let count = &mut block_counts[$block.0 as usize];
                if *count == 0 {
                    note_first_entry(&mut self.machine.events.first_entered, $block);
                }
                *count += 1;
            }};
        }
        // Most jumps lead to an `Enter`, which is cheaper to run here than to dispatch.
        macro_rules! jump {
            ($target:expr) => {{
                next = $target as usize;
                let Op::Enter { block, instructions } = code[next] else { continue };
                enter!(block, instructions)
            }};
        }
        macro_rules! count_side {
            ($counter:expr, $target:expr) => {{
                let side = Side { function, branch: next as u32, target: $target };
                sides::count($counter, &mut self.machine.events.first_taken, side, None);
            }};
        }
        macro_rules! take {
            ($taken:literal, $target:expr) => {{
                if let Some(counts) = two_way_counts.get_mut(next) {
                    count_side!(&mut counts[usize::from($taken)], $target);
                }
                jump!($target)
            }};
        }
        let needs_step = loop {
            match code[next] {
                Op::Enter { block, instructions } => enter!(block, instructions),
                Op::Copy { to, from } => registers.copy(to, from),
                Op::Binary { op, width, to, left, right, .. } => {
                    match (registers.get(left), registers.get(right)) {
                        (&Value::Int(left), &Value::Int(right)) if is_defined(op, width.into(), right) => {
                            registers.set_int(to, op.apply(width.into(), left, right));
                        }
                        (&Value::Pointer { address: left, .. }, &Value::Pointer { address: right, .. })
                            if op == BinaryOp::Subtract && !is_watched =>
                        {
                            registers.set_int(to, left.wrapping_sub(right) & pointer_mask);
                        }
                        _ => break true,
                    }
                }
                Op::Exact { op, width, to, left, right, .. } => {
                    let (left, right) = (or_step!(registers.int(left)), or_step!(registers.int(right)));
                    if op.apply(width.into(), left, right) {
                        break true;
                    }
                    registers.set_int(to, op.operation().apply(width.into(), left, right));
                }
                Op::Overflows { op, width, to, left, right } => {
                    let (left, right) = (or_step!(registers.int(left)), or_step!(registers.int(right)));
                    registers.set_int(to, op.apply(width.into(), left, right).into());
                }
                Op::Compare { op, width, to, left, right } if !is_watched => {
                    let (left, right) = (or_step!(registers.bits(left)), or_step!(registers.bits(right)));
                    registers.set_int(to, op.apply(width.into(), left, right).into());
                }
                Op::Unary { op, width, to, from } => {
                    registers.set_int(to, op.apply(width.into(), or_step!(registers.int(from))));
                }
                Op::Resize { width: width @ ..=64, to, from, .. } => {
                    registers.set_int(to, or_step!(registers.int(from)) & mask(width.into()));
                }
                Op::SignExtend { from_width, width: width @ ..=64, to, from } => {
                    let extended = sign_extend(from_width.into(), or_step!(registers.int(from)));
                    registers.set_int(to, extended as u64 & mask(width.into()));
                }
                Op::Float { op, format, to, operands: [first, second, third] }
                    if op.result_width(format) <= 64 =>
                {
                    let first = or_step!(registers.int(first)).into();
                    let second = or_step!(registers.int(second)).into();
                    let third = or_step!(registers.int(third)).into();
                    registers.set_int(to, op.apply(format, [first, second, third]) as u64);
                }
                Op::Select { to, condition, then, otherwise, .. } => {
                    let chosen = if or_step!(registers.int(condition)) != 0 { then } else { otherwise };
                    registers.copy(to, chosen);
                }
                Op::Freeze { to, from, .. } if registers.bits(from).is_some() => registers.copy(to, from),
                Op::IsSymbolic { to, from } => {
                    let is_symbolic = registers.get(from).is_symbolic();
                    self.machine.has_told_symbolic |= is_symbolic;
                    registers.set_int(to, is_symbolic.into())
                }
                Op::Offset { index_width, to, base, index, scale } => {
                    let index = sign_extend(index_width.into(), or_step!(registers.int(index))) as u64;
                    let moved =
                        |address: u64| address.wrapping_add(index.wrapping_mul(scale.into())) & pointer_mask;
                    match *registers.get(base) {
                        Value::Pointer { object, grip: Grip::Firm, address } => {
                            registers.slot(to).assign_pointer(object, Grip::Firm, moved(address));
                        }
                        Value::Int(address @ ..FIRST_GLOBAL) => registers.set_int(to, moved(address)),
                        _ => break true,
                    }
                }
                Op::BeginAtomic { .. } | Op::EndAtomic { .. } | Op::Fence { .. } if !HAS_THREADS => {}
                Op::ThreadLocal { to, from } if !HAS_THREADS => registers.copy(to, from),
                Op::Load { width, to, address, offset } if !HAS_THREADS => {
                    let (object, address) = or_step!(registers.pointer(address, offset));
                    match or_step!(load(memory, object, address, width)) {
                        Loaded::Int(bits) => registers.set_int(to, bits),
                        Loaded::Cell(value) => registers.slot(to).assign(value),
                    }
                }
                Op::Store { width, value, address, offset } if !HAS_THREADS => {
                    let (object, address) = or_step!(registers.pointer(address, offset));
                    or_step!(store(memory, object, address, width, registers.get(value)));
                }
                Op::Jump { target } => jump!(target),
                Op::Branch { condition, then, otherwise } if !is_watched => {
                    if or_step!(registers.int(condition)) != 0 {
                        take!(true, then)
                    } else {
                        take!(false, otherwise)
                    }
                }
                Op::BranchIf { op, width, left, right, then, otherwise } if !is_watched => {
                    let (left, right) = (or_step!(registers.bits(left)), or_step!(registers.bits(right)));
                    if op.apply(width.into(), left, right) {
                        take!(true, then)
                    } else {
                        take!(false, otherwise)
                    }
                }
                Op::Switch { value, table, .. } => {
                    let (switch, value) = (&body.switches[table as usize], or_step!(registers.int(value)));
                    let case = switch.cases.binary_search_by_key(&value, |case| case.0);
                    let case = case.unwrap_or(switch.cases.len());
                    let target = sides::target_of(switch, case);
                    let counts = self.machine.side_counts.cases.get_mut(function.0 as usize);
                    if let Some(counts) = counts.and_then(|counts| counts.get_mut(table as usize)) {
                        count_side!(&mut counts[case], target);
                    }
                    jump!(target)
                }
                _ => break true,
            }
            next += 1;
        };
        (frame.next, state.instructions) = (next as u32, executed);
        needs_step
    }
}

#[cold]
#[inline(never)]
fn note_first_entry(first_entered: &mut Vec<BlockId>, block: BlockId) {
    first_entered.push(block);
}

/// Whether no left operand can make the operation a bug.
#[inline(always)]
fn is_defined(op: BinaryOp, width: u32, right: u64) -> bool {
    use BinaryOp::*;
    match op {
        UnsignedDivide | UnsignedRemainder => right != 0,
        SignedDivide | SignedRemainder => right != 0 && right != mask(width),
        ShiftLeft | LogicalShiftRight | ArithmeticShiftRight => right < width.into(),
        Add | Subtract | Multiply | And | Or | Xor => true,
    }
}

#[inline(always)]
fn load(memory: &Memory, object: ObjectId, address: u64, width: u16) -> Option<Loaded<'_>> {
    match width {
        8 => memory.load::<1>(object, address),
        16 => memory.load::<2>(object, address),
        32 => memory.load::<4>(object, address),
        64 => memory.load::<8>(object, address),
        _ => None,
    }
}

#[inline(always)]
fn store(memory: &mut Memory, object: ObjectId, address: u64, width: u16, value: &Value) -> Option<()> {
    match width {
        8 => memory.store::<1>(object, address, value),
        16 => memory.store::<2>(object, address, value),
        32 => memory.store::<4>(object, address, value),
        64 => memory.store::<8>(object, address, value),
        _ => None,
    }
}

impl Registers<'_> {
    #[inline(always)]
    fn get(&self, operand: Operand) -> &Value {
        let bank = if operand.is_constant() { self.constants } else { &*self.slots };
        &bank[operand.index()]
    }

    #[inline(always)]
    fn int(&self, operand: Operand) -> Option<u64> {
        if let Value::Int(bits) = *self.get(operand) { Some(bits) } else { None }
    }

    #[inline(always)]
    fn bits(&self, operand: Operand) -> Option<u64> {
        self.get(operand).concrete()
    }

    /// The grip does not matter here, since the fast cases stay within the object.
    #[inline(always)]
    fn pointer(&self, operand: Operand, offset: u32) -> Option<(ObjectId, u64)> {
        match *self.get(operand) {
            Value::Pointer { object, address, .. } => Some((object, address.wrapping_add(offset.into()))),
            _ => None,
        }
    }

    #[inline(always)]
    fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[slot.0 as usize]
    }

    #[inline(always)]
    fn set_int(&mut self, slot: Slot, bits: u64) {
        self.slot(slot).assign_int(bits);
    }

    #[inline(always)]
    fn copy(&mut self, to: Slot, from: Operand) {
        if from.is_constant() {
            self.slots[to.0 as usize].assign(&self.constants[from.index()]);
        } else if let Ok([to, from]) = self.slots.get_disjoint_mut([to.0 as usize, from.index()]) {
            to.assign(from);
        }
    }
}
