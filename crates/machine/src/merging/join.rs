//! Makes one path of several that stand before the same block.

use std::collections::BTreeMap;
use std::sync::Arc;

use everypath_solver::Solver;
use everypath_term::{Model, Term};
use rustc_hash::FxHashMap;

use super::Lineage;
use crate::image::Image;
use crate::machine::Machine;
use crate::state::{Frame, State};
use crate::value::Value;

/// How many paths that could not merge with each other are tried for each further one.
const MOST_TRIES: usize = 8;

/// A path, and one of its inputs if any is known. Its conditions are digested only once all merging is done.
struct Joined {
    state: State,
    model: Option<Model>,
}

impl Machine<'_> {
    /// Merges the closest relatives first, since their conditions cancel out. Those that cannot merge stay apart.
    pub fn merge(&mut self, states: Vec<State>) -> Vec<State> {
        let (mut by_depth, mut done) = (BTreeMap::<u32, Vec<Joined>>::new(), Vec::new());
        for state in states {
            let model = (!state.is_in_doubt()).then(|| state.path.model().clone());
            let mut joined = Joined { state, model };
            by_depth.entry(joined.lineage().depth()).or_default().push(joined);
        }
        while let Some((depth, states)) = by_depth.pop_last() {
            let mut by_fork = Vec::<Vec<Joined>>::new();
            let mut numbers = FxHashMap::default();
            for mut joined in states {
                let number = *numbers.entry(joined.lineage().fork_id()).or_insert(by_fork.len());
                by_fork.resize_with(by_fork.len().max(number + 1), Vec::new);
                if depth == 0 || self.solver().is_some_and(Solver::is_interrupted) {
                    done.push(joined);
                } else {
                    done.extend(self.add_to(&mut by_fork[number], joined));
                }
            }
            let is_last = by_depth.is_empty() && by_fork.len() == 1;
            for mut joined in by_fork.into_iter().flatten() {
                if is_last {
                    done.push(joined);
                    continue;
                }
                if joined.lineage().depth() == depth {
                    joined.lineage().lift();
                }
                by_depth.entry(joined.lineage().depth()).or_default().push(joined);
            }
        }
        let settled = |Joined { mut state, model }| {
            model.into_iter().for_each(|model| state.clear_doubts(model));
            state
        };
        done.into_iter().map(settled).collect()
    }

    /// All come from one fork. It gives the path back if too many have failed to merge already.
    fn add_to(&mut self, kept: &mut Vec<Joined>, mut new: Joined) -> Option<Joined> {
        self.bulk_work += 1_000;
        for own in kept.iter_mut() {
            if own.lineage().fork_id() == new.lineage().fork_id()
                && own.state.take_in_values_of(&new.state, self.image).is_some()
            {
                own.state.take_in_inputs_of(new.state);
                own.model = own.model.take().or(new.model);
                return None;
            }
        }
        if kept.len() == MOST_TRIES {
            return Some(new);
        }
        kept.push(new);
        None
    }
}

impl Joined {
    fn lineage(&mut self) -> &mut Lineage {
        &mut self.state.merging_mut().lineage
    }
}

impl State {
    /// Changes nothing if it fails.
    fn take_in_values_of(&mut self, other: &Self, image: &Image) -> Option<()> {
        let (merging, theirs) = (self.merging.as_ref()?, other.merging.as_ref()?);
        let is_alike = self.shape == other.shape
            && self.has_same_calls(other)
            && (merging.depth, merging.trusts_checks) == (theirs.depth, theirs.trusts_checks)
            && merging.stage.is_same(&theirs.stage)
            && are_same(&merging.inductions, &theirs.inductions);
        is_alike.then_some(())?;
        let is_own = merging.lineage.told_from(&theirs.lineage);
        let slots = self.merged_slots(other, &is_own, image)?;
        self.memory = self.memory.merged(&other.memory, &is_own)?;
        self.slots = slots;
        self.stack.pass(&other.stack);
        self.merge_inputs(other, &is_own);
        self.heap_end = self.heap_end.max(other.heap_end);
        self.instructions = self.instructions.max(other.instructions);
        let common =
            self.preferences.iter().zip(&other.preferences).take_while(|(own, theirs)| own == theirs).count();
        self.preferences.extend_from_slice(&other.preferences[common..]);
        Some(())
    }

