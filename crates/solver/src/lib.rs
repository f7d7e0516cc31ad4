//! Decides whether a condition is possible on a path: yes with a model, no, or unknown.
//!
//! A [`PathCondition`] keeps its constraints digested, as facts of the form "this term lies in this set",
//! grouped by the input bytes that they share. A [`Solver`] passes a question through layers of rising cost
//! until one answers. No layer but the last reads the clock to decide anything, so runs repeat.

mod cache;
mod deadline;
mod direct;
mod enumerate;
mod external;
mod fact;
mod lift;
mod linear;
mod narrow;
mod order;
mod path;
mod patience;
mod persistent;
mod problem;
mod recall;
mod repair;
mod sat;
mod solver;
mod statistics;
mod sweep;
mod tape;
mod value_set;

pub use external::Backend;
pub use path::PathCondition;
pub use patience::Patience;
pub use sat::{AigerError, aiger};
pub use solver::{Answer, GaveUp, Options, Solver};
pub use statistics::{LayerStatistics, Statistics};

#[cfg(test)]
mod tests;
