//! The few operations that the runtime builds locks, semaphores, barriers, conditions and futexes from.

use everypath_ir::CallSite;
use everypath_outcome::{Action, BugKind};

use super::clock::StepIndex;
use super::execution::{Before, Effect, Execution, Place, Touch};
use super::ordering::Spot;
use super::{Phase, Status};
use crate::check::Facts;
use crate::describe::{Access, name_of, notes_on};
use crate::machine::{Mode, Runner, Step};
use crate::value::Value;

/// The flags of `threads.h`.
mod flag {
    pub const WANTS_SET: u32 = 1;
    pub const WAITS: u32 = 2;
    pub const TIMED: u32 = 4;
    /// Each has a second bit above it, for the readers' clock.
    pub const ACQUIRES: u32 = 8;
    pub const RELEASES: u32 = 32;
}

#[derive(Clone, Copy)]
pub enum Call {
    Create,
    Number,
    EndLocals,
    End,
    WaitForAll,
    Change,
    Peek,
    MayEndEarly,
    Enqueue,
    WakeUp,
    Signal,
    Misuse,
}

/// What a thread stands at.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Adds to a word, if the bits of `mask` in it are all clear, or with `WANTS_SET` if they are not.
    Change {
        action: Action,
        spot: Spot,
        mask: u32,
        flags: u32,
    },
    WakeUp {
        address: u64,
        round: u32,
        flags: u32,
    },
    Exit {
        waits: bool,
    },
    Other(Action),
}

impl Call {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("__everypath_thread_")? {
            "create" => Self::Create,
            "number" => Self::Number,
            "end_locals" => Self::EndLocals,
            "end" => Self::End,
            "wait_for_all" => Self::WaitForAll,
            "change" => Self::Change,
            "peek" => Self::Peek,
            "may_end_early" => Self::MayEndEarly,
            "enqueue" => Self::Enqueue,
            "wake_up" => Self::WakeUp,
            "signal" => Self::Signal,
            "misuse" => Self::Misuse,
            _ => return None,
        })
    }
}

impl Operation {
    pub fn action(self) -> Action {
        match self {
            Self::Change { action, .. } | Self::Other(action) => action,
            Self::WakeUp { .. } => Action::WakeUp,
            Self::Exit { .. } => Action::Exit,
        }
    }

    /// What it may wait for.
    pub fn touch(self) -> Option<Touch> {
        match self {
            Self::Change { spot, .. } => Touch::of_memory(spot.address, spot.bytes, Effect::Changes).next(),
            Self::WakeUp { address, .. } => Some(Touch::of_whole(Place::Queue(address), Effect::Changes)),
            _ => None,
        }
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Change { flags, .. } | Self::WakeUp { flags, .. } if flags & flag::TIMED != 0)
    }

    pub fn can_follow(self, before: &Before, thread: usize) -> bool {
        match (self, before) {
            (Self::Change { flags, .. } | Self::WakeUp { flags, .. }, _) if flags & flag::WAITS == 0 => true,
            (Self::Change { mask, flags, .. }, &Before::Word(word)) => is_met(word, mask, flags),
            (Self::WakeUp { round, .. }, Before::Queue(queue)) => queue.has_woken(thread, round),
            (Self::Exit { .. }, _) => false,
            _ => true,
        }
    }

    /// Whether it could have run just before an earlier step that it conflicts with.
    pub fn could_replace(self, execution: &Execution, earlier: StepIndex, thread: usize) -> bool {
        let found = self.touch().and_then(|touch| execution.uses(touch).find(|other| other.step == earlier));
        self.can_follow(found.map_or(&Before::Unknown, |other| &other.before), thread)
    }
}

fn is_met(word: u32, mask: u32, flags: u32) -> bool {
    (word & mask != 0) == (flags & flag::WANTS_SET != 0)
}

