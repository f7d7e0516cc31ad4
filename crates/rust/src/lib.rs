//! Builds a `.rs` file or a target of a Cargo package into one module of bitcode, with the standard library.

mod cargo;
mod error;
mod file;
mod mirror;
mod package;
mod sdk;
mod sources;
mod toolchain;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

pub use error::Error;
pub use mirror::{ADDED_FILE, Addition};
pub use package::{Kind, Target, target_with_root, targets};
pub use sdk::sdk_packages;

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub features: Vec<String>,
    pub has_all_features: bool,
    pub lacks_default_features: bool,
    /// The members of a workspace to look in. With none, Cargo's default members.
    pub packages: Vec<String>,
    pub is_whole_workspace: bool,
    /// Passed on as they are, after all other flags.
    pub rustc_flags: Vec<String>,
    /// An `everypath` executable, which then compiles the C of build scripts.
    pub c_compiler: Option<PathBuf>,
    /// With any, the crates that they go into are built, in place of the root alone.
    pub additions: Vec<Addition>,
    /// Functions to compile though nothing calls them: a line for a harness's site, and one for each expression.
    pub kept: Option<String>,
}

impl Options {
    /// Ends a command line of rustc. The harness's macro reads the variable, and the flag sets the build apart.
    fn ask_for_kept(&self, command: &mut Command) {
        if let Some(kept) = &self.kept {
            command
                .env("EVERYPATH_KEPT", kept)
                .arg(format!("--cfg=everypath_kept_{}", toolchain::digest(kept)));
        }
    }
}

/// What a build depends on beside the user's choices.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// A `.rs` file. It is built by Cargo if it is the root of a package's target.
    pub root: PathBuf,
    pub options: Options,
    /// The text after `-O`.
    pub optimization: Option<String>,
    /// A folder for what is kept between runs.
    pub cache: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Built {
    pub bitcode: PathBuf,
    pub crate_name: String,
    /// The static libraries that build scripts have made.
    pub archives: Vec<PathBuf>,
    /// `None` for an executable.
    library: Option<toolchain::Library>,
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

pub fn is_package(path: &Path) -> bool {
    path.ends_with(MANIFEST) || path.join(MANIFEST).is_file()
}

/// Where the builds of the package's target with this root go.
pub fn own_folder(root: &Path) -> Option<PathBuf> {
    Some(package::target_with_root(root).ok()??.own_folder())
}

/// One process builds a request once, so all harnesses of a run see the same code.
pub fn build(request: &Request) -> Result<Built, Error> {
    static BUILT: Mutex<Vec<(Request, Built)>> = Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = built.iter().find(|known| known.0 == *request) {
        return Ok(known.clone());
    }
    let new = if !request.options.additions.is_empty() {
        mirror::build(request)?
    } else if let Some(target) = package::target_with_root(&request.root)? {
        cargo::build(&target, request)?
    } else {
        file::build(request)?
    };
    built.push((request.clone(), new.clone()));
    Ok(new)
}
