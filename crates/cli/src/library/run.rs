//! An exploration on other threads, seen as an iterator.

use std::collections::HashSet;
use std::fmt;
use std::iter::{self, FusedIterator};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use everypath_explore::{Observer, Progress, Settings, Totals};
use everypath_outcome::PathResult;

use crate::{Bug, Error, ErrorKind, Path, Program, Summary};

/// How far the workers may get ahead of the caller, in batches of paths.
const MOST_WAITING_BATCHES: usize = 16;

/// An exploration in progress, and an iterator over its paths in the order in which they end.
///
/// The workers stay only a little ahead of the iterator. Dropping the run stops them, and waits until they have.
///
/// # Panics
///
/// If everypath meets a fault of its own, the panic goes on in the thread that reads the run. So a run that broke
/// never gives a summary.
#[must_use = "dropping a run stops it"]
pub struct Run {
    program: Program,
    interrupt: Arc<AtomicBool>,
    engine: Option<(Receiver<Vec<PathResult>>, JoinHandle<Totals>)>,
    totals: Option<Totals>,
    batch: std::vec::IntoIter<PathResult>,
    /// Columns are left out: the accesses of one line are one bug to the reader.
    known_bugs: HashSet<(&'static str, String, u32)>,
    bugs: Vec<Bug>,
    bugs_given: usize,
}

impl Run {
    /// Goes on with the run, and gives each bug once: a kind on a line, from the first path that met it. The paths
    /// that this passes over do not come again.
    pub fn bugs(&mut self) -> impl Iterator<Item = Bug> {
        iter::from_fn(move || {
            while self.bugs_given == self.bugs.len() {
                self.next()?;
            }
            self.bugs_given += 1;
            Some(self.bugs[self.bugs_given - 1].clone())
        })
    }

    /// Lets the run go on to its end, or to a limit.
    pub fn finish(mut self) -> Summary {
        self.by_ref().for_each(drop);
        let totals = self.totals.take().expect("everypath had a fault of its own earlier in this run");
        Summary::new(&self.program, totals, std::mem::take(&mut self.bugs))
    }

    /// Stops the run now. Whatever it had not explored is cut as `interrupted`.
    pub fn stop(self) -> Summary {
        self.interrupt.store(true, Ordering::Relaxed);
        self.finish()
    }

    pub(crate) fn start(program: Program, settings: Settings) -> Result<Self, Error> {
        let (sender, receiver) = mpsc::sync_channel(MOST_WAITING_BATCHES);
        let (loaded, interrupt) = (Arc::clone(&program.0), Arc::clone(&settings.solver.interrupt));
        let explore =
            move || everypath_explore::explore(&loaded.code, &loaded.setup, &settings, &Forwarder(sender));
        let thread = thread::Builder::new().name("everypath".into()).spawn(explore).map_err(|reason| {
            Error::new(ErrorKind::System, format!("cannot start a thread for the run: {reason}"))
        })?;
        Ok(Self {
            program,
            interrupt,
            engine: Some((receiver, thread)),
            totals: None,
            batch: Vec::new().into_iter(),
            known_bugs: HashSet::new(),
            bugs: Vec::new(),
            bugs_given: 0,
        })
    }

    fn next_result(&mut self) -> Option<PathResult> {
        while self.batch.len() == 0 {
            let Ok(batch) = self.engine.as_ref()?.0.recv() else {
                let (_, thread) = self.engine.take()?;
                self.totals = Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                return None;
            };
            self.batch = batch.into_iter();
        }
        self.batch.next()
    }
}

impl Iterator for Run {
    type Item = Path;

    fn next(&mut self) -> Option<Path> {
        let result = self.next_result()?;
        let path = Path::new(&self.program, result);
        for bug in path.bugs() {
            if self.known_bugs.insert((bug.kind(), bug.location().file().into(), bug.location().line())) {
                self.bugs.push(bug.clone());
            }
        }
        Some(path)
    }
}

impl FusedIterator for Run {}

impl Drop for Run {
    fn drop(&mut self) {
        self.interrupt.store(true, Ordering::Relaxed);
        if let Some((receiver, thread)) = self.engine.take() {
            drop(receiver);
            // Nobody will see a verdict of this run, so a fault in it can mislead nobody.
            thread.join().ok();
        }
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Run").field("bugs", &self.bugs).finish_non_exhaustive()
    }
}

struct Forwarder(SyncSender<Vec<PathResult>>);

impl Observer for Forwarder {
    fn paths_ended(&self, paths: &[PathResult]) {
        // It fails only when the run has been dropped.
        self.0.send(paths.to_vec()).ok();
    }

    fn progress(&self, _: &Progress) {}
}
