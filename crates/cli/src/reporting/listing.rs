//! Reads a run's log once, counts all of its paths, and picks those that the report lists.

use std::collections::BTreeMap;

use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::wording::printable;
use everypath_artifacts::{Activity, BugEntry, LogEntry, Summary};
use everypath_outcome::{Ending, Record};
use everypath_report::{DepthCount, Outcome};
use rustc_hash::FxHashSet;

use crate::stored_run::StoredRun;

/// Past either of these, the sample of ordinary paths is halved.
const MOST_SAMPLED_PATHS: usize = 131_072;
const MOST_SAMPLED_BYTES: usize = 512 << 20;
/// Of the failed paths in a folder that does not say which are new.
const MOST_SUSPECTS: usize = 20_000;

#[derive(Default)]
pub struct Listing {
    /// In the order of the log.
    pub rows: Vec<Row>,
    pub logged: u64,
    pub depths: Vec<DepthCount>,
    /// The numbers of completed, failed and cut paths.
    pub outcomes: [u64; 3],
    pub tests: u64,
    /// Why the log could not be read to its end.
    pub damage: Option<String>,
}

pub struct Row {
    /// In the log, from 0.
    pub index: u64,
    pub entry: LogEntry,
    /// It was the first to reach something, or may have been.
    pub is_notable: bool,
}

impl Listing {
    pub fn read(stored: &StoredRun, summary: &Summary, activity: Option<&Activity>) -> Self {
        let notable: FxHashSet<_> = activity.iter().flat_map(|activity| &activity.notable_paths).collect();
        let bugs = summary.bugs.iter().chain(summary.suppressed.iter().map(|known| &known.bug));
        let mut wanted_tests: FxHashSet<_> = bugs.filter_map(test_number).collect();
        let deepest = summary.most_constrained.as_ref().and_then(|leader| leader.test.as_ref());
        wanted_tests.extend(deepest.and_then(|name| TestFile::KTest.number(name)));

        let (mut listing, mut depths) = (Self::default(), BTreeMap::new());
        let (mut stride, mut sampled, mut sampled_bytes, mut suspects) = (1u64, 0, 0, 0);
        let entries: Box<dyn Iterator<Item = _>> = match stored.entries() {
            Ok(entries) => Box::new(entries),
            Err(error) => Box::new(std::iter::once(Err(error))),
        };
        for (index, entry) in (0u64..).zip(entries) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    listing.damage = Some(printable(&format!("{error:#}")));
                    break;
                }
            };
            let outcome = outcome(&entry.record);
            listing.logged += 1;
            listing.outcomes[outcome as usize] += 1;
            listing.tests += u64::from(entry.test.is_some());
            if let Some(depth) = entry.depth {
                depths.entry(depth).or_insert([0; 3])[outcome as usize] += 1;
            }
            let is_suspect = activity.is_none() && outcome == Outcome::Failed && entry.test.is_some();
            suspects += usize::from(is_suspect);
            let is_notable = notable.contains(&index)
                || entry.test.is_some_and(|test| wanted_tests.contains(&test))
                || is_suspect && suspects <= MOST_SUSPECTS;
            if !is_notable {
                if !is_sampled(index, stride) {
                    continue;
                }
                (sampled, sampled_bytes) = (sampled + 1, sampled_bytes + entry.record.model.bytes().len());
            }
            listing.rows.push(Row { index, entry, is_notable });
            if sampled > MOST_SAMPLED_PATHS || sampled_bytes > MOST_SAMPLED_BYTES {
                stride = stride.saturating_mul(2);
                listing.rows.retain(|row| row.is_notable || is_sampled(row.index, stride));
                let ordinary = listing.rows.iter().filter(|row| !row.is_notable);
                sampled_bytes = ordinary.clone().map(|row| row.entry.record.model.bytes().len()).sum();
                sampled = ordinary.count();
            }
        }
        let count =
            |(depth, [completed, failed, cut]): (u32, [u64; 3])| DepthCount { depth, completed, failed, cut };
        Self { depths: depths.into_iter().map(count).collect(), ..listing }
    }

    pub fn row_of_test(&self, test: u64) -> Option<u32> {
        self.rows.iter().position(|row| row.entry.test == Some(test)).map(|row| row as u32)
    }
}

/// A fixed shuffle. Every second path of a depth-first run would be one side of the last branch.
pub fn scrambled(index: u64) -> u64 {
    index.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn is_sampled(index: u64, stride: u64) -> bool {
    scrambled(index) <= u64::MAX / stride
}

pub fn outcome(record: &Record) -> Outcome {
    match record.ending {
        Ending::Exited(_) if record.faults == 0 => Outcome::Completed,
        Ending::Cut if record.faults == 0 => Outcome::Cut,
        _ => Outcome::Failed,
    }
}

pub fn test_number(bug: &BugEntry) -> Option<u64> {
    TestFile::KTest.number(bug.test.as_ref()?)
}
