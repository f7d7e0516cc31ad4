//! Functions that the machine provides when the program only declares them.

mod behaviour;
mod cbmc;
mod heap;
mod inputs;
mod jumps;
mod made;
mod managed;
mod math;
mod output;
mod panic;
mod processes;
mod rust_text;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use everypath_ir::{CallSite, HARNESS_ENTRY};
use everypath_outcome::{BugKind, InputSource};
use everypath_term::Term;

pub use self::behaviour::Transcript;
use self::cbmc::CbmcCall;
pub use self::jumps::JumpPoint;
use self::managed::ManagedCall;
use self::math::MathFunction;
pub use self::output::OutputBuffer;
pub use self::processes::Processes;
use crate::check::Facts;
use crate::describe::Access;
use crate::machine::{End, Runner, Step};
use crate::models::ModelCall;
use crate::threads::Call;
use crate::transfer::Overlap;
use crate::value::Value;

/// Longer names and messages are cut short.
const MAX_TEXT_BYTES: u64 = 1024;
const NO_RETURN: &str = "a function that ends the program, as `exit` does, in place of returning";

pub fn is_builtin(name: &str) -> bool {
    Builtin::named(name).is_some()
}

#[derive(Clone, Copy)]
pub enum Builtin {
    Malloc,
    Calloc,
    Realloc,
    Memalign,
    Free,
    ObjectSize,
    DefineFixedObject,
    Copy(Overlap),
    Fill,
    CheckAccess,
    CheckOverlap,
    LoadIf,
    StoreIf,
    MakeSymbolic,
    Int,
    Range,
    Choose,
    /// An input of this many bytes, or of a pointer's size.
    Nondet(InputSource, Option<u32>),
    Assume,
    Prefer,
    IsSymbolic,
    GetValue,
    Fix,
    SetJump,
    LongJump,
    Math(MathFunction),
    Cbmc(CbmcCall),
    Managed(ManagedCall),
    Write,
    PutIf,
    BufferOutput,
    BeginListing,
    ListFile,
    Warn,
    PrintValue,
    Exit,
    /// `_exit`, or death by a signal, after which no tool looks for leaks.
    ExitAtOnce,
    CheckLeaks,
    Assumption,
    GivenFile,
    SharedAllocate,
    SharedFree,
    Fork,
    Thread(Call),
    Model(ModelCall),
    ProcessNumber,
    Switch,
    EndProcess,
    SilentExit,
    Abort,
    Panic,
    InputCount,
    Made,
    /// `klee_assert`, called without the header that makes it a macro.
    Assert,
    AssertFail,
    ReportError,
    ReachError,
    Unsupported,
    OpenMerge,
    CloseMerge,
    KeepApart,
    FunctionResult,
    IsProving,
    HasConcreteInputs,
    CheckInvariant,
    AssumeInvariant,
    Observe,
    /// A hint that changes nothing when every path is explored, or a question whose answer is no.
    Nothing,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        if let Some(name) = name.strip_prefix("__everypath_libm_") {
            return MathFunction::named(name).map(Self::Math);
        }
        if let Some(name) = name.strip_prefix("__VERIFIER_nondet_") {
            return inputs::nondet_type(name).map(|(source, bytes)| Self::Nondet(source, bytes));
        }
        Some(match name {
            "malloc" => Self::Malloc,
            "calloc" => Self::Calloc,
            "realloc" => Self::Realloc,
            "memalign" => Self::Memalign,
            "free" => Self::Free,
            "malloc_usable_size" | "klee_get_obj_size" => Self::ObjectSize,
            "klee_define_fixed_object" => Self::DefineFixedObject,
            "memcpy" => Self::Copy(Overlap::Forbidden),
            "memmove" => Self::Copy(Overlap::Allowed),
            "memset" => Self::Fill,
            "klee_check_memory_access" => Self::CheckAccess,
            "__everypath_check_overlap" => Self::CheckOverlap,
            "__everypath_load_if" => Self::LoadIf,
            "__everypath_store_if" => Self::StoreIf,
            "klee_make_symbolic" | "__everypath_make_typed" => Self::MakeSymbolic,
            "klee_int" => Self::Int,
            "klee_range" => Self::Range,
            "klee_choose" => Self::Choose,
            "klee_assume" | "__VERIFIER_assume" | "__CPROVER_assume" => Self::Assume,
            "klee_prefer_cex" | "klee_posix_prefer_cex" => Self::Prefer,
            "klee_is_symbolic" => Self::IsSymbolic,
            "klee_get_valuef" | "klee_get_valued" | "klee_get_valuel" | "klee_get_valuell" => Self::GetValue,
            "klee_get_value_i32" | "klee_get_value_i64" => Self::GetValue,
            "__everypath_fix" => Self::Fix,
            "setjmp" | "_setjmp" | "__sigsetjmp" | "sigsetjmp" => Self::SetJump,
            "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => Self::LongJump,
            "__everypath_write" => Self::Write,
            "__everypath_buffer_output" => Self::BufferOutput,
            "__everypath_begin_listing" => Self::BeginListing,
            "__everypath_list_file" => Self::ListFile,
            "__everypath_put_if" => Self::PutIf,
            "klee_warning" | "klee_warning_once" => Self::Warn,
            "klee_print_expr" | "klee_print_range" => Self::PrintValue,
            "__everypath_exit" => Self::Exit,
            "__everypath_exit_at_once" => Self::ExitAtOnce,
            "__everypath_check_leaks" => Self::CheckLeaks,
            "__everypath_assumes" => Self::Assumption,
            "__everypath_given_file" => Self::GivenFile,
            "__everypath_shared_allocate" => Self::SharedAllocate,
            "__everypath_shared_free" => Self::SharedFree,
            "__everypath_fork" => Self::Fork,
            "__everypath_process_number" => Self::ProcessNumber,
            "__everypath_switch" => Self::Switch,
            "__everypath_end_process" => Self::EndProcess,
            "klee_silent_exit" => Self::SilentExit,
            "abort" | "klee_abort" => Self::Abort,
            "__everypath_panic" => Self::Panic,
            "__everypath_input_count" => Self::InputCount,
            "__everypath_made" => Self::Made,
            "__everypath_cover" => Self::Nothing,
            "__assert_fail" => Self::AssertFail,
            "klee_report_error" => Self::ReportError,
            "reach_error" | "__VERIFIER_error" => Self::ReachError,
            "__everypath_unsupported" => Self::Unsupported,
            "klee_assert" => Self::Assert,
            "klee_open_merge" => Self::OpenMerge,
            "klee_close_merge" => Self::CloseMerge,
            "__everypath_keep_apart" => Self::KeepApart,
            "__everypath_result" => Self::FunctionResult,
            "__everypath_note_empty" => Self::Nothing,
            "__everypath_has_concrete_inputs" => Self::HasConcreteInputs,
            "__everypath_is_proving" => Self::IsProving,
            "__everypath_check_invariant" => Self::CheckInvariant,
            "__everypath_assume_invariant" => Self::AssumeInvariant,
            "__everypath_observe" => Self::Observe,
            "__everypath_use_spec" | "__everypath_assume_spec" => Self::Nothing,
            "klee_is_replay" | "klee_set_forking" | "klee_mark_global" | "klee_stack_trace" => Self::Nothing,
            "__everypath_note_block" | "__everypath_note_free" => Self::Nothing,
            _ => {
                let of_models = ModelCall::named(name).map(Self::Model);
                return CbmcCall::named(name)
                    .map(Self::Cbmc)
                    .or(Call::named(name).map(Self::Thread))
                    .or(of_models)
                    .or(ManagedCall::named(name).map(Self::Managed));
            }
        })
    }
}

