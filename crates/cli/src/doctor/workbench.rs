//! A scratch folder in which tools are tried, none of them for ever.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

/// The slowest trial compiles the whole runtime, perhaps on one busy core.
pub const PATIENCE: Duration = Duration::from_secs(300);
const LONGEST_COMPLAINT: usize = 300;

pub struct Workbench {
    path: PathBuf,
    _removed_at_the_end: tempfile::TempDir,
}

pub struct Outcome {
    pub status: ExitStatus,
    /// Standard output and standard error together.
    pub text: String,
}

impl Workbench {
    pub fn new() -> Result<Self> {
        let folder =
            tempfile::tempdir().context("cannot make a scratch folder; set TMPDIR to a writable one")?;
        Ok(Self { path: folder.path().canonicalize()?, _removed_at_the_end: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf, String> {
        let path = self.path.join(name);
        fs::write(&path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        Ok(path)
    }

    /// What a program prints, if it succeeds.
    pub fn output_of(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Result<String, String> {
        self.run(Command::new(program).args(arguments), "")?.if_successful()
    }

    pub fn run(&self, command: &mut Command, input: &str) -> Result<Outcome, String> {
        let name = command.get_program().display().to_string();
        let (input, output) = (self.write("input", input)?, self.path.join("output"));
        let mut attempt = || {
            let file = File::create(&output)?;
            let mut child =
                command.stdin(File::open(&input)?).stdout(file.try_clone()?).stderr(file).spawn()?;
            let Some(status) = child.wait_timeout(PATIENCE)? else {
                child.kill()?;
                child.wait()?;
                return Err(io::ErrorKind::TimedOut.into());
            };
            Ok(Outcome { status, text: String::from_utf8_lossy(&fs::read(&output)?).into_owned() })
        };
        attempt().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::NotFound if !name.contains('/') => format!("`{name}` is not on the PATH"),
            _ => format!("cannot run {name}: {error}"),
        })
    }
}

impl Outcome {
    pub fn if_successful(self) -> Result<String, String> {
        if self.status.success() { Ok(self.text) } else { Err(self.complaint()) }
    }

    /// The line that most likely says what went wrong.
    pub fn complaint(&self) -> String {
        let mut lines = self.text.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_telling =
            |line: &&str| ["error", "cannot"].iter().any(|word| line.to_lowercase().contains(word));
        match lines.clone().find(is_telling).or_else(|| lines.next()) {
            Some(line) => line.chars().take(LONGEST_COMPLAINT).collect(),
            None => format!("it printed nothing, and ended with {}", self.status),
        }
    }
}
