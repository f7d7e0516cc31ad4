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
mod modules;
mod runtime;
mod signature;

pub use build::{Built, build, is_java};
use class_path::ClassPath;
use classes::Classes;
pub use error::Error;
use everypath_ir::Program;
pub use jdk::{Jdk, joined};
pub use lower::{array_symbol, side_prefix, string_symbols};
pub use runtime::sdk_sources;
pub use signature::{Primitive, Receiver, Signature, Type};

/// The name of the class that is generated in order to call a method.
pub const HARNESS_CLASS: &str = "EverypathHarness";

/// Where the elements of an array begin. Its length is the `int` before them.
pub const ELEMENTS_OFFSET: u32 = classes::HEADER_BYTES;

pub struct Loaded {
    pub program: Program,
    /// The method that `program` starts at, as in `org.x.A.main`.
    pub entry: String,
    /// A zip file with all that is needed to lower the program again.
    pub classes: Vec<u8>,
}

/// Lowers what the entry point can reach. That is `main`, a class, a method, or both with a dot.
pub fn load(built: &Built, entry: &str) -> Result<Loaded, Error> {
    let mut classes = Classes::new(ClassPath::new(built)?);
    // Looking for it must not change how the classes are numbered.
    let entry = entry::choose(built, entry, &mut Classes::new(classes.path.fresh_copy()))?;
    let program = lower::lower(&mut classes, &entry)?;
    Ok(Loaded { program, entry, classes: classes.path.into_stored() })
}

/// Gives the same program as the `load` that made `classes`. It needs no JDK.
pub fn reload(classes: &[u8], entry: &str) -> Result<Program, Error> {
    lower::lower(&mut Classes::new(ClassPath::of_stored(classes)?), entry)
}

/// Adds the methods that a program in C calls on one side, and returns what `relink` needs. Each side has classes of its own.
pub fn link(program: Program, built: &Built, side: usize) -> Result<(Program, Vec<u8>), Error> {
    let mut classes = Classes::new(ClassPath::new(built)?);
    Ok((lower::link(&mut classes, program, side)?, classes.path.into_stored()))
}

pub fn relink(program: Program, classes: &[u8], side: usize) -> Result<Program, Error> {
    lower::link(&mut Classes::new(ClassPath::of_stored(classes)?), program, side)
}
