//! Compares a native run with what the engine predicted.

use everypath_artifacts::string_literal;
use everypath_artifacts::wording::{place, printable};
use everypath_ir::Language;
use everypath_outcome::{Bug, BugKind, Ending};
use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

use super::Arguments;
use super::cases::{Case, Prediction};
use super::launcher::{NativeEnding, NativeRun};
use super::threads;
use crate::report::shows_without_sanitizer;
use crate::stored_run::StoredRun;

/// How the replay library ends a program that its test does not fit.
const MISMATCH: (NativeEnding, &str) = (NativeEnding::Exited(125), "everypath-replay: ");
const EXCERPT_BYTES: usize = 40;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    AsPredicted,
    BugConfirmed,
    NoPrediction,
    Skipped,
    BugUnconfirmed,
    Differs,
}

impl Agreement {
    pub const ALL: [Self; 6] = [
        Self::AsPredicted,
        Self::BugConfirmed,
        Self::NoPrediction,
        Self::Skipped,
        Self::BugUnconfirmed,
        Self::Differs,
    ];
}

pub struct Verdict {
    pub agreement: Agreement,
    pub reason: String,
}

/// `runs` has one run for each build. The first is not MSan's.
pub fn judge(arguments: &Arguments, run: Option<&StoredRun>, case: &Case, runs: &[NativeRun]) -> Verdict {
    let native = &runs[0];
    let differs = |reason| Verdict { agreement: Agreement::Differs, reason };
    let (Some(run), Some(prediction)) = (run, &case.prediction) else {
        let reason = mismatch(native).unwrap_or_else(|| format!("natively it {}", ending(native)));
        let remark = runs.iter().flat_map(reports).next().filter(|_| case.schedule.is_some());
        let reason = remark.map_or(reason.clone(), |line| format!("{reason}, and a sanitizer says: {line}"));
        return Verdict { agreement: Agreement::NoPrediction, reason };
    };
    let bugs = &prediction.path.bugs;
    // After most bugs a native run may do anything, so only what comes before them is compared.
    let is_defined_to_its_end =
        bugs.iter().all(|bug| bug.kind == BugKind::Leak || shows_without_sanitizer(bug.kind));
    let compared = if bugs.is_empty() { runs } else { &runs[..1] };
    if is_defined_to_its_end
        && let Some(reason) =
            compared.iter().find_map(|native| difference(arguments, run, prediction, native))
    {
        return differs(reason);
    }
    if let Some(reason) = mismatch(native).filter(|_| case.schedule.is_some())
        && bugs.iter().all(|bug| !bug.kind.is_survivable() && evidence(bug, native).is_none())
    {
        return differs(reason);
    }
    if bugs.len() == 1
        && prediction.path.record.ending == Ending::Stopped
        && !native.stdout.starts_with(&prediction.stdout)
        && !lost_its_buffer(arguments, prediction, native)
    {
        return differs(output_difference(&prediction.stdout, &native.stdout));
    }
    if bugs.is_empty() {
        let remark = reports(native).next().map(|line| format!(", but a sanitizer says: {line}"));
        let reason = format!("{}{}", native.ending, remark.unwrap_or_default());
        return Verdict { agreement: Agreement::AsPredicted, reason };
    }
    let mut verdict = Verdict { agreement: Agreement::BugConfirmed, reason: String::new() };
    for bug in bugs {
        let evidence = runs.iter().find_map(|native| evidence(bug, native)).unwrap_or_else(|| {
            verdict.agreement = Agreement::BugUnconfirmed;
            let advice = match arguments.sanitize {
                _ if bug.kind == BugKind::Deadlock => "its threads did not all block",
                _ if run.program.language == Language::Java => "the JVM does not throw it",
                true => "no sanitizer saw it",
                false => "this kind needs --sanitize",
            };
            format!("natively the program {}; {advice}", ending(native))
        });
        let separator = if verdict.reason.is_empty() { "" } else { "; " };
        let place = place(&run.program, bug.position);
        verdict.reason += &format!("{separator}{} at {place}: {evidence}", bug.kind.name());
    }
    verdict
}

/// An executable that we did not build may die with output still in its buffer.
fn lost_its_buffer(arguments: &Arguments, prediction: &Prediction, native: &NativeRun) -> bool {
    arguments.binary.is_some()
        && prediction.path.record.ending == Ending::Stopped
        && prediction.stdout.starts_with(&native.stdout)
}

/// As in a shell, death by signal N counts as status 128 + N.
fn has_status(native: &NativeRun, status: u8) -> bool {
    let status = i32::from(status);
    [NativeEnding::Exited(status), NativeEnding::Signalled(status - 128)].contains(&native.ending)
}

fn difference(
    arguments: &Arguments,
    run: &StoredRun,
    prediction: &Prediction,
    native: &NativeRun,
) -> Option<String> {
    let predicted = |kind: &BugKind| prediction.path.bugs.iter().any(|bug| bug.kind == *kind);
    let unexpected: Vec<_> = BugKind::ALL
        .into_iter()
        .filter(|kind| run.setup.checks.contains(*kind) && !predicted(kind))
        .collect();
    if let Some(line) = reports(native).find(|line| unexpected.iter().any(|&kind| is_sign_of(kind, line))) {
        return Some(format!("a sanitizer reports a bug that was not predicted: {line}"));
    }
    if let Some(reason) = mismatch(native) {
        return (prediction.path.record.ending != Ending::Cut).then_some(reason);
    }
    let found_leak = reports(native).any(|line| is_sign_of(BugKind::Leak, &line));
    let expected = match (prediction.path.record.ending, prediction.path.bugs.last()) {
        // LeakSanitizer replaces the status.
        (Ending::Exited(status), _) if !found_leak && !has_status(native, status) => {
            format!("exit with status {status}")
        }
        (Ending::Stopped, Some(bug)) if evidence(bug, native).is_none() => {
            format!("stop at `{}`", bug.kind.name())
        }
        _ => {
            let differs = prediction.path.record.ending != Ending::Cut
                && native.stdout != prediction.stdout
                && !lost_its_buffer(arguments, prediction, native);
            return differs.then(|| output_difference(&prediction.stdout, &native.stdout));
        }
    };
    Some(format!("it should {expected}, but natively it {}", ending(native)))
}

