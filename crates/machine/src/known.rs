//! What the machine itself knows of a path's values, to keep symbolic accesses small.
//!
//! The solver's path condition will not do. It leaves out conditions that it found implied, which a rebuilt path
//! cannot know, and the bounds here decide which values are concrete. So this takes every branch and assumption, and
//! nothing else.

use everypath_solver::PathCondition;
use everypath_term::{Model, Term};
use triomphe::Arc;

/// It also bounds the recursion when a list is dropped.
const MAX_FRESH: u32 = 512;

#[derive(Clone, Default)]
pub struct Known {
    digested: PathCondition,
    /// Newest first. Most paths never ask for bounds, so these are digested only on demand.
    fresh: Option<Arc<Fresh>>,
}

struct Fresh {
    condition: Term,
    older: Option<Arc<Fresh>>,
    count: u32,
}

impl Known {
    pub fn learn(&mut self, condition: &Term, model: &Model) {
        if condition.is_constant() {
            return;
        }
        let count = self.fresh.as_ref().map_or(0, |newest| newest.count) + 1;
        self.fresh = Some(Arc::new(Fresh { condition: condition.clone(), older: self.fresh.take(), count }));
        if count == MAX_FRESH {
            self.digest(model);
        }
    }

    pub fn digest(&mut self, model: &Model) {
        let Some(newest) = self.fresh.take() else { return };
        let fresh: Vec<_> = std::iter::successors(Some(&*newest), |fresh| fresh.older.as_deref()).collect();
        for fresh in fresh.into_iter().rev() {
            self.digested.assume_with(fresh.condition.clone(), model.clone());
        }
    }

    /// As of the last `digest`.
    pub fn range_of(&self, term: &Term) -> (u64, u64) {
        self.digested.range_of(term)
    }
}
