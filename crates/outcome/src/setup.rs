//! The choices that decide how a path behaves.

use serde::{Deserialize, Serialize};

use crate::Checks;

/// With the program and a `Record`, this is all that rebuilding a path needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// `argv`, with the program's name first.
    pub arguments: Vec<Vec<u8>>,
    /// Each is `NAME=VALUE`.
    pub environment: Vec<Vec<u8>>,
    /// All that the program sees of the host's files.
    pub files: Vec<GivenFile>,
    pub checks: Checks,
    /// Whether each of the user's own calls of `malloc`, `calloc` and `realloc` may fail.
    pub alloc_may_fail: bool,
    pub max_stack_bytes: u64,
    /// Each path stands for its own input alone. Standard input is then a text of any length.
    pub has_concrete_inputs: bool,
}

/// A copy of a file, a folder or a link, taken when the run starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GivenFile {
    /// Where the program finds it. An empty path means standard input.
    pub path: Vec<u8>,
    /// The type and permissions, as in `st_mode`.
    pub mode: u32,
    /// For a link, its target.
    pub data: Vec<u8>,
}

/// An input that a run follows first, and branches out from.
#[derive(Debug)]
pub struct Seed {
    /// For messages.
    pub name: String,
    /// The bytes of each input, in the order in which the program asks for them.
    pub objects: Vec<Vec<u8>>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            arguments: vec![b"program".to_vec()],
            environment: Vec::new(),
            files: Vec::new(),
            checks: Checks::ALL,
            alloc_may_fail: false,
            max_stack_bytes: 8 << 20,
            has_concrete_inputs: false,
        }
    }
}