impl Runner<'_, '_> {
    pub fn thread_call(&mut self, call: Call, site: &CallSite) -> Step {
        let Some(result) = self.operate(call, site)? else { return Ok(()) };
        if self.state.threads.as_ref().is_some_and(|threads| threads.phase == Phase::Operating) {
            self.end_step(Status::Ready);
        }
        self.finish_call(std::iter::once((Value::Int(result), 64)));
        Ok(())
    }

    /// There is no result if the call is to run again.
    fn operate(&mut self, call: Call, site: &CallSite) -> Step<Option<u64>> {
        let (pointer, has_threads) =
            (self.argument(site, 0, self.pointer_width()), self.state.threads.is_some());
        Ok(Some(match call {
            Call::Create => return self.create_thread(site),
            Call::Change => return self.change_word(&pointer, site),
            Call::Peek => {
                let spot = self.spot(&pointer, 4, Access::Read)?;
                let word = self.word_at(spot)?;
                if has_threads {
                    self.threads_mut().shadows.has_seen_step = true;
                    self.note_atomic_access(spot, Access::Read)?;
                }
                word.into()
            }
            Call::Misuse => {
                let message = self.text(&pointer);
                return Err(self.fail(BugKind::BadCall, |_| Facts::text(message.clone())));
            }
            Call::Number => {
                self.state.threads.as_ref().map_or(u64::from(u32::MAX), |threads| threads.running as u64)
            }
            _ if !has_threads => 0,
            Call::EndLocals => self.end_locals_of_thread().map(|()| 0)?,
            Call::End => {
                self.end_step(Status::Ended);
                return Ok(None);
            }
            Call::WaitForAll => return Ok(self.wait_for_all().then_some(0)),
            Call::MayEndEarly => self.may_end_early().into(),
            Call::Enqueue => return self.enqueue(&pointer, site),
            Call::WakeUp => return self.wake_up(&pointer, site),
            Call::Signal => return self.signal(&pointer, site),
        }))
    }

    /// Forks for each value that an argument can have.
    pub(super) fn small_argument(&mut self, site: &CallSite, index: usize) -> Step<u32> {
        self.one_value_of(&self.argument(site, index, 32), "this argument")
    }

    fn one_value_of(&mut self, value: &Value, usage: &'static str) -> Step<u32> {
        let bits = self.used(value, 32, usage)?;
        let own = self.model().evaluate(&bits);
        self.decide(&bits.equals(&own))?;
        Ok(own.as_u64().unwrap_or_default() as u32)
    }

    /// Other threads must be able to read it with no decision.
    fn word_at(&mut self, spot: Spot) -> Step<u32> {
        let value = self.value_at(spot)?;
        let word = self.one_value_of(&value, "the state of this lock")?;
        if value.is_symbolic() {
            self.state.memory.object_mut(spot.object).contents.write(
                spot.offset,
                4,
                &Value::Int(word.into()),
            );
        }
        Ok(word)
    }

    /// Gives the word as it was.
    fn change_word(&mut self, pointer: &Value, site: &CallSite) -> Step<Option<u64>> {
        let (action, mask) =
            (Action::ALL[self.small_argument(site, 1)? as usize], self.small_argument(site, 2)?);
        let (flags, added) = (self.small_argument(site, 3)?, self.small_argument(site, 4)?);
        if let Some(spot) = self.opened_and_freed_barrier(pointer).filter(|_| action == Action::BarrierLeave)
        {
            let has_turn = self.has_turn(Operation::Change { action, spot, mask, flags });
            return has_turn.then(|| self.note_change(spot, 0, Some(0), flags).map(|()| 0)).transpose();
        }
        let spot = self.spot(pointer, 4, Access::Write)?;
        let word = self.word_at(spot)?;
        let succeeds = is_met(word, mask, flags);
        if self.state.threads.is_some() {
            if !self.has_turn(Operation::Change { action, spot, mask, flags }) {
                return Ok(None);
            }
            self.note_change(spot, word, succeeds.then_some(added), flags)?;
            if action == Action::Join {
                self.name_subject(|_| format!("thread {}", spot.offset / super::deadlock::RECORD_BYTES));
            }
        } else if !succeeds && flags & (flag::WAITS | flag::TIMED) == flag::WAITS {
            return Err(self.fail(BugKind::Deadlock, |runner| {
                let (program, object) = (runner.image.program, runner.state.memory.object(spot.object));
                let message = format!("the only thread waits for ever on {}", name_of(program, object));
                Facts::text(message).notes(notes_on(program, object))
            }));
        }
        if succeeds {
            let changed = Value::Int(word.wrapping_add(added).into());
            self.state.memory.object_mut(spot.object).contents.write(spot.offset, 4, &changed);
        }
        Ok(Some(word.into()))
    }

