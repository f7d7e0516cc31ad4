//! Debug types as C source.

use rustc_hash::FxHashSet;

use crate::binding::{Metadata, Module};
use crate::lower::debug::{LONGEST_CHAIN, tag};

/// Types that `stddef.h` and `stdint.h` define, besides those of exact, least and fast widths.
const STANDARD_NAMES: [&str; 7] =
    ["size_t", "ptrdiff_t", "wchar_t", "intptr_t", "uintptr_t", "intmax_t", "uintmax_t"];

#[derive(Clone, Copy)]
pub(super) struct Speller(pub Module);

impl Speller {
    /// Declares `declarator` to be of this type. An empty one gives the type's name.
    pub fn declaration(self, of: Option<Metadata>, declarator: String) -> String {
        let Some(node) = of else { return joined("void", &declarator) };
        let base = node.base_type(self.0);
        match node.tag() {
            tag::POINTER if base.is_some_and(|base| matches!(base.tag(), tag::ARRAY | tag::FUNCTION)) => {
                self.declaration(base, format!("(*{declarator})"))
            }
            tag::POINTER => self.declaration(base, format!("*{declarator}")),
            tag::ARRAY => {
                let length = |range: Metadata| range.range_length(self.0).map(|length| length.to_string());
                let bounds = node.elements(self.0).into_iter().map(|range| length(range).unwrap_or_default());
                self.declaration(base, bounds.fold(declarator, |text, bound| format!("{text}[{bound}]")))
            }
            tag::FUNCTION => format!("void {declarator}(void)"),
            tag::STRUCTURE | tag::UNION | tag::ENUMERATION if node.type_name().is_empty() => {
                joined(&self.body(node), &declarator)
            }
            tag::STRUCTURE | tag::UNION | tag::ENUMERATION => joined(&tagged(node), &declarator),
            _ => match qualifier(node) {
                Some(word) if self.is_spelled_as_pointer(base) => {
                    self.declaration(base, joined(word, &declarator))
                }
                Some(word) => joined(word, &self.declaration(base, declarator)),
                None if node.type_name() == "complex" => {
                    let part = if node.size_in_bits() == 64 { "float" } else { "double" };
                    joined(&format!("_Complex {part}"), &declarator)
                }
                None => joined(&node.type_name(), &declarator),
            },
        }
    }

    fn is_spelled_as_pointer(self, of: Option<Metadata>) -> bool {
        self.chain(of).find(|&node| qualifier(node).is_none()).is_some_and(|node| node.tag() == tag::POINTER)
    }

    /// The type without its qualifiers, which may hide behind aliases.
    pub fn writable(self, of: Metadata) -> String {
        let aliases = self.chain(Some(of)).take_while(|&node| is_transparent(node));
        let last = aliases.filter(|&node| qualifier(node).is_some()).last();
        let plain = last.map_or(Some(of), |node| node.base_type(self.0));
        let name = match plain {
            Some(array) if array.tag() == tag::ARRAY => {
                let element =
                    array.base_type(self.0).map(|element| self.writable(element)).unwrap_or_default();
                let lengths =
                    array.elements(self.0).into_iter().filter_map(|range| range.range_length(self.0));
                lengths.fold(element, |text, length| format!("{text}[{length}]"))
            }
            _ => self.declaration(plain, String::new()),
        };
        if name.ends_with([']', ')']) { format!("__typeof__({name})") } else { name }
    }

    pub fn writable_pointee(self, of: Metadata) -> Option<String> {
        let pointer = self.underlying(Some(of)).filter(|node| node.tag() == tag::POINTER)?;
        let pointee =
            pointer.base_type(self.0).filter(|&pointee| self.underlying(Some(pointee)).is_some())?;
        let name = self.writable(pointee);
        // Only an alias of the pointer can name a structure that has no tag.
        Some(if name.contains('{') { format!("__typeof__(*({})0)", self.writable(of)) } else { name })
    }

    /// Definitions of the named types among and inside these, each after those that it needs.
    pub fn definitions(self, roots: impl Iterator<Item = Metadata>) -> Vec<String> {
        let (mut seen, mut lines) = (FxHashSet::default(), Vec::new());
        roots.for_each(|root| self.define(Some(root), Need::Parameter, &mut seen, &mut lines));
        lines
    }

    fn define(self, of: Option<Metadata>, need: Need, seen: &mut FxHashSet<String>, lines: &mut Vec<String>) {
        let Some(node) = of else { return };
        let base = || node.base_type(self.0);
        let line = match node.tag() {
            tag::BASE | tag::FUNCTION => return,
            tag::TYPEDEF if is_standard(&node.type_name()) => return,
            tag::TYPEDEF => {
                self.define(base(), need, seen, lines);
                format!("typedef {};", self.declaration(base(), node.type_name()))
            }
            tag::POINTER => {
                let need = if need == Need::Parameter { Need::Contents } else { Need::Name };
                return self.define(base(), need, seen, lines);
            }
            tag::ARRAY => return self.define(base(), Need::Contents, seen, lines),
            tag::STRUCTURE | tag::UNION if need == Need::Name && !node.type_name().is_empty() => {
                format!("{};", tagged(node))
            }
            tag::STRUCTURE | tag::UNION | tag::ENUMERATION => {
                let is_named = !node.type_name().is_empty();
                if is_named && !seen.insert(tagged(node)) {
                    return;
                }
                for member in self.members(node) {
                    self.define(member.base_type(self.0), Need::Contents, seen, lines);
                }
                if !is_named {
                    return;
                }
                format!("{};", self.body(node))
            }
            _ => return self.define(base(), need, seen, lines),
        };
        if seen.insert(line.clone()) {
            lines.push(line);
        }
    }

