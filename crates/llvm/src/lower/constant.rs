//! Evaluates scalar constants.

use everypath_arith::{BinaryOp, mask, sign_extend};
use everypath_ir::{Constant, Origin, Width};

use super::linker::Linker;
use super::memory::Step;
use crate::binding::{BasicBlock, Value, ValueKind, opcode};

impl Linker {
    /// `None` for what is no scalar, and for what is neither a number nor an address plus a number.
    pub fn fold(&mut self, value: Value, origin: Origin) -> Option<Constant> {
        let width = self.layout(origin).scalar_width(value.value_type())?;
        let kind = value.kind();
        match kind {
            ValueKind::Zero => return Some(integer(width, 0)),
            ValueKind::Undefined => return Some(Constant::Unset),
            ValueKind::Integer | ValueKind::Float => {
                let small = value.small_integer().map(Constant::Integer);
                return Some(small.unwrap_or_else(|| from_limbs(width, value.limbs(width.into()))));
            }
            _ => {}
        }
        if let Some(known) = self.folded.get(&value) {
            return known.clone();
        }
        let folded = match kind {
            ValueKind::Function | ValueKind::Variable => self.link_symbol(value, origin),
            ValueKind::Alias => self.fold(value.aliasee(), origin),
            ValueKind::BlockAddress => Some(Constant::Integer(self.block_address(value.addressed_block()))),
            ValueKind::Expression => self.fold_expression(value, width, origin),
            _ => None,
        };
        self.folded.insert(value, folded.clone());
        folded
    }

    /// A label's address is only ever compared, subtracted or jumped to, so any distinct number will do.
    pub fn block_address(&mut self, block: BasicBlock) -> u64 {
        let next = self.block_addresses.len() as u64 + 1;
        *self.block_addresses.entry(block).or_insert(next)
    }

    fn fold_expression(&mut self, value: Value, width: Width, origin: Origin) -> Option<Constant> {
        let layout = self.layout(origin);
        let first = self.fold(value.operand(0), origin)?;
        let first_width = layout.scalar_width(value.operand(0).value_type())?;
        let op = match value.expression_opcode() {
            opcode::ELEMENT_POINTER => {
                let mut total = 0i64;
                for step in layout.steps(value).ok()? {
                    let Step::Fixed(bytes) = step else { return None };
                    total = total.wrapping_add(bytes);
                }
                return displace(first, width, total);
            }
            opcode::BIT_CAST
            | opcode::ADDRESS_SPACE_CAST
            | opcode::POINTER_TO_INTEGER
            | opcode::POINTER_TO_ADDRESS
            | opcode::INTEGER_TO_POINTER
            | opcode::TRUNCATE
            | opcode::ZERO_EXTEND => {
                return match first {
                    _ if first_width == width => Some(first),
                    Constant::Integer(bits) if width <= 64 => Some(integer(width, bits as i64)),
                    _ => None,
                };
            }
            opcode::ADD => BinaryOp::Add,
            opcode::SUBTRACT => BinaryOp::Subtract,
            opcode::MULTIPLY => BinaryOp::Multiply,
            opcode::XOR => BinaryOp::Xor,
            _ => return None,
        };
        let signed = |bits| sign_extend(width.into(), bits);
        match (op, first, self.fold(value.operand(1), origin)?) {
            (_, Constant::Integer(left), Constant::Integer(right)) => {
                Some(Constant::Integer(op.apply(width.into(), left, right)))
            }
            (BinaryOp::Add, base, Constant::Integer(bits))
            | (BinaryOp::Add, Constant::Integer(bits), base) => displace(base, width, signed(bits)),
            (BinaryOp::Subtract, base, Constant::Integer(bits)) => {
                displace(base, width, signed(bits).wrapping_neg())
            }
            (BinaryOp::Subtract, Constant::Address(one, left), Constant::Address(other, right))
                if one == other =>
            {
                Some(integer(width, left.wrapping_sub(right)))
            }
            _ => None,
        }
    }
}

/// An address moved by some bytes.
pub fn displace(base: Constant, width: Width, bytes: i64) -> Option<Constant> {
    match base {
        Constant::Address(symbol, addend) => Some(Constant::Address(symbol, addend.wrapping_add(bytes))),
        Constant::Integer(bits) => Some(integer(width, bytes.wrapping_add(bits as i64))),
        Constant::Unset => Some(Constant::Unset),
        Constant::Wide { .. } => None,
    }
}

/// A number, truncated or sign-extended to the width.
pub fn integer(width: Width, value: i64) -> Constant {
    if width <= 64 {
        return Constant::Integer(value as u64 & mask(width.into()));
    }
    from_bits(width, |bit| value >> bit.min(63) & 1 == 1)
}

pub fn from_bits(width: Width, is_set: impl Fn(Width) -> bool) -> Constant {
    let mut limbs = vec![0; width.div_ceil(64).into()];
    for bit in (0..width).filter(|&bit| is_set(bit)) {
        limbs[usize::from(bit / 64)] |= 1 << (bit % 64);
    }
    from_limbs(width, limbs)
}

fn from_limbs(width: Width, limbs: Vec<u64>) -> Constant {
    match limbs[..] {
        [only] => Constant::Integer(only),
        _ => Constant::Wide { width, limbs },
    }
}
