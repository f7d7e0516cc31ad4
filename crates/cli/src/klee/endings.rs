//! How a path ended, in the words of KLEE's `.err` and `.early` files.

use everypath_artifacts::wording::{cut_message, file_name, printable};
use everypath_ir::{Position, Program};
use everypath_outcome::{Bug, BugKind, CutReason, PathResult, StackFrame};

pub enum Ending<'a> {
    Completed,
    Early(String),
    Error(Error<'a>),
}

pub struct Error<'a> {
    /// The `KIND` of `.KIND.err`.
    pub kind: &'static str,
    pub message: String,
    pub position: Position,
    stack: &'a [StackFrame],
    /// Our own account of it.
    detail: String,
}

impl<'a> Ending<'a> {
    pub fn of(path: &'a PathResult) -> Self {
        let cut = match (path.bugs.last(), &path.cut) {
            (Some(bug), _) => return Self::Error(Error::of(bug)),
            (None, Some(cut)) => cut,
            (None, None) => return Self::Completed,
        };
        let detail = printable(&cut_message(&cut.reason));
        let (kind, message) = match &cut.reason {
            // KLEE finds overflows by UBSan's calls.
            CutReason::UnknownFunction(name)
                if name.starts_with("__ubsan_handle_") && name.contains("_overflow") =>
            {
                ("overflow", format!("overflow reported through {name}"))
            }
            CutReason::UnknownFunction(name) => ("external", format!("failed external call: {name}")),
            CutReason::UnknownVariable(_) => ("external", detail.clone()),
            CutReason::Unsupported(_) => ("exec", detail.clone()),
            CutReason::FixedValue(_) => ("model", detail.clone()),
            CutReason::SolverTimeout | CutReason::SolverFailed(_) => ("solver", detail.clone()),
            _ => return Self::Early(detail),
        };
        Self::Error(Error { kind, message: printable(&message), position: cut.position, stack: &[], detail })
    }
}

impl<'a> Error<'a> {
    fn of(bug: &'a Bug) -> Self {
        let detail = printable(&bug.message);
        let (kind, headline) = match bug.kind {
            BugKind::OutOfBounds | BugKind::UseAfterReturn => ("ptr", "memory error: out of bound pointer"),
            BugKind::NullDereference => ("ptr", "memory error: null page access"),
            BugKind::UseAfterFree => ("ptr", "memory error: use after free"),
            BugKind::DoubleFree => ("ptr", "memory error: double free"),
            BugKind::StackOverflow => ("ptr", "memory error: stack overflow"),
            BugKind::InvalidFree => ("free", "free of a pointer that was not allocated"),
            BugKind::ReadOnlyWrite => ("read_only", "memory error: object read only"),
            BugKind::Assertion | BugKind::Panic => ("assert", "ASSERTION FAIL: "),
            BugKind::Abort => ("abort", "abort failure"),
            BugKind::DivisionByZero => ("div", "divide by zero"),
            BugKind::BadShift => ("overshift", "overshift error"),
            BugKind::SignedOverflow | BugKind::DivisionOverflow => ("overflow", "overflow: "),
            BugKind::BadCall => ("exec", "invalid function pointer"),
            BugKind::Unreachable => ("exec", "reached \"unreachable\" instruction"),
            BugKind::Uninitialized
            | BugKind::Leak
            | BugKind::Overlap
            | BugKind::DataRace
            | BugKind::Deadlock
            | BugKind::Deadline
            | BugKind::Exception => ("user", "error: "),
        };
        let message = match headline.ends_with(' ') {
            true => format!("{headline}{}", condition(&detail)),
            false => headline.into(),
        };
        Self { kind, message, position: bug.position, stack: &bug.stack, detail }
    }

    pub fn file_text(&self, program: &Program) -> String {
        let file = |position| printable(file_name(program, position));
        let mut text = format!(
            "Error: {}\nFile: {}\nLine: {}\nStack: \n",
            self.message,
            file(self.position),
            self.position.line
        );
        for (number, frame) in self.stack.iter().enumerate() {
            let name = printable(&program.function(frame.function).name);
            text +=
                &format!("\t#{number:03} in {name}() at {}:{}\n", file(frame.position), frame.position.line);
        }
        text + &format!("Info: \n\t{}\n", self.detail)
    }
}

/// The code that a message quotes, or else all of it.
fn condition(message: &str) -> &str {
    message.split_once('`').and_then(|(_, rest)| rest.rsplit_once('`')).map_or(message, |(code, _)| code)
}
