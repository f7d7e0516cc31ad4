//! The table at the end of `run --function all`.

use std::path::Path;

use everypath_artifacts::wording::{counted, grouped, printable};
use everypath_artifacts::{FunctionEntry, Summary};

pub fn render(summary: &Summary, shows_files: bool, folder: &Path) -> String {
    let row = |function: &FunctionEntry| {
        let name =
            if shows_files { format!("{}:{}", function.file, function.name) } else { function.name.clone() };
        let paths = function.paths.completed + function.paths.failed + function.paths.cut;
        match &function.skipped {
            Some(reason) => [printable(&name), "-".into(), "skipped".into(), printable(reason)],
            None => {
                let result = if function.complete { "complete" } else { "incomplete" };
                [printable(&name), grouped(paths), result.into(), bugs(summary, function)]
            }
        }
    };
    let heading = ["function", "paths", "result", "bugs"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(summary.functions.iter().map(row)).collect();
    let [names, paths, results] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |[name, count, result, bugs]: &[String; 4]| {
        format!("{name:names$}  {count:>paths$}  {result:results$}  {bugs}").trim_end().to_owned()
    };
    let count =
        |test: fn(&FunctionEntry) -> bool| summary.functions.iter().filter(|function| test(function)).count();
    let totals = [
        String::new(),
        format!(
            "{}: {} complete, {} incomplete, {} skipped; {} with bugs",
            counted(summary.functions.len() as u64, "function"),
            count(|function| function.complete),
            count(|function| !function.complete && function.skipped.is_none()),
            count(|function| function.skipped.is_some()),
            count(|function| function.bugs > 0),
        ),
        "  assumes   the shapes in each function's summary.json, which --function NAME prints".into(),
        format!(
            "  tests     {} in {}, a folder for each function",
            grouped(summary.tests.written),
            folder.display()
        ),
        format!("  time      {:.2} s", summary.seconds),
    ];
    rows.iter().map(line).chain(totals).collect::<Vec<_>>().join("\n")
}

/// Such as `out-of-bounds (2), leak`.
fn bugs(summary: &Summary, function: &FunctionEntry) -> String {
    let earlier = summary.functions.iter().take_while(|other| !std::ptr::eq(*other, function));
    let own =
        summary.bugs.iter().skip(earlier.map(|other| other.bugs as usize).sum()).take(function.bugs as usize);
    let mut kinds: Vec<_> = own.map(|bug| bug.kind.as_str()).collect();
    kinds.sort_unstable();
    let listed = kinds.chunk_by(|first, second| first == second).map(|same| match same.len() {
        1 => same[0].to_owned(),
        times => format!("{} ({times})", same[0]),
    });
    Some(listed.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty()).unwrap_or("none".into())
}
