//! A `switch` on patterns: the index of the first label that fits a value, from a given one on.

use crate::bytecode::{Bound, Dispatch, Dynamic, Instruction, Literal, Relation};
use crate::descriptor::{self, Kind};
use crate::lower::VM;

pub fn make(call: &Dynamic) -> Option<Vec<Instruction>> {
    if Kind::of(descriptor::split(&call.descriptor).0.first()?) != Kind::Reference {
        return None;
    }
    let value = Instruction::Load(Kind::Reference, 0);
    let answer = |index: i32| [Instruction::int(index), Instruction::Return(Some(Kind::Int))];
    let fits = |method, label| {
        Instruction::call(Dispatch::Static, VM, method, &format!("(Ljava/lang/Object;{label})Z"))
    };
    let mut code = vec![
        value.clone(),
        Instruction::If { relation: Relation::NotEqual, kind: Kind::Reference, has_two: false, target: 4 },
    ];
    code.extend(answer(-1));
    for (index, label) in (0..).zip(&call.arguments) {
        let Bound::Literal(label) = label else { return None };
        let test = match label {
            Literal::Class(class) => vec![Instruction::InstanceOf(class.clone())],
            Literal::Text(_) if *call.bootstrap.name == *"enumSwitch" => {
                vec![Instruction::Push(label.clone()), fits("isNamed", "Ljava/lang/String;")]
            }
            Literal::Text(_) => vec![Instruction::Push(label.clone()), fits("isText", "Ljava/lang/String;")],
            Literal::Bits(Kind::Int, _) => vec![Instruction::Push(label.clone()), fits("isNumber", "I")],
            Literal::Bits(..) => return None,
        };
        let next = code.len() + test.len() + 7;
        let skip_if =
            |relation, has_two| Instruction::If { relation, kind: Kind::Int, has_two, target: next };
        code.extend([
            Instruction::Load(Kind::Int, 1),
            Instruction::int(index),
            skip_if(Relation::Greater, true),
            value.clone(),
        ]);
        code.extend(test.into_iter().chain([skip_if(Relation::Equal, false)]).chain(answer(index)));
    }
    code.extend(answer(call.arguments.len() as i32));
    Some(code)
}
