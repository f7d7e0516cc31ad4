//! Rust code that makes a value from C's memory, and stores one there. Addresses are expressions of type `*mut u8`.

use std::collections::BTreeSet;

use super::bridge::MISFIT;
use super::layout::{Kind, Layout};
use super::types::{Form, Integer, Record, Type};

pub struct Converter {
    /// Whether the types of C are those of `prototype`, which alone have a form for enums and sequences.
    pub is_own_prototype: bool,
    pub most_elements: u64,
    pub assumes: BTreeSet<String>,
    /// Keeps the variables of nested loops and patterns apart.
    pub variables: usize,
}

/// A value, and the conditions under which it is valid. These do not branch on the input.
pub struct Reading {
    pub value: String,
    pub conditions: Vec<String>,
}

/// Says which two types do not match.
pub type Converted<T> = Result<T, String>;

impl Converter {
    pub fn read(&mut self, of: &Type, layout: &Layout, at: &str, name: &str) -> Converted<Reading> {
        if let Some((stored, own)) = integers(of, layout) {
            return Ok(self.read_number(of, layout, &load(&stored.name, at), [&stored, &own], name));
        }
        let plain = |value| Reading { value, conditions: Vec::new() };
        match (&of.form, &layout.kind) {
            (Form::Float(bytes), Kind::Float) if *bytes == layout.bytes => {
                Ok(plain(load(&format!("f{}", 8 * bytes), at)))
            }
            (Form::Reference { target, is_mutable: false } | Form::Boxed(target), _) => {
                let inner = self.read(target, layout, at, name)?;
                Ok(Reading { value: of.pointing_to(&inner.value), ..inner })
            }
            (Form::Array(_, length), Kind::Array(each, count)) if length == count => {
                self.read_elements(of, each, at, &count.to_string(), name)
            }
            (Form::Array(..), Kind::Structure(members)) if members.len() == 1 => {
                self.read(of, &members[0].1, at, name)
            }
            (Form::Record(record), Kind::Structure(members)) if record.fields.len() == members.len() => {
                self.read_record(record, members, at, name)
            }
            (Form::Sequence(_) | Form::Text, _) => {
                let (offset, each, _) = self.sequence(layout).ok_or_else(|| mismatch(of, layout, name))?;
                let (length, most) = (load("usize", at), self.most_elements);
                self.assumes.insert(format!("`{name}` has at most {most} elements (--max-elements)"));
                // Counting gives each path a length that is known.
                let count = format!("(0..{most}).take_while(|index| *index < {length}).count()");
                let mut reading = self.read_elements(of, each, &past(at, offset), &count, name)?;
                reading.conditions.push(format!("{length} <= {most}"));
                Ok(reading)
            }
            (Form::Choice(variants), _) => self
                .read_choice(variants, layout, at, name)
                .unwrap_or_else(|| Err(mismatch(of, layout, name))),
            _ => Err(mismatch(of, layout, name)),
        }
    }

    fn read_number(
        &mut self,
        of: &Type,
        layout: &Layout,
        raw: &str,
        [stored, own]: [&Integer; 2],
        name: &str,
    ) -> Reading {
        let (is_boolean, number) = (matches!(layout.kind, Kind::Boolean), format!("({raw} as {})", own.name));
        let (mut conditions, is_narrower) = (within(raw, stored, own), !within(raw, own, stored).is_empty());
        let is_same = match of.form {
            Form::Bool => is_boolean,
            Form::Char => self.is_own_prototype && stored == own,
            _ => conditions.is_empty() && !is_narrower && !is_boolean,
        };
        if !is_same {
            self.assumes.insert(format!(
                "`{name}` has a value that both `{}` and `{}` can hold",
                layout.name, of.written
            ));
        }
        let value = match of.form {
            Form::Bool => {
                conditions.push(format!("{number} < 2"));
                format!("({raw} != 0)")
            }
            Form::Char => {
                conditions
                    .push(format!("({number} < 0xD800) | (({number} > 0xDFFF) & ({number} < 0x11_0000))"));
                format!("std::mem::transmute::<u32, char>({number})")
            }
            _ => number,
        };
        Reading { value, conditions }
    }

