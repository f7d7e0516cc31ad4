//! A sentence as the text that spells it.

use std::ops::Range;
use std::rc::Rc;

use fastrand::Rng;

use crate::kinds::Kind;
use crate::lexer::Vocabulary;

/// So few short names are used again and again, so that a use often meets a declaration.
const COMMON_NAMES: u64 = 3;

/// A sentence with a spelling for each token.
#[derive(Clone, Default)]
pub struct Input {
    pub sentence: Vec<Kind>,
    pub spellings: Vec<Rc<[u8]>>,
}

impl Input {
    pub fn plain(sentence: &[Kind], vocabulary: &Vocabulary) -> Self {
        Self {
            sentence: sentence.into(),
            spellings: sentence.iter().map(|&kind| vocabulary.plain(kind).into()).collect(),
        }
    }

    pub fn text(&self, vocabulary: &Vocabulary) -> Vec<u8> {
        vocabulary.join(self.spellings.iter().map(|spelling| &spelling[..]))
    }

    /// Where each token lies in the text.
    pub fn spans(&self, vocabulary: &Vocabulary) -> Vec<Range<usize>> {
        let span = |start: &mut usize, spelling: &Rc<[u8]>| {
            let span = *start..*start + spelling.len();
            *start = span.end + vocabulary.gap().len();
            Some(span)
        };
        self.spellings.iter().scan(0, span).collect()
    }

    /// Spells some names and numbers anew. A name often repeats one from elsewhere, since it must have been declared.
    pub fn respell(&mut self, tokens: Range<usize>, vocabulary: &Vocabulary, random: &mut Rng) {
        for at in tokens {
            let token = vocabulary.token(self.sentence[at]);
            let others = (0..self.sentence.len())
                .filter(|&other| other != at && self.sentence[other] == self.sentence[at]);
            self.spellings[at] = match (random.u8(..10), &token.automaton) {
                (0..2, _) => continue,
                (2, Some(automaton)) => {
                    automaton.spelling(1, &mut Rng::with_seed(random.u64(..COMMON_NAMES))).into()
                }
                (3..5, _) => match random.choice(others.collect::<Vec<_>>()) {
                    Some(other) => self.spellings[other].clone(),
                    None => continue,
                },
                (5, Some(automaton)) => automaton.spelling(random.usize(1..12), random).into(),
                // One with a line break in it is mostly the same token after something that the lexer skips.
                _ => {
                    let mut some = (0..4).filter_map(|_| random.choice(&token.spellings));
                    let Some(spelling) = some.find(|spelling| !spelling.contains(&b'\n')) else { continue };
                    spelling[..].into()
                }
            };
        }
    }

    pub fn part(&self, span: Range<usize>) -> Self {
        Self { sentence: self.sentence[span.clone()].into(), spellings: self.spellings[span].into() }
    }

    pub fn append(&mut self, other: &Self) {
        self.sentence.extend(&other.sentence);
        self.spellings.extend_from_slice(&other.spellings);
    }

    /// Says where the new tokens lie.
    pub fn splice(&mut self, span: Range<usize>, other: &Self, from: Range<usize>) -> Range<usize> {
        self.sentence.splice(span.clone(), other.sentence[from.clone()].iter().copied());
        self.spellings.splice(span.clone(), other.spellings[from.clone()].iter().cloned());
        span.start..span.start + from.len()
    }
}
