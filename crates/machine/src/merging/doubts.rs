//! A proof need not know that each side of a branch is possible, since the sides will merge again.
//!
//! Where that is hard to find out, a path goes on in doubt. Its model then misses some of its conditions, so it only
//! computes. Before it decides anything, the doubt is settled.

use everypath_ir::{CodeIndex, FunctionId, Op};
use everypath_outcome::CutReason;
use everypath_solver::{Answer, GaveUp, Patience};
use everypath_term::{Model, Term};
use rustc_hash::FxHashMap;

use crate::describe::Access;
use crate::machine::{End, Machine, Runner, Step};
use crate::question::cut_reason;
use crate::state::State;

/// A branch is no longer asked about once it has cost this much work without any side being ruled out.
const MOST_WASTED_WORK: u64 = 2_000_000;

/// The work at each branch since a query last ruled a side out there.
pub type BranchCosts = FxHashMap<(FunctionId, CodeIndex), u64>;

impl Runner<'_, '_> {
    pub fn branch_in_proof(&mut self, condition: &Term, then: CodeIndex, otherwise: CodeIndex) -> Step {
        let body = self.image.body(self.state.frame().function);
        let mut sides = [(condition.clone(), then), (condition.inverted(), otherwise)];
        let is_first_taken = match self.state.is_in_doubt() {
            true => !body.is_dead_end(then),
            false => self.model().holds(condition),
        };
        if !is_first_taken {
            sides.swap(0, 1);
        }
        let [(own, own_target), (other, other_target)] = sides;
        let answer = if body.is_dead_end(other_target) {
            // Nothing merges with it, and the answer is needed anyway.
            Some(self.find_input(&other)?)
        } else {
            self.try_branch(&other)
        };
        if !matches!(answer, Some(None)) {
            self.state.note_fork();
            self.state.constraints += 1;
            let mut sibling = self.state.clone();
            sibling.take_side(other, answer.flatten());
            sibling.frame_mut().next = other_target;
            self.machine.events.siblings.push(sibling);
            let model = (!self.state.is_in_doubt()).then(|| self.model().clone());
            self.state.take_side(own, model);
        } else if !self.state.is_in_doubt() {
            self.state.learn(&own);
        }
        self.state.frame_mut().next = own_target;
        Ok(())
    }

    /// An input that takes this side, or that there is none, if it is cheap to tell.
    fn try_branch(&mut self, side: &Term) -> Option<Option<Model>> {
        let (frame, prover) = (self.state.frame(), self.machine.prover.as_ref()?);
        let place = (frame.function, frame.next);
        let wasted = prover.branch_costs.get(&place).copied().unwrap_or(0);
        if self.state.is_in_doubt() || !prover.proving.asks_about_paths || wasted > MOST_WASTED_WORK {
            return None;
        }
        let before = self.machine.extra_work();
        let answer = match self.machine.query(self.state, side, Patience::Brief)? {
            Answer::Possible(model) => Some(Some(model)),
            Answer::Impossible => Some(None),
            Answer::Unknown(_) => None,
        };
        let wasted =
            if matches!(answer, Some(None)) { 0 } else { wasted + self.machine.extra_work() - before };
        self.machine.prover.as_mut()?.branch_costs.insert(place, wasted);
        answer
    }

    /// An input of the path that meets the condition, whether or not the path is in doubt.
    pub fn find_input(&mut self, condition: &Term) -> Step<Option<Model>> {
        let doubts = self.state.merging.as_ref().and_then(|merging| merging.lineage.doubts.as_ref());
        let wanted = doubts.map_or_else(|| condition.clone(), |doubts| doubts.and(condition));
        match self.machine.query(self.state, &wanted, Patience::Full) {
            Some(Answer::Possible(model)) => Ok(Some(model)),
            Some(Answer::Impossible) => Ok(None),
            Some(Answer::Unknown(GaveUp::Interrupted)) | None => Err(self.cut(CutReason::Interrupted)),
            Some(Answer::Unknown(reason)) => Err(self.cut(cut_reason(reason))),
        }
    }

    pub fn settle(&mut self) -> Step {
        if self.settle_for(&Term::boolean(true))? { Ok(()) } else { Err(End::Impossible) }
    }

    /// Says that no input of a path in doubt meets the condition, by false, or else ends the doubt.
    pub fn settle_for(&mut self, condition: &Term) -> Step<bool> {
        if !self.state.is_in_doubt() {
            return Ok(true);
        }
        match self.find_input(condition)? {
            Some(model) => self.state.clear_doubts(model),
            None if condition.is_constant() => return Err(End::Impossible),
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the instruction uses the model only through `check`, or through `branch`.
    pub fn needs_no_model(&self, op: Op) -> bool {
        let is_plain = |address, offset: u32, width: u16, access| {
            let pointer = self.advanced(self.get(address), offset.into());
            self.surely_within(&pointer, width.div_ceil(8).into(), access).is_some()
        };
        match op {
            Op::Load { width, address, offset, .. } => is_plain(address, offset, width, Access::Read),
            Op::Store { width, address, offset, .. } => is_plain(address, offset, width, Access::Write),
            Op::Return { .. } => !self.machine.watches_calls,
            _ => matches!(
                op,
                Op::Binary { .. }
                    | Op::Exact { .. }
                    | Op::Overflows { .. }
                    | Op::Compare { .. }
                    | Op::Unary { .. }
                    | Op::Resize { .. }
                    | Op::SignExtend { .. }
                    | Op::Float { .. }
                    | Op::Select { .. }
                    | Op::Freeze { .. }
                    | Op::Offset { .. }
                    | Op::Branch { .. }
                    | Op::BranchIf { .. }
            ),
        }
    }
}

impl Machine<'_> {
    /// Finds out whether a path in doubt is possible, and gives its end if it cannot go on.
    pub fn settle(&mut self, state: &mut State) -> Option<End> {
        Runner { image: self.image, machine: self, state, faults_before: 0, tainted: false }.settle().err()
    }
}

impl State {
    #[inline]
    pub fn is_in_doubt(&self) -> bool {
        self.merging.as_ref().is_some_and(|merging| merging.lineage.doubts.is_some())
    }

    /// The model, if there is one, meets the condition and all doubts.
    fn take_side(&mut self, condition: Term, model: Option<Model>) {
        let lineage = &mut self.merging_mut().lineage;
        lineage.add(&condition);
        lineage.doubts =
            Some(lineage.doubts.take().map_or(condition.clone(), |doubts| doubts.and(&condition)));
        if let Some(model) = model {
            self.clear_doubts(model);
        }
    }

    pub(super) fn clear_doubts(&mut self, model: Model) {
        if let Some(doubts) = self.merging_mut().lineage.doubts.take() {
            self.path.assume_with(doubts.clone(), model);
            self.learn(&doubts);
        }
    }
}
