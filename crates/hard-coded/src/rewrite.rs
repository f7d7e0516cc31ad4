//! Puts macros in the place of the data.

use std::ops::Range;

use crate::{Datum, Place};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// They are declared here, since a header would come before the program's own `_GNU_SOURCE` and the like.
const CALLS: &str = "void klee_make_symbolic(void *, __SIZE_TYPE__, const char *);
void klee_assume(__UINTPTR_TYPE__);
";

/// Each macro uses only those after it.
const MACROS: [(&str, &str); 6] = [
    (
        "UNCHECKED",
        "/* An assertion that held for the old data only. */\n#define UNCHECKED(condition) ((void)(condition))",
    ),
    (
        "ONCE(",
        "/* The same value each time. */
#define ONCE(type, value) ({ static int made_; static type kept_; if (!made_++) kept_ = value; kept_; })",
    ),
    (
        "AT_FIRST(",
        "/* One value for the first few times, and then another. */
#define AT_FIRST(times, first, later) ({ static int made_; made_ < times ? (made_++, first) : (later); })",
    ),
    (
        "ANY_TEXT(",
        "/* A copy of the text, whose first characters may be any. */
#define ANY_TEXT(name, count, most, text) \\
    ({ static char text_[] = text; ANY_ARRAY(unsigned char, name, text_, count, 0, most); text_; })",
    ),
    (
        "ANY_NUMBER(",
        "#define ANY_NUMBER(type, name, least, most) ({ type number_; ANY_ARRAY(type, name, &number_, 1, least, most); number_; })",
    ),
    (
        "ANY_ARRAY(",
        "/* Lets the first elements have any values from least to most. */
#define ANY_ARRAY(type, name, array, count, least, most) do { \\
    klee_make_symbolic((void *)(array), (count) * sizeof(type), name); \\
    for (type *at_ = (type *)(array); at_ < (type *)(array) + (count); at_++) \\
        klee_assume((*at_ >= (type)(least)) & (*at_ <= (type)(most))); \\
} while (0)",
    ),
];

pub fn rewrite(text: &[u8], data: &[Datum], expectations: &[Range<usize>], bound: Option<u64>) -> Vec<u8> {
    let mut edits: Vec<(Range<usize>, String)> =
        expectations.iter().map(|name| (name.clone(), "UNCHECKED".into())).collect();
    edits.extend(data.iter().flat_map(|datum| datum.edits(bound)));
    let mut used: String = edits.iter().map(|(_, replacement)| replacement.as_str()).collect();
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    edits.dedup_by(|a, b| a == b && !a.0.is_empty());

    let mut definitions = Vec::new();
    for (name, definition) in MACROS {
        if used.contains(name) {
            used += definition;
            definitions.insert(0, definition);
        }
    }
    let mut copied = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let mut result = text[..copied].to_vec();
    if !definitions.is_empty() {
        let prelude = format!("{CALLS}{}\n\n", definitions.join("\n"));
        let has_crlf = text.split(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
        result.extend(if has_crlf { prelude.replace('\n', "\r\n") } else { prelude }.bytes());
    }
    for (span, replacement) in edits {
        if let Some(before) = text.get(copied..span.start).filter(|_| span.end <= text.len()) {
            result.extend([before, replacement.as_bytes()].concat());
            copied = span.end;
        }
    }
    result.extend(&text[copied..]);
    result
}

impl Datum {
    fn edits(&self, bound: Option<u64>) -> Vec<(Range<usize>, String)> {
        let Self { name, least, most, length, c_type, .. } = self;
        let (number, count) =
            (format!("ANY_NUMBER({c_type}, \"{name}\", {least}, {most})"), length.unwrap_or(1));
        let around = |span: &Range<usize>, opening| {
            vec![(span.start..span.start, opening), (span.end..span.end, ")".into())]
        };
        match (&self.place, bound) {
            (Place::Random(span), Some(times)) => around(span, format!("AT_FIRST({times}, {number}, ")),
            (Place::Number(span) | Place::Random(span), _) => vec![(span.clone(), number)],
            (Place::Limit(span), _) => vec![(span.clone(), format!("ONCE({c_type}, {number})"))],
            (Place::Text(span), _) => around(span, format!("ANY_TEXT(\"{name}\", {count}, {most}, ")),
            (Place::Variable { variable, at, consts }, _) => {
                let address = if length.is_some() { "" } else { "&" };
                let statement = format!(
                    " ANY_ARRAY({c_type}, \"{name}\", {address}{variable}, {count}, {least}, {most});"
                );
                consts
                    .iter()
                    .map(|word| (word.clone(), String::new()))
                    .chain([(*at..*at, statement)])
                    .collect()
            }
        }
    }
}

impl Place {
    pub fn span(&self) -> Option<&Range<usize>> {
        match self {
            Self::Number(span) | Self::Random(span) | Self::Limit(span) | Self::Text(span) => Some(span),
            Self::Variable { .. } => None,
        }
    }
}
