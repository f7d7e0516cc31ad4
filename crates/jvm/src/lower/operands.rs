//! The operand stack, which exists only while lowering. An entry names the local, the constant or the temporary that holds it.
//!
//! Between blocks, the entry at each depth is in the temporary of that number.

use everypath_ir::{Op, Operand, Slot};

use super::Lowered;
use super::flow::{Translator, invalid};
use crate::descriptor::Kind;

#[derive(Clone, Copy)]
pub struct Entry {
    pub operand: Operand,
    pub kind: Kind,
}

impl Translator<'_, '_> {
    pub fn temporary(&mut self, number: usize) -> Slot {
        let slot = Slot(self.locals.len() as u32 + number as u32);
        self.body.slots = self.body.slots.max(slot.0 + 1);
        slot
    }

    /// One that neither the stack nor the instruction at hand uses.
    pub fn free_slot(&mut self) -> Slot {
        let mut number = 0;
        loop {
            let slot = self.temporary(number);
            if !self.is_on_stack(slot) && !self.in_use.contains(&slot.into()) {
                self.in_use.push(slot.into());
                self.forget(slot);
                return slot;
            }
            number += 1;
        }
    }

    fn is_on_stack(&self, slot: Slot) -> bool {
        self.stack.iter().any(|entry| entry.operand == slot.into())
    }

    fn forget(&mut self, slot: Slot) {
        self.not_null.retain(|&known| known != slot.into());
    }

    pub fn push(&mut self, kind: Kind, operand: Operand) {
        self.stack.push(Entry { operand, kind });
    }

    pub fn pop(&mut self, kind: Kind) -> Lowered<Operand> {
        let entry = self.stack.pop().filter(|entry| entry.kind == kind).ok_or_else(invalid)?;
        self.in_use.push(entry.operand);
        Ok(entry.operand)
    }

    pub fn pop_words(&mut self, mut words: u16) -> Lowered<Vec<Entry>> {
        let mut start = self.stack.len();
        while words > 0 {
            start = start.checked_sub(1).ok_or_else(invalid)?;
            words = words.checked_sub(self.stack[start].kind.words()).ok_or_else(invalid)?;
        }
        Ok(self.stack.split_off(start))
    }

    pub fn local(&self, index: u16) -> Slot {
        self.locals[usize::from(index)]
    }

    pub fn assign(&mut self, local: Slot, from: Operand) {
        let is_not_null = self.not_null.contains(&from);
        self.vacate(local);
        // The op that has just computed the value can write the local itself.
        let (last, mut is_done) = (self.body.code.len() - 1, false);
        if !from.is_constant()
            && from.index() >= self.locals.len()
            && !self.is_on_stack(Slot(from.index() as u32))
        {
            self.body.visit_results(last, |to| {
                if from == (*to).into() {
                    (*to, is_done) = (local, true);
                }
            });
        }
        if !is_done {
            self.emit(Op::Copy { to: local, from });
        }
        self.not_null.extend(is_not_null.then_some(Operand::from(local)));
    }

    /// Moves the entries that are in a slot which is about to be written.
    fn vacate(&mut self, slot: Slot) {
        if self.is_on_stack(slot) {
            let moved = self.compute(|to| Op::Copy { to, from: slot.into() });
            self.stack
                .iter_mut()
                .filter(|entry| entry.operand == slot.into())
                .for_each(|entry| entry.operand = moved);
        }
        self.forget(slot);
    }

    /// Puts all but the top `spared` entries where the next block expects them.
    pub fn settle(&mut self, spared: usize) {
        for depth in 0..self.stack.len().saturating_sub(spared) {
            let to = self.temporary(depth);
            if self.stack[depth].operand != to.into() {
                self.vacate(to);
                let from = std::mem::replace(&mut self.stack[depth].operand, to.into());
                self.emit(Op::Copy { to, from });
            }
        }
    }
}
