//! Keeps a path's output and files as terms, so that two programs can be compared.

use everypath_ir::CallSite;
use everypath_outcome::{Behaviour, Ending, FileHistory, FileState, OutputByte, Record};
use everypath_solver::PathCondition;
use everypath_term::{Model, Term};

use super::output::{BUFFER_BYTES, Buffering, STANDARD_ERROR};
use crate::describe::Access;
use crate::image::Image;
use crate::machine::{Machine, Mode, Recording, Runner, Step};
use crate::state::State;
use crate::value::{Value, word};

const MOST_OUTPUT_BYTES: usize = 4 << 20;
const MOST_FILE_BYTES: u64 = 16 << 20;

const VAGUE_BUFFER: &str = "comparing output that waits in the buffer of `stdout` at `write`, `fork` or `_exit`, \
    when the input decides how much of it does";

/// The behaviour of a path that has not ended yet.
#[derive(Default)]
pub struct Transcript {
    behaviour: Behaviour,
    /// Whether any process has had a vague buffer.
    was_vague: bool,
    /// In the listing that is under way.
    file_bytes: u64,
}

/// The symbolic twin of what waits in the buffer of `stdout`.
#[derive(Clone, Default)]
pub(super) struct WaitingOutput {
    bytes: Vec<OutputByte>,
    has_guards: bool,
    /// For some inputs, a native process has already written a part of it.
    is_vague: bool,
}

impl<'a> Machine<'a> {
    /// A machine and a fresh path that follow `model`, and keep the behaviour of all inputs that go the same way.
    pub fn transcribing(image: &'a Image<'a>, model: Model) -> (Self, State) {
        let record =
            Record { model, ending: Ending::Exited(0), instructions: 0, faults: 0, schedule: Vec::new() };
        let mut machine = Self::following(image, &record, false);
        if let Mode::Following(recording) = &mut machine.mode {
            recording.transcript = Some(Box::default());
        }
        (machine, image.start(record.model))
    }
}

impl Recording {
    /// Takes the behaviour of a transcribed path, which has exited in `state`.
    pub fn take_behaviour(&mut self, state: &State) -> Behaviour {
        let mut transcript = self.transcript.take().unwrap_or_default();
        if state.output_buffer.waiting.is_vague || transcript.was_vague && state.processes.has_forked() {
            transcript.doubt(Term::boolean(true), VAGUE_BUFFER);
        }
        transcript.behaviour
    }
}

impl State {
    pub fn path_condition(&self) -> &PathCondition {
        &self.path
    }
}

impl Transcript {
    fn doubt(&mut self, condition: Term, construct: &'static str) {
        let doubts = &mut self.behaviour.doubts;
        match doubts.iter_mut().find(|(_, known)| *known == construct) {
            Some((earlier, _)) => *earlier = earlier.or(&condition),
            None => doubts.push((condition, construct)),
        }
    }
}

impl WaitingOutput {
    fn write(&mut self, byte: OutputByte, mode: Buffering, transcript: &mut Transcript) {
        if transcript.behaviour.output.len() + self.bytes.len() >= MOST_OUTPUT_BYTES {
            return transcript.doubt(Term::boolean(true), "comparing more than 4 MiB of output");
        }
        if mode == Buffering::None {
            if self.is_vague {
                transcript.doubt(byte.guard.clone(), VAGUE_BUFFER);
            }
            return transcript.behaviour.output.push(byte);
        }
        if self.bytes.len() >= BUFFER_BYTES {
            if self.has_guards || self.is_vague || !byte.guard.is_constant() {
                self.is_vague = true;
            } else {
                self.flush(transcript);
            }
        }
        let ends_line = match mode {
            Buffering::Lines => byte.guard.and(&byte.value.equals(&Term::constant(8, b'\n'.into()))),
            _ => Term::boolean(false),
        };
        self.has_guards |= !byte.guard.is_constant();
        self.is_vague |= !ends_line.is_constant();
        transcript.was_vague |= self.is_vague;
        self.bytes.push(byte);
        if ends_line.as_u64() == Some(1) {
            self.flush(transcript);
        }
    }

