//! `everypath replay`.

mod build;
mod cases;
mod engine;
mod executables;
mod java;
pub mod launcher;
mod native;
mod tally;
mod threads;
mod verdict;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cases::Tests;
use engine::Engine;
use everypath_outcome::Setup;
use executables::Executables;
use launcher::{Launcher, NativeRun, Plan, Sandbox};
use signal_hook::consts::{SIGINT, SIGTERM};
use tally::{Style, Tally};
use verdict::{Agreement, Verdict};

use crate::{Status, flags, terminal};

/// Build the program natively, run its tests, and say whether each ends as predicted
///
/// The program runs for real, in a scratch folder, and inside bubblewrap where that works. The tests of a network
/// or of firmware, and of a comparison with Java, are repeated in the engine instead. Exit status: 0 no test differs from its prediction, 1 one does, 2 bad usage or input, 3 nothing could be compared.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run, or a .ktest file in one. With --binary, KLEE's serve too
    #[arg(value_name = "DIR|TEST", default_value = "everypath-last")]
    target: PathBuf,
    /// Build with ASan and UBSan, with MSan for `uninitialized` bugs, and with TSan for threads
    #[arg(long)]
    sanitize: bool,
    /// Stop a test after this long
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = flags::duration)]
    max_time: Duration,
    /// Run this executable instead of building one. Tests of cut paths are then run too
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Let tests write to this folder of the host, as a build for gcov must
    #[arg(long, value_name = "DIR")]
    writable: Option<PathBuf>,
    /// Run tests with all your rights. A generated command line can delete your files
    #[arg(long)]
    no_sandbox: bool,
    /// Tests to run at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print the counts, and each test worth a look, as one line of JSON
    #[arg(long)]
    json: bool,
}

struct Replay<'a> {
    arguments: &'a Arguments,
    tests: &'a Tests,
    setup: &'a Setup,
    executables: Executables<'a>,
    plan: Plan,
}

pub fn replay(arguments: &Arguments) -> Result<Status> {
    let tests = Tests::find(&arguments.target)?;
    // Set by a signal or an error. The replay then ends in order, so that the scratch folder is removed.
    let stopped = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stopped))?;
    }
    let tally = Tally::new(match (arguments.json, arguments.target.is_dir()) {
        (true, _) => Style::Json,
        (false, true) => Style::Folder,
        (false, false) => Style::OneTest,
    });
    if let Some(run) = tests.run.as_ref().filter(|run| run.program.has_models() || run.has_java_sides()) {
        let engine = Engine::new(arguments, run)?;
        return run_all(arguments, &tests, tally.in_engine(), &stopped, |index, _| {
            let (file, entry) = &tests.files[index];
            Ok((engine.repeat(file, entry.as_ref())?, Vec::new()))
        });
    }
    let scratch =
        tempfile::tempdir().context("cannot make a scratch folder; set TMPDIR to a writable one")?;
    let scratch = scratch.path().canonicalize().map(|path| (path, scratch))?;
    let no_setup = Setup::default();
    let setup = tests.run.as_ref().map_or(&no_setup, |run| &run.setup);
    let executables = Executables::new(arguments, tests.run.as_ref(), &scratch.0)?;
    let mut plan = Plan::new(setup, &scratch.0, arguments.max_time)?;
    if !arguments.no_sandbox {
        choose_sandbox(arguments, &tests, &executables, &mut plan)?;
    }

    let replay = Replay { arguments, tests: &tests, setup, executables, plan };
    run_all(arguments, &tests, tally, &stopped, |index, launcher| replay.run_one(index, launcher))
}

/// Every replay gets a sandbox if one can be had. Only some may go on without.
fn choose_sandbox(
    arguments: &Arguments,
    tests: &Tests,
    executables: &Executables,
    plan: &mut Plan,
) -> Result<()> {
    let writable = arguments.writable.as_deref().map(writable_folder).transpose()?;
    let visible = [executables.paths(), vec![plan.everypath.clone()]].concat();
    plan.sandbox = Some(Sandbox { visible, writable });
    let Err(error) = plan.start() else { return Ok(()) };
    if plan.has_outside_mounts() || tests.have_symbolic_environment() {
        bail!(
            "these tests choose the program's arguments or files, so they replay only in a sandbox, and \
             bubblewrap does not work here: {error:#}\n\
             Install bubblewrap and allow user namespaces, or pass --no-sandbox on a machine that you can afford \
             to lose"
        );
    }
    plan.sandbox = None;
    Ok(())
}

