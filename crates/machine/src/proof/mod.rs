//! What a proof puts in place of real code: specs, opaque functions and loop invariants.

mod addresses;
mod invariant;
mod opaque;
mod spec;
mod stand_in;

use std::collections::BTreeMap;
use std::sync::Arc;

use everypath_ir::{CallSite, FunctionId};
use everypath_outcome::{CutReason, Gap};
use everypath_term::{Model, Term};

pub use self::invariant::Induction;
use self::opaque::Application;
pub(crate) use self::spec::Stage;
pub use self::spec::{Effects, SpecCall, Summary};
use crate::calls::fitted;
use crate::machine::{End, Runner, Step};
use crate::merging::BranchCosts;
use crate::state::State;
use crate::value::Value;

const MOST_OBSERVED_BYTES: u64 = 1 << 20;

/// How to run the paths of a proof.
#[derive(Clone, Default)]
pub struct Proving {
    /// Whether the solver is asked if a branch can be taken, and a loop can go on.
    pub asks_about_paths: bool,
    /// The most rounds of a loop, and the most calls of a function within itself.
    pub unwind: Option<u32>,
    pub uses_invariants: bool,
    pub roles: BTreeMap<FunctionId, Role>,
}

/// What a call of a function means.
#[derive(Clone)]
pub enum Role {
    Opaque,
    StandIn(Arc<Summary>),
    /// `spec` is being proved of it, and the call is watched so that the spec can stand in for it later.
    Subject {
        spec: FunctionId,
    },
    /// `spec` is assumed of it, so the path ends at the call.
    Assumed {
        spec: FunctionId,
    },
    /// The call has only these effects, and the rest of `spec` says what is known of them.
    Abstracted {
        spec: FunctionId,
        effects: Arc<Effects>,
    },
}

/// What a path of a proof has come to.
#[derive(Clone)]
pub enum Milestone {
    Called(Arc<SpecCall>),
    Returned(Arc<Effects>),
    /// The spec has returned, under this condition.
    Finished(Term),
    /// Why the spec cannot stand in for its function.
    Unfit(&'static str),
    Observed(Observation),
}

/// What some memory held, for the inputs that meet the condition.
#[derive(Clone, Debug)]
pub struct Observation {
    pub name: String,
    pub condition: Term,
    /// Side by side from the lowest address. Bits that are not set are zero.
    pub pieces: Vec<Term>,
    pub inputs: Arc<Vec<everypath_outcome::Input>>,
}

pub(crate) struct Prover {
    pub proving: Arc<Proving>,
    pub branch_costs: BranchCosts,
    applications: Vec<Application>,
}

impl Prover {
    pub fn new(proving: Arc<Proving>) -> Self {
        Self { proving, branch_costs: BranchCosts::default(), applications: Vec::new() }
    }
}

impl Runner<'_, '_> {
    /// Says whether the call is done.
    pub(crate) fn intercept_call(&mut self, function: FunctionId, site: &CallSite) -> Step<bool> {
        let Some(role) = self.machine.prover.as_ref().and_then(|prover| prover.proving.roles.get(&function))
        else {
            return Ok(false);
        };
        match role.clone() {
            Role::Opaque => self.call_opaque(function, site)?,
            Role::StandIn(summary) => self.stand_in(&summary, site)?,
            Role::Subject { spec } => {
                self.watch_subject(function, spec, site, vec![function])?;
                return Ok(false);
            }
            Role::Assumed { spec } => {
                self.watch_subject(function, spec, site, vec![function, spec])?;
                return Err(End::Subsumed);
            }
            Role::Abstracted { spec, effects } => self.abstract_subject(spec, &effects),
        }
        Ok(true)
    }

    pub(crate) fn observe(&mut self, name: String, pointer: &Value, length: &Term) -> Step {
        let length = self.fix_word(length, "an observed length")?;
        if length > MOST_OBSERVED_BYTES {
            return Err(self.unsupported("a result of over 1 MiB"));
        }
        let (mut pieces, mut done) = (Vec::new(), 0);
        while done < length {
            let here = self.advanced(pointer.clone(), done);
            let stored = self.surely_within(&here, 1, crate::describe::Access::Read);
            let most = (length - done).min(8) as u32;
            let bytes =
                stored.map_or(1, |(id, offset)| self.state.memory.object(id).contents.piece(offset, most).1);
            pieces.push(self.load(&here, bytes, &Term::boolean(true))?.bits(8 * bytes));
            done += u64::from(bytes);
        }
        let (condition, inputs) = (self.state.condition(), self.state.inputs.clone());
        self.machine.events.milestones.push(Milestone::Observed(Observation {
            name,
            condition,
            pieces,
            inputs,
        }));
        Ok(())
    }

    /// The arguments of a call, at the widths that the function takes.
    fn arguments_for(&self, function: FunctionId, site: &CallSite) -> Vec<(Value, u32)> {
        let parameters = &self.image.program.function(function).parameters;
        let arguments = site.arguments.iter().enumerate().map(|(index, argument)| {
            let width = parameters.get(index).copied().unwrap_or(argument.width);
            (fitted(self.get(argument.value), argument.width, width), width.into())
        });
        arguments.collect()
    }

    /// Ends the path unless all of its inputs meet the condition.
    fn oblige(&mut self, condition: &Term, gap: Gap, sentence: impl Fn(&Self, &Model) -> String) -> Step {
        match self.find_input(&condition.inverted())? {
            Some(model) => Err(self.unproved(gap, sentence(self, &model))),
            None => Ok(()),
        }
    }

    fn unproved(&self, gap: Gap, sentence: String) -> End {
        self.cut(CutReason::Unproved(gap, sentence))
    }

    /// A value of which nothing is known, and which is no input of the program.
    fn unknown(&mut self, width: u32) -> Step<Term> {
        let bytes = width.div_ceil(8);
        let term = self.next_input(bytes.into())?;
        self.state.merging_mut().input_end = self.state.input_end() + bytes;
        Ok(term.resize(width))
    }
}

impl State {
    fn condition(&self) -> Term {
        all_of(self.path.constraints())
    }
}

fn all_of(conditions: impl IntoIterator<Item = Term>) -> Term {
    conditions.into_iter().fold(Term::boolean(true), |all, condition| all.and(&condition))
}
