//! Finds the one change to a grammar that best explains a sentence.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Hints, Learner, Oracle};
use crate::kinds::{Kind, Kinds};
use crate::rules::{Chart, Gap, Grammar, Name, START, Symbol, positions, symbols};

const MOST_TRIED: usize = 24;

/// The parts of a change's cost, where one symbol of the new rule costs `SYMBOL`.
const SYMBOL: i32 = 4;
const NEW_NAME: i32 = 6;
const RECURSIVE: i32 = -9;
const IS_A_PHRASE: i32 = -8;
const SPLITS_A_PHRASE: i32 = 24;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Change {
    /// One more rule for the name, wherever it is used.
    Rule(Name, Range<usize>),
    /// A new name in place of the gap's part, for that part and for the span.
    Choice(Gap),
}

impl Learner {
    pub(super) fn explain(&mut self, sentence: &[Kind], oracle: &mut dyn Oracle) -> bool {
        let hints = oracle.hints(sentence);
        let exact = symbols(sentence);
        let class = |(at, &kind): (usize, &Kind)| *hints.classes.get(at).unwrap_or(&Kinds::only(kind));
        let wide: Vec<_> = sentence.iter().enumerate().map(class).map(Symbol::Token).collect();
        // The last resort changes nothing that was there.
        let last = Change::Rule(START, 0..sentence.len());
        let (before, mut best) = (self.grammar.clone(), None);
        for change in ranked_changes(&before, &exact, &hints).into_iter().take(MOST_TRIED).chain([last]) {
            let is_insertion = matches!(&change, Change::Choice(gap) if gap.part.is_empty());
            // A change that does not recur may explain one length of a list, so a repetition is better if there is one.
            if best.is_some() && !is_insertion {
                continue;
            }
            let Some((grammar, rule)) = self.tried_out(&before, &change, &exact, &wide, oracle) else {
                continue;
            };
            let head = grammar.rules[rule].head;
            // A list needs a name of its own, since some places take just one of its items.
            if matches!(change, Change::Rule(..)) && is_list_of_itself(&grammar, rule) {
                continue;
            }
            let recurs = grammar.rules[rule].body.contains(&Symbol::Name(head));
            let is_final = recurs || best.is_none() && !change.nests(&before, &exact);
            if best.is_none() || recurs {
                best = Some((grammar, head, change.span()));
            }
            if is_final {
                break;
            }
        }
        let Some((grammar, head, span)) = best else { return false };
        self.grammar = grammar;
        let mut functions =
            hints.phrases.iter().filter(|(phrase, _)| *phrase == span).filter_map(|(_, name)| name.clone());
        // Of calls with the same tokens the innermost did the work. One token may just be taken by a helper.
        if let Some(title) = functions.next_back().filter(|_| span.len() > 1) {
            *self.titles.entry(head).or_default().entry(title).or_default() += span.len().min(3) as u32;
        }
        true
    }

    /// The changed grammar and its new rule, made as general as the program allows.
    fn tried_out(
        &mut self,
        before: &Grammar,
        change: &Change,
        exact: &[Symbol],
        wide: &[Symbol],
        oracle: &mut dyn Oracle,
    ) -> Option<(Grammar, usize)> {
        let span = change.span();
        let (mut grammar, rule) = changed(before, change, exact[span.clone()].to_vec());
        self.holds(&grammar, rule, None, oracle).then_some(())?;
        let head = grammar.rules[rule].head;
        let mut improve = |grammar: &mut Grammar, part: Range<usize>, symbol: Symbol| {
            let (mut better, position) = (grammar.clone(), part.start);
            better.replace(rule, part, symbol);
            if self.holds(&better, rule, Some(position), oracle) {
                *grammar = better;
            }
        };
        for (position, at) in span.clone().enumerate().filter(|&(_, at)| wide[at] != exact[at]) {
            improve(&mut grammar, position..position + 1, wide[at]);
        }
        // What can be put in once can often be put in again.
        if matches!(change, Change::Choice(gap) if gap.part.is_empty()) {
            improve(&mut grammar, span.len()..span.len(), Symbol::Name(head));
        }
        let mut tried = FxHashSet::default();
        while self.generalise_once(&mut grammar, rule, &mut tried, oracle) {}
        Some((grammar, rule))
    }
}

impl Change {
    fn span(&self) -> Range<usize> {
        let (Self::Rule(_, span) | Self::Choice(Gap { span, .. })) = self;
        span.clone()
    }

