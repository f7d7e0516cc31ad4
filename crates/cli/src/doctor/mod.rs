//! `everypath doctor`.

mod front_end;
mod native;
mod solvers;
mod workbench;

use anyhow::Result;
use everypath_artifacts::wording::printable;
use workbench::Workbench;

use crate::{Status, terminal};

/// What was found, if it works.
type Finding = Result<String, Fault>;

struct Fault {
    what: String,
    mend: String,
}

impl Fault {
    fn new(what: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { what: what.into(), mend: mend.into() }
    }
}

pub fn doctor() -> Result<Status> {
    let bench = Workbench::new()?;

    let mut required = Section::start("Required");
    let has_cache = required.report("cache", "every run", front_end::cache());
    let clang = front_end::clang(&bench);
    let compiler = clang.as_ref().ok().cloned();
    required.report("clang", "every run", clang.map(|clang| clang.to_string()));
    let library = match &compiler {
        None => Err("clang"),
        Some(_) if !has_cache => Err("the cache"),
        Some(clang) => Ok(front_end::library(&bench, clang)),
    };
    let has_library = required.report_if_tried("libLLVM", "every run", library);
    let runtime = if has_library { Ok(front_end::runtime(&bench)) } else { Err("libLLVM") };
    required.report_if_tried("runtime", "programs that call the C library", runtime);
    required.report("z3", "floats and hard queries", solvers::Z3.check(&bench));

    let mut optional = Section::start("Optional");
    let compiler = compiler.as_ref().ok_or("clang");
    optional.report_if_tried("linker", "replay", compiler.map(|clang| native::linker(&bench, clang)));
    let sanitizers = compiler.map(|clang| native::sanitizers(&bench, clang));
    optional.report_if_tried("sanitizers", "replay --sanitize", sanitizers);
    optional.report("bubblewrap", "replay of generated command lines", native::sandbox(&bench));
    optional.report(
        "python3",
        "--cluster, study train, and predict with a local model",
        native::python(&bench),
    );
    optional.report("JDK", "Java programs", front_end::jdk());
    for solver in solvers::OTHERS {
        optional.report(solver.name, &format!("--solver {}", solver.name), solver.check(&bench));
    }

    terminal::print(&match (&required.lacking[..], &optional.lacking[..]) {
        ([], []) => "ready: everything works".into(),
        ([], lacking) => {
            format!("ready: everything required works; optional and lacking: {}", lacking.join(", "))
        }
        (lacking, _) => format!("not ready: mend {}", lacking.join(", ")),
    });
    Ok(if required.lacking.is_empty() { Status::Clean } else { Status::Found })
}

struct Section {
    lacking: Vec<&'static str>,
}

impl Section {
    fn start(title: &str) -> Self {
        terminal::print(title);
        Self { lacking: Vec::new() }
    }

    /// Says whether it works.
    fn report(&mut self, name: &'static str, needed_for: &str, finding: Finding) -> bool {
        match &finding {
            Ok(found) => print_row("ok", name, found),
            Err(fault) => {
                self.lacking.push(name);
                print_row("lacking", name, &fault.what);
                print_row("", "", &format!("needed for: {needed_for}"));
                print_row("", "", &format!("to mend: {}", fault.mend));
            }
        }
        finding.is_ok()
    }

    /// An error names what the check could not be tried without. That part has been reported as required.
    fn report_if_tried(
        &mut self,
        name: &'static str,
        needed_for: &str,
        tried: Result<Finding, &str>,
    ) -> bool {
        match tried {
            Ok(finding) => self.report(name, needed_for, finding),
            Err(obstacle) => {
                print_row("untried", name, &format!("it needs {obstacle}"));
                false
            }
        }
    }
}

fn print_row(state: &str, name: &str, text: &str) {
    terminal::print(&format!("  {state:<8} {name:<11} {}", printable(text)));
}
