//! The lines and branches that a path covers.

use everypath_ir::{Body, CodeIndex, FunctionId, Op, Origin, Program};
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
    /// In `while (a && b)`, clang joins the operands and branches once. This is the block that gave the answer.
    decided_in: Option<CodeIndex>,
}

/// Where a call in progress has been.
#[derive(Clone, Copy)]
struct Trail {
    function: FunctionId,
    last: CodeIndex,
    last_with_work: CodeIndex,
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
        let (mut edges, mut trails) = (FxHashSet::default(), Vec::<Option<Trail>>::new());
        while state.instructions() <= record.instructions {
            let innermost = state.calls().next().filter(|_| state.is_before_a_block(self.program));
            if let Some((function, to)) = innermost {
                let (depth, code) = (state.calls().len(), self.program.function(function));
                trails.resize(depth, None);
                let trail = trails[depth - 1].take().filter(|trail| trail.function == function);
                if let (Origin::User, Some(body)) = (code.origin, &code.body) {
                    let is_at_a_join =
                        |trail: &Trail| matches!(first_work(body, trail.last), Op::Branch { .. });
                    let decided_in = trail.filter(is_at_a_join).map(|trail| trail.last_with_work);
                    edges.insert(Edge { function, from: trail.map(|trail| trail.last), to, decided_in });
                    let is_idle = matches!(first_work(body, to), Op::Jump { .. } | Op::Branch { .. });
                    let last_with_work = trail.filter(|_| is_idle).map_or(to, |trail| trail.last_with_work);
                    trails[depth - 1] = Some(Trail { function, last: to, last_with_work });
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

/// The first op of a block that does more than pass on a truth value.
fn first_work(body: &Body, block: CodeIndex) -> &Op {
    let passes_on = |op: &&Op| matches!(op, Op::Copy { .. } | Op::Binary { width: 1, .. });
    body.code[block as usize + 1..].iter().find(|op| !passes_on(op)).unwrap_or(&Op::Unreachable)
}
