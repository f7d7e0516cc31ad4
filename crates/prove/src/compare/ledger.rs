//! What the workers of a comparison have found so far.

use std::collections::{BTreeMap, BTreeSet};

use everypath_explore::Totals;
use everypath_ir::{Origin, Position, Program};
use everypath_outcome::{ConditionSource, Cut, CutReason};

use super::Group;
use super::example::{Example, Kind};
use super::walk::Walk;

const MOST_MESSAGES: usize = 1000;

#[derive(Default)]
pub struct Ledger {
    pub right: Totals,
    pub pairs: u64,
    /// Paths and questions that were dropped because the comparison is stopping.
    pub abandoned: u64,
    pub groups: BTreeMap<Kind, Group>,
    pub assumed_at: [BTreeSet<Position>; 2],
}

impl Ledger {
    pub fn cut(&mut self, cut: Cut, count: u64) {
        self.right.progress.paths.cut += count;
        *self.right.cuts.entry(cut).or_default() += count;
    }

    /// The solver knows only that it was interrupted, and not by which budget.
    pub fn give_up(&mut self, cut: Cut) {
        if cut.reason == CutReason::Interrupted { self.abandoned += 1 } else { self.cut(cut, 1) }
    }

    pub fn note_message(&mut self, message: String) {
        let messages = &mut self.right.messages;
        if messages.len() < MOST_MESSAGES || messages.contains_key(&message) {
            *messages.entry(message).or_default() += 1;
        }
    }

    /// The runtime's own assumptions have no line.
    pub fn note_assumptions(&mut self, side: usize, walk: &Walk) {
        let assumptions = walk.conditions.iter().filter(|met| met.source == ConditionSource::Assumption);
        self.assumed_at[side].extend(assumptions.map(|met| met.position).filter(|at| at.line != 0));
    }

    pub fn add_example(&mut self, example: Example) {
        match self.groups.get_mut(&example.kind) {
            Some(group) => {
                group.pairs += 1;
                if example.clutter < group.example.clutter {
                    group.example = example;
                }
            }
            None => drop(self.groups.insert(example.kind, Group { example, pairs: 1 })),
        }
    }

    pub fn measure_coverage(&mut self, program: &Program) {
        let Totals { progress, block_counts, .. } = &mut self.right;
        for (block, &count) in program.blocks.iter().zip(&*block_counts) {
            if program.function(block.function).origin == Origin::User {
                progress.coverable_instructions += block.instructions.len() as u64;
                progress.covered_instructions += if count > 0 { block.instructions.len() as u64 } else { 0 };
            }
        }
    }
}
