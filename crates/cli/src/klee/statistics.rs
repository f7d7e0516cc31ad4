//! `run.stats`, which `klee-stats` reads.

use std::path::Path;

use everypath_artifacts::Summary;
use everypath_ir::{Body, CodeIndex, Op, Origin, Program};

/// Writes one row, with the totals at the run's end.
pub fn write(
    file: &Path,
    program: &Program,
    summary: &Summary,
    block_counts: &[u64],
) -> rusqlite::Result<()> {
    let microseconds = |seconds: f64| (seconds * 1e6) as u64;
    let [untaken, partial, full] = count_branches(program, block_counts);
    let coverage = summary.coverage;
    let columns = [
        ("Instructions", summary.instructions),
        ("FullBranches", full),
        ("PartialBranches", partial),
        ("NumBranches", untaken + partial + full),
        ("WallTime", microseconds(summary.seconds)),
        ("CoveredInstructions", coverage.covered_instructions),
        ("UncoveredInstructions", coverage.coverable_instructions - coverage.covered_instructions),
        ("Queries", summary.solver.queries),
        ("SolverTime", microseconds(summary.solver.seconds)),
    ];
    let names = columns.map(|(name, _)| format!("{name} INTEGER")).join(", ");
    let values = columns.map(|(_, value)| value.to_string()).join(", ");
    // SQLite would take a relative name that begins with `file:` for a URI.
    rusqlite::Connection::open(Path::new(".").join(file))?.execute_batch(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; \
         CREATE TABLE stats ({names}); INSERT INTO stats VALUES ({values});"
    ))
}

/// The user's two-way branches, by how many of their sides were reached. Only blocks are counted during a run,
/// so a side counts when both the branch and its target have run.
fn count_branches(program: &Program, block_counts: &[u64]) -> [u64; 3] {
    let mut counts = [0; 3];
    let functions = program.functions.iter().filter(|function| function.origin == Origin::User);
    for body in functions.filter_map(|function| function.body.as_ref()) {
        let mut has_run = false;
        for op in &body.code {
            match *op {
                Op::Enter { block, .. } => has_run = block_counts[block.0 as usize] > 0,
                Op::Branch { then, otherwise, .. } | Op::BranchIf { then, otherwise, .. } => {
                    let is_reached =
                        |&target: &CodeIndex| has_run && target_has_run(body, target, block_counts);
                    counts[[then, otherwise].into_iter().filter(is_reached).count()] += 1;
                }
                _ => {}
            }
        }
    }
    counts
}

/// An edge may copy values and jump on before it enters its block.
fn target_has_run(body: &Body, mut index: CodeIndex, block_counts: &[u64]) -> bool {
    for _ in 0..body.code.len() {
        match body.code.get(index as usize) {
            Some(Op::Enter { block, .. }) => return block_counts[block.0 as usize] > 0,
            Some(Op::Jump { target }) => index = *target,
            _ => index += 1,
        }
    }
    false
}
