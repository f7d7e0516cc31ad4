//! Runs a path again from its record. The model decides every branch, so no solver can make it drift.

use everypath_ir::Program;
use everypath_machine::{End, Image, Machine};
use everypath_outcome::{Condition, ConditionSource, CutReason, Ending, Record, Setup, Trace};
use everypath_solver::{Answer, PathCondition, Solver};
use everypath_term::Model;

use crate::report::Detail;

pub fn rebuild(program: &Program, setup: &Setup, record: &Record, detail: &Detail) -> Trace {
    let image = Image::new(program, setup);
    let mut machine = Machine::following(&image, record, detail.branches);
    let mut state = image.start(record.model.clone());
    let end = loop {
        // One more run after the last block has begun takes the path to that block's end.
        let is_in_last_block = state.instructions() >= record.instructions;
        let until = record.instructions + u64::from(record.ending != Ending::Cut);
        match machine.run(&mut state, until) {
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
    let mut recording = machine.into_recording();
    if let Some(options) = &detail.solver {
        mark_implied(&mut recording.conditions, &record.model, &mut Solver::new(options.clone()));
    }
    let mut path = state.result(record.ending, cut);
    let is_counted =
        |condition: &&Condition| condition.source == ConditionSource::Branch && !condition.implied;
    path.constraints = recording.conditions.iter().filter(is_counted).count() as u32;
    Trace {
        path,
        conditions: recording.conditions,
        branches: recording.branches.unwrap_or_default(),
        status: recording.status,
        stdout: recording.stdout,
        stderr: recording.stderr,
    }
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
