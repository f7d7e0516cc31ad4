//! Which integer among some parameters or members is the length of which array.

use everypath_ir::{Program, Shape, Type, TypeId};
use everypath_llvm::Usage;

use super::names;

/// A parameter or a member, before it has a recipe.
pub(super) struct Sibling {
    pub name: String,
    pub type_id: TypeId,
    pub is_bit_field: bool,
    /// Only a parameter has one.
    pub usage: Option<Usage>,
    /// As declared, outermost first.
    pub bounds: Vec<String>,
}

pub(super) struct Siblings<'a> {
    pub types: &'a Program,
    pub all: &'a [Sibling],
    /// The integers that may be lengths.
    pub numbers: Vec<usize>,
    /// The pointers and arrays that may have one.
    pub arrays: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pairing {
    pub length: Option<usize>,
    pub capacity: Option<usize>,
    /// The length of each row.
    pub columns: Option<usize>,
}

impl Siblings<'_> {
    pub fn pair(&self, array: usize) -> Pairing {
        let name = |index: usize| self.all[index].name.as_str();
        let is_claimed =
            |number| self.arrays.iter().any(|&any| names::names_length_of(name(number), name(any)));
        let mut own: Vec<_> = self.nearest_first(array);
        let free: Vec<_> = own.iter().copied().filter(|&number| !is_claimed(number)).collect();
        own.retain(|&number| names::names_length_of(name(number), name(array)));
        let (element, is_member) = (self.element(array), self.all[array].usage.is_none());
        let has_rows =
            element.is_some_and(|of| matches!(of.shape, Shape::Pointer { .. } | Shape::Array { .. }));
        let matching =
            |test: &dyn Fn(&str) -> bool| free.iter().copied().filter(|&number| test(name(number))).collect();
        let mut found: Vec<usize> = own;
        if self.takes_general_length(array) {
            // Beside a right end, `l` is a left one.
            let is_end = |text: &str| {
                text == "l" && self.all.iter().any(|other| ["r", "h"].contains(&&other.name[..]))
            };
            let rows: Vec<usize> = matching(&|text| names::counts_rows(text) && (has_rows || text == "V"));
            let general: Vec<usize> = matching(&|text| {
                (names::is_general_length(text) || names::is_capacity(text)) && !is_end(text)
            });
            found.extend(
                general.into_iter().chain(rows).filter(|&number| !names::counts_columns(name(number))),
            );
            if has_rows {
                found.sort_unstable();
                found.dedup();
            }
            let next = Some(array + 1).filter(|next| found.is_empty() && free.contains(next));
            found.extend(next.filter(|&next| self.is_size(next) && !names::is_position(name(next))));
        }
        if element.is_none() {
            found.retain(|&number| is_member || self.is_size(number) && !self.is_size(number + 1));
        }
        let mut pairing = Pairing { length: found.first().copied(), ..Pairing::default() };
        // Beside a count, `size` is the room.
        let capacity = found.iter().copied().find(|&number| names::is_capacity(name(number))).or_else(|| {
            let has_count = is_member && found.iter().any(|&number| names::is_count(name(number)));
            found.iter().copied().find(|&number| has_count && name(number).to_lowercase() == "size")
        });
        if capacity.is_some() {
            pairing.length = found.iter().copied().find(|&number| Some(number) != capacity);
            pairing.capacity = capacity;
        }
        if has_rows {
            let named: Vec<usize> = matching(&names::counts_columns);
            let is_other = |number: &usize| ![pairing.length, pairing.capacity].contains(&Some(*number));
            pairing.columns = named.into_iter().chain(found).find(is_other);
        }
        pairing
    }

    /// Those after the array, and then those before it.
    fn nearest_first(&self, array: usize) -> Vec<usize> {
        let mut numbers = self.numbers.clone();
        numbers.sort_by_key(|&number| (number < array, number.abs_diff(array)));
        // In `f(int n, int *a, int m, int *b)` each length comes first.
        if self.numbers.first().zip(self.arrays.first()).is_some_and(|(number, first)| number + 1 == *first) {
            numbers.sort_by_key(|&number| number + 1 != array);
        }
        numbers
    }

    /// A string or a lone value stands beside a `size` that is not its own more often than an array does.
    fn takes_general_length(&self, array: usize) -> bool {
        let (sibling, element) = (&self.all[array], self.element(array));
        let is_text = element.is_none_or(is_character);
        let is_record = element.is_some_and(|of| matches!(of.shape, Shape::Structure { .. }));
        match sibling.usage {
            Some(usage) if is_text => {
                let is_beside = |&number: &usize| number.abs_diff(array) == 1;
                !usage.is_string && (self.numbers.iter().any(is_beside) || self.arrays.len() == 1)
            }
            Some(usage) if is_record => usage.is_indexed || usage.least_elements > 1,
            Some(usage) => usage.is_indexed || usage.least_elements > 0 || self.is_followed_by_length(array),
            None if is_text || is_record => {
                let is_inline = matches!(self.type_of(array).shape, Shape::Array { .. });
                names::is_buffer(&sibling.name)
                    || is_record && sibling.name.ends_with('s')
                    || self.arrays.len() == 1 && !(is_text && is_inline)
            }
            None => true,
        }
    }

    fn is_followed_by_length(&self, array: usize) -> bool {
        let is_lone_value = names::measured(&self.all[array].name).is_some();
        !is_lone_value
            && self.numbers.contains(&(array + 1))
            && names::is_general_length(&self.all[array + 1].name)
    }

    fn is_size(&self, index: usize) -> bool {
        index < self.all.len() && unqualified(&self.type_of(index).name) == "size_t"
    }

    fn type_of(&self, index: usize) -> &Type {
        &self.types.types[self.all[index].type_id.0 as usize]
    }

    /// `None` for `void`.
    fn element(&self, array: usize) -> Option<&Type> {
        match self.type_of(array).shape {
            Shape::Pointer { pointee: Some(element) } | Shape::Array { element, .. } => {
                Some(&self.types.types[element.0 as usize])
            }
            _ => None,
        }
    }
}

pub(crate) fn unqualified(name: &str) -> String {
    let words = name.split(' ').filter(|word| !["const", "volatile", "_Atomic"].contains(word));
    words.collect::<Vec<_>>().join(" ")
}

/// `uint8_t` and `unsigned char` mostly hold numbers.
pub(crate) fn is_character(of: &Type) -> bool {
    let name = unqualified(&of.name);
    matches!(of.shape, Shape::SignedChar | Shape::UnsignedChar)
        && name.ends_with("char")
        && !name.contains("signed")
}

pub(crate) fn is_integer(of: &Type) -> bool {
    matches!(of.shape, Shape::Signed | Shape::Unsigned | Shape::SignedChar | Shape::UnsignedChar)
        && of.size <= 8
}
