//! The harness that calls one function on every input within the bounds.

use std::collections::BTreeSet;

use everypath_rust::Addition;

use super::Function;
use super::types::{Form, Record, Type};
use crate::{Choices, Error, Extent, TRIAL_PREFIX};

const SDK: &str = "everypath_sdk";
const DECLARATIONS: &str = "unsafe extern \"C\" {\n    fn __everypath_assumes(sentence: *const u8);\n}";

pub struct Trial {
    pub entry: String,
    pub addition: Addition,
}

struct Maker {
    most_elements: u64,
    assumes: BTreeSet<String>,
}

impl Trial {
    pub fn new(function: &Function, choices: &Choices) -> Result<Self, Error> {
        let (mut maker, mut lines) =
            (Maker { most_elements: choices.most_elements, assumes: BTreeSet::new() }, Vec::new());
        let sizes = function.sizes(&choices.sizes)?;
        for ((name, of), size) in function.parameters.iter().zip(sizes) {
            let (owned, borrow) = match &of.form {
                Form::Reference { target, is_mutable } => {
                    (&**target, Some(if *is_mutable { "&mut " } else { "&" }))
                }
                _ => (of, None),
            };
            let value = maker.make(owned, name, size).map_err(|part| Error::Uncallable {
                function: function.name.clone(),
                problem: format!("takes a `{part}` in `{name}`, which cannot be built"),
            })?;
            let is_one_call = owned.arbitrary.is_some() || value.starts_with(&format!("{SDK}::any_"));
            let value = if is_one_call { value } else { format!("{SDK}::__private::whole(|| {value})") };
            lines.push(format!("let mut {name} = {value};"));
            let all = if owned.is_unsized() { "[..]" } else { "" };
            lines.extend(borrow.map(|borrow| format!("let {name} = {borrow}{name}{all};")));
        }
        for condition in &choices.conditions {
            syn::parse_str::<syn::Expr>(condition)
                .map_err(|why| Error::BadCondition(condition.clone(), why.to_string()))?;
            // A comment in it ends with its line.
            lines.push(format!("{SDK}::assume(\n    {condition}\n);"));
            maker.assumes.insert(format!("`{condition}` holds (--assume)"));
        }
        let names: Vec<_> = function.parameters.iter().map(|(name, _)| name.clone()).collect();
        lines.push(format!("std::hint::black_box({});", function.call(&names)));
        let stated = maker
            .assumes
            .iter()
            .map(|line| format!("__everypath_assumes({:?}.as_ptr());", line.clone() + "\0"));
        let body: Vec<_> = stated.chain(lines).collect();
        let entry =
            format!("{TRIAL_PREFIX}{}", function.name.replace(|letter: char| !letter.is_ascii(), "_"));
        let text = format!("() {{\n    {}\n}}", body.join("\n").replace('\n', "\n    "));
        Ok(Self { addition: function.addition(DECLARATIONS, &[(entry.clone(), text)]), entry })
    }
}

impl Function {
    /// For each parameter, the number of elements that the user has fixed.
    pub(super) fn sizes(&self, given: &[(String, Extent)]) -> Result<Vec<Option<u64>>, Error> {
        let mut sizes = vec![None; self.parameters.len()];
        for (name, extent) in given {
            let is_it = |(own, of): &(String, Type)| {
                own == name && matches!(of.target().form, Form::Sequence(_) | Form::Text)
            };
            let (Some(position), Extent::Elements(count)) = (self.parameters.iter().position(is_it), extent)
            else {
                return Err(Error::NoSlice { name: name.clone(), heading: self.heading() });
            };
            if *count > crate::layout::MOST_BYTES {
                return Err(Error::TooLarge { name: name.clone(), most: crate::layout::MOST_BYTES });
            } else if sizes[position].replace(*count).is_some_and(|earlier| earlier != *count) {
                return Err(Error::ConflictingSizes(name.clone()));
            }
        }
        Ok(sizes)
    }
}

impl Maker {
    /// An expression for any value, or else the part of the type that is in the way.
    fn make(&mut self, of: &Type, name: &str, size: Option<u64>) -> Result<String, String> {
        if let Some(spelling) = &of.arbitrary {
            return Ok(format!("{SDK}::any::<{spelling}>()"));
        }
        let most = self.most_elements;
        Ok(match &of.form {
            Form::Text => {
                self.state_length(name, size, "byte");
                size.map_or(format!("{SDK}::any_string({most})"), |size| {
                    format!(
                        "{{ let bytes = {SDK}::any::<[u8; {size}]>(); {SDK}::assume({SDK}::__private::is_utf8(&bytes)); \
                         std::string::String::from_utf8_unchecked(bytes.to_vec()) }}"
                    )
                })
            }
            Form::Sequence(element) => {
                self.state_length(name, size, "element");
                match (&element.arbitrary, size) {
                    (Some(element), None) => format!("{SDK}::any_vec::<{element}>({most})"),
                    (Some(element), Some(size)) => {
                        format!("std::vec::Vec::from({SDK}::any::<[{element}; {size}]>())")
                    }
                    (None, _) => {
                        let count = size
                            .map_or(format!("{SDK}::any_vec::<()>({most}).len()"), |size| size.to_string());
                        let each = self.make(element, &format!("{name}[_]"), None)?;
                        format!("(0..{count}).map(|_| {each}).collect::<std::vec::Vec<_>>()")
                    }
                }
            }
            Form::Array(element, length) => {
                format!(
                    "std::array::from_fn::<_, {length}, _>(|_| {})",
                    self.make(element, &format!("{name}[_]"), None)?
                )
            }
            Form::Reference { target, .. } | Form::Boxed(target) => {
                of.pointing_to(&self.make(target, name, size)?)
            }
            Form::Record(record) => {
                if !record.path.is_empty() && !record.fields.is_empty() {
                    self.assumes.insert(format!(
                        "the fields of a `{}` hold any values, whatever its constructors allow",
                        record.name()
                    ));
                }
                self.record(record, name)?
            }
            Form::Choice(variants) => {
                let mut arms = String::new();
                for (index, variant) in variants.iter().enumerate() {
                    let pattern = if index + 1 == variants.len() { "_".into() } else { index.to_string() };
                    arms += &format!("{pattern} => {}, ", self.record(variant, name)?);
                }
                let value = format!("match {SDK}::__private::variant({}) {{ {arms}}}", variants.len());
                // With this match, rustc confirms that no variant is left out.
                let all: Vec<_> =
                    variants.iter().map(|variant| format!("{} {{ .. }}", variant.path)).collect();
                format!("(match {value} {{ every @ ({}) => every }})", all.join(" | "))
            }
            _ => return Err(of.written.clone()),
        })
    }

    fn record(&mut self, record: &Record, name: &str) -> Result<String, String> {
        let parts = record.fields.iter().map(|(field, of)| self.make(of, &format!("{name}.{field}"), None));
        Ok(record.with(parts.collect::<Result<Vec<_>, _>>()?))
    }

    fn state_length(&mut self, name: &str, size: Option<u64>, unit: &str) {
        let count = size.unwrap_or(self.most_elements);
        let plural = if count == 1 { "" } else { "s" };
        self.assumes.insert(match size {
            Some(_) => format!("`{name}` has {count} {unit}{plural} (--size {name}={count})"),
            None => format!("`{name}` has at most {count} {unit}{plural} (--max-elements)"),
        });
    }
}
