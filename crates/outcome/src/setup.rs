//! The choices that decide how a path behaves.

use crate::Checks;

/// With the program and a `Record`, this is all that rebuilding a path needs.
#[derive(Clone, Debug)]
pub struct Setup {
    /// `argv`, with the program's name first.
    pub arguments: Vec<Vec<u8>>,
    pub checks: Checks,
    /// Whether each of the user's own calls of `malloc`, `calloc` and `realloc` may fail.
    pub alloc_may_fail: bool,
    pub max_stack_bytes: u64,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            arguments: vec![b"program".to_vec()],
            checks: Checks::ALL,
            alloc_may_fail: false,
            max_stack_bytes: 8 << 20,
        }
    }
}
