//! Starts native runs through a launcher: a second process of everypath, in a sandbox or not.
//!
//! A launcher serves many tests, since making a sandbox costs far more than most tests do. It also tells a
//! signal from an exit status, and sets `argv[0]` and the whole environment, which `bubblewrap` does not.

mod files;
mod protocol;
mod sandbox;
mod serve;

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use everypath_outcome::Setup;
pub use protocol::{Job, NativeEnding, NativeRun, NewFile};
use protocol::{Reply, Session, receive, send};
pub use sandbox::Sandbox;
pub use serve::serve;

/// The hidden verb of the launcher.
pub const VERB: &str = "replay-launcher";
pub const MOST_UNPREDICTED_OUTPUT: usize = 16 << 20;
/// The name of the program's current folder, as in the engine.
const WORKING: &str = "everypath";

/// How to start a launcher.
pub struct Plan {
    pub sandbox: Option<Sandbox>,
    pub everypath: PathBuf,
    scratch: PathBuf,
    /// Mounts by their path from the current folder.
    inside: Vec<NewFile>,
    /// The other mounts, by their path from the root.
    outside: Vec<NewFile>,
    stack_bytes: u64,
    time_limit: Duration,
}

impl Plan {
    pub fn new(setup: &Setup, scratch: &Path, time_limit: Duration) -> Result<Self> {
        let working = Path::new(sandbox::TOP).join(WORKING);
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for file in setup.files.iter().filter(|file| !file.path.is_empty()) {
            let path = crate::plain_path::without_dots(&working.join(OsStr::from_bytes(&file.path)));
            let (list, path) = match path.strip_prefix(&working) {
                Ok(path) => (&mut inside, path),
                Err(_) => (&mut outside, path.strip_prefix("/")?),
            };
            list.push(NewFile {
                path: path.as_os_str().as_bytes().into(),
                mode: file.mode,
                data: file.data.clone(),
            });
        }
        Ok(Self {
            sandbox: None,
            everypath: std::env::current_exe().context("cannot find everypath's own executable")?,
            scratch: scratch.into(),
            inside,
            outside,
            stack_bytes: setup.max_stack_bytes.max(Setup::default().max_stack_bytes),
            time_limit,
        })
    }

    /// Only a sandbox can put a copy at such a path.
    pub fn has_outside_mounts(&self) -> bool {
        !self.outside.is_empty()
    }

    pub fn start(&self) -> Result<Launcher> {
        let folder = tempfile::tempdir_in(&self.scratch).context("cannot make a scratch folder")?.keep();
        let (mut command, top) = match &self.sandbox {
            Some(sandbox) => {
                let mut command = sandbox.command(&folder, &self.copy_outside_mounts(&folder)?)?;
                command.arg(&self.everypath);
                (command, Path::new(sandbox::TOP))
            }
            None => (Command::new(&self.everypath), folder.as_path()),
        };
        let session = Session {
            top: top.as_os_str().as_bytes().into(),
            mounts: self.inside.clone(),
            stack_bytes: self.stack_bytes,
            time_limit: self.time_limit,
        };
        // In a group of its own it outlives Ctrl-C, and so can end its test.
        command
            .arg(VERB)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0);
        let process =
            command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let mut launcher =
            Launcher { process, folder, is_fresh: true, serves_once: self.has_outside_mounts() };
        launcher.ask::<()>(&session)?;
        Ok(launcher)
    }

    /// Returns the topmost copies, each with the path at which the program must find it.
    fn copy_outside_mounts(&self, folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (root, mut copies) = (folder.join("root"), Vec::<(PathBuf, PathBuf)>::new());
        files::create_all(&root, &self.outside).context("cannot recreate the mounted files")?;
        let mut paths: Vec<_> =
            self.outside.iter().map(|file| Path::new(OsStr::from_bytes(&file.path))).collect();
        paths.sort();
        paths.dedup_by(|inner, outer| inner.starts_with(outer));
        for path in paths {
            // A link would bind its target, writable.
            anyhow::ensure!(!root.join(path).is_symlink(), "the mount /{} is a link", path.display());
            copies.push((root.join(path), Path::new("/").join(path)));
        }
        Ok(copies)
    }
}

pub struct Launcher {
    process: Child,
    folder: PathBuf,
    is_fresh: bool,
    serves_once: bool,
}

impl Launcher {
    /// Replaces the launcher first, if an earlier test left a trace in it.
    pub fn run(&mut self, plan: &Plan, job: &Job) -> Result<Result<NativeRun, String>> {
        if !self.is_fresh {
            *self = plan.start()?;
        }
        let reply: Reply = self.ask(job)?;
        self.is_fresh = reply.is_clean && !self.serves_once;
        Ok(reply.run)
    }

    fn ask<T: serde::de::DeserializeOwned>(&mut self, message: &impl serde::Serialize) -> Result<T> {
        let Child { stdin: Some(input), stdout: Some(output), stderr: Some(errors), .. } = &mut self.process
        else {
            unreachable!("the launcher was started with pipes")
        };
        send(input, message).and_then(|()| receive(output)).map_err(|_| {
            let mut said = String::new();
            errors.read_to_string(&mut said).ok();
            anyhow!("the process that starts the tests has ended: {}", said.trim_end())
        })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        self.process.wait().ok();
        files::remove_all(&self.folder).ok();
    }
}
