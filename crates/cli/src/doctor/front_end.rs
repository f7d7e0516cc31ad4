//! Tries what turns a C file into a program that the engine runs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use everypath_llvm::{CompileOptions, Error, Request, Rewrites};

use super::{Fault, Finding, Workbench};
use crate::Status;

const OLDEST_CLANG: u32 = 18;
const GET_CLANG: &str = "install clang 18 or newer (on Debian and Ubuntu, `apt install clang-19`), \
    and if it is not on the PATH, set EVERYPATH_CLANG to it";

const OVERFLOWING_PROGRAM: &str = r#"#include <everypath.h>
#include <stdlib.h>
int main(void) {
  char digit[2] = {0}, table[9] = {0};
  klee_make_symbolic(digit, 1, "digit");
  return table[atoi(digit)];
}
"#;

#[derive(Clone)]
pub struct Clang {
    pub path: PathBuf,
    pub major: u32,
    version: String,
}

impl fmt::Display for Clang {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, version {}", self.path.display(), self.version)
    }
}

pub fn cache() -> Finding {
    let fault = |what: String| Fault::new(what, "set EVERYPATH_CACHE to a folder that you can write to");
    let unwritable = |path: &Path, reason| fault(format!("cannot write to {}: {reason}", path.display()));
    let headers = everypath_llvm::include_dir().map_err(|error| match error {
        Error::Cache(error) => unwritable(&error.path, error.reason),
        other => fault(other.to_string()),
    })?;
    // The headers lie in an entry of the cache, which may have been written long ago.
    let folder = headers.ancestors().nth(2).unwrap_or(&headers);
    tempfile::tempfile_in(folder).map_err(|reason| unwritable(folder, reason))?;
    Ok(folder.display().to_string())
}

pub fn clang(bench: &Workbench) -> Result<Clang, Fault> {
    let fault = |what: String| Fault::new(what, GET_CLANG);
    let path = everypath_llvm::find_clang().map_err(|error| match error {
        Error::UnusableClang { path, .. } => {
            fault(format!("EVERYPATH_CLANG names {}, which is not there", path.display()))
        }
        _ => fault(format!("no clang of version {OLDEST_CLANG} or newer is on the PATH")),
    })?;
    let of_clang = |what: String| format!("{}: {what}", path.display());
    let version = bench.output_of(&path, &["-dumpversion"]).map_err(|what| fault(of_clang(what)))?;
    let version = version.trim().to_owned();
    let major = version.split('.').next().and_then(|major| major.parse().ok());
    let Some(major) = major.filter(|&major| major >= OLDEST_CLANG) else {
        return Err(fault(of_clang(format!("its version is {version:?}"))));
    };
    let compile = |text: &str| {
        let mut command = Command::new(&path);
        command.args(["-x", "c", "-c", "-emit-llvm", "-", "-o"]).arg(bench.path().join("trial.bc"));
        bench.run(&mut command, text)?.if_successful()
    };
    compile("int number;\n").map_err(|what| fault(of_clang(what)))?;
    compile("#include <stdio.h>\n").map_err(|what| {
        Fault::new(
            of_clang(what),
            "install the C library's headers (on Debian and Ubuntu, `apt install libc6-dev`)",
        )
    })?;
    Ok(Clang { path, major, version })
}

pub fn library(bench: &Workbench, clang: &Clang) -> Finding {
    let mend = format!(
        "install libLLVM {0} (on Debian and Ubuntu, `apt install libllvm{0}`), \
         and unset EVERYPATH_LIBLLVM or set it to that file",
        clang.major
    );
    let fault = |what: String| Fault::new(what, &mend);
    let request = Request {
        files: vec![bench.write("empty.c", "int main(void) { return 0; }\n").map_err(fault)?],
        compile: CompileOptions::default(),
        entry: "main".into(),
        symbolic_environment: false,
        rewrites: Rewrites::default(),
        models: None,
        is_builtin: everypath_explore::is_builtin,
    };
    let loaded = everypath_llvm::load(&request).map_err(|error| {
        fault(match error {
            Error::MissingLibrary => "none of version 18 or newer was found".into(),
            Error::UnusableLibrary { path, reason } => format!("cannot use {}: {reason}", path.display()),
            Error::TooNew { producer, library, .. } => {
                format!("version {library} cannot read what clang {producer} writes")
            }
            other => other.to_string(),
        })
    })?;
    let warning = loaded.warnings.lines().find(|line| line.contains("libLLVM"));
    let name = mapped_library().unwrap_or_else(|| "it".into());
    Ok(format!(
        "{name} reads what clang writes{}",
        warning.map(|line| format!("; {line}")).unwrap_or_default()
    ))
}

/// Asking the system gives the file that is really in use.
fn mapped_library() -> Option<String> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let line = maps.lines().find(|line| line.contains("/libLLVM"))?;
    Some(line[line.find('/')?..].into())
}

pub fn runtime(bench: &Workbench) -> Finding {
    let mend = "remove the cache folder named above; if that does not help, install another version of clang";
    let fault = |what: String| Fault::new(what, mend);
    let program = bench.write("overflow.c", OVERFLOWING_PROGRAM).map_err(fault)?;
    let mut command = Command::new(std::env::current_exe().map_err(|error| fault(error.to_string()))?);
    command.arg("run").arg(program).arg("--out").arg(bench.path().join("out"));
    let outcome = bench.run(&mut command, "").map_err(fault)?;
    if outcome.status.code() == Some(Status::Found as i32) && outcome.text.contains("read at index 9") {
        return Ok("it compiles, and a run with it finds a planted bug".into());
    }
    Err(fault(format!("a run did not find a planted bug: {}", outcome.complaint())))
}

pub fn jdk() -> Finding {
    let mend = "install a JDK, 17 or newer, (on Debian and Ubuntu, `apt install default-jdk-headless`), or set JAVA_HOME";
    let jdk = everypath_jvm::Jdk::find();
    let jdk = jdk.map_err(|error| {
        Fault::new(error.to_string().split(';').next().unwrap_or_default().to_owned(), mend)
    })?;
    Ok(format!("{}, version {}", jdk.home.display(), jdk.version))
}
