//! What a path prints. It is only checked while exploring, and kept when the path is rebuilt.

use everypath_arith::BinaryOp;
use everypath_ir::CallSite;
use everypath_outcome::{CutReason, Ending};
use everypath_term::Term;

use super::Builtin;
use super::behaviour::WaitingOutput;
use crate::access::Target;
use crate::arithmetic;
use crate::describe::{Access, signed};
use crate::machine::{Mode, Runner, Step};
use crate::value::{Value, word};

pub(super) const STANDARD_ERROR: u64 = 2;
const MAX_SYMBOLIC_LENGTH: u64 = 1 << 16;

/// The size of glibc's buffer for a pipe.
pub(super) const BUFFER_BYTES: usize = 4096;

/// What a native process would have in the buffer of `stdout`. It is kept here and not in the runtime, where output
/// of symbolic length would make a buffer costly. It stays empty while exploring.
#[derive(Clone, Default)]
pub struct OutputBuffer {
    bytes: Vec<u8>,
    pub(super) mode: Buffering,
    pub(super) waiting: WaitingOutput,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Buffering {
    #[default]
    None,
    Lines,
    Full,
}

impl OutputBuffer {
    fn write(&mut self, bytes: &[u8], stream: &mut Vec<u8>) {
        if self.mode == Buffering::None {
            return stream.extend(bytes);
        }
        for &byte in bytes {
            if self.bytes.len() == BUFFER_BYTES {
                stream.append(&mut self.bytes);
            }
            self.bytes.push(byte);
            if byte == b'\n' && self.mode == Buffering::Lines {
                stream.append(&mut self.bytes);
            }
        }
    }
}

impl Runner<'_, '_> {
    /// Sets how later output is buffered, after a flush if the second argument asks for one.
    pub(super) fn buffer_output(&mut self, site: &CallSite) {
        let [mode, flushes] = [0, 1].map(|index| self.argument(site, index, 32).concrete());
        let Mode::Following(recording) = &mut self.machine.mode else { return };
        // A replay that expects a crash turns buffering off, so as to see all output up to it.
        if matches!(recording.original, Some((_, Ending::Exited(_)))) {
            let buffer = &mut self.state.output_buffer;
            if flushes == Some(1) {
                recording.stdout.append(&mut buffer.bytes);
                recording.transcript.iter_mut().for_each(|transcript| buffer.waiting.flush(transcript));
            }
            buffer.mode = match mode {
                Some(1) => Buffering::Lines,
                Some(2) => Buffering::Full,
                _ => Buffering::None,
            };
        }
    }

    pub(super) fn write_output(&mut self, site: &CallSite) -> Step {
        let (pointer, length) =
            (self.argument(site, 1, self.pointer_width()), self.number(site, 2, "the length")?);
        let targets = self.resolve(&pointer, &length, Access::Read, &length.is_nonzero())?;
        let descriptor = self.argument(site, 0, 32);
        if let Some(length) = length.as_u64() {
            self.machine.bulk_work += length;
            for skip in (0..length).step_by(8) {
                let bytes = (length - skip).min(8) as u32;
                let value = self.read_targets(&targets, skip, bytes)?;
                self.check_defined(&value, 8 * bytes, "the output", &Term::boolean(true))?;
                self.keep_output(&descriptor, &value, bytes, || Term::boolean(true));
            }
            return Ok(());
        }
        let room = |target: &Target| self.end_of(target, &length) - target.span.first;
        let mut longest =
            targets.iter().map(room).max().unwrap_or(0).min(self.state.known.range_of(&length).1);
        if longest > MAX_SYMBOLIC_LENGTH {
            longest = MAX_SYMBOLIC_LENGTH;
            let reason = CutReason::Unsupported("output whose symbolic length is over 64 KiB".to_owned());
            self.restrict(length.at_most(&word(longest)), reason)?;
        }
        let mut any_unset = Value::Int(0);
        for skip in 0..longest {
            let byte = self.read_targets(&targets, skip, 1)?;
            if !byte.is_plain() {
                let guarded = Value::select(8, &word(skip).below(&length), &byte, &Value::Int(0));
                any_unset = arithmetic::binary(BinaryOp::Xor, 8, &any_unset, &guarded);
            }
            self.keep_output(&descriptor, &byte, 1, || word(skip).below(&length));
        }
        self.check_defined(&any_unset, 8, "the output", &Term::boolean(true))
    }

    pub(super) fn put_if(&mut self, site: &CallSite) -> Step {
        let (guard, byte) = (self.condition(site, 0)?, self.argument(site, 2, 8));
        self.check_defined(&byte, 8, "the output", &guard)?;
        self.keep_output(&self.argument(site, 1, 32), &byte, 1, || guard);
        Ok(())
    }

    fn keep_output(&mut self, descriptor: &Value, value: &Value, bytes: u32, guard: impl FnOnce() -> Term) {
        if self.recording().is_none() {
            return;
        }
        let guard = guard();
        self.transcribe_output(descriptor, value, bytes, &guard);
        if !self.model().holds(&guard) {
            return;
        }
        let [descriptor, bits] =
            [descriptor.bits(32), value.bits(8 * bytes)].map(|bits| self.model().value(&bits));
        let (Mode::Following(recording), bytes) =
            (&mut self.machine.mode, &bits.to_le_bytes()[..bytes as usize])
        else {
            return;
        };
        match descriptor {
            STANDARD_ERROR => recording.stderr.extend(bytes),
            _ => self.state.output_buffer.write(bytes, &mut recording.stdout),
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
