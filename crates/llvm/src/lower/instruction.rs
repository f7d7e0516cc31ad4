//! Picks the lowering of each instruction, and holds those of plain arithmetic.

use everypath_arith::{BinaryOp, CompareOp, FloatOp, FloatRelation, OverflowOp};
use everypath_ir::{Op, Undefined};

use super::function::Lowering;
use super::layout::float_format;
use super::{Lowered, Scalars, unsupported};
use crate::binding::{Value, ValueKind, opcode};

impl Lowering<'_> {
    /// Lowers an instruction or a constant expression, and returns its value.
    pub fn instruction(&mut self, value: Value, opcode: u32) -> Lowered<Scalars> {
        match opcode {
            opcode::ADD => self.arithmetic(value, OverflowOp::SignedAdd),
            opcode::SUBTRACT => self.arithmetic(value, OverflowOp::SignedSubtract),
            opcode::MULTIPLY => self.arithmetic(value, OverflowOp::SignedMultiply),
            opcode::UNSIGNED_DIVIDE => self.binary(value, BinaryOp::UnsignedDivide, self.undefined),
            opcode::SIGNED_DIVIDE => self.binary(value, BinaryOp::SignedDivide, self.undefined),
            opcode::UNSIGNED_REMAINDER => self.binary(value, BinaryOp::UnsignedRemainder, self.undefined),
            opcode::SIGNED_REMAINDER => self.binary(value, BinaryOp::SignedRemainder, self.undefined),
            opcode::SHIFT_LEFT => self.binary(value, BinaryOp::ShiftLeft, self.undefined),
            opcode::LOGICAL_SHIFT_RIGHT => self.binary(value, BinaryOp::LogicalShiftRight, self.undefined),
            opcode::ARITHMETIC_SHIFT_RIGHT => {
                self.binary(value, BinaryOp::ArithmeticShiftRight, self.undefined)
            }
            opcode::AND => self.binary(value, BinaryOp::And, Undefined::Ignored),
            opcode::OR => self.binary(value, BinaryOp::Or, Undefined::Ignored),
            opcode::XOR => self.binary(value, BinaryOp::Xor, Undefined::Ignored),
            opcode::COMPARE => self.compare(value),
            opcode::FLOAT_ADD => self.float::<2>(value, FloatOp::Add),
            opcode::FLOAT_SUBTRACT => self.float::<2>(value, FloatOp::Subtract),
            opcode::FLOAT_MULTIPLY => self.float::<2>(value, FloatOp::Multiply),
            opcode::FLOAT_DIVIDE => self.float::<2>(value, FloatOp::Divide),
            opcode::FLOAT_REMAINDER => self.float::<2>(value, FloatOp::Remainder),
            opcode::FLOAT_NEGATE => self.negate_float(value),
            // LLVM numbers its predicates by the same four bits.
            opcode::FLOAT_COMPARE => {
                self.float::<2>(value, FloatOp::Compare(FloatRelation(value.float_predicate() as u8)))
            }
            opcode::FLOAT_TRUNCATE | opcode::FLOAT_EXTEND => {
                self.float::<1>(value, FloatOp::Convert(float_format(value.value_type())?))
            }
            opcode::FLOAT_TO_SIGNED => {
                self.float::<1>(value, FloatOp::ToSigned(self.convertible_width(value)?))
            }
            opcode::FLOAT_TO_UNSIGNED => {
                self.float::<1>(value, FloatOp::ToUnsigned(self.convertible_width(value)?))
            }
            opcode::SIGNED_TO_FLOAT => self.integer_to_float(value, FloatOp::FromSigned),
            opcode::UNSIGNED_TO_FLOAT => self.integer_to_float(value, FloatOp::FromUnsigned),
            opcode::TRUNCATE
            | opcode::ZERO_EXTEND
            | opcode::SIGN_EXTEND
            | opcode::POINTER_TO_INTEGER
            | opcode::POINTER_TO_ADDRESS
            | opcode::INTEGER_TO_POINTER
            | opcode::ADDRESS_SPACE_CAST => self.resize(value, opcode),
            opcode::BIT_CAST => self.bit_cast(value),
            opcode::SELECT => self.select(value),
            opcode::FREEZE => self.freeze(value),
            opcode::PHI => self.phi(value),
            opcode::ALLOCA => self.allocate(value),
            opcode::LOAD => self.maybe_atomic(value, (0, value.value_type()), |own| own.load(value)),
            opcode::ELEMENT_POINTER => self.element_pointer(value),
            opcode::COMPARE_EXCHANGE => self.compare_exchange(value),
            opcode::READ_MODIFY_WRITE => self.read_modify_write(value),
            opcode::EXTRACT_VALUE => self.extract_value(value),
            opcode::INSERT_VALUE => self.insert_value(value),
            opcode::EXTRACT_ELEMENT => self.extract_element(value),
            opcode::INSERT_ELEMENT => self.insert_element(value),
            opcode::SHUFFLE => self.shuffle(value),
            opcode::VARIADIC_ARGUMENT => self.next_variadic_argument(value),
            opcode::CALL => self.call(value, None),
            opcode::INVOKE => self.invoke(value),
            _ => self.statement(value, opcode).map(|()| Scalars::new()),
        }
    }

    fn statement(&mut self, value: Value, opcode: u32) -> Lowered {
        match opcode {
            opcode::STORE => {
                self.maybe_atomic(value, (1, value.operand(0).value_type()), |own| own.store(value))?
            }
            opcode::BRANCH => self.branch(value)?,
            opcode::SWITCH => self.switch(value)?,
            opcode::INDIRECT_BRANCH => self.indirect_branch(value)?,
            opcode::RETURN => {
                let results =
                    (value.operand_count() == 1).then(|| self.scalars(value.operand(0))).transpose()?;
                self.code.return_values(&results.unwrap_or_default());
            }
            opcode::UNREACHABLE => self.code.emit(Op::Unreachable),
            opcode::FENCE => self.fence(value),
            opcode::CALL_BRANCH => return unsupported("inline assembly with jumps"),
            opcode::LANDING_PAD | opcode::RESUME => return unsupported("exception handling"),
            _ => return unsupported(format!("the instruction `{}`", value.print().trim())),
        }
        Ok(())
    }

    fn arithmetic(&mut self, value: Value, op: OverflowOp) -> Lowered<Scalars> {
        let undefined = self.undefined;
        if undefined == Undefined::Ignored
            || value.kind() != ValueKind::Instruction
            || !value.has_no_signed_wrap()
        {
            return self.binary(value, op.operation(), Undefined::Ignored);
        }
        let width = self.layout.lane_width(value.value_type())?;
        self.lanewise(value, |code, [left, right]| {
            code.compute(|to| Op::Exact { op, width, undefined, to, left, right })
        })
    }

    fn binary(&mut self, value: Value, op: BinaryOp, undefined: Undefined) -> Lowered<Scalars> {
        let width = self.layout.lane_width(value.value_type())?;
        self.lanewise(value, |code, [left, right]| {
            code.compute(|to| Op::Binary { op, width, undefined, to, left, right })
        })
    }

    fn compare(&mut self, value: Value) -> Lowered<Scalars> {
        let width = self.layout.lane_width(value.operand(0).value_type())?;
        let (op, is_swapped) = match value.integer_predicate() {
            32 => (CompareOp::Equal, false),
            33 => (CompareOp::NotEqual, false),
            34 => (CompareOp::UnsignedLess, true),
            35 => (CompareOp::UnsignedLessOrEqual, true),
            36 => (CompareOp::UnsignedLess, false),
            37 => (CompareOp::UnsignedLessOrEqual, false),
            38 => (CompareOp::SignedLess, true),
            39 => (CompareOp::SignedLessOrEqual, true),
            40 => (CompareOp::SignedLess, false),
            41 => (CompareOp::SignedLessOrEqual, false),
            _ => return unsupported(format!("the comparison `{}`", value.print().trim())),
        };
        self.lanewise(value, |code, [left, right]| match is_swapped {
            true => code.compare(op, width, right, left),
            false => code.compare(op, width, left, right),
        })
    }

    fn resize(&mut self, value: Value, opcode: u32) -> Lowered<Scalars> {
        let from_width = self.layout.lane_width(value.operand(0).value_type())?;
        let width = self.layout.lane_width(value.value_type())?;
        self.lanewise(value, |code, [from]| match opcode {
            opcode::SIGN_EXTEND => code.sign_extend(from_width, width, from),
            _ => code.resize(from_width, width, from),
        })
    }

    fn select(&mut self, value: Value) -> Lowered<Scalars> {
        let widths = self.layout.widths(value.value_type())?;
        let conditions = self.scalars(value.operand(0))?;
        let choices = self.scalars(value.operand(1))?.into_iter().zip(self.scalars(value.operand(2))?);
        let lanes = widths.into_iter().zip(conditions.iter().cycle()).zip(choices);
        Ok(lanes
            .map(|((width, &condition), (then, otherwise))| {
                self.code.select(width, condition, then, otherwise)
            })
            .collect())
    }

    fn freeze(&mut self, value: Value) -> Lowered<Scalars> {
        let pieces = self.layout.widths(value.value_type())?.into_iter().zip(self.scalars(value.operand(0))?);
        Ok(pieces.map(|(width, from)| self.code.compute(|to| Op::Freeze { width, to, from })).collect())
    }
}
