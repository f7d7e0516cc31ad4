//! Calls of methods.

use everypath_ir::{CodeIndex, Operand, Width};

use super::Lowered;
use super::flow::{Translator, invalid};
use super::intrinsics::{BUILTINS, ENGINE};
use crate::bytecode::{Dispatch, Dynamic, Instruction, Member};
use crate::classes::{MethodOf, flags};
use crate::descriptor::{self, Kind};

impl Translator<'_, '_> {
    pub fn invoke(&mut self, dispatch: Dispatch, member: &Member) -> Lowered {
        if self.is_own_code() && *member.class == *ENGINE {
            return self.intrinsic(member);
        }
        let (named, method) = (self.world.classes.get(&member.class)?, self.world.classes.method(member)?);
        if !self.is_own_code() {
            self.world.note_reflection(&method, self.is_users_code())?;
        }
        let (is_static, (parameters, result)) =
            (method.has(flags::STATIC), descriptor::split(&member.descriptor));
        if dispatch != Dispatch::Exact && is_static != (dispatch == Dispatch::Static) {
            return Err(invalid());
        }
        let (mut arguments, result) = (self.pop_arguments(&parameters)?, Kind::of_result(result));
        if !is_static {
            arguments.insert(0, (self.pop_object()?, 64));
        } else if dispatch == Dispatch::Static {
            self.initialise(&method.0);
        }
        let is_fixed = dispatch != Dispatch::Virtual
            || method.has(flags::FINAL | flags::PRIVATE)
            || named.has(flags::FINAL) && named.component.is_none();
        let width = result.map(Kind::width);
        let value = if !is_fixed {
            let row =
                self.world.row_of_calls(&named, &method, (self.function, self.body.code.len() as CodeIndex));
            let class = self.load(32, arguments[0].0, 0);
            let entry = self.offset(row, class, 32, 8);
            let callee = self.load(64, entry, 0);
            self.call_address(callee, &arguments, width)
        } else if self.is_own_code() && *member.class == *BUILTINS {
            let builtin = self.world.builtin(&member.name);
            self.call(builtin, &arguments, width)
        } else if let Some(value) = self.inlined(&method) {
            value
        } else {
            let function = self.world.function(&method);
            self.call(function, &arguments, width)
        };
        result.into_iter().for_each(|kind| self.push(kind, value));
        Ok(())
    }

    pub fn is_users_code(&self) -> bool {
        self.method.as_ref().is_some_and(|method| method.0.is_users)
    }

    pub fn pop_arguments(&mut self, parameters: &[&str]) -> Lowered<Vec<(Operand, Width)>> {
        let kinds = parameters.iter().rev().map(|parameter| Kind::of(parameter));
        let mut arguments =
            kinds.map(|kind| Ok((self.pop(kind)?, kind.width()))).collect::<Lowered<Vec<_>>>()?;
        arguments.reverse();
        Ok(arguments)
    }

    /// The result of a library method that does nothing else. Code that it rules out is then never lowered.
    fn inlined(&mut self, method: &MethodOf) -> Option<Operand> {
        let code = self.world.classes.code(method).ok().filter(|_| !method.0.is_users)?;
        let is_empty = matches!(code.instructions[..], [Instruction::Return(None)]);
        let (kind, bits) = code.constant().or(is_empty.then_some((Kind::Int, 0)))?;
        Some(self.integer(kind.width(), bits as i64))
    }

    pub fn invoke_dynamic(&mut self, call: &Dynamic) -> Lowered {
        let owner = self.method.as_ref().ok_or_else(invalid)?.0.clone();
        let made = super::dynamic::link(self.world.classes, &owner, call)?;
        self.invoke(Dispatch::Static, &made)
    }
}