/// A builtin's result and its width.
type Returned = (Value, u32);

impl Runner<'_, '_> {
    pub fn call_builtin(&mut self, builtin: Builtin, name: &str, site: &CallSite) -> Step {
        let pointer_width = self.pointer_width();
        let pointer = |runner: &Self, index| runner.argument(site, index, pointer_width);
        let (value, width) = match builtin {
            Builtin::Malloc
            | Builtin::Calloc
            | Builtin::Realloc
            | Builtin::Memalign
            | Builtin::ObjectSize => (self.heap_call(builtin, site)?, pointer_width),
            Builtin::Copy(overlap) => {
                self.copy_bytes(&pointer(self, 0), &pointer(self, 1), &self.argument(site, 2, 64), overlap)?;
                (pointer(self, 0), pointer_width)
            }
            Builtin::Fill => {
                self.fill_bytes(&pointer(self, 0), &self.argument(site, 1, 8), &self.argument(site, 2, 64))?;
                (pointer(self, 0), pointer_width)
            }
            Builtin::LoadIf => {
                let guard = self.condition(site, 0)?;
                let byte =
                    if guard.is_zero() { Value::Int(0) } else { self.load(&pointer(self, 1), 1, &guard)? };
                (Value::select(8, &guard, &byte, &Value::Int(0)), 8)
            }
            Builtin::Int | Builtin::Range | Builtin::Choose | Builtin::Nondet(..) => {
                self.input_call(builtin, name, site)?
            }
            Builtin::IsSymbolic => {
                let is_symbolic = self.argument(site, 0, 64).is_symbolic();
                self.machine.has_told_symbolic |= is_symbolic;
                (Value::Int(is_symbolic.into()), 32)
            }
            Builtin::FunctionResult => {
                (Value::from_term(self.used(&self.argument(site, 0, 32), 32, "the function's result")?), 32)
            }
            Builtin::HasConcreteInputs => (Value::Int(self.image.setup.has_concrete_inputs.into()), 32),
            Builtin::InputCount => (Value::Int(self.state.inputs.len() as u64), pointer_width),
            Builtin::IsProving => (Value::Int(self.uses_invariants().into()), 32),
            Builtin::GetValue | Builtin::Fix => {
                let what = match builtin {
                    Builtin::Fix => self.text(&pointer(self, 1)),
                    _ => format!("the argument of {name}"),
                };
                let bits = self.number(site, 0, "the value")?;
                (Value::Int(self.fix_word(&bits, &what)?), 64)
            }
            Builtin::GivenFile => (self.given_file(site)?, pointer_width),
            Builtin::BeginListing => (Value::Int(self.begin_listing().into()), 32),
            Builtin::ListFile => (Value::Int(self.list_file(site)?), 64),
            Builtin::SharedAllocate => (self.allocate_shared(site)?, pointer_width),
            Builtin::Thread(call) => return self.thread_call(call, site),
            Builtin::Managed(call) => return self.managed_call(call, site),
            Builtin::Model(call) => return self.model_call(call, site),
            Builtin::ProcessNumber => (Value::Int(self.state.processes.running), 32),
            Builtin::Exit | Builtin::ExitAtOnce if !self.has_turn_to_exit() => return Ok(()),
            Builtin::OpenMerge | Builtin::CloseMerge if self.state.threads.is_some() => (Value::Int(0), 64),
            Builtin::Fork if self.state.threads.is_some() => {
                return Err(self.unsupported("`fork` after threads"));
            }
            Builtin::Fork => (self.fork_process(), 32),
            Builtin::Switch | Builtin::EndProcess => return self.switch_process(builtin, site),
            Builtin::SetJump => (self.set_jump(&pointer(self, 0))?, 32),
            Builtin::LongJump => (self.long_jump(&pointer(self, 0), site)?, 32),
            Builtin::Cbmc(call) => self.cbmc_call(call, site)?,
            Builtin::Math(function) => self.math_call(function, site)?,
            _ => {
                self.call_for_effect(builtin, site)?;
                (Value::Int(0), 64)
            }
        };
        self.finish_call(std::iter::once((value, width as u16)));
        Ok(())
    }

