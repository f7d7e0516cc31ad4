//! The differences of two programs and the verdict, for people.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use everypath_artifacts::wording::{counted, file_and_line, grouped, place, printable};
use everypath_artifacts::{CutEntry, ProofVerdict, Summary, string_literal};
use everypath_prove::compare::{Aspect, Comparison, Group, LeftFile, Results};
use rustix::fs::FileType;

use super::SIDES;
use super::side::Side;
use crate::terminal;
use crate::test_input::TestInput;

const EXCERPT_BYTES: usize = 60;
const MOST_FILES: usize = 4;
const MOST_INPUT_LINES: usize = 24;
const MOST_REASONS: usize = 10;
const CURRENT_FOLDER: &[u8] = b"/tmp/everypath/";

pub fn headline(group: &Group) -> String {
    let kind = &group.example.kind;
    match (kind.aspect, kind.fails) {
        (Aspect::Status, [true, false]) => "only the left program exits with a status other than 0",
        (Aspect::Status, [false, true]) => "only the right program exits with a status other than 0",
        (Aspect::Status, _) => "the exit statuses differ",
        (Aspect::Output, _) => "the output differs",
        (Aspect::Files, _) => "the files differ",
    }
    .into()
}

pub fn print_group(number: u64, group: &Group, sides: &[Side; 2], tests: &[Option<String>; 2]) {
    let example = &group.example;
    let mut lines =
        vec![format!("difference {number}: {} ({} of paths)", headline(group), counted(group.pairs, "pair"))];
    let mut add = |label: &str, text: &str| lines.push(format!("  {label:<9} {text}"));
    // One program may not have asked for all the inputs.
    let fuller = usize::from(example.paths[1].inputs.len() > example.paths[0].inputs.len());
    let run = sides[fuller].run;
    let input = TestInput::of(&run.program, &run.setup, &example.paths[fuller]);
    input
        .command
        .iter()
        .chain(input.values.iter().take(MOST_INPUT_LINES))
        .for_each(|line| add("input", line));
    if input.values.len() > MOST_INPUT_LINES {
        add("input", "and more, which `everypath show` prints for the tests below");
    }
    for (index, side) in sides.iter().enumerate() {
        let results = describe(&example.results[index], &example.results[1 - index]);
        let at = example.kind.places[index];
        let at = if at.line == 0 { String::new() } else { format!("  ({})", place(&side.run.program, at)) };
        add(SIDES[index], &(results + &at));
    }
    for (side, test) in sides.iter().zip(tests) {
        test.iter()
            .for_each(|test| add("replay", &terminal::command("replay", &side.run.folder.path().join(test))));
    }
    terminal::print(&(lines.join("\n") + "\n"));
}

fn describe(own: &Results, other: &Results) -> String {
    let mut parts = vec![format!("status {}", own.status)];
    parts.push(match own.stdout.is_empty() {
        true => "no output".into(),
        false => format!("output {}", excerpt(&own.stdout, &other.stdout)),
    });
    let paths: BTreeSet<_> = own.files.keys().chain(other.files.keys()).collect();
    for &path in paths.iter().take(MOST_FILES) {
        let name = string_literal(path.strip_prefix(CURRENT_FOLDER).unwrap_or(path));
        parts.push(match own.files.get(path) {
            Some(file) => describe_file(&name, file, other.files.get(path)),
            None => format!("no file {name}"),
        });
    }
    if paths.len() > MOST_FILES {
        parts.push(format!("and {}", counted((paths.len() - MOST_FILES) as u64, "more file")));
    }
    parts.join(", ")
}

