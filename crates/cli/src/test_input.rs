//! A path's input for the reader: a command for its environment, and the program's own inputs by name.

use everypath_artifacts::{Invocation, KTest, describe_inputs, shell_command};
use everypath_ir::Program;
use everypath_outcome::{InputSource, PathResult, Setup};

pub struct TestInput {
    /// `None` when the program gets nothing but its name.
    pub command: Option<String>,
    pub values: Vec<String>,
}

impl TestInput {
    pub fn of(program: &Program, setup: &Setup, path: &PathResult) -> Self {
        let model = &path.record.model;
        let Ok(invocation) = Invocation::of(&KTest::of_path(&setup.arguments, &path.inputs, model)) else {
            return Self { command: None, values: describe_inputs(program, &path.inputs, model) };
        };
        let mut positions = 0..;
        let own = path.inputs.iter().filter(|input| {
            matches!(input.source, InputSource::AllocationFails(_))
                || positions
                    .next()
                    .is_some_and(|object| invocation.own_objects.binary_search(&object).is_ok())
        });
        let values = describe_inputs(program, &own.cloned().collect::<Vec<_>>(), model);
        let is_notable = invocation.is_notable() || !setup.environment.is_empty() || !setup.files.is_empty();
        Self { command: is_notable.then(|| shell_command(&invocation, setup)), values }
    }
}
