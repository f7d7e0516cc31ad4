//! `activity.json`: what a report needs to know of a run, and cannot rebuild from its paths.

use std::collections::BTreeMap;

use everypath_ir::Program;
use serde::{Deserialize, Serialize};

use crate::LineCost;
use crate::json::{self, JsonError};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    /// The numbers below mean something only in a program of this shape.
    pub shape: [u64; 3],
    /// Each block of the user's code that was entered, and how often.
    pub blocks: Vec<(u32, u64)>,
    /// Each side that was taken, as its function, branch and target, and how often. A proof or a comparison has
    /// none, and there a block that was not entered may still be reachable.
    pub sides: Option<Vec<([u32; 3], u64)>>,
    /// Whether a path may stand for inputs that go other ways than its own.
    pub merged: bool,
    /// The entries of the log, counting from 0, that first reached a block, a side or a bug.
    pub notable_paths: Vec<u64>,
    /// Seconds since exploring began, and the instructions covered by then.
    pub coverage_over_time: Vec<(f64, u64)>,
    pub costs: Vec<LineCost>,
}

impl Activity {
    /// The numbers of functions, blocks and ops.
    pub fn shape_of(program: &Program) -> [u64; 3] {
        let bodies = program.functions.iter().filter_map(|function| function.body.as_ref());
        [program.functions.len(), program.blocks.len(), bodies.map(|body| body.code.len()).sum()]
            .map(|count| count as u64)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        json::to_compact_bytes(FORMAT, self)
    }

    pub fn parse(text: &[u8]) -> Result<Self, JsonError> {
        json::parse(FORMAT, text)
    }
}

/// How many paths have each number of branches with more than one possible outcome.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Depths(pub BTreeMap<u32, u64>);

impl Depths {
    /// Such as `2 ▁▃█▂ 5 branches`. There is none when no path has a branch.
    pub fn sparkline(&self) -> Option<String> {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        const MOST_BARS: u32 = 32;
        let (&least, &most) = (self.0.keys().next()?, self.0.keys().next_back()?);
        let unit = if most == 1 { "branch" } else { "branches" };
        if least == most {
            return (most > 0).then(|| format!("{most} {unit} on every path"));
        }
        let width = (most - least) / MOST_BARS + 1;
        let mut counts = vec![0; ((most - least) / width) as usize + 1];
        self.0.iter().for_each(|(depth, count)| counts[((depth - least) / width) as usize] += count);
        let highest = counts.iter().copied().max()?;
        let bar = |&count: &u64| match count {
            0 => ' ',
            _ => BARS[(count * BARS.len() as u64).div_ceil(highest) as usize - 1],
        };
        Some(format!("{least} {} {most} {unit}", counts.iter().map(bar).collect::<String>()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sparkline(depths: &[(u32, u64)]) -> Option<String> {
        Depths(depths.iter().copied().collect()).sparkline()
    }

    #[test]
    fn a_sparkline_shows_gaps_and_rare_depths_and_stays_short() {
        assert_eq!(sparkline(&[(2, 1), (4, 1000), (5, 500)]).unwrap(), "2 ▁ █▄ 5 branches");
        assert_eq!(sparkline(&[(1, 2)]).unwrap(), "1 branch on every path");
        assert_eq!(sparkline(&[(0, 1)]), None);
        assert!(sparkline(&[(0, 1), (u32::MAX, 1)]).unwrap().chars().count() < 60);
    }
}
