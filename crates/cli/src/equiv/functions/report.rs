//! Counterexamples: a difference, or a bug of one side.

use std::path::Path;

use anyhow::Result;
use everypath_artifacts::wording::{counted, file_name, printable};
use everypath_artifacts::{describe_value, file_names};
use everypath_explore::{Detail, rebuild};
use everypath_harness::rust::MISFIT;
use everypath_harness::{Comparison, DIFFERENCE, Object, Reached, Role, SIDE_PREFIXES, Subject, scalars};
use everypath_ir::{Position, Program};
use everypath_outcome::{Bug, BugKind, PathResult};

use crate::function::rust;
use crate::run::{Audience, HeldFolder, OutFolder, Run};
use crate::test_input::TestInput;
use crate::{report, terminal};

const LONGEST_VALUE: usize = 400;
const MOST_DIFFERENCES: usize = 8;

pub struct Reporter<'a> {
    pub subjects: [&'a Subject; 2],
    pub labels: [String; 2],
    pub comparison: &'a Comparison,
    pub folder: HeldFolder,
}

impl Audience for Reporter<'_> {
    fn claim_folder(&self) -> Result<OutFolder> {
        self.folder.take()
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        // A path goes on after some bugs, and what it then computes means nothing.
        if path.bugs.first().is_some_and(|first| std::ptr::eq(first, bug)) {
            terminal::print(&match bug.message == DIFFERENCE {
                true => self.difference(run, path, test),
                false => self.own_bug(run, bug, path, test),
            });
        }
    }

    fn wants_extras(&self) -> bool {
        true
    }
}

