//! Checks for bugs. A path goes on with the inputs that avoid a bug, and a sibling stops with one that shows it.

use std::sync::Arc;

use everypath_ir::{Op, Origin, Position, VariableId};
use everypath_outcome::{Bug, BugKind, ConditionSource, CutReason, Ending, StackFrame};
use everypath_term::{Model, Term};

use crate::decide::Other;
use crate::machine::{End, Runner, Step};
use crate::question::Purpose;
use crate::value::{POISON_OVERFLOW, POISON_SHIFT, POISON_WIDTH, Value};

/// How many frames a report keeps from each end of a deep stack.
const STACK_ENDS: usize = 12;

/// What a check says of its bug.
pub struct Facts {
    /// It takes the model because a path that survives a bug may end with another input.
    message: Box<dyn Fn(&Model) -> String + Send + Sync>,
    notes: Vec<(Position, String)>,
    /// Conditions that make a clearer test, the best first.
    preferred: Vec<Term>,
    position: Option<Position>,
    threads: Vec<(u8, Vec<StackFrame>)>,
    stack: Option<(Vec<StackFrame>, usize)>,
}

pub struct Finding {
    kind: BugKind,
    position: Position,
    facts: Facts,
    stack: Vec<StackFrame>,
    depth: usize,
}

impl Facts {
    pub fn new(message: impl Fn(&Model) -> String + Send + Sync + 'static) -> Self {
        Self {
            message: Box::new(message),
            notes: Vec::new(),
            preferred: Vec::new(),
            position: None,
            threads: Vec::new(),
            stack: None,
        }
    }

    pub fn text(message: impl Into<String>) -> Self {
        let message = message.into();
        Self::new(move |_| message.clone())
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = (Position, String)>) -> Self {
        self.notes.extend(notes.into_iter().filter(|(position, _)| position.line != 0));
        self
    }

    pub fn preferring(mut self, condition: Term) -> Self {
        self.preferred.push(condition);
        self
    }

    pub fn with_threads(mut self, threads: Vec<(u8, Vec<StackFrame>)>) -> Self {
        self.threads = threads;
        self
    }

    /// In place of the path's own stack: the innermost frames of another, and the number of all.
    pub fn with_stack(mut self, frames: Vec<StackFrame>, depth: usize) -> Self {
        self.stack = Some((frames, depth));
        self
    }

    /// Places the bug elsewhere than at the running instruction.
    pub fn at(mut self, position: Position) -> Self {
        self.position = Some(position);
        self
    }
}

impl Finding {
    pub fn bug(&self, model: &Model) -> Bug {
        Bug {
            kind: self.kind,
            position: self.position,
            message: (self.facts.message)(model),
            notes: self.facts.notes.clone(),
            stack: self.stack.clone(),
            depth: self.depth,
            threads: self.facts.threads.clone(),
        }
    }
}

impl Runner<'_, '_> {
    pub fn is_checked(&self, kind: BugKind) -> bool {
        self.image.setup.checks.contains(kind)
    }

    /// After this, `bad` is false on the path, unless the bug is one that a path survives or ignores.
    #[inline]
    pub fn check(&mut self, bad: &Term, kind: BugKind, facts: impl Fn(&Self) -> Facts) -> Step {
        if bad.is_zero() { Ok(()) } else { self.check_possible(bad, kind, &facts) }
    }

    /// A bug that every input of the path meets, and that no path survives.
    pub fn fail(&mut self, kind: BugKind, facts: impl Fn(&Self) -> Facts) -> End {
        self.check(&Term::boolean(true), kind, facts).err().unwrap_or(End::Stopped)
    }

