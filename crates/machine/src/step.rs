//! Every instruction in its general form.

use everypath_arith::{BinaryOp, OverflowOp, UnaryOp};
use everypath_ir::{CodeIndex, Op, Switch, Undefined};
use everypath_outcome::BugKind;
use everypath_term::{Model, Term};

use crate::arithmetic::{self, sign_bit, when_set};
use crate::check::Facts;
use crate::describe::{signed, unsigned};
use crate::machine::{Runner, Step};
use crate::memory::is_between;
use crate::transfer::Overlap;
use crate::value::{POISON_OVERFLOW, POISON_SHIFT, Parts, Value};

impl Runner<'_, '_> {
    pub fn step(&mut self) -> Step {
        let frame = self.state.frame();
        let body = self.image.body(frame.function);
        let op = body.code[frame.next as usize];
        if self.state.is_in_doubt() && !self.needs_no_model(op) {
            self.settle()?;
        }
        if self.machine.watches_calls {
            self.watch_addresses(op);
        }
        if let Some(probe) = &mut self.machine.probe {
            probe.general_steps += 1;
        }
        self.notice_use_of_layout(op);
        match op {
            Op::Call { site } => return self.call(&body.calls[site as usize]),
            Op::Return { first, count } => {
                return self.leave(&body.returned[first as usize..][..count as usize]);
            }
            Op::Branch { condition, then, otherwise } => {
                let condition = self.used(&self.get(condition), 1, "this branch")?;
                return self.branch(&condition, then, otherwise);
            }
            Op::BranchIf { op, width, left, right, then, otherwise } => {
                let [left, right] = self.get_compared(left, right);
                let condition = arithmetic::compare(op, width.into(), &left, &right);
                let condition = self.used(&condition, 1, "this branch")?;
                return self.branch(&condition, then, otherwise);
            }
            Op::Switch { width, value, table } => {
                return self.switch(&self.get(value), width.into(), table);
            }
            Op::Unreachable => {
                return Err(self.fail(BugKind::Unreachable, |_| Facts::text("this was declared unreachable")));
            }
            Op::Unsupported { reason } => return Err(self.unsupported(&body.unsupported[reason as usize])),
            op => {
                if !self.compute(op)? {
                    self.touch_memory(op)?;
                }
            }
        }
        self.state.frame_mut().next += 1;
        Ok(())
    }

    /// Runs an instruction that only computes a value, and says whether it was one.
    fn compute(&mut self, op: Op) -> Step<bool> {
        let (to, value) = match op {
            Op::Binary { op, width, undefined, to, left, right } => {
                (to, self.binary(op, width.into(), undefined, &self.get_real(left), &self.get_real(right))?)
            }
            Op::Exact { op, width, undefined, to, left, right } => {
                (to, self.exact(op, width.into(), undefined, &self.get(left), &self.get(right))?)
            }
            Op::Overflows { op, width, to, left, right } => {
                let operands = [self.get(left), self.get(right)];
                (
                    to,
                    arithmetic::opaque(&operands, width.into(), |bits| {
                        Term::overflows(op, &bits[0], &bits[1])
                    }),
                )
            }
            Op::Compare { op, width, to, left, right } => {
                let [left, right] = self.get_compared(left, right);
                (to, arithmetic::compare(op, width.into(), &left, &right))
            }
            Op::Unary { op: op @ (UnaryOp::SwapBytes | UnaryOp::ReverseBits), width, to, from } => {
                (to, self.get(from).parts(width.into()).rearranged(|bits| Term::unary(op, bits)))
            }
            Op::Unary { op, width, to, from } => {
                (to, arithmetic::opaque(&[self.get(from)], width.into(), |bits| Term::unary(op, &bits[0])))
            }
            Op::Resize { from_width, width, to, from } => {
                (to, self.get(from).resize(from_width.into(), width.into()))
            }
            Op::SignExtend { from_width, width, to, from } => (
                to,
                self.get(from).parts(from_width.into()).rearranged(|bits| bits.sign_extend(width.into())),
            ),
            Op::Float { op, format, to, operands } => {
                let operands = &operands.map(|operand| self.get(operand))[..op.arity()];
                (
                    to,
                    arithmetic::opaque(operands, op.operand_width(format), |bits| {
                        Term::float(op, format, bits)
                    }),
                )
            }
            Op::Select { width, to, condition, then, otherwise } => {
                let choices = [self.get(then), self.get(otherwise)];
                let condition = self.fix_choice_of_pointers(self.get(condition), &choices);
                (to, arithmetic::select(width.into(), &condition, &choices[0], &choices[1]))
            }
            Op::Freeze { width, to, from } => match self.get(from) {
                value @ (Value::Unset | Value::Rich(_)) => {
                    (to, Value::from_parts(Parts { unset: None, poison: None, ..value.parts(width.into()) }))
                }
                value => (to, value),
            },
            Op::Offset { index_width, to, base, index, scale } => {
                let base = self.bound(self.get_real(base));
                let index = self.fix_index(&base, index, scale);
                (to, arithmetic::offset(self.pointer_width(), &base, &index, index_width.into(), scale))
            }
            _ => return Ok(false),
        };
        let value = self.fix_if_intricate(value);
        self.set(to, value);
        Ok(true)
    }

