//! Begins and ends steps, and chooses the thread of each.

use std::mem::replace;
use std::sync::Arc;

use everypath_outcome::{Action, Choice, CutReason, Gap};

use super::bounded::Opening;
use super::course::{Aim, Course, Planned};
use super::execution::{self, Mark};
use super::{Context, Operation, Phase, Status};
use crate::machine::{End, Runner, Step};

const MOST_STEPS: usize = 100_000;

impl Runner<'_, '_> {
    pub(super) fn begin_step(&mut self) -> Step {
        let (count, taken) = (self.threads().all.len(), self.threads().execution.steps.len());
        if taken == MOST_STEPS {
            return Err(self.unsupported("more than 100,000 steps of threads on one path"));
        }
        let able =
            (0..count).filter(|&thread| self.can_run(thread)).fold(0u64, |able, thread| able | 1 << thread);
        let (threads, running) = (self.threads(), self.threads().running);
        let candidates =
            threads.course.sleepers.iter().fold(able, |awake, sleeper| awake & !(1 << sleeper.thread));
        let free = |thread: usize| Planned { choice: Choice::new(thread, false), mark: Mark::Free };
        let next = match threads.course.steps.get(taken).copied() {
            Some(planned) if self.can_be_made_to_run(planned.choice.thread()) => planned,
            Some(_) => return Err(self.leave_course()),
            None if matches!(threads.course.aim, Aim::Show(_)) && able != 0 => {
                return Err(self.leave_course());
            }
            None if candidates >> running & 1 == 1 => free(running),
            None if candidates != 0 => free(candidates.trailing_zeros() as usize),
            None if able != 0 => return Err(End::Excluded),
            None => free(self.last_resort()?),
        };
        let thread = next.choice.thread();
        self.switch_to(thread);
        let threads = self.threads_mut();
        threads.opening = Opening {
            candidates,
            goes_on: thread == running && able >> running & 1 == 1,
            preemptions: threads.preemptions,
        };
        threads.preemptions += u32::from(thread != running && able >> running & 1 == 1);
        let (previous, status) = (threads.own().latest, threads.own().status);
        let (action, phase) = match status {
            Status::Waiting(operation) => (operation.action(), Phase::Operating),
            _ => (Action::Run, Phase::Running),
        };
        if phase == Phase::Running {
            threads.own().status = Status::Ready;
        }
        threads.phase = phase;
        threads.shadows.begin_step();
        let position = self.state.position(self.image.program);
        self.threads_mut().execution.steps.push(execution::Step {
            choice: next.choice,
            mark: next.mark,
            action,
            succeeds: true,
            position,
            subject: None,
            racing_access: None,
            previous,
            conflicts: Default::default(),
            past: Default::default(),
            touches: Default::default(),
            never_writes: false,
            is_futile: false,
            is_void: false,
        });
        Ok(())
    }

    pub(super) fn end_step(&mut self, status: Status) {
        self.settle_writes();
        let (position, is_exhaustive) = (self.state.position(self.image.program), self.tries_every_thread());
        let threads = self.threads_mut();
        threads.execution.current().position = position;
        threads.execution.end_step();
        let (index, planned) = (threads.execution.latest(), threads.course.steps.len() as u32);
        (threads.phase, threads.own().latest) = (Phase::Between, Some(index));
        let operation = match replace(&mut threads.own().status, status) {
            Status::Waiting(operation) => Some(operation),
            _ => None,
        };
        if !threads.is_searching() || index + 1 < planned {
            return;
        }
        if is_exhaustive {
            if index >= planned {
                self.try_other_threads();
            }
            self.wake_sleepers();
        } else {
            self.reverse_races(operation);
        }
        if let Status::Waiting(Operation::Exit { waits: false }) = status {
            self.also_exit_now();
        }
    }

    /// Says whether the running thread has the turn for the operation at which it stands. If not, it now waits for that.
    pub(super) fn has_turn(&mut self, operation: Operation) -> bool {
        let has_turn = self.threads().phase == Phase::Operating;
        if !has_turn {
            self.end_step(Status::Waiting(operation));
        }
        has_turn
    }

    pub(super) fn tries_every_thread(&self) -> bool {
        let scheduling = self.machine.scheduling;
        scheduling.most_preemptions.is_some() || !scheduling.is_reduced
    }

