//! Where the paths of `run` and `resume` are explored.

use anyhow::Result;
use everypath_explore::{Observer, Rest, Totals};

use super::Run;

/// Without a `rest`, it begins at the start, with the seeds.
pub fn explore(run: &Run, rest: Option<Rest>, observer: &dyn Observer) -> Result<Totals> {
    let Run { program, setup, settings, .. } = run;
    Ok(match rest {
        None => everypath_explore::explore(program, setup, settings, observer),
        Some(rest) => everypath_explore::explore_rest(program, setup, settings, observer, rest),
    })
}
