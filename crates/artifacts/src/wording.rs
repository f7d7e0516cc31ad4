//! How cuts, places and counts are put into words.

use everypath_ir::{Position, Program};
use everypath_outcome::{CutReason, Gap};

/// The fixed name by which scripts know a reason.
pub fn cut_name(reason: &CutReason) -> &'static str {
    match reason {
        CutReason::TimeLimit => "time-limit",
        CutReason::MemoryLimit => "memory-limit",
        CutReason::DepthLimit => "depth-limit",
        CutReason::PreemptionLimit => "preemption-limit",
        CutReason::PathLimit => "path-limit",
        CutReason::InstructionLimit => "instruction-limit",
        CutReason::Interrupted => "interrupted",
        CutReason::NothingNew => "nothing-new",
        CutReason::NotDeeper => "not-deeper",
        CutReason::SolverTimeout => "solver-timeout",
        CutReason::SolverFailed(_) => "solver-failed",
        CutReason::Unsupported(_) => "unsupported",
        CutReason::UnknownFunction(_) => "unknown-function",
        CutReason::UnknownVariable(_) => "unknown-variable",
        CutReason::FixedValue(_) => "fixed-value",
        CutReason::UncheckedBug(_) => "unchecked-bug",
        CutReason::Unproved(gap, _) => match gap {
            Gap::OpenLoop => "open-loop",
            Gap::Unwound => "unwind-limit",
            Gap::Invariant => "invariant",
            Gap::Precondition => "precondition",
            Gap::StandIn => "stand-in",
            Gap::Unconfirmed => "unconfirmed",
            Gap::Vacuous => "vacuous",
        },
    }
}

pub fn cut_message(reason: &CutReason) -> String {
    match reason {
        CutReason::TimeLimit => "the time ran out (--max-time)".into(),
        CutReason::MemoryLimit => "the memory ran out (--max-memory)".into(),
        CutReason::PreemptionLimit => "other schedules have too many preemptions (--max-preemptions)".into(),
        CutReason::DepthLimit => "the path has too many branches (--max-depth)".into(),
        CutReason::PathLimit => "enough paths have ended (--max-paths)".into(),
        CutReason::InstructionLimit => "enough instructions have run (--max-instructions)".into(),
        CutReason::Interrupted => "the run was interrupted".into(),
        CutReason::NothingNew => {
            "further texts showed nothing new, which proves nothing of the others".into()
        }
        CutReason::NotDeeper => "no deeper path lies there".into(),
        CutReason::SolverTimeout => {
            "the solver gave up on whether the other side is possible (--max-solver-time)".into()
        }
        CutReason::SolverFailed(why) => format!("the solver failed: {why}"),
        CutReason::Unsupported(construct) => format!("unsupported: {construct}"),
        CutReason::UnknownFunction(name) => {
            format!("unknown function `{name}` (pass the file that defines it)")
        }
        CutReason::UnknownVariable(name) => {
            format!("unknown variable `{name}` (pass the file that defines it)")
        }
        CutReason::FixedValue(value) => format!("{value} was fixed to one of its possible values"),
        CutReason::Unproved(_, sentence) => sentence.clone(),
        CutReason::UncheckedBug(kind) => {
            format!("the path cannot go on after `{}`, whose check is off (--checks)", kind.name())
        }
    }
}

pub fn file_name(program: &Program, position: Position) -> &str {
    program.files.get(position.file.0 as usize).map_or("<unknown>", String::as_str)
}

/// `file:line`, or the file alone when the line is unknown.
pub fn place(program: &Program, position: Position) -> String {
    file_and_line(file_name(program, position), position.line)
}

pub fn file_and_line(file: &str, line: u32) -> String {
    if line == 0 { printable(file) } else { format!("{}:{line}", printable(file)) }
}

/// Escapes the characters with which text from the program could drive a terminal or break a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// "no bug found", "2 bugs found", "no new bug found (1 suppressed)".
pub fn bugs_found(bugs: usize, suppressed: usize) -> String {
    let noun = if suppressed == 0 { "bug" } else { "new bug" };
    let found = if bugs == 0 { format!("no {noun}") } else { counted(bugs as u64, noun) };
    if suppressed == 0 {
        format!("{found} found")
    } else {
        format!("{found} found ({suppressed} suppressed)")
    }
}

/// "1 path", "8,023 paths".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