    fn touch_memory(&mut self, op: Op) -> Step {
        let pointer_width = self.pointer_width();
        match op {
            Op::Load { width, to, address, offset } => {
                let (pointer, bytes) =
                    (self.advanced(self.get_real(address), offset.into()), u32::from(width).div_ceil(8));
                let value = self.load(&pointer, bytes, &Term::boolean(true))?;
                let value = self.swap_field(address, offset, bytes, value);
                self.set(to, value.resize(8 * bytes, width.into()));
            }
            Op::Store { width, value, address, offset } => {
                let (pointer, bytes) =
                    (self.advanced(self.get_real(address), offset.into()), u32::from(width).div_ceil(8));
                let value = self.get(value).resize(width.into(), 8 * bytes);
                self.store(&pointer, bytes, &value, &Term::boolean(true))?;
            }
            Op::Allocate { align_log2, to, size, variable } => {
                let pointer = self.allocate_local(size, align_log2, variable)?;
                self.set(to, pointer);
            }
            Op::SaveStack { to } => self.set(to, Value::Int(self.state.stack.objects().into())),
            Op::RestoreStack { saved } => match self.get(saved) {
                Value::Int(objects) => {
                    let objects = (objects as u32).max(self.state.frame().first_object);
                    self.note_end_of_locals(objects)?;
                    self.state.stack.unwind(objects, &mut self.state.memory);
                }
                _ => return Err(self.unsupported("a saved stack pointer that depends on the input")),
            },
            Op::CopyBytes { destination, source, length } | Op::MoveBytes { destination, source, length } => {
                let overlap =
                    if matches!(op, Op::CopyBytes { .. }) { Overlap::Forbidden } else { Overlap::Allowed };
                let length = self.get(length).resize(pointer_width, 64);
                self.copy_bytes(&self.get(destination), &self.get(source), &length, overlap)?;
            }
            Op::FillBytes { destination, byte, length } => {
                let length = self.get(length).resize(pointer_width, 64);
                self.fill_bytes(&self.get(destination), &self.get(byte), &length)?;
            }
            Op::StartVariadic { list } => self.start_variadic(&self.get(list))?,
            _ => unreachable!("the fast loop runs {op:?} on any values"),
        }
        Ok(())
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        width: u32,
        undefined: Undefined,
        left: &Value,
        right: &Value,
    ) -> Step<Value> {
        use BinaryOp::*;
        match op {
            _ if undefined == Undefined::Never => {}
            UnsignedDivide | UnsignedRemainder | SignedDivide | SignedRemainder => {
                let divisor = self.used(right, width, "the divisor")?;
                let is_zero = divisor.is_nonzero().inverted();
                self.check(&is_zero, BugKind::DivisionByZero, |_| Facts::text("the divisor is 0"))?;
                let by_minus_one = divisor.equals(&Term::ones(width));
                if matches!(op, SignedDivide | SignedRemainder) && !by_minus_one.is_zero() {
                    let bad = when_set(
                        left.bits(width).equals(&sign_bit(width)).and(&by_minus_one),
                        width,
                        [left, right],
                    );
                    self.check(&bad, BugKind::DivisionOverflow, |_| {
                        Facts::new(move |model| {
                            format!("{} / -1 does not fit in {width} bits", signed(model, &sign_bit(width)))
                        })
                    })?;
                }
            }
            ShiftLeft | LogicalShiftRight | ArithmeticShiftRight
                if undefined != Undefined::Ignored && self.is_checked(BugKind::BadShift) =>
            {
                let amount = right.bits(width);
                let too_far = Term::constant(width, (width - 1).into()).below(&amount);
                let bad = when_set(too_far, width, [right, right]);
                if undefined == Undefined::Poison {
                    return Ok(arithmetic::poisoned(
                        arithmetic::binary(op, width, left, right),
                        width,
                        &bad,
                        POISON_SHIFT,
                    ));
                }
                self.check(&bad, BugKind::BadShift, |_| {
                    let amount = amount.clone();
                    let exactly = amount.equals(&Term::constant(width, width.into()));
                    Facts::new(move |model| {
                        format!("a {width}-bit value is shifted by {}", signed(model, &amount))
                    })
                    .preferring(exactly)
                })?;
            }
            _ => {}
        }
        Ok(arithmetic::binary(op, width, left, right))
    }

