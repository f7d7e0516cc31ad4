//! The forks above a path. They give the condition that tells two paths apart, and what both know.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use everypath_solver::PathCondition;
use everypath_term::Term;

use crate::known::Known;
use crate::state::State;

#[derive(Clone)]
pub struct Lineage {
    fork: Option<Arc<Fork>>,
    /// All conditions since that fork.
    since: Term,
    /// Conditions that are not in the path's `PathCondition`, because no input is known to meet them.
    pub doubts: Option<Term>,
}

/// A path, as it was just before it forked.
struct Fork {
    above: Lineage,
    depth: u32,
    path: PathCondition,
    known: Known,
    constraints: u32,
    /// Some of its inputs belong to no path any more. That then holds of all forks above it too.
    has_lost: AtomicBool,
    /// Some of its inputs belong to a path that counts as coming from a fork further up.
    has_strayed: AtomicBool,
}

impl Default for Lineage {
    fn default() -> Self {
        Self { fork: None, since: Term::boolean(true), doubts: None }
    }
}

impl Lineage {
    pub fn add(&mut self, condition: &Term) {
        if self.fork.is_some() {
            self.since = self.since.and(condition);
        }
    }

    pub fn depth(&self) -> u32 {
        self.fork.as_ref().map_or(0, |fork| fork.depth)
    }

    /// The same for paths that come from the same fork.
    pub fn fork_id(&self) -> usize {
        self.fork.as_ref().map_or(0, |fork| Arc::as_ptr(fork).addr())
    }

    /// Counts the path as coming from the fork above its own.
    pub fn lift(&mut self) {
        if let Some(fork) = self.fork.take() {
            fork.has_strayed.store(true, Relaxed);
            self.fork = fork.above.fork.clone();
            self.since =
                if self.fork.is_some() { fork.above.since.and(&self.since) } else { Term::boolean(true) };
        }
    }

    pub fn forget_lone_forks(&mut self) {
        while self.fork.as_ref().is_some_and(|fork| Arc::strong_count(fork) == 1) {
            self.lift();
        }
    }

    /// A condition that holds for this path's inputs, and for none of the other's. Both come from the same fork.
    pub fn told_from(&self, other: &Self) -> Term {
        if other.since.tree_size() < self.since.tree_size() {
            other.since.inverted()
        } else {
            self.since.clone()
        }
    }
}

impl State {
    /// Called before the path is copied for a sibling.
    pub(crate) fn note_fork(&mut self) {
        let Some(merging) = self.merging.as_mut().filter(|_| self.memory.may_merge) else { return };
        let above = std::mem::take(&mut merging.lineage);
        merging.lineage.doubts = above.doubts.clone();
        merging.lineage.fork = Some(Arc::new(Fork {
            depth: above.depth() + 1,
            above,
            path: self.path.clone(),
            known: self.known.clone(),
            constraints: self.constraints,
            has_lost: AtomicBool::new(false),
            has_strayed: AtomicBool::new(false),
        }));
    }

    /// Called when inputs leave the path, and no sibling takes them.
    pub fn note_loss(&self) {
        let mut fork = self.merging.as_ref().and_then(|merging| merging.lineage.fork.as_deref());
        while let Some(next) = fork.filter(|fork| !fork.has_lost.swap(true, Relaxed)) {
            fork = next.above.fork.as_deref();
        }
    }

    /// Widens the path's conditions to take in those of a path from the same fork. It may then be in doubt.
    pub(super) fn take_in_inputs_of(&mut self, mut other: Self) {
        let most_constraints = self.most_constraints().max(other.most_constraints());
        let theirs = other.merging_mut().lineage.since.clone();
        let Lineage { fork, since: own, .. } = std::mem::take(&mut self.merging_mut().lineage);
        self.constraints = self.constraints.max(other.constraints);
        drop(other);
        let fork = fork.expect("paths that merge come from a fork");
        (self.path, self.known) = (fork.path.clone(), fork.known.clone());
        let is_whole =
            Arc::strong_count(&fork) == 1 && !fork.has_lost.load(Relaxed) && !fork.has_strayed.load(Relaxed);
        let mut lineage = fork.above.clone();
        if is_whole {
            self.constraints = fork.constraints;
        } else {
            let either = own.or(&theirs);
            lineage.doubts = Some(lineage.doubts.take().map_or(either.clone(), |doubts| doubts.and(&either)));
            (lineage.fork, lineage.since) = (Some(fork), either);
        }
        self.merging_mut().lineage = lineage;
        self.merging_mut().merged_constraints = most_constraints - self.constraints;
    }
}

/// A loop can leave more forks above a path than the stack could drop by recursion.
impl Drop for Fork {
    fn drop(&mut self) {
        let mut next = self.above.fork.take();
        while let Some(mut fork) = next.and_then(Arc::into_inner) {
            next = fork.above.fork.take();
        }
    }
}
