//! The order of a test's threads, as text that people can read and edit: a line for each step.

use std::fmt::Write;

use everypath_ir::Program;
use everypath_outcome::{Action, Turn};

use crate::wording::{place, printable};

const HEADING: &str = "everypath schedule";
const VERSION: u32 = 1;
const MOST_THREADS: u8 = 64;
const MOST_STEPS: usize = 1_000_000;
const QUOTED_CHARACTERS: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    pub steps: Vec<ScheduleStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduleStep {
    pub thread: u8,
    pub action: Action,
    /// Whether the line has the word that `mark_of` gives.
    pub is_marked: bool,
    pub line: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error("it does not start with `{HEADING} {VERSION}`")]
    NoHeading,
    #[error("it has version {0}, and this everypath reads version {VERSION}")]
    Version(u32),
    #[error("it has more than {MOST_STEPS} steps")]
    TooLong,
    #[error("step {step}, on line {line}, should have {expected}, but has `{found}`")]
    Step { step: usize, line: u32, expected: String, found: String },
}

impl Schedule {
    pub fn text_of(program: &Program, turns: &[Turn]) -> String {
        let mut text = format!("{HEADING} {VERSION}\n# Each line has a thread and what it does next.\n");
        for turn in turns {
            let mark = mark_of(turn.action).filter(|_| is_marked(turn)).unwrap_or_default();
            let step = format!("{} {} {mark}", turn.thread, turn.action.name());
            writeln!(text, "{step:<24}# {}", place(program, turn.position)).ok();
        }
        text
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, ScheduleError> {
        let text = String::from_utf8_lossy(bytes);
        let lines = text.trim_start_matches('\u{feff}').lines();
        let without_comments = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
        let mut lines = without_comments.zip(1..).filter(|(text, _)| !text.is_empty());
        match lines.next().and_then(|(text, _)| text.strip_prefix(HEADING)?.trim().parse().ok()) {
            None => return Err(ScheduleError::NoHeading),
            Some(VERSION) => {}
            Some(version) => return Err(ScheduleError::Version(version)),
        }
        let mut steps = Vec::new();
        for (text, line) in lines {
            if steps.len() == MOST_STEPS {
                return Err(ScheduleError::TooLong);
            }
            let step = parse_step(text, line).and_then(|step| {
                let can_be_first = (step.thread, step.action) == (0, Action::Create);
                if can_be_first || !steps.is_empty() { Ok(step) } else { Err("`0 create`".into()) }
            });
            steps.push(step.map_err(|expected| ScheduleError::Step {
                step: steps.len() + 1,
                line,
                expected,
                found: printable(&text.chars().take(QUOTED_CHARACTERS).collect::<String>()),
            })?);
        }
        Ok(Self { steps })
    }

    /// Whether these are the steps of a path.
    pub fn is_of(&self, turns: &[Turn]) -> bool {
        let own = self.steps.iter().map(|step| (step.thread, step.action, step.is_marked));
        own.eq(turns.iter().map(|turn| (turn.thread, turn.action, is_marked(turn))))
    }
}

/// The error says what the line should have.
fn parse_step(text: &str, line: u32) -> Result<ScheduleStep, String> {
    let mut words = text.split_whitespace();
    let thread = words.next().and_then(|word| word.parse().ok()).filter(|&thread| thread < MOST_THREADS);
    let thread = thread.ok_or_else(|| format!("a thread's number below {MOST_THREADS}"))?;
    let name = words.next();
    let action = Action::ALL.iter().copied().find(|action| Some(action.name()) == name);
    let action = action.ok_or("an action, such as `run` or `lock`")?;
    match (words.next(), words.next(), mark_of(action)) {
        (None, ..) => Ok(ScheduleStep { thread, action, is_marked: false, line }),
        (word, None, mark) if word == mark => Ok(ScheduleStep { thread, action, is_marked: true, line }),
        (.., Some(mark)) => Err(format!("`{mark}` or nothing after the action")),
        (.., None) => Err("nothing after the action".into()),
    }
}

fn mark_of(action: Action) -> Option<&'static str> {
    use Action::{Lock, OnceClaim, ReadLock, Run, SemaphoreWait, Wait, WakeUp};
    match action {
        Run => Some("early"),
        Lock | ReadLock | SemaphoreWait | OnceClaim | Wait | WakeUp => Some("fails"),
        _ => None,
    }
}

fn is_marked(turn: &Turn) -> bool {
    mark_of(turn.action).is_some() && turn.succeeds == (turn.action == Action::Run)
}
