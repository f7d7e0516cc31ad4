//! `everypath run --function all`. Each file is compiled twice: for its types, and with all of its harnesses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names::{FUNCTION_HARNESS, SUMMARY};
use everypath_artifacts::wording::place;
use everypath_artifacts::{FunctionEntry, Summary};
use everypath_harness::{Choices, Error, Subject, Trial};
use everypath_llvm::{Loaded, Request};
use everypath_outcome::{Bug, BugKind, PathResult};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::harnessed::{compile_options, is_source, print_report};
use super::{Shapes, table};
use crate::run::{self, Audience, OutFolder, Prepared, Run, Tests};
use crate::{Status, terminal};

const USUAL_TIME: Duration = Duration::from_secs(5);

struct Series {
    flags: run::Arguments,
    top: OutFolder,
    overall: Summary,
    /// Set by a signal. The functions that are left are then skipped.
    stopped: Arc<AtomicBool>,
    reporter: Reporter,
}

/// A function that can be called, with its place in the table.
struct Planned<'a> {
    trial: Trial<'a>,
    row: usize,
    folder: PathBuf,
}

pub fn run(flags: &run::Arguments, shapes: &Shapes) -> Result<Status> {
    let (started, choices, options) = (Instant::now(), shapes.choices(), compile_options(flags)?);
    if !choices.conditions.is_empty() || !flags.seed_sources.is_empty() {
        bail!("--assume and --seed-dir fit the inputs of one function; name it with --function");
    }
    if let Some(file) = flags
        .files
        .iter()
        .find(|file| super::rust::is_rust(file))
        .filter(|_| !flags.files.iter().any(|file| is_source(file)))
    {
        bail!("--function all is for C, and {} is Rust; name one function", file.display());
    }
    let mut subjects = Vec::new();
    for (index, file) in flags.files.iter().enumerate().filter(|(_, file)| is_source(file)) {
        subjects.push((index, Subject::read_all(file, &options)?));
    }
    if subjects.iter().all(|(_, subject)| subject.signatures().is_empty()) {
        bail!("the files define no function in C source; name the .c files that have the bodies");
    }
    let trials = subjects.iter().flat_map(|(_, subject)| {
        subject.signatures().iter().filter_map(|signature| Trial::new(subject, signature, &choices).ok())
    });
    if shapes.first_given().is_some() {
        shapes
            .check_names(&trials.flat_map(|trial| trial.chosen).collect::<BTreeSet<_>>(), "any function")?;
    }

    let top = OutFolder::claim(flags.out.as_deref())?;
    let summary_file = top.reserve_summary()?;
    let mut flags = flags.clone();
    flags.max_time.get_or_insert(USUAL_TIME);
    flags.tests.get_or_insert(Tests::New);
    let overall = Summary { complete: true, ..Summary::default() };
    let mut series = Series { flags, top, overall, stopped: Arc::default(), reporter: Reporter::default() };
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&series.stopped))?;
    }
    let outcome = subjects.iter().try_for_each(|(file, subject)| series.try_file(*file, subject, &choices));

    let Series { flags, top, mut overall, .. } = series;
    overall.complete &= outcome.is_ok() && overall.functions.iter().all(|function| function.complete);
    (overall.finished, overall.seconds) = (true, started.elapsed().as_secs_f64());
    let written = summary_file.write(&overall).with_context(|| top.cannot_write(SUMMARY));
    outcome?;
    terminal::print(&table::render(&overall, subjects.len() > 1, top.path()));
    written.map(|()| flags.acceptance.judge(&overall, run::status(&overall)))
}

impl Series {
    fn try_file(&mut self, file: usize, subject: &Subject, choices: &Choices) -> Result<()> {
        let mut planned = Vec::new();
        for signature in subject.signatures() {
            let (row, name) = (self.overall.functions.len(), signature.name.clone());
            let namesakes = self.overall.functions.iter().filter(|other| other.name == name).count();
            let folder = if namesakes == 0 { name.clone() } else { format!("{name}-{}", namesakes + 1) };
            let mut entry = FunctionEntry { name, file: subject.file.clone(), ..FunctionEntry::default() };
            match Trial::new(subject, signature, choices).and_then(|trial| trial.check().map(|()| trial)) {
                Ok(trial) => planned.push(Planned { trial, row, folder: self.top.path().join(folder) }),
                Err(Error::Unsupplied { name, problem, .. }) => {
                    entry.skipped = Some(format!("`{name}` {problem} (--pass {name}=VALUE)"));
                }
                Err(error) => entry.skipped = Some(error.to_string()),
            }
            self.overall.functions.push(entry);
        }
        self.try_together(file, &Trial::head(subject), &planned)
    }

