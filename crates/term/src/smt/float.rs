//! The text of float operations.
//!
//! SMT-LIB has one NaN and leaves out-of-range conversions open, so both are spelt out here to match the
//! evaluator bit for bit.

use std::fmt::Write;

use everypath_arith::{FloatFormat, FloatOp, FloatRelation, Rounding};

use super::{Writer, extract, from_bits, literal};
use crate::{Node, Term};

pub(super) fn takes_floats(op: FloatOp) -> bool {
    !matches!(op, FloatOp::FromSigned(_) | FloatOp::FromUnsigned(_))
}

pub(super) fn gives_float(op: FloatOp) -> bool {
    !matches!(op, FloatOp::Compare(_) | FloatOp::ToSigned(_) | FloatOp::ToUnsigned(_))
}

/// Whether the operand is the result of a float operation, in the format that its user reads.
pub(super) fn is_float_operand_of(operand: &Term, user: &Term) -> bool {
    matches!((operand.node(), user.node()), (Node::Float(op, ..), Node::Float(..)) if gives_float(op))
}

impl Writer<'_> {
    /// Gives no text for a float whose bits are not needed.
    pub(super) fn float_operation(
        &mut self,
        term: &Term,
        op: FloatOp,
        format: FloatFormat,
        operands: &[Term],
        needs_bits: bool,
    ) -> Option<String> {
        let operand =
            |operand| if takes_floats(op) { self.float(format, operand) } else { self.bits(operand) };
        let values: Vec<String> = operands.iter().map(operand).collect();
        let result_format = match op {
            FloatOp::Compare(relation) => return Some(comparison(relation, &values[0], &values[1])),
            FloatOp::ToSigned(_) | FloatOp::ToUnsigned(_) => {
                return Some(self.integer_part(op, format, &values[0]));
            }
            FloatOp::Convert(target) => target,
            _ => format,
        };
        let result = self.define(&float_sort(result_format), arithmetic(op, result_format, &values));
        self.floats.insert(term.id(), result.clone());
        needs_bits.then(|| match op {
            FloatOp::Minimum | FloatOp::Maximum => {
                format!(
                    "(ite {} {} {})",
                    takes_second(op, &values),
                    self.bits(&operands[1]),
                    self.bits(&operands[0])
                )
            }
            FloatOp::FromSigned(_) | FloatOp::FromUnsigned(_) => self.bits_of_number(format, &result),
            _ => {
                let nan = match op {
                    FloatOp::Convert(target) => self.converted_nan(format, target, &operands[0]),
                    _ => self.propagated_nan(format, operands, &values),
                };
                format!("(ite (fp.isNaN {result}) {nan} {})", self.bits_of_number(result_format, &result))
            }
        })
    }

    fn float(&mut self, format: FloatFormat, term: &Term) -> String {
        if let Some(text) = self.floats.get(&term.id()) {
            return text.clone();
        }
        let bits = self.canonical_bits(format, term);
        let packed = match format {
            FloatFormat::Extended => format!("(concat {} {})", extract(&bits, 64, 16), extract(&bits, 0, 63)),
            _ => bits,
        };
        let name = self.define(&float_sort(format), format!("({} {packed})", to_float(format)));
        self.floats.insert(term.id(), name.clone());
        name
    }

    /// Replaces the encodings that only the x87 has by the values that it takes them for.
    fn canonical_bits(&mut self, format: FloatFormat, term: &Term) -> String {
        let bits = self.named_bits(term);
        if format != FloatFormat::Extended {
            return bits;
        }
        let least_exponent = format!("(= {} (_ bv0 15))", extract(&bits, 64, 15));
        let normal = format!("(ite {least_exponent} (bvor {bits} {}) {bits})", literal(80, 1u128 << 64));
        let denormal = format!("(ite {least_exponent} {bits} {})", literal(80, format.default_nan()));
        self.define_bits(80, format!("(ite (= {} #b1) {normal} {denormal})", extract(&bits, 63, 1)))
    }

    /// SMT-LIB has no function from a float to its bits, so they are declared and then constrained.
    fn bits_of_number(&mut self, format: FloatFormat, value: &str) -> String {
        let (name, width) = (self.fresh_name(), 1 + format.exponent_width() + format.fraction_width());
        let _ = writeln!(self.query.commands, "(declare-fun {name} () (_ BitVec {width}))");
        let _ = writeln!(self.query.commands, "(assert (= ({} {name}) {value}))", to_float(format));
        if format != FloatFormat::Extended {
            return name;
        }
        let integer_bit = format!("(ite (= {} (_ bv0 15)) #b0 #b1)", extract(&name, 63, 15));
        format!("(concat {} (concat {integer_bit} {}))", extract(&name, 63, 16), extract(&name, 0, 63))
    }

    fn propagated_nan(&mut self, format: FloatFormat, operands: &[Term], values: &[String]) -> String {
        let width = format.width();
        let fraction = |bits: &str| extract(bits, 0, format.fraction_width());
        let (mut winner, mut found) = (literal(width, format.default_nan()), "false".to_owned());
        for (operand, value) in operands.iter().zip(values) {
            let bits = self.canonical_bits(format, operand);
            let mut wins = format!("(not {found})");
            if format.prefers_larger_nan() {
                wins = format!("(or {wins} (bvugt {} {}))", fraction(&bits), fraction(&winner));
            }
            winner =
                self.define_bits(width, format!("(ite (and (fp.isNaN {value}) {wins}) {bits} {winner})"));
            found = format!("(or {found} (fp.isNaN {value}))");
        }
        format!("(bvor {winner} {})", literal(width, format.quiet_bit()))
    }

    fn converted_nan(&mut self, format: FloatFormat, target: FloatFormat, operand: &Term) -> String {
        let bits = self.canonical_bits(format, operand);
        let padded = format!("(concat {} (_ bv0 128))", extract(&bits, 0, format.fraction_width()));
        let payload = extract(
            &padded,
            128 + format.fraction_width() - target.fraction_width(),
            target.fraction_width(),
        );
        let exponent_width = target.width() - 1 - target.fraction_width();
        let head = format!(
            "(concat {} (bvnot {}))",
            extract(&bits, format.width() - 1, 1),
            literal(exponent_width, 0)
        );
        format!("(bvor (concat {head} {payload}) {})", literal(target.width(), target.quiet_bit()))
    }

    fn integer_part(&mut self, op: FloatOp, format: FloatFormat, value: &str) -> String {
        let (width, register) = (op.result_width(format), op.register_width(format));
        let fills_register = matches!(op, FloatOp::ToUnsigned(_)) && width == register;
        let power_of_two = |exponent: u32| {
            let bits = format!("(bvshl (_ bv1 130) (_ bv{exponent} 130))");
            format!("((_ to_fp_unsigned {}) RNE {bits})", dimensions(format))
        };
        let magnitude = format!("((_ fp.to_ubv {register}) RTZ (fp.abs {value}))");
        let magnitude = self.define_bits(register, magnitude);
        let indefinite = literal(register, 1u128 << (register - 1));
        let fits = |exponent| format!("(fp.lt (fp.abs {value}) {})", power_of_two(exponent));
        let negative = format!("(ite {} (bvneg {magnitude}) {indefinite})", fits(register - 1));
        let positive =
            format!("(ite {} {magnitude} {indefinite})", fits(register - u32::from(!fills_register)));
        from_bits(width, extract(&format!("(ite (fp.isNegative {value}) {negative} {positive})"), 0, width))
    }
}

