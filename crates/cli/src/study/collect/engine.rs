//! Runs the engine in a process of its own, so that one program cannot end the study.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use everypath_artifacts::{Summary, file_names};
use wait_timeout::ChildExt;

use crate::Status;

/// For compiling the program and writing its results.
const GRACE: Duration = Duration::from_secs(60);

/// Why there is no summary.
pub struct Failure(pub String);

/// Takes a verb and its flags. `program` and `out` lie in the same folder.
pub fn run(words: &[&str], program: &Path, out: &Path, limit: Duration) -> Result<Result<Summary, Failure>> {
    fs::remove_dir_all(out).ok();
    let log = tempfile::NamedTempFile::new()?;
    let mut child = Command::new(std::env::current_exe()?)
        .args(words)
        .args(["--jobs", "1", "--max-time", &humantime::format_duration(limit).to_string(), "--out"])
        .args([out.file_name(), program.file_name()].into_iter().flatten())
        .current_dir(program.with_file_name(""))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log.reopen()?)
        .spawn()
        .context("cannot start the engine")?;
    let Some(status) = child.wait_timeout(limit.saturating_add(GRACE))? else {
        child.kill().and_then(|()| child.wait())?;
        return Ok(Err(Failure("the engine did not stop at its time limit".into())));
    };
    let summary = fs::read(out.join(file_names::SUMMARY)).ok().and_then(|text| Summary::parse(&text).ok());
    match summary.filter(|summary| summary.finished && status.code() != Some(Status::Fault as i32)) {
        // Such a result says nothing of the program, and must not be kept as its answer.
        Some(Summary { write_error: Some(error), .. }) => {
            bail!("{error}; the same command goes on from here")
        }
        Some(summary) => Ok(Ok(summary)),
        None => {
            let messages = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
            Ok(Err(Failure(
                first_error(&messages).map_or(format!("the engine ended with {status}"), Into::into),
            )))
        }
    }
}

/// The first that has a place, as a compiler's does, or else the first.
pub fn first_error(messages: &str) -> Option<&str> {
    let placed = messages.lines().find_map(|line| Some(line.split_once(" error: ")?.1));
    placed.or_else(|| messages.lines().find_map(|line| line.strip_prefix("error: ")))
}

/// The first run that needs the C library compiles it, which would use up some program's time.
pub fn warm_up() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let program = scratch.path().join("program.c");
    fs::write(
        &program,
        "#include <stdio.h>\nint main(int count, char **words) { printf(\"%d\", count); }\n",
    )?;
    match run(&["run"], &program, &scratch.path().join("run"), GRACE * 5)? {
        Ok(_) => Ok(()),
        Err(Failure(message)) => bail!(message),
    }
}
