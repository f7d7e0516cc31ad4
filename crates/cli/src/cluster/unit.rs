//! Runs one unit of work, on a worker of the cluster. `engine.py` starts it.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use everypath_artifacts::bookmarks;
use everypath_explore::{Observer, PathCounts, Progress, Rest, Totals, explore_rest};
use everypath_llvm::Bitcode;
use everypath_outcome::PathResult;

use super::wire::{self, Job, PathWriter, Report, Unit};
use crate::Status;

pub const VERB: &str = "cluster-unit";

const READY: &[u8] = b"R";

/// A unit lasts at least this many times as long as it takes to load the program and rebuild a path.
const LEAST_STARTS: u32 = 4;

/// A unit ends early once its paths take this much.
const MOST_BYTES_OF_PATHS: usize = 32 << 20;

/// Enough to end an external solver.
const TIME_TO_LEAVE: Duration = Duration::from_secs(1);

/// Reads a job and a unit, and writes a report. With an empty job, it only compares the builds.
pub fn serve(wanted_build: &OsStr, memory: &OsStr) -> Result<()> {
    let started = Instant::now();
    let build = wire::build()?;
    ensure!(
        *wanted_build == *build,
        "it has everypath {build}, and this is {}; copy this binary there",
        wanted_build.display()
    );
    let job = read_part()?;
    if job.is_empty() {
        return Ok(());
    }
    let (mut job, unit): (Job, Unit) = (postcard::from_bytes(&job)?, postcard::from_bytes(&read_part()?)?);
    let memory = memory.to_str().and_then(|text| text.parse().ok()).filter(|&bytes| bytes > 0);
    let settings = job.settings(&unit, memory);
    end_with_the_worker(Arc::clone(&settings.solver.interrupt));

    let bitcode = Bitcode {
        user: std::mem::take(&mut job.user_bitcode),
        runtime: job.runtime_bitcode.take(),
        classes: std::mem::take(&mut job.classes),
    };
    let program = crate::front_end::reload(&bitcode, &job.entry).context("it cannot load the program")?;
    ensure!(
        wire::shape(&program) == job.shape,
        "its libLLVM reads the program in another way; install the same version of LLVM there"
    );
    let mut output = io::stdout().lock();
    output.write_all(READY).and_then(|()| output.flush())?;
    let loading_time = started.elapsed();

    let rest =
        Rest { waiting: bookmarks::decode(&unit.bookmarks)?, claimed_blocks: unit.claimed_blocks.clone() };
    let collector = Collector {
        unit: &unit,
        started,
        interrupt: &settings.solver.interrupt,
        collected: Mutex::default(),
    };
    let totals = explore_rest(&program, &job.setup, &settings, &collector, rest);
    let mut collected = collector.collected();
    let (totals, rest) = collected.stopped_at.take().unwrap_or((totals, Rest::default()));
    let report = Report {
        is_stuck: !rest.waiting.is_empty() && !collected.is_time_up && !shows_work(&totals.progress),
        totals,
        bookmarks: bookmarks::encode(&rest.waiting),
        loading_time,
        time: started.elapsed(),
    };
    output.write_all(&report.encode(&collected.paths))?;
    Ok(output.flush()?)
}

fn read_part() -> Result<Vec<u8>> {
    let (mut length, mut part) = ([0; 8], Vec::new());
    io::stdin().read_exact(&mut length).context("the unit is missing")?;
    io::stdin().take(u64::from_le_bytes(length)).read_to_end(&mut part)?;
    Ok(part)
}

/// Standard input closes when the worker dies, or nobody wants the result any more.
fn end_with_the_worker(interrupt: Arc<AtomicBool>) {
    thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        interrupt.store(true, Relaxed);
        thread::sleep(TIME_TO_LEAVE);
        crate::exit(Status::Fault)
    });
}

struct Collector<'a> {
    unit: &'a Unit,
    started: Instant,
    interrupt: &'a AtomicBool,
    collected: Mutex<Collected>,
}

#[derive(Default)]
struct Collected {
    paths: PathWriter,
    /// How long it took until the unit did something new.
    time_to_start: Option<Duration>,
    is_time_up: bool,
    stopped_at: Option<(Totals, Rest)>,
}

impl Collector<'_> {
    fn collected(&self) -> MutexGuard<'_, Collected> {
        self.collected.lock().expect("a panic ends the process")
    }
}

impl Observer for Collector<'_> {
    fn paths_ended(&self, paths: &[PathResult]) {
        let mut collected = self.collected();
        if collected.stopped_at.is_some() {
            return;
        }
        collected.time_to_start.get_or_insert_with(|| self.started.elapsed());
        paths.iter().for_each(|path| collected.paths.add(path));
        if collected.paths.bytes.len() > MOST_BYTES_OF_PATHS {
            self.interrupt.store(true, Relaxed);
        }
    }

    fn progress(&self, progress: &Progress) {
        let (mut collected, elapsed) = (self.collected(), self.started.elapsed());
        if shows_work(progress) {
            collected.time_to_start.get_or_insert(elapsed);
        }
        let time_box = collected.time_to_start.map(|start| self.unit.time_box.max(start * LEAST_STARTS));
        if time_box.into_iter().chain(self.unit.time_left).any(|limit| elapsed >= limit) {
            collected.is_time_up = true;
            self.interrupt.store(true, Relaxed);
        }
    }

    fn checkpoint(&self, totals: Totals, rest: Rest, is_last: bool) {
        if is_last {
            self.collected().stopped_at = Some((totals, rest));
        }
    }
}

/// Rebuilding counts for nothing here.
fn shows_work(progress: &Progress) -> bool {
    progress.instructions > 0 || progress.paths != PathCounts::default()
}
