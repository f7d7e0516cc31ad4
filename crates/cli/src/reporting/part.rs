//! The report on one run.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use everypath_artifacts::wording::{counted, grouped, printable};
use everypath_artifacts::{Activity, Summary, Text, file_names};
use everypath_report::{Cost, Run, Verdict};

use super::folders::read_summary;
use super::listing::Listing;
use super::sources::Sources;
use super::{bugs, clipped, coverage, paths};
use crate::stored_run::StoredRun;

pub struct Request<'a> {
    pub folder: &'a Path,
    /// Within the report's folder. Empty for the only run.
    pub name: &'a str,
    /// The summary of this run and those beside it.
    pub overall: Option<&'a Summary>,
    pub scope: Scope,
    /// For rebuilding ordinary paths.
    pub time: Duration,
    /// For those that first reached a bug, a line or a branch.
    pub patience: Duration,
}

/// Which paths are worth rebuilding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Bugs,
    Everything,
}

/// Also gives a title.
pub fn assemble(request: &Request) -> Result<(String, Run)> {
    let stored = StoredRun::open(request.folder)?;
    let mut summary = read_summary(request.folder)?;
    if let Some(overall) = request.overall {
        bugs::take_from_overall(&mut summary, overall, request.name.rsplit('/').next().unwrap_or_default());
    }
    let activity = fs::read(request.folder.join(file_names::ACTIVITY)).ok();
    let activity = activity.and_then(|text| Activity::parse(&text).ok());
    let activity = activity.filter(|activity| activity.shape == Activity::shape_of(&stored.program));

    let mut sources = Sources::new(&stored);
    let listing = Listing::read(&stored, &summary, activity.as_ref());
    let rebuilt = paths::rebuild(&stored, &summary, activity.as_ref(), &listing, &sources, request);
    if !summary.finished {
        bugs::fill_unfinished(&mut summary, &stored.program, &listing, &rebuilt);
    }
    let bugs = bugs::describe(&stored, &summary, &listing, &rebuilt, &mut sources);
    coverage::measure(&stored.program, &summary, activity.as_ref(), &rebuilt, &mut sources);

    let mut limits = limits(&summary, activity.as_ref(), &listing, &rebuilt);
    let activity = activity.unwrap_or_default();
    let costs = if activity.costs.is_empty() { &summary.profile } else { &activity.costs };
    let costs = costs.iter().map(|cost| Cost {
        place: sources.named(&cost.file, cost.line),
        forks: cost.forks,
        queries: cost.queries,
        solver_seconds: cost.solver_seconds,
    });
    let costs = costs.collect();
    let names = stored.description.sources.iter().map(|source| source.path.to_path());
    let names: Vec<_> =
        names.map(|path| printable(&path.file_name().unwrap_or_default().to_string_lossy())).collect();
    let run = Run {
        name: request.name.into(),
        directory: stored.description.directory.to_path(),
        verdict: Verdict::of(&summary),
        facts: facts(&stored, &summary),
        summary,
        sources: sources.finish(&mut limits),
        limits,
        bugs,
        paths: rebuilt.paths,
        depths: listing.depths,
        coverage_over_time: activity.coverage_over_time,
        costs,
        grammar: std::fs::read(stored.folder.join(everypath_artifacts::file_names::GRAMMAR_EBNF))
            .ok()
            .map(|text| String::from_utf8_lossy(&text).into()),
    };
    Ok((names.join(", "), run))
}

fn limits(
    summary: &Summary,
    activity: Option<&Activity>,
    listing: &Listing,
    rebuilt: &paths::Rebuilt,
) -> Vec<String> {
    let mut limits =
        Vec::from_iter(listing.damage.as_ref().map(|error| format!("Paths may be missing: {error}.")));
    let listed = listing.rows.len() as u64;
    let ended = summary.paths.completed + summary.paths.failed;
    if activity.is_some_and(|activity| activity.sides.is_none()) || !summary.proofs.is_empty() {
        limits.push(
            "A proof or a comparison keeps only the paths of its counterexamples. A line counts as reached when it \
             was looked at, and no line is called impossible."
                .into(),
        );
    } else if listing.logged < ended {
        limits.push(format!(
            "The folder keeps {} of the {} that ended.",
            grouped(listing.logged),
            counted(ended, "path")
        ));
    } else if listing.logged < ended + summary.paths.cut {
        let cuts = counted(ended + summary.paths.cut - listing.logged, "cut");
        limits.push(format!("The run kept no input for {cuts}. Those are in no table, tree or chart."));
    }
    if listed < listing.logged {
        limits.push(format!(
            "{} of {} are listed: those that first reached a bug, a line or a branch, and an even sample of the rest.",
            grouped(listed),
            counted(listing.logged, "path")
        ));
    }
    if rebuilt.count < listed {
        limits.push(format!(
            "{} of the {} listed were rebuilt. The others show no condition or input, and are not in the tree; \
             `everypath report --max-time` gives more time.",
            grouped(rebuilt.count),
            counted(listed, "path")
        ));
    }
    if activity.is_none() {
        limits.push(format!(
            "The folder has no usable {}, so coverage is that of the rebuilt paths, no line is called impossible, \
             and there is no history of the run.",
            file_names::ACTIVITY
        ));
    }
    if activity.is_some_and(|activity| activity.merged && activity.sides.is_some()) {
        limits.push(
            "Paths were merged. Each is shown by one of its inputs, so some reached lines have no test."
                .into(),
        );
    }
    limits.extend_from_slice(&rebuilt.limits);
    limits
}

fn facts(stored: &StoredRun, summary: &Summary) -> Vec<(&'static str, String)> {
    let (description, setup) = (&stored.description, &stored.setup);
    let words = |words: &mut dyn Iterator<Item = &[u8]>| {
        words.map(String::from_utf8_lossy).collect::<Vec<_>>().join(" ")
    };
    let mut flags: Vec<_> = description.defines.iter().map(|define| format!("-D{define}")).collect();
    flags.extend(description.optimization.iter().map(|level| format!("-O{level}")));
    flags.extend_from_slice(&description.clang_flags);
    let deepest = summary.most_constrained.as_ref().and_then(|leader| {
        let proved = if leader.proved? { "proved" } else { "not proved" };
        Some(format!("{}, {proved}", counted(leader.constraints.into(), "constraint")))
    });
    let facts = [
        ("Program", words(&mut description.sources.iter().map(|source| &source.path).map(Text::bytes))),
        ("Entry point", description.entry.clone()),
        ("Compiler flags", flags.join(" ")),
        ("Arguments", words(&mut setup.arguments.iter().skip(1).map(Vec::as_slice))),
        ("Replaced", description.replaced.join(", ")),
        (
            "Allocations",
            if setup.alloc_may_fail { "may fail" } else { "do not fail (see --alloc-may-fail)" }.into(),
        ),
        ("Deepest path", deepest.unwrap_or_default()),
        ("Checks", everypath_artifacts::check_names(setup.checks).join(", ")),
        ("Results", stored.folder.to_string_lossy().into()),
    ];
    let given = facts.into_iter().filter(|(_, value)| !value.is_empty());
    given.map(|(label, value)| (label, clipped(printable(&value), 2000))).collect()
}
