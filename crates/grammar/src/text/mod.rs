//! A grammar as text: what is stored, shown and sampled.

mod ebnf;
mod spelled;
mod stored;
mod titles;
mod tokens;

pub use stored::{GrammarError, TextGrammar};

use crate::learner::Learner;
use crate::lexer::Vocabulary;
use crate::parser::Parser;
use crate::rules::{Grammar, START, Sampler, Symbol};

const MOST_SPELLINGS_LISTED: usize = 64;

pub struct Learned {
    pub text: TextGrammar,
    pub ebnf: String,
    pub rules: usize,
}

impl Learned {
    pub(crate) fn new(parser: &mut Parser, learner: &Learner) -> Option<Self> {
        let grammar = &learner.grammar;
        Sampler::new(grammar).has(START).then(|| {
            let mut titles = titles::Titles::new(learner, &parser.vocabulary);
            let tokens = tokens::Tokens::check(parser, learner, &mut titles);
            let text = spelled::spell(grammar, &titles, &tokens, &parser.vocabulary.separators);
            Self { text, ebnf: ebnf::write(grammar, &titles, &tokens), rules: grammar.rules.len() }
        })
    }
}

pub(crate) fn dictionary(vocabulary: &Vocabulary, grammar: &Grammar) -> Vec<Vec<u8>> {
    let mut words: Vec<Vec<u8>> = vocabulary.comments.clone();
    if vocabulary.lexer.is_some() {
        words.extend(
            vocabulary
                .tokens
                .iter()
                .flat_map(|token| token.spellings.iter().take(MOST_SPELLINGS_LISTED))
                .cloned(),
        );
    }
    for rule in grammar.rules.iter().filter(|_| vocabulary.lexer.is_none()) {
        let byte = |symbol: &Symbol| {
            if let Symbol::Token(bytes) = symbol {
                bytes.iter().next().filter(|_| bytes.len() == 1)
            } else {
                None
            }
        };
        words.extend(
            rule.body.split(|symbol| byte(symbol).is_none()).map(|run| run.iter().filter_map(byte).collect()),
        );
    }
    words.retain(|word| !word.is_empty());
    words.sort();
    words.dedup();
    words
}