    fn exact(
        &mut self,
        op: OverflowOp,
        width: u32,
        undefined: Undefined,
        left: &Value,
        right: &Value,
    ) -> Step<Value> {
        let result = arithmetic::binary(op.operation(), width, left, right);
        if undefined == Undefined::Ignored || !self.is_checked(BugKind::SignedOverflow) {
            return Ok(result);
        }
        let operands = [left.bits(width), right.bits(width)];
        let bad = when_set(Term::overflows(op, &operands[0], &operands[1]), width, [left, right]);
        if undefined == Undefined::Poison {
            return Ok(arithmetic::poisoned(result, width, &bad, POISON_OVERFLOW));
        }
        self.check(&bad, BugKind::SignedOverflow, |_| overflow_facts(op, operands.clone()))?;
        Ok(result)
    }

    fn switch(&mut self, value: &Value, width: u32, table: u32) -> Step {
        let switch = &self.image.body(self.state.frame().function).switches[table as usize];
        let value = self.used(value, width, "this switch")?;
        let case_of = |model: &Model| {
            let target = switch.target(model.value(&value));
            (target, leads_to(switch, &value, target))
        };
        let first_sibling = self.machine.events.siblings.len();
        let target = self.branch_many(case_of, |sibling, target, _| sibling.frame_mut().next = target)?;
        for sibling in first_sibling..self.machine.events.siblings.len() {
            self.count_case(table, self.machine.events.siblings[sibling].frame().next, Some(sibling));
        }
        self.count_case(table, target, None);
        self.state.frame_mut().next = target;
        Ok(())
    }
}

fn leads_to(switch: &Switch, value: &Term, target: CodeIndex) -> Term {
    // The default is reached by every value that no other target claims.
    let is_default = target == switch.default;
    let listed: Vec<u64> =
        switch.cases.iter().filter(|case| (case.1 == target) != is_default).map(|case| case.0).collect();
    let runs = listed
        .chunk_by(|low, high| low + 1 == *high)
        .map(|run| is_between(value, run[0], run[run.len() - 1]));
    let is_listed = runs.fold(Term::boolean(false), |any, run| any.or(&run));
    if is_default { is_listed.inverted() } else { is_listed }
}

fn overflow_facts(op: OverflowOp, [left, right]: [Term; 2]) -> Facts {
    let is_signed =
        matches!(op, OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply);
    let symbol = match op.operation() {
        BinaryOp::Add => '+',
        BinaryOp::Subtract => '-',
        _ => '*',
    };
    Facts::new(move |model| {
        let show = |operand| if is_signed { signed(model, operand) } else { unsigned(model, operand) };
        format!("{} {symbol} {} does not fit in {} bits", show(&left), show(&right), left.width())
    })
}
