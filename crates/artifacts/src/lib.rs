//! The files of a run, and the text in which its results are shown. Nothing here opens a file.

mod c_text;
pub mod coverage;
mod description;
mod essential;
pub mod file_names;
mod input_layout;
mod input_text;
mod json;
mod ktest;
mod literals;
pub mod queries;
mod record_log;
mod summary;
pub mod wording;

pub use c_text::CPrinter;
pub use description::{RunDescription, SourceFile, StoredSetup, Text, check_names};
pub use essential::EssentialConditions;
pub use input_text::{describe_inputs, describe_objects};
pub use json::JsonError;
pub use ktest::{KTest, KTestError, KTestObject};
pub use literals::string as string_literal;
pub use record_log::{LogEncoder, LogEntry, LogError, LogReader};
pub use summary::{
    BugEntry, Coverage, CutEntry, LayerTotals, MostConstrained, PathTotals, SolverTotals, Summary, TestTotals,
};
