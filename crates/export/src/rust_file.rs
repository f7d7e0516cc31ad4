//! Tests as `#[test]` functions, each of which plays recorded inputs back to a harness.

use everypath_outcome::BugKind;

use crate::{Case, shell_word};

const BYTES_IN_A_LINE: usize = 16;

pub struct HarnessTests {
    /// Its whole path, from the crate's name on, or `main`.
    pub harness: String,
    pub should_panic: bool,
    pub cases: Vec<Case>,
}

/// How to build the tests of a crate that is no Cargo package. Paths start from the folder of the tests.
pub struct RustBuild<'a> {
    pub crate_name: &'a str,
    pub root_folder: &'a [u8],
    pub root_name: &'a [u8],
    /// The file of the tests.
    pub tests: &'a str,
}

/// A module for the crate of the harnesses.
pub fn rust_file(harnesses: &[HarnessTests]) -> String {
    let mut text = String::from(
        "// Regression tests, written by `everypath export`. They are a module of the crate that has the harnesses.\n\
         // A test fails if its harness panics, or no longer takes the inputs that were recorded.\n",
    );
    let mut modules = Vec::new();
    for HarnessTests { harness, should_panic, cases } in harnesses {
        let (own_path, function) = match harness.split_once("::") {
            Some((_, path)) => (path, format!("::everypath_sdk::harness_at!({harness:?})")),
            None => (&harness[..], "|| assert_eq!(::std::process::Termination::report(crate::main()), ::std::process::ExitCode::SUCCESS)".into()),
        };
        let mut module = format!(
            "{}_tests",
            own_path.replace("::", "_").replace(|letter: char| !letter.is_alphanumeric(), "_")
        );
        while modules.contains(&module) {
            module.push('_');
        }
        text += &format!(
            "\n#[allow(non_snake_case)]\nmod {module} {{\n    fn run(inputs: &[&[u8]]) {{\n        ::everypath_sdk::playback(inputs, {function});\n    }}\n"
        );
        text.extend(cases.iter().map(|case| test(case, *should_panic)));
        text += "}\n";
        modules.push(module);
    }
    text
}

fn test(case: &Case, should_panic: bool) -> String {
    let is_expected = should_panic && case.bugs.iter().all(|bug| bug.kind == BugKind::Panic);
    let mut lines: Vec<_> = case.values.iter().map(|value| comment(value)).collect();
    match case.bug_text() {
        None => {}
        Some(_) if is_expected => lines.push("#[should_panic]".into()),
        Some(bugs) if case.has_only_known_bugs() => {
            lines.push(format!("#[ignore = {:?}]", format!("known bug: {bugs}")))
        }
        Some(bugs) if case.sanitizer().is_some() => {
            lines.push(comment(&format!("Bug: {bugs}. Only Miri or a sanitizer is sure to notice it.")));
        }
        Some(bugs) => lines.push(comment(&format!("Bug: {bugs}. This fails until it is fixed."))),
    }
    lines.extend(["#[test]".into(), format!("fn {}() {{", case.name)]);
    let numbers = |bytes: &[u8]| bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
    let input = |bytes: &[u8]| {
        format!(
            "&[{}]",
            bytes.chunks(BYTES_IN_A_LINE).map(numbers).collect::<Vec<_>>().join(",\n              ")
        )
    };
    let inputs: Vec<_> = case.inputs.iter().map(|named| input(&named.bytes)).collect();
    if case.inputs.iter().map(|named| named.bytes.len()).sum::<usize>() <= BYTES_IN_A_LINE {
        lines.push(format!("    run(&[{}]);", inputs.join(", ")));
    } else {
        lines.push("    run(&[".into());
        lines.extend(inputs.iter().map(|input| format!("        {input},")));
        lines.push("    ]);".into());
    }
    format!("\n    {}\n    }}\n", lines.join("\n    "))
}

/// rustc refuses a comment that changes the direction of text.
fn comment(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    });
    format!("// {}", escaped.collect::<String>())
}

/// The crate's root goes to rustc with one more line, so that the user's file stays as it is.
pub fn rust_script(build: &RustBuild) -> String {
    let [crate_name, folder, root, tests] =
        [build.crate_name.as_bytes(), build.root_folder, build.root_name, build.tests.as_bytes()]
            .map(shell_word);
    format!(
        r#"#!/bin/sh
# Builds and runs the tests beside it with rustc alone. Arguments go to the tests, and RUSTFLAGS to rustc.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
rustc=${{RUSTC:-rustc}}
library() {{ "$rustc" --edition 2024 --cap-lints allow --out-dir "$build" -L "$build" "$@"; }}
library "$here/rust/everypath-macros/src/lib.rs" --crate-name everypath_macros --crate-type proc-macro --extern proc_macro
library "$here/rust/everypath-sdk/src/lib.rs" --crate-name everypath_sdk --crate-type rlib --extern everypath_macros
library "$here/rust/everypath-kani/src/lib.rs" --crate-name kani --crate-type rlib --extern everypath_macros --extern everypath_sdk
case ${{RUSTFLAGS:-}} in *--edition*) edition= ;; *) edition=--edition=2021 ;; esac
cd -- "$here"/{folder}
cat ./{root} >"$build/root.rs"
printf '\n%s\n' '#[cfg(test)] mod everypath_tests {{ include!(env!("EVERYPATH_TESTS")); }}' >>"$build/root.rs"
# shellcheck disable=SC2086
EVERYPATH_TESTS="$here"/{tests} "$rustc" - --test --crate-name {crate_name} --cfg everypath --cfg kani --cap-lints allow \
  -L "$build" --extern everypath_sdk --extern kani -o "$build/tests" $edition ${{RUSTFLAGS:-}} <"$build/root.rs"
[ $# -gt 0 ] || set -- everypath_tests::
"$build/tests" "$@"
"#
    )
}
