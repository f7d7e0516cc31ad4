//! Keeps the bugs that a project accepts from the audience, and moves them in the summary.

use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use everypath_artifacts::checkpoint::{Findings, Names, StoredSuppression};
use everypath_artifacts::wording::{file_and_line, file_name};
use everypath_artifacts::{BugEntry, Summary, SuppressedBug};
use everypath_ir::{FileId, Position, Program};
use everypath_outcome::{Bug, BugKind, Ending, PathResult};
use rustc_hash::FxHashMap;

use super::{Audience, OutFolder, Run};
use crate::check::Suppressions;

pub struct Suppressing<'a> {
    audience: &'a dyn Audience,
    pub(super) suppressions: Suppressions,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// By kind and line, as the summary lists them. `None` for a bug that is not suppressed.
    bugs: FxHashMap<(BugKind, FileId, u32), Option<Accepted>>,
    /// Paths that reached their end with no bug but suppressed ones.
    completed_paths: u64,
}

struct Accepted {
    reason: String,
    ends_paths: bool,
}

impl<'a> Suppressing<'a> {
    pub fn new(audience: &'a dyn Audience, suppressions: Suppressions) -> Self {
        Self { audience, suppressions, seen: Mutex::default() }
    }

    pub fn apply(&self, program: &Program, summary: &mut Summary) {
        let seen = self.seen();
        for bug in std::mem::take(&mut summary.bugs) {
            let Some(Accepted { reason, ends_paths }) = seen.find(program, &bug) else {
                summary.bugs.push(bug);
                continue;
            };
            if *ends_paths {
                summary.assumes.push(format!(
                    "the suppressed {} at {} ends its paths, so what would follow it is not explored",
                    bug.kind,
                    file_and_line(&bug.file, bug.line)
                ));
            }
            summary.suppressed.push(SuppressedBug { bug, reason: reason.clone() });
        }
        summary.paths.failed -= seen.completed_paths;
        summary.paths.completed += seen.completed_paths;
    }

    pub fn save(&self, names: &Names, findings: &mut Findings) {
        let seen = self.seen();
        findings.excused_paths = seen.completed_paths;
        findings.suppressed.extend(seen.bugs.iter().filter_map(|(&(kind, file, line), accepted)| {
            let (Accepted { reason, ends_paths }, place) =
                (accepted.as_ref()?, names.place(Position { file, line, column: 0 }));
            Some(StoredSuppression {
                kind: kind.name().into(),
                place,
                reason: reason.clone(),
                ends_paths: *ends_paths,
            })
        }));
    }

    pub fn restore(&self, names: &Names, findings: &Findings) {
        let key = |kind: &str, place| {
            let Position { file, line, .. } = names.position(place);
            BugKind::from_name(kind).map(|kind| (kind, file, line))
        };
        let mut seen = self.seen();
        seen.completed_paths = findings.excused_paths;
        seen.bugs =
            findings.bugs.iter().filter_map(|bug| Some((key(&bug.entry.kind, &bug.place)?, None))).collect();
        for stored in &findings.suppressed {
            if let Some(known) = key(&stored.kind, &stored.place).and_then(|key| seen.bugs.get_mut(&key)) {
                let accepted = known
                    .get_or_insert_with(|| Accepted { reason: stored.reason.clone(), ends_paths: false });
                accepted.ends_paths |= stored.ends_paths;
            }
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("a panic ends the process")
    }

    fn accepted<'s>(&self, seen: &'s mut Seen, program: &Program, bug: &Bug) -> Option<&'s mut Accepted> {
        let look_up =
            || Some(Accepted { reason: self.suppressions.reason_for(program, bug)?, ends_paths: false });
        seen.bugs.entry((bug.kind, bug.position.file, bug.position.line)).or_insert_with(look_up).as_mut()
    }
}

impl Seen {
    /// Files of two folders can have one name. A bug that may be either's is suppressed only if both are.
    fn find(&self, program: &Program, entry: &BugEntry) -> Option<&Accepted> {
        let same = self.bugs.iter().filter(|&(&(kind, file, line), _)| {
            let name = file_name(program, Position { file, ..Position::default() });
            (kind.name(), name, line) == (&entry.kind, &entry.file, entry.line)
        });
        same.map(|(_, accepted)| accepted.as_ref()).collect::<Option<Vec<_>>>()?.pop()
    }
}

impl Audience for Suppressing<'_> {
    fn claim_folder(&self) -> Result<OutFolder> {
        self.audience.claim_folder()
    }

    fn path_ended(&self, run: &Run, path: &PathResult, is_picked: bool) -> bool {
        if !path.bugs.is_empty() {
            let (mut seen, mut are_all_accepted) = (self.seen(), true);
            for (number, bug) in (1..).zip(&path.bugs) {
                let stops_here = path.record.ending == Ending::Stopped && number == path.bugs.len();
                match self.accepted(&mut seen, &run.program, bug) {
                    Some(accepted) => accepted.ends_paths |= stops_here,
                    None => are_all_accepted = false,
                }
            }
            seen.completed_paths +=
                u64::from(are_all_accepted && matches!(path.record.ending, Ending::Exited(_)));
        }
        self.audience.path_ended(run, path, is_picked)
    }

    fn test_written(&self, run: &Run, path: &PathResult, test: u64) -> Result<()> {
        self.audience.test_written(run, path, test)
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        let is_accepted = self.accepted(&mut self.seen(), &run.program, bug).is_some();
        if !is_accepted {
            self.audience.bug_found(run, bug, path, test);
        }
    }

    fn wants_extras(&self) -> bool {
        self.audience.wants_extras()
    }
}
