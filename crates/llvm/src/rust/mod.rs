//! What is particular to a module that rustc has made.

mod entries;
pub mod names;
mod path;
pub mod stubs;
mod symbols;

use std::path::Path;

pub use entries::{Entries, Harness, entries};
use everypath_rust::Built;

use crate::binding::{Linkage, Module, TypeKind, Value, Writer};
use crate::{CompileOptions, Error, Request, SUPPORT_ATTRIBUTE, cache, fuzz, lower, models};

const HARNESS_PREFIX: &str = "everypath.harness.";
/// These do nothing in a run.
const IDLE: [&str; 3] = [
    // It counts the rounds of a channel's waiting loops, so that no two would be alike.
    "<std::sync::mpmc::utils::Backoff>::spin_",
    // The symboliser reads the program's own executable, and is most of the standard library's code.
    "std::backtrace_rs::symbolize::gimli::resolve",
    "<std::backtrace_rs::symbolize::gimli::Cache>::with_global",
];

/// The slow ways of the locks, and the runtime's functions that do the same without spinning first.
const LOCKS: [[&str; 2]; 3] = [
    ["::futex::Mutex>::lock_contended", "__everypath_rust_lock"],
    ["::futex::RwLock>::read_contended", "__everypath_rust_read_lock"],
    ["::futex::RwLock>::write_contended", "__everypath_rust_write_lock"],
];

pub fn build(root: &Path, options: &CompileOptions) -> Result<Built, Error> {
    let (root, optimization, options) = (root.into(), options.optimization.clone(), options.rust.clone());
    Ok(everypath_rust::build(&everypath_rust::Request { root, options, optimization, cache: cache::root() })?)
}

/// Gives the harness that the run starts at the name that the user knows it by.
pub fn expose_harness(module: Module, entry: &str) {
    if let Some(harness) = module.symbol(&format!("{HARNESS_PREFIX}{entry}")) {
        harness.rename(entry);
        harness.add_mark(SUPPORT_ATTRIBUTE);
    }
}

/// Drops what the entry point cannot reach, since a module has the whole standard library.
pub fn trim(module: Module, request: &Request) -> Result<(), String> {
    for list in ["llvm.used", "llvm.compiler.used"].iter().filter_map(|name| module.symbol(name)) {
        list.delete_variable();
    }
    let is_idle = |function: &Value| {
        let name = names::readable(function.name());
        IDLE.iter().any(|start| name.starts_with(start))
            && function.content_type().result().kind() == TypeKind::Void
    };
    for function in module.functions().filter(is_idle).collect::<Vec<_>>() {
        let empty = module.add_function("__everypath_idle", function.content_type());
        empty.add_mark(SUPPORT_ATTRIBUTE);
        Writer::open(empty).finish(None);
        function.replace_uses(empty);
    }
    for function in module.functions().collect::<Vec<_>>() {
        let name = names::readable(function.name());
        if let Some([_, own]) =
            LOCKS.iter().find(|[end, _]| name.starts_with("<std::sys::sync::") && name.ends_with(end))
        {
            function.replace_uses(module.declare(own, function.content_type()));
        }
    }
    let specs: Vec<_> = lower::specs_of(module).collect();
    for symbol in
        module.symbols().filter(|symbol| !symbol.is_declaration() && symbol.linkage() != Linkage::List)
    {
        let name = symbol.name();
        let is_root = [&request.entry, fuzz::HARNESS].contains(&name.as_str())
            || lower::ALLOCATOR.contains(&name.as_str())
            || models::ROOTS.contains(&name.as_str())
            || specs.contains(&symbol)
            || lower::is_constructor(symbol);
        match symbol.linkage() {
            _ if is_root => symbol.make_external(),
            Linkage::Other => symbol.make_local(),
            _ => {}
        }
    }
    module.add_marker(names::MARKER);
    module.run_passes("globaldce,strip-dead-debug-info")
}
