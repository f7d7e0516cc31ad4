//! Gives a static method of Java a signature in C. A function of C makes Java's arrays, calls the method by a symbol that
//! `everypath_jvm::link` knows, and copies back what the call has left.

use everypath_ir::{Shape, TypeId};
use everypath_jvm::{ELEMENTS_OFFSET, Primitive, Signature, Type, array_symbol, side_prefix, string_symbols};
use everypath_llvm::CompileOptions;

use super::{check_receiver, uncallable};
use crate::comparison::ADMISSION;
use crate::{Choices, Error, Extent, Subject};

const STATICS: &str =
    "the static fields of Java start with their initial values, and what is written to them is left out";
const NOT_NULL: &str = "no array or string that Java gets is null";
/// The elements that a result has room for, unless the inputs are longer.
const USUAL_ROOM: u64 = 32;
const CHAR: Primitive = Primitive { letter: "C", name: "char", bytes: 2 };

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Its arrays have fixed sizes.
    Extracting,
    /// `side` counts the sides in Java. Without a partner it is the first side to get a signature in C.
    Comparing { side: usize, partner: Option<&'a Subject>, requirement: Option<&'a Signature> },
}

pub struct Bridge {
    pub subject: Subject,
    /// In the names of the C signature.
    pub sizes: Vec<(String, Extent)>,
}

struct Shim<'a> {
    declared: &'a Subject,
    prefix: String,
    given: &'a [(String, Extent)],
    sizes: Vec<(String, Extent)>,
    declarations: Vec<String>,
}

impl Bridge {
    pub fn new(
        method: &Signature,
        purpose: Purpose,
        choices: &Choices,
        options: &CompileOptions,
    ) -> Result<Self, Error> {
        let (side, partner, requirement) = match purpose {
            Purpose::Extracting => (0, None, None),
            Purpose::Comparing { side, partner, requirement } => (side, partner, requirement),
        };
        [method].into_iter().chain(requirement).try_for_each(|method| check_receiver(method, false))?;
        let includes =
            "#include <stddef.h>\n#include <stdint.h>\nvoid __everypath_unsupported(const char *);";
        let own;
        let declared = match partner {
            Some(partner) => partner,
            None => {
                let text = prototype(method, choices, matches!(purpose, Purpose::Comparing { .. }))?;
                own = Subject::generated(
                    &method.class,
                    &format!("{includes}\n{text} {{ __builtin_trap(); }}"),
                    &[&c_name(&method.name)],
                    options,
                )?;
                &own
            }
        };
        let theirs = declared.signature();
        if theirs.is_variadic {
            return Err(Error::Variadic(theirs.name.clone()));
        }
        let mut shim = Shim {
            declared,
            prefix: side_prefix(side),
            given: &choices.sizes,
            sizes: Vec::new(),
            declarations: Vec::new(),
        };
        let first = || format!("{}: {}", declared.file, theirs.prototype);
        let body = shim.body(method, false).map_err(|difference| Error::Mismatch {
            difference,
            first: first(),
            second: method.heading(),
        })?;
        let (mut functions, mut names) =
            (vec![format!("static {} {body}", theirs.prototype)], vec![theirs.name.as_str()]);
        if let Some(own) = requirement {
            let refusal = |difference| Error::BadRequirement {
                name: own.name.clone(),
                difference,
                first: first(),
                second: own.heading(),
            };
            let parameters =
                theirs.prototype.split_once(&format!("{}(", theirs.name)).map_or("void)", |(_, rest)| rest);
            functions.push(format!(
                "static int {ADMISSION}({parameters} {}",
                shim.body(own, true).map_err(refusal)?
            ));
            names.push(ADMISSION);
        }
        let text = [&[includes.to_owned()][..], &theirs.definitions, &shim.declarations, &functions]
            .concat()
            .join("\n");
        let mut subject = Subject::generated(&method.class, &text, &names, options)?;
        subject.assumes.push(STATICS.into());
        subject
            .assumes
            .extend(method.parameters.iter().any(|(_, of)| elements(of).is_some()).then(|| NOT_NULL.into()));
        subject
            .assumes
            .extend(requirement.map(|own| format!("`{}` admits the input (--requires)", own.name)));
        let is_used = |name: &String| {
            shim.sizes.iter().any(|size| size.0 == *name)
                || method.parameters.iter().any(|own| own.0 == *name)
        };
        let others: Vec<_> = choices.sizes.iter().filter(|(name, _)| !is_used(name)).cloned().collect();
        Ok(Self { subject, sizes: [shim.sizes, others].concat() })
    }
}

