//! What a path prints. It is only checked while exploring, and kept when the path is rebuilt.

use everypath_ir::CallSite;
use everypath_term::Term;

use super::Builtin;
use crate::describe::{Access, signed};
use crate::machine::{Runner, Step};
use crate::value::Value;

const STANDARD_ERROR: u64 = 2;

impl Runner<'_, '_> {
    pub(super) fn write_output(&mut self, site: &CallSite) -> Step {
        let (pointer, length) =
            (self.argument(site, 1, self.pointer_width()), self.number(site, 2, "the length")?);
        let length = self.fix(&length, "the length of some output")?;
        let targets = self.resolve(&pointer, &length, Access::Read, &length.is_nonzero())?;
        let (length, descriptor) = (self.model().value(&length), self.argument(site, 0, 32));
        for skip in (0..length).step_by(8) {
            let bytes = (length - skip).min(8) as u32;
            let value = self.read_targets(&targets, skip, bytes)?;
            self.check_defined(&value, 8 * bytes, "the output", &Term::boolean(true))?;
            self.keep_output(&descriptor, &value, bytes);
        }
        Ok(())
    }

    pub(super) fn put_if(&mut self, site: &CallSite) -> Step {
        let (guard, byte) = (self.condition(site, 0)?, self.argument(site, 2, 8));
        self.check_defined(&byte, 8, "the output", &guard)?;
        if self.recording().is_some() && self.model().holds(&guard) {
            self.keep_output(&self.argument(site, 1, 32), &byte, 1);
        }
        Ok(())
    }

    fn keep_output(&mut self, descriptor: &Value, value: &Value, bytes: u32) {
        if self.recording().is_none() {
            return;
        }
        let [descriptor, bits] =
            [descriptor.bits(32), value.bits(8 * bytes)].map(|bits| self.model().value(&bits));
        if let Some(recording) = self.recording() {
            let stream =
                if descriptor == STANDARD_ERROR { &mut recording.stderr } else { &mut recording.stdout };
            stream.extend(&bits.to_le_bytes()[..bytes as usize]);
        }
    }

    pub(super) fn print_message(&mut self, builtin: Builtin, site: &CallSite) {
        let mut message = self.text(&self.argument(site, 0, self.pointer_width()));
        if let (Builtin::PrintValue, Some(argument)) = (builtin, site.arguments.get(1)) {
            let bits = self.get(argument.value).bits(argument.width.into());
            let example = if bits.is_constant() { "" } else { "symbolic, for example " };
            message += &format!(": {example}{}", signed(self.model(), &bits));
        }
        self.machine.events.messages.push(message);
    }
}
