//! Notices that a process has come back to a state that it was in. All that can follow could follow then.

use std::sync::Arc;

use crate::machine::Runner;
use crate::memory::Memory;
use crate::state::Frame;
use crate::value::{ObjectId, Value};

const MOST_SNAPSHOTS: usize = 32;

pub struct Snapshot {
    frames: Vec<Frame>,
    slots: Vec<Value>,
    locals: Vec<ObjectId>,
    memory: Memory,
}

impl Runner<'_, '_> {
    pub(super) fn look_for_idling(&mut self) {
        if !self.watches().is_model_at_work && self.has_come_back() {
            self.trap_as_idle();
        }
    }

    pub(super) fn has_come_back(&mut self) -> bool {
        let state = &*self.state;
        let is_here = |earlier: &&Arc<Snapshot>| {
            let place = |frame: &Frame| (frame.function, frame.next);
            earlier.frames.iter().rev().map(place).eq(state.frames.iter().rev().map(place))
        };
        let (locals, mut live) = (state.stack.objects_from(0).collect::<Vec<_>>(), None);
        let has_come_back = self.watches().snapshots.iter().rev().filter(is_here).any(|earlier| {
            let live: &Vec<usize> = live.get_or_insert_with(|| self.live_slots_of_all_frames());
            earlier.locals.len() == locals.len()
                && live.iter().all(|&slot| {
                    earlier.has_like(&earlier.slots[slot], &state.slots[slot], &locals, &state.memory)
                })
                && state.memory.has_same_lasting_objects(&earlier.memory)
                && locals.iter().zip(&earlier.locals).all(|(&now, &before)| {
                    let before = earlier.memory.object(before);
                    state.memory.object(now).size_term() == before.size_term()
                        && state.memory.still_holds(now, &before.contents)
                })
        });
        if !has_come_back {
            let now = Snapshot {
                frames: state.frames.clone(),
                slots: state.slots.clone(),
                locals,
                memory: state.memory.clone(),
            };
            let snapshots = &mut self.watches_mut().snapshots;
            snapshots.drain(..snapshots.len().saturating_sub(MOST_SNAPSHOTS - 1));
            snapshots.push(Arc::new(now));
        }
        has_come_back
    }

    fn live_slots_of_all_frames(&self) -> Vec<usize> {
        let of_frame = |frame: &Frame| {
            let first = frame.first_slot;
            self.image
                .live_slots(frame.function, frame.next)
                .into_keys()
                .map(move |slot| (first + slot) as usize)
        };
        self.state.frames.iter().rev().flat_map(of_frame).collect()
    }
}

impl Snapshot {
    /// Each call of a function has new locals, which are alike if they lie at the same place in the stack.
    fn has_like(&self, before: &Value, now: &Value, locals: &[ObjectId], memory: &Memory) -> bool {
        let place = |value: &Value, locals: &[ObjectId], memory: &Memory| match *value {
            Value::Pointer { object, address, .. } => {
                let index = locals.iter().position(|&local| local == object)?;
                Some((index, address.wrapping_sub(memory.object(object).base)))
            }
            _ => None,
        };
        before == now
            || place(before, &self.locals, &self.memory)
                .is_some_and(|old| Some(old) == place(now, locals, memory))
    }
}
