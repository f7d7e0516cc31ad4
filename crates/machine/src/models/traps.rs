//! Stops an instruction that touches something watched, runs the hooks, and lets them say when it happens.

use everypath_ir::Op;
use everypath_term::Term;
use smallvec::{SmallVec, smallvec};

use super::{BY_WORDS, READS, WRITES};
use crate::builtins::Builtin;
use crate::describe::Access;
use crate::machine::{Runner, Step};
use crate::state::Frame;
use crate::transfer::Overlap;
use crate::value::{Value, word};

#[derive(Clone)]
pub struct Trap {
    /// The number of frames that the process had.
    pub depth: usize,
    reason: Reason,
    /// The last is the next.
    hooks: Vec<Hit>,
    stage: Stage,
}

/// As `enum trap` in the runtime.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Access,
    Repeat,
    Idle,
    Copy,
    Move,
    Fill,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Before,
    /// A second frame of the trapped call, with the same slots, runs the instruction.
    Performing,
    After,
}

#[derive(Clone)]
struct Hit {
    hook: Value,
    /// The fields of `struct everypath_access`.
    access: [Value; 4],
}

struct Touch {
    pointer: Value,
    length: Term,
    access: Access,
    guard: Term,
}

#[derive(Default)]
struct Plan {
    touches: SmallVec<[Touch; 2]>,
    /// How the runtime can do the instruction word by word, with the destination, the source or byte, and the length.
    by_words: Option<(Reason, [Value; 3])>,
    /// What a store writes.
    stored: Option<Value>,
}

impl Runner<'_, '_> {
    pub(super) fn watched_step(&mut self) -> Step {
        let watches = self.watches();
        if watches.ranges.is_empty() && !watches.sharing.is_on() {
            return self.step();
        }
        let is_performing = watches.traps.last().is_some_and(|trap| trap.stage == Stage::Performing);
        let plan = self.plan()?;
        if !self.watches().is_model_at_work && self.trap(&plan)? {
            return Ok(());
        }
        self.step()?;
        if let Some(touch) = plan.touches.iter().find(|touch| touch.access == Access::Write) {
            self.notice_write(&touch.pointer, plan.stored.as_ref());
        }
        if is_performing {
            self.state.frames.pop();
            self.set_stage(Stage::After);
            self.finish_call(std::iter::empty());
        }
        Ok(())
    }

    fn plan(&mut self) -> Step<Plan> {
        let (frame, width) = (self.state.frame(), self.pointer_width());
        let body = self.image.body(frame.function);
        let single = |pointer, length, access, guard| Plan {
            touches: smallvec![Touch { pointer, length, access, guard }],
            ..Plan::default()
        };
        let scalar = |runner: &Self, address, offset: u32, bits: u16, access| {
            let pointer = runner.advanced(runner.get(address), offset.into());
            single(pointer, word(bits.div_ceil(8).into()), access, Term::boolean(true))
        };
        let (reason, operands) = match body.code[frame.next as usize] {
            Op::Load { width, address, offset, .. } => {
                return Ok(scalar(self, address, offset, width, Access::Read));
            }
            Op::Store { width, value, address, offset } => {
                return Ok(Plan {
                    stored: Some(self.get(value)),
                    ..scalar(self, address, offset, width, Access::Write)
                });
            }
            Op::CopyBytes { destination, source, length } => {
                (Reason::Copy, [destination, source, length].map(|operand| self.get(operand)))
            }
            Op::MoveBytes { destination, source, length } => {
                (Reason::Move, [destination, source, length].map(|operand| self.get(operand)))
            }
            Op::FillBytes { destination, byte, length } => {
                (Reason::Fill, [self.get(destination), self.get(byte).resize(8, width), self.get(length)])
            }
            Op::Call { site } => {
                let site = &body.calls[site as usize];
                let callee =
                    self.get(site.callee).concrete().and_then(|address| self.image.function_at(address));
                let arguments = [0, 1, 2].map(|index| self.argument(site, index, width));
                let reason = match callee.and_then(|id| self.image.builtins[id.0 as usize]) {
                    Some(Builtin::Copy(Overlap::Forbidden)) => Reason::Copy,
                    Some(Builtin::Copy(Overlap::Allowed)) => Reason::Move,
                    Some(Builtin::Fill) => Reason::Fill,
                    Some(builtin @ (Builtin::LoadIf | Builtin::StoreIf)) => {
                        let access =
                            if matches!(builtin, Builtin::LoadIf) { Access::Read } else { Access::Write };
                        return Ok(single(arguments[1].clone(), word(1), access, self.condition(site, 0)?));
                    }
                    Some(Builtin::MakeSymbolic) => {
                        let length = arguments[1].bits(width).resize(64);
                        return Ok(single(
                            arguments[0].clone(),
                            length.clone(),
                            Access::Write,
                            length.is_nonzero(),
                        ));
                    }
                    _ => return Ok(Plan::default()),
                };
                (reason, arguments)
            }
            _ => return Ok(Plan::default()),
        };
        let length = operands[2].bits(width).resize(64);
        let touch = |index: usize, access| Touch {
            pointer: operands[index].clone(),
            length: length.clone(),
            access,
            guard: length.is_nonzero(),
        };
        let read = (reason != Reason::Fill).then(|| touch(1, Access::Read));
        let touches = read.into_iter().chain([touch(0, Access::Write)]).collect();
        Ok(Plan { touches, by_words: Some((reason, operands)), stored: None })
    }

