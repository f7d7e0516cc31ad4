//! `toString`, `hashCode` and `equals` of a record.

use everypath_arith::BinaryOp;

use super::text_of;
use crate::bytecode::{Bound, Dispatch, Dynamic, Instruction, Member, Relation};
use crate::classes::Class;
use crate::descriptor::{self, Kind};

const OBJECTS: &str = "java/util/Objects";

pub fn make(call: &Dynamic, record: &Class) -> Option<Vec<Instruction>> {
    let fields = call.arguments.iter().filter_map(|argument| match argument {
        Bound::Field(field) => Some(field),
        _ => None,
    });
    match &*call.name {
        "toString" => Some(describe(record, fields.collect())),
        "hashCode" => Some(hash(fields.collect())),
        "equals" => Some(compare(record, fields.collect())),
        _ => None,
    }
}

fn read(local: u16, field: &Member) -> Vec<Instruction> {
    vec![
        Instruction::Load(Kind::Reference, local),
        Instruction::Get { is_static: false, field: field.clone() },
    ]
}

fn describe(record: &Class, fields: Vec<&Member>) -> Vec<Instruction> {
    let text = |text: &str| (vec![Instruction::text(text)], "Ljava/lang/String;");
    let name =
        record.nesting.as_ref().map(|nesting| &nesting.simple_name[..]).or(record.name.rsplit('/').next());
    let mut pieces = vec![text(&format!("{}[", name.unwrap_or_default()))];
    for (index, field) in fields.into_iter().enumerate() {
        pieces.push(text(&format!("{}{}=", if index == 0 { "" } else { ", " }, field.name)));
        pieces.push((read(0, field), &field.descriptor));
    }
    pieces.push(text("]"));
    text_of(pieces)
}

fn hash(fields: Vec<&Member>) -> Vec<Instruction> {
    let mut code = vec![Instruction::int(0)];
    for field in fields {
        code.extend([Instruction::int(31), Instruction::Arithmetic(Kind::Int, BinaryOp::Multiply)]);
        code.extend(read(0, field));
        code.push(match descriptor::box_of(&field.descriptor) {
            Some(class) => {
                Instruction::call(Dispatch::Static, class, "hashCode", &format!("({})I", field.descriptor))
            }
            None => Instruction::call(Dispatch::Static, OBJECTS, "hashCode", "(Ljava/lang/Object;)I"),
        });
        code.push(Instruction::Arithmetic(Kind::Int, BinaryOp::Add));
    }
    code.push(Instruction::Return(Some(Kind::Int)));
    code
}

fn compare(record: &Class, fields: Vec<&Member>) -> Vec<Instruction> {
    let differ_if = |relation| Instruction::If { relation, kind: Kind::Int, has_two: false, target: 1 };
    let answer = |is_equal| [Instruction::int(is_equal), Instruction::Return(Some(Kind::Int))];
    let mut code = vec![Instruction::Goto(3)];
    code.extend(answer(0));
    code.extend([
        Instruction::Load(Kind::Reference, 1),
        Instruction::InstanceOf(record.name.clone()),
        differ_if(Relation::Equal),
    ]);
    // The JDK compares the last component first.
    for field in fields.into_iter().rev() {
        code.extend([read(0, field), read(1, field)].concat());
        code.extend(match descriptor::box_of(&field.descriptor) {
            Some(class) => [
                Instruction::call(
                    Dispatch::Static,
                    class,
                    "compare",
                    &format!("({0}{0})I", field.descriptor),
                ),
                differ_if(Relation::NotEqual),
            ],
            None => [
                Instruction::call(
                    Dispatch::Static,
                    OBJECTS,
                    "equals",
                    "(Ljava/lang/Object;Ljava/lang/Object;)Z",
                ),
                differ_if(Relation::Equal),
            ],
        });
    }
    code.extend(answer(1));
    code
}
