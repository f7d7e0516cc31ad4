//! Bugs in the program under test.

use everypath_ir::{FunctionId, Position};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bug {
    pub kind: BugKind,
    /// In the innermost frame of the user's code. For a leak, the allocation.
    pub position: Position,
    /// What happened there, such as "write at index 8 of `int buffer[8]`".
    pub message: String,
    /// Other places that explain it, such as "freed here".
    pub notes: Vec<(Position, String)>,
    /// Innermost first. A very deep stack keeps only its two ends.
    pub stack: Vec<StackFrame>,
    /// The number of frames on the stack, with those left out.
    pub depth: usize,
    /// For a race or a deadlock, each thread that takes part, with its stack.
    pub threads: Vec<(u8, Vec<StackFrame>)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StackFrame {
    pub function: FunctionId,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BugKind {
    OutOfBounds,
    NullDereference,
    UseAfterFree,
    UseAfterReturn,
    DoubleFree,
    InvalidFree,
    ReadOnlyWrite,
    DivisionByZero,
    DivisionOverflow,
    BadShift,
    SignedOverflow,
    Uninitialized,
    Leak,
    Overlap,
    Assertion,
    BadCall,
    StackOverflow,
    Abort,
    Unreachable,
    Panic,
    DataRace,
    Deadlock,
    Deadline,
    Exception,
}

impl BugKind {
    pub const ALL: [Self; 24] = [
        Self::OutOfBounds,
        Self::NullDereference,
        Self::UseAfterFree,
        Self::UseAfterReturn,
        Self::DoubleFree,
        Self::InvalidFree,
        Self::ReadOnlyWrite,
        Self::DivisionByZero,
        Self::DivisionOverflow,
        Self::BadShift,
        Self::SignedOverflow,
        Self::Uninitialized,
        Self::Leak,
        Self::Overlap,
        Self::Assertion,
        Self::BadCall,
        Self::StackOverflow,
        Self::Abort,
        Self::Unreachable,
        Self::Panic,
        Self::DataRace,
        Self::Deadlock,
        Self::Deadline,
        Self::Exception,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::NullDereference => "null-dereference",
            Self::UseAfterFree => "use-after-free",
            Self::UseAfterReturn => "use-after-return",
            Self::DoubleFree => "double-free",
            Self::InvalidFree => "invalid-free",
            Self::ReadOnlyWrite => "read-only-write",
            Self::DivisionByZero => "division-by-zero",
            Self::DivisionOverflow => "division-overflow",
            Self::BadShift => "bad-shift",
            Self::SignedOverflow => "signed-overflow",
            Self::Uninitialized => "uninitialized",
            Self::Leak => "leak",
            Self::Overlap => "overlap",
            Self::Assertion => "assertion",
            Self::BadCall => "bad-call",
            Self::StackOverflow => "stack-overflow",
            Self::Abort => "abort",
            Self::Unreachable => "unreachable",
            Self::Panic => "panic",
            Self::DataRace => "data-race",
            Self::Deadlock => "deadlock",
            Self::Deadline => "deadline",
            Self::Exception => "exception",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether a path goes on, as a native run would, when none of its inputs avoids the bug.
    pub fn is_survivable(self) -> bool {
        matches!(self, Self::SignedOverflow | Self::Uninitialized | Self::Overlap | Self::Leak)
    }

    /// Whether the operation has a natural result when its check is off. For the other kinds there is
    /// nothing to go on with, so with the check off such a path is cut.
    pub fn has_natural_result(self) -> bool {
        self.is_survivable() || matches!(self, Self::BadShift | Self::DivisionOverflow | Self::Deadline)
    }
}

/// The kinds of bug that a run reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checks(u32);

impl Checks {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << BugKind::ALL.len()) - 1);
    pub const KLEE: Self = Self::ALL
        .without(BugKind::DivisionOverflow)
        .without(BugKind::SignedOverflow)
        .without(BugKind::Uninitialized)
        .without(BugKind::Leak)
        .without(BugKind::Overlap);

    #[inline(always)]
    pub const fn contains(self, kind: BugKind) -> bool {
        self.0 & (1 << kind as u32) != 0
    }

    pub const fn with(self, kind: BugKind) -> Self {
        Self(self.0 | (1 << kind as u32))
    }

    pub const fn without(self, kind: BugKind) -> Self {
        Self(self.0 & !(1 << kind as u32))
    }
}
