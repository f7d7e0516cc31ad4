//! The examples in the manual.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::scratch::{BINARY, Scratch, files, finish, tests_folder, trial};

pub fn trials() -> Vec<Trial> {
    let pages = files(&tests_folder().join("../docs"), "md").into_iter();
    let pages = pages.map(|(name, path)| (name, fs::read_to_string(path).unwrap()));
    let with_examples = pages.filter(|(_, text)| text.contains("```console\n"));
    with_examples
        .map(|(name, text)| trial(format!("manual::{name}"), move |scratch| follow(scratch, &text)))
        .collect()
}

fn follow(scratch: &Scratch, page: &str) {
    for (language, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let first = block.lines().next().unwrap_or_default();
        let in_comment = first.strip_prefix("/* ").and_then(|rest| rest.strip_suffix(" */"));
        let name = in_comment.or(first.strip_prefix("// ")).or(first.strip_prefix("# "));
        match (language, name) {
            ("c" | "java" | "rust" | "toml", Some(name)) if !name.contains(' ') => {
                let file = scratch.path().join(name);
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, block).unwrap();
            }
            ("console", _) => {
                format!("\n{block}").split("\n$ ").skip(1).for_each(|example| run(scratch, example))
            }
            _ => {}
        }
    }
}

fn run(scratch: &Scratch, example: &str) {
    let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let finished =
        finish(scratch.command("bash", &["-c", &format!("exec 2>&1; {command}")]).env("PATH", path));
    let output = String::from_utf8_lossy(&finished.stdout);
    assert!(!expected.trim().is_empty() || finished.status == Some(0), "`{command}` failed:\n{output}");
    let mut rest = &output[..];
    for part in expected.lines().flat_map(|line| line.split("...")).map(str::trim) {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("`{command}` does not go on to print `{part}`:\n{output}"))
            .1;
    }
}
