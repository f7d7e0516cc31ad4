//! Learns a grammar from valid sentences and from questions to the program.
//!
//! A sentence that does not parse is first shrunk, so that it shows one new thing. One change of one rule then makes it
//! parse, and every rule is made as general as the program allows. No change is kept before sentences that use it are tried.

mod checks;
mod explain;
mod generalise;
mod refine;

use std::ops::Range;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kinds::{Alphabet, Kind, Kinds};
use crate::rules::{Chart, Grammar, MOST_TOKENS, Name, START, Sampler, Symbol, positions, symbols};
use crate::subject::Verdict;

/// A sentence may show several new things.
const MOST_ROUNDS: usize = 6;
const LONGEST_DELETION: usize = 6;

pub trait Oracle {
    fn verdict(&mut self, sentence: &[Kind]) -> Verdict;

    fn hints(&mut self, sentence: &[Kind]) -> Hints;

    /// Once this holds, every verdict is `Unknown`.
    fn is_spent(&self) -> bool;
}

#[derive(Default)]
pub struct Hints {
    /// For each token, the kinds that the parser does not tell from it.
    pub classes: Vec<Kinds>,
    /// The tokens that a call consumed, with the function's name, or that a pair of brackets holds. Outer calls come first.
    pub phrases: Vec<(Range<usize>, Option<String>)>,
}

pub struct Learner {
    pub grammar: Grammar,
    /// The valid sentences that the grammar was learned from.
    pub samples: Vec<Vec<Kind>>,
    /// How well each function's name suits a nonterminal.
    pub titles: FxHashMap<Name, FxHashMap<String, u32>>,
    /// Invalid sentences that the grammar once had.
    refused: Vec<Vec<Kind>>,
    /// Hashes of generalisations that were tried.
    tried: FxHashSet<u64>,
    random: Rng,
}

impl Learner {
    pub fn new(alphabet: Alphabet, seed: u64) -> Self {
        let (samples, titles, refused, tried) = Default::default();
        let grammar = Grammar { alphabet, ..Grammar::default() };
        Self { grammar, samples, titles, refused, tried, random: Rng::with_seed(seed) }
    }

    /// Takes a valid sentence, and says whether the grammar has changed.
    pub fn learn(&mut self, sentence: &[Kind], oracle: &mut dyn Oracle) -> bool {
        let mut has_changed = false;
        for _ in 0..MOST_ROUNDS {
            if sentence.len() > MOST_TOKENS || oracle.is_spent() || self.grammar.parses(sentence) {
                break;
            }
            let sample = self.shrunk(sentence.to_vec(), oracle);
            if !self.explain(&sample, oracle) {
                break;
            }
            self.generalise(oracle);
            if !self.samples.contains(&sample) {
                self.samples.push(sample);
            }
            has_changed = true;
        }
        has_changed
    }

    /// A shorter or plainer sentence that is also valid and does not parse.
    fn shrunk(&mut self, mut sentence: Vec<Kind>, oracle: &mut dyn Oracle) -> Vec<Kind> {
        let sampler = Sampler::new(&self.grammar);
        let names = (START + 1..self.grammar.names).filter(|&name| sampler.has(name));
        let shortest: Vec<_> = names
            .map(|name| (name, sampler.tree(Symbol::Name(name), 0, &mut self.random).sentence()))
            .collect();
        loop {
            let (whole, length) = (symbols(&sentence), sentence.len());
            let chart = Chart::new(&self.grammar, &whole, None);
            let mut changes: Vec<(Range<usize>, &[Kind])> = Vec::new();
            for start in 0..length {
                for (name, short) in &shortest {
                    let longer = positions(chart.ends(*name, start)).filter(|end| end - start > short.len());
                    changes.extend(longer.map(|end| (start..end, &short[..])));
                }
                let ends = (start + 1..=length)
                    .filter(|&end| end - start <= LONGEST_DELETION || start == 0 || end == length);
                changes.extend(ends.map(|end| (start..end, &[][..])));
            }
            changes.sort_by_key(|(span, short)| (length + short.len() - span.len(), span.start, *short));
            changes.dedup();
            let shorter = changes
                .iter()
                .map(|(span, short)| [&sentence[..span.start], short, &sentence[span.end..]].concat());
            let mut shorter = shorter.filter(|shorter| oracle.verdict(shorter) == Verdict::Valid);
            match shorter.find(|shorter| !self.grammar.parses(shorter)) {
                Some(shorter) => sentence = shorter,
                None => return sentence,
            }
        }
    }

    fn tidy(&mut self) {
        for (name, heir) in self.grammar.tidy() {
            for (title, votes) in self.titles.remove(&name).into_iter().flatten() {
                *self.titles.entry(heir).or_default().entry(title).or_default() += votes;
            }
        }
    }
}
