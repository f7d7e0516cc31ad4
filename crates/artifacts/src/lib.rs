//! The files of a run, and the text in which its results are shown. Nothing here opens a file.

mod activity;
pub mod bookmarks;
mod c_text;
pub mod checkpoint;
pub mod coverage;
mod description;
mod environment_flags;
mod essential;
mod events;
pub mod file_names;
pub mod given_files;
mod input_layout;
mod input_text;
mod invocation;
pub mod java_text;
pub mod json;
mod ktest;
mod literals;
pub mod queries;
mod record_log;
mod schedule;
mod shell_command;
mod summary;
pub mod wording;

pub use activity::{Activity, Depths};
pub use c_text::{CPrinter, c_operator};
pub use description::{Plan, RunDescription, SourceFile, StoredSetup, Text, check_names};
pub use environment_flags::{ArgumentItem, ENVIRONMENT_FLAGS, EnvironmentFlag, EnvironmentFlagError};
pub use essential::EssentialConditions;
pub use events::{EventsError, StoredEvent, StoredEvents};
pub use input_text::{describe_inputs, describe_objects, describe_value};
pub use invocation::{Invocation, InvocationError, SymbolicFile};
pub use json::JsonError;
pub use ktest::{KTest, KTestError, KTestObject};
pub use literals::string as string_literal;
pub use record_log::{LogEncoder, LogEntry, LogError, LogReader};
pub use schedule::{Schedule, ScheduleError, ScheduleStep};
pub use shell_command::shell_command;
pub use summary::{
    BugEntry, Complexity, CoverEntry, Coverage, CutEntry, FunctionEntry, LayerTotals, LineCost,
    MostConstrained, PathTotals, ProofEntry, ProofVerdict, SolverTotals, Summary, SuppressedBug, TestTotals,
};
