//! C's tokens, for programs and for the answers of models. Any text has some.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub before: Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// With its quotes. The closing one is missing if the line ends first.
    Quoted,
    Symbol,
}

/// A comment counts as a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
}

const LONG_SYMBOLS: [&str; 12] = ["...", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "->", "++", "--"];

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut before) = (Vec::new(), text, Gap::Line);
    while let Some(first) = rest.chars().next() {
        let blank = if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            0
        };
        if blank > 0 {
            before = before.max(if first == '\n' { Gap::Line } else { Gap::Space });
            rest = &rest[blank..];
            continue;
        }
        let (kind, length) = measure(rest, first);
        tokens.push(Token { kind, text: &rest[..length], before });
        (rest, before) = (&rest[length..], Gap::None);
    }
    tokens
}

fn measure(text: &str, first: char) -> (Kind, usize) {
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    if text.strip_prefix('.').unwrap_or(text).starts_with(|digit: char| digit.is_ascii_digit()) {
        let exponents = if text.starts_with("0x") { ['p', 'P'] } else { ['e', 'E'] };
        let ends = |&(at, character): &(usize, char)| match character {
            '+' | '-' => !text[..at].ends_with(exponents),
            _ => character != '.' && !is_in_word(character),
        };
        return (Kind::Number, text.char_indices().find(ends).map_or(text.len(), |(at, _)| at));
    }
    if is_in_word(first) {
        return (Kind::Word, text.find(|character| !is_in_word(character)).unwrap_or(text.len()));
    }
    if matches!(first, '"' | '\'') {
        let mut is_escaped = false;
        for (at, character) in text.char_indices().skip(1) {
            match character {
                '\n' => return (Kind::Quoted, at),
                _ if character == first && !is_escaped => return (Kind::Quoted, at + 1),
                _ => is_escaped = character == '\\' && !is_escaped,
            }
        }
        return (Kind::Quoted, text.len());
    }
    let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(*symbol));
    (Kind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
}

/// The bytes of a character or string literal that has these quotes.
pub fn unquoted(text: &str, quote: char) -> Option<Vec<u8>> {
    let mut rest = text.strip_prefix(quote)?.strip_suffix(quote)?.as_bytes();
    let mut bytes = Vec::new();
    let number = |rest: &mut &[u8], radix: u32, most: usize| {
        let length = rest.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        u8::from_str_radix(str::from_utf8(rest.split_off(..length)?).ok()?, radix).ok()
    };
    while let Some(&byte) = rest.split_off_first() {
        bytes.push(match (byte, rest.first()) {
            (b'\\', Some(b'0'..=b'7')) => number(&mut rest, 8, 3)?,
            (b'\\', _) => match *rest.split_off_first()? {
                b'x' => number(&mut rest, 16, 2)?,
                b'a' => 7,
                b'b' => 8,
                b't' => 9,
                b'n' => 10,
                b'v' => 11,
                b'f' => 12,
                b'r' => 13,
                other => other,
            },
            _ => byte,
        });
    }
    Some(bytes)
}
