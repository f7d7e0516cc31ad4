//! Inputs by name and type: `a = {3, -1, 7}`.

use everypath_ir::{Field, Program, Shape, Type, TypeId};
use everypath_outcome::{Input, InputSource};
use everypath_term::Model;

use crate::input_layout::{DEEPEST_TYPE, InputLayout, float_format};
use crate::ktest::{KTest, input_bytes};
use crate::literals;
use crate::wording::printable;

/// A longer run of zeros at the end of an array is left out, as an initialiser may.
const LONGEST_ZERO_TAIL: usize = 16;

/// A line for each input, or in Rust for each value, and for each allocation that fails.
pub fn describe_inputs(program: &Program, inputs: &[Input], model: &Model) -> Vec<String> {
    if program.language == everypath_ir::Language::Java {
        let values = crate::java_text::values(program, inputs, model);
        return values.into_iter().map(|(name, value)| format!("{name} = {value}")).collect();
    }
    let printer = Printer { program, pointer: &|_| None };
    let describe = |input: &Input| {
        if let Some(reading) = &input.reading {
            return reading.value.as_ref().map(|value| printable(&format!("{} = {value}", input.name)));
        }
        let bytes = input_bytes(input, model);
        let value = match input.source {
            InputSource::AllocationFails(number) => {
                return (bytes[0] & 1 == 1).then(|| format!("allocation {} fails", u64::from(number) + 1));
            }
            InputSource::Choice => return None,
            InputSource::Signed => integer(&Shape::Signed, &bytes),
            InputSource::Unsigned => integer(&Shape::Unsigned, &bytes),
            InputSource::Boolean => (bytes[0] & 1 == 1).to_string(),
            InputSource::Float => float(program, "", &bytes),
            InputSource::Memory { .. } => match InputLayout::of(program, input) {
                InputLayout::One(type_id) => printer.value(type_id, &bytes, 0),
                InputLayout::Many(element) => printer.array(element, &bytes, 0),
                InputLayout::Bytes => untyped(&bytes),
            },
        };
        Some(format!("{} = {value}", printable(&input.name)))
    };
    inputs.iter().filter_map(describe).collect()
}

/// One value of a type, or with `is_array` as many as the bytes hold. `pointer` may name what a pointer's bits mean.
pub fn describe_value(
    program: &Program,
    type_id: TypeId,
    is_array: bool,
    bytes: &[u8],
    pointer: &dyn Fn(u128) -> Option<String>,
) -> String {
    let printer = Printer { program, pointer };
    if is_array { printer.array(type_id, bytes, 0) } else { printer.value(type_id, bytes, 0) }
}

/// A line for each object of a test whose program is unknown.
pub fn describe_objects(test: &KTest) -> Vec<String> {
    let name = |name| printable(&String::from_utf8_lossy(name));
    test.objects.iter().map(|object| format!("{} = {}", name(&object.name), untyped(&object.bytes))).collect()
}

fn untyped(bytes: &[u8]) -> String {
    let text = literals::string(bytes);
    match bytes.len() {
        1 | 2 | 4 | 8 => format!("{} (bytes {text})", integer(&Shape::Signed, bytes)),
        _ => text,
    }
}

struct Printer<'a> {
    program: &'a Program,
    pointer: &'a dyn Fn(u128) -> Option<String>,
}

