//! What a run has recorded so far, and its form in a checkpoint.

use everypath_artifacts::checkpoint::{Findings, Names, State, StoredLeader};
use everypath_artifacts::{LogEncoder, LogReader, TestTotals, wording};
use everypath_explore::{Detail, rebuild};
use everypath_outcome::{PathResult, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use super::bug_list::BugList;
use super::log_file::LogFile;

#[derive(Default)]
pub struct Ledger {
    pub log: LogEncoder,
    /// Gone after a failed write, since entries after a gap could not be read.
    pub log_file: Option<LogFile>,
    pub last_test: u64,
    pub capped: bool,
    pub bugs: BugList,
    pub most_constrained: Option<Leader>,
    logged: u64,
    pub depths: FxHashMap<u32, u64>,
    known_sides: FxHashSet<Side>,
    pub notable_paths: Vec<u64>,
}

pub struct Leader {
    pub constraints: u32,
    pub test: Option<u64>,
    /// A path that is owed a test if it is still the most constrained at the end. It is not logged yet.
    pub held_back: Option<PathResult>,
}

impl Ledger {
    pub fn new(log_file: LogFile) -> Self {
        Self { log_file: Some(log_file), ..Self::default() }
    }

    pub fn next_test(&mut self) -> u64 {
        self.last_test += 1;
        self.last_test
    }

    pub fn log(&mut self, path: &PathResult, test: Option<u64>) {
        let mut is_notable = !path.new_blocks.is_empty();
        path.new_sides.iter().for_each(|&side| is_notable |= self.known_sides.insert(side));
        if is_notable {
            self.note_next_path();
        }
        append(&mut self.log, path, test);
        self.logged += 1;
        *self.depths.entry(path.constraints).or_default() += 1;
    }

    pub fn note_next_path(&mut self) {
        if self.notable_paths.last() != Some(&self.logged) {
            self.notable_paths.push(self.logged);
        }
    }

    pub fn save(&self, names: &Names, tests: TestTotals) -> Findings {
        Findings {
            last_test: self.last_test,
            tests,
            logged: self.logged,
            notable_paths: self.notable_paths.clone(),
            logged_sides: names.sides.store_set(self.known_sides.iter().copied()),
            depths: self.depths.iter().map(|(&depth, &count)| (depth, count)).collect(),
            bugs: self.bugs.save(names),
            most_constrained: self.most_constrained.as_ref().map(|leader| leader.save(names)),
            ..Findings::default()
        }
    }

    pub fn restore(run: &Run, names: &Names, state: &State, log_file: LogFile) -> Self {
        let (findings, mut depths) = (&state.findings, FxHashMap::default());
        findings.depths.iter().for_each(|&(depth, count)| *depths.entry(depth).or_default() += count);
        Self {
            log: if state.log.bytes == 0 { LogEncoder::default() } else { LogEncoder::continuing() },
            log_file: Some(log_file),
            last_test: findings.last_test,
            capped: findings.tests.capped,
            bugs: BugList::restore(names, &findings.bugs),
            most_constrained: findings
                .most_constrained
                .as_ref()
                .map(|leader| Leader::restore(run, names, leader)),
            logged: findings.logged,
            depths,
            known_sides: names
                .sides
                .restore(&findings.logged_sides)
                .into_iter()
                .map(|(side, _)| side)
                .collect(),
            notable_paths: findings.notable_paths.clone(),
        }
    }
}

impl Leader {
    fn save(&self, names: &Names) -> StoredLeader {
        let as_log = |path: &PathResult| {
            let (mut log, mut bytes) = (LogEncoder::default(), Vec::new());
            append(&mut log, path, None);
            log.flush(&mut bytes).expect("a vector takes any bytes");
            bytes
        };
        StoredLeader {
            constraints: self.constraints,
            test: self.test,
            held_back: self.held_back.as_ref().map(as_log),
            cut: self.held_back.as_ref().and_then(|path| Some(names.stored_cut(path.cut.as_ref()?))),
        }
    }

    fn restore(run: &Run, names: &Names, stored: &StoredLeader) -> Self {
        let entry = stored.held_back.as_deref().and_then(|log| LogReader::new(log).ok()?.next()?.ok());
        let held_back = entry.map(|entry| {
            let rebuilt = rebuild(&run.program, &run.setup, &entry.record, &Detail::default()).path;
            PathResult {
                record: entry.record,
                constraints: stored.constraints,
                cut: stored.cut.as_ref().and_then(|cut| names.cut(cut)),
                new_blocks: Vec::new(),
                new_sides: Vec::new(),
                ..rebuilt
            }
        });
        Self { constraints: stored.constraints, test: stored.test, held_back }
    }
}

fn append(log: &mut LogEncoder, path: &PathResult, test: Option<u64>) {
    let cut = path.cut.as_ref().map(|cut| wording::cut_message(&cut.reason));
    log.append(&path.record, test, path.constraints, cut.as_deref());
}
