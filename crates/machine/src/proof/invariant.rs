//! Proves a loop by induction.
//!
//! At the invariant, whatever the loop changes becomes unknown, apart from meeting the invariant. A path that comes
//! back and meets it again is then covered already. What changes is found by trying: a path that comes back with
//! anything else changed starts the induction anew, with that unknown too.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use everypath_ir::{Loop, Shape};
use everypath_outcome::Gap;
use everypath_term::{Model, Term};
use rustc_hash::FxHashSet;

use crate::describe::{signed, unsigned};
use crate::image::Image;
use crate::machine::{End, Runner, Step};
use crate::memory::Piece;
use crate::state::State;
use crate::value::{Parts, Value};

/// Each start finds at least one more thing that changes.
const MOST_STARTS: u32 = 200;
const MOST_UNKNOWN_PIECES: usize = 1 << 16;

pub struct Induction {
    around: Loop,
    /// The path as it first came to the invariant.
    entry: State,
    changes: Changes,
    /// The same path, with those unknown.
    general: State,
    measure: OnceLock<Term>,
    starts: u32,
    /// A path has gone on after the loop, and cannot be called back.
    was_left: AtomicBool,
}

#[derive(Clone, Default)]
struct Changes {
    /// With their widths, in the frame of the loop.
    slots: BTreeSet<(u32, u32)>,
    pieces: Vec<Piece>,
}

impl Runner<'_, '_> {
    pub(crate) fn uses_invariants(&self) -> bool {
        self.machine.prover.as_ref().is_some_and(|prover| prover.proving.uses_invariants)
    }

    pub(crate) fn check_invariant(&mut self, holds: &Term, measure: Option<Term>) -> Step {
        let frame = *self.state.frame();
        let Some(around) = self.image.order(frame.function).loops_around(frame.next).next() else {
            return Err(
                self.broken("this invariant is in no loop of its function; put it in the loop's condition")
            );
        };
        let depth = self.state.frames.len();
        let inductions = &self.state.merging_mut().inductions;
        let is_here = |known: &&Arc<Induction>| known.entry.frames.len() == depth && known.around == around;
        let Some(induction) = inductions.iter().find(is_here).cloned() else {
            self.oblige(holds, Gap::Invariant, |runner, model| {
                let example = example(runner.image, runner.state, model);
                format!("the invariant does not hold when the loop starts{example}; weaken it, or assume more before the loop")
            })?;
            if measure.is_none() {
                let position = self.state.position(self.image.program);
                let file = &self.image.program.files[position.file.0 as usize];
                let line = position.line;
                self.machine
                    .events
                    .assumptions
                    .push(format!("the loop at {file}:{line} ends, since its invariant has no measure"));
            }
            return self.start_induction(around, Changes::default(), 1);
        };
        if induction.entry.frame().next != frame.next {
            return Err(self.broken("this loop has two invariants; join them with &&"));
        }
        if let Some(changes) = self.further_changes(&induction)? {
            if induction.starts == MOST_STARTS
                || changes.pieces.len() > MOST_UNKNOWN_PIECES
                || induction.was_left.load(Relaxed)
            {
                return Err(self.broken("this loop changes too much memory to be proved by an invariant"));
            }
            let (instructions, input_end) = (self.state.instructions, self.state.input_end());
            let (objects, heap_end) = (self.state.memory.used(), self.state.heap_end);
            *self.state = State { instructions, heap_end, ..induction.entry.clone() };
            self.state.merging_mut().input_end = input_end;
            self.state.memory.skip_to(objects);
            self.machine.events.restarted = Some(induction.clone());
            return self.start_induction(around, changes, induction.starts + 1);
        }
        let round = |runner: &Self, model: &Model| example(runner.image, &induction.general, model);
        self.oblige(holds, Gap::Invariant, |runner, model| {
            format!(
                "the invariant does not hold after a round that starts in it{}; correct it, or strengthen it to rule that start out",
                round(runner, model)
            )
        })?;
        if let Some((measure, before)) = measure.zip(induction.measure.get()) {
            self.oblige(&measure.below(before), Gap::Invariant, |runner, model| {
                format!(
                    "the measure does not fall, as an unsigned number, in a round{}; choose another",
                    round(runner, model)
                )
            })?;
        }
        Err(End::Subsumed)
    }

    pub(crate) fn assume_invariant(&mut self, holds: Term, measure: Option<Term>) -> Step {
        let merging = self.state.merging_mut();
        merging.trusts_checks = merging.stage.trusts_checks();
        if let Some((induction, measure)) = merging.inductions.last().zip(measure)
            && *induction.measure.get_or_init(|| measure.clone()) != measure
        {
            return Err(self.broken("the paths through this measure do not merge; make it simpler"));
        }
        self.assume_proved(holds)
    }

    fn start_induction(&mut self, around: Loop, changes: Changes, starts: u32) -> Step {
        self.state.note_loss();
        let entry = self.state.clone();
        let first_slot = entry.frame().first_slot;
        // A dead pointer would go on keeping its block from being a leak, whatever the loop did to it.
        let live = self.image.live_slots(entry.frame().function, entry.frame().next + 1);
        let own_slots = (0..).zip(&mut self.state.slots[first_slot as usize..]);
        own_slots
            .filter(|(slot, value)| value.is_pointer() && !live.contains_key(slot))
            .for_each(|(_, value)| *value = Value::Unset);
        for &(slot, width) in &changes.slots {
            let index = (first_slot + slot) as usize;
            self.state.slots[index] = self.any_like(&entry.slots[index], width)?;
        }
        for &piece in &changes.pieces {
            let old = entry.memory.read_piece(piece).map_err(|error| self.too_complex(error))?;
            let new = self.any_like(&old, 8 * piece.bytes)?;
            self.state.memory.write_piece(piece, &new);
        }
        let (general, measure, was_left) = (self.state.set_apart(), OnceLock::new(), AtomicBool::new(false));
        let merging = self.state.merging_mut();
        merging.inductions.push(Arc::new(Induction {
            around,
            entry,
            changes,
            general,
            measure,
            starts,
            was_left,
        }));
        // The invariant is evaluated once more, to be assumed. Each real state has been checked to survive that.
        merging.trusts_checks = true;
        self.machine.pauses = true;
        Ok(())
    }

