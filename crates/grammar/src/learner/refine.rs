//! Samples the grammar, and takes back the rules whose samples are refused.

use super::{Learner, Oracle};
use crate::rules::{MOST_TOKENS, START, Sampler, Symbol, Tree};
use crate::subject::Verdict;

const SAMPLES: usize = 100;
/// A language that is not context-free always has some.
const TOLERATED: usize = 1;
const MOST_REFUSED: usize = 64;

impl Learner {
    /// Says whether the grammar has changed.
    pub fn refine(&mut self, oracle: &mut dyn Oracle) -> bool {
        let (before, sampler) = (self.grammar.clone(), Sampler::new(&self.grammar));
        if !sampler.has(START) {
            return false;
        }
        let trees =
            (0..SAMPLES).map(|turn| sampler.tree(Symbol::Name(START), 2 + turn % 24, &mut self.random));
        let refused: Vec<_> =
            trees.filter(|tree| oracle.verdict(&tree.sentence()) == Verdict::Invalid).collect();
        let Some(tree) =
            refused.iter().min_by_key(|tree| tree.sentence().len()).filter(|_| refused.len() > TOLERATED)
        else {
            return false;
        };
        let tree = shrunk(tree.clone(), &sampler, &mut self.random, oracle);
        let mut rules = Vec::new();
        tree.each(&mut |node| rules.extend(rule_of(node)));
        let Some(newest) = rules.into_iter().max_by_key(|&rule| self.grammar.rules[rule].age) else {
            return false;
        };
        if tree.sentence().len() > MOST_TOKENS {
            return false;
        }
        if self.refused.len() == MOST_REFUSED {
            self.refused.remove(0);
        }
        self.refused.push(tree.sentence());
        self.grammar.rules.remove(newest);
        self.tidy();
        self.tried.clear();
        let mut samples = self.samples.clone();
        samples.sort_by_key(Vec::len);
        for sample in samples {
            self.learn(&sample, oracle);
        }
        if oracle.is_spent() {
            // There was no time to mend what the rule left behind.
            self.grammar = before;
        }
        true
    }

    /// Drops the rules that others make up for. That takes no question to the program.
    pub fn prune(&mut self) {
        const TRIES: usize = 40;
        let mut order: Vec<_> =
            self.grammar.rules.iter().map(|rule| (rule.head, rule.body.clone())).collect();
        order.reverse();
        for (head, body) in order {
            let Some(rule) =
                self.grammar.rules.iter().position(|rule| rule.head == head && rule.body == body)
            else {
                continue;
            };
            let (sampler, mut without) = (Sampler::new(&self.grammar), self.grammar.clone());
            without.rules.remove(rule);
            let mut uses = (0..TRIES).map(|turn| {
                let inner = sampler.tree_of(rule, turn % 8, &mut self.random);
                sampler.whole(inner, turn % 5, &mut self.random).sentence()
            });
            if sampler.is_useful(rule)
                && uses.all(|sentence| without.parses(&sentence))
                && self.samples.iter().all(|sample| without.parses(sample))
            {
                self.grammar = without;
            }
        }
        self.tidy();
    }
}

fn rule_of(tree: &Tree) -> Option<usize> {
    if let Tree::Rule(rule, _) = tree { Some(*rule) } else { None }
}

/// Keeps only what makes the sentence invalid.
fn shrunk(mut tree: Tree, sampler: &Sampler, random: &mut fastrand::Rng, oracle: &mut dyn Oracle) -> Tree {
    let head = |tree: &Tree| rule_of(tree).map(|rule| sampler.grammar.rules[rule].head);
    for index in 0.. {
        let Some(node) = tree.node_mut(&mut { index }).map(|node| node.clone()) else { break };
        let Some(name) = head(&node) else { continue };
        let mut smaller = Vec::new();
        node.each(&mut |inner| smaller.extend((head(inner) == Some(name)).then(|| inner.clone())));
        smaller[0] = sampler.tree(Symbol::Name(name), 0, random);
        smaller.sort_by_cached_key(|tree| tree.sentence().len());
        for replacement in smaller {
            let mut candidate = tree.clone();
            candidate.node_mut(&mut { index }).into_iter().for_each(|node| *node = replacement.clone());
            if oracle.verdict(&candidate.sentence()) == Verdict::Invalid {
                tree = candidate;
                break;
            }
        }
    }
    tree
}
