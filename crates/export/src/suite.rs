//! The tests to export, as plain data.

use everypath_outcome::{BugKind, GivenFile};

use crate::Edge;

pub struct Suite {
    /// `argv[0]`.
    pub program_name: Vec<u8>,
    /// What every case finds in its folder. Each path is relative.
    pub given_files: Vec<GivenFile>,
    pub given_stdin: Option<Vec<u8>>,
    pub leaks_are_bugs: bool,
    /// For the tests of one function, if its result can be compared.
    pub result_kind: Option<ResultKind>,
    pub cases: Vec<Case>,
}

#[derive(Default)]
pub struct Case {
    pub name: String,
    /// What the program asks for itself, in order.
    pub inputs: Vec<NamedInput>,
    /// In Rust, where a value takes several inputs, a line for each value.
    pub values: Vec<String>,
    /// Without the program's name.
    pub arguments: Vec<Vec<u8>>,
    /// Each is `NAME=VALUE`.
    pub variables: Vec<Vec<u8>>,
    pub files: Vec<GivenFile>,
    pub stdin: Option<Vec<u8>>,
    /// Counted from 1.
    pub failing_allocations: Vec<u32>,
    /// `None` when the path was cut, or met a bug after which the program may do anything.
    pub expected: Option<Expected>,
    pub bugs: Vec<CaseBug>,
    /// Needed only to minimize.
    pub edges: Vec<Edge>,
}

pub struct NamedInput {
    pub name: Vec<u8>,
    pub bytes: Vec<u8>,
    /// The value by its type, such as `{3, -1}`.
    pub shown: String,
}

pub struct Expected {
    pub status: u8,
    pub stdout: Vec<u8>,
    /// What the function under test returns: a number in decimal, `NULL` or `not NULL`.
    pub returned: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    Signed,
    Unsigned,
    Float,
    Pointer,
}

pub struct CaseBug {
    pub kind: BugKind,
    /// `file:line`.
    pub place: String,
    /// A project file accepts it.
    pub is_suppressed: bool,
}

impl Case {
    pub(crate) fn bug_text(&self) -> Option<String> {
        let bugs: Vec<_> =
            self.bugs.iter().map(|bug| format!("{} at {}", bug.kind.name(), bug.place)).collect();
        (!bugs.is_empty()).then(|| bugs.join(", then "))
    }

    pub(crate) fn has_only_known_bugs(&self) -> bool {
        self.bugs.iter().all(|bug| bug.is_suppressed)
    }

    /// The word after `-fsanitize=`, if a plain build may run past one of the bugs.
    pub fn sanitizer(&self) -> Option<&'static str> {
        use BugKind::*;
        self.bugs.iter().find_map(|bug| match bug.kind {
            Assertion | Abort | Panic | Deadlock | Deadline | Exception => None,
            DataRace => Some("thread"),
            DivisionByZero | DivisionOverflow | BadShift | SignedOverflow | Unreachable => Some("undefined"),
            Uninitialized => Some("memory"),
            OutOfBounds | NullDereference | UseAfterFree | UseAfterReturn | DoubleFree | InvalidFree
            | ReadOnlyWrite | Leak | Overlap | BadCall | StackOverflow => Some("address"),
        })
    }
}

/// The bits of a mode that give a file's type, and their values.
pub(crate) const FILE_TYPE: u32 = 0o170000;
pub(crate) const FOLDER: u32 = 0o040000;
pub(crate) const LINK: u32 = 0o120000;

/// Cuts text after each newline, and wherever a line is long. Empty text is one piece.
pub(crate) fn pieces(bytes: &[u8]) -> Vec<&[u8]> {
    const LONGEST_PIECE: usize = 72;
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| line.chunks(LONGEST_PIECE)).chain(bytes.is_empty().then_some(bytes)).collect()
}
