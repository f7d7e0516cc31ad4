//! What a native build of a run needs besides the program's own code.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::stored_run::StoredRun;

/// The arguments for clang that follow the program's. Any file that they name is written to `scratch`.
pub fn arguments(run: &StoredRun, is_from_sources: bool, scratch: &Path) -> Result<Vec<OsString>> {
    let mut arguments = Vec::new();
    // The stored bitcode has the driver in it already.
    if let Some(max_len) = run.description.fuzz_max_len.filter(|_| is_from_sources) {
        let driver = scratch.join("fuzz_driver.ll");
        let text = everypath_llvm::fuzz_driver(max_len, run.program.target.pointer_width.into());
        fs::write(&driver, text).with_context(|| format!("cannot write {}", driver.display()))?;
        arguments.push(driver.into());
    }
    for library in run.description.native_libraries.iter().map(|library| library.to_path()) {
        let folder = library.parent().unwrap_or(&library).into();
        arguments.extend(["-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder, library.into()]);
    }
    let is_cxx = |name: &str| name.starts_with("_Z") || name.starts_with("__cxa_guard");
    if run.program.functions.iter().any(|function| is_cxx(&function.name)) {
        arguments.push("--driver-mode=g++".into());
    }
    Ok(arguments)
}
