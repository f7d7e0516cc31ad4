//! The branches on tokens that no run has taken yet, in the order of the search.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::kinds::{END, Kind, Kinds};
use crate::parser::Trace;
use crate::splits::hash;

const MOST_WAITING: usize = 300_000;
/// Without this, a depth-first search never comes back.
pub const LONGEST_SENTENCE: usize = 48;

/// Any sentence with these kinds takes it.
pub struct Branch {
    pub sentence: Vec<Kind>,
    /// The kinds that each token and the end may still have, up to the one that the branch is on.
    pub open: Vec<Kinds>,
}

struct Waiting {
    sentence: Rc<[Kind]>,
    classes: Rc<[Kinds]>,
    index: usize,
    others: Kinds,
    /// Of the decision and its other outcome.
    identity: u64,
}

pub struct Branches {
    waiting: BTreeMap<(u32, usize, i64), Waiting>,
    /// How often a branch of each identity was taken.
    taken: FxHashMap<u64, u32>,
    is_depth_first: bool,
    /// Whether unexplored branches come first, and of those the one on the earliest token.
    is_ordered: bool,
    tickets: i64,
}

impl Branches {
    pub fn new(is_depth_first: bool, is_ordered: bool) -> Self {
        Self { waiting: BTreeMap::new(), taken: FxHashMap::default(), is_depth_first, is_ordered, tickets: 0 }
    }

    /// Adds what the trace did not take. With `only_unexplored`, that leaves out what another run has taken.
    pub fn add(&mut self, branch: &Branch, trace: &Trace, all: Kinds, only_unexplored: bool) {
        let (length, mut classes) = (branch.sentence.len(), branch.open.clone());
        classes.resize(length + 1, all);
        let mut found = Vec::new();
        for split in trace.splits.iter().filter(|split| split.index <= length) {
            let others = classes[split.index] - split.kept;
            classes[split.index] = classes[split.index] & split.kept;
            if !others.is_empty() {
                found.push((
                    split.index,
                    others,
                    hash((split.decision.context, others, split.decision.index)),
                ));
            }
        }
        // What is left of the end's kinds is a branch too, if the parser has looked there.
        if let Some(last) = trace.splits.iter().rfind(|split| split.index == length) {
            found.push((
                length,
                classes[length] - Kinds::only(END),
                hash((last.decision.context, classes[length])),
            ));
        }
        if length == 0 && found.is_empty() {
            // It refuses an empty text without a look.
            found.push((0, classes[0] - Kinds::only(END), 0));
        }
        found.retain(|(index, others, identity)| {
            *index < LONGEST_SENTENCE
                && !others.is_empty()
                && !(only_unexplored && self.taken.contains_key(identity))
        });
        let (sentence, classes): (Rc<[_]>, Rc<[_]>) = (branch.sentence[..].into(), classes.into());
        for (index, others, identity) in found {
            self.push(Waiting {
                sentence: sentence.clone(),
                classes: classes.clone(),
                index,
                others,
                identity,
            });
        }
    }

    fn push(&mut self, waiting: Waiting) {
        self.tickets += if self.is_depth_first { -1 } else { 1 };
        let (rank, index) = if self.is_ordered { (self.rank(&waiting), waiting.index) } else { (0, 0) };
        self.waiting.insert((rank, index, self.tickets), waiting);
        if self.waiting.len() > MOST_WAITING {
            self.waiting.pop_last();
        }
    }

    fn rank(&self, waiting: &Waiting) -> u32 {
        self.taken.get(&waiting.identity).map_or(0, |count| count.ilog2() + 1)
    }

    /// With whether no branch like it was taken before.
    pub fn take(&mut self) -> Option<(Branch, bool)> {
        loop {
            let ((rank, ..), waiting) = self.waiting.pop_first()?;
            if self.is_ordered && self.rank(&waiting) > rank {
                self.push(waiting);
                continue;
            }
            let count = self.taken.entry(waiting.identity).or_default();
            *count += 1;
            let Waiting { sentence, classes, index, others, .. } = waiting;
            // The rest of the sentence may fit the new token too.
            let sentence = match (others - Kinds::only(END)).typical() {
                END => sentence[..index].to_vec(),
                kind => [&sentence[..index], &[kind], sentence.get(index + 1..).unwrap_or(&[])].concat(),
            };
            return Some((Branch { sentence, open: [&classes[..index], &[others]].concat() }, *count == 1));
        }
    }

    pub fn has_unexplored(&self) -> bool {
        self.is_ordered && self.waiting.first_key_value().is_some_and(|(key, _)| key.0 == 0)
    }
}
