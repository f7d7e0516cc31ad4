//! Source files as a report quotes them.

use std::ops::Range;
use std::path::Path;

use everypath_ir::{FileId, Position, Program};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub struct SourceText {
    bytes: Vec<u8>,
    /// A file that is not UTF-8 is read as Latin-1, in which every byte means something.
    is_utf8: bool,
}

impl SourceText {
    pub fn read(program: &Program, file: FileId) -> Option<Self> {
        let name = Path::new(program.files.get(file.0 as usize)?);
        let directory = Path::new(program.directories.get(file.0 as usize)?);
        // The second is for bitcode that was compiled somewhere else.
        let path = [&directory.join(name), name].into_iter().find(|path| path.is_file())?.to_owned();
        Some(Self::new(std::fs::read(path).ok()?))
    }

    pub fn new(bytes: Vec<u8>) -> Self {
        Self { is_utf8: std::str::from_utf8(&bytes).is_ok(), bytes }
    }

    /// Where in the text the token at a position lies. Columns count bytes of the file.
    pub fn token(&self, position: Position) -> Option<Range<usize>> {
        let (line_start, line) = self.line(position.line)?;
        let column = (position.column as usize).checked_sub(1).filter(|&column| column < line.len());
        let in_line = match column {
            Some(column) => column..column + token_length(&line[column..]),
            None => line.len() - line.trim_ascii_start().len()..line.len(),
        };
        let text = self.decode(&self.bytes);
        let offset = |byte: usize| {
            let offset = self.decode(&self.bytes[..line_start + byte]).len().min(text.len());
            (0..=offset).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
        };
        Some(offset(in_line.start)..offset(in_line.end))
    }

    /// Likewise, within its line of `lines_of_text` and as a browser counts.
    pub fn utf16_span(&self, position: Position) -> Option<(usize, usize)> {
        let (token, text) = (self.token(position)?, self.decode(&self.bytes));
        let line_start = text[..token.start].rfind('\n').map_or(0, |end| end + 1);
        let units = |end: usize| text[line_start..end].encode_utf16().count();
        Some((units(token.start), units(token.end)))
    }

    /// With a line feed wherever a compiler sees the end of a line, and nothing that reorders text.
    pub fn lines_of_text(&self) -> String {
        let reorders_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        self.decode(&self.bytes).replace("\r\n", "\n").replace('\r', "\n").replace(reorders_text, "\u{fffd}")
    }

    pub fn column_of(&self, token: &str, line: u32) -> Option<u32> {
        let (line, mut at) = (self.line(line)?.1, 0);
        while at < line.len() {
            let length = token_length(&line[at..]);
            if line[at..at + length] == *token.as_bytes() {
                return u32::try_from(at + 1).ok();
            }
            at += length;
        }
        None
    }

    pub fn into_text(self) -> String {
        self.decode(&self.bytes)
    }

    /// Where a line starts, and its bytes.
    fn line(&self, number: u32) -> Option<(usize, &[u8])> {
        let mut lines = self.bytes.split_inclusive(|&byte| byte == b'\n');
        let start = lines.by_ref().take(number.checked_sub(1)? as usize).map(<[u8]>::len).sum();
        Some((start, lines.next()?.trim_ascii_end()))
    }

    fn decode(&self, bytes: &[u8]) -> String {
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let harmless = |c: char| if c.is_control() && !"\t\r\n".contains(c) { '\u{fffd}' } else { c };
        if self.is_utf8 {
            String::from_utf8_lossy(bytes).chars().map(harmless).collect()
        } else {
            bytes.iter().map(|&byte| harmless(byte.into())).collect()
        }
    }
}

fn token_length(text: &[u8]) -> usize {
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
    let operators = ["<<=", ">>=", "<<", ">>", "++", "--", "->", "&&", "||"];
    match text.iter().take_while(in_word).count() {
        0 => match operators.iter().find(|operator| text.starts_with(operator.as_bytes())) {
            Some(operator) => operator.len(),
            None if matches!(text, [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first)) => 2,
            None => 1,
        },
        word => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(bytes: &[u8], line: u32, column: u32) -> Option<String> {
        let source = SourceText::new(bytes.to_vec());
        let span = source.token(Position { line, column, ..Position::default() })?;
        Some(source.into_text()[span].into())
    }

    #[test]
    fn columns_count_bytes_in_any_encoding() {
        assert_eq!(token(b"/*\xe9\xe9*/ a\r\n/*\xe9*/ b <<= 1;\r\n", 2, 9).unwrap(), "<<=");
        assert_eq!(token("/*é*/ total += 1;".as_bytes(), 1, 8).unwrap(), "total");
        assert_eq!(token(b"\xef\xbb\xbfint x;", 1, 8).unwrap(), "x");
    }

    #[test]
    fn positions_that_do_not_fit_the_file_are_harmless() {
        assert_eq!(token(b"  a + b; \n", 1, 0).unwrap(), "a + b;");
        assert_eq!(token(b"  a + b; \n", 1, 80).unwrap(), "a + b;");
        assert_eq!(token(b"a\n", 2, 1), None);
        assert_eq!(token(b"a\n", 0, 0), None);
        for column in 0..12 {
            token("\u{feff}é\u{1b}é".as_bytes(), 1, column).unwrap();
        }
    }
}
