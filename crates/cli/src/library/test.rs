//! The input of a path.

use std::fmt;
use std::sync::Arc;

use everypath_artifacts::KTest;
use everypath_outcome::PathResult;

use crate::Program;
use crate::test_input::TestInput;

/// A value for each input that a path asked for.
///
/// It displays as a bug report shows it: a line such as `point = {.x = 3, .y = -1}` for each input, after a shell
/// command if the program has arguments.
#[derive(Clone)]
pub struct Test {
    program: Program,
    path: Arc<PathResult>,
}

impl Test {
    /// The inputs, in the order in which the program asked for them.
    pub fn inputs(&self) -> Vec<Input> {
        let input = |object: everypath_artifacts::KTestObject| Input {
            name: String::from_utf8_lossy(&object.name).into_owned(),
            bytes: object.bytes,
        };
        self.ktest().objects.into_iter().map(input).collect()
    }

    /// The contents of a `.ktest` file, for `everypath show`, `everypath replay --binary` and the replay library.
    pub fn to_ktest(&self) -> Vec<u8> {
        self.ktest().to_bytes()
    }

    pub(crate) fn new(program: &Program, path: PathResult) -> Self {
        Self { program: program.clone(), path: Arc::new(path) }
    }

    fn ktest(&self) -> KTest {
        KTest::of_path(&self.program.0.setup.arguments, &self.path.inputs, &self.path.record.model)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let input = TestInput::of(&self.program.0.code, &self.program.0.setup, &self.path);
        formatter.write_str(&input.command.into_iter().chain(input.values).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Debug for Test {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Test").field("inputs", &self.inputs()).finish()
    }
}

/// One input of a [`Test`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    name: String,
    bytes: Vec<u8>,
}

impl Input {
    /// The name that the program gave it. Several inputs may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value as it lies in the program's memory, so numbers are little-endian.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
