//! Programs with one marked bug, which `-DFIXED` removes.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use everypath_outcome::BugKind;
use libtest_mimic::Trial;

use crate::scratch::{Scratch, files, tests_folder, trial};

pub fn trials() -> Vec<Trial> {
    let (mut trials, mut kinds) = (Vec::new(), HashSet::new());
    for (name, program) in files(&tests_folder().join("bugs"), "c") {
        let source = fs::read_to_string(&program).unwrap();
        kinds.extend(directive(&source, "BUG").map(|(_, kind)| kind.to_owned()));
        let (fixed, fixed_source) = (program.clone(), source.clone());
        trials.push(trial(format!("bugs::{name}::found"), move |scratch| found(scratch, &program, &source)));
        trials.push(trial(format!("bugs::{name}::fixed"), move |scratch| {
            scratch.run_clean(&fixed, &[&["-DFIXED"], &flags(&fixed_source)[..]].concat());
            scratch.expect_all_as_predicted(&["--sanitize"]);
        }));
    }
    // Scripts in `cli` check the marks of these.
    let others = [("threads", "c"), ("firmware", "c"), ("java", "java"), ("rust", "rs")];
    for (_, program) in
        others.iter().flat_map(|(folder, extension)| files(&tests_folder().join(folder), extension))
    {
        let source = fs::read_to_string(program).unwrap();
        kinds.extend(
            source.split("BUG: ").skip(1).filter_map(|rest| Some(rest.split_whitespace().next()?.to_owned())),
        );
    }
    trials.push(trial("bugs::every_kind_has_a_test".into(), move |_| {
        BugKind::ALL.iter().for_each(|kind| assert!(kinds.contains(kind.name()), "none for {}", kind.name()));
    }));
    trials
}

fn found(scratch: &Scratch, program: &Path, source: &str) {
    // A copy, so that the report names no folder.
    let name = Path::new(program.file_name().unwrap());
    fs::write(scratch.path().join(name), source).unwrap();
    let (finished, summary) =
        scratch.run(name, &[&["--jobs=1", "--tests=bugs"], &flags(source)[..]].concat());
    let bugs = summary["bugs"].as_array().unwrap().iter();
    let bugs: Vec<_> =
        bugs.map(|bug| (bug["line"].as_u64().unwrap(), bug["kind"].as_str().unwrap())).collect();
    assert_eq!(bugs, [directive(source, "BUG").unwrap()], "{}", finished.text());
    assert!(finished.status == Some(1) && summary["complete"] == true, "{}", finished.text());

    let printed = String::from_utf8(finished.stdout).unwrap();
    let is_kept = |line: &&str| directive(source, "ANY INPUT").is_none() || !line.contains("= input: ");
    let report: String =
        printed.split_inclusive('\n').take_while(|line| *line != "\n").filter(is_kept).collect();
    let snapshot = program.with_extension("report");
    if std::env::var_os("UPDATE_REPORTS").is_some() {
        fs::write(&snapshot, &report).unwrap();
    }
    let expected = fs::read_to_string(&snapshot).unwrap_or_default();
    assert!(report == expected, "expected:\n{expected}\ngot:\n{report}\nUPDATE_REPORTS=1 accepts the change");

    let replay = scratch.everypath(&["replay", "--sanitize", "out"]);
    let is_confirmed = replay.stdout.ends_with(b"1 test: 1 confirmed\n");
    assert!(is_confirmed || directive(source, "NO SANITIZER").is_some(), "{}", replay.text());
    assert_eq!(replay.status, Some(0), "{}", replay.text());
}

pub fn flags(source: &str) -> Vec<&str> {
    directive(source, "FLAGS").map_or(Vec::new(), |(_, flags)| flags.split(' ').collect())
}

/// The line and the text of the comment `/* NAME: text */`.
pub fn directive<'a>(source: &'a str, name: &str) -> Option<(u64, &'a str)> {
    (1..).zip(source.lines()).find_map(|(number, line)| {
        Some((number, line.split_once(&format!("/* {name}: "))?.1.split_once(" */")?.0))
    })
}
