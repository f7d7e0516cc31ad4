//! Compiles and links C and LLVM bitcode, and lowers the result to the engine's own code.

mod binding;
mod cache;
mod clang;
mod error;
mod input;
mod lower;
mod producer;
mod runtime;

use std::path::PathBuf;

use everypath_ir::Program;

use binding::{Context, Module};
pub use clang::{CompileOptions, find_clang};
pub use error::Error;
use input::Input;
pub use runtime::include_dir;

#[derive(Clone, Debug)]
pub struct Request {
    /// `.c`, `.bc` and `.ll` files.
    pub files: Vec<PathBuf>,
    pub compile: CompileOptions,
    /// The function to run: `main`, one with its parameters, or one with none.
    pub entry: String,
    /// Whether the runtime turns flags such as `--sym-arg` among the arguments into inputs.
    pub symbolic_environment: bool,
    pub rewrites: Rewrites,
    /// Whether the machine provides a function. A program that needs no others is spared the runtime.
    pub is_builtin: fn(&str) -> bool,
}

/// Changes to the program, which are made in its bitcode.
#[derive(Clone, Debug, Default)]
pub struct Rewrites {
    /// Each names a function, and the one to call in its place.
    pub stubs: Vec<(String, String)>,
    /// Functions that do nothing but return a fresh input.
    pub havocs: Vec<String>,
    /// The longest input for `LLVMFuzzerTestOneInput`. The default is 16 bytes.
    pub max_len: Option<u32>,
}

#[derive(Debug)]
pub struct Loaded {
    /// What the verdict takes for granted, a sentence each.
    pub assumes: Vec<String>,
    /// For a libFuzzer harness, its longest input. Each test then has the objects `size`, of 4 bytes, and
    /// `data`, of this many.
    pub fuzz_max_len: Option<u32>,
    pub program: Program,
    pub bitcode: Bitcode,
    /// What the compiler and the linker warned about, ready to print.
    pub warnings: String,
}

/// All that is needed to lower a program again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitcode {
    /// The user's files, linked.
    pub user: Vec<u8>,
    pub runtime: Option<Vec<u8>>,
}

/// Compiles and links the user's files, and lowers what the entry point can reach.
pub fn load(request: &Request) -> Result<Loaded, Error> {
    let mut warnings = String::new();
    let inputs = input::read_all(&request.files, &request.compile, &mut warnings)?;
    input::open_library_for(&inputs)?;
    warnings += binding::library_warning();
    let (entry, is_builtin) = (request.entry.clone(), request.is_builtin);
    let symbolic_environment = request.symbolic_environment;
    binding::guarded(move || {
        let context = Context::new();
        let mut linked = input::link(&context, inputs)?;
        if symbolic_environment {
            let module = linked.parse(&context)?;
            module.add_marker("__everypath_symbolic_environment");
            linked.bytes = module.to_bitcode();
        }
        let user = lower::UserModule::new(linked.parse(&context)?, &linked.bytes, &entry)?;
        warnings += &context.take_warnings();
        let runtime = if user.needs_runtime(is_builtin) { runtime::bitcode(&user.triple)? } else { None };
        let program = lower::lower(&user, parse_runtime(&context, runtime.as_deref())?);
        context.release(linked.bytes.len());
        Ok(Loaded {
            program,
            bitcode: Bitcode { user: linked.bytes, runtime },
            warnings,
            assumes: Vec::new(),
            fuzz_max_len: None,
        })
    })
}

/// Gives the same program as the `load` that made `bitcode`. It needs no compiler.
pub fn reload(bitcode: &Bitcode, entry: &str) -> Result<Program, Error> {
    let mut inputs = vec![Input::bitcode("the stored program".into(), bitcode.user.clone())];
    inputs.extend(bitcode.runtime.clone().map(|bytes| Input::bitcode(RUNTIME_NAME.into(), bytes)));
    input::open_library_for(&inputs)?;
    let entry = entry.to_owned();
    binding::guarded(move || {
        let context = Context::new();
        let user = lower::UserModule::new(inputs[0].parse(&context)?, &inputs[0].bytes, &entry)?;
        let runtime = parse_runtime(&context, inputs.get(1).map(|input| &input.bytes[..]))?;
        let program = lower::lower(&user, runtime);
        context.release(inputs[0].bytes.len());
        Ok(program)
    })
}

const RUNTIME_NAME: &str = "the compiled C runtime";

fn parse_runtime(context: &Context, bytes: Option<&[u8]>) -> Result<Option<Module>, Error> {
    binding::now_reading(RUNTIME_NAME);
    let module = bytes.map(|bytes| context.parse_bitcode_lazily(bytes)).transpose();
    module.map_err(|message| Error::BrokenInput { name: RUNTIME_NAME.into(), message })
}
