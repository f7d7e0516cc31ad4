//! The bugs of a run, each once, with the simplest path that shows it.

use std::collections::hash_map::Entry;

use everypath_artifacts::BugEntry;
use everypath_artifacts::checkpoint::{Names, StoredBug};
use everypath_ir::{FileId, Position};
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

    pub fn list(&mut self, bug: &Bug, path: &PathResult, entry: BugEntry) {
        self.offer(key(bug), (Intricacy::of(path), entry));
    }

    /// An entry with a test is worth more than a simpler one without.
    fn offer(&mut self, key: Key, offered: (Intricacy, BugEntry)) {
        let rank = |(intricacy, entry): &(Intricacy, BugEntry)| (entry.test.is_none(), *intricacy);
        match self.listed.entry(key) {
            Entry::Occupied(mut known) if rank(&offered) < rank(known.get()) => *known.get_mut() = offered,
            Entry::Occupied(_) => {}
            Entry::Vacant(place) => _ = place.insert(offered),
        }
    }

    /// Every path that has ended must be listed by now.
    pub fn save(&self, names: &Names) -> Vec<StoredBug> {
        let stored = |(&(_, file, line), (intricacy, entry)): (&Key, &(Intricacy, BugEntry))| StoredBug {
            place: names.place(Position { file, line, column: entry.column }),
            faults: intricacy.faults,
            events: intricacy.events,
            entry: entry.clone(),
        };
        self.listed.iter().map(stored).collect()
    }

    pub fn restore(names: &Names, bugs: &[StoredBug]) -> Self {
        let mut list = Self::default();
        for &StoredBug { ref place, faults, events, ref entry } in bugs {
            let (Position { file, line, .. }, intricacy) =
                (names.position(place), Intricacy { faults, events });
            let kind = BugKind::from_name(&entry.kind).expect("a checkpoint with another kind is refused");
            list.offer((kind, file, line), (intricacy, entry.clone()));
        }
        list.seen = list.listed.iter().map(|(&key, &(intricacy, _))| (key, intricacy)).collect();
        list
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
