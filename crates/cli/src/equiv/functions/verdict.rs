//! The last lines of a comparison.

use everypath_artifacts::wording::{file_and_line, printable};
use everypath_artifacts::{CutEntry, ProofVerdict, Summary, file_names};
use everypath_harness::rust::MISFIT;
use everypath_harness::{DIFFERENCE, NO_SHARED_STATE};

use super::report::{Reporter, is_generated_file, without_prefixes};
use crate::terminal;

const MOST_REASONS: usize = 12;

pub fn print(reporter: &Reporter, summary: &Summary) {
    let Some(proof) = summary.proofs.last() else { return };
    summary.messages.keys().for_each(|message| terminal::remark(&printable(message)));
    summary.write_error.iter().for_each(|error| terminal::warning(error));
    let sides = format!("{} and {}", reporter.label(0), reporter.label(1));
    let mut lines = vec![match proof.verdict {
        ProofVerdict::Proved => format!("proved: {sides} are equal"),
        ProofVerdict::Refuted if summary.bugs.iter().all(|bug| bug.message == DIFFERENCE || bug.message.contains(MISFIT)) => {
            format!("refuted: {sides} differ on the input above")
        }
        ProofVerdict::Refuted => "refuted: the bug above comes before any comparison; fix it, or exclude its inputs with --requires".into(),
        ProofVerdict::Bounded => format!("bounded: {sides} agree within the bound on loops, which is no proof"),
        ProofVerdict::Undecided | ProofVerdict::Assumed => format!("undecided: {sides} may or may not differ"),
    }];
    lines.extend(summary.cuts.iter().take(MOST_REASONS).map(|cut| format!("  reason    {}", reason(cut))));
    if summary.cuts.iter().any(|cut| matches!(&cut.reason[..], "time-limit" | "solver-timeout")) {
        lines.push(
            "  try       more time (--max-time), a smaller --size or --max-elements, or fewer inputs (--requires)".into(),
        );
    }
    if proof.verdict != ProofVerdict::Refuted {
        // The generated assumptions are among the others in words.
        let is_quoted =
            |line: &&String| file_names::SIDES.iter().any(|side| line.contains(&format!("{side}:")));
        let assumes = proof.assumes.iter().filter(|line| !is_quoted(line));
        lines.extend(proof.uses.iter().map(|spec| format!("  uses      {}", printable(spec))));
        lines.extend(assumes.map(|line| format!("  assumes   {}", printable(line))));
    }
    if proof.verdict == ProofVerdict::Refuted && summary.bugs.iter().all(|bug| bug.message == DIFFERENCE) {
        lines.push(format!("  assumes   {NO_SHARED_STATE}"));
    }
    lines.push(format!("  time      {:.2} s", summary.seconds));
    terminal::print(&without_prefixes(&lines.join("\n")));
}

fn reason(cut: &CutEntry) -> String {
    match is_generated_file(&cut.file) {
        _ if cut.reason == "vacuous" => {
            "--requires, or an assumption in the code, admits no input, so nothing was compared; weaken it"
                .into()
        }
        false if cut.line != 0 => {
            format!("{}: {}", file_and_line(&cut.file, cut.line), printable(&cut.message))
        }
        _ => printable(&cut.message),
    }
}
