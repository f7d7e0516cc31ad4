//! The files that `--write` asks for.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use everypath_artifacts::file_names::{self, TestFile};
use everypath_artifacts::{coverage, queries};
use everypath_explore::{Detail, rebuild};
use everypath_outcome::PathResult;

use super::Run;
use super::arguments::Extra;

/// How long after the run's end a path may still be rebuilt.
const GRACE: Duration = Duration::from_millis(400);
/// A slow estimate, by which a path that would take too long to rebuild is known beforehand.
const NANOSECONDS_PER_INSTRUCTION: u64 = 50;

pub struct Details<'a> {
    run: &'a Run,
    wanted: &'a [Extra],
    stopped_at: OnceLock<Instant>,
    skipped: AtomicU64,
}

impl<'a> Details<'a> {
    pub fn new(run: &'a Run, wanted: &'a [Extra]) -> Self {
        Self { run, wanted, stopped_at: OnceLock::new(), skipped: AtomicU64::new(0) }
    }

    pub fn write(&self, path: &PathResult, test: u64) -> Result<()> {
        let Run { program, setup, folder, .. } = self.run;
        let write = |kind: TestFile, text: String| folder.write(&kind.name(test), text.as_bytes());
        let wants = |extra| self.wanted.contains(&extra);
        if wants(Extra::Cov) {
            write(TestFile::Coverage, coverage::covered_lines(program, &path.new_blocks))?;
        }
        if ![Extra::Kquery, Extra::Smt2, Extra::Path].into_iter().any(wants) {
            return Ok(());
        }
        if !self.has_time_to_rebuild(path) {
            self.skipped.fetch_add(1, Ordering::Relaxed);
            return Ok(());
        }
        let trace =
            rebuild(program, setup, &path.record, &Detail { branches: wants(Extra::Path), solver: None });
        if wants(Extra::Kquery) {
            write(TestFile::KQuery, queries::kquery(&trace))?;
        }
        if wants(Extra::Smt2) {
            write(TestFile::Smt2, queries::smt2(&trace))?;
        }
        if wants(Extra::Path) {
            write(TestFile::Branches, coverage::branch_outcomes(&trace.branches))?;
            let symbolic = trace.branches.iter().filter(|branch| branch.symbolic);
            write(TestFile::SymbolicBranches, coverage::branch_outcomes(symbolic))?;
        }
        Ok(())
    }

    pub fn write_instruction_counts(&self, block_counts: &[u64]) -> Result<()> {
        if !self.wanted.contains(&Extra::Istats) {
            return Ok(());
        }
        let text = coverage::instruction_counts(&self.run.program, block_counts);
        self.run.folder.write(file_names::INSTRUCTION_COUNTS, text.as_bytes())
    }

    pub fn skipped(&self) -> u64 {
        self.skipped.load(Ordering::Relaxed)
    }

    fn has_time_to_rebuild(&self, path: &PathResult) -> bool {
        let settings = &self.run.settings;
        let stopped = settings.solver.interrupt.load(Ordering::Relaxed);
        let stopped_at = stopped.then(|| *self.stopped_at.get_or_init(Instant::now));
        let needed =
            Duration::from_nanos(path.record.instructions.saturating_mul(NANOSECONDS_PER_INSTRUCTION));
        stopped_at.into_iter().chain(settings.deadline).all(|end| Instant::now() + needed < end + GRACE)
    }
}
