//! Bytes and text as C source, in printable ASCII.

use everypath_artifacts::string_literal;

use crate::NamedInput;
use crate::suite::pieces;

const LONGEST_COMMENT: usize = 200;
const NUMBERS_IN_A_LINE: usize = 16;

pub fn string(bytes: &[u8]) -> String {
    // Two question marks may begin a trigraph.
    let text = string_literal(bytes);
    if text.contains("??") { text.replace('?', r"\?") } else { text }
}

/// A `struct bytes`, on several lines if it is long.
pub fn bytes(bytes: &[u8], indent: usize) -> String {
    let lines: Vec<_> = pieces(bytes).into_iter().map(string).collect();
    format!("BYTES({})", lines.join(&format!("\n{:indent$}", "")))
}

/// A `struct input`: numbers where the value is shown as such, and otherwise bytes with the value in a comment.
pub fn input(input: &NamedInput, indent: usize) -> String {
    let name = string(&input.name);
    if let Some(numbers) = numbers(input, indent) {
        return format!("{{{name}, {numbers}}}");
    }
    let used = &input.bytes[..input.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let text = format!("{{{name}, {}, {}}}", input.bytes.len(), bytes(used, indent));
    if input.shown.is_empty() || input.shown.starts_with('"') {
        return text;
    }
    let mut shown: String = input.shown.chars().take(LONGEST_COMMENT).collect();
    shown += if shown.len() < input.shown.len() { "..." } else { "" };
    format!("{text} /* {} */", in_comment(&shown))
}

/// `None` unless the numbers give back the very bytes.
fn numbers(input: &NamedInput, indent: usize) -> Option<String> {
    let list = input.shown.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(&input.shown);
    let values: Vec<i128> = list.split(", ").map(|value| value.parse().ok()).collect::<Option<_>>()?;
    let size = Some(input.bytes.len() / values.len()).filter(|size| matches!(size, 1 | 2 | 4 | 8))?;
    let encoded = values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(size));
    let half = 1 << (8 * size - 1);
    let is_signed = values.iter().all(|value| (-half..half).contains(value));
    let is_unsigned = values.iter().all(|value| (0..2 * half).contains(value));
    if !encoded.eq(input.bytes.iter().copied()) || !(is_signed || is_unsigned) {
        return None;
    }
    let literal = |&value: &i128| match i64::try_from(value) {
        Ok(i64::MIN) => "INT64_MIN".into(),
        Ok(_) => value.to_string(),
        Err(_) => format!("{value}u"),
    };
    let line = |values: &[i128]| values.iter().map(literal).collect::<Vec<_>>().join(", ");
    let lines: Vec<_> = values.chunks(NUMBERS_IN_A_LINE).map(line).collect();
    let sign = if is_signed { "" } else { "u" };
    Some(format!("NUMBERS({sign}int{}_t, {})", 8 * size, lines.join(&format!(",\n{:indent$}", ""))))
}

/// Breaks up whatever would end a comment, open another, or be a trigraph.
pub fn in_comment(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        if matches!(
            (safe.chars().next_back(), character),
            (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')
        ) {
            safe.push('\\');
        }
        match character {
            ' '..='~' => safe.push(character),
            _ => safe.extend(character.escape_default()),
        }
    }
    safe
}