impl Reporter<'_> {
    pub fn label(&self, side: usize) -> String {
        printable(&self.labels[side])
    }

    fn difference(&self, run: &Run, path: &PathResult, test: Option<&Path>) -> String {
        let printed =
            rebuild(&run.program, &run.setup, &path.record, &Detail { branches: false, solver: None }).stderr;
        let plans = &self.comparison.plans;
        let bytes: usize = plans[0].outputs().map(|output| output.bytes as usize).sum();
        let mut lines = vec![format!("error[difference]: {} and {} differ", self.label(0), self.label(1))];
        let mut note = |name: &str, text: &str| {
            lines.push(format!(
                "  = {name}: {}",
                text.replace('\n', &format!("\n{:1$}", "", name.chars().count() + 6))
            ))
        };
        let inputs: Vec<_> =
            TestInput::of(&run.program, &run.setup, path).values.into_iter().map(shortened).collect();
        note("input", &if inputs.is_empty() { "none".into() } else { inputs.join("\n") });
        if let Some(start) = printed.len().checked_sub(2 * bytes) {
            let (first, second) = printed[start..].split_at(bytes);
            let (mut sides, mut offset) = (self.reached_lines(&printed), 0);
            for outputs in plans[0].outputs().zip(plans[1].outputs()) {
                let range = offset..offset + outputs.0.bytes as usize;
                let values = [&first[range.clone()], &second[range.clone()]];
                offset = range.end;
                if values[0] != values[1] || outputs.0.role == Role::Result {
                    sides[0].extend(self.output_lines(0, outputs.0, values));
                    sides[1].extend(self.output_lines(1, outputs.1, values));
                }
            }
            (0..2).for_each(|side| note(&self.label(side), &sides[side].join("\n")));
        }
        test.iter().for_each(|test| note("replay", &terminal::command("replay", test)));
        lines.join("\n") + "\n"
    }

    /// The items in which the lists of what the two sides reach differ.
    fn reached_lines(&self, printed: &[u8]) -> [Vec<String>; 2] {
        let (lists, types) = (Reached::lists(printed).unwrap_or_default(), self.subjects[0].types());
        let line = |item: &Reached| {
            let offset = u128::from_le_bytes(item.bytes) >> 64;
            let value = match item.type_id {
                Some(of) => {
                    let size = (self.subjects[0].type_of(of).size as usize).min(item.bytes.len());
                    describe_value(types, of, false, &item.bytes[..size], &|_| None)
                }
                None if item.target.ends_with("freed") => {
                    return format!("leaves {} {}", item.name, item.target);
                }
                None if offset == 0 => item.target.clone(),
                None => format!("{} + {}", item.target, counted(offset as u64, "byte")),
            };
            if item.name == "result" {
                format!("returns {value}")
            } else {
                format!("leaves {} = {value}", item.name)
            }
        };
        // Past a pointer that differs, the two walks are at different places.
        let mut differing = Vec::new();
        for pair in lists[0].iter().zip(&lists[1]).filter(|(first, second)| first.bytes != second.bytes) {
            differing.push([pair.0, pair.1]);
            if pair.0.type_id.is_none() || differing.len() == MOST_DIFFERENCES {
                break;
            }
        }
        [0, 1].map(|side| differing.iter().map(|pair| printable(&line(pair[side]))).collect())
    }

    /// A long value is cut short, so its first scalar that differs follows it.
    fn output_lines(&self, side: usize, output: &Object, values: [&[u8]; 2]) -> Vec<String> {
        let types = self.subjects[side].types();
        let pointer = |place| self.comparison.plans[side].pointer_text(place);
        let is_array = matches!(output.role, Role::Buffer(_));
        let value = describe_value(types, output.type_id, is_array, values[side], &pointer);
        let (name, is_long) = (printable(&output.name), value.len() > LONGEST_VALUE);
        let whole = if output.role == Role::Result {
            format!("returns {value}")
        } else {
            format!("leaves {name} = {value}")
        };
        let differing = values[0].iter().zip(values[1]).position(|(first, second)| first != second);
        let first_difference = differing.filter(|_| is_long).and_then(|byte| {
            let stride = self.subjects[side].type_of(output.type_id).size as usize;
            let (index, bit) = (byte / stride, 8 * (byte % stride) as u64);
            let scalar = scalars(types, output.type_id)
                .into_iter()
                .rfind(|scalar| scalar.bit_offset <= bit)
                .filter(|scalar| !scalar.is_bit_field)?;
            let start = index * stride + scalar.bit_offset as usize / 8;
            let bytes = values[side].get(start..start + scalar.described(types).size as usize)?;
            let element = if is_array { format!("[{index}]") } else { String::new() };
            let value = describe_value(types, scalar.type_id, false, bytes, &pointer);
            Some(format!("with {name}{element}{} = {value}", printable(&scalar.path)))
        });
        [shortened(whole)].into_iter().chain(first_difference).collect()
    }

    fn own_bug(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) -> String {
        let (program, mut bug) = (&run.program, bug.clone());
        let generated: Vec<_> =
            bug.stack.iter().filter(|frame| is_generated(program, frame.position)).collect();
        let unset = generated
            .last()
            .and_then(|frame| self.comparison.sources[0].set_checks.get(&frame.position.line));
        let mut callers = generated.iter().map(|frame| program.function(frame.function).name.as_str());
        let is_in_walk = callers.clone().any(|name| name.starts_with("everypath_see_"));
        let owner = match callers.find_map(|name| name.strip_prefix("everypath_call_")) {
            Some("first") => Some(self.label(0)),
            Some("second") => Some(self.label(1)),
            Some(_) => Some("the function of --requires".into()),
            None => None,
        };
        if let Some((side, what)) = unset.filter(|_| bug.kind == BugKind::Uninitialized) {
            let inputs = TestInput::of(program, &run.setup, path).values.into_iter().map(shortened);
            let mut lines = vec![format!(
                "error[uninitialized]: {} leaves part of {} unset, so there is no value to compare",
                self.label(*side),
                printable(what)
            )];
            lines.extend(inputs.map(|input| format!("  = input: {input}")));
            lines.extend(
                test.map(|test| format!("  = replay: {}", terminal::command("replay --sanitize", test))),
            );
            return lines.join("\n") + "\n";
        }
        bug.depth -= generated.len();
        bug.stack.retain(|frame| !is_generated(program, frame.position));
        bug.notes.retain(|(position, _)| !is_generated(program, *position));
        if is_in_walk {
            bug.message = format!("what one side leaves behind cannot be compared: {}", bug.message);
        }
        if let Some(owner) = owner {
            bug.message = match bug.message.contains(MISFIT) {
                true => format!("{owner} differs: {}", bug.message),
                false => format!("{owner} has a bug of its own: {}", bug.message),
            };
        }
        without_prefixes(&report::render(program, &run.setup, &bug, path, test))
    }
}

pub fn without_prefixes(text: &str) -> String {
    SIDE_PREFIXES.iter().fold(text.into(), |text, prefix| text.replace(prefix, ""))
}

fn is_generated(program: &Program, position: Position) -> bool {
    is_generated_file(file_name(program, position))
}

pub fn is_generated_file(name: &str) -> bool {
    file_names::SIDES.iter().any(|side| Path::new(name).ends_with(side)) || rust::is_added(name)
}

fn shortened(mut line: String) -> String {
    if let Some((end, _)) = line.char_indices().nth(LONGEST_VALUE) {
        line.replace_range(end.., "...");
    }
    line
}
