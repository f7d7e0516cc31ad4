//! How often each side of the user's branches was taken. The counts of blocks cannot tell where sides join.

use std::collections::BTreeMap;

use everypath_ir::{Body, CodeIndex, FunctionId, Op, Origin, Switch};
use everypath_outcome::Side;

use crate::machine::{Machine, Runner};

/// By function. The lists are empty where nothing is counted, so a bounds check is all that this costs there.
#[derive(Default)]
pub(crate) struct SideCounts {
    /// By op: the false side and the true one.
    pub two_way: Vec<Vec<[u64; 2]>>,
    /// By switch: each case, and then the default.
    pub cases: Vec<Vec<Vec<u64>>>,
}

pub struct FirstTaken {
    pub side: Side,
    /// Which of the events' siblings takes it, unless the running path does.
    pub sibling: Option<usize>,
}

impl Machine<'_> {
    pub fn count_sides(&mut self) {
        let nothing = Body::default();
        for function in &self.image.program.functions {
            let body = function.body.as_ref().filter(|_| function.origin == Origin::User).unwrap_or(&nothing);
            self.side_counts.two_way.push(vec![[0; 2]; body.code.len()]);
            let cases = body.switches.iter().map(|switch| vec![0; switch.cases.len() + 1]);
            self.side_counts.cases.push(cases.collect());
        }
    }

    /// Leaves out the sides that were never taken.
    pub fn side_counts(&self) -> BTreeMap<Side, u64> {
        let (mut counts, SideCounts { two_way, cases }) = (BTreeMap::new(), &self.side_counts);
        for (function, (two_way, cases)) in (0..).map(FunctionId).zip(two_way.iter().zip(cases)) {
            for (branch, taken) in (0..).zip(two_way) {
                let mut add = |target, count: u64| {
                    if count > 0 {
                        *counts.entry(Side { function, branch, target }).or_default() += count;
                    }
                };
                let body = self.image.body(function);
                match body.code[branch as usize] {
                    Op::Branch { then, otherwise, .. } | Op::BranchIf { then, otherwise, .. } => {
                        add(otherwise, taken[0]);
                        add(then, taken[1]);
                    }
                    Op::Switch { table, .. } => {
                        for (case, &count) in cases[table as usize].iter().enumerate() {
                            add(target_of(&body.switches[table as usize], case), count);
                        }
                    }
                    _ => {}
                }
            }
        }
        counts
    }
}

impl Runner<'_, '_> {
    /// The path must still stand at the branch. `sibling` is an index of the events' siblings.
    #[inline]
    pub fn count_branch(&mut self, taken: bool, target: CodeIndex, sibling: Option<usize>) {
        let (frame, machine) = (self.state.frame(), &mut *self.machine);
        let of_function = machine.side_counts.two_way.get_mut(frame.function.0 as usize);
        if let Some(counts) = of_function.and_then(|counts| counts.get_mut(frame.next as usize)) {
            let side = Side { function: frame.function, branch: frame.next, target };
            count(&mut counts[usize::from(taken)], &mut machine.events.first_taken, side, sibling);
        }
    }

    /// Likewise for a switch.
    pub fn count_case(&mut self, table: u32, target: CodeIndex, sibling: Option<usize>) {
        let (frame, machine) = (self.state.frame(), &mut *self.machine);
        let of_function = machine.side_counts.cases.get_mut(frame.function.0 as usize);
        if let Some(counts) = of_function.and_then(|counts| counts.get_mut(table as usize)) {
            let cases = &self.image.body(frame.function).switches[table as usize].cases;
            let case = cases.iter().position(|case| case.1 == target).unwrap_or(cases.len());
            let side = Side { function: frame.function, branch: frame.next, target };
            count(&mut counts[case], &mut machine.events.first_taken, side, sibling);
        }
    }
}

/// Past the last case is the default.
#[inline(always)]
pub(crate) fn target_of(switch: &Switch, case: usize) -> CodeIndex {
    switch.cases.get(case).map_or(switch.default, |case| case.1)
}

#[inline(always)]
pub(crate) fn count(
    counter: &mut u64,
    first_taken: &mut Vec<FirstTaken>,
    side: Side,
    sibling: Option<usize>,
) {
    if *counter == 0 {
        note_first(first_taken, side.function, side.branch, side.target, sibling);
    }
    *counter += 1;
}

/// It takes scalars, so that the fast loop builds nothing in memory before it knows that it must call this.
#[cold]
#[inline(never)]
fn note_first(
    first_taken: &mut Vec<FirstTaken>,
    function: FunctionId,
    branch: CodeIndex,
    target: CodeIndex,
    sibling: Option<usize>,
) {
    first_taken.push(FirstTaken { side: Side { function, branch, target }, sibling });
}
