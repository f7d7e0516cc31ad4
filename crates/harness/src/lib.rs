//! Builds the inputs of a function from its debug types, and writes the C that calls it.
//!
//! A `Subject` is a function in its file. A `Plan` says which objects it gets and which it leaves behind.
//! `shape` builds the inputs that have no fixed size, for a `Trial` of one function and for a `Comparison`. The
//! generated files include the user's own, so that they can name its types and its static functions.

mod call;
mod comparison;
mod error;
mod inputs;
pub mod java;
mod layout;
mod observation;
mod plan;
mod reached;
pub mod rust;
mod shape;
mod state;
mod subject;
mod text;
mod trial;

pub use comparison::{Comparison, DIFFERENCE, NO_SHARED_STATE, SIDE_PREFIXES, fixed_sizes};
pub use error::Error;
pub use everypath_ir::HARNESS_ENTRY as ENTRY;
pub use layout::{Scalar, scalars};
pub use observation::observation;
pub use plan::{Object, Plan, Role, Size, parse_size};
pub use reached::Reached;
pub use shape::{Choices, Extent};
pub use subject::Subject;
pub use text::Source;
pub use trial::{TRIAL_PREFIX, Trial};

/// What a native build of a generated program needs beside the replay library.
pub const NATIVE_CALLS: &str = include_str!("native.c");
