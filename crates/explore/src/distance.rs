//! How many instructions lie between a path and code that no path has run.

use std::collections::VecDeque;

use everypath_ir::{BlockId, Op, Program};
use everypath_machine::State;

use crate::coverage::Coverage;

pub const UNREACHABLE: u32 = u32::MAX;

/// Callers further out than this are too far away to matter.
const MAX_FRAMES: usize = 32;

/// The instructions of all functions, numbered one after another, with the edges that lead to each.
pub struct FlowGraph {
    first_of_function: Vec<u32>,
    /// Pairs of a target and a source, sorted. A call has an edge to its callee and one past itself.
    edges: Vec<(u32, u32)>,
    first_edge_to: Vec<u32>,
    to_return: Vec<u32>,
}

pub struct Distances(Vec<u32>);

impl FlowGraph {
    pub fn new(program: &Program) -> Self {
        let bodies = || program.functions.iter().map(|function| function.body.as_ref());
        let mut first_of_function = vec![0];
        for body in bodies() {
            first_of_function.push(
                first_of_function[first_of_function.len() - 1]
                    + body.map_or(0, |body| body.code.len() as u32),
            );
        }
        let (mut edges, mut calls, mut returns) = (Vec::new(), Vec::new(), Vec::new());
        for (body, &first) in
            bodies().zip(&first_of_function).filter_map(|(body, first)| Some((body?, first)))
        {
            for (index, op) in (0..).zip(&body.code) {
                edges.extend(body.successors(index).into_iter().map(|next| (first + next, first + index)));
                match *op {
                    Op::Return { .. } => returns.push(first + index),
                    Op::Call { site } => {
                        let callee = program.function_in(body.calls[site as usize].callee);
                        let callee = callee.filter(|&id| program.function(id).body.is_some());
                        calls.extend(callee.map(|id| (first_of_function[id.0 as usize], first + index)));
                    }
                    _ => {}
                }
            }
        }
        let mut graph = Self { first_of_function, edges, first_edge_to: Vec::new(), to_return: Vec::new() };
        graph.index_edges();
        graph.to_return = graph.distances_to(returns);
        graph.edges.extend(calls);
        graph.index_edges();
        graph
    }

    pub fn size(&self) -> usize {
        self.first_of_function[self.first_of_function.len() - 1] as usize
    }

    pub fn to_uncovered(&self, program: &Program, coverage: &Coverage) -> Distances {
        let uncovered = (0..).zip(&program.blocks).filter(|(id, _)| !coverage.is_covered(BlockId(*id)));
        let starts =
            uncovered.map(|(_, block)| self.first_of_function[block.function.0 as usize] + block.start);
        Distances(self.distances_to(starts.collect()))
    }

    pub fn distance(&self, distances: &Distances, state: &State) -> u32 {
        let (mut best, mut travelled) = (UNREACHABLE, 0u32);
        for (depth, (function, next)) in state.calls().take(MAX_FRAMES).enumerate() {
            let resumed =
                (self.first_of_function[function.0 as usize] + next) as usize + usize::from(depth > 0);
            best = best.min(travelled.saturating_add(*distances.0.get(resumed).unwrap_or(&UNREACHABLE)));
            travelled = travelled.saturating_add(*self.to_return.get(resumed).unwrap_or(&UNREACHABLE));
            if travelled >= best {
                break;
            }
        }
        best
    }

    fn index_edges(&mut self) {
        self.edges.sort_unstable();
        self.first_edge_to = vec![0; self.size() + 2];
        self.edges.iter().for_each(|&(target, _)| self.first_edge_to[target as usize + 1] += 1);
        (1..self.first_edge_to.len())
            .for_each(|index| self.first_edge_to[index] += self.first_edge_to[index - 1]);
    }

    fn distances_to(&self, goals: Vec<u32>) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.size()];
        goals.iter().for_each(|&goal| distances[goal as usize] = 0);
        let mut waiting = VecDeque::from(goals);
        while let Some(target) = waiting.pop_front().map(|target| target as usize) {
            for &(_, source) in
                &self.edges[self.first_edge_to[target] as usize..self.first_edge_to[target + 1] as usize]
            {
                if distances[source as usize] == UNREACHABLE {
                    distances[source as usize] = distances[target] + 1;
                    waiting.push_back(source);
                }
            }
        }
        distances
    }
}
