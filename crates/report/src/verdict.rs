//! What a summary amounts to, in words. Every format takes its verdict from here.

use everypath_artifacts::wording::{bugs_found, counted, file_and_line, grouped, printable};
use everypath_artifacts::{CutEntry, ProofEntry, ProofVerdict, Summary};
use serde::Serialize;

#[derive(Serialize)]
pub struct Verdict {
    /// `complete`, `incomplete`, `undecided`, `unfinished`, `fault`, or the verdict of the weakest proof.
    pub word: String,
    pub sentence: String,
    pub complete: bool,
    /// Without those that are suppressed.
    pub bugs: usize,
    /// Why it is not complete, a sentence each.
    pub reasons: Vec<String>,
    pub assumes: Vec<String>,
    /// Each name, with its verdict.
    pub proofs: Vec<(String, ProofVerdict)>,
}

impl Verdict {
    pub fn of(summary: &Summary) -> Self {
        let (word, sentence) = headline(summary);
        let mut assumes = Vec::new();
        let of_proofs = summary.proofs.iter().flat_map(|proof| proof.assumes.iter().chain(&proof.warnings));
        for line in summary.assumes.iter().chain(of_proofs).map(|line| printable(line)) {
            if !assumes.contains(&line) {
                assumes.push(line);
            }
        }
        Self {
            complete: summary.complete && ["complete", "proved"].contains(&word.as_str()),
            word,
            sentence,
            bugs: summary.bugs.len(),
            reasons: reasons(summary),
            assumes,
            proofs: summary.proofs.iter().map(|proof| (printable(&proof.name), proof.verdict)).collect(),
        }
    }
}

fn headline(summary: &Summary) -> (String, String) {
    let found = bugs_found(summary.bugs.len(), summary.suppressed.len());
    let (word, sentence) = match (summary.paths.completed + summary.paths.failed, summary.complete) {
        _ if !summary.finished => ("unfinished", format!("{found} on the paths logged so far")),
        _ if summary.solver.disagreements > 0 => {
            ("fault", "everypath has a fault of its own, so this run proves nothing".into())
        }
        _ if !summary.proofs.is_empty() => return of_proofs(summary),
        (0, true) => ("undecided", "every path was excluded, so nothing was checked".into()),
        (0, false) if summary.bugs.is_empty() => {
            ("undecided", format!("{found}, but no path reached its end"))
        }
        (_, true) => ("complete", format!("every path explored, {found}")),
        (_, false) => ("incomplete", format!("{found} on the paths explored")),
    };
    (word.into(), sentence)
}

fn of_proofs(summary: &Summary) -> (String, String) {
    use ProofVerdict::*;
    let has =
        |verdict: &ProofVerdict| summary.proofs.iter().any(|proof: &ProofEntry| proof.verdict == *verdict);
    let weakest = match [Refuted, Undecided, Bounded, Proved].into_iter().find(has) {
        _ if !summary.bugs.is_empty() => Refuted,
        Some(Proved) if !summary.complete => Undecided,
        weakest => weakest.unwrap_or(Assumed),
    };
    let sentence = match weakest {
        Refuted => "there is a counterexample",
        Undecided => "no counterexample was found, and no proof",
        Bounded => "nothing fails within the bound on loops",
        Proved if has(&Assumed) => "the claim holds for every input, if the assumed specs do",
        Proved => "the claim holds for every input",
        Assumed => "nothing was checked",
    };
    (weakest.name(), sentence.into())
}

fn reasons(summary: &Summary) -> Vec<String> {
    let mut reasons = Vec::new();
    if !summary.finished {
        reasons.push("the run was killed, or is still going on".into());
    }
    reasons.extend(summary.write_error.as_deref().map(printable));
    let mut cuts: Vec<&CutEntry> = summary.cuts.iter().collect();
    cuts.sort_by_key(|cut| (&cut.reason, &cut.message));
    let mut groups: Vec<_> =
        cuts.chunk_by(|a, b| (&a.reason, &a.message) == (&b.reason, &b.message)).collect();
    let total = |places: &[&CutEntry]| places.iter().map(|cut| cut.count).sum::<u64>();
    groups.sort_by_key(|places| std::cmp::Reverse(total(places)));
    for places in groups {
        let known = places.iter().filter(|cut| cut.line != 0);
        let place = match (known.clone().max_by_key(|cut| cut.count), known.count() as u64) {
            (None, _) => String::new(),
            (Some(only), 1) => format!(" at {}", file_and_line(&only.file, only.line)),
            (Some(worst), all) => {
                format!(
                    " at {} and {}",
                    file_and_line(&worst.file, worst.line),
                    counted(all - 1, "other place")
                )
            }
        };
        // On a full disk the summary loses its messages.
        let why = if places[0].message.is_empty() { &places[0].reason } else { &places[0].message };
        reasons.push(format!("{} cut{place}: {}", grouped(total(places)), printable(why)));
    }
    reasons.extend(summary.functions.iter().filter_map(|function| {
        Some(printable(&format!("`{}` was not run: {}", function.name, function.skipped.as_ref()?)))
    }));
    reasons
}

#[cfg(test)]
mod tests {
    use everypath_artifacts::PathTotals;

    use super::*;

    fn verdict(change: impl FnOnce(&mut Summary)) -> (String, bool) {
        let paths = PathTotals { completed: 1, ..PathTotals::default() };
        let mut summary = Summary { finished: true, complete: true, paths, ..Summary::default() };
        change(&mut summary);
        let verdict = Verdict::of(&summary);
        (verdict.word, verdict.complete)
    }

    fn proofs(verdicts: &[ProofVerdict]) -> impl FnOnce(&mut Summary) {
        let entry = |&verdict| ProofEntry {
            name: "p".into(),
            verdict,
            uses: vec![],
            assumes: vec![],
            warnings: vec![],
        };
        move |summary| summary.proofs = verdicts.iter().map(entry).collect()
    }

    #[test]
    fn only_a_whole_run_is_complete() {
        use ProofVerdict::*;
        assert_eq!(verdict(|_| {}), ("complete".into(), true));
        assert_eq!(verdict(|summary| summary.finished = false), ("unfinished".into(), false));
        assert_eq!(verdict(|summary| summary.complete = false), ("incomplete".into(), false));
        assert_eq!(verdict(|summary| summary.paths.completed = 0), ("undecided".into(), false));
        assert_eq!(verdict(|summary| summary.solver.disagreements = 1), ("fault".into(), false));
        assert_eq!(verdict(proofs(&[Proved, Assumed])), ("proved".into(), true));
        assert_eq!(verdict(proofs(&[Proved, Bounded])), ("bounded".into(), false));
        assert_eq!(verdict(proofs(&[Assumed])), ("assumed".into(), false));
    }
}
