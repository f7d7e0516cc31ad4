//! The lexer as a finite automaton. Two prefixes are one state if it treats the next byte alike and gives the same kind.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Lexer;
use crate::kinds::Kinds;
use crate::splits::{Split, Splitter, class_of, hash};
use crate::subject::{Subject, TEXT_START};

const MOST_STATES: usize = 600;
const LONGEST: usize = 24;
const MOST_WORK: u64 = 1_500_000_000;
/// Follows the prefix where the language has no separator.
const FILLER: u8 = 1;
const START: usize = 0;

pub struct States(Vec<State>);

struct State {
    /// The shortest.
    prefix: Vec<u8>,
    kind: Option<u64>,
    /// Otherwise the token ends with its last byte.
    reads_on: bool,
    edges: Vec<(Kinds, usize)>,
}

/// The spellings of one kind. It starts in its first state.
#[derive(Clone)]
pub struct Automaton {
    /// Whether each state ends a spelling, and its edges.
    pub states: Vec<(bool, Vec<(Kinds, usize)>)>,
}

impl States {
    pub fn explore(subject: &mut Subject, lexer: Lexer, separator: Option<u8>, end: Option<u64>) -> Self {
        let all: Kinds = (b' '..=b'~').chain(*b"\t\n").collect();
        let (mut splitter, most_work) = (Splitter::new(all), subject.work + MOST_WORK);
        let mut states = vec![State { prefix: Vec::new(), kind: end, reads_on: true, edges: Vec::new() }];
        let mut known = FxHashMap::default();
        for from in 0.. {
            let Some(State { prefix, kind: kind_before, reads_on, .. }) = states.get(from) else { break };
            let (prefix, kind_before) = (prefix.clone(), *kind_before);
            let mut left = if *reads_on && prefix.len() < LONGEST { all } else { Kinds::default() };
            while !left.is_empty() && !subject.is_spent() && subject.work < most_work {
                let byte = left.typical();
                let text = [&prefix[..], &[byte], &[separator.unwrap_or(FILLER); 2]].concat();
                let (kind, run) = lexer.first_kind(subject, &text, true);
                let mut splits =
                    splitter.splits(run.decisions, &run.model, TEXT_START..TEXT_START + text.len() as u32);
                splits.retain(|split| split.decision.is_within);
                let class = class_of(&splits, prefix.len(), left) | Kinds::only(byte);
                left = left - class;

                let next = splits.iter().filter(|split| split.index == prefix.len() + 1);
                let describe = |split: &Split| (split.decision.site, split.kept, split.decision.index);
                let treatment: Vec<_> = next.map(describe).collect();
                let is_skipped =
                    from == START && kind == end && separator.is_some() && byte.is_ascii_whitespace();
                // The byte only ended the token before it.
                if is_skipped || treatment.is_empty() && (kind == kind_before || kind.is_none()) {
                    continue;
                }
                let to = *known.entry((hash(&treatment), kind)).or_insert(states.len());
                if to == states.len() && to < MOST_STATES {
                    let prefix = text[..=prefix.len()].to_vec();
                    states.push(State { prefix, kind, reads_on: !treatment.is_empty(), edges: Vec::new() });
                }
                match states[from].edges.iter_mut().find(|edge| edge.1 == to) {
                    Some(edge) => edge.0 = edge.0 | class,
                    None if to < MOST_STATES => states[from].edges.push((class, to)),
                    None => {}
                }
            }
        }
        Self(states)
    }

    /// One for each edge that ends a token.
    pub fn spellings(&self) -> Vec<(u64, Vec<u8>)> {
        let edges = self.0.iter().flat_map(|from| from.edges.iter().map(move |edge| (from, edge)));
        edges
            .filter_map(|(from, (bytes, to))| {
                Some((self.0[*to].kind?, [&from.prefix[..], &[bytes.typical()]].concat()))
            })
            .collect()
    }

