//! Why a Java program cannot be loaded.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Java needs a JDK, 17 or newer, and there is no javac; install one (default-jdk-headless on Debian), or set JAVA_HOME"
    )]
    NoJdk,
    #[error("the JDK in {} is version {version}; install 17 or newer, and set JAVA_HOME to it", home.display())]
    OldJdk { home: PathBuf, version: u16 },
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: io::Error },
    #[error("cannot run {}: {reason}", program.display())]
    CannotRun { program: PathBuf, reason: io::Error },
    #[error("cannot write to the folder for temporary files: {0}; set TMPDIR to one with room")]
    Scratch(io::Error),
    #[error(transparent)]
    Cache(#[from] everypath_cache::Error),
    #[error("javac cannot compile the program:\n{0}")]
    Compiler(String),
    #[error("{} is not Java; give .java, .class and .jar files, with no others beside them", .0.display())]
    NotJava(PathBuf),
    #[error("{place} is damaged ({reason}); build it again")]
    Damaged { place: String, reason: String },
    #[error(
        "{place} is for Java {version}, and the JDK is version {jdk}; compile it with --release {jdk}, or set JAVA_HOME to a newer JDK"
    )]
    TooNew { place: String, version: u16, jdk: u16 },
    #[error("{} holds the class {class}; move it to {}.class within a folder of classes", path.display(), class.replace('.', "/"))]
    Misplaced { path: PathBuf, class: String },
    /// A sentence that names the class, and where it was looked for.
    #[error("{0}; add its jar or folder with --classpath")]
    MissingClass(String),
    #[error(
        "no class has a method `static main(String[])`; name where to start with --entry CLASS.METHOD, or a method with --function"
    )]
    NoMain,
    #[error("several classes have a `main`; choose one with --entry: {}", .0.join(", "))]
    SeveralMains(Vec<String>),
    #[error(
        "{class} has no static method `{method}` that takes nothing or a String[]; for one with other parameters, use --function"
    )]
    NoEntry { class: String, method: String },
    #[error("there is no method `{wanted}` with code; {hint}")]
    NoMethod { wanted: String, hint: String },
    #[error("`{wanted}` does not name just one method; choose from {}", all.join(", "))]
    SeveralMethods { wanted: String, all: Vec<String> },
    #[error("the stored classes are in format {0}, from a newer everypath; use that one")]
    NewerFormat(u32),
}

impl Error {
    pub(crate) fn unreadable(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |reason| Self::Unreadable { path: path.into(), reason }
    }

    pub(crate) fn damaged(place: impl ToString, reason: impl ToString) -> Self {
        Self::Damaged { place: place.to_string(), reason: reason.to_string() }
    }
}
