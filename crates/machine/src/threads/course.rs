//! The steps that a path must take before it is free, and the making of paths that take other steps.
//!
//! Such a path starts again where the first thread was created. It keeps its maker's path condition, so for any one
//! input the paths that hold it are exactly those of a search on that input alone.

use std::sync::Arc;

use everypath_outcome::Choice;
use smallvec::SmallVec;

use super::execution::{Mark, Step, Touch};
use crate::machine::Runner;
use crate::state::State;

#[derive(Clone, Default)]
pub struct Course {
    pub steps: Arc<[Planned]>,
    pub aim: Aim,
    /// Whether the last step is a new one, which makes its own choice.
    pub ends_openly: bool,
    /// Threads that are not to run, from the last step on, until something conflicts with what they would do.
    pub sleepers: Vec<Sleeper>,
    /// Names of the reversals that other paths see to.
    pub taken_reversals: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct Planned {
    pub choice: Choice,
    pub mark: Mark,
}

#[derive(Clone, Default)]
pub enum Aim {
    /// It goes on freely, and makes the paths that differ from it.
    #[default]
    Search,
    /// Its last step ends it, as with a bug. Otherwise it tries these steps, which leave out fewer.
    Show(Option<Arc<[Planned]>>),
    /// It was explored before.
    Rebuild,
}

#[derive(Clone)]
pub struct Sleeper {
    pub thread: usize,
    pub touches: SmallVec<[Touch; 1]>,
}

impl Planned {
    pub fn of(step: &Step) -> Self {
        Self { choice: step.choice, mark: step.mark }
    }
}

impl Runner<'_, '_> {
    pub(super) fn branch_off(&mut self, course: Course) {
        let (state, own) = (&*self.state, self.threads());
        let root = own.root.clone().expect("a path that has threads knows where they began");
        let mut sibling = State {
            path: state.path.clone(),
            seeds: state.seeds.clone(),
            constraints: state.constraints,
            equalities: state.equalities,
            ..State::clone(&root)
        };
        let threads = sibling.threads.as_mut().expect("the root has threads");
        (threads.course, threads.root, threads.input_places) = (course, Some(root), own.input_places.clone());
        self.add_detour(sibling);
    }
}
