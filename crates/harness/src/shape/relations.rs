//! The parameters or members whose values follow from their siblings: lengths, positions and back links.

use everypath_ir::{Shape, TypeId};

use super::infer::{Inference, Problem, Slot};
use super::pairing::{Pairing, Siblings, is_character};
use super::{Extent, Recipe, SIBLING, bounds, names};
use crate::Error;

impl Inference<'_> {
    /// Finds how long an array is, and gives the integers that say so their recipes.
    pub(super) fn measure(
        &mut self,
        siblings: &Siblings,
        array: usize,
        labels: &[String],
        slot: &mut Slot,
        recipes: &mut [Option<Recipe>],
    ) -> Result<(), Problem> {
        let (all, most) = (siblings.all, self.most_elements());
        let number = |name: &str| siblings.numbers.iter().copied().find(|&number| all[number].name == name);
        let shape = &self.type_of(all[array].type_id).shape;
        if matches!(shape, Shape::Pointer { .. }) {
            slot.extent = self.choice(&self.choices.sizes, &slot.name).cloned();
        }
        let mut pairing =
            if siblings.arrays.contains(&array) { siblings.pair(array) } else { Pairing::default() };
        let mut set = |inference: &mut Self, index: usize, mut recipe: Recipe| {
            // A length may also bound an array member.
            if let Recipe::Length { most, .. } = &mut recipe
                && let Some(Recipe::AtMost(room)) =
                    recipes[index].take_if(|old| matches!(old, Recipe::AtMost(_)))
                && let (Ok(room), Ok(wanted)) = (room.parse::<u64>(), most.parse::<u64>())
            {
                *most = room.min(wanted).to_string();
            }
            if recipes[index].is_none() {
                inference.assume(match &recipe {
                    Recipe::Length { least, most } if most.starts_with(SIBLING) => {
                        format!("{} is from {least} to `{most}`", labels[index])
                    }
                    Recipe::Length { least, most } if least.to_string() == *most => {
                        format!("{} is {most}", labels[index])
                    }
                    Recipe::Length { least, most } => {
                        format!("{} is from {least} to {most} (--max-elements)", labels[index])
                    }
                    Recipe::AtMost(most) => format!("{} is from 0 to {most}", labels[index]),
                    _ => String::new(),
                });
                recipes[index] = Some(recipe);
            }
            format!("{SIBLING}{}", all[index].name)
        };
        let up_to = |least: u64, most: u64| Recipe::Length { least, most: most.max(least).to_string() };

        // A bound that names a parameter makes it a length. C wants the bound of a variable-length array above zero.
        for (dimension, bound) in all[array].bounds.iter().enumerate().filter(|(_, bound)| !bound.is_empty())
        {
            let tokens = bounds::tokens(bound).map(|token| match number(token) {
                Some(index) => set(self, index, up_to(1, most)),
                None => token.into(),
            });
            let expression = tokens.collect::<Vec<_>>().join(" ");
            let tight = [("( ", "("), (" )", ")"), (" [ ", "["), (" ]", "]")];
            let expression = tight.iter().fold(expression, |text, (wide, tight)| text.replace(wide, tight));
            slot.dimensions.resize(dimension, String::new());
            slot.dimensions.push(expression);
        }
        let declared = slot.dimensions.first().filter(|bound| !bound.is_empty()).cloned();
        let is_inner = |index: &usize| slot.dimensions.contains(&format!("{SIBLING}{}", all[*index].name));
        pairing.columns = pairing.columns.filter(|index| !is_inner(index));
        let fixed = match (&slot.extent, shape) {
            (Some(Extent::Counted(length)), _) => {
                let unknown = || Error::UnknownLength { name: slot.name.clone(), length: length.clone() };
                let length = number(length).ok_or_else(|| Problem::Refused(unknown()))?;
                pairing = Pairing { length: Some(length), capacity: None, ..pairing };
                None
            }
            (Some(Extent::Elements(count)), _) => Some(*count),
            (Some(Extent::String), _) => return Ok(()),
            (None, Shape::Array { length: None | Some(0), .. }) => Some(most),
            (None, Shape::Array { length: Some(length), .. }) => {
                let lengths = pairing.length.into_iter().chain(pairing.capacity);
                lengths.for_each(|index| {
                    slot.count = Some(set(self, index, Recipe::AtMost(length.to_string())))
                });
                return Ok(());
            }
            (None, _) if declared.is_some() => {
                // Each row has room for the lengths that are tried.
                let constant = declared.clone().filter(|bound| !bound.contains(SIBLING));
                for (index, bound) in
                    pairing.length.into_iter().chain(pairing.columns).zip(constant.iter().cycle())
                {
                    let most = match bound.parse::<u64>() {
                        Ok(bound) => bound.min(most).to_string(),
                        Err(_) => format!("(({bound}) < {most} ? ({bound}) : {most})"),
                    };
                    set(self, index, Recipe::Length { least: 0, most });
                }
                slot.count = declared;
                return Ok(());
            }
            (None, _) => None,
        };
        let outer = pairing.capacity.or(pairing.length);
        let least = u64::from(pairing.capacity.is_some());
        slot.count = outer
            .map(|index| set(self, index, fixed.map_or(up_to(least, most), |count| up_to(count, count))));
        if let Some((length, capacity)) = pairing.length.zip(slot.count.clone()) {
            set(self, length, Recipe::Length { least: 0, most: capacity });
        }
        slot.count = fixed.map(|count| count.to_string()).or(slot.count.take());
        slot.columns = pairing.columns.map(|index| set(self, index, up_to(0, most)));
        Ok(())
    }

    /// Where nothing gives the length of an array, the positions in it are all that a function can go by.
    pub(super) fn bound_positions(
        &mut self,
        siblings: &Siblings,
        slots: &[Slot],
        labels: &[String],
        recipes: &mut [Option<Recipe>],
    ) {
        let last = |&array: &usize| {
            let (slot, of) = (&slots[array], self.type_of(siblings.all[array].type_id));
            let count = match (&of.shape, slot.usage) {
                (Shape::Array { length: Some(length @ 1..), .. }, _) => length.to_string(),
                (Shape::Pointer { .. }, None) => slot.count.clone()?,
                (Shape::Pointer { pointee: Some(target) }, Some(usage)) if usage.is_indexed => {
                    match (&slot.count, &slot.extent) {
                        (Some(count), _) if !count.contains(SIBLING) => count.clone(),
                        (None, None) if !is_character(self.type_of(*target)) => {
                            self.most_elements().to_string()
                        }
                        _ => return None,
                    }
                }
                _ => return None,
            };
            let is_text =
                matches!(of.shape, Shape::Array { element, .. } if is_character(self.type_of(element)));
            let last = count
                .parse::<u64>()
                .map_or(format!("{count} - (({count}) > 0)"), |count| count.saturating_sub(1).to_string());
            (!is_text || names::is_buffer(&slot.name)).then_some((slot.label.clone(), last))
        };
        let Some((array, last)) = siblings.arrays.iter().find_map(last) else { return };
        for &number in &siblings.numbers {
            if recipes[number].is_none() && names::is_position(&siblings.all[number].name) {
                self.assume(format!("{} is a position in {array}, from 0 to {last}", labels[number]));
                recipes[number] = Some(Recipe::AtMost(last.clone()));
            }
        }
    }

    /// Gives back links, the last link of a chain, and the count of its nodes the values that the other links imply.
    pub(super) fn connect_links(
        &mut self,
        siblings: &Siblings,
        holder: TypeId,
        labels: &[String],
        recipes: &mut [Option<Recipe>],
    ) {
        let all = siblings.all;
        let links: Vec<_> =
            (0..all.len()).filter_map(|index| Some((index, self.linked(all[index].type_id)?))).collect();
        let mut forward = Vec::<(usize, TypeId)>::new();
        for &(index, node) in &links {
            let name = &all[index].name;
            let first = forward.iter().find(|(_, other)| self.is_same_structure(node, *other));
            let is_own = self.is_same_structure(node, holder);
            let has_others = links.len() > 1 || !siblings.arrays.is_empty();
            if recipes[index].is_some() {
                continue;
            } else if is_own && has_others && names::is_back_link(name) {
                self.assume(format!("{} points back to the node that leads to it", labels[index]));
                recipes[index] = Some(Recipe::Owner);
            } else if let Some((&(first, _), next)) =
                first.zip(self.next_link(node)).filter(|_| !is_own && names::is_last_link(name))
            {
                self.assume(format!("{} points to the last node of `{}`", labels[index], all[first].name));
                recipes[index] = Some(Recipe::Last { first: all[first].name.clone(), next });
            } else {
                forward.push((index, node));
            }
        }
        self.is_wide |= forward.len() > 2;
        let is_count = |&&number: &&usize| {
            let name = &all[number].name;
            recipes[number].is_none() && names::is_general_length(name) && !names::is_capacity(name)
        };
        let count =
            siblings.numbers.iter().find(is_count).filter(|_| forward.len() == 1 && !self.is_node(holder));
        if let Some(&count) = count {
            self.assume(format!("{} is the number of nodes", labels[count]));
            recipes[count] = Some(Recipe::NodeCount);
        }
    }
}
