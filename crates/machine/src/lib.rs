//! Runs one path of a program: values, memory, calls and checks.
//!
//! An instruction makes all of its decisions before it changes the path. So when a decision has two
//! outcomes, a copy of the path takes the other one simply by running the instruction again.

mod access;
mod arithmetic;
mod bookmarks;
mod builtins;
mod calls;
mod check;
mod concrete;
mod costs;
mod decide;
mod describe;
mod image;
mod known;
mod layout_use;
mod leaks;
mod machine;
mod memory;
mod merging;
mod models;
mod probe;
mod proof;
mod question;
mod sides;
mod stack;
mod state;
mod step;
mod threads;
mod transfer;
mod value;

pub use bookmarks::NotResumed;
pub use builtins::is_builtin;
pub use costs::Cost;
pub use image::Image;
pub use layout_use::LAYOUT_ASSUMPTION;
pub use machine::{End, Events, Machine, Recording};
pub use merging::Marks;
pub use probe::{Decision, Place, Probe, Returned};
pub use proof::{Effects, Induction, Milestone, Observation, Proving, Role, SpecCall, Summary};
pub use question::{Question, Reply};
pub use sides::FirstTaken;
pub use state::State;
pub use threads::Scheduling;
