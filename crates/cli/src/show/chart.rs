//! Draws a path's events as a sequence chart: lines and arrows on the left, and words on the right.

use std::collections::BTreeMap;

use everypath_artifacts::wording::counted;
use everypath_ir::Program;
use everypath_outcome::{Event, PathResult};

use super::columns::{Places, aligned};
use super::events::{clipped, columns, route, shortened};

const MOST_ROWS: usize = 400;
const LONGEST_TEXT: usize = 300;
const ROWS_UNDER_A_HEADING: usize = 50;
/// More columns are headed by their numbers, and each row names its own.
const MOST_WIDE_COLUMNS: usize = 5;
/// More are not drawn at all.
const MOST_COLUMNS: usize = 24;
const WIDE: usize = 10;
const NARROW: usize = 3;

pub fn draw(program: &Program, path: &PathResult) -> String {
    let (rows, names) = (shortened(&path.events, MOST_ROWS), columns(program, &path.events));
    let lanes = Lanes::of(&names);
    let positions = rows.iter().map(|(_, event)| event.position);
    let places = Places::of(program, positions.chain(path.bugs.iter().map(|bug| bug.position)));
    let mut lines = Vec::new();
    for (index, (left_out, event)) in rows.iter().enumerate() {
        if let Some(lanes) = lanes.as_ref().filter(|_| index % ROWS_UNDER_A_HEADING == 0) {
            lines.push((' ', lanes.heading(), String::new()));
        }
        if *left_out > 0 {
            lines.push((' ', format!("... {} left out", counted(*left_out as u64, "event")), String::new()));
        }
        let mut text = lanes.as_ref().map(|lanes| lanes.row(event)).unwrap_or_default();
        if names.len() > MOST_WIDE_COLUMNS {
            text += &format!("{}: ", route(&names, event));
        }
        text += &clipped(&event.text, LONGEST_TEXT);
        lines.push((if event.is_fault { '~' } else { ' ' }, text, places.text(event.position)));
    }
    for bug in &path.bugs {
        let rule = lanes.as_ref().map(Lanes::rule).unwrap_or_default();
        lines.push(('!', rule + bug.kind.name(), places.text(bug.position)));
    }
    aligned(lines)
}

struct Lanes<'a> {
    names: &'a BTreeMap<i32, String>,
    width: usize,
}

impl<'a> Lanes<'a> {
    fn of(names: &'a BTreeMap<i32, String>) -> Option<Self> {
        let least = if names.len() <= MOST_WIDE_COLUMNS { WIDE } else { NARROW };
        let lanes = Self { names, width: least };
        let width = lanes.labels().map(|label| label.len() + 1).fold(least, usize::max);
        (names.len() <= MOST_COLUMNS).then_some(Self { names, width })
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        let is_wide = self.names.len() <= MOST_WIDE_COLUMNS;
        self.names.iter().map(move |(column, name)| if is_wide { name.clone() } else { column.to_string() })
    }

    fn heading(&self) -> String {
        self.labels().map(|label| format!("{label:0$}", self.width)).collect()
    }

    fn offset(&self, column: i32) -> usize {
        self.names.range(..column).count() * self.width
    }

    /// From the first line to the last.
    fn span(&self) -> usize {
        self.names.len().saturating_sub(1) * self.width + 1
    }

    fn row(&self, event: &Event) -> String {
        let mut cells: Vec<_> =
            (0..self.span()).map(|at| if at % self.width == 0 { '|' } else { ' ' }).collect();
        let (from, to) = (self.offset(event.from), self.offset(event.to));
        if from == to {
            cells[from] = if event.is_fault { 'x' } else { 'o' };
        } else {
            cells[from.min(to) + 1..from.max(to)].fill(if event.is_fault { '~' } else { '-' });
            let (tip, head) = if from < to { (to - 1, '>') } else { (to + 1, '<') };
            cells[tip] = head;
        }
        String::from_iter(cells) + "  "
    }

    fn rule(&self) -> String {
        "=".repeat(self.span()) + "  "
    }
}
