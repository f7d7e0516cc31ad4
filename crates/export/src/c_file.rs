//! The tests as one C file, which is linked with the program.

use everypath_outcome::GivenFile;

use crate::c_literals::{bytes, input, string};
use crate::{Case, Suite, shell_word};

const PRELUDE: &str = include_str!("../../../sdk/export/prelude.c");
const INPUTS: &str = include_str!("../../../sdk/export/inputs.c");
const RUNNER: &str = include_str!("../../../sdk/export/runner.c");
const ALLOCATIONS: &str = include_str!("../../../sdk/export/allocations.c");
const FUZZ_MAIN: &str = include_str!("../../../sdk/export/fuzz_main.c");
const RESULTS: &str = include_str!("../../../sdk/export/results.c");
const CLOCK: &str = include_str!("../../../sdk/c/clock.c");
const REPLAY_LIBRARY: &str = include_str!("../../../sdk/c/replay.c");

pub struct CBuild {
    /// The compiler, and the flags and files of the program and of the tests.
    pub words: Vec<Vec<u8>>,
    pub executable: Vec<u8>,
    /// Where the command runs, as seen from the file.
    pub folder: Vec<u8>,
    /// The program came without sources, so the command names `$OBJECTS`.
    pub lacks_objects: bool,
    /// The names of the macros that the command defines, which are not meant for the tests.
    pub macros: Vec<String>,
    pub start: Start,
    pub allocations_may_fail: bool,
    pub reads_clock: bool,
}

#[derive(Clone)]
pub enum Start {
    Main,
    Function { name: String, returns: bool },
    Fuzzer,
}

impl CBuild {
    /// Builds the tests and runs them.
    pub fn command(&self) -> String {
        let mut words: Vec<_> = self.words.iter().map(|word| shell_word(word)).collect();
        words.extend(self.lacks_objects.then(|| "$OBJECTS".into()));
        if let Start::Function { name, .. } = &self.start {
            words.push(shell_word(format!("-Wl,--wrap=main,--defsym=everypath_entry={name}").as_bytes()));
        }
        words.extend(
            self.allocations_may_fail.then(|| "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc".into()),
        );
        let executable = shell_word(&self.executable);
        format!("{} -lm -o {executable} && {executable}", words.join(" "))
    }
}

