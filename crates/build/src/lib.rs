//! Puts bitcode into the products of ordinary builds, and finds it again. Nothing here needs libLLVM.

mod compiler;
mod database;
mod dynamic;
mod product;
mod section;

use std::path::PathBuf;

pub use compiler::{Compilation, SOURCE_ATTRIBUTE};
pub use database::{Entry, read_database};
pub use product::{Code, Image, Member, Products, Scope, is_product};
pub use section::BITCODE_MAGIC;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{} carries no bitcode; build it again from clean with everypath-cc as the compiler, such as by \
         `./configure CC=everypath-cc && make` or `cmake -DCMAKE_C_COMPILER=everypath-cc`",
        path.display()
    )]
    NoBitcode { path: PathBuf },
    #[error("cannot read {name}: {reason}; build it again")]
    Damaged { name: String, reason: String },
    #[error(
        "{} is not a compilation database: {reason}; CMake writes one when given \
         -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        path.display()
    )]
    BadDatabase { path: PathBuf, reason: String },
}
