//! The spellings that a stored grammar may use, each tried in a valid sentence.

use std::collections::BTreeMap;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::titles::Titles;
use crate::input::Input;
use crate::kinds::{Kind, Kinds};
use crate::learner::Learner;
use crate::lexer::{Automaton, Vocabulary};
use crate::parser::Parser;
use crate::rules::{Sampler, Symbol, Tree};
use crate::subject::Verdict;

const SAMPLES: usize = 80;
const MOST_REPAIRS: usize = 24;

pub struct Tokens {
    pub spellings: BTreeMap<Kind, Spelling>,
    /// By kind, the kinds that would run into it without a separator.
    pub glued: BTreeMap<Kind, Kinds>,
    pub has_lexer: bool,
}

pub enum Spelling {
    Fixed(Vec<u8>),
    /// With a title.
    Any(String, Automaton),
}

impl Tokens {
    pub fn check(parser: &mut Parser, learner: &Learner, titles: &mut Titles) -> Self {
        let (sampler, random) = (Sampler::new(&learner.grammar), &mut Rng::with_seed(0));
        let mut spellings = BTreeMap::new();
        for (index, rule) in learner.grammar.rules.iter().enumerate() {
            for (position, symbol) in rule.body.iter().enumerate() {
                let Symbol::Token(kinds) = symbol else { continue };
                for kind in kinds.iter() {
                    spellings.entry(kind).or_insert_with(|| {
                        let inner = sampler.around((index, position), Tree::Token(kind), 0, random);
                        let sentence = sampler.whole(inner, 0, random).sentence();
                        let plain = parser.vocabulary.plain(kind).to_vec();
                        match repaired(parser, kind, &sentence, random) {
                            Some(automaton) => Spelling::Any(titles.claim(title(&plain)), automaton),
                            None => Spelling::Fixed(plain),
                        }
                    });
                }
            }
        }
        let vocabulary = &parser.vocabulary;
        let glued = spellings.iter().map(|(&kind, left)| {
            let followers = if vocabulary.separators.is_empty() {
                Kinds::default()
            } else {
                followers(left, &spellings, vocabulary)
            };
            let rights = spellings.iter().filter(|(_, right)| !(firsts(right) & followers).is_empty());
            (kind, rights.map(|(&kind, _)| kind).collect())
        });
        Self { glued: glued.collect(), spellings, has_lexer: vocabulary.lexer.is_some() }
    }
}

fn title(spelling: &[u8]) -> &'static str {
    match spelling[0] {
        byte if byte.is_ascii_alphabetic() && spelling.len() > 1 => "word",
        b'"' | b'\'' => "string",
        byte if spelling.iter().any(u8::is_ascii_digit) && !byte.is_ascii_alphabetic() => "number",
        byte if byte.is_ascii_alphabetic() || byte == b'_' => "name",
        _ => "operator",
    }
}

/// The kind's automaton without the edges that make `sentence` invalid.
fn repaired(parser: &mut Parser, kind: Kind, sentence: &[Kind], random: &mut Rng) -> Option<Automaton> {
    let mut automaton = parser.vocabulary.token(kind).automaton.clone()?;
    let (mut input, at) =
        (Input::plain(sentence, &parser.vocabulary), sentence.iter().position(|&own| own == kind)?);
    for _ in 0..MOST_REPAIRS {
        let (mut edges, mut failures) = (FxHashMap::<(usize, usize), (u32, u32)>::default(), 0);
        for turn in 0..SAMPLES {
            let mut steps = automaton.walk(1 + turn % 6, random);
            input.spellings[at] = steps.iter().map(|step| step.0).collect();
            let (lexed, run) = parser.sentence_of(&input.text(&parser.vocabulary));
            let fails = run.verdict == Verdict::Invalid
                || run.verdict == Verdict::Valid && lexed.is_some_and(|lexed| lexed.len() != sentence.len());
            failures += usize::from(fails);
            steps.sort_by_key(|step| step.1);
            steps.dedup_by_key(|step| step.1);
            for (_, edge) in steps {
                let (failed, used) = edges.entry(edge).or_default();
                (*failed, *used) = (*failed + u32::from(fails), *used + 1);
            }
        }
        if parser.subject.is_spent() {
            return None;
        }
        // A name is now and then a keyword.
        if failures <= 1 {
            return Some(automaton);
        }
        let ((state, edge), _) =
            edges.into_iter().max_by_key(|&(edge, (failed, used))| (1000 * failed / (used + 1), edge))?;
        automaton.states[state].1.remove(edge);
        automaton = Some(automaton.minimal()).filter(|automaton| !automaton.states[0].1.is_empty())?;
    }
    None
}

fn bytes(edges: &[(Kinds, usize)]) -> Kinds {
    edges.iter().fold(Kinds::default(), |all, edge| all | edge.0)
}

fn firsts(spelling: &Spelling) -> Kinds {
    match spelling {
        Spelling::Fixed(text) => text.iter().take(1).copied().collect(),
        Spelling::Any(_, automaton) => bytes(&automaton.states[0].1),
    }
}

/// The bytes that could go on a token, or on the way to some longer token or comment.
fn followers(spelling: &Spelling, all: &BTreeMap<Kind, Spelling>, vocabulary: &Vocabulary) -> Kinds {
    let after = |text: &[u8]| {
        let longer = vocabulary
            .tokens
            .iter()
            .flat_map(|token| token.spellings.iter().take(8))
            .chain(&vocabulary.comments);
        let listed: Kinds = longer.filter_map(|longer| longer.strip_prefix(text)?.first().copied()).collect();
        let automata = all.values().filter_map(|spelling| {
            if let Spelling::Any(_, automaton) = spelling { Some(automaton) } else { None }
        });
        automata.fold(listed, |followers, automaton| {
            let step = |state: usize, &byte: &u8| {
                Some(automaton.states[state].1.iter().find(|edge| edge.0.contains(byte))?.1)
            };
            followers
                | text
                    .iter()
                    .try_fold(0, step)
                    .map_or(Kinds::default(), |state| bytes(&automaton.states[state].1))
        })
    };
    let word: Kinds = (0..128).filter(u8::is_ascii_alphanumeric).chain([b'_']).collect();
    let (followers, ends_in_word) = match spelling {
        Spelling::Fixed(text) => (after(text), text.last().is_some_and(|&last| word.contains(last))),
        Spelling::Any(_, automaton) => {
            let ends = automaton.states.iter().filter(|state| state.0);
            let mut into_ends =
                automaton.states.iter().flat_map(|state| &state.1).filter(|edge| automaton.states[edge.1].0);
            (
                ends.fold(Kinds::default(), |all, state| all | bytes(&state.1)),
                into_ends.any(|edge| !(edge.0 & word).is_empty()),
            )
        }
    };
    if ends_in_word { followers | word } else { followers }
}
