//! `--profile`: the source lines that cost the most.

use std::collections::BTreeMap;

use everypath_artifacts::LineCost;
use everypath_artifacts::wording::{self, grouped};
use everypath_explore::Cost;
use everypath_ir::{Position, Program};

const LINES_OF_A_TABLE: usize = 10;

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
