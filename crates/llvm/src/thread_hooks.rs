//! Makes a native program call `sdk/c/threads.c` wherever the engine takes a step of its schedule.

use crate::binding::{Module, Value, ValueKind, Writer, opcode};

const NOT_ATOMIC: u32 = 0;

/// `hooked` names the functions of the C library that have a hook.
pub fn insert(module: Module, hooked: &[String]) {
    for name in hooked {
        let declared = module.symbol(name).filter(|function| function.is_declaration());
        declared.iter().for_each(|function| function.rename(&format!("__everypath_hook_{name}")));
    }
    let blocks = module.functions().flat_map(Value::blocks);
    let steps: Vec<_> = blocks.flat_map(|block| block.instructions()).filter(|&one| is_a_step(one)).collect();
    let call_before = |instruction: Value, name: &str, arguments: &[Value]| {
        let types: Vec<_> = arguments.iter().map(|argument| argument.value_type()).collect();
        let (signature, writer) = (module.procedure_type(&types), Writer::before(instruction));
        writer.call(module.declare(name, signature), signature, arguments);
        writer.close();
    };
    let number = |number: u32| module.integer_type(32).constant(number.into());
    for step in steps {
        if step.opcode() == opcode::FENCE {
            call_before(step, "__everypath_begin_fence", &[number(step.ordering())]);
        } else {
            let may_write = number((step.opcode() != opcode::LOAD).into());
            call_before(step, "__everypath_begin_atomic", &[address_of(step), may_write]);
        }
        let next = step.and_later().nth(1).expect("a block ends with a jump");
        call_before(next, "__everypath_end_atomic", &[]);
    }
}

fn is_a_step(instruction: Value) -> bool {
    match instruction.opcode() {
        opcode::COMPARE_EXCHANGE | opcode::READ_MODIFY_WRITE => true,
        opcode::FENCE => !instruction.is_within_one_thread(),
        opcode::LOAD | opcode::STORE => {
            instruction.ordering() != NOT_ATOMIC && !is_private(address_of(instruction))
        }
        _ => false,
    }
}

fn address_of(access: Value) -> Value {
    access.operand((access.opcode() == opcode::STORE).into())
}

/// Lowering keeps a local whose address goes nowhere in a slot, where its accesses are no steps.
fn is_private(address: Value) -> bool {
    let is_whole = |value: Value| value.value_type() == address.allocated_type();
    address.kind() == ValueKind::Instruction
        && address.opcode() == opcode::ALLOCA
        && address.users().all(|user| match user.opcode() {
            opcode::LOAD => is_whole(user),
            opcode::STORE => user.operand(0) != address && is_whole(user.operand(0)),
            _ => user.called_function().is_some_and(|callee| callee.name().starts_with("llvm.lifetime.")),
        })
}
