//! The branches on tokens that no run has taken yet, in the order of the search.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::kinds::{Alphabet, END, Kind, Kinds};
use crate::parser::Trace;
use crate::splits::hash;

const MOST_WAITING: usize = 300_000;
/// A place that has had more branches steps back, or a look-up in a table of all names would starve the rest.
const FAIR_SHARE: u32 = 8;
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
    /// For each queue. The first is of the decision and its other outcome. The second is also of the token before,
    /// since what a parser does there often depends on what it has just read.
    identities: [u64; 2],
    /// Where in the code it is.
    site: u64,
    is_taken: Cell<bool>,
}

pub struct Branches {
    /// They take turns. Without an order there is just one.
    queues: Vec<Queue>,
    turn: usize,
    /// How often a branch of each identity was taken.
    taken: FxHashMap<u64, u32>,
    at_site: FxHashMap<u64, u32>,
    is_depth_first: bool,
    /// Whether unexplored branches come first, and of those the one on the earliest token.
    is_ordered: bool,
    tickets: i64,
}

type Queue = BTreeMap<(u32, usize, i64), Rc<Waiting>>;

impl Branches {
    pub fn new(is_depth_first: bool, is_ordered: bool) -> Self {
        let queues = vec![Queue::new(); 1 + usize::from(is_ordered)];
        let (taken, at_site) = Default::default();
        Self { queues, turn: 0, taken, at_site, is_depth_first, is_ordered, tickets: 0 }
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
                    split.decision.index.map_or(split.decision.context, |_| split.decision.site),
                ));
            }
        }
        // What is left of the end's kinds is a branch too, if the parser has looked there.
        if let Some(last) = trace.splits.iter().rfind(|split| split.index == length) {
            found.push((
                length,
                classes[length] - Kinds::only(END),
                hash((last.decision.context, classes[length])),
                last.decision.context,
            ));
        }
        if length == 0 && found.is_empty() {
            // It refuses an empty text without a look.
            found.push((0, classes[0] - Kinds::only(END), 0, 0));
        }
        let (sentence, classes): (Rc<[_]>, Rc<[_]>) = (branch.sentence[..].into(), classes.into());
        for (index, others, identity, site) in found {
            let identities = [identity, hash((identity, sentence[..index].last()))];
            if index >= LONGEST_SENTENCE || others.is_empty() {
                continue;
            }
            let (sentence, classes, is_taken) = (sentence.clone(), classes.clone(), Cell::new(false));
            let waiting = Rc::new(Waiting { sentence, classes, index, others, identities, site, is_taken });
            for (queue, identity) in identities.iter().enumerate().take(self.queues.len()) {
                if !(only_unexplored && self.taken.contains_key(identity)) {
                    self.push(queue, waiting.clone());
                }
            }
        }
    }

    fn push(&mut self, queue: usize, waiting: Rc<Waiting>) {
        self.tickets += if self.is_depth_first { -1 } else { 1 };
        let (rank, index) =
            if self.is_ordered { (self.rank(queue, &waiting), waiting.index) } else { (0, 0) };
        let queue = &mut self.queues[queue];
        queue.insert((rank, index, self.tickets), waiting);
        if queue.len() > MOST_WAITING {
            queue.pop_last();
        }
    }

    fn rank(&self, queue: usize, waiting: &Waiting) -> u32 {
        let own = self.taken.get(&waiting.identities[queue]).map_or(0, |count| count.ilog2() + 1);
        own + (1 + self.at_site.get(&waiting.site).unwrap_or(&0) / FAIR_SHARE).ilog2()
    }

    /// With whether no branch like it was taken before.
    pub fn take(&mut self, alphabet: Alphabet) -> Option<(Branch, bool)> {
        self.turn += 1;
        let waiting =
            (0..self.queues.len()).find_map(|later| self.pop((self.turn + later) % self.queues.len()))?;
        let is_unexplored = !self.taken.contains_key(&waiting.identities[0]);
        waiting.identities.iter().for_each(|&identity| *self.taken.entry(identity).or_default() += 1);
        *self.at_site.entry(waiting.site).or_default() += 1;
        let Waiting { sentence, classes, index, others, .. } = &*waiting;
        let (before, after) = (&sentence[..*index], sentence.get(index + 1..).unwrap_or(&[]));
        // The rest of the sentence may fit the new token too.
        let sentence = match alphabet.typical(*others - Kinds::only(END)) {
            END => before.to_vec(),
            kind => [before, &[kind], after].concat(),
        };
        Some((Branch { sentence, open: [&classes[..*index], &[*others]].concat() }, is_unexplored))
    }

    fn pop(&mut self, queue: usize) -> Option<Rc<Waiting>> {
        loop {
            let ((rank, ..), waiting) = self.queues[queue].pop_first()?;
            if self.is_ordered && self.rank(queue, &waiting) > rank && !waiting.is_taken.get() {
                self.push(queue, waiting);
            } else if !waiting.is_taken.replace(true) {
                return Some(waiting);
            }
        }
    }

    pub fn has_unexplored(&self) -> bool {
        self.is_ordered && self.queues[0].first_key_value().is_some_and(|(key, _)| key.0 == 0)
    }
}
