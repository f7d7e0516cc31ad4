//! What happened in a test's environment, as text: a line for each event.

use std::fmt::{self, Write};

use everypath_ir::Program;
use everypath_outcome::Event;

use crate::wording::{place, printable};

const HEADING: &str = "everypath events";
const VERSION: u32 = 1;
const MOST_EVENTS: usize = 1_000_000;
const QUOTED_CHARACTERS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredEvents {
    /// Each with its line in the file.
    pub events: Vec<(u32, StoredEvent)>,
}

/// It displays as its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredEvent {
    pub from: i32,
    pub to: i32,
    pub is_fault: bool,
    pub text: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EventsError {
    #[error("it does not start with `{HEADING} {VERSION}`")]
    NoHeading,
    #[error("it has version {0}, and this everypath reads version {VERSION}")]
    Version(u32),
    #[error("it has more than {MOST_EVENTS} events")]
    TooLong,
    #[error("event {event}, on line {line}, should have {expected}, but is `{found}`")]
    Event { event: usize, line: u32, expected: &'static str, found: String },
}

impl StoredEvents {
    pub fn text_of(program: &Program, events: &[Event]) -> String {
        let mut text = format!(
            "{HEADING} {VERSION}\n# Each line goes from one node to another, where -1 is the outside.\n"
        );
        for event in events {
            let stored = StoredEvent::from(event).to_string();
            match event.position.line {
                0 => writeln!(text, "{stored}"),
                _ => writeln!(text, "{stored:<59} # {}", place(program, event.position)),
            }
            .ok();
        }
        text
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, EventsError> {
        let text = String::from_utf8_lossy(bytes);
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let mut lines = lines.zip(1..).filter(|(text, _)| !is_blank(text));
        let version = |text: &str| text.split('#').next()?.strip_prefix(HEADING)?.trim().parse().ok();
        match lines.next().and_then(|(text, _)| version(text)) {
            None => return Err(EventsError::NoHeading),
            Some(VERSION) => {}
            Some(version) => return Err(EventsError::Version(version)),
        }
        let mut events = Vec::new();
        for (text, line) in lines {
            if events.len() == MOST_EVENTS {
                return Err(EventsError::TooLong);
            }
            let event = parse_event(text).map_err(|expected| EventsError::Event {
                event: events.len() + 1,
                line,
                expected,
                found: printable(&text.chars().take(QUOTED_CHARACTERS).collect::<String>()),
            })?;
            events.push((line, event));
        }
        Ok(Self { events })
    }

    /// Names the first event that is not the path's.
    pub fn difference(&self, events: &[Event]) -> Option<String> {
        let happened = |index: usize| events.get(index).map(StoredEvent::from);
        for (index, (line, stored)) in self.events.iter().enumerate() {
            let instead = match happened(index) {
                Some(event) if event == *stored => continue,
                Some(event) => format!("the path has `{event}`"),
                None => "the path ends before it".into(),
            };
            return Some(format!("event {}, on line {line}, is `{stored}`, but {instead}", index + 1));
        }
        let count = self.events.len();
        happened(count).map(|event| format!("it ends before event {}, `{event}`", count + 1))
    }
}

impl From<&Event> for StoredEvent {
    fn from(event: &Event) -> Self {
        Self { from: event.from, to: event.to, is_fault: event.is_fault, text: event.text.clone() }
    }
}

impl fmt::Display for StoredEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.is_fault { "fault" } else { "event" };
        write!(formatter, "{kind} {} {} \"", self.from, self.to)?;
        for character in self.text.chars() {
            match character {
                '"' | '\\' => write!(formatter, "\\{character}")?,
                ' '..='~' => formatter.write_char(character)?,
                // With nothing but ASCII, the file means the same in whichever encoding it is saved.
                _ => {
                    for unit in character.encode_utf16(&mut [0; 2]) {
                        write!(formatter, "\\u{unit:04x}")?;
                    }
                }
            }
        }
        formatter.write_char('"')
    }
}

fn is_blank(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

/// The error says what the line should have.
fn parse_event(line: &str) -> Result<StoredEvent, &'static str> {
    let (head, rest) = line.split_at(line.find('"').unwrap_or(line.len()));
    let mut words = head.split_whitespace();
    let is_fault = match words.next() {
        Some("event") => false,
        Some("fault") => true,
        _ => return Err("`event` or `fault` first"),
    };
    let mut column = || words.next().and_then(|word| word.parse().ok()).ok_or("the numbers of two nodes");
    let (from, to) = (column()?, column()?);
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let text = strings.next().and_then(Result::ok).filter(|_| words.next().is_none());
    let text = text.ok_or("a text in double quotes after its nodes")?;
    match is_blank(rest[strings.byte_offset()..].trim_start()) {
        true => Ok(StoredEvent { from, to, is_fault, text }),
        false => Err("nothing but a comment after its text"),
    }
}
