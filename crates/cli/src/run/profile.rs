//! Where a run's work went: for a report, and as the tables of `--profile`.

use std::collections::BTreeMap;

use everypath_artifacts::wording::{self, grouped};
use everypath_artifacts::{Activity, LineCost};
use everypath_explore::{Cost, Totals};
use everypath_ir::{Origin, Position, Program};

use super::recorder::Recorded;

const LINES_OF_A_TABLE: usize = 10;
const MOST_POINTS_IN_TIME: usize = 400;

pub fn activity(program: &Program, totals: &Totals, recorded: &Recorded, costs: &[LineCost]) -> Activity {
    let blocks =
        (0..).zip(&program.blocks).zip(&recorded.block_counts).filter_map(|((id, block), &count)| {
            (count > 0 && program.function(block.function).origin == Origin::User).then_some((id, count))
        });
    let sides = totals.side_counts.as_ref().map(|counts| {
        counts.iter().map(|(side, &count)| ([side.function.0, side.branch, side.target], count)).collect()
    });
    let history = &totals.coverage_over_time;
    let points = history.chunks(history.len() / MOST_POINTS_IN_TIME + 1).filter_map(<[_]>::last);
    Activity {
        shape: Activity::shape_of(program),
        blocks: blocks.collect(),
        sides,
        merged: totals.has_merged,
        notable_paths: recorded.notable_paths.clone(),
        coverage_over_time: points.map(|(time, covered)| (time.as_micros() as f64 / 1e6, *covered)).collect(),
        costs: costs.to_vec(),
    }
}

/// With the most solver time first.
pub fn by_line(program: &Program, costs: &BTreeMap<Position, Cost>) -> Vec<LineCost> {
    let mut lines = BTreeMap::<_, Cost>::new();
    for (&position, &cost) in costs {
        *lines.entry((wording::file_name(program, position), position.line)).or_default() += cost;
    }
    let mut lines: Vec<_> = (lines.into_iter())
        .map(|((file, line), cost)| LineCost {
            file: file.into(),
            line,
            forks: cost.forks,
            queries: cost.queries,
            solver_seconds: cost.solver_time.as_secs_f64(),
        })
        .collect();
    lines.sort_by(|a, b| b.solver_seconds.total_cmp(&a.solver_seconds));
    lines
}

/// `lines` come from `by_line`.
pub fn tables(lines: &[LineCost]) -> String {
    let mut by_forks: Vec<_> = lines.iter().filter(|line| line.forks > 0).collect();
    by_forks.sort_by_key(|line| (std::cmp::Reverse(line.forks), &line.file, line.line));
    table("most forks", by_forks) + &table("most solver time", lines.iter().collect())
}

fn table(title: &str, lines: Vec<&LineCost>) -> String {
    let mut text = format!("{title}\n{:>12}{:>12}{:>12}  line\n", "forks", "queries", "solver");
    for line in lines.iter().take(LINES_OF_A_TABLE) {
        let place = wording::file_and_line(&line.file, line.line);
        let (forks, queries) = (grouped(line.forks), grouped(line.queries));
        text += &format!("{forks:>12}{queries:>12}{:>10.3} s  {place}\n", line.solver_seconds);
    }
    text
}
