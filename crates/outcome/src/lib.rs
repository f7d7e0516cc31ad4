//! What happened on a path and in a run, as plain values. The engine fills them; files and reports read them.

mod behaviour;
mod bookmark;
mod bug;
mod cut;
mod event;
mod path;
mod schedule;
mod setup;
mod trace;

pub use behaviour::{Behaviour, FileHistory, FileState, OutputByte};
pub use bookmark::{Bookmark, WithinBlock};
pub use bug::{Bug, BugKind, Checks, StackFrame};
pub use cut::{Cut, CutReason, Gap};
pub use event::Event;
pub use path::{Ending, Input, InputSource, PathResult, Reading, Record, Side};
pub use schedule::{Action, Choice, Turn};
pub use setup::{GivenFile, Seed, Setup};
pub use trace::{BranchOutcome, Condition, ConditionSource, Trace};
