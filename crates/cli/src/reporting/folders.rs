//! Finds the runs in a folder: itself, or one for each target, function, proof or side.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::printable;
use everypath_artifacts::{JsonError, Summary, file_names};
use everypath_report::{Report, Run, Verdict};
use rustc_hash::FxHashMap;

use super::clipped;
use super::part::{self, Request, Scope};

const PATIENCE_WITH_NOTABLE_PATHS: u32 = 10;
const LONGEST_TITLE: usize = 100;

struct Assembly {
    scope: Scope,
    patience: Duration,
    titles: Vec<String>,
    runs: Vec<Run>,
    /// A run for each function of a file would otherwise repeat the file hundreds of times.
    first_with_text: FxHashMap<PathBuf, (usize, usize)>,
}

pub fn assemble(folder: &Path, scope: Scope, time: Duration) -> Result<Report> {
    let (titles, runs, first_with_text) = Default::default();
    let mut assembly =
        Assembly { scope, patience: time * PATIENCE_WITH_NOTABLE_PATHS, titles, runs, first_with_text };
    let summary = assembly.add(folder, "", None, time)?;
    if assembly.runs.is_empty() {
        bail!("{} is not the folder of a run: it has no {}", folder.display(), file_names::DESCRIPTION);
    }
    let title = clipped(assembly.titles.join("; "), LONGEST_TITLE);
    Ok(Report { title, verdict: Verdict::of(&summary), runs: assembly.runs })
}

impl Assembly {
    /// Gives the summary of all that the folder holds.
    fn add(
        &mut self,
        folder: &Path,
        name: &str,
        overall: Option<&Summary>,
        time: Duration,
    ) -> Result<Summary> {
        let has = |folder: &Path, file| folder.join(file).exists();
        if has(folder, file_names::DESCRIPTION) {
            return self.add_run(&Request {
                folder,
                name,
                overall,
                scope: self.scope,
                time,
                patience: self.patience,
            });
        }
        let entries =
            fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut inner: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        let marked =
            inner.iter().filter_map(|path| path.file_name()?.to_str()?.strip_suffix(file_names::NO_RESULTS));
        let why = "the last `check` did not finish it, so results of that name may be older";
        let mut functions: Vec<_> = marked.map(|name| left_out(name, why)).collect();
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        // The folder of a target can have a summary, and a folder for each of its proofs.
        let holds_results = |path: &Path| {
            has(path, file_names::DESCRIPTION) || name.is_empty() && has(path, file_names::SUMMARY)
        };
        inner.retain(|path| holds_results(path) && !path.is_symlink());
        inner.sort();
        let own = has(folder, file_names::SUMMARY).then(|| read_summary(folder)).transpose()?;
        let complete = own.is_none() && functions.is_empty();
        let mut sum = Summary { finished: own.is_none(), complete, functions, ..Summary::default() };
        let mut has_plain_run = false;
        for folder in &inner {
            let last = printable(&folder.file_name().unwrap_or_default().to_string_lossy());
            let name = if name.is_empty() { last.clone() } else { format!("{name}/{last}") };
            let part = self.add(folder, &name, own.as_ref(), time / inner.len() as u32)?;
            sum.include(&part, &last);
            if part.complete && part.proofs.is_empty() && part.paths.completed + part.paths.failed == 0 {
                sum.complete = false;
                sum.functions.push(left_out(&last, "every path was excluded, so nothing was checked"));
            }
            has_plain_run |= part.proofs.is_empty();
            sum.finished &= part.finished;
            sum.assumes.extend(part.assumes);
            sum.proofs.extend(part.proofs);
            sum.functions.extend(part.functions);
        }
        // "Proved" and "refuted" would be said of the runs too. Each folder keeps its own verdict.
        if has_plain_run {
            sum.proofs.clear();
        }
        Ok(own.filter(|own| own.finished).unwrap_or(sum))
    }

    fn add_run(&mut self, request: &Request) -> Result<Summary> {
        let (title, mut run) = part::assemble(request)?;
        if !self.titles.contains(&title) {
            self.titles.push(title);
        }
        for (file, source) in run.sources.iter_mut().enumerate().filter(|(_, source)| source.text.is_some()) {
            let first = *self.first_with_text.entry(source.path.clone()).or_insert((self.runs.len(), file));
            if first.0 < self.runs.len() {
                (source.text, source.same_text_as) = (None, Some(first));
            }
        }
        let summary = run.summary.clone();
        self.runs.push(run);
        Ok(summary)
    }
}

/// A run that was killed before it began has no summary, or part of one.
pub fn read_summary(folder: &Path) -> Result<Summary> {
    let file = folder.join(file_names::SUMMARY);
    let cannot_read = || format!("cannot read {}", file.display());
    let text = if file.exists() { fs::read(&file).with_context(cannot_read)? } else { Vec::new() };
    match Summary::parse(&text) {
        Err(JsonError::Damaged(_)) => Ok(Summary::default()),
        parsed => parsed.with_context(cannot_read),
    }
}

fn left_out(name: &str, why: &str) -> everypath_artifacts::FunctionEntry {
    everypath_artifacts::FunctionEntry { name: name.into(), skipped: Some(why.into()), ..Default::default() }
}
