//! The end of a run: its summary, as a file and as text.

use std::path::Path;

use everypath_artifacts::wording::{self, counted, grouped, printable};
use everypath_artifacts::{
    Coverage, CutEntry, LayerTotals, PathTotals, SolverTotals, Summary, check_names, file_names,
};
use everypath_explore::Totals;

use super::progress::percent;
use super::recorder::{Recorded, TEST_CAP};
use super::{Run, profile};
use crate::{Status, terminal};

const MOST_LINES_OF_A_LIST: usize = 10;
/// The reason of the cut that stands for the parts which a folder lacks.
pub const MISSING_PART: &str = "missing-part";

/// Also stores what only a report needs.
pub fn summarise(run: &Run, totals: Totals, recorded: Recorded, assumes: Vec<String>) -> Summary {
    let costs = profile::by_line(&run.program, &totals.costs);
    // A report can do without the file, and says so.
    run.folder
        .write(file_names::ACTIVITY, &profile::activity(&run.program, &totals, &recorded, &costs).to_bytes())
        .ok();
    let Totals { progress, solver, .. } = &totals;
    let mut cuts = Vec::<CutEntry>::new();
    for (cut, &count) in &totals.cuts {
        let entry = CutEntry {
            reason: wording::cut_name(&cut.reason).into(),
            message: wording::cut_message(&cut.reason),
            file: wording::file_name(&run.program, cut.position).into(),
            line: cut.position.line,
            count,
        };
        match cuts.last_mut() {
            Some(last)
                if (&last.message, &last.file, last.line) == (&entry.message, &entry.file, entry.line) =>
            {
                last.count += count;
            }
            _ => cuts.push(entry),
        }
    }
    let layers = solver.layers.iter().map(|layer| LayerTotals {
        name: layer.name.into(),
        answered: layer.answered,
        seconds: layer.time.as_secs_f64(),
    });
    Summary {
        finished: true,
        complete: cuts.is_empty() && recorded.write_error.is_none() && solver.disagreements == 0,
        stopped_by: totals.stopped_by.as_ref().map(|reason| wording::cut_name(reason).into()),
        write_error: recorded.write_error,
        paths: PathTotals {
            completed: progress.paths.completed,
            failed: progress.paths.failed,
            cut: progress.paths.cut,
            excluded: progress.paths.excluded,
        },
        bugs: recorded.bugs,
        suppressed: Vec::new(),
        cuts,
        most_constrained: recorded.most_constrained,
        tests: recorded.tests,
        coverage: Coverage {
            covered_instructions: progress.covered_instructions,
            coverable_instructions: progress.coverable_instructions,
        },
        instructions: progress.instructions,
        seconds: run.started.elapsed().as_secs_f64(),
        checks: check_names(run.setup.checks),
        solver: SolverTotals {
            queries: solver.queries,
            unknown: solver.unknown,
            cross_checked: solver.cross_checked,
            disagreements: solver.disagreements,
            seconds: solver.time.as_secs_f64(),
            layers: layers.collect(),
        },
        rebuilt_paths: totals.rebuilt_paths,
        checkpoint_seconds: 0.0,
        profile: if run.settings.profile { costs } else { Vec::new() },
        assumes: assumes.into_iter().chain(totals.assumptions).collect(),
        messages: totals.messages,
        proofs: Vec::new(),
        functions: Vec::new(),
        covers: Vec::new(),
        part: None,
        resumable: false,
        depths: recorded.depths,
    }
}

pub fn status(summary: &Summary) -> Status {
    if summary.solver.disagreements > 0 {
        Status::Fault
    } else if !summary.bugs.is_empty() {
        Status::Found
    } else if summary.paths.completed == 0 && summary.part.is_none() {
        Status::Undecided
    } else {
        Status::Clean
    }
}

