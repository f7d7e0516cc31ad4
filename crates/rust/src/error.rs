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
    #[error(
        "{name} starts a binary, which cannot be linked with another crate; move the function to a library"
    )]
    NoLibrary { name: String },
    #[error("cannot use {}: {reason}; check that it exists and that its folder is writable", path.display())]
    File { path: PathBuf, reason: io::Error },
}

impl Error {
    /// Names the real files in place of those in this mirror.
    pub(crate) fn without(self, mirror: &Path) -> Self {
        let real = |text: String| text.replace(&*mirror.to_string_lossy(), "");
        match self {
            Self::Compile { name, message } => Self::Compile { name: real(name), message: real(message) },
            Self::NoFeatures { name } => Self::NoFeatures { name: real(name) },
            other => other,
        }
    }

    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self + use<> {
        let path = path.to_owned();
        |reason| Self::File { path, reason }
    }
}
