//! The assumptions, assertions and invariants in the code that a proof covers.

use std::collections::BTreeSet;

use everypath_ir::{Origin, Position};

use crate::Task;

const ASSUMPTIONS: [&str; 5] =
    ["klee_assume", "klee_range", "klee_silent_exit", "__VERIFIER_assume", "__CPROVER_assume"];
const ASSERTIONS: [&str; 3] = ["__assert_fail", "klee_assert", "__CPROVER_assert"];
const ALLOCATIONS: [&str; 3] = ["malloc", "calloc", "realloc"];

pub struct Calls {
    pub assumed_at: Vec<Position>,
    pub unreached_assertions: Vec<Position>,
    pub allocates: bool,
}

pub fn calls(task: Task, block_counts: &[u64]) -> Calls {
    let entered = task.program.blocks.iter().zip(block_counts).filter(|(_, count)| **count > 0);
    let reached: BTreeSet<_> =
        entered.flat_map(|(block, _)| &block.instructions).map(|&at| line_of(at)).collect();
    let split = |names: &[&str]| {
        lines_that_call(task, names).into_iter().partition::<Vec<_>, _>(|at| reached.contains(at))
    };
    Calls {
        assumed_at: split(&ASSUMPTIONS).0,
        unreached_assertions: split(&ASSERTIONS).1,
        allocates: !split(&ALLOCATIONS).0.is_empty(),
    }
}

pub fn invariants(task: Task) -> BTreeSet<Position> {
    lines_that_call(task, &["__everypath_check_invariant"])
}

fn lines_that_call(task: Task, names: &[&str]) -> BTreeSet<Position> {
    let program = task.program;
    let is_replaced = |id| {
        task.opaque.contains(&id)
            || task
                .stand_ins
                .iter()
                .any(|stand_in| stand_in.function == id || stand_in.spec == program.function(id).name)
    };
    let functions =
        program.reach(&[task.entry], is_replaced).functions.into_iter().map(|id| program.function(id));
    let mut lines = BTreeSet::new();
    for body in functions
        .filter(|function| function.origin == Origin::User)
        .filter_map(|function| function.body.as_ref())
    {
        for (index, site) in body.call_sites() {
            if program
                .function_in(site.callee)
                .is_some_and(|id| names.contains(&&program.function(id).name[..]))
            {
                lines.insert(line_of(body.positions[index as usize]));
            }
        }
    }
    lines
}

fn line_of(position: Position) -> Position {
    Position { column: 0, ..position }
}