    /// Any value that points into the same object. It counts as set only if this one is.
    fn any_like(&mut self, value: &Value, width: u32) -> Step<Value> {
        let Parts { unset, poison, origin, .. } = value.parts(width);
        let unset = (unset.is_some() || poison.is_some()).then(|| Term::ones(width));
        Ok(Value::from_parts(Parts { bits: self.unknown(width)?, unset, poison: None, origin }))
    }

    /// All that the loop is known to change, if that is more than the induction allows for.
    fn further_changes(&mut self, induction: &Induction) -> Step<Option<Changes>> {
        let (state, general, mut changes) = (&*self.state, &induction.general, induction.changes.clone());
        let pieces = state.memory.changes_since(&general.memory).filter(|_| state.has_same_calls(general));
        let Some(pieces) = pieces else {
            return Err(self.broken("an invariant cannot describe a loop that keeps or frees blocks, as the first use of a stream does, or that may write to over 64 KiB"));
        };
        let (frame, mut pairs, mut has_grown) = (state.frame(), Vec::new(), false);
        for (slot, width) in self.image.live_slots(frame.function, frame.next + 1) {
            let sides = [general, state].map(|side| side.slots[(frame.first_slot + slot) as usize].clone());
            if sides[0] != sides[1] {
                has_grown |= changes.slots.insert((slot, width.into()));
                pairs.push(sides.map(|side| side.parts(width.into())));
            }
        }
        let bytes_of =
            |piece: Piece| (0..piece.bytes).map(move |at| (piece.object, piece.offset + u64::from(at)));
        let unknown: FxHashSet<_> = changes.pieces.iter().copied().flat_map(bytes_of).collect();
        for piece in pieces {
            if !bytes_of(piece).all(|byte| unknown.contains(&byte)) {
                changes.pieces.push(piece);
                has_grown = true;
            }
            let read = |side: &State| side.memory.read_piece(piece).map_err(|error| self.too_complex(error));
            pairs.push([read(general)?, read(state)?].map(|side| side.parts(8 * piece.bytes)));
        }
        if has_grown {
            return Ok(Some(changes));
        }
        for [old, new] in pairs {
            if old.unset == Some(Term::ones(old.bits.width())) {
                continue;
            }
            if new.origin != old.origin {
                return Err(self.broken("an invariant cannot describe a pointer that moves from one object to another; use an index"));
            }
            let is_undefined = [new.unset, new.poison].into_iter().flatten().map(|mask| mask.is_nonzero());
            let is_defined = super::all_of(is_undefined.map(|condition| condition.inverted()));
            self.oblige(&is_defined, Gap::Invariant, |_, _| {
                "a round of this loop may overwrite a value with one that is not set; set that before the loop".to_owned()
            })?;
        }
        Ok(None)
    }

    fn broken(&self, sentence: &str) -> End {
        self.unproved(Gap::Invariant, sentence.to_owned())
    }
}

impl State {
    pub fn is_part_of(&self, induction: &Arc<Induction>) -> bool {
        self.merging.iter().flat_map(|merging| &merging.inductions).any(|own| Arc::ptr_eq(own, induction))
    }

    /// Ends the inductions whose loops the path has left.
    pub fn leave_loops(&mut self, image: &Image) {
        let Some(merging) = &mut self.merging else { return };
        let is_inside = |induction: &Induction| {
            let (depth, entry) = (induction.entry.frames.len() - 1, induction.entry.frame());
            self.frames.get(depth).is_some_and(|frame| {
                let order = image.order(frame.function);
                frame.function == entry.function
                    && (order.is_within(frame.next, induction.around) || order.rank(frame.next) == 0)
            })
        };
        while let Some(left) = merging.inductions.pop_if(|induction| !is_inside(induction)) {
            left.was_left.store(true, Relaxed);
        }
    }
}

/// Such as " (for example with i = 3, sum = 6)".
fn example(image: &Image, state: &State, model: &Model) -> String {
    let (program, frame) = (image.program, state.frame());
    let (variables, live) =
        (&image.body(frame.function).slot_variables, image.live_slots(frame.function, frame.next + 1));
    let values = live.into_iter().filter_map(|(slot, width)| {
        let variable = &program.variables[variables.get(slot as usize).copied()??.0 as usize];
        let value =
            Some(&state.slots[(frame.first_slot + slot) as usize]).filter(|value| value.is_plain())?;
        let show = match program.types[variable.type_id?.0 as usize].shape {
            Shape::Signed | Shape::SignedChar | Shape::Enumeration { .. } => signed,
            Shape::Unsigned | Shape::UnsignedChar | Shape::Boolean => unsigned,
            _ => return None,
        };
        Some(format!("{} = {}", variable.name, show(model, &value.bits(width.into()))))
    });
    let values: Vec<_> = values.collect();
    if values.is_empty() { String::new() } else { format!(" (for example with {})", values.join(", ")) }
}
