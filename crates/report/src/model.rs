//! What a report says, as plain values. The page reads them as they are serialised here.
//!
//! All text is already printable. A `row` indexes the lists of a run's `Paths`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use everypath_artifacts::Summary;
use everypath_artifacts::file_names::TestFile;
use everypath_artifacts::wording::file_and_line;
use serde::Serialize;

use crate::Verdict;

#[derive(Serialize)]
pub struct Report {
    pub title: String,
    pub verdict: Verdict,
    /// One, or one for each proof or side.
    pub runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct Run {
    /// Its folder within the report's. Empty for the only run.
    pub name: String,
    /// Where relative names of files start.
    #[serde(skip)]
    pub directory: PathBuf,
    pub verdict: Verdict,
    pub summary: Summary,
    /// What was run, as pairs of a label and a value.
    pub facts: Vec<(&'static str, String)>,
    /// What the report lacks, a sentence each.
    pub limits: Vec<String>,
    pub bugs: Vec<Bug>,
    pub sources: Vec<Source>,
    pub paths: Paths,
    /// Of all logged paths, the least depth first.
    pub depths: Vec<DepthCount>,
    /// Seconds, and the instructions covered by then.
    pub coverage_over_time: Vec<(f64, u64)>,
    pub costs: Vec<Cost>,
    /// What `grammar` learned, as EBNF.
    pub grammar: Option<String>,
}

/// `file` indexes the run's sources. Line 0 is unknown.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    pub file: usize,
    pub line: u32,
}

#[derive(Serialize)]
pub struct Bug {
    pub kind: String,
    pub mark: Mark,
    /// Other places that explain it.
    pub notes: Vec<Mark>,
    /// Innermost first.
    pub stack: Vec<Frame>,
    /// For a race or a deadlock, each thread that takes part. They say all that `stack` does.
    pub threads: Vec<ThreadStack>,
    pub row: Option<u32>,
    /// The command that repeats it.
    pub replay: Option<String>,
    /// Why a project file accepts it.
    pub suppressed: Option<String>,
}

#[derive(Serialize)]
pub struct Mark {
    pub place: Place,
    /// Within the line, in UTF-16 units from 0.
    pub span: Option<(usize, usize)>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Frame {
    pub function: String,
    /// The C library has none.
    pub place: Option<Place>,
}

#[derive(Serialize)]
pub struct ThreadStack {
    pub thread: u8,
    pub stack: Vec<Frame>,
}

/// One row of a schedule.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Moment {
    pub thread: u8,
    pub text: String,
    pub place: Place,
    pub emphasis: Emphasis,
    /// How many rows before this one are not kept.
    pub left_out: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Emphasis {
    Plain,
    /// An operation that had no effect, or a wait that ended with no signal.
    Missed,
    Failing,
}

/// What happened in a path's environment.
#[derive(Serialize)]
pub struct Chart {
    /// The number and the name of each, from left to right.
    pub columns: Vec<(i32, String)>,
    /// Each indexes the run's `events`, since charts have most rows in common.
    pub events: Vec<u32>,
}

/// An arrow between two columns, or a note in one.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Event {
    pub from: i32,
    pub to: i32,
    pub is_fault: bool,
    pub text: String,
    pub place: Place,
    /// How many events before this one are not kept.
    pub left_out: usize,
}

#[derive(Serialize)]
pub struct Source {
    /// As the compiler was given it.
    pub name: String,
    /// Where it is now, or else where it was.
    #[serde(skip)]
    pub path: PathBuf,
    pub state: SourceState,
    /// With a line feed between lines. Missing when the file is, or is too large.
    pub text: Option<String>,
    /// In place of the text: an earlier run, and its source that has it.
    pub same_text_as: Option<(usize, usize)>,
    /// Those that have code, in order.
    pub lines: Vec<Line>,
    pub branches: Vec<Branch>,
    #[serde(skip)]
    pub functions: Vec<Function>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceState {
    Unchanged,
    /// Found in another place, and not known to have changed.
    Moved,
    Changed,
    Missing,
    /// There is no checksum to compare with.
    Unverified,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    Reached,
    Unexplored,
    Impossible,
}

#[derive(Serialize)]
pub struct Line {
    pub line: u32,
    pub reach: Reach,
    pub count: u64,
    /// A path that was seen to run it.
    pub row: Option<u32>,
}

#[derive(Serialize)]
pub struct Branch {
    pub line: u32,
    pub column: u32,
    pub sides: Vec<Side>,
}

#[derive(Serialize)]
pub struct Side {
    /// Such as "to line 12".
    pub label: String,
    pub reach: Reach,
    pub count: u64,
    pub row: Option<u32>,
}

pub struct Function {
    pub name: String,
    pub line: u32,
    pub calls: u64,
}

/// A list for each column, which takes far less room than an object for each path.
#[derive(Default, Serialize)]
pub struct Paths {
    /// How many the log has. Not all of them need be listed.
    pub logged: u64,
    /// Its place in the log, counting from 1.
    pub number: Vec<u64>,
    /// 0 for a path without a test.
    pub test: Vec<u64>,
    pub depth: Vec<Option<u32>>,
    /// Indexes `results`.
    pub result: Vec<u32>,
    /// The last of its steps. A path that was not rebuilt has none.
    pub step: Vec<Option<u32>>,
    pub input: Vec<Option<String>>,
    pub results: Vec<(Outcome, String)>,
    pub steps: Steps,
    /// By row, for some.
    pub details: BTreeMap<u32, PathDetail>,
    /// By row, for some of those with threads. Each indexes `moments`, since schedules have most rows in common.
    pub schedules: BTreeMap<u32, Vec<u32>>,
    pub moments: Vec<Moment>,
    /// By row, for some of those with events.
    pub charts: BTreeMap<u32, Chart>,
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Completed,
    Failed,
    Cut,
}

/// The conditions of all paths as a tree. Step 0 is the root, which has no condition, and a parent comes before
/// its children.
#[derive(Default, Serialize)]
pub struct Steps {
    pub parent: Vec<u32>,
    /// Indexes `conditions`.
    pub condition: Vec<u32>,
    pub conditions: Vec<(String, Place)>,
}

#[derive(Serialize)]
pub struct PathDetail {
    /// Shorter than the chain of its steps.
    pub condition: String,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct DepthCount {
    pub depth: u32,
    pub completed: u64,
    pub failed: u64,
    pub cut: u64,
}

#[derive(Serialize)]
pub struct Cost {
    pub place: Place,
    pub forks: u64,
    pub queries: u64,
    pub solver_seconds: f64,
}

impl Run {
    pub(crate) fn place_text(&self, place: Place) -> String {
        file_and_line(&self.sources[place.file].name, place.line)
    }

