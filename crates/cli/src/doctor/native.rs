//! Tries what replays and studies run outside the engine.

use std::process::Command;

use everypath_outcome::Setup;

use super::front_end::Clang;
use super::workbench::{Outcome, PATIENCE};
use super::{Fault, Finding, Workbench};
use crate::replay::launcher::{Plan, Sandbox};

/// Each has its flag, the name in its reports, and a program that it must stop.
const SANITIZERS: [(&str, &str, &str); 2] = [
    (
        "-fsanitize=address,undefined",
        "AddressSanitizer",
        "#include <stdlib.h>\nint main(void) { char *block = malloc(1); free(block); return *block; }\n",
    ),
    (
        "-fsanitize=memory",
        "MemorySanitizer",
        "#include <stdlib.h>\nint main(void) { if (*(char *)malloc(1)) return 1; return 0; }\n",
    ),
];

/// A study falls back on these.
const OTHER_PYTHONS: [&str; 4] = ["python3.14", "python3.13", "python3.12", "python3.11"];

pub fn linker(bench: &Workbench, clang: &Clang) -> Finding {
    let mend = "install a linker and the C library (on Debian and Ubuntu, `apt install binutils libc6-dev gcc`), \
        and set TMPDIR to a folder in which programs may run";
    let outcome = build_and_run(bench, clang, &[], "int main(void) { return 0; }\n");
    outcome.and_then(Outcome::if_successful).map_err(|what| Fault::new(what, mend))?;
    Ok("clang builds a program that runs".into())
}

pub fn sanitizers(bench: &Workbench, clang: &Clang) -> Finding {
    let install = format!(
        "install clang's sanitizer runtime (on Debian and Ubuntu, `apt install libclang-rt-{}-dev`)",
        clang.major
    );
    for (flag, name, program) in SANITIZERS {
        let outcome =
            build_and_run(bench, clang, &[flag], program).map_err(|what| Fault::new(what, &install))?;
        if !outcome.text.contains(&format!("{name}: ")) || !outcome.text.contains("SUMMARY") {
            return Err(Fault::new(
                format!("{name} did not report a planted bug: {}", outcome.complaint()),
                "lift any limit on virtual memory (`ulimit -v`), or try `sysctl vm.mmap_rnd_bits=28`",
            ));
        }
    }
    Ok("ASan and MSan each report a planted bug".into())
}

fn build_and_run(bench: &Workbench, clang: &Clang, flags: &[&str], text: &str) -> Result<Outcome, String> {
    let executable = bench.path().join("native");
    let mut build = Command::new(&clang.path);
    bench
        .run(build.args(flags).args(["-w", "-x", "c", "-", "-o"]).arg(&executable), text)?
        .if_successful()?;
    // Naming the frames of a report takes longer than all the rest.
    let options = ["ASAN_OPTIONS", "MSAN_OPTIONS"].map(|variable| (variable, "symbolize=0"));
    bench.run(Command::new(executable).envs(options), "")
}

pub fn sandbox(bench: &Workbench) -> Finding {
    let install = "install bubblewrap 0.7 or newer (on Debian and Ubuntu, `apt install bubblewrap`)";
    let version = bench.output_of("bwrap", &["--version"]).map_err(|what| Fault::new(what, install))?;
    let start = || {
        let mut plan = Plan::new(&Setup::default(), bench.path(), PATIENCE)?;
        plan.sandbox = Some(Sandbox { visible: vec![plan.everypath.clone()], writable: None });
        plan.start().map(drop)
    };
    start().map_err(|error| {
        Fault::new(
            format!("{} cannot start a sandbox: {error:#}", version.trim()),
            "use bubblewrap 0.7 or newer, and let it make user namespaces, which containers and AppArmor often forbid",
        )
    })?;
    Ok(format!("{} starts the sandbox of a replay", version.trim()))
}

pub fn python(bench: &Workbench) -> Finding {
    const TRIAL: &str = "import sys, platform\n\
        if sys.version_info < (3, 11): sys.exit('its version is ' + platform.python_version())\n\
        import ensurepip, venv\n\
        print(platform.python_version())";
    let mend = "install Python 3.11 or newer with venv (on Debian and Ubuntu, `apt install python3-venv`)";
    // Isolated, so that it imports nothing from the current folder.
    let attempt = |name: &str| {
        let version = bench.output_of(name, &["-I", "-c", TRIAL])?;
        Ok(format!("{name}, version {}, has venv and pip", version.trim()))
    };
    attempt("python3").or_else(|what: String| {
        OTHER_PYTHONS.iter().find_map(|name| attempt(name).ok()).ok_or(Fault::new(what, mend))
    })
}