    fn check_possible(&mut self, bad: &Term, kind: BugKind, facts: &dyn Fn(&Self) -> Facts) -> Step {
        if !self.is_checked(kind) && kind.has_natural_result() || !self.settle_for(bad)? {
            return Ok(());
        }
        if self.state.merging.as_ref().is_some_and(|merging| merging.trusts_checks) {
            return self.assume_proved(bad.inverted());
        }
        if !self.is_checked(kind) {
            return self.restrict(bad.inverted(), CutReason::UncheckedBug(kind));
        }
        // The inputs that meet the bug go on as a path too, since the search must see what the other threads then do.
        if let Some(threads) = self.state.threads.as_ref().filter(|_| kind != BugKind::Leak) {
            return match (threads.is_searching(), self.decide(bad)?) {
                (_, false) => Ok(()),
                (true, true) => Err(End::Stopped),
                (false, true) => self.meet(kind, facts),
            };
        }
        if !self.model().holds(bad) {
            match self.ask(bad, Purpose::Check)? {
                Other::Impossible => return Ok(()),
                Other::Possible(model) => self.stop_sibling(bad, model, kind, facts(self)),
                Other::Open => {}
            }
            self.constrain(bad.inverted(), ConditionSource::Check);
            return Ok(());
        }
        // One bug ends a proof, and an input that avoids it may be far harder to find.
        if self.machine.prover.is_some() {
            self.constrain(bad.clone(), ConditionSource::Check);
            return self.meet(kind, facts);
        }
        // Whether a path survives the bug depends on this answer. A path that must stop anyway can do without it.
        let good = bad.inverted();
        match if kind.is_survivable() { self.insist(&good)? } else { self.ask(&good, Purpose::Decision)? } {
            Other::Possible(model) => {
                self.stop_sibling(bad, self.model().clone(), kind, facts(self));
                self.state.narrow(bad.inverted(), Some(model));
                return Ok(());
            }
            Other::Open => self.constrain(bad.clone(), ConditionSource::Check),
            Other::Impossible => {}
        }
        self.meet(kind, facts)
    }

    fn stop_sibling(&mut self, bad: &Term, model: Model, kind: BugKind, facts: Facts) {
        let model = self.clearer_model(bad, &facts).unwrap_or(model);
        let mut sibling = self.state.result_with(&model, Ending::Stopped, None);
        if !self.tainted {
            let bug = self.finding(kind, facts).bug(&model);
            sibling.bugs.retain(|earlier| (earlier.kind, earlier.position) != (bug.kind, bug.position));
            sibling.bugs.push(bug);
            sibling.record.faults += 1;
        }
        self.machine.events.failed.push(sibling);
    }

    /// The path itself meets a bug.
    fn meet(&mut self, kind: BugKind, facts: &dyn Fn(&Self) -> Facts) -> Step {
        if self.tainted && !kind.is_survivable() {
            return Err(End::Stopped);
        }
        let original = self.recording().and_then(|recording| recording.original);
        if original == Some((self.state.faults, Ending::Cut)) {
            // The path was cut somewhere between the start of this block and here.
            return Err(self.cut(CutReason::Interrupted));
        }
        self.state.faults += 1;
        let here = self.state.position(self.image.program);
        let stops = !kind.is_survivable()
            || self.state.threads.is_some() && kind != BugKind::Leak
            || self.machine.stops_at == Some((kind, here.line))
            || self.state.last_fault == Some(self.state.faults)
            || original == Some((self.state.faults, Ending::Stopped));
        let is_at = |position| move |known: &Arc<Finding>| (known.kind, known.position) == (kind, position);
        if stops || !self.state.findings.iter().any(is_at(here)) {
            let finding = self.finding(kind, facts(self));
            if stops && let Some(model) = self.clearer_model(&Term::boolean(true), &finding.facts) {
                self.state.narrow(Term::boolean(true), Some(model));
            }
            self.state.findings.retain(|known| !is_at(finding.position)(known));
            self.state.findings.push(Arc::new(finding));
        }
        self.tainted |= kind == BugKind::Uninitialized;
        if stops { Err(End::Stopped) } else { Ok(()) }
    }

