//! Other views of a program for a prompt, a line for each function that runs.

mod flow;
mod tree;

use everypath_hard_coded::syntax::Node;
use everypath_ir::Program;

use self::flow::Flow;
use crate::source::{Source, shortened};

/// A function gets at least this much, or is left out.
const SHORTEST_LINE: usize = 100;

pub enum View<'a> {
    SyntaxTree(&'a [Node]),
    ControlFlow(&'a Program),
    DataFlow(&'a Program),
}

impl View<'_> {
    /// At most `budget` bytes, which the functions share evenly.
    pub fn within(&self, source: &Source, budget: usize) -> String {
        let line = |name| {
            let text = match self {
                Self::SyntaxTree(declarations) => tree::tree(declarations, name)?,
                Self::ControlFlow(program) => Flow::of(program, name)?.control(),
                Self::DataFlow(program) => Flow::of(program, name)?.data(),
            };
            (!text.is_empty()).then(|| format!("{name}: {text}"))
        };
        let lines: Vec<_> = source.running_functions().into_iter().filter_map(line).collect();
        let fits =
            |each: &usize| lines.iter().map(|line| line.len().min(*each) + 1).sum::<usize>() <= budget + 1;
        let longest = lines.iter().map(String::len).max().unwrap_or(0).min(budget);
        let each = (SHORTEST_LINE..=longest).rfind(fits).unwrap_or(SHORTEST_LINE);
        shortened(&lines.iter().map(|line| shortened(line, each)).collect::<Vec<_>>().join("\n"), budget)
    }
}
