//! Which global variables are inputs and outputs of a comparison.

use std::collections::BTreeSet;

use everypath_ir::Shape;
use everypath_llvm::{Declared, StateVariable};

use crate::layout::{self, MOST_BYTES, Pointers};
use crate::{Error, Object, Plan, Role, Subject};

/// Adds the globals that both files have alike to both plans, and names the others among the assumptions.
pub(crate) fn add_globals(
    subjects: [&Subject; 2],
    plans: &mut [Plan; 2],
    ignored: &[String],
) -> Result<(), Error> {
    let reached =
        subjects.iter().flat_map(|subject| &subject.interface.state).filter(|variable| variable.is_reached);
    let names: BTreeSet<_> = reached.map(|variable| &variable.name).collect();
    if let Some(unknown) = ignored.iter().find(|name| !names.contains(name)) {
        return Err(Error::UnknownGlobal(unknown.clone()));
    }
    for name in names {
        let found =
            subjects.map(|subject| subject.interface.state.iter().find(|variable| variable.name == *name));
        let variables = || found.iter().flatten();
        if variables().all(|variable| variable.is_constant()) {
            continue;
        }
        let Some(declared) = paired(subjects, found).filter(|_| !ignored.contains(name)) else {
            // The other side may have lost the write, and with it the declaration.
            if !ignored.contains(name)
                && variables().any(|variable| variable.is_external && variable.may_be_written)
            {
                return Err(Error::UnpairedGlobal(name.clone()));
            }
            plans[0].assumes.push(match variables().any(|variable| variable.is_external) {
                true => format!("`{name}` passes from the first call to the second, and is not compared"),
                false => format!("`{name}` starts with its initial value, and is not compared"),
            });
            continue;
        };
        // An array or a structure with an initialiser is mostly a table, whose other values mean nothing.
        let shape = &subjects[0].type_of(declared[0].type_id).shape;
        let is_table = matches!(shape, Shape::Array { .. } | Shape::Structure { .. } | Shape::Union { .. })
            && variables().any(|variable| variable.initial.is_some() || variable.is_external);
        // Both sides have the same external table, so the second would start with what the first has left.
        let is_shared = variables().all(|variable| variable.is_external);
        let is_table = is_table && !(is_shared && variables().any(|variable| variable.may_be_written));
        plans[0].assumes.push(match is_table {
            true => format!("`{name}` starts with its initial value"),
            false => format!("`{name}` starts with the same value on both sides"),
        });
        let role = if is_table { Role::InitialisedGlobal } else { Role::Global };
        for side in 0..2 {
            plans[side].objects.push(Object::plain(subjects[side], declared[side], role));
        }
    }
    Ok(())
}

/// Different initial values must stay apart, since one input for both would hide them.
fn paired<'a>(subjects: [&Subject; 2], found: [Option<&'a StateVariable>; 2]) -> Option<[&'a Declared; 2]> {
    let variables = [found[0]?, found[1]?];
    let declared = [variables[0].declared.as_ref()?, variables[1].declared.as_ref()?];
    let sides = [0, 1].map(|side| (subjects[side].types(), declared[side].type_id));
    let is_plain = sides.iter().all(|&(types, of)| {
        types.types[of.0 as usize].size <= MOST_BYTES
            && layout::obstacle(types, of, Pointers::Refused).is_none()
    });
    (is_plain && variables[0].initial == variables[1].initial && layout::are_alike(sides)).then_some(declared)
}
