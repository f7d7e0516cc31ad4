//! Sentences of a grammar: the shortest, random ones, and ones that use a given rule.

use fastrand::Rng;

use super::{Grammar, Name, START, Symbol};
use crate::kinds::Kind;

const UNKNOWN: usize = usize::MAX / 1024;

pub struct Sampler<'a> {
    pub grammar: &'a Grammar,
    /// By name, the indices of the rules that derive some sentence.
    pub rules: Vec<Vec<usize>>,
    /// By name, the rules and positions where it is used.
    pub uses: Vec<Vec<(usize, usize)>>,
    /// By name, the length of its shortest sentence and the rule that begins it.
    shortest: Vec<(usize, usize)>,
    /// By name, the length of its shortest surroundings and the use that they begin with.
    nearest: Vec<(usize, (usize, usize))>,
}

#[derive(Clone)]
pub enum Tree {
    Token(Kind),
    Rule(usize, Vec<Tree>),
}

impl Tree {
    pub fn sentence(&self) -> Vec<Kind> {
        let mut kinds = Vec::new();
        self.each(&mut |tree| {
            if let Self::Token(kind) = tree {
                kinds.push(*kind);
            }
        });
        kinds
    }

    /// Parents before children, from left to right.
    pub fn each<'t>(&'t self, visit: &mut impl FnMut(&'t Self)) {
        visit(self);
        if let Self::Rule(_, children) = self {
            children.iter().for_each(|child| child.each(visit));
        }
    }

    /// The node that `each` comes to after skipping this many.
    pub fn node_mut(&mut self, skipped: &mut usize) -> Option<&mut Self> {
        if *skipped == 0 {
            return Some(self);
        }
        *skipped -= 1;
        match self {
            Self::Rule(_, children) => children.iter_mut().find_map(|child| child.node_mut(skipped)),
            Self::Token(_) => None,
        }
    }
}

impl<'a> Sampler<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let mut sampler = Self {
            grammar,
            rules: vec![Vec::new(); grammar.names],
            uses: vec![Vec::new(); grammar.names],
            shortest: vec![(UNKNOWN, 0); grammar.names],
            nearest: vec![(UNKNOWN, (0, 0)); grammar.names],
        };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, rule) in grammar.rules.iter().enumerate() {
                let length = sampler.length(&rule.body);
                if length < sampler.shortest[rule.head].0 {
                    (sampler.shortest[rule.head], has_changed) = ((length, index), true);
                }
            }
        }
        (sampler.nearest[START].0, has_changed) = (0, true);
        while std::mem::take(&mut has_changed) {
            for (index, rule) in grammar.rules.iter().enumerate() {
                let whole = sampler.nearest[rule.head].0 + sampler.length(&rule.body);
                for (position, &symbol) in rule.body.iter().enumerate().filter(|_| whole < UNKNOWN) {
                    if let Symbol::Name(name) = symbol
                        && whole - sampler.shortest[name].0 < sampler.nearest[name].0
                    {
                        sampler.nearest[name] = (whole - sampler.shortest[name].0, (index, position));
                        has_changed = true;
                    }
                }
            }
        }
        for (index, rule) in grammar.rules.iter().enumerate() {
            if sampler.is_useful(index) {
                sampler.rules[rule.head].push(index);
                for (position, symbol) in rule.body.iter().enumerate() {
                    if let Symbol::Name(name) = *symbol {
                        sampler.uses[name].push((index, position));
                    }
                }
            }
        }
        sampler
    }

    fn length(&self, body: &[Symbol]) -> usize {
        let length = |symbol: &Symbol| match *symbol {
            Symbol::Token(_) => 1,
            Symbol::Name(name) => self.shortest[name].0,
        };
        body.iter().map(length).sum::<usize>().min(UNKNOWN)
    }

    /// Whether some sentence uses the rule.
    pub fn is_useful(&self, rule: usize) -> bool {
        let rule = &self.grammar.rules[rule];
        self.nearest[rule.head].0 + self.length(&rule.body) < UNKNOWN
    }

    /// Whether the name is in some sentence.
    pub fn has(&self, name: Name) -> bool {
        self.rules.get(name).is_some_and(|rules| !rules.is_empty())
    }

    /// Makes about `budget` random choices, and is as short as can be elsewhere.
    pub fn tree(&self, symbol: Symbol, budget: usize, random: &mut Rng) -> Tree {
        match (symbol, budget) {
            (Symbol::Token(kinds), 0) => Tree::Token(self.grammar.alphabet.typical(kinds)),
            (Symbol::Token(kinds), _) => Tree::Token(kinds.any(random)),
            (Symbol::Name(name), 0) => self.tree_of(self.shortest[name].1, 0, random),
            (Symbol::Name(name), _) => {
                let rule = self.rules[name][random.usize(..self.rules[name].len())];
                self.tree_of(rule, budget, random)
            }
        }
    }

    pub fn tree_of(&self, rule: usize, budget: usize, random: &mut Rng) -> Tree {
        let body = &self.grammar.rules[rule].body;
        let children = body.iter().zip(self.shares(rule, budget, random));
        Tree::Rule(rule, children.map(|(&symbol, share)| self.tree(symbol, share, random)).collect())
    }

    /// Divides what is left of a budget among a rule's symbols, unevenly, so that some trees are deep.
    pub fn shares(&self, rule: usize, budget: usize, random: &mut Rng) -> Vec<usize> {
        let body = &self.grammar.rules[rule].body;
        let mut shares: Vec<_> =
            body.iter().map(|symbol| budget.min(matches!(symbol, Symbol::Token(_)).into())).collect();
        let names: Vec<_> = (0..body.len()).filter(|&at| matches!(body[at], Symbol::Name(_))).collect();
        let mut left = if names.is_empty() { 0 } else { budget.saturating_sub(1) };
        while left > 0 {
            let share = random.usize(1..=left);
            shares[names[random.usize(..names.len())]] += share;
            left -= share;
        }
        shares
    }

    /// The tree of `rule`, with `inner` at `position`.
    pub fn around(
        &self,
        (rule, position): (usize, usize),
        inner: Tree,
        budget: usize,
        random: &mut Rng,
    ) -> Tree {
        let mut tree = self.tree_of(rule, budget, random);
        if let Tree::Rule(_, children) = &mut tree {
            children[position] = inner;
        }
        tree
    }

    /// A whole sentence around a tree of some useful rule.
    pub fn whole(&self, mut tree: Tree, mut budget: usize, random: &mut Rng) -> Tree {
        while let Tree::Rule(rule, _) = tree
            && let name @ 1.. = self.grammar.rules[rule].head
        {
            let uses = &self.uses[name];
            let place = if budget > 0 { uses[random.usize(..uses.len())] } else { self.nearest[name].1 };
            tree = self.around(place, tree, budget, random);
            budget /= 2;
        }
        tree
    }
}
