//! What the files in a run's folder are called.

pub const SUMMARY: &str = "summary.json";
pub const DESCRIPTION: &str = "run.json";
pub const USER_BITCODE: &str = "program.bc";
pub const RUNTIME_BITCODE: &str = "runtime.bc";
/// The classes of a Java program, with those of the JDK that it reaches. A comparison may have two sides in Java.
pub const CLASSES: [&str; 2] = ["classes.zip", "classes-2.zip"];
pub const LOG: &str = "paths.log";
pub const ACTIVITY: &str = "activity.json";
pub const CHECKPOINT: &str = "checkpoint";
pub const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous";
/// A checkpoint has this name until it is whole.
pub const NEW_CHECKPOINT: &str = "checkpoint.new";
/// `everypath report` adds it.
pub const PAGE: &str = "report.html";
/// Follows a target's name, beside its folder, until `check` has its results.
pub const NO_RESULTS: &str = "~no-results";
pub const GRAMMAR: &str = "grammar.json";
pub const GRAMMAR_EBNF: &str = "grammar.ebnf";
pub const DICTIONARY: &str = "tokens.dict";
pub const GIVEN_FILES: &str = "given.files";
/// A folder, with the tests of a libFuzzer harness as raw files.
pub const CORPUS: &str = "corpus";
pub const INSTRUCTION_COUNTS: &str = "run.istats";
/// The generated C files that call the two functions of a comparison.
pub const SIDES: [&str; 2] = ["equiv-first.c", "equiv-second.c"];
/// The generated C file that builds the inputs of a function, and calls it.
pub const FUNCTION_HARNESS: &str = "function-harness.c";
/// The generated Rust that is added to the modules of the functions that a run calls.
pub const RUST_HARNESS: &str = "function-harness.rs";

/// The generated class that builds the arguments of a method, and calls it.
pub const JAVA_HARNESS: &str = "EverypathHarness.java";
pub const HARNESSES: [&str; 3] = [FUNCTION_HARNESS, RUST_HARNESS, JAVA_HARNESS];

/// The files that one test can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestFile {
    KTest,
    Schedule,
    Events,
    KQuery,
    Smt2,
    Coverage,
    Branches,
    SymbolicBranches,
}

impl TestFile {
    const ALL: [Self; 8] = [
        Self::KTest,
        Self::Schedule,
        Self::Events,
        Self::KQuery,
        Self::Smt2,
        Self::Coverage,
        Self::Branches,
        Self::SymbolicBranches,
    ];

    pub fn name(self, test: u64) -> String {
        let extension = match self {
            Self::KTest => "ktest",
            Self::Schedule => "schedule",
            Self::Events => "events",
            Self::KQuery => "kquery",
            Self::Smt2 => "smt2",
            Self::Coverage => "cov",
            Self::Branches => "path",
            Self::SymbolicBranches => "sym.path",
        };
        format!("test{test:06}.{extension}")
    }

    /// The kind of the file with this name, and the number of its test.
    pub fn of(name: &str) -> Option<(Self, u64)> {
        Self::ALL.into_iter().find_map(|kind| Some((kind, kind.number(name)?)))
    }

    /// The number of the test whose file of this kind has this name.
    pub fn number(self, name: &str) -> Option<u64> {
        let test = name.strip_prefix("test")?.split_once('.')?.0.parse().ok()?;
        (self.name(test) == name).then_some(test)
    }
}

/// The name of a test's file in the corpus.
pub fn raw_test(test: u64) -> String {
    format!("test{test:06}")
}

pub fn raw_test_number(name: &str) -> Option<u64> {
    name.strip_prefix("test")?.parse().ok().filter(|&test| raw_test(test) == name)
}

pub fn is_raw_test(name: &str) -> bool {
    raw_test_number(name).is_some()
}

/// Whether a run can write a file of this name.
pub fn is_written_by_a_run(name: &str) -> bool {
    [SUMMARY, DESCRIPTION, USER_BITCODE, RUNTIME_BITCODE, LOG, GIVEN_FILES, INSTRUCTION_COUNTS]
        .contains(&name)
        || [ACTIVITY, PAGE, GRAMMAR, GRAMMAR_EBNF, DICTIONARY].contains(&name)
        || SIDES.contains(&name)
        || CLASSES.contains(&name)
        || HARNESSES.contains(&name)
        || [CHECKPOINT, PREVIOUS_CHECKPOINT, NEW_CHECKPOINT].contains(&name)
        || TestFile::of(name).is_some()
}
