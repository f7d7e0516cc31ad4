//! Runs a path again from its record. The model decides every branch, so no solver can make it drift.

use std::collections::BTreeMap;
use std::time::Instant;

use everypath_ir::{BlockId, Op, Position, Program};
use everypath_machine::{End, Image, Machine, State};
use everypath_outcome::{Condition, ConditionSource, CutReason, Ending, Record, Setup, Side, Trace};
use everypath_solver::{Answer, PathCondition, Solver};
use everypath_term::Model;

use crate::path::SLICE;
use crate::report::Detail;

pub fn rebuild(program: &Program, setup: &Setup, record: &Record, detail: &Detail) -> Trace {
    let image = Image::new(program, setup);
    let mut rebuilder = Rebuilder { image: &image, machine: Machine::rebuilding(&image) };
    rebuilder.rebuild(record, detail, None).0.expect("only a deadline makes it give up")
}

/// Rebuilds many paths of one program, and keeps count of what they reach.
pub struct Rebuilder<'a> {
    image: &'a Image<'a>,
    machine: Machine<'a>,
}

/// What a path reaches, and none that was rebuilt before it.
#[derive(Default)]
pub struct NewlyReached {
    /// Run to their end.
    pub blocks: Vec<BlockId>,
    pub sides: Vec<Side>,
    /// The block within which the path ends, and where.
    pub begun: Option<(BlockId, Position)>,
}

impl<'a> Rebuilder<'a> {
    pub fn new(image: &'a Image<'a>) -> Self {
        let mut machine = Machine::rebuilding(image);
        machine.count_sides();
        Self { image, machine }
    }

    /// There is no trace when the deadline passes first.
    pub fn rebuild(
        &mut self,
        record: &Record,
        detail: &Detail,
        deadline: Option<Instant>,
    ) -> (Option<Trace>, NewlyReached) {
        self.machine.follow(record, detail.branches);
        let mut state = self.image.start(record.model.clone());
        let end = loop {
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return (None, self.newly_reached(&state));
            }
            // One more run after the last block has begun takes the path to that block's end.
            let is_in_last_block = state.instructions() >= record.instructions;
            let until = record.instructions.saturating_add(u64::from(record.ending != Ending::Cut));
            let slice_end = until.min(state.instructions() + SLICE);
            match self.machine.run(&mut state, slice_end) {
                None if !is_in_last_block || state.instructions() < until => {}
                end => break end,
            }
        };
        let cut = match end {
            Some(End::Cut(cut)) if record.ending == Ending::Cut && cut.reason != CutReason::Interrupted => {
                Some(cut)
            }
            _ => None,
        };
        let mut recording = self.machine.take_recording();
        if let Some(options) = &detail.solver {
            mark_implied(&mut recording.conditions, &record.model, &mut Solver::new(options.clone()));
        }
        let mut path = state.result(record.ending, cut);
        let is_counted =
            |condition: &&Condition| condition.source == ConditionSource::Branch && !condition.implied;
        path.constraints = recording.conditions.iter().filter(is_counted).count() as u32;
        let trace = Trace {
            path,
            conditions: recording.conditions,
            branches: recording.branches.unwrap_or_default(),
            status: recording.status,
            stdout: recording.stdout,
            stderr: recording.stderr,
        };
        (Some(trace), self.newly_reached(&state))
    }

    /// How often the paths so far have entered each block, and taken each side.
    pub fn counts(&self) -> (Vec<u64>, BTreeMap<Side, u64>) {
        (self.machine.block_counts.clone(), self.machine.side_counts())
    }

    fn newly_reached(&mut self, state: &State) -> NewlyReached {
        let Machine { events, block_counts, .. } = &mut self.machine;
        let mut blocks = std::mem::take(&mut events.first_entered);
        let begun = open_block(self.image.program(), state)
            .filter(|(block, _)| blocks.last() == Some(block) && block_counts[block.0 as usize] == 1);
        // It stays new, for a later path that runs all of it.
        if let Some((block, _)) = begun {
            block_counts[block.0 as usize] = 0;
            blocks.pop();
        }
        NewlyReached { blocks, sides: events.first_taken.drain(..).map(|first| first.side).collect(), begun }
    }
}

fn open_block(program: &Program, state: &State) -> Option<(BlockId, Position)> {
    let (function, next) = state.calls().next().filter(|_| !state.is_before_a_block(program))?;
    let body = program.function(function).body.as_ref()?;
    body.code[..next as usize].iter().rev().find_map(|op| match *op {
        Op::Enter { block, .. } => Some((block, body.positions[next as usize])),
        _ => None,
    })
}

fn mark_implied(conditions: &mut [Condition], model: &Model, solver: &mut Solver) {
    let mut path = PathCondition::following(model.clone());
    for condition in conditions {
        condition.implied = matches!(solver.check(&path, &condition.term.inverted()), Answer::Impossible);
        if !condition.implied {
            path.assume(condition.term.clone());
        }
    }
}
