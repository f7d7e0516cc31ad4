//! Chooses how much of a program's data to make symbolic. Only a complete run has a true answer to learn from.

use anyhow::Result;
use everypath_artifacts::Summary;
use everypath_hard_coded::Datum;

const USUAL_BOUND: u64 = 4;
const MOST_TRIED_ALONE: usize = 6;

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub data: &'a [Datum],
    pub bound: Option<u64>,
}

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Merit {
    NoPathEnds,
    OnePathSoFar,
    OnePath,
    SomePaths,
    AllPaths,
}

impl Merit {
    pub fn of(summary: &Summary) -> Self {
        match (summary.paths.completed + summary.paths.failed, summary.complete) {
            (0, _) => Self::NoPathEnds,
            (1, false) => Self::OnePathSoFar,
            (1, true) => Self::OnePath,
            (_, false) => Self::SomePaths,
            (_, true) => Self::AllPaths,
        }
    }
}

/// Starts small and grows, since a run that succeeds is quick and one that fails takes all its time.
pub fn choose<'a>(
    data: &'a [Datum],
    mut try_out: impl FnMut(Choice) -> Result<Merit>,
) -> Result<(Merit, Choice<'a>)> {
    let none = Choice { data: &[], bound: None };
    let mut best = (Merit::NoPathEnds, none);
    let mut attempt = |data, bound| {
        let merit = try_out(Choice { data, bound })?;
        if merit > best.0 || merit == Merit::AllPaths {
            best = (merit, Choice { data, bound });
        }
        anyhow::Ok(merit)
    };
    if data.is_empty() {
        return Ok((attempt(data, None)?, none));
    }
    let (mut branching, mut too_large, mut too_small) = (false, None, None);
    for datum in data.chunks(1).take(MOST_TRIED_ALONE) {
        match attempt(datum, Some(USUAL_BOUND))? {
            Merit::AllPaths => branching = true,
            Merit::OnePath => too_small = too_small.or(Some(datum)),
            _ if too_large.is_some() => break,
            _ => too_large = Some(datum),
        }
        if branching {
            break;
        }
    }
    let together = match data.len() {
        1 if too_large.is_some() => Merit::SomePaths,
        1 => Merit::OnePath,
        _ if too_large.is_some() => Merit::SomePaths,
        _ => attempt(data, Some(USUAL_BOUND))?,
    };
    branching |= together == Merit::AllPaths;
    if matches!(together, Merit::AllPaths | Merit::OnePath) {
        branching |= attempt(data, None)? == Merit::AllPaths;
    }
    let others = [(too_large, Some(2)), (too_large, Some(1)), (too_small, None), (Some(data), Some(2))];
    for (data, bound) in others {
        if let (Some(data), false) = (data, branching) {
            branching = attempt(data, bound)? == Merit::AllPaths;
        }
    }
    if !branching {
        attempt(&[], None)?;
    }
    Ok(best)
}
