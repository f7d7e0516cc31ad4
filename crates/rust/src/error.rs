//! Why Rust could not be built.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {tool}: {reason}; install Rust with rustup, or put it on PATH")]
    MissingTool { tool: String, reason: io::Error },
    #[error("{name} does not compile:\n{message}")]
    Compile { name: String, message: String },
    #[error("Cargo cannot read {}:\n{message}", manifest.display())]
    Manifest { manifest: PathBuf, message: String },
    #[error("the workspace has no package `{name}`; its packages are {known}")]
    UnknownPackage { name: String, known: String },
    #[error(
        "{name} belongs to no Cargo package, so it has no features; pass --rustc-flag=--cfg=NAME instead"
    )]
    NoFeatures { name: String },
    #[error("the build of {name} left no bitcode; remove {} and try again", folder.display())]
    NoBitcode { name: String, folder: PathBuf },
    #[error("cannot use {}: {reason}; check that it exists and that its folder is writable", path.display())]
    File { path: PathBuf, reason: io::Error },
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self + use<> {
        let path = path.to_owned();
        |reason| Self::File { path, reason }
    }
}
