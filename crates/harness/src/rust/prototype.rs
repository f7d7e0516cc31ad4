//! A signature in C for a function of Rust that has no partner in C.
//!
//! An enum is a struct with the variant and then the fields of each. A slice that is a parameter is a pointer and a
//! length, and any other sequence is a struct with a length and an array.

use super::Function;
use super::types::{Form, Record, Type};
use crate::Error;

/// The elements that a sequence has room for, unless the inputs are longer.
const USUAL_ROOM: u64 = 32;
const RESERVED: &str = "asm auto bool case char default do double float goto inline int linux long main register restrict \
    short signed sizeof switch typedef typeof union unix unsigned void volatile NULL";

pub struct Prototype {
    pub definitions: Vec<String>,
    pub name: String,
    pub text: String,
}

struct Speller {
    definitions: Vec<String>,
    room: u64,
}

impl Prototype {
    /// A slice with a size needs no length. Nor does any with `has_lengths` off.
    pub fn of(
        function: &Function,
        sizes: &[Option<u64>],
        most_elements: u64,
        has_lengths: bool,
    ) -> Result<Self, Error> {
        let longest = sizes.iter().flatten().fold(most_elements, |most, &size| most.max(size));
        let mut speller = Speller { definitions: Vec::new(), room: USUAL_ROOM.max(4 * longest) };
        let refusal = |place: String| {
            move |part| Error::Uncallable {
                function: function.name.clone(),
                problem: format!("has a `{part}` in {place}, whose parts are not known"),
            }
        };
        let mut parameters = Vec::new();
        for ((name, of), size) in function.parameters.iter().zip(sizes) {
            let mut spell = |of| speller.spell(of).map_err(refusal(format!("`{name}`")));
            let (name, constant) = (identifier(name), if of.is_written() { "" } else { "const " });
            match &of.target().form {
                Form::Sequence(_) | Form::Text if !of.is_resizable() => {
                    let element = if let Form::Sequence(element) = &of.target().form {
                        spell(element)?
                    } else {
                        "char".into()
                    };
                    parameters.push(format!("{constant}{element} *{name}"));
                    parameters
                        .extend((has_lengths && size.is_none()).then(|| format!("size_t {name}_length")));
                }
                Form::Array(element, _) => parameters.push(format!("{constant}{} *{name}", spell(element)?)),
                _ if of.is_pointed() => parameters.push(format!("{constant}{} *{name}", spell(of)?)),
                _ => parameters.push(format!("{} {name}", spell(of)?)),
            }
        }
        let result =
            function.result.as_ref().map(|of| speller.spell(of).map_err(refusal("its result".into())));
        let (name, result) = (identifier(&function.name), result.transpose()?.unwrap_or("void".into()));
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        Ok(Self { definitions: speller.definitions, text: format!("{result} {name}({parameters})"), name })
    }
}

impl Type {
    /// Whether C passes a pointer in its place.
    pub(super) fn is_pointed(&self) -> bool {
        use Form::{Array, Boxed, RawPointer, Reference, Sequence, Text};
        matches!(self.form, Reference { .. } | Boxed(_) | RawPointer(_) | Array(..) | Sequence(_) | Text)
    }

    pub(super) fn is_written(&self) -> bool {
        matches!(self.form, Form::Reference { is_mutable: true, .. })
    }

    /// `&mut Vec` or `&mut String`.
    pub(super) fn is_resizable(&self) -> bool {
        self.is_written()
            && matches!(self.target().form, Form::Sequence(_) | Form::Text)
            && !self.target().is_unsized()
    }

    /// The names of its variants and fields, which are paired by position.
    pub(super) fn outline(&self) -> String {
        let fields = |record: &Record| {
            record.fields.iter().map(|(name, of)| format!("{name}:{},", of.outline())).collect::<String>()
        };
        match &self.target().form {
            Form::Array(element, _) | Form::Sequence(element) => element.outline(),
            Form::Record(record) => format!("({})", fields(record)),
            Form::Choice(variants) => {
                variants.iter().map(|one| format!("{}({})", one.name(), fields(one))).collect()
            }
            _ => String::new(),
        }
    }
}

impl Speller {
    /// The name of a C type, or else the part of the type that is in the way.
    fn spell(&mut self, of: &Type) -> Result<String, String> {
        let members = match &of.target().form {
            Form::Integer(integer) => {
                return Ok(match (integer.is_signed, integer.bytes) {
                    (true, 16) => "__int128".into(),
                    (false, 16) => "unsigned __int128".into(),
                    (is_signed, bytes) => format!("{}int{}_t", if is_signed { "" } else { "u" }, 8 * bytes),
                });
            }
            Form::Float(bytes) => return Ok(if *bytes == 4 { "float" } else { "double" }.into()),
            Form::Bool => return Ok("_Bool".into()),
            Form::Char => return Ok("uint32_t".into()),
            Form::Array(element, length) => format!("{} elements[{length}]; ", self.spell(element)?),
            Form::Sequence(element) => {
                format!("size_t length; {} elements[{}]; ", self.spell(element)?, self.room)
            }
            Form::Text => format!("size_t length; char text[{}]; ", self.room),
            Form::Record(record) => self.members(record, "")?,
            Form::Choice(variants) => {
                let members = variants.iter().map(|variant| self.members(variant, variant.name()));
                let members: String = members.collect::<Result<_, _>>()?;
                let number = self.definitions.len();
                let names: Vec<_> = variants
                    .iter()
                    .map(|variant| format!("{}_{number}", identifier(variant.name())))
                    .collect();
                self.definitions.push(format!("enum variant{number} {{ {} }};", names.join(", ")));
                format!("enum variant{number} variant; {members}")
            }
            _ => return Err(of.target().written.clone()),
        };
        let name = format!("struct type{}", self.definitions.len());
        self.definitions.push(format!("{name} {{ {members}}};"));
        Ok(name)
    }

    fn members(&mut self, record: &Record, variant: &str) -> Result<String, String> {
        let member = |(name, of): &(String, Type)| {
            let name = match variant {
                "" => identifier(name),
                _ => format!("{}_{}", identifier(variant), name.trim_start_matches("r#")),
            };
            Ok(format!("{} {name}; ", self.spell(of)?))
        };
        record.fields.iter().map(member).collect()
    }
}

pub(crate) fn identifier(name: &str) -> String {
    let is_reserved = |name| RESERVED.split_whitespace().any(|word| word == name);
    match name.strip_prefix("r#") {
        Some(keyword) => format!("{keyword}_"),
        None if is_reserved(name) => format!("{name}_"),
        None if name.starts_with(|first: char| first.is_ascii_digit()) => format!("_{name}"),
        None => name.into(),
    }
}
