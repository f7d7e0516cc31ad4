//! A query, cut down to the facts that can matter to it.

use everypath_term::Model;
use smallvec::SmallVec;

use crate::PathCondition;
use crate::fact::Fact;

/// The other facts of the path read other bytes, so the path's model goes on satisfying them.
pub(crate) struct Problem<'a> {
    pub model: &'a Model,
    /// Those of the queried condition come first.
    pub facts: Vec<&'a Fact>,
    pub goal_count: usize,
}

/// New values for some bytes of a model.
pub(crate) type Changes = SmallVec<[(u32, u8); 16]>;

pub(crate) enum Verdict {
    /// Changes to the path's model that should satisfy all facts.
    Solved(Changes),
    /// The positions of facts that cannot hold together with the goals.
    Refuted(Vec<usize>),
}

impl<'a> Problem<'a> {
    pub fn new(path: &'a PathCondition, goals: &'a [Fact]) -> Self {
        let mut facts = Vec::with_capacity(32);
        facts.extend(goals);
        facts.extend(path.related_facts(goals.iter().map(|goal| &goal.subject)));
        Self { model: path.model(), facts, goal_count: goals.len() }
    }

    /// The changed model, if it satisfies all facts. Changes must touch only bytes that the facts read.
    pub fn verified(&self, changes: &[(u32, u8)]) -> Option<Model> {
        let model = self.model.with_bytes(changes);
        self.facts.iter().all(|fact| fact.holds_in(&model)).then_some(model)
    }

    pub fn refuted_as_a_whole(&self) -> Verdict {
        Verdict::Refuted((0..self.facts.len()).collect())
    }
}

pub(crate) fn write_input(changes: &mut Changes, (offset, bytes): (u32, u32), value: u64) {
    changes.extend((offset..offset + bytes).zip(value.to_le_bytes()));
}
