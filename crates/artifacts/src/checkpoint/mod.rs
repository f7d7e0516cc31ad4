//! A run at one moment: what it has found, and the paths that wait.
//!
//! The names of these types' fields are stored, so they can never change. Nothing is named by an id of the
//! lowered program, which a later release may number otherwise.

mod cuts;
mod names;
mod share;

use std::collections::{BTreeMap, BTreeSet};

use everypath_outcome::{Bookmark, BugKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::cuts::StoredReason;
pub use self::names::{FunctionCounts, Names, Ordinals, Place};
pub use self::share::{MOST_PARTS, Part, Share, Split};
use crate::bookmarks::{self, BookmarksError};
use crate::record_log::{put_string, take_string};
use crate::{BugEntry, PathTotals, TestTotals};

const MAGIC: &[u8] = b"everypath checkpoint\n";
const VERSION: u8 = 1;
/// No run counts this far, and below it no sum of a checkpoint's numbers overflows.
const LARGEST_SUM: u64 = 1 << 60;

#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    pub state: State,
    /// Oldest first.
    pub waiting: Vec<Bookmark>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Of `run.json`, which in turn has the checksums of the program's files.
    pub description_crc32: u32,
    /// `None` for a run that was never split.
    pub share: Option<Share>,
    pub log: LogMark,
    pub counts: Counts,
    pub findings: Findings,
}

/// The start of `paths.log` that belongs to the checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogMark {
    pub bytes: u64,
    pub crc32: u32,
}

