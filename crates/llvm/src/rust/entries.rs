//! The places at which a Rust program can be started.

use std::fs;
use std::path::Path;

use super::HARNESS_PREFIX;
use crate::binding::{self, Context, Fit, Value};
use crate::input::{self, Input};
use crate::{CompileOptions, Error, cache, clang, fuzz};

const CACHE_KIND: &str = "entries";
const MOST_CACHED_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub struct Entries {
    /// By name.
    pub harnesses: Vec<Harness>,
    pub has_main: bool,
    pub is_for_a_fuzzer: bool,
    /// The functions that keep their plain names, such as those with `#[no_mangle]`.
    pub exported: Vec<String>,
}

#[derive(Debug)]
pub struct Harness {
    /// Its path, which starts with its crate.
    pub name: String,
    pub should_panic: bool,
}

/// Builds the `.rs` file, or the package's target that starts with it.
pub fn entries(root: &Path, options: &CompileOptions) -> Result<Entries, Error> {
    let names = plain_names(&super::build(root, options)?.bitcode)?;
    let has = |wanted: &str| names.lines().any(|name| name == wanted);
    let harness = |name: &str| Harness {
        name: name.into(),
        should_panic: has(&format!("everypath.should_panic.{name}")),
    };
    let mut harnesses: Vec<_> =
        names.lines().filter_map(|name| name.strip_prefix(HARNESS_PREFIX)).map(harness).collect();
    harnesses.sort_by(|first, second| first.name.cmp(&second.name));
    let exported = names.lines().filter(|name| !name.contains('.')).map(String::from).collect();
    Ok(Entries { harnesses, has_main: has("main"), is_for_a_fuzzer: has(fuzz::HARNESS), exported })
}

/// A line for each. Reading a whole module takes long, so they are kept.
fn plain_names(bitcode: &Path) -> Result<String, Error> {
    let kept = cache::path(CACHE_KIND, clang::identity(bitcode));
    if let Some(bytes) = cache::read_checked(&kept) {
        return Ok(String::from_utf8_lossy(&bytes).into());
    }
    let bytes = fs::read(bitcode).map_err(|reason| Error::UnreadableFile { path: bitcode.into(), reason })?;
    let (name, input) = (bitcode.display().to_string(), Input::bitcode(bitcode.display().to_string(), bytes));
    input::open_library_for([&input].into_iter(), Fit::Quickest)?;
    let names = binding::guarded(move || {
        let context = Context::new();
        binding::now_reading(&name);
        let module = context
            .parse_bitcode_lazily(&input.bytes)
            .map_err(|message| Error::BrokenInput { name, message })?;
        let options = module.variables().map(Value::name).filter(|name| name.starts_with("everypath."));
        let functions = module.functions().filter(|function| !function.is_declaration()).map(Value::name);
        let plain = functions.filter(|name| super::names::readable(name.clone()) == *name);
        let names: String = plain.chain(options).map(|name| name + "\n").collect();
        context.release(input.bytes.len());
        Ok(names)
    })?;
    if cache::write_checked(&kept, names.as_bytes()).is_ok() {
        cache::trim(CACHE_KIND, MOST_CACHED_BYTES);
    }
    Ok(names)
}
