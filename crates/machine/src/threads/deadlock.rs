//! Says who waits for what, when no thread can run.

use everypath_ir::{Position, Shape};
use everypath_outcome::{Action, BugKind};

use super::execution::{Effect, Touch};
use super::{Operation, Status};
use crate::check::Facts;
use crate::describe::{name_of, variable_of};
use crate::machine::{End, Runner};
use crate::state::{Frame, user_position};

/// The size of the runtime's record of a thread, whose first word is what `join` waits on.
pub(super) const RECORD_BYTES: u64 = 16;

struct Wait {
    thread: usize,
    position: Position,
    what: String,
    /// The thread that could end the wait, and where it took the lock.
    holder: Option<(usize, Option<Position>)>,
}

impl Runner<'_, '_> {
    /// The bug lies at a thread of the cycle. Without one, it lies at a thread that waits for no other.
    pub(super) fn deadlock(&mut self) -> End {
        let waits: Vec<_> = (0..self.threads().all.len()).filter_map(|thread| self.wait_of(thread)).collect();
        let next = |wait: &&Wait| {
            waits.iter().find(|other| Some(other.thread) == wait.holder.map(|holder| holder.0))
        };
        let is_in_cycle = |wait: &Wait| {
            std::iter::successors(next(&wait), next)
                .take(waits.len())
                .any(|other| other.thread == wait.thread)
        };
        let rank = |wait: &&Wait| {
            (!is_in_cycle(wait), next(wait).is_some(), wait.position.line == 0, wait.position, wait.thread)
        };
        let mut ranked: Vec<_> = waits.iter().collect();
        ranked.sort_by_key(rank);
        self.switch_to(ranked[0].thread);
        let sentences: Vec<_> =
            ranked.iter().map(|wait| format!("thread {} {}", wait.thread, wait.what)).collect();
        let mut notes: Vec<_> =
            ranked.iter().map(|wait| (wait.position, format!("thread {} waits here", wait.thread))).collect();
        notes.extend(ranked.iter().filter_map(|wait| {
            let (holder, taken) = wait.holder?;
            let Status::Waiting(Operation::Change { spot, .. }) = self.threads().all[wait.thread].status
            else {
                return None;
            };
            Some((taken?, format!("thread {holder} took {} here", self.name_of_address(spot.address))))
        }));
        let program = self.image.program;
        let stack = |wait: &&Wait| {
            (
                wait.thread as u8,
                self.frames_of(wait.thread)[1..].iter().rev().map(|frame| frame.describe(program)).collect(),
            )
        };
        let stacks: Vec<_> = ranked.iter().map(stack).collect();
        self.fail(BugKind::Deadlock, |_| {
            Facts::text(sentences.join("; ")).notes(notes.clone()).with_threads(stacks.clone())
        })
    }

    fn frames_of(&self, thread: usize) -> &[Frame] {
        self.threads().all[thread].context.as_ref().map_or(&self.state.frames, |context| &context.frames)
    }

    fn wait_of(&self, thread: usize) -> Option<Wait> {
        let (what, holder) = match self.threads().all[thread].status {
            Status::Waiting(Operation::Change { action: Action::Join, spot, .. }) => {
                let other = (spot.offset / RECORD_BYTES) as usize;
                (format!("waits for thread {other} to end"), Some((other, None)))
            }
            Status::Waiting(
                operation @ Operation::Change {
                    action: Action::Lock | Action::ReadLock | Action::OnceWait,
                    spot,
                    ..
                },
            ) => {
                let (holder, taken) = self.holder_of(operation.touch()?);
                let name = self.name_of_address(spot.address);
                let held = if holder == thread {
                    "it holds itself".into()
                } else {
                    format!("thread {holder} holds")
                };
                (format!("waits for {name}, which {held}"), Some((holder, taken)))
            }
            Status::Waiting(Operation::Change { spot, .. }) => {
                (format!("waits on {}", self.name_of_address(spot.address)), None)
            }
            Status::Waiting(Operation::WakeUp { address, .. }) => {
                (format!("waits for a signal on {}", self.name_of_address(address)), None)
            }
            Status::Spinning(_) => ("loops until a change that no thread will make".into(), None),
            _ => return None,
        };
        Some(Wait {
            thread,
            position: user_position(self.image.program, self.frames_of(thread)),
            what,
            holder,
        })
    }

    /// The latest to take the lock that has not given it back. With none, it was taken before there were threads.
    fn holder_of(&self, touch: Touch) -> (usize, Option<Position>) {
        let (execution, mut given_back) = (&self.threads().execution, Vec::new());
        for step in execution
            .uses(touch)
            .filter(|used| used.touch.effect != Effect::Reads)
            .map(|used| execution.step(used.step))
        {
            let thread = step.choice.thread();
            if step.action == Action::Unlock {
                given_back.push(thread);
            } else if let Some(index) = given_back.iter().position(|&other| other == thread) {
                given_back.swap_remove(index);
            } else {
                return (thread, Some(step.position));
            }
        }
        (0, None)
    }

    /// Such as `locks[2]` or `queue.mutex`. It stops at the types of the C library and of Rust's.
    pub(super) fn name_of_address(&self, address: u64) -> String {
        let program = self.image.program;
        let Some((_, object)) = self.state.memory.live_objects().find(|(_, object)| object.spans(address))
        else {
            return "memory that is gone".into();
        };
        let mut offset = address - object.base;
        let Some(variable) = variable_of(program, object) else {
            return format!(
                "{}{}",
                name_of(program, object),
                if offset > 0 { format!(" at offset {offset}") } else { String::new() }
            );
        };
        let (mut name, mut of) = (variable.name.clone(), variable.type_id);
        let is_opaque = |name: &str| {
            ["pthread_", "sem_t", "mtx_t", "cnd_t", "once_flag", "Atomic", "Mutex<", "RwLock<", "Condvar"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        let size_of = |id: everypath_ir::TypeId| program.types[id.0 as usize].size;
        for _ in 0..8 {
            let Some(described) = of.take().map(|id| &program.types[id.0 as usize]) else { break };
            match &described.shape {
                &Shape::Array { element, .. } if size_of(element) > 0 => {
                    name += &format!("[{}]", offset / size_of(element));
                    (of, offset) = (Some(element), offset % size_of(element));
                }
                Shape::Structure { fields } if !is_opaque(&described.name) => {
                    let holds = |start: u64, size: u64| (start..start + size).contains(&offset);
                    if let Some(field) =
                        fields.iter().find(|field| holds(field.bit_offset / 8, size_of(field.type_id)))
                    {
                        name += &format!("{}{}", if field.name.is_empty() { "" } else { "." }, field.name);
                        (of, offset) = (Some(field.type_id), offset - field.bit_offset / 8);
                    }
                }
                _ => {}
            }
        }
        format!("`{name}`")
    }
}
