//! The code that runs before and after the entry point.

use everypath_ir::FunctionId;

use super::{VM, World};
use crate::bytecode::{Code, Dispatch, Handler, Instruction, Member};
use crate::classes::MethodOf;
use crate::descriptor::{self, Kind};
use crate::entry::ARGUMENTS;

impl World<'_> {
    /// An `int` that the entry point returns is the exit status.
    pub fn start_at(&mut self, entry: &MethodOf) -> FunctionId {
        let ((parameters, result), mut code) = (descriptor::split(&entry.descriptor), Vec::new());
        // The arguments may also hold the flag for standard input.
        code.extend([Instruction::Load(Kind::Int, 0), Instruction::Load(Kind::Reference, 1)]);
        code.push(Instruction::call(
            Dispatch::Static,
            VM,
            "arguments",
            &format!("(ILjava/lang/Object;){ARGUMENTS}"),
        ));
        code.extend(parameters.is_empty().then_some(Instruction::Pop(1)));
        code.push(Instruction::Invoke(
            Dispatch::Static,
            Member::new(&entry.0.name, &entry.name, &entry.descriptor),
        ));
        code.extend((result != "I").then(|| Instruction::int(0)));
        code.extend([Instruction::call(Dispatch::Static, VM, "exit", "(I)V"), Instruction::Return(None)]);
        self.made_function(
            "__everypath_start",
            "(ILjava/lang/Object;Ljava/lang/Object;)V",
            reporting_exceptions(code),
        )
    }
}

/// An exception that leaves this code is a bug.
pub fn reporting_exceptions(mut code: Vec<Instruction>) -> Code {
    let handler = Handler { covers: 0..code.len(), target: code.len(), class: None };
    code.push(Instruction::call(Dispatch::Static, VM, "uncaught", "(Ljava/lang/Throwable;)V"));
    code.push(Instruction::Unsupported("a return from the end of the program".into()));
    Code { handlers: vec![handler], ..Code::of(code) }
}
