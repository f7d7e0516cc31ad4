//! A TOML file whose keys know their lines, so that each fault can name its own.

use anyhow::{Error, Result, anyhow};
use everypath_artifacts::wording::printable;
use toml::de::{DeTable, DeValue};

/// How alike two words must be for one to be taken for a slip of the other.
const LEAST_LIKENESS: f64 = 0.75;

pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    document: &'a Document<'a>,
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
    offset: usize,
}

impl<'a> Document<'a> {
    pub fn parse(&self) -> Result<DeTable<'a>> {
        DeTable::parse(self.text).map(toml::Spanned::into_inner).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line_of(offset) - 1).unwrap_or_default();
            let line: String = line.trim().chars().take(100).collect();
            anyhow!("{}: {}\n  {}", self.place(offset), printable(error.message()), printable(&line))
        })
    }

    /// In the order of the file.
    pub fn entries(&'a self, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        for (key, value) in table {
            entries.push(Entry {
                document: self,
                key: key.get_ref(),
                value: value.get_ref(),
                offset: key.span().start,
            });
        }
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line_of(offset))
    }

    fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

impl<'a> Entry<'a> {
    /// `file:line`.
    pub fn place(&self) -> String {
        self.document.place(self.offset)
    }

    pub fn fault(&self, message: &str) -> Error {
        anyhow!("{}: `{}`: {message}", self.place(), printable(self.key))
    }

    pub fn unknown(&self, known: &[&str]) -> Error {
        anyhow!("{}: unknown key `{}`; {}", self.place(), printable(self.key), advice(self.key, known))
    }

    pub fn table(&self) -> Result<Vec<Self>> {
        self.value
            .as_table()
            .map(|table| self.document.entries(table))
            .ok_or_else(|| self.expected("a table"))
    }

    /// The items of a list, or else the one value.
    pub fn items(&self) -> Vec<Self> {
        let Some(list) = self.value.as_array() else { return vec![*self] };
        list.iter().map(|item| Self { value: item.get_ref(), offset: item.span().start, ..*self }).collect()
    }

    pub fn string(&self) -> Result<&'a str> {
        match self.value.as_str() {
            Some(text) if text.contains('\0') => Err(self.fault("text cannot hold a zero byte")),
            text => text.ok_or_else(|| self.expected("text in quotes")),
        }
    }

    pub fn integer(&self) -> Result<i128> {
        let number = self.value.as_integer().and_then(|n| i128::from_str_radix(n.as_str(), n.radix()).ok());
        number.ok_or_else(|| self.expected("a whole number"))
    }

    /// Text or a number, as a command line has it.
    pub fn word(&self) -> Result<String> {
        match self.value {
            DeValue::Integer(_) => self.integer().map(|number| number.to_string()),
            DeValue::Float(number) => Ok(number.as_str().into()),
            DeValue::String(_) => self.string().map(String::from),
            _ => Err(self.expected("text or a number")),
        }
    }

    fn expected(&self, what: &str) -> Error {
        self.fault(&format!("expected {what}, and found this {}", self.value.type_str()))
    }
}

/// The word that was probably meant, or else all that there are.
pub fn advice(word: &str, known: &[&str]) -> String {
    let word: String = word.trim_start_matches('-').chars().take(100).collect();
    let likeness = |name: &str| strsim::jaro(&word.to_lowercase().replace('_', "-"), name);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|name| likeness(name) >= LEAST_LIKENESS) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of {}", known.join(", ")),
    }
}
