//! From a waiting path to its bookmark, and back. No solver is asked on the way.

use everypath_ir::{Op, Program};
use everypath_outcome::{Bookmark, WithinBlock};
use everypath_term::Term;
use smallvec::SmallVec;

use crate::image::Image;
use crate::machine::{Events, Machine, Mode, Runner};
use crate::state::State;
use crate::threads::Scheduling;

/// The most instructions between two looks at whether to give up.
const SLICE: u64 = 100_000;

/// What a bookmark needs to know of a path's past, beside its model.
#[derive(Clone, Default)]
pub struct Trail {
    /// The conditions that the path has got since its count of instructions became `since`.
    conditions: SmallVec<[Term; 2]>,
    since: u64,
    detours: Vec<u32>,
    detours_made: u32,
    /// It made this many before it was rebuilt.
    detours_made_before: u32,
}

#[derive(Debug)]
pub enum NotResumed {
    GaveUp,
    /// The program does not do what the bookmark says.
    Astray,
}

impl Trail {
    #[inline]
    pub fn note(&mut self, condition: &Term, instructions: u64) {
        if std::mem::replace(&mut self.since, instructions) != instructions {
            self.conditions.clear();
        }
        self.conditions.push(condition.clone());
    }
}

impl State {
    /// A path that may have merged has none.
    pub fn bookmark(&self, program: &Program) -> Option<Bookmark> {
        self.bookmark_asking(None, !self.can_shrink(program))
    }

    pub(crate) fn bookmark_asking(&self, question: Option<Term>, is_within: bool) -> Option<Bookmark> {
        let trail = &self.trail;
        let within = is_within.then(|| WithinBlock {
            conditions: if trail.since == self.instructions { trail.conditions.to_vec() } else { Vec::new() },
            question,
            detours_made: trail.detours_made.max(trail.detours_made_before),
            is_branch_counted: self.is_branch_counted,
            last_fault: self.last_fault,
        });
        self.merging.is_none().then(|| Bookmark {
            model: self.path.model().clone(),
            instructions: self.instructions,
            constraints: self.constraints,
            detours: trail.detours.clone(),
            within: within.map(Box::new),
        })
    }

    /// Whether its result alone is its bookmark. It must reach the start of a block without a decision.
    pub fn can_shrink(&self, program: &Program) -> bool {
        let mut next = self.frame().next;
        loop {
            next = match self.code(program)[next as usize] {
                Op::Copy { .. } => next + 1,
                Op::Jump { target } => target,
                Op::Enter { .. } => {
                    return !self.has_bugs()
                        && !self.follows_a_seed()
                        && self.merging.is_none()
                        && self.threads.is_none();
                }
                _ => return false,
            }
        }
    }
}

impl<'a> Machine<'a> {
    pub fn resuming(image: &'a Image<'a>, scheduling: Scheduling) -> Self {
        Self { explores_threads: true, opens_regions: false, scheduling, ..Self::new(image, Mode::Resuming) }
    }

    /// The machine's events are then the blocks and sides that it has reached for the first time.
    pub fn resume(&mut self, bookmark: &Bookmark, gives_up: impl Fn() -> bool) -> Result<State, NotResumed> {
        let mut state = self.image.start(bookmark.model.clone());
        self.pauses_at = u64::MAX;
        for &detour in &bookmark.detours {
            state.trail.detours_made_before = detour;
            state = loop {
                let until = state.instructions + SLICE;
                match self.run_quietly(&mut state, until) {
                    (Some(next), _) => break next,
                    (None, true) => return Err(NotResumed::Astray),
                    _ if gives_up() => return Err(NotResumed::GaveUp),
                    _ => {}
                }
            };
        }
        state.trail.detours_made_before = u32::MAX;
        self.pauses_at = if bookmark.within.is_some() { bookmark.instructions } else { u64::MAX };
        while state.instructions < bookmark.instructions
            || bookmark.within.is_none() && !state.is_before_a_block(self.image.program)
        {
            let until = bookmark.instructions.min(state.instructions + SLICE);
            if self.run_quietly(&mut state, until).1 {
                return Err(NotResumed::Astray);
            }
            if gives_up() {
                return Err(NotResumed::GaveUp);
            }
        }
        let within = bookmark.within.as_deref().cloned().unwrap_or_default();
        if state.instructions != bookmark.instructions
            || !within.conditions.iter().all(|met| bookmark.model.holds(met))
        {
            return Err(NotResumed::Astray);
        }
        within.conditions.into_iter().for_each(|condition| state.narrow(condition, None));
        (state.constraints, state.trail.detours_made_before) = (bookmark.constraints, within.detours_made);
        (state.is_branch_counted, state.last_fault) = (within.is_branch_counted, within.last_fault);
        Ok(state)
    }

    /// Gives the first other execution that the path has made, and whether the path has ended.
    fn run_quietly(&mut self, state: &mut State, until: u64) -> (Option<State>, bool) {
        let has_ended = self.run(state, until).is_some();
        let Events { siblings, first_entered, first_taken, .. } = std::mem::take(&mut self.events);
        self.events = Events { first_entered, first_taken, ..Events::default() };
        (siblings.into_iter().next(), has_ended)
    }
}

impl Runner<'_, '_> {
    #[inline]
    pub fn is_at_bookmark(&self) -> bool {
        self.state.instructions >= self.machine.pauses_at
    }

    /// Adds a sibling that differs in its schedule and not in its input.
    pub fn add_detour(&mut self, mut sibling: State) {
        let trail = &mut self.state.trail;
        trail.detours_made += 1;
        if trail.detours_made > trail.detours_made_before {
            let detours = [&trail.detours[..], &[trail.detours_made - 1]].concat();
            sibling.trail = Trail { detours, detours_made: 0, detours_made_before: 0, ..sibling.trail };
            self.machine.events.siblings.push(sibling);
        }
    }
}
