//! The objects that interrupt handlers can reach. An interrupt makes a difference only before an access to one.
//!
//! They are those that the handlers' code names, and whatever has ever been pointed to from there.

use std::collections::BTreeSet;
use std::sync::Arc;

use everypath_ir::{self as ir, FunctionId, Op};
use rustc_hash::FxHashMap;

use crate::image::FIRST_GLOBAL;
use crate::machine::Runner;
use crate::memory::Kind;
use crate::value::{ObjectId, Origin, Value};

const MOST_CHOICES: usize = 256;

#[derive(Clone, Default)]
pub struct Sharing {
    /// Until there is one, there is no handler, and the roots only wait.
    hook: Option<Value>,
    roots: Vec<Value>,
    functions: BTreeSet<u32>,
    objects: FxHashMap<ObjectId, Use>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Use {
    Reads,
    Any,
}

impl Sharing {
    pub fn is_on(&self) -> bool {
        self.hook.is_some()
    }

    pub fn hook(&self) -> Option<&Value> {
        self.hook.as_ref()
    }

    pub fn has(&self, id: ObjectId) -> bool {
        self.objects.contains_key(&id)
    }

    pub fn conflicts(&self, id: ObjectId, is_write: bool) -> bool {
        self.objects.get(&id).is_some_and(|&usage| is_write || usage == Use::Any)
    }
}

impl Runner<'_, '_> {
    pub(super) fn watch_sharing(&mut self, hook: Value) {
        let sharing = self.sharing_mut();
        sharing.hook = Some(hook);
        let roots = std::mem::take(&mut sharing.roots);
        self.reach(roots.into_iter().map(|root| (root, Use::Any)).collect());
    }

    pub(super) fn share_with_handlers(&mut self, root: Value) {
        match self.watches().sharing.is_on() {
            true => self.reach(vec![(root, Use::Any)]),
            false => self.sharing_mut().roots.push(root),
        }
    }

    /// A pointer that is written where a handler looks gives it more to reach.
    pub(super) fn notice_write(&mut self, destination: &Value, stored: Option<&Value>) {
        let sharing = &self.watches().sharing;
        let written = match *destination {
            _ if !sharing.is_on() => return,
            Value::Pointer { object, address, .. }
                if self.state.memory.get(object).is_some_and(|live| live.spans(address)) =>
            {
                if !sharing.has(object) {
                    return;
                }
                vec![object]
            }
            _ => sharing.objects.keys().copied().collect(),
        };
        let mut found = Vec::new();
        match stored {
            // A pointer may arrive byte by byte.
            Some(value) if value.is_pointer() || !matches!(value, Value::Int(..256)) => {
                found.push((value.clone(), Use::Any))
            }
            Some(_)
                if written
                    .iter()
                    .any(|&id| self.state.memory.get(id).is_none_or(|live| live.capacity > 256)) => {}
            _ => written.into_iter().for_each(|id| self.contents_of(id, &mut found)),
        }
        self.reach(found);
    }

    fn reach(&mut self, mut waiting: Vec<(Value, Use)>) {
        while let Some((value, usage)) = waiting.pop() {
            let mut objects = Vec::new();
            match value {
                Value::Pointer { object, .. } => objects.push(object),
                Value::Int(address) => match self.image.function_at(address) {
                    Some(function) => self.reach_function(function, &mut waiting),
                    None if address >= FIRST_GLOBAL => objects.extend(self.state.memory.find(address)),
                    None => {}
                },
                Value::Term(bits) if bits.width() == self.pointer_width() => {
                    let choices = bits.possible_values(MOST_CHOICES).into_iter().flatten();
                    waiting.extend(choices.map(|address| (Value::Int(address), usage)));
                }
                Value::Rich(parts) => match &parts.origin {
                    Origin::One(object, _) => objects.push(*object),
                    Origin::Many(origin) => {
                        let codes = origin.possible_values(MOST_CHOICES).into_iter().flatten();
                        objects.extend(codes.filter_map(Origin::decode).map(|(object, _)| object));
                    }
                    Origin::None => {}
                },
                _ => {}
            }
            objects.into_iter().for_each(|id| self.reach_object(id, usage, &mut waiting));
        }
    }

    fn reach_object(&mut self, id: ObjectId, usage: Use, waiting: &mut Vec<(Value, Use)>) {
        let Some(object) = self.state.memory.get(id).filter(|object| object.kind != Kind::Shared) else {
            return;
        };
        let is_declared_only = matches!(object.kind, Kind::Global(global) if !self.image.program.globals[global.0 as usize].defined);
        let (usage, can_change) =
            (if object.writable { usage } else { Use::Reads }, object.writable && !is_declared_only);
        let known = self.watches().sharing.objects.get(&id).copied();
        if known < Some(usage) {
            self.sharing_mut().objects.insert(id, usage);
        }
        if known.is_none() {
            self.contents_of(id, waiting);
            if can_change {
                self.keep_off_the_fast_loop(id);
            }
        }
    }

    fn reach_function(&mut self, id: FunctionId, waiting: &mut Vec<(Value, Use)>) {
        let (program, function) = (self.image.program, self.image.program.function(id));
        // The models' own calls let interrupts in where that matters to them.
        let is_a_models = function.origin == ir::Origin::Runtime && function.name.starts_with("everypath_");
        let Some(body) = function.body.as_ref().filter(|_| !is_a_models) else { return };
        if self.watches().sharing.functions.contains(&id.0) {
            return;
        }
        self.sharing_mut().functions.insert(id.0);
        for (index, op) in (0..).zip(&body.code) {
            let usage = if matches!(op, Op::Load { .. }) { Use::Reads } else { Use::Any };
            program.visit_reads(id, index, |operand, _| {
                waiting.extend(
                    operand.is_constant().then(|| (self.image.constants[operand.index()].clone(), usage)),
                );
            });
        }
    }

    fn contents_of(&self, id: ObjectId, found: &mut Vec<(Value, Use)>) {
        let step = self.image.layout.pointer_bytes();
        if let Some(object) = self.state.memory.get(id) {
            object
                .contents
                .visit_words(object.capacity, step, |_, value| found.push((value.clone(), Use::Any)));
        }
    }

    fn sharing_mut(&mut self) -> &mut Sharing {
        Arc::make_mut(&mut self.watches_mut().sharing)
    }
}
