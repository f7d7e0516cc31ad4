//! Names for nonterminals: the parser's functions where those suit, and otherwise what they hold or where they stand.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::learner::Learner;
use crate::lexer::Vocabulary;
use crate::rules::{Grammar, Name, START, Symbol};

pub struct Titles {
    /// In the order in which the start comes to them.
    pub order: Vec<Name>,
    titles: FxHashMap<Name, String>,
    taken: FxHashSet<String>,
}

impl Titles {
    pub fn new(learner: &Learner, vocabulary: &Vocabulary) -> Self {
        let grammar = &learner.grammar;
        let (mut order, mut parents, mut next) = (vec![START], FxHashMap::default(), 0);
        while let Some(&parent) = order.get(next) {
            for name in
                grammar.rules_of(parent).flat_map(|rule| &rule.body).filter_map(|symbol| symbol.name())
            {
                if !order.contains(&name) {
                    parents.insert(name, parent);
                    order.push(name);
                }
            }
            next += 1;
        }
        let taken = ["start", "space", "gap", "less-than", "token", "character"]
            .map(String::from)
            .into_iter()
            .collect();
        let mut titles =
            Self { order: order.clone(), titles: [(START, "start".into())].into_iter().collect(), taken };
        let votes = order[1..].iter().flat_map(|name| {
            learner.titles.get(name).into_iter().flatten().map(move |(title, &votes)| (votes, *name, title))
        });
        let mut votes: Vec<_> = votes.collect();
        votes.sort_by_key(|&(votes, name, title)| (std::cmp::Reverse(votes), name, title));
        for (_, name, title) in votes {
            if !titles.titles.contains_key(&name) && !titles.taken.contains(title) {
                let title = titles.claim(title);
                titles.titles.insert(name, title);
            }
        }
        for &name in &order {
            if !titles.titles.contains_key(&name) {
                let title = titles.claim(&titles.describe(grammar, name, parents[&name], vocabulary));
                titles.titles.insert(name, title);
            }
        }
        titles
    }

    fn describe(&self, grammar: &Grammar, name: Name, parent: Name, vocabulary: &Vocabulary) -> String {
        let rules: Vec<_> = grammar.rules_of(name).map(|rule| &rule.body[..]).collect();
        let word = |symbol: &Symbol| match symbol {
            Symbol::Name(inner) => self.titles.get(inner).cloned(),
            Symbol::Token(kinds) => {
                let spelling = vocabulary.plain(vocabulary.alphabet().typical(*kinds));
                (kinds.len() == 1 && spelling.len() > 1 && spelling.iter().all(u8::is_ascii_alphabetic))
                    .then(|| String::from_utf8_lossy(spelling).into())
            }
        };
        let is_list =
            rules.iter().any(|body| body.last() == Some(&Symbol::Name(name))) && rules.contains(&&[][..]);
        let held = rules.iter().flat_map(|body| body.iter()).find_map(word);
        let parent = self.of(parent).split('-').next().filter(|_| parent != START).unwrap_or("text");
        match (is_list, rules.contains(&&[][..])) {
            (true, _) => format!("{}-list", held.as_deref().unwrap_or(parent)),
            (false, true) => format!("{}-option", held.as_deref().unwrap_or(parent)),
            _ => format!("{parent}-part"),
        }
    }

    /// A title like this one that nothing else has.
    pub fn claim(&mut self, wanted: &str) -> String {
        let wanted = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_', "_");
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        std::iter::once(wanted.clone())
            .chain(numbered)
            .find(|title| self.taken.insert(title.clone()))
            .unwrap_or_default()
    }

    pub fn of(&self, name: Name) -> &str {
        &self.titles[&name]
    }
}