    fn call_for_effect(&mut self, builtin: Builtin, site: &CallSite) -> Step {
        let pointer_width = self.pointer_width();
        let pointer = |runner: &Self, index| runner.argument(site, index, pointer_width);
        match builtin {
            Builtin::Free => self.free(&pointer(self, 0)),
            Builtin::DefineFixedObject => self.define_fixed_object(site),
            Builtin::CheckAccess => {
                let length = self.number(site, 1, "the length")?;
                self.resolve(&pointer(self, 0), &length, Access::Read, &length.is_nonzero()).map(drop)
            }
            Builtin::CheckOverlap => {
                let [to, written, from, read] =
                    [0, 1, 2, 3].map(|index| self.argument(site, index, 64).bits(64));
                self.check_overlap([&to, &written], [&from, &read], &Term::boolean(true))
            }
            Builtin::StoreIf => match self.condition(site, 0)? {
                guard if guard.is_zero() => Ok(()),
                guard => self.store(&pointer(self, 1), 1, &self.argument(site, 2, 8), &guard),
            },
            Builtin::Made => {
                self.read_made_value(site);
                Ok(())
            }
            Builtin::MakeSymbolic => self.make_symbolic(site),
            Builtin::Assume => self.condition(site, 0).and_then(|condition| self.assume(condition)),
            Builtin::Assert => {
                let bad = self.condition(site, 0)?.inverted();
                self.check(&bad, BugKind::Assertion, |_| Facts::text("this assertion fails"))
            }
            Builtin::Prefer => {
                self.condition(site, 1).map(|preference| self.state.preferences.push(preference))
            }
            Builtin::OpenMerge | Builtin::CloseMerge => {
                self.change_region(matches!(builtin, Builtin::OpenMerge));
                Ok(())
            }
            Builtin::KeepApart => {
                let choice = pointer(self, 0).concrete().unwrap_or(u64::MAX);
                self.state.shape =
                    BuildHasherDefault::<DefaultHasher>::new().hash_one((self.state.shape, choice));
                Ok(())
            }
            Builtin::CheckInvariant | Builtin::AssumeInvariant => {
                let holds = self.condition(site, 0)?;
                let has_measure = self.argument(site, 1, 32) != Value::Int(0);
                let measure = Some(self.number(site, 2, "the measure")?).filter(|_| has_measure);
                match builtin {
                    Builtin::CheckInvariant => self.check_invariant(&holds, measure),
                    _ => self.assume_invariant(holds, measure),
                }
            }
            Builtin::Observe => {
                let length = self.number(site, 2, "the length")?;
                self.observe(self.text(&pointer(self, 0)), &pointer(self, 1), &length)
            }
            Builtin::Write => self.write_output(site),
            Builtin::BufferOutput => {
                self.buffer_output(site);
                Ok(())
            }
            Builtin::PutIf => self.put_if(site),
            Builtin::Warn | Builtin::PrintValue => {
                self.print_message(builtin, site);
                Ok(())
            }
            Builtin::Assumption => {
                let assumption = self.text(&pointer(self, 0));
                self.machine.events.assumptions.push(assumption);
                Ok(())
            }
            Builtin::SharedFree => self.free_shared(&pointer(self, 0)),
            Builtin::Exit | Builtin::ExitAtOnce => Err(self.exit(builtin, site)?),
            Builtin::CheckLeaks => self.check_leaks(),
            Builtin::SilentExit => Err(End::Excluded),
            Builtin::Abort => Err(self.stop(BugKind::Abort, "the program aborts".to_owned())),
            Builtin::Panic => self.panic(),
            Builtin::AssertFail => {
                Err(self.stop(BugKind::Assertion, format!("`{}` is false", self.text(&pointer(self, 0)))))
            }
            Builtin::ReportError => Err(self.stop(BugKind::Assertion, self.text(&pointer(self, 2)))),
            Builtin::ReachError => Err(self.stop(BugKind::Assertion, "the error is reached".to_owned())),
            Builtin::Unsupported => Err(self.unsupported(&self.text(&pointer(self, 0)))),
            _ => Ok(()),
        }
    }

