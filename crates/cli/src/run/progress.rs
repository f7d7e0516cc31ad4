//! Signs of life during a run.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use everypath_artifacts::wording::{counted, grouped};
use everypath_explore::{Observer, Progress};
use everypath_outcome::PathResult;

use crate::terminal;

const SECONDS_BETWEEN_PLAIN_LINES: u64 = 10;

pub struct ProgressDisplay {
    started: Instant,
    is_live: bool,
    plain_lines: AtomicU64,
}

impl ProgressDisplay {
    pub fn new(started: Instant) -> Self {
        Self { started, is_live: terminal::has_status_line(), plain_lines: AtomicU64::new(0) }
    }

    pub fn show(&self, progress: &Progress, bugs: u64) {
        let seconds = self.started.elapsed().as_secs();
        let line = || {
            format!(
                "{seconds} s: {}, {} waiting, {} cut, {}, {}% covered",
                counted(progress.paths.completed + progress.paths.failed, "path"),
                grouped(progress.waiting),
                grouped(progress.paths.cut),
                counted(bugs, "bug"),
                percent(progress.covered_instructions, progress.coverable_instructions),
            )
        };
        let due = seconds / SECONDS_BETWEEN_PLAIN_LINES;
        if self.is_live {
            terminal::status_line(&line());
        } else if self.plain_lines.fetch_max(due, Ordering::Relaxed) < due {
            terminal::remark(&line());
        }
    }
}

impl Observer for ProgressDisplay {
    fn paths_ended(&self, _: &[PathResult]) {}

    fn progress(&self, progress: &Progress) {
        self.show(progress, 0);
    }
}

/// Rounded down, so that 100 means all.
pub fn percent(part: u64, whole: u64) -> u64 {
    (100 * part).checked_div(whole).unwrap_or(0)
}
