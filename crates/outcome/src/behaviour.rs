//! What can be seen of a path from outside, in terms of its input.

use everypath_ir::Position;
use everypath_term::Term;

#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// Standard output.
    pub output: Vec<OutputByte>,
    /// Where the path first wrote to standard error.
    pub complaint: Option<Position>,
    /// `None` when the path never looked at a file's name.
    pub files: Option<FileHistory>,
    /// For inputs that meet one of these conditions, the rest may be wrong. Each names what is not modelled.
    pub doubts: Vec<(Term, &'static str)>,
}

#[derive(Clone, Debug)]
pub struct OutputByte {
    /// Whether the byte is written at all.
    pub guard: Term,
    pub value: Term,
    pub position: Position,
}

#[derive(Clone, Debug, Default)]
pub struct FileHistory {
    /// Without the symbolic files.
    pub at_start: Vec<FileState>,
    pub at_exit: Vec<FileState>,
}

/// A file, a folder or a link. No input gives two of one listing the same path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileState {
    /// The names that lead to it from the root, as bytes that may be padded with zeros.
    pub path: Vec<Vec<Term>>,
    /// The type and permissions, as in `st_mode`.
    pub mode: Term,
    pub size: u64,
    /// The contents, in little-endian words of 64 bits. What they leave out is zero.
    pub words: Vec<Term>,
}
