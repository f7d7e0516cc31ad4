//! The code that runs before and after the entry point.

use everypath_ir::{BOOT, Constant, FunctionId, Op, Operand, Origin, Slot, Symbol, Width};

use super::builder::{Builder, declaration, named_arguments};
use super::layout::member_count;
use super::linker::Linker;
use super::user::UserModule;
use super::{Scalars, Unsupported, debug};
use crate::binding::{TypeKind, Value, ValueKind};

const STATUS_WIDTH: Width = 32;

pub fn synthesise(linker: &mut Linker, user: &UserModule, entry: Value, destructors: FunctionId) {
    let pointer = user.target.pointer_width;
    let start = linker.add_function(declaration("__everypath_start", vec![32, pointer, pointer], Vec::new()));
    linker.program.start = start;

    let mut code = open(linker, start);
    let mut arguments =
        [(0, 32), (1, pointer), (2, pointer)].map(|(slot, width)| (Operand::from(Slot(slot)), width));
    if let Some(initialise) = code.linker.exported("__everypath_init", Origin::Runtime) {
        call_constant(&mut code, initialise, &arguments);
    }
    if user.has_models()
        && let Some(boot) = code.linker.exported(BOOT, Origin::Runtime)
    {
        call_constant(&mut code, boot, &[]);
    }
    if user.has_symbolic_environment() {
        arguments[1].0 = call_runtime(&mut code, "__everypath_expand_arguments", &arguments[..2], pointer);
        arguments[0].0 = call_runtime(&mut code, "__everypath_count_arguments", &arguments[1..2], 32);
    }
    for (function, origin) in listed_functions(code.linker, "llvm.global_ctors") {
        call_with_arguments(&mut code, function, origin, &arguments);
    }
    for function in
        user.module.variables().filter(|&variable| is_constructor(variable)).filter_map(Value::initializer)
    {
        call_with_arguments(&mut code, function, Origin::User, &arguments);
    }
    let results = call_with_arguments(&mut code, entry, Origin::User, &arguments);
    let result_type = entry.content_type().result();
    let status = match results[..] {
        [result] if result_type.kind() == TypeKind::Integer => {
            code.resize(result_type.integer_width() as Width, STATUS_WIDTH, result)
        }
        _ => code.integer(STATUS_WIDTH, 0),
    };
    if let Some(exit) = code.linker.exported("exit", Origin::Runtime) {
        call_constant(&mut code, exit, &[(status, STATUS_WIDTH)]);
    } else {
        call_constant(&mut code, Constant::Address(Symbol::Function(destructors), 0), &[]);
        code.call_library("__everypath_exit", &[(status, STATUS_WIDTH)], &[]);
    }
    code.emit(Op::Unreachable);
    code.finish(arguments.len() as u32);
}

/// A pointer that the loader calls, which is how Rust asks for a constructor.
pub fn is_constructor(symbol: Value) -> bool {
    symbol.kind() == ValueKind::Variable && symbol.section().starts_with(".init_array")
}

pub fn synthesise_destructors(linker: &mut Linker) -> FunctionId {
    let destructors =
        linker.add_named_function(declaration("__everypath_run_destructors", Vec::new(), Vec::new()));
    let mut code = open(linker, destructors);
    for (function, origin) in listed_functions(code.linker, "llvm.global_dtors").into_iter().rev() {
        call_with_arguments(&mut code, function, origin, &[]);
    }
    code.return_values(&[]);
    code.finish(0);
    destructors
}

fn open(linker: &mut Linker, function: FunctionId) -> Builder<'_> {
    let position = debug::runtime_position(&mut linker.program);
    let mut code = Builder::new(linker, function, position);
    code.open_block();
    code
}

fn call_constant(code: &mut Builder, function: Constant, arguments: &[(Operand, Width)]) {
    let callee = code.linker.intern(function);
    code.call(callee, named_arguments(arguments), &[], None);
}

fn call_runtime(code: &mut Builder, name: &str, arguments: &[(Operand, Width)], result: Width) -> Operand {
    let function = code.linker.exported(name, Origin::Runtime).unwrap_or(Constant::Integer(0));
    let callee = code.linker.intern(function);
    code.call(callee, named_arguments(arguments), &[result], None)[0]
}

/// Passes as many of `available` as the function takes, each at the width that it takes.
fn call_with_arguments(
    code: &mut Builder,
    function: Value,
    origin: Origin,
    available: &[(Operand, Width)],
) -> Scalars {
    let Some(address @ Constant::Address(Symbol::Function(id), 0)) = code.linker.fold(function, origin)
    else {
        code.cut(Unsupported("a constructor or destructor that is not a function".into()));
        return Scalars::new();
    };
    let signature = code.linker.program.function(id);
    let (parameters, results) = (signature.parameters.clone(), signature.results.clone());
    let pairs = available.iter().zip(parameters);
    let arguments: Vec<_> =
        pairs.map(|(&(value, given), width)| (code.resize(given, width, value), width)).collect();
    let callee = code.linker.intern(address);
    code.call(callee, named_arguments(&arguments), &results, None)
}

/// The functions in both modules' lists of this name, by rising priority.
fn listed_functions(linker: &Linker, list: &str) -> Vec<(Value, Origin)> {
    let mut functions = Vec::new();
    for origin in [Origin::Runtime, Origin::User] {
        let list = linker.module(origin).and_then(|module| module.symbol(list)?.initializer());
        let Some(list) = list else { continue };
        let entries = (0..member_count(list.value_type())).filter_map(|index| list.element(index as u32));
        functions.extend(
            entries.filter_map(|entry| Some((entry.element(0)?.small_integer()?, entry.element(1)?, origin))),
        );
    }
    functions.sort_by_key(|&(priority, ..)| priority);
    functions.into_iter().map(|(_, function, origin)| (function, origin)).collect()
}