fn ending(native: &NativeRun) -> String {
    match threads::finding(native) {
        Some((kind, _)) if kind == "end" => "reaches the end of its schedule".into(),
        Some((kind, seen)) => format!("stops at `{kind}`: {seen}"),
        None => native.ending.to_string(),
    }
}

pub fn mismatch(native: &NativeRun) -> Option<String> {
    let stderr = String::from_utf8_lossy(&native.stderr);
    let (_, reason) = stderr.rsplit_once(MISMATCH.1).filter(|_| native.ending == MISMATCH.0)?;
    Some(printable(reason.trim_end()))
}

fn output_difference(predicted: &[u8], native: &[u8]) -> String {
    let same = predicted.iter().zip(native).take_while(|(a, b)| a == b).count();
    let line = 1 + predicted[..same].iter().filter(|&&byte| byte == b'\n').count();
    let line_start = predicted[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let start = line_start.max(same.saturating_sub(EXCERPT_BYTES / 2));
    let excerpt = |output: &[u8]| string_literal(&output[start..output.len().min(start + EXCERPT_BYTES)]);
    format!(
        "line {line} of its output should have {}, but natively has {}",
        excerpt(predicted),
        excerpt(native)
    )
}

/// The headline of each of the sanitizers' reports.
fn reports(native: &NativeRun) -> impl Iterator<Item = String> {
    native.sanitizer_report.lines().filter_map(|line| {
        let (_, headline) =
            ["runtime error: ", "ERROR: ", "WARNING: MemorySanitizer: ", "WARNING: ThreadSanitizer: "]
                .into_iter()
                .find_map(|marker| line.split_once(marker))?;
        // What follows these is addresses, which differ from run to run.
        let endings =
            [" on address", " on unknown address", " on 0x", ": memory ranges", ": 0x", " at pc", " (pid="];
        let end = endings.into_iter().filter_map(|ending| headline.find(ending)).min();
        Some(printable(&headline[..end.unwrap_or(headline.len())]))
    })
}

fn evidence(bug: &Bug, native: &NativeRun) -> Option<String> {
    if let Some((_, seen)) = threads::finding(native).filter(|(kind, _)| kind == bug.kind.name()) {
        return Some(seen);
    }
    if let Some(seen) = super::java::evidence(bug, native) {
        return Some(seen);
    }
    let signals: &[i32] = match bug.kind {
        BugKind::Assertion | BugKind::Abort | BugKind::Unreachable | BugKind::Panic => {
            &[SIGABRT, SIGILL, SIGTRAP]
        }
        BugKind::DivisionByZero | BugKind::DivisionOverflow => &[SIGFPE],
        BugKind::DoubleFree | BugKind::InvalidFree => &[SIGABRT, SIGSEGV, SIGBUS],
        BugKind::BadCall => &[SIGSEGV, SIGBUS, SIGILL],
        BugKind::DataRace | BugKind::Deadlock => &[],
        kind if kind.has_natural_result() => &[],
        _ => &[SIGSEGV, SIGBUS],
    };
    reports(native).find(|line| is_sign_of(bug.kind, line)).or(match native.ending {
        NativeEnding::Signalled(signal) if signals.contains(&signal) => Some(native.ending.to_string()),
        _ => None,
    })
}

fn is_sign_of(kind: BugKind, headline: &str) -> bool {
    let signs: &[&str] = match kind {
        BugKind::OutOfBounds => &[
            "buffer-overflow",
            "buffer-underflow",
            "use-after-poison",
            "out of bounds",
            "insufficient space",
            "negative-size-param",
            "unknown-crash",
            "SEGV",
        ],
        BugKind::NullDereference => &["null pointer of type", "SEGV"],
        BugKind::UseAfterFree => &["heap-use-after-free"],
        BugKind::UseAfterReturn => &["stack-use-after-return", "stack-use-after-scope"],
        BugKind::DoubleFree => &["double-free"],
        BugKind::InvalidFree => &["attempting free", "SEGV"],
        BugKind::ReadOnlyWrite | BugKind::BadCall => &["SEGV"],
        BugKind::DivisionByZero => &["division by zero"],
        BugKind::DivisionOverflow => &["division of"],
        BugKind::BadShift => &["shift exponent"],
        BugKind::SignedOverflow => &["signed integer overflow", "negation of"],
        BugKind::Uninitialized => &["use-of-uninitialized-value"],
        BugKind::Leak => &["detected memory leaks"],
        BugKind::Overlap => &["param-overlap"],
        BugKind::StackOverflow => &["stack-overflow"],
        BugKind::Unreachable => &["unreachable program point"],
        BugKind::DataRace => &["data race", "heap-use-after-free"],
        BugKind::Assertion
        | BugKind::Abort
        | BugKind::Panic
        | BugKind::Deadlock
        | BugKind::Deadline
        | BugKind::Exception => &[],
    };
    signs.iter().any(|sign| headline.contains(sign))
}
