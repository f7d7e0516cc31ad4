//! Random protocols. Trying deliveries that commute in one order must find what trying every order does.
//!
//! `GENERATED_PROGRAMS=N` makes more of them.

use std::collections::BTreeSet;

use libtest_mimic::Trial;

use crate::scratch::{Scratch, tests_folder, trial};

const TRANSPORTS: [&str; 3] = ["PACKETS", "UDP", "TCP"];
const TOPOLOGIES: [&str; 4] = ["full", "line", "full", "star"];
const FAULTS: [&str; 5] = ["--drop=0", "--drop=1", "--duplicate=1", "--reorder=1", "--reboot=1"];
/// Nodes and steps. The first size that has few enough paths in every order is taken.
const SIZES: [(usize, usize); 5] = [(3, 2), (3, 1), (3, 0), (2, 1), (2, 0)];
const MOST_PATHS: u64 = 1000;
const MOST_PATHS_OF_THE_SMALLEST: u64 = 50_000;

#[derive(Debug, PartialEq)]
struct Findings {
    outcomes: BTreeSet<String>,
    lines_of_bugs: BTreeSet<u64>,
}

pub fn trials() -> Vec<Trial> {
    let count = std::env::var("GENERATED_PROGRAMS").map_or(15, |count| count.parse().unwrap());
    let of_seed =
        |seed| trial(format!("networks::every_order::{seed}"), move |scratch| agrees(scratch, seed));
    (0..count).map(of_seed).collect()
}

fn agrees(scratch: &Scratch, seed: usize) {
    let in_every_order = |size| {
        let most = if SIZES.ends_with(&[size]) { MOST_PATHS_OF_THE_SMALLEST } else { MOST_PATHS };
        Some((size, explore(scratch, seed, size, &["--every-order", &format!("--max-paths={most}")])?))
    };
    let (size, expected) = SIZES.into_iter().find_map(in_every_order).unwrap();
    assert!(!expected.outcomes.is_empty() || !expected.lines_of_bugs.is_empty());
    let jobs = format!("--jobs={}", 1 + seed % 2);
    assert_eq!(explore(scratch, seed, size, &[&jobs]), Some(expected), "nodes and steps: {size:?}");
}

/// `None` unless the run is complete.
fn explore(
    scratch: &Scratch,
    seed: usize,
    (nodes, steps): (usize, usize),
    more: &[&str],
) -> Option<Findings> {
    let flags = format!(
        "--tests=none --nodes={nodes} -DSEED={seed} -DSTEPS={steps} -DTRANSPORT={} --topology={} {}",
        TRANSPORTS[seed % TRANSPORTS.len()],
        TOPOLOGIES[seed % TOPOLOGIES.len()],
        FAULTS[seed % FAULTS.len()],
    );
    let flags: Vec<&str> = flags.split(' ').chain(more.iter().copied()).collect();
    let (_, summary) = scratch.run(&tests_folder().join("networks/random_protocol.c"), &flags);
    let bugs = summary["bugs"].as_array().unwrap().iter();
    (summary["complete"] == true).then(|| Findings {
        outcomes: summary["messages"].as_object().unwrap().keys().cloned().collect(),
        lines_of_bugs: bugs.map(|bug| bug["line"].as_u64().unwrap()).collect(),
    })
}
