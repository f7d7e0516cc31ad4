//! Gives each parameter and each member a recipe.

use std::collections::BTreeSet;

use everypath_ir::{Field, Program, Shape, Type, TypeId};
use everypath_llvm::Signature;

use super::pairing::{Sibling, Siblings, is_character, is_integer, unqualified};
use super::{Choices, Extent, Inputs, Node, Part, Recipe, SIBLING, bounds};
use crate::layout::{self, DEEPEST_NESTING, MOST_BYTES, Pointers};
use crate::{Error, Subject};

/// Types that share parts are walked once for each use.
const MOST_PARTS: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Exploring,
    /// Nothing is left out or filled in on a guess, since a proof of equality would then say too little.
    Comparing,
}

pub(super) struct Inference<'a> {
    pub subject: &'a Subject,
    pub choices: &'a Choices,
    pub purpose: Purpose,
    /// A node has no recipe yet while its own members are given theirs.
    pub nodes: Vec<(TypeId, Option<Node>)>,
    /// Whether a structure can have so many links that their depth is no bound worth having.
    pub is_wide: bool,
    /// The number of arrays, and of nodes, around what is being given a recipe.
    pub arrays_around: u32,
    pub nodes_around: u32,
    pub depth: u32,
    pub parts: usize,
    pub assumes: Vec<String>,
    /// The names in the choices that have been met.
    pub met: BTreeSet<&'a str>,
}

/// A pointer or an array, with what is known of it.
#[derive(Clone, Default)]
pub(super) struct Slot {
    pub name: String,
    /// How a sentence names it.
    pub label: String,
    pub usage: Option<everypath_llvm::Usage>,
    pub extent: Option<Extent>,
    /// C for the number of its elements, and for that of each row's.
    pub count: Option<String>,
    pub columns: Option<String>,
    /// C for the extents of all dimensions of a variable-length array.
    pub dimensions: Vec<String>,
}

/// Why something cannot be built.
pub(super) enum Problem {
    Unbuildable(String),
    Refused(Error),
}

pub(crate) fn infer(
    subject: &Subject,
    signature: &Signature,
    choices: &Choices,
    purpose: Purpose,
) -> Result<(Inputs, BTreeSet<String>), Error> {
    let mut inference = Inference {
        subject,
        choices,
        purpose,
        nodes: Vec::new(),
        is_wide: false,
        arrays_around: 0,
        nodes_around: 0,
        depth: 0,
        parts: 0,
        assumes: Vec::new(),
        met: BTreeSet::new(),
    };
    let declared = signature.parameters.iter().zip(bounds::declared(subject, signature));
    let siblings = declared.map(|(parameter, bounds)| Sibling {
        name: parameter.name.clone(),
        type_id: parameter.type_id,
        is_bit_field: false,
        usage: Some(parameter.usage),
        bounds,
    });
    let parameters = match inference.parts_of(&siblings.collect::<Vec<_>>(), None) {
        Ok(parameters) => parameters,
        Err(Problem::Refused(error)) => return Err(error),
        Err(Problem::Unbuildable(problem)) => {
            let function = signature.name.clone();
            return Err(Error::Unbuildable { place: function.clone(), problem, function });
        }
    };
    let depth = choices.link_depth;
    let most_nodes = if inference.is_wide { depth.into() } else { u32::MAX.into() };
    if !inference.nodes.is_empty() {
        let bound = if inference.is_wide { "to a parameter" } else { "deep" };
        inference.assume(format!(
            "each link is null or a heap node of its own, up to {depth} {bound} (--link-depth), so there are no cycles"
        ));
    }
    let is_pointer = |part: &&Part| matches!(subject.type_of(part.type_id).shape, Shape::Pointer { .. });
    if parameters.iter().filter(is_pointer).count() > 1 {
        inference.assume("no two pointer parameters overlap".into());
    }
    let nodes = inference.nodes.into_iter().filter_map(|(_, node)| node).collect();
    let inputs = Inputs { parameters, nodes, link_depth: depth, most_nodes, assumes: inference.assumes };
    Ok((inputs, inference.met.into_iter().map(String::from).collect()))
}

