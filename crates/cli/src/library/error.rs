//! Why a program could not be loaded, or a run could not start.

use std::fmt;

/// A failure, which displays as a message that names its cause.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What has to be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The files or the arguments: one is missing, does not compile, or does not fit the others.
    Program,
    /// The machine: clang, libLLVM, the cache folder or a thread cannot be had.
    System,
}

impl Error {
    /// What has to be mended.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn of_loading(error: everypath_llvm::Error) -> Self {
        use everypath_llvm::Error as Cause;
        let kind = match error {
            Cause::MissingClang
            | Cause::UnusableClang { .. }
            | Cause::MissingLibrary
            | Cause::UnusableLibrary { .. }
            | Cause::TooNew { .. }
            | Cause::Cache { .. }
            | Cause::NoThread { .. } => ErrorKind::System,
            _ => ErrorKind::Program,
        };
        Self::new(kind, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