    fn exit(&mut self, builtin: Builtin, site: &CallSite) -> Step<End> {
        let status = self.used(&self.argument(site, 0, 32), 32, "the exit status")?;
        if self.is_in_harness() {
            return Err(self.unsupported(NO_RETURN));
        }
        self.notice_exit();
        if let Builtin::Exit = builtin {
            self.check_leaks()?;
        }
        self.honour_preferences();
        let code = self.model().value(&status) as u8;
        if let Some(recording) = self.recording() {
            recording.status = Some(status);
        }
        Ok(End::Exited(code))
    }

    /// Returns the data of the file with this number, or null past the last, and stores its path, mode and size.
    fn given_file(&mut self, site: &CallSite) -> Step<Value> {
        let index = self.argument(site, 0, 32).concrete().map_or(usize::MAX, |index| index as usize);
        let Some([path, data]) = self.image.files.get(index) else { return Ok(Value::Int(0)) };
        let (file, word_bytes) = (&self.image.setup.files[index], self.image.layout.pointer_bytes());
        let (mode, size) = (Value::Int(file.mode.into()), Value::Int(file.data.len() as u64));
        for (argument, value, bytes) in [(1, path, word_bytes), (2, &mode, 4), (3, &size, word_bytes)] {
            self.store(&self.argument(site, argument, 8 * word_bytes), bytes, value, &Term::boolean(true))?;
        }
        Ok(data.clone())
    }