    /// Whether the span holds a sentence of what it is to stand in for.
    fn nests(&self, grammar: &Grammar, sentence: &[Symbol]) -> bool {
        let inner = &sentence[self.span()];
        let name = match self {
            Self::Rule(name, _) => Some(*name),
            Self::Choice(gap) if gap.part.len() == 1 => grammar.rules[gap.rule].body[gap.part.start].name(),
            Self::Choice(_) => None,
        };
        let chart = Chart::new(grammar, inner, None);
        name.is_none_or(|name| (0..inner.len()).any(|start| chart.ends(name, start) >> start > 1))
    }
}

fn is_list_of_itself(grammar: &Grammar, index: usize) -> bool {
    let rule = &grammar.rules[index];
    let own = [Symbol::Name(rule.head)];
    let chart = Chart::new(grammar, &own, None);
    rule.body.len() > 1
        && rule.body.iter().all(|symbol| symbol.name().is_some_and(|name| chart.is_whole(name)))
}

fn ranked_changes(grammar: &Grammar, sentence: &[Symbol], hints: &Hints) -> Vec<Change> {
    let chart = Chart::new(grammar, sentence, None);
    let fewest = chart.fewest_symbols();
    let mut changes = FxHashSet::default();
    chart.gaps(|gap| {
        let rule = &grammar.rules[gap.rule];
        if let [Symbol::Name(name)] = rule.body[gap.part.clone()] {
            changes.insert(Change::Rule(name, gap.span.clone()));
        }
        if gap.part.len() < rule.body.len() || rule.head == START {
            changes.insert(Change::Choice(gap));
        }
    });
    let fit = |span: &Range<usize>| {
        let crosses =
            |a: &Range<usize>, b: &Range<usize>| a.start < b.start && b.start < a.end && a.end < b.end;
        let phrases = || hints.phrases.iter().map(|(phrase, _)| phrase);
        // The whole sentence is always some call's, which says nothing.
        let is_phrase = (2..sentence.len()).contains(&span.len()) && phrases().any(|phrase| phrase == span);
        let splits = phrases().any(|phrase| crosses(phrase, span) || crosses(span, phrase));
        SYMBOL * i32::from(fewest[span.start][span.end])
            + IS_A_PHRASE * i32::from(is_phrase)
            + SPLITS_A_PHRASE * i32::from(splits)
    };
    let recursion = |name: Name, span: &Range<usize>| {
        let is_within = |start| positions(chart.ends(name, start)).any(|end| start < end && end <= span.end);
        RECURSIVE * i32::from(span.clone().any(is_within))
    };
    let key = |change: &Change| match change {
        Change::Rule(name, span) => (fit(span) + recursion(*name, span), span.len(), span.start, *name, 0, 0),
        Change::Choice(Gap { rule, part, span }) => {
            let inner = match grammar.rules[*rule].body[part.clone()] {
                [Symbol::Name(name)] => recursion(name, span),
                _ => 0,
            };
            // What is put in at the edge of a rule more likely belongs beside that rule's name.
            let rule_of_gap = &grammar.rules[*rule];
            let is_at_edge = part.is_empty()
                && rule_of_gap.head != START
                && [0, rule_of_gap.body.len()].contains(&part.start);
            (
                fit(span) + NEW_NAME + inner + part.len() as i32 + i32::from(is_at_edge),
                span.len(),
                span.start,
                *rule,
                part.start + 1,
                part.end,
            )
        }
    };
    let mut changes: Vec<_> = changes.into_iter().collect();
    changes.sort_by_cached_key(key);
    changes
}

/// With the index of the rule that has `body`.
fn changed(grammar: &Grammar, change: &Change, body: Vec<Symbol>) -> (Grammar, usize) {
    let mut grammar = grammar.clone();
    let head = match change {
        Change::Rule(name, _) => *name,
        Change::Choice(Gap { rule, part, .. }) => {
            let name = grammar.new_name();
            let (old, age) = (grammar.rules[*rule].body[part.clone()].to_vec(), grammar.rules[*rule].age);
            grammar.rules[*rule].body.splice(part.clone(), [Symbol::Name(name)]);
            let moved = grammar.add(name, old);
            grammar.rules[moved].age = age;
            name
        }
    };
    let rule = grammar.add(head, body);
    (grammar, rule)
}
