//! One input on one line, as C initialisers: `a = {3, 1}; name = "ab"; n = 2`. What it leaves out is zero.

use everypath_arith::FloatFormat;
use everypath_artifacts::string_literal;
use everypath_artifacts::wording::printable;
use everypath_term::{Model, Term};

use crate::condition::{Type, Value, parse_constant};
use crate::scalars::{NamedInput, Scalar, Scalars};
use crate::tokens::{Token, tokens, unquoted};

pub fn print(scalars: &Scalars, model: &Model) -> String {
    let initialiser = |input: &NamedInput| {
        let parts = parts(input);
        let mut values: Vec<_> = parts.iter().map(|part| (model.evaluate(&part.term()), *part)).collect();
        while values.len() > 1 && values.last().is_some_and(|(bits, _)| bits.is_zero()) {
            values.pop();
        }
        if parts.len() > 1 && parts.iter().all(|part| part.is_character) {
            let bytes: Vec<_> = values.iter().map(|(bits, _)| bits.as_u64().unwrap_or(0) as u8).collect();
            return string_literal(if bytes == [0] { &[] } else { &bytes });
        }
        let numbers: Vec<_> = values.into_iter().map(|(bits, part)| number(bits, part.declared)).collect();
        if parts.len() == 1 { numbers.concat() } else { format!("{{{}}}", numbers.join(", ")) }
    };
    let lines =
        scalars.inputs.iter().map(|input| format!("{} = {}", printable(&input.name), initialiser(input)));
    lines.collect::<Vec<_>>().join("; ")
}

fn number(bits: Term, declared: Type) -> String {
    let Type::Integer { is_signed, .. } = declared else {
        let double = Value::new(bits, declared).bits_as(Type::Float(FloatFormat::Double));
        let double = f64::from_bits(double.as_u64().unwrap_or(0));
        let sign = if double.is_sign_negative() { "-" } else { "" };
        return match declared {
            _ if double.is_nan() => format!("{sign}NAN"),
            _ if double.is_infinite() => format!("{sign}INFINITY"),
            Type::Float(FloatFormat::Single) => format!("{:?}", double as f32),
            _ => format!("{double:?}"),
        };
    };
    match is_signed {
        true => (bits.sign_extend(128).as_u128().unwrap_or(0) as i128).to_string(),
        false => bits.as_u128().unwrap_or(0).to_string(),
    }
}

/// `None` if the line is malformed. Bytes outside the named inputs are those of `rest`.
pub fn parse(line: &str, scalars: &Scalars, rest: &Model) -> Option<Model> {
    let mut bytes = rest.bytes().to_vec();
    for input in &scalars.inputs {
        let (start, end) = (input.offset as usize, (input.offset + input.size) as usize);
        bytes.resize(bytes.len().max(end), 0);
        bytes[start..end].fill(0);
    }
    let mut depth = 0;
    let ends_assignment = |token: &Token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        token.text == ";" || token.text == "," && depth == 0
    };
    for assignment in tokens(line).split(ends_assignment).filter(|assignment| !assignment.is_empty()) {
        let (name, initialiser) = assignment.split_at(assignment.iter().position(|token| token.text == "=")?);
        let name: String = name.iter().map(|token| token.text).collect();
        let parts = match scalars.inputs.iter().find(|input| input.name.replace(' ', "") == name) {
            Some(input) => parts(input),
            None => vec![scalars.all().find(|scalar| scalar.name == name)?],
        };
        let values = values(&initialiser[1..], scalars).filter(|values| values.len() <= parts.len())?;
        for (part, value) in parts.iter().zip(values) {
            let bits = value.bits_as(part.declared).as_u128()?;
            for index in 0..part.declared.width() {
                let at = part.first_bit + u64::from(index);
                let byte = bytes.get_mut((at / 8) as usize)?;
                *byte = *byte & !(1 << (at % 8)) | ((bits >> index & 1) as u8) << (at % 8);
            }
        }
    }
    Some(Model::from_bytes(bytes))
}

fn values(initialiser: &[Token], scalars: &Scalars) -> Option<Vec<Value>> {
    let count = |brace| initialiser.iter().filter(|token| token.text == brace).count();
    if initialiser.is_empty() || count("{") != count("}") {
        return None;
    }
    let mut values = Vec::new();
    for element in initialiser.split(|token| matches!(token.text, "{" | "}" | ",")) {
        match element {
            [] => {}
            [text] if text.text.starts_with('"') => values
                .extend(unquoted(text.text, '"')?.into_iter().map(|byte| Value::of_integer(byte.into()))),
            _ => values.push(parse_constant(element, scalars)?),
        }
    }
    Some(values)
}

/// The members of a union overlap, and the first stands for them all.
fn parts(input: &NamedInput) -> Vec<&Scalar> {
    let mut end = 0;
    let is_new = |scalar: &&Scalar| {
        let is_new = scalar.first_bit >= end;
        if is_new {
            end = scalar.first_bit + u64::from(scalar.declared.width());
        }
        is_new
    };
    input.scalars.iter().filter(is_new).collect()
}
