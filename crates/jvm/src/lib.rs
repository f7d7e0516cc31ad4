//! Compiles Java, and lowers its bytecode to the engine's own code.

mod build;
mod bytecode;
mod class_path;
mod classes;
mod descriptor;
mod entry;
mod error;
mod jdk;
mod lower;
mod runtime;

pub use build::{Built, build, is_java};
use class_path::ClassPath;
use classes::Classes;
pub use error::Error;
use everypath_ir::Program;
pub use jdk::{Jdk, joined};
pub use runtime::sdk_sources;

pub struct Loaded {
    pub program: Program,
    /// The method that `program` starts at, as in `org.x.A.main`.
    pub entry: String,
    /// A zip file with all that is needed to lower the program again.
    pub classes: Vec<u8>,
}

/// Lowers what the entry point can reach. That is `main`, a class, a method, or both with a dot.
pub fn load(built: &Built, entry: &str) -> Result<Loaded, Error> {
    // Looking for it must not change how the classes are numbered.
    let entry = entry::choose(built, entry, &mut Classes::new(ClassPath::new(built)?))?;
    let mut classes = Classes::new(ClassPath::new(built)?);
    let program = lower::lower(&mut classes, &entry)?;
    Ok(Loaded { program, entry, classes: classes.path.into_stored() })
}

/// Gives the same program as the `load` that made `classes`. It needs no JDK.
pub fn reload(classes: &[u8], entry: &str) -> Result<Program, Error> {
    lower::lower(&mut Classes::new(ClassPath::of_stored(classes)?), entry)
}
