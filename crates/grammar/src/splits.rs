//! Turns the decisions of a run into sets of kinds. Each variable is one byte of the model.

use std::ops::Range;

use everypath_machine::Decision;
use everypath_term::{Model, Term};
use rustc_hash::FxHashMap;

use crate::kinds::Kinds;

const MOST_REMEMBERED: usize = 200_000;

pub struct Split {
    /// The last variable that the decision depends on.
    pub index: usize,
    /// Its values that decide the same way, with the other variables as they are.
    pub kept: Kinds,
    /// The first variable, if there are several.
    pub shared_from: Option<usize>,
    pub decision: Decision,
}

pub struct Splitter {
    pub all: Kinds,
    /// For conditions on one variable.
    remembered: FxHashMap<Term, Kinds>,
}

impl Splitter {
    pub fn new(all: Kinds) -> Self {
        Self { all, remembered: FxHashMap::default() }
    }

    pub fn splits(&mut self, decisions: Vec<Decision>, model: &Model, variables: Range<u32>) -> Vec<Split> {
        if self.remembered.len() > MOST_REMEMBERED {
            self.remembered.clear();
        }
        let split = |decision: Decision| {
            let condition = &decision.condition;
            let kept = |offset| {
                self.all.iter().filter(|&kind| model.with_bytes(&[(offset, kind)]).holds(condition)).collect()
            };
            let (first, last, kept) = match condition.footprint().single_byte() {
                Some(offset) => (
                    offset,
                    offset,
                    *self.remembered.entry(condition.clone()).or_insert_with(|| kept(offset)),
                ),
                None => {
                    let bytes = condition.input_bytes();
                    let (first, last) = (*bytes.iter().min()?, *bytes.iter().max()?);
                    (first, last, kept(last))
                }
            };
            let index =
                |offset: u32| variables.contains(&offset).then(|| (offset - variables.start) as usize);
            Some(Split {
                index: index(last)?,
                kept,
                shared_from: index(first).filter(|_| first < last),
                decision,
            })
        };
        decisions.into_iter().filter(|decision| !is_large(&decision.condition)).filter_map(split).collect()
    }
}

/// Such a condition is about a value, as when digits become a float, and is too costly to try on every kind.
pub fn is_large(condition: &Term) -> bool {
    const MOST_NODES: usize = 200;
    let mut count = 0..;
    everypath_term::post_order([condition], |_| count.next() > Some(MOST_NODES));
    count.start > MOST_NODES
}

/// The values of a variable that take the same path.
pub fn class_of(splits: &[Split], index: usize, all: Kinds) -> Kinds {
    splits.iter().filter(|split| split.index == index).fold(all, |class, split| class & split.kept)
}

pub fn hash(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value)
}
