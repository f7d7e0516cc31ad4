//! `everypath study dataset`.

pub(super) mod collected;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{ValueEnum, value_parser};
use everypath_artifacts::wording::{counted, printable};
use everypath_llvm::CompileOptions;
use everypath_outcome::{Ending, Record};
use everypath_study::{Chat, Dataset, Folder, FolderError, Program, Reference, Source, Split, View};

use self::collected::{FullRun, Kept};
use crate::stored_run::StoredRun;
use crate::{Status, terminal};

/// For running one path again, and for checking one answer.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// Of each run's paths, from which the answer's further inputs are chosen.
const MOST_CANDIDATES: usize = 128;
const LARGEST_BUDGET: i64 = 1 << 20;

/// Write the collected programs and their true answers as chat-format JSONL
#[derive(clap::Args)]
pub struct Arguments {
    /// Add these views of the program to each prompt, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    context: Vec<ContextName>,
    /// Seeds the split into training and test programs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The most characters of source in a prompt
    #[arg(long, value_name = "N", default_value_t = 2400, value_parser = value_parser!(u32).range(100..=LARGEST_BUDGET))]
    source_budget: u32,
    /// The most characters of each view
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = value_parser!(u32).range(100..=LARGEST_BUDGET))]
    view_budget: u32,
    /// The most characters of an answer
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(100..=16_384))]
    answer_budget: u32,
    /// Keep programs whose run was incomplete, although their answers may be too low
    #[arg(long)]
    keep_incomplete: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum ContextName {
    /// The syntax tree
    Ast,
    /// The control-flow graph
    Cfg,
    /// The data-flow graph
    Dfg,
}

struct Example<'a> {
    program: &'a Program,
    source: Source,
    reference: Reference,
    views: String,
}

pub fn dataset(folder: &Folder, arguments: &Arguments) -> Result<Status> {
    let collection = collected::collection(folder)?;
    let mut contexts = arguments.context.clone();
    contexts.sort();
    contexts.dedup();
    let (programs, incomplete): (Vec<_>, Vec<_>) = collection
        .programs
        .iter()
        .partition(|program| arguments.keep_incomplete || program.incomplete.is_none());
    let (bar, mut examples) = (super::progress_bar("dataset", programs.len()), Vec::new());
    for program in bar.wrap_iter(programs.into_iter()) {
        let id = printable(&program.id);
        bar.set_message(id.clone());
        match example(folder, program, arguments) {
            // Leaving a program out for want of a view would change the split.
            Ok(example) => examples.push(Example {
                views: views(folder, &example, &contexts, arguments)
                    .with_context(|| format!("cannot make the views of {id}"))?,
                ..example
            }),
            Err(error) if error.is::<FolderError>() => return Err(error),
            Err(error) => bar.suspend(|| terminal::warning(&format!("{id} is left out: {error:#}"))),
        }
    }
    bar.finish_and_clear();

    let texts: Vec<_> =
        examples.iter().map(|example| (example.program.id.as_str(), example.source.whole())).collect();
    let split = Split::new(&texts, arguments.seed);
    if !split.is_test.contains(&true) {
        bail!(
            "a dataset needs two programs that are not alike, and the study has {} ({} incomplete); collect more",
            counted(collection.programs.len() as u64, "program"),
            incomplete.len(),
        );
    }
    let context: Vec<_> = contexts.iter().map(|context| context.name()).collect();
    let place = folder.datasets().join(if context.is_empty() { "plain".into() } else { context.join("-") });
    let write_side = |file: &str, side: bool| -> Result<Vec<String>> {
        let own = || examples.iter().zip(&split.is_test).filter(|(_, is_test)| **is_test == side);
        let lines: String = own().map(|(example, _)| example.chat(arguments).to_line()).collect();
        Folder::write_bytes(&place.join(file), lines.as_bytes())?;
        Ok(own().map(|(example, _)| example.program.id.clone()).collect())
    };
    let (train, test) = (write_side("train.jsonl", false)?, write_side("test.jsonl", true)?);
    let dataset = Dataset { context, seed: arguments.seed, train, test };
    Folder::write(&place.join("dataset.json"), &dataset)?;

    let count = |holds: &dyn Fn(&Example) -> bool| examples.iter().filter(|example| holds(example)).count();
    terminal::print(&format!(
        "{}: {} for training and {} for testing\n  \
         left out         {} whose run was incomplete\n  \
         near-duplicates  {}, each on the side of its like\n  \
         cut sources      {}\n  \
         true answers     of {}, {} have a path that scores right, and {} an input that does",
        printable(&place.to_string_lossy()),
        counted(dataset.train.len() as u64, "program"),
        dataset.test.len(),
        incomplete.len(),
        split.near_duplicates,
        count(&|example| example.source.whole().len() > arguments.source_budget as usize),
        examples.len(),
        count(&|example| example.reference.is_path_right),
        count(&|example| example.reference.is_input_right),
    ));
    Ok(Status::Clean)
}

