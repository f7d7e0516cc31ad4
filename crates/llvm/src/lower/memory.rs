//! Allocation, addresses, loads and stores.

use everypath_arith::{BinaryOp, sign_extend};
use everypath_ir::{Op, Operand, Width};
use smallvec::{SmallVec, smallvec};

use super::function::Lowering;
use super::layout::{Layout, Pieces};
use super::{Lowered, Scalars, unsupported};
use crate::binding::{Type, TypeKind, Value, ValueKind};

/// One part of the distance that a `getelementptr` moves.
pub enum Step {
    Fixed(i64),
    Scaled { index: Value, scale: u64 },
}

impl Layout {
    pub fn steps(self, element_pointer: Value) -> Lowered<SmallVec<[Step; 4]>> {
        let mut of = element_pointer.indexed_type();
        let mut steps = SmallVec::new();
        for position in 1..element_pointer.operand_count() {
            let index = element_pointer.operand(position);
            if position > 1 && of.kind() == TypeKind::Structure {
                // With a vector of addresses, a field's number is repeated in each lane.
                let field =
                    index.small_integer().or_else(|| index.element(0)?.small_integer()).unwrap_or(0) as u32;
                steps.push(Step::Fixed(self.data.field_offset(of, field) as i64));
                of = of.field(field);
                continue;
            }
            if position > 1 {
                of = of.element();
            }
            let scale = self.size_of(of)?;
            steps.push(match index.small_integer() {
                Some(bits) => Step::Fixed(
                    sign_extend(index.value_type().integer_width(), bits).wrapping_mul(scale as i64),
                ),
                None => Step::Scaled { index, scale },
            });
        }
        Ok(steps)
    }
}

impl Lowering<'_> {
    pub fn allocate(&mut self, allocation: Value) -> Lowered<Scalars> {
        if self.promoted.contains_key(&allocation) {
            return Ok(Scalars::new());
        }
        let (count, width) = (allocation.operand(0), self.layout.pointer_width);
        let element_size = self.layout.size_of(allocation.allocated_type())?;
        let variable = self.variables.get(&allocation).copied();
        if self.code.position.line == 0 {
            let variables = &self.code.linker.program.variables;
            self.code.position =
                variable.map_or(self.heading, |variable| variables[variable.0 as usize].declared);
        }
        let mut size = self.unsigned_size(count)?;
        if element_size != 1 {
            let count = size;
            size = self.code.binary_with(BinaryOp::Multiply, width, count, element_size as i64);
            if self.code.known_integer(count).is_none() {
                // A size that wraps around would fit on the stack.
                let (each, most) =
                    (self.code.integer(width, element_size as i64), self.code.integer(width, -1));
                let wraps =
                    self.code.overflows(everypath_arith::OverflowOp::UnsignedMultiply, width, count, each);
                size = self.code.select(width, wraps, most, size);
            }
        }
        let align_log2 = allocation.alignment().max(1).trailing_zeros() as u8;
        Ok(smallvec![self.code.compute(|to| Op::Allocate { align_log2, to, size, variable })])
    }

    /// An integer, brought to the width of a pointer.
    pub fn unsigned_size(&mut self, value: Value) -> Lowered<Operand> {
        let (from, from_width) = (self.scalar(value)?, self.layout.lane_width(value.value_type())?);
        Ok(self.code.resize(from_width, self.layout.pointer_width, from))
    }

    pub fn element_pointer(&mut self, value: Value) -> Lowered<Scalars> {
        let lanes = self.layout.widths(value.value_type())?.len();
        let mut addresses: Scalars =
            self.scalars(value.operand(0))?.iter().copied().cycle().take(lanes).collect();
        let mut fixed = 0i64;
        for step in self.layout.steps(value)? {
            match step {
                Step::Fixed(bytes) => fixed = fixed.wrapping_add(bytes),
                Step::Scaled { index, scale } => {
                    let (indices, width) =
                        (self.scalars(index)?, self.layout.lane_width(index.value_type())?);
                    for (address, &index) in addresses.iter_mut().zip(indices.iter().cycle()) {
                        *address = self.code.offset(*address, index, width, scale);
                    }
                }
            }
        }
        if fixed != 0 {
            addresses.iter_mut().for_each(|address| *address = self.code.displace(*address, fixed));
        }
        Ok(addresses)
    }

    pub fn load(&mut self, load: Value) -> Lowered<Scalars> {
        if let Some(&slot) = self.promoted.get(&load.operand(0)) {
            return Ok(smallvec![self.code.compute(|to| Op::Copy { to, from: slot.into() })]);
        }
        let address = self.scalar(load.operand(0))?;
        self.load_from(load.value_type(), address)
    }

    pub fn load_from(&mut self, of: Type, address: Operand) -> Lowered<Scalars> {
        if let Some(width) = self.packed_width(of)? {
            let whole = self.code.load(width, address, 0);
            return Ok(self.code.regroup(&[whole], width, self.layout.lane_width(of)?));
        }
        let pieces = self.pieces_in_memory(of)?;
        Ok(pieces
            .iter()
            .map(|piece| self.code.load(piece.width, address, (piece.bit_offset / 8) as u32))
            .collect())
    }

    pub fn store(&mut self, store: Value) -> Lowered {
        let (stored, of) = (store.operand(0), store.operand(0).value_type());
        if let Some(&to) = self.promoted.get(&store.operand(1)) {
            let from = self.scalar(stored)?;
            // Only a parameter is stored to its own slot.
            if stored.kind() != ValueKind::Argument || from != to.into() {
                self.code.emit(Op::Copy { to, from });
            }
            return Ok(());
        }
        let (values, address) = (self.scalars(stored)?, self.scalar(store.operand(1))?);
        if let Some(width) = self.packed_width(of)? {
            let whole = self.code.regroup(&values, self.layout.lane_width(of)?, width);
            self.code.store(width, whole[0], address, 0);
            return Ok(());
        }
        for (piece, value) in self.pieces_in_memory(of)?.into_iter().zip(values) {
            self.code.store(piece.width, value, address, (piece.bit_offset / 8) as u32);
        }
        Ok(())
    }

    /// The total width of a vector whose lanes share bytes.
    fn packed_width(&self, of: Type) -> Lowered<Option<Width>> {
        if of.kind() != TypeKind::Vector {
            return Ok(None);
        }
        let lane = self.layout.lane_width(of)?;
        Ok(Width::try_from(u64::from(lane) * u64::from(of.lanes())).ok().filter(|_| !lane.is_multiple_of(8)))
    }

    fn pieces_in_memory(&self, of: Type) -> Lowered<Pieces> {
        let pieces = self.layout.pieces(of)?;
        if pieces.iter().any(|piece| !piece.bit_offset.is_multiple_of(8)) {
            return unsupported(format!("`{}` in memory", of.print()));
        }
        Ok(pieces)
    }
}