impl Printer<'_> {
    fn type_of(&self, id: TypeId) -> &Type {
        &self.program.types[id.0 as usize]
    }

    fn value(&self, type_id: TypeId, bytes: &[u8], depth: u32) -> String {
        let described = self.type_of(type_id);
        match &described.shape {
            _ if depth > DEEPEST_TYPE => literals::string(bytes),
            Shape::Array { element, .. } => self.array(*element, bytes, depth),
            Shape::Structure { fields } | Shape::Union { fields } => {
                let members: Vec<_> = fields.iter().filter_map(|f| self.member(f, bytes, depth)).collect();
                format!("{{{}}}", members.join(", "))
            }
            Shape::Float => float(self.program, &described.name, bytes),
            Shape::SignedChar | Shape::UnsignedChar if is_character(described) && bytes.len() == 1 => {
                literals::character(bytes[0])
            }
            shape @ Shape::Pointer { .. } => {
                (self.pointer)(literals::unsigned(bytes)).unwrap_or_else(|| integer(shape, bytes))
            }
            shape => integer(shape, bytes),
        }
    }

    fn array(&self, element: TypeId, bytes: &[u8], depth: u32) -> String {
        let described = self.type_of(element);
        let size = described.size as usize;
        if size == 0 || !bytes.len().is_multiple_of(size) {
            return literals::string(bytes);
        }
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last / size + 1);
        let is_byte = size == 1 && matches!(described.shape, Shape::SignedChar | Shape::UnsignedChar);
        let reads_as_text = used > 0 && bytes[..used].iter().all(|&byte| literals::is_text_byte(byte));
        if is_byte && (is_character(described) || reads_as_text) {
            return literals::string(&bytes[..used]);
        }
        let count = bytes.len() / size;
        let shown = if count - used > LONGEST_ZERO_TAIL { used + 1 } else { count };
        let values: Vec<_> =
            bytes.chunks(size).take(shown).map(|chunk| self.value(element, chunk, depth + 1)).collect();
        let rest = if shown < count { format!(" /* and {} more zeros */", count - shown) } else { "".into() };
        format!("{{{}{rest}}}", values.join(", "))
    }

    fn member(&self, field: &Field, bytes: &[u8], depth: u32) -> Option<String> {
        let described = self.type_of(field.type_id);
        let rest = bytes.get((field.bit_offset / 8) as usize..)?;
        let value = match field.bit_width {
            Some(width @ 1..=120) if !field.name.is_empty() => {
                let skipped = (field.bit_offset % 8) as u32;
                let holder = rest.get(..(skipped + width).div_ceil(8) as usize)?;
                number(&described.shape, width, literals::unsigned(holder) >> skipped & ((1 << width) - 1))
            }
            Some(_) => return None,
            None if described.size == 0 => return None,
            None => self.value(field.type_id, rest.get(..described.size as usize)?, depth + 1),
        };
        Some(if field.name.is_empty() { value } else { format!(".{} = {value}", printable(&field.name)) })
    }
}

/// `uint8_t` and `unsigned char` mostly hold numbers.
pub(crate) fn is_character(described: &Type) -> bool {
    described.name.split(' ').filter(|word| !["const", "volatile"].contains(word)).eq(["char"])
}

fn float(program: &Program, type_name: &str, bytes: &[u8]) -> String {
    let format = float_format(program, type_name, bytes.len());
    format
        .map_or_else(|| literals::string(bytes), |format| literals::float(format, literals::unsigned(bytes)))
}

fn integer(shape: &Shape, bytes: &[u8]) -> String {
    if !(1..=16).contains(&bytes.len()) || matches!(shape, Shape::Opaque) {
        return literals::string(bytes);
    }
    number(shape, 8 * bytes.len() as u32, literals::unsigned(bytes))
}

pub(crate) fn number(shape: &Shape, width: u32, bits: u128) -> String {
    let signed = literals::signed(width, bits);
    match shape {
        Shape::Signed | Shape::SignedChar => signed.to_string(),
        Shape::Boolean if bits <= 1 => (bits == 1).to_string(),
        Shape::Pointer { .. } if bits == 0 => "NULL".into(),
        Shape::Pointer { .. } => format!("{bits:#x}"),
        Shape::Enumeration { values } => {
            let is_it = |value: i64| i128::from(value) == signed || i128::from(value) == bits as i128;
            match values.iter().find(|(_, value)| is_it(*value)) {
                Some((name, _)) => printable(name),
                None if values.iter().any(|(_, value)| *value < 0) => signed.to_string(),
                None => bits.to_string(),
            }
        }
        _ => bits.to_string(),
    }
}
