//! The totals of exploring, to and from the form that a checkpoint has.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use everypath_artifacts::PathTotals;
use everypath_artifacts::checkpoint::{Counts, Names, SolverCounts, StoredCost};
use everypath_explore::{Cost, PathCounts, Totals};
use everypath_ir::{BlockId, Program};
use everypath_solver::{LayerStatistics, Statistics};

const MOST_LAYERS: usize = 64;

pub fn store(names: &Names, totals: &Totals, claimed_blocks: &[BlockId], time: Duration) -> Counts {
    let (PathCounts { completed, failed, cut, excluded }, solver) = (totals.progress.paths, &totals.solver);
    let micros = |time: Duration| time.as_micros() as u64;
    let costs = totals.costs.iter().map(|(&position, cost)| StoredCost {
        place: names.place(position),
        forks: cost.forks,
        queries: cost.queries,
        solver_microseconds: micros(cost.solver_time),
    });
    Counts {
        paths: PathTotals { completed, failed, cut, excluded },
        instructions: totals.progress.instructions,
        rebuilt_paths: totals.rebuilt_paths,
        microseconds: micros(time),
        checkpoint_microseconds: 0,
        cuts: totals.cuts.iter().map(|(cut, &count)| (names.stored_cut(cut), count)).collect(),
        blocks: names.blocks.store((0..).map(BlockId).zip(totals.block_counts.iter().copied())),
        claimed_blocks: names.blocks.store_set(claimed_blocks.iter().copied()),
        sides: names.sides.store(totals.side_counts.iter().flatten().map(|(&side, &count)| (side, count))),
        has_gaps: totals.side_counts.is_none(),
        coverage_over_time: totals
            .coverage_over_time
            .iter()
            .map(|&(time, count)| (micros(time), count))
            .collect(),
        costs: costs.collect(),
        solver: SolverCounts {
            queries: solver.queries,
            unknown: solver.unknown,
            cross_checked: solver.cross_checked,
            disagreements: solver.disagreements,
            microseconds: micros(solver.time),
            layers: solver
                .layers
                .iter()
                .map(|layer| (layer.name.into(), layer.answered, micros(layer.time)))
                .collect(),
        },
        messages: totals.messages.clone(),
        assumptions: totals.assumptions.clone(),
    }
}

pub fn restore(program: &Program, names: &Names, counts: &Counts) -> Totals {
    let history = counts.coverage_over_time.iter().map(|&(time, count)| (Duration::from_micros(time), count));
    let mut stored = Totals {
        block_counts: vec![0; program.blocks.len()],
        coverage_over_time: history.collect(),
        solver: statistics(&counts.solver),
        rebuilt_paths: counts.rebuilt_paths,
        messages: counts.messages.clone(),
        assumptions: counts.assumptions.clone(),
        ..Totals::default()
    };
    let PathTotals { completed, failed, cut, excluded } = counts.paths;
    stored.progress.paths = PathCounts { completed, failed, cut, excluded };
    stored.progress.instructions = counts.instructions;
    for (cut, count) in counts.cuts.iter().filter_map(|(cut, count)| Some((names.cut(cut)?, count))) {
        *stored.cuts.entry(cut).or_default() += count;
    }
    for (block, count) in names.blocks.restore(&counts.blocks) {
        stored.block_counts[block.0 as usize] += count;
    }
    let mut sides = BTreeMap::new();
    for (side, count) in names.sides.restore(&counts.sides) {
        *sides.entry(side).or_default() += count;
    }
    stored.side_counts = (!counts.has_gaps && misfits(names, counts).is_empty()).then_some(sides);
    for &StoredCost { ref place, forks, queries, solver_microseconds } in &counts.costs {
        let cost = Cost { forks, queries, solver_time: Duration::from_micros(solver_microseconds) };
        *stored.costs.entry(names.position(place)).or_default() += cost;
    }
    // Adding counts the covered instructions.
    let mut totals = Totals::default();
    totals.add(stored, program);
    totals
}

/// The functions whose stored coverage does not fit the program.
pub fn misfits(names: &Names, counts: &Counts) -> Vec<String> {
    let all = names.blocks.misfits(&counts.blocks).into_iter().chain(names.sides.misfits(&counts.sides));
    let distinct: BTreeSet<_> = all.collect();
    distinct.into_iter().map(|name| format!("`{}`", name.escape_debug())).collect()
}

fn statistics(counts: &SolverCounts) -> Statistics {
    let mut layers = Vec::<LayerStatistics>::new();
    for (name, answered, microseconds) in &counts.layers {
        if layers.len() < MOST_LAYERS && layers.iter().all(|layer| layer.name != name) {
            layers.push(LayerStatistics { name: name.clone().leak(), ..LayerStatistics::default() });
        }
        if let Some(layer) = layers.iter_mut().find(|layer| layer.name == name) {
            layer.answered += answered;
            layer.time += Duration::from_micros(*microseconds);
        }
    }
    let &SolverCounts { queries, unknown, cross_checked, disagreements, microseconds, .. } = counts;
    Statistics {
        queries,
        unknown,
        cross_checked,
        disagreements,
        time: Duration::from_micros(microseconds),
        layers,
    }
}
