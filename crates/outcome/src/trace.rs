//! The details of a path, which are rebuilt on demand.

use everypath_ir::Position;
use everypath_term::Term;

use crate::PathResult;

#[derive(Clone, Debug)]
pub struct Trace {
    /// Its `constraints` counts the branch conditions that are not `implied`, and `new_blocks` is empty. Its
    /// `cut` is set only when the reason lies in the path itself and not in a budget.
    pub path: PathResult,
    /// Each holds on the path. Together they describe all of its inputs.
    pub conditions: Vec<Condition>,
    /// Every two-way branch in order, if they were asked for.
    pub branches: Vec<BranchOutcome>,
    /// The 32-bit value that the program exited with, in terms of the input.
    pub status: Option<Term>,
    /// What the path writes with its record's input.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub term: Term,
    pub source: ConditionSource,
    pub position: Position,
    /// Whether the conditions before it are known to imply it.
    pub implied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConditionSource {
    Branch,
    Assumption,
    /// The engine's own: a bug was avoided or met, or a value was fixed.
    Check,
}

#[derive(Clone, Copy, Debug)]
pub struct BranchOutcome {
    pub taken: bool,
    pub symbolic: bool,
}
