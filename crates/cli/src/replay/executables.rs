//! The native executables of a replay: the one that was given, or builds that are made when first needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};
use everypath_outcome::BugKind;

use super::Arguments;
use super::build::{Builder, Sanitizer, Variant};
use super::cases::Case;
use super::java::Jvm;
use crate::stored_run::StoredRun;
use crate::terminal;

pub enum Executables<'a> {
    Given(PathBuf),
    Java(Box<Jvm>),
    Built {
        builder: Builder<'a>,
        libraries: Vec<PathBuf>,
        sanitize: bool,
        folder: PathBuf,
        builds: Mutex<Builds>,
    },
}

type Builds = BTreeMap<Variant, Result<PathBuf, String>>;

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
        if run.program.language == everypath_ir::Language::Java {
            return Ok(Self::Java(Jvm::new(run, scratch)?.into()));
        }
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
            Self::Java(jvm) => jvm.paths.clone(),
            Self::Built { folder, libraries, .. } => libraries
                .iter()
                .filter(|file| file.exists())
                .flat_map(with_folder)
                .chain([folder.clone()])
                .collect(),
        }
    }

    /// MSan's is never the first, and TSan's is the last.
    pub fn for_case(&self, case: &Case) -> Result<Vec<PathBuf>> {
        let (builder, sanitize, folder, builds) = match self {
            Self::Given(path) => return Ok(vec![path.clone()]),
            Self::Java(jvm) => return Ok(vec![jvm.script.clone()]),
            Self::Built { builder, sanitize, folder, builds, .. } => (builder, sanitize, folder, builds),
        };
        let sanitizers = if *sanitize { sanitizers_for(case) } else { vec![Sanitizer::None] };
        let mut builds = builds.lock().expect("a panic ends the process");
        let executable = |&sanitizer: &Sanitizer| {
            let variant = Variant { sanitizer, follows_schedule: case.schedule.is_some() };
            let build = || builder.build(variant, folder).map_err(|error| format!("{error:#}"));
            builds.entry(variant).or_insert_with(build).clone().map_err(|error| anyhow!(error))
        };
        sanitizers.iter().map(executable).collect()
    }
}

fn sanitizers_for(case: &Case) -> Vec<Sanitizer> {
    let bugs = case.prediction.as_ref().map_or(&[][..], |prediction| &prediction.path.bugs);
    let has_threads = case.schedule.as_ref().is_some_and(|schedule| !schedule.steps.is_empty());
    let wanted = [
        (Sanitizer::Address, !matches!(bugs, [only] if only.kind == BugKind::DataRace)),
        (Sanitizer::Memory, case.predicts(BugKind::Uninitialized)),
        (Sanitizer::Thread, has_threads && (bugs.is_empty() || case.predicts(BugKind::DataRace))),
    ];
    wanted.into_iter().filter_map(|(sanitizer, is_wanted)| is_wanted.then_some(sanitizer)).collect()
}
