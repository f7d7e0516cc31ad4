//! All printing. Results go to standard output; errors, warnings and progress go to standard error.
//!
//! A failed write is never a panic: a run whose reader has gone away still finishes its files.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use everypath_artifacts::wording::printable;

const ERASE_LINE: &str = "\r\x1b[K";

static STATUS_LINE_SHOWN: AtomicBool = AtomicBool::new(false);
static OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

pub fn print(line: &str) {
    print_bytes(format!("{line}\n").as_bytes());
}

pub fn print_bytes(bytes: &[u8]) {
    let mut errors = io::stderr().lock();
    erase_status_line(&mut errors);
    let mut output = io::stdout().lock();
    if output.write_all(bytes).and_then(|()| output.flush()).is_err() {
        OUTPUT_CLOSED.store(true, Ordering::Relaxed);
    }
}

/// Whether printing more is pointless.
pub fn is_closed() -> bool {
    OUTPUT_CLOSED.load(Ordering::Relaxed)
}

pub fn error(message: &str) {
    remark(&format!("error: {message}"));
}

pub fn warning(message: &str) {
    remark(&format!("warning: {message}"));
}

pub fn remark(line: &str) {
    let mut errors = io::stderr().lock();
    erase_status_line(&mut errors);
    errors.write_all(format!("{line}\n").as_bytes()).ok();
}

pub fn has_status_line() -> bool {
    io::stderr().is_terminal() && !is_dumb()
}

/// Shows a line that the next one replaces.
pub fn status_line(text: &str) {
    let mut errors = io::stderr().lock();
    let columns = rustix::termios::tcgetwinsize(&errors).map_or(0, |size| usize::from(size.ws_col));
    // A line that wraps could not be erased.
    let text: String = text.chars().take(if columns == 0 { 79 } else { columns - 1 }).collect();
    errors.write_all(format!("{ERASE_LINE}{text}").as_bytes()).ok();
    STATUS_LINE_SHOWN.store(true, Ordering::Relaxed);
}

pub fn has_colour() -> bool {
    io::stdout().is_terminal() && !is_dumb() && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty())
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn erase_status_line(errors: &mut impl Write) {
    if STATUS_LINE_SHOWN.swap(false, Ordering::Relaxed) {
        errors.write_all(ERASE_LINE.as_bytes()).ok();
    }
}

/// A command that the user can paste into a shell.
pub fn command(verb: &str, path: &std::path::Path) -> String {
    let path = printable(&path.to_string_lossy());
    let path = if path.starts_with('-') { format!("./{path}") } else { path };
    if path.chars().all(|c| c.is_alphanumeric() || "/._-+=:,@".contains(c)) {
        format!("everypath {verb} {path}")
    } else {
        format!("everypath {verb} '{}'", path.replace('\'', r"'\''"))
    }
}

/// A program's output, indented and made harmless.
pub fn quoted_output(output: &[u8]) -> String {
    let quote = |line: &str| format!("  {}", line.split('\t').map(printable).collect::<Vec<_>>().join("\t"));
    String::from_utf8_lossy(output).split_terminator('\n').map(quote).collect::<Vec<_>>().join("\n")
}
