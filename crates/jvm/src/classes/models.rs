//! Lays a model over its class. `runtime/java/README.md` has the rules.

use std::cell::OnceCell;

use super::{Definition, Method, flags};
use crate::bytecode::Name;

const PACKAGE: &str = "everypath/models/";

pub fn name_of_model(class: &str) -> String {
    format!("{PACKAGE}{}", class.replace('_', "$_").replace('/', "_"))
}

/// Takes a name or a descriptor.
pub fn with_real_names(text: &str) -> Name {
    let mut parts = text.split(PACKAGE);
    let mut real = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (model, rest) = part.split_at(part.find(';').unwrap_or(part.len()));
        real.extend([&model.replace('_', "/").replace("$/", "_"), rest]);
    }
    real.into()
}

pub fn apply(model: Definition, class: &mut Definition) {
    for field in model.fields {
        if class.fields.iter().all(|own| own.name != field.name) {
            class.fields.push(field);
        }
    }
    for mut method in model.methods {
        method.name = match &*method.name {
            "<init>" | "<clinit>" => continue,
            "construct" => "<init>".into(),
            "initialise" => "<clinit>".into(),
            name => name.strip_prefix("final_").unwrap_or(name).into(),
        };
        let is_same = |own: &Method| own.name == method.name && own.descriptor == method.descriptor;
        let Some(own) = class.methods.iter_mut().find(|own| is_same(own)) else {
            class.methods.extend((!method.has(flags::NATIVE)).then_some(method));
            continue;
        };
        // This lifts any barrier.
        own.code = OnceCell::new();
        if !method.has(flags::NATIVE) {
            method.flags = own.flags & !flags::NATIVE;
            let original = std::mem::replace(own, method);
            let (name, flags) = (format!("original_{}", original.name).into(), original.flags | flags::FINAL);
            class.methods.push(Method { name, flags, ..original });
        }
    }
}
