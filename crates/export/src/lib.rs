//! Regression tests that need no everypath. Nothing here opens a file.

mod c_file;
mod c_literals;
mod cover;
mod edges;
mod function_harness;
mod junit;
mod minimize;
mod rust_file;
mod shell_script;
mod suite;

pub use c_file::{CBuild, Start, c_file};
pub use edges::{Edge, EdgeFinder};
pub use function_harness::function_harness;
pub use junit::{JunitClass, MARK as JAVA_MARK, Subject as JunitSubject, junit_file};
pub use minimize::{Minimum, minimize};
pub use rust_file::{HarnessTests, RustBuild, rust_file, rust_script};
pub use shell_script::{shell_script, shell_word};
pub use suite::{Case, CaseBug, Expected, NamedInput, ResultKind, Suite};
