//! A path's input for the reader: a command for its environment, and the program's own inputs by name.

use everypath_artifacts::{Invocation, KTest, describe_inputs, java_text, shell_command};
use everypath_explore::{Detail, rebuild};
use everypath_ir::{Language, Program};
use everypath_outcome::{Input, InputSource, PathResult, Setup};

/// Only the driver of a fuzz target has this variable.
const FUZZ_DATA: &str = "__everypath_fuzz_data";

pub struct TestInput {
    /// `None` when the program gets nothing but its name, or is in Java.
    pub command: Option<String>,
    pub values: Vec<String>,
}

impl TestInput {
    pub fn of(program: &Program, setup: &Setup, path: &PathResult) -> Self {
        let model = &path.record.model;
        let test = KTest::of_path(&setup.arguments, &path.inputs, model);
        let Ok(invocation) = Invocation::of(&test) else {
            return Self { command: None, values: describe_inputs(program, &path.inputs, model) };
        };
        let is_rust = program.language == Language::Rust;
        let is_unread =
            !invocation.own_objects.is_empty() && path.inputs.iter().all(|input| input.reading.is_none());
        let fuzzed = test
            .fuzz_input()
            .filter(|_| is_rust && program.globals.iter().any(|global| global.name == FUZZ_DATA));
        let read =
            (is_rust && is_unread && fuzzed.is_none()).then(|| read_again(program, setup, path)).flatten();
        let mut positions = 0..;
        let own = read.as_ref().unwrap_or(path).inputs.iter().filter(|input| {
            matches!(input.source, InputSource::AllocationFails(_))
                || positions
                    .next()
                    .is_some_and(|object| invocation.own_objects.binary_search(&object).is_ok())
        });
        let values = match fuzzed {
            Some(data) => vec![format!("data = b\"{}\"", data.escape_ascii())],
            None => describe_inputs(program, &own.cloned().collect::<Vec<_>>(), model),
        };
        if program.language == Language::Java {
            return Self { command: None, values: [java_text::surroundings(&invocation), values].concat() };
        }
        let is_notable = invocation.is_notable() || !setup.environment.is_empty() || !setup.files.is_empty();
        Self { command: is_notable.then(|| shell_command(&invocation, setup)), values }
    }
}

/// Rust's values are read from memory only while a path is rebuilt. A path of a proof may not run again as it was.
fn read_again(program: &Program, setup: &Setup, path: &PathResult) -> Option<PathResult> {
    let again = rebuild(program, setup, &path.record, &Detail::default()).path;
    let range = |input: &Input| (input.offset, input.size);
    again.inputs.iter().map(range).eq(path.inputs.iter().map(range)).then_some(again)
}
