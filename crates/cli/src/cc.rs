//! `everypath cc`: a C compiler whose output carries its bitcode.

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Command};

use everypath_build::Compilation;

/// Exits as clang does.
pub fn compile(arguments: impl IntoIterator<Item = OsString>) -> ! {
    process::exit(run_clang(&Compilation::new(arguments.into_iter().collect())).unwrap_or_else(|error| {
        writeln!(io::stderr(), "error: {error}").ok();
        2
    }))
}

fn run_clang(compilation: &Compilation) -> Result<i32, Box<dyn Error>> {
    let path = everypath_llvm::find_clang()?;
    let status = Command::new(&path).args(&compilation.arguments).status();
    let status = status.map_err(|reason| everypath_llvm::Error::UnusableClang { path, reason })?;
    if status.success() {
        compilation.finish()?;
    }
    Ok(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()))
}
