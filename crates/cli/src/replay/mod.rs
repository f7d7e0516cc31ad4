//! `everypath replay`.

mod build;
mod native;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use build::{Builder, Sanitizer};
use everypath_artifacts::KTest;
use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::wording::{counted, grouped};
use everypath_explore::Detail;
use everypath_outcome::{BugKind, Ending, PathResult, Trace};
use native::{NativeRun, Runner};
use rayon::prelude::*;
use signal_hook::consts::{SIGINT, SIGTERM};
use verdict::{Agreement, Verdict};

use crate::stored_run::{StoredRun, StoredTest, read_test};
use crate::{Status, flags, terminal};

/// Tests run in parallel, and are reported in order after each batch.
const BATCH: usize = 64;

/// Build the program natively, run its tests, and say whether each ends as predicted
///
/// The program runs for real, with your rights, in an empty scratch folder. Exit status: 0 no test differs
/// from its prediction, 1 one does, 2 bad usage or input, 3 nothing could be compared.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run, or a .ktest file in one
    #[arg(value_name = "DIR|TEST", default_value = "everypath-last")]
    target: PathBuf,
    /// Build with ASan and UBSan, and with MSan for `uninitialized` bugs
    #[arg(long)]
    sanitize: bool,
    /// Stop a test after this long
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = flags::duration)]
    max_time: Duration,
}

struct Case {
    file: PathBuf,
    content: KTest,
    /// `None` for a test that the run did not write, or that was changed since.
    prediction: Option<Prediction>,
    is_sanitized: bool,
}

struct Prediction {
    path: PathResult,
    stdout: Vec<u8>,
}

impl Prediction {
    fn of(trace: Trace) -> Self {
        Self { path: trace.path, stdout: trace.stdout }
    }

    /// Whether the engine gave up on the path before there was anything to compare.
    fn is_open(&self) -> bool {
        self.path.record.ending == Ending::Cut && self.path.bugs.is_empty()
    }
}

impl Case {
    fn builds(&self) -> Vec<Sanitizer> {
        let mut bugs = self.prediction.iter().flat_map(|prediction| &prediction.path.bugs);
        match self.is_sanitized {
            false => vec![Sanitizer::None],
            true if bugs.any(|bug| bug.kind == BugKind::Uninitialized) => {
                vec![Sanitizer::Address, Sanitizer::Memory]
            }
            true => vec![Sanitizer::Address],
        }
    }
}

pub fn replay(arguments: &Arguments) -> Result<Status> {
    let is_whole_run = arguments.target.is_dir();
    let (run, mut cases) = if is_whole_run { all_cases(arguments)? } else { one_case(arguments)? };
    let mut counts = BTreeMap::<Agreement, u64>::new();
    if is_whole_run {
        // Such a path goes on to do what the engine never saw, and may never end.
        let open = cases.extract_if(.., |case| case.prediction.as_ref().is_some_and(Prediction::is_open));
        counts.insert(Agreement::NoPrediction, open.count() as u64);
    }

    // A signal ends the replay by this flag, so that the scratch folder is removed.
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    let scratch =
        tempfile::tempdir().context("cannot make a scratch folder; set TMPDIR to a writable one")?;
    let executables = build_all(&run, &cases, scratch.path())?;
    let runner = Runner::new(&run.setup, scratch.path(), arguments.max_time, cases.len());
    let run_case = |case: &Case| -> Result<Vec<NativeRun>> {
        case.builds().iter().map(|build| runner.run(&executables[build], case)).collect()
    };
    let goes_on = || !interrupted.load(Ordering::Relaxed);
    for batch in cases.chunks(BATCH) {
        let results: Vec<_> = batch.par_iter().filter(|_| goes_on()).map(run_case).collect::<Result<_>>()?;
        if !goes_on() {
            terminal::warning("the replay was interrupted");
            break;
        }
        for (case, runs) in batch.iter().zip(results) {
            let verdict = verdict::judge(&run, case, &runs);
            *counts.entry(verdict.agreement).or_default() += 1;
            if !is_whole_run {
                print_output(&runs);
            }
            if !is_whole_run
                || verdict.agreement != Agreement::AsPredicted
                || !runs[0].sanitizer_report.is_empty()
            {
                print_verdict(&case.file, &verdict);
            }
        }
    }

    counts.retain(|_, count| *count > 0);
    if is_whole_run {
        print_totals(&counts);
    }
    Ok(if counts.contains_key(&Agreement::Differs) {
        Status::Found
    } else if !goes_on() || counts.keys().all(|&agreement| agreement == Agreement::NoPrediction) {
        Status::Undecided
    } else {
        Status::Clean
    })
}

