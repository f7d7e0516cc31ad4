//! What the program calls each bit of its input: `a[2]`, `p.x`.

use everypath_arith::FloatFormat;
use everypath_ir::{Field, Program, Shape, TypeId};
use everypath_outcome::{Input, InputSource};
use rustc_hash::FxHashMap;

use super::expression::Sign;
use crate::input_layout::{DEEPEST_TYPE, InputLayout, float_format};
use crate::wording::printable;

pub(super) struct InputNames<'a> {
    program: &'a Program,
    /// In the order of their offsets.
    inputs: Vec<(&'a Input, String)>,
}

/// A number or a pointer inside an input.
pub(super) struct Scalar {
    pub name: String,
    pub first_bit: u64,
    pub width: u32,
    pub kind: ScalarKind,
    pub declared: Option<TypeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScalarKind {
    Integer(Sign),
    Float(FloatFormat),
}

impl<'a> InputNames<'a> {
    pub fn new(program: &'a Program, inputs: &'a [Input]) -> Self {
        let mut uses = FxHashMap::<&str, u32>::default();
        let mut name = |input: &'a Input| {
            let name = input.reading.as_ref().map_or(&input.name, |reading| &reading.place);
            match *uses.entry(name).and_modify(|n| *n += 1).or_insert(1) {
                1 => printable(name),
                number => format!("{}_{number}", printable(name)),
            }
        };
        let mut inputs: Vec<_> = inputs.iter().map(|input| (input, name(input))).collect();
        inputs.sort_by_key(|(input, _)| input.offset);
        Self { program, inputs }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.inputs.iter().any(|(_, taken)| taken == name)
    }

    /// The scalar that holds a bit of the model, or else the byte.
    pub fn scalar_at(&self, bit: u64) -> Scalar {
        let byte = |name: String| Scalar {
            name,
            first_bit: bit / 8 * 8,
            width: 8,
            kind: ScalarKind::Integer(Sign::Unsigned),
            declared: None,
        };
        let before =
            &self.inputs[..self.inputs.partition_point(|(input, _)| u64::from(input.offset) <= bit / 8)];
        let Some((input, name)) = before.last() else { return byte(format!("input[{}]", bit / 8)) };
        let start = 8 * u64::from(input.offset);
        let whole =
            |kind, width| Scalar { name: name.clone(), first_bit: start, width, kind, declared: None };
        let scalar = match input.source {
            InputSource::Signed => Some(whole(ScalarKind::Integer(Sign::Signed), 8 * input.size)),
            InputSource::Unsigned => Some(whole(ScalarKind::Integer(Sign::Unsigned), 8 * input.size)),
            InputSource::Boolean => Some(whole(ScalarKind::Integer(Sign::Unsigned), 1)),
            InputSource::AllocationFails(number) => Some(Scalar {
                name: format!("allocation_{}_fails", u64::from(number) + 1),
                ..whole(ScalarKind::Integer(Sign::Unsigned), 1)
            }),
            InputSource::Choice => None,
            InputSource::Float => float_format(self.program, "", input.size as usize)
                .map(|format| whole(ScalarKind::Float(format), format.width())),
            InputSource::Memory { .. } => match InputLayout::of(self.program, input) {
                InputLayout::One(type_id) => self.descend(name.clone(), type_id, start, bit),
                InputLayout::Many(element) => self
                    .element(name, element, start, bit)
                    .and_then(|(name, start)| self.descend(name, element, start, bit)),
                // Without debug information, the size is the best hint.
                InputLayout::Bytes if matches!(input.size, 1 | 2 | 4 | 8) => {
                    Some(whole(ScalarKind::Integer(Sign::Signed), 8 * input.size))
                }
                InputLayout::Bytes => return byte(format!("{name}[{}]", (bit - start) / 8)),
            },
        };
        scalar
            .filter(|scalar| bit < scalar.first_bit + u64::from(scalar.width))
            .unwrap_or_else(|| byte(format!("((unsigned char *)&{name})[{}]", (bit - start) / 8)))
    }

    fn element(&self, name: &str, element: TypeId, start: u64, bit: u64) -> Option<(String, u64)> {
        let element_bits = 8 * self.program.types[element.0 as usize].size;
        let index = (bit - start).checked_div(element_bits)?;
        Some((format!("{name}[{index}]"), start + index * element_bits))
    }

    fn descend(&self, mut name: String, mut type_id: TypeId, mut start: u64, bit: u64) -> Option<Scalar> {
        let mut bit_width = None;
        for _ in 0..DEEPEST_TYPE {
            let described = &self.program.types[type_id.0 as usize];
            let kind = match &described.shape {
                Shape::Array { element, .. } => {
                    (name, start) = self.element(&name, *element, start, bit)?;
                    type_id = *element;
                    continue;
                }
                Shape::Structure { fields } | Shape::Union { fields } => {
                    let field = fields.iter().find(|field| self.holds(field, bit - start))?;
                    if !field.name.is_empty() {
                        name = format!("{name}.{}", printable(&field.name));
                    }
                    (type_id, start, bit_width) = (field.type_id, start + field.bit_offset, field.bit_width);
                    continue;
                }
                Shape::Signed | Shape::SignedChar => ScalarKind::Integer(Sign::Signed),
                Shape::Enumeration { values } if values.iter().any(|(_, value)| *value < 0) => {
                    ScalarKind::Integer(Sign::Signed)
                }
                Shape::Float => {
                    ScalarKind::Float(float_format(self.program, &described.name, described.size as usize)?)
                }
                Shape::Variants { .. } | Shape::Vector { .. } | Shape::Opaque => return None,
                _ => ScalarKind::Integer(Sign::Unsigned),
            };
            let width = match kind {
                ScalarKind::Float(format) => format.width(),
                ScalarKind::Integer(_) => bit_width.or(u32::try_from(8 * described.size).ok())?,
            };
            return Some(Scalar { name, first_bit: start, width, kind, declared: Some(type_id) });
        }
        None
    }

    fn holds(&self, field: &Field, bit: u64) -> bool {
        let width = field.bit_width.map_or(8 * self.program.types[field.type_id.0 as usize].size, u64::from);
        bit.checked_sub(field.bit_offset).is_some_and(|inside| inside < width)
    }
}