    pub fn flush(&mut self, transcript: &mut Transcript) {
        transcript.behaviour.output.append(&mut self.bytes);
        (self.has_guards, self.is_vague) = (false, false);
    }
}

impl Runner<'_, '_> {
    fn transcript(&mut self) -> Option<&mut Transcript> {
        self.recording()?.transcript.as_deref_mut()
    }

    pub(super) fn transcribe_output(&mut self, descriptor: &Value, value: &Value, bytes: u32, guard: &Term) {
        let Mode::Following(recording) = &mut self.machine.mode else { return };
        let Some(transcript) = &mut recording.transcript else {
            return;
        };
        let position = self.state.position(self.image.program);
        let is_error = descriptor.bits(32).equals(&Term::constant(32, STANDARD_ERROR));
        if !is_error.is_zero() {
            transcript.behaviour.complaint.get_or_insert(position);
        }
        let (guard, bits) = (guard.and(&is_error.inverted()), value.bits(8 * bytes));
        if guard.is_zero() {
            return;
        }
        let buffer = &mut self.state.output_buffer;
        for index in 0..bytes {
            let byte = OutputByte { guard: guard.clone(), value: bits.extract(8 * index, 8), position };
            buffer.waiting.write(byte, buffer.mode, transcript);
        }
    }

    /// Says whether the files are wanted. The first listing is of the start, and the last of the exit.
    pub(super) fn begin_listing(&mut self) -> bool {
        let Some(transcript) = self.transcript() else { return false };
        transcript.file_bytes = 0;
        if let Some(files) = &mut transcript.behaviour.files {
            files.at_start = std::mem::take(&mut files.at_exit);
        }
        true
    }

    /// Returns the number by which the entries of a folder name it. Nothing here is checked, since it is no act of
    /// the program.
    pub(super) fn list_file(&mut self, site: &CallSite) -> Step<u64> {
        let concrete = |runner: &Self, index| {
            let value = runner.argument(site, index, 64).concrete();
            value.ok_or_else(|| runner.unsupported("comparing a file whose size depends on the input"))
        };
        let (folder, longest) = (concrete(self, 0)?, concrete(self, 2)?);
        let (stored, size) = (concrete(self, 5)?, concrete(self, 6)?);
        let (name, contents) = [1, 4].map(|index| self.argument(site, index, self.pointer_width())).into();
        let mode = self.argument(site, 3, 32).bits(32);
        let Some(transcript) = self.transcript() else { return Ok(0) };
        transcript.file_bytes += stored;
        if transcript.file_bytes > MOST_FILE_BYTES {
            return Err(self.unsupported("comparing files that hold more than 16 MiB in all"));
        }
        let name = self.words_at(&name, longest, 1)?;
        let words = self.words_at(&contents, stored, 8)?;
        let Some(transcript) = self.transcript() else { return Ok(0) };
        let listing = &mut transcript.behaviour.files.get_or_insert_with(FileHistory::default).at_exit;
        let above = (folder as usize).checked_sub(1).and_then(|index| listing.get(index));
        let path = above.into_iter().flat_map(|above| above.path.clone()).chain([name]).collect();
        listing.push(FileState { path, mode, size, words });
        Ok(listing.len() as u64)
    }

    fn words_at(&mut self, pointer: &Value, length: u64, word_bytes: u32) -> Step<Vec<Term>> {
        if length == 0 {
            return Ok(Vec::new());
        }
        let targets = self.resolve(pointer, &word(length), Access::Read, &Term::boolean(true))?;
        let mut words = Vec::new();
        for skip in (0..length).step_by(word_bytes as usize) {
            let bytes = (length - skip).min(word_bytes.into()) as u32;
            let value = self.read_targets(&targets, skip, bytes)?;
            let undefined = match &value {
                Value::Unset => vec![Term::boolean(true)],
                Value::Rich(parts) => parts.unset.iter().chain(&parts.poison).map(Term::is_nonzero).collect(),
                _ => Vec::new(),
            };
            if let Some(transcript) = self.transcript() {
                for condition in undefined {
                    transcript.doubt(condition, "comparing a file with bytes that were never set");
                }
            }
            words.push(value.bits(8 * bytes).resize(8 * word_bytes));
        }
        Ok(words)
    }
}
