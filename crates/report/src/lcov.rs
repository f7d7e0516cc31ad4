//! Coverage as an lcov tracefile.

use std::os::unix::ffi::OsStrExt;

use crate::{Reach, Report, Source, SourceState};

/// A file that is gone is left out, since `genhtml` stops at one.
pub fn lcov(report: &Report) -> Vec<u8> {
    let mut text = Vec::new();
    for source in report.runs.iter().flat_map(|run| &run.sources) {
        let path = source.path.as_os_str().as_bytes();
        // The format has no way to write a line break in a name.
        let has_line_break = path.iter().any(|byte| b"\r\n".contains(byte));
        if !source.lines.is_empty() && source.state != SourceState::Missing && !has_line_break {
            text.extend([b"TN:\nSF:", path, b"\n", record(source).as_bytes()].concat());
        }
    }
    text
}

fn record(Source { lines, branches, functions, .. }: &Source) -> String {
    let mut text = String::new();
    let name = |name: &str| name.replace(',', "_");
    text.extend(functions.iter().map(|function| format!("FN:{},{}\n", function.line, name(&function.name))));
    text.extend(
        functions.iter().map(|function| format!("FNDA:{},{}\n", function.calls, name(&function.name))),
    );
    let called = functions.iter().filter(|function| function.calls > 0).count();
    text += &format!("FNF:{}\nFNH:{called}\n", functions.len());
    for of_line in branches.chunk_by(|a, b| a.line == b.line) {
        for (block, branch) in of_line.iter().enumerate() {
            let has_run = branch.sides.iter().any(|side| side.count > 0);
            for (number, side) in branch.sides.iter().enumerate() {
                let taken = if has_run { side.count.to_string() } else { "-".into() };
                text += &format!("BRDA:{},{block},{number},{taken}\n", branch.line);
            }
        }
    }
    let sides = branches.iter().flat_map(|branch| &branch.sides);
    let taken = sides.clone().filter(|side| side.reach == Reach::Reached).count();
    text += &format!("BRF:{}\nBRH:{taken}\n", sides.count());
    text.extend(lines.iter().map(|line| format!("DA:{},{}\n", line.line, line.count)));
    let reached = lines.iter().filter(|line| line.reach == Reach::Reached).count();
    text + &format!("LF:{}\nLH:{reached}\nend_of_record\n", lines.len())
}
