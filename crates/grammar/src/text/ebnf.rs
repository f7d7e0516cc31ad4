//! A grammar for people, in the EBNF of the W3C.

use super::titles::Titles;
use super::tokens::{Spelling, Tokens};
use crate::kinds::Kinds;
use crate::rules::{Grammar, Name, START, Symbol};

struct Writer<'a> {
    grammar: &'a Grammar,
    titles: &'a Titles,
    tokens: &'a Tokens,
}

pub fn write(grammar: &Grammar, titles: &Titles, tokens: &Tokens) -> String {
    let writer = Writer { grammar, titles, tokens };
    let mut text =
        String::from("/* Learned from runs of the program, so it may be too narrow or too wide. */\n");
    let mut add = |title: &str, bodies: Vec<String>| {
        text += &format!(
            "\n{title} ::= {}\n",
            bodies.join(&format!("\n{:width$} | ", "", width = title.len() + 2))
        );
    };
    for &name in titles.order.iter().filter(|&&name| name == START || writer.repeated(name).is_none()) {
        add(titles.of(name), grammar.rules_of(name).map(|rule| writer.body(&rule.body)).collect());
    }
    for spelling in tokens.spellings.values() {
        let Spelling::Any(title, automaton) = spelling else { continue };
        let name = |state: usize| if state == 0 { title.clone() } else { format!("{title}.{state}") };
        for (state, (ends, edges)) in
            automaton.states.iter().enumerate().filter(|(_, state)| !state.1.is_empty())
        {
            let bodies = edges.iter().map(|&(bytes, to)| match automaton.states[to].1.is_empty() {
                true => characters(bytes),
                false => format!("{} {}", characters(bytes), name(to)),
            });
            add(&name(state), bodies.chain(ends.then(|| "\"\"".into())).collect());
        }
    }
    text
}

impl Writer<'_> {
    /// The body and its suffix, for a name that is just `(…)?` or `(…)*`.
    fn repeated(&self, name: Name) -> Option<(&[Symbol], char)> {
        let bodies: Vec<_> = self.grammar.rules_of(name).map(|rule| &rule.body[..]).collect();
        let ([[], body] | [body, []]) = bodies[..] else { return None };
        let (body, suffix) = body.strip_suffix(&[Symbol::Name(name)]).map_or((body, '?'), |body| (body, '*'));
        // One that holds another keeps its name, so that none can hold itself.
        let is_plain = |symbol: &Symbol| {
            symbol.name().is_none_or(|inner| self.grammar.rules_of(inner).all(|rule| !rule.body.is_empty()))
        };
        (!body.is_empty() && body.iter().all(is_plain)).then_some((body, suffix))
    }

    fn body(&self, body: &[Symbol]) -> String {
        let letter = |symbol: &Symbol| match symbol {
            Symbol::Token(bytes) if !self.tokens.has_lexer && bytes.len() == 1 => {
                Some(bytes.typical()).filter(u8::is_ascii_alphanumeric)
            }
            _ => None,
        };
        let parts = body.chunk_by(|a, b| letter(a).and(letter(b)).is_some()).map(|run| match run[0] {
            Symbol::Name(name) => match self.repeated(name) {
                Some((body @ [_], suffix)) => format!("{}{suffix}", self.body(body)),
                Some((body, suffix)) => format!("({}){suffix}", self.body(body)),
                None => self.titles.of(name).into(),
            },
            Symbol::Token(kinds) if self.tokens.has_lexer => self.choice(kinds),
            Symbol::Token(bytes) if run.len() == 1 => characters(bytes),
            Symbol::Token(_) => quoted(&run.iter().filter_map(letter).collect::<Vec<_>>()),
        });
        Some(parts.collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty()).unwrap_or("\"\"".into())
    }

    fn choice(&self, kinds: Kinds) -> String {
        let token = |kind| match &self.tokens.spellings[&kind] {
            Spelling::Fixed(text) => quoted(text),
            Spelling::Any(title, _) => title.clone(),
        };
        let choices = kinds.iter().map(token).collect::<Vec<_>>().join(" | ");
        if kinds.len() > 1 { format!("({choices})") } else { choices }
    }
}

fn quoted(text: &[u8]) -> String {
    let is_plain = text.iter().all(|byte| (b' '..=b'~').contains(byte));
    match [b'"', b'\''].into_iter().find(|quote| is_plain && !text.contains(quote)).map(char::from) {
        Some(quote) => format!("{quote}{}{quote}", String::from_utf8_lossy(text)),
        None => text.iter().map(|byte| format!("#x{byte:X}")).collect::<Vec<_>>().join(" "),
    }
}

fn characters(bytes: Kinds) -> String {
    let all: Vec<_> = bytes.iter().collect();
    let one = |byte: u8| {
        if byte.is_ascii_graphic() && !b"[]^-#".contains(&byte) {
            char::from(byte).into()
        } else {
            format!("#x{byte:02X}")
        }
    };
    let ranges = all.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, .., last] => format!("{}-{}", one(*first), one(*last)),
        _ => run.iter().map(|&byte| one(byte)).collect(),
    });
    if all.len() == 1 { quoted(&all) } else { format!("[{}]", ranges.collect::<String>()) }
}
