//! How threads begin and end, and their copies of thread-local variables.

use std::sync::Arc;

use everypath_ir::CallSite;
use everypath_outcome::Action;

use super::course::{Aim, Course, Planned};
use super::execution::{Before, Effect, Mark, Place, Touch};
use super::{Context, Operation, Phase, Status, Thread, Threads};
use crate::machine::{Mode, Runner, Step};
use crate::memory::Kind;
use crate::stack::Stack;
use crate::state::Frame;
use crate::value::Value;

const MOST_THREADS: usize = 64;
/// Each thread has addresses of its own, so that allocations commute.
const STACK_ADDRESSES: u64 = 1 << 36;
const HEAP_ADDRESSES: u64 = 1 << 55;

impl Runner<'_, '_> {
    /// Gives the new thread's number. It runs the first argument on all after the second, which gets its handle.
    pub(super) fn create_thread(&mut self, site: &CallSite) -> Step<Option<u64>> {
        if self.state.threads.is_none() {
            return self.begin_threads().map(|()| None);
        }
        if !self.has_turn(Operation::Other(Action::Create)) {
            return Ok(None);
        }
        let (number, layout) = (self.threads().all.len(), self.image.layout);
        if number == MOST_THREADS {
            return Err(self.unsupported("more than 64 threads on one path"));
        }
        self.store(
            &self.get(site.arguments[1].value),
            8,
            &Value::Int(number as u64 + 1),
            &everypath_term::Term::boolean(true),
        )?;
        let function =
            self.get(site.arguments[0].value).concrete().and_then(|address| self.image.function_at(address));
        let function = function.expect("the runtime names a function of its own");
        let mut slots: Vec<_> = site.arguments[2..].iter().map(|argument| self.get(argument.value)).collect();
        slots.resize(self.image.body(function).slots as usize, Value::Unset);
        let context = Context {
            frames: vec![Frame {
                function,
                next: 0,
                first_slot: 0,
                first_object: 0,
                stack_used_before: 0,
                entered_at: 0,
            }],
            slots,
            stack: Stack::new(layout.stack_bottom + number as u64 * STACK_ADDRESSES),
            heap_end: number as u64 * HEAP_ADDRESSES,
            jump_points: Vec::new(),
        };
        let threads = self.threads_mut();
        threads.execution.touch(Touch::of_whole(Place::Threads, Effect::Changes), Before::Unknown);
        let (step, running) = (threads.execution.latest(), threads.running);
        let view = threads.own().view.for_a_child(running, step);
        threads.all.push(Thread {
            context: Some(Arc::new(context)),
            latest: Some(step),
            view,
            ..Thread::default()
        });
        self.name_subject(|_| format!("thread {number}"));
        Ok(Some(number as u64))
    }

    /// The call runs again, as the first step.
    fn begin_threads(&mut self) -> Step {
        let course = match &self.machine.mode {
            _ if self.state.watches.is_some() => {
                return Err(self.unsupported("threads within a node or firmware"));
            }
            _ if self.pointer_width() != 64 => return Err(self.unsupported("threads with 32-bit pointers")),
            _ if self.state.processes.has_forked() => return Err(self.unsupported("threads after `fork`")),
            _ if self.state.merging.is_some() || self.machine.prover.is_some() => {
                return Err(
                    self.unsupported("threads where paths are merged; `run` without --merge explores them")
                );
            }
            Mode::Exploring(_) | Mode::Resuming if self.machine.explores_threads => Course::default(),
            Mode::Following(recording) if !recording.schedule.is_empty() => {
                let steps = recording.schedule.iter().map(|&choice| Planned { choice, mark: Mark::Free });
                Course { steps: steps.collect(), aim: Aim::Rebuild, ..Course::default() }
            }
            _ => return Err(self.unsupported("threads, which `run` explores")),
        };
        self.state.threads = Some(Box::new(Threads {
            all: vec![Thread {
                status: Status::Waiting(Operation::Other(Action::Create)),
                ..Thread::default()
            }],
            running: 0,
            phase: Phase::Between,
            execution: Default::default(),
            course,
            opening: Default::default(),
            preemptions: 0,
            root: None,
            shadows: Default::default(),
            orders: Default::default(),
            input_places: Vec::new(),
            first_input: self.state.input_end(),
        }));
        self.threads_mut().root = Some(Arc::new(self.state.clone()));
        Ok(())
    }

    /// Ends the thread's locals. It then only says that it has ended.
    pub(super) fn end_locals_of_thread(&mut self) -> Step {
        let first = self.state.frames.get(1).map_or(self.state.stack.objects(), |frame| frame.first_object);
        self.note_end_of_locals(first)?;
        let copies = self.threads_mut().own().locals.clone();
        copies.iter().try_for_each(|&(_, id)| self.note_end_of(id))?;
        self.state.stack.unwind(first, &mut self.state.memory);
        self.threads_mut().own().locals.clear();
        copies.into_iter().for_each(|(_, id)| self.state.memory.release(id));
        Ok(())
    }

    /// Says whether the program is to exit now.
    pub fn has_turn_to_exit(&mut self) -> bool {
        self.state.threads.is_none() || self.has_turn(Operation::Exit { waits: false })
    }

    pub(super) fn wait_for_all(&mut self) -> bool {
        let has_turn = self.has_turn(Operation::Exit { waits: true });
        let threads = self.threads_mut();
        for other in (0..threads.all.len()).filter(|_| has_turn) {
            let (view, latest) = (threads.all[other].view.clone(), threads.all[other].latest);
            latest.into_iter().for_each(|step| threads.execution.conflict_with(step));
            latest.into_iter().for_each(|step| threads.own().view.follow(&view, other, step));
        }
        has_turn
    }

    pub(super) fn own_copy(&mut self, original: Value) -> Value {
        let Value::Pointer { object: id, address, .. } = original else { return original };
        let (object, running) = (self.image.first_memory().object(id), self.threads().running);
        let (Kind::Global(global), 1..) = (object.kind, running) else { return original };
        let known = self.threads_mut().own().locals.iter().find(|copy| copy.0 == global).map(|copy| copy.1);
        let copy = known.unwrap_or_else(|| {
            let alignment = 1 << self.image.program.globals[global.0 as usize].align_log2.max(4);
            let base = self.state.heap_end.next_multiple_of(alignment);
            self.state.heap_end = base + object.capacity + crate::image::GAP;
            let copy = self.state.memory.allocate(base, object.size, object.kind);
            self.state.memory.object_mut(copy).contents = object.contents.clone();
            self.threads_mut().own().locals.push((global, copy));
            copy
        });
        Value::pointer(
            copy,
            self.state.memory.object(copy).base.wrapping_add(address.wrapping_sub(object.base)),
        )
    }
}
