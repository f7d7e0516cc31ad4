//! Each bit of a term as a polynomial. Logic, shifts and tables are seen through; other terms' bits are variables.

use std::rc::Rc;

use everypath_arith::{BinaryOp, CompareOp, UnaryOp, mask};
use everypath_term::{Node, Term, TermId, post_order};
use rustc_hash::FxHashMap;

use super::polynomials::{Bit, Polynomials, Variable};
use super::tables::Tables;

/// In words of four bytes.
const MOST_STORED: usize = 1 << 25;
const WIDEST_TERM: u32 = 1 << 12;

pub(super) struct Bits {
    pub polynomials: Polynomials,
    tables: Tables,
    words: FxHashMap<TermId, Rc<[Bit]>>,
    bytes: FxHashMap<u32, [Bit; 8]>,
    /// The terms that variables are bits of, and their positions.
    owners: FxHashMap<Variable, (Term, u32)>,
    heights: FxHashMap<TermId, u32>,
}

/// How a term's bits follow from those of its operands.
#[derive(Clone, Copy)]
enum Shape<'a> {
    Opaque,
    /// One bit of each operand gives one of the result.
    Bitwise(BinaryOp),
    /// The operand's bits, moved down by a distance that may be negative.
    Moved {
        distance: i64,
        keeps_sign: bool,
    },
    /// The operand's lowest bits.
    Truncated(u32),
    /// The operand's sign, or its negation.
    Sign {
        operand: &'a Term,
        is_flipped: bool,
    },
    /// Only this operand varies, and in few bits.
    Tabulated(&'a Term),
    /// The operator says it.
    Wired,
}

impl Bits {
    pub fn new() -> Self {
        Self {
            polynomials: Polynomials::new(),
            tables: Tables::default(),
            words: FxHashMap::default(),
            bytes: FxHashMap::default(),
            owners: FxHashMap::default(),
            heights: FxHashMap::default(),
        }
    }

    pub fn work(&self) -> u64 {
        self.polynomials.work
    }

    pub fn owner(&self, variable: Variable) -> Option<&Term> {
        Some(&self.owners.get(&variable)?.0)
    }

    /// If the bits differ by just one bit of each of two terms, at the same position: the terms and the position.
    pub fn counterparts(&mut self, a: Bit, b: Bit) -> Option<([Term; 2], u32)> {
        let difference = self.polynomials.xor(a, b);
        let products: Vec<_> =
            self.polynomials.products(difference).take(3).map(|it| it.as_slice()).collect();
        let [[first], [second]] = products[..] else { return None };
        let (first, second) = (self.owners.get(first)?, self.owners.get(second)?);
        (first.1 == second.1 && !difference.constant())
            .then(|| ([first.0.clone(), second.0.clone()], first.1))
    }

    /// Greater than that of any term below.
    pub fn height(&mut self, root: &Term) -> u32 {
        if let Some(&height) = self.heights.get(&root.id()) {
            return height;
        }
        for term in post_order([root], |term| self.heights.contains_key(&term.id())) {
            let below = term.operands().iter().map(|operand| self.heights[&operand.id()]).max();
            self.heights.insert(term.id(), below.map_or(0, |height| height + 1));
        }
        self.heights[&root.id()]
    }

