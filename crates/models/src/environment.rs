//! The Python environment, which is made in the user's cache folder on first use.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use rustix::fs::{FlockOperation, flock};

pub struct Environment {
    python: PathBuf,
    package: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum EnvironmentError {
    #[error("local models need Python 3.11 or newer; install python3, or use `study predict --endpoint`")]
    NoPython,
    #[error("Python's venv module is missing; install it (python3-venv on Debian and Ubuntu)")]
    NoVenv,
    #[error("cannot install the Python packages; mend what the installer reports above, and run this again")]
    Installation,
    #[error("cannot use the cache in {}: {cause}; set EVERYPATH_CACHE to a writable folder", path.display())]
    Cache { path: PathBuf, cause: io::Error },
}

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../python/", $name)))),*] };
}

const PROJECT: &str = include_str!("../python/pyproject.toml");

const FILES: &[(&str, &str)] = embedded![
    "pyproject.toml",
    "install.py",
    "everypath_models/__init__.py",
    "everypath_models/__main__.py",
    "everypath_models/answering.py",
    "everypath_models/channel.py",
    "everypath_models/loading.py",
    "everypath_models/tokens.py",
    "everypath_models/training.py",
];

const PYTHONS: [&str; 5] = ["python3", "python3.14", "python3.13", "python3.12", "python3.11"];

impl Environment {
    /// Calls `announce` before anything that takes long.
    pub fn prepare(announce: impl Fn(&str)) -> Result<Self, EnvironmentError> {
        let folder = cache_folder().join(format!("python-{:08x}", crc32fast::hash(PROJECT.as_bytes())));
        let in_cache = |cause| EnvironmentError::Cache { path: folder.clone(), cause };
        let venv = folder.join("venv");
        let environment =
            Self { python: venv.join("bin/python"), package: unpack(&folder).map_err(in_cache)? };
        // An environment cannot be moved into place, so a file says that it is whole.
        let stamp = folder.join("installed");
        let is_ready = || stamp.exists() && environment.python.exists();
        if is_ready() {
            return Ok(environment);
        }

        let lock = File::create(folder.join("lock")).map_err(in_cache)?;
        if flock(&lock, FlockOperation::NonBlockingLockExclusive).is_err() {
            announce("Waiting for another everypath to install the Python packages.");
            flock(&lock, FlockOperation::LockExclusive).map_err(|cause| in_cache(cause.into()))?;
            if is_ready() {
                return Ok(environment);
            }
        }
        let system_python = find_python()?;
        announce(&format!("Installing PyTorch and its companions, once, into {}.", folder.display()));
        fs::remove_file(&stamp).ok();
        let mut create = Command::new(system_python);
        create.args(["-I", "-m", "venv", "--clear"]).arg(&venv);
        let mut install = environment.command();
        install.arg(environment.package.join("install.py"));
        for mut step in [create, install] {
            // As its input, the lock lasts as long as an installer does that outlives this process.
            step.stdin(lock.try_clone().map_err(in_cache)?).stdout(io::stderr());
            if !step.status().is_ok_and(|status| status.success()) {
                return Err(EnvironmentError::Installation);
            }
        }
        fs::write(&stamp, "").map_err(in_cache)?;
        Ok(environment)
    }

    /// Python, able to import the package and nothing from the current folder.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.python);
        command.env("PYTHONSAFEPATH", "1").env("PYTHONPATH", &self.package);
        command.env_remove("PYTHONHOME").env_remove(crate::KEY_VARIABLE);
        command
    }
}

/// Versions of the package that have the same dependencies share an environment.
fn unpack(folder: &Path) -> io::Result<PathBuf> {
    let text: String = FILES.iter().map(|(_, text)| *text).collect();
    let package = folder.join(format!("package-{:08x}", crc32fast::hash(text.as_bytes())));
    if !package.exists() {
        fs::create_dir_all(folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        let draft = scratch.path().join("draft");
        fs::create_dir_all(draft.join("everypath_models"))?;
        FILES.iter().try_for_each(|(name, text)| fs::write(draft.join(name), text))?;
        // Renaming fails when another process was first.
        fs::rename(&draft, &package).or_else(|cause| if package.exists() { Ok(()) } else { Err(cause) })?;
    }
    Ok(package)
}

fn find_python() -> Result<&'static str, EnvironmentError> {
    let runs = |python: &str, code: &str| {
        let status = Command::new(python).args(["-I", "-c", code]).stderr(Stdio::null()).status();
        status.is_ok_and(|status| status.success())
    };
    let mut problem = EnvironmentError::NoPython;
    for python in PYTHONS {
        if runs(python, "import sys; sys.exit(sys.version_info < (3, 11))") {
            if runs(python, "import ensurepip, venv") {
                return Ok(python);
            }
            problem = EnvironmentError::NoVenv;
        }
    }
    Err(problem)
}

fn cache_folder() -> PathBuf {
    let folder = match env::var_os("EVERYPATH_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None => dirs::cache_dir().unwrap_or_default().join("everypath"),
    };
    std::path::absolute(&folder).unwrap_or(folder)
}
