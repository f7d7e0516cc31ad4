//! Gives bodies to the functions that a program in C declares by the symbols of Java methods.
//!
//! A symbol is a side's prefix, and then `org/x/A.method(I)V`, or the class of an array for a function that makes one.

use everypath_ir::{FunctionId, Program};

use super::start::reporting_exceptions;
use super::{Work, World};
use crate::bytecode::{Dispatch, Instruction};
use crate::classes::Classes;
use crate::descriptor::{self, Kind};
use crate::{Error, Primitive};

pub fn side_prefix(side: usize) -> String {
    format!("java{side}:")
}

pub fn array_symbol(element: Primitive) -> String {
    format!("[{}", element.letter)
}

/// From an array of `char` to a string, and back.
pub fn string_symbols() -> [&'static str; 2] {
    [
        "java/lang/String.valueOf([C)Ljava/lang/String;",
        "everypath/runtime/Texts.charactersOf(Ljava/lang/CharSequence;)[C",
    ]
}

pub fn link(classes: &mut Classes, program: Program, side: usize) -> Result<Program, Error> {
    let (prefix, mut world) = (side_prefix(side), World::new(classes, program));
    for (function, declared) in (0..)
        .map(FunctionId)
        .zip(&mut world.program.functions)
        .filter(|(_, declared)| declared.body.is_none())
    {
        let Some(symbol) = declared.name.strip_prefix(&prefix) else { continue };
        let method = symbol
            .find('(')
            .map(|open| symbol.split_at(open))
            .and_then(|(path, descriptor)| Some((path.rsplit_once('.')?, descriptor)));
        let (call, descriptor) = match method {
            Some(((class, name), descriptor)) => {
                (Instruction::call(Dispatch::Static, class, name, descriptor), descriptor)
            }
            None => (Instruction::NewArray(symbol.into(), 1), "(I)Ljava/lang/Object;"),
        };
        let (parameters, result) = descriptor::split(descriptor);
        let mut code = super::dynamic::loads(&parameters, 0);
        code.extend([call, Instruction::Return(Kind::of_result(result))]);
        let parameters = parameters.into_iter().map(Kind::of).collect();
        (declared.name, declared.origin) =
            (format!("everypath.runtime.{symbol}"), everypath_ir::Origin::Runtime);
        world.waiting.push_back(Work {
            function,
            method: None,
            parameters,
            code: Ok(reporting_exceptions(code).into()),
        });
    }
    world.finish()
}