    /// Says whether the instruction has to wait.
    fn trap(&mut self, plan: &Plan) -> Step<bool> {
        let (mut hooks, mut needs_words) = (Vec::new(), false);
        for touch in &plan.touches {
            needs_words |= self.find_hooks(touch, &mut hooks)?;
        }
        hooks.reverse();
        match &plan.by_words {
            _ if hooks.is_empty() => return Ok(false),
            Some((reason, operands)) if needs_words => self.enter_trap(*reason, operands, Vec::new()),
            _ if self.has_come_back() => self.enter_trap(Reason::Repeat, &[], Vec::new()),
            _ => self.enter_trap(Reason::Access, &[], hooks),
        }
        Ok(true)
    }

    /// Says whether a hook must see each word of a longer access.
    fn find_hooks(&mut self, touch: &Touch, hooks: &mut Vec<Hit>) -> Step<bool> {
        let is_watched = |runner: &Self, id| {
            let watches = runner.watches();
            watches.sharing.has(id) || watches.ranges.iter().any(|range| range.object == id)
        };
        if let Value::Pointer { object, address, .. } = touch.pointer
            && self.state.memory.get(object).is_some_and(|object| object.spans(address))
            && !is_watched(self, object)
        {
            return Ok(false);
        }
        let mut chosen = None;
        for target in self.resolve(&touch.pointer, &touch.length, touch.access, &touch.guard)? {
            if chosen.is_none() && is_watched(self, target.object) && self.decide(&target.guard)? {
                chosen = Some(target);
            }
        }
        let Some(target) = chosen else { return Ok(false) };
        let (watches, end, is_write) =
            (self.watches(), self.end_of(&target, &touch.length), touch.access == Access::Write);
        let ranges = watches.ranges.iter().filter(|range| {
            range.object == target.object
                && range.accesses & if is_write { WRITES } else { READS } != 0
                && range.offsets.start < end
                && target.span.first < range.offsets.end
        });
        let hit = |hook: &Value, length: &Term, context: &Value| {
            let length = Value::from_term(length.resize(self.pointer_width()));
            Hit {
                hook: hook.clone(),
                access: [touch.pointer.clone(), length, Value::Int(is_write.into()), context.clone()],
            }
        };
        let atomic = self.place_in_atomic();
        let is_shared = watches.sharing.conflicts(target.object, is_write || atomic.is_some())
            || ranges.clone().next().is_some();
        let sharing = watches.sharing.hook().filter(|_| is_shared && atomic != Some(Atomic::Within));
        hooks.extend(
            sharing.map(|hook| hit(hook, &atomic.map_or(touch.length.clone(), |_| word(1)), &Value::Int(0))),
        );
        hooks.extend(ranges.clone().map(|range| hit(&range.hook, &touch.length, &range.context)));
        Ok(sharing.is_some() || ranges.into_iter().any(|range| range.accesses & BY_WORDS != 0))
    }