fn all_cases(arguments: &Arguments) -> Result<(StoredRun, Vec<Case>)> {
    let run = StoredRun::open(&arguments.target)?;
    let mut tests = Vec::new();
    for entry in run.entries()? {
        let entry = entry?;
        let file = entry.test.map(|test| run.folder.join(TestFile::KTest.name(test)));
        tests.extend(file.filter(|file| file.exists()).map(|file| (file, entry)));
    }
    let cases = tests.into_par_iter().map(|(file, entry)| {
        let (content, trace) = (read_test(&file)?, run.rebuild(&entry, &Detail::default()));
        let prediction = run.is_test_of(&content, &trace).then(|| Prediction::of(trace));
        Ok(Case { file, content, prediction, is_sanitized: arguments.sanitize })
    });
    let cases = cases.collect::<Result<_>>()?;
    Ok((run, cases))
}

fn one_case(arguments: &Arguments) -> Result<(StoredRun, Vec<Case>)> {
    let file = arguments.target.clone();
    let StoredTest { content, run, path } = StoredTest::open(&file, &Detail::default())?;
    let Some(run) = run else {
        bail!(
            "{} is not in the folder of a run, so its program is unknown; copy it into one",
            file.display()
        );
    };
    let prediction = path.map(|(_, trace)| Prediction::of(trace));
    Ok((run, vec![Case { file, content, prediction, is_sanitized: arguments.sanitize }]))
}

fn build_all(run: &StoredRun, cases: &[Case], scratch: &Path) -> Result<BTreeMap<Sanitizer, PathBuf>> {
    let builder = Builder::new(run)?;
    let builds: BTreeSet<_> = cases.iter().flat_map(Case::builds).collect();
    if builds.contains(&Sanitizer::Address) && !builder.has_sources() {
        terminal::warning("UBSan needs the C sources, so it is left out of this build from bitcode");
    }
    let scratch = std::path::absolute(scratch)?;
    builds.into_par_iter().map(|build| Ok((build, builder.build(build, &scratch)?))).collect()
}

fn print_output(runs: &[NativeRun]) {
    let streams = [("stdout", &runs[0].stdout[..]), ("stderr", &runs[0].stderr[..])];
    let reports = runs.iter().map(|run| ("sanitizer", run.sanitizer_report.as_bytes()));
    for (name, output) in streams.into_iter().chain(reports).filter(|(_, output)| !output.is_empty()) {
        terminal::print(&format!("{name}:\n{}", terminal::quoted_output(output)));
    }
}

fn print_verdict(file: &Path, verdict: &Verdict) {
    let name = file.file_name().unwrap_or_default().display();
    terminal::print(&format!("{name}: {}: {}", label(verdict.agreement), verdict.reason));
}

fn print_totals(counts: &BTreeMap<Agreement, u64>) {
    let parts: Vec<_> = counts
        .iter()
        .map(|(&agreement, &count)| format!("{} {}", grouped(count), label(agreement)))
        .collect();
    let separator = if parts.is_empty() { "" } else { ": " };
    terminal::print(&format!("{}{separator}{}", counted(counts.values().sum(), "test"), parts.join(", ")));
}

fn label(agreement: Agreement) -> &'static str {
    match agreement {
        Agreement::AsPredicted => "as predicted",
        Agreement::BugConfirmed => "confirmed",
        Agreement::NoPrediction => "without a prediction",
        Agreement::BugUnconfirmed => "unconfirmed",
        Agreement::Differs => "DIFFERENT",
    }
}