    /// `of` is an array or a sequence, and the value owns its elements.
    pub fn read_elements(
        &mut self,
        of: &Type,
        each: &Layout,
        at: &str,
        count: &str,
        name: &str,
    ) -> Converted<Reading> {
        let index = self.variable();
        let Some(element) = element_of(of) else {
            let bytes = format!("std::slice::from_raw_parts({at}, {count})");
            self.assumes.insert(format!("`{name}` is valid UTF-8"));
            let conditions = vec![format!("everypath_sdk::__private::is_utf8({bytes})")];
            let value = format!("std::string::String::from_utf8_unchecked({bytes}.to_vec())");
            return if each.bytes == 1 {
                Ok(Reading { value, conditions })
            } else {
                Err(mismatch(of, each, name))
            };
        };
        let one = self.read(
            element,
            each,
            &format!("{at}.wrapping_add({index} * {})", each.bytes),
            &format!("{name}[_]"),
        )?;
        let value = match of.form {
            Form::Array(..) => format!("std::array::from_fn::<_, {count}, _>(|{index}| {})", one.value),
            _ => format!("(0..{count}).map(|{index}: usize| {}).collect::<std::vec::Vec<_>>()", one.value),
        };
        let every = format!(
            "(0..{count}).fold(true, |is_valid, {index}: usize| is_valid & {})",
            all(&one.conditions)
        );
        Ok(Reading { value, conditions: if one.conditions.is_empty() { Vec::new() } else { vec![every] } })
    }

    fn read_record(
        &mut self,
        record: &Record,
        members: &[(u64, Layout)],
        at: &str,
        name: &str,
    ) -> Converted<Reading> {
        let (mut parts, mut conditions) = (Vec::new(), Vec::new());
        for ((field, of), (offset, layout)) in record.fields.iter().zip(members) {
            let part = self.read(of, layout, &past(at, *offset), &format!("{name}.{field}"))?;
            parts.push(part.value);
            conditions.extend(part.conditions);
        }
        Ok(Reading { value: record.with(parts), conditions })
    }

    fn read_choice(
        &mut self,
        variants: &[Record],
        layout: &Layout,
        at: &str,
        name: &str,
    ) -> Option<Converted<Reading>> {
        let (tag, numbered) = self.variants(variants, layout)?;
        let (tag, mut value, mut cases) =
            (format!("({} as i128)", load(&tag.name, at)), String::new(), Vec::new());
        for (position, (variant, (number, members))) in variants.iter().zip(numbered).enumerate() {
            let one = match self.read_record(variant, members, at, name) {
                Ok(one) => one,
                failure => return Some(failure),
            };
            value += &match position + 1 == variants.len() {
                true => format!("{{ {} }}", one.value),
                false => format!("if {tag} == {number} {{ {} }} else ", one.value),
            };
            cases.push(format!("(({tag} == {number}) & {})", all(&one.conditions)));
        }
        self.assumes.extend(
            (!self.is_own_prototype).then(|| format!("`{name}` is the number of a variant of Rust's enum")),
        );
        let patterns: Vec<_> = variants.iter().map(|variant| format!("{} {{ .. }}", variant.path)).collect();
        let value = format!("(match ({value}) {{ every @ ({}) => every }})", patterns.join(" | "));
        Some(Ok(Reading { value, conditions: vec![cases.join(" | ")] }))
    }

