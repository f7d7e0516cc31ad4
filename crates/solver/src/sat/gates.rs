//! Gates on single bits, folded and shared, as clauses in CaDiCaL.

use rustc_hash::FxHashMap;
use rustsat::solvers::{
    ControlSignal, GetInternalStats, PhaseLit, Solve, SolveIncremental, SolverResult, Terminate,
};
use rustsat::types::{Lit, TernaryVal};
use rustsat_cadical::{CaDiCaL, Config, Limit};

use crate::GaveUp;
use crate::deadline::Deadline;

pub(super) const TRUE: Lit = Lit::positive(0);
pub(super) const FALSE: Lit = Lit::negative(0);

/// CaDiCaL needs about 600 bytes for a gate.
pub(super) const MOST_GATES: usize = 1 << 20;

pub(super) struct Gates {
    solver: CaDiCaL<'static, 'static>,
    /// False for a circuit that is only written out.
    has_clauses: bool,
    count: u32,
    known: FxHashMap<(Kind, [Lit; 3]), Lit>,
    deadline: Option<Deadline>,
    work_since_poll: usize,
    /// The first error of the solver. Making a gate cannot fail, so it is reported at the next poll.
    failure: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    And,
    Xor,
    Mux,
    Majority,
}

pub(super) enum Outcome {
    Satisfiable,
    /// Holds the assumptions that are to blame.
    Unsatisfiable(Vec<Lit>),
    Undecided,
}

pub(super) fn constant(value: bool) -> Lit {
    if value { TRUE } else { FALSE }
}

pub(super) fn too_large() -> GaveUp {
    GaveUp::Failed("the query is too large to bit-blast".to_owned())
}

impl Gates {
    pub fn new() -> Self {
        let mut solver = CaDiCaL::default();
        // Most queries are tiny, so preprocessing and profiling cost more than they give. "Lucky" guesses
        // would override the phases, and `ilb` keeps the trail between queries.
        let options = [("ilb", 2), ("lucky", 0), ("profile", 0)];
        let configured = (solver.set_configuration(Config::Plain))
            .and_then(|()| options.into_iter().try_for_each(|(name, value)| solver.set_option(name, value)));
        let failure = configured.err().map(|error| error.to_string());
        let mut gates = Self {
            solver,
            has_clauses: true,
            count: 1,
            known: FxHashMap::default(),
            deadline: None,
            work_since_poll: 0,
            failure,
        };
        gates.clause(&[TRUE]);
        gates
    }

    pub fn without_clauses() -> Self {
        Self { has_clauses: false, ..Self::new() }
    }

