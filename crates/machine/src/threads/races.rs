//! Data races: two accesses of different threads that overlap, of which one writes, and neither happens before the other.

use std::sync::Arc;

use everypath_ir::{Origin, Position, Program};
use everypath_outcome::{BugKind, StackFrame};
use everypath_term::Term;

use super::ordering::Spot;
use super::shadow::{Extent, Manner, Noted};
use crate::access::Target;
use crate::check::Facts;
use crate::describe::{Access, name_of};
use crate::machine::{Runner, Step};
use crate::memory::Kind;
use crate::value::{ObjectId, Value};

const MOST_CALLERS: usize = 24;
const LIBRARY_ASSUMPTION: &str = "calls that share the C library's state are not interleaved with others between two operations on locks or atomics";
const OUTPUT_ASSUMPTION: &str =
    "what different threads print, and their readings of the clock, are tried in one order";
const CLOCK_READINGS: [&str; 5] = ["time", "clock", "clock_gettime", "gettimeofday", "timespec_get"];

/// To try these in every order would multiply the paths of most programs, and find little.
fn is_unordered_call(name: &str) -> bool {
    const PARTS: [&str; 10] =
        ["printf", "putc", "puts", "perror", "write", "fflush", "sleep", "timed", "_clock", "syscall"];
    CLOCK_READINGS.contains(&name) || PARTS.iter().any(|part| name.contains(part))
}

impl Runner<'_, '_> {
    #[inline]
    pub fn note_access(&mut self, id: ObjectId, offset: u64, bytes: u64, access: Access) -> Step {
        match self.state.threads {
            Some(_) if bytes > 0 => self.note_plain(id, Extent::Known(offset, offset + bytes), access),
            _ => Ok(()),
        }
    }

    pub fn note_targets(&mut self, targets: &[Target], length: &Term, access: Access) -> Step {
        for target in targets.iter().filter(|_| self.state.threads.is_some()).cloned().collect::<Vec<_>>() {
            let bounds = (target.span.first, self.end_of(&target, length));
            let extent = Extent::Unknown {
                guard: target.guard,
                offset: target.offset,
                length: length.clone(),
                bounds,
            };
            self.note_plain(target.object, extent, access)?;
        }
        Ok(())
    }

    /// The end of an object races with any access that does not happen before it.
    pub fn note_end_of(&mut self, id: ObjectId) -> Step {
        let Some(threads) = &mut self.state.threads else { return Ok(()) };
        (threads.shadows.has_freed_in_step, threads.shadows.has_seen_step) = (true, true);
        let whole = Extent::Known(0, self.state.memory.object(id).capacity);
        self.note(id, whole, Manner { writes: true, frees: true, is_atomic: false, is_guarded: false })
    }

    pub fn note_end_of_locals(&mut self, first: u32) -> Step {
        let end = if self.state.threads.is_some() { self.state.stack.objects() } else { 0 };
        for index in first..end {
            let (threads, local) = (self.threads(), self.state.stack.object(index));
            let is_shared = |id: &ObjectId| {
                threads.shadows.get(*id).is_some_and(|shadow| shadow.threads & !(1 << threads.running) != 0)
            };
            local.filter(is_shared).map_or(Ok(()), |id| self.note_end_of(id))?;
        }
        Ok(())
    }

    /// A use after the end needs the step that ended the object.
    pub fn note_stale(&mut self, id: ObjectId) {
        let Some(threads) = &mut self.state.threads else { return };
        let ends = threads
            .shadows
            .get(id)
            .map(|shadow| shadow.overlapping(&Extent::Known(0, u64::MAX / 2), |noted| noted.manner.frees));
        ends.into_iter().flatten().for_each(|(_, noted)| threads.execution.conflict_with(noted.step));
    }

    pub(super) fn note_atomic_access(&mut self, spot: Spot, access: Access) -> Step {
        let manner =
            Manner { writes: access == Access::Write, frees: false, is_atomic: true, is_guarded: false };
        self.note(spot.object, Extent::Known(spot.offset, spot.offset + u64::from(spot.bytes)), manner)
    }

    fn note_plain(&mut self, id: ObjectId, extent: Extent, access: Access) -> Step {
        let (threads, object) = (self.threads(), self.state.memory.object(id));
        if threads.orders.is_within_atomic() || !object.writable {
            return Ok(());
        }
        if let Kind::Global(global) = object.kind
            && self.image.program.globals[global.0 as usize].is_old_thread_local
            && threads.running > 0
            && self.image.globals[global.0 as usize] == id
        {
            return Err(self.unsupported("thread-local variables in bitcode from before LLVM 16"));
        }
        let is_own = matches!(object.kind, Kind::Local(_) | Kind::VariadicArguments)
            && self.state.stack.holds(object.base);
        let is_shared =
            threads.shadows.get(id).is_some_and(|shadow| shadow.threads & !(1 << threads.running) != 0);
        let is_in_libc = self.image.program.function(self.state.frame().function).is_in_libc;
        // The library's own locals never reach another thread.
        if is_own
            && is_in_libc
            && self.state.stack.objects_from(self.first_object_of_libc()).any(|own| own == id)
        {
            if access == Access::Write {
                self.note_write_in_round(id, false);
            }
            return Ok(());
        }
        self.threads_mut().shadows.has_seen_step |= !is_own || is_shared || !is_in_libc;
        self.note(
            id,
            extent,
            Manner { writes: access == Access::Write, frees: false, is_atomic: false, is_guarded: false },
        )
    }

