//! A spec is proved with its objects at one set of addresses, and a caller has them at others. So it can stand in only if
//! nothing from its call on depends on them.

use everypath_arith::{BinaryOp, CompareOp};
use everypath_ir::{FunctionId, Op, Operand};

use super::Stage;
use crate::describe::Access;
use crate::image::Image;
use crate::machine::Runner;
use crate::value::{ObjectId, Origin, Value};

const MOST_CHOICES: usize = 64;

impl Runner<'_, '_> {
    pub(crate) fn watch_addresses(&mut self, op: Op) {
        let is_watched =
            self.state.merging.as_ref().is_some_and(|merging| !matches!(merging.stage, Stage::Outside));
        if is_watched && self.depends_on_addresses(op) {
            self.unfit(
                "it or its function depends on addresses: on their bits, on the order of two objects, or on a pointer that is known only as a number",
            );
        }
    }

    fn depends_on_addresses(&self, op: Op) -> bool {
        let is_pointer = |operand: Operand| self.get(operand).is_pointer();
        match op {
            Op::Compare { op, left, right, .. } | Op::BranchIf { op, left, right, .. } => {
                let sides = [self.get(left), self.get(right)];
                let is_equality = matches!(op, CompareOp::Equal | CompareOp::NotEqual);
                let is_null_or_inside = |side: &Value| self.is_null_or_inside(side);
                let is_same_anywhere = self.share_their_object(&sides)
                    || sides.contains(&Value::Int(0))
                    || is_equality && sides.iter().all(is_null_or_inside);
                sides.iter().any(Value::is_pointer) && !is_same_anywhere
            }
            Op::Binary { op: BinaryOp::Subtract, left, right, .. }
                if self.share_their_object(&[self.get(left), self.get(right)]) =>
            {
                false
            }
            Op::Binary { left, right, .. }
            | Op::Exact { left, right, .. }
            | Op::Overflows { left, right, .. } => is_pointer(left) || is_pointer(right),
            Op::Unary { from, .. } | Op::Resize { from, .. } | Op::SignExtend { from, .. } => {
                is_pointer(from)
            }
            Op::Switch { value, .. } => is_pointer(value),
            Op::Offset { base, index, .. } => {
                is_pointer(index) || self.get(base).is_symbolic() && !is_pointer(base)
            }
            Op::Load { address, offset, width, .. } => {
                !is_pointer(address)
                    || self.splits_a_pointer(&self.advanced(self.get(address), offset.into()), width.into())
            }
            Op::Store { address, .. } => !is_pointer(address),
            _ => false,
        }
    }

    /// Either may also be null for some inputs.
    fn share_their_object(&self, sides: &[Value; 2]) -> bool {
        let objects = sides.each_ref().map(|side| self.objects_named_by(side));
        matches!(&objects, [Some(left), Some(right)] if left.len() == 1 && left == right)
    }

    /// One object's end can be the next one's start in a caller.
    fn is_null_or_inside(&self, pointer: &Value) -> bool {
        let addresses = pointer.bits(self.pointer_width()).possible_values(MOST_CHOICES);
        let objects = self.objects_named_by(pointer).unwrap_or_default();
        let is_inside = |address| {
            objects.iter().any(|&id| {
                self.state.memory.get(id).is_some_and(|object| object.offset_of(address, 1).is_some())
            })
        };
        addresses
            .is_some_and(|addresses| addresses.into_iter().all(|address| address == 0 || is_inside(address)))
    }

    fn objects_named_by(&self, value: &Value) -> Option<Vec<ObjectId>> {
        let origin = value.is_pointer().then(|| value.parts(self.pointer_width()).origin)?;
        Some(
            origin
                .term()
                .possible_values(MOST_CHOICES)?
                .into_iter()
                .filter_map(Origin::decode)
                .map(|named| named.0)
                .collect(),
        )
    }

    fn splits_a_pointer(&self, pointer: &Value, width: u32) -> bool {
        let (memory, pointer_bytes) = (&self.state.memory, self.image.layout.pointer_bytes());
        let holds_pointer = |id: ObjectId, offset: u64| {
            memory.object(id).contents.piece(offset, pointer_bytes).0.is_some_and(|value| value.is_pointer())
        };
        if let Some((id, offset)) = self.surely_within(pointer, 1, Access::Read) {
            let starts =
                offset.saturating_sub(u64::from(pointer_bytes) - 1)..offset + u64::from(width.div_ceil(8));
            return starts
                .filter(|&start| start != offset || width != 8 * pointer_bytes)
                .any(|start| holds_pointer(id, start));
        }
        // At a symbolic offset, bytes are what a loop over an object's representation reads.
        let objects = self.objects_named_by(pointer).unwrap_or_default().into_iter();
        let mut pieces = objects
            .filter(|&id| memory.get(id).is_some_and(|object| object.capacity <= 1 << 16))
            .flat_map(|id| memory.pieces_of(id));
        width == 8 && pieces.any(|piece| holds_pointer(piece.object, piece.offset))
    }
}

impl Image<'_> {
    /// The functions whose address a value may be.
    pub(super) fn callbacks_in(&self, value: &Value) -> Vec<FunctionId> {
        let addresses = match value {
            Value::Int(address) => Some(vec![*address]),
            Value::Term(term) if term.width() <= 64 => term.possible_values(MOST_CHOICES),
            _ => None,
        };
        addresses.into_iter().flatten().filter_map(|address| self.function_at(address)).collect()
    }
}