pub fn print(summary: &Summary, folder: &Path) {
    for (message, &count) in &summary.messages {
        let times = if count > 1 { format!(" ({})", counted(count, "time")) } else { String::new() };
        terminal::remark(&format!("{}{times}", printable(message)));
    }
    if let Some(error) = &summary.write_error {
        terminal::warning(&format!("{error}; the run stopped there"));
    }
    if summary.solver.disagreements > 0 {
        let answers = counted(summary.solver.disagreements, "answer");
        terminal::error(&format!(
            "everypath has a fault of its own: the cross-check disagrees with {answers}"
        ));
    }

    if !summary.profile.is_empty() {
        terminal::print(&profile::tables(&summary.profile));
    }

    let PathTotals { completed, failed, cut, excluded } = summary.paths;
    let mut paths = format!("{} completed", grouped(completed));
    for (count, ending) in [(failed, "failed"), (cut, "cut"), (excluded, "excluded")] {
        if count > 0 {
            paths += &format!(", {} {ending}", grouped(count));
        }
    }
    let mut lines = vec![verdict(summary), format!("  paths     {paths}")];
    lines.extend(summary.depths.sparkline().map(|line| format!("  depth     {line}")));
    lines.extend(summary.bugs.iter().filter_map(|bug| {
        let (place, faults) = (wording::file_and_line(&bug.file, bug.line), counted(bug.faults?, "fault"));
        let chart =
            bug.test.as_ref().map(|test| format!(": {}", terminal::command("show", &folder.join(test))));
        Some(format!("  simplest  {} at {place} with {faults}{}", bug.kind, chart.unwrap_or_default()))
    }));
    lines.extend(summary.suppressed.iter().map(|known| {
        let place = wording::file_and_line(&known.bug.file, known.bug.line);
        format!("  known     {} at {place}: {}", known.bug.kind, printable(&known.reason))
    }));
    lines.extend(summary.covers.iter().map(|cover| {
        let result = match (cover.is_satisfied, summary.complete) {
            (true, _) => "satisfied",
            (false, true) => "cannot be satisfied",
            (false, false) => "was not satisfied",
        };
        let place = wording::file_and_line(&cover.file, cover.line);
        format!("  cover     {result} at {place}: {}", printable(&cover.text))
    }));
    lines.extend(cut_lines(&summary.cuts).iter().map(|line| format!("  cut       {line}")));
    lines.extend(summary.assumes.iter().map(|line| format!("  assumes   {}", printable(line))));
    let Coverage { covered_instructions: covered, coverable_instructions: coverable } = summary.coverage;
    lines.push(format!(
        "  coverage  {}% of {}",
        percent(covered, coverable),
        counted(coverable, "instruction")
    ));
    lines.push(format!("  tests     {} in {}", grouped(summary.tests.written), folder.display()));
    if summary.tests.capped {
        lines.push(format!(
            "            after {}, only for new coverage or a new bug (--tests all writes every one)",
            grouped(TEST_CAP)
        ));
    }
    if summary.tests.without_details > 0 {
        let tests = counted(summary.tests.without_details, "test");
        lines.push(format!("            no time was left for the --write files of {tests}"));
    }
    lines.push(format!("  time      {:.2} s", summary.seconds));
    if summary.resumable {
        lines.push(format!("  resume    {}", terminal::command("resume", folder)));
    }
    terminal::print(&lines.join("\n"));
}

fn verdict(summary: &Summary) -> String {
    let found = wording::bugs_found(summary.bugs.len(), summary.suppressed.len());
    let lacks_only_other_parts =
        summary.write_error.is_none() && summary.cuts.iter().all(|cut| cut.reason == MISSING_PART);
    match (status(summary), summary.complete) {
        _ if summary.part.is_some() && lacks_only_other_parts => {
            format!("part done: {found} on its paths; `everypath merge` gives the verdict of the whole run")
        }
        (Status::Undecided, true) if summary.paths.failed == 0 => {
            "undecided: every path was excluded, so nothing was checked".into()
        }
        (Status::Undecided, _) => format!("undecided: {found}, but no path reached its end"),
        (_, true) => format!("complete: every path explored, {found}"),
        (_, false) => format!("incomplete: {found} on the paths explored"),
    }
}

/// A line for each reason, with the place where it cut the most.
fn cut_lines(cuts: &[CutEntry]) -> Vec<String> {
    let reasons: Vec<_> = cuts.chunk_by(|a, b| a.message == b.message).collect();
    let mut lines = Vec::new();
    for places in reasons.iter().take(MOST_LINES_OF_A_LIST) {
        let Some(worst) = places.iter().max_by_key(|cut| cut.count) else { continue };
        if worst.file.is_empty() {
            lines.push(format!("{}: {}", grouped(worst.count), printable(&worst.message)));
            continue;
        }
        let others = match places.len() as u64 - 1 {
            0 => String::new(),
            others => format!(" and {}", counted(others, "other place")),
        };
        lines.push(format!(
            "{} at {}{others}: {}",
            grouped(places.iter().map(|cut| cut.count).sum()),
            wording::file_and_line(&worst.file, worst.line),
            printable(&worst.message),
        ));
    }
    if reasons.len() > MOST_LINES_OF_A_LIST {
        lines.push(format!("and more, listed in {}", file_names::SUMMARY));
    }
    lines
}

/// "a, b and c", with only the first few of many.
pub fn listed(names: &[String]) -> String {
    match names.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) if names.len() <= MOST_LINES_OF_A_LIST => {
            format!("{} and {last}", others.join(", "))
        }
        Some(_) => {
            let (shown, others) = names.split_at(MOST_LINES_OF_A_LIST);
            format!("{} and {} more", shown.join(", "), grouped(others.len() as u64))
        }
    }
}
