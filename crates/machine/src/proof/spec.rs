//! Turns the proof of a spec into a summary of its function.
//!
//! The spec's path up to its call gives the arguments, the memory that the function can reach and the precondition.
//! The real call gives the bytes that are written. The rest of the spec is then run once more, with unknown values for
//! those, and the conditions under which it passes are the postcondition.

use std::sync::Arc;

use everypath_ir::{CallSite, FunctionId};
use everypath_outcome::Input;
use everypath_term::Term;

use super::Milestone;
use crate::image::Image;
use crate::machine::{Runner, Step};
use crate::memory::{Memory, Piece};
use crate::state::State;
use crate::value::{ObjectId, Origin, Parts, Value};

const MOST_REACHED_BYTES: u64 = 1 << 16;
const MOST_ORIGINS: usize = 64;

/// A spec's path at the call of its function.
pub struct SpecCall {
    function: FunctionId,
    /// The function can reach the variables that these name. Without a proof, those include the spec's.
    roots: Vec<FunctionId>,
    arguments: Vec<(Value, u32)>,
    state: State,
}

#[derive(Clone, Default)]
pub struct Effects {
    pub(super) writes: Vec<(Piece, Value)>,
    pub(super) results: Vec<(Value, u32)>,
    /// Those that were stored into, even if they hold the same again.
    pub(super) touched: Vec<ObjectId>,
    /// No unknown in these lies past this offset.
    input_end: u32,
}

/// All of its terms are over the spec's inputs.
pub struct Summary {
    pub(super) spec: String,
    pub(super) function: FunctionId,
    pub(super) arguments: Vec<(Value, u32)>,
    pub(super) regions: Vec<Region>,
    /// All other bytes of its terms are unknowns, which a caller cannot choose.
    pub(super) inputs: Arc<Vec<Input>>,
    pub(super) precondition: Term,
    pub(super) effects: Effects,
    pub(super) postcondition: Term,
}

/// An object that the function could reach in the spec.
pub(super) struct Region {
    pub object: ObjectId,
    pub base: u64,
    pub size: u64,
    /// The function names it, so no other can take its part.
    pub is_named: bool,
    /// Those that were set.
    pub pieces: Vec<(Piece, Value)>,
}

/// Where a path of a spec is, compared with the call.
#[derive(Clone, Default)]
pub(crate) enum Stage {
    #[default]
    Outside,
    Within {
        spec: FunctionId,
        call: Arc<SpecCall>,
        before: Arc<Memory>,
    },
    After {
        spec: FunctionId,
        is_abstract: bool,
    },
}

impl Stage {
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Within { call, .. }, Self::Within { call: theirs, .. }) => Arc::ptr_eq(call, theirs),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn trusts_checks(&self) -> bool {
        matches!(self, Self::After { is_abstract: true, .. })
    }
}

impl Runner<'_, '_> {
    pub(super) fn watch_subject(
        &mut self,
        function: FunctionId,
        spec: FunctionId,
        site: &CallSite,
        roots: Vec<FunctionId>,
    ) -> Step {
        match self.state.merging_mut().stage {
            Stage::Outside => {
                let arguments = self.arguments_for(function, site);
                let call = Arc::new(SpecCall { function, roots, arguments, state: self.state.set_apart() });
                self.machine.events.milestones.push(Milestone::Called(call.clone()));
                self.mark_unset_bytes(&call)?;
                let before = Arc::new(self.state.memory.clone());
                self.state.merging_mut().stage = Stage::Within { spec, call, before };
            }
            Stage::Within { .. } => {}
            Stage::After { .. } => self.unfit("it calls the function more than once"),
        }
        Ok(())
    }

    /// A caller may have anything in them, so a copy from one to another must show as a write.
    fn mark_unset_bytes(&mut self, call: &SpecCall) -> Step {
        let memory = &call.state.memory;
        let objects = call.regions(self.image).unwrap_or_default().into_iter().map(|region| region.object);
        for piece in objects.filter(|&id| memory.object(id).writable).flat_map(|id| memory.pieces_of(id)) {
            if let Ok(Value::Unset) = memory.read_piece(piece) {
                for offset in piece.offset..piece.offset + u64::from(piece.bytes) {
                    let marked = Value::from_parts(Parts { bits: self.unknown(8)?, ..Value::Unset.parts(8) });
                    self.state.memory.write_piece(Piece { offset, bytes: 1, ..piece }, &marked);
                }
            }
        }
        Ok(())
    }

