//! What differs between `run` and `klee` while paths are explored.

use std::path::Path;

use anyhow::Result;
use everypath_outcome::{Bug, PathResult};

use super::{Arguments, OutFolder, Run};
use crate::{report, terminal};

pub trait Audience: Sync {
    fn claim_folder(&self) -> Result<OutFolder>;

    /// Says whether the path gets a test, given whether `--tests` picks it. Calls never overlap.
    fn path_ended(&self, _run: &Run, _path: &PathResult, is_picked: bool) -> bool {
        is_picked
    }

    fn test_written(&self, _run: &Run, _path: &PathResult, _test: u64) -> Result<()> {
        Ok(())
    }

    /// Called once for each kind and line.
    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>);

    /// Whether the run shows its progress, keeps a test for its most constrained path, and can be resumed.
    fn wants_extras(&self) -> bool;
}

impl Audience for Arguments {
    fn claim_folder(&self) -> Result<OutFolder> {
        OutFolder::claim(self.out.as_deref())
    }

    fn bug_found(&self, run: &Run, bug: &Bug, path: &PathResult, test: Option<&Path>) {
        terminal::print(&report::render(&run.program, &run.setup, bug, path, test));
    }

    fn wants_extras(&self) -> bool {
        true
    }
}
