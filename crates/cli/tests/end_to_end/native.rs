//! Programs that must do in the engine what they do natively.

use libtest_mimic::Trial;

use crate::scratch::{files, tests_folder, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, program) in files(&tests_folder().join("native"), "c") {
        for level in ["-O0", "-O2"] {
            let (program, has_input) = (program.clone(), name.starts_with("symbolic_"));
            trials.push(trial(format!("native::{name}::{}", &level[1..]), move |scratch| {
                let paths = scratch.run_clean(&program, &[level])["paths"]["completed"].clone();
                assert!(has_input || paths == 1, "a program with no input has {paths} paths");
                scratch.expect_all_as_predicted(&[]);
            }));
        }
    }
    trials
}