/// For a method that has no partner in C. An array is a pointer and a length, and as a result a struct, whose length is -1 for null.
fn prototype(method: &Signature, choices: &Choices, has_lengths: bool) -> Result<String, Error> {
    let unknown = |of: &Type| {
        uncallable(method, format!("has a `{}`, which is no primitive, array of those or string", of.name()))
    };
    let (mut parameters, mut longest) = (Vec::new(), choices.most_elements);
    for (name, of) in &method.parameters {
        let size = choices.sizes.iter().find(|size| size.0 == *name);
        if let Some((_, Extent::Elements(count))) = size {
            longest = longest.max(*count);
        }
        let name = c_name(name);
        match (of, elements(of)) {
            (Type::Primitive(primitive), _) => parameters.push(format!("{} {name}", c_type(*primitive))),
            (_, Some(element)) => {
                parameters.push(format!(
                    "{}{} *{name}",
                    if matches!(of, Type::Text(_)) { "const " } else { "" },
                    c_type(element)
                ));
                parameters.extend((has_lengths && size.is_none()).then(|| format!("size_t {name}_length")));
            }
            _ => return Err(unknown(of)),
        }
    }
    let (definition, result) = match &method.result {
        None => (String::new(), "void"),
        Some(Type::Primitive(primitive)) => (String::new(), c_type(*primitive)),
        Some(of) => {
            let (element, room) =
                (c_type(elements(of).ok_or_else(|| unknown(of))?), USUAL_ROOM.max(4 * longest));
            (
                format!("struct sequence {{ int32_t length; {element} elements[{room}]; }};\n"),
                "struct sequence",
            )
        }
    };
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    Ok(format!("{definition}static {result} {}({parameters})", c_name(&method.name)))
}

