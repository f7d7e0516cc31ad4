//! Compiles and links C, Rust and LLVM bitcode, and lowers the result to the engine's own code.

mod binding;
mod clang;
mod error;
mod fuzz;
mod gather;
mod input;
mod interface;
mod library;
mod link;
mod lower;
mod models;
mod native;
mod prepare;
mod producer;
mod replace;
mod runtime;
mod rust;
mod target;
mod thread_hooks;

use std::path::PathBuf;

use everypath_cache as cache;
use everypath_ir::Program;

pub use binding::leave_signals_alone;
use binding::{Context, Fit, Module};
pub use clang::{CompileOptions, JavaOptions, find_clang};
pub use error::Error;
pub use fuzz::fuzz_driver;
use input::Input;
pub use interface::{Declared, EXTERNAL_TWIN, Interface, Signature, StateVariable, Usage, Wanted, describe};
pub use models::{Models, NamedFunction, NodeProgram, Role};
pub use native::{NATIVE_ENTRY, Sanitizer, native_object};
pub use replace::Rewrites;
pub use runtime::include_dir;
pub use rust::{Entries, Harness, entries as rust_entries};
pub use target::Target;

/// Marks a function that we add to the user's module, and that counts as part of the runtime.
const SUPPORT_ATTRIBUTE: &str = "everypath-support";

#[derive(Clone, Debug)]
pub struct Request {
    /// Sources, LLVM code, what `everypath cc` has built, and compilation databases.
    pub files: Vec<PathBuf>,
    pub compile: CompileOptions,
    /// The function to run: `main`, one with its parameters, or one with none.
    pub entry: String,
    /// Whether the runtime turns flags such as `--sym-arg` among the arguments into inputs.
    pub symbolic_environment: bool,
    pub rewrites: Rewrites,
    /// The network and the board, if the program is to start within their models.
    pub models: Option<Models>,
    /// Whether the machine provides a function. A program that needs no others is spared the runtime.
    pub is_builtin: fn(&str) -> bool,
}

#[derive(Debug)]
pub struct Loaded {
    /// What the verdict takes for granted, a sentence each.
    pub assumes: Vec<String>,
    /// For a libFuzzer harness, its longest input. Each test then has the objects `size`, of 4 bytes, and
    /// `data`, of this many.
    pub fuzz_max_len: Option<u32>,
    /// The libraries without bitcode that a native build of `bitcode` must be linked with.
    pub native_libraries: Vec<PathBuf>,
    /// The functions that a Rust harness has stubs for.
    pub stubbed: Vec<String>,
    pub program: Program,
    /// The function that `program` starts at.
    pub entry: String,
    /// The functions without parameters whose names end in `_spec`.
    pub specs: Vec<String>,
    pub bitcode: Bitcode,
    /// What the compiler and the linker warned about, ready to print.
    pub warnings: String,
}

/// All that is needed to lower a program again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitcode {
    /// The user's files, linked. It is empty when all are Java.
    pub user: Vec<u8>,
    pub runtime: Option<Vec<u8>>,
    /// What the front end for Java has stored, for each side.
    pub classes: Vec<Vec<u8>>,
}

/// What the steps of loading have to tell the user.
#[derive(Default)]
struct Notes {
    warnings: String,
    assumes: Vec<String>,
    fuzz_max_len: Option<u32>,
}

impl Notes {
    fn warn(&mut self, warning: String) {
        self.warnings += &format!("warning: {warning}\n");
    }
}

/// A process has one libLLVM, so one that reads C before it builds Rust must not settle for clang's.
pub fn open_newest_library() -> Result<(), Error> {
    binding::open_library(u32::MAX, Fit::Quickest).map(drop)
}

/// Compiles and links the user's files, and lowers what the entry point can reach.
pub fn load(request: &Request) -> Result<Loaded, Error> {
    load_from(request, |_, entry, _| entry.to_owned())
}

/// Likewise, but a program that lacks the entry point starts at its first spec.
pub fn load_specs(request: &Request) -> Result<Loaded, Error> {
    load_from(request, |module, entry, specs| match module.symbol(entry) {
        Some(symbol) if !symbol.is_declaration() => entry.to_owned(),
        _ => specs.first().map_or(entry, String::as_str).to_owned(),
    })
}

fn load_from(
    request: &Request,
    choose_entry: fn(Module, &str, &[String]) -> String,
) -> Result<Loaded, Error> {
    let mut notes = Notes::default();
    let mut parts = gather::gather(request, &mut notes.warnings)?;
    input::open_library_for(parts.inputs(), prepare::library_fit(&parts, request))?;
    notes.warnings += binding::library_warning();
    let request = request.clone();
    binding::guarded(move || {
        let context = Context::new();
        let native_libraries = std::mem::take(&mut parts.native_libraries);
        let stubbed = parts.stubs.iter().map(|stub| stub.original.clone()).collect();
        let (module, bytes) = prepare::prepare(&context, parts, &request, &mut notes)?;
        let specs: Vec<_> = lower::specs_of(module).map(|spec| spec.name()).collect();
        let entry = choose_entry(module, &request.entry, &specs);
        let user = lower::UserModule::new(module, &bytes, &entry)?;
        let Notes { mut warnings, mut assumes, fuzz_max_len } = notes;
        warnings += &context.take_warnings();
        let runtime =
            if user.needs_runtime(request.is_builtin) { runtime::bitcode(&user.triple)? } else { None };
        let program = lower::lower(&user, runtime::parse(&context, runtime.as_deref())?, &mut assumes);
        context.release(bytes.len());
        let bitcode = Bitcode { user: bytes, runtime, classes: Vec::new() };
        Ok(Loaded {
            assumes,
            fuzz_max_len,
            native_libraries,
            stubbed,
            program,
            entry,
            specs,
            bitcode,
            warnings,
        })
    })
}

/// Gives the same program as the `load` that made `bitcode`. It needs no compiler.
pub fn reload(bitcode: &Bitcode, entry: &str) -> Result<Program, Error> {
    let mut inputs = vec![Input::bitcode("the stored program".into(), bitcode.user.clone())];
    inputs.extend(bitcode.runtime.clone().map(|bytes| Input::bitcode(runtime::NAME.into(), bytes)));
    input::open_library_for(inputs.iter(), Fit::Quickest)?;
    let entry = entry.to_owned();
    binding::guarded(move || {
        let context = Context::new();
        let user = lower::UserModule::new(inputs[0].parse(&context)?, &inputs[0].bytes, &entry)?;
        let runtime = runtime::parse(&context, inputs.get(1).map(|input| &input.bytes[..]))?;
        let program = lower::lower(&user, runtime, &mut Vec::new());
        context.release(inputs[0].bytes.len());
        Ok(program)
    })
}
