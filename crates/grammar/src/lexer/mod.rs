//! Explores the lexer alone, to learn its kinds of token, their spellings and what separates them.

mod automaton;
mod choice;
mod states;
mod words;

use std::collections::{BTreeMap, BTreeSet};

pub use automaton::Automaton;
pub use choice::choose;
use everypath_ir::FunctionId;
use everypath_machine::{Machine, Place, Returned, State};
pub use words::Words;

use crate::kinds::{Alphabet, END, Kind, Kinds};
use crate::subject::{Request, Run, Subject};

const MOST_KINDS: usize = 256;
/// The share of the time after which the parser gets its turn.
const LAST_WORD: f64 = 0.4;
const WHITESPACE: [u8; 4] = *b" \t\n\r";

#[derive(Clone, Copy)]
pub struct Lexer {
    pub function: FunctionId,
    /// Where a call leaves the kind.
    pub place: Place,
    pub text: Option<TokenText>,
    /// How many calls return before one looks at the text.
    pub early_calls: usize,
}

/// Some lexers give all marks one number, and all keywords another. Their texts then tell them apart.
#[derive(Clone, Copy)]
pub struct TokenText {
    pub place: Place,
    /// The numbers of names and literals, whose text is a value and no part of the kind.
    pub general: [Option<u64>; choice::GENERAL.len()],
}

pub struct Vocabulary {
    pub lexer: Option<Lexer>,
    /// By kind.
    pub tokens: Vec<Token>,
    /// The bytes that the lexer skips, the usual one first.
    pub separators: Vec<u8>,
    /// Longer texts that it skips.
    pub comments: Vec<Vec<u8>>,
    /// The program's constant strings that are spelled like names, in its order.
    pub words: Vec<Vec<u8>>,
}

#[derive(Default)]
pub struct Token {
    /// As `Lexer::kind` gives it.
    pub value: u64,
    /// The plainest first.
    pub spellings: Vec<Vec<u8>>,
    /// All of its spellings, unless it has just one.
    pub automaton: Option<Automaton>,
}

impl Lexer {
    /// The number that the call has left, with the hash of the text in the upper 32 bits if that is part of the kind.
    pub fn kind(&self, returned: &Returned, state: &State) -> Option<u64> {
        let number = returned.read(self.place, state)?;
        let text = self.text.filter(|text| !text.general.contains(&Some(number)));
        Some(number | text.and_then(|text| returned.read(text.place, state)).unwrap_or(0) << 32)
    }

    /// The kind of the text's first token. One of its bytes may be symbolic.
    pub fn first_kind(
        &self,
        subject: &mut Subject,
        text: &[u8],
        symbolic: Option<usize>,
    ) -> (Option<u64>, Run) {
        let mut value = None;
        let run =
            at_first_token(subject, self.function, self.early_calls, text, symbolic, |state, returned| {
                value = self.kind(returned, state);
            });
        (value, run)
    }
}

fn at_first_token(
    subject: &mut Subject,
    lexer: FunctionId,
    mut early_calls: usize,
    text: &[u8],
    symbolic: Option<usize>,
    mut look: impl FnMut(&State, &Returned),
) -> Run {
    let symbolic = symbolic.map(|index| index..index + 1).into_iter().collect();
    let mut hook = |_: &mut Machine, state: &mut State, returned: &Returned| {
        let is_early = early_calls > 0;
        early_calls = early_calls.saturating_sub(1);
        if !is_early {
            look(state, returned);
        }
        is_early
    };
    subject.run(Request { text, symbolic, lexer: Some(lexer), ..Request::default() }, &mut hook)
}

impl Vocabulary {
    /// Each byte of ASCII is a kind.
    pub fn of_bytes() -> Self {
        let token = |byte: u8| Token { value: byte.into(), spellings: vec![vec![byte]], ..Token::default() };
        let mut tokens: Vec<_> = (0..128).map(token).collect();
        tokens[usize::from(END)].spellings[0].clear();
        Self { lexer: None, tokens, separators: Vec::new(), comments: Vec::new(), words: Vec::new() }
    }

