//! Makes long inputs from the grammar: new ones that nest rules in new ways, and changes of those that found something.

use std::ops::Range;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::input::Input;
use crate::kinds::Kind;
use crate::lexer::Vocabulary;
use crate::rules::{Chart, MOST_TOKENS, Name, START, Sampler, Symbol, positions, symbols};
use crate::splits::hash;

const MOST_KEPT: usize = 10_000;
const NESTING: usize = 3;

type Phrase = (Name, Range<usize>);

#[derive(Default)]
pub struct Generator {
    /// Inputs that covered something new, each with the phrases that the grammar found in it.
    kept: Vec<(Input, Vec<Phrase>)>,
    /// How often each rule was chosen under each chain of rules.
    nestings: FxHashMap<u64, u32>,
}

impl Generator {
    pub fn keep(&mut self, input: Input) {
        if self.kept.len() < MOST_KEPT && input.sentence.len() <= MOST_TOKENS {
            self.kept.push((input, Vec::new()));
        }
    }

    /// The grammar has changed.
    pub fn forget_phrases(&mut self) {
        self.kept.iter_mut().for_each(|(_, phrases)| phrases.clear());
    }

    pub fn next(&mut self, sampler: &Sampler, vocabulary: &Vocabulary, random: &mut Rng) -> Input {
        if self.kept.is_empty() || random.u8(..3) == 0 {
            let budget = random.usize(4..48);
            return self.fresh(START, budget, sampler, vocabulary, random);
        }
        let chosen = self.parsed(sampler, random);
        let mut input = self.kept[chosen].0.clone();
        let phrase = random.choice(&self.kept[chosen].1).cloned();
        match (random.u8(..4), phrase) {
            (0, _) | (_, None) => {
                let start = random.usize(..input.sentence.len().max(1));
                input.respell(start..input.sentence.len().min(start + 4), vocabulary, random);
            }
            (1, Some((name, span))) => {
                let donor = self.parsed(sampler, random);
                let (donor, phrases) = &self.kept[donor];
                let fitting: Vec<_> = phrases.iter().filter(|phrase| phrase.0 == name).collect();
                if let Some((_, from)) = random.choice(fitting) {
                    input.splice(span, donor, from.clone());
                }
            }
            (_, Some((name, span))) => {
                let part = self.fresh(name, random.usize(1..8), sampler, vocabulary, random);
                let span = input.splice(span, &part, 0..part.sentence.len());
                input.respell(span, vocabulary, random);
            }
        }
        input
    }

    /// Picks a kept input, later ones more often.
    fn parsed(&mut self, sampler: &Sampler, random: &mut Rng) -> usize {
        let chosen = random.usize(..self.kept.len()).max(random.usize(..self.kept.len()));
        let (input, phrases) = &mut self.kept[chosen];
        if phrases.is_empty() {
            let sentence = symbols(&input.sentence);
            let chart = Chart::new(sampler.grammar, &sentence, None);
            *phrases = chart.phrases();
            // What does not parse may still have parts that do.
            if phrases.is_empty() {
                let names = (START + 1..sampler.grammar.names).filter(|&name| sampler.has(name));
                let starts = names.flat_map(|name| (0..sentence.len()).map(move |start| (name, start)));
                let spans = starts.flat_map(|(name, start)| {
                    positions(chart.ends(name, start)).map(move |end| (name, start..end))
                });
                phrases.extend(spans.filter(|(_, span)| !span.is_empty()));
            }
        }
        chosen
    }

    fn fresh(
        &mut self,
        name: Name,
        budget: usize,
        sampler: &Sampler,
        vocabulary: &Vocabulary,
        random: &mut Rng,
    ) -> Input {
        let mut sentence = Vec::new();
        self.expand(Symbol::Name(name), budget, &mut Vec::new(), &mut sentence, sampler, random);
        let mut input = Input::plain(&sentence, vocabulary);
        if random.bool() {
            input.respell(0..sentence.len(), vocabulary, random);
        }
        input
    }

    fn expand(
        &mut self,
        symbol: Symbol,
        budget: usize,
        above: &mut Vec<usize>,
        sentence: &mut Vec<Kind>,
        sampler: &Sampler,
        random: &mut Rng,
    ) {
        let (Symbol::Name(name), 1..) = (symbol, budget) else {
            return sentence.extend(sampler.tree(symbol, budget, random).sentence());
        };
        if self.nestings.len() > 1 << 20 {
            self.nestings.clear();
        }
        // Of a few rules, the one that was least often nested so. While there is much budget, it should have room for that.
        let key = |rule: usize| hash((&above[above.len().saturating_sub(NESTING)..], rule));
        let is_flat = |rule: usize| {
            budget > 3 && sampler.grammar.rules[rule].body.iter().all(|symbol| symbol.name().is_none())
        };
        let some = (0..2).filter_map(|_| random.choice(&sampler.rules[name]).copied());
        let Some(rule) = some.min_by_key(|&rule| (is_flat(rule), self.nestings.get(&key(rule)).copied()))
        else {
            return;
        };
        *self.nestings.entry(key(rule)).or_default() += 1;
        above.push(rule);
        for (&symbol, share) in
            sampler.grammar.rules[rule].body.iter().zip(sampler.shares(rule, budget, random))
        {
            self.expand(symbol, share, above, sentence, sampler, random);
        }
        above.pop();
    }
}