    /// The thread that opens a barrier may free it, since glibc lets the others leave before it is destroyed.
    fn opened_and_freed_barrier(&self, pointer: &Value) -> Option<Spot> {
        let (&Value::Pointer { object, address, .. }, Some(threads)) = (pointer, &self.state.threads) else {
            return None;
        };
        let touch = Touch::of_memory(address, 4, Effect::Reads)
            .next()
            .filter(|_| self.state.memory.get(object).is_none())?;
        let latest = threads.execution.uses(touch).find(|other| other.touch.writes())?;
        (threads.execution.step(latest.step).action == Action::BarrierLeave).then_some(Spot {
            object,
            offset: 0,
            address,
            bytes: 4,
        })
    }

    fn note_change(&mut self, spot: Spot, word: u32, added: Option<u32>, flags: u32) -> Step {
        let effect = added.filter(|&added| added != 0).map_or(Effect::Reads, Effect::Adds);
        let execution = &mut self.threads_mut().execution;
        execution.current().succeeds = added.is_some();
        Touch::of_memory(spot.address, 4, effect)
            .for_each(|touch| execution.touch(touch, Before::Word(word)));
        for channel in (0..2).filter(|_| added.is_some()) {
            if flags & flag::ACQUIRES << channel != 0 {
                self.acquire_from(spot.address, channel);
            }
        }
        for channel in (0..2).filter(|channel| added.is_some() && flags & flag::RELEASES << channel != 0) {
            self.release_to(spot.address, channel);
        }
        self.name_spot(spot);
        match (effect, self.threads_mut().execution.current().action) {
            (Effect::Reads, Action::BarrierLeave) => Ok(()),
            (Effect::Reads, _) => self.note_atomic_access(spot, Access::Read),
            _ => self.note_atomic_access(spot, Access::Write),
        }
    }

    pub(super) fn is_enabled(&self, operation: Operation, thread: usize) -> bool {
        let threads = self.threads();
        let before = match operation {
            Operation::Exit { waits } => {
                let has_ended = |(number, other): (usize, &super::Thread)| {
                    number == thread || matches!(other.status, Status::Ended)
                };
                return waits && threads.all.iter().enumerate().all(has_ended);
            }
            // If it has been freed, the operation runs into that bug.
            Operation::Change { spot, .. } if self.state.memory.get(spot.object).is_some() => {
                let word = self.value_at(spot).ok().and_then(|value| value.concrete());
                word.map_or(Before::Unknown, |word| Before::Word(word as u32))
            }
            Operation::WakeUp { address, .. } => {
                Before::Queue(threads.execution.places[&Place::Queue(address)].queue.clone())
            }
            _ => Before::Unknown,
        };
        operation.can_follow(&before, thread)
    }

    pub(super) fn name_spot(&mut self, spot: Spot) {
        self.name_subject(|runner| runner.name_of_address(spot.address));
    }

    pub(super) fn name_subject(&mut self, name: impl FnOnce(&Self) -> String) {
        if matches!(self.machine.mode, Mode::Following(_)) {
            self.threads_mut().execution.current().subject = Some(name(self));
        }
    }
}
