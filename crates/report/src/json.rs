//! The report for scripts. Unlike the page's data, its fields are public.

use everypath_artifacts::json::to_compact_bytes;
use serde_json::{Value, json};

use crate::{Bug, Event, Place, Report, Run, Source};

const FORMAT: u32 = 1;

pub fn json(report: &Report) -> Vec<u8> {
    let verdict = &report.verdict;
    let content = json!({
        "verdict": verdict.word,
        "complete": verdict.complete,
        "reasons": verdict.reasons,
        "assumes": verdict.assumes,
        "runs": report.runs.iter().map(of_run).collect::<Value>(),
    });
    to_compact_bytes(FORMAT, &content)
}

fn of_run(run: &Run) -> Value {
    let costs = run.costs.iter().map(|cost| {
        at(
            run,
            cost.place,
            json!({"forks": cost.forks, "queries": cost.queries, "solver_seconds": cost.solver_seconds}),
        )
    });
    let point =
        |&(seconds, covered): &(f64, u64)| json!({"seconds": seconds, "covered_instructions": covered});
    let mut fields =
        json!({"name": run.name, "summary": run.summary, "limits": run.limits, "depths": run.depths});
    // The macro would copy these.
    fields["bugs"] = run.bugs.iter().map(|bug| of_bug(run, bug)).collect();
    fields["files"] = run
        .sources
        .iter()
        .filter(|source| !source.lines.is_empty())
        .map(|source| of_source(run, source))
        .collect();
    fields["paths"] = (0..run.paths.number.len() as u32).map(|row| of_path(run, row)).collect();
    fields["coverage_over_time"] = run.coverage_over_time.iter().map(point).collect();
    fields["costs"] = costs.collect();
    fields
}

fn of_bug(run: &Run, bug: &Bug) -> Value {
    let step = |(text, place): &(String, Place)| at(run, *place, json!({"condition": text}));
    let fields = json!({
        "kind": bug.kind,
        "message": bug.mark.message,
        "suppressed": bug.suppressed,
        "path": number_of(run, bug.row),
        "test": run.test_of(bug.row),
        "input": run.input_of(bug.row),
        "branches": run.steps_of(bug.row).map(|steps| steps.into_iter().map(step).collect::<Value>()),
        "events": events(run, bug.row),
    });
    at(run, bug.mark.place, fields)
}

fn of_source(run: &Run, source: &Source) -> Value {
    let lines = source.lines.iter().map(|line| {
        json!({"line": line.line, "reach": line.reach, "count": line.count, "path": number_of(run, line.row)})
    });
    let branches = source.branches.iter().map(|branch| {
        let sides = branch.sides.iter().map(|side| {
            json!({"label": side.label, "reach": side.reach, "count": side.count, "path": number_of(run, side.row)})
        });
        json!({"line": branch.line, "column": branch.column, "sides": sides.collect::<Value>()})
    });
    json!({"name": source.name, "state": source.state, "lines": lines.collect::<Value>(), "branches": branches.collect::<Value>()})
}

fn of_path(run: &Run, row: u32) -> Value {
    let (paths, index) = (&run.paths, row as usize);
    let (outcome, result) = &paths.results[paths.result[index] as usize];
    let chain = || {
        let texts: Vec<_> = run.steps_of(Some(row))?.into_iter().map(|(text, _)| text.as_str()).collect();
        Some(if texts.is_empty() { "always".into() } else { texts.join(" && ") })
    };
    json!({
        "path": paths.number[index],
        "test": run.test_of(Some(row)),
        "depth": paths.depth[index],
        "outcome": outcome,
        "result": result,
        "condition": paths.details.get(&row).map(|detail| detail.condition.clone()).or_else(chain),
        "input": paths.input[index],
        "events": events(run, Some(row)),
    })
}

fn events(run: &Run, row: Option<u32>) -> Option<Value> {
    let fields = |Event { from, to, is_fault, text, place, left_out }: &Event| {
        let fields = json!({"from": from, "to": to, "fault": is_fault, "text": text, "left_out": left_out});
        match place.line {
            0 => fields,
            _ => at(run, *place, fields),
        }
    };
    Some(run.chart_of(row)?.1.map(fields).collect())
}

fn number_of(run: &Run, row: Option<u32>) -> Option<u64> {
    Some(run.paths.number[row? as usize])
}

fn at(run: &Run, place: Place, mut fields: Value) -> Value {
    (fields["file"], fields["line"]) = (run.sources[place.file].name.as_str().into(), place.line.into());
    fields
}
