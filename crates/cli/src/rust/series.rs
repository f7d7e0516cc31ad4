//! Runs or proves one harness after another, each into a folder of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use everypath_artifacts::wording::{counted, grouped, printable};
use everypath_artifacts::{FunctionEntry, Summary, file_names};
use everypath_outcome::BugKind;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::starts::Start;
use crate::run::{self, OutFolder};
use crate::{Status, terminal};

const USUAL_TIME: Duration = Duration::from_secs(60);
/// From the best to the worst.
const STATUSES: [Status; 5] =
    [Status::Clean, Status::Undecided, Status::Found, Status::BadInput, Status::Fault];

/// Does one harness, and prints its results.
pub type Work<'w> = &'w dyn Fn(&run::Arguments) -> Result<(Status, Summary)>;

struct Row {
    name: String,
    status: Status,
    verdict: String,
    paths: String,
    time: Duration,
}

pub fn run_all(flags: &run::Arguments, starts: Vec<Start>, work: Work) -> Result<Status> {
    let (started, top) = (Instant::now(), OutFolder::claim(flags.out.as_deref())?);
    let (summary_file, stopped) = (top.reserve_summary()?, Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stopped))?;
    }
    let (mut overall, mut rows) = (Summary { complete: true, ..Summary::default() }, Vec::new());
    for Start { name, should_panic, mut flags, .. } in starts {
        let (began, folder) = (Instant::now(), name.replace("::", "."));
        let mut entry = FunctionEntry {
            name: name.clone(),
            file: flags.files[0].display().to_string(),
            ..Default::default()
        };
        flags.out = Some(top.path().join(&folder));
        flags.max_time.get_or_insert(USUAL_TIME);
        let result = (!stopped.load(Ordering::Relaxed)).then(|| {
            terminal::print(&format!("== {}", printable(&name)));
            work(&flags).inspect_err(|error| terminal::error(&format!("{error:#}")))
        });
        let (status, verdict, paths) = match result {
            Some(Ok((status, mut summary))) => {
                let (status, verdict) = judge(status, &mut summary, should_panic);
                (entry.folder, entry.bugs) = (Some(folder.clone()), summary.bugs.len() as u64);
                (entry.complete, entry.paths) = (summary.complete, summary.paths);
                overall.include(&summary, &folder);
                overall.assumes.extend(summary.assumes.iter().map(|line| format!("{name}: {line}")));
                overall.proofs.extend(summary.proofs);
                overall.covers.extend(summary.covers);
                overall.coverage.covered_instructions += summary.coverage.covered_instructions;
                overall.coverage.coverable_instructions += summary.coverage.coverable_instructions;
                (status, verdict, grouped(summary.paths.completed + summary.paths.failed + summary.paths.cut))
            }
            Some(Err(_)) => (Status::BadInput, "it could not be run".into(), "-".into()),
            None => (Status::Undecided, "the run was interrupted".into(), "-".into()),
        };
        entry.skipped = entry.folder.is_none().then(|| verdict.clone());
        overall.complete &= entry.complete;
        overall.functions.push(entry);
        rows.push(Row { name, status, verdict, paths, time: began.elapsed() });
        terminal::print("");
    }
    (overall.finished, overall.seconds) = (true, started.elapsed().as_secs_f64());
    terminal::print(&format!(
        "{}\n  results   in {}, a folder for each harness",
        table(&rows),
        top.path().display()
    ));
    summary_file.write(&overall).with_context(|| top.cannot_write(file_names::SUMMARY))?;
    Ok(STATUSES
        .into_iter()
        .rfind(|status| rows.iter().any(|row| row.status == *status))
        .unwrap_or(Status::Clean))
}

/// A harness that should panic passes if it can, and has no other bug. Its panics are then no bugs.
fn judge(status: Status, summary: &mut Summary, should_panic: bool) -> (Status, String) {
    let is_panic = |kind: &str| kind == BugKind::Panic.name();
    let has_panicked = should_panic && summary.bugs.iter().any(|bug| is_panic(&bug.kind));
    summary.bugs.retain(|bug| !(should_panic && is_panic(&bug.kind)));
    let mut kinds: Vec<_> = summary.bugs.iter().map(|bug| bug.kind.as_str()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let extent = match summary.proofs.last() {
        Some(proof) => proof.verdict.name(),
        None => if summary.complete { "complete" } else { "incomplete" }.into(),
    };
    let (status, verdict) = match status {
        Status::Fault => (status, extent),
        _ if !kinds.is_empty() => (Status::Found, kinds.join(", ")),
        _ if has_panicked && summary.complete => (Status::Clean, "panics, as it should".into()),
        _ if has_panicked => (Status::Clean, "panics, as it should; incomplete".into()),
        Status::Clean if should_panic && summary.complete => {
            (Status::Found, "it should panic, and cannot".into())
        }
        Status::Undecided if summary.complete && summary.paths.completed + summary.paths.failed == 0 => {
            (status, "every path was excluded, so nothing was checked".into())
        }
        _ if should_panic => (Status::Undecided, "no panic was found".into()),
        Status::Clean if !summary.complete => (Status::Undecided, extent),
        _ => (status, extent),
    };
    match summary.covers.iter().filter(|cover| cover.is_satisfied).count() {
        _ if summary.covers.is_empty() => (status, verdict),
        met => (
            status,
            format!("{verdict}; {met} of {} satisfied", counted(summary.covers.len() as u64, "cover")),
        ),
    }
}

fn table(rows: &[Row]) -> String {
    let cells = |row: &Row| {
        let status = match row.status {
            Status::Clean => "passed",
            Status::Found => "FAILED",
            Status::Undecided => "UNDECIDED",
            Status::BadInput => "ERROR",
            Status::Fault => "FAULT",
        };
        let time = format!("{:.1} s", row.time.as_secs_f64());
        [printable(&row.name), status.into(), row.paths.clone(), time, row.verdict.clone()]
    };
    let heading = ["harness", "status", "paths", "time", "verdict"].map(String::from);
    let lines: Vec<_> = [heading].into_iter().chain(rows.iter().map(cells)).collect();
    let [names, statuses, counts, times] =
        [0, 1, 2, 3].map(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
    let line = |[name, status, paths, time, verdict]: &[String; 5]| {
        format!("{name:names$}  {status:statuses$}  {paths:>counts$}  {time:>times$}  {verdict}\n")
    };
    let count = |status: Status| rows.iter().filter(|row| row.status == status).count();
    let (passed, failed) = (count(Status::Clean), count(Status::Found));
    let all = if rows.len() == 1 {
        "1 harness".into()
    } else {
        format!("{} harnesses", grouped(rows.len() as u64))
    };
    let table: String = lines.iter().map(line).collect();
    format!("{table}\n{all}: {passed} passed, {failed} failed, {} undecided", rows.len() - passed - failed)
}
