//! Gives functions of Rust a signature in C. A function of C passes the addresses of its result and its parameters to
//! one of Rust, which converts them, makes the call, and stores what the call has left.

use everypath_llvm::CompileOptions;
use everypath_rust::Addition;

use super::Function;
use super::conversion::{Converted, Converter, all, load, mismatch};
use super::layout::{Kind, Layout};
use super::pairing::{Count, Pair, pair};
use super::prototype::Prototype;
use super::types::Form;
use crate::comparison::ADMISSION;
use crate::{Choices, Error, Extent, Subject};

/// Is in the message of the panic for an output that the other side could never have.
pub const MISFIT: &str = "has a value beyond the other side's";

const DECLARATIONS: &str = "unsafe extern \"C\" {\n    fn __everypath_unsupported(what: *const u8);\n}";
const STATICS: &str =
    "the statics of Rust start with their initial values, and what is written to them is left out";

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// One function, whose slices have fixed sizes.
    Extracting,
    /// With the function of C, or else between two of Rust.
    Comparing { partner: Option<&'a Subject>, requirement: Option<&'a Function> },
}

pub struct Bridge {
    /// One for each function.
    pub subjects: Vec<Subject>,
    pub additions: Vec<Addition>,
    /// In the names of the C signature.
    pub sizes: Vec<(String, Extent)>,
}

impl Bridge {
    pub fn new(
        functions: &[&Function],
        purpose: Purpose,
        choices: &Choices,
        options: &CompileOptions,
    ) -> Result<Self, Error> {
        let (partner, requirement, is_comparing) = match purpose {
            Purpose::Extracting => (None, None, false),
            Purpose::Comparing { partner, requirement } => (partner, requirement, true),
        };
        let first = functions[0];
        let mut given = choices.sizes.clone();
        let prototype = match partner.map(Subject::signature) {
            Some(own) => Prototype {
                definitions: own.definitions.clone(),
                name: own.name.clone(),
                text: own.prototype.clone(),
            },
            None => {
                given.iter_mut().for_each(|(name, _)| use_first_name(functions, name));
                Prototype::of(first, &first.sizes(&given)?, choices.most_elements, is_comparing)?
            }
        };
        let empty = shim(&prototype, "{ __builtin_trap(); }", None);
        let declared = match partner {
            Some(partner) => partner,
            None => &Subject::generated(&first.place, &empty, &[&prototype.name], options)?,
        };
        let signature = declared.signature();
        if signature.is_variadic {
            return Err(Error::Variadic(signature.name.clone()));
        }

        let mut bridge = Self { subjects: Vec::new(), additions: Vec::new(), sizes: Vec::new() };
        let mut converter = Converter {
            is_own_prototype: partner.is_none(),
            most_elements: choices.most_elements,
            assumes: [STATICS.into()].into(),
            variables: 0,
        };
        for (index, function) in functions.iter().copied().chain(requirement).enumerate() {
            let is_requirement = index == functions.len();
            let refusal = |difference| {
                let heading = |function: &Function| format!("{}: {}", function.place, function.heading());
                let (other, second) =
                    (partner.map(|own| format!("{}: {}", own.file, signature.prototype)), heading(function));
                let first = other.unwrap_or_else(|| heading(first));
                match is_requirement {
                    true => Error::BadRequirement { name: function.name.clone(), difference, first, second },
                    false => Error::Mismatch { difference, first, second },
                }
            };
            if partner.is_none() && outline(first, is_requirement) != outline(function, is_requirement) {
                return Err(refusal(
                    "their structs or enums differ in the names or the order of their parts".into(),
                ));
            }
            let pairs = pair(function, declared, &given).map_err(refusal)?;
            bridge.add_sizes(function, declared, &pairs, is_comparing)?;
            let call = Call { function, declared, pairs: &pairs, is_requirement };
            let [admits, calls] = call.bodies(&mut converter).map_err(refusal)?;
            let texts = [("admits", admits), ("calls", calls)].map(|(verb, body)| {
                (
                    format!("everypath_rust_{verb}{index}"),
                    format!("(everypath: *const *mut u8) -> bool {{\n{body}}}"),
                )
            });
            bridge.additions.push(function.addition(DECLARATIONS, &texts));
        }
        let is_known =
            |name: &String| functions.iter().any(|one| one.parameters.iter().any(|(own, _)| own == name));
        let is_set = |name: &String| bridge.sizes.iter().any(|(own, _)| own == name);
        given.retain(|(name, _)| {
            !is_set(name) && (!is_known(name) || signature.parameters.iter().any(|own| own.name == *name))
        });
        bridge.sizes.extend(given);

        converter
            .assumes
            .extend(requirement.map(|own| format!("`{}` admits the input (--requires)", own.name)));
        let addresses: String =
            signature.parameters.iter().map(|own| format!(", (void *)&{}", own.name)).collect();
        let list = |result: &str| format!("void *everypath_all[] = {{{result}{addresses}}};");
        let (result, returned) = match signature.result {
            Some(_) => {
                let names: Vec<_> = signature.parameters.iter().map(|own| own.name.as_str()).collect();
                (format!("__typeof__({}({}))", prototype.name, names.join(", ")), "everypath_result")
            }
            None => ("char".into(), ""),
        };
        let mut checks: Vec<_> = (0..bridge.additions.len()).map(|index| format!("admits{index}")).collect();
        checks.extend(requirement.map(|_| format!("calls{}", functions.len())));
        let checks: Vec<_> =
            checks.iter().map(|name| format!("everypath_rust_{name}(everypath_all)")).collect();
        let admission = format!("{{\n    {}\n    return {};\n}}", list("0"), checks.join(" && "));
        for (index, function) in functions.iter().enumerate() {
            let lines = [
                format!("{result} everypath_result;"),
                "__builtin_memset((void *)&everypath_result, 0, sizeof everypath_result);".into(),
                list("(void *)&everypath_result"),
                format!(
                    "{}everypath_rust_calls{index}(everypath_all);",
                    if is_comparing { String::new() } else { format!("klee_assume({});\n    ", checks[0]) }
                ),
                format!("return {returned};"),
            ];
            let admission = (is_comparing && index == 0).then_some(admission.as_str());
            let text = shim(&prototype, &format!("{{\n    {}\n}}", lines.join("\n    ")), admission);
            let names: Vec<_> =
                [prototype.name.as_str()].into_iter().chain(admission.map(|_| ADMISSION)).collect();
            let mut subject = Subject::generated(&function.place, &text, &names, options)?;
            subject.assumes.extend(std::mem::take(&mut converter.assumes));
            bridge.subjects.push(subject);
        }
        Ok(bridge)
    }

