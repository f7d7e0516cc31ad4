//! What the tests of a run need around the program, and so which formats can hold them.

use std::path::{Component, Path};

use anyhow::{Result, bail};
use everypath_artifacts::Text;
use everypath_artifacts::wording::printable;
use everypath_export::{Start, Suite};
use everypath_ir::{Language, Origin, Program};

use super::Format;
use crate::stored_run::StoredRun;

const CLOCK_CALLS: [&str; 9] = [
    "clock",
    "clock_gettime",
    "clock_nanosleep",
    "gettimeofday",
    "nanosleep",
    "sleep",
    "time",
    "timespec_get",
    "usleep",
];

pub struct Needs {
    pub start: Start,
    pub reads_clock: bool,
    pub makes_harness_calls: bool,
    /// Whether its harness is a generated one, which builds the inputs of a function.
    pub builds_inputs: bool,
    allocations_may_fail: bool,
    has_environment: bool,
    language: Language,
    /// Why no native build behaves as the run did.
    obstacle: Option<String>,
}

impl Needs {
    pub fn of(run: &StoredRun, suite: &Suite) -> Self {
        let (entry, called) = (&run.description.entry, called_by_user(&run.program));
        let is_harness_call = |name: &&str| {
            ["klee_", "__VERIFIER_", "__everypath_", "reach_error"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        let mut functions = run.program.functions.iter().filter(|function| function.origin == Origin::User);
        let start = match run.description.fuzz_max_len {
            _ if entry != "main" => Start::Function {
                name: entry.clone(),
                returns: functions.any(|function| function.name == *entry && !function.results.is_empty()),
            },
            Some(_) => Start::Fuzzer,
            None => Start::Main,
        };
        let has_environment = run.setup.arguments.len() > 1
            || !run.setup.environment.is_empty()
            || !run.setup.files.is_empty()
            || suite.cases.iter().any(|case| case.stdin.is_some());
        Self {
            start,
            reads_clock: called.iter().any(|name| CLOCK_CALLS.contains(name)),
            makes_harness_calls: called.iter().any(is_harness_call)
                || suite.cases.iter().any(|case| !case.inputs.is_empty()),
            builds_inputs: super::function::name(run).is_some()
                || source_texts(run).any(|text| text.contains(super::INPUTS_HEADER)),
            allocations_may_fail: run.setup.alloc_may_fail,
            has_environment,
            language: run.program.language,
            obstacle: obstacle(run, suite),
        }
    }

    pub fn usual_format(&self) -> Format {
        match self.start {
            Start::Fuzzer => Format::Corpus,
            _ if self.language == Language::Java => Format::Junit,
            _ if self.language == Language::Rust => {
                if self.check(Format::Shell).is_ok() {
                    Format::Shell
                } else {
                    Format::Rust
                }
            }
            _ if self.has_environment && !self.reads_clock && self.check(Format::Shell).is_ok() => {
                Format::Shell
            }
            _ => Format::C,
        }
    }

    pub fn check(&self, format: Format) -> Result<()> {
        let beyond_a_script = match self.start {
            Start::Main if self.makes_harness_calls => {
                Some("the program has inputs or assumptions of its own")
            }
            Start::Main if self.allocations_may_fail => Some("the tests make allocations fail"),
            Start::Main => None,
            _ => Some("the tests do not start at `main`"),
        };
        let is_rust = self.language == Language::Rust;
        match (format, &self.obstacle, beyond_a_script) {
            (Format::Junit | Format::Corpus, ..) if self.language == Language::Java => Ok(()),
            _ if self.language == Language::Java => bail!("the program is in Java; leave out --format"),
            (Format::Junit, ..) => bail!("the program is not in Java; leave out --format junit"),
            (Format::C, ..) if is_rust => bail!("the program is in Rust; leave out --format c"),
            (Format::Rust, ..) if !is_rust => bail!("the program is in C; leave out --format rust"),
            (Format::C | Format::Shell | Format::Rust, Some(obstacle), _) => bail!("{obstacle}"),
            (Format::Rust, ..) if matches!(self.start, Start::Fuzzer) => {
                bail!("the tests of a fuzz target are a corpus; name its folder alone, with no --format")
            }
            (Format::Rust, ..) if self.has_environment => bail!(
                "a #[test] function cannot be given arguments, variables or files; {}",
                if beyond_a_script.is_some() { "use `everypath replay`" } else { "use --format shell" }
            ),
            (Format::Shell, _, Some(reason)) => {
                let other = if is_rust { "rust" } else { "c" };
                bail!("a shell script cannot hold these tests: {reason}; use --format {other}")
            }
            _ => Ok(()),
        }
    }
}

fn obstacle(run: &StoredRun, suite: &Suite) -> Option<String> {
    let leads_out =
        |path: &Path| path.components().any(|part| matches!(part, Component::RootDir | Component::ParentDir));
    let outside = suite
        .given_files
        .iter()
        .map(|file| Text::from(file.path.clone()).to_path())
        .find(|path| leads_out(path));
    if !run.description.replaced.is_empty() {
        Some(format!(
            "the run replaced {} (--stub, --havoc or --cbmc), so a plain build of its sources behaves differently; \
             use `everypath replay`, or define the stand-ins in C",
            printable(&run.description.replaced.join(", "))
        ))
    } else if run.description.entry == everypath_harness::ENTRY {
        Some("the run compares two functions through generated code; use `everypath replay` on its counterexample".into())
    } else {
        outside.map(|path| {
            let path = printable(&path.to_string_lossy());
            format!("the run mounts {path}, and a test's files lie in its scratch folder; mount a path below the working folder")
        })
    }
}

/// Those of the run's C files that can still be read.
pub fn source_texts(run: &StoredRun) -> impl Iterator<Item = String> {
    let paths = run
        .description
        .sources
        .iter()
        .map(|source| run.description.directory.to_path().join(source.path.to_path()));
    let files = paths.filter(|path| path.extension().is_some_and(|ending| ending == "c") && path.is_file());
    files.flat_map(std::fs::read).map(|text| String::from_utf8_lossy(&text).into_owned())
}

/// The functions that the user's code calls by name and does not define.
fn called_by_user(program: &Program) -> Vec<&str> {
    let bodies = program
        .functions
        .iter()
        .filter(|function| function.origin == Origin::User)
        .flat_map(|function| &function.body);
    let callees = bodies.flat_map(|body| &body.calls).filter_map(|call| program.function_in(call.callee));
    let callees = callees.map(|callee| program.function(callee));
    callees
        .filter(|callee| callee.origin != Origin::User || callee.body.is_none())
        .map(|callee| &callee.name[..])
        .collect()
}
