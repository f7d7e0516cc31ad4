//! Calls, returns and variadic arguments.

use everypath_ir::{Argument, CallSite, Function, FunctionId, Op, Operand, VariadicAbi};
use everypath_outcome::{BugKind, CutReason};
use everypath_term::{Model, Term};
use smallvec::SmallVec;

use crate::check::Facts;
use crate::image::{FIRST_FUNCTION, FUNCTION_SPACING};
use crate::machine::{Runner, Step};
use crate::memory::{Contents, Kind, is_between};
use crate::stack::Blame;
use crate::state::Frame;
use crate::value::Value;

/// What a native call takes at the least: a return address and a frame pointer.
const MIN_FRAME_BYTES: u32 = 16;

impl Runner<'_, '_> {
    /// The common call: of a function with a body and the same signature, with room on the stack.
    #[inline(always)]
    pub fn call_plainly(&mut self, site: &CallSite) -> Option<()> {
        let (image, state) = (self.image, &mut *self.state);
        let (caller, first_slot) = (state.frame().first_slot as usize, state.slots.len());
        let id =
            image.function_at(operand(site.callee, &image.constants, &state.slots[caller..]).concrete()?)?;
        let function = image.program.function(id);
        let body = function.body.as_ref()?;
        let frame_bytes = body.stack_bytes.max(MIN_FRAME_BYTES).into();
        let widths = site.arguments.iter().map(|argument| argument.width);
        if function.variadic
            || !widths.eq(function.parameters.iter().copied())
            || !state.stack.has_room(frame_bytes, image.setup.max_stack_bytes)
        {
            return None;
        }
        state.slots.resize_with(first_slot + body.slots as usize, || Value::Unset);
        let (outer, own) = state.slots.split_at_mut(first_slot);
        for (parameter, argument) in own.iter_mut().zip(&site.arguments) {
            parameter.assign(operand(argument.value, &image.constants, &outer[caller..]));
        }
        state.frames.push(Frame {
            function: id,
            next: 0,
            first_slot: first_slot as u32,
            first_object: state.stack.objects(),
            stack_used_before: state.stack.used,
            entered_at: state.instructions,
        });
        state.stack.used += frame_bytes;
        Some(())
    }

    /// The common return: of just what the caller expects.
    #[inline(always)]
    pub fn return_plainly(&mut self, returned: Option<Operand>) -> Option<()> {
        let (image, state) = (self.image, &mut *self.state);
        let [.., caller, callee] = &mut state.frames[..] else { return None };
        let body = image.body(caller.function);
        let Op::Call { site } = body.code[caller.next as usize] else { return None };
        match (&body.calls[site as usize].results[..], returned) {
            ([], _) => {}
            (&[(slot, width)], Some(returned))
                if image.program.function(callee.function).results[0] == width =>
            {
                let (outer, own) = state.slots.split_at_mut(callee.first_slot as usize);
                outer[(caller.first_slot + slot.0) as usize].assign(operand(returned, &image.constants, own));
            }
            _ => return None,
        }
        caller.next += 1;
        self.pop_frame();
        Some(())
    }

    pub fn call(&mut self, site: &CallSite) -> Step {
        let callee = self.get(site.callee);
        let id = match callee.concrete().and_then(|address| self.image.function_at(address)) {
            Some(id) => id,
            None => self.choose_callee(&callee)?,
        };
        if self.machine.watches_calls && self.intercept_call(id, site)? {
            return Ok(());
        }
        let function = self.image.program.function(id);
        let Some(body) = &function.body else {
            return match self.image.builtins[id.0 as usize] {
                Some(builtin) => self.call_builtin(builtin, &function.name, site),
                None => Err(self.cut(CutReason::UnknownFunction(function.name.clone()))),
            };
        };
        let frame_bytes = body.stack_bytes.max(MIN_FRAME_BYTES).into();
        self.check_stack(frame_bytes, Blame::Here)?;
        let frame = Frame {
            function: id,
            next: 0,
            first_slot: self.state.slots.len() as u32,
            first_object: self.state.stack.objects(),
            stack_used_before: self.state.stack.used,
            entered_at: self.state.instructions,
        };
        if function.variadic {
            self.pass_variadic(function, site)?;
        }
        for (argument, &width) in site.arguments.iter().zip(&function.parameters) {
            let value = fitted(self.get(argument.value), argument.width, width);
            self.state.slots.push(value);
        }
        self.state.slots.resize_with((frame.first_slot + body.slots) as usize, || Value::Unset);
        self.state.stack.used += frame_bytes;
        self.state.frames.push(frame);
        Ok(())
    }

    #[cold]
    fn choose_callee(&mut self, callee: &Value) -> Step<FunctionId> {
        let width = self.pointer_width();
        let address = self.used(callee, width, "the function to call")?;
        let last = FIRST_FUNCTION + (self.image.program.functions.len() as u64 - 1) * FUNCTION_SPACING;
        let is_misaligned = address.and(&Term::constant(width, FUNCTION_SPACING - 1)).is_nonzero();
        let bad = is_between(&address, FIRST_FUNCTION, last).inverted().or(&is_misaligned);
        self.check(&bad, BugKind::BadCall, |_| {
            let called = address.clone();
            Facts::new(move |model| match model.value(&called) {
                0 => "call through a null pointer".to_owned(),
                _ => "call through a pointer to something that is not a function".to_owned(),
            })
            .preferring(address.is_nonzero().inverted())
        })?;
        let case_of = |model: &Model| (model.value(&address), address.equals(&model.evaluate(&address)));
        let chosen = self.branch_many(case_of, |sibling, _, faults_before| sibling.faults = faults_before)?;
        Ok(self.image.function_at(chosen).expect("the check left only functions"))
    }

