//! Inputs as Java writes them.

use everypath_ir::Program;
use everypath_outcome::{Input, InputSource};
use everypath_term::Model;

use crate::Invocation;
use crate::wording::printable;

/// A length is an input of its own, named with this ending. It is -1 for null.
const LENGTH: &str = ".length";

/// The name of each value, and an expression for it.
pub fn values(program: &Program, inputs: &[Input], model: &Model) -> Vec<(String, String)> {
    let describe = |input: &Input| {
        let InputSource::Memory { type_id: Some(type_id), is_array, .. } = input.source else { return None };
        let described = &program.types[type_id.0 as usize];
        let bytes: Vec<_> = (input.offset..input.offset + input.size).map(|at| model.byte(at)).collect();
        let little_endian =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let elements = bytes.chunks(described.size as usize).map(little_endian);
        let value = match (&described.name[..], little_endian(&bytes) as i32) {
            ("String", _) => literal(elements.map(|unit| unit as u16)),
            ("length of a String" | "length of an array", ..0) => "null".into(),
            ("length of a String", 0) => "\"\"".into(),
            ("length of an array", 0) => "{}".into(),
            ("length of a String" | "length of an array", _) => return None,
            (name, _) if is_array => {
                format!("{{{}}}", elements.map(|bits| primitive(name, bits)).collect::<Vec<_>>().join(", "))
            }
            (name, _) => primitive(name, little_endian(&bytes)),
        };
        let name = input.name.strip_suffix(LENGTH).filter(|_| described.name.starts_with("length"));
        Some((printable(name.unwrap_or(&input.name)), value))
    };
    inputs.iter().filter_map(describe).collect()
}

/// What a program gets from outside. The bytes of `System.in` are shown as Latin-1.
pub fn surroundings(invocation: &Invocation) -> Vec<String> {
    let arguments: Vec<_> = (invocation.arguments.iter().skip(1))
        .map(|argument| literal(String::from_utf8_lossy(argument).encode_utf16()))
        .collect();
    let arguments = (!arguments.is_empty()).then(|| format!("args = {{{}}}", arguments.join(", ")));
    let stdin = invocation.stdin.as_ref().map(|bytes| literal(bytes.iter().copied().map(u16::from)));
    arguments.into_iter().chain(stdin.map(|text| format!("System.in = {text}"))).collect()
}

fn literal(units: impl Iterator<Item = u16>) -> String {
    format!("\"{}\"", units.map(|unit| escaped(unit, '"')).collect::<String>())
}

fn primitive(name: &str, bits: u64) -> String {
    let float = |class: &str, suffix: &str, value: f64, digits: String| match value {
        _ if value.is_nan() => format!("{class}.NaN"),
        f64::INFINITY => format!("{class}.POSITIVE_INFINITY"),
        f64::NEG_INFINITY => format!("{class}.NEGATIVE_INFINITY"),
        _ => digits + suffix,
    };
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match name {
        "boolean" => (bits & 1 == 1).to_string(),
        "byte" => (bits as i8).to_string(),
        "char" => format!("'{}'", escaped(bits as u16, '\'')),
        "short" => (bits as i16).to_string(),
        "int" => (bits as i32).to_string(),
        "float" => float("Float", "f", single.into(), format!("{single:?}")),
        "double" => float("Double", "", double, format!("{double:?}")),
        _ => format!("{}L", bits as i64),
    }
}

pub fn escaped(unit: u16, quote: char) -> String {
    match char::from_u32(unit.into()) {
        Some('\n') => "\\n".into(),
        Some('\r') => "\\r".into(),
        Some('\t') => "\\t".into(),
        Some(special) if special == quote || special == '\\' => format!("\\{special}"),
        Some(plain @ ' '..='~') => plain.into(),
        _ => format!("\\u{unit:04x}"),
    }
}
