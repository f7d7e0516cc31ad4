//! The true answer about a program, within a budget.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use everypath_artifacts::wording::{counted, printable};
use everypath_artifacts::{CPrinter, EssentialConditions};
use everypath_outcome::{ConditionSource, Ending, Record};
use everypath_term::Model;
use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::condition::{Type, Value};
use crate::judge::Judge;
use crate::path::{Path, TimedSolver};
use crate::score::Verdict;
use crate::source::{CUT, shortened};
use crate::{Program, input_line};

const MOST_OTHER_INPUTS: usize = 6;
const LONGEST_INPUT_LIST: usize = 300;
/// Short numbers only save tokens, so they are not worth a wait.
const TIDYING_TIME: Duration = Duration::from_secs(1);
const MOST_TIDIED: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// The prompt's list of inputs.
    pub inputs: String,
    pub answer: String,
    /// How the answer itself scores.
    pub is_path_right: bool,
    pub is_input_right: bool,
}

impl Reference {
    /// `others` are paths of the full run, from which more inputs are chosen.
    pub fn new(judge: &Judge, program: &Program, others: &[Record], budget: usize) -> Self {
        let most = &program.most_constrained;
        let complexity = most.complexity.conditions + most.complexity.operations;
        let mut text =
            format!("files: {}\nconstraints: {}\ncomplexity: {complexity}", program.files, most.constraints);
        let (condition, input) = (condition_text(judge), input_text(judge, &judge.deepest));
        let path = format!("\npath: {condition}");
        if text.len() + path.len() + input.len() <= budget {
            text += &(path + &input);
            for other in other_paths(judge, others) {
                let line = input_text(judge, &other);
                if text.len() + line.len() <= budget && !text.contains(&line) {
                    text += &line;
                }
            }
        } else {
            text += &input;
            let room = budget.saturating_sub(text.len() + " && ".len() + CUT.len());
            let ends = path.match_indices(" && ").map(|(end, _)| end);
            text.extend(
                ends.take_while(|&end| end <= room).last().map(|end| format!("{} && {CUT}", &path[..end])),
            );
        }
        let answer = shortened(&text, budget);
        let mut parsed = Answer::parse(&answer);
        parsed.inputs.truncate(1);
        let (score, _) = judge.score(&parsed);
        let (is_path_right, is_input_right) = (score.path == Verdict::Right, score.is_input_right);
        Self { inputs: input_list(judge), answer, is_path_right, is_input_right }
    }
}

fn input_list(judge: &Judge) -> String {
    let inputs = judge.scalars.inputs.iter().map(|input| {
        let (name, bytes) = (printable(&input.name), counted(input.size.into(), "byte"));
        match input.scalars.len() {
            0 | 1 => format!("{name} ({bytes})"),
            values => format!("{name} ({values} values, {bytes})"),
        }
    });
    let list = inputs.collect::<Vec<_>>().join(", ");
    if list.is_empty() { "none".into() } else { shortened(&list, LONGEST_INPUT_LIST) }
}

fn condition_text(judge: &Judge) -> String {
    let path = &judge.deepest;
    let own = path.conditions.iter().filter(|condition| condition.source != ConditionSource::Assumption);
    let terms = EssentialConditions::of(&own.cloned().collect::<Vec<_>>()).terms;
    let inputs = judge.scalars.for_printer(&path.result.inputs);
    let mut printer = CPrinter::new(judge.image.program(), &inputs, &terms);
    let condition = printer.conjunction(&terms).unwrap_or_else(|| "true".into());
    std::iter::once(condition).chain(printer.definitions()).collect::<Vec<_>>().join("; ")
}

fn input_text(judge: &Judge, path: &Path) -> String {
    format!("\ninput: {}", input_line::print(&judge.scalars, &tidy_model(judge, path))).trim_end().into()
}

/// An input of the same path, with small numbers and letters where it allows them.
fn tidy_model(judge: &Judge, path: &Path) -> Model {
    let mut solver = TimedSolver::new(Instant::now() + TIDYING_TIME);
    let mut narrowed = path.within(path.terms());
    // The wide ranges come first, so that a narrow one for the first value leaves room for the rest.
    for (numbers, characters) in [((-99, 99), (0, 126)), ((0, 9), (32, 126))] {
        let integers = judge.scalars.all().filter(|scalar| matches!(scalar.declared, Type::Integer { .. }));
        for scalar in integers.take(MOST_TIDIED) {
            let value = Value::new(scalar.term(), scalar.declared);
            let (low, high) = if scalar.is_character { characters } else { numbers };
            let low =
                if matches!(value.kind, Type::Integer { is_signed: true, .. }) { low } else { low.max(0) };
            let bound =
                |operator, limit| value.infix(operator, &Value::of_integer(limit)).map(|it| it.truth());
            let wish = bound(">=", low).zip(bound("<=", high)).map(|(above, below)| above.and(&below));
            let wish = wish.expect("integers can be compared");
            let is_plain = scalar.is_character && narrowed.model().value(&scalar.term()) == 0;
            if !is_plain && let Ok(Some(model)) = solver.model(&narrowed, &wish) {
                narrowed.assume_with(wish, model);
            }
        }
    }
    narrowed.model().clone()
}

/// Each time the path that adds the most bugs, and then the most coverage.
fn other_paths(judge: &Judge, records: &[Record]) -> Vec<Path> {
    let layout = |path: &Path| -> Vec<_> {
        path.result.inputs.iter().map(|input| (input.name.clone(), input.size)).collect()
    };
    let deadline = judge.deadline();
    let follow = |record: &Record| {
        let fault = (record.ending == Ending::Stopped).then_some(record.faults);
        Path::follow(&judge.image, &record.model, fault, deadline).ok()
    };
    let mut candidates: Vec<_> = (records.iter())
        .filter(|record| record.ending != Ending::Cut && record.model != *judge.deepest.model())
        .filter_map(follow)
        .filter(|path| layout(&judge.deepest).starts_with(&layout(path)))
        .collect();
    let bugs = |path: &Path| -> BTreeSet<_> {
        path.result.bugs.iter().map(|bug| (bug.kind, bug.position)).collect()
    };
    let (mut met, mut covered) = (bugs(&judge.deepest), BTreeSet::from_iter(judge.deepest.blocks.clone()));
    let mut chosen = Vec::new();
    while chosen.len() < MOST_OTHER_INPUTS {
        let gain = |path: &Path| {
            let new = path.blocks.iter().filter(|block| !covered.contains(block));
            (
                bugs(path).difference(&met).count(),
                new.map(|&block| judge.user_instructions(block)).sum::<u64>(),
            )
        };
        let Some(best) = (0..candidates.len()).rev().max_by_key(|&number| gain(&candidates[number])) else {
            break;
        };
        let path = candidates.remove(best);
        met.extend(bugs(&path));
        covered.extend(&path.blocks);
        chosen.push(path);
    }
    chosen
}