    /// The lowest comes first. Gives nothing once too much is stored.
    pub fn of(&mut self, root: &Term) -> Option<Rc<[Bit]>> {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            if self.polynomials.size > MOST_STORED || term.width() > WIDEST_TERM {
                return None;
            }
            if self.words.contains_key(&term.id()) {
                pending.pop();
                continue;
            }
            let (shape, waiting) = (shape_of(term), pending.len());
            if !matches!(shape, Shape::Opaque) {
                pending.extend(term.operands().iter().filter(|it| !self.words.contains_key(&it.id())));
            }
            if pending.len() == waiting {
                let word = self.word(term, shape);
                self.polynomials.size += 16 + word.len();
                self.polynomials.work += 40 + word.len() as u64;
                self.words.insert(term.id(), word.into());
            }
        }
        Some(self.words[&root.id()].clone())
    }

    fn word(&mut self, term: &Term, shape: Shape<'_>) -> Vec<Bit> {
        let Self { polynomials, tables, words, owners, .. } = self;
        let of = |operand: &Term| &*words[&operand.id()];
        let (width, operands) = (term.width(), term.operands());
        match shape {
            Shape::Opaque => {
                let bounds = term.bounds();
                let bit = |position| {
                    if width <= 64 && bounds.open_bits() >> position & 1 == 0 {
                        return Bit::ZERO.flipped_if(bounds.bits.ones >> position & 1 != 0);
                    }
                    let variable = polynomials.fresh();
                    owners.insert(variable, (term.clone(), position));
                    polynomials.bit_of(variable)
                };
                (0..width).map(bit).collect()
            }
            Shape::Bitwise(op) => {
                let gate = match op {
                    BinaryOp::And => Polynomials::and,
                    BinaryOp::Or => Polynomials::or,
                    _ => Polynomials::xor,
                };
                of(&operands[0])
                    .iter()
                    .zip(of(&operands[1]))
                    .map(|(&a, &b)| gate(polynomials, a, b))
                    .collect()
            }
            Shape::Moved { distance, keeps_sign } => {
                let source = of(&operands[0]);
                let fill = if keeps_sign { source[source.len() - 1] } else { Bit::ZERO };
                let bit =
                    |place| usize::try_from(place).map_or(Bit::ZERO, |it| *source.get(it).unwrap_or(&fill));
                (distance..distance + i64::from(width)).map(bit).collect()
            }
            Shape::Truncated(kept) => {
                let mut word = of(&operands[0]).to_vec();
                word[kept as usize..].fill(Bit::ZERO);
                word
            }
            Shape::Sign { operand, is_flipped } => {
                vec![of(operand)[operand.width() as usize - 1].flipped_if(is_flipped)]
            }
            Shape::Tabulated(operand) => {
                let bounds = operand.bounds();
                let open: Vec<usize> =
                    (0..64).filter(|position| bounds.open_bits() >> position & 1 != 0).collect();
                let entry = |place: u64| {
                    let spread = open.iter().enumerate().map(|(from, to)| (place >> from & 1) << to);
                    let value = bounds.bits.ones | spread.sum::<u64>();
                    term.node().apply(width, &[], |_, operand| operand.as_u64().unwrap_or(value))
                };
                let index: Vec<Bit> = open.iter().map(|&position| of(operand)[position]).collect();
                tables.read(polynomials, &index, &(0..1 << open.len()).map(entry).collect::<Vec<_>>(), width)
            }
            Shape::Wired => self.wired(term),
        }
    }

    fn wired(&mut self, term: &Term) -> Vec<Bit> {
        let Self { polynomials, words, bytes, .. } = self;
        let of = |operand: &Term| &*words[&operand.id()];
        let positions = 0..u64::from(term.width());
        match term.node() {
            Node::Constant(value) => positions.map(|it| Bit::ZERO.flipped_if(value >> it & 1 != 0)).collect(),
            Node::WideConstant(value) => positions.map(|it| Bit::ZERO.flipped_if(value.bit(it))).collect(),
            Node::Input { offset, bytes: count } => {
                let mut fresh = |()| {
                    let variable = polynomials.fresh();
                    polynomials.bit_of(variable)
                };
                (offset..offset + count)
                    .flat_map(|offset| *bytes.entry(offset).or_insert_with(|| [(); 8].map(&mut fresh)))
                    .collect()
            }
            Node::Not(value) => of(value).iter().map(|bit| bit.flipped_if(true)).collect(),
            Node::Concat(high, low) => [of(low), of(high)].concat(),
            Node::Unary(UnaryOp::SwapBytes, value) => of(value).rchunks(8).flatten().copied().collect(),
            Node::Unary(UnaryOp::ReverseBits, value) => of(value).iter().rev().copied().collect(),
            Node::Ite(condition, then, otherwise) => {
                let choose = |(&then, &otherwise)| {
                    let difference = polynomials.xor(then, otherwise);
                    let change = polynomials.and(of(condition)[0], difference);
                    polynomials.xor(otherwise, change)
                };
                of(then).iter().zip(of(otherwise)).map(choose).collect()
            }
            _ => unreachable!("`shape_of` calls only these operators wired"),
        }
    }
}

fn shape_of(term: &Term) -> Shape<'_> {
    use BinaryOp::*;
    let moved = |distance| Shape::Moved { distance, keeps_sign: false };
    let may_be_set = |operand: &Term| !operand.known_bits().zeros & mask(operand.width());
    match term.node() {
        Node::Constant(_) | Node::WideConstant(_) | Node::Input { .. } => Shape::Wired,
        Node::Not(_) | Node::Concat(..) | Node::Ite(..) => Shape::Wired,
        Node::Unary(UnaryOp::SwapBytes | UnaryOp::ReverseBits, _) => Shape::Wired,
        Node::Extract { low, .. } => moved(low.into()),
        Node::ZeroExtend(_) => moved(0),
        Node::SignExtend(_) => Shape::Moved { distance: 0, keeps_sign: true },
        Node::Binary(op @ (And | Or | Xor), ..) => Shape::Bitwise(op),
        Node::Binary(Add, a, b) if term.width() <= 64 && may_be_set(a) & may_be_set(b) == 0 => {
            Shape::Bitwise(Xor)
        }
        Node::Binary(op, _, right) => {
            let constant = right.as_u128();
            let distance = constant.filter(|&distance| distance < term.width().into()).map(|it| it as i64);
            let exponent = constant.filter(|constant| constant.is_power_of_two()).map(u128::ilog2);
            match (op, distance, exponent) {
                (ShiftLeft, Some(distance), _) => moved(-distance),
                (LogicalShiftRight, Some(distance), _) => moved(distance),
                (ArithmeticShiftRight, Some(distance), _) => Shape::Moved { distance, keeps_sign: true },
                (Multiply, _, Some(exponent)) => moved(-i64::from(exponent)),
                (UnsignedDivide, _, Some(exponent)) => moved(exponent.into()),
                (UnsignedRemainder, _, Some(exponent)) => Shape::Truncated(exponent),
                // A table would hide from the algebra of sums what it can take apart.
                (Add | Subtract, ..) => tabulated(term, 1),
                (Multiply, ..) => tabulated(term, 4),
                _ => tabulated(term, 8),
            }
        }
        Node::Compare(CompareOp::SignedLess, operand, zero) if zero.is_zero() => {
            Shape::Sign { operand, is_flipped: false }
        }
        Node::Compare(CompareOp::SignedLess, ones, operand) if ones.inverted().is_zero() => {
            Shape::Sign { operand, is_flipped: true }
        }
        Node::Lookup(..) => tabulated(term, 12),
        Node::Compare(..) | Node::Overflow(..) | Node::Unary(..) => tabulated(term, 8),
        Node::Float(..) => Shape::Opaque,
    }
}

fn tabulated(term: &Term, most_bits: u32) -> Shape<'_> {
    let mut varying = term.operands().iter().filter(|operand| !operand.is_constant());
    match (varying.next(), varying.next()) {
        (Some(only), None) if only.width() <= 64 && only.bounds().open_bits().count_ones() <= most_bits => {
            Shape::Tabulated(only)
        }
        _ => Shape::Opaque,
    }
}