fn example<'a>(folder: &Folder, program: &'a Program, arguments: &Arguments) -> Result<Example<'a>> {
    let file = folder.source(&program.id);
    let text = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let kept = folder.path().join("answers").join(format!("{}.json", program.id));
    let reference = Kept::or_make(&kept, &(program, &text, arguments.answer_budget), || {
        let run = FullRun::open(folder, program)?;
        let others = candidates(&run, program)?;
        Ok(Reference::new(&run.judge(TIME_LIMIT)?, program, &others, arguments.answer_budget as usize))
    })?;
    Ok(Example { program, source: Source::new(&text), reference, views: String::new() })
}

/// The paths of the run's bugs, and an even sample of the rest.
fn candidates(run: &FullRun, program: &Program) -> Result<Vec<Record>> {
    let stride = (program.files as usize).div_ceil(MOST_CANDIDATES).max(1);
    let mut records = Vec::new();
    for (number, entry) in run.stored.entries()?.enumerate() {
        let entry = entry?;
        let test = entry.test.map(|test| everypath_artifacts::file_names::TestFile::KTest.name(test));
        let shows_bug = test.is_some() && run.summary.bugs.iter().any(|bug| bug.test == test);
        if entry.record.ending != Ending::Cut && (shows_bug || number % stride == 0) {
            records.push(entry.record);
        }
    }
    records.truncate(4 * MOST_CANDIDATES);
    Ok(records)
}

fn views(
    folder: &Folder,
    example: &Example,
    contexts: &[ContextName],
    arguments: &Arguments,
) -> Result<String> {
    let (id, mut text, mut run) = (&example.program.id, String::new(), None);
    for &context in contexts {
        let declarations;
        let view = if context == ContextName::Ast {
            declarations =
                everypath_hard_coded::syntax::parse(&folder.source(id), &CompileOptions::default())?;
            View::SyntaxTree(&declarations)
        } else {
            let stored = run.take().map_or_else(|| StoredRun::open(&folder.run(id)), Ok)?;
            let program = &run.insert(stored).program;
            if context == ContextName::Cfg { View::ControlFlow(program) } else { View::DataFlow(program) }
        };
        let view = view.within(&example.source, arguments.view_budget as usize);
        text += &format!("{}:\n{view}\n\n", context.name().to_uppercase());
    }
    Ok(text)
}

impl Example<'_> {
    fn chat(&self, arguments: &Arguments) -> Chat {
        let source = self.source.within(arguments.source_budget as usize);
        let prompt = format!("{source}\n\n{}Inputs: {}", self.views, self.reference.inputs);
        Chat::new(prompt, self.reference.answer.clone())
    }
}

impl ContextName {
    fn name(self) -> String {
        self.to_possible_value().expect("no context is hidden").get_name().into()
    }
}
