//! The table at the end of `check`.

use std::time::Duration;

use everypath_artifacts::wording::grouped;
use everypath_artifacts::{ProofVerdict, Summary};

use super::target::Target;
use crate::Status;

const HEADINGS: [&str; 7] = ["target", "status", "verdict", "bugs", "suppressed", "coverage", "time"];
/// The columns after these hold numbers.
const TEXT_COLUMNS: usize = 3;

pub struct Row<'a> {
    pub target: &'a Target,
    pub status: Status,
    pub summary: Option<Summary>,
    /// `None` when a signal came first.
    pub time: Option<Duration>,
}

pub fn table(rows: &[Row]) -> String {
    let lines: Vec<_> = [HEADINGS.map(String::from)].into_iter().chain(rows.iter().map(Row::cells)).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let padded = |(column, cell): (usize, &String)| match width(column) {
        width if column < TEXT_COLUMNS => format!("{cell:<width$}"),
        width => format!("{cell:>width$}"),
    };
    let join = |line: &[String; 7]| line.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ");
    lines.iter().map(join).collect::<Vec<_>>().join("\n")
}

impl<'a> Row<'a> {
    pub fn not_run(target: &'a Target) -> Self {
        Self { target, status: Status::Undecided, summary: None, time: None }
    }

    fn cells(&self) -> [String; 7] {
        let summary = self.summary.as_ref();
        let status = match self.status {
            _ if self.time.is_none() => "not run",
            Status::Clean => "passed",
            Status::Found => "FAILED",
            Status::Undecided => "UNDECIDED",
            Status::BadInput => "ERROR",
            Status::Fault => "FAULT",
        };
        let coverage = summary.filter(|_| self.target.explores()).and_then(|summary| {
            (100 * summary.coverage.covered_instructions).checked_div(summary.coverage.coverable_instructions)
        });
        let cells = [
            Some(self.target.name.clone()),
            Some(status.into()),
            summary.map(verdict),
            summary.map(|summary| grouped(summary.bugs.len() as u64)),
            summary.map(|summary| grouped(summary.suppressed.len() as u64)),
            coverage.map(|percent| format!("{percent}%")),
            self.time.map(|time| format!("{:.1} s", time.as_secs_f64())),
        ];
        cells.map(|cell| cell.unwrap_or_else(|| "-".into()))
    }
}

fn verdict(summary: &Summary) -> String {
    use ProofVerdict::*;
    let is_met = |verdict: &ProofVerdict| summary.proofs.iter().any(|proof| proof.verdict == *verdict);
    let weakest = [Refuted, Undecided, Bounded, Proved, Assumed].into_iter().find(is_met);
    weakest
        .map_or_else(|| if summary.complete { "complete" } else { "incomplete" }.into(), ProofVerdict::name)
}
