//! Atomic accesses: plain loads and stores, between two ops that only a path with threads looks at.

use everypath_arith::{BinaryOp, CompareOp, FloatOp};
use everypath_ir::{Op, Operand, Ordering};
use smallvec::smallvec;

use super::function::Lowering;
use super::integer::Extremum;
use super::layout::float_format;
use super::{Lowered, Scalars, unsupported};
use crate::binding::{Type, Value};

/// From `LLVMAtomicOrdering`. `None` for an access that is not atomic.
fn ordering(number: u32) -> Option<Ordering> {
    Some(match number {
        0 => return None,
        1 | 2 => Ordering::Relaxed,
        4 => Ordering::Acquire,
        5 => Ordering::Release,
        6 => Ordering::AcquireRelease,
        _ => Ordering::Sequential,
    })
}

impl Lowering<'_> {
    /// `address` is the operand's number. `access` lowers the instruction as if it were plain.
    pub fn maybe_atomic<T>(
        &mut self,
        instruction: Value,
        (address, of): (u32, Type),
        access: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let pointer = instruction.operand(address);
        let Some(ordering) =
            ordering(instruction.ordering()).filter(|_| !self.promoted.contains_key(&pointer))
        else {
            return access(self);
        };
        let is_store = address == 1;
        self.begin_atomic(pointer, of)?;
        let (result, writes) = (access(self)?, self.code.integer(1, is_store.into()));
        self.code.emit(Op::EndAtomic { reads: !is_store, writes, if_written: ordering, otherwise: ordering });
        Ok(result)
    }

    pub fn fence(&mut self, fence: Value) {
        // One for signal handlers orders nothing between threads.
        if let Some(ordering) = ordering(fence.ordering()).filter(|_| !fence.is_within_one_thread()) {
            self.code.emit(Op::Fence { ordering });
        }
    }

    fn begin_atomic(&mut self, pointer: Value, of: Type) -> Lowered<Operand> {
        let (address, bytes) = (self.scalar(pointer)?, self.layout.size_of(of)? as u8);
        self.code.emit(Op::BeginAtomic { bytes, address });
        Ok(address)
    }

    fn end_update(&mut self, writes: Operand, orderings: [u32; 2]) {
        let [if_written, otherwise] =
            orderings.map(|number| ordering(number).unwrap_or(Ordering::Sequential));
        self.code.emit(Op::EndAtomic { reads: true, writes, if_written, otherwise });
    }

    pub fn compare_exchange(&mut self, exchange: Value) -> Lowered<Scalars> {
        let width = self.layout.lane_width(exchange.operand(1).value_type())?;
        let (expected, new) = (self.scalar(exchange.operand(1))?, self.scalar(exchange.operand(2))?);
        let address = self.begin_atomic(exchange.operand(0), exchange.operand(1).value_type())?;
        let old = self.code.load(width, address, 0);
        let succeeded = self.code.compare(CompareOp::Equal, width, old, expected);
        let stored = self.code.select(width, succeeded, new, old);
        self.code.store(width, stored, address, 0);
        self.end_update(succeeded, [exchange.success_ordering(), exchange.failure_ordering()]);
        Ok(smallvec![old, succeeded])
    }

    pub fn read_modify_write(&mut self, update: Value) -> Lowered<Scalars> {
        let of = update.value_type();
        let width = self.layout.lane_width(of)?;
        let (given, address) = (self.scalar(update.operand(1))?, self.begin_atomic(update.operand(0), of)?);
        let code = &mut self.code;
        let old = code.load(width, address, 0);
        // These are the numbers of `LLVMAtomicRMWBinOp`.
        let new = match update.atomic_operation() {
            0 => given,
            1 => code.binary(BinaryOp::Add, width, old, given),
            2 => code.binary(BinaryOp::Subtract, width, old, given),
            3 => code.binary(BinaryOp::And, width, old, given),
            4 => {
                let both = code.binary(BinaryOp::And, width, old, given);
                code.binary_with(BinaryOp::Xor, width, both, -1)
            }
            5 => code.binary(BinaryOp::Or, width, old, given),
            6 => code.binary(BinaryOp::Xor, width, old, given),
            7 => code.extremum(Extremum::SignedMaximum, width, old, given),
            8 => code.extremum(Extremum::SignedMinimum, width, old, given),
            9 => code.extremum(Extremum::UnsignedMaximum, width, old, given),
            10 => code.extremum(Extremum::UnsignedMinimum, width, old, given),
            11 => code.float(FloatOp::Add, float_format(of)?, &[old, given]),
            12 => code.float(FloatOp::Subtract, float_format(of)?, &[old, given]),
            13 => code.float(FloatOp::Maximum, float_format(of)?, &[old, given]),
            14 => code.float(FloatOp::Minimum, float_format(of)?, &[old, given]),
            _ => return unsupported(format!("the instruction `{}`", update.print().trim())),
        };
        code.store(width, new, address, 0);
        let writes = code.integer(1, 1);
        self.end_update(writes, [update.ordering(); 2]);
        Ok(smallvec![old])
    }
}
