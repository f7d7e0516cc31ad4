//! The tokens of preprocessed C, each with its place in the source.

const OPERATORS: [&str; 13] =
    ["==>", "<<=", ">>=", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "->", "--"];

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub file: &'a [u8],
    pub line: u32,
    /// How many brackets of any kind are open around it. A bracket lies outside itself.
    pub depth: u32,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }
}

pub fn tokens(source: &[u8]) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut file, mut line, mut depth) = (Vec::new(), 0, &source[..0], 1u32, 0u32);
    while start < source.len() {
        let rest = &source[start..];
        let text = &rest[..length_of_first(rest)];
        match text[0] {
            b'\n' => line = line.wrapping_add(1),
            b'#' => (line, file) = line_marker(text).unwrap_or((line, file)),
            byte if byte.is_ascii_whitespace() => {}
            byte => {
                depth = depth.saturating_sub(b")]}".contains(&byte).into());
                tokens.push(Token { text, start, file, line, depth });
                depth += u32::from(b"([{".contains(&byte));
            }
        }
        start += text.len();
    }
    tokens
}

fn length_of_first(text: &[u8]) -> usize {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let up_to = |ends: &dyn Fn(u8) -> bool| text.iter().position(|&byte| ends(byte)).unwrap_or(text.len());
    match text[0] {
        b'#' => up_to(&|byte| byte == b'\n'),
        quote @ (b'"' | b'\'') => {
            let mut at = 1;
            while at < text.len() && text[at] != quote && text[at] != b'\n' {
                at += 1 + usize::from(text[at] == b'\\');
            }
            text.len().min(at + 1)
        }
        byte if is_in_word(byte) => up_to(&|byte| !is_in_word(byte)),
        _ => OPERATORS.iter().find(|one| text.starts_with(one.as_bytes())).map_or(1, |one| one.len()),
    }
}

/// The number of the marker's own line, which is one less than it states, and its file.
fn line_marker(text: &[u8]) -> Option<(u32, &[u8])> {
    let (first, last) =
        (text.iter().position(|&byte| byte == b'"')?, text.iter().rposition(|&byte| byte == b'"')?);
    let next: u32 = str::from_utf8(&text[1..first]).ok()?.trim().parse().ok()?;
    Some((next.wrapping_sub(1), text.get(first + 1..last)?))
}
