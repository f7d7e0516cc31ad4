//! Runs many paths: forking, search, workers, budgets and coverage.

mod checkpoints;
mod coverage;
mod deepest;
mod distance;
mod frontier;
mod hard_queries;
mod merging;
mod path;
mod rebuild;
mod report;
mod run;
mod search;
mod settings;
mod shared;
mod shrinking;
mod stopping;
mod tally;
mod worker;

pub use checkpoints::Rest;
pub use deepest::{Deepest, deepest};
pub use everypath_machine::Scheduling;
pub use everypath_machine::{Cost, Image, is_builtin};
pub use rebuild::{NewlyReached, Rebuilder, rebuild};
pub use report::{Detail, Observer, PathCounts, Progress, Totals};
pub use run::{explore, explore_from, explore_rest};
pub use settings::{Merging, Search, Settings};
