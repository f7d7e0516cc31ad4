//! `everypath check`.

mod document;
mod layout;
mod project;
mod suppressions;
mod table;
mod target;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use everypath_artifacts::{Summary, file_names};
use everypath_export::shell_word;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGINT, SIGTERM};
use wait_timeout::ChildExt;

use self::project::{FILE_NAME, Project};
pub use self::suppressions::Suppressions;
use self::table::Row;
use self::target::Target;
use crate::run::SUPPRESSIONS_FLAG;
use crate::world::LAYOUT_FLAG;
use crate::{Status, terminal};

const USUAL_FOLDER: &str = "everypath-results";
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// From the best to the worst.
const STATUSES: [Status; 5] =
    [Status::Clean, Status::Undecided, Status::Found, Status::BadInput, Status::Fault];

/// Run the targets of everypath.toml, and print a table of their results
#[derive(clap::Args)]
#[command(after_help = EXIT_STATUS_HELP)]
pub struct Arguments {
    /// The targets to run [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// The project file [default: everypath.toml, here or in a folder above]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// The folder that gets a folder of results for each target [default: everypath-results, beside the project file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

const EXIT_STATUS_HELP: &str = "Exit status: the worst of the targets', in the order 0 passed, 3 undecided or a requirement \
    not met, 1 bugs found, 2 bad usage or input, 4 a fault in everypath itself.";

pub fn check(arguments: &Arguments) -> Result<Status> {
    let file = arguments.project.clone().or_else(find_project_file).with_context(|| {
        format!("there is no {FILE_NAME} here or in a folder above; write one, or name one with --project")
    })?;
    let project = Project::read(&if file.is_dir() { file.join(FILE_NAME) } else { file })?;
    let targets = project.choose(&arguments.targets)?;
    let results = arguments.out.as_deref().map_or_else(|| Ok(USUAL_FOLDER.into()), std::path::absolute)?;
    let stopped = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stopped))?;
    }
    let scratch =
        tempfile::tempdir().context("cannot make a scratch folder; set TMPDIR to a writable one")?;
    let suppressions = Suppressions::send(&project.suppressions, scratch.path())?;
    if std::env::current_dir().is_ok_and(|here| here != project.folder) {
        terminal::remark(&format!("note: the paths below start from {}", project.folder.display()));
    }

    let top = project.folder.join(&results);
    let mark = |name: &str| top.join(format!("{name}{}", file_names::NO_RESULTS));
    // A folder that cannot be written is each target's error to give.
    std::fs::create_dir_all(&top).ok();
    for target in &targets {
        std::fs::write(mark(&target.name), "").ok();
    }
    let mut rows = Vec::new();
    for target in &targets {
        let is_stopped = stopped.load(Ordering::Relaxed);
        let folder = results.join(&target.name);
        let row = (!is_stopped).then(|| run_target(&project, target, &folder, scratch.path(), &stopped));
        let row = row.transpose()?.unwrap_or_else(|| Row::not_run(target));
        if row.summary.is_some() {
            std::fs::remove_file(mark(&target.name)).ok();
        }
        rows.push(row);
    }
    terminal::print(&table::table(&rows));
    // A bug that a suppression is meant for may lie in a target that was left out, or that did not get far.
    let explored = rows.iter().filter(|row| row.target.explores() && row.summary.is_some()).count();
    if explored == project.targets.iter().filter(|target| target.explores()).count() {
        for place in suppressions.places_of_unused() {
            terminal::warning(&format!(
                "{place}: this suppression matched no bug; remove it if the bug is mended"
            ));
        }
    }
    let least = if stopped.load(Ordering::Relaxed) { Status::Undecided } else { Status::Clean };
    let is_met = |status: &Status| rows.iter().any(|row| row.status == *status) || *status == least;
    Ok(STATUSES.into_iter().rfind(is_met).unwrap_or(least))
}

/// The nearest, from the working folder upwards.
pub fn find_project_file() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let file = here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())?;
    Some(file.strip_prefix(&here).map_or_else(|_| file.clone(), Path::to_owned))
}

/// Each target gets a process of its own, so that budgets of memory and faults are its own too.
fn run_target<'a>(
    project: &Project,
    target: &'a Target,
    folder: &Path,
    scratch: &Path,
    stopped: &AtomicBool,
) -> Result<Row<'a>> {
    let words: Vec<_> = target.words.iter().map(|word| shell_word(word.as_bytes())).collect();
    terminal::print(&format!("== {}: everypath {} {}", target.name, target.verb, words.join(" ")));
    let flag = |name: &str, path: &Path| [OsString::from(format!("--{name}")), path.into()];
    let mut command = Command::new(std::env::current_exe().context("cannot find the everypath executable")?);
    command.current_dir(&project.folder).env("PWD", &project.folder).stdin(Stdio::null());
    command.arg(target.verb).args(flag("out", folder));
    if target.explores() {
        command.args(flag(SUPPRESSIONS_FLAG, scratch));
    }
    if !target.layout.is_empty() {
        command.args(flag(LAYOUT_FLAG, &target.layout.send(scratch)?));
    }
    let started = Instant::now();
    let mut child = command.args(&target.words).spawn().context("cannot start everypath for a target")?;
    let ending = loop {
        match child.wait_timeout(TIME_BETWEEN_LOOKS)? {
            Some(ending) => break ending,
            None if stopped.load(Ordering::Relaxed) => {
                kill_process(Pid::from_child(&child), Signal::TERM).ok();
            }
            None => {}
        }
    };
    let status = STATUSES.into_iter().find(|&status| ending.code() == Some(status as i32));
    if status.is_none() && stopped.load(Ordering::Relaxed) {
        return Ok(Row::not_run(target));
    }
    let status = status.unwrap_or(Status::Fault);
    // After an error, the folder may still hold an earlier run.
    let has_results = !matches!(status, Status::BadInput | Status::Fault);
    if !has_results {
        terminal::remark(&format!(
            "note: {}: the target `{}` ended with {ending}",
            target.place, target.name
        ));
    }
    terminal::print("");
    let text = std::fs::read(project.folder.join(folder).join(file_names::SUMMARY)).ok();
    let summary = text.filter(|_| has_results).and_then(|text| Summary::parse(&text).ok());
    Ok(Row { target, status, summary, time: Some(started.elapsed()) })
}
