//! Takes a function's readable name apart, and writes it as source code again.

const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

/// One function, with the type arguments that it was compiled for.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub name: String,
    /// Its path without those arguments. The method of a trait keeps its `<TYPE as TRAIT>`.
    pub base: String,
    of_type: Vec<String>,
    own: Vec<String>,
}

impl Instance {
    pub fn of(name: &str) -> Self {
        let name = without_number(name);
        let (rest, own) = match split_arguments(name) {
            (rest, own) if rest.ends_with("::") => (rest.trim_end_matches(':'), own),
            _ => (name, Vec::new()),
        };
        let (base, of_type) = match split_outside(rest, "::")[..] {
            [head, method] if head.starts_with('<') && split_outside(inside(head), " as ").len() == 1 => {
                let (owner, of_type) = split_arguments(inside(head));
                (format!("{owner}::{method}"), of_type)
            }
            _ => (rest.into(), Vec::new()),
        };
        Self { name: name.into(), base: with_one_standard_crate(&base), of_type, own }
    }

    pub fn arguments(&self) -> Vec<&String> {
        self.of_type.iter().chain(&self.own).collect()
    }

    /// Whether an import or a re-export could make `written` name this, with nothing renamed.
    pub fn resembles(&self, written: &str) -> bool {
        let mut own = words(&self.base);
        let is_foreign = !self.base.contains("::");
        let mut wanted = words(written).filter(|word| !["crate", "self", "super"].contains(word));
        self.ends_like(written) && (is_foreign || wanted.all(|word| own.any(|other| other == word)))
    }

    pub fn ends_like(&self, written: &str) -> bool {
        words(&self.base).last() == words(written).last()
    }

    /// The function `written` with these arguments, as code in the crate `home`.
    pub fn spell(&self, written: &str, home: &str) -> String {
        let list = |arguments: &[String]| match arguments {
            [] => String::new(),
            _ => format!("::<{}>", as_seen_from(home, &arguments.join(", "))),
        };
        let is_type =
            |path: &str| path.rsplit(':').next().is_some_and(|last| last.starts_with(char::is_uppercase));
        match written.rsplit_once("::") {
            _ if written.ends_with('>') => written.into(),
            _ if written.contains('<') => format!("{written}{}", list(&self.own)),
            Some((owner, method)) if is_type(owner) && !self.of_type.is_empty() => {
                format!("{owner}{}::{method}{}", list(&self.of_type), list(&self.own))
            }
            _ => format!("{written}{}", list(&[&self.of_type[..], &self.own].concat())),
        }
    }
}

/// The bases that `written` may have in `module` if it uses no import, the nearest first.
pub fn meanings(written: &str, module: &str) -> Vec<String> {
    let mut path: Vec<_> = module.split("::").collect();
    for segment in written.split("::") {
        match segment {
            "" => path.clear(),
            "crate" => path.truncate(1),
            "super" => drop(path.pop()),
            "self" => {}
            _ => path.push(segment),
        }
    }
    let from_outside = written.contains("::").then(|| with_one_standard_crate(written));
    [with_one_standard_crate(&path.join("::"))].into_iter().chain(from_outside).collect()
}

/// The linker numbers the copies of a function.
pub fn without_number(name: &str) -> &str {
    name.split('.').next().filter(|_| name.ends_with(|last: char| last.is_ascii_digit())).unwrap_or(name)
}

/// `std` re-exports the other two.
fn with_one_standard_crate(path: &str) -> String {
    match path.split_once("::") {
        Some((first, rest)) if STANDARD_CRATES.contains(&first) => format!("std::{rest}"),
        _ => path.into(),
    }
}

/// The harness macro declares `everypath_std`, since a crate may have no `std`.
fn as_seen_from(home: &str, types: &str) -> String {
    let rename = |piece: &str| match piece.split_once("::") {
        Some((first, rest)) if first == home => format!("crate::{rest}"),
        Some((first, rest)) if STANDARD_CRATES.contains(&first) => format!("everypath_std::{rest}"),
        _ => piece.into(),
    };
    types.split_inclusive(|letter| !is_in_word(letter) && letter != ':').map(rename).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

fn inside(brackets: &str) -> &str {
    brackets.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(brackets)
}

/// Parts a closing `<A, B>` from what comes before. Lifetimes are left for the compiler to find.
fn split_arguments(text: &str) -> (&str, Vec<String>) {
    match outside(text).filter(|&place| text[place..].starts_with('<')).last() {
        Some(start) if text.ends_with('>') => {
            let arguments = split_outside(inside(&text[start..]), ", ").into_iter();
            (&text[..start], arguments.filter(|text| *text != "'_").map(String::from).collect())
        }
        _ => (text, Vec::new()),
    }
}

fn split_outside<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for place in outside(text) {
        if place >= start && text[place..].starts_with(separator) {
            parts.push(&text[start..place]);
            start = place + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The places at which no bracket is open.
fn outside(text: &str) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(place, letter)| {
        let before = depth;
        match letter {
            '>' if text[..place].ends_with('-') => {}
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        (before == 0).then_some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_move_to_the_replacement() {
        let method =
            Instance::of("<app::Pair<u8, fn(u8, u8) -> u8>>::get::<core::option::Option<app::Key>>.17");
        assert_eq!(method.base, "app::Pair::get");
        let [of_type, own] = ["u8, fn(u8, u8) -> u8", "everypath_std::option::Option<crate::Key>"];
        assert_eq!(method.spell("fake", "app"), format!("fake::<{of_type}, {own}>"));
        assert_eq!(method.spell("Pair::fake", "app"), format!("Pair::<{of_type}>::fake::<{own}>"));
        assert_eq!(Instance::of("<u8 as app::Pair<u8>>::get").base, "<u8 as app::Pair<u8>>::get");
    }

    #[test]
    fn paths_start_at_their_module() {
        assert_eq!(meanings("super::f", "app::a::b")[0], "app::a::f");
        assert_eq!(meanings("crate::f", "app::a")[0], "app::f");
        assert_eq!(meanings("alloc::fmt::format", "app"), ["app::alloc::fmt::format", "std::fmt::format"]);
    }
}