fn writable_folder(given: &Path) -> Result<PathBuf> {
    match given.canonicalize() {
        Ok(path) if ["/", "/tmp"].iter().any(|shared| path == Path::new(shared)) => {
            bail!("--writable {} would undo the sandbox; name a folder inside it", given.display())
        }
        Ok(path) if path.is_dir() => Ok(path),
        _ => bail!("--writable {} is not a folder", given.display()),
    }
}

/// Tests run in parallel, and are reported in order. Each job keeps a launcher of its own.
fn run_all(
    arguments: &Arguments,
    tests: &Tests,
    mut tally: Tally,
    stopped: &AtomicBool,
    run_one: impl Fn(usize, &mut Option<Launcher>) -> Result<(Verdict, Vec<NativeRun>)> + Sync,
) -> Result<Status> {
    let (next, count, run_one) = (&AtomicUsize::new(0), tests.files.len(), &run_one);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| -> Result<()> {
        for _ in 0..arguments.jobs.map_or_else(crate::all_cores, usize::from).min(count) {
            let sender = sender.clone();
            scope.spawn(move || {
                let mut launcher = None;
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in indices.take_while(|&index| index < count && !stopped.load(Ordering::Relaxed)) {
                    let result = run_one(index, &mut launcher);
                    stopped.fetch_or(result.is_err(), Ordering::Relaxed);
                    sender.send((index, result)).ok();
                }
            });
        }
        drop(sender);
        let (mut finished, mut due) = (BTreeMap::new(), 0);
        for (index, result) in receiver {
            finished.insert(index, result?);
            while let Some((verdict, runs)) = finished.remove(&due) {
                tally.add(&tests.files[due].0, &verdict, &runs);
                due += 1;
            }
        }
        Ok(())
    })?;
    let was_interrupted = stopped.load(Ordering::Relaxed);
    if was_interrupted {
        terminal::warning("the replay was interrupted");
    }
    tally.print_totals();
    Ok(if was_interrupted && tally.status() == Status::Clean { Status::Undecided } else { tally.status() })
}

impl Replay<'_> {
    fn run_one(&self, index: usize, launcher: &mut Option<Launcher>) -> Result<(Verdict, Vec<NativeRun>)> {
        let not_run = |agreement, reason: String| Ok((Verdict { agreement, reason }, Vec::new()));
        let is_folder = self.arguments.target.is_dir();
        let runs_everything = self.arguments.binary.is_some() || !is_folder;
        // Such a path goes on to do what the engine never saw, and may never end.
        if self.tests.is_open(index) && !runs_everything {
            return not_run(Agreement::NoPrediction, "its path was cut".into());
        }
        let case = self.tests.load(index)?;
        if !case.invocation.failing_calls.is_empty() {
            let calls = case.invocation.failing_calls.join(" and ");
            return not_run(
                Agreement::Skipped,
                format!("it needs {calls} to fail, which a replay cannot bring about"),
            );
        }
        if self.arguments.binary.is_some() && case.schedule.is_some() {
            return not_run(
                Agreement::Skipped,
                "its threads follow their schedule only without --binary".into(),
            );
        }
        let mut runs = Vec::new();
        for executable in self.executables.for_case(&case)? {
            let launcher = match launcher {
                Some(launcher) => launcher,
                None => launcher.insert(self.plan.start()?),
            };
            match launcher.run(&self.plan, &native::job(self.arguments, self.setup, &executable, &case))? {
                Ok(run) => runs.push(run),
                Err(error) => bail!(
                    "cannot run {} on {}: {error}",
                    executable.display(),
                    self.tests.files[index].0.display()
                ),
            }
        }
        if case.schedule.is_some()
            && case.prediction.is_none()
            && let Some(reason) = verdict::mismatch(&runs[0]).filter(|reason| reason.starts_with("step "))
        {
            let file = threads::schedule_file(&self.tests.files[index].0);
            bail!("{} does not fit the program: {reason}", file.display());
        }
        let verdict = verdict::judge(self.arguments, self.tests.run.as_ref(), &case, &runs);
        if is_folder {
            // Results wait in memory behind a slow test.
            runs.iter_mut().for_each(|run| (run.stdout, run.stderr) = Default::default());
        }
        Ok((verdict, runs))
    }
}