    pub fn spells(&self, kind: u64, text: &[u8]) -> bool {
        let step =
            |from: usize, &byte: &u8| Some(self.0[from].edges.iter().find(|edge| edge.0.contains(byte))?.1);
        text.iter().try_fold(START, step).is_some_and(|last| self.0[last].kind == Some(kind))
    }

    /// None if the kind has just one spelling.
    pub fn automaton(&self, kind: u64) -> Option<Automaton> {
        let states = self
            .0
            .iter()
            .enumerate()
            .map(|(index, state)| (index != START && state.kind == Some(kind), state.edges.clone()));
        let automaton = Automaton { states: states.collect() }.minimal();
        let is_chain = automaton.states.iter().all(|(ends, edges)| match &edges[..] {
            [] => true,
            [(bytes, _)] => !ends && bytes.len() == 1,
            _ => false,
        });
        (!is_chain).then_some(automaton)
    }
}

impl Automaton {
    /// Without dead states, and with equal ones joined.
    pub fn minimal(&self) -> Self {
        let distances = self.distances();
        let mut groups: Vec<_> = self.states.iter().map(|(ends, _)| usize::from(*ends)).collect();
        let edges_of = |state: usize, groups: &[usize]| {
            let mut edges = std::collections::BTreeMap::<usize, Kinds>::new();
            for &(bytes, to) in self.states[state].1.iter().filter(|edge| distances[edge.1] < usize::MAX) {
                edges.entry(groups[to]).and_modify(|all| *all = *all | bytes).or_insert(bytes);
            }
            edges.into_iter().map(|(to, bytes)| (bytes, to)).collect::<Vec<_>>()
        };
        loop {
            let mut numbers = FxHashMap::default();
            let number = |state: usize| {
                let next = numbers.len();
                *numbers.entry((groups[state], edges_of(state, &groups))).or_insert(next)
            };
            let finer: Vec<_> = (0..self.states.len()).map(number).collect();
            if std::mem::replace(&mut groups, finer) == groups {
                break;
            }
        }
        let (mut order, mut states) = (vec![groups[START]], Vec::new());
        while let Some(member) =
            order.get(states.len()).and_then(|wanted| groups.iter().position(|group| group == wanted))
        {
            let mut edges = edges_of(member, &groups);
            for (_, to) in &mut edges {
                *to = order.iter().position(|group| group == to).unwrap_or_else(|| {
                    order.push(*to);
                    order.len() - 1
                });
            }
            states.push((self.states[member].0, edges));
        }
        Self { states }
    }

    /// From each state to the end of a spelling.
    fn distances(&self) -> Vec<usize> {
        let mut distances: Vec<_> =
            self.states.iter().map(|(ends, _)| if *ends { 0 } else { usize::MAX }).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (state, (_, edges)) in self.states.iter().enumerate() {
                let nearest =
                    edges.iter().map(|edge| distances[edge.1].saturating_add(1)).min().unwrap_or(usize::MAX);
                has_changed |= nearest < distances[state];
                distances[state] = distances[state].min(nearest);
            }
        }
        distances
    }

    /// A spelling of about that length, with the state and edge of each byte.
    pub fn walk(&self, length: usize, random: &mut Rng) -> Vec<(u8, (usize, usize))> {
        let (distances, mut steps, mut state) = (self.distances(), Vec::new(), START);
        loop {
            let (ends, edges) = &self.states[state];
            if edges.is_empty() || *ends && steps.len() >= length {
                return steps;
            }
            let nearest = (0..edges.len()).min_by_key(|&edge| distances[edges[edge].1]).unwrap_or(0);
            let edge = if steps.len() < length { random.usize(..edges.len()) } else { nearest };
            steps.push((edges[edge].0.any(random), (state, edge)));
            state = edges[edge].1;
        }
    }

    pub fn spelling(&self, length: usize, random: &mut Rng) -> Vec<u8> {
        self.walk(length, random).into_iter().map(|step| step.0).collect()
    }
}
