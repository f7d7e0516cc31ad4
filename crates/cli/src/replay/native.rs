//! Runs one test in a native build.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use everypath_outcome::{BugKind, InputSource, Setup};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::low_level::signal_name;
use wait_timeout::ChildExt;

use super::Case;

/// How much is kept of standard error, of a sanitizer's report, and of output past the predicted.
const KEPT_BYTES: u64 = 64 << 10;
/// A program that prints without end must not fill the disk.
const LARGEST_FILE: u64 = 1 << 30;

pub struct Runner<'a> {
    setup: &'a Setup,
    scratch: &'a Path,
    time_limit: Duration,
    /// Naming the frames of a sanitizer's report takes longer than all the rest.
    symbolize: bool,
}

pub struct NativeRun {
    pub ending: NativeEnding,
    pub stdout: Vec<u8>,
    /// Its end, if it is long.
    pub stderr: Vec<u8>,
    pub sanitizer_report: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NativeEnding {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
}

impl std::fmt::Display for NativeEnding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exits with status {status}"),
            Self::Signalled(signal) => {
                write!(formatter, "dies of {}", signal_name(signal).unwrap_or("a signal"))
            }
            Self::OutOfTime => write!(formatter, "runs past --max-time"),
        }
    }
}

impl<'a> Runner<'a> {
    /// Sets limits on this process, for its children to inherit.
    pub fn new(setup: &'a Setup, scratch: &'a Path, time_limit: Duration, cases: usize) -> Self {
        let change = |resource, to: &dyn Fn(u64) -> u64| {
            let Rlimit { current, maximum } = getrlimit(resource);
            let wanted = to(current.unwrap_or(u64::MAX)).min(maximum.unwrap_or(u64::MAX));
            setrlimit(resource, Rlimit { current: Some(wanted), maximum }).ok();
        };
        change(Resource::Core, &|_| 0);
        change(Resource::Fsize, &|current| current.min(LARGEST_FILE));
        change(Resource::Stack, &|_| setup.max_stack_bytes.max(Setup::default().max_stack_bytes));
        Self { setup, scratch, time_limit, symbolize: cases == 1 }
    }

    pub fn run(&self, executable: &Path, case: &Case) -> Result<NativeRun> {
        let folder = tempfile::tempdir_in(self.scratch).context("cannot make a scratch folder")?;
        let [working, stdout, stderr, report] =
            ["cwd", "stdout", "stderr", "report"].map(|name| folder.path().join(name));
        fs::create_dir(&working)?;
        let mut command = Command::new(executable);
        let mut arguments = case.content.arguments.iter().map(|bytes| OsStr::from_bytes(bytes));
        command.arg0(arguments.next().unwrap_or_default()).args(arguments).current_dir(working);
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        command.env_clear().env("KTEST_FILE", std::path::absolute(&case.file)?);
        if self.setup.alloc_may_fail {
            command.env("EVERYPATH_FAILING_ALLOCATIONS", failing_allocations(case));
        }
        if case.is_sanitized {
            command.envs(self.sanitizer_options(&report));
        }
        let mut child = command.spawn().with_context(|| format!("cannot run {}", executable.display()))?;
        let ending = match child.wait_timeout(self.time_limit)? {
            Some(status) => status
                .code()
                .map_or_else(|| NativeEnding::Signalled(status.signal().unwrap_or(0)), NativeEnding::Exited),
            None => {
                child.kill()?;
                child.wait()?;
                NativeEnding::OutOfTime
            }
        };
        let predicted = case.prediction.as_ref().map_or(0, |prediction| prediction.stdout.len() as u64);
        let report = read(&report.with_extension(child.id().to_string()), 0, KEPT_BYTES).unwrap_or_default();
        Ok(NativeRun {
            ending,
            stdout: read(&stdout, 0, predicted + KEPT_BYTES)?,
            stderr: read(&stderr, fs::metadata(&stderr)?.len().saturating_sub(KEPT_BYTES), KEPT_BYTES)?,
            sanitizer_report: String::from_utf8_lossy(&report).into_owned(),
        })
    }

    fn sanitizer_options(&self, report: &Path) -> [(&'static str, String); 3] {
        let common = format!(
            "log_path='{}':symbolize={}:allocator_may_return_null=1",
            report.display(),
            u8::from(self.symbolize)
        );
        let leaks = u8::from(self.setup.checks.contains(BugKind::Leak));
        [
            ("ASAN_OPTIONS", format!("{common}:detect_stack_use_after_return=1:detect_leaks={leaks}")),
            ("UBSAN_OPTIONS", common.clone()),
            ("MSAN_OPTIONS", common),
        ]
    }
}

fn failing_allocations(case: &Case) -> String {
    let paths = case.prediction.iter().map(|prediction| &prediction.path);
    let failing = paths.flat_map(|path| {
        path.inputs.iter().filter_map(|input| match input.source {
            InputSource::AllocationFails(number) if path.record.model.byte(input.offset) & 1 == 1 => {
                Some(number.to_string())
            }
            _ => None,
        })
    });
    failing.collect::<Vec<_>>().join(",")
}

fn read(path: &Path, start: u64, most: u64) -> std::io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
