//! Text for the operations on integers.

use everypath_arith::{BinaryOp, UnaryOp};
use everypath_term::{Node, Term};

use super::casts::{Radix, literal, number};
use super::conditions::reads_better_swapped;
use super::expression::{Code, Integer, IntegerType, Sign};
use super::names::ScalarKind;
use super::{CPrinter, floats};

impl CPrinter<'_> {
    /// Writes out the term's outermost operation, even if the term has a name.
    pub(super) fn operation(&mut self, term: &Term) -> Integer {
        let width = term.width();
        if let Some(code) = self.condition(term) {
            return Integer::truth(code);
        }
        match term.node() {
            Node::Constant(_) | Node::WideConstant(_) => {
                self.read(term, if width == 1 { Sign::Unsigned } else { Sign::Signed })
            }
            Node::Input { offset, .. } => self.input_bits(8 * u64::from(offset), width),
            Node::Extract { value, low } => match value.node() {
                Node::Input { offset, .. } => self.input_bits(8 * u64::from(offset) + u64::from(low), width),
                _ => {
                    let whole = self.integer(value);
                    let fits = value.width() <= 64 && value.range().1 >> low >> width == 0;
                    let is_exact = fits && whole.is_unsigned_value;
                    let part = self.slice(whole, value.width(), low, width);
                    if is_exact { part.known_as(Sign::Unsigned) } else { part }
                }
            },
            Node::ZeroExtend(value) => self.read(value, Sign::Unsigned).known_as(Sign::Signed),
            Node::SignExtend(value) => self.read(value, Sign::Signed),
            Node::Concat(high, low) => {
                let (high, low_part) =
                    (self.integer(high), (!low.is_zero()).then(|| self.read(low, Sign::Unsigned)));
                self.concatenate(high, low_part, low.width(), width)
            }
            Node::Not(value) => {
                let value = self.integer(value);
                let value = self.widened(value, width);
                Integer::wrapping(Code::prefix("~", &value.code), value.c_type, width)
            }
            Node::Binary(op, left, right) => {
                use BinaryOp::{Add, And, Multiply, Or, Xor};
                if matches!(op, Add | Multiply | And | Or | Xor) && reads_better_swapped(left, right) {
                    return self.binary(op, right, left);
                }
                self.bit_field(op, left, right).unwrap_or_else(|| self.binary(op, left, right))
            }
            Node::Unary(op, value) => {
                let function = match op {
                    UnaryOp::CountOnes => "popcount",
                    UnaryOp::LeadingZeros => "clz",
                    UnaryOp::TrailingZeros => "ctz",
                    UnaryOp::SwapBytes => "bswap",
                    UnaryOp::ReverseBits => "bitreverse",
                };
                let value = self.integer(value);
                Integer::exact(
                    Code::call(&format!("{function}{width}"), &[value.code]),
                    width,
                    Sign::Unsigned,
                )
            }
            Node::Ite(condition, then, otherwise) => {
                let condition = self.read(condition, Sign::Unsigned);
                let (sign, [then, otherwise]) = self.exact_pair(then, otherwise, None);
                let code = Code::choice(&condition.code, &then.code, &otherwise.code);
                Integer::wrapping(code, then.c_type.common(otherwise.c_type), width).known_as(sign)
            }
            Node::Lookup(table, index) => {
                let (name, index) = (self.table_name(table), self.count(index));
                Integer::exact(Code::atom(format!("{name}[{}]", index.code.text)), width, Sign::Unsigned)
            }
            Node::Float(..) => self.float_as_integer(term),
            Node::Compare(..) | Node::Overflow(..) => unreachable!("these are conditions"),
        }
    }

    /// Two operands with their exact values under one sign: the given one, or the one that needs fewest casts.
    pub(super) fn exact_pair(
        &mut self,
        left: &Term,
        right: &Term,
        sign: Option<Sign>,
    ) -> (Sign, [Integer; 2]) {
        let width = left.width();
        let variables = [left, right].map(|term| (!term.is_constant()).then(|| self.integer(term)));
        let natural = variables.iter().flatten().next().map_or(Sign::Signed, Integer::natural_sign);
        let is_free = |sign: &Sign| variables.iter().flatten().all(|integer| integer.is_exact(*sign));
        let free = [natural, Sign::Signed, Sign::Unsigned].into_iter().find(is_free);
        let sign = sign.or((width == 1).then_some(Sign::Unsigned)).or(free).unwrap_or(natural);
        let [first, second] = variables.map(|variable| variable.map(|it| self.make_exact(it, width, sign)));
        let mut constant = |term: &Term, other: Option<&Integer>| {
            let literal = self.read(term, sign);
            other.map_or(literal.clone(), |input| self.in_terms_of(input, term, literal))
        };
        let first = first.unwrap_or_else(|| constant(left, second.as_ref()));
        let second = second.unwrap_or_else(|| constant(right, Some(&first)));
        (sign, self.keep_signed([first, second], width))
    }

    /// An index or a shift's amount, which is never negative where the program uses it.
    fn count(&mut self, term: &Term) -> Integer {
        let integer = self.integer(term);
        if integer.is_signed_value && term.width() >= 32 {
            return integer;
        }
        self.make_exact(integer, term.width(), Sign::Unsigned)
    }

    /// Recognises the mask or the shift with which compiled code reads a bit-field of an input.
    fn bit_field(&mut self, op: BinaryOp, word: &Term, constant: &Term) -> Option<Integer> {
        let (number, width) = (constant.as_u64().filter(|&number| number != 0)?, word.width());
        let top = || (number < width.into()).then(|| word.extract(number as u32, width - number as u32));
        let (part, sign) = match op {
            BinaryOp::And if number.count_ones() == number.trailing_ones() => {
                (word.extract(0, number.count_ones()), Sign::Unsigned)
            }
            BinaryOp::LogicalShiftRight => (top()?, Sign::Unsigned),
            BinaryOp::ArithmeticShiftRight => (top()?, Sign::Signed),
            _ => return None,
        };
        let (whole, low) =
            if let Node::Extract { value, low } = part.node() { (value, low) } else { (&part, 0) };
        let Node::Input { offset, .. } = whole.node() else { return None };
        let first_bit = 8 * u64::from(offset) + u64::from(low);
        let scalar = self.inputs.scalar_at(first_bit);
        let is_field = (scalar.first_bit, scalar.width, scalar.kind)
            == (first_bit, part.width(), ScalarKind::Integer(sign));
        is_field.then(|| self.read(&part, sign))
    }

    fn binary(&mut self, op: BinaryOp, left: &Term, right: &Term) -> Integer {
        let (width, operator) = (left.width(), operator(op));
        match op {
            BinaryOp::UnsignedDivide | BinaryOp::UnsignedRemainder => {
                let (sign, [left, right]) = self.exact_pair(left, right, Some(Sign::Unsigned));
                self.apply(left, operator, &right, width).known_as(sign)
            }
            BinaryOp::SignedDivide | BinaryOp::SignedRemainder => {
                let cannot_overflow =
                    op == BinaryOp::SignedRemainder || right.is_constant() && *right != Term::ones(width);
                let (sign, [left, right]) = self.exact_pair(left, right, Some(Sign::Signed));
                let result = self.apply(left, operator, &right, width);
                if cannot_overflow { result.known_as(sign) } else { result }
            }
            BinaryOp::ShiftLeft => {
                let (value, amount) = (self.integer(left), self.count(right));
                self.shift(value, operator, &amount, width)
            }
            BinaryOp::LogicalShiftRight | BinaryOp::ArithmeticShiftRight => {
                let sign = if op == BinaryOp::LogicalShiftRight { Sign::Unsigned } else { Sign::Signed };
                let (value, amount) = (self.read(left, sign), self.count(right));
                self.shift(value, operator, &amount, width).known_as(sign)
            }
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
                let left = self.integer(left);
                let right =
                    literal(right, Sign::Unsigned, Radix::Hexadecimal).unwrap_or_else(|| self.integer(right));
                let is_exact = match op {
                    BinaryOp::And => left.is_unsigned_value || right.is_unsigned_value,
                    _ => left.is_unsigned_value && right.is_unsigned_value,
                };
                let result = self.apply(left, operator, &right, width);
                if is_exact { result.known_as(Sign::Unsigned) } else { result }
            }
            BinaryOp::Subtract if left.is_zero() => {
                let value = self.integer(right);
                let value = self.widened(value, width);
                Integer::wrapping(Code::prefix("-", &value.code), value.c_type, width)
            }
            BinaryOp::Add if right.as_wide().is_some_and(|value| value.bit(u64::from(width) - 1)) => {
                let subtracted = Term::ones(width).minus(right).plus(&Term::from_u128(width, 1));
                let (left, literal) = (self.integer(left), self.read(&subtracted, Sign::Unsigned));
                let right = self.in_terms_of(&left, &subtracted, literal);
                self.apply(left, "-", &right, width)
            }
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply => {
                let left = self.integer(left);
                let right = literal(right, left.natural_sign(), Radix::Decimal)
                    .unwrap_or_else(|| self.integer(right));
                self.apply(left, operator, &right, width)
            }
        }
    }

    fn apply(&self, left: Integer, operator: &str, right: &Integer, width: u32) -> Integer {
        let left = if right.c_type.bits < width { self.widened(left, width) } else { left };
        Integer::wrapping(
            Code::infix(&left.code, operator, &right.code),
            left.c_type.common(right.c_type),
            width,
        )
    }

    fn shift(&self, value: Integer, operator: &str, amount: &Integer, width: u32) -> Integer {
        let value = self.widened(value, width);
        Integer::wrapping(Code::infix(&value.code, operator, &amount.code), value.c_type, width)
    }

    fn slice(&self, whole: Integer, whole_width: u32, low: u32, width: u32) -> Integer {
        if width == whole_width {
            return whole;
        }
        let keeps_top = low + width == whole_width;
        let (signed, unsigned) = (keeps_top && whole.is_signed_value, keeps_top && whole.is_unsigned_value);
        let shifted = match low {
            0 => whole,
            _ => self.shift(whole, ">>", &number(&low.into(), Radix::Decimal), low + width),
        };
        let mut part = Integer::wrapping(shifted.code, shifted.c_type, width);
        part.is_signed_value |= signed;
        part.is_unsigned_value |= unsigned;
        part
    }

    /// `low` has its unsigned value, and is `None` for zero.
    fn concatenate(&self, high: Integer, low: Option<Integer>, low_width: u32, width: u32) -> Integer {
        let is_exact = high.is_unsigned_value && width < IntegerType::INT.bits;
        let shifted = self.shift(high, "<<", &number(&low_width.into(), Radix::Decimal), width);
        let whole = low.map_or(shifted.clone(), |low| self.apply(shifted, "|", &low, width));
        if is_exact { whole.known_as(Sign::Unsigned) } else { whole }
    }

    /// A range of the input's bits, which can be part of a scalar or span several.
    fn input_bits(&self, first_bit: u64, width: u32) -> Integer {
        let part_from = |done: u32| {
            let scalar = self.inputs.scalar_at(first_bit + u64::from(done));
            let low = (first_bit + u64::from(done) - scalar.first_bit) as u32;
            let length = (scalar.width - low).min(width - done);
            let whole = match scalar.kind {
                ScalarKind::Float(format) => floats::bits_of(Code::atom(scalar.name), format),
                ScalarKind::Integer(sign) => Integer {
                    declared: scalar.declared,
                    ..Integer::exact(Code::atom(scalar.name), scalar.width, sign)
                },
            };
            (self.slice(whole, scalar.width, low, length), length)
        };
        let (mut bits, mut done) = part_from(0);
        while done < width {
            let (high, length) = part_from(done);
            bits = self.concatenate(
                high,
                Some(self.make_exact(bits, done, Sign::Unsigned)),
                done,
                done + length,
            );
            done += length;
        }
        bits
    }
}

pub fn operator(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::UnsignedDivide | BinaryOp::SignedDivide => "/",
        BinaryOp::UnsignedRemainder | BinaryOp::SignedRemainder => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::LogicalShiftRight | BinaryOp::ArithmeticShiftRight => ">>",
    }
}
