//! A context-free grammar over kinds of token.

mod chart;
mod sampling;
mod tidy;

pub use chart::{Chart, Gap, MOST_TOKENS, positions};
pub use sampling::{Sampler, Tree};

use crate::kinds::{Alphabet, Kind, Kinds};

/// A nonterminal. Its number is never used again for another.
pub type Name = usize;

/// It is in no rule's body.
pub const START: Name = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    /// One token, of any of these kinds.
    Token(Kinds),
    Name(Name),
}

impl Symbol {
    pub fn name(self) -> Option<Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub head: Name,
    pub body: Vec<Symbol>,
    /// Higher for a rule that was made or changed later.
    pub age: u64,
}

#[derive(Clone, Debug)]
pub struct Grammar {
    pub rules: Vec<Rule>,
    pub names: usize,
    pub alphabet: Alphabet,
}

impl Default for Grammar {
    fn default() -> Self {
        Self { rules: Vec::new(), names: START + 1, alphabet: Alphabet::default() }
    }
}

impl Grammar {
    pub fn new_name(&mut self) -> Name {
        self.names += 1;
        self.names - 1
    }

    /// Gives the rule's index.
    pub fn add(&mut self, head: Name, body: Vec<Symbol>) -> usize {
        self.rules.push(Rule { head, body, age: self.next_age() });
        self.rules.len() - 1
    }

    pub fn replace(&mut self, rule: usize, part: std::ops::Range<usize>, symbol: Symbol) {
        self.rules[rule].age = self.next_age();
        self.rules[rule].body.splice(part, [symbol]);
    }

    fn next_age(&self) -> u64 {
        self.rules.iter().map(|rule| rule.age + 1).max().unwrap_or(0)
    }

    pub fn parses(&self, sentence: &[Kind]) -> bool {
        sentence.len() <= MOST_TOKENS && Chart::new(self, &symbols(sentence), None).is_whole(START)
    }

    pub fn rules_of(&self, name: Name) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.head == name)
    }
}

pub fn symbols(sentence: &[Kind]) -> Vec<Symbol> {
    sentence.iter().map(|&kind| Symbol::Token(Kinds::only(kind))).collect()
}
