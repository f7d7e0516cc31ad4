//! Decisions on symbolic values. The path takes the outcome of its model, so each costs at most one query.

use everypath_ir::CodeIndex;
use everypath_outcome::{BranchOutcome, Condition, ConditionSource, CutReason};
use everypath_solver::{Answer, GaveUp, Patience};
use everypath_term::{Model, Term};

use crate::machine::{End, Mode, Runner, Step};
use crate::question::{Purpose, cut_reason};
use crate::state::State;

const MOST_UNMERGED: usize = 256;

/// Whether some input of the path meets a condition.
pub enum Other {
    Possible(Model),
    Impossible,
    /// Nobody asked, or those inputs are now cut or put aside. The path must rule them out.
    Open,
}

impl Runner<'_, '_> {
    pub fn model(&self) -> &Model {
        self.state.path.model()
    }

    /// Asks about inputs that the path does not need in order to go on, so a hard query can be put aside.
    pub fn ask(&mut self, condition: &Term, purpose: Purpose) -> Step<Other> {
        self.ask_with(condition, self.machine.patience, purpose)
    }

    pub fn insist(&mut self, condition: &Term) -> Step<Other> {
        self.ask_with(condition, Patience::Full, Purpose::Decision)
    }

    fn ask_with(&mut self, condition: &Term, patience: Patience, purpose: Purpose) -> Step<Other> {
        if condition.is_zero() {
            return Ok(Other::Impossible);
        }
        if let Some(seed) = self.state.seeds.iter().find(|seed| seed.model.holds(condition)) {
            return Ok(Other::Possible(seed.model.clone()));
        }
        match self.machine.query(self.state, condition, patience) {
            None => {}
            Some(Answer::Possible(model)) => return Ok(Other::Possible(model)),
            Some(Answer::Impossible) => return Ok(Other::Impossible),
            Some(Answer::Unknown(GaveUp::Interrupted)) => return Err(self.cut(CutReason::Interrupted)),
            Some(Answer::Unknown(GaveUp::TooHard)) => self.put_aside(condition, purpose),
            Some(Answer::Unknown(reason)) => self.cut_others(cut_reason(reason)),
        }
        Ok(Other::Open)
    }

    /// An input that meets a condition which is merely wished for. No answer is no loss.
    pub fn wish(&mut self, condition: &Term) -> Option<Model> {
        let Mode::Exploring(solver) = &mut self.machine.mode else { return None };
        match solver.check_with(&self.state.path, condition, Patience::Short) {
            Answer::Possible(model) => Some(model),
            _ => None,
        }
    }

    /// Adds a condition that the model meets.
    pub fn constrain(&mut self, condition: Term, source: ConditionSource) {
        if condition.is_constant() {
            return;
        }
        if self.machine.probe.is_some() {
            return self.note_decision(condition, None);
        }
        if let Mode::Following(recording) = &mut self.machine.mode {
            let position = self.state.position(self.image.program);
            recording.conditions.push(Condition {
                term: condition.clone(),
                source,
                position,
                implied: false,
            });
        }
        self.state.narrow(condition, None);
    }

    /// Keeps the inputs that meet the condition. The others are of no interest.
    pub fn assume(&mut self, condition: Term) -> Step {
        self.notice_assumption();
        self.assume_proved(condition)
    }

    /// Likewise, where the other inputs stand for no real run.
    pub fn assume_proved(&mut self, condition: Term) -> Step {
        // In another schedule the other inputs may not come here, so they go on without this thread.
        if self.state.threads.as_ref().is_some_and(|threads| threads.is_searching())
            && !self.decide(&condition)?
        {
            return Err(End::Excluded);
        }
        if self.model().holds(&condition) {
            self.constrain(condition.clone(), ConditionSource::Assumption);
        } else if let Other::Possible(model) = self.insist(&condition)? {
            self.state.narrow(condition.clone(), Some(model));
        } else {
            return Err(End::Excluded);
        }
        self.state.learn(&condition);
        Ok(())
    }

    /// A decision within an instruction. A sibling runs the instruction again for the other outcome.
    pub fn decide(&mut self, condition: &Term) -> Step<bool> {
        let (outcome, sibling) = self.fork(condition, ConditionSource::Check)?;
        if let Some(mut sibling) = sibling {
            sibling.faults = self.faults_before;
            if sibling.memory.may_merge && condition.footprint().end() > sibling.input_end() {
                sibling.merging_mut().has_drawn_input = true;
            }
            self.machine.events.siblings.push(sibling);
        }
        Ok(outcome)
    }

