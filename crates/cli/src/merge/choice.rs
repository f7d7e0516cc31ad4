//! Picks those of the given folders that hold each part once.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use everypath_artifacts::checkpoint::Share;

use crate::resume::StoppedRun;
use crate::terminal;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// Its place among the inputs.
    input: usize,
    run: &'a StoppedRun,
    share: &'a Share,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    is_finished: bool,
    paths: u64,
}

/// Returns at least one place in `inputs`, in an order that does not depend on theirs.
pub fn choose(inputs: &[StoppedRun]) -> Result<Vec<usize>> {
    let candidates = candidates(inputs)?;
    let mut chosen = furthest(&candidates)?;
    for left_out in candidates.iter().filter(|one| chosen.iter().all(|other| other.input != one.input)) {
        if let Some(other) = chosen.iter().find(|other| other.share.overlaps(left_out.share)) {
            let (left_out, other) = (left_out.run.path.display(), other.run.path.display());
            terminal::remark(&format!("note: {left_out} is left out, since {other} has the same paths"));
        }
    }
    chosen.sort_by_cached_key(|one| one.share.numbers());
    Ok(chosen.iter().map(|one| one.input).collect())
}

/// Leaves out a folder that is still as it was when it was split, if one of its parts is given.
fn candidates(inputs: &[StoppedRun]) -> Result<Vec<Candidate<'_>>> {
    let mut candidates = Vec::<Candidate>::new();
    for (input, run) in inputs.iter().enumerate() {
        let came_from_it = |share: &Share| {
            share.origin == run.digest || share.splits.iter().any(|split| split.source == run.digest)
        };
        let shown = run.path.display();
        if inputs.iter().filter_map(StoppedRun::share).any(came_from_it) {
            terminal::remark(&format!("note: {shown} is left out, since its parts stand for it"));
            continue;
        }
        let (Some(share), Some(checkpoint)) = (run.share(), &run.checkpoint) else {
            bail!("{shown} is a whole run, and not a part; `merge` joins the folders that `split` made");
        };
        if let Some(first) = candidates.first()
            && (&first.share.origin, first.run.description_crc32) != (&share.origin, run.description_crc32)
        {
            bail!("{} and {shown} are parts of different runs", first.run.path.display());
        }
        let paths = checkpoint.state.counts.paths;
        let paths = paths.completed + paths.failed + paths.cut + paths.excluded;
        candidates.push(Candidate {
            input,
            run,
            share,
            progress: Progress { is_finished: checkpoint.waiting.is_empty(), paths },
        });
    }
    if candidates.is_empty() {
        bail!("each of the folders claims to be a part of another, so one of them is damaged");
    }
    Ok(candidates)
}

/// All that the candidates hold, from those that have come the furthest with it.
fn furthest<'a>(candidates: &[Candidate<'a>]) -> Result<Vec<Candidate<'a>>> {
    let mut by_progress = candidates.to_vec();
    by_progress.sort_by_key(|one| Reverse(one.progress));
    let mut largest = Vec::<Candidate>::new();
    for one in by_progress {
        if largest.iter().all(|other| !other.share.contains(one.share)) {
            largest.retain(|other| !one.share.contains(other.share));
            largest.push(one);
        }
    }
    for (place, one) in largest.iter().enumerate() {
        if let Some(other) = largest[..place].iter().find(|other| other.share.overlaps(one.share)) {
            bail!(
                "{} and {} have some paths in common, and neither has all of the other's; merge the parts of one split",
                other.run.path.display(),
                one.run.path.display()
            );
        }
    }
    Ok(largest.iter().flat_map(|one| further_pieces(one, candidates).unwrap_or_else(|| vec![*one])).collect())
}

/// Smaller folders that together hold the same, if they have come further.
fn further_pieces<'a>(whole: &Candidate, candidates: &[Candidate<'a>]) -> Option<Vec<Candidate<'a>>> {
    if whole.progress.is_finished {
        return None;
    }
    let is_smaller = |one: &Candidate| whole.share.contains(one.share) && !one.share.contains(whole.share);
    let pieces = furthest(&candidates.iter().copied().filter(is_smaller).collect::<Vec<_>>()).ok()?;
    let together = Share::join(&pieces.iter().map(|one| one.share).collect::<Vec<_>>())?;
    let progress = Progress {
        is_finished: pieces.iter().all(|one| one.progress.is_finished),
        paths: pieces.iter().map(|one| one.progress.paths).fold(0, u64::saturating_add),
    };
    (together.contains(whole.share) && progress > whole.progress).then_some(pieces)
}
