//! Where a program starts.

use std::rc::Rc;

use crate::classes::{Class, Classes, MethodOf, flags};
use crate::descriptor::{self, source_name};
use crate::{Built, Error};

pub const ARGUMENTS: &str = "[Ljava/lang/String;";

/// Returns a name that `find` takes.
pub fn choose(built: &Built, wanted: &str, classes: &mut Classes) -> Result<String, Error> {
    let own: Vec<_> = built.own_classes.iter().filter_map(|name| classes.get(name).ok()).collect();
    let mut methods: Vec<_> = own
        .iter()
        .filter(|class| class.is_users)
        .filter_map(|class| startable(class, wanted))
        .map(|method| method.full_name())
        .collect();
    classes.error.take().map_or(Ok(()), Err)?;
    let whole = with_package(built, wanted);
    match methods.len() {
        0 if wanted == "main" => {
            // The reason may be that a superclass is missing.
            let missing = built.own_classes.iter().find_map(|name| classes.get(name).err());
            Err(missing.map_or(Error::NoMain, |missing| {
                Error::MissingClass(format!("the program needs {}", missing.0))
            }))
        }
        0 if !whole.contains('.') || class_named(&whole, classes).is_ok() => {
            find(&format!("{whole}.main"), classes).map(|method| method.full_name())
        }
        0 => find(&whole, classes).map(|method| method.full_name()),
        1 => Ok(methods.remove(0)),
        _ => Err(Error::SeveralMains(methods)),
    }
}

/// A name that begins with one of the user's own classes needs no package.
pub fn with_package(built: &Built, name: &str) -> String {
    let own = built.own_classes.iter().find(|class| class.rsplit('/').next() == name.split('.').next());
    match own.map(|class| descriptor::package(class)) {
        Some(package) if !package.is_empty() => format!("{}.{name}", source_name(package)),
        _ => name.into(),
    }
}

pub fn find(entry: &str, classes: &mut Classes) -> Result<MethodOf, Error> {
    let (class, method) = entry.rsplit_once('.').unwrap_or((entry, "main"));
    let found = startable(&class_named(class, classes)?, method);
    found.ok_or_else(|| Error::NoEntry { class: class.into(), method: method.into() })
}

/// A nested class may be named with dots.
pub fn class_named(name: &str, classes: &mut Classes) -> Result<Rc<Class>, Error> {
    let mut name = name.replace('.', "/");
    let first = classes.get(&name);
    while let (Err(_), Some(slash)) = (&first, name.rfind('/')) {
        name.replace_range(slash..=slash, "$");
        if let Ok(class) = classes.get(&name) {
            return Ok(class);
        }
    }
    classes.error.take().map_or(Ok(()), Err)?;
    first.map_err(|missing| Error::MissingClass(format!("the program needs {}", missing.0)))
}

fn startable(class: &Rc<Class>, name: &str) -> Option<MethodOf> {
    let named = (0..class.methods.len())
        .map(|index| MethodOf(class.clone(), index))
        .filter(|method| *method.name == *name);
    let takes_nothing =
        |method: &MethodOf| matches!(descriptor::split(&method.descriptor).0[..], [] | [ARGUMENTS]);
    named
        .filter(|method| method.has(flags::STATIC) && takes_nothing(method))
        .max_by_key(|method| method.descriptor.contains(ARGUMENTS))
}
