//! `summary.json`: what a run found, for scripts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Depths;
use crate::json::{self, JsonError};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// False while the run is going on, and for good if it is killed. Every count is then zero.
    pub finished: bool,
    /// Whether every path was followed to its end and every result was written.
    pub complete: bool,
    /// The budget or signal that stopped the run, as the `reason` of a cut.
    pub stopped_by: Option<String>,
    /// Why some results could not be written.
    pub write_error: Option<String>,
    pub paths: PathTotals,
    pub bugs: Vec<BugEntry>,
    /// The bugs that a project file accepts. They are not among `bugs`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suppressed: Vec<SuppressedBug>,
    pub cuts: Vec<CutEntry>,
    pub most_constrained: Option<MostConstrained>,
    pub tests: TestTotals,
    pub coverage: Coverage,
    pub instructions: u64,
    pub seconds: f64,
    pub checks: Vec<String>,
    /// What the verdict takes for granted, a sentence each.
    #[serde(default)]
    pub assumes: Vec<String>,
    pub solver: SolverTotals,
    /// How often a path that had shrunk to save memory was rebuilt.
    #[serde(default)]
    pub rebuilt_paths: u64,
    /// The part of `seconds` for which some worker stood still for a checkpoint, and then went on.
    #[serde(default)]
    pub checkpoint_seconds: f64,
    /// Empty without `--profile`.
    #[serde(default)]
    pub profile: Vec<LineCost>,
    /// What the program printed through `klee_warning` and the like, with a count of each line.
    pub messages: BTreeMap<String, u64>,
    /// Only `verify` and `equiv` have any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proofs: Vec<ProofEntry>,
    /// Only `run --function all` and a run of several Rust harnesses have any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionEntry>,
    /// Rust's `cover!`s. Only `run` has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<CoverEntry>,
    /// The name that `split` gave the folder, if it holds one part of a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Whether paths wait that `resume` can go on with.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resumable: bool,
    /// For the terminal. The log has the depth of each path.
    #[serde(skip)]
    pub depths: Depths,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoverEntry {
    pub text: String,
    pub file: String,
    pub line: u32,
    #[serde(rename = "satisfied")]
    pub is_satisfied: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FunctionEntry {
    pub name: String,
    pub file: String,
    /// Why it was not run. It then has no folder.
    pub skipped: Option<String>,
    pub folder: Option<String>,
    pub complete: bool,
    pub paths: PathTotals,
    pub bugs: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProofEntry {
    pub name: String,
    pub verdict: ProofVerdict,
    /// The specs that stand in for functions.
    pub uses: Vec<String>,
    pub assumes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofVerdict {
    Proved,
    Refuted,
    Bounded,
    Undecided,
    Assumed,
}

impl ProofVerdict {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PathTotals {
    pub completed: u64,
    pub failed: u64,
    pub cut: u64,
    pub excluded: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BugEntry {
    pub kind: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
    pub test: Option<String>,
    /// For a network or firmware, how many its path has. No path that was explored shows it with fewer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub faults: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuppressedBug {
    #[serde(flatten)]
    pub bug: BugEntry,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CutEntry {
    /// A fixed name, such as `unknown-function`.
    pub reason: String,
    pub message: String,
    pub file: String,
    pub line: u32,
    pub count: u64,
}

/// Only `deepest` gives the last three.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MostConstrained {
    pub test: Option<String>,
    pub constraints: u32,
    /// Whether no path has more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proved: Option<bool>,
    /// No path has more than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<Complexity>,
}

/// The size of a `.kquery` file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complexity {
    pub conditions: u64,
    pub operations: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestTotals {
    pub written: u64,
    /// Whether some paths got no test because so many had one already.
    pub capped: bool,
    /// Tests that lack a file asked for by `--write`, because there was no time left to rebuild their path.
    pub without_details: u64,
}

/// Of the user's code, in LLVM instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub covered_instructions: u64,
    pub coverable_instructions: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SolverTotals {
    pub queries: u64,
    pub unknown: u64,
    pub cross_checked: u64,
    pub disagreements: u64,
    pub seconds: f64,
    pub layers: Vec<LayerTotals>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerTotals {
    pub name: String,
    pub answered: u64,
    pub seconds: f64,
}

/// With the library calls that the line makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineCost {
    pub file: String,
    pub line: u32,
    pub forks: u64,
    pub queries: u64,
    pub solver_seconds: f64,
}

impl Summary {
    pub fn to_bytes(&self) -> Vec<u8> {
        json::to_bytes(FORMAT, self)
    }

    pub fn parse(text: &[u8]) -> Result<Self, JsonError> {
        json::parse(FORMAT, text)
    }

    /// Adds the results of a run whose folder lies in this one's.
    pub fn include(&mut self, part: &Self, folder: &str) {
        let inside = |bug: &BugEntry| BugEntry {
            test: bug.test.as_ref().map(|test| format!("{folder}/{test}")),
            ..bug.clone()
        };
        self.bugs.extend(part.bugs.iter().map(inside));
        let accepted = |known: &SuppressedBug| SuppressedBug { bug: inside(&known.bug), ..known.clone() };
        self.suppressed.extend(part.suppressed.iter().map(accepted));
        self.cuts.extend_from_slice(&part.cuts);
        self.messages.extend(part.messages.clone());
        self.checks.clone_from(&part.checks);
        self.stopped_by = self.stopped_by.take().or(part.stopped_by.clone());
        self.write_error = self.write_error.take().or(part.write_error.clone());
        self.complete &= part.complete;
        self.instructions += part.instructions;
        self.tests.written += part.tests.written;
        self.paths.completed += part.paths.completed;
        self.paths.failed += part.paths.failed;
        self.paths.cut += part.paths.cut;
        self.paths.excluded += part.paths.excluded;
        self.solver.queries += part.solver.queries;
        self.solver.unknown += part.solver.unknown;
        self.solver.cross_checked += part.solver.cross_checked;
        self.solver.disagreements += part.solver.disagreements;
        self.solver.seconds += part.solver.seconds;
    }

    /// The same totals and bugs in less space: no messages or profile, and one cut for each reason.
    pub fn shortened(&self) -> Self {
        let mut short = self.clone();
        short.messages.clear();
        short.profile.clear();
        short.bugs.iter_mut().for_each(|bug| bug.message.clear());
        let mut counts = BTreeMap::<String, u64>::new();
        for cut in short.cuts.drain(..) {
            *counts.entry(cut.reason).or_default() += cut.count;
        }
        for (reason, count) in counts {
            short.cuts.push(CutEntry { reason, message: String::new(), file: String::new(), line: 0, count });
        }
        short
    }
}
