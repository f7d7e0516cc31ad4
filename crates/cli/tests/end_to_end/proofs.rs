//! Specs with marked verdicts, and `verify` against `run` on the programs of the other tests.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use serde_json::Value;

use crate::bugs::{directive, flags};
use crate::scratch::{Finished, Scratch, files, tests_folder, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, program) in files(&tests_folder().join("proofs"), "c") {
        trials.push(trial(format!("proofs::{name}"), move |scratch| as_marked(scratch, &program)));
    }
    for (name, program) in files(&tests_folder().join("bugs"), "c") {
        trials.push(trial(format!("proofs::bugs::{name}"), move |scratch| {
            refuted_until_fixed(scratch, &program)
        }));
    }
    for (name, program) in files(&tests_folder().join("paths"), "c") {
        trials.push(trial(format!("proofs::paths::{name}"), move |scratch| {
            // Merging alone may not get to the end of these, but it must find no bug on its way.
            let (finished, _) = verify(scratch, &program, &["--strategy=merge", "--max-time=1s"]);
            assert!(
                matches!(finished.status, Some(0 | 3)) && !finished.text().contains("real code"),
                "{}",
                finished.text()
            );
            let (finished, _) = verify(scratch, &program, &["--jobs=2", "--max-time=5min"]);
            assert_eq!(finished.status, Some(0), "{}", finished.text());
        }));
    }
    trials
}

pub fn verify(scratch: &Scratch, program: &Path, flags: &[&str]) -> (Finished, Value) {
    let finished = scratch.everypath(&[&["verify", program.to_str().unwrap(), "--out=out"], flags].concat());
    assert!(matches!(finished.status, Some(0 | 1 | 3)), "{}", finished.text());
    (finished, summary_in(&scratch.path().join("out")))
}

fn summary_in(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("summary.json")).unwrap()).unwrap()
}

fn as_marked(scratch: &Scratch, program: &Path) {
    let source = fs::read_to_string(program).unwrap();
    let (finished, overall) =
        verify(scratch, program, &[&["--strategy=merge"], &flags(&source)[..]].concat());
    let (mut marked, mut found) = (Vec::new(), Vec::new());
    for line in source.lines().filter(|line| line.starts_with("void ") && line.contains("_spec(void)")) {
        marked.push(format!(
            "{} {}",
            &line[5..line.find('(').unwrap()],
            line.split(['/', '*']).rfind(|part| part.contains("ED")).unwrap().trim()
        ));
    }
    for proof in overall["proofs"].as_array().unwrap() {
        let (name, verdict) = (proof["name"].as_str().unwrap(), proof["verdict"].as_str().unwrap());
        let folder = scratch.path().join("out").join(name);
        let detail =
            |list: &str, field: &str| format!(": {}", summary_in(&folder)[list][0][field].as_str().unwrap());
        let detail = match verdict {
            "refuted" => detail("bugs", "kind"),
            "undecided" => detail("cuts", "reason"),
            _ => String::new(),
        };
        found.push(format!("{name} {}{detail}", verdict.to_uppercase()));
        if verdict == "refuted" {
            let flags = if detail == ": assertion" { &[][..] } else { &["--sanitize"] };
            let replay = scratch.everypath(&[&["replay", folder.to_str().unwrap()], flags].concat());
            let is_confirmed = [&b"1 test: 1 confirmed\n"[..], b"1 test: 1 as predicted\n"]
                .iter()
                .any(|end| replay.stdout.ends_with(end));
            assert!(is_confirmed, "{name}: {}", replay.text());
        }
    }
    let unexpected: Vec<_> = found.iter().filter(|verdict| !marked.contains(verdict)).collect();
    assert!(
        unexpected.is_empty() && found.len() == marked.len(),
        "{}\nunexpected: {unexpected:?}",
        finished.text()
    );
}

fn refuted_until_fixed(scratch: &Scratch, program: &Path) {
    let source = fs::read_to_string(program).unwrap();
    let flags = [&["--strategy=merge", "--max-time=10min"], &flags(&source)[..]].concat();
    let (finished, summary) = verify(scratch, program, &flags);
    let bug = &summary["bugs"][0];
    assert_eq!(
        bug["line"].as_u64().zip(bug["kind"].as_str()),
        directive(&source, "BUG"),
        "{}",
        finished.text()
    );
    let (finished, _) = verify(scratch, program, &[&["-DFIXED"], &flags[..]].concat());
    assert_eq!(finished.status, Some(0), "{}", finished.text());
}