    fn note(&mut self, id: ObjectId, extent: Extent, mut manner: Manner) -> Step {
        let (program, object) = (self.image.program, self.state.memory.object(id));
        manner.is_guarded = program.function(self.state.frame().function).is_in_libc
            && !manner.is_atomic
            && match object.kind {
                Kind::Global(global) => program.globals[global.0 as usize].origin == Origin::Runtime,
                Kind::Heap { is_the_librarys, .. } => is_the_librarys,
                kind => kind == Kind::Shared,
            };
        // The standard streams and the clock are globals, and other files are not.
        if manner.is_guarded
            && matches!(object.kind, Kind::Global(_))
            && is_unordered_call(self.call_of_libc())
            && !self.writes_to_another_descriptor()
        {
            if CLOCK_READINGS.contains(&self.call_of_libc()) {
                self.threads_mut().own().rounds.spoil();
            }
            self.assume_of_threads(OUTPUT_ASSUMPTION);
            return Ok(());
        }
        let threads = self.threads();
        let (running, seen) = (threads.running, &threads.all[threads.running].view.seen);
        let is_unordered = |earlier: &Noted| {
            let is_at_odds =
                (manner.writes || earlier.manner.writes) && !(manner.is_atomic && earlier.manner.is_atomic);
            earlier.thread != running && is_at_odds && !seen.has(earlier.thread, earlier.step)
        };
        let shadow = threads.shadows.get(id).filter(|shadow| shadow.threads != 1 << running);
        let (rivals, own) = (
            shadow.map_or(Vec::new(), |shadow| shadow.overlapping(&extent, is_unordered)),
            self.noted(manner),
        );
        for (condition, earlier) in rivals {
            if !self.decide(&condition)? {
                continue;
            }
            self.threads_mut().execution.conflict_with(earlier.step);
            if !(manner.is_guarded && earlier.manner.is_guarded) {
                if matches!(self.machine.mode, crate::machine::Mode::Following(_)) {
                    for noted in [&earlier, &own] {
                        let step = &mut self.threads_mut().execution.steps[noted.step as usize];
                        step.racing_access = Some(words_for(noted.manner));
                    }
                }
                return Err(self.fail(BugKind::DataRace, |runner| runner.race_facts(id, [&earlier, &own])));
            }
            self.assume_of_threads(LIBRARY_ASSUMPTION);
            let threads = self.threads_mut();
            threads.all[earlier.thread].is_stirred |=
                manner.writes && threads.execution.step(earlier.step).is_futile;
        }
        if manner.writes && !manner.is_atomic {
            self.note_write_in_round(id, manner.frees);
        }
        self.threads_mut().shadows.note(id, extent, own);
        Ok(())
    }

    fn frames_of_libc(&self) -> impl Iterator<Item = &crate::state::Frame> {
        self.state
            .frames
            .iter()
            .rev()
            .take_while(|frame| self.image.program.function(frame.function).is_in_libc)
    }

    fn first_object_of_libc(&self) -> u32 {
        self.frames_of_libc().last().map_or(u32::MAX, |frame| frame.first_object)
    }

    /// The function that the program has called.
    fn call_of_libc(&self) -> &str {
        self.frames_of_libc().last().map_or("", |frame| &self.image.program.function(frame.function).name)
    }

    fn writes_to_another_descriptor(&self) -> bool {
        let first_argument =
            self.frames_of_libc().last().and_then(|frame| self.state.slots.get(frame.first_slot as usize));
        ["write", "writev", "pwrite", "pwrite64", "dprintf"].contains(&self.call_of_libc())
            && !matches!(first_argument, Some(Value::Int(1 | 2)))
    }

    fn noted(&mut self, manner: Manner) -> Noted {
        let (program, state) = (self.image.program, &mut *self.state);
        let (Some((frame, outer)), Some(threads)) = (state.frames.split_last(), &mut state.threads) else {
            unreachable!("a thread has a frame")
        };
        let callers = match &threads.shadows.callers {
            Some((entered_at, depth, callers))
                if (*entered_at, *depth) == (frame.entered_at, outer.len()) =>
            {
                callers.clone()
            }
            _ => outer
                .iter()
                .skip(1)
                .rev()
                .take(MOST_CALLERS)
                .map(|frame| frame.describe(program))
                .collect::<Arc<_>>(),
        };
        threads.shadows.callers = Some((frame.entered_at, outer.len(), callers.clone()));
        let innermost = StackFrame {
            function: frame.function,
            position: self.image.body(frame.function).positions[frame.next as usize],
        };
        Noted { thread: threads.running, step: threads.execution.latest(), manner, innermost, callers }
    }

    /// The bug lies at the first of the two places, so that both orders of the accesses are one bug.
    fn race_facts(&self, id: ObjectId, mut accesses: [&Noted; 2]) -> Facts {
        let program = self.image.program;
        accesses.sort_by_key(|noted| (place_of(program, noted), noted.thread));
        let [first, second] = accesses.map(|noted| {
            (format!("{} in thread {}", words_for(noted.manner), noted.thread), place_of(program, noted))
        });
        let object = name_of(program, self.state.memory.object(id));
        let stack = |noted: &Noted| (noted.thread as u8, [&[noted.innermost][..], &noted.callers].concat());
        Facts::text(format!("data race on {object}: {} and {}", first.0, second.0))
            .at(first.1)
            .notes([(first.1, first.0), (second.1, second.0)])
            .with_threads(accesses.map(stack).into())
    }
}

fn words_for(manner: Manner) -> &'static str {
    match manner {
        Manner { frees: true, .. } => "the end",
        Manner { is_atomic: true, .. } => "an atomic access",
        Manner { writes: true, .. } => "a write",
        _ => "a read",
    }
}

fn place_of(program: &Program, noted: &Noted) -> Position {
    let mut frames = std::iter::once(&noted.innermost).chain(&*noted.callers);
    frames
        .find(|frame| program.function(frame.function).origin == Origin::User)
        .map(|frame| frame.position)
        .unwrap_or_default()
}
