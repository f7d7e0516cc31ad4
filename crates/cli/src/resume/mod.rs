//! `everypath resume`.

mod gathering;
mod stopped_run;
mod test_files;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use everypath_artifacts::wording::{counted, file_and_line, grouped, printable};
use everypath_artifacts::{PathTotals, Summary, file_names};

pub use self::gathering::{copy_program, gather};
pub use self::stopped_run::{Access, StoppedRun};
use crate::run::{self, Finished, OutFolder, Stage, SummaryFile};
use crate::{Status, flags, terminal};

/// Go on with a run that was stopped or killed, or explore a part that `split` made
///
/// The limits count anew. The run keeps all its other flags.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of the run
    #[arg(value_name = "DIR", default_value = "everypath-last")]
    folder: PathBuf,
    /// Stop after this long, such as 30s, 5min or 1h [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    max_time: Option<Duration>,
    /// Give up on one solver query after this long [default: as for `run`, unless the run named a time]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    max_solver_time: Option<Duration>,
    /// Use at most this much memory, such as 512M or 2G [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = flags::bytes)]
    max_memory: Option<u64>,
    /// Stop when this many more paths have ended
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_paths: Option<u64>,
    /// Stop when this many more instructions have run, on all paths together
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_instructions: Option<u64>,
    /// Worker threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[arg(long, hide = true, value_parser = flags::duration)]
    checkpoint_interval: Option<Duration>,
    #[command(flatten)]
    cluster: crate::cluster::Flags,
}

pub fn resume(arguments: &Arguments) -> Result<Status> {
    let started = Instant::now();
    let (mut stopped, folder) = StoppedRun::open(&arguments.folder, Access::Write)?;
    let flags = arguments.applied_to(stopped.flags.clone());
    if let Some(summary) = stopped.final_summary() {
        terminal::remark(&format!("note: nothing is left to explore in {}", folder.path().display()));
        print_results(&summary, &folder);
        return Ok(flags.acceptance.judge(&summary, run::status(&summary)));
    }
    ensure!(
        !stopped.has_merged(),
        "{} cannot go on, since its paths merge and no checkpoint can hold them; start a new run",
        folder.path().display()
    );
    stopped.warn_of_edited_sources();
    let checkpoint = stopped.checkpoint.take();
    let run =
        stopped.load(checkpoint.as_ref().map(|checkpoint| &checkpoint.state), &flags, folder, started)?;
    flags.cluster.check(&run.settings)?;
    let audience = stopped.audience()?;
    run::stop_on_signals(&run.settings)?;
    terminal::remark(&match &checkpoint {
        None => "note: the run has no checkpoint, so it starts again".into(),
        Some(checkpoint) => {
            let PathTotals { completed, failed, .. } = checkpoint.state.counts.paths;
            let waiting = grouped(checkpoint.waiting.len() as u64);
            format!("resuming after {}, with {waiting} waiting", counted(completed + failed, "path"))
        }
    });
    let last_test = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.state.findings.last_test);
    let (summary_file, assumes) = (rewind(&stopped, &run.folder, last_test)?, stopped.plan.assumes.clone());
    let is_from_start = checkpoint.is_none();
    let (stage, rest) = Stage::after(checkpoint.unwrap_or_default(), run, &flags, &audience)?;
    let finished = if is_from_start || !rest.waiting.is_empty() {
        stage.explore((!is_from_start).then_some(rest), summary_file, assumes)?
    } else {
        stage.stand_still(rest, summary_file, assumes)
    };
    conclude(finished, &flags)
}

impl Arguments {
    fn applied_to(&self, mut flags: run::Arguments) -> run::Arguments {
        flags.max_time = self.max_time;
        flags.max_solver_time = self.max_solver_time.or(flags.max_solver_time);
        flags.max_memory = self.max_memory;
        flags.max_paths = self.max_paths;
        flags.max_instructions = self.max_instructions;
        flags.jobs = self.jobs;
        flags.checkpoint_interval = self.checkpoint_interval;
        flags.cluster = self.cluster.clone();
        flags
    }
}

/// Drops what came after the checkpoint, apart from the log's tail. Doing it again is harmless, and so is a kill.
fn rewind(stopped: &StoppedRun, folder: &OutFolder, last_test: u64) -> Result<SummaryFile> {
    use file_names::{ACTIVITY, INSTRUCTION_COUNTS, NEW_CHECKPOINT, PAGE, SUMMARY};
    // The summary goes first: without its checkpoints, a finished one would say that nothing is left.
    for name in [SUMMARY, ACTIVITY, INSTRUCTION_COUNTS, PAGE, NEW_CHECKPOINT].iter().chain(&stopped.unusable)
    {
        folder.remove(name)?;
    }
    for file in test_files::list(folder.path())?.iter().filter(|file| file.test > last_test) {
        folder.remove(&file.name())?;
    }
    if stopped.has_corpus() && !folder.path().join(file_names::CORPUS).exists() {
        folder.make_folder(file_names::CORPUS)?;
    }
    folder.reserve_summary()
}

pub fn conclude(finished: Finished, flags: &run::Arguments) -> Result<Status> {
    let Finished { run, summary, summary_written, .. } = finished;
    print_results(&summary, &run.folder);
    summary_written.map(|()| flags.acceptance.judge(&summary, run::status(&summary)))
}

/// The reports of earlier bugs went to another terminal.
fn print_results(summary: &Summary, folder: &OutFolder) {
    for bug in &summary.bugs {
        let (kind, message) = (printable(&bug.kind), printable(&bug.message));
        terminal::print(&format!("{kind} at {}: {message}", file_and_line(&bug.file, bug.line)));
        if let Some(test) = &bug.test {
            terminal::print(&format!("  {}", terminal::command("show", &folder.path().join(test))));
        }
    }
    run::print_summary(summary, folder.path());
}
