//! Removes the ops that a direct translation leaves, without adding or removing a branch.

use everypath_ir::{Body, CodeIndex, Op, Operand, Slot};

/// The first `variables` slots hold parameters and variables, which may be written at any time.
pub fn simplify(body: &mut Body, variables: usize) {
    let mut writes = vec![0u32; body.slots as usize];
    let mut is_target = vec![false; body.code.len()];
    for index in 0..body.code.len() {
        body.visit_results(index, |slot| writes[slot.0 as usize] += 1);
        body.visit_targets(index, |target| is_target[*target as usize] = true);
    }
    let mut simplifier = Simplifier {
        is_temporary: writes
            .iter()
            .enumerate()
            .map(|(slot, &writes)| slot >= variables && writes == 1)
            .collect(),
        reads: vec![0; body.slots as usize],
        is_removed: vec![false; body.code.len()],
        is_target,
        body,
    };
    simplifier.propagate_copies();
    simplifier.remove_unused();
    simplifier.fuse_neighbours();
    simplifier.compact();
}

struct Simplifier<'a> {
    body: &'a mut Body,
    /// For each slot, whether it holds one value that one op computes.
    is_temporary: Vec<bool>,
    reads: Vec<u32>,
    is_target: Vec<bool>,
    is_removed: Vec<bool>,
}

impl Simplifier<'_> {
    /// Reads the source of a copy in its place, for as long as it is sure to hold the same value.
    fn propagate_copies(&mut self) {
        let slots = self.body.slots as usize;
        let mut copied: Vec<Option<(Operand, usize)>> = vec![None; slots];
        let mut last_write = vec![0; slots];
        let mut last_target = 0;
        for index in 0..self.body.code.len() {
            if self.is_target[index] {
                last_target = index;
            }
            self.body.visit_operands(index, |operand| {
                if !operand.is_constant()
                    && let Some((source, when)) = copied[operand.index()]
                    && when >= last_target
                    && (source.is_constant() || last_write[source.index()] < when)
                {
                    *operand = source;
                }
                if !operand.is_constant() {
                    self.reads[operand.index()] += 1;
                }
            });
            self.body.visit_results(index, |slot| last_write[slot.0 as usize] = index);
            if let Op::Copy { to, from } = self.body.code[index]
                && self.is_temporary[to.0 as usize]
            {
                copied[to.0 as usize] = Some((from, index));
            }
        }
    }

    /// Removes the unused results of folding. Other unused ops stay, since they may be bugs.
    fn remove_unused(&mut self) {
        for index in (0..self.body.code.len()).rev() {
            if let Op::Copy { to, .. } | Op::Offset { to, .. } | Op::SignExtend { to, .. } =
                self.body.code[index]
                && self.is_temporary[to.0 as usize]
                && self.reads[to.0 as usize] == 0
            {
                self.is_removed[index] = true;
                self.body.visit_operands(index, |operand| {
                    if !operand.is_constant() {
                        self.reads[operand.index()] -= 1;
                    }
                });
            }
        }
    }

    fn fuse_neighbours(&mut self) {
        let mut previous = None;
        for index in 0..self.body.code.len() {
            if self.is_target[index] {
                previous = None;
            }
            // Looking past `Enter` lets a call return straight into a variable.
            if self.is_removed[index] || matches!(self.body.code[index], Op::Enter { .. }) {
                continue;
            }
            if let Some(previous) = previous {
                self.fuse(previous, index);
            }
            if !self.is_removed[index] {
                previous = Some(index);
            }
        }
    }

    fn fuse(&mut self, first: usize, second: usize) {
        match (self.body.code[first], self.body.code[second]) {
            (_, Op::Copy { to, from }) if self.is_read_once(from) => {
                let mut is_taken = false;
                self.body.visit_results(first, |slot| is_taken |= *slot == to);
                self.body.visit_results(first, |slot| {
                    if Operand::from(*slot) == from && !is_taken {
                        *slot = to;
                        self.is_removed[second] = true;
                    }
                });
            }
            (Op::Compare { op, width, to, left, right }, Op::Branch { condition, then, otherwise })
                if self.is_only_use(to, condition) =>
            {
                self.body.code[second] = Op::BranchIf { op, width, left, right, then, otherwise };
                self.is_removed[first] = true;
            }
            _ => {}
        }
    }

    fn is_only_use(&self, result: Slot, operand: Operand) -> bool {
        operand == result.into() && self.is_read_once(operand)
    }

    fn is_read_once(&self, operand: Operand) -> bool {
        !operand.is_constant() && self.is_temporary[operand.index()] && self.reads[operand.index()] == 1
    }

    /// Drops the removed ops and the jumps to the next op.
    fn compact(&mut self) {
        let body = &mut *self.body;
        let mut new_index = Vec::with_capacity(body.code.len());
        let mut kept = 0;
        for index in 0..body.code.len() {
            new_index.push(kept as CodeIndex);
            if !self.is_removed[index] && body.code[index] != (Op::Jump { target: index as CodeIndex + 1 }) {
                (body.code[kept], body.positions[kept]) = (body.code[index], body.positions[index]);
                kept += 1;
            }
        }
        body.code.truncate(kept);
        body.positions.truncate(kept);
        for index in 0..kept {
            body.visit_targets(index, |target| *target = new_index[*target as usize]);
        }
    }
}
