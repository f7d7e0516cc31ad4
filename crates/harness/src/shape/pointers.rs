//! What a pointer points to: a string, an array, a node, or one value.

use everypath_ir::{Shape, TypeId};

use super::infer::{Inference, Problem, Purpose, Slot};
use super::pairing::{is_character, is_integer, unqualified};
use super::{Count, Extent, Node, Recipe, SIBLING, Target, names};
use crate::Error;
use crate::layout::MOST_BYTES;

/// An output of unknown length has room for this many of the longest input.
const ROOM: u64 = 16;

impl Inference<'_> {
    pub(super) fn pointer(&mut self, pointee: Option<TypeId>, slot: &Slot) -> Result<Recipe, Problem> {
        let unbuildable = |problem: &str| Err(Problem::Unbuildable(problem.into()));
        let element = match pointee {
            Some(element) => element,
            None if slot.count.is_some() || slot.extent.is_some() => self.subject.byte_type(),
            None => return unbuildable("is a `void *`"),
        };
        let (of, label) = (self.type_of(element), &slot.label);
        let name = unqualified(&of.name);
        match &of.shape {
            _ if self.is_function(element) => return unbuildable("is a pointer to a function"),
            _ if name == "FILE" || name == "struct _IO_FILE" => return unbuildable("is a `FILE *`"),
            _ if name.contains("__va_list") => return unbuildable("is a `va_list`"),
            Shape::Array { .. } if of.size == 0 => return self.variable_rows(element, slot),
            _ if of.size == 0 => {
                return unbuildable(&format!("points to a `{name}`, whose members are not known"));
            }
            _ => {}
        }
        let (usage, is_exploring) = (slot.usage.unwrap_or_default(), self.purpose == Purpose::Exploring);
        let is_output = usage.is_written && (!usage.is_read || names::is_output(&slot.name)) && is_exploring;
        let is_text = of.size == 1 && (is_character(of) || usage.is_string) && !is_output;
        let (most, flag) = (self.most_elements(), &slot.name);
        let hint = if flag.is_empty() { String::new() } else { format!(" (--size {flag}=N)") };
        if slot.extent == Some(Extent::String) && of.size != 1 {
            return Err(Problem::Refused(Error::NotCharacters(slot.name.clone())));
        }
        let count = match &slot.count {
            None if is_text || slot.extent == Some(Extent::String) => {
                self.assume(format!("{label} is a string of up to {most} characters (--max-elements)"));
                return Ok(Recipe::String(Count::Terminated(most)));
            }
            Some(count)
                if is_text && count.contains(SIBLING) && (usage.is_string || slot.usage.is_none()) =>
            {
                self.assume(format!("{label} is a string of `{count}` characters"));
                return Ok(Recipe::String(Count::Exactly(count.clone())));
            }
            Some(_)
                if is_text
                    && is_exploring
                    && usage.is_string
                    && slot.extent.is_none()
                    && !usage.is_written
                    && !usage.is_indexed
                    && usage.least_elements <= 1 =>
            {
                self.assume(format!("{label} is a string of up to {most} characters (--max-elements)"));
                return Ok(Recipe::String(Count::Terminated(most)));
            }
            Some(count) => Count::Exactly(count.clone()),
            None if self.is_node(element) && !usage.is_indexed => return self.link(element),
            None if name == "wchar_t" || self.holds_strings(element) && usage.is_indexed => {
                Count::Terminated(most)
            }
            None if !is_exploring && !matches!(of.shape, Shape::Structure { .. } | Shape::Union { .. }) => {
                if self.linked(element).is_none() || usage.is_indexed {
                    let unit =
                        if of.size == 1 { "bytes".into() } else { format!("elements of {} bytes", of.size) };
                    return Err(Problem::Refused(Error::UnknownSize { name: slot.name.clone(), unit }));
                }
                Count::One
            }
            None if is_output && (usage.is_indexed || is_character(of)) => {
                Count::Exactly((ROOM * most).to_string())
            }
            None if usage.is_indexed
                || slot.usage.is_none() && !matches!(of.shape, Shape::Structure { .. }) =>
            {
                Count::Exactly(most.max(usage.least_elements).to_string())
            }
            None if usage.least_elements > 1 => Count::Exactly(usage.least_elements.to_string()),
            None => Count::One,
        };
        let may_be_null = usage.is_tested_for_null && is_exploring;
        let or_null = if may_be_null { "is null or " } else { "" };
        self.assume(match &count {
            Count::One => format!("{label} {or_null}points to one `{name}`{hint}"),
            Count::Terminated(most) => {
                format!("{label} {or_null}points to up to {most} elements and a final zero{hint}")
            }
            Count::Exactly(count) if count.parse::<u64>().is_ok() => {
                format!("{label} {or_null}points to {count} elements{hint}")
            }
            Count::Exactly(count) => format!("{label} {or_null}points to `{count}` elements{hint}"),
        });
        if let Count::Exactly(count) = &count
            && count.parse::<u64>().is_ok_and(|count| count.saturating_mul(of.size) > MOST_BYTES)
        {
            return Err(Problem::Refused(Error::TooLarge { name: slot.name.clone(), most: MOST_BYTES }));
        }
        let each = self.element_recipe(element, &count, slot, is_output)?;
        let mut target = Target { count, element, each: Box::new(each), may_be_null, extra_bytes: 0 };
        target.extra_bytes = self.flexible_bytes(&target)?;
        Ok(Recipe::Pointer(target))
    }

    fn element_recipe(
        &mut self,
        element: TypeId,
        count: &Count,
        slot: &Slot,
        is_output: bool,
    ) -> Result<Recipe, Problem> {
        let (of, usage) = (self.type_of(element), slot.usage.unwrap_or_default());
        let is_table = matches!(of.shape, Shape::Pointer { .. });
        if is_output && (is_character(of) && slot.count.is_none() || !usage.is_read && is_table) {
            self.assume(format!("{} is an output, which starts as zeros", slot.label));
            return Ok(Recipe::Zero);
        }
        if is_integer(of) && *count == Count::One && usage.is_read && names::measured(&slot.name).is_some() {
            let most = self.most_elements();
            self.assume(format!("what {} points to is from 0 to {most} (--max-elements)", slot.label));
            return Ok(Recipe::AtMost(most.to_string()));
        }
        if *count == Count::One {
            let label = format!("what {} points to", slot.label);
            // What is reached through one more pointer is passed that way to be changed.
            return self.recipe(element, &Slot { label, name: String::new(), ..Slot::default() });
        }
        // Without a length of their own, rows make a square.
        let is_square = is_table && !self.holds_strings(element) && self.holds_numbers(element);
        let count = slot.columns.clone().or_else(|| slot.count.clone().filter(|_| is_square));
        let count =
            count.or_else(|| is_square.then(|| self.most_elements().to_string())).filter(|_| is_table);
        self.repeated(element, &Slot { label: format!("each of {}", slot.label), count, ..Slot::default() })
    }

    /// An array whose rows have no constant length is built as one row.
    fn variable_rows(&mut self, mut element: TypeId, slot: &Slot) -> Result<Recipe, Problem> {
        let outer = slot.count.clone().unwrap_or_else(|| self.most_elements().to_string());
        let (mut factors, mut declared) = (vec![outer], slot.dimensions.iter().skip(1));
        while let Shape::Array { element: inner, .. } = self.type_of(element).shape {
            let bound = declared.next().filter(|bound| !bound.is_empty());
            let problem = || Problem::Unbuildable("has rows whose length is not in its declaration".into());
            factors.push(bound.ok_or_else(problem)?.clone());
            element = inner;
        }
        self.assume(format!("{} has `{}` elements", slot.label, factors.join("` by `")));
        let count = Count::Exactly(
            factors.iter().map(|factor| format!("({factor})")).collect::<Vec<_>>().join(" * "),
        );
        let each =
            self.repeated(element, &Slot { label: format!("each of {}", slot.label), ..Slot::default() })?;
        Ok(Recipe::Pointer(Target {
            count,
            element,
            each: Box::new(each),
            may_be_null: false,
            extra_bytes: 0,
        }))
    }

    fn link(&mut self, node: TypeId) -> Result<Recipe, Problem> {
        let spelling = unqualified(&self.type_of(node).name);
        if let Some(known) = self.nodes.iter().position(|(other, _)| self.is_same_structure(node, *other)) {
            return Ok(Recipe::Link(known));
        }
        let index = self.nodes.len();
        self.nodes.push((node, None));
        self.nodes_around += 1;
        let each = self.recipe(node, &Slot::default());
        self.nodes_around -= 1;
        let mut target = Target {
            count: Count::One,
            element: node,
            each: Box::new(each?),
            may_be_null: true,
            extra_bytes: 0,
        };
        target.extra_bytes = self.flexible_bytes(&target)?;
        self.nodes[index].1 = Some(Node { spelling, target });
        Ok(Recipe::Link(index))
    }

    fn flexible_bytes(&self, target: &Target) -> Result<u64, Problem> {
        let Recipe::Members(parts) = &*target.each else { return Ok(0) };
        match parts.last().map(|last| (self.type_of(last.type_id).size, &last.recipe)) {
            Some((0, Recipe::Array { length, element, .. })) if target.count == Count::One => {
                Ok(length * self.type_of(*element).size)
            }
            Some((0, _)) => Err(Problem::Unbuildable("is an array of structures of varying size".into())),
            _ => Ok(0),
        }
    }

    pub(super) fn is_function(&self, of: TypeId) -> bool {
        let of = self.type_of(of);
        matches!(of.shape, Shape::Opaque) && of.size == 0
    }

    fn target_of(&self, pointer: TypeId) -> Option<TypeId> {
        if let Shape::Pointer { pointee } = self.type_of(pointer).shape { pointee } else { None }
    }

    fn holds_strings(&self, element: TypeId) -> bool {
        self.target_of(element).is_some_and(|target| is_character(self.type_of(target)))
    }

    fn holds_numbers(&self, element: TypeId) -> bool {
        self.target_of(element)
            .is_some_and(|target| !matches!(self.type_of(target).shape, Shape::Structure { .. }))
    }

    /// The node that a pointer of this type is a link to.
    pub(super) fn linked(&self, pointer: TypeId) -> Option<TypeId> {
        self.target_of(pointer).filter(|&target| self.is_node(target))
    }

    /// The member that leads on along a chain of these nodes.
    pub(super) fn next_link(&self, node: TypeId) -> Option<String> {
        let Shape::Structure { fields } = &self.type_of(node).shape else { return None };
        let leads_on = |field: &&everypath_ir::Field| {
            self.target_of(field.type_id).is_some_and(|target| self.is_same_structure(target, node))
                && !names::is_back_link(&field.name)
        };
        fields.iter().find(leads_on).map(|field| field.name.clone())
    }

    /// Whether it is a structure with a name that can lead to another of its kind.
    pub(super) fn is_node(&self, of: TypeId) -> bool {
        let name = unqualified(&self.type_of(of).name);
        let Shape::Structure { fields } = &self.type_of(of).shape else { return false };
        !["struct", "FILE", "struct _IO_FILE"].contains(&&name[..])
            && fields
                .iter()
                .any(|field| self.reaches(field.type_id, &|other| self.is_same_structure(of, other)))
    }

    /// An alias has an id of its own, but shares the types of its members.
    pub(super) fn is_same_structure(&self, first: TypeId, second: TypeId) -> bool {
        match (&self.type_of(first).shape, &self.type_of(second).shape) {
            (Shape::Structure { fields: first }, Shape::Structure { fields: second }) => {
                let outline = |field: &everypath_ir::Field| (field.name.clone(), field.type_id);
                first.len() == second.len() && first.iter().map(outline).eq(second.iter().map(outline))
            }
            _ => false,
        }
    }

    pub(super) fn reaches(&self, start: TypeId, is_goal: &dyn Fn(TypeId) -> bool) -> bool {
        let (mut seen, mut waiting) = (vec![false; self.types().types.len()], vec![start]);
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut seen[id.0 as usize], true) {
                continue;
            }
            if is_goal(id) {
                return true;
            }
            match &self.type_of(id).shape {
                Shape::Pointer { pointee } => waiting.extend(pointee),
                Shape::Array { element, .. } => waiting.push(*element),
                Shape::Structure { fields } => waiting.extend(fields.iter().map(|field| field.type_id)),
                _ => {}
            }
        }
        false
    }
}
