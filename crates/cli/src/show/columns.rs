//! Draws a schedule as text, with a column for each thread.

use std::collections::BTreeSet;
use std::path::Path;

use everypath_artifacts::wording::{counted, file_and_line, file_name};
use everypath_ir::{Position, Program};
use everypath_report::Emphasis;

use super::moments::{Moment, shortened};

const MOST_ROWS: usize = 2000;
/// With more threads, each row names its own.
const MOST_COLUMNS: usize = 6;
/// Only one thread runs in a row, so its text may reach across the columns to its right.
const COLUMN_WIDTH: usize = 14;
/// A longer text pushes its place to the right.
const WIDEST_ALIGNED_TEXT: usize = 90;

pub fn draw(program: &Program, moments: Vec<Moment>) -> String {
    let rows = shortened(moments, MOST_ROWS);
    let threads: BTreeSet<_> = rows.iter().map(|(_, moment)| moment.thread).collect();
    let has_columns = threads.len() <= MOST_COLUMNS;
    let mut lines = Vec::new();
    if has_columns {
        let heading = |thread| format!("{:COLUMN_WIDTH$}", format!("thread {thread}"));
        lines.push((' ', threads.iter().map(heading).collect::<String>(), String::new()));
    }
    let places = Places::of(program, rows.iter().map(|(_, moment)| moment.position));
    for (left_out, moment) in &rows {
        if *left_out > 0 {
            lines.push((' ', format!("... {} left out", counted(*left_out as u64, "row")), String::new()));
        }
        let mut text = match has_columns {
            true => format!("{:COLUMN_WIDTH$}", "|").repeat(threads.range(..moment.thread).count()),
            false => format!("thread {:<4}", moment.thread),
        };
        text += &moment.text;
        let sign = match moment.emphasis {
            Emphasis::Plain => ' ',
            Emphasis::Missed => '~',
            Emphasis::Failing => '!',
        };
        lines.push((sign, text, places.text(moment.position)));
    }
    aligned(lines)
}

/// Takes the sign, the text and the place of each line.
pub fn aligned(lines: Vec<(char, String, String)>) -> String {
    let widths = lines.iter().map(|(_, text, _)| text.chars().count());
    let width = widths.filter(|&width| width <= WIDEST_ALIGNED_TEXT).max().unwrap_or(0);
    let line = |(sign, text, place)| format!("{sign} {text:width$}  {place}").trim_end().to_owned();
    lines.into_iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Names files without their folders, unless two would then look the same.
pub struct Places<'a> {
    program: &'a Program,
    are_short: bool,
}

impl<'a> Places<'a> {
    pub fn of(program: &'a Program, positions: impl Iterator<Item = Position>) -> Self {
        let known = positions.filter(|position| position.line != 0);
        let files: BTreeSet<_> = known.map(|position| file_name(program, position)).collect();
        let names: BTreeSet<_> = files.iter().map(|file| without_folder(file)).collect();
        Self { program, are_short: names.len() == files.len() }
    }

    pub fn text(&self, position: Position) -> String {
        let file = file_name(self.program, position);
        match position.line {
            0 => String::new(),
            line => file_and_line(if self.are_short { without_folder(file) } else { file }, line),
        }
    }
}

fn without_folder(file: &str) -> &str {
    Path::new(file).file_name().and_then(|name| name.to_str()).unwrap_or(file)
}
