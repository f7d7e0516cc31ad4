//! `everypath cc`: a C compiler whose output carries its bitcode.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::{env, io, process};

use everypath_build::Carried;
use everypath_llvm::Error;

/// Becomes clang, so that its output, its signals and its exit status need no passing on.
pub fn compile(arguments: impl IntoIterator<Item = OsString>) -> ! {
    let is_optimised = env::var_os("EVERYPATH_CC_OPTIMIZED").is_some_and(|value| value == "1");
    let carried = if is_optimised { Carried::Optimised } else { Carried::Unoptimised };
    let arguments = everypath_build::clang_arguments(arguments.into_iter().collect(), carried);
    let error = match everypath_llvm::find_clang() {
        Ok(path) => {
            Error::UnusableClang { reason: process::Command::new(&path).args(arguments).exec(), path }
        }
        Err(error) => error,
    };
    writeln!(io::stderr(), "error: {error}").ok();
    process::exit(2)
}
