//! What a symbol or a file of a Rust program is.

use crate::binding::{Module, Value};

/// Is in each module that `trim` has had, whatever else is left.
pub const MARKER: &str = "__everypath_rust";

pub fn is_rust(module: Module) -> bool {
    module.symbol(MARKER).is_some()
        || module.functions().any(|function| is_panic_entry(&readable(function.name())))
}

/// Other names stay as they are.
pub fn readable(name: String) -> String {
    // The older scheme is also that of C++, apart from its closing hash.
    let is_rust = name.starts_with("_R") || name.starts_with("_ZN") && name.contains("17h");
    match rustc_demangle::try_demangle(&name) {
        Ok(demangled) if is_rust => format!("{demangled:#}"),
        _ => name,
    }
}

/// Every panic passes through one of these before its message is put together.
pub fn is_panic_entry(name: &str) -> bool {
    matches!(
        name,
        "__rustc::rust_begin_unwind"
            | "rust_begin_unwind"
            | "std::panicking::panic_with_hook"
            | "std::panicking::rust_panic_with_hook"
    )
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    User,
    StandardLibrary,
    Sdk,
}

pub fn home_of_file(directory: &str, name: &str) -> Home {
    let path = std::path::Path::new(directory).join(name).to_string_lossy().into_owned();
    if ["/rustc/", "/rust/deps/", "/usr/src/rustc-"].iter().any(|start| path.starts_with(start))
        || path.contains("/lib/rustlib/src/rust/")
    {
        Home::StandardLibrary
    } else if ["everypath-sdk", "everypath-kani", "libfuzzer-sys"].iter().any(|name| is_in_crate(&path, name))
    {
        Home::Sdk
    } else {
        Home::User
    }
}

/// A downloaded crate has its version in its folder's name.
fn is_in_crate(path: &str, name: &str) -> bool {
    let after = path.rsplit_once(&format!("/{name}")).and_then(|(_, rest)| rest.split_once("/src/"));
    after.is_some_and(|(version, _)| version.chars().all(|c| c.is_ascii_digit() || ".-".contains(c)))
}

/// What rustc makes up, such as `main` and the allocator's shims, has no debug information.
pub fn home_of(function: Value) -> Home {
    match function.subprogram().and_then(|subprogram| subprogram.scope_file()) {
        // `fuzz_target!` wraps the user's code in this function.
        Some(_) if function.name().ends_with("__libfuzzer_sys_run") => Home::User,
        Some(file) => home_of_file(&file.directory(), &file.file_name()),
        None if function.name() == "main" || readable(function.name()) != function.name() => {
            Home::StandardLibrary
        }
        None => Home::User,
    }
}
