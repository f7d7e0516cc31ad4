//! Functions of Rust, whose types are read from the source, since no code for them may have been emitted.
//!
//! A harness is text that is added to the function's own module, where private names can be seen. `trial` makes
//! inputs with the SDK. `bridge` gives the function a C signature, so that it can be a `Subject`.

mod bridge;
mod conversion;
mod function;
mod items;
mod layout;
mod pairing;
mod prototype;
mod trial;
mod types;

pub use self::bridge::{Bridge, MISFIT, Purpose};
pub use self::function::Function;
pub(crate) use self::prototype::identifier;
pub use self::trial::Trial;
