//! Proves that no check of a program can fail, or finds an input on which one does.

mod attempt;
pub mod compare;
mod proof;
mod specs;
mod survey;

pub use attempt::Strategy;
pub use everypath_machine::{Observation, Summary};
pub use proof::{Proof, StandIn, Task, Verdict, prove};
pub use specs::{SpecError, SpecUse, assume, uses_of};
