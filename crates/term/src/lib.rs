//! Interned, simplified terms over a path's input.
//!
//! Every term is a bit-vector. A condition has one bit, and a float is its bit pattern. All inputs of a path
//! are byte ranges of one flat string, and a [`Model`] gives that string a value.
//!
//! Terms can be millions of levels deep, so nothing here recurses further than a fixed limit.

// Lets unit tests share their support code with the solver's tests.
#[cfg(test)]
extern crate self as everypath_term;

mod bounds;
mod build;
mod footprint;
mod handle;
mod model;
mod node;
mod rewrite;
mod smt;
mod substitute;
mod table;
mod values;
mod walk;

pub use bounds::{Bounds, KnownBits};
pub use footprint::Footprint;
pub use handle::{Term, TermId};
pub use model::Model;
pub use node::Node;
pub use smt::{InputRegion, SmtQuery, smt2_query, smt2_script};
pub use substitute::substitute;
pub use table::Table;
pub use walk::post_order;
