//! Several processes on one path. One runs at a time, and the runtime says which.

use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::Arc;

use everypath_ir::CallSite;

use super::heap::MALLOC_ALIGNMENT;
use super::{Builtin, JumpPoint, OutputBuffer};
use crate::machine::{Runner, Step};
use crate::memory::{Contents, Kind, Memory};
use crate::models::Watches;
use crate::stack::Stack;
use crate::state::Frame;
use crate::value::Value;

/// The first process has the number 0.
#[derive(Clone, Default)]
pub struct Processes {
    pub running: u64,
    started: u64,
    /// Each stands at a call, which returns 0 when the process runs again.
    suspended: BTreeMap<u64, Arc<Process>>,
}

#[derive(Clone)]
struct Process {
    frames: Vec<Frame>,
    slots: Vec<Value>,
    memory: Memory,
    stack: Stack,
    output_buffer: OutputBuffer,
    jump_points: Vec<Arc<JumpPoint>>,
    watches: Option<Box<Watches>>,
}

impl Processes {
    pub fn has_forked(&self) -> bool {
        self.started > 0
    }
}

impl Runner<'_, '_> {
    /// Returns the number of a suspended copy of the running process.
    pub(super) fn fork_process(&mut self) -> Value {
        let state = &mut *self.state;
        let copy = Process {
            frames: state.frames.clone(),
            slots: state.slots.clone(),
            memory: state.memory.fork(),
            stack: state.stack.clone(),
            output_buffer: state.output_buffer.clone(),
            jump_points: state.jump_points.clone(),
            watches: state.watches.clone(),
        };
        state.processes.started += 1;
        state.processes.suspended.insert(state.processes.started, Arc::new(copy));
        Value::Int(state.processes.started)
    }

    pub(super) fn switch_process(&mut self, builtin: Builtin, site: &CallSite) -> Step {
        let number = self.argument(site, 0, 32).concrete().unwrap_or(u64::MAX);
        let Some(next) = self.state.processes.suspended.remove(&number) else {
            return Err(self.unsupported("a switch to a process that is not suspended"));
        };
        let (state, mut next) = (&mut *self.state, Arc::unwrap_or_clone(next));
        next.memory.take_shared(&state.memory);
        state.watches.iter_mut().for_each(|watches| watches.count_cycles(state.instructions));
        next.watches.iter_mut().for_each(|watches| watches.run_again(state.instructions));
        let left = Process {
            watches: replace(&mut state.watches, next.watches),
            frames: replace(&mut state.frames, next.frames),
            slots: replace(&mut state.slots, next.slots),
            memory: replace(&mut state.memory, next.memory),
            output_buffer: replace(&mut state.output_buffer, next.output_buffer),
            stack: replace(&mut state.stack, next.stack),
            jump_points: replace(&mut state.jump_points, next.jump_points),
        };
        let left_number = replace(&mut state.processes.running, number);
        if let Builtin::Switch = builtin {
            state.processes.suspended.insert(left_number, Arc::new(left));
        }
        self.finish_call(std::iter::once((Value::Int(0), 32)));
        Ok(())
    }

    pub(super) fn allocate_shared(&mut self, site: &CallSite) -> Step<Value> {
        let size = self.number(site, 0, "the size")?;
        let id = self.place_object(&size, MALLOC_ALIGNMENT, Kind::Shared)?;
        let object = self.state.memory.object_mut(id);
        object.contents = Contents::ZERO;
        Ok(Value::pointer(id, object.base))
    }

    pub(super) fn free_shared(&mut self, pointer: &Value) -> Step {
        let is_shared = |id| self.state.memory.get(id).is_some_and(|object| object.kind == Kind::Shared);
        match *pointer {
            Value::Int(0) => {}
            Value::Pointer { object, .. } if is_shared(object) => self.state.memory.release(object),
            _ => return Err(self.unsupported("freeing shared memory that is not one live object")),
        }
        Ok(())
    }
}