    /// The file of a path's test, within the report's folder.
    pub(crate) fn test_of(&self, row: Option<u32>) -> Option<String> {
        let test = Some(self.paths.test[row? as usize]).filter(|&test| test != 0)?;
        let separator = if self.name.is_empty() { "" } else { "/" };
        Some(format!("{}{separator}{}", self.name, TestFile::KTest.name(test)))
    }

    pub(crate) fn input_of(&self, row: Option<u32>) -> Option<&str> {
        self.paths.input[row? as usize].as_deref()
    }

    pub(crate) fn schedule_of(&self, row: Option<u32>) -> Vec<&Moment> {
        let schedule = row.and_then(|row| self.paths.schedules.get(&row));
        schedule.into_iter().flatten().map(|&index| &self.paths.moments[index as usize]).collect()
    }

    pub(crate) fn chart_of(&self, row: Option<u32>) -> Option<(&Chart, impl Iterator<Item = &Event>)> {
        let chart = self.paths.charts.get(&row?)?;
        Some((chart, chart.events.iter().map(|&index| &self.paths.events[index as usize])))
    }

    /// The conditions of a path in order, unless it was not rebuilt.
    pub(crate) fn steps_of(&self, row: Option<u32>) -> Option<Vec<&(String, Place)>> {
        let Steps { parent, condition, conditions } = &self.paths.steps;
        let upwards =
            std::iter::successors(Some(self.paths.step[row? as usize]?), |&step| Some(parent[step as usize]));
        let upwards = upwards.take_while(|&step| step != 0);
        let mut steps: Vec<_> = upwards.map(|step| &conditions[condition[step as usize] as usize]).collect();
        steps.reverse();
        Some(steps)
    }
}
