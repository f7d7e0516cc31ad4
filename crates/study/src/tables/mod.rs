//! The results of a study: the paper's Table I, and a comparison of all who answered.

mod table;

use self::table::{Cell, Table};
use crate::{Program, Score, Verdict};

/// Feng et al. got the number of files and the path right for 4 of their 20 test programs.
const PAPER: (usize, usize) = (4, 20);
const LEGEND: &str = "A path is right if the solver proves it equivalent to a most constrained path, and an input if \
    it takes one.\nBrackets hold Wilson 95% intervals. Coverage and bugs are those of the answer's inputs, \
    against the full run's.\nSeconds are the mean for a program. The paper's row is for its own programs and judge.\n";
const INCOMPLETE: &str = "An incomplete run may have missed paths, so its actual figures are lower bounds.\n";

/// A model, or what stands beside it.
pub struct Contender<'a> {
    pub name: String,
    pub kind: ContenderKind,
    /// One for each test program.
    pub entries: Vec<Entry<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ContenderKind {
    Model,
    ConstantGuess,
    Deepest,
}

pub struct Entry<'a> {
    pub program: &'a Program,
    /// What the full run covered.
    pub covered_instructions: u64,
    pub score: Score,
    pub seconds: Option<f64>,
}

pub struct Tables {
    pub text: String,
    pub markdown: String,
    pub programs_csv: String,
    pub comparison_csv: String,
}

impl Tables {
    pub fn new(contenders: &[Contender]) -> Self {
        let has_model = contenders.iter().any(|contender| contender.kind == ContenderKind::Model);
        let listed = if has_model { ContenderKind::Model } else { ContenderKind::ConstantGuess };
        let mut tables: Vec<_> =
            contenders.iter().filter(|contender| contender.kind == listed).map(per_program).collect();
        let mut all = comparison("All test programs", contenders, |_| true);
        all.rows.push(paper_row());
        let branching =
            comparison("Test programs with more than one path", contenders, |program| program.files > 1);
        let comparison_csv = joined("group", [("all", &all), ("more than one path", &branching)]).csv();
        tables.extend([all, branching]);

        let each: Vec<_> = contenders.iter().map(per_program).collect();
        let names = contenders.iter().map(|contender| contender.name.as_str());
        let mut entries = contenders.iter().flat_map(|contender| &contender.entries);
        let has_incomplete = entries.any(|entry| entry.program.incomplete.is_some());
        let legend = [LEGEND, if has_incomplete { INCOMPLETE } else { "" }].concat();
        let page = |render: fn(&Table) -> String| {
            tables.iter().map(|table| render(table) + "\n").collect::<String>()
        };
        Self {
            text: page(Table::text) + &legend,
            markdown: page(Table::markdown) + &legend,
            programs_csv: joined("answers of", names.zip(&each)).csv(),
            comparison_csv,
        }
    }
}

fn per_program(contender: &Contender) -> Table {
    let yes_or_no = |holds| Cell::Text(if holds { "yes" } else { "no" }.into());
    let row = |entry: &Entry| {
        let Entry { program, score, .. } = entry;
        let mark = if program.incomplete.is_some() { " (incomplete)" } else { "" };
        vec![
            Cell::Text(format!("{}{mark}", program.file)),
            Cell::count(program.lines_of_code),
            Cell::Number(Some(program.average_complexity), 1),
            Cell::count(program.files),
            Cell::count(score.files),
            if contender.kind == ContenderKind::Deepest {
                Cell::Text(String::new())
            } else {
                yes_or_no(entry.has_files_right())
            },
            Cell::count(entry.complexity()),
            Cell::count(score.complexity),
            Cell::Text(score.path.name()),
            yes_or_no(score.is_input_right),
            Cell::Number(Some(entry.coverage()), 0),
            Cell::count(score.bugs),
        ]
    };
    let columns = vec![
        "program",
        "lines",
        "avg complexity",
        "files",
        "predicted files",
        "match",
        "complexity",
        "predicted complexity",
        "predicted path",
        "input right",
        "coverage %",
        "bugs found",
    ];
    let title = format!("Table I, {}", contender.name);
    Table { title, columns, rows: contender.entries.iter().map(row).collect() }
}

fn comparison(title: &str, contenders: &[Contender], keeps: fn(&Program) -> bool) -> Table {
    let mut rows = Vec::new();
    for contender in contenders {
        let entries: Vec<_> = contender.entries.iter().filter(|entry| keeps(entry.program)).collect();
        let share = |holds: fn(&Entry) -> bool| {
            Cell::Share(Some((entries.iter().filter(|entry| holds(entry)).count(), entries.len())))
        };
        let mean = |value: fn(&Entry) -> Option<f64>, decimals| {
            let values: Vec<_> = entries.iter().filter_map(|entry| value(entry)).collect();
            Cell::Number(
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64),
                decimals,
            )
        };
        let sum =
            |value: fn(&Entry) -> u64| Cell::count(entries.iter().map(|entry| value(entry)).sum::<u64>());
        let is_deepest = contender.kind == ContenderKind::Deepest;
        rows.push(vec![
            Cell::Text(contender.name.clone()),
            sum(|_| 1),
            if is_deepest { Cell::Share(None) } else { share(|entry| entry.has_files_right()) },
            share(|entry| entry.score.path == Verdict::Right),
            share(|entry| entry.score.is_input_right),
            sum(|entry| matches!(entry.score.path, Verdict::Missing | Verdict::Stale).into()),
            mean(|entry| Some(entry.coverage()), 0),
            sum(|entry| entry.score.bugs),
            sum(|entry| entry.program.bugs),
            mean(|entry| entry.seconds, 3),
            mean(|entry| Some(entry.program.seconds), 3),
        ]);
    }
    let columns = vec![
        "answers of",
        "programs",
        "files right",
        "path right",
        "input right",
        "unanswered",
        "coverage %",
        "bugs found",
        "of bugs",
        "seconds",
        "full run seconds",
    ];
    Table { title: title.into(), columns, rows }
}

fn paper_row() -> Vec<Cell> {
    let (name, share) = (Cell::Text("the paper: tuned GPT-4o".into()), Cell::Share(Some(PAPER)));
    let known = [name, Cell::count(PAPER.1 as u64), share.clone(), share, Cell::Share(None)];
    known.into_iter().chain(std::iter::repeat_n(Cell::count(None), 6)).collect()
}

/// Tables with the same columns as one, with each one's name in a new first column.
fn joined<'a>(column: &'static str, tables: impl IntoIterator<Item = (&'a str, &'a Table)>) -> Table {
    let mut all = Table { title: String::new(), columns: Vec::new(), rows: Vec::new() };
    for (name, table) in tables {
        all.columns = [&[column], &table.columns[..]].concat();
        all.rows.extend(table.rows.iter().map(|row| [&[Cell::Text(name.into())], &row[..]].concat()));
    }
    all
}

impl Entry<'_> {
    fn has_files_right(&self) -> bool {
        self.score.files == Some(self.program.files)
    }

    fn complexity(&self) -> u64 {
        let complexity = self.program.most_constrained.complexity;
        complexity.conditions + complexity.operations
    }

    fn coverage(&self) -> f64 {
        100.0 * self.score.covered_instructions as f64 / self.covered_instructions.max(1) as f64
    }
}
