//! Why a program could not be loaded.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no input file; name at least one file with code")]
    NoFiles,
    #[error("cannot read {}: {reason}; check the path", path.display())]
    UnreadableFile { path: PathBuf, reason: io::Error },
    #[error(
        "{} is not a kind of file that everypath reads; give it .c, .rs, .bc or .ll files, a Cargo package, a C++ harness, a \
         compile_commands.json, or an object, library or executable that everypath-cc has built",
        path.display()
    )]
    UnknownFileType { path: PathBuf },
    #[error(transparent)]
    Build(#[from] everypath_build::Error),
    #[error(transparent)]
    Rust(#[from] everypath_rust::Error),
    #[error(
        "both {first} and {second} define `{entry}`; name the one to run beside the compilation database"
    )]
    SeveralEntries { entry: String, first: String, second: String },
    #[error("cannot replace `{name}`: {reason}")]
    Replacement { name: String, reason: String },
    #[error("{place}: `{}` {reason}", name.escape_debug())]
    NamedFunction { place: String, name: String, reason: String },
    #[error("for the node `{node}`, {reason}")]
    NodeProgram { node: String, reason: Box<Error> },
    #[error(
        "the program was compiled for {triple}, and --target is {target}; that flag says only how C sources are \
         compiled, so build the rest for the same machine"
    )]
    OtherTarget { triple: String, target: String },
    #[error("the program uses CBMC's `{name}`; add --cbmc")]
    NeedsCbmc { name: String },
    #[error("{place}: `{word}` is not supported; {advice}")]
    CbmcSyntax { place: String, word: String, advice: &'static str },
    #[error("an optimiser removes reads of unset memory, which --cbmc makes inputs; leave out -O")]
    OptimisedCbmc,
    #[error("{name} does not compile:\n{message}")]
    Compile { name: String, message: String },
    #[error("cannot link {name} with the files before it: {message}; the files must form one program")]
    Link { name: String, message: String },
    #[error(
        "the program does not define `{entry}`; add the file that does, or name another function with --entry"
    )]
    MissingEntry { entry: String },
    #[error(
        "cannot start at `{entry}`, which takes parameters other than those of `main`; \
         call it from a function with no parameters, and name that one with --entry"
    )]
    BadEntry { entry: String },
    #[error("{name} is not valid LLVM code; build it again. LLVM says: {message}")]
    BrokenInput { name: String, message: String },
    #[error(
        "{name} was made by LLVM {producer}, but the libLLVM in use is version {library}; \
         install libLLVM {producer} or set EVERYPATH_LIBLLVM to it, or compile with an older clang"
    )]
    TooNew { name: String, producer: u32, library: u32 },
    #[error(
        "found no clang of version 18 or newer on PATH; install one (on Debian and Ubuntu, \
         `apt install clang-19`) or set EVERYPATH_CLANG to it"
    )]
    MissingClang,
    #[error("cannot run {}: {reason}; set EVERYPATH_CLANG to a working clang", path.display())]
    UnusableClang { path: PathBuf, reason: io::Error },
    #[error(
        "found no libLLVM of version 18 or newer; install one (on Debian and Ubuntu, \
         `apt install libllvm19`) or set EVERYPATH_LIBLLVM to it"
    )]
    MissingLibrary,
    #[error("cannot use {}: {reason}; set EVERYPATH_LIBLLVM to a libLLVM of version 18 or newer", path.display())]
    UnusableLibrary { path: PathBuf, reason: String },
    #[error(
        "the program was compiled for {triple}, which {reason}; compile it for a little-endian target \
         with 32-bit or 64-bit pointers, such as x86_64"
    )]
    UnsupportedTarget { triple: String, reason: &'static str },
    #[error(transparent)]
    Cache(#[from] everypath_cache::Error),
    #[error("cannot start a thread to read the program: {reason}; raise the limits on memory and processes")]
    NoThread { reason: io::Error },
}
