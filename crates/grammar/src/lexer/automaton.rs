//! The spellings of one kind of token, as a finite automaton.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::kinds::Kinds;

pub const START: usize = 0;

#[derive(Clone)]
pub struct Automaton {
    /// Whether each state ends a spelling, and its edges.
    pub states: Vec<(bool, Vec<(Kinds, usize)>)>,
}

impl Automaton {
    /// None for a single word.
    pub fn of_words(words: &[Vec<u8>]) -> Option<Self> {
        let mut states: Vec<(bool, Vec<(Kinds, usize)>)> = vec![Default::default()];
        for word in words {
            let last = word.iter().fold(START, |from, &byte| {
                let known = states[from].1.iter().find(|edge| edge.0.contains(byte)).map(|edge| edge.1);
                known.unwrap_or_else(|| {
                    let to = states.len();
                    states.push(Default::default());
                    states[from].1.push((Kinds::only(byte), to));
                    to
                })
            });
            states[last].0 = true;
        }
        (words.len() > 1).then(|| Self { states }.minimal())
    }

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
