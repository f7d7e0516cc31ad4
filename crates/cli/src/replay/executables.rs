//! The native executables of a replay: the one that was given, or builds that are made when first needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};
use everypath_outcome::BugKind;

use super::Arguments;
use super::build::{Builder, Sanitizer};
use super::cases::Case;
use crate::stored_run::StoredRun;
use crate::terminal;

pub enum Executables<'a> {
    Given(PathBuf),
    Built {
        builder: Builder<'a>,
        libraries: Vec<PathBuf>,
        sanitize: bool,
        folder: PathBuf,
        builds: Mutex<Builds>,
    },
}

type Builds = BTreeMap<Sanitizer, Result<PathBuf, String>>;

impl<'a> Executables<'a> {
    pub fn new(arguments: &Arguments, run: Option<&'a StoredRun>, scratch: &Path) -> Result<Self> {
        if let Some(binary) = &arguments.binary {
            let path = binary.canonicalize().ok().filter(|path| path.is_file());
            return path
                .map(Self::Given)
                .with_context(|| format!("--binary {} is not a file", binary.display()));
        }
        let Some(run) = run else {
            bail!(
                "{} is not in the folder of a run, so its program is unknown; name an executable with --binary",
                arguments.target.display()
            );
        };
        let builder = Builder::new(run)?;
        if arguments.sanitize && !builder.has_sources() && !builder.is_rust() {
            terminal::warning("UBSan needs the C sources, so it is left out of this build from bitcode");
        }
        let folder = scratch.join("builds");
        fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let libraries = run.description.native_libraries.iter().map(|library| library.to_path()).collect();
        Ok(Self::Built { builder, libraries, sanitize: arguments.sanitize, folder, builds: Mutex::default() })
    }

    /// What a sandbox must show. An executable's libraries often lie beside it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let with_folder = |file: &PathBuf| [file.parent().unwrap_or(file).into(), file.clone()];
        match self {
            Self::Given(path) => with_folder(path).into(),
            Self::Built { folder, libraries, .. } => libraries
                .iter()
                .filter(|file| file.exists())
                .flat_map(with_folder)
                .chain([folder.clone()])
                .collect(),
        }
    }

    /// MSan's is never the first.
    pub fn for_case(&self, case: &Case) -> Result<Vec<PathBuf>> {
        let (builder, sanitize, folder, builds) = match self {
            Self::Given(path) => return Ok(vec![path.clone()]),
            Self::Built { builder, sanitize, folder, builds, .. } => (builder, sanitize, folder, builds),
        };
        let sanitizers: &[_] = match sanitize {
            false => &[Sanitizer::None],
            true if case.predicts(BugKind::Uninitialized) => &[Sanitizer::Address, Sanitizer::Memory],
            true => &[Sanitizer::Address],
        };
        let mut builds = builds.lock().expect("a panic ends the process");
        let executable = |&sanitizer: &Sanitizer| {
            let build = || builder.build(sanitizer, folder).map_err(|error| format!("{error:#}"));
            builds.entry(sanitizer).or_insert_with(build).clone().map_err(|error| anyhow!(error))
        };
        sanitizers.iter().map(executable).collect()
    }
}
