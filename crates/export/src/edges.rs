//! The lines and branches that a path covers.

use everypath_ir::{CodeIndex, FunctionId, Origin, Program};
use everypath_machine::{Image, Machine};
use everypath_outcome::{Record, Setup};
use rustc_hash::FxHashSet;

/// A step into a block of the user's code. Paths with the same edges cover the same lines and branches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge {
    function: FunctionId,
    /// `None` at the start of a call.
    from: Option<CodeIndex>,
    to: CodeIndex,
}

pub struct EdgeFinder<'a> {
    program: &'a Program,
    image: Image<'a>,
}

impl<'a> EdgeFinder<'a> {
    pub fn new(program: &'a Program, setup: &'a Setup) -> Self {
        Self { program, image: Image::new(program, setup) }
    }

    /// Runs the path again, a block at a time.
    pub fn edges_of(&self, record: &Record) -> Vec<Edge> {
        let mut machine = Machine::following(&self.image, record, false);
        let mut state = self.image.start(record.model.clone());
        let (mut edges, mut last_blocks) = (FxHashSet::default(), Vec::new());
        while state.instructions() <= record.instructions {
            let innermost = state.calls().next().filter(|_| state.is_before_a_block(self.program));
            if let Some((function, to)) = innermost {
                let depth = state.calls().len();
                last_blocks.resize(depth, None);
                let last = last_blocks[depth - 1].replace((function, to));
                if self.program.function(function).origin == Origin::User {
                    let from = last.filter(|&(earlier, _)| earlier == function).map(|(_, block)| block);
                    edges.insert(Edge { function, from, to });
                }
            }
            // With no instructions to spare, the machine stops before the next block.
            let until = state.instructions() + u64::from(innermost.is_some());
            if machine.run(&mut state, until).is_some() {
                break;
            }
        }
        let mut edges: Vec<_> = edges.into_iter().collect();
        edges.sort_unstable();
        edges
    }
}
