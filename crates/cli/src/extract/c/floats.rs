//! Operations on floats.

use everypath_arith::{FloatFormat, FloatOp, FloatRelation, Rounding};
use everypath_term::Term;

use super::Printer;
use super::code::{Code, Form, ones, type_name};

impl Printer<'_> {
    pub(super) fn float(&mut self, op: FloatOp, format: FloatFormat, operands: &[Term]) -> Code {
        // Within one expression a compiler may fuse a product with a sum, or keep excess precision.
        let computed = operands.iter().filter(|operand| operand.has_floats());
        computed.for_each(|operand| self.name(operand));
        let form = Form::Float(format);
        let value = |index: usize| self.code(&operands[index], form);
        let converted = |value: Code, to: FloatFormat| {
            Code::cast(&type_name(Form::Float(to), 0), &value, Form::Float(to), to.width())
        };
        let call = |name: &str| {
            let arguments: Vec<_> = (0..operands.len()).map(|index| value(index).text).collect();
            Code::atom(
                format!("__builtin_{name}{}({})", suffix(format), arguments.join(", ")),
                form,
                format.width(),
            )
        };
        match op {
            FloatOp::Add => Code::infix(&value(0), "+", &value(1)),
            FloatOp::Subtract => Code::infix(&value(0), "-", &value(1)),
            FloatOp::Multiply => Code::infix(&value(0), "*", &value(1)),
            FloatOp::Divide => Code::infix(&value(0), "/", &value(1)),
            FloatOp::Remainder => call("fmod"),
            FloatOp::MultiplyAdd => call("fma"),
            FloatOp::SquareRoot => call("sqrt"),
            FloatOp::Minimum => call("fmin"),
            FloatOp::Maximum => call("fmax"),
            FloatOp::RoundToIntegral(Rounding::Down) => call("floor"),
            FloatOp::RoundToIntegral(Rounding::Up) => call("ceil"),
            FloatOp::RoundToIntegral(Rounding::TowardZero) => call("trunc"),
            FloatOp::RoundToIntegral(Rounding::NearestTiesAway) => call("round"),
            FloatOp::RoundToIntegral(Rounding::NearestTiesEven) => call("rint"),
            FloatOp::Compare(relation) => compare(relation, &value(0), &value(1)),
            FloatOp::Convert(to) => converted(value(0), to),
            FloatOp::FromSigned(_) => converted(self.code(&operands[0], Form::Signed), format),
            FloatOp::FromUnsigned(_) => converted(self.code(&operands[0], Form::Unsigned), format),
            FloatOp::ToSigned(width) => {
                self.float_to_integer(op, format, &operands[0], Form::Signed, width.into())
            }
            FloatOp::ToUnsigned(width) => {
                self.float_to_integer(op, format, &operands[0], Form::Unsigned, width.into())
            }
        }
    }

    /// C leaves a value that is out of range undefined, so that gets what an infinity or a NaN gives in the engine.
    fn float_to_integer(
        &mut self,
        op: FloatOp,
        format: FloatFormat,
        operand: &Term,
        form: Form,
        width: u32,
    ) -> Code {
        self.name(operand);
        let value = self.code(operand, Form::Float(format));
        let special = |number: f64| {
            let bits = FloatOp::Convert(format).apply(FloatFormat::Double, [number.to_bits().into(), 0, 0]);
            Code::constant(op.apply(format, [bits, 0, 0]) & ones(width), form, width)
        };
        let (below, end) = match form {
            Form::Signed => {
                (Code::comparison(&value, "<", &Code::number(format!("-0x1p{}", width - 1))), width - 1)
            }
            _ => (Code::comparison(&value, "<=", &Code::number("-1.0")), width),
        };
        let cases = [
            (Code::comparison(&value, "!=", &value), f64::NAN),
            (below, f64::NEG_INFINITY),
            (Code::comparison(&value, ">=", &Code::number(format!("0x1p{end}"))), f64::INFINITY),
        ];
        let inside = Code::cast(&type_name(form, width), &value, form, width);
        cases
            .iter()
            .fold(inside, |rest, (condition, number)| Code::choice(condition, &special(*number), &rest))
    }
}

fn compare(FloatRelation(outcomes): FloatRelation, left: &Code, right: &Code) -> Code {
    const LESS: u8 = FloatRelation::LESS;
    const EQUAL: u8 = FloatRelation::EQUAL;
    const GREATER: u8 = FloatRelation::GREATER;
    let call = |name: &str| Code::atom(format!("{name}({}, {})", left.text, right.text), Form::Unsigned, 1);
    let is_negated = outcomes & FloatRelation::UNORDERED != 0;
    let ordered = if is_negated { !outcomes & (LESS | EQUAL | GREATER) } else { outcomes };
    let holds = match [LESS, EQUAL, GREATER].map(|outcome| ordered & outcome != 0) {
        [true, false, false] => Code::comparison(left, "<", right),
        [true, true, false] => Code::comparison(left, "<=", right),
        [false, true, false] => Code::comparison(left, "==", right),
        [false, true, true] => Code::comparison(left, ">=", right),
        [false, false, true] => Code::comparison(left, ">", right),
        [true, false, true] => call("__builtin_islessgreater"),
        [true, true, true] => Code::comparison(&call("__builtin_isunordered"), "==", &Code::number(0)),
        [false, false, false] => Code::comparison(&call("__builtin_isunordered"), "<", &Code::number(0)),
    };
    if is_negated { Code::loose(format!("!{}", holds.operand()), Form::Unsigned, 1) } else { holds }
}

fn suffix(format: FloatFormat) -> &'static str {
    match format {
        FloatFormat::Half => "f16",
        FloatFormat::Single => "f",
        FloatFormat::Double => "",
        FloatFormat::Extended => "l",
        FloatFormat::Quad => "f128",
    }
}