impl Shim<'_> {
    /// An error says how the signatures differ.
    fn body(&mut self, method: &Signature, is_requirement: bool) -> Result<String, String> {
        let theirs = self.declared.signature();
        let (mut lines, mut arguments, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let mut lengths = theirs.parameters.len().saturating_sub(method.parameters.len());
        let (mut others, counts_differ) =
            (theirs.parameters.iter().peekable(), || "they have different numbers of parameters".to_owned());
        for (index, (name, of)) in method.parameters.iter().enumerate() {
            let other = others.next().ok_or_else(counts_differ)?;
            let misfit = || {
                format!("`{name}` is a `{}`, and `{}` is not of that kind and size", of.name(), other.name)
            };
            if let Type::Primitive(primitive) = *of {
                self.fits(primitive, other.type_id).then_some(()).ok_or_else(misfit)?;
                arguments.push((passed_as(primitive), format!("({}){}", c_type(primitive), other.name)));
                continue;
            }
            let Shape::Pointer { pointee } = self.declared.type_of(other.type_id).shape else {
                return Err(misfit());
            };
            let pointee = pointee.unwrap_or(self.declared.byte_type());
            let element = elements(of).filter(|&element| self.fits(element, pointee)).ok_or_else(misfit)?;
            let given =
                self.given.iter().find(|size| size.0 == *name || size.0 == other.name).map(|size| &size.1);
            let length =
                others.next_if(|next| lengths > 0 && self.is_integer(next.type_id)).inspect(|_| lengths -= 1);
            let (count, extent) = match (length, given) {
                (Some(length), None | Some(Extent::Counted(_))) => {
                    (length.name.clone(), Extent::Counted(length.name.clone()))
                }
                (Some(length), Some(Extent::Elements(count))) => {
                    return Err(format!(
                        "`{}` is the length of `{name}`, so use --max-elements {count} in place of --size",
                        length.name
                    ));
                }
                (None, Some(extent @ Extent::Elements(count))) => (count.to_string(), extent.clone()),
                _ => return Err(format!("the length of `{name}` is not known, so it needs --size {name}=N")),
            };
            if !self.sizes.iter().any(|size| size.0 == other.name) {
                self.sizes.push((other.name.clone(), extent));
            }
            let (array, make) =
                (format!("everypath_array{index}"), self.declare("char *", &array_symbol(element), &["int"]));
            let (inside, bytes) =
                (format!("{array} + {ELEMENTS_OFFSET}"), format!("(size_t){count} * {}", element.bytes));
            lines.push(format!(
                "char *{array} = {make}({count});\n    __builtin_memcpy({inside}, {}, {bytes});",
                other.name
            ));
            if let Type::Text(_) = of {
                lines.push(format!(
                    "{array} = {}({array});",
                    self.declare("char *", string_symbols()[0], &["char *"])
                ));
            } else if !is_requirement {
                // Also where C says `const`, since the other side has then left it as it was.
                after.push(format!("__builtin_memcpy((void *){}, {inside}, {bytes});", other.name));
            }
            arguments.push(("char *", array));
        }
        if others.next().is_some() {
            return Err(counts_differ());
        }
        let (types, arguments): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
        let returned = match &method.result {
            None => "void",
            Some(Type::Primitive(primitive)) => passed_as(*primitive),
            Some(_) => "char *",
        };
        let call = format!("{}({});", self.declare(returned, &method.symbol, &types), arguments.join(", "));
        lines.push(if method.result.is_some() {
            format!("{returned} everypath_result = {call}")
        } else {
            call
        });
        lines.extend(after);
        lines.push(self.returning(method, is_requirement)?);
        Ok(format!("{{\n    {}\n}}", lines.join("\n    ")))
    }

    fn returning(&mut self, method: &Signature, is_requirement: bool) -> Result<String, String> {
        let misfit = || "their results are not of the same kind and size".to_owned();
        match (&method.result, &self.declared.signature().result) {
            (Some(Type::Primitive(Primitive { letter: "Z", .. })), _) if is_requirement => {
                Ok("return everypath_result;".into())
            }
            _ if is_requirement => Err("its result is no `boolean`".into()),
            (None, None) => Ok("return;".into()),
            (Some(Type::Primitive(own)), Some(other)) => {
                let fits =
                    self.fits(*own, other.type_id) || own.letter == "Z" && self.is_integer(other.type_id);
                fits.then(|| "return everypath_result;".into()).ok_or_else(misfit)
            }
            (Some(own), Some(other)) => {
                let Shape::Structure { fields } = &self.declared.type_of(other.type_id).shape else {
                    return Err(misfit());
                };
                let [length, room] = &fields[..] else { return Err(misfit()) };
                let Shape::Array { element, length: Some(most) } = self.declared.type_of(room.type_id).shape
                else {
                    return Err(misfit());
                };
                let element = elements(own)
                    .filter(|&own| self.fits(own, element) && self.is_integer(length.type_id))
                    .ok_or_else(misfit)?;
                let array = match own {
                    Type::Text(_) => format!(
                        "{}(everypath_result)",
                        self.declare("char *", string_symbols()[1], &["char *"])
                    ),
                    _ => "everypath_result".into(),
                };
                let lines = [
                    format!("{} everypath_all;", other.own_type),
                    "__builtin_memset(&everypath_all, 0, sizeof everypath_all);".into(),
                    format!("everypath_all.{} = -1;", length.name),
                    "if (!everypath_result) return everypath_all;".into(),
                    format!("char *everypath_array = {array};"),
                    format!(
                        "int everypath_count = everypath_all.{} = ((int *)everypath_array)[1];",
                        length.name
                    ),
                    format!(
                        "if (everypath_count > {most}) __everypath_unsupported(\"a result of more than {most} elements\");"
                    ),
                    format!(
                        "__builtin_memcpy(everypath_all.{}, everypath_array + {ELEMENTS_OFFSET}, (size_t)everypath_count * {});",
                        room.name, element.bytes
                    ),
                    "return everypath_all;".into(),
                ];
                Ok(lines.join("\n    "))
            }
            _ => Err("only one has a result".into()),
        }
    }

    /// Returns the name that C calls it by.
    fn declare(&mut self, result: &str, symbol: &str, parameters: &[&str]) -> String {
        let name = format!("everypath_{}_{}", self.prefix.trim_end_matches(':'), self.declarations.len());
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        let label: String = format!("{}{symbol}", self.prefix).bytes().map(escaped).collect();
        self.declarations.push(format!("{result} {name}({parameters}) __asm__(\"{label}\");"));
        name
    }

    fn is_integer(&self, id: TypeId) -> bool {
        use Shape::*;
        matches!(
            self.declared.type_of(id).shape,
            Signed | Unsigned | SignedChar | UnsignedChar | Enumeration { .. }
        )
    }

    /// Java has no unsigned numbers, so the bits are what is compared.
    fn fits(&self, own: Primitive, other: TypeId) -> bool {
        let of = self.declared.type_of(other);
        of.size == u64::from(own.bytes)
            && match own.letter {
                "Z" => matches!(of.shape, Shape::Boolean),
                "F" | "D" => matches!(of.shape, Shape::Float),
                _ => self.is_integer(other),
            }
    }
}

fn escaped(byte: u8) -> String {
    if byte.is_ascii_graphic() && !b"\"\\?".contains(&byte) {
        char::from(byte).into()
    } else {
        format!("\\{byte:03o}")
    }
}

fn elements(of: &Type) -> Option<Primitive> {
    match of {
        Type::Text(_) => Some(CHAR),
        Type::Array(element) => match **element {
            Type::Primitive(primitive) => Some(primitive),
            _ => None,
        },
        _ => None,
    }
}

fn c_type(primitive: Primitive) -> &'static str {
    match primitive.letter {
        "Z" => "_Bool",
        "B" => "int8_t",
        "C" => "uint16_t",
        "S" => "int16_t",
        "I" => "int32_t",
        "J" => "int64_t",
        _ => primitive.name,
    }
}

/// The JVM holds every narrow number in an `int`.
fn passed_as(primitive: Primitive) -> &'static str {
    if primitive.bytes < 4 { "int32_t" } else { c_type(primitive) }
}

fn c_name(name: &str) -> String {
    crate::rust::identifier(&name.replace('$', "_"))
}
