//! Follows one run to its end, and judges whether its text was valid.

use std::time::Instant;

use everypath_machine::{End, Machine, State};

use super::{Hook, SLICE, Verdict};
use crate::{Options, Validity};

const SYMBOLIC_SLICE: u64 = 500;

pub struct Limits {
    pub instructions: u64,
    pub deadline: Option<Instant>,
    /// Whether the run stops once its conditions grow large.
    pub has_small_terms: bool,
}

/// Gives no end for a path that met a limit, or that the hook stopped.
pub fn follow<'a>(
    machine: &mut Machine<'a>,
    state: &mut State,
    options: &Options,
    Limits { instructions, deadline, has_small_terms }: Limits,
    hook: Hook<'_, 'a>,
) -> (Option<End>, Verdict) {
    let marker = match options.validity {
        Validity::Calls(block) | Validity::Avoids(block) => block.0 as usize,
        _ => 0,
    };
    let (last, calls, mut result) = (state.instructions() + instructions, machine.block_counts[marker], None);
    let (slice, mut seen) = (if has_small_terms || deadline.is_some() { SYMBOLIC_SLICE } else { SLICE }, 0);
    let end = loop {
        if let Some(end) = machine.run(state, last.min(state.instructions() + slice)) {
            break end;
        }
        match machine.probe.as_mut().and_then(|probe| probe.returned.take()) {
            Some(returned) if Some(returned.function) == options.fuzz_entry => {
                result = returned.number(state)
            }
            Some(returned) if !hook(machine, state, &returned) => return (None, Verdict::Unknown),
            _ => {}
        }
        let decisions = machine.probe.as_ref().map_or(&[][..], |probe| &probe.decisions);
        let newest = decisions[std::mem::replace(&mut seen, decisions.len())..].last();
        if has_small_terms && newest.is_some_and(|decision| crate::splits::is_large(&decision.condition)) {
            return (None, Verdict::Unknown);
        }
        if state.instructions() >= last || deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return (None, Verdict::Unknown);
        }
    };
    let End::Exited(status) = end else { return (Some(end), Verdict::Unknown) };
    let prints = |text: &[u8]| {
        machine.printed().iter().any(|output| output.windows(text.len()).any(|part| part == text))
    };
    let is_valid = match &options.validity {
        Validity::Exits(wanted) => result.map_or(status, |result| result as u8) == *wanted,
        Validity::Prints(text) => prints(text),
        Validity::Lacks(text) => !prints(text),
        Validity::Calls(_) => machine.block_counts[marker] > calls,
        Validity::Avoids(_) => machine.block_counts[marker] == calls,
    };
    (Some(end), if is_valid { Verdict::Valid } else { Verdict::Invalid })
}
