//! Lists of a module's symbols, with a line for each. Reading a whole module takes long, so they are kept.

use std::fs;
use std::hash::Hash;
use std::path::Path;

use super::names;
use crate::binding::{self, Context, Fit, Module, Value};
use crate::input::{self, Input};
use crate::{Error, Request, cache, clang};

const CACHE_KIND: &str = "entries";
const MOST_CACHED_BYTES: u64 = 32 << 20;

/// The defined functions whose names are not mangled, and the options of harnesses.
pub fn plain(bitcode: &Path) -> Result<String, Error> {
    listed(bitcode, "plain", |context, bytes| {
        let module = context.parse_bitcode_lazily(bytes)?;
        let options = module.variables().map(Value::name).filter(|name| name.starts_with("everypath."));
        let functions = module.functions().filter(|function| !function.is_declaration()).map(Value::name);
        Ok(functions.filter(|name| names::readable(name.clone()) == *name).chain(options).collect())
    })
}

pub fn functions(bitcode: &Path) -> Result<String, Error> {
    listed(bitcode, "functions", |context, bytes| Ok(functions_of(context.parse_bitcode_lazily(bytes)?)))
}

/// The functions that the entry point can reach.
pub fn reachable(bitcode: &Path, request: &Request) -> Result<String, Error> {
    let request = request.clone();
    listed(bitcode, ("reachable", request.entry.clone()), move |context, bytes| {
        let module = context.parse_bitcode(bytes)?;
        super::expose_harness(module, &request.entry);
        super::trim(module, &request)?;
        Ok(functions_of(module))
    })
}

fn functions_of(module: Module) -> Vec<String> {
    module.functions().filter(|function| !function.is_intrinsic()).map(Value::name).collect()
}

fn listed(
    bitcode: &Path,
    key: impl Hash,
    list: impl FnOnce(&Context, &[u8]) -> Result<Vec<String>, String> + Send + 'static,
) -> Result<String, Error> {
    let kept = cache::path(CACHE_KIND, (clang::identity(bitcode), key));
    if let Some(bytes) = cache::read_checked(&kept) {
        return Ok(String::from_utf8_lossy(&bytes).into());
    }
    let bytes = fs::read(bitcode).map_err(|reason| Error::UnreadableFile { path: bitcode.into(), reason })?;
    let (name, input) = (bitcode.display().to_string(), Input::bitcode(bitcode.display().to_string(), bytes));
    input::open_library_for([&input].into_iter(), Fit::Quickest)?;
    let names = binding::guarded(move || {
        let context = Context::new();
        binding::now_reading(&name);
        let names = list(&context, &input.bytes).map_err(|message| Error::BrokenInput { name, message })?;
        context.release(input.bytes.len());
        Ok(names.join("\n"))
    })?;
    if cache::write_checked(&kept, names.as_bytes()).is_ok() {
        cache::trim(CACHE_KIND, MOST_CACHED_BYTES);
    }
    Ok(names)
}