    fn try_together(&mut self, file: usize, head: &str, planned: &[Planned]) -> Result<()> {
        if planned.is_empty() {
            return Ok(());
        }
        let (files, mut loaded) = match self.load(file, head, planned) {
            Ok(loaded) => loaded,
            // One harness that does not compile must not cost the others theirs.
            Err(_) if planned.len() > 1 && !self.stopped.load(Ordering::Relaxed) => {
                let (first, second) = planned.split_at(planned.len() / 2);
                return self
                    .try_together(file, head, first)
                    .and_then(|()| self.try_together(file, head, second));
            }
            Err(error) => {
                let text = format!("{error:#}");
                let reason =
                    text.lines().find_map(|line| Some(line.split_once("error: ")?.1)).unwrap_or(&text);
                let reason = format!("its harness does not build: {reason}");
                planned.iter().for_each(|one| self.overall.functions[one.row].skipped = Some(reason.clone()));
                return Ok(());
            }
        };
        // The same warnings would come with each function.
        loaded.warnings.clear();
        for one in planned {
            if self.stopped.load(Ordering::Relaxed) {
                self.overall.functions[one.row].skipped = Some("the run was interrupted".into());
                continue;
            }
            let summary = self.try_function(&files, head, one, &loaded)?;
            let folder = one.folder.file_name().unwrap_or_default().to_string_lossy();
            let entry = &mut self.overall.functions[one.row];
            (entry.folder, entry.bugs) = (Some(folder.to_string()), summary.bugs.len() as u64);
            (entry.complete, entry.paths) = (summary.complete, summary.paths);
            self.overall.assumes.extend(summary.assumes.iter().map(|line| format!("{}: {line}", entry.name)));
            self.overall.include(&summary, &folder);
            self.overall.coverage.covered_instructions += summary.coverage.covered_instructions;
            self.overall.coverage.coverable_instructions += summary.coverage.coverable_instructions;
        }
        Ok(())
    }

    /// Also gives the files that are linked beside the harness. Each line has its place in its function's own harness.
    fn load(&self, file: usize, head: &str, planned: &[Planned]) -> Result<(Vec<PathBuf>, Loaded)> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
        let (path, mut text) = (scratch.path().join(FUNCTION_HARNESS), head.to_owned());
        for one in planned {
            let name = everypath_artifacts::string_literal(
                one.folder.join(FUNCTION_HARNESS).as_os_str().as_encoded_bytes(),
            );
            text += &format!("#line {} {name}\n{}", head.lines().count() + 1, one.trial.body());
        }
        std::fs::write(&path, text).context("cannot write a temporary file; check TMPDIR")?;
        let request = self.flags.request(&self.flags.setup()?);
        let load = |others: Vec<PathBuf>| {
            let files = [vec![path.clone()], others.clone()].concat();
            let request = Request { files, entry: planned[0].trial.entry(), ..request.clone() };
            everypath_llvm::load(&request).map(|loaded| (others, loaded))
        };
        let others = request.files.iter().enumerate().filter(|(index, other)| {
            *index != file && other.extension().is_none_or(|extension| extension != "h")
        });
        let others: Vec<_> = others.map(|(_, other)| other.clone()).collect();
        match load(others.clone()) {
            // The sources are then programs of their own, each with its `main`.
            Err(everypath_llvm::Error::Link { .. }) => {
                Ok(load(others.into_iter().filter(|other| !is_source(other)).collect())?)
            }
            loaded => Ok(loaded?),
        }
    }

    fn try_function(
        &self,
        others: &[PathBuf],
        head: &str,
        one: &Planned,
        loaded: &Loaded,
    ) -> Result<Summary> {
        let (entry, setup) = (one.trial.entry(), self.flags.setup()?);
        let program = everypath_llvm::reload(&loaded.bitcode, &entry)?;
        let folder = OutFolder::claim(Some(&one.folder))?;
        folder.write(FUNCTION_HARNESS, format!("{head}{}", one.trial.body()).as_bytes())?;
        let files = [&[one.folder.join(FUNCTION_HARNESS)], others].concat();
        let prepared = Prepared::new(&Request { files, ..self.flags.request(&setup) }, setup, loaded)?;
        let started = Instant::now();
        let settings = self.flags.settings(started);
        run::stop_on_signals(&settings)?;
        let (run, file) = prepared.start(&entry, program, &loaded.bitcode, settings, folder, started)?;
        let audience = self.flags.suppressing(&self.reporter)?;
        let recorder = self.flags.recorder(run, &audience, self.flags.tests)?;
        let mut totals = everypath_explore::explore(&run.program, &run.setup, &run.settings, &recorder);
        let recorded = recorder.finish(&std::mem::take(&mut totals.block_counts));
        let mut summary = run::summarise(run, totals, recorded, loaded.assumes.clone());
        audience.apply(&run.program, &mut summary);
        file.write(&summary).with_context(|| run.folder.cannot_write(SUMMARY))?;
        Ok(summary)
    }
}

/// A bug that several functions lead to is printed once.
#[derive(Default)]
struct Reporter(Mutex<BTreeSet<(BugKind, String)>>);

impl Audience for Reporter {
    fn claim_folder(&self) -> Result<OutFolder> {
        bail!("each function has a folder already")
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        if self.0.lock().is_ok_and(|mut known| known.insert((bug.kind, place(&run.program, bug.position)))) {
            print_report(run, bug, path, test);
        }
    }

    fn wants_extras(&self) -> bool {
        true
    }
}