    /// Statements that store what the reference `value` points to.
    pub fn write(
        &mut self,
        of: &Type,
        layout: &Layout,
        value: &str,
        at: &str,
        name: &str,
    ) -> Converted<String> {
        if let Some((mut stored, own)) = integers(of, layout) {
            let number = format!("(*{value} as {})", own.name);
            let mut conditions = within(&number, &own, &stored);
            if matches!(layout.kind, Kind::Boolean) && !matches!(of.form, Form::Bool) {
                conditions.push(format!("({number} as u8) < 2"));
                stored = Integer::new(false, 1);
            }
            return Ok(fitting(&conditions, layout, name) + &store(&stored.name, at, &number));
        }
        let cleared = format!("{at}.write_bytes(0, {}); ", layout.bytes);
        match (&of.form, &layout.kind) {
            (Form::Float(bytes), Kind::Float) if *bytes == layout.bytes => {
                Ok(store(&format!("f{}", 8 * bytes), at, &format!("*{value}")))
            }
            (Form::Reference { target, .. } | Form::Boxed(target), _) => {
                self.write(target, layout, &format!("(&**{value})"), at, name)
            }
            (Form::Array(_, length), Kind::Array(each, count)) if length == count => {
                self.write_elements(of, each, value, at, name)
            }
            (Form::Array(..), Kind::Structure(members)) if members.len() == 1 => {
                self.write(of, &members[0].1, value, at, name)
            }
            (Form::Record(record), Kind::Structure(members)) if record.fields.len() == members.len() => {
                let (pattern, statements) = self.write_record(record, members, at, name)?;
                Ok(format!("{{ let {pattern} = {value}; {statements}}} "))
            }
            (Form::Sequence(_) | Form::Text, _) => {
                let (offset, each, room) = self.sequence(layout).ok_or_else(|| mismatch(of, layout, name))?;
                let reason = format!("over {room} elements in {}; raise --max-elements\0", quoted(name));
                let check =
                    format!("if {value}.len() > {room} {{ __everypath_unsupported({reason:?}.as_ptr()); }} ");
                let elements = self.write_elements(of, each, value, &past(at, offset), name)?;
                Ok(check + &cleared + &store("usize", at, &format!("{value}.len()")) + &elements)
            }
            (Form::Choice(variants), _) => {
                let (tag, numbered) =
                    self.variants(variants, layout).ok_or_else(|| mismatch(of, layout, name))?;
                let mut arms = String::new();
                for (variant, (number, members)) in variants.iter().zip(numbered) {
                    let (pattern, statements) = self.write_record(variant, members, at, name)?;
                    let check = fitting(&within(&number, &Integer::new(true, 16), &tag), layout, name);
                    arms +=
                        &format!("{pattern} => {{ {check}{}{statements}}} ", store(&tag.name, at, &number));
                }
                Ok(format!("{cleared}match {value} {{ {arms}}} "))
            }
            _ => Err(mismatch(of, layout, name)),
        }
    }

    pub fn write_elements(
        &mut self,
        of: &Type,
        each: &Layout,
        value: &str,
        at: &str,
        name: &str,
    ) -> Converted<String> {
        let Some(element) = element_of(of) else {
            return Ok(format!("{at}.copy_from({value}.as_ptr(), {value}.len()); "));
        };
        let index = self.variable();
        let address = format!("{at}.wrapping_add({index} * {})", each.bytes);
        let statements =
            self.write(element, each, &format!("(&{value}[{index}])"), &address, &format!("{name}[_]"))?;
        Ok(format!("for {index} in 0..{value}.len() {{ {statements}}} "))
    }

    /// A pattern, and the statements that store what it binds.
    fn write_record(
        &mut self,
        record: &Record,
        members: &[(u64, Layout)],
        at: &str,
        name: &str,
    ) -> Converted<(String, String)> {
        let (mut variables, mut statements) = (Vec::new(), String::new());
        for ((field, of), (offset, layout)) in record.fields.iter().zip(members) {
            let variable = self.variable();
            statements +=
                &self.write(of, layout, &variable, &past(at, *offset), &format!("{name}.{field}"))?;
            variables.push(variable);
        }
        Ok((record.with(variables), statements))
    }

