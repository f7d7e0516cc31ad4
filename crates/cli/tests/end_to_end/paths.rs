//! Programs whose numbers of paths are known.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use everypath_artifacts::KTest;
use libtest_mimic::Trial;
use serde_json::Value;

use crate::scratch::{Scratch, files, finish, tests_folder, trial};

const SEARCHES: [&str; 5] = ["mixed", "dfs", "bfs", "random-path", "coverage"];

pub fn trials() -> Vec<Trial> {
    let folder = tests_folder().join("paths");
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let mut trials = Vec::new();
    for (name, program) in files(&folder, "c") {
        let (counted, expected) = (program.clone(), expected[&name].clone());
        if let Some(constraints) = expected.get("constraints").cloned() {
            let program = program.clone();
            trials.push(trial(format!("paths::{name}::deepest"), move |scratch| {
                deepest(scratch, &program, &constraints)
            }));
        }
        trials.push(trial(format!("paths::{name}::counts"), move |scratch| {
            counts(scratch, &counted, &expected)
        }));
        let replayed = program.clone();
        trials.push(trial(format!("paths::{name}::replays"), move |scratch| {
            scratch.run_clean(&replayed, &[]);
            scratch.expect_all_as_predicted(&[]);
        }));
        trials.push(trial(format!("paths::{name}::smt2"), move |scratch| {
            scripts_fit_their_tests(scratch, &program)
        }));
    }
    trials
}

fn counts(scratch: &Scratch, program: &Path, expected: &Value) {
    for (search, jobs) in SEARCHES.into_iter().flat_map(|search| [(search, "1"), (search, "2")]) {
        let summary = scratch.run_clean(program, &["--search", search, "--jobs", jobs]);
        let context = format!("with {search} and {jobs} jobs");
        assert_eq!(summary["paths"]["completed"], expected["paths"], "paths {context}");
        if let Some(constraints) = expected.get("constraints") {
            assert_eq!(summary["most_constrained"]["constraints"], *constraints, "constraints {context}");
        }
        let tests = files(&scratch.path().join("out"), "ktest");
        let inputs: HashSet<_> = tests.iter().map(|(_, test)| fs::read(test).unwrap()).collect();
        assert_eq!(inputs.len(), expected["paths"], "different tests {context}");
    }
}

fn deepest(scratch: &Scratch, program: &Path, constraints: &Value) {
    let finished = scratch.everypath(&["deepest", program.to_str().unwrap(), "--out=out", "--max-time=5min"]);
    let proved = format!("proved: the deepest path has {constraints} constraint");
    assert!(
        finished.status == Some(0) && finished.text().replace(',', "").contains(&format!("\n{proved}")),
        "{}",
        finished.text()
    );
}

/// Each script must hold for its own test's values, and not for those of the next, which is on another path.
fn scripts_fit_their_tests(scratch: &Scratch, program: &Path) {
    scratch.run(program, &["--write=smt2", "--max-paths=40", "--search=random-path", "--jobs=1"]);
    let scripts = files(&scratch.path().join("out"), "smt2");
    let mut questions = String::new();
    for (index, (_, script)) in scripts.iter().enumerate() {
        let text = fs::read_to_string(script).unwrap();
        questions += text.split("(check-sat)").next().unwrap();
        for values in [script, &scripts[(index + 1) % scripts.len()].1] {
            let test = KTest::parse(&fs::read(values.with_extension("ktest")).unwrap()).unwrap();
            questions += &format!("(push 1)\n{}(check-sat)\n(pop 1)\n", assert_values(&text, &test));
        }
        questions += "(reset)\n";
    }
    fs::write(scratch.path().join("questions.smt2"), questions).unwrap();
    let answers = finish(&mut scratch.command("z3", &["questions.smt2"]));
    assert_eq!(String::from_utf8_lossy(&answers.stdout), "sat\nunsat\n".repeat(scripts.len()));
}

/// A script declares one array for each object, in order.
fn assert_values(script: &str, test: &KTest) -> String {
    let arrays = script.lines().filter_map(|line| line.strip_prefix("(declare-fun ")?.split(' ').next());
    let bytes = arrays.zip(&test.objects).flat_map(|(array, object)| {
        let assert =
            move |(at, byte)| format!("(assert (= (select {array} (_ bv{at} 32)) (_ bv{byte} 8)))\n");
        object.bytes.iter().enumerate().map(assert)
    });
    bytes.collect()
}
