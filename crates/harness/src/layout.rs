//! The scalars inside a value.

use everypath_ir::{Program, Shape, Type, TypeId, VariadicAbi};

pub(crate) const MOST_BYTES: u64 = 1 << 20;
pub(crate) const DEEPEST_NESTING: u32 = 32;

#[derive(Clone)]
pub struct Scalar {
    /// What follows the object's name to reach it, such as `.points[2].x`.
    pub path: String,
    pub bit_offset: u64,
    /// Without padding.
    pub width: u32,
    pub type_id: TypeId,
    pub is_bit_field: bool,
    pub is_in_union: bool,
}

/// In order of declaration, with every member of a union.
pub fn scalars(types: &Program, of: TypeId) -> Vec<Scalar> {
    let mut found = Vec::new();
    collect(types, Scalar::whole(types, of), &mut found);
    found
}

fn collect(types: &Program, part: Scalar, found: &mut Vec<Scalar>) {
    match part.described(types).shape {
        Shape::Array { element, length } => {
            let stride = 8 * types.types[element.0 as usize].size;
            for index in 0..length.filter(|_| stride > 0).unwrap_or(0) {
                collect(types, part.inner(types, element, &format!("[{index}]"), index * stride), found);
            }
        }
        Shape::Structure { .. } | Shape::Union { .. } => {
            part.members(types).into_iter().for_each(|member| collect(types, member, found));
        }
        _ => found.push(part),
    }
}

impl Scalar {
    /// The start of a walk, which may be of any type.
    pub(crate) fn whole(types: &Program, of: TypeId) -> Self {
        let Type { name, size, shape } = &types.types[of.0 as usize];
        let is_extended = matches!(shape, Shape::Float)
            && (*size == 12
                || *size == 16 && types.target.variadic == VariadicAbi::X86_64 && !name.contains("128"));
        let width = if is_extended { 80 } else { 8 * *size as u32 };
        Self {
            path: String::new(),
            bit_offset: 0,
            width,
            type_id: of,
            is_bit_field: false,
            is_in_union: false,
        }
    }

    pub fn described<'a>(&self, types: &'a Program) -> &'a Type {
        &types.types[self.type_id.0 as usize]
    }

    pub(crate) fn inner(&self, types: &Program, of: TypeId, step: &str, bit_offset: u64) -> Self {
        let (path, bit_offset) = (format!("{}{step}", self.path), self.bit_offset + bit_offset);
        Self { path, bit_offset, is_in_union: self.is_in_union, ..Self::whole(types, of) }
    }

    pub(crate) fn members(&self, types: &Program) -> Vec<Self> {
        let shape = &self.described(types).shape;
        let (Shape::Structure { fields } | Shape::Union { fields }) = shape else { return Vec::new() };
        let named = fields.iter().filter(|field| field.bit_width.is_none() || !field.name.is_empty());
        let members = named.map(|field| {
            let step = if field.name.is_empty() { String::new() } else { format!(".{}", field.name) };
            let member = self.inner(types, field.type_id, &step, field.bit_offset);
            Self {
                width: field.bit_width.unwrap_or(member.width),
                is_bit_field: field.bit_width.is_some(),
                is_in_union: self.is_in_union || matches!(shape, Shape::Union { .. }),
                ..member
            }
        });
        members.collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pointers {
    Refused,
    Allowed,
}

/// The first part of a type that is not plain data, and what is the matter with it.
pub(crate) fn obstacle(types: &Program, of: TypeId, pointers: Pointers) -> Option<(String, String)> {
    let mut waiting = vec![(Scalar::whole(types, of), 0)];
    while let Some((part, depth)) = waiting.pop() {
        let Type { name, size, shape } = part.described(types);
        let inside = match *shape {
            _ if depth > DEEPEST_NESTING => Err(format!("is nested over {DEEPEST_NESTING} deep")),
            Shape::Pointer { .. } if pointers == Pointers::Refused || part.is_in_union => {
                Err("is a pointer inside other data, so its target is not known".into())
            }
            Shape::Array { length: None, .. } => Err("is an array of unknown length".into()),
            Shape::Array { element, .. } => Ok(vec![part.inner(types, element, "[0]", 0)]),
            _ if *size == 0 || matches!(shape, Shape::Opaque) => {
                Err(format!("is of type `{name}`, whose values are not known"))
            }
            _ => Ok(part.members(types)),
        };
        match inside {
            Ok(parts) => waiting.extend(parts.into_iter().rev().map(|part| (part, depth + 1))),
            Err(problem) => return Some((part.path, problem)),
        }
    }
    None
}

/// For each byte, its bits that are not padding. It is cut to its shortest repeating part.
pub(crate) fn mask(types: &Program, of: TypeId) -> Vec<u8> {
    let mut mask = vec![0u8; types.types[of.0 as usize].size as usize];
    for scalar in scalars(types, of) {
        for bit in scalar.bit_offset..scalar.bit_offset + u64::from(scalar.width) {
            mask[(bit / 8) as usize] |= 1 << (bit % 8);
        }
    }
    let repeats =
        |period: &usize| mask.len().is_multiple_of(*period) && mask[*period..] == mask[..mask.len() - period];
    mask.truncate((1..mask.len()).find(repeats).unwrap_or(mask.len()));
    mask
}

/// Whether the same bytes are the same values in both types. Names do not count.
pub(crate) fn are_alike(sides: [(&Program, TypeId); 2]) -> bool {
    let [first, second] = sides.map(|(types, of)| {
        let outline =
            |scalar: Scalar| (scalar.bit_offset, scalar.width, kind(&scalar.described(types).shape));
        (types.types[of.0 as usize].size, scalars(types, of).into_iter().map(outline).collect::<Vec<_>>())
    });
    first == second
}

#[derive(PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Boolean,
    Float,
    Enumeration(Vec<i64>),
    Other,
}

fn kind(shape: &Shape) -> Kind {
    match shape {
        Shape::Signed | Shape::SignedChar => Kind::Signed,
        Shape::Unsigned | Shape::UnsignedChar => Kind::Unsigned,
        Shape::Boolean => Kind::Boolean,
        Shape::Float => Kind::Float,
        Shape::Enumeration { values } => Kind::Enumeration(distinct(values)),
        _ => Kind::Other,
    }
}

pub(crate) fn distinct(values: &[(String, i64)]) -> Vec<i64> {
    let mut numbers: Vec<_> = values.iter().map(|(_, value)| *value).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
