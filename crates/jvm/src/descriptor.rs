//! The JVM's spellings of types. A class is named as in `java/lang/String`, `[I` or `int`.

use everypath_ir::Width;

pub const OBJECT: &str = "java/lang/Object";
pub const STRING: &str = "java/lang/String";

/// Each has a descriptor, a name, a size in bytes and the class that boxes it.
pub const PRIMITIVES: [(&str, &str, u32, &str); 9] = [
    ("Z", "boolean", 1, "java/lang/Boolean"),
    ("B", "byte", 1, "java/lang/Byte"),
    ("C", "char", 2, "java/lang/Character"),
    ("S", "short", 2, "java/lang/Short"),
    ("I", "int", 4, "java/lang/Integer"),
    ("J", "long", 8, "java/lang/Long"),
    ("F", "float", 4, "java/lang/Float"),
    ("D", "double", 8, "java/lang/Double"),
    ("V", "void", 0, "java/lang/Void"),
];

/// What the operand stack tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    pub fn of(descriptor: &str) -> Self {
        match descriptor {
            "Z" | "B" | "C" | "S" | "I" => Self::Int,
            "J" => Self::Long,
            "F" => Self::Float,
            "D" => Self::Double,
            _ => Self::Reference,
        }
    }

    pub fn of_result(descriptor: &str) -> Option<Self> {
        (descriptor != "V").then(|| Self::of(descriptor))
    }

    pub fn width(self) -> Width {
        if matches!(self, Self::Int | Self::Float) { 32 } else { 64 }
    }

    /// How many of the JVM's local variables it takes.
    pub fn words(self) -> u16 {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }
}

/// The parameters and the result of a method.
pub fn split(descriptor: &str) -> (Vec<&str>, &str) {
    let (mut rest, mut parameters) = (descriptor.strip_prefix('(').unwrap_or(descriptor), Vec::new());
    while !rest.is_empty() && !rest.starts_with(')') {
        let element = rest.trim_start_matches('[');
        let length = if element.starts_with('L') { element.find(';').unwrap_or(0) + 1 } else { 1 };
        let (parameter, others) =
            rest.split_at_checked(rest.len() - element.len() + length).unwrap_or((rest, ""));
        parameters.push(parameter);
        rest = others;
    }
    (parameters, rest.strip_prefix(')').unwrap_or("V"))
}

pub fn bytes(descriptor: &str) -> u32 {
    PRIMITIVES.iter().find(|primitive| primitive.0 == descriptor).map_or(8, |primitive| primitive.2)
}

pub fn box_of(descriptor: &str) -> Option<&'static str> {
    PRIMITIVES.iter().find(|primitive| primitive.0 == descriptor).map(|primitive| primitive.3)
}

pub fn class_name(descriptor: &str) -> &str {
    let primitive =
        PRIMITIVES.iter().find(|primitive| primitive.0 == descriptor).map(|primitive| primitive.1);
    primitive.or_else(|| descriptor.strip_prefix('L')?.strip_suffix(';')).unwrap_or(descriptor)
}

pub fn of_class(name: &str) -> String {
    match PRIMITIVES.iter().find(|primitive| primitive.1 == name) {
        Some(primitive) => primitive.0.into(),
        None if name.starts_with('[') => name.into(),
        None => format!("L{name};"),
    }
}

/// As in `java.util.Map$Entry[]`.
pub fn source_name(class: &str) -> String {
    match class.strip_prefix('[') {
        Some(element) => format!("{}[]", source_name(class_name(element))),
        None => class.replace('/', "."),
    }
}

pub fn package(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}
