//! Inputs that a run gave up on. One cut makes the run incomplete.

use everypath_ir::Position;
use serde::{Deserialize, Serialize};

use crate::BugKind;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cut {
    pub reason: CutReason,
    /// In the innermost frame of the user's code.
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum CutReason {
    TimeLimit,
    MemoryLimit,
    DepthLimit,
    PathLimit,
    PreemptionLimit,
    InstructionLimit,
    /// The run was told to stop, by a signal or because its results could not be kept.
    Interrupted,
    /// Inputs were sampled until they showed nothing new.
    NothingNew,
    /// `deepest` has a bound that shows that these paths need no listing.
    NotDeeper,
    /// The solver could not decide in time whether the other side of a branch or a check is possible.
    SolverTimeout,
    SolverFailed(String),
    /// Names a construct, such as "inline assembly".
    Unsupported(String),
    UnknownFunction(String),
    /// A global that is declared and never defined.
    UnknownVariable(String),
    /// Names a value that had to be fixed, such as "the argument of sin". Its other values were cut.
    FixedValue(String),
    /// The path met a bug whose check is off, and cannot go on.
    UncheckedBug(BugKind),
    /// A step of a proof failed. The sentence says which, and what to try.
    Unproved(Gap, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gap {
    /// A loop may go on for ever.
    OpenLoop,
    /// A loop may go on past the bound that the user set.
    Unwound,
    Invariant,
    Precondition,
    /// A spec cannot stand in for its function, or a function cannot be opaque.
    StandIn,
    /// The real code does not fail on the input of a bug.
    Unconfirmed,
    Vacuous,
}