fn describe_file(name: &str, file: &LeftFile, other: Option<&LeftFile>) -> String {
    // The zeros at its end matter only as far as an excerpt can show them.
    let padded = |file: &LeftFile| {
        let zeros = (file.size - file.contents.len() as u64).min(EXCERPT_BYTES as u64 + 1);
        [&file.contents[..], &vec![0; zeros as usize]].concat()
    };
    let contents = excerpt(&padded(file), &other.map(padded).unwrap_or_default());
    let mut text = match FileType::from_raw_mode(file.mode as _) {
        FileType::Directory => format!("folder {name}"),
        FileType::Symlink => format!("link {name} to {contents}"),
        FileType::RegularFile if file.size > EXCERPT_BYTES as u64 => {
            format!("file {name} of {} with {contents}", counted(file.size, "byte"))
        }
        FileType::RegularFile => format!("file {name} with {contents}"),
        _ => format!("special file {name}"),
    };
    if other.is_some_and(|other| other.mode != file.mode) {
        text += &format!(" (mode {:03o})", file.mode & 0o7777);
    }
    text
}

/// The part around the first byte that differs.
fn excerpt(own: &[u8], other: &[u8]) -> String {
    let same = if own == other { 0 } else { own.iter().zip(other).take_while(|(a, b)| a == b).count() };
    let start = if same < EXCERPT_BYTES { 0 } else { same - EXCERPT_BYTES / 2 };
    let end = own.len().min(start + EXCERPT_BYTES);
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), string_literal(&own[start..end]), dots(end < own.len()))
}

pub fn print_verdict(summary: &Summary, comparison: &Comparison, folder: &Path) {
    summary.messages.keys().for_each(|message| terminal::remark(&printable(message)));
    summary.write_error.iter().for_each(|error| terminal::warning(error));
    let differences = comparison.groups.len() as u64;
    let bugs = summary.bugs.len() as u64 - differences;
    let mut lines = vec![match (summary.proofs[0].verdict, differences, bugs) {
        (ProofVerdict::Proved, ..) => {
            "proved: the programs have the same output, files and exit status".into()
        }
        (_, 0, 0) => "undecided: no difference was found, but not every input was compared".into(),
        (_, 0, _) => {
            format!("refuted: no difference was found, but the programs have {}", counted(bugs, "bug"))
        }
        (_, _, 0) => format!("refuted: the programs differ in {}", counted(differences, "way")),
        _ => format!(
            "refuted: the programs differ in {}, and have {}",
            counted(differences, "way"),
            counted(bugs, "bug")
        ),
    }];
    let extent = if summary.complete { "" } else { ", which is not all" };
    lines.push(format!("  compared  {} of paths{extent}", counted(comparison.pairs, "pair")));
    lines.extend(reasons(&summary.cuts).iter().map(|reason| format!("  reason    {reason}")));
    let is_slow = |cut: &CutEntry| matches!(&cut.reason[..], "time-limit" | "solver-timeout");
    if summary.bugs.is_empty() && summary.cuts.iter().any(is_slow) {
        lines.push("  try       more time, or smaller inputs".into());
    }
    lines.extend(summary.assumes.iter().map(|line| format!("  assumes   {}", printable(line))));
    if summary.tests.written > 0 {
        lines.push(format!("  tests     {} in {}", grouped(summary.tests.written), folder.display()));
    }
    lines.push(format!("  time      {:.2} s", summary.seconds));
    terminal::print(&lines.join("\n"));
}

/// A line for each reason. It names a place if there is just one.
fn reasons(cuts: &[CutEntry]) -> Vec<String> {
    let mut by_message = BTreeMap::<&str, Vec<&CutEntry>>::new();
    cuts.iter().for_each(|cut| by_message.entry(&cut.message).or_default().push(cut));
    let line = |(message, cuts): (&&str, &Vec<&CutEntry>)| match cuts[..] {
        [only] if only.line != 0 => {
            format!("{}: {}", file_and_line(&only.file, only.line), printable(message))
        }
        _ => printable(message),
    };
    let mut lines: Vec<_> = by_message.iter().take(MOST_REASONS).map(line).collect();
    if by_message.len() > MOST_REASONS {
        lines.push(format!("and {} more, listed in summary.json", by_message.len() - MOST_REASONS));
    }
    lines
}
