//! A proof's verdict, for scripts and for people.

use everypath_artifacts::wording::{counted, file_and_line, place, printable};
use everypath_artifacts::{ProofEntry, ProofVerdict, Summary};
use everypath_outcome::{BugKind, Setup};
use everypath_prove::{Proof, StandIn, Verdict};

use crate::run::Run;
use crate::source_text::SourceText;
use crate::{Status, terminal};

const MOST_LINES_OF_A_LIST: usize = 12;

pub fn entry(name: String, proof: &Proof, run: &Run, summary: &Summary, stand_ins: &[StandIn]) -> ProofEntry {
    let unreached = proof.unreached_assertions.iter().map(|&at| place(&run.program, at));
    ProofEntry {
        name: name.strip_prefix(everypath_harness::TRIAL_PREFIX).unwrap_or(&name).into(),
        verdict: match proof.verdict {
            _ if summary.solver.disagreements > 0 => ProofVerdict::Undecided,
            Verdict::Proved => ProofVerdict::Proved,
            Verdict::Refuted => ProofVerdict::Refuted,
            Verdict::Bounded => ProofVerdict::Bounded,
            Verdict::Undecided => ProofVerdict::Undecided,
        },
        uses: stand_ins.iter().map(|stand_in| stand_in.spec.clone()).collect(),
        assumes: summary.assumes.clone(),
        warnings: unreached.map(|place| format!("no path reaches the assertion at {place}")).collect(),
    }
}

pub fn assumed(name: String) -> ProofEntry {
    ProofEntry {
        name,
        verdict: ProofVerdict::Assumed,
        uses: Vec::new(),
        assumes: Vec::new(),
        warnings: Vec::new(),
    }
}

/// What the harness and the flags take for granted.
pub fn assumptions(run: &Run, proof: &Proof) -> Vec<String> {
    let quoted = proof.assumed_at.iter().map(|&at| {
        let source = SourceText::read(&run.program, at.file).map(SourceText::into_text).unwrap_or_default();
        let line = at.line.checked_sub(1).and_then(|index| source.lines().nth(index as usize));
        format!("{}: {}", place(&run.program, at), line.map_or("an assumption", str::trim))
    });
    quoted.chain(on_checks(&run.setup)).collect()
}

pub fn on_checks(setup: &Setup) -> Option<String> {
    let unchecked = BugKind::ALL.into_iter().filter(|&kind| !setup.checks.contains(kind));
    let unchecked: Vec<_> = unchecked.map(BugKind::name).collect();
    (!unchecked.is_empty()).then(|| format!("these are no bugs: {}", unchecked.join(", ")))
}

pub fn on_allocations(setup: &Setup, proof: &Proof) -> Option<String> {
    (proof.allocates && !setup.alloc_may_fail).then(|| "allocations do not fail (--alloc-may-fail)".into())
}

pub fn status(entries: &[ProofEntry]) -> Status {
    let has = |verdict| entries.iter().any(|entry| entry.verdict == verdict);
    if has(ProofVerdict::Refuted) {
        Status::Found
    } else if has(ProofVerdict::Undecided) || has(ProofVerdict::Bounded) {
        Status::Undecided
    } else {
        Status::Clean
    }
}

pub fn print(summary: &Summary) {
    let Some(ProofEntry { name, verdict, uses, assumes, warnings }) = summary.proofs.last() else { return };
    summary.messages.keys().for_each(|message| terminal::remark(&printable(message)));
    shortened(warnings.clone()).iter().for_each(|warning| terminal::warning(warning));
    summary.write_error.iter().for_each(|error| terminal::warning(error));
    let name = printable(name);
    let mut lines = vec![match verdict {
        ProofVerdict::Proved => format!("proved: no assertion or check can fail in `{name}`"),
        ProofVerdict::Refuted => format!("refuted: `{name}` fails on the input above"),
        ProofVerdict::Bounded => {
            format!("bounded: nothing fails in `{name}` within the bound on loops, which is no proof")
        }
        ProofVerdict::Undecided | ProofVerdict::Assumed => {
            format!("undecided: `{name}` is neither proved nor refuted")
        }
    }];
    let reasons = summary.cuts.iter().map(|cut| match cut.line {
        0 => printable(&cut.message),
        line => format!("{}: {}", file_and_line(&cut.file, line), printable(&cut.message)),
    });
    lines.extend(shortened(reasons.collect()).iter().map(|reason| format!("  reason    {reason}")));
    if summary.cuts.iter().any(|cut| matches!(&cut.reason[..], "time-limit" | "solver-timeout")) {
        lines.push("  try       more time, smaller inputs, or a proof in parts (everypath_use_spec, --uninterpreted)".into());
    }
    if *verdict != ProofVerdict::Refuted {
        lines.extend(uses.iter().map(|spec| format!("  uses      {}", printable(spec))));
        lines.extend(assumes.iter().map(|line| format!("  assumes   {}", printable(line))));
    }
    lines.push(format!("  time      {:.2} s", summary.seconds));
    terminal::print(&lines.join("\n"));
}

pub fn print_overview(entries: &[ProofEntry]) {
    let lines =
        entries.iter().map(|entry| format!("  {:<9} {}", entry.verdict.name(), printable(&entry.name)));
    terminal::print(&format!(
        "\n{}:\n{}",
        counted(entries.len() as u64, "verdict"),
        lines.collect::<Vec<_>>().join("\n")
    ));
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_LINES_OF_A_LIST {
        let more = lines.len() - MOST_LINES_OF_A_LIST;
        lines.splice(MOST_LINES_OF_A_LIST.., [format!("and {more} more, listed in summary.json")]);
    }
    lines
}
