//! Paths that stand at the same place become one, with values that their conditions choose between.
//!
//! The paths of one region never share a new heap block's index or address, or a new input's bytes. A merged path
//! cannot be rebuilt from a record, but each of its inputs can: it is simply run again.

mod doubts;
mod join;
mod lineage;

use std::sync::Arc;

use everypath_outcome::{Ending, Input, PathResult};
use everypath_term::{Model, Term};

pub(crate) use self::doubts::BranchCosts;
use self::lineage::Lineage;
use crate::machine::{End, Machine, Mode, Runner};
use crate::proof::{Induction, Milestone, Stage};
use crate::state::State;

/// No number of calls of `klee_close_merge` closes a region of this depth.
const NEVER_CLOSED: u64 = 1 << 62;

#[derive(Clone, Default)]
pub(crate) struct Merging {
    /// How many regions are open.
    depth: u64,
    pub lineage: Lineage,
    /// How many more constraints than the merged path the deepest of its paths may have.
    merged_constraints: u32,
    /// For each of the first inputs, the condition that the path asks for it. It asks for all later ones.
    input_guards: Arc<Vec<Term>>,
    /// No new input starts before this offset.
    pub input_end: u32,
    /// The instruction that the path runs again has decided on its next input, which so must stay where it is.
    pub has_drawn_input: bool,
    /// The loops that are being proved by their invariants, outermost first.
    pub inductions: Vec<Arc<Induction>>,
    pub stage: Stage,
    /// The code that runs is known to pass its checks on all real values, so a check only rules out others.
    pub trusts_checks: bool,
}

/// How far the paths of a region have used up what they must not share.
#[derive(Default)]
pub struct Marks {
    objects: u32,
    heap_end: u64,
    input_end: u32,
}

impl Machine<'_> {
    /// As `run`, for a path of a region.
    pub fn run_in_region(&mut self, state: &mut State, marks: &mut Marks, mut until: u64) -> Option<End> {
        state.memory.skip_to(marks.objects);
        state.heap_end = state.heap_end.max(marks.heap_end);
        if std::mem::take(&mut state.merging_mut().has_drawn_input) {
            until = state.instructions;
        } else {
            state.merging_mut().input_end = state.input_end().max(marks.input_end);
        }
        state.merging_mut().lineage.forget_lone_forks();
        let end = self.run(state, until);
        *marks = Marks {
            objects: state.memory.used(),
            heap_end: state.heap_end,
            input_end: state.input_end().max(marks.input_end),
        };
        if let (Some(End::Excluded), Stage::After { is_abstract: false, .. }) =
            (&end, &state.merging_mut().stage)
        {
            self.events.milestones.push(Milestone::Unfit("it drops some paths after the call"));
        }
        if !matches!(end, None | Some(End::Impossible)) {
            state.note_loss();
        }
        end
    }
}

impl Runner<'_, '_> {
    /// A path that only follows its model has nothing to merge with.
    pub(crate) fn change_region(&mut self, opens: bool) {
        if matches!(self.machine.mode, Mode::Exploring(_)) && self.machine.opens_regions {
            if opens {
                self.state.open_region(1);
            } else if let Some(merging) = &mut self.state.merging {
                merging.depth = merging.depth.saturating_sub(1);
            }
            self.machine.pauses = true;
        }
    }
}

impl State {
    /// Makes all the rest of the path one region.
    pub fn merge_from_here(&mut self) {
        self.open_region(NEVER_CLOSED);
    }

    fn open_region(&mut self, depth: u64) {
        self.merging_mut().depth += depth;
        self.memory.may_merge = true;
        self.seeds.clear();
    }

    /// From here on, inputs that fail a check are dropped without a report.
    pub fn trust_checks(&mut self) {
        self.merging_mut().trusts_checks = true;
    }

    /// No path that has merged into this one has more constraints.
    pub fn most_constraints(&self) -> u32 {
        self.constraints + self.merging.as_ref().map_or(0, |merging| merging.merged_constraints)
    }

    pub fn is_in_region(&self) -> bool {
        self.merging.as_ref().is_some_and(|merging| merging.depth > 0)
    }

    /// Makes it an ordinary path again, once its region has closed and has no other paths to merge it with.
    pub fn leave_region(&mut self) {
        self.merging_mut().lineage = Lineage::default();
        self.memory.may_merge = false;
    }

    /// A copy that is no relative of any other path.
    pub(crate) fn set_apart(&self) -> Self {
        let mut copy = self.clone();
        copy.merging_mut().lineage = Lineage::default();
        copy
    }

    /// A result for each bug that the path has survived. They are taken off it, since they are not those of the paths
    /// that it will merge with.
    pub fn take_bugs(&mut self) -> Vec<PathResult> {
        let mut results = Vec::new();
        while self.has_bugs() {
            results.push(self.result(Ending::Stopped, None));
            self.findings.pop();
        }
        results
    }

    pub(crate) fn merging_mut(&mut self) -> &mut Merging {
        self.merging.get_or_insert_default()
    }

    pub(crate) fn input_end(&self) -> u32 {
        let end = self.inputs.last().map_or(0, |last| last.offset + last.size);
        self.merging.as_ref().map_or(end, |merging| merging.input_end.max(end))
    }
}

impl Merging {
    /// The inputs that the program asks for under this model, side by side, and their bytes.
    pub fn inputs_taken(&self, inputs: &[Input], model: &Model) -> (Arc<Vec<Input>>, Model) {
        let is_taken =
            |(index, _): &(usize, _)| self.input_guards.get(*index).is_none_or(|guard| model.holds(guard));
        crate::state::side_by_side(inputs.iter().enumerate().filter(is_taken).map(|(_, input)| input), model)
    }
}
