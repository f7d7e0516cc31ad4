//! Which of the program's types an input's bytes have.

use everypath_arith::FloatFormat;
use everypath_ir::{Program, Shape, TypeId, VariadicAbi};
use everypath_outcome::{Input, InputSource};

/// Types nest no deeper than this unless the debug information is damaged.
pub(crate) const DEEPEST_TYPE: u32 = 64;

#[derive(Clone, Copy)]
pub(crate) enum InputLayout {
    One(TypeId),
    /// An array with elements of this type.
    Many(TypeId),
    Bytes,
}

impl InputLayout {
    /// An input can be a member or a slice of its object, so this descends to the part that it fills.
    pub(crate) fn of(program: &Program, input: &Input) -> Self {
        let InputSource::Memory { type_id: Some(mut type_id), mut start, mut is_array } = input.source else {
            return Self::Bytes;
        };
        let size = u64::from(input.size);
        for _ in 0..DEEPEST_TYPE {
            let described = &program.types[type_id.0 as usize];
            if start == 0 && size == described.size {
                return Self::One(type_id);
            }
            if is_array && described.size != 0 {
                start %= described.size;
                if start == 0 && size > described.size && size.is_multiple_of(described.size) {
                    return Self::Many(type_id);
                }
                is_array = false;
                continue;
            }
            match &described.shape {
                Shape::Array { element, .. } => (type_id, is_array) = (*element, true),
                Shape::Structure { fields } | Shape::Union { fields } => {
                    let holder = fields.iter().filter(|field| field.bit_width.is_none()).find(|field| {
                        let field_size = program.types[field.type_id.0 as usize].size;
                        let inside = start.checked_sub(field.bit_offset / 8);
                        inside.is_some_and(|inside| field_size == 0 || inside + size <= field_size)
                    });
                    let Some(field) = holder else { break };
                    (type_id, start) = (field.type_id, start - field.bit_offset / 8);
                }
                _ => break,
            }
        }
        Self::Bytes
    }
}

pub(crate) fn float_format(program: &Program, type_name: &str, size: usize) -> Option<FloatFormat> {
    match size {
        _ if type_name.to_lowercase().contains("complex") => None,
        2 => Some(FloatFormat::Half),
        4 => Some(FloatFormat::Single),
        8 => Some(FloatFormat::Double),
        10 | 12 => Some(FloatFormat::Extended),
        16 if program.target.variadic == VariadicAbi::X86_64 && !type_name.contains("128") => {
            Some(FloatFormat::Extended)
        }
        16 => Some(FloatFormat::Quad),
        _ => None,
    }
}