    pub(super) fn abstract_subject(&mut self, spec: FunctionId, effects: &Effects) {
        if let Stage::After { .. } = self.state.merging_mut().stage {
            self.unfit("it calls the function more than once");
        }
        effects.writes.iter().for_each(|(piece, value)| self.state.memory.write_piece(*piece, value));
        let merging = self.state.merging_mut();
        merging.input_end = merging.input_end.max(effects.input_end);
        (merging.stage, merging.trusts_checks) = (Stage::After { spec, is_abstract: true }, true);
        self.finish_call(effects.results.iter().map(|(value, width)| (value.clone(), *width as u16)));
    }

    /// The function's frame is gone already.
    pub(crate) fn notice_return(&mut self, function: FunctionId, values: &[Value]) {
        match self.state.merging_mut().stage.clone() {
            Stage::Within { spec, call, before } if self.state.frames.len() == call.state.frames.len() => {
                self.state.merging_mut().stage = Stage::After { spec, is_abstract: false };
                let memory = &self.state.memory;
                let written = |piece| Some((piece, memory.read_piece(piece).ok()?));
                let pieces = memory.changes_since(&before);
                let Some(writes) = pieces.and_then(|pieces| pieces.into_iter().map(written).collect()) else {
                    return self.unfit("the function frees a block, or returns with one that it made");
                };
                let widths = self.image.program.function(function).results.iter().map(|&width| width.into());
                let (results, input_end) =
                    (values.iter().cloned().zip(widths).collect(), self.state.input_end());
                self.machine.events.milestones.push(Milestone::Returned(Arc::new(Effects {
                    touched: self.state.memory.touched_since(&before),
                    writes,
                    results,
                    input_end,
                })));
            }
            Stage::After { spec, .. } if spec == function && self.state.frames.len() == 1 => {
                self.state.merging_mut().stage = Stage::Outside;
                self.machine.events.milestones.push(Milestone::Finished(self.state.condition()));
            }
            _ => {}
        }
    }

    /// The proof would then say nothing of the other results.
    pub(crate) fn notice_assumption(&mut self) {
        if self.state.merging.as_ref().is_some_and(|merging| matches!(merging.stage, Stage::After { .. })) {
            self.unfit("it makes an assumption after the call");
        }
    }

    pub(crate) fn notice_exit(&mut self) {
        if self.state.merging.as_ref().is_some_and(|merging| !matches!(merging.stage, Stage::Outside)) {
            self.unfit("the program can exit between the call and the spec's end");
        }
    }

    pub(super) fn unfit(&mut self, why: &'static str) {
        self.machine.events.milestones.push(Milestone::Unfit(why));
    }
}

impl SpecCall {
    /// The path, about to make the call.
    pub fn state(&self) -> State {
        self.state.clone()
    }

