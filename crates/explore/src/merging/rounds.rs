//! Counts how often a path of a proof has gone round its loops.

use everypath_ir::{FunctionId, Loop, Op, Origin, Position};
use everypath_machine::{Image, State};
use everypath_outcome::{CutReason, Gap};

/// It lets a loop with a count of 16 bits end by itself.
const MOST_OPEN_ROUNDS: u32 = 70_000;

/// The loops that a path is in, outermost first.
#[derive(Clone, Default)]
pub struct Rounds(Vec<Visit>);

#[derive(Clone, Copy)]
pub struct Visit {
    depth: usize,
    function: FunctionId,
    around: Loop,
    /// Those that are over.
    rounds: u32,
    /// Those in which some inputs left the loop.
    open_rounds: u32,
    /// The path's, when this round began.
    constraints: u32,
}

/// A path is about to run the same code again.
#[derive(Clone, Copy)]
pub enum Repeat {
    Round(Visit),
    Recursion { calls: u32 },
}

impl Rounds {
    pub fn include(&mut self, other: &Self) {
        if self.0.is_empty() {
            self.0.clone_from(&other.0);
        }
        for (own, theirs) in
            self.0.iter_mut().zip(&other.0).filter(|(own, theirs)| own.around == theirs.around)
        {
            (own.rounds, own.open_rounds) =
                (own.rounds.max(theirs.rounds), own.open_rounds.max(theirs.open_rounds));
        }
    }

    /// Called each time that the path goes on.
    pub fn count(&mut self, state: &State, image: &Image) -> Option<Repeat> {
        let (depth, (function, next)) = (state.calls().len(), state.calls().next()?);
        let order = image.order(function);
        let is_over = |visit: &mut Visit| {
            visit.depth > depth
                || visit.depth == depth
                    && (visit.function != function || !order.is_within(next, visit.around))
        };
        while self.0.pop_if(is_over).is_some() {}
        if let Some(around) = order.loop_headed_by(next) {
            let constraints = state.constraints();
            let Some(visit) =
                self.0.last_mut().filter(|visit| (visit.depth, visit.around) == (depth, around))
            else {
                self.0.push(Visit { depth, function, around, rounds: 0, open_rounds: 0, constraints });
                return None;
            };
            visit.rounds = visit.rounds.saturating_add(1);
            visit.open_rounds +=
                u32::from(std::mem::replace(&mut visit.constraints, constraints) < constraints);
            // The user did not write the library's loops, so no bound of theirs is meant for those.
            let is_users = image.program().function(function).origin == Origin::User;
            return Some(Repeat::Round(Visit { rounds: if is_users { visit.rounds } else { 0 }, ..*visit }));
        }
        let calls =
            if next == 0 { state.calls().filter(|call| call.0 == function).count() as u32 - 1 } else { 0 };
        (calls > 0).then_some(Repeat::Recursion { calls })
    }
}

impl Repeat {
    pub fn is_recursion(self) -> bool {
        matches!(self, Self::Recursion { .. })
    }

    pub fn excess(self, unwind: Option<u32>) -> Option<CutReason> {
        let (gap, sentence) = match (self, unwind) {
            (Self::Round(visit), Some(most)) if visit.rounds > most => {
                (Gap::Unwound, format!("this loop can go round more often than --unwind {most} allows"))
            }
            (Self::Recursion { calls }, Some(most)) if calls > most => (
                Gap::Unwound,
                format!("this function can call itself more often than --unwind {most} allows"),
            ),
            (Self::Round(visit), None) if visit.open_rounds > MOST_OPEN_ROUNDS => {
                (Gap::OpenLoop, format!("this loop can still go on after 70,000 rounds; {ADVICE}"))
            }
            _ => return None,
        };
        Some(CutReason::Unproved(gap, sentence))
    }
}

const ADVICE: &str = "assume a bound on it, give it an invariant, or get a bounded answer with --unwind";

pub fn out_of_time() -> CutReason {
    CutReason::Unproved(Gap::OpenLoop, format!("this loop had not ended when the time ran out; {ADVICE}"))
}

/// Of the user's loops that the path is in, the one that has gone round most often.
pub fn busiest_loop(state: &State, image: &Image, block_counts: &[u64]) -> Option<Position> {
    let program = image.program();
    let calls = state.calls().filter(|(function, _)| program.function(*function).origin == Origin::User);
    let heads = calls.flat_map(|(function, next)| {
        image.order(function).loops_around(next).map(move |around| (function, around.head))
    });
    let counted = heads.filter_map(|(function, head)| {
        let body = program.function(function).body.as_ref()?;
        let Op::Enter { block, .. } = body.code[head as usize] else { return None };
        Some((
            block_counts[block.0 as usize],
            *body.positions[head as usize..].iter().find(|at| at.line != 0)?,
        ))
    });
    counted.max().map(|(_, position)| position)
}
