//! An order of a function's ops in which paths meet, if the earliest of them always goes first.
//!
//! It follows the flow of control. A loop's ops are together, before all that comes after the loop, and its head is
//! the last of them. So paths wait for each other at the end of each round, and again after the loop.

use crate::{Body, CodeIndex};

pub struct Order {
    ranks: Vec<u32>,
    /// For each op, the innermost loop that holds it.
    innermost: Vec<Option<u32>>,
    loops: Vec<Loop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub head: CodeIndex,
    first_rank: u32,
    last_rank: u32,
    outer: Option<u32>,
}

impl Order {
    pub fn new(body: &Body) -> Self {
        let sequence = reverse_post_order(body);
        let mut places = vec![u32::MAX; body.code.len()];
        let mut predecessors = vec![Vec::new(); body.code.len()];
        for (place, &index) in (0..).zip(&sequence) {
            places[index as usize] = place;
            body.successors(index).into_iter().for_each(|next| predecessors[next as usize].push(index));
        }
        let mut order =
            Self { ranks: vec![0; places.len()], innermost: vec![None; places.len()], loops: Vec::new() };
        for &head in &sequence {
            order.find_loop(head, &predecessors, &places);
        }
        let mut sorted = sequence;
        sorted.sort_by_cached_key(|&index| {
            let mut key: Vec<u32> =
                order.loops_around(index).map(|around| places[around.head as usize]).collect();
            key.reverse();
            key.push(if order.loop_headed_by(index).is_some() { u32::MAX } else { places[index as usize] });
            key
        });
        // A dead end keeps the rank 0. It meets no other path, and is often the bug that is looked for.
        for (rank, index) in (1..).zip(sorted).filter(|&(_, index)| !body.is_dead_end(index)) {
            order.ranks[index as usize] = rank;
            let mut around = order.innermost[index as usize];
            while let Some(found) = around.map(|number| &mut order.loops[number as usize]) {
                (found.first_rank, found.last_rank) = (found.first_rank.min(rank), rank);
                around = found.outer;
            }
        }
        order
    }

    pub fn rank(&self, index: CodeIndex) -> u32 {
        self.ranks[index as usize]
    }

    /// Innermost first.
    pub fn loops_around(&self, index: CodeIndex) -> impl Iterator<Item = Loop> {
        let at = |number: Option<u32>| number.map(|number| self.loops[number as usize]);
        std::iter::successors(at(self.innermost[index as usize]), move |inner| at(inner.outer))
    }

    pub fn loop_headed_by(&self, index: CodeIndex) -> Option<Loop> {
        self.loops_around(index).next().filter(|innermost| innermost.head == index)
    }

    pub fn is_within(&self, index: CodeIndex, around: Loop) -> bool {
        (around.first_rank..=around.last_rank).contains(&self.rank(index))
    }

    /// Heads must come outermost first.
    fn find_loop(&mut self, head: CodeIndex, predecessors: &[Vec<CodeIndex>], places: &[u32]) {
        let is_not_earlier = |index: &&CodeIndex| places[**index as usize] >= places[head as usize];
        let mut waiting: Vec<_> = predecessors[head as usize].iter().filter(is_not_earlier).collect();
        if waiting.is_empty() {
            return;
        }
        let (outer, number) = (self.innermost[head as usize], Some(self.loops.len() as u32));
        self.loops.push(Loop { head, first_rank: u32::MAX, last_rank: 0, outer });
        self.innermost[head as usize] = number;
        while let Some(&index) = waiting.pop() {
            if self.innermost[index as usize] == outer {
                self.innermost[index as usize] = number;
                waiting.extend(predecessors[index as usize].iter().filter(is_not_earlier));
            }
        }
    }
}

fn reverse_post_order(body: &Body) -> Vec<CodeIndex> {
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; body.code.len()]);
    let mut stack = vec![(0, body.successors(0))];
    is_seen[0] = true;
    while let Some((index, successors)) = stack.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut is_seen[next as usize], true) => {
                stack.push((next, body.successors(next)));
            }
            Some(_) => {}
            None => {
                finished.push(*index);
                stack.pop();
            }
        }
    }
    finished.reverse();
    finished
}
