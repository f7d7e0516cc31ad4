//! The tests of a command-line program as a POSIX shell script, in printable ASCII.

use std::collections::BTreeSet;

use everypath_outcome::GivenFile;

use crate::suite::{FILE_TYPE, FOLDER, LINK, pieces};
use crate::{Case, Suite};

const RUNNER: &str = include_str!("../../../sdk/export/runner.sh");

const HEADING: &str = "#!/bin/sh
# Regression tests, written by `everypath export`. Usage: sh THIS_FILE PROGRAM
# Each test runs PROGRAM in a scratch folder, with all your rights. The tests are at the end.
#
# Quoted text is data, whatever it looks like.
# shellcheck disable=SC1003,SC2016,SC2088
";

pub fn shell_script(suite: &Suite) -> String {
    let runner: String =
        RUNNER.split_inclusive('\n').filter(|line| !line.starts_with("# shellcheck")).collect();
    let mut lines = vec![format!("{HEADING}{runner}")];
    if !suite.leaks_are_bugs {
        lines.push("address_options=$address_options:detect_leaks=0".into());
    }
    lines.push(format!("program_is_named {}", quoted(&suite.program_name)));
    lines.extend(files(&suite.given_files));
    lines.extend(suite.given_stdin.iter().map(|stdin| format!("standard_input {}", text(stdin))));
    lines.extend(suite.cases.iter().flat_map(case));
    lines.join("\n") + "\n\nfinish\n"
}

fn case(case: &Case) -> Vec<String> {
    let mut lines = vec![format!("\nbegin {}", case.name)];
    lines.extend(files(&case.files));
    lines.extend(case.stdin.iter().map(|stdin| format!("standard_input {}", text(stdin))));
    let words = |words: &[Vec<u8>]| words.iter().map(|word| format!(" {}", quoted(word))).collect::<String>();
    lines.push(format!("run{} --{}", words(&case.variables), words(&case.arguments)));
    let result =
        case.expected.as_ref().map(|expected| format!(" {} {}", expected.status, text(&expected.stdout)));
    let verb = case.bug_text().map_or("expect".into(), |bug| {
        let standing = if case.has_only_known_bugs() { "known" } else { "open" };
        format!("expect_no_bug {standing} {} {}", case.sanitizer().unwrap_or("none"), quoted(bug.as_bytes()))
    });
    lines.push(verb + &result.unwrap_or_default());
    lines
}

fn files(files: &[GivenFile]) -> Vec<String> {
    let (mut lines, mut folders) = (Vec::new(), BTreeSet::new());
    for GivenFile { path, mode, data } in files {
        let parent = path.iter().rposition(|&byte| byte == b'/').map(|end| &path[..end]);
        let folder = if mode & FILE_TYPE == FOLDER { Some(&path[..]) } else { parent };
        lines.extend(
            folder.filter(|&folder| folders.insert(folder)).map(|path| format!("folder {}", quoted(path))),
        );
        match mode & FILE_TYPE {
            FOLDER => {}
            LINK => lines.push(format!("symbolic_link {} {}", quoted(path), quoted(data))),
            _ => lines.push(format!("regular_file {} {:03o} {}", quoted(path), mode & 0o777, text(data))),
        }
    }
    lines
}

/// A word for each line.
fn text(bytes: &[u8]) -> String {
    pieces(bytes).into_iter().map(quoted).collect::<Vec<_>>().join(" \\\n  ")
}

/// For `printf %b`.
fn quoted(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'\n' => r"\n".into(),
        b'\t' => r"\t".into(),
        b'\\' => r"\\".into(),
        b' '..=b'~' if byte != b'\'' => char::from(byte).to_string(),
        _ => format!(r"\0{byte:03o}"),
    };
    format!("'{}'", bytes.iter().map(escape).collect::<String>())
}

/// One word of a command for any shell. It can also stand in a comment of C.
pub fn shell_word(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-+=:,@".contains(byte);
    let text = match std::str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && bytes.iter().all(is_plain) => return text.into(),
        Ok(text) if everypath_artifacts::wording::printable(text) == text => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => format!("\"$(printf %b {})\"", quoted(bytes)),
    };
    // Twice, since matches overlap.
    (0..2).fold(text, |text, _| text.replace("*/", "*''/").replace("/*", "/''*").replace("??", "?''?"))
}
