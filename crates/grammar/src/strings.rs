//! Follows the branches on the characters of strings, which may have a language of their own, as formats and patterns do.
//!
//! Such a branch is mostly on one byte, so trying its values is far cheaper than asking the solver.

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::input::Input;
use crate::kinds::Kinds;
use crate::lexer::Vocabulary;
use crate::literals::{is_quoted, is_string};
use crate::parser::Parser;
use crate::splits::{Splitter, hash};
use crate::subject::{Request, TEXT_START};

const MOST_WAITING: usize = 10_000;
const LONGEST: usize = 32;
/// For each decision in the code, in each of its contexts.
const MOST_TRIES: u32 = 3;
/// A set of at most so many bytes may be the cases of a switch, so each is tried.
const MOST_CASES: usize = 32;
const MOST_OF_A_RUN: usize = 128;

pub struct Strings {
    /// Each input comes with the index of a string. The newest is first.
    waiting: VecDeque<(Input, usize)>,
    splitter: Splitter,
    tries: FxHashMap<u64, u32>,
}

impl Strings {
    pub fn new() -> Self {
        let inside_quotes = (b' '..=b'~').filter(|byte| !b"\"'\\".contains(byte)).collect();
        Self { waiting: VecDeque::new(), splitter: Splitter::new(inside_quotes), tries: FxHashMap::default() }
    }

    /// Takes an input that found something.
    pub fn keep(&mut self, input: &Input, vocabulary: &Vocabulary) {
        for (index, (&kind, spelling)) in input.sentence.iter().zip(&input.spellings).enumerate() {
            if is_string(kind, vocabulary) && is_quoted(spelling) && spelling.len() < LONGEST {
                self.waiting.push_front((input.clone(), index));
            }
        }
        self.waiting.truncate(MOST_WAITING);
    }

    /// Gives inputs for the other sides of the decisions on one string, if any waits.
    pub fn vary(&mut self, parser: &mut Parser, random: &mut Rng) -> Option<Vec<Input>> {
        let (mut input, index) = self.waiting.pop_front()?;
        let mut spelling = input.spellings[index].to_vec();
        // New characters show what may follow the old ones.
        let end = spelling.len() - 1;
        spelling.splice(end..end, (0..random.usize(1..=2)).map(|_| random.u8(b'a'..=b'c')));
        input.spellings[index] = spelling[..].into();
        let (text, span) =
            (input.text(&parser.vocabulary), input.spans(&parser.vocabulary).swap_remove(index));
        let (contents, lexer) =
            (span.start + 1..span.end - 1, parser.vocabulary.lexer.map(|lexer| lexer.function));
        let request = Request { text: &text, symbolic: vec![contents.clone()], lexer, ..Request::default() };
        let mut run = parser.subject.run(request, &mut |_, _, _| true);
        run.decisions.retain(|decision| !decision.is_within);
        let variables = TEXT_START + contents.start as u32..TEXT_START + contents.end as u32;
        let (mut classes, mut inputs) = (vec![self.splitter.all; contents.len()], Vec::new());
        for split in self.splitter.splits(run.decisions, &run.model, variables) {
            let others = classes[split.index] - split.kept;
            if split.shared_from.is_some() || others.is_empty() || inputs.len() > MOST_OF_A_RUN {
                continue;
            }
            classes[split.index] = classes[split.index] & split.kept;
            if !self.is_due(hash((split.decision.context, split.kept))) {
                continue;
            }
            let bytes = if others.len() <= MOST_CASES { others } else { Kinds::only(others.any(random)) };
            for byte in bytes.iter() {
                let (mut other, mut spelling) = (input.clone(), spelling.clone());
                spelling[1 + split.index] = byte;
                // What follows was not meant for this byte.
                if random.bool() {
                    spelling.drain(2 + split.index..spelling.len() - 1);
                }
                other.spellings[index] = spelling.into();
                inputs.push(other);
            }
        }
        Some(inputs)
    }

    fn is_due(&mut self, decision: u64) -> bool {
        let tries = self.tries.entry(decision).or_default();
        *tries += 1;
        *tries <= MOST_TRIES || tries.is_power_of_two()
    }
}
