//! Puts names in the place of what they derive, wherever the program allows.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Learner, Oracle};
use crate::rules::{Chart, Name, START, Symbol, positions};

const MOST_PASSES: usize = 8;

impl Learner {
    pub(super) fn generalise(&mut self, oracle: &mut dyn Oracle) {
        for _ in 0..MOST_PASSES {
            let mut has_changed = false;
            for rule in (0..self.grammar.rules.len()).rev() {
                while !oracle.is_spent() && self.generalise_once(rule, oracle) {
                    has_changed = true;
                }
                if self.grammar.is_redundant(rule) {
                    self.grammar.rules.remove(rule);
                }
            }
            self.tidy();
            if !has_changed {
                break;
            }
        }
    }

    fn generalise_once(&mut self, index: usize, oracle: &mut dyn Oracle) -> bool {
        let rule = self.grammar.rules[index].clone();
        // Without the rule itself, so that it loses none of its sentences.
        let chart = Chart::new(&self.grammar, &rule.body, Some(index));
        if chart.is_whole(rule.head) {
            return false;
        }
        let mut places = Vec::new();
        for (name, start) in (START + 1..self.grammar.names)
            .flat_map(|name| (0..rule.body.len()).map(move |start| (name, start)))
        {
            let parts = positions(chart.ends(name, start)).map(|end| start..end);
            let parts =
                parts.filter(|part| !part.is_empty() && rule.body[part.clone()] != [Symbol::Name(name)]);
            places.extend(parts.map(|part| (part, name)));
        }
        places.sort_by_key(|(part, name)| (std::cmp::Reverse(part.len()), part.start, *name));
        for (part, name) in places {
            let mut grammar = self.grammar.clone();
            grammar.replace(index, part.clone(), Symbol::Name(name));
            if self.tried.insert(fingerprint(rule.head, &grammar.rules[index].body))
                && self.holds(&grammar, index, Some(part.start), oracle)
            {
                self.tried.insert(fingerprint(rule.head, &rule.body));
                self.grammar = grammar;
                return true;
            }
        }
        false
    }
}

fn fingerprint(head: Name, body: &[Symbol]) -> u64 {
    FxBuildHasher.hash_one((head, body))
}
