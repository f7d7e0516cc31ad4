//! Random programs with threads. The reduced search must find what the unreduced one does, and what a walk over all
//! states of a model of the program does.
//!
//! `GENERATED_PROGRAMS=N` makes more of them.

mod model;
mod program;

use std::collections::BTreeSet;
use std::fs;

use libtest_mimic::Trial;

use self::program::{Program, Size};
use crate::scratch::{Scratch, trial};

#[derive(Debug, Default, PartialEq)]
pub struct Findings {
    outcomes: BTreeSet<u64>,
    /// Each is a kind and a line.
    bugs: BTreeSet<(String, u64)>,
}

type Check = fn(&Scratch, u64);

pub fn trials() -> Vec<Trial> {
    let count = std::env::var("GENERATED_PROGRAMS").map_or(16, |count| count.parse().unwrap());
    let kinds: [(&str, Check); 3] = [
        ("model", agrees_with_the_model),
        ("unreduced", agrees_with_the_unreduced),
        ("bounded", agrees_within_a_bound),
    ];
    let of_seed = |seed: u64| {
        kinds.map(|(name, test)| {
            trial(format!("schedules::{name}::{seed}"), move |scratch| test(scratch, seed))
        })
    };
    (0..count).flat_map(of_seed).collect()
}

fn agrees_with_the_model(scratch: &Scratch, seed: u64) {
    // A summary lists only so many messages.
    let of_size = |statements| {
        Program::new(seed, Size { threads: 3 + seed as usize % 2, statements, has_races: false })
    };
    let program =
        (1..=7).rev().map(of_size).find(|program| model::findings(program).outcomes.len() < 500).unwrap();
    let mut found = explore(scratch, &program, &[jobs(seed)]);
    found.bugs = found
        .bugs
        .into_iter()
        .map(|(kind, line)| if kind == "deadlock" { (kind, 0) } else { (kind, line) })
        .collect();
    assert_eq!(found, model::findings(&program), "{}", program.text());
}

fn agrees_with_the_unreduced(scratch: &Scratch, seed: u64) {
    let of_size = |statements| Program::new(seed, Size { threads: 2, statements, has_races: true });
    let program = (1..=5).rev().map(of_size).find(|program| program.steps() <= 14).unwrap();
    let unreduced = explore(scratch, &program, &["--no-reduction"]);
    for jobs in [0, 1].map(jobs) {
        assert_eq!(explore(scratch, &program, &[jobs]), unreduced, "{}", program.text());
    }
}

fn agrees_within_a_bound(scratch: &Scratch, seed: u64) {
    let program = Program::new(seed, Size { threads: 3, statements: 5, has_races: true });
    let bound = format!("--max-preemptions={}", seed % 3);
    let unreduced = explore(scratch, &program, &[&bound, "--no-reduction"]);
    assert_eq!(explore(scratch, &program, &[&bound, jobs(seed)]), unreduced, "{}", program.text());
}

fn jobs(seed: u64) -> &'static str {
    ["--jobs=1", "--jobs=2"][seed as usize % 2]
}

fn explore(scratch: &Scratch, program: &Program, flags: &[&str]) -> Findings {
    let file = scratch.path().join("program.c");
    fs::write(&file, program.text()).unwrap();
    let (finished, summary) = scratch.run(&file, &[&["--tests=none"], flags].concat());
    let mut cuts = summary["cuts"].as_array().unwrap().iter();
    assert!(cuts.all(|cut| cut["reason"] == "preemption-limit"), "{}{}", program.text(), finished.text());
    let outcome = |message: &String| message.rsplit([' ', ':']).next().unwrap().parse().unwrap();
    let bug =
        |bug: &serde_json::Value| (bug["kind"].as_str().unwrap().to_owned(), bug["line"].as_u64().unwrap());
    Findings {
        outcomes: summary["messages"].as_object().unwrap().keys().map(outcome).collect(),
        bugs: summary["bugs"].as_array().unwrap().iter().map(bug).collect(),
    }
}
