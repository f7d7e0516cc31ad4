//! The user's rustc, and the flags that every crate is compiled with.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::{Error, Request};

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// rustup chooses the toolchain by the folder.
    folder: PathBuf,
    pub version: String,
    pub host: String,
}

impl Toolchain {
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let mut toolchain = Self { folder: folder.into(), version: String::new(), host: String::new() };
        let output = succeed(toolchain.rustc().arg("-vV"), "Rust")?;
        toolchain.version = String::from_utf8_lossy(&output.stdout).into();
        toolchain.host =
            toolchain.version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or("").into();
        Ok(toolchain)
    }

    pub fn rustc(&self) -> Command {
        tool("rustc", &self.folder)
    }
}

/// An rlib, and what it takes to link it.
#[derive(Clone, Debug)]
pub struct Library {
    pub file: PathBuf,
    /// Those of the crates that it uses.
    pub folders: Vec<PathBuf>,
    pub flags: Vec<String>,
    pub toolchain: Toolchain,
}

/// Links libraries and all that they use into one module.
pub fn link(libraries: &[&Library], to: &Path) -> Result<(), Error> {
    let Library { toolchain, flags, file, .. } = libraries[0];
    let scratch = tempfile::tempdir_in(to.parent().unwrap_or(to)).map_err(Error::at(to))?;
    let source = scratch.path().join("everypath_root.rs");
    let text: String = (0..libraries.len()).map(|index| format!("extern crate linked{index};\n")).collect();
    fs::write(&source, text).map_err(Error::at(&source))?;
    let mut command = toolchain.rustc();
    command.arg(&source).args(["--crate-type=staticlib", "--target", &toolchain.host]).args(WHOLE_PROGRAM);
    command.args(flags).arg("--out-dir").arg(scratch.path());
    for (index, library) in libraries.iter().enumerate() {
        command.arg(joined(&format!("--extern=linked{index}="), &library.file));
        command.args(library.folders.iter().map(|folder| joined("-Ldependency=", folder)));
    }
    succeed(&mut command, &file.display().to_string())?;
    fs::rename(source.with_extension("bc"), to).map_err(Error::at(to))
}

/// rustc links bitcode only on its way to a native file.
pub const WHOLE_PROGRAM: [&str; 2] = ["--emit=llvm-bc,link", "-Clto=fat"];

/// Checks stay as in `cargo test`, also in optimised code.
pub fn code_flags(request: &Request) -> Vec<String> {
    let flags = [
        "-Cdebuginfo=2",
        "-Cpanic=abort",
        "-Ccodegen-units=1",
        "-Coverflow-checks=on",
        "-Cdebug-assertions=on",
        "-Csymbol-mangling-version=v0",
        "--cfg=everypath",
        "--cfg=kani",
        "--cap-lints=allow",
        &format!("-Copt-level={}", request.optimization.as_deref().unwrap_or("0")),
    ];
    flags.map(String::from).into()
}

/// The variables `RUSTC` and `CARGO` name others, as they do for Cargo.
pub fn tool(name: &str, folder: &Path) -> Command {
    let chosen = std::env::var_os(name.to_uppercase()).filter(|chosen| !chosen.is_empty());
    let mut command = Command::new(chosen.unwrap_or(name.into()));
    command.current_dir(folder).stdin(Stdio::null());
    command
}

pub fn output_of(command: &mut Command) -> Result<Output, Error> {
    let tool = command.get_program().display().to_string();
    command.output().map_err(|reason| Error::MissingTool { tool, reason })
}

/// `name` says what is being compiled.
pub fn succeed(command: &mut Command, name: &str) -> Result<Output, Error> {
    let output = output_of(command)?;
    let message = || String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
    if output.status.success() {
        Ok(output)
    } else {
        Err(Error::Compile { name: name.into(), message: message() })
    }
}

pub fn joined(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    [OsStr::new(flag), value.as_ref()].into_iter().collect()
}

pub fn digest(key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Makes the folder, and keeps other processes out of it for as long as the result lives.
pub fn locked(folder: &Path) -> Result<File, Error> {
    let lock = || {
        fs::create_dir_all(folder)?;
        let file = File::open(folder)?;
        rustix::fs::flock(&file, rustix::fs::FlockOperation::LockExclusive)?;
        Ok(file)
    };
    lock().map_err(Error::at(folder))
}
