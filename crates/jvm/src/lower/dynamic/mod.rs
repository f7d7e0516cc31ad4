//! `invokedynamic`. Each call site gets a class of its own, with a static method that does what the JVM would link there.

mod lambdas;
mod records;
mod switches;

use super::Lowered;
use crate::bytecode::{Bound, Code, Dispatch, Dynamic, Instruction, Literal, Member};
use crate::classes::{Class, Classes, Definition, Method, Unsupported, flags};
use crate::descriptor::{self, Kind, OBJECT, STRING};

const LINKED: &str = "linked";
const BUILDER: &str = "java/lang/StringBuilder";

/// In the recipe of a concatenation.
const NEXT_ARGUMENT: u16 = 1;
const NEXT_CONSTANT: u16 = 2;

pub fn link(classes: &mut Classes, owner: &Class, call: &Dynamic) -> Lowered<Member> {
    let mut class = Definition {
        name: format!("{}$$Lambda${}", owner.name, classes.all.len()).into(),
        flags: flags::FINAL | flags::SYNTHETIC,
        superclass: Some(OBJECT.into()),
        ..Definition::default()
    };
    let code = match (call.bootstrap.class.strip_prefix("java/lang/"), &*call.bootstrap.name) {
        (Some("invoke/LambdaMetafactory"), _) => lambdas::make(call, &mut class),
        (Some("invoke/StringConcatFactory"), _) => concatenate(call),
        (Some("runtime/ObjectMethods"), _) => records::make(call, owner),
        (Some("runtime/SwitchBootstraps"), "typeSwitch" | "enumSwitch") => switches::make(call),
        _ => None,
    };
    let code =
        code.ok_or_else(|| Unsupported(format!("a call that {} links (reflection)", call.bootstrap)))?;
    class.methods.push(Method::made(LINKED, &call.descriptor, flags::STATIC, Code::of(code)));
    Ok(Member::new(&classes.define(class)?.name, LINKED, &call.descriptor))
}

fn concatenate(call: &Dynamic) -> Option<Vec<Instruction>> {
    let parameters = descriptor::split(&call.descriptor).0;
    let (recipe, constants) = match &call.arguments[..] {
        [] => (vec![NEXT_ARGUMENT; parameters.len()], &[][..]),
        [Bound::Literal(Literal::Text(recipe)), constants @ ..] => (recipe.to_vec(), constants),
        _ => return None,
    };
    let (mut arguments, mut constants) =
        (loads(&parameters, 0).into_iter().zip(parameters), constants.iter());
    let mut pieces = Vec::new();
    for part in recipe.chunk_by(|first, second| {
        [first, second].iter().all(|unit| !matches!(**unit, NEXT_ARGUMENT | NEXT_CONSTANT))
    }) {
        pieces.push(match part[0] {
            NEXT_ARGUMENT => arguments.next().map(|(load, parameter)| (vec![load], parameter))?,
            NEXT_CONSTANT => match constants.next()? {
                Bound::Literal(text @ Literal::Text(_)) => (vec![Instruction::Push(text.clone())], "L"),
                _ => return None,
            },
            _ => (vec![Instruction::Push(Literal::Text(part.into()))], "Ljava/lang/String;"),
        });
    }
    Some(text_of(pieces))
}

/// Returns a string of the pieces. Each is the code that pushes a value, and its descriptor.
fn text_of(pieces: Vec<(Vec<Instruction>, &str)>) -> Vec<Instruction> {
    let mut code = new(&Member::new(BUILDER, "<init>", "()V"), Vec::new());
    for (push, descriptor) in pieces {
        let parameter = match descriptor {
            "B" | "S" => "I",
            "Ljava/lang/String;" => descriptor,
            _ if Kind::of(descriptor) == Kind::Reference => "Ljava/lang/Object;",
            _ => descriptor,
        };
        code.extend(push);
        code.push(Instruction::call(
            Dispatch::Virtual,
            BUILDER,
            "append",
            &format!("({parameter})L{BUILDER};"),
        ));
    }
    code.push(Instruction::call(Dispatch::Virtual, BUILDER, "toString", &format!("()L{STRING};")));
    code.push(Instruction::Return(Some(Kind::Reference)));
    code
}

fn new(constructor: &Member, arguments: Vec<Instruction>) -> Vec<Instruction> {
    let allocate =
        vec![Instruction::New(constructor.class.clone()), Instruction::Duplicate { words: 1, under: 0 }];
    [allocate, arguments, vec![Instruction::Invoke(Dispatch::Exact, constructor.clone())]].concat()
}

/// An instruction for each parameter, of which the first is in this variable.
pub fn loads(parameters: &[&str], mut local: u16) -> Vec<Instruction> {
    let load = |parameter: &&str| {
        let kind = Kind::of(parameter);
        local += kind.words();
        Instruction::Load(kind, local - kind.words())
    };
    parameters.iter().map(load).collect()
}
