//! A waiting path, in a form that can be stored and sent.

use everypath_term::{Model, Term};

/// Following the model for that many instructions brings the path back. The default is the start of the program.
#[derive(Clone, Debug, Default)]
pub struct Bookmark {
    pub model: Model,
    pub instructions: u64,
    pub constraints: u32,
    /// An execution of threads makes others, with other schedules. These say which led here, counting from 0.
    pub detours: Vec<u32>,
    /// Without this, the path stands before its next block.
    pub within: Option<Box<WithinBlock>>,
}

/// The path begins its last block again. What it has decided there since then has only one outcome.
#[derive(Clone, Debug, Default)]
pub struct WithinBlock {
    pub conditions: Vec<Term>,
    /// The path is only those inputs that also meet this, and the solver has yet to find one.
    pub question: Option<Term>,
    /// How many other executions this one has made already.
    pub detours_made: u32,
    /// The branch that ends the block is already among the constraints.
    pub is_branch_counted: bool,
    /// The path stops at this fault, counting from 1, even if it could survive it.
    pub last_fault: Option<u64>,
}