/// What exploring has counted. A key may come twice in a list, and its counts then add up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub paths: PathTotals,
    pub instructions: u64,
    pub rebuilt_paths: u64,
    pub microseconds: u64,
    #[serde(default)]
    pub checkpoint_microseconds: u64,
    pub cuts: Vec<(StoredCut, u64)>,
    pub blocks: Vec<FunctionCounts>,
    /// The blocks that some ended path has had among its new ones.
    pub claimed_blocks: Vec<FunctionCounts>,
    pub sides: Vec<FunctionCounts>,
    /// Whether some coverage was lost, so that a count of zero proves nothing.
    pub has_gaps: bool,
    /// Microseconds, and the instructions covered by then.
    pub coverage_over_time: Vec<(u64, u64)>,
    pub costs: Vec<StoredCost>,
    pub solver: SolverCounts,
    pub messages: BTreeMap<String, u64>,
    pub assumptions: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredCut {
    pub reason: StoredReason,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredCost {
    pub place: Place,
    pub forks: u64,
    pub queries: u64,
    pub solver_microseconds: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolverCounts {
    pub queries: u64,
    pub unknown: u64,
    pub cross_checked: u64,
    pub disagreements: u64,
    pub microseconds: u64,
    /// The name, answers and microseconds of each.
    pub layers: Vec<(String, u64, u64)>,
}

/// What has been recorded of the paths that ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// Tests with a higher number came after the checkpoint.
    pub last_test: u64,
    pub tests: TestTotals,
    /// The number of the log's entries.
    pub logged: u64,
    pub notable_paths: Vec<u64>,
    pub logged_sides: Vec<FunctionCounts>,
    pub depths: Vec<(u32, u64)>,
    pub bugs: Vec<StoredBug>,
    pub most_constrained: Option<StoredLeader>,
    pub suppressed: Vec<StoredSuppression>,
    /// Paths that count as failed, and reached their end with no bug but suppressed ones.
    pub excused_paths: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredBug {
    pub place: Place,
    /// On the path of its test.
    pub faults: usize,
    pub events: usize,
    pub entry: BugEntry,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredSuppression {
    pub kind: String,
    pub place: Place,
    pub reason: String,
    pub ends_paths: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredLeader {
    pub constraints: u32,
    pub test: Option<u64>,
    /// The path, if it waits for its test and its entry in the log, as a log of its own.
    pub held_back: Option<Vec<u8>>,
    /// Of that path.
    pub cut: Option<StoredCut>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckpointError {
    #[error("it has version {0}, and this everypath reads version {VERSION}")]
    UnknownVersion(u8),
    #[error("it is damaged")]
    Damaged,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[VERSION]].concat();
        let state = serde_json::to_vec(&self.state).expect("the state is a structure of strings and numbers");
        put_string(&mut bytes, &state);
        bytes.extend(bookmarks::encode(&self.waiting));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The checksum comes before the version, so that damage is never taken for a newer format.
    pub fn parse(bytes: &[u8]) -> Result<Self, CheckpointError> {
        let intact =
            bytes.split_last_chunk().filter(|(content, sum)| crc32fast::hash(content).to_le_bytes() == **sum);
        let mut rest = match intact.and_then(|(content, _)| content.strip_prefix(MAGIC)) {
            Some([VERSION, rest @ ..]) => rest,
            Some([version, ..]) => return Err(CheckpointError::UnknownVersion(*version)),
            _ => return Err(CheckpointError::Damaged),
        };
        let state = take_string(&mut rest).ok().and_then(|text| State::parse(&text));
        let state = state.ok_or(CheckpointError::Damaged)?;
        let waiting = bookmarks::decode(rest).map_err(|error| match error {
            BookmarksError::UnknownVersion(version) => CheckpointError::UnknownVersion(version),
            BookmarksError::Damaged => CheckpointError::Damaged,
        })?;
        Ok(Self { state, waiting })
    }
}

impl State {
    fn parse(text: &[u8]) -> Option<Self> {
        let value = serde_json::from_slice(text).ok().filter(|value| sum_of_numbers(value) < LARGEST_SUM)?;
        let state: Self = serde_json::from_value(value).ok()?;
        let is_sound = state.share.as_ref().is_none_or(Share::is_well_formed)
            && state.findings.excused_paths <= state.counts.paths.failed
            && state.findings.bugs.iter().all(|bug| BugKind::from_name(&bug.entry.kind).is_some())
            && state.cuts().all(|cut| cut.reason.to_reason().is_some());
        is_sound.then_some(state)
    }

    fn cuts(&self) -> impl Iterator<Item = &StoredCut> {
        let of_leader = self.findings.most_constrained.iter().flat_map(|leader| &leader.cut);
        self.counts.cuts.iter().map(|(cut, _)| cut).chain(of_leader)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        (self.cuts().map(|cut| &cut.place))
            .chain(self.counts.costs.iter().map(|cost| &cost.place))
            .chain(self.findings.bugs.iter().map(|bug| &bug.place))
    }
}

/// The parser of JSON has bounded the depth.
fn sum_of_numbers(value: &Value) -> u64 {
    match value {
        Value::Number(number) => number.as_u64().unwrap_or(u64::MAX),
        Value::Array(items) => items.iter().map(sum_of_numbers).fold(0, u64::saturating_add),
        Value::Object(fields) => fields.values().map(sum_of_numbers).fold(0, u64::saturating_add),
        _ => 0,
    }
}

impl Counts {
    /// Adds what another part has counted, as if it had run afterwards.
    pub fn add(&mut self, other: Self) {
        let (start, covered) = self.coverage_over_time.last().copied().unwrap_or_default();
        let later = |(time, count): (u64, u64)| (start.saturating_add(time), covered.max(count));
        self.coverage_over_time.extend(other.coverage_over_time.into_iter().map(later));
        for (own, added) in [
            (&mut self.paths.completed, other.paths.completed),
            (&mut self.paths.failed, other.paths.failed),
            (&mut self.paths.cut, other.paths.cut),
            (&mut self.paths.excluded, other.paths.excluded),
            (&mut self.instructions, other.instructions),
            (&mut self.rebuilt_paths, other.rebuilt_paths),
            (&mut self.microseconds, other.microseconds),
            (&mut self.checkpoint_microseconds, other.checkpoint_microseconds),
            (&mut self.solver.queries, other.solver.queries),
            (&mut self.solver.unknown, other.solver.unknown),
            (&mut self.solver.cross_checked, other.solver.cross_checked),
            (&mut self.solver.disagreements, other.solver.disagreements),
            (&mut self.solver.microseconds, other.solver.microseconds),
        ] {
            *own = own.saturating_add(added);
        }
        for (message, count) in other.messages {
            let own = self.messages.entry(message).or_default();
            *own = own.saturating_add(count);
        }
        self.has_gaps |= other.has_gaps;
        self.cuts.extend(other.cuts);
        self.blocks.extend(other.blocks);
        self.claimed_blocks.extend(other.claimed_blocks);
        self.sides.extend(other.sides);
        self.costs.extend(other.costs);
        self.solver.layers.extend(other.solver.layers);
        self.assumptions.extend(other.assumptions);
    }
}
