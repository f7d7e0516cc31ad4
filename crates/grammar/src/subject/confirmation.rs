//! Makes tests of texts.

use everypath_machine::{End, Probe};
use everypath_outcome::{Cut, CutReason, Ending, PathResult};
use everypath_term::Model;

use super::Subject;
use super::path::{Limits, follow};

impl Subject<'_> {
    /// Runs the text with nothing symbolic, and makes it a test. Says whether it shows anything new.
    pub fn confirm(&mut self, text: &[u8]) -> bool {
        if text.len() > self.longest_text() || self.tests.contains(text) {
            return false;
        }
        let (mut state, model) = (self.start.clone(), [&(text.len() as u32).to_le_bytes(), text].concat());
        self.confirmer.probe(&mut state, Model::from_bytes(model), Probe::default());
        let (end, _) = follow(
            &mut self.confirmer,
            &mut state,
            self.options,
            Limits { instructions: self.most_instructions, deadline: None, has_small_terms: false },
            &mut |_, _, _| true,
        );
        self.spend(&state, 0);
        let here = |reason| Cut { reason, position: state.position(self.program) };
        let (ending, cut) = match end {
            Some(End::Exited(status)) => (Ending::Exited(status), None),
            Some(End::Cut(cut)) => (Ending::Cut, Some(cut)),
            Some(_) if state.has_bugs() => (Ending::Stopped, None),
            Some(_) => return false,
            None => (Ending::Cut, Some(here(CutReason::InstructionLimit))),
        };
        let events = std::mem::take(&mut self.confirmer.events);
        let path = PathResult {
            new_blocks: events.first_entered.into_iter().filter(|&block| self.size_of(block) > 0).collect(),
            new_sides: events.first_taken.iter().map(|taken| taken.side).collect(),
            ..state.result(ending, cut)
        };
        let known = self.bugs.len();
        self.bugs.extend(path.bugs.iter().map(|bug| (bug.kind, bug.position)));
        self.totals.progress.covered_instructions +=
            path.new_blocks.iter().map(|&block| self.size_of(block)).sum::<u64>();
        self.totals
            .coverage_over_time
            .push((self.started.elapsed(), self.totals.progress.covered_instructions));
        self.totals.assumptions.extend(events.assumptions);
        path.cut.iter().for_each(|cut| *self.totals.cuts.entry(cut.clone()).or_default() += 1);
        let counts = &mut self.totals.progress.paths;
        match (path.bugs.is_empty(), ending) {
            (false, _) => counts.failed += 1,
            (true, Ending::Cut) => counts.cut += 1,
            (true, _) => counts.completed += 1,
        }
        self.tests.insert(text.into());
        self.observer.paths_ended(std::slice::from_ref(&path));
        !path.new_blocks.is_empty() || self.bugs.len() > known
    }
}
