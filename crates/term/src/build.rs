//! The constructors. Every term that has operands is made by [`Term::build`].

use everypath_arith::{BigUint, BinaryOp, CompareOp, FloatFormat, FloatOp, OverflowOp, UnaryOp, mask_wide};

use crate::node::low_limb;
use crate::{Bounds, Node, Table, Term, rewrite};

impl Term {
    fn build(node: Node<'_>, width: u32) -> Self {
        let operands = node.operands();
        if operands.iter().all(|operand| operand.is_constant()) {
            if width <= 64 && operands.iter().all(|operand| operand.width() <= 64) {
                return Self::constant(width, node.apply(width, &[], |_, term| term.as_u64().unwrap_or(0)));
            }
            return Self::from_wide(
                width,
                node.apply_wide(width, &[], |term| term.as_wide().unwrap_or_default()),
            );
        }
        let bounds = Bounds::of(node, width, Self::bounds);
        match bounds.single_value() {
            Some(value) => Self::constant(width, value),
            None => rewrite::simplify(node, width).unwrap_or_else(|| Self::intern(node, width, bounds)),
        }
    }

    /// The same operator on other operands of the same widths, simplified anew.
    pub fn with_operands(&self, operands: &[Term]) -> Self {
        if operands == self.operands() {
            return self.clone();
        }
        Self::from_node(self.node().with_operands(operands), self.width())
    }

    /// The simplified term for a node of the given width.
    pub fn from_node(node: Node<'_>, width: u32) -> Self {
        match node {
            Node::Input { offset, bytes } => Self::input(offset, bytes),
            Node::Binary(op, left, right) => Self::binary(op, left, right),
            Node::Compare(op, left, right) => Self::compare(op, left, right),
            Node::Overflow(op, left, right) => Self::overflows(op, left, right),
            Node::Not(value) => value.inverted(),
            _ => Self::build(node, width),
        }
    }

    /// A constant from its 64-bit parts, lowest first.
    pub fn from_limbs(width: u32, limbs: &[u64]) -> Self {
        let halves = limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
        Self::from_wide(width, BigUint::new(halves.collect()))
    }

    pub fn from_u128(width: u32, value: u128) -> Self {
        if width <= 64 { Self::constant(width, value as u64) } else { Self::from_wide(width, value.into()) }
    }

    pub fn from_wide(width: u32, value: BigUint) -> Self {
        if width <= 64 {
            return Self::constant(width, low_limb(&value));
        }
        let value = if value.bits() > width.into() { value & mask_wide(width) } else { value };
        Self::intern(Node::WideConstant(&value), width, Bounds::unknown(width))
    }

    pub fn ones(width: u32) -> Self {
        if width <= 64 { Self::constant(width, u64::MAX) } else { Self::from_wide(width, mask_wide(width)) }
    }

    #[inline]
    pub fn boolean(value: bool) -> Self {
        Self::constant(1, value.into())
    }

    /// The given bytes of the path's input, little-endian.
    pub fn input(offset: u32, bytes: u32) -> Self {
        debug_assert!(bytes > 0);
        Self::intern(Node::Input { offset, bytes }, 8 * bytes, Bounds::unknown(8 * bytes))
    }

    pub fn binary(op: BinaryOp, left: &Self, right: &Self) -> Self {
        use BinaryOp::{Add, And, Multiply, Or, Xor};
        debug_assert_eq!(left.width(), right.width());
        let (left, right) = ordered(matches!(op, Add | Multiply | And | Or | Xor), left, right);
        Self::build(Node::Binary(op, left, right), left.width())
    }

    pub fn compare(op: CompareOp, left: &Self, right: &Self) -> Self {
        debug_assert_eq!(left.width(), right.width());
        let (left, right) = ordered(op == CompareOp::Equal, left, right);
        match op {
            CompareOp::NotEqual => left.equals(right).inverted(),
            CompareOp::UnsignedLessOrEqual => right.below(left).inverted(),
            CompareOp::SignedLessOrEqual => Self::compare(CompareOp::SignedLess, right, left).inverted(),
            _ => Self::build(Node::Compare(op, left, right), 1),
        }
    }

