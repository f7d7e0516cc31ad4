//! A type of C, as far as Rust code must know it to read and write a value.

use everypath_ir::{Shape, TypeId};

use super::types::Integer;
use crate::Subject;

pub struct Layout {
    pub name: String,
    pub bytes: u64,
    pub kind: Kind,
}

pub enum Kind {
    Integer(Integer),
    /// Its sign says nothing about the values that are meant.
    Character,
    Boolean,
    Float,
    Array(Box<Layout>, u64),
    /// Each member with its offset.
    Structure(Vec<(u64, Layout)>),
    Other,
}

impl Layout {
    pub fn of(subject: &Subject, id: TypeId) -> Self {
        let of = subject.type_of(id);
        let integer = |is_signed| Kind::Integer(Integer::new(is_signed, of.size));
        let kind = match &of.shape {
            Shape::SignedChar | Shape::UnsignedChar if crate::shape::is_character(of) => Kind::Character,
            Shape::Signed | Shape::SignedChar if of.size.is_power_of_two() => integer(true),
            Shape::Unsigned | Shape::UnsignedChar if of.size.is_power_of_two() => integer(false),
            Shape::Enumeration { values } => integer(values.iter().any(|(_, value)| *value < 0)),
            Shape::Boolean => Kind::Boolean,
            Shape::Float => Kind::Float,
            Shape::Array { element, length: Some(length) } => {
                Kind::Array(Self::of(subject, *element).into(), *length)
            }
            Shape::Structure { fields } if fields.iter().all(|field| field.bit_width.is_none()) => {
                Kind::Structure(
                    fields
                        .iter()
                        .map(|field| (field.bit_offset / 8, Self::of(subject, field.type_id)))
                        .collect(),
                )
            }
            _ => Kind::Other,
        };
        Self { name: of.name.clone(), bytes: of.size, kind }
    }

    /// `None` for a type that is no pointer.
    pub fn of_target(subject: &Subject, id: TypeId) -> Option<Self> {
        let Shape::Pointer { pointee } = subject.type_of(id).shape else { return None };
        let void = || Self { name: "void".into(), bytes: 1, kind: Kind::Character };
        Some(pointee.map_or_else(void, |pointee| Self::of(subject, pointee)))
    }
}
