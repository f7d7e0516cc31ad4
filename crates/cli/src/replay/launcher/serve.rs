//! The launcher's own process. In a sandbox it is process 1, which no test can signal.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use wait_timeout::ChildExt;

use super::files;
use super::protocol::{Job, NativeEnding, NativeRun, Reply, Session, receive, send};

/// How much is kept of standard error, and of a sanitizer's report.
const KEPT_BYTES: usize = 64 << 10;
/// A program that writes without end must not fill the disk.
const LARGEST_FILE: u64 = 1 << 30;
/// TSan is to leave the status alone, and to say nothing of what only might go wrong.
const ONLY_RACES: &str = "exitcode=0:atexit_sleep_ms=0:detect_deadlocks=0:report_thread_leaks=0";

/// Runs jobs until its input ends.
pub fn serve() -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let session: Session = receive(&mut input)?;
    prepare_process(&session)?;
    let top = Path::new(OsStr::from_bytes(&session.top));
    let untouched = fingerprint(top)?;
    let free_name = |name: &str| {
        let mut name = OsString::from(name);
        while untouched.0.contains(&name) {
            name.push("_");
        }
        top.join(name)
    };
    let launcher =
        Launcher { session: &session, working: free_name(super::WORKING), own: free_name(".replay") };
    send(&mut output, &())?;
    while let Ok(job) = receive::<Job>(&mut input) {
        let run = launcher.run(&job).map_err(|error| error.to_string());
        let removed = files::remove_all(&launcher.working).and(files::remove_all(&launcher.own));
        let is_clean = removed.is_ok() && fingerprint(top).is_ok_and(|now| now == untouched);
        send(&mut output, &Reply { run, is_clean })?;
    }
    Ok(())
}

/// Tests inherit the limits and the mask.
fn prepare_process(session: &Session) -> io::Result<()> {
    // Otherwise a test could reach this process's pipes through /proc.
    #[cfg(target_os = "linux")]
    process::set_dumpable_behavior(process::DumpableBehavior::NotDumpable)?;
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    for (resource, wanted) in
        [(Resource::Core, 0), (Resource::Fsize, LARGEST_FILE), (Resource::Stack, session.stack_bytes)]
    {
        let maximum = process::getrlimit(resource).maximum;
        process::setrlimit(
            resource,
            Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum },
        )?;
    }
    Ok(())
}

/// The names in a folder, and its mode.
fn fingerprint(folder: &Path) -> io::Result<(BTreeSet<OsString>, u32)> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    Ok((names.collect::<io::Result<_>>()?, fs::metadata(folder)?.mode()))
}

struct Launcher<'a> {
    session: &'a Session,
    /// The program's current folder.
    working: PathBuf,
    /// For files that are none of the program's business.
    own: PathBuf,
}

