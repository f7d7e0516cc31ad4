//! Operations on integers.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp};
use everypath_term::{Node, Table, Term};

use super::Printer;
use super::code::{Binding, Code, Form, carrier, ones, type_name};

const ENTRIES_PER_LINE: usize = 8;

impl Printer<'_> {
    /// The operands have their code already.
    pub(super) fn operation(&mut self, term: &Term) -> Code {
        let width = term.width();
        match term.node() {
            Node::Constant(_) | Node::WideConstant(_) => self.unsigned(term),
            Node::Input { offset, .. } => self.input(offset, width),
            Node::Binary(op, left, right) => self.binary(op, left, right),
            Node::Compare(op, left, right) => self.compare(op, left, right),
            Node::Overflow(op, left, right) => self.overflow(op, left, right),
            Node::Unary(op, value) => self.unary(op, value),
            Node::Float(op, format, operands) => self.float(op, format, operands),
            Node::Ite(condition, then, otherwise) => {
                let form = self.common_form(&[then, otherwise]);
                Code::choice(&self.unsigned(condition), &self.code(then, form), &self.code(otherwise, form))
            }
            Node::Lookup(table, index) => self.lookup(table, index),
            Node::Concat(high, low) => {
                let raised =
                    Code::infix(&self.unsigned(high).widened(width), "<<", &Code::number(low.width()));
                if low.is_zero() { raised } else { Code::infix(&raised, "|", &self.unsigned(low)) }
            }
            Node::Extract { value, low } => self.unsigned(value).slice(low, width),
            Node::ZeroExtend(value) => self.unsigned(value).widened(width),
            Node::SignExtend(value) => self.code(value, Form::Signed).widened(width),
            Node::Not(value) => not(self.unsigned(value)),
        }
    }

    fn unsigned(&self, term: &Term) -> Code {
        self.code(term, Form::Unsigned)
    }

    fn binary(&mut self, op: BinaryOp, left: &Term, right: &Term) -> Code {
        let width = left.width();
        let bitwise = |operator| Code::infix(&self.unsigned(left), operator, &self.unsigned(right));
        let wrapping = |operator, right: &Code| {
            Code::infix(&self.unsigned(left).widened(width.max(32)), operator, right).truncated(width)
        };
        let negated = right
            .as_u128()
            .map(|bits| bits.wrapping_neg() & ones(width))
            .filter(|&bits| bits < 1 << (width / 2));
        match (op, negated) {
            (BinaryOp::Add, Some(bits)) => wrapping("-", &Code::constant(bits, Form::Unsigned, width)),
            (BinaryOp::Add, None) => wrapping("+", &self.unsigned(right)),
            (BinaryOp::Subtract, _) => wrapping("-", &self.unsigned(right)),
            (BinaryOp::Multiply, _) => wrapping("*", &self.unsigned(right)),
            (BinaryOp::And, _) => bitwise("&"),
            (BinaryOp::Or, _) => bitwise("|"),
            (BinaryOp::Xor, _) => bitwise("^"),
            (BinaryOp::ShiftLeft | BinaryOp::LogicalShiftRight | BinaryOp::ArithmeticShiftRight, _) => {
                self.shift(op, left, right)
            }
            _ => self.division(op, left, right),
        }
    }

    fn shift(&mut self, op: BinaryOp, value: &Term, amount: &Term) -> Code {
        let width = value.width();
        let mut places = match amount.as_u128().filter(|&places| places < width.into()) {
            Some(places) => Code::number(places),
            None => self.unsigned(amount),
        };
        let mut fits = None;
        if amount.as_u128().is_none_or(|places| places >= width.into()) {
            self.name(amount);
            fits = Some(Code::comparison(&self.unsigned(amount), "<", &Code::number(width)));
            places = self.unsigned(amount);
        }
        let shifted = match op {
            BinaryOp::ShiftLeft => {
                Code::infix(&self.unsigned(value).widened(width.max(32)), "<<", &places).truncated(width)
            }
            BinaryOp::LogicalShiftRight => Code::infix(&self.unsigned(value), ">>", &places),
            _ => {
                let places = fits
                    .map_or(places.clone(), |fits| Code::choice(&fits, &places, &Code::number(width - 1)));
                return Code::infix(&self.code(value, Form::Signed), ">>", &places);
            }
        };
        fits.map_or(shifted.clone(), |fits| {
            Code::choice(&fits, &shifted, &Code::constant(0, Form::Unsigned, width))
        })
    }

    /// With the results that SMT-LIB gives where C has none.
    fn division(&mut self, op: BinaryOp, left: &Term, right: &Term) -> Code {
        let width = left.width();
        let is_signed = matches!(op, BinaryOp::SignedDivide | BinaryOp::SignedRemainder);
        let is_quotient = matches!(op, BinaryOp::SignedDivide | BinaryOp::UnsignedDivide);
        let form = if is_signed { Form::Signed } else { Form::Unsigned };
        let is_safe = right.as_u128().is_some_and(|bits| bits != 0 && !(is_signed && bits == ones(width)));
        if !is_safe {
            self.name(left);
            self.name(right);
        }
        let (dividend, divisor) = (self.code(left, form), self.code(right, form));
        let mut result = Code::infix(&dividend, if is_quotient { "/" } else { "%" }, &divisor);
        if is_safe {
            return result;
        }
        let constant = |bits| Code::constant(bits, form, width);
        let mut by_zero = if is_quotient { constant(ones(width)) } else { dividend.clone() };
        if is_signed {
            let negated =
                Code::infix(&Code::constant(0, Form::Unsigned, width.max(32)), "-", &self.unsigned(left));
            let by_minus_one =
                if is_quotient { negated.truncated(width).into_form(form) } else { constant(0) };
            result = Code::choice(
                &Code::comparison(&divisor, "==", &constant(ones(width))),
                &by_minus_one,
                &result,
            );
        }
        if is_signed && is_quotient {
            by_zero = Code::choice(&Code::comparison(&dividend, "<", &constant(0)), &constant(1), &by_zero);
        }
        Code::choice(&Code::comparison(&divisor, "==", &constant(0)), &by_zero, &result)
    }

    fn compare(&self, op: CompareOp, left: &Term, right: &Term) -> Code {
        let shared = Some(self.common_form(&[left, right]))
            .filter(|&form| form == Form::Signed)
            .unwrap_or(Form::Unsigned);
        let (form, operator, opposite) = match op {
            CompareOp::Equal => (shared, "==", "!="),
            CompareOp::NotEqual => (shared, "!=", "=="),
            CompareOp::UnsignedLess => (Form::Unsigned, "<", ">="),
            CompareOp::UnsignedLessOrEqual => (Form::Unsigned, "<=", ">"),
            CompareOp::SignedLess => (Form::Signed, "<", ">="),
            CompareOp::SignedLessOrEqual => (Form::Signed, "<=", ">"),
        };
        let (left, right) = (self.code(left, form), self.code(right, form));
        Code {
            opposite: Some(Code::infix(&left, opposite, &right).text),
            ..Code::comparison(&left, operator, &right)
        }
    }

    /// With the left operand at the top of its C type, the result leaves that type just when it leaves the width.
    fn overflow(&self, op: OverflowOp, left: &Term, right: &Term) -> Code {
        let is_signed =
            matches!(op, OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply);
        let (form, width) = (if is_signed { Form::Signed } else { Form::Unsigned }, left.width());
        let raised = |term: &Term| match carrier(width) - width {
            0 => self.code(term, form),
            spare => Code::infix(&self.unsigned(term).widened(carrier(width)), "<<", &Code::number(spare))
                .into_form(form),
        };
        let (name, right) = match op.operation() {
            BinaryOp::Add => ("add", raised(right)),
            BinaryOp::Subtract => ("sub", raised(right)),
            _ => ("mul", self.code(right, form)),
        };
        let call = format!(
            "__builtin_{name}_overflow({}, {}, &({}){{0}})",
            raised(left).text,
            right.text,
            type_name(form, width)
        );
        Code::atom(call, Form::Unsigned, 1)
    }

    fn unary(&mut self, op: UnaryOp, value: &Term) -> Code {
        self.name(value);
        let (width, value) = (value.width(), self.unsigned(value));
        let (whole, wide) = (value.operand(), value.widened(width.max(32)).operand());
        let halves = [format!("(uint64_t){whole}"), format!("(uint64_t)({whole} >> 64)")];
        let [low, high] = &halves;
        let text = match op {
            UnaryOp::CountOnes if width <= 64 => format!("__builtin_popcountll({whole})"),
            UnaryOp::CountOnes => format!("__builtin_popcountll({low}) + __builtin_popcountll({high})"),
            UnaryOp::LeadingZeros if width <= 64 => {
                format!("{whole} ? __builtin_clzll({whole}) - {} : {width}", 64 - width)
            }
            UnaryOp::LeadingZeros => {
                format!(
                    "({high} ? __builtin_clzll({high}) : {low} ? 64 + __builtin_clzll({low}) : 128) - {}",
                    128 - width
                )
            }
            UnaryOp::TrailingZeros if width <= 64 => format!("{whole} ? __builtin_ctzll({whole}) : {width}"),
            UnaryOp::TrailingZeros => {
                format!("{low} ? __builtin_ctzll({low}) : {high} ? 64 + __builtin_ctzll({high}) : {width}")
            }
            UnaryOp::SwapBytes if matches!(width, 16 | 32 | 64) => format!("__builtin_bswap{width}({whole})"),
            UnaryOp::SwapBytes | UnaryOp::ReverseBits => {
                let unit = if op == UnaryOp::SwapBytes { 8 } else { 1 };
                let moved = |at: u32| format!("(({wide} >> {at}) & {}) << {}", ones(unit), width - unit - at);
                (0..width).step_by(unit as usize).map(moved).collect::<Vec<_>>().join(" | ")
            }
        };
        Code::cast(
            &type_name(Form::Unsigned, width),
            &Code::loose(text, Form::Unsigned, width),
            Form::Unsigned,
            width,
        )
    }

    fn lookup(&mut self, table: &Table, index: &Term) -> Code {
        let (width, entries) = (table.width(), table.entries());
        if !self.tables.contains_key(table) {
            let name = self.fresh_name();
            self.statements
                .push(format!("static const uint{}_t {name}[] = {{", width.next_power_of_two().max(8)));
            let row = |entries: &[u64]| {
                entries.iter().fold("   ".to_owned(), |row, entry| format!("{row} {entry:#x},"))
            };
            self.statements.extend(entries.chunks(ENTRIES_PER_LINE).map(row).chain(["};".into()]));
            self.tables.insert(table.clone(), name);
        }
        let mut position = self.unsigned(index);
        if index.bounds().max >= entries.len() as u64 {
            self.name(index);
            let (index, last) = (self.unsigned(index), Code::number(entries.len() - 1));
            position = Code::choice(&Code::comparison(&index, "<", &last), &index, &last);
        }
        Code::atom(format!("{}[{}]", self.tables[table], position.text), Form::Unsigned, width)
    }
}

fn not(value: Code) -> Code {
    match (value.width, &value.opposite) {
        (1, Some(opposite)) => Code { text: opposite.clone(), opposite: Some(value.text), ..value },
        (1, None) => Code {
            binding: Binding::Comparison,
            ..Code::atom(format!("!{}", value.operand()), Form::Unsigned, 1)
        },
        (width, _) => {
            Code::atom(format!("~{}", value.widened(width.max(32)).operand()), Form::Unsigned, width.max(32))
                .truncated(width)
        }
    }
}
