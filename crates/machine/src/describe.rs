//! The facts of memory bugs, in the program's own names.

use std::fmt;

use everypath_arith::sign_extend;
use everypath_ir::{Language, Position, Program, Shape, TypeId, Variable};
use everypath_outcome::BugKind;
use everypath_term::{Model, Term};

use crate::check::Facts;
use crate::machine::Runner;
use crate::memory::{Kind, Object};
use crate::value::{ObjectId, word};

/// How far outside an object a sanitizer surely notices an access.
const NEAR: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl fmt::Display for Access {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Read { "read" } else { "write" })
    }
}

impl Runner<'_, '_> {
    pub fn bounds_facts(&self, id: ObjectId, offset: &Term, length: &Term, access: Access) -> Facts {
        let (program, object) = (self.image.program, self.state.memory.object(id));
        let (name, size) = (name_of(program, object), object.size_term());
        let element =
            variable_of(program, object).and_then(|variable| element_size(program, variable.type_id?));
        let is_variadic = object.kind == Kind::VariadicArguments;
        let offset = offset.resize(self.pointer_width()).sign_extend(64);
        let just_past = offset.at_most(&size).and(&length.minus(&size.minus(&offset)).at_most(&word(NEAR)));
        let near_past = offset.minus(&size).below(&word(2 * NEAR));
        let just_before = offset.plus(&word(NEAR)).below(&word(NEAR));
        let length = length.clone();
        Facts::new(move |model| {
            let (offset, length, size) =
                (model.value(&offset) as i64, model.value(&length), model.value(&size));
            match element {
                _ if is_variadic => format!("{access} of a variadic argument that was not passed"),
                Some(element) if length <= element => {
                    format!("{access} at index {} of {name}", offset.div_euclid(element as i64))
                }
                _ => format!(
                    "{access} of {} at offset {offset} of {name}, which has {}",
                    bytes(length),
                    bytes(size)
                ),
            }
        })
        .notes(notes_on(program, object))
        .preferring(just_past)
        .preferring(near_past)
        .preferring(just_before)
    }

    /// `action` is what was done to the object that has died.
    pub fn stale_facts(&self, id: ObjectId, kind: BugKind, action: &str) -> Facts {
        let program = self.image.program;
        let fate = if kind == BugKind::UseAfterReturn {
            "after its lifetime ended"
        } else {
            "that was already freed"
        };
        match self.state.memory.remains(id) {
            Some(remains) => Facts::text(format!("{action} of {} {fate}", name_of(program, remains)))
                .notes(notes_on(program, remains)),
            None if kind == BugKind::UseAfterReturn => Facts::text(format!("{action} of a local {fate}")),
            None => Facts::text(format!("{action} of a heap block {fate}")),
        }
    }

    pub fn read_only_facts(&self, id: ObjectId) -> Facts {
        let (program, object) = (self.image.program, self.state.memory.object(id));
        Facts::text(format!("write to {}, which is read-only", name_of(program, object)))
            .notes(notes_on(program, object))
    }
}

pub fn variable_of<'p>(program: &'p Program, object: &Object) -> Option<&'p Variable> {
    let id = match object.kind {
        Kind::Global(global) => program.globals[global.0 as usize].variable,
        Kind::Local(variable) => variable,
        _ => None,
    };
    id.map(|id| &program.variables[id.0 as usize]).filter(|variable| !variable.name.is_empty())
}

pub fn name_of(program: &Program, object: &Object) -> String {
    if let Some(variable) = variable_of(program, object) {
        return format!("`{}`", declaration(program, variable));
    }
    match object.kind {
        Kind::Global(global) => match &program.globals[global.0 as usize].name {
            name if name.starts_with(".str") => "a string literal".to_owned(),
            name if program.language == Language::Rust && is_made_up(name) => "a constant".to_owned(),
            name => format!("`{name}`"),
        },
        Kind::Arguments => "the program's arguments".to_owned(),
        Kind::Managed => "an object".to_owned(),
        Kind::Shared => "memory of the operating system".to_owned(),
        Kind::Fixed => format!("the range at {:#x}", object.base),
        Kind::Local(_) => "a local".to_owned(),
        Kind::VariadicArguments => "the variadic arguments".to_owned(),
        Kind::Heap { .. } => "a heap block".to_owned(),
    }
}

/// Whether rustc has named it, as it does literals and tables.
fn is_made_up(name: &str) -> bool {
    name.is_empty() || ["alloc_", "anon.", "vtable."].iter().any(|start| name.starts_with(start))
}

pub fn notes_on(program: &Program, object: &Object) -> Vec<(Position, String)> {
    let places = match object.kind {
        Kind::Heap { allocated, freed, .. } => {
            [Some((allocated, "allocated here")), freed.map(|at| (at, "freed here"))]
        }
        _ => [variable_of(program, object).map(|variable| (variable.declared, "declared here")), None],
    };
    places.into_iter().flatten().map(|(position, note)| (position, note.to_owned())).collect()
}

fn declaration(program: &Program, variable: &Variable) -> String {
    let Some(id) = variable.type_id else { return variable.name.clone() };
    let mut declared = &program.types[id.0 as usize];
    if program.is_rust_file(variable.declared.file) {
        return format!("{}: {}", variable.name, declared.name);
    }
    let space = if declared.name.ends_with('*') { "" } else { " " };
    let mut text = format!("{}{space}{}", declared.name, variable.name);
    while let Shape::Array { element, length } = declared.shape {
        text += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
        declared = &program.types[element.0 as usize];
    }
    text
}

fn element_size(program: &Program, id: TypeId) -> Option<u64> {
    let Shape::Array { element, .. } = program.types[id.0 as usize].shape else { return None };
    Some(program.types[element.0 as usize].size).filter(|&size| size != 0)
}

pub fn bytes(count: u64) -> String {
    if count == 1 { "1 byte".to_owned() } else { format!("{count} bytes") }
}

pub fn signed(model: &Model, term: &Term) -> String {
    match term.width() {
        width @ ..=64 => sign_extend(width, model.value(term)).to_string(),
        ..=128 => model
            .evaluate(&term.sign_extend(128))
            .as_u128()
            .map_or_else(String::new, |bits| (bits as i128).to_string()),
        _ => unsigned(model, term),
    }
}

pub fn unsigned(model: &Model, term: &Term) -> String {
    let bits = (term.width() <= 128).then(|| model.evaluate(term).as_u128()).flatten();
    bits.map_or_else(|| format!("a {}-bit number", term.width()), |bits| bits.to_string())
}