    pub fn overflows(op: OverflowOp, left: &Self, right: &Self) -> Self {
        debug_assert_eq!(left.width(), right.width());
        let (left, right) = ordered(op.operation() != BinaryOp::Subtract, left, right);
        Self::build(Node::Overflow(op, left, right), 1)
    }

    pub fn unary(op: UnaryOp, value: &Self) -> Self {
        Self::build(Node::Unary(op, value), value.width())
    }

    pub fn float(op: FloatOp, format: FloatFormat, operands: &[Self]) -> Self {
        let operands = &operands[..op.arity()];
        debug_assert!(operands.iter().all(|operand| operand.width() == op.operand_width(format)));
        Self::build(Node::Float(op, format, operands), op.result_width(format))
    }

    pub fn ite(condition: &Self, then: &Self, otherwise: &Self) -> Self {
        debug_assert_eq!((condition.width(), then.width()), (1, otherwise.width()));
        match condition.as_u64() {
            Some(0) => otherwise.clone(),
            Some(_) => then.clone(),
            None => Self::build(Node::Ite(condition, then, otherwise), then.width()),
        }
    }

    /// An index past the end gives the last entry.
    pub fn lookup(table: &Table, index: &Self) -> Self {
        debug_assert!(index.width() <= 64);
        Self::build(Node::Lookup(table, index), table.width().min(64)).resize(table.width())
    }

    pub fn concat(high: &Self, low: &Self) -> Self {
        Self::build(Node::Concat(high, low), high.width() + low.width())
    }

    pub fn extract(&self, low: u32, width: u32) -> Self {
        debug_assert!(width > 0 && low + width <= self.width());
        if width == self.width() {
            self.clone()
        } else {
            Self::build(Node::Extract { value: self, low }, width)
        }
    }

    /// Truncates or extends with zeros.
    pub fn resize(&self, width: u32) -> Self {
        if width <= self.width() {
            self.extract(0, width)
        } else {
            Self::build(Node::ZeroExtend(self), width)
        }
    }

    /// Truncates or extends with the sign.
    pub fn sign_extend(&self, width: u32) -> Self {
        if width <= self.width() {
            self.extract(0, width)
        } else {
            Self::build(Node::SignExtend(self), width)
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::binary(BinaryOp::And, self, other)
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::binary(BinaryOp::Or, self, other)
    }

    pub fn xor(&self, other: &Self) -> Self {
        Self::binary(BinaryOp::Xor, self, other)
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::binary(BinaryOp::Add, self, other)
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::binary(BinaryOp::Subtract, self, other)
    }

    pub fn equals(&self, other: &Self) -> Self {
        Self::compare(CompareOp::Equal, self, other)
    }

    /// Unsigned `<`.
    pub fn below(&self, other: &Self) -> Self {
        Self::compare(CompareOp::UnsignedLess, self, other)
    }

    /// Unsigned `<=`.
    pub fn at_most(&self, other: &Self) -> Self {
        Self::compare(CompareOp::UnsignedLessOrEqual, self, other)
    }

    pub fn is_nonzero(&self) -> Self {
        if self.width() == 1 {
            self.clone()
        } else {
            self.equals(&Self::constant(self.width(), 0)).inverted()
        }
    }

    /// Whether this is the constant zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.as_u128() == Some(0)
    }

    /// The value of a constant that fits 128 bits, whatever its width.
    #[inline]
    pub fn as_u128(&self) -> Option<u128> {
        match self.node() {
            Node::Constant(value) => Some(value.into()),
            Node::WideConstant(value) => value.try_into().ok(),
            _ => None,
        }
    }

    /// The value of any constant.
    pub fn as_wide(&self) -> Option<BigUint> {
        match self.node() {
            Node::Constant(value) => Some(value.into()),
            Node::WideConstant(value) => Some(value.clone()),
            _ => None,
        }
    }
}

/// Puts the operands of a commutative operator in an order that is the same in every run, a constant last.
#[inline]
fn ordered<'a>(commutative: bool, left: &'a Term, right: &'a Term) -> (&'a Term, &'a Term) {
    let swap = commutative
        && !right.is_constant()
        && (left.is_constant() || left.structural_hash() > right.structural_hash());
    if swap { (right, left) } else { (left, right) }
}
