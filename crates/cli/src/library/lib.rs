//! Symbolic execution of C programs: an input for every path, and for every bug.
//!
//! [`Sources`] loads a [`Program`]. [`Program::explore`] starts a [`Run`] within [`Limits`]. The run is an
//! iterator over [`Path`]s, and ends in a [`Summary`] that says whether any input was left out.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use everypath::{Limits, Sources};
//!
//! let program = Sources::new().file("parser.c").define("LENGTH=8").load()?;
//! let mut run = program.explore(&Limits::new().time(Duration::from_secs(60)))?;
//! for bug in run.bugs() {
//!     println!("{bug}\n{}", bug.test());
//! }
//! let summary = run.finish();
//! for cut in summary.cuts() {
//!     println!("left out: {cut}");
//! }
//! assert!(summary.is_complete());
//! # Ok::<(), everypath::Error>(())
//! ```
//!
//! # In your process
//!
//! Nothing here prints or exits. Loading runs clang, opens libLLVM and writes to everypath's cache, and a run
//! starts threads and may run z3. `everypath doctor` checks all of these.
//!
//! No signal handler is installed. So bitcode that is damaged enough to crash libLLVM crashes your process, where
//! the command would give an error. C sources are read by clang, in a process of its own.
//!
//! A run that is stopped early does not free the paths that were still waiting.

#![warn(missing_docs)]

mod error;
#[path = "../run/host_memory.rs"]
mod host_memory;
mod limits;
mod path;
mod program;
mod run;
mod summary;
mod test;
#[path = "../test_input.rs"]
mod test_input;

pub use error::{Error, ErrorKind};
pub use limits::Limits;
pub use path::{Bug, Ending, Location, Path};
pub use program::{Program, Sources};
pub use run::Run;
pub use summary::{Cut, Summary};
pub use test::{Input, Test};
