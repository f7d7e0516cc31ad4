//! The deepest paths so far.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use everypath_outcome::{Bug, PathResult};

use crate::{Observer, Progress};

pub struct Leaders {
    count: usize,
    paths: Mutex<Vec<PathResult>>,
    failed: Mutex<Vec<PathResult>>,
    /// The fewest constraints with which a path gets in.
    threshold: AtomicU32,
}

impl Leaders {
    pub fn new(count: usize) -> Self {
        Self { count, paths: Mutex::default(), failed: Mutex::default(), threshold: AtomicU32::new(0) }
    }

    pub fn would_take(&self, constraints: u32) -> bool {
        constraints >= self.threshold.load(Relaxed)
    }

    /// The first path of each bug.
    pub fn take_failed(&self) -> Vec<PathResult> {
        std::mem::take(&mut self.failed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The deepest first.
    pub fn into_paths(self) -> Vec<PathResult> {
        self.paths.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Leaders {
    fn paths_ended(&self, ended: &[PathResult]) {
        for path in ended.iter().filter(|path| !path.bugs.is_empty()) {
            let mut failed = self.failed.lock().unwrap_or_else(PoisonError::into_inner);
            let is_known = |bug: &Bug| {
                failed
                    .iter()
                    .flat_map(|path| &path.bugs)
                    .any(|old| (old.kind, old.position) == (bug.kind, bug.position))
            };
            if !path.bugs.iter().all(is_known) {
                failed.push(path.clone());
            }
        }
        for path in ended.iter().filter(|path| self.would_take(path.constraints)) {
            let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
            let place = paths.partition_point(|earlier| earlier.constraints >= path.constraints);
            paths.insert(place, path.clone());
            paths.truncate(self.count);
            if let Some(last) = paths.get(self.count - 1) {
                self.threshold.store(last.constraints + 1, Relaxed);
            }
        }
    }

    fn progress(&self, _: &Progress) {}
}