    fn add_sizes(
        &mut self,
        function: &Function,
        declared: &Subject,
        pairs: &[Pair],
        is_comparing: bool,
    ) -> Result<(), Error> {
        let name = |position: usize| declared.signature().parameters[position].name.clone();
        for (pair, (own, _)) in pairs.iter().zip(&function.parameters) {
            let extent = match pair.count {
                None => continue,
                Some(Count::Fixed(count, _)) => Extent::Elements(count),
                Some(Count::Parameter(length)) => Extent::Counted(name(length)),
                Some(Count::Terminated) if is_comparing => Extent::String,
                Some(_) => return Err(Error::UnknownSize { name: own.clone(), unit: "elements".into() }),
            };
            match self.sizes.iter().find(|(known, _)| *known == name(pair.position)) {
                Some((_, known)) if *known != extent => {
                    let problem = format!("takes another number of elements in `{own}` than the other side");
                    return Err(Error::Uncallable { function: function.name.clone(), problem });
                }
                Some(_) => {}
                None => self.sizes.push((name(pair.position), extent)),
            }
        }
        Ok(())
    }
}

struct Call<'a> {
    function: &'a Function,
    declared: &'a Subject,
    pairs: &'a [Pair],
    is_requirement: bool,
}

impl Call<'_> {
    /// Of the function that says whether the input is valid, and of the one that makes the call.
    fn bodies(&self, converter: &mut Converter) -> Converted<[String; 2]> {
        let signature = self.declared.signature();
        let (mut conditions, mut lines, mut arguments, mut stores) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, ((name, of), pair)) in self.function.parameters.iter().zip(self.pairs).enumerate() {
            let (theirs, variable) =
                (&signature.parameters[pair.position], format!("everypath_argument{index}"));
            let (owned, borrow) = match &of.form {
                Form::Reference { target, is_mutable } => {
                    (&**target, if *is_mutable { "&mut " } else { "&" })
                }
                Form::Boxed(target) => (&**target, ""),
                _ => (of, ""),
            };
            let Some(each) = Layout::of_target(self.declared, theirs.type_id) else {
                let reading = converter.read(
                    of,
                    &Layout::of(self.declared, theirs.type_id),
                    &slot(pair.position),
                    name,
                )?;
                conditions.extend(reading.conditions);
                arguments.push(reading.value);
                continue;
            };
            let at = load("*mut u8", &slot(pair.position));
            let Some(count) = pair.count else {
                let Form::RawPointer(target) = &of.form else { return Err(mismatch(of, &each, name)) };
                match (&target.form, &each.kind) {
                    (Form::Integer(own), Kind::Integer(_) | Kind::Character) if own.bytes == each.bytes => {}
                    (Form::Float(bytes), Kind::Float) if *bytes == each.bytes => {}
                    _ if target.written.ends_with("c_void") => {}
                    _ => return Err(mismatch(target, &each, name)),
                }
                arguments.push(format!("{at}.cast()"));
                continue;
            };
            if of.is_resizable() && !converter.is_own_prototype {
                return Err(format!("`{name}` is a `{}`, whose length C cannot change", of.written));
            }
            let is_many =
                matches!(owned.form, Form::Array(..) | Form::Sequence(_) | Form::Text) && !of.is_resizable();
            let count = match count {
                Count::Fixed(count, length) => {
                    conditions.extend(length.map(|length| format!("{} == {count}", self.length(length))));
                    let holder = length.map(|length| &signature.parameters[length].name);
                    converter.assumes.extend(holder.map(|length| format!("`{length}` is {count}")));
                    count.to_string()
                }
                Count::Parameter(length) => format!("({} as usize)", self.length(length)),
                _ => format!("std::ffi::CStr::from_ptr({at}.cast()).to_bytes().len()"),
            };
            let reading = match is_many {
                true => converter.read_elements(owned, &each, &at, &count, name)?,
                false => converter.read(owned, &each, &at, name)?,
            };
            conditions.extend(reading.conditions);
            lines.push(format!("let mut {variable} = {};", reading.value));
            arguments.push(match borrow {
                "" => of.pointing_to(&variable),
                _ => format!("{borrow}{variable}{}", if owned.is_unsized() { "[..]" } else { "" }),
            });
            if of.is_written() && !self.is_requirement {
                let value = format!("(&{variable})");
                stores.push(match is_many {
                    true => converter.write_elements(owned, &each, &value, &at, name)?,
                    false => converter.write(owned, &each, &value, &at, name)?,
                });
            }
        }
        lines.push(format!("let everypath_result = {};", self.function.call(&arguments)));
        // The result may borrow from the arguments, so it goes first.
        match (&self.function.result, &signature.result) {
            (Some(own), _) if self.is_requirement && matches!(own.form, Form::Bool) => {}
            _ if self.is_requirement => return Err("its result is no `bool`".into()),
            (Some(own), Some(theirs)) => {
                let layout = Layout::of(self.declared, theirs.type_id);
                lines.push(converter.write(own, &layout, "(&everypath_result)", "(*everypath)", "result")?);
                lines.push("std::mem::drop(everypath_result);".into());
            }
            (None, None) => {}
            _ => return Err("only one has a result".into()),
        }
        lines.extend(stores);
        lines.push(if self.is_requirement { "everypath_result" } else { "true" }.into());
        Ok([vec![all(&conditions)], lines]
            .map(|lines| lines.iter().map(|line| format!("    {}\n", line.trim_end())).collect()))
    }

    fn length(&self, position: usize) -> String {
        let layout = Layout::of(self.declared, self.declared.signature().parameters[position].type_id);
        let name = if let Kind::Integer(integer) = layout.kind { integer.name } else { "usize".into() };
        format!("({} as i128)", load(&name, &slot(position)))
    }
}