    /// With the check off, the user has said that such a way out is no bug, so the path is of no interest.
    fn stop(&mut self, kind: BugKind, message: String) -> End {
        match self.is_checked(kind) {
            true => self.fail(kind, |_| Facts::text(message.clone())),
            false if self.is_in_harness() => self.unsupported(NO_RETURN),
            false => End::Excluded,
        }
    }

    fn is_in_harness(&self) -> bool {
        let entry = self.state.frames.get(1).map(|frame| self.image.program.function(frame.function));
        entry.is_some_and(|entry| entry.name == HARNESS_ENTRY)
    }

    /// An argument at the given width. Without a prototype, the call may have used another, or left it out.
    pub(crate) fn argument(&self, site: &CallSite, index: usize, width: u32) -> Value {
        let argument = site.arguments.get(index);
        argument
            .map_or(Value::Unset, |argument| self.get(argument.value).resize(argument.width.into(), width))
    }

    /// An argument that must be set, extended with zeros to 64 bits.
    pub(crate) fn number(&mut self, site: &CallSite, index: usize, usage: &'static str) -> Step<Term> {
        self.used(&self.argument(site, index, 64), 64, usage)
    }

    pub(crate) fn condition(&mut self, site: &CallSite, index: usize) -> Step<Term> {
        let width = site.arguments.get(index).map_or(32, |argument| argument.width.into());
        let value = self.argument(site, index, width);
        if let Value::Int(bits) = value {
            return Ok(Term::boolean(bits != 0));
        }
        let zero = Value::from_term(Term::constant(width, 0));
        let is_nonzero =
            crate::arithmetic::compare(everypath_arith::CompareOp::NotEqual, width, &value, &zero);
        self.used(&is_nonzero, 1, "this condition")
    }

    /// A name or a message. It has no effect on the path, so a bad pointer just gives less text.
    pub(crate) fn text(&self, pointer: &Value) -> String {
        let byte_at = |index| {
            let (id, offset) = self.surely_within(&self.advanced(pointer.clone(), index), 1, Access::Read)?;
            self.state.memory.object(id).contents.read(offset, 1).ok()?.concrete().filter(|&byte| byte != 0)
        };
        let bytes: Vec<u8> = (0..MAX_TEXT_BYTES).map_while(byte_at).map(|byte| byte as u8).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
