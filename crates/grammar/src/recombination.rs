//! Makes inputs from parts of those that found something.
//!
//! The tokens that one function consumed in one input mostly fit where it consumed others. That needs no finished
//! grammar, so it also reaches far into a language that is large or not context-free.

use std::ops::Range;

use everypath_ir::FunctionId;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::Input;
use crate::kinds::{END, Kinds};
use crate::lexer::Vocabulary;
use crate::splits::hash;

const MOST_KEPT: usize = 10_000;
const LONGEST: usize = 80;

pub type Call = (FunctionId, Range<usize>);

#[derive(Default)]
pub struct Recombiner {
    kept: Vec<Kept>,
    /// For each function, the different phrases that it consumed in valid inputs.
    phrases: FxHashMap<FunctionId, Vec<(usize, Range<usize>)>>,
    seen: FxHashSet<u64>,
}

struct Kept {
    input: Input,
    calls: Vec<Call>,
    is_valid: bool,
    turns: u32,
}

impl Recombiner {
    pub fn keep(&mut self, input: Input, calls: Vec<Call>, is_valid: bool) {
        if self.kept.len() == MOST_KEPT || !(1..=LONGEST).contains(&input.sentence.len()) {
            return;
        }
        for (function, span) in calls.iter().filter(|_| is_valid) {
            if self.seen.insert(hash((function, &input.spellings[span.clone()]))) {
                self.phrases.entry(*function).or_default().push((self.kept.len(), span.clone()));
            }
        }
        self.kept.push(Kept { input, calls, is_valid, turns: 0 });
    }

    pub fn next(&mut self, vocabulary: &Vocabulary, random: &mut Rng) -> Option<Input> {
        // Of a few, the one that has had the least attention for its worth.
        let cost = |&index: &usize| {
            let Kept { input, is_valid, turns, .. } = &self.kept[index];
            (*turns as usize + 20) * (input.sentence.len() + 8) * if *is_valid { 1 } else { 4 }
        };
        let chosen = (0..3).filter_map(|_| random.choice(0..self.kept.len())).min_by_key(cost)?;
        self.kept[chosen].turns += 1;
        let kept = &self.kept[chosen];
        let mut input = kept.input.clone();
        let changed = match (random.u8(..10), random.choice(&kept.calls)) {
            (0..6, Some(call)) => self.graft(&mut input, call, random),
            (6, _) => {
                let other = &self.kept[random.usize(..self.kept.len())].input;
                let at = if random.bool() { 0 } else { input.sentence.len() };
                Some(input.splice(at..at, other, 0..other.sentence.len()))
            }
            (7, _) => Some(edit_tokens(&mut input, vocabulary, random)),
            _ => None,
        };
        if changed.is_none() || random.u8(..4) == 0 {
            let start = changed.map_or_else(|| random.usize(..input.sentence.len()), |span| span.start);
            input.respell(start..input.sentence.len().min(start + random.usize(1..6)), vocabulary, random);
        }
        if random.u8(..8) == 0 {
            edit_tokens(&mut input, vocabulary, random);
        }
        Some(input)
    }

    /// What some call consumed in a valid input.
    pub fn phrase(&self, random: &mut Rng) -> Option<Input> {
        let kept = random.choice(&self.kept).filter(|kept| kept.is_valid)?;
        Some(kept.input.part(random.choice(&kept.calls)?.1.clone()))
    }

    /// Puts another phrase of the same function in the place of a call's, beside it or around it. Says where it lies.
    fn graft(&self, input: &mut Input, (function, span): &Call, random: &mut Rng) -> Option<Range<usize>> {
        let choices = self.phrases.get(function)?;
        let some = (0..2).filter_map(|_| random.choice(choices));
        let (donor, from) = some.min_by_key(|(_, from)| from.len())?.clone();
        let Kept { input: donor, calls, .. } = &self.kept[donor];
        let is_inner = |(other, inner): &&Call| {
            other == function && from.start <= inner.start && inner.end <= from.end && *inner != from
        };
        Some(match (random.u8(..8), random.choice(calls.iter().filter(is_inner).collect::<Vec<_>>())) {
            (0..3, Some((_, inner))) => {
                input.splice(span.end..span.end, donor, inner.end..from.end);
                input.splice(span.start..span.start, donor, from.start..inner.start)
            }
            (3, _) => input.splice(span.start..span.start, donor, from),
            (4, _) => input.splice(span.end..span.end, donor, from),
            // With the token before it, which may be a list's separator.
            (5, _) => input.splice(span.end..span.end, donor, from.start.saturating_sub(1)..from.end),
            _ => input.splice(span.clone(), donor, from),
        })
    }
}

/// Replaces, inserts or deletes one token.
fn edit_tokens(input: &mut Input, vocabulary: &Vocabulary, random: &mut Rng) -> Range<usize> {
    // Marks give a text its structure, and there may be far more words.
    let kinds = (0..1 + random.usize(..4)).map(|_| (vocabulary.all() - Kinds::only(END)).any(random));
    let other = Input::plain(kinds.min().as_slice(), vocabulary);
    let (start, choice) = (random.usize(..=input.sentence.len()), random.u8(..5));
    let end = input.sentence.len().min(start + usize::from(choice > 1));
    input.splice(start..end, &other, 0..usize::from(choice < 4))
}
