//! Which places in the user's code the solver's work is owed to.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::Duration;

use everypath_ir::{CodeIndex, FunctionId, Origin, Position, Program};
use everypath_solver::Solver;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::machine::Machine;
use crate::state::State;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    /// Queries that found another side, to a branch or to a check.
    pub forks: u64,
    pub queries: u64,
    pub solver_time: Duration,
}

/// Every query passes through here, so a series of them at one place is booked as one.
#[derive(Default)]
pub(crate) struct Costs {
    booked: FxHashMap<Site, (Position, Cost)>,
    site: Site,
    position: Position,
    open: Cost,
    solver_time_booked: Duration,
}

/// In the innermost frame of the user's code, if there is one.
type Site = Option<(FunctionId, CodeIndex)>;

impl Costs {
    /// Comes before the query, and `count` after it.
    #[inline]
    pub fn move_to(&mut self, program: &Program, state: &State, solver: &Solver) {
        let site = state.calls().find(|&(function, _)| program.function(function).origin == Origin::User);
        if site != self.site {
            self.book(solver);
            (self.site, self.position) = (site, state.position(program));
        }
    }

    #[inline]
    pub fn count(&mut self, has_forked: bool) {
        self.open.queries += 1;
        self.open.forks += u64::from(has_forked);
    }

    fn book(&mut self, solver: &Solver) {
        if self.open.queries > 0 {
            let in_all = solver.time_spent();
            self.open.solver_time = in_all - std::mem::replace(&mut self.solver_time_booked, in_all);
            self.booked.entry(self.site).or_insert((self.position, Cost::default())).1 +=
                std::mem::take(&mut self.open);
        }
    }
}

impl Machine<'_> {
    /// By position in the user's code, with the library calls made there.
    pub fn costs(&mut self) -> BTreeMap<Position, Cost> {
        let (mut costs, mut by_position) = (std::mem::take(&mut self.costs), BTreeMap::new());
        self.solver().into_iter().for_each(|solver| costs.book(solver));
        for &(position, cost) in costs.booked.values() {
            *by_position.entry(position).or_default() += cost;
        }
        self.costs = costs;
        by_position
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.forks += other.forks;
        self.queries += other.queries;
        self.solver_time += other.solver_time;
    }
}
