//! The places at which a Rust program can be started.

use std::path::Path;

use super::{HARNESS_PREFIX, symbols};
use crate::{CompileOptions, Error, fuzz};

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
    let built = super::build(root, options)?;
    let names = symbols::plain(&built.bitcode)?;
    let has = |wanted: &str| names.lines().any(|name| name == wanted);
    let harness = |name: &str| Harness {
        name: name.into(),
        should_panic: has(&format!("everypath.should_panic.{name}")),
    };
    let mut harnesses: Vec<_> =
        names.lines().filter_map(|name| name.strip_prefix(HARNESS_PREFIX)).map(harness).collect();
    // The others are those of its dependencies.
    harnesses.retain(|harness| harness.name.split("::").next() == Some(&built.crate_name));
    harnesses.sort_by(|first, second| first.name.cmp(&second.name));
    let exported = names.lines().filter(|name| !name.contains('.')).map(String::from).collect();
    Ok(Entries { harnesses, has_main: has("main"), is_for_a_fuzzer: has(fuzz::HARNESS), exported })
}
