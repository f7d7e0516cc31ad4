//! Keeps the fewest cases that have all the coverage and every bug.

use everypath_outcome::BugKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cover::smallest_cover;
use crate::{Case, Edge};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Minimum {
    /// No smaller choice exists.
    Exact,
    /// The search gave up. No case that is kept can be dropped.
    Greedy,
}

#[derive(PartialEq, Eq, Hash)]
enum Feature<'a> {
    Edge(Edge),
    Bug(BugKind, &'a str),
}

pub fn minimize(cases: &mut Vec<Case>) -> Minimum {
    // A case that crashes checks no result and leaves no coverage data, so it stands in for no other.
    let checked = cases.iter().filter(|case| case.expected.is_some());
    let checked_edges: FxHashSet<_> = checked.flat_map(|case| &case.edges).collect();
    let (mut numbers, mut sets) = (FxHashMap::default(), Vec::new());
    for case in cases.iter() {
        let edges = case.edges.iter().filter(|edge| case.expected.is_some() || !checked_edges.contains(edge));
        let bugs = case.bugs.iter().map(|bug| Feature::Bug(bug.kind, &bug.place));
        let features = edges.copied().map(Feature::Edge).chain(bugs).map(|feature| {
            let next = numbers.len();
            *numbers.entry(feature).or_insert(next)
        });
        let mut set: Vec<_> = features.collect();
        set.sort_unstable();
        set.dedup();
        sets.push(set);
    }
    let (kept, minimum) = smallest_cover(&sets, numbers.len());
    let mut positions = 0..;
    cases.retain(|_| positions.next().is_some_and(|position| kept.binary_search(&position).is_ok()));
    minimum
}
