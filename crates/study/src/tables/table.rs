//! A table, as text, Markdown and CSV.

use everypath_artifacts::wording::printable;

pub struct Table {
    pub title: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub enum Cell {
    Text(String),
    /// With this many decimals.
    Number(Option<f64>, usize),
    /// So many of so many, which is shown with its confidence interval.
    Share(Option<(usize, usize)>),
}

const ABSENT: &str = "-";

impl Table {
    pub fn text(&self) -> String {
        let heading = self.columns.iter().map(|&name| name.to_owned()).collect();
        let cells = self.rows.iter().map(|row| row.iter().map(Cell::shown).collect());
        let lines: Vec<Vec<String>> = std::iter::once(heading).chain(cells).collect();
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let mut text = format!("{}\n", printable(&self.title));
        for line in &lines {
            let padded = line.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if self.is_numeric(column) { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
            });
            text += &format!("{}\n", padded.collect::<String>().trim_end());
        }
        text
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |column| if self.is_numeric(column) { "---:" } else { "---" }.to_owned();
        let mut text = format!("## {}\n\n", escaped(&printable(&self.title)));
        text += &line(self.columns.iter().map(|&name| name.into()).collect());
        text += &line((0..self.columns.len()).map(rule).collect());
        text.extend(
            self.rows.iter().map(|row| line(row.iter().map(|cell| escaped(&cell.shown())).collect())),
        );
        text
    }

    /// Without the title. A share takes three columns: its count, and its interval in percent.
    pub fn csv(&self) -> String {
        let heading = self.columns.iter().enumerate().map(|(column, name)| match self.first_cell(column) {
            Some(Cell::Share(_)) => format!("{name},{name} low %,{name} high %"),
            _ => (*name).into(),
        });
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::fields).collect());
        std::iter::once(heading.collect()).chain(rows).map(|line: Vec<_>| line.join(",") + "\r\n").collect()
    }

    fn first_cell(&self, column: usize) -> Option<&Cell> {
        Some(&self.rows.first()?[column])
    }

    fn is_numeric(&self, column: usize) -> bool {
        matches!(self.first_cell(column), Some(Cell::Number(..)))
    }
}

impl Cell {
    pub fn count(count: impl Into<Option<u64>>) -> Self {
        Self::Number(count.into().map(|count| count as f64), 0)
    }

    fn shown(&self) -> String {
        match *self {
            Self::Text(ref text) => printable(text),
            Self::Number(Some(number), decimals) => format!("{number:.decimals$}"),
            Self::Share(Some((count, of))) if of > 0 => {
                let (low, high) = wilson_percent(count, of);
                format!("{:3.0}% ({low:.0}-{high:.0})", 100.0 * count as f64 / of as f64)
            }
            _ => ABSENT.into(),
        }
    }

    fn fields(&self) -> String {
        match *self {
            Self::Text(ref text) => {
                // A spreadsheet would run such text as a formula, even within quotes.
                let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
                format!("\"{guard}{}\"", printable(text).replace('"', "\"\""))
            }
            Self::Number(None, _) => String::new(),
            Self::Number(..) => self.shown(),
            Self::Share(Some((count, of))) if of > 0 => {
                let (low, high) = wilson_percent(count, of);
                format!("{count},{low:.1},{high:.1}")
            }
            Self::Share(_) => ",,".into(),
        }
    }
}

fn escaped(text: &str) -> String {
    let escape = |character: char| "\\`*_[]<>|&~$#".contains(character).then_some('\\');
    text.trim().chars().flat_map(|character| escape(character).into_iter().chain([character])).collect()
}

/// Wilson's score interval at 95%, which stays sensible for few programs and for shares near zero.
fn wilson_percent(count: usize, of: usize) -> (f64, f64) {
    const Z: f64 = 1.959_964;
    let (count, of) = (count as f64, of as f64);
    let (middle, spread) = (count + Z * Z / 2.0, Z * (count * (of - count) / of + Z * Z / 4.0).sqrt());
    let percent = |end: f64| (100.0 * end / (of + Z * Z)).clamp(0.0, 100.0).abs();
    (percent(middle - spread), percent(middle + spread))
}

#[cfg(test)]
mod tests {
    use super::{Cell, Table, wilson_percent};

    /// By its definition, each end is the share from which the count lies 1.96 deviations away.
    #[test]
    fn the_interval_is_wilsons() {
        for (count, of) in [(4, 20), (1, 3), (81, 263)] {
            let (low, high) = wilson_percent(count, of);
            for (share, side) in [(low / 100.0, 1.0), (high / 100.0, -1.0)] {
                let deviation = (of as f64 * share * (1.0 - share)).sqrt();
                assert!(((count as f64 - of as f64 * share) / deviation - side * 1.96).abs() < 1e-3);
            }
        }
        assert_eq!(Cell::Share(Some((0, 20))).shown(), "  0% (0-16)");
    }

    #[test]
    fn text_stays_text() {
        let rows = vec![vec![Cell::Text("=f(\"a\",1)|<b>\n".into()), Cell::Share(Some((4, 20)))]];
        let table = Table { title: String::new(), columns: vec!["name", "right"], rows };
        let csv = "name,right,right low %,right high %\r\n\"'=f(\"\"a\"\",1)|<b>\\n\",4,8.1,41.6\r\n";
        assert_eq!(table.csv(), csv);
        assert!(table.markdown().ends_with("| =f(\"a\",1)\\|\\<b\\>\\\\n | 20% (8-42) |\n"));
    }
}
