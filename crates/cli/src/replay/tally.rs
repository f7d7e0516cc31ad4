//! Prints the verdicts of a replay, as text or as JSON.

use std::collections::BTreeMap;
use std::path::Path;

use everypath_artifacts::wording::{counted, grouped, printable};
use serde_json::{Value, json};

use super::launcher::NativeRun;
use super::verdict::{Agreement, Verdict};
use crate::{Status, terminal};

const JSON_FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// With the program's output.
    OneTest,
    /// A line for each test worth a look, and the totals.
    Folder,
    Json,
}

pub struct Tally {
    style: Style,
    is_in_engine: bool,
    counts: BTreeMap<Agreement, u64>,
    notable: Vec<Value>,
}

impl Tally {
    pub fn new(style: Style) -> Self {
        Self { style, is_in_engine: false, counts: BTreeMap::new(), notable: Vec::new() }
    }

    pub fn in_engine(self) -> Self {
        Self { is_in_engine: true, ..self }
    }

    pub fn add(&mut self, file: &Path, verdict: &Verdict, runs: &[NativeRun]) {
        *self.counts.entry(verdict.agreement).or_default() += 1;
        let is_routine = matches!(verdict.agreement, Agreement::AsPredicted | Agreement::NoPrediction)
            && runs.iter().all(|run| run.sanitizer_report.is_empty());
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        match self.style {
            Style::OneTest => print_output(runs),
            _ if is_routine => return,
            Style::Folder => {}
            Style::Json => {
                let verdict_name = key(verdict.agreement);
                return self
                    .notable
                    .push(json!({"test": name, "verdict": verdict_name, "reason": verdict.reason}));
            }
        }
        terminal::print(&format!("{}: {}: {}", printable(&name), label(verdict.agreement), verdict.reason));
    }

    pub fn print_totals(&self) {
        let total = self.counts.values().sum();
        match self.style {
            Style::OneTest => {}
            Style::Folder => {
                let part = |(&agreement, &count)| format!("{} {}", grouped(count), label(agreement));
                let parts: Vec<_> = self.counts.iter().map(part).collect();
                let separator = if parts.is_empty() { "" } else { ": " };
                let how = if self.is_in_engine { " repeated in the engine" } else { "" };
                terminal::print(&format!("{}{how}{separator}{}", counted(total, "test"), parts.join(", ")));
            }
            Style::Json => {
                let mut totals = json!({"format": JSON_FORMAT, "tests": total, "notable": self.notable});
                totals["in_engine"] = self.is_in_engine.into();
                for agreement in Agreement::ALL {
                    totals[key(agreement)] = self.counts.get(&agreement).copied().unwrap_or(0).into();
                }
                terminal::print(&totals.to_string());
            }
        }
    }

    pub fn status(&self) -> Status {
        let is_open =
            |agreement: &Agreement| matches!(agreement, Agreement::NoPrediction | Agreement::Skipped);
        match self.counts.contains_key(&Agreement::Differs) {
            true => Status::Found,
            false if self.counts.keys().all(is_open) => Status::Undecided,
            false => Status::Clean,
        }
    }
}

fn print_output(runs: &[NativeRun]) {
    let streams =
        runs.iter().take(1).flat_map(|run| [("stdout", &run.stdout[..]), ("stderr", &run.stderr[..])]);
    let reports = runs.iter().map(|run| ("sanitizer", run.sanitizer_report.as_bytes()));
    for (name, output) in streams.chain(reports).filter(|(_, output)| !output.is_empty()) {
        terminal::print(&format!("{name}:\n{}", terminal::quoted_output(output)));
    }
}

fn label(agreement: Agreement) -> &'static str {
    match agreement {
        Agreement::AsPredicted => "as predicted",
        Agreement::BugConfirmed => "confirmed",
        Agreement::NoPrediction => "without a prediction",
        Agreement::Skipped => "skipped",
        Agreement::BugUnconfirmed => "unconfirmed",
        Agreement::Differs => "DIFFERENT",
    }
}

fn key(agreement: Agreement) -> &'static str {
    match agreement {
        Agreement::AsPredicted => "agree",
        Agreement::BugConfirmed => "confirmed",
        Agreement::NoPrediction => "unpredicted",
        Agreement::Skipped => "skipped",
        Agreement::BugUnconfirmed => "unconfirmed",
        Agreement::Differs => "differ",
    }
}
