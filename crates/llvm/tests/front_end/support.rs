//! Loading small programs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;
use std::{env, fs};

use everypath_ir::{Body, Op, Program};
use everypath_llvm::{CompileOptions, Loaded, Request, find_clang, load};
use tempfile::TempDir;

use crate::validate::validate;

/// A request that never links the runtime.
pub fn request(files: &[PathBuf], flags: &[&str]) -> Request {
    use_test_cache();
    let clang_flags = flags.iter().map(|&flag| flag.into()).collect();
    let compile = CompileOptions { clang_flags, ..CompileOptions::default() };
    Request {
        files: files.to_vec(),
        compile,
        entry: "main".into(),
        symbolic_environment: false,
        rewrites: Default::default(),
        models: None,
        is_builtin: |_| true,
    }
}

pub fn load_valid(request: &Request) -> Loaded {
    let mut loaded = load(request).unwrap_or_else(|error| panic!("{error}"));
    validate(&mut loaded.program);
    loaded
}

/// Lowers one file with this name and text.
pub fn lower(name: &str, text: &str, flags: &[&str]) -> Program {
    let folder = Folder::new();
    load_valid(&request(&[folder.write(name, text)], flags)).program
}

pub fn clang() -> Command {
    use_test_cache();
    Command::new(find_clang().unwrap())
}

pub fn body<'a>(program: &'a Program, name: &str) -> &'a Body {
    program.functions.iter().find(|function| function.name == name).unwrap().body.as_ref().unwrap()
}

/// The names of a function's ops.
pub fn op_names(program: &Program, function: &str) -> String {
    let name = |op: &Op| format!("{op:?}").split(' ').next().unwrap().to_owned();
    body(program, function).code.iter().map(name).collect::<Vec<_>>().join(" ")
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(name)
}

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }
}

fn use_test_cache() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if env::var_os("EVERYPATH_CACHE").is_none() {
            // SAFETY: every test comes through here before it runs any C code that could read the environment.
            unsafe { env::set_var("EVERYPATH_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")) };
        }
    });
}
