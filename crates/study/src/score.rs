//! How one answer about one program fared.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// As predicted.
    pub files: Option<u64>,
    pub constraints: Option<u64>,
    pub complexity: Option<u64>,
    pub path: Verdict,
    /// Whether the first input takes a most constrained path.
    pub is_input_right: bool,
    /// The different inputs that are well formed and meet the program's assumptions.
    pub inputs: u64,
    pub covered_instructions: u64,
    /// Of those that the full run found.
    pub bugs: u64,
}

/// All but the first count as wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Right,
    Wrong,
    Unsatisfiable,
    Malformed,
    /// The time ran out, or the solver gave up.
    Undecided,
    Missing,
    /// The answer is to a question that the dataset no longer asks.
    Stale,
}

impl Score {
    pub fn without_answer(path: Verdict) -> Self {
        let (files, constraints, complexity) = (None, None, None);
        Self {
            files,
            constraints,
            complexity,
            path,
            is_input_right: false,
            inputs: 0,
            covered_instructions: 0,
            bugs: 0,
        }
    }
}

impl Verdict {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
