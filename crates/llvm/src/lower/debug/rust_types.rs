//! Where Rust's types differ from C's.

use everypath_ir::{Program, Shape, Variant};

use super::{DebugInfo, tag};
use crate::binding::Metadata;

impl DebugInfo {
    /// `None` for a type that C has too.
    pub(super) fn rust_shape(&mut self, program: &mut Program, node: Metadata) -> Option<Shape> {
        let module = self.module;
        if node.tag() != tag::STRUCTURE {
            return None;
        }
        if let Some(part) = node.elements(module).into_iter().find(|part| part.tag() == tag::VARIANT_PART) {
            let tag = part.discriminator(module).and_then(|member| self.field(program, member));
            let bytes =
                tag.as_ref().map_or(16, |tag| program.types[tag.type_id.0 as usize].size.clamp(1, 16));
            let variant = |member: Metadata| {
                Some(Variant {
                    tag: member
                        .discriminant(module)
                        .map(|value| value as u128 & (u128::MAX >> (128 - 8 * bytes))),
                    type_id: self.type_id(program, member.base_type(module)?),
                })
            };
            return Some(Shape::Variants {
                tag,
                variants: part.elements(module).into_iter().filter_map(variant).collect(),
            });
        }
        let name = node.type_name();
        if !(name.starts_with("Vec<") || name.starts_with("VecDeque<"))
            || !name.ends_with("alloc::alloc::Global>")
        {
            return None;
        }
        let element = self.type_id(program, node.first_type_argument(module)?);
        Some(Shape::Vector { element, fields: self.fields(program, node) })
    }

    pub(super) fn rust_name(&self, node: Metadata, depth: usize) -> String {
        match (node.tag(), node.base_type(self.module)) {
            (tag::ARRAY, Some(element)) if depth > 0 => {
                let length =
                    node.elements(self.module).first().and_then(|range| range.range_length(self.module));
                format!("[{}; {}]", self.rust_name(element, depth - 1), length.unwrap_or(0))
            }
            _ => without_paths(&node.type_name().replace(", alloc::alloc::Global>", ">")),
        }
    }
}

/// Makes `Option<String>` of `Option<alloc::string::String>`.
fn without_paths(name: &str) -> String {
    let mut pieces: Vec<_> = name.split("::").collect();
    let last = pieces.pop();
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_{}#".contains(letter);
    pieces.into_iter().map(|piece| piece.trim_end_matches(is_in_word)).chain(last).collect()
}
