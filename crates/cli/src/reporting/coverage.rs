//! Which lines and sides of branches were reached, by which path, and what can be said of the others.

use std::collections::{BTreeMap, BTreeSet};

use everypath_artifacts::wording::printable;
use everypath_artifacts::{Activity, Summary};
use everypath_ir::{Block, BlockId, Body, CodeIndex, FunctionId, Op, Origin, Position, Program};
use everypath_outcome::Side;
use everypath_report::{Branch, Function, Line, Reach};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Rebuilt;
use super::sources::Sources;

pub fn measure(
    program: &Program,
    summary: &Summary,
    activity: Option<&Activity>,
    rebuilt: &Rebuilt,
    sources: &mut Sources,
) {
    let recorded_sides = activity.and_then(|activity| activity.sides.as_ref());
    let is_exhaustive =
        summary.finished && summary.complete && summary.proofs.is_empty() && recorded_sides.is_some();
    let mut known = Known {
        program,
        block_counts: rebuilt.block_counts.clone(),
        side_counts: rebuilt.side_counts.clone(),
        block_rows: FxHashMap::default(),
        side_rows: FxHashMap::default(),
        begun: FxHashMap::default(),
        otherwise: if is_exhaustive { Reach::Impossible } else { Reach::Unexplored },
    };
    // The run shares the start of its paths, so its counts say how often the engine was there.
    for &(block, count) in activity.iter().flat_map(|activity| &activity.blocks) {
        known.block_counts.get_mut(block as usize).into_iter().for_each(|known| *known = count);
    }
    for &([function, branch, target], count) in recorded_sides.into_iter().flatten() {
        known.side_counts.insert(Side { function: FunctionId(function), branch, target }, count);
    }
    for (row, news) in &rebuilt.reached {
        let Some(row) = *row else { continue };
        known.block_rows.extend(news.blocks.iter().map(|&block| (block, row)));
        known.side_rows.extend(news.sides.iter().map(|&side| (side, row)));
        if let Some((block, end)) = news.begun {
            let positions = &program.blocks[block.0 as usize].instructions;
            let run = positions
                .iter()
                .position(|&position| position == end)
                .map_or(positions.len(), |last| last + 1);
            let furthest = known.begun.entry(block).or_insert((run, row));
            *furthest = if run > furthest.0 { (run, row) } else { *furthest };
        }
    }
    known.add_lines(sources, rebuilt.are_all);
    known.add_functions(sources, recorded_sides.is_some() || activity.is_none() && summary.proofs.is_empty());
}

struct Known<'a> {
    program: &'a Program,
    block_counts: Vec<u64>,
    side_counts: BTreeMap<Side, u64>,
    block_rows: FxHashMap<BlockId, u32>,
    side_rows: FxHashMap<Side, u32>,
    /// For a block in which paths end: how many of its instructions the furthest ran, and its row.
    begun: FxHashMap<BlockId, (usize, u32)>,
    /// What is not reached.
    otherwise: Reach,
}

impl Known<'_> {
    fn add_lines(&self, sources: &mut Sources, has_every_path: bool) {
        let mut lines = BTreeMap::<(usize, u32), (u64, Option<u32>)>::new();
        for (id, block) in (0..).map(BlockId).zip(&self.program.blocks) {
            if self.program.function(block.function).origin != Origin::User {
                continue;
            }
            let (whole, begun) = (self.block_rows.get(&id).copied(), self.begun.get(&id).copied());
            for (index, &position) in block.instructions.iter().enumerate().filter(|(_, at)| at.line != 0) {
                let row = whole.or(begun.filter(|&(run, _)| index < run).map(|(_, row)| row));
                // A block is counted on entry, but what follows a certain crash in it never runs.
                let is_never_run = has_every_path && row.is_none() && begun.is_some();
                let count = if is_never_run { 0 } else { self.block_counts[id.0 as usize] };
                let line = lines.entry((sources.place(position).file, position.line)).or_default();
                *line = (line.0.max(count).max(row.is_some().into()), line.1.or(row));
            }
        }
        for ((file, line), (count, row)) in lines {
            sources.files[file].lines.push(Line { line, reach: self.reach(count), count, row });
        }
    }

    fn add_functions(&self, sources: &mut Sources, with_branches: bool) {
        let mut listed = FxHashSet::default();
        for (id, function) in (0..).map(FunctionId).zip(&self.program.functions) {
            let Some(body) = function.body.as_ref().filter(|_| function.origin == Origin::User) else {
                continue;
            };
            if let (Some(&Op::Enter { block, .. }), Some(&heading)) =
                (body.code.first(), body.positions.first())
            {
                let (place, name) = (sources.place(heading), printable(&function.name));
                if place.line != 0 && listed.insert((place.file, name.clone())) {
                    let calls =
                        self.block_counts[block.0 as usize].max(self.begun.contains_key(&block).into());
                    sources.files[place.file].functions.push(Function { name, line: place.line, calls });
                }
            }
            for (branch, &position) in (0..).zip(&body.positions).filter(|_| with_branches) {
                if position.line != 0
                    && let Some(sides) = self.sides(id, body, branch)
                {
                    let (file, Position { line, column, .. }) = (sources.place(position).file, position);
                    sources.files[file].branches.push(Branch { line, column, sides });
                }
            }
        }
        sources
            .files
            .iter_mut()
            .for_each(|file| file.branches.sort_by_key(|branch| (branch.line, branch.column)));
    }

    fn sides(
        &self,
        function: FunctionId,
        body: &Body,
        branch: CodeIndex,
    ) -> Option<Vec<everypath_report::Side>> {
        if !matches!(body.code[branch as usize], Op::Branch { .. } | Op::BranchIf { .. } | Op::Switch { .. })
            || body.implicit_branches.binary_search(&branch).is_ok()
        {
            return None;
        }
        let (mut targets, mut seen) = (body.successors(branch), BTreeSet::new());
        targets.retain(|&target| seen.insert(target));
        let side = |&target: &CodeIndex| {
            let side = Side { function, branch, target };
            let count = self.side_counts.get(&side).copied().unwrap_or(0);
            let label = label(self.program, body, branch, target);
            everypath_report::Side {
                label,
                reach: self.reach(count),
                count,
                row: self.side_rows.get(&side).copied(),
            }
        };
        (targets.len() > 1).then(|| targets.iter().map(side).collect())
    }

    fn reach(&self, count: u64) -> Reach {
        if count > 0 { Reach::Reached } else { self.otherwise }
    }
}

/// Says where a side leads. "True" would mislead, since compilers turn conditions round.
fn label(program: &Program, body: &Body, branch: CodeIndex, target: CodeIndex) -> String {
    const MOST_STEPS: usize = 256;
    let onwards = std::iter::successors(Some(target), |&index| match body.successors(index)[..] {
        [next] => Some(next),
        _ => None,
    });
    let blocks = onwards.take(MOST_STEPS).filter_map(|index| match body.code.get(index as usize)? {
        Op::Enter { block, .. } => Some(&program.blocks[block.0 as usize]),
        _ => None,
    });
    let from = body.positions[branch as usize];
    let destination =
        match blocks.flat_map(|block: &Block| &block.instructions).find(|position| position.line != 0) {
            None => "onwards".into(),
            Some(to) if to.file != from.file => "into another file".into(),
            Some(to) if to.line == from.line => format!("to column {}", to.column),
            Some(to) => format!("to line {}", to.line),
        };
    match body.code[branch as usize] {
        Op::Switch { table, .. } if body.switches[table as usize].default == target => {
            format!("default, {destination}")
        }
        _ => destination,
    }
}