    /// Whether the two stand at the same place, with the same locals and the same ways out.
    pub(crate) fn has_same_calls(&self, other: &Self) -> bool {
        let place = |frame: &Frame| (frame.function, frame.next, frame.first_object, frame.stack_used_before);
        self.frames.iter().map(place).eq(other.frames.iter().map(place))
            && self.stack.has_same_objects(&other.stack)
            && are_same(&self.jump_points, &other.jump_points)
            && !self.processes.has_forked()
            && !other.processes.has_forked()
    }

    fn merged_slots(&self, other: &Self, is_own: &Term, image: &Image) -> Option<Vec<Value>> {
        let (mut slots, pointer_width) = (self.slots.clone(), image.layout.pointer_width);
        for frame in &self.frames {
            let (body, mut live) = (image.body(frame.function), None);
            for slot in 0..body.slots {
                let index = (frame.first_slot + slot) as usize;
                let sides = [&self.slots[index], &other.slots[index]];
                if sides[0] == sides[1] {
                    continue;
                }
                let live = live.get_or_insert_with(|| image.live_slots(frame.function, frame.next));
                let is_variable = body.slot_variables.get(slot as usize).is_some_and(Option::is_some);
                slots[index] = match live.get(&slot) {
                    Some(&width) if sides.iter().all(|side| fits(side, width.into())) => {
                        Value::select(width.into(), is_own, sides[0], sides[1])
                    }
                    Some(_) => return None,
                    // `longjmp` can make it live again.
                    None if is_variable && !self.jump_points.is_empty() => return None,
                    // A pointer that is never read again still keeps its block from being a leak.
                    None if sides.iter().any(|side| side.is_pointer()) => {
                        let [own, theirs] =
                            sides.map(|side| if side.is_pointer() { side } else { &Value::Int(0) });
                        Value::select(pointer_width, is_own, own, theirs)
                    }
                    None => Value::Unset,
                };
            }
        }
        Some(slots)
    }

    fn merge_inputs(&mut self, other: &Self, is_own: &Term) {
        let input_end = self.input_end().max(other.input_end());
        self.merging_mut().input_end = input_end;
        let guards =
            [&*self, other].map(|state| state.merging.as_ref().map(|merging| merging.input_guards.clone()));
        let [own_guards, their_guards] = guards.map(Option::unwrap_or_default);
        if Arc::ptr_eq(&self.inputs, &other.inputs) && Arc::ptr_eq(&own_guards, &their_guards) {
            return;
        }
        let mut by_offset = BTreeMap::new();
        for (side, (inputs, guards)) in
            [(&self.inputs, own_guards), (&other.inputs, their_guards)].iter().enumerate()
        {
            for (index, input) in inputs.iter().enumerate() {
                let never = || (input.clone(), [Term::boolean(false), Term::boolean(false)]);
                by_offset.entry(input.offset).or_insert_with(never).1[side] =
                    guards.get(index).cloned().unwrap_or(Term::boolean(true));
            }
        }
        let merged =
            by_offset.into_values().map(|(input, [own, theirs])| (input, Term::ite(is_own, &own, &theirs)));
        let (inputs, guards) = merged.unzip();
        (self.inputs, self.merging_mut().input_guards) = (Arc::new(inputs), Arc::new(guards));
    }
}

fn are_same<T>(left: &[Arc<T>], right: &[Arc<T>]) -> bool {
    left.iter().map(Arc::as_ptr).eq(right.iter().map(Arc::as_ptr))
}

fn fits(value: &Value, width: u32) -> bool {
    match value {
        Value::Int(bits) | Value::Pointer { address: bits, .. } => {
            width <= 64 && bits & !everypath_arith::mask(width) == 0
        }
        _ => value.bits(width).width() == width,
    }
}
