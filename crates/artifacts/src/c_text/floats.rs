//! Text for the operations on floats.

use everypath_arith::{BinaryOp, FloatFormat, FloatOp, FloatRelation, Rounding};
use everypath_term::{Node, Term};

use super::CPrinter;
use super::conditions::{mirrored, reads_better_swapped};
use super::expression::{Code, Integer, IntegerType, Sign};
use super::names::ScalarKind;
use crate::literals;

impl CPrinter<'_> {
    /// The float whose bits the term is.
    pub(super) fn float_operation(&mut self, term: &Term, format: FloatFormat) -> Code {
        let sign_bit = 1 << (format.width() - 1);
        if let Some(bits) = term.as_u128() {
            return Code::atom(literals::float(format, bits));
        }
        match term.node() {
            Node::Float(op, from, operands) if result_format(term).is_some() => {
                return self.arithmetic(op, from, operands);
            }
            Node::Input { offset, .. } => {
                let scalar = self.inputs.scalar_at(8 * u64::from(offset));
                if scalar.kind == ScalarKind::Float(format) && scalar.first_bit == 8 * u64::from(offset) {
                    return Code::atom(scalar.name);
                }
            }
            Node::Binary(BinaryOp::Xor, value, mask) if mask.as_u128() == Some(sign_bit) => {
                return Code::prefix("-", &self.float(value, format));
            }
            Node::Binary(BinaryOp::And, value, mask) if mask.as_u128() == Some(sign_bit - 1) => {
                return Code::call(&function_name("fabs", format), &[self.float(value, format)]);
            }
            Node::Ite(condition, then, otherwise) => {
                let condition = self.read(condition, Sign::Unsigned).code;
                return Code::choice(&condition, &self.float(then, format), &self.float(otherwise, format));
            }
            _ => {}
        }
        from_bits(&self.read(term, Sign::Unsigned), format)
    }

    fn arithmetic(&mut self, op: FloatOp, format: FloatFormat, operands: &[Term]) -> Code {
        let cast = |to, code: &Code| Code::prefix(&format!("({})", type_name(to)), code);
        let name = match op {
            FloatOp::FromSigned(_) => return cast(format, &self.read(&operands[0], Sign::Signed).code),
            FloatOp::FromUnsigned(_) => return cast(format, &self.read(&operands[0], Sign::Unsigned).code),
            FloatOp::Convert(to) => return cast(to, &self.float(&operands[0], format)),
            FloatOp::Add => "+",
            FloatOp::Subtract => "-",
            FloatOp::Multiply => "*",
            FloatOp::Divide => "/",
            FloatOp::Remainder => "fmod",
            FloatOp::MultiplyAdd => "fma",
            FloatOp::SquareRoot => "sqrt",
            FloatOp::Minimum => "fmin",
            FloatOp::Maximum => "fmax",
            FloatOp::RoundToIntegral(Rounding::Down) => "floor",
            FloatOp::RoundToIntegral(Rounding::Up) => "ceil",
            FloatOp::RoundToIntegral(Rounding::TowardZero) => "trunc",
            FloatOp::RoundToIntegral(Rounding::NearestTiesAway) => "round",
            FloatOp::RoundToIntegral(Rounding::NearestTiesEven) => "rint",
            FloatOp::Compare(_) | FloatOp::ToSigned(_) | FloatOp::ToUnsigned(_) => {
                unreachable!("the result is no float")
            }
        };
        let operands: Vec<_> = operands.iter().map(|operand| self.float(operand, format)).collect();
        match operands.as_slice() {
            [left, right] if name.len() == 1 => Code::infix(left, name, right),
            _ => Code::call(&function_name(name, format), &operands),
        }
    }

    /// For a float operation that is no comparison.
    pub(super) fn float_as_integer(&mut self, term: &Term) -> Integer {
        let Node::Float(op, format, operands) = term.node() else { unreachable!("the caller matched it") };
        if let Some(result) = result_format(term) {
            return bits_of(self.arithmetic(op, format, operands), result);
        }
        let sign = if matches!(op, FloatOp::ToSigned(_)) { Sign::Signed } else { Sign::Unsigned };
        let cast = format!("({})", self.type_name(IntegerType::holding(term.width(), sign)));
        Integer::exact(Code::prefix(&cast, &self.float(&operands[0], format)), term.width(), sign)
    }

    /// `outcomes` is a set as in `FloatRelation`.
    pub(super) fn float_comparison(
        &mut self,
        outcomes: u8,
        format: FloatFormat,
        operands: [&Term; 2],
    ) -> Code {
        const LESS: u8 = FloatRelation::LESS;
        const EQUAL: u8 = FloatRelation::EQUAL;
        const GREATER: u8 = FloatRelation::GREATER;
        let [left, right] = operands.map(|operand| self.float(operand, format));
        let is_negated = outcomes & FloatRelation::UNORDERED != 0;
        let ordered = (if is_negated { !outcomes } else { outcomes }) & (LESS | EQUAL | GREATER);
        let compare = |operator| match reads_better_swapped(operands[0], operands[1]) {
            true => Code::infix(&right, mirrored(operator), &left),
            false => Code::infix(&left, operator, &right),
        };
        let code = match (ordered & LESS != 0, ordered & EQUAL != 0, ordered & GREATER != 0) {
            (false, true, false) => return compare(if is_negated { "!=" } else { "==" }),
            (true, true, true) if is_negated => return Code::call("isunordered", &[left, right]),
            (true, true, true) => Code::prefix("!", &Code::call("isunordered", &[left, right])),
            (true, false, true) => Code::call("islessgreater", &[left, right]),
            (true, equal, false) => compare(if equal { "<=" } else { "<" }),
            (false, equal, true) => compare(if equal { ">=" } else { ">" }),
            (false, false, false) => Code::atom("0".into()),
        };
        if is_negated { Code::prefix("!", &code) } else { code }
    }
}

/// The format of a term that is an operation with a float result.
pub(super) fn result_format(term: &Term) -> Option<FloatFormat> {
    match term.node() {
        Node::Float(FloatOp::Compare(_) | FloatOp::ToSigned(_) | FloatOp::ToUnsigned(_), ..) => None,
        Node::Float(FloatOp::Convert(format), ..) | Node::Float(_, format, _) => Some(format),
        _ => None,
    }
}

pub(super) fn bits_of(float: Code, format: FloatFormat) -> Integer {
    Integer::exact(Code::call("bits_of", &[float]), format.width(), Sign::Unsigned)
}

pub(super) fn from_bits(bits: &Integer, format: FloatFormat) -> Code {
    Code::call("from_bits", &[Code::atom(type_name(format).into()), bits.code.clone()])
}

pub(super) fn type_name(format: FloatFormat) -> &'static str {
    match format {
        FloatFormat::Half => "_Float16",
        FloatFormat::Single => "float",
        FloatFormat::Double => "double",
        FloatFormat::Extended => "long double",
        FloatFormat::Quad => "_Float128",
    }
}

fn function_name(stem: &str, format: FloatFormat) -> String {
    let suffix = match format {
        FloatFormat::Half => "f16",
        FloatFormat::Single => "f",
        FloatFormat::Double => "",
        FloatFormat::Extended => "l",
        FloatFormat::Quad => "f128",
    };
    format!("{stem}{suffix}")
}