    /// The offset of the elements, their type, and how many there is room for.
    fn sequence<'a>(&self, layout: &'a Layout) -> Option<(u64, &'a Layout, u64)> {
        let Kind::Structure(members) = &layout.kind else { return None };
        match &members[..] {
            [_, (offset, Layout { kind: Kind::Array(each, room), .. })] if self.is_own_prototype => {
                Some((*offset, each, *room))
            }
            _ => None,
        }
    }

    /// The type of the tag, and for each variant its number and its members.
    fn variants<'a>(&self, variants: &[Record], layout: &'a Layout) -> Option<(Integer, Vec<Variant<'a>>)> {
        match &layout.kind {
            Kind::Integer(tag) if variants.iter().all(|variant| variant.fields.is_empty()) => Some((
                tag.clone(),
                variants.iter().map(|one| (format!("({} {{}} as i128)", one.path), &[][..])).collect(),
            )),
            Kind::Structure(members) if self.is_own_prototype => {
                let ((_, Layout { kind: Kind::Integer(tag), .. }), mut rest) = members.split_first()? else {
                    return None;
                };
                let take = |(number, variant): (usize, &Record)| {
                    Some((format!("{number}i128"), rest.split_off(..variant.fields.len())?))
                };
                Some((tag.clone(), variants.iter().enumerate().map(take).collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("everypath{}", self.variables)
    }
}

type Variant<'a> = (String, &'a [(u64, Layout)]);

/// If both are numbers, the integer that C stores and the one that holds Rust's value.
fn integers(of: &Type, layout: &Layout) -> Option<(Integer, Integer)> {
    let own = match &of.form {
        Form::Integer(own) => own.clone(),
        Form::Bool => Integer::new(false, 1),
        Form::Char => Integer::new(false, 4),
        _ => return None,
    };
    let stored = match &layout.kind {
        Kind::Integer(stored) => stored.clone(),
        Kind::Character if layout.name == "void" && own.bytes != 1 => return None,
        Kind::Character if own.bytes == 1 => own.clone(),
        Kind::Character => Integer::new(std::ffi::c_char::MIN != 0, 1),
        Kind::Boolean => Integer::new(false, 1),
        _ => return None,
    };
    Some((stored, own))
}

/// `None` for text.
fn element_of(of: &Type) -> Option<&Type> {
    if let Form::Array(element, _) | Form::Sequence(element) = &of.form { Some(element) } else { None }
}

/// The conditions under which a number of one type is a value of another.
pub fn within(number: &str, from: &Integer, to: &Integer) -> Vec<String> {
    let least = (to.least() > from.least()).then(|| format!("{number} >= {}", to.least()));
    least.into_iter().chain((to.most() < from.most()).then(|| format!("{number} <= {}", to.most()))).collect()
}

/// To cut a number down to C's type could hide a difference.
fn fitting(conditions: &[String], layout: &Layout, name: &str) -> String {
    let message = format!("{} {MISFIT} `{}`", quoted(name), layout.name).replace(['{', '}'], "");
    if conditions.is_empty() {
        String::new()
    } else {
        format!("if !{} {{ std::panic!({message:?}); }} ", all(conditions))
    }
}

pub fn all(conditions: &[String]) -> String {
    if conditions.is_empty() { "true".into() } else { format!("(({}))", conditions.join(") & (")) }
}

pub fn load(of: &str, at: &str) -> String {
    format!("{at}.cast::<{of}>().read_unaligned()")
}

fn store(of: &str, at: &str, value: &str) -> String {
    format!("{at}.cast::<{of}>().write_unaligned({value} as {of}); ")
}

fn past(at: &str, offset: u64) -> String {
    if offset == 0 { at.into() } else { format!("{at}.wrapping_add({offset})") }
}

fn quoted(name: &str) -> String {
    if name == "result" { "the result".into() } else { format!("`{name}`") }
}

pub fn mismatch(of: &Type, layout: &Layout, name: &str) -> String {
    format!("{} is of `{}` in one and of `{}` in the other", quoted(name), layout.name, of.written)
}
