//! `--cbmc`: gives a linked program the meaning that CBMC gives it.

use super::{input_function, named, redirect, unset};
use crate::binding::{Linkage, Module, Type, TypeKind, Value, Writer};
use crate::{Error, Notes, Request, SUPPORT_ATTRIBUTE};

/// A harness may bring its own versions of these.
pub const MEMORY_FUNCTIONS: [&str; 3] = ["memcpy", "memmove", "memset"];
/// As many as `__everypath_first_result` takes.
const MOST_UNINTERPRETED_PARAMETERS: usize = 4;

pub fn apply(module: Module, request: &Request, notes: &mut Notes) -> Result<(), Error> {
    if request.compile.optimization.as_deref().is_some_and(|level| level != "0") {
        return Err(Error::OptimisedCbmc);
    }
    unset::make_inputs(module);
    for function in module.functions().collect::<Vec<_>>() {
        let name = function.name();
        let refuse = |reason: String| Error::Replacement { name: name.clone(), reason };
        if let Some(rest) = name.strip_prefix("__CPROVER_file_local_") {
            link_static(module, function, rest, notes).map_err(refuse)?;
        } else if !function.is_declaration() {
            if MEMORY_FUNCTIONS.contains(&&name[..]) {
                // A native build would otherwise use it for the compiler's own copies too.
                function.make_local();
                function.rename(&format!("{name}.own"));
            }
        } else if name.starts_with("nondet_") {
            redirect(function, input_function(module, &name, function));
        } else if name.starts_with("__CPROVER_uninterpreted_") {
            redirect(function, uninterpreted(module, &name, function).map_err(refuse)?);
        } else if name == "assert" {
            redirect(function, module.declare("klee_assert", function.content_type()));
        }
    }
    notes.assumes.push(
        "--cbmc: unset memory is an input, a block of over 64 GiB cannot be allocated, and CBMC's checks of \
         unsigned overflow, conversions, floats and pointer arithmetic are not made"
            .into(),
    );
    Ok(())
}

/// Points out a harness for CBMC in a run that lacks the flag.
pub fn suggest(module: Module, request: &Request, notes: &mut Notes) -> Result<(), Error> {
    let called =
        module.functions().filter(|function| function.is_declaration() && function.users().next().is_some());
    let unknown: Vec<_> = called
        .map(Value::name)
        .filter(|name| request.rewrites.replaced().all(|other| other != name))
        .collect();
    if let Some(name) = unknown.iter().find(|name| name.starts_with("__CPROVER_")) {
        return Err(Error::NeedsCbmc { name: name.clone() });
    }
    if let Some(name) = unknown.iter().find(|name| name.starts_with("nondet_")) {
        notes.warn(format!("nothing defines `{name}`; if this is a harness for CBMC, add --cbmc"));
    }
    Ok(())
}

/// CBMC exports the static function `f` of `file.c` as `__CPROVER_file_local_file_c_f`.
fn link_static(
    module: Module,
    exported: Value,
    file_and_name: &str,
    notes: &mut Notes,
) -> Result<(), String> {
    let is_in = |function: &Value, stem: &str| {
        let path =
            function.subprogram().and_then(|subprogram| subprogram.scope_file()).map(|file| file.file_name());
        let plain = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
        path.is_some_and(|path| {
            path.rsplit('/').next().unwrap_or_default().chars().map(plain).eq(stem.chars())
        })
    };
    let found = file_and_name.match_indices('_').find_map(|(at, _)| {
        let candidates = named(module, &file_and_name[at + 1..]).into_iter();
        candidates.filter(|one| one.linkage() == Linkage::Local).find(|one| is_in(one, &file_and_name[..at]))
    });
    match (found, exported.is_declaration()) {
        (Some(original), true) => exported.replace_uses(original),
        (Some(original), false) => {
            notes.assumes.push(format!("`{}` stands in for `{}`", exported.name(), original.name()));
            redirect(original, exported);
        }
        (None, true) => {
            return Err(
                "no such static function is in the program; add its file, and if nothing there calls it, \
                        --clang-flag=-femit-all-decls"
                    .into(),
            );
        }
        (None, false) => {}
    }
    Ok(())
}

/// Writes a function that returns an input, and the same one again for the same arguments.
fn uninterpreted(module: Module, name: &str, original: Value) -> Result<Value, String> {
    let (signature, word) = (original.content_type(), module.integer_type(64));
    let is_integer = |of: Type| of.kind() == TypeKind::Integer && of.integer_width() <= 64;
    let parameters = signature.parameters();
    let is_simple = !signature.is_variadic()
        && is_integer(signature.result())
        && parameters.len() <= MOST_UNINTERPRETED_PARAMETERS
        && parameters.iter().all(|&of| is_integer(of) || of.kind() == TypeKind::Pointer);
    let Some(memory) = module.symbol("__everypath_first_result").filter(|_| is_simple) else {
        return Err(
            "it must be declared in a C file, with an integer result and at most four integers or pointers \
                    as parameters; otherwise give it a body and use --uninterpreted"
                .into(),
        );
    };
    let fresh = input_function(module, name, original);
    let function = module.add_function(&format!("__everypath{name}"), signature);
    function.copy_passing_attributes(original);
    [function, memory].into_iter().for_each(|support| support.add_mark(SUPPORT_ATTRIBUTE));
    let writer = Writer::open(function);
    let given: Vec<Value> = (0..signature.parameter_count()).map(|index| function.parameter(index)).collect();
    let mut arguments = vec![function, writer.convert(writer.call(fresh, signature, &given), word)];
    arguments.extend(given.iter().map(|&argument| writer.convert(argument, word)));
    arguments.resize(2 + MOST_UNINTERPRETED_PARAMETERS, word.constant(0));
    let result = writer.call(memory, memory.content_type(), &arguments);
    writer.finish(Some(writer.convert(result, signature.result())));
    Ok(function)
}
