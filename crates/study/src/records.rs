//! What the steps of a study store for each other.

use everypath_artifacts::Complexity;
use serde::{Deserialize, Serialize};

/// `collection.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Collection {
    pub programs: Vec<Program>,
    pub left_out: Vec<LeftOut>,
}

/// A program with symbolic inputs, and what the engine found in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Names its folder.
    pub id: String,
    /// Where it came from, within the collected folder.
    pub file: String,
    /// Of the original, without comments and blank lines.
    pub lines_of_code: u64,
    /// In the order of a `.ktest`'s objects.
    pub inputs: Vec<Input>,
    /// Why not every path was explored.
    pub incomplete: Option<String>,
    /// The paper's number of files: each path has one `.ktest`, `.kquery` and `.smt2`.
    pub files: u64,
    pub bugs: u64,
    /// The mean of conditions plus operations, over the `.kquery` files.
    pub average_complexity: f64,
    pub most_constrained: MostConstrained,
    pub seconds: f64,
    pub deepest: Option<Deepest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub bytes: u64,
}

/// The path with the most two-sided branches. Others may have as many.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MostConstrained {
    /// Such as `test000012.ktest`.
    pub test: String,
    pub constraints: u32,
    pub complexity: Complexity,
}

/// What `everypath deepest` answered by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deepest {
    pub path: MostConstrained,
    pub proved: bool,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub file: String,
    /// A fixed name, such as `no-main`.
    pub reason: String,
    pub message: String,
}

/// `dataset.json`, beside `train.jsonl` and `test.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    pub context: Vec<String>,
    pub seed: u64,
    /// The programs' ids, in the order of the file's lines.
    pub train: Vec<String>,
    pub test: Vec<String>,
}

/// A model's answer about one program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub program: String,
    pub dataset: String,
    pub model: String,
    /// Whether `train` tuned the model.
    pub tuned: bool,
    /// The CRC-32 of the messages before the answer, as compact JSON. It shows that a dataset has changed since.
    pub question: u32,
    /// As the model gave it.
    pub answer: String,
    pub seconds: f64,
}