/// The address of a parameter of C.
fn slot(position: usize) -> String {
    format!("(*everypath.add({}))", position + 1)
}

/// Its functions are static, so that their names clash with none.
fn shim(prototype: &Prototype, body: &str, admission: Option<&str>) -> String {
    let mut lines =
        vec!["#include <stddef.h>\n#include <stdint.h>\nvoid klee_assume(__UINTPTR_TYPE__);".to_owned()];
    lines.extend((0..3).map(|index| {
        format!("_Bool everypath_rust_admits{index}(void **), everypath_rust_calls{index}(void **);")
    }));
    lines.extend(prototype.definitions.iter().cloned());
    lines.push(format!("static {} {body}", prototype.text));
    let parameters =
        prototype.text.split_once(&format!("{}(", prototype.name)).map_or("void)", |(_, rest)| rest);
    lines.extend(admission.map(|body| format!("static int {ADMISSION}({parameters} {body}")));
    lines.join("\n")
}

fn use_first_name(functions: &[&Function], name: &mut String) {
    let position = functions.iter().find_map(|one| one.parameters.iter().position(|(own, _)| own == name));
    if let Some((first, _)) = position.and_then(|position| functions[0].parameters.get(position)) {
        name.clone_from(first);
    }
}

fn outline(function: &Function, lacks_result: bool) -> Vec<String> {
    let all =
        function.parameters.iter().map(|(_, of)| of).chain(function.result.iter().filter(|_| !lacks_result));
    all.map(|of| of.outline()).filter(|outline| !outline.is_empty()).collect()
}