    pub fn branch(&mut self, condition: &Term, then: CodeIndex, otherwise: CodeIndex) -> Step {
        self.state.is_branch_counted = false;
        if self.machine.prover.is_some() && !condition.is_constant() {
            return self.branch_in_proof(condition, then, otherwise);
        }
        let (taken, sibling) = self.fork(condition, ConditionSource::Branch)?;
        let met = |taken| if taken { condition.clone() } else { condition.inverted() };
        self.state.learn(&met(taken));
        let (own_target, other_target) = if taken { (then, otherwise) } else { (otherwise, then) };
        self.count_branch(taken, own_target, None);
        if let Some(mut sibling) = sibling {
            self.count_branch(!taken, other_target, Some(self.machine.events.siblings.len()));
            sibling.learn(&met(!taken));
            sibling.frame_mut().next = other_target;
            sibling.constraints += 1;
            self.state.constraints += 1;
            self.machine.events.siblings.push(sibling);
        }
        if let Some(branches) = self.recording().and_then(|recording| recording.branches.as_mut()) {
            branches.push(BranchOutcome { taken, symbolic: !condition.is_constant() });
        }
        self.state.frame_mut().next = own_target;
        Ok(())
    }

    fn fork(&mut self, condition: &Term, source: ConditionSource) -> Step<(bool, Option<State>)> {
        if let Some(bit) = condition.as_u64() {
            return Ok((bit != 0, None));
        }
        let outcome = self.model().holds(condition);
        let (mut own, mut other) = (condition.clone(), condition.inverted());
        if !outcome {
            std::mem::swap(&mut own, &mut other);
        }
        let purpose = if source == ConditionSource::Branch {
            Purpose::Branch { is_counted: false }
        } else {
            Purpose::Decision
        };
        match self.ask(&other, purpose)? {
            Other::Impossible => return Ok((outcome, None)),
            Other::Open => {}
            Other::Possible(model) => {
                self.state.note_fork();
                let mut sibling = self.state.clone();
                sibling.narrow_to_share(other, Some(model));
                self.state.narrow_to_share(own, None);
                return Ok((outcome, Some(sibling)));
            }
        }
        self.constrain(own, source);
        Ok((outcome, None))
    }

    /// A branch with many outcomes. `case_of` gives the outcome of a model, and the condition for it. `take`
    /// sets a sibling on its way.
    pub fn branch_many<T>(
        &mut self,
        case_of: impl Fn(&Model) -> (T, Term),
        take: impl Fn(&mut State, T, u64),
    ) -> Step<T> {
        let (outcome, own) = case_of(self.model());
        let mut rest = own.inverted();
        let mut siblings = Vec::new();
        self.state.constraints -= u32::from(self.state.is_branch_counted);
        let was_counted = std::mem::take(&mut self.state.is_branch_counted);
        let is_covered = loop {
            match self.ask(&rest, Purpose::Branch { is_counted: was_counted || !siblings.is_empty() })? {
                Other::Impossible => break true,
                Other::Open => break false,
                Other::Possible(model) => {
                    let (outcome, condition) = case_of(&model);
                    rest = rest.and(&condition.inverted());
                    if siblings.is_empty() {
                        self.state.note_fork();
                    }
                    let mut sibling = self.state.clone();
                    sibling.narrow_to_share(condition.clone(), Some(model));
                    sibling.learn(&condition);
                    sibling.constraints += 1;
                    take(&mut sibling, outcome, self.faults_before);
                    siblings.push(sibling);
                }
            }
        };
        self.state.constraints += u32::from(was_counted || !siblings.is_empty());
        self.state.learn(&own);
        if !is_covered {
            self.constrain(own, ConditionSource::Branch);
        } else if !siblings.is_empty() {
            self.state.narrow_to_share(own, None);
        }
        self.machine.events.siblings.append(&mut siblings);
        Ok(outcome)
    }

    /// Keeps only the model's value of a term. `what` names it in the cut, if it had others.
    pub fn fix(&mut self, term: &Term, what: &str) -> Step<Term> {
        if term.is_constant() {
            return Ok(term.clone());
        }
        let value = self.model().evaluate(term);
        // Merging may have made a choice of what was a constant on each path.
        if self.state.merging.is_some() && term.width() <= 64 && term.possible_values(MOST_UNMERGED).is_some()
        {
            self.decide(&term.equals(&value))?;
            return Ok(value);
        }
        self.restrict(term.equals(&value), CutReason::FixedValue(what.to_owned()))?;
        Ok(value)
    }

    pub fn fix_word(&mut self, term: &Term, what: &str) -> Step<u64> {
        Ok(self.fix(&term.resize(64), what)?.as_u64().expect("a fixed term is a constant"))
    }

    /// Cuts the inputs that do not meet the condition.
    pub fn restrict(&mut self, condition: Term, reason: CutReason) -> Step {
        if self.model().holds(&condition) {
            match self.ask(&condition.inverted(), Purpose::Cut(reason.clone()))? {
                Other::Impossible => return Ok(()),
                Other::Possible(_) => self.cut_others(reason),
                Other::Open => {}
            }
            self.constrain(condition, ConditionSource::Check);
            return Ok(());
        }
        let Other::Possible(model) = self.insist(&condition)? else { return Err(self.cut(reason)) };
        self.cut_others(reason);
        self.state.narrow(condition, Some(model));
        Ok(())
    }

    /// Moves the model towards what the harness prefers. The path must be about to end, since this narrows it.
    pub fn honour_preferences(&mut self) {
        for preference in std::mem::take(&mut self.state.preferences) {
            if let Some(model) = self.wish(&preference) {
                self.state.narrow(preference, Some(model));
            }
        }
    }
}
