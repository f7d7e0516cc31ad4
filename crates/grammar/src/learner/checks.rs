//! Tries a changed grammar on the program.

use super::{Learner, Oracle};
use crate::rules::{Grammar, Name, Sampler, Symbol, Tree};
use crate::subject::Verdict;

const MOST_USES: usize = 24;
const MOST_RULES: usize = 32;
const MOST_KINDS: usize = 4;
const RANDOM_TRIES: usize = 16;

impl Learner {
    /// Whether the sentences that use a rule are valid, as far as some tries show.
    pub(super) fn holds(
        &mut self,
        grammar: &Grammar,
        rule: usize,
        focus: Option<usize>,
        oracle: &mut dyn Oracle,
    ) -> bool {
        let (sampler, random) = (Sampler::new(grammar), &mut self.random);
        if !sampler.is_useful(rule) {
            return false;
        }
        let (head, body) = (grammar.rules[rule].head, &grammar.rules[rule].body);
        let (mut tries, mut unknown) = (0, 0);
        let mut passes = |tree: Tree| {
            let verdict = oracle.verdict(&tree.sentence());
            (tries, unknown) = (tries + 1, unknown + usize::from(verdict == Verdict::Unknown));
            verdict != Verdict::Invalid
        };

        let mut variants = vec![sampler.tree_of(rule, 0, random)];
        for (position, &symbol) in
            body.iter().enumerate().filter(|(at, _)| focus.is_none_or(|focus| focus == *at))
        {
            let inner: Vec<_> = match symbol {
                Symbol::Token(kinds) => {
                    (1..kinds.len().min(MOST_KINDS)).map(|_| Tree::Token(kinds.any(random))).collect()
                }
                Symbol::Name(name) => alternatives(&sampler, name)
                    .into_iter()
                    .map(|rule| sampler.tree_of(rule, 0, random))
                    .collect(),
            };
            variants
                .extend(inner.into_iter().map(|inner| sampler.around((rule, position), inner, 0, random)));
        }
        if !variants.iter().all(|variant| passes(sampler.whole(variant.clone(), 0, random))) {
            return false;
        }
        for (index, place) in surroundings(&sampler, head).into_iter().enumerate() {
            let variant = variants[if focus.is_some() { index % variants.len() } else { 0 }].clone();
            let inner = sampler.around(place, variant, 0, random);
            if !passes(sampler.whole(inner, 0, random)) {
                return false;
            }
        }
        for turn in 0..RANDOM_TRIES {
            let inner = sampler.tree_of(rule, [0, 3, 3, 6][turn % 4], random);
            if !passes(sampler.whole(inner, [4, 0, 3, 2][turn % 4], random)) {
                return false;
            }
        }
        // A bug behind the parser says nothing of the sentence, but some parsers refuse by aborting.
        4 * unknown <= tries
            && !oracle.is_spent()
            && !self.refused.iter().any(|sentence| grammar.parses(sentence))
    }
}

/// The rules of a name, and of the names that are by themselves one of those.
fn alternatives(sampler: &Sampler, name: Name) -> Vec<usize> {
    let (mut rules, mut next) = (sampler.rules[name].clone(), 0);
    while let Some(&rule) = rules.get(next).filter(|_| rules.len() < MOST_RULES) {
        if let [Symbol::Name(inner)] = sampler.grammar.rules[rule].body[..] {
            let new: Vec<_> = sampler.rules[inner].iter().filter(|rule| !rules.contains(rule)).collect();
            rules.extend(new);
        }
        next += 1;
    }
    rules
}

/// The uses of a name, and of the names that have it alone as a rule.
fn surroundings(sampler: &Sampler, name: Name) -> Vec<(usize, usize)> {
    let (mut uses, mut next) = (sampler.uses[name].clone(), 0);
    while let Some(&(rule, _)) = uses.get(next).filter(|_| uses.len() < MOST_USES) {
        let rule = &sampler.grammar.rules[rule];
        if rule.body.len() == 1 {
            let new: Vec<_> = sampler.uses[rule.head].iter().filter(|place| !uses.contains(place)).collect();
            uses.extend(new);
        }
        next += 1;
    }
    uses
}
