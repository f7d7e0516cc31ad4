//! Finds the paths with the most constraints. A search that bounds what it skips races one that lists every path.

mod bound;
mod descent;
mod leaders;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use everypath_ir::Program;
use everypath_machine::Image;
use everypath_outcome::{Cut, CutReason, PathResult, Setup};

use self::leaders::Leaders;
use crate::{Merging, Search, Settings, Totals, explore_from};

pub struct Deepest {
    /// The deepest first.
    pub paths: Vec<PathResult>,
    /// A path for each bug that was met on the way.
    pub failed: Vec<PathResult>,
    /// Whether no other path is deeper than any of these.
    pub is_proved: bool,
    /// No path has more constraints.
    pub bound: Option<u32>,
    /// Of listing the paths, as far as that got.
    pub totals: Totals,
}

pub fn deepest(program: &Program, setup: &Setup, settings: &Settings, count: usize) -> Deepest {
    let (image, is_over) = (Image::new(program, setup), Arc::new(AtomicBool::new(false)));
    let mut settings = Settings { merging: Merging::Never, ..settings.clone() };
    settings.cancelled_by.push(is_over.clone());
    let (listed, guided) = (Leaders::new(count), Leaders::new(count));
    let (mut totals, left) = thread::scope(|scope| {
        let descent = scope.spawn(|| {
            // These limits are about listing paths, and nothing may go past them.
            let has_limit =
                settings.max_depth.is_some() || settings.max_paths.or(settings.max_instructions).is_some();
            let left = (!has_limit).then(|| descent::descend(&image, setup, &settings, &guided)).flatten();
            is_over.fetch_or(left.is_some_and(|left| !guided.would_take(left)), Relaxed);
            left
        });
        // Depth first decides each branch where it meets it, so its counts are exact.
        let listing =
            Settings { search: Search::DepthFirst, jobs: settings.jobs.max(2) - 1, ..settings.own_copy() };
        let totals = explore_from(&image, image.start_from(&[]), &listing, &listed);
        is_over.fetch_or(totals.cuts.is_empty(), Relaxed);
        (totals, descent.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let is_bounded = left.is_some_and(|left| !guided.would_take(left));
    if is_bounded && totals.stopped_by == Some(CutReason::Interrupted) {
        totals.stopped_by = None;
        let renamed = |(cut, count): (Cut, u64)| match cut.reason {
            CutReason::Interrupted => (Cut { reason: CutReason::NotDeeper, ..cut }, count),
            _ => (cut, count),
        };
        totals.cuts = std::mem::take(&mut totals.cuts).into_iter().map(renamed).collect();
    }
    let failed = listed.take_failed();
    let (listed, guided, is_listed) = (listed.into_paths(), guided.into_paths(), totals.cuts.is_empty());
    let most = |paths: &[PathResult]| paths.first().map(|path| path.constraints);
    let paths = if is_listed || !is_bounded && most(&listed) > most(&guided) { listed } else { guided };
    let bound = if is_listed { most(&paths) } else { left.map(|left| left.max(most(&paths).unwrap_or(0))) };
    Deepest { is_proved: is_listed || is_bounded, bound, paths, failed, totals }
}