    pub(super) fn can_run(&self, thread: usize) -> bool {
        match self.threads().all[thread].status {
            Status::Ready => true,
            Status::Waiting(operation) => self.is_enabled(operation, thread),
            // A reduced search has another path, in which the loop first looks later.
            Status::Spinning(first) => {
                self.threads().is_searching() && self.tries_every_thread() && self.has_news(thread, first)
            }
            Status::Halted | Status::Ended => false,
        }
    }

    fn can_be_made_to_run(&self, thread: usize) -> bool {
        match self.threads().all.get(thread).map(|thread| thread.status) {
            Some(Status::Waiting(operation)) if operation.is_timed() => true,
            Some(Status::Waiting(Operation::Exit { waits: false }) | Status::Spinning(_)) => true,
            Some(_) => self.can_run(thread),
            None => false,
        }
    }

    /// What happens when no thread can run: a wait times out, the program exits, or it is deadlocked.
    fn last_resort(&mut self) -> Step<usize> {
        if self.threads().is_searching() && !self.tries_every_thread() {
            self.reverse_for_the_blocked();
        }
        let threads = self.threads();
        let waiting = |is_meant: &dyn Fn(Operation) -> bool| {
            threads
                .all
                .iter()
                .position(|thread| matches!(thread.status, Status::Waiting(operation) if is_meant(operation)))
        };
        let exits = waiting(&|operation| matches!(operation, Operation::Exit { waits: false }));
        let is_unreal = |(number, thread): (usize, &super::Thread)| match thread.status {
            Status::Spinning(first) => self.would_stop_spinning(number, first),
            status => matches!(status, Status::Halted),
        };
        let is_unreal = threads.all.iter().enumerate().any(is_unreal);
        if let Some(thread) =
            waiting(&Operation::is_timed).filter(|_| !matches!(threads.course.aim, Aim::Show(_)))
        {
            return Ok(thread);
        }
        match exits {
            _ if is_unreal && threads.is_searching() => Err(End::Excluded),
            Some(thread) if threads.is_searching() => Ok(thread),
            None if threads.is_searching() => {
                self.show_deadlock();
                Err(End::Excluded)
            }
            None if !is_unreal && waiting(&Operation::is_timed).is_none() => Err(self.deadlock()),
            _ => Err(self.leave_course()),
        }
    }

    /// The search puts an exit off, so as to see all that the others may do. They may never stop, so one path does not.
    fn also_exit_now(&mut self) {
        let threads = self.threads();
        let is_real = threads.execution.steps.iter().all(|step| !step.is_void);
        let is_rival = |thread: usize| match threads.all[thread].status {
            Status::Waiting(Operation::Exit { waits: false }) => thread != threads.running,
            Status::Waiting(operation) if operation.is_timed() => true,
            _ => self.can_run(thread),
        };
        if is_real && (0..threads.all.len()).any(is_rival) {
            let exit = Planned { choice: Choice::new(threads.running, false), mark: Mark::Free };
            let steps = threads.execution.steps.iter().map(Planned::of).chain([exit]).collect();
            self.branch_off(Course { steps, aim: Aim::Show(None), ..Course::default() });
        }
    }

    /// That can happen where steps share what the search does not look at, such as the clock.
    fn leave_course(&mut self) -> End {
        if let Aim::Show(Some(steps)) = self.threads().course.aim.clone() {
            self.branch_off(Course { steps, aim: Aim::Show(None), ..Course::default() });
            return End::Impossible;
        }
        let sentence = "the threads did not take the same steps in an equivalent order, as may happen when they read the clock";
        self.cut(CutReason::Unproved(Gap::Unconfirmed, sentence.into()))
    }

    pub(super) fn switch_to(&mut self, thread: usize) {
        let Some(next) = self.threads_mut().all[thread].context.take() else { return };
        let (state, next) = (&mut *self.state, Arc::unwrap_or_clone(next));
        let left = Context {
            frames: replace(&mut state.frames, next.frames),
            slots: replace(&mut state.slots, next.slots),
            stack: replace(&mut state.stack, next.stack),
            heap_end: replace(&mut state.heap_end, next.heap_end),
            jump_points: replace(&mut state.jump_points, next.jump_points),
        };
        let threads = self.threads_mut();
        (threads.own().context, threads.running) = (Some(Arc::new(left)), thread);
    }
}
