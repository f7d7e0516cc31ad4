//! A path that has ended, and its bugs.

use std::fmt;

use everypath_artifacts::wording;
use everypath_ir::Position;
use everypath_outcome::PathResult;

use crate::{Cut, Program, Test};

/// One way through the program, with an input that takes it.
#[derive(Clone, Debug)]
pub struct Path {
    ending: Ending,
    bugs: Vec<Bug>,
    test: Test,
}

/// How a path ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The program exited with this status. It may have met bugs that a program survives, such as a leak.
    Exited(u8),
    /// A bug stopped the program.
    Stopped,
    /// The run gave up on the path. Its test leads as far as the path came.
    Cut(Cut),
}

impl Path {
    /// How the path ended.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The bugs on this path, whatever its ending. Other paths may meet the same ones.
    pub fn bugs(&self) -> &[Bug] {
        &self.bugs
    }

    /// An input that takes this path.
    pub fn test(&self) -> &Test {
        &self.test
    }

    pub(crate) fn new(program: &Program, mut result: PathResult) -> Self {
        let ending = match (&result.cut, result.record.ending) {
            (Some(cut), _) => Ending::Cut(Cut::new(program, cut)),
            (None, everypath_outcome::Ending::Exited(status)) => Ending::Exited(status),
            (None, _) => Ending::Stopped,
        };
        let bugs = std::mem::take(&mut result.bugs);
        let test = Test::new(program, result);
        let bug = |bug: everypath_outcome::Bug| Bug {
            kind: bug.kind.name(),
            message: bug.message,
            location: Location::new(program, bug.position),
            test: test.clone(),
        };
        Self { ending, bugs: bugs.into_iter().map(bug).collect(), test }
    }
}

/// A fault of the program, with an input that shows it. It displays as one line.
#[derive(Clone, Debug)]
pub struct Bug {
    kind: &'static str,
    message: String,
    location: Location,
    test: Test,
}

impl Bug {
    /// The name that `--checks` and `summary.json` use, such as `out-of-bounds`. Kinds may be added.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// What happened, for a person. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The place in the innermost frame of your code. For a leak, that of the allocation.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// An input that shows the bug.
    pub fn test(&self) -> &Test {
        &self.test
    }
}

impl fmt::Display for Bug {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}: {}", self.location, self.kind, wording::printable(&self.message))
    }
}

/// A place in the source. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    file: String,
    line: u32,
    column: u32,
}

impl Location {
    /// The file, named as the compiler was given it, or `<unknown>`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Counts from 1. It is 0 when unknown.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Counts from 1. It is 0 when unknown.
    pub fn column(&self) -> u32 {
        self.column
    }

    pub(crate) fn new(program: &Program, position: Position) -> Self {
        let file = wording::file_name(&program.0.code, position).into();
        Self { file, line: position.line, column: position.column }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&wording::file_and_line(&self.file, self.line))
    }
}
