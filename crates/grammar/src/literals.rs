//! Numbers and strings that are likelier to mean something than those that a token's automaton gives.

use fastrand::Rng;

use crate::input::Input;
use crate::kinds::Kind;
use crate::lexer::Vocabulary;

const NEIGHBOURS: usize = 32;

/// Mostly a small one, or one at the edge of a number of bits.
pub fn number(vocabulary: &Vocabulary, random: &mut Rng) -> Option<Input> {
    let value = match random.u8(..10) {
        0..6 => random.u64(..5),
        6 | 7 => random.u64(..130),
        8 => (1 << random.choice([7, 8, 15, 16, 31, 32, 63])?) - random.u64(..2),
        _ => return Some(any(vocabulary, random)),
    };
    let sign = vocabulary.spelled(b"-").filter(|_| random.u8(..6) == 0);
    let mut input = Input::plain(sign.as_slice(), vocabulary);
    input.append(&token(vocabulary.spelled(b"1")?, value.to_string().as_bytes()));
    Some(input)
}

/// The words that a function compares its argument with mostly lie near its name among the constants.
pub fn string(name: &[u8], vocabulary: &Vocabulary, random: &mut Rng) -> Option<Input> {
    let kind = random
        .choice(vocabulary.all().iter().filter(|&kind| is_string(kind, vocabulary)).collect::<Vec<_>>())?;
    let (words, quote) = (&vocabulary.words, &vocabulary.plain(kind)[..1]);
    let contents = match (random.u8(..8), words.iter().position(|word| word == name)) {
        (0..3, Some(own)) => words[near(own, words.len(), random)].clone(),
        (3, _) => random.u8(..).to_string().into(),
        (4, _) => {
            return Some(token(
                kind,
                &vocabulary.token(kind).automaton.as_ref()?.spelling(random.usize(2..12), random),
            ));
        }
        _ => (0..random.usize(..6)).map(|_| random.u8(b'a'..=b'c')).collect(),
    };
    Some(token(kind, &[quote, &contents, quote].concat()))
}

/// A token of some kind that has many spellings.
pub fn any(vocabulary: &Vocabulary, random: &mut Rng) -> Input {
    let kinds: Vec<_> =
        vocabulary.all().iter().filter(|&kind| vocabulary.token(kind).automaton.is_some()).collect();
    let mut input = Input::plain(random.choice(kinds).as_slice(), vocabulary);
    input.respell(0..input.sentence.len(), vocabulary, random);
    input
}

pub fn is_string(kind: Kind, vocabulary: &Vocabulary) -> bool {
    vocabulary.token(kind).automaton.is_some() && is_quoted(vocabulary.plain(kind))
}

pub fn is_quoted(spelling: &[u8]) -> bool {
    matches!(spelling, [first @ (b'"' | b'\''), .., last] if first == last)
}

/// An index below `length` that is close to `index`.
pub fn near(index: usize, length: usize, random: &mut Rng) -> usize {
    random.usize(index.saturating_sub(NEIGHBOURS)..length.min(index + NEIGHBOURS))
}

fn token(kind: Kind, spelling: &[u8]) -> Input {
    Input { sentence: vec![kind], spellings: vec![spelling.into()] }
}
