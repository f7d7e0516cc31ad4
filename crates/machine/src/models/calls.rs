//! The builtins of the models. `runtime/libc/world.h` says what each does.

use std::sync::Arc;

use everypath_arith::mask;
use everypath_ir::CallSite;
use everypath_outcome::{BugKind, InputSource};
use everypath_term::Term;

use super::{FIRST_GLOBAL_OF_A_BOARD, Range, Watches};
use crate::check::Facts;
use crate::describe::Access;
use crate::machine::{Runner, Step};
use crate::memory::{Contents, Filling, Kind};
use crate::value::{Value, word};

/// Above its globals, a program keeps this much for its heap.
const LEAST_HEAP_BYTES: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub enum ModelCall {
    Begin,
    Choose,
    Event { is_fault: bool },
    Watch,
    WatchSharing,
    Share,
    Map,
    NextHook,
    Perform,
    Resume,
    WorkAsModel,
    Cycles,
    SpendCycles,
    IsSameByte,
    CheckDeadline,
}

impl ModelCall {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "everypath_event" => Self::Event { is_fault: false },
            "everypath_fault" => Self::Event { is_fault: true },
            "__everypath_begin_models" => Self::Begin,
            "__everypath_choose" => Self::Choose,
            "__everypath_watch" => Self::Watch,
            "__everypath_watch_sharing" => Self::WatchSharing,
            "__everypath_share" => Self::Share,
            "__everypath_map" => Self::Map,
            "__everypath_next_hook" => Self::NextHook,
            "__everypath_perform" => Self::Perform,
            "__everypath_resume" => Self::Resume,
            "__everypath_work_as_model" => Self::WorkAsModel,
            "__everypath_cycles" => Self::Cycles,
            "__everypath_spend_cycles" => Self::SpendCycles,
            "__everypath_is_same_byte" => Self::IsSameByte,
            "__everypath_check_deadline" => Self::CheckDeadline,
            _ => return None,
        })
    }
}

impl Runner<'_, '_> {
    pub fn model_call(&mut self, call: ModelCall, site: &CallSite) -> Step {
        let (width, now) = (self.pointer_width(), self.state.instructions);
        let pointer = |runner: &Self, index| runner.argument(site, index, width);
        let flag = |runner: &Self| runner.argument(site, 0, 32) != Value::Int(0);
        let mut result = (Value::Int(0), 64);
        match call {
            ModelCall::Begin => self.begin_models(&pointer(self, 0))?,
            _ if self.state.watches.is_none() => {
                return Err(self.unsupported("a call of a model in a program that has not started them"));
            }
            ModelCall::Choose => result.0 = Value::Int(self.choose(site)?),
            ModelCall::Event { is_fault } => self.add_event(site, is_fault),
            ModelCall::Watch => self.watch_range(site)?,
            ModelCall::WatchSharing => self.watch_sharing(pointer(self, 0)),
            ModelCall::Share => self.share_with_handlers(pointer(self, 0)),
            ModelCall::Map => result = (self.map_range(site)?, width),
            ModelCall::NextHook => result = (self.next_hook(&pointer(self, 0))?, width),
            ModelCall::Perform if self.begin_access() => return Ok(()),
            ModelCall::Perform => {}
            ModelCall::Resume => return self.resume(pointer(self, 0)),
            ModelCall::WorkAsModel => {
                let is_model = flag(self);
                result.0 = Value::Int(self.watches_mut().work_as_model(is_model, now).into());
            }
            ModelCall::Cycles => {
                let (is_seen_by_the_program, watches) = (flag(self), self.watches_mut());
                watches.count_cycles(now);
                if is_seen_by_the_program {
                    watches.snapshots.clear();
                }
                result.0 = Value::from_term(watches.spent_cycles.plus(&word(watches.cycles)));
            }
            ModelCall::SpendCycles => {
                let (cycles, watches) = (self.number(site, 0, "the cycles")?, self.watches_mut());
                watches.spent_cycles = watches.spent_cycles.plus(&cycles);
            }
            ModelCall::IsSameByte => {
                let always = Term::boolean(true);
                let [left, right] = [0, 1].map(|index| pointer(self, index));
                let is_same = self.load(&left, 1, &always)? == self.load(&right, 1, &always)?;
                result.0 = Value::Int(is_same.into());
            }
            ModelCall::CheckDeadline => {
                let (is_late, text) = (self.condition(site, 0)?, self.formatted(site, 1));
                self.check(&is_late, BugKind::Deadline, |_| {
                    let text = text.clone();
                    Facts::new(move |model| text.under(model))
                })?;
            }
        }
        self.finish_call(std::iter::once((result.0, result.1 as u16)));
        Ok(())
    }