fn arithmetic(op: FloatOp, format: FloatFormat, values: &[String]) -> String {
    let all = values.join(" ");
    match op {
        FloatOp::Add => format!("(fp.add RNE {all})"),
        FloatOp::Subtract => format!("(fp.sub RNE {all})"),
        FloatOp::Multiply => format!("(fp.mul RNE {all})"),
        FloatOp::Divide => format!("(fp.div RNE {all})"),
        FloatOp::MultiplyAdd => format!("(fp.fma RNE {all})"),
        FloatOp::SquareRoot => format!("(fp.sqrt RNE {all})"),
        // `fp.rem` rounds the quotient to the nearest integer, where `fmod` truncates it.
        FloatOp::Remainder => format!(
            "(let ((?r (fp.rem (fp.abs {a}) (fp.abs {b})))) \
             (let ((?m (ite (fp.isNegative ?r) (fp.add RNE ?r (fp.abs {b})) ?r))) \
             (ite (fp.isNegative {a}) (fp.neg ?m) ?m)))",
            a = values[0],
            b = values[1],
        ),
        FloatOp::Minimum | FloatOp::Maximum => {
            format!("(ite {} {} {})", takes_second(op, values), values[1], values[0])
        }
        FloatOp::RoundToIntegral(rounding) => format!("(fp.roundToIntegral {} {all})", mode(rounding)),
        FloatOp::FromUnsigned(_) => format!("((_ to_fp_unsigned {}) RNE {all})", dimensions(format)),
        _ => format!("({} RNE {all})", to_float(format)),
    }
}

fn takes_second(op: FloatOp, values: &[String]) -> String {
    let better = if op == FloatOp::Minimum { "fp.lt" } else { "fp.gt" };
    format!("(or (fp.isNaN {a}) ({better} {b} {a}))", a = values[0], b = values[1])
}

fn comparison(relation: FloatRelation, a: &str, b: &str) -> String {
    let outcomes = [
        (FloatRelation::EQUAL, format!("(fp.eq {a} {b})")),
        (FloatRelation::GREATER, format!("(fp.gt {a} {b})")),
        (FloatRelation::LESS, format!("(fp.lt {a} {b})")),
        (FloatRelation::UNORDERED, format!("(or (fp.isNaN {a}) (fp.isNaN {b}))")),
    ];
    let admitted =
        outcomes.into_iter().filter(|(outcome, _)| relation.0 & outcome != 0).map(|(_, text)| text);
    admitted.reduce(|first, second| format!("(or {first} {second})")).unwrap_or("false".to_owned())
}

fn mode(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::Down => "RTN",
        Rounding::Up => "RTP",
        Rounding::TowardZero => "RTZ",
        Rounding::NearestTiesAway => "RNA",
        Rounding::NearestTiesEven => "RNE",
    }
}

fn dimensions(format: FloatFormat) -> String {
    format!("{} {}", format.exponent_width(), format.fraction_width() + 1)
}

fn float_sort(format: FloatFormat) -> String {
    format!("(_ FloatingPoint {})", dimensions(format))
}

fn to_float(format: FloatFormat) -> String {
    format!("(_ to_fp {})", dimensions(format))
}