pub fn c_file(suite: &Suite, build: &CBuild) -> String {
    let mut parts = vec![heading(suite, build), PRELUDE.into(), constants(suite)];
    let cases: String = suite.cases.iter().map(|case| self::case(suite, case)).collect();
    parts.push(format!("static const struct test tests[] = {{\n{cases}}};\n"));
    parts.extend([INPUTS, RUNNER].map(String::from));
    parts.extend(
        suite
            .result_kind
            .map(|kind| RESULTS.replace("KIND_OF_RESULT", &format!("{kind:?}_RESULT").to_uppercase())),
    );
    parts.extend(build.allocations_may_fail.then(|| ALLOCATIONS.into()));
    parts.extend(build.reads_clock.then(|| from(CLOCK, "#include <errno.h>").into()));
    match &build.start {
        Start::Main => {}
        Start::Fuzzer => parts.push(FUZZ_MAIN.into()),
        Start::Function { returns, .. } => parts.push(main_that_calls_the_entry(*returns)),
    }
    parts.extend(harness_calls().map(String::from));
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn heading(suite: &Suite, build: &CBuild) -> String {
    let mut text = format!(
        "/* Regression tests, written by `everypath export`. To build and run them, with gcc or clang on Linux:\n \
         *\n *   {}\n *\n * That is for the folder {}, as seen from this file.\n",
        build.command(),
        shell_word(&build.folder),
    );
    if build.lacks_objects {
        text += " * OBJECTS are the program's own sources or object files.\n";
    }
    text += " * Each test is a process in a scratch folder, with all your rights. Name tests as arguments to run only those.\n";
    if suite.cases.iter().any(|case| case.sanitizer().is_some()) {
        text += " * Add -fsanitize=address,undefined, or for an unset value -fsanitize=memory, to test for the bugs.\n";
    }
    text += " */\n";
    build.macros.iter().fold(text, |text, name| text + &format!("#undef {name}\n"))
}

fn constants(suite: &Suite) -> String {
    format!(
        "static const char program_name[] = {};\nstatic const int leaks_are_bugs = {};\n\
         static const struct bytes given_standard_input = {};\nstatic const struct file *const given_files = {};\n",
        string(&suite.program_name),
        u8::from(suite.leaks_are_bugs),
        bytes(suite.given_stdin.as_deref().unwrap_or_default(), 4),
        files(&suite.given_files).unwrap_or_else(|| "NULL".into()),
    )
}

fn case(suite: &Suite, case: &Case) -> String {
    let strings = |strings: &[Vec<u8>]| strings.iter().map(|text| string(text)).collect::<Vec<_>>();
    let arguments = [vec![string(&suite.program_name)], strings(&case.arguments)].concat();
    let output = case.expected.as_ref().map(|expected| &expected.stdout).filter(|output| !output.is_empty());
    let status = case.expected.as_ref().map_or("ANY_RESULT".into(), |expected| expected.status.to_string());
    let returned = case.expected.as_ref().and_then(|expected| expected.returned.as_ref());
    let fields = [
        ("name", Some(string(case.name.as_bytes()))),
        ("inputs", list("INPUTS", case.inputs.iter().map(|one| input(one, 16)).collect(), ",\n            ")),
        ("arguments", list("STRINGS", arguments, ", ").filter(|_| !case.arguments.is_empty())),
        ("variables", list("STRINGS", strings(&case.variables), ", ")),
        ("files", files(&case.files)),
        ("standard_input", case.stdin.as_ref().map(|stdin| bytes(stdin, 12))),
        (
            "failing_allocations",
            list("CALLS", case.failing_allocations.iter().map(u32::to_string).collect(), ", "),
        ),
        ("returns", returned.map(|text| string(text.as_bytes()))),
        ("status", Some(status)),
        ("output", output.map(|output| bytes(output, 12))),
        ("bug", case.bug_text().map(|text| string(text.as_bytes()))),
        ("shown_by", case.sanitizer().map(|name| format!("{}_SANITIZER", name.to_uppercase()))),
        ("is_known", (!case.bugs.is_empty() && case.has_only_known_bugs()).then(|| "1".into())),
    ];
    let lines =
        fields.into_iter().filter_map(|(name, value)| Some(format!("        .{name} = {},\n", value?)));
    format!("    {{\n{}    }},\n", lines.collect::<String>())
}

fn files(files: &[GivenFile]) -> Option<String> {
    let file =
        |file: &GivenFile| format!("{{{}, 0{:o}, {}}}", string(&file.path), file.mode, bytes(&file.data, 16));
    list("FILES", files.iter().map(file).collect(), ",\n            ")
}

fn list(name: &str, items: Vec<String>, separator: &str) -> Option<String> {
    (!items.is_empty()).then(|| format!("{name}({})", items.join(separator)))
}

/// The linker binds the name, which keeps the function's own apart from those of this file and of its headers.
fn main_that_calls_the_entry(returns: bool) -> String {
    let call = "everypath_entry(count, arguments, variables);";
    let (result, body) =
        if returns { ("int", format!("return {call}")) } else { ("void", format!("{call}\n    return 0;")) };
    format!(
        "{result} everypath_entry(int, char **, char **);\n\n\
         int __wrap_main(int count, char **arguments, char **variables) {{\n    {body}\n}}\n"
    )
}

/// The calls mean what they mean in a replay. Those for CBMC are left out.
fn harness_calls() -> [&'static str; 3] {
    let calls = from(REPLAY_LIBRARY, "REPLACEABLE void klee_make_symbolic");
    let for_cbmc = from(calls, "/* The calls from here to");
    [
        "/* The calls that a harness makes. */",
        &calls[..calls.len() - for_cbmc.len()],
        from(for_cbmc, "/* These only steer"),
    ]
}

fn from(text: &'static str, marker: &str) -> &'static str {
    &text[text.find(marker).expect("the embedded file has the marker")..]
}
