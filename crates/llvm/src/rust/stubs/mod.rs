//! Kani's `stub`, and `--stub` with Rust paths.

mod plan;

use rustc_hash::FxHashMap;

pub use self::plan::{build, is_of_rust};
use super::names::{self, Home};
use super::path::{Instance, without_number};
use crate::binding::{AttributeKind, Module, Value, ValueKind};
use crate::{Error, Notes, replace};

const KEPT_PREFIX: &str = "everypath.kept.";

pub struct Stub {
    /// The two paths, as they are written.
    pub original: String,
    replacement: String,
    /// That of the original, if it is known without the compiler.
    base: Option<String>,
    /// The original and the replacement, for each list of type arguments.
    pairs: Vec<[Place; 2]>,
}

enum Place {
    /// The function with this readable name.
    Named(String),
    /// The function that a second build has put into the static with this number.
    Kept(usize),
}

/// The symbols of instances that have no replacement, each with its stub's original. They must be out of reach.
#[must_use]
pub struct Unreplaced(Vec<(String, String)>);

pub fn apply(module: Module, stubs: &[Stub], notes: &mut Notes) -> Result<Unreplaced, Error> {
    let functions = module.functions().filter(|_| !stubs.is_empty());
    let functions: Vec<_> = functions.map(|function| (instance_of(function), function)).collect();
    let (mut changes, mut unreplaced) = (FxHashMap::<Value, (Value, &Stub)>::default(), Vec::new());
    for stub in stubs {
        let mut base = stub.base.clone();
        for places in &stub.pairs {
            let [original, replacement] = places.each_ref().map(|place| find(module, &functions, place));
            let (original, replacement) = (
                original.ok_or_else(|| stub.refuse("it is no function; name one".into()))?,
                replacement.ok_or_else(|| stub.refuse(format!("`{}` is no function", stub.replacement)))?,
            );
            let instance = instance_of(original);
            for &(_, copy) in functions.iter().filter(|(other, _)| other.name == instance.name) {
                check(copy, replacement, stub).map_err(|reason| stub.refuse(reason))?;
                if changes.insert(copy, (replacement, stub)).is_some_and(|old| old.0 != replacement) {
                    return Err(stub.refuse("it has more than one stub; keep one".into()));
                }
            }
            base = Some(instance.base);
        }
        let all = functions.iter().filter(|(instance, _)| Some(&instance.base) == base.as_ref());
        let left = all.clone().filter(|(_, function)| !changes.contains_key(function));
        unreplaced.extend(left.map(|(_, function)| (function.name(), stub.original.clone())));
        let is_standard = all.clone().any(|&(_, function)| names::home_of(function) == Home::StandardLibrary);
        notes.assumes.push(format!(
            "`{}` stands in for `{}`{}",
            stub.replacement,
            base.as_ref().unwrap_or(&stub.original),
            if is_standard { ", except where the standard library has inlined it" } else { "" }
        ));
    }
    for (original, &(replacement, stub)) in
        functions.iter().filter_map(|(_, function)| changes.get_key_value(function))
    {
        if changes.contains_key(&replacement) {
            let name = &stub.replacement;
            return Err(stub.refuse(format!("`{name}` is itself replaced; name the function that is to run")));
        }
        replace::redirect(*original, replacement);
    }
    Ok(Unreplaced(unreplaced))
}

impl Unreplaced {
    /// `module` has only what its entry point can reach.
    pub fn check(self, module: Module) -> Result<(), Error> {
        match self.0.into_iter().find(|(symbol, _)| module.symbol(symbol).is_some()) {
            Some((symbol, name)) => Err(Error::Replacement {
                name,
                reason: format!(
                    "the stub is not compiled for `{}`; write the original's full path, and call it from no stub",
                    names::readable(symbol)
                ),
            }),
            None => Ok(()),
        }
    }
}

impl Stub {
    fn refuse(&self, reason: String) -> Error {
        Error::Replacement { name: self.original.clone(), reason }
    }
}

fn instance_of(function: Value) -> Instance {
    Instance::of(&names::readable(function.name()))
}

fn find(module: Module, functions: &[(Instance, Value)], place: &Place) -> Option<Value> {
    match place {
        Place::Named(name) => {
            functions.iter().find(|(instance, _)| instance.name == *name).map(|found| found.1)
        }
        Place::Kept(number) => {
            let prefix = format!("{KEPT_PREFIX}{number}.");
            let held =
                module.variables().find(|variable| variable.name().starts_with(&prefix))?.initializer()?;
            // Older compilers wrap the address in a structure.
            let held = if held.kind() == ValueKind::Function { held } else { held.element(0)? };
            (held.kind() == ValueKind::Function).then_some(held)
        }
    }
}

fn check(original: Value, replacement: Value, stub: &Stub) -> Result<(), String> {
    if original.has_function_attribute(AttributeKind::named("alwaysinline")) {
        return Err("it is `#[inline(always)]`, so no call of it is left; stub its caller".into());
    }
    if without_number(&names::readable(original.name())).contains("{shim") {
        return Err("its address is not what its callers use, as with `#[track_caller]`; write the path at \
                    which it is defined, or stub its caller"
            .into());
    }
    replace::check_fit(original, replacement, &stub.replacement)
}
