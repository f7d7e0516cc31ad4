//! Proving two terms equal that differ only near their tops.

use everypath_term::{Model, Term};

use super::bits::Bits;
use super::simulation::Simulation;
use super::sums;
use super::window::{View, Window};
use crate::GaveUp;
use crate::deadline::Deadline;
use crate::narrow::Narrowed;
use crate::patience::SatLimit;
use crate::problem::{Changes, Verdict};
use crate::sat::{Order, Sat, solve_by_diagram};

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    window_terms: usize,
    diagram_steps: u64,
    /// For a second try by SAT, after the diagrams.
    conflicts: u32,
    /// The work that one proof is taken to be worth.
    worth: u64,
    /// The work that may be spent beyond the worth of the proofs.
    waste: u64,
}

impl Effort {
    pub const LIGHT: Self = Self {
        window_terms: 600,
        diagram_steps: 200_000,
        conflicts: 1_000,
        worth: 300_000,
        waste: 6_000_000,
    };
    pub const HEAVY: Self = Self {
        window_terms: 10_000,
        diagram_steps: 2_000_000,
        conflicts: 20_000,
        worth: 5_000_000,
        waste: 100_000_000,
    };

    /// Most terms that seem constant are merely conditions that seldom hold.
    const CONSTANTS: Self =
        Self { window_terms: 100, diagram_steps: 30_000, conflicts: 0, worth: 100_000, waste: 2_000_000 };

    /// Searching a whole query by SAT is another layer's job, and products have no small diagrams.
    pub(super) fn for_whole_query(self, is_nonlinear: bool) -> Self {
        if is_nonlinear { Self::CONSTANTS } else { Self { conflicts: 0, ..self } }
    }
}

const WASTE_PER_TERM: u64 = 2_000;
const WORK_PER_WINDOW_TERM: u64 = 150;
const WINDOW_RUNS: usize = 24;
const FIRST_TRY: SatLimit = SatLimit { conflicts: Some(100), new_gates: 20_000 };
const MOST_GATES: usize = 200_000;

pub(super) enum Finding {
    Equal,
    /// Values for all bytes that decide it.
    Differ(Changes),
    Unknown,
}

pub(super) struct Prover<'a> {
    effort: Effort,
    deadline: &'a Deadline,
    /// Normal forms over the whole graph.
    bits: Bits,
    work: u64,
    /// Algebra is cheap and has its own account, so that it goes on when windows have used up theirs.
    algebra_waste: u64,
    window_waste: u64,
}

impl<'a> Prover<'a> {
    pub fn new(effort: Effort, terms: usize, deadline: &'a Deadline) -> Self {
        let effort = Effort { waste: effort.waste + WASTE_PER_TERM * terms as u64, ..effort };
        Self { effort, deadline, bits: Bits::new(), work: 0, algebra_waste: 0, window_waste: 0 }
    }

    pub fn for_constants(terms: usize, deadline: &'a Deadline) -> Self {
        Self::new(Effort::CONSTANTS, terms / 4, deadline)
    }

    pub fn work(&self) -> u64 {
        self.work + self.bits.work()
    }

    /// Counts what the caller does about a difference.
    pub fn charge(&mut self, work: u64) {
        self.work += work;
        self.window_waste += work;
    }

    pub fn compare(&mut self, a: &Term, b: &Term) -> Result<Finding, GaveUp> {
        if a == b {
            return Ok(Finding::Equal);
        }
        self.deadline.check()?;
        if self.algebra_waste < self.effort.waste {
            let before = self.bits.work();
            if sums::are_equal(&mut self.bits, a, b) {
                return Ok(Finding::Equal);
            }
            self.algebra_waste += self.bits.work() - before;
        }
        if self.window_waste >= self.effort.waste {
            return Ok(Finding::Unknown);
        }
        let before = self.work;
        let finding = self.compare_in_windows(a, b)?;
        let worth = if matches!(finding, Finding::Equal) { self.effort.worth } else { 0 };
        self.window_waste += (self.work - before).saturating_sub(worth);
        Ok(finding)
    }

    fn compare_in_windows(&mut self, a: &Term, b: &Term) -> Result<Finding, GaveUp> {
        let mut window = Window::new(a, b, self.effort.window_terms);
        let limit = self.work + self.effort.waste;
        self.work += window.work();
        while self.work < limit
            && let Some(view) = window.widen()
        {
            self.work += WORK_PER_WINDOW_TERM * view.size as u64;
            match self.compare_view(&view)? {
                // The values that were chosen for the terms at the edge may be ones that they never have.
                Finding::Differ(_) if !view.is_whole => {}
                finding => return Ok(finding),
            }
        }
        Ok(Finding::Unknown)
    }

    fn compare_view(&mut self, view: &View) -> Result<Finding, GaveUp> {
        let [a, b] = &view.sides;
        let (differ, model) = ([a.equals(b).inverted()], Model::default());
        let mut simulation = Simulation::new(self.deadline.walk(&differ)?, &differ);
        if simulation.search(&model, WINDOW_RUNS, self.deadline)? {
            return Ok(Finding::Differ(simulation.input()));
        }
        let mut bits = Bits::new();
        let is_equal = differ[0].is_zero() || sums::are_equal(&mut bits, a, b);
        self.work += bits.work();
        if is_equal {
            return Ok(Finding::Equal);
        }
        let mut sat = Sat::default();
        let verdict = self.search(&mut sat, &differ[0]);
        self.work += sat.work();
        match verdict {
            Ok(Some(Verdict::Refuted(_))) => Ok(Finding::Equal),
            Ok(Some(Verdict::Solved(input))) => Ok(Finding::Differ(input)),
            Ok(None) | Err(GaveUp::Failed(_)) => Ok(Finding::Unknown),
            Err(reason) => Err(reason),
        }
    }

    fn search(&mut self, sat: &mut Sat, condition: &Term) -> Result<Option<Verdict>, GaveUp> {
        let conditions = vec![condition.clone()];
        let problem = Narrowed { conditions, premises: Vec::new(), is_nonlinear: false, size: 0 };
        let (model, deadline) = (Model::default(), self.deadline);
        if let Some(verdict) = sat.solve(&problem, &model, FIRST_TRY, deadline)? {
            return Ok(Some(verdict));
        }
        for order in [Order::Interleaved, Order::Sequential] {
            let (verdict, work) = solve_by_diagram(condition, order, self.effort.diagram_steps, deadline)?;
            self.work += work;
            if verdict.is_some() {
                return Ok(verdict);
            }
        }
        if self.effort.conflicts == 0 {
            return Ok(None);
        }
        let limit = SatLimit { conflicts: Some(self.effort.conflicts), new_gates: MOST_GATES };
        sat.solve(&problem, &model, limit, deadline)
    }
}
