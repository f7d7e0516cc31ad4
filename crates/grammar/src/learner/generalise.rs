//! Puts names in the place of what they derive, wherever the program allows.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Learner, Oracle};
use crate::rules::{Chart, Grammar, Name, START, Symbol, positions};

const MOST_PASSES: usize = 8;

impl Learner {
    pub(super) fn generalise(&mut self, oracle: &mut dyn Oracle) {
        for _ in 0..MOST_PASSES {
            let mut has_changed = false;
            let (mut grammar, mut tried) =
                (std::mem::take(&mut self.grammar), std::mem::take(&mut self.tried));
            for rule in (0..grammar.rules.len()).rev() {
                while self.generalise_once(&mut grammar, rule, &mut tried, oracle) {
                    has_changed = true;
                }
                if grammar.is_redundant(rule) {
                    grammar.rules.remove(rule);
                }
            }
            (self.grammar, self.tried) = (grammar, tried);
            self.tidy();
            if !has_changed {
                break;
            }
        }
    }

    pub(super) fn generalise_once(
        &mut self,
        grammar: &mut Grammar,
        index: usize,
        tried: &mut FxHashSet<u64>,
        oracle: &mut dyn Oracle,
    ) -> bool {
        let rule = grammar.rules[index].clone();
        // Without the rule itself, so that it loses none of its sentences.
        let chart = Chart::new(grammar, &rule.body, Some(index));
        if chart.is_whole(rule.head) || oracle.is_spent() {
            return false;
        }
        let mut places = Vec::new();
        for (name, start) in
            (START + 1..grammar.names).flat_map(|name| (0..rule.body.len()).map(move |start| (name, start)))
        {
            let parts = positions(chart.ends(name, start)).map(|end| start..end);
            let parts =
                parts.filter(|part| !part.is_empty() && rule.body[part.clone()] != [Symbol::Name(name)]);
            places.extend(parts.map(|part| (part, name)));
        }
        places.sort_by_key(|(part, name)| (std::cmp::Reverse(part.len()), part.start, *name));
        for (part, name) in places {
            let mut wider = grammar.clone();
            wider.replace(index, part.clone(), Symbol::Name(name));
            if tried.insert(fingerprint(rule.head, &wider.rules[index].body))
                && self.holds(&wider, index, Some(part.start), oracle)
            {
                tried.insert(fingerprint(rule.head, &rule.body));
                *grammar = wider;
                return true;
            }
        }
        false
    }
}

fn fingerprint(head: Name, body: &[Symbol]) -> u64 {
    FxBuildHasher.hash_one((head, body))
}
