//! Python packages that are embedded in the binary, and their environments, which are made on first use.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::fs::{FlockOperation, flock};

pub struct Environment {
    python: PathBuf,
    package: PathBuf,
    secrets: &'static [&'static str],
}

pub struct Package {
    /// The text of its `pyproject.toml`.
    pub project: &'static str,
    /// Each has a relative path and a text.
    pub files: &'static [(&'static str, &'static str)],
    /// What it depends on, in a few words.
    pub dependencies: &'static str,
    /// Variables that neither it nor the installer gets to see.
    pub secrets: &'static [&'static str],
    /// What to tell a user who has no Python.
    pub without_python: &'static str,
}

#[derive(Debug, thiserror::Error)]
pub enum EnvironmentError {
    #[error("{0}")]
    NoPython(&'static str),
    #[error("Python's venv module is missing; install it (python3-venv on Debian and Ubuntu)")]
    NoVenv,
    #[error("cannot install the Python packages; mend what the installer reports above, and run this again")]
    Installation,
    #[error("cannot use the cache in {}: {cause}; set EVERYPATH_CACHE to a writable folder", path.display())]
    Cache { path: PathBuf, cause: io::Error },
}

const INSTALLER: (&str, &str) = ("install.py", include_str!("../install.py"));

const PYTHONS: [&str; 5] = ["python3", "python3.14", "python3.13", "python3.12", "python3.11"];

impl Environment {
    /// Calls `announce` before anything that takes long.
    pub fn prepare(package: &Package, announce: impl Fn(&str)) -> Result<Self, EnvironmentError> {
        let folder = package.folder();
        let in_cache = |cause| EnvironmentError::Cache { path: folder.clone(), cause };
        let venv = folder.join("venv");
        let environment = Self::of_user(package, venv.join("bin/python"))?;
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
        let system_python = find_python(package)?;
        announce(&format!("Installing {}, once, into {}.", package.dependencies, folder.display()));
        fs::remove_file(&stamp).ok();
        let mut create = Command::new(system_python);
        create.args(["-I", "-m", "venv", "--clear"]).arg(&venv);
        let mut install = environment.command();
        install.arg(environment.package.join(INSTALLER.0));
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

    /// With a Python that has the dependencies already.
    pub fn of_user(package: &Package, python: PathBuf) -> Result<Self, EnvironmentError> {
        let path = package.folder();
        match package.unpack(&path) {
            Ok(unpacked) => Ok(Self { python, package: unpacked, secrets: package.secrets }),
            Err(cause) => Err(EnvironmentError::Cache { path, cause }),
        }
    }

    /// Python, able to import the package and nothing from the current folder.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.python);
        command.env("PYTHONSAFEPATH", "1").env("PYTHONPATH", &self.package);
        command.env_remove("PYTHONHOME");
        for name in self.secrets {
            command.env_remove(name);
        }
        command
    }
}

impl Package {
    /// Versions of the package that have the same dependencies share an environment.
    fn folder(&self) -> PathBuf {
        everypath_cache::root().join(format!("python-{:08x}", crc32fast::hash(self.project.as_bytes())))
    }

    fn unpack(&self, folder: &Path) -> io::Result<PathBuf> {
        let files = [&[("pyproject.toml", self.project), INSTALLER], self.files].concat();
        let text: String = files.iter().map(|(_, text)| *text).collect();
        let package = folder.join(format!("package-{:08x}", crc32fast::hash(text.as_bytes())));
        if !package.exists() {
            fs::create_dir_all(folder)?;
            let scratch = tempfile::tempdir_in(folder)?;
            let draft = scratch.path().join("draft");
            for (name, text) in files {
                let file = draft.join(name);
                fs::create_dir_all(file.parent().unwrap_or(&draft))?;
                fs::write(file, text)?;
            }
            // Renaming fails when another process was first.
            fs::rename(&draft, &package)
                .or_else(|cause| if package.exists() { Ok(()) } else { Err(cause) })?;
        }
        Ok(package)
    }
}

fn find_python(package: &Package) -> Result<&'static str, EnvironmentError> {
    let runs = |python: &str, code: &str| {
        let status = Command::new(python).args(["-I", "-c", code]).stderr(Stdio::null()).status();
        status.is_ok_and(|status| status.success())
    };
    let mut problem = EnvironmentError::NoPython(package.without_python);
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
