//! Builds the inputs of a function from its debug types, and writes the C that calls it.
//!
//! A `Subject` is a function in its file. A `Plan` says which objects it gets and which it leaves behind. The
//! generated files include the user's own, so that they can name its types and its static functions.

mod call;
mod comparison;
mod error;
mod inputs;
mod layout;
mod observation;
mod plan;
mod state;
mod subject;
mod text;

pub use comparison::{Comparison, DIFFERENCE, NO_SHARED_STATE, SIDE_PREFIXES};
pub use error::Error;
pub use everypath_ir::HARNESS_ENTRY as ENTRY;
pub use layout::{Scalar, scalars};
pub use observation::observation;
pub use plan::{Object, Plan, Role, Size, parse_size};
pub use subject::Subject;
pub use text::Source;

/// What a native build of a generated program needs beside the replay library.
pub const NATIVE_CALLS: &str = include_str!("native.c");
