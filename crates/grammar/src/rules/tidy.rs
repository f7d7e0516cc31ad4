//! Makes a grammar smaller, and keeps its language.

use super::{Chart, Grammar, MOST_TOKENS, Name, START, Sampler, Symbol};

impl Grammar {
    /// Gives each name that is gone with the one that took its place.
    pub fn tidy(&mut self) -> Vec<(Name, Name)> {
        let mut heirs = Vec::new();
        loop {
            let sampler = Sampler::new(self);
            let useful: Vec<_> = (0..self.rules.len()).map(|rule| sampler.is_useful(rule)).collect();
            let mut useful = useful.into_iter();
            self.rules.retain(|rule| useful.next() == Some(true) && rule.body != [Symbol::Name(rule.head)]);
            if !self.join_twins() && !self.inline(&mut heirs) {
                return heirs;
            }
        }
    }

    /// Whether the other rules derive this one's body.
    pub fn is_redundant(&self, index: usize) -> bool {
        let rule = &self.rules[index];
        rule.body.len() <= MOST_TOKENS && Chart::new(self, &rule.body, Some(index)).is_whole(rule.head)
    }

    /// Joins two rules that differ in one token at most.
    fn join_twins(&mut self) -> bool {
        for later in 0..self.rules.len() {
            for earlier in 0..later {
                let (a, b) = (&self.rules[earlier], &self.rules[later]);
                if a.head != b.head || a.body.len() != b.body.len() {
                    continue;
                }
                let mut differences = (0..a.body.len()).filter(|&at| a.body[at] != b.body[at]);
                match (differences.next().map(|at| (at, a.body[at], b.body[at])), differences.next()) {
                    (None, _) => {}
                    (Some((at, Symbol::Token(a), Symbol::Token(b))), None) => {
                        self.rules[earlier].body[at] = Symbol::Token(a | b);
                    }
                    _ => continue,
                }
                let age = self.rules.remove(later).age;
                self.rules[earlier].age = self.rules[earlier].age.max(age);
                return true;
            }
        }
        false
    }

    /// Removes a name that adds nothing: it stands for one other name, or is used once and as a whole rule.
    fn inline(&mut self, heirs: &mut Vec<(Name, Name)>) -> bool {
        let sampler = Sampler::new(self);
        let heir = |name: Name| match (&sampler.rules[name][..], &sampler.uses[name][..]) {
            (&[only], _) if matches!(self.rules[only].body[..], [Symbol::Name(_)]) => {
                self.rules[only].body[0].name()
            }
            (_, &[(user, _)]) if self.rules[user].body.len() == 1 => Some(self.rules[user].head),
            _ => None,
        };
        let found = (START + 1..self.names)
            .find_map(|name| Some((name, heir(name).filter(|&heir| heir != START && heir != name)?)));
        let Some((name, heir)) = found else { return false };
        for rule in &mut self.rules {
            rule.head = if rule.head == name { heir } else { rule.head };
            rule.body
                .iter_mut()
                .filter(|symbol| **symbol == Symbol::Name(name))
                .for_each(|symbol| *symbol = Symbol::Name(heir));
        }
        heirs.push((name, heir));
        true
    }
}