    fn begin_models(&mut self, on_trap: &Value) -> Step {
        if self.state.merging.is_some() || self.machine.prover.is_some() {
            return Err(self.unsupported("a model where paths are merged; `run` without --merge explores it"));
        }
        let on_trap = on_trap.concrete().and_then(|address| self.image.function_at(address));
        self.state.watches = on_trap.map(|id| Box::new(Watches::new(id, self.state.instructions)));
        Ok(())
    }

    fn choose(&mut self, site: &CallSite) -> Step<u64> {
        let Some(count @ 2..=256) = self.argument(site, 0, 32).concrete() else {
            return Err(self.unsupported("a choice among a symbolic number of outcomes, none, or over 256"));
        };
        let (byte, mut chosen) = (self.next_input(1)?, 0);
        while chosen < count - 1 && !self.decide(&byte.equals(&Term::constant(8, chosen)))? {
            chosen += 1;
        }
        let inputs = Arc::make_mut(&mut self.state.inputs);
        match inputs.last_mut().filter(|last| last.source == InputSource::Choice) {
            Some(run) => run.size += 1,
            None => self.add_input("choices".to_owned(), 1, InputSource::Choice),
        }
        Ok(chosen)
    }

    fn watch_range(&mut self, site: &CallSite) -> Step {
        let [start, _, _, hook, context] =
            [0, 1, 2, 3, 4].map(|index| self.argument(site, index, self.pointer_width()));
        let size = self.number(site, 1, "the size")?;
        let targets = self.resolve(&start, &size, Access::Read, &size.is_nonzero())?;
        let Some(target) = self.only_target(&targets)? else { return Ok(()) };
        let accesses = self.argument(site, 2, 32).concrete().unwrap_or(super::READS | super::WRITES);
        let offsets = target.span.first..self.end_of(&target, &size);
        let range = Range { object: target.object, offsets, accesses, hook, context };
        self.keep_off_the_fast_loop(target.object);
        Arc::make_mut(&mut self.watches_mut().ranges).push(range);
        Ok(())
    }

    /// Gives the last address of all if those asked for are in use.
    fn map_range(&mut self, site: &CallSite) -> Step<Value> {
        let [start, size, fill] = [0, 1, 2].map(|index| self.argument(site, index, 64).concrete());
        let (Some(start), Some(size @ 1..), Some(fill)) = (start, size, fill) else {
            return Err(self.unsupported("a mapped range that is empty or depends on the input"));
        };
        let (layout, last) = (self.image.layout, start.saturating_add(size - 1));
        let own = match layout.pointer_width {
            64 => [(layout.stack_bottom, u64::MAX), (FIRST_GLOBAL_OF_A_BOARD, self.image.end_of_globals)],
            _ => [(layout.stack_bottom, layout.stack_top), (FIRST_GLOBAL_OF_A_BOARD, self.state.heap_end)],
        };
        let reserved = (FIRST_GLOBAL_OF_A_BOARD, FIRST_GLOBAL_OF_A_BOARD + LEAST_HEAP_BYTES - 1);
        let taken = [&own[..], &[reserved], &self.watches().mapped].concat();
        if last >= mask(layout.pointer_width) || taken.iter().any(|other| start <= other.1 && other.0 <= last)
        {
            return Ok(Value::Int(mask(layout.pointer_width)));
        }
        let id = self.state.memory.allocate(start, size, Kind::Fixed);
        self.state.memory.object_mut(id).contents = Contents::filled(Filling::Byte(fill as u8));
        Arc::make_mut(&mut self.watches_mut().mapped).push((start, last));
        // A handler may compute the address of a device from nothing.
        self.share_with_handlers(Value::pointer(id, start));
        Ok(Value::pointer(id, start))
    }
}