    /// What the real calls did, with each number made unknown. Pointers and unset values stay as they are.
    pub fn abstracted(&self, returns: &[Arc<Effects>]) -> Result<Effects, &'static str> {
        let mut effects = Effects::clone(returns.first().ok_or("the function never returns")?);
        for other in &returns[1..] {
            let values = returns.iter().flat_map(|real| real.values());
            let old = other
                .writes
                .iter()
                .chain(&effects.writes)
                .map(|(piece, _)| self.state.memory.read_piece(*piece));
            if !values.into_iter().all(Value::is_plain)
                || !old.into_iter().all(|old| old.is_ok_and(|old| old.is_plain()))
            {
                return Err("the function's paths do not merge, and differ in pointers or in what they set");
            }
            effects.writes.extend(other.writes.iter().cloned());
            effects.touched.extend(&other.touched);
            effects.input_end = effects.input_end.max(other.input_end);
        }
        effects.make_unknown(Value::is_plain);
        Ok(effects)
    }

    /// With no proof to say what is written, it may be any number that the function can reach.
    pub fn assumed_effects(&self, image: &Image) -> Result<Effects, &'static str> {
        let memory = &self.state.memory;
        let objects = self.regions(image)?.into_iter().map(|region| region.object);
        let pieces = objects.filter(|&id| memory.object(id).writable).flat_map(|id| memory.pieces_of(id));
        let is_number = |&piece: &Piece| !matches!(memory.read_piece(piece), Ok(Value::Pointer { .. }));
        let results =
            image.program.function(self.function).results.iter().map(|&width| (Value::Unset, width.into()));
        let mut effects = Effects {
            writes: pieces.filter(is_number).map(|piece| (piece, Value::Unset)).collect(),
            results: results.collect(),
            touched: Vec::new(),
            input_end: self.state.input_end(),
        };
        effects.make_unknown(|_| true);
        Ok(effects)
    }

    pub fn summary(
        &self,
        image: &Image,
        spec: &str,
        effects: Effects,
        passes: &[Term],
    ) -> Result<Summary, &'static str> {
        let regions = self.regions(image)?;
        let is_reached = |id| regions.iter().any(|region| region.object == id);
        for value in effects.values() {
            let origin = if let Value::Pointer { .. } | Value::Rich(_) = value {
                value.parts(64).origin
            } else {
                Origin::None
            };
            let codes = origin.term().possible_values(MOST_ORIGINS);
            if !codes.is_some_and(|codes| {
                codes.into_iter().filter_map(Origin::decode).all(|(id, _)| is_reached(id))
            }) {
                return Err("the function gives out a pointer to an object that it was not given");
            }
        }
        if !effects.writes.iter().all(|(piece, _)| is_reached(piece.object)) {
            return Err("the function writes to an object that it was not given a pointer to");
        }
        Ok(Summary {
            spec: spec.to_owned(),
            function: self.function,
            arguments: self.arguments.clone(),
            regions,
            inputs: self.state.inputs.clone(),
            precondition: self.state.condition(),
            effects,
            postcondition: passes.iter().fold(Term::boolean(false), |any, condition| any.or(condition)),
        })
    }

    /// Each comes after one that points to it, unless it is named or an argument does.
    fn regions(&self, image: &Image) -> Result<Vec<Region>, &'static str> {
        let mut functions = self.roots.clone();
        loop {
            let (regions, known) = (self.regions_for(image, &functions)?, functions.len());
            let stored = regions.iter().flat_map(|region| &region.pieces).map(|(_, value)| value);
            for value in self.arguments.iter().map(|(value, _)| value).chain(stored) {
                for callback in image.callbacks_in(value) {
                    functions.extend((!functions.contains(&callback)).then_some(callback));
                }
            }
            if functions.len() == known {
                return Ok(regions);
            }
        }
    }

    fn regions_for(&self, image: &Image, functions: &[FunctionId]) -> Result<Vec<Region>, &'static str> {
        let memory = &self.state.memory;
        let named = image.program.reach(functions, |_| false).globals;
        let mut objects: Vec<_> = named.iter().map(|id| image.globals[id.0 as usize]).collect();
        let (mut regions, mut bytes) = (Vec::new(), 0);
        let follow = |objects: &mut Vec<ObjectId>, value: &Value| match *value {
            Value::Pointer { object, .. } if memory.get(object).is_some() => {
                objects.extend((!objects.contains(&object)).then_some(object));
                Ok(())
            }
            Value::Pointer { .. } | Value::Rich(_) => Err(
                "it passes a pointer that depends on its inputs or is stale, or a value that is only partly set",
            ),
            _ => Ok(()),
        };
        self.arguments.iter().try_for_each(|(value, _)| follow(&mut objects, value))?;
        while let Some(&id) = objects.get(regions.len()) {
            let (object, is_named, mut pieces) = (memory.object(id), regions.len() < named.len(), Vec::new());
            if object.writable || !is_named {
                bytes += object.capacity;
                if object.symbolic_size.is_some() || bytes > MOST_REACHED_BYTES {
                    return Err(
                        "the function can reach over 64 KiB of variables, or a block whose size is not fixed",
                    );
                }
                for piece in memory.pieces_of(id) {
                    let value = memory.read_piece(piece).map_err(|_| "its memory is too complex")?;
                    follow(&mut objects, &value)?;
                    pieces.extend((value != Value::Unset).then_some((piece, value)));
                }
            }
            regions.push(Region { object: id, base: object.base, size: object.capacity, is_named, pieces });
        }
        Ok(regions)
    }
}

impl Effects {
    fn values(&self) -> impl Iterator<Item = &Value> {
        self.writes.iter().map(|(_, value)| value).chain(self.results.iter().map(|(value, _)| value))
    }

    fn make_unknown(&mut self, applies: impl Fn(&Value) -> bool) {
        let writes = self.writes.iter_mut().map(|(piece, value)| (value, 8 * piece.bytes));
        for (value, width) in writes.chain(self.results.iter_mut().map(|(value, width)| (value, *width))) {
            if applies(value) {
                *value = Value::from_term(Term::input(self.input_end, width.div_ceil(8)).resize(width));
                self.input_end += width.div_ceil(8);
            }
        }
    }
}