    pub fn learn(subject: &mut Subject, lexer: Lexer, words: &Words) -> Self {
        let mut kind = |text: &[u8]| lexer.first_kind(subject, text, None).0;
        let end = kind(b"").or_else(|| kind(b" "));
        let plain: Vec<_> = b"a1(+[{"
            .iter()
            .filter_map(|&byte| Some((byte, kind(&[byte]).filter(|&value| Some(value) != end)?)))
            .collect();
        let mut is_skipped = |blank: u8| {
            plain.iter().all(|&(byte, value)| kind(&[blank, byte]) == Some(value)) && kind(&[blank]) == end
        };
        let separators: Vec<_> = WHITESPACE.into_iter().filter(|&blank| is_skipped(blank)).collect();

        let states = states::States::explore(subject, lexer, &separators, end, &plain);
        let mut spellings = BTreeMap::<u64, Vec<Vec<u8>>>::new();
        for (value, text) in states.spellings().into_iter().filter(|&(value, _)| Some(value) != end) {
            spellings.entry(value).or_default().push(text);
        }
        // Keywords that are hashed or compared in a loop leave no trace in the lexer's states.
        for word in words.whole.iter().chain(&words.parts) {
            if subject.has_spent(LAST_WORD) {
                break;
            }
            let mut kind = |text: &[u8]| {
                lexer.first_kind(subject, &[text, &separators[..separators.len().min(1)]].concat(), None).0
            };
            let Some(value) = kind(word).filter(|&value| Some(value) != end) else { continue };
            let is_whole = states.spells(value, word) || kind(&word[..word.len() - 1]) != Some(value);
            if is_whole {
                spellings.entry(value).or_default().push(word.clone());
            }
        }

        let mut tokens =
            vec![Token { value: end.unwrap_or(u64::MAX), spellings: vec![Vec::new()], ..Token::default() }];
        let mut others: Vec<_> = spellings.into_iter().collect();
        for (_, spellings) in &mut others {
            spellings.sort_by_key(|text| {
                (text.len(), !matches!(text[0], b'a' | b'1'), !text[0].is_ascii_graphic(), text.clone())
            });
            spellings.dedup();
        }
        others.sort_by_key(|(value, spellings)| {
            let (plain, is_general) = (&spellings[0], matches!(spellings[0][..], [b'a' | b'1']));
            (!is_general, plain[0].is_ascii_alphabetic() || plain[0] == b'_', *value)
        });
        for (value, spellings) in others {
            if tokens.len() < MOST_KINDS {
                tokens.push(Token {
                    value,
                    automaton: states.automaton(value).or_else(|| Automaton::of_words(&spellings)),
                    spellings,
                });
            } else if let Some(name) = tokens.iter_mut().find(|token| token.spellings[0] == b"a") {
                // Some lexers give each name that they know a kind of its own.
                name.spellings.extend(spellings);
            }
        }
        let names = tokens.iter().filter(|token| token.spellings[0] == b"a");
        let names: BTreeSet<_> = names.flat_map(|token| &token.spellings).collect();
        let words = words.whole.iter().filter(|word| names.contains(word)).cloned().collect();
        Self { lexer: Some(lexer), tokens, separators, comments: states.comments, words }
    }

    /// The kind whose plainest spelling this is.
    pub fn spelled(&self, spelling: &[u8]) -> Option<Kind> {
        self.all().iter().find(|&kind| self.plain(kind) == spelling)
    }

    pub fn all(&self) -> Kinds {
        (0..=Kind::MAX).take(self.tokens.len()).collect()
    }

    pub fn alphabet(&self) -> Alphabet {
        if self.lexer.is_some() { Alphabet::Tokens } else { Alphabet::Bytes }
    }

    pub fn token(&self, kind: Kind) -> &Token {
        &self.tokens[usize::from(kind)]
    }

    pub fn plain(&self, kind: Kind) -> &[u8] {
        &self.token(kind).spellings[0]
    }

    pub fn join<'s>(&self, spellings: impl IntoIterator<Item = &'s [u8]>) -> Vec<u8> {
        spellings.into_iter().collect::<Vec<_>>().join(self.gap())
    }

    pub fn gap(&self) -> &[u8] {
        &self.separators[..self.separators.len().min(1)]
    }

    pub fn text(&self, sentence: &[Kind]) -> Vec<u8> {
        self.join(sentence.iter().map(|&kind| self.plain(kind)))
    }
}