    fn place_in_atomic(&self) -> Option<Atomic> {
        let (frame, mut place) = (self.state.frame(), Atomic::First);
        for op in self.image.body(frame.function).code[..frame.next as usize].iter().rev() {
            match op {
                Op::BeginAtomic { .. } => return Some(place),
                Op::Enter { .. } | Op::EndAtomic { .. } => return None,
                Op::Load { .. } => place = Atomic::Within,
                _ => {}
            }
        }
        None
    }

    pub(super) fn trap_as_idle(&mut self) {
        self.enter_trap(Reason::Idle, &[], Vec::new());
    }

    fn enter_trap(&mut self, reason: Reason, arguments: &[Value], hooks: Vec<Hit>) {
        let (depth, now) = (self.state.frames.len(), self.state.instructions);
        let watches = self.watches_mut();
        watches.work_as_model(true, now);
        watches.traps.push(Trap { depth, reason, hooks, stage: Stage::Before });
        let (function, state) = (watches.on_trap, &mut *self.state);
        let first_slot = state.slots.len();
        state.slots.push(Value::Int(reason as u64));
        state.slots.extend_from_slice(arguments);
        state.slots.resize(first_slot + self.image.body(function).slots as usize, Value::Unset);
        state.frames.push(Frame {
            function,
            next: 0,
            first_slot: first_slot as u32,
            first_object: state.stack.objects(),
            stack_used_before: state.stack.used,
            entered_at: now,
        });
    }

    /// Fills in its access, and gives the hook, or null after the last.
    pub(super) fn next_hook(&mut self, access: &Value) -> Step<Value> {
        let next = self.watches_mut().traps.last_mut().and_then(|trap| trap.hooks.pop());
        let Some(hit) = next else { return Ok(Value::Int(0)) };
        self.store_words(access, &hit.access, self.image.layout.pointer_bytes())?;
        Ok(hit.hook)
    }

    /// Says whether the trapped instruction is still to be done. It is then the next.
    pub(super) fn begin_access(&mut self) -> bool {
        let is_due = |trap: &&Trap| trap.reason == Reason::Access && trap.stage == Stage::Before;
        let Some(depth) = self.watches().traps.last().filter(is_due).map(|trap| trap.depth) else {
            return false;
        };
        self.set_stage(Stage::Performing);
        self.state.frames.push(self.state.frames[depth - 1]);
        true
    }

    /// The runtime's function passes the destination back, since that is what `memcpy` returns.
    pub(super) fn resume(&mut self, destination: Value) -> Step {
        let (now, frames) = (self.state.instructions, self.state.frames.len());
        let Some(trap) = self.watches_mut().traps.pop_if(|trap| trap.depth + 1 == frames) else {
            return Err(self.unsupported("resuming what was not trapped"));
        };
        self.watches_mut().work_as_model(false, now);
        self.pop_frame();
        let frame = self.state.frame();
        match (trap.reason, self.image.body(frame.function).code[frame.next as usize]) {
            (Reason::Idle | Reason::Repeat, _) => {}
            (Reason::Copy | Reason::Move | Reason::Fill, Op::Call { .. }) => {
                self.finish_call(std::iter::once((destination, self.pointer_width() as u16)));
            }
            _ => self.state.frame_mut().next += 1,
        }
        Ok(())
    }

    fn set_stage(&mut self, stage: Stage) {
        self.watches_mut().traps.last_mut().into_iter().for_each(|trap| trap.stage = stage);
    }
}

/// No interrupt comes between the accesses of one atomic operation.
#[derive(Clone, Copy, PartialEq)]
enum Atomic {
    First,
    Within,
}