    /// Each gate's output, kind and inputs, after those of the gates that it reads.
    pub fn definitions(&self) -> Vec<(Lit, Kind, [Lit; 3])> {
        let mut all: Vec<_> = self.known.iter().map(|(&(kind, inputs), &out)| (out, kind, inputs)).collect();
        all.sort_unstable_by_key(|definition| definition.0);
        all
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// In units of `Solver::work`.
    pub fn work(&self) -> u64 {
        200 * u64::from(self.count) + 25 * self.solver.propagations() as u64
    }

    pub fn watch(&mut self, deadline: &Deadline) {
        self.deadline = Some(deadline.clone());
        let deadline = deadline.clone();
        self.solver.attach_terminator(move || match deadline.check() {
            Ok(()) => ControlSignal::Continue,
            Err(_) => ControlSignal::Terminate,
        });
    }

    /// Fails if building must stop. `work` is about the number of gates asked for since the last call.
    pub fn poll(&mut self, work: usize) -> Result<(), GaveUp> {
        self.work_since_poll += work;
        if self.work_since_poll < 2048 { Ok(()) } else { self.check() }
    }

    fn check(&mut self) -> Result<(), GaveUp> {
        self.work_since_poll = 0;
        match &self.failure {
            Some(failure) => Err(failed(failure)),
            None if self.count() > MOST_GATES => Err(too_large()),
            None => self.deadline.as_ref().map_or(Ok(()), Deadline::check),
        }
    }

    /// Makes the solver try this value first.
    pub fn prefer(&mut self, literal: Lit) {
        if let Err(error) = self.solver.phase_lit(literal) {
            self.failure = Some(error.to_string());
        }
    }

    pub fn solve(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Outcome, GaveUp> {
        self.check()?;
        let limit = conflicts.and_then(|limit| limit.try_into().ok()).unwrap_or(-1);
        self.solver.set_limit(Limit::Conflicts(limit)).map_err(failed)?;
        match self.solver.solve_assumps(assumptions).map_err(failed)? {
            SolverResult::Sat => Ok(Outcome::Satisfiable),
            SolverResult::Unsat => Ok(Outcome::Unsatisfiable(
                self.solver.core().map_err(failed)?.into_iter().map(|bit| !bit).collect(),
            )),
            SolverResult::Interrupted => self.check().map(|()| Outcome::Undecided),
        }
    }

    pub fn value(&self, literal: Lit) -> bool {
        matches!(self.solver.lit_val(literal), Ok(TernaryVal::True))
    }

    pub fn fresh(&mut self) -> Lit {
        self.count += 1;
        Lit::positive(self.count - 1)
    }

    fn clause(&mut self, literals: &[Lit]) {
        if let Err(error) = self.solver.add_clause_ref(literals) {
            self.failure = Some(error.to_string());
        }
    }

    fn gate(&mut self, kind: Kind, inputs: [Lit; 3]) -> Lit {
        let unused = Lit::positive(self.count);
        let out = *self.known.entry((kind, inputs)).or_insert(unused);
        if out != unused {
            return out;
        }
        self.count += 1;
        if !self.has_clauses {
            return out;
        }
        let [a, b, c] = inputs;
        let clauses: &[&[Lit]] = match kind {
            Kind::And => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Kind::Xor => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Kind::Mux => {
                &[&[!out, !a, b], &[!out, a, c], &[out, !a, !b], &[out, a, !c], &[!out, b, c], &[out, !b, !c]]
            }
            Kind::Majority => {
                &[&[!out, a, b], &[!out, a, c], &[!out, b, c], &[out, !a, !b], &[out, !a, !c], &[out, !b, !c]]
            }
        };
        clauses.iter().for_each(|clause| self.clause(clause));
        out
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        match a {
            _ if a == TRUE || a == b => b,
            _ if a == FALSE || a == !b => FALSE,
            _ => self.gate(Kind::And, [a, b, TRUE]),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let is_flipped = a.is_neg() != b.is_neg();
        let (a, b) = (a.min(b).var().pos_lit(), a.max(b).var().pos_lit());
        let out = match a {
            _ if a == b => FALSE,
            _ if a == TRUE => !b,
            _ => self.gate(Kind::Xor, [a, b, TRUE]),
        };
        if is_flipped { !out } else { out }
    }

    pub fn mux(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        match () {
            () if condition.is_neg() => self.mux(!condition, otherwise, then),
            () if condition == TRUE || then == otherwise => then,
            () if then == !otherwise => self.xor(condition, otherwise),
            () if then == TRUE || then == condition => self.or(condition, otherwise),
            () if then == FALSE || then == !condition => self.and(!condition, otherwise),
            () if otherwise == TRUE || otherwise == !condition => self.or(!condition, then),
            () if otherwise == FALSE || otherwise == condition => self.and(condition, then),
            () => self.gate(Kind::Mux, [condition, then, otherwise]),
        }
    }

    pub fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let mut inputs = [a, b, c];
        inputs.sort_unstable();
        let [a, b, c] = inputs;
        match () {
            () if a == b || b == c => b,
            () if a == !b => c,
            () if b == !c => a,
            () if a == TRUE => self.or(b, c),
            () if a == FALSE => self.and(b, c),
            () if a.is_neg() => !self.gate(Kind::Majority, [!a, !b, !c]),
            () => self.gate(Kind::Majority, inputs),
        }
    }
}

fn failed(error: impl std::fmt::Display) -> GaveUp {
    GaveUp::Failed(format!("CaDiCaL failed: {error}"))
}
