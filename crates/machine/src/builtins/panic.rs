//! A Rust program's panic. Its message is put together on one input alone, since formatting forks on every digit.

use everypath_outcome::BugKind;

use crate::machine::{Runner, Step};

const LONGEST_MESSAGE: usize = 600;

impl Runner<'_, '_> {
    pub(super) fn panic(&mut self) -> Step {
        if self.machine.is_aside {
            return Ok(());
        }
        // A merged path's bug is found again by a plain run.
        let is_reported = self.is_checked(BugKind::Panic)
            && self.state.merging.is_none()
            && self.state.threads.as_ref().is_none_or(|threads| !threads.is_searching());
        let message = is_reported.then(|| self.printed_by_panic()).and_then(|printed| message_in(&printed));
        Err(self.stop(BugKind::Panic, message.unwrap_or("the program panics".into())))
    }

    fn printed_by_panic(&mut self) -> String {
        self.honour_preferences();
        String::from_utf8_lossy(&self.run_aside(self.state.clone()).stderr).into()
    }
}

/// The standard hook prints a line with the place, the message, and a note on backtraces.
fn message_in(printed: &str) -> Option<String> {
    let lines = printed.split_once("panicked at ")?.1.lines().skip(1).map(str::trim);
    let is_own =
        |line: &&str| !line.starts_with("note: run with `RUST_BACKTRACE") && *line != "stack backtrace:";
    let lines: Vec<_> = lines.take_while(is_own).take_while(|line| !line.is_empty()).collect();
    Some(lines.join("; ").chars().take(LONGEST_MESSAGE).collect()).filter(|_| !lines.is_empty())
}
