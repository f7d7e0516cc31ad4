//! The types, constants and functions that a condition may name.

use everypath_arith::{FloatFormat, FloatOp, FloatRelation, Rounding, UnaryOp};
use everypath_term::Term;

use super::value::{Type, Value};

pub const TYPE_WORDS: [&str; 9] =
    ["signed", "unsigned", "char", "short", "int", "long", "__int128", "float", "double"];

pub fn named_type(words: &[&str]) -> Type {
    let has = |word| words.contains(&word);
    let width = match () {
        () if has("float") => return Type::Float(FloatFormat::Single),
        () if has("double") && has("long") => return Type::Float(FloatFormat::Extended),
        () if has("double") => return Type::Float(FloatFormat::Double),
        () if has("char") => 8,
        () if has("short") => 16,
        () if has("long") => 64,
        () if has("__int128") => 128,
        () => 32,
    };
    Type::Integer { width, is_signed: !has("unsigned") }
}

pub fn constant(name: &str) -> Option<Value> {
    let single = |number| Value::of_double(number).cast(Type::Float(FloatFormat::Single));
    Some(match name {
        "true" => Value::of_integer(1),
        "false" => Value::of_integer(0),
        "INT_MIN" => Value::of_integer(i32::MIN.into()),
        "INT_MAX" => Value::of_integer(i32::MAX.into()),
        "LLONG_MIN" => Value::of_integer(i64::MIN),
        "LLONG_MAX" => Value::of_integer(i64::MAX),
        "INFINITY" => single(f64::INFINITY),
        "NAN" => single(f64::NAN),
        _ => return None,
    })
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let related = |left: &Value, right, outcomes| Some(Value::of_truth(&left.related(right, outcomes)));
    match (name, arguments) {
        ("isnan", [only]) => related(only, only, FloatRelation::UNORDERED),
        ("isunordered", [left, right]) => related(left, right, FloatRelation::UNORDERED),
        ("islessgreater", [left, right]) => {
            related(left, right, FloatRelation::LESS | FloatRelation::GREATER)
        }
        ("abs" | "labs" | "llabs", [only]) => {
            Some(only.infix("<", &Value::of_integer(0))?.choice(&only.prefix("-")?, only))
        }
        ("bits_of", [only]) => {
            Some(Value::new(only.term.clone(), Type::Integer { width: only.term.width(), is_signed: false }))
        }
        _ => on_bits(name, arguments)
            .or_else(|| on_floats(name, FloatFormat::Double, arguments))
            .or_else(|| on_floats(name.strip_suffix('f')?, FloatFormat::Single, arguments))
            .or_else(|| on_floats(name.strip_suffix('l')?, FloatFormat::Extended, arguments)),
    }
}

/// Such as `popcount32`.
fn on_bits(name: &str, arguments: &[Value]) -> Option<Value> {
    let stem = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let op = match stem {
        "popcount" => UnaryOp::CountOnes,
        "clz" => UnaryOp::LeadingZeros,
        "ctz" => UnaryOp::TrailingZeros,
        "bswap" => UnaryOp::SwapBytes,
        "bitreverse" => UnaryOp::ReverseBits,
        _ => return None,
    };
    let width = name[stem.len()..].parse().ok().filter(|width| matches!(width, 8 | 16 | 32 | 64))?;
    let ([only], kind) = (arguments, Type::Integer { width, is_signed: false }) else { return None };
    Some(Value::new(Term::unary(op, &only.bits_as(kind)), kind))
}

fn on_floats(name: &str, format: FloatFormat, arguments: &[Value]) -> Option<Value> {
    let kind = Type::Float(format);
    let op = match (name, arguments) {
        ("fabs", [only]) => {
            let only = only.cast(kind);
            return Some(Value { term: only.term.and(&only.sign_bit().inverted()), kind });
        }
        ("fmod", _) => FloatOp::Remainder,
        ("fma", _) => FloatOp::MultiplyAdd,
        ("sqrt", _) => FloatOp::SquareRoot,
        ("fmin", _) => FloatOp::Minimum,
        ("fmax", _) => FloatOp::Maximum,
        ("floor", _) => FloatOp::RoundToIntegral(Rounding::Down),
        ("ceil", _) => FloatOp::RoundToIntegral(Rounding::Up),
        ("trunc", _) => FloatOp::RoundToIntegral(Rounding::TowardZero),
        ("round", _) => FloatOp::RoundToIntegral(Rounding::NearestTiesAway),
        ("rint", _) => FloatOp::RoundToIntegral(Rounding::NearestTiesEven),
        _ => return None,
    };
    let operands: Vec<_> = arguments.iter().map(|argument| argument.bits_as(kind)).collect();
    (operands.len() == op.arity()).then(|| Value { term: Term::float(op, format, &operands), kind })
}