    fn members(self, node: Metadata) -> Vec<Metadata> {
        node.elements(self.0).into_iter().filter(|member| member.tag() == tag::MEMBER).collect()
    }

    fn body(self, node: Metadata) -> String {
        if node.tag() == tag::ENUMERATION {
            let enumerator = |one: Metadata| {
                Some(format!("{} = {}", one.enumerator_name(self.0)?, one.printed_field(self.0, "value")?))
            };
            let values: Vec<_> = node.elements(self.0).into_iter().filter_map(enumerator).collect();
            let packed = if node.size_in_bits() < 32 { " __attribute__((packed))" } else { "" };
            return format!("{} {{ {} }}{packed}", tagged(node), values.join(", "));
        }
        let (members, mut end) = (self.members(node), 0);
        let is_natural = self.has_natural_layout(node);
        let mut lines = Vec::new();
        for member in members {
            if !is_natural {
                lines.extend(gap(end, member.offset_in_bits()));
            }
            let width =
                if member.is_bit_field() { format!(" : {}", member.size_in_bits()) } else { "".into() };
            lines.push(format!("{}{width};", self.declaration(member.base_type(self.0), member.type_name())));
            end = end.max(member.offset_in_bits() + member.size_in_bits());
        }
        if !is_natural && node.tag() == tag::STRUCTURE {
            lines.extend(gap(end, node.size_in_bits()));
        }
        let inside: String =
            lines.iter().flat_map(|line| line.lines()).map(|line| format!("    {line}\n")).collect();
        format!("{} {{\n{inside}}}{}", tagged(node), if is_natural { "" } else { " __attribute__((packed))" })
    }

    /// Whether listing the members gives them their places. Attributes and nameless bit-fields leave no other trace.
    fn has_natural_layout(self, node: Metadata) -> bool {
        let mut end = 0u64;
        for member in self.members(node) {
            let (unit, size) = (self.alignment(member.base_type(self.0)), member.size_in_bits());
            let place = match node.tag() {
                tag::UNION => 0,
                _ if member.is_bit_field() && end % unit + size <= unit => end,
                _ => end.next_multiple_of(unit),
            };
            if place != member.offset_in_bits() {
                return false;
            }
            end = end.max(place + size);
        }
        end.next_multiple_of(self.natural_alignment(node)) == node.size_in_bits()
    }

    /// In bits, as this module spells the type.
    fn alignment(self, of: Option<Metadata>) -> u64 {
        let Some(node) = self.underlying(of) else { return 8 };
        match node.tag() {
            tag::ARRAY => self.alignment(node.base_type(self.0)),
            tag::STRUCTURE | tag::UNION if self.has_natural_layout(node) => self.natural_alignment(node),
            tag::STRUCTURE | tag::UNION => 8,
            _ => node.size_in_bits().max(8),
        }
    }

    fn natural_alignment(self, node: Metadata) -> u64 {
        self.members(node).iter().map(|member| self.alignment(member.base_type(self.0))).max().unwrap_or(8)
    }

    fn underlying(self, of: Option<Metadata>) -> Option<Metadata> {
        self.chain(of).find(|&node| !is_transparent(node))
    }

    fn chain(self, of: Option<Metadata>) -> impl Iterator<Item = Metadata> {
        std::iter::successors(of, move |node| node.base_type(self.0)).take(LONGEST_CHAIN)
    }
}

/// How much of a type its user must know.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Name,
    Contents,
    /// Also the contents of what it points to.
    Parameter,
}

/// Members that fill the bits from `start` to `end`.
fn gap(start: u64, end: u64) -> Vec<String> {
    let (first_byte, last_byte) = (start.next_multiple_of(8).min(end), end / 8 * 8);
    let bits = |from: u64, to: u64| (from < to).then(|| format!("unsigned char : {};", to - from));
    let bytes = (first_byte < last_byte)
        .then(|| format!("char padding{first_byte}[{}];", (last_byte - first_byte) / 8));
    [bits(start, first_byte), bytes, bits(last_byte.max(first_byte), end)].into_iter().flatten().collect()
}

fn is_standard(name: &str) -> bool {
    let width = name.trim_start_matches('u').strip_prefix("int").and_then(|rest| rest.strip_suffix("_t"));
    let width = width.map(|width| width.trim_start_matches("_least").trim_start_matches("_fast"));
    STANDARD_NAMES.contains(&name) || matches!(width, Some("8" | "16" | "32" | "64"))
}

fn is_transparent(node: Metadata) -> bool {
    node.tag() == tag::TYPEDEF || qualifier(node).is_some()
}

fn qualifier(node: Metadata) -> Option<&'static str> {
    match node.tag() {
        tag::CONST => Some("const"),
        tag::VOLATILE => Some("volatile"),
        tag::RESTRICT => Some("restrict"),
        tag::ATOMIC => Some("_Atomic"),
        _ => None,
    }
}

fn tagged(node: Metadata) -> String {
    let keyword = match node.tag() {
        tag::STRUCTURE => "struct",
        tag::UNION => "union",
        _ => "enum",
    };
    joined(keyword, &node.type_name())
}

fn joined(first: &str, second: &str) -> String {
    format!("{first} {second}").trim_end().into()
}