    pub fn leave(&mut self, returned: &[Operand]) -> Step {
        if self.state.frames.len() == 1 {
            return Err(self.unsupported("a return from `exit`"));
        }
        let values: SmallVec<[Value; 2]> = returned.iter().map(|&operand| self.get(operand)).collect();
        let widths = &self.image.program.function(self.state.frame().function).results;
        let function = self.state.frame().function;
        self.pop_frame();
        if self.machine.watches_calls {
            self.notice_return(function, &values);
        }
        if self.is_watched(function) {
            self.note_return(function);
        }
        self.finish_call(values.into_iter().zip(widths.iter().copied()));
        Ok(())
    }

    #[inline(always)]
    pub fn pop_frame(&mut self) {
        let state = &mut *self.state;
        let frame = state.frames.pop().expect("a path has a frame");
        state.slots.truncate(frame.first_slot as usize);
        state.stack.unwind(frame.first_object, &mut state.memory);
        state.stack.used = frame.stack_used_before;
    }

    /// Gives the call at which the path stands its results, and moves past it.
    #[inline]
    pub fn finish_call(&mut self, mut results: impl Iterator<Item = (Value, u16)>) {
        let frame = self.state.frame();
        let body = self.image.body(frame.function);
        let Op::Call { site } = body.code[frame.next as usize] else {
            unreachable!("a caller stays at its call")
        };
        for &(slot, width) in &body.calls[site as usize].results {
            self.set(slot, results.next().map_or(Value::Unset, |(value, given)| fitted(value, given, width)));
        }
        self.state.frame_mut().next += 1;
    }

    /// Puts all unnamed arguments in one object of just their size, so that reading one more is out of bounds.
    /// It is the first object of the callee's frame.
    fn pass_variadic(&mut self, function: &Function, site: &CallSite) -> Step {
        let unnamed = site.arguments.get(function.parameters.len()..).unwrap_or_default();
        let slot = self.image.layout.pointer_bytes();
        // A call without a prototype names all of its arguments, and so places none.
        let are_placed =
            !matches!(unnamed, [first, second, ..] if first.variadic_offset == second.variadic_offset);
        let (mut contents, mut end) = (Contents::UNSET, 0u32);
        for argument in unnamed {
            let bytes = argument.by_value.unwrap_or(u32::from(argument.width).div_ceil(8));
            let natural = end.next_multiple_of(if bytes > 8 && slot == 8 { 16 } else { slot });
            let offset = if are_placed { argument.variadic_offset } else { natural };
            self.place_variadic(argument, offset, bytes, &mut contents)?;
            end = end.max(offset + bytes);
        }
        let (id, _) = self.reserve(end.next_multiple_of(slot).into(), 6, Kind::VariadicArguments)?;
        self.state.memory.object_mut(id).contents = contents;
        Ok(())
    }

    fn place_variadic(
        &mut self,
        argument: &Argument,
        offset: u32,
        bytes: u32,
        contents: &mut Contents,
    ) -> Step {
        let (value, slot) = (self.get(argument.value), self.image.layout.pointer_bytes());
        if argument.by_value.is_none() {
            // A register holds a narrow argument with zeros above it.
            let bytes = if offset.is_multiple_of(slot) { bytes.max(slot) } else { bytes };
            contents.write(offset.into(), bytes, &value.resize(argument.width.into(), 8 * bytes));
            return Ok(());
        }
        for done in (0..bytes).step_by(slot as usize) {
            let length = slot.min(bytes - done);
            let piece =
                self.load(&self.advanced(value.clone(), done.into()), length, &Term::boolean(true))?;
            contents.write((offset + done).into(), length, &piece);
        }
        Ok(())
    }

    /// Fills a `va_list` so that it says that the registers are used up.
    pub fn start_variadic(&mut self, list: &Value) -> Step {
        let frame = self.state.frame();
        let is_variadic = self.image.program.function(frame.function).variadic;
        let Some(id) = self.state.stack.object(frame.first_object).filter(|_| is_variadic) else {
            return Err(self.unsupported("`va_start` in a function that is not variadic"));
        };
        let arguments = Value::pointer(id, self.state.memory.object(id).base);
        let fields = match self.image.program.target.variadic {
            VariadicAbi::Pointer => vec![arguments],
            VariadicAbi::X86_64 => vec![Value::Int(304 << 32 | 48), arguments, Value::Int(0)],
            VariadicAbi::AArch64 => vec![arguments, Value::Int(0), Value::Int(0), Value::Int(0)],
        };
        self.store_words(list, &fields, self.image.layout.pointer_bytes())
    }
}

#[inline(always)]
fn operand<'v>(operand: Operand, constants: &'v [Value], slots: &'v [Value]) -> &'v Value {
    &(if operand.is_constant() { constants } else { slots })[operand.index()]
}

/// C lets a call and its callee disagree on a width.
#[inline(always)]
pub fn fitted(value: Value, width: u16, wanted: u16) -> Value {
    if width == wanted { value } else { value.resize(width.into(), wanted.into()) }
}
