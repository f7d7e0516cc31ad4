//! From a grammar of tokens to one of characters.
//!
//! Blanks may stand before each token, and must where the token before could run into it. So a nonterminal has a variant for
//! each set of its first tokens that need them, and for each set of last tokens that its follower treats alike.

use std::collections::BTreeMap;

use super::stored::TextGrammar;
use super::titles::Titles;
use super::tokens::{Spelling, Tokens};
use crate::kinds::Kinds;
use crate::rules::{Grammar, Name, START, Symbol};

/// Whether a symbol can be empty, its first kinds and its last ones.
type Edges = (bool, Kinds, Kinds);

/// What the neighbours of some symbols ask of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Setting {
    /// The kinds that need a blank if they come first.
    spaced: Kinds,
    /// The kinds that may come last.
    lasts: Kinds,
    may_be_empty: bool,
}

struct Speller<'a> {
    titles: &'a Titles,
    tokens: &'a Tokens,
    has_blanks: bool,
    /// By name.
    edges: Vec<Edges>,
    variants: Vec<(Name, Setting)>,
    /// Titles for sets of tokens, with those of them that need a blank.
    sets: BTreeMap<(Kinds, Kinds), String>,
}

pub fn spell(grammar: &Grammar, titles: &Titles, tokens: &Tokens, separators: &[u8]) -> TextGrammar {
    let edges = edges(grammar);
    let variants =
        vec![(START, Setting { spaced: Kinds::default(), lasts: edges[START].2, may_be_empty: true })];
    let has_blanks = !separators.is_empty();
    let mut speller = Speller { titles, tokens, has_blanks, edges, variants, sets: BTreeMap::new() };
    let mut rules: Vec<(String, Vec<String>)> = Vec::new();
    while let Some(&(name, setting)) = speller.variants.get(rules.len()) {
        let end = if name == START && has_blanks { "<gap>" } else { "" };
        let bodies = grammar
            .rules_of(name)
            .flat_map(|rule| speller.bodies(&rule.body, setting))
            .map(|body| body + end)
            .collect();
        rules.push((speller.variant(name, setting), bodies));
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
    /// The expansions for what is left of a rule.
    fn bodies(&mut self, body: &[Symbol], setting: Setting) -> Vec<String> {
        let Some((&symbol, rest)) = body.split_first() else {
            return setting.may_be_empty.then(String::new).into_iter().collect();
        };
        let ((may_be_empty, _, lasts), (may_end, firsts, _)) =
            (edges_of(symbol, &self.edges), edges_of_all(rest, &self.edges));
        let after = |spaced: Kinds, is_last: bool| Setting {
            spaced: spaced & firsts,
            may_be_empty: may_end && is_last,
            ..setting
        };
        let mut groups = BTreeMap::<Setting, Kinds>::new();
        for last in lasts.iter() {
            let group =
                groups.entry(after(self.tokens.glued[&last], setting.lasts.contains(last))).or_default();
            *group = *group | Kinds::only(last);
        }
        let after_nothing = Some(after(setting.spaced, setting.may_be_empty)).filter(|_| may_be_empty);
        after_nothing.into_iter().for_each(|next| _ = groups.entry(next).or_default());
        let mut bodies = Vec::new();
        for (next, lasts) in groups {
            let rests = self.bodies(rest, next);
            let own = Setting { spaced: setting.spaced, lasts, may_be_empty: Some(next) == after_nothing };
            let first = match symbol {
                _ if rests.is_empty() || lasts.is_empty() => String::new(),
                Symbol::Name(name) => self.variant(name, own),
                Symbol::Token(_) if lasts.len() == 1 => self.token(lasts.typical(), own.spaced),
                Symbol::Token(_) => {
                    let kind = if self.tokens.has_lexer { "token" } else { "character" };
                    let title = format!("<{kind}.{}>", self.sets.len() + 1);
                    self.sets.entry((lasts, lasts & own.spaced)).or_insert(title).clone()
                }
            };
            bodies.extend(rests.iter().map(|rest| format!("{first}{rest}")));
        }
        bodies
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

    fn variant(&mut self, name: Name, setting: Setting) -> String {
        let variant = (name, Setting { spaced: setting.spaced & self.edges[name].1, ..setting });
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

fn edges_of_all(body: &[Symbol], edges: &[Edges]) -> Edges {
    let (mut is_empty, mut firsts, mut lasts) = (true, Kinds::default(), Kinds::default());
    for (may_be_empty, first, last) in body.iter().map(|&symbol| edges_of(symbol, edges)) {
        firsts = if is_empty { firsts | first } else { firsts };
        lasts = if may_be_empty { lasts | last } else { last };
        is_empty &= may_be_empty;
    }
    (is_empty, firsts, lasts)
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
            let (is_empty, firsts, lasts) = edges_of_all(&rule.body, &edges);
            let old = edges[rule.head];
            edges[rule.head] = (old.0 || is_empty, old.1 | firsts, old.2 | lasts);
            has_grown |= edges[rule.head] != old;
        }
    }
    edges
}
