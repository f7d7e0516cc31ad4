//! From files to a program that can be explored.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use everypath_artifacts::ArgumentItem;
use everypath_llvm::{CompileOptions, Request, Rewrites};
use everypath_outcome::Setup;

use crate::{Error, ErrorKind, Limits, Run};

/// A loaded program. Cloning it is cheap, and any number of runs may explore it at once.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Loaded>);

pub(crate) struct Loaded {
    pub code: everypath_ir::Program,
    pub setup: Setup,
    pub assumptions: Vec<String>,
    warnings: String,
}

impl Program {
    /// Starts to explore, on threads of the run's own. Every kind of bug is checked.
    ///
    /// # Errors
    ///
    /// When no thread can be started.
    pub fn explore(&self, limits: &Limits) -> Result<Run, Error> {
        Run::start(self.clone(), limits.settings())
    }

    /// What the compiler and the linker warned about, as text for a person. It is often empty.
    pub fn warnings(&self) -> &str {
        &self.0.warnings
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Program").finish_non_exhaustive()
    }
}

/// The files of a program, and how to compile and start it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sources {
    files: Vec<PathBuf>,
    compile: CompileOptions,
    entry: Option<String>,
    arguments: Vec<OsString>,
}

impl Sources {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a `.c`, `.bc` or `.ll` file, something that `everypath-cc` has built, or a `compile_commands.json`.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// Defines a macro, as `NAME` or `NAME=VALUE`.
    pub fn define(mut self, definition: impl Into<String>) -> Self {
        self.compile.defines.push(definition.into());
        self
    }

    /// Looks for headers in this folder. Those of everypath are always found.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.compile.include_dirs.push(folder.into());
        self
    }

    /// Passes a flag to clang.
    pub fn clang_flag(mut self, flag: impl Into<String>) -> Self {
        self.compile.clang_flags.push(flag.into());
        self
    }

    /// Starts at this function in place of `main`. It has the parameters of `main`, or none.
    pub fn entry(mut self, function: impl Into<String>) -> Self {
        self.entry = Some(function.into());
        self
    }

    /// Adds words to the program's command line. Flags such as `--sym-arg 4` and `--sym-stdin 8` among them
    /// become inputs, as they do after the `--` of `everypath run`.
    pub fn arguments(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(words.into_iter().map(Into::into));
        self
    }

    /// Compiles and links the files.
    ///
    /// # Errors
    ///
    /// When the files do not form a program, an argument is malformed, or a tool is missing.
    pub fn load(&self) -> Result<Program, Error> {
        let name = self.files.first().and_then(|file| file.file_stem()).unwrap_or("program".as_ref());
        let words = [name].into_iter().chain(self.arguments.iter().map(OsString::as_os_str));
        let arguments: Vec<Vec<u8>> = words.map(|word| word.as_bytes().into()).collect();
        if let Some(word) = self.arguments.iter().find(|word| word.as_bytes().contains(&0)) {
            let message = format!("the argument {word:?} has a zero byte, which no command line can hold");
            return Err(Error::new(ErrorKind::Program, message));
        }
        let items =
            ArgumentItem::parse_all(&arguments).map_err(|error| Error::new(ErrorKind::Program, error))?;
        let request = Request {
            files: self.files.clone(),
            compile: self.compile.clone(),
            entry: self.entry.clone().unwrap_or_else(|| "main".into()),
            symbolic_environment: items.iter().any(ArgumentItem::is_symbolic),
            rewrites: Rewrites::default(),
            models: None,
            is_builtin: everypath_explore::is_builtin,
        };
        everypath_llvm::leave_signals_alone();
        let loaded = everypath_llvm::load(&request).map_err(Error::of_loading)?;
        Ok(Program(Arc::new(Loaded {
            code: loaded.program,
            setup: Setup { arguments, ..Setup::default() },
            assumptions: loaded.assumes,
            warnings: loaded.warnings,
        })))
    }
}
