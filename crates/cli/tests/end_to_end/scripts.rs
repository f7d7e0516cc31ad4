//! Tests of the command line, written as shell functions.

use std::fs;

use libtest_mimic::Trial;

use crate::scratch::{BINARY, files, finish, tests_folder, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, script) in files(&tests_folder().join("cli"), "sh") {
        for line in fs::read_to_string(&script).unwrap().lines() {
            let Some((case, _)) = line.strip_prefix("test_").and_then(|rest| rest.split_once("() {")) else {
                continue;
            };
            let (script, function) = (script.clone(), format!("test_{case}"));
            trials.push(trial(format!("cli::{name}::{case}"), move |scratch| {
                let mut bash = scratch.command("bash", &["-euxo", "pipefail", "-c"]);
                bash.arg(r#"source "$TESTS/cli/helpers.bash"; source "$0"; "$1""#).arg(script).arg(function);
                bash.env("EVERYPATH", BINARY).env("TESTS", tests_folder());
                let finished = finish(bash.env("CLANG", everypath_llvm::find_clang().unwrap()));
                assert!(finished.status == Some(0), "{}", finished.text());
            }));
        }
    }
    trials
}
