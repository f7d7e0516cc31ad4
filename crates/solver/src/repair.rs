//! Local search from the path's model: pick a fact that fails, and pass the value that it wants down to
//! an input. Most satisfiable queries are a few such moves away.

mod inverse;

use everypath_arith::mask;
use everypath_term::{Model, Node};

use crate::GaveUp;
use crate::deadline::Deadline;
use crate::problem::Changes;
use crate::tape::Tape;

/// After this many moves the search goes back to the path's model.
const MOVES_PER_START: usize = 12;
/// How many steps may be evaluated to make a solution more readable.
const POLISH_EFFORT: usize = 1 << 12;

/// Evaluates about `effort` steps at most.
pub(crate) fn solve(
    tape: &Tape<'_>,
    model: &Model,
    most_moves: usize,
    effort: usize,
    deadline: &Deadline,
) -> Result<Option<Changes>, GaveUp> {
    let start = tape.read(model);
    let seed = tape.steps[tape.requirements[0].step].term.structural_hash();
    let mut search = Search {
        tape,
        assignment: start.clone(),
        values: Vec::new(),
        random: fastrand::Rng::with_seed(seed),
    };
    let moves_per_start = MOVES_PER_START + tape.variables.len();
    for moves in 0..most_moves.min(effort / tape.steps.len()) {
        if moves % moves_per_start == 0 {
            search.assignment.copy_from_slice(&start);
        }
        if moves % 16 == 15 {
            deadline.check()?;
        }
        tape.run(&search.assignment, &mut search.values);
        if !search.make_move() {
            return Ok(Some(tape.changes(&search.assignment)));
        }
    }
    Ok(None)
}

/// Moves a solution's values back to those of the path's model, or to readable ones, where it stays one.
pub(crate) fn polish(tape: &Tape<'_>, model: &Model, solution: &Changes) -> Changes {
    let (mut assignment, mut values) = (tape.read(&model.with_bytes(solution)), Vec::new());
    let mut attempts = POLISH_EFFORT / tape.steps.len();
    for (position, (variable, original)) in tape.variables.iter().zip(tape.read(model)).enumerate() {
        let found = assignment[position];
        let simple =
            [Some(original), variable.domain.most_readable(), Some(found & 0xff), Some(found & 0xffff)];
        for candidate in simple.into_iter().flatten().filter(|&value| variable.domain.contains(value)) {
            if candidate == found || attempts == 0 {
                break;
            }
            attempts -= 1;
            assignment[position] = candidate;
            tape.run(&assignment, &mut values);
            if tape.violated(&values).next().is_none() {
                break;
            }
            assignment[position] = found;
        }
    }
    tape.changes(&assignment)
}

struct Search<'a> {
    tape: &'a Tape<'a>,
    assignment: Vec<u64>,
    /// Of each step, under the assignment.
    values: Vec<u64>,
    random: fastrand::Rng,
}

impl Search<'_> {
    /// Returns false if there is nothing left to repair.
    fn make_move(&mut self) -> bool {
        let violated: smallvec::SmallVec<[_; 8]> = self.tape.violated(&self.values).collect();
        let Some(requirement) = self.random.choice(violated) else { return false };
        let (mut position, allowed) = (requirement.step, requirement.values);
        let near = self.values[position].wrapping_add(self.slack()) & mask(allowed.width());
        let mut target = if self.random.u8(..4) == 0 { self.any_value(allowed.width()) } else { near };
        target = allowed.nearest(target).unwrap_or(target);
        loop {
            let step = &self.tape.steps[position];
            match step.node {
                Node::Constant(_) => return true,
                Node::Input { .. } => {
                    let [variable, low, _] = step.operands.map(|operand| operand as usize);
                    let value = self.assignment[variable] & !(mask(step.width) << low) | target << low;
                    self.assignment[variable] =
                        self.tape.variables[variable].domain.nearest(value).unwrap_or(value);
                    return true;
                }
                _ => {
                    let (operand, value) = self.descend(step, target);
                    position = step.operands[operand] as usize;
                    target = value & mask(self.tape.steps[position].width);
                }
            }
        }
    }

    /// Usually zero. Otherwise it makes room, so that a later move need not undo this one.
    fn slack(&mut self) -> u64 {
        if self.random.bool() { 0 } else { self.random.i64(-8..=8) as u64 }
    }

    /// Small values are as likely as large ones.
    fn any_value(&mut self, width: u32) -> u64 {
        self.random.u64(..) & mask(self.random.u32(1..=width))
    }
}
