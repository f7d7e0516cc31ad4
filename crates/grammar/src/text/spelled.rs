//! From a grammar of tokens to one of characters.
//!
//! Blanks may stand before each token, and must where the token before could run into it. So a nonterminal has a variant for
//! each set of its first tokens that need them.

use std::collections::BTreeMap;

use super::stored::TextGrammar;
use super::titles::Titles;
use super::tokens::{Spelling, Tokens};
use crate::kinds::Kinds;
use crate::rules::{Grammar, Name, START, Symbol};

/// Whether a symbol can be empty, its first kinds and its last ones.
type Edges = (bool, Kinds, Kinds);

struct Speller<'a> {
    titles: &'a Titles,
    tokens: &'a Tokens,
    has_blanks: bool,
    /// By name.
    edges: Vec<Edges>,
    variants: Vec<(Name, Kinds)>,
    /// Titles for sets of tokens, with those of them that need a blank.
    sets: BTreeMap<(Kinds, Kinds), String>,
}

pub fn spell(grammar: &Grammar, titles: &Titles, tokens: &Tokens, separators: &[u8]) -> TextGrammar {
    let (edges, variants) = (edges(grammar), vec![(START, Kinds::default())]);
    let has_blanks = !separators.is_empty();
    let mut speller = Speller { titles, tokens, has_blanks, edges, variants, sets: BTreeMap::new() };
    let mut rules: Vec<(String, Vec<String>)> = Vec::new();
    while let Some(&(name, spaced)) = speller.variants.get(rules.len()) {
        let end = if name == START && has_blanks { "<gap>" } else { "" };
        let bodies = grammar.rules_of(name).map(|rule| speller.body(&rule.body, spaced) + end).collect();
        rules.push((speller.variant(name, spaced), bodies));
    }
    for (&(kinds, spaced), title) in &speller.sets {
        rules.push((title.clone(), kinds.iter().map(|kind| speller.token(kind, spaced)).collect()));
    }
    let mut classes = BTreeMap::new();
    for spelling in tokens.spellings.values() {
        let Spelling::Any(title, automaton) = spelling else { continue };
        let name =
            |state: usize| if state == 0 { format!("<{title}>") } else { format!("<{title}.{state}>") };
        for (state, (ends, edges)) in
            automaton.states.iter().enumerate().filter(|(_, state)| !state.1.is_empty())
        {
            let bodies = edges.iter().map(|&(bytes, to)| {
                let (count, rest) = (
                    classes.len() + 1,
                    if automaton.states[to].1.is_empty() { String::new() } else { name(to) },
                );
                match bytes.len() {
                    1 => literal(&[bytes.typical()]) + &rest,
                    _ => classes.entry(bytes).or_insert(format!("<character.{count}>")).clone() + &rest,
                }
            });
            rules.push((name(state), ends.then(String::new).into_iter().chain(bodies).collect()));
        }
    }
    rules.extend(
        classes
            .into_iter()
            .map(|(bytes, title)| (title, bytes.iter().map(|byte| literal(&[byte])).collect())),
    );
    let blanks = || separators.iter().map(|&blank| literal(&[blank]));
    rules.push(("<gap>".into(), vec![String::new(), "<space>".into()]));
    rules.push(("<space>".into(), blanks().chain(blanks().map(|blank| blank + "<space>")).collect()));
    rules.push(("<less-than>".into(), vec!["<".into()]));
    TextGrammar::new(rules).without_unused()
}

/// A `<` could be taken for the start of a nonterminal.
fn literal(text: &[u8]) -> String {
    String::from_utf8_lossy(text).replace('<', "<less-than>")
}

impl Speller<'_> {
    /// `spaced` are the kinds that need a blank if they come first.
    fn body(&mut self, body: &[Symbol], mut spaced: Kinds) -> String {
        let mut text = String::new();
        for &symbol in body {
            let (may_be_empty, _, lasts) = edges_of(symbol, &self.edges);
            text += &match symbol {
                Symbol::Name(name) => self.variant(name, spaced),
                Symbol::Token(kinds) if kinds.len() == 1 => self.token(kinds.typical(), spaced),
                Symbol::Token(kinds) => {
                    let title = format!(
                        "<{}.{}>",
                        if self.tokens.has_lexer { "token" } else { "character" },
                        self.sets.len() + 1
                    );
                    self.sets.entry((kinds, kinds & spaced)).or_insert(title).clone()
                }
            };
            let before = if may_be_empty { spaced } else { Kinds::default() };
            spaced = lasts.iter().fold(before, |all, last| all | self.tokens.glued[&last]);
        }
        text
    }

    fn token(&self, kind: u8, spaced: Kinds) -> String {
        let blank = if spaced.contains(kind) {
            "<space>"
        } else if self.has_blanks {
            "<gap>"
        } else {
            ""
        };
        match &self.tokens.spellings[&kind] {
            Spelling::Fixed(text) => format!("{blank}{}", literal(text)),
            Spelling::Any(title, _) => format!("{blank}<{title}>"),
        }
    }

    fn variant(&mut self, name: Name, spaced: Kinds) -> String {
        let variant = (name, spaced & self.edges[name].1);
        if !self.variants.contains(&variant) {
            self.variants.push(variant);
        }
        let earlier =
            self.variants.iter().take_while(|&&other| other != variant).filter(|other| other.0 == name);
        match earlier.count() {
            0 => format!("<{}>", self.titles.of(name)),
            count => format!("<{}.{}>", self.titles.of(name), count + 1),
        }
    }
}

fn edges_of(symbol: Symbol, edges: &[Edges]) -> Edges {
    match symbol {
        Symbol::Token(kinds) => (false, kinds, kinds),
        Symbol::Name(name) => edges[name],
    }
}

fn edges(grammar: &Grammar) -> Vec<Edges> {
    let (mut edges, mut has_grown) = (vec![Edges::default(); grammar.names], true);
    while std::mem::take(&mut has_grown) {
        for rule in &grammar.rules {
            let (mut is_empty, mut firsts, mut lasts) = (true, Kinds::default(), Kinds::default());
            for (may_be_empty, first, last) in rule.body.iter().map(|&symbol| edges_of(symbol, &edges)) {
                firsts = if is_empty { firsts | first } else { firsts };
                lasts = if may_be_empty { lasts | last } else { last };
                is_empty &= may_be_empty;
            }
            let old = edges[rule.head];
            edges[rule.head] = (old.0 || is_empty, old.1 | firsts, old.2 | lasts);
            has_grown |= edges[rule.head] != old;
        }
    }
    edges
}
