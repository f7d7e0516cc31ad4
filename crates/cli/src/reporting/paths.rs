//! Rebuilds the listed paths for as long as time allows: their conditions, inputs and bugs, and what they reach.

use std::collections::BTreeMap;
use std::time::Instant;

use everypath_artifacts::wording::{grouped, place, printable};
use everypath_artifacts::{Activity, CPrinter, EssentialConditions, LogEntry, Summary};
use everypath_explore::{Detail, Image, NewlyReached, Rebuilder};
use everypath_ir::{FileId, Program};
use everypath_outcome::{Bug, BugKind, Ending, Side, Trace};
use everypath_report::{Outcome, PathDetail, Paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::charts::Charts;
use super::clipped;
use super::listing::{Listing, outcome, scrambled, test_number};
use super::part::{Request, Scope};
use super::schedules::Schedules;
use super::sources::Sources;
use super::steps::{LONGEST_CONDITION, MOST_STEPS_OF_A_PATH, StepTree, with_definitions};
use crate::show::events::Intricacy;
use crate::show::{always, result_of_method};
use crate::stored_run::StoredRun;
use crate::test_input::TestInput;

/// These also get their output, and a shortened condition.
const MOST_DETAILED_PATHS: usize = 2000;
const LONGEST_TEXT: usize = 2000;
const MOST_INPUT_BYTES: usize = 12 << 20;
const MOST_STEPS: usize = 1_000_000;

pub struct Rebuilt {
    pub paths: Paths,
    pub count: u64,
    /// Whether they are all the paths that any input can take.
    pub are_all: bool,
    /// The simplest of each kind on each line, with its row.
    pub bugs: BTreeMap<(FileId, u32, BugKind), (u32, Bug)>,
    /// With the row of the path, unless the time ran out within it.
    pub reached: Vec<(Option<u32>, NewlyReached)>,
    pub block_counts: Vec<u64>,
    pub side_counts: BTreeMap<Side, u64>,
    pub limits: Vec<String>,
}

pub fn rebuild(
    stored: &StoredRun,
    summary: &Summary,
    activity: Option<&Activity>,
    listing: &Listing,
    sources: &Sources,
    request: &Request,
) -> Rebuilt {
    let (program, setup, rows) = (&stored.program, &stored.setup, &listing.rows);
    let (started, image) = (Instant::now(), Image::new(program, setup));
    let (mut rebuilder, mut tree) = (Rebuilder::new(&image), StepTree::new(program, setup, sources));
    let (mut bugs, mut reached, mut detailed) = (BTreeMap::new(), Vec::new(), Vec::new());
    let (mut results, mut input_bytes, mut count) = (Results::default(), 0, 0);
    let (mut result, mut step, mut input) =
        (vec![None; rows.len()], vec![None; rows.len()], vec![None; rows.len()]);
    let (mut schedules, mut charts, mut ranks) = (Schedules::default(), Charts::default(), BTreeMap::new());
    let listed_bugs = summary.bugs.iter().chain(summary.suppressed.iter().map(|known| &known.bug));
    let tests_of_bugs: FxHashSet<_> = listed_bugs.filter_map(test_number).collect();
    for row in order(listing, request.scope) {
        let (entry, is_notable) = (&rows[row].entry, rows[row].is_notable);
        let deadline = started + if is_notable { request.patience } else { request.time };
        if !is_notable && tree.size() > MOST_STEPS {
            break;
        }
        let (trace, news) = rebuilder.rebuild(&entry.record, &Detail::default(), Some(deadline));
        if !news.blocks.is_empty() || !news.sides.is_empty() || news.begun.is_some() {
            reached.push((trace.is_some().then_some(row as u32), news));
        }
        let Some(trace) = trace else { break };
        count += 1;
        let mut is_of_a_bug = entry.test.is_some_and(|test| tests_of_bugs.contains(&test));
        let rank = (Intricacy::of(&trace.path), !is_of_a_bug);
        for bug in &trace.path.bugs {
            let key = (bug.position.file, bug.position.line, bug.kind);
            if ranks.get(&key).is_none_or(|best| rank < *best) {
                ranks.insert(key, rank);
                bugs.insert(key, (row as u32, bug.clone()));
                is_of_a_bug = true;
            }
        }
        charts.add(row as u32, is_of_a_bug, program, &trace.path, sources);
        schedules.add(row as u32, is_notable, program, &trace.path, sources);
        step[row] = Some(tree.add(&trace));
        result[row] = Some(results.index(entry, result_text(program, entry, &trace, &mut tree)));
        if is_notable || input_bytes < MOST_INPUT_BYTES {
            let TestInput { command, values } = TestInput::of(program, setup, &trace.path);
            let text =
                clipped(command.into_iter().chain(values).collect::<Vec<_>>().join("\n"), LONGEST_TEXT);
            input_bytes += text.len();
            input[row] = Some(text);
        }
        if detailed.len() < MOST_DETAILED_PATHS {
            detailed.push((
                row,
                trace.path.inputs,
                [&trace.stdout, &trace.stderr].map(|output| output_text(output)),
            ));
        }
    }

    let totals = &summary.paths;
    let are_all = summary.complete
        && summary.proofs.is_empty()
        && request.overall.is_none()
        && activity.is_some_and(|activity| activity.sides.is_some() && !activity.merged)
        && (totals.excluded, totals.completed + totals.failed) == (0, count);
    if are_all {
        tree.mark_implied();
    }
    let detail = |(row, inputs, [stdout, stderr]): (usize, std::sync::Arc<Vec<_>>, [String; 2])| {
        let terms = EssentialConditions::of(&tree.conditions(step[row].unwrap_or(0))).terms;
        let mut printer = CPrinter::new(program, &inputs, &terms);
        let text = printer.conjunction(&terms).unwrap_or_else(|| always(&inputs).into());
        (
            row as u32,
            PathDetail { condition: clipped(with_definitions(text, printer), LONGEST_TEXT), stdout, stderr },
        )
    };
    let details = detailed.into_iter().map(detail).collect();

    let mut limits = Vec::new();
    if input_bytes >= MOST_INPUT_BYTES {
        let kept = grouped(input.iter().flatten().count() as u64);
        limits.push(format!("To keep the report small, only {kept} paths show their input."));
    }
    if count > MOST_DETAILED_PATHS as u64 {
        let most = grouped(MOST_DETAILED_PATHS as u64);
        limits.push(format!("Only {most} paths show their output; `everypath show` on a test prints it."));
    }
    if tree.has_shortened {
        let (steps, length) = (grouped(MOST_STEPS_OF_A_PATH as u64), grouped(LONGEST_CONDITION as u64));
        limits.push(format!(
            "A path shows at most {steps} conditions, of {length} characters each; … marks the rest."
        ));
    }
    limits.extend(schedules.limits());
    limits.extend(charts.limits());
    let steps = tree.finish(&mut step);
    let result = result
        .into_iter()
        .zip(rows)
        .map(|(result, row)| result.unwrap_or_else(|| results.index(&row.entry, ending_text(&row.entry))));
    let paths = Paths {
        logged: listing.logged,
        number: rows.iter().map(|row| row.index + 1).collect(),
        test: rows.iter().map(|row| row.entry.test.unwrap_or(0)).collect(),
        depth: rows.iter().map(|row| row.entry.depth).collect(),
        result: result.collect(),
        step,
        input,
        results: results.list,
        steps,
        details,
        schedules: schedules.by_row,
        moments: schedules.moments,
        charts: charts.by_row,
        events: charts.events,
    };
    let (block_counts, side_counts) = rebuilder.counts();
    Rebuilt { paths, count, are_all, bugs, reached, block_counts, side_counts, limits }
}

/// The first path to run a line becomes its test, so paths that end well go before those that do not. The rest
/// are shuffled, so that any number of them is a fair sample.
fn order(listing: &Listing, scope: Scope) -> Vec<usize> {
    const MOST_BEFORE_THE_BUGS: usize = 100;
    let rows = &listing.rows;
    let has_failed = |row: usize| outcome(&rows[row].entry.record) == Outcome::Failed;
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.retain(|&row| scope == Scope::Everything || has_failed(row) || rows.len() <= MOST_DETAILED_PATHS);
    order.sort_by_cached_key(|&row| {
        let (index, outcome) = (rows[row].index, outcome(&rows[row].entry.record));
        let rank = match outcome {
            Outcome::Completed if row < MOST_BEFORE_THE_BUGS => 0,
            Outcome::Failed => 1,
            Outcome::Completed => 2,
            Outcome::Cut => 3,
        };
        if rows[row].is_notable { (rank, index) } else { (4, scrambled(index)) }
    });
    order
}

#[derive(Default)]
struct Results {
    list: Vec<(Outcome, String)>,
    indexes: FxHashMap<(Outcome, String), u32>,
}

impl Results {
    fn index(&mut self, entry: &LogEntry, text: String) -> u32 {
        *self.indexes.entry((outcome(&entry.record), text)).or_insert_with_key(|result| {
            self.list.push(result.clone());
            self.list.len() as u32 - 1
        })
    }
}

fn result_text(program: &Program, entry: &LogEntry, trace: &Trace, tree: &mut StepTree) -> String {
    let bugs = trace.path.bugs.iter();
    let mut parts: Vec<_> =
        bugs.map(|bug| format!("{} at {}", bug.kind.name(), place(program, bug.position))).collect();
    match (entry.record.ending, &trace.status) {
        (Ending::Exited(_), Some(status)) => parts.push(
            result_of_method(program, trace)
                .unwrap_or_else(|| format!("returns {}", tree.number_text(status, trace))),
        ),
        (Ending::Stopped, _) if !parts.is_empty() => {}
        _ => parts.push(ending_text(entry)),
    }
    parts.join(", then ")
}

fn ending_text(entry: &LogEntry) -> String {
    match entry.record.ending {
        Ending::Exited(status) => format!("exits with status {status}"),
        Ending::Stopped => "stops at a bug".into(),
        Ending::Cut => format!("cut: {}", printable(entry.cut.as_deref().unwrap_or("a budget ran out"))),
    }
}

fn output_text(output: &[u8]) -> String {
    let start = String::from_utf8_lossy(&output[..output.len().min(4 * LONGEST_TEXT + 4)]);
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    clipped(start.split_terminator('\n').map(line).collect::<Vec<_>>().join("\n"), LONGEST_TEXT)
}
