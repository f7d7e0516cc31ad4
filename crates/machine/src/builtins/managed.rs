//! What a language with a collector and exceptions needs: objects that are never freed, unwinding and stack traces.

use everypath_ir::{CallSite, FunctionId, Op, Origin};
use everypath_outcome::{BugKind, StackFrame};
use everypath_term::Term;

use super::heap::MALLOC_ALIGNMENT;
use crate::check::Facts;
use crate::machine::{Machine, Mode, Recording, Runner, Step};
use crate::memory::{Contents, Kind};
use crate::state::{Frame, State};
use crate::value::Value;

const MOST_INSTRUCTIONS_ASIDE: u64 = 20_000_000;
const LONGEST_MESSAGE: usize = 600;
/// A trace is a count of all frames, and then a word for each of the innermost. `java_lang_Throwable` makes room for them.
const MOST_FRAMES_IN_A_TRACE: usize = 63;

#[derive(Clone, Copy)]
pub enum ManagedCall {
    New,
    Unwind,
    TraceStack,
    Uncaught,
    Aside,
}

impl ManagedCall {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("__everypath_")? {
            "new" => Self::New,
            "unwind" => Self::Unwind,
            "trace_stack" => Self::TraceStack,
            "uncaught" => Self::Uncaught,
            "aside" => Self::Aside,
            _ => return None,
        })
    }
}

impl Runner<'_, '_> {
    pub(super) fn managed_call(&mut self, call: ManagedCall, site: &CallSite) -> Step {
        let mut result = (Value::Int(0), 32);
        match call {
            ManagedCall::New => result = (self.new_object(site)?, 64),
            ManagedCall::Unwind => return self.unwind_to_handler(),
            ManagedCall::TraceStack => self.trace_stack(site)?,
            ManagedCall::Uncaught if self.machine.is_aside => {}
            ManagedCall::Uncaught => return self.report_uncaught(site),
            ManagedCall::Aside => self.print_aside(),
        }
        self.finish_call(std::iter::once(result));
        Ok(())
    }

    /// Takes a size, and the first 32 bits. The rest is zero.
    fn new_object(&mut self, site: &CallSite) -> Step<Value> {
        let size = self.number(site, 0, "the size")?;
        let id = self.place_object(&size, MALLOC_ALIGNMENT, Kind::Managed)?;
        let header = self.argument(site, 1, 32);
        let object = self.state.memory.object_mut(id);
        object.contents = Contents::ZERO;
        object.contents.write(0, 4, &header);
        Ok(Value::pointer(id, object.base))
    }

    fn unwind_to_handler(&mut self) -> Step {
        let handler = |frame: &Frame| {
            let body = self.image.body(frame.function);
            let Op::Call { site } = body.code[frame.next as usize] else { return None };
            body.calls[site as usize].unwind.filter(|_| body.unwinds)
        };
        let found = self
            .state
            .frames
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, frame)| Some((depth, handler(frame)?)));
        let Some((depth, target)) = found else {
            return Err(self.unsupported("an exception that no code can catch"));
        };
        while self.state.frames.len() > depth + 1 {
            self.pop_frame();
        }
        self.state.frame_mut().next = target;
        Ok(())
    }

    /// Takes an exception that is being made, and room for its trace. Its constructors are left out, and so is the runtime.
    fn trace_stack(&mut self, site: &CallSite) -> Step {
        let (thrown, program) = (self.argument(site, 0, 64), self.image.program);
        let name = |frame: &Frame| &program.function(frame.function).name;
        let is_making_it = |frame: &&Frame| {
            (name(frame).ends_with(".<init>") || name(frame).ends_with(".fillInStackTrace"))
                && self.state.slots.get(frame.first_slot as usize) == Some(&thrown)
        };
        let is_shown = |frame: &&Frame| {
            program.function(frame.function).origin == Origin::User
                || !["everypath.", "$$Lambda$", "__everypath", "EverypathHarness"]
                    .iter()
                    .any(|hidden| name(frame).contains(hidden))
        };
        let shown = self.state.frames.iter().rev().filter(is_shown).skip_while(is_making_it);
        let words = shown
            .clone()
            .take(MOST_FRAMES_IN_A_TRACE)
            .map(|frame| u64::from(frame.function.0) << 32 | u64::from(frame.next));
        let words: Vec<_> = [shown.count() as u64].into_iter().chain(words).map(Value::Int).collect();
        self.store_words(&self.argument(site, 1, 64), &words, 8)
    }

    /// Takes whether it is a failed assertion, and its trace. The code after the call prints the message.
    fn report_uncaught(&mut self, site: &CallSite) -> Step {
        let is_assertion = self.condition(site, 0)?;
        let kind = if self.decide(&is_assertion)? { BugKind::Assertion } else { BugKind::Exception };
        if !self.is_checked(kind) {
            return Err(self.stop(kind, String::new()));
        }
        let (trace, program, mut words) = (self.argument(site, 1, 64), self.image.program, Vec::new());
        for index in 0..=MOST_FRAMES_IN_A_TRACE as u64 {
            let word = self.load(&self.advanced(trace.clone(), 8 * index), 8, &Term::boolean(true))?;
            words.push(self.model().value(&word.bits(64)));
        }
        let frame = |&word: &u64| {
            let function = FunctionId((word >> 32) as u32);
            let position = *program
                .functions
                .get(function.0 as usize)?
                .body
                .as_ref()?
                .positions
                .get(word as u32 as usize)?;
            Some(StackFrame { function, position })
        };
        let (depth, stack): (_, Vec<_>) =
            (words[0] as usize, words[1..].iter().take(words[0] as usize).filter_map(frame).collect());
        let own = stack.iter().find(|frame| program.function(frame.function).origin == Origin::User);
        let position = own.map_or_else(|| self.state.position(program), |frame| frame.position);

        // A merged path's bug is found again by a plain run.
        let printed =
            if self.state.merging.is_none() { self.run_aside(self.state.clone()).stderr } else { Vec::new() };
        let lines: Vec<_> = String::from_utf8_lossy(&printed).lines().map(str::to_owned).collect();
        let message: String = lines.join("; ").chars().take(LONGEST_MESSAGE).collect();
        let message = if message.is_empty() { "an exception is not caught".into() } else { message };
        Err(self.fail(kind, |_| Facts::text(message.clone()).at(position).with_stack(stack.clone(), depth)))
    }

    /// The call returns 0. Where output is kept, it first returns 1 in a copy of the path, of which only the output counts.
    /// So printing a symbolic value forks nothing.
    fn print_aside(&mut self) {
        if self.machine.is_aside || self.recording().is_none() {
            return;
        }
        let mut copy = self.state.clone();
        Runner {
            image: self.image,
            machine: self.machine,
            state: &mut copy,
            faults_before: 0,
            tainted: false,
        }
        .finish_call(std::iter::once((Value::Int(1), 32)));
        let printed = self.run_aside(copy);
        if let Some(recording) = self.recording() {
            recording.stdout.extend(printed.stdout);
            recording.stderr.extend(printed.stderr);
        }
    }

    /// Follows the model of a copy of the path to its end.
    pub(super) fn run_aside(&self, mut state: State) -> Recording {
        let mut machine = Machine::new(self.image, Mode::Following(Box::default()));
        (machine.is_aside, state.threads) = (true, None);
        let last = state.instructions + MOST_INSTRUCTIONS_ASIDE;
        while state.instructions < last && machine.run(&mut state, last).is_none() {}
        machine.into_recording()
    }
}
