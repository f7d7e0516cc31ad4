//! What a test with threads needs besides its input: its schedule, and the library that follows it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use everypath_artifacts::Schedule;

use super::launcher::{NativeEnding, NativeRun};

pub const LIBRARY: (&str, &str) = ("threads", include_str!("../../../../sdk/c/threads.c"));
/// The files that the library includes.
const PARTS: [(&str, &str); 6] = [
    ("atomics.c", include_str!("../../../../sdk/c/threads/atomics.c")),
    ("c11.c", include_str!("../../../../sdk/c/threads/c11.c")),
    ("lifetime.c", include_str!("../../../../sdk/c/threads/lifetime.c")),
    ("locks.c", include_str!("../../../../sdk/c/threads/locks.c")),
    ("turns.c", include_str!("../../../../sdk/c/threads/turns.c")),
    ("waiting.c", include_str!("../../../../sdk/c/threads/waiting.c")),
];
/// How the library ends a program of which it has something to say.
const FINDING: (NativeEnding, &str) = (NativeEnding::Exited(123), "everypath-threads: ");

pub fn write_parts(folder: &Path) -> Result<()> {
    let folder = folder.join(LIBRARY.0);
    fs::create_dir(&folder)
        .and_then(|()| PARTS.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)))
        .with_context(|| format!("cannot write to {}", folder.display()))
}

pub fn hooked_functions() -> Vec<String> {
    let uses = PARTS.iter().flat_map(|(_, text)| text.split("HOOK(").skip(1));
    uses.filter_map(|rest| Some(rest.split_once(')')?.0.to_owned())).collect()
}

pub fn schedule_file(test: &Path) -> PathBuf {
    test.with_extension("schedule")
}

pub fn read_schedule(file: &Path) -> Result<Schedule> {
    anyhow::ensure!(file.is_file(), "{} is missing, and its test has threads; run again", file.display());
    let text = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Schedule::parse(&text).with_context(|| format!("{} is damaged or is not a schedule", file.display()))
}

/// What becomes of the threads after the last step.
#[derive(Clone, Copy)]
pub enum Afterwards {
    Stop,
    GoOn,
    /// A native panic takes steps of its own before it ends the program.
    LastGoesOn,
}

/// As the library's `struct turn`.
pub fn records(schedule: &Schedule, afterwards: Afterwards) -> Vec<u8> {
    let record = |line: u32, rest: [u8; 4]| line.to_ne_bytes().into_iter().chain(rest);
    let steps = schedule.steps.iter();
    record(0, [0, 0, afterwards as u8, 0])
        .chain(
            steps.flat_map(|step| {
                record(step.line, [step.thread, step.action as u8, step.is_marked.into(), 0])
            }),
        )
        .collect()
}

/// The kind of bug for which the library ended the program, or `end`, and what it saw.
pub fn finding(native: &NativeRun) -> Option<(String, String)> {
    let stderr = String::from_utf8_lossy(&native.stderr);
    let (_, line) = stderr.rsplit_once(FINDING.1).filter(|_| native.ending == FINDING.0)?;
    let (kind, seen) = line.trim_end().split_once(": ")?;
    Some((kind.into(), everypath_artifacts::wording::printable(seen)))
}
