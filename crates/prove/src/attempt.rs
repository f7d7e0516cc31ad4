//! One try at a proof. Merging is quicker on some programs and listing paths on others, so the two can race.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use everypath_explore::{Observer, Progress, Settings, Totals, explore_from};
use everypath_machine::{Image, Proving, State};
use everypath_outcome::PathResult;

/// Most proofs are over by then, and give the same counterexample each time.
const HEAD_START: Duration = Duration::from_millis(300);
/// How long paths are still listed, at the least, once merging has failed to decide.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Merge,
    Race,
}

pub struct Attempt {
    pub totals: Totals,
    /// It has failed in a run of the real code.
    pub counterexample: Option<PathResult>,
}

/// Stops a run at its first bug.
struct FirstBug<'a> {
    found: OnceLock<PathResult>,
    interrupt: &'a AtomicBool,
    watcher: Option<&'a dyn Observer>,
}

impl Attempt {
    pub fn is_decisive(&self) -> bool {
        self.counterexample.is_some() || self.totals.cuts.is_empty()
    }
}

pub fn race(image: &Image, proving: Proving, settings: &Settings, watcher: &dyn Observer) -> Attempt {
    let (started, is_over) = (Instant::now(), Arc::new(AtomicBool::new(false)));
    let mut settings = settings.clone();
    settings.cancelled_by.push(is_over.clone());
    let (settings, is_over) = (&settings, &is_over);
    let (merging, merging_ended) = mpsc::channel::<()>();
    let (listing, listing_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let listed = scope.spawn(move || {
            let _listing = listing;
            let _ = merging_ended.recv_timeout(if settings.jobs > 1 {
                HEAD_START
            } else {
                time_to_merge(settings)
            });
            let settings = Settings { jobs: settings.jobs.saturating_sub(1).max(1), ..settings.clone() };
            let attempt =
                (!is_over.load(Relaxed)).then(|| run(image, image.start_from(&[]), settings, None))?;
            attempt.is_decisive().then(|| is_over.store(true, Relaxed)).map(|()| attempt)
        });
        let merged = merge(image, start(image), proving, settings, Some(watcher));
        is_over.fetch_or(merged.is_decisive(), Relaxed);
        drop(merging);
        let _ = listing_ended.recv_timeout(GRACE.max(started.elapsed()));
        is_over.store(true, Relaxed);
        let listed = listed.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        listed.filter(|_| !merged.is_decisive()).unwrap_or(merged)
    })
}

fn time_to_merge(settings: &Settings) -> Duration {
    settings.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()) / 2)
}

pub fn start(image: &Image) -> State {
    let mut first = image.start_from(&[]);
    first.merge_from_here();
    first
}

pub fn merge(
    image: &Image,
    first: State,
    proving: Proving,
    settings: &Settings,
    watcher: Option<&dyn Observer>,
) -> Attempt {
    run(image, first, Settings { proving: Some(Arc::new(proving)), jobs: 1, ..settings.clone() }, watcher)
}

fn run(image: &Image, first: State, settings: Settings, watcher: Option<&dyn Observer>) -> Attempt {
    let settings = settings.own_copy();
    let observer = FirstBug { found: OnceLock::new(), interrupt: &settings.solver.interrupt, watcher };
    let totals = explore_from(image, first, &settings, &observer);
    Attempt { totals, counterexample: observer.found.into_inner() }
}

impl Observer for FirstBug<'_> {
    fn paths_ended(&self, paths: &[PathResult]) {
        if let Some(failed) = paths.iter().find(|path| !path.bugs.is_empty()) {
            self.found.get_or_init(|| failed.clone());
            self.interrupt.store(true, Relaxed);
        }
    }

    fn progress(&self, progress: &Progress) {
        self.watcher.iter().for_each(|watcher| watcher.progress(progress));
    }
}
