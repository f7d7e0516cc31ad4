//! The bugs of a run, each once, with the simplest path that shows it.

use std::collections::hash_map::Entry;

use everypath_artifacts::BugEntry;
use everypath_ir::FileId;
use everypath_outcome::{Bug, BugKind, PathResult};
use rustc_hash::FxHashMap;

use crate::show::events::Intricacy;

/// Columns are left out: the accesses of one line are one bug to the reader.
type Key = (BugKind, FileId, u32);

#[derive(Default)]
pub struct BugList {
    /// The simplest path that has ended. Its test may still be on its way to the disk.
    seen: FxHashMap<Key, Intricacy>,
    listed: FxHashMap<Key, (Intricacy, BugEntry)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum News {
    First,
    Simpler,
}

impl BugList {
    /// The bugs that the path shows for the first time, or more simply than any before it.
    pub fn news<'p>(&mut self, path: &'p PathResult) -> Vec<(&'p Bug, News)> {
        let judge = |bug: &'p Bug| {
            let own = Intricacy::of(path);
            let news = match self.seen.get(&key(bug)) {
                None => News::First,
                Some(&best) if own < best => News::Simpler,
                Some(_) => return None,
            };
            self.seen.insert(key(bug), own);
            Some((bug, news))
        };
        path.bugs.iter().filter_map(judge).collect()
    }

    /// An entry with a test is worth more than a simpler one without.
    pub fn list(&mut self, bug: &Bug, path: &PathResult, entry: BugEntry) {
        let rank = |(intricacy, entry): &(Intricacy, BugEntry)| (entry.test.is_none(), *intricacy);
        let offered = (Intricacy::of(path), entry);
        match self.listed.entry(key(bug)) {
            Entry::Occupied(mut known) if rank(&offered) < rank(known.get()) => *known.get_mut() = offered,
            Entry::Occupied(_) => {}
            Entry::Vacant(place) => _ = place.insert(offered),
        }
    }

    pub fn count(&self) -> usize {
        self.listed.len()
    }

    pub fn entries(&self) -> Vec<BugEntry> {
        let mut bugs: Vec<_> = self.listed.values().map(|(_, entry)| entry.clone()).collect();
        bugs.sort_by(|a, b| (&a.file, a.line, &a.kind).cmp(&(&b.file, b.line, &b.kind)));
        bugs
    }
}

fn key(bug: &Bug) -> Key {
    (bug.kind, bug.position.file, bug.position.line)
}