impl<'a> Inference<'a> {
    pub fn types(&self) -> &'a Program {
        self.subject.types()
    }

    pub fn type_of(&self, id: TypeId) -> &'a Type {
        self.subject.type_of(id)
    }

    pub fn assume(&mut self, sentence: String) {
        let sentence = sentence.replace(SIBLING, "");
        if !self.assumes.contains(&sentence) {
            self.assumes.push(sentence);
        }
    }

    /// What is repeated is shorter, since each length multiplies the paths.
    pub fn most_elements(&self) -> u64 {
        let most = self.choices.most_elements;
        if self.arrays_around + self.nodes_around > 0 { most.div_ceil(2) } else { most }
    }

    pub fn choice<T>(&mut self, list: &'a [(String, T)], name: &str) -> Option<&'a T> {
        let (name, choice) = list.iter().rfind(|(chosen, _)| chosen == name)?;
        self.met.insert(name);
        Some(choice)
    }

    /// `holder` is the structure whose members these are.
    fn parts_of(&mut self, all: &[Sibling], holder: Option<TypeId>) -> Result<Vec<Part>, Problem> {
        let label = |sibling: &Sibling, types: &Program| match holder {
            Some(holder) => {
                format!("`{}` in `{}`", sibling.name, unqualified(&types.types[holder.0 as usize].name))
            }
            None => format!("`{}`", sibling.name),
        };
        let labels: Vec<_> = all.iter().map(|sibling| label(sibling, self.types())).collect();
        let mut recipes: Vec<Option<Recipe>> = vec![None; all.len()];
        for (index, sibling) in all.iter().enumerate() {
            if let Some(value) = self.choice(&self.choices.passed, &sibling.name) {
                self.assume(format!("{} is `{value}` (--pass)", labels[index]));
                recipes[index] = Some(Recipe::Passed(value.clone()));
            }
        }
        let is_number = |&index: &usize| {
            let of = self.type_of(all[index].type_id);
            is_integer(of) && !is_character(of) && !all[index].is_bit_field
        };
        let may_have_length = |&index: &usize| recipes[index].is_none() && self.may_have_length(&all[index]);
        let (numbers, arrays) = ((0..all.len()).filter(is_number), (0..all.len()).filter(may_have_length));
        let siblings =
            Siblings { types: self.types(), all, numbers: numbers.collect(), arrays: arrays.collect() };
        let mut slots = Vec::new();
        for (index, sibling) in all.iter().enumerate() {
            let mut slot = Slot {
                name: sibling.name.clone(),
                label: labels[index].clone(),
                usage: sibling.usage,
                ..Slot::default()
            };
            if siblings.arrays.contains(&index)
                || matches!(self.type_of(sibling.type_id).shape, Shape::Pointer { .. })
            {
                self.measure(&siblings, index, &labels, &mut slot, &mut recipes)?;
            }
            slots.push(slot);
        }
        if self.purpose == Purpose::Exploring {
            self.bound_positions(&siblings, &slots, &labels, &mut recipes);
        }
        if let Some(holder) = holder {
            self.connect_links(&siblings, holder, &labels, &mut recipes);
        }
        let mut parts = Vec::new();
        for ((sibling, slot), recipe) in all.iter().zip(&slots).zip(recipes) {
            let kept = (self.assumes.len(), self.nodes.len());
            let recipe = match recipe.map_or_else(|| self.recipe(sibling.type_id, slot), Ok) {
                Err(Problem::Unbuildable(problem)) => {
                    self.assumes.truncate(kept.0);
                    self.nodes.truncate(kept.1);
                    self.fallback(sibling, slot, problem)?
                }
                other => other?,
            };
            let Sibling { name, type_id, is_bit_field, .. } = sibling;
            parts.push(Part { name: name.clone(), type_id: *type_id, is_bit_field: *is_bit_field, recipe });
        }
        Ok(parts)
    }

    /// A parameter must be supplied. A member is more often of no interest to the function.
    fn fallback(&mut self, sibling: &Sibling, slot: &Slot, problem: String) -> Result<Recipe, Problem> {
        let (label, name) = (&slot.label, &sibling.name);
        let shape = &self.type_of(sibling.type_id).shape;
        if sibling.usage.is_some() {
            return Ok(Recipe::Missing(problem));
        }
        if self.purpose == Purpose::Comparing || self.parts > MOST_PARTS {
            return Err(Problem::Unbuildable(format!("leads to {label}, which {problem}")));
        }
        if matches!(shape, Shape::Pointer { pointee: Some(target) } if self.is_function(*target)) {
            self.assume(format!("{label} is not null, and a call through it cuts the path (--pass)"));
            return Ok(Recipe::Value("everypath_unknown_function".into()));
        }
        let value = if matches!(shape, Shape::Pointer { .. }) { "null" } else { "all zeros" };
        self.assume(format!("{label} is {value}, since it {problem} (--pass {name}=VALUE)"));
        Ok(Recipe::Zero)
    }

    fn may_have_length(&self, sibling: &Sibling) -> bool {
        match self.type_of(sibling.type_id).shape {
            Shape::Pointer { pointee: Some(target) } if self.is_node(target) => {
                sibling.usage.is_some_and(|usage| usage.is_indexed)
            }
            Shape::Pointer { pointee: Some(target) } => !self.is_function(target),
            Shape::Pointer { pointee: None } | Shape::Array { .. } => true,
            _ => false,
        }
    }

    pub fn recipe(&mut self, of: TypeId, slot: &Slot) -> Result<Recipe, Problem> {
        self.parts += 1;
        if self.parts > MOST_PARTS || self.depth > DEEPEST_NESTING {
            self.parts = MOST_PARTS + 1;
            let problem = format!("has over {MOST_PARTS} parts, or is nested over {DEEPEST_NESTING} deep");
            return Err(Problem::Unbuildable(problem));
        }
        if self.type_of(of).size > MOST_BYTES {
            return Err(Problem::Unbuildable(format!("takes over {MOST_BYTES} bytes")));
        }
        self.depth += 1;
        let recipe = self.by_shape(of, slot);
        self.depth -= 1;
        recipe
    }

    fn by_shape(&mut self, of: TypeId, slot: &Slot) -> Result<Recipe, Problem> {
        let Type { name, size, shape } = self.type_of(of);
        match shape {
            Shape::Pointer { pointee } => self.pointer(*pointee, slot),
            &Shape::Array { element, length } => {
                let is_text = is_character(self.type_of(element)) && slot.count.is_none();
                if is_text && length.is_some_and(|length| length > 1) && self.purpose == Purpose::Exploring {
                    self.assume(format!("{} holds a string", slot.label));
                    return Ok(Recipe::Terminated);
                }
                let each = self.repeated(
                    element,
                    &Slot { label: format!("each of {}", slot.label), ..Slot::default() },
                )?;
                Ok(match (each, length) {
                    (Recipe::Any, Some(1..)) => Recipe::Any,
                    (_, None | Some(0)) if self.purpose == Purpose::Comparing => {
                        return Err(Problem::Unbuildable("is an array of unknown length".into()));
                    }
                    (each, Some(length @ 1..)) => Recipe::Array { length, element, each: Box::new(each) },
                    (each, _) => {
                        Recipe::Array { length: self.most_elements(), element, each: Box::new(each) }
                    }
                })
            }
            Shape::Structure { fields } if *size > 0 => {
                let parts = self.parts_of(&self.members(fields), Some(of))?;
                let is_plain = parts.iter().all(|part| matches!(part.recipe, Recipe::Any));
                if !is_plain && self.has_partial_union(fields) {
                    if self.purpose == Purpose::Comparing {
                        return Err(Problem::Unbuildable(
                            "has an anonymous union that no one member covers".into(),
                        ));
                    }
                    self.assume(format!(
                        "an anonymous union in `{}` holds only its largest member",
                        unqualified(name)
                    ));
                }
                Ok(if is_plain { Recipe::Any } else { Recipe::Members(parts) })
            }
            Shape::Union { .. } if layout::obstacle(self.types(), of, Pointers::Refused).is_some() => {
                Err(Problem::Unbuildable("is a union that holds a pointer".into()))
            }
            _ if *size == 0 => {
                Err(Problem::Unbuildable(format!("is of type `{name}`, whose members are not known")))
            }
            Shape::Opaque if self.purpose == Purpose::Comparing => {
                Err(Problem::Unbuildable(format!("is of type `{name}`, whose values are not known")))
            }
            Shape::Enumeration { .. } => {
                self.assume("each enum among the inputs holds one of its named values".into());
                Ok(Recipe::Any)
            }
            _ => Ok(Recipe::Any),
        }
    }

    /// The recipe for each element of an array.
    pub fn repeated(&mut self, element: TypeId, slot: &Slot) -> Result<Recipe, Problem> {
        self.is_wide |= self.reaches(element, &|other| self.is_node(other));
        self.arrays_around += 1;
        let each = self.recipe(element, slot);
        self.arrays_around -= 1;
        each
    }

    /// Whether its values are all the bit patterns of a union of this size.
    fn covers(&self, member: &Field, size: u64) -> bool {
        let (types, of) = (self.types(), member.type_id);
        let is_narrow = |one: &layout::Scalar| {
            matches!(one.described(types).shape, Shape::Boolean | Shape::Enumeration { .. })
        };
        member.bit_width.is_none()
            && self.type_of(of).size == size
            && layout::obstacle(types, of, Pointers::Refused).is_none()
            && layout::mask(types, of).iter().all(|&used| used == 0xff)
            && !layout::scalars(types, of).iter().any(is_narrow)
    }

    fn has_partial_union(&self, fields: &[Field]) -> bool {
        fields.iter().filter(|field| field.name.is_empty()).any(|field| {
            let of = self.type_of(field.type_id);
            match &of.shape {
                Shape::Structure { fields } => self.has_partial_union(fields),
                Shape::Union { fields } => !fields.iter().any(|member| self.covers(member, of.size)),
                _ => false,
            }
        })
    }

    /// With those of anonymous structures. An anonymous union has the values of its largest member.
    fn members(&self, fields: &[Field]) -> Vec<Sibling> {
        let mut members = Vec::new();
        for field in fields {
            match &self.type_of(field.type_id).shape {
                _ if !field.name.is_empty() => members.push(Sibling {
                    name: field.name.clone(),
                    type_id: field.type_id,
                    is_bit_field: field.bit_width.is_some(),
                    usage: None,
                    bounds: Vec::new(),
                }),
                Shape::Structure { fields } => members.extend(self.members(fields)),
                Shape::Union { fields } => {
                    let size = self.type_of(field.type_id).size;
                    let key =
                        |member: &&Field| (self.covers(member, size), self.type_of(member.type_id).size);
                    let largest = fields.iter().rev().max_by_key(key);
                    members.extend(
                        largest.into_iter().flat_map(|field| self.members(std::slice::from_ref(field))),
                    );
                }
                _ => {}
            }
        }
        members
    }
}