    fn clearer_model(&mut self, bad: &Term, facts: &Facts) -> Option<Model> {
        let mut wishes = facts.preferred.iter().map(|preferred| bad.and(preferred));
        let found = wishes.find_map(|wanted| Some((self.wish(&wanted)?, wanted)));
        let (mut model, mut wanted) =
            found.map_or((None, bad.clone()), |(model, wanted)| (Some(model), wanted));
        for preference in self.state.preferences.clone() {
            if let Some(better) = self.wish(&wanted.and(&preference)) {
                (model, wanted) = (Some(better), wanted.and(&preference));
            }
        }
        model
    }

    fn finding(&self, kind: BugKind, mut facts: Facts) -> Finding {
        let program = self.image.program;
        // The outermost frame is the made-up start function, and a leak has no stack worth showing.
        let frames = if kind == BugKind::Leak { &[] } else { &self.state.frames[1..] };
        let is_kept = |index: usize| index < STACK_ENDS || index + STACK_ENDS >= frames.len();
        let kept = frames.iter().rev().enumerate().filter(|(index, _)| is_kept(*index));
        let own = || (kept.map(|(_, frame)| frame.describe(program)).collect(), frames.len());
        let (stack, depth) = facts.stack.take().unwrap_or_else(own);
        Finding {
            kind,
            position: facts.position.unwrap_or_else(|| self.state.position(program)),
            facts,
            stack,
            depth,
        }
    }

    /// The bits of a value that is about to matter. `usage` completes "… depends on".
    #[inline]
    pub fn used(&mut self, value: &Value, width: u32, usage: &'static str) -> Step<Term> {
        if matches!(value, Value::Unset | Value::Rich(_)) {
            self.check_defined(value, width, usage, &Term::boolean(true))?;
        }
        Ok(value.bits(width))
    }

    pub fn check_defined(&mut self, value: &Value, width: u32, usage: &'static str, guard: &Term) -> Step {
        // Unknown values count as unset where only some real ones are, so that is no reason to rule them out.
        if self.state.merging.as_ref().is_some_and(|merging| merging.trusts_checks) {
            return Ok(());
        }
        let (unset, poison) = match value {
            Value::Unset => (Some(Term::ones(width)), None),
            Value::Rich(parts) => (parts.unset.clone(), parts.poison.clone()),
            _ => return Ok(()),
        };
        if let Some(unset) = unset {
            self.check(&unset.is_nonzero().and(guard), BugKind::Uninitialized, |runner| {
                runner.unset_facts(usage)
            })?;
        }
        let Some(poison) = poison else { return Ok(()) };
        for (bit, kind, cause) in [
            (POISON_SHIFT, BugKind::BadShift, "a shift by too many bits"),
            (POISON_OVERFLOW, BugKind::SignedOverflow, "arithmetic that overflowed"),
        ] {
            let bad = poison.and(&Term::constant(POISON_WIDTH, bit)).is_nonzero().and(guard);
            self.check(&bad, kind, |_| Facts::text(format!("{usage} depends on {cause}")))?;
        }
        Ok(())
    }

    fn unset_facts(&self, usage: &str) -> Facts {
        match self.unset_variable().map(|id| &self.image.program.variables[id.0 as usize]) {
            Some(variable) => {
                Facts::text(format!("{usage} depends on `{}`, which was never set", variable.name))
                    .notes([(variable.declared, format!("`{}` is declared here", variable.name))])
            }
            None => Facts::text(format!("{usage} depends on a value that was never set")),
        }
    }

    /// The user's variable that the running instruction reads while it is unset, if it names one.
    fn unset_variable(&self) -> Option<VariableId> {
        let frame = self.state.frame();
        let body = self.image.body(frame.function);
        if self.image.program.function(frame.function).origin != Origin::User {
            return None;
        }
        let operands = match body.code[frame.next as usize] {
            Op::BranchIf { left, right, .. } => [left, right],
            Op::Binary { right: only, .. }
            | Op::Branch { condition: only, .. }
            | Op::Switch { value: only, .. }
            | Op::Load { address: only, .. }
            | Op::Store { address: only, .. } => [only, only],
            _ => return None,
        };
        let unset =
            operands.into_iter().find(|&slot| !slot.is_constant() && self.get(slot) == Value::Unset)?;
        *body.slot_variables.get(unset.index())?
    }
}