impl Launcher<'_> {
    fn run(&self, job: &Job) -> io::Result<NativeRun> {
        fs::create_dir(&self.working)?;
        fs::create_dir(&self.own)?;
        files::create_all(&self.working, job.files.iter().chain(&self.session.mounts))?;
        let mut child = self.command(job)?.spawn()?;
        let deadline = Instant::now() + self.session.time_limit;
        let watched = watch(&mut child, deadline, job.most_output);
        end_all_processes(&mut child)?;
        let mut run = watched?;
        if job.sanitizer_options.is_some() {
            run.sanitizer_report = self.sanitizer_reports();
        }
        Ok(run)
    }

    fn command(&self, job: &Job) -> io::Result<Command> {
        let text = |bytes: &Vec<u8>| OsStr::from_bytes(bytes).to_owned();
        let mut command = Command::new(text(&job.executable));
        let mut arguments = job.arguments.iter().map(text);
        command.arg0(arguments.next().unwrap_or_default()).args(arguments);
        command.env_clear().envs(job.variables.iter().map(|(name, value)| (text(name), text(value))));
        if let Some(test) = &job.test {
            let file = self.own.join("test.ktest");
            fs::write(&file, test)?;
            command.env("KTEST_FILE", file);
        }
        if let Some(schedule) = &job.schedule {
            let file = self.own.join("schedule");
            fs::write(&file, schedule)?;
            command.env("EVERYPATH_SCHEDULE", file);
        }
        if let Some((common, address, leak)) = &job.sanitizer_options {
            let common = format!("log_path='{}':{common}", self.own.join("report").display());
            command.env("ASAN_OPTIONS", format!("{common}:{address}")).env("LSAN_OPTIONS", leak);
            command.env("UBSAN_OPTIONS", &common).env("MSAN_OPTIONS", &common);
            if job.schedule.is_some() {
                command.env("TSAN_OPTIONS", format!("{common}:{ONLY_RACES}"));
            }
        }
        let stdin = self.own.join("stdin");
        files::create_file(&stdin, &job.stdin, 0o644)?;
        command.stdin(File::open(stdin)?).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.current_dir(&self.working).process_group(0);
        Ok(command)
    }

    /// Each process of the program writes its own.
    fn sanitizer_reports(&self) -> String {
        let mut reports = Vec::new();
        for entry in fs::read_dir(&self.own).into_iter().flatten().flatten() {
            if entry.file_name().as_bytes().starts_with(b"report.")
                && entry.file_type().is_ok_and(|kind| kind.is_file())
            {
                let room = (KEPT_BYTES - reports.len()) as u64;
                File::open(entry.path()).and_then(|file| file.take(room).read_to_end(&mut reports)).ok();
            }
        }
        String::from_utf8_lossy(&reports).into_owned()
    }
}

/// Collects the output until every process has closed it, and waits for the first process.
fn watch(child: &mut Child, deadline: Instant, most_output: usize) -> io::Result<NativeRun> {
    let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut open: Vec<_> = pipes.into_iter().flatten().enumerate().collect();
    let (mut kept, mut counts, mut buffer) = ([Vec::new(), Vec::new()], [0, 0], [0; KEPT_BYTES]);
    let time_left = || deadline.saturating_duration_since(Instant::now());
    let is_endless =
        |counts: &[usize; 2]| counts[0] > most_output || counts[1] > super::MOST_UNPREDICTED_OUTPUT;
    while !open.is_empty() && !time_left().is_zero() && !is_endless(&counts) {
        let mut polled: Vec<_> = open.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        let timeout = time_left().try_into().map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
        let Some(ready) = polled.iter().position(|pipe| !pipe.revents().is_empty()) else { continue };
        let (stream, pipe) = &open[ready];
        let count = rustix::io::retry_on_intr(|| rustix::io::read(pipe, &mut buffer))?;
        kept[*stream].extend(&buffer[..count]);
        counts[*stream] += count;
        kept[1].drain(..kept[1].len().saturating_sub(KEPT_BYTES));
        if count == 0 {
            open.remove(ready);
        }
    }
    let ending = match is_endless(&counts) {
        true => NativeEnding::EndlessOutput,
        false => child.wait_timeout(time_left())?.map_or(NativeEnding::OutOfTime, |status| {
            status.code().map_or(NativeEnding::Signalled(status.signal().unwrap_or(0)), NativeEnding::Exited)
        }),
    };
    let [stdout, stderr] = kept;
    Ok(NativeRun { ending, stdout, stderr, sanitizer_report: String::new() })
}

fn end_all_processes(child: &mut Child) -> io::Result<()> {
    // For process 1 of a sandbox, group 1 stands for every other process in it.
    let group = if process::getpid().is_init() { Pid::INIT } else { Pid::from_child(child) };
    process::kill_process_group(group, Signal::KILL).ok();
    child.kill()?;
    child.wait()?;
    while rustix::io::retry_on_intr(|| process::wait(WaitOptions::empty())).is_ok() {}
    Ok(())
}
