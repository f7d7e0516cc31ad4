//! `setjmp` and `longjmp`.

use std::sync::Arc;

use everypath_ir::{CallSite, CodeIndex};
use everypath_outcome::BugKind;
use everypath_term::Term;

use crate::check::Facts;
use crate::machine::{Runner, Step};
use crate::state::Frame;
use crate::value::Value;

/// A call of `setjmp` whose function has not returned. The program's buffer holds only its name.
pub struct JumpPoint {
    depth: usize,
    entered_at: u64,
    call: CodeIndex,
    objects: u32,
    /// Temporaries that the code after the call needs may be reused on the way to `longjmp`.
    slots: Vec<Value>,
}

impl JumpPoint {
    fn name(&self) -> [u64; 3] {
        [self.depth as u64, self.entered_at, self.call.into()]
    }

    fn is_live(&self, frames: &[Frame]) -> bool {
        frames.get(self.depth).is_some_and(|frame| frame.entered_at == self.entered_at)
    }
}

impl Runner<'_, '_> {
    pub(super) fn set_jump(&mut self, buffer: &Value) -> Step<Value> {
        let frame = self.state.frame();
        let point = JumpPoint {
            depth: self.state.frames.len() - 1,
            entered_at: frame.entered_at,
            call: frame.next,
            objects: self.state.stack.objects(),
            slots: self.state.slots[frame.first_slot as usize..].to_vec(),
        };
        self.store_words(buffer, &point.name().map(Value::Int), 8)?;
        let state = &mut *self.state;
        state.jump_points.retain(|older| older.is_live(&state.frames) && older.name() != point.name());
        state.jump_points.push(Arc::new(point));
        Ok(Value::Int(0))
    }

    /// Moves the path back to its call of `setjmp`, and gives that call's new result.
    pub(super) fn long_jump(&mut self, buffer: &Value, site: &CallSite) -> Step<Value> {
        let mut name = [0; 3];
        for (skip, part) in (0..).step_by(8).zip(&mut name) {
            let stored = self.load(&self.advanced(buffer.clone(), skip), 8, &Term::boolean(true))?;
            let stored = self.used(&stored, 64, "the place to jump to")?;
            self.decide(&stored.equals(&self.model().evaluate(&stored)))?;
            *part = self.model().value(&stored);
        }
        let status = self.number(site, 1, "the result of `setjmp`")?.resize(32);
        let is_named = |point: &&Arc<JumpPoint>| point.name() == name && point.is_live(&self.state.frames);
        let Some(point) = self.state.jump_points.iter().find(is_named).cloned() else {
            let message = "`longjmp` to a function that has returned, or that never called `setjmp`";
            return Err(self.fail(BugKind::BadCall, |_| Facts::text(message)));
        };
        self.note_end_of_locals(point.objects)?;
        while self.state.frames.len() > point.depth + 1 {
            self.pop_frame();
        }
        let now = self.state.instructions;
        self.state.watches.iter_mut().for_each(|watches| watches.unwind_to(point.depth + 1, now));
        self.state.stack.unwind(point.objects, &mut self.state.memory);
        let frame = self.state.frame_mut();
        frame.next = point.call;
        let (first_slot, variables) =
            (frame.first_slot as usize, &self.image.body(frame.function).slot_variables);
        for (index, saved) in point.slots.iter().enumerate() {
            if variables.get(index).is_none_or(Option::is_none) {
                self.state.slots[first_slot + index] = saved.clone();
            }
        }
        Ok(Value::from_term(Term::ite(&status.is_nonzero(), &status, &Term::constant(32, 1))))
    }
}
