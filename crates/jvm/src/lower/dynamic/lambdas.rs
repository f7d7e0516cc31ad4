//! Lambdas and method references.

use super::{loads, new};
use crate::bytecode::{Bound, Code, Dispatch, Dynamic, Instruction, Literal, Member, Relation};
use crate::classes::{Definition, Field, Method, flags};
use crate::descriptor::{self, Kind, PRIMITIVES};

const SERIALISABLE: u64 = 1;

/// Fills the class, and returns the code that makes an instance.
pub fn make(call: &Dynamic, class: &mut Definition) -> Option<Vec<Instruction>> {
    let [Bound::Descriptor(erased), target, Bound::Descriptor(exact), extras @ ..] = &call.arguments[..]
    else {
        return None;
    };
    let (captured, interface) = descriptor::split(&call.descriptor);
    let mut descriptors = vec![erased];
    class.interfaces.push(descriptor::class_name(interface).into());
    if matches!(extras, [Bound::Literal(Literal::Bits(_, options)), ..] if options & SERIALISABLE != 0) {
        class.interfaces.push("java/io/Serializable".into());
    }
    for extra in extras {
        match extra {
            Bound::Literal(Literal::Class(marker)) => class.interfaces.push(marker.clone()),
            Bound::Descriptor(bridge) => descriptors.push(bridge),
            _ => {}
        }
    }
    let fields: Vec<_> = captured
        .iter()
        .enumerate()
        .map(|(index, kept)| Member::new(&class.name, &format!("kept{index}"), kept))
        .collect();
    class.fields.extend(fields.iter().map(|field| declared(field, flags::PRIVATE)));
    for descriptor in descriptors {
        let code = Code::of(forward(&fields, descriptor, exact, target)?);
        class.methods.push(Method::made(&call.name, descriptor, flags::PUBLIC, code));
    }

    let (duplicate, done) =
        (Instruction::Duplicate { words: 1, under: 0 }, Instruction::Return(Some(Kind::Reference)));
    let mut code = vec![Instruction::New(class.name.clone())];
    for (load, field) in loads(&captured, 0).into_iter().zip(fields) {
        code.extend([duplicate.clone(), load, Instruction::Put { is_static: false, field }]);
    }
    if captured.is_empty() {
        // As on the JVM, the site then has just one instance.
        let field = Member::new(&class.name, "instance", interface);
        class.fields.push(declared(&field, flags::STATIC));
        let get = Instruction::Get { is_static: true, field: field.clone() };
        let skip = Instruction::If {
            relation: Relation::NotEqual,
            kind: Kind::Reference,
            has_two: false,
            target: 4,
        };
        code = vec![get.clone(), skip, code.remove(0), Instruction::Put { is_static: true, field }, get];
    }
    code.push(done);
    Some(code)
}

fn declared(field: &Member, flags: u16) -> Field {
    Field { name: field.name.clone(), descriptor: field.descriptor.clone(), flags, constant: None, offset: 0 }
}

/// The interface's method, which has the descriptor `own`, and whose parameters are known to be those of `exact`.
fn forward(fields: &[Member], own: &str, exact: &str, target: &Bound) -> Option<Vec<Instruction>> {
    let (Bound::Method(_, method) | Bound::Constructor(method)) = target else { return None };
    let (class, (mut wanted, mut given)) =
        (descriptor::of_class(&method.class), descriptor::split(&method.descriptor));
    if matches!(target, Bound::Method(Dispatch::Exact | Dispatch::Virtual, _)) {
        wanted.insert(0, &class);
    }
    let ((parameters, result), (exact, exact_result)) = (descriptor::split(own), descriptor::split(exact));
    let mut code = Vec::new();
    for field in fields {
        code.extend([
            Instruction::Load(Kind::Reference, 0),
            Instruction::Get { is_static: false, field: field.clone() },
        ]);
    }
    for (index, load) in loads(&parameters, 1).into_iter().enumerate() {
        code.push(load);
        adapt(parameters[index], exact.get(index)?, &mut code);
        adapt(exact[index], wanted.get(fields.len() + index)?, &mut code);
    }
    if let Bound::Method(dispatch, _) = target {
        code.push(Instruction::Invoke(*dispatch, method.clone()));
    } else {
        (code, given) = (new(method, code), &class);
    }
    if result != "V" {
        adapt(given, exact_result, &mut code);
    }
    code.push(Instruction::Return(Kind::of_result(result)));
    Some(code)
}

/// Casts, boxes, unboxes or widens the top of the stack.
fn adapt(from: &str, to: &str, code: &mut Vec<Instruction>) {
    let in_box =
        |class: &str| PRIMITIVES.iter().find(|primitive| primitive.3 == descriptor::class_name(class));
    let primitive = |descriptor: &str| PRIMITIVES.iter().find(|primitive| primitive.0 == descriptor);
    match (primitive(from), primitive(to)) {
        _ if from == to => {}
        (None, None) => code.push(Instruction::Cast(descriptor::class_name(to).into())),
        (Some(_), Some(to)) => code
            .extend((Kind::of(from) != Kind::of(to.0)).then(|| Instruction::Convert(Kind::of(from), to.0))),
        (Some(own), None) => {
            let &(boxed, _, _, class) = in_box(to).unwrap_or(own);
            adapt(from, boxed, code);
            code.push(Instruction::call(Dispatch::Static, class, "valueOf", &format!("({boxed})L{class};")));
        }
        (None, Some(wanted)) => {
            let &(unboxed, name, _, class) = in_box(from).unwrap_or(wanted);
            code.push(Instruction::Cast(class.into()));
            code.push(Instruction::call(
                Dispatch::Virtual,
                class,
                &format!("{name}Value"),
                &format!("(){unboxed}"),
            ));
            adapt(unboxed, to, code);
        }
    }
}
