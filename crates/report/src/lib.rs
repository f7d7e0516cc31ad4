//! A run's results as a page, and in the formats of other tools. Nothing here opens a file.

mod json;
mod junit;
mod lcov;
mod model;
mod page;
mod sarif;
mod verdict;

pub use json::json;
pub use junit::junit;
pub use lcov::lcov;
pub use model::{
    Branch, Bug, Chart, Cost, DepthCount, Emphasis, Event, Frame, Function, Line, Mark, Moment, Outcome,
    PathDetail, Paths, Place, Reach, Report, Run, Side, Source, SourceState, Steps, ThreadStack,
};
pub use page::page;
pub use sarif::sarif;
pub use verdict::Verdict;
