//! Which parts of a sentence each nonterminal derives, and where one change of a rule would let the whole parse.

use std::ops::Range;

use super::{Grammar, Name, START, Symbol};

/// A set of positions is one word.
pub const MOST_TOKENS: usize = 127;

type Positions = u128;

pub struct Chart<'a> {
    grammar: &'a Grammar,
    sentence: &'a [Symbol],
    /// For each name and start, the ends.
    ends: Vec<Positions>,
}

/// The sentence would parse if this `part` of a rule derived this `span` of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Gap {
    pub rule: usize,
    pub part: Range<usize>,
    pub span: Range<usize>,
}

pub fn positions(set: Positions) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl<'a> Chart<'a> {
    /// The sentence may hold nonterminals. The rule `without` is not used.
    pub fn new(grammar: &'a Grammar, sentence: &'a [Symbol], without: Option<usize>) -> Self {
        let width = sentence.len() + 1;
        let mut chart = Self { grammar, sentence, ends: vec![0; grammar.names * width] };
        for start in (0..width).rev() {
            if let Some(&Symbol::Name(name)) = sentence.get(start) {
                chart.ends[name * width + start] = 1 << (start + 1);
            }
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (_, rule) in
                    grammar.rules.iter().enumerate().rev().filter(|&(index, _)| Some(index) != without)
                {
                    let step = |from, &symbol| Some(chart.after(from, symbol)).filter(|&ends| ends != 0);
                    let ends = rule.body.iter().try_fold(1 << start, step).unwrap_or(0);
                    let known = &mut chart.ends[rule.head * width + start];
                    has_grown |= ends & !*known != 0;
                    *known |= ends;
                }
            }
        }
        chart
    }

    pub fn ends(&self, name: Name, start: usize) -> Positions {
        self.ends[name * (self.sentence.len() + 1) + start]
    }

    pub fn derives(&self, name: Name, span: Range<usize>) -> bool {
        self.ends(name, span.start) >> span.end & 1 == 1
    }

    pub fn is_whole(&self, name: Name) -> bool {
        self.derives(name, 0..self.sentence.len())
    }

    fn after(&self, starts: Positions, symbol: Symbol) -> Positions {
        positions(starts).fold(0, |ends, start| match (symbol, self.sentence.get(start)) {
            (Symbol::Name(name), _) => ends | self.ends(name, start),
            (Symbol::Token(kinds), Some(&Symbol::Token(found))) if kinds.includes(found) => {
                ends | 1 << (start + 1)
            }
            _ => ends,
        })
    }

    fn before(&self, ends: Positions, symbol: Symbol) -> Positions {
        let starts = (0..=self.sentence.len())
            .filter(|&start| ends != 0 && self.after(1 << start, symbol) & ends != 0);
        starts.fold(0, |set, start| set | 1 << start)
    }

    /// Calls `visit` with each gap, some of them more than once.
    pub fn gaps(&self, mut visit: impl FnMut(Gap)) {
        let width = self.sentence.len() + 1;
        // The spans whose surroundings derive from the start, with the name in between.
        let mut wanted: Vec<Positions> = vec![0; self.ends.len()];
        let mut waiting = vec![(START, 0, 1 << self.sentence.len())];
        while let Some((name, start, ends)) = waiting.pop() {
            let ends: Positions = ends & !wanted[name * width + start];
            wanted[name * width + start] |= ends;
            let rules =
                self.grammar.rules.iter().enumerate().filter(|(_, rule)| ends != 0 && rule.head == name);
            for (index, rule) in rules {
                let mut behind = vec![ends; rule.body.len() + 1];
                for (at, &symbol) in rule.body.iter().enumerate().rev() {
                    behind[at] = self.before(behind[at + 1], symbol);
                }
                let mut ahead: Positions = 1 << start;
                for first in 0..=rule.body.len() {
                    for from in positions(ahead) {
                        for (last, &tos) in behind.iter().enumerate().skip(first) {
                            let spans = positions(tos >> from << from).map(|to| from..to);
                            spans.for_each(|span| visit(Gap { rule: index, part: first..last, span }));
                        }
                        if let Some(&Symbol::Name(inner)) = rule.body.get(first) {
                            waiting.push((inner, from, behind[first + 1] >> from << from));
                        }
                    }
                    ahead = rule.body.get(first).map_or(0, |&symbol| self.after(ahead, symbol));
                }
            }
        }
    }

    /// The spans of the nonterminals in all parses of the whole.
    pub fn phrases(&self) -> Vec<(Name, Range<usize>)> {
        let mut phrases = rustc_hash::FxHashSet::default();
        let (mut waiting, grammar) = (vec![(START, 0..self.sentence.len())], self.grammar);
        while let Some((name, span)) = waiting.pop() {
            if !self.derives(name, span.clone()) || !phrases.insert((name, span.clone())) {
                continue;
            }
            for rule in grammar.rules_of(name) {
                let mut aheads: Vec<Positions> = vec![1 << span.start];
                rule.body
                    .iter()
                    .for_each(|&symbol| aheads.push(self.after(aheads[aheads.len() - 1], symbol)));
                let mut behind = aheads[rule.body.len()] & 1 << span.end;
                for (&symbol, &ahead) in rule.body.iter().zip(&aheads).rev() {
                    let starts =
                        positions(ahead).map(|start| (start, self.after(1 << start, symbol) & behind));
                    behind = starts.filter(|&(_, ends)| ends != 0).fold(0, |before, (start, ends)| {
                        waiting.extend(
                            symbol
                                .name()
                                .into_iter()
                                .flat_map(|inner| positions(ends).map(move |end| (inner, start..end))),
                        );
                        before | 1 << start
                    });
                }
            }
        }
        phrases.into_iter().collect()
    }

    /// For each start and end, the fewest symbols that derive the span.
    pub fn fewest_symbols(&self) -> Vec<Vec<u8>> {
        let width = self.sentence.len() + 1;
        let any = |start| (START + 1..self.grammar.names).fold(0, |ends, name| ends | self.ends(name, start));
        let mut fewest = vec![vec![0; width]; width];
        for start in (0..width - 1).rev() {
            let steps = (any(start) | 1 << (start + 1)) & !(1 << start);
            let count = |end: usize| {
                positions(steps).take_while(|&next| next <= end).map(|next| 1 + fewest[next][end]).min()
            };
            fewest[start] = (0..width).map(|end| count(end).unwrap_or(0)).collect();
        }
        fewest
    }
}
