//! Runs the program up to the point where it first takes input.

use everypath_machine::{End, Probe};
use everypath_term::Model;

use super::{MOST_BEFORE_INPUT, SLICE, Subject};
use crate::Error;

/// What a run may take, beside a multiple of what an empty text takes.
const MOST_INSTRUCTIONS: u64 = 400_000;

impl Subject<'_> {
    pub(super) fn go_to_input(&mut self) -> Result<(), Error> {
        let mut state = self.start.clone();
        self.prober.probe(&mut state, Model::default(), Probe::default());
        while state.inputs().is_empty() {
            let until = state.instructions() + SLICE;
            match self.prober.run(&mut state, until) {
                _ if !state.inputs().is_empty() => {}
                Some(End::Cut(cut)) => return Err(Error::CutBeforeInput(cut)),
                Some(_) => return Err(Error::NoInput),
                None if self.is_spent() || state.instructions() > MOST_BEFORE_INPUT => {
                    return Err(Error::NoInputYet);
                }
                None => {}
            }
        }
        let first = &state.inputs()[0].name;
        if first != if self.options.fuzz_length.is_some() { "size" } else { "stdin_length" } {
            return Err(Error::OtherInput(first.clone()));
        }
        // A run stops only where a block begins, and the longest block is a safe distance.
        let longest =
            self.program.blocks.iter().map(|block| block.instructions.len()).max().unwrap_or(0) as u64;
        let until = state.instructions().saturating_sub(longest + 1);
        self.confirmer.probe(&mut self.start, Model::default(), Probe::default());
        while self.start.instructions() < until {
            self.confirmer.run(&mut self.start, until);
        }
        let before = self.totals.progress.instructions;
        self.confirm(b"");
        self.most_instructions = MOST_INSTRUCTIONS + 8 * (self.totals.progress.instructions - before);
        Ok(())
    }
}
