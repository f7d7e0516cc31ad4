//! Text for comparisons and logic.

use everypath_arith::{BinaryOp, CompareOp, FloatOp};
use everypath_term::{Node, Term};

use super::expression::{Code, IntegerType, Sign};
use super::{CPrinter, integers, is_signed};

impl CPrinter<'_> {
    /// `None` for a term that is better written as a number.
    pub(super) fn condition(&mut self, term: &Term) -> Option<Code> {
        if term.width() != 1 {
            return None;
        }
        let (is_negated, plain) =
            if let Node::Not(inner) = term.node() { (true, inner) } else { (false, term) };
        let either = |holds, negated| if is_negated { negated } else { holds };
        Some(match plain.node() {
            _ if is_negated && self.needs_name(plain) => {
                Code::prefix("!", &self.read(plain, Sign::Unsigned).code)
            }
            Node::Compare(op, left, right) => self.comparison(op, is_negated, left, right),
            Node::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let [left, right] = [left, right].map(|operand| {
                    self.read(&if is_negated { operand.inverted() } else { operand.clone() }, Sign::Unsigned)
                        .code
                });
                Code::infix(
                    &left,
                    if op == BinaryOp::And { either("&&", "||") } else { either("||", "&&") },
                    &right,
                )
            }
            Node::Binary(BinaryOp::Xor, left, right) => {
                self.comparison(CompareOp::NotEqual, is_negated, left, right)
            }
            Node::Float(FloatOp::Compare(relation), format, [left, right]) => self.float_comparison(
                if is_negated { !relation.0 } else { relation.0 },
                format,
                [left, right],
            ),
            _ if is_negated => Code::prefix("!", &self.read(plain, Sign::Unsigned).code),
            Node::Overflow(op, left, right) => {
                let sign = if is_signed(op) { Sign::Signed } else { Sign::Unsigned };
                let type_name = Code::atom(self.type_name(IntegerType { bits: left.width(), sign }));
                let is_swapped = op.operation() != BinaryOp::Subtract && reads_better_swapped(left, right);
                let (left, right) = if is_swapped { (right, left) } else { (left, right) };
                let (_, [left, right]) = self.exact_pair(left, right, Some(sign));
                let operation = Code::infix(&left.code, integers::operator(op.operation()), &right.code);
                Code::call("overflows", &[type_name, operation])
            }
            _ => return None,
        })
    }

    fn comparison(&mut self, op: CompareOp, is_negated: bool, left: &Term, right: &Term) -> Code {
        const OPERATORS: [&str; 6] = ["==", "!=", "<", ">=", "<=", ">"];
        let (sign, plain) = match op {
            CompareOp::Equal => (None, 0),
            CompareOp::NotEqual => (None, 1),
            CompareOp::UnsignedLess => (Some(Sign::Unsigned), 2),
            CompareOp::UnsignedLessOrEqual => (Some(Sign::Unsigned), 4),
            CompareOp::SignedLess => (Some(Sign::Signed), 2),
            CompareOp::SignedLessOrEqual => (Some(Sign::Signed), 4),
        };
        let operator = OPERATORS[plain ^ usize::from(is_negated)];
        if sign.is_none()
            && let Some(code) = self.equality_by_parts(left, operator, right)
        {
            return code;
        }
        let (_, [first, second]) = self.exact_pair(left, right, sign);
        if reads_better_swapped(left, right) {
            Code::infix(&second.code, mirrored(operator), &first.code)
        } else {
            Code::infix(&first.code, operator, &second.code)
        }
    }

    /// Compares several neighbouring scalars with a constant one by one: `s[0] == 'o' && s[1] == 'k'`.
    fn equality_by_parts(&mut self, inputs: &Term, operator: &str, constant: &Term) -> Option<Code> {
        let Node::Input { offset, .. } = inputs.node() else { return None };
        let (first_bit, mut done, mut parts) = (8 * u64::from(offset), 0, Vec::new());
        while done < inputs.width() {
            let scalar = self.inputs.scalar_at(first_bit + u64::from(done));
            let rest = (scalar.first_bit + u64::from(scalar.width) - first_bit) as u32 - done;
            parts.push((done, rest.min(inputs.width() - done)));
            done += rest;
        }
        if parts.len() == 1 || !constant.is_constant() {
            return None;
        }
        let equalities = parts.into_iter().map(|(low, width)| {
            let (_, [part, value]) =
                self.exact_pair(&inputs.extract(low, width), &constant.extract(low, width), None);
            Code::infix(&part.code, operator, &value.code)
        });
        equalities.reduce(|all, next| Code::infix(&all, if operator == "==" { "&&" } else { "||" }, &next))
    }
}

/// Constants go last, and inputs in the order in which the program asked for them.
pub(super) fn reads_better_swapped(left: &Term, right: &Term) -> bool {
    let input = |mut term: &Term| loop {
        match term.node() {
            Node::Input { offset, .. } => break Some(offset),
            Node::ZeroExtend(inner) | Node::SignExtend(inner) => term = inner,
            _ => break None,
        }
    };
    input(left).zip(input(right)).map_or(left.is_constant(), |(left, right)| left > right)
}

pub(super) fn mirrored(operator: &str) -> &str {
    match operator {
        "<" => ">",
        ">" => "<",
        "<=" => ">=",
        ">=" => "<=",
        symmetric => symmetric,
    }
}
