//! Bug reports, in the manner of rustc's.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use everypath_artifacts::wording::{counted, file_name, place, printable};
use everypath_ir::{FileId, Language, Position, Program};
use everypath_outcome::{Bug, BugKind, PathResult, Setup, StackFrame};

use crate::show::events::fault_lines;
use crate::show::moments::switches;
use crate::source_text::SourceText;
use crate::terminal;
use crate::test_input::TestInput;

const MOST_INPUT_LINES: usize = 24;
const LONGEST_INPUT_LINE: usize = 400;
const LONGEST_COMMAND: usize = 2000;
const MOST_STACK_LINES: usize = 16;
const MOST_STACKS: usize = 8;
const MOST_SWITCHES: usize = 16;
const MOST_FAULTS: usize = 6;
const MOST_LABELS_OF_A_PLACE: usize = 3;

/// Ends with an empty line. With `test`, it gives the command that replays the bug.
pub fn render(program: &Program, setup: &Setup, bug: &Bug, path: &PathResult, test: Option<&Path>) -> String {
    let marks = marks(bug);
    let mut files = Vec::<FileId>::new();
    for mark in &marks {
        if !files.contains(&mark.position.file) {
            files.push(mark.position.file);
        }
    }

    let (mut elements, mut notes) = (Vec::<Element>::new(), Vec::new());
    for file in files {
        let source = SourceText::read(program, file);
        let name = printable(file_name(program, Position { file, ..Position::default() }));
        let mut annotations = Vec::new();
        for mark in marks.iter().filter(|mark| mark.position.file == file) {
            let span =
                source.as_ref().and_then(|source| source.token(with_column(program, bug, source, mark)));
            if let Some(span) = span {
                let kind = if mark.is_the_bug { AnnotationKind::Primary } else { AnnotationKind::Context };
                annotations.push(kind.span(span).label(mark.label()));
                continue;
            }
            if mark.is_the_bug {
                elements.push(origin(name.clone(), mark.position).into());
            }
            let note = |label| ("note".to_owned(), format!("{}: {label}", place(program, mark.position)));
            notes.extend(mark.label().map(note));
        }
        if let Some(source) = source.filter(|_| !annotations.is_empty()) {
            elements.push(Snippet::source(source.into_text()).path(name).annotations(annotations).into());
        }
    }

    if bug.threads.is_empty() {
        notes.push(("stack".into(), stack_lines(program, &bug.stack, bug.depth).join("\n")));
    }
    for (thread, stack) in bug.threads.iter().take(MOST_STACKS) {
        notes.push((format!("thread {thread}"), stack_lines(program, stack, stack.len()).join("\n")));
    }
    if bug.threads.len() > MOST_STACKS {
        let more = counted((bug.threads.len() - MOST_STACKS) as u64, "more thread");
        notes.push(("note".into(), format!("`everypath report` has the stacks of {more}")));
    }
    let pointer =
        test.map(|test| format!("\ndrawn by: {}", terminal::command("show", test))).unwrap_or_default();
    if let Some(switches) = switches(&path.turns, MOST_SWITCHES) {
        notes.push(("schedule".into(), switches + &pointer));
    }
    if !path.events.is_empty() {
        let faults = fault_lines(program, path, MOST_FAULTS).join("\n");
        notes.push((
            "faults".into(),
            format!("{}{pointer}", if faults.is_empty() { "none" } else { &faults }),
        ));
    }
    notes.push(("input".into(), input_lines(TestInput::of(program, setup, path)).join("\n")));
    if let Some(test) = test {
        notes.push(("replay".into(), terminal::command(replay_verb(program, bug.kind), test)));
    }
    notes.retain(|(_, text)| !text.is_empty());
    elements.extend(notes.into_iter().map(|(name, text)| Level::NOTE.with_name(name).message(text).into()));
    let title = Level::ERROR.primary_title(printable(&bug.message)).id(bug.kind.name());
    let renderer = if terminal::has_colour() { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[title.elements(elements)]) + "\n"
}

pub fn replay_verb(program: &Program, kind: BugKind) -> &'static str {
    if shows_without_sanitizer(kind) || program.has_models() || program.language == Language::Java {
        "replay"
    } else {
        "replay --sanitize"
    }
}

/// Whether a plain native build is sure to stop at this kind of bug.
pub fn shows_without_sanitizer(kind: BugKind) -> bool {
    matches!(kind, BugKind::Assertion | BugKind::Abort | BugKind::Panic | BugKind::Exception)
}

struct Mark<'a> {
    position: Position,
    is_the_bug: bool,
    labels: Vec<&'a str>,
}

impl Mark<'_> {
    fn label(&self) -> Option<String> {
        let mut shown: Vec<_> = self.labels.iter().map(|label| printable(label)).collect();
        if shown.len() > MOST_LABELS_OF_A_PLACE {
            let more = format!("and {} more", shown.len() - MOST_LABELS_OF_A_PLACE);
            shown.splice(MOST_LABELS_OF_A_PLACE.., [more]);
        }
        (!shown.is_empty()).then(|| shown.join("; "))
    }
}

/// Threads often run the same code, so their notes on one place share a mark.
fn marks(bug: &Bug) -> Vec<Mark<'_>> {
    let mut marks = vec![Mark { position: bug.position, is_the_bug: true, labels: Vec::new() }];
    for (position, label) in &bug.notes {
        match marks.iter_mut().find(|mark| mark.position == *position && !bug.threads.is_empty()) {
            Some(mark) if mark.labels.contains(&label.as_str()) => {}
            Some(mark) => mark.labels.push(label),
            None => marks.push(Mark { position: *position, is_the_bug: false, labels: vec![label] }),
        }
    }
    marks
}

/// Debug information gives a declaration no column, so this looks on its line for the variable of the message.
fn with_column(program: &Program, bug: &Bug, source: &SourceText, mark: &Mark) -> Position {
    let quoted = bug.message.split('`').skip(1).step_by(2);
    let words: Vec<_> =
        quoted.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let declared_here = program.variables.iter().filter(|variable| variable.declared == mark.position);
    let column = declared_here
        .filter(|variable| mark.position.column == 0 && words.contains(&variable.name.as_str()))
        .find_map(|variable| source.column_of(&variable.name, mark.position.line));
    Position { column: column.unwrap_or(mark.position.column), ..mark.position }
}

fn origin(file: String, position: Position) -> Origin<'static> {
    match (position.line as usize, position.column as usize) {
        (0, _) => Origin::path(file),
        (line, 0) => Origin::path(file).line(line),
        (line, column) => Origin::path(file).line(line).char_column(column),
    }
}

/// Rust's own start-up says nothing, and neither does the `main` that starts the nodes and the models.
pub fn without_start_up<'a>(program: &Program, stack: &'a [StackFrame]) -> &'a [StackFrame] {
    let is_start_up = |frame: &&StackFrame| {
        let function = program.function(frame.function);
        function.origin == everypath_ir::Origin::Runtime
            && (program.language == Language::Rust || function.name == "main")
    };
    &stack[..stack.len() - stack.iter().rev().take_while(is_start_up).count()]
}

/// `depth` also counts the frames that `stack` leaves out.
fn stack_lines(program: &Program, stack: &[StackFrame], depth: usize) -> Vec<String> {
    let mut lines = Vec::new();
    // Java shows every frame, as its own traces do.
    let in_library = |frame: &StackFrame| {
        program.function(frame.function).origin == everypath_ir::Origin::Runtime
            && program.language != Language::Java
    };
    let share_a_line = |a: &StackFrame, b: &StackFrame| {
        (a.function, a.position) == (b.function, b.position) || in_library(a) && in_library(b)
    };
    let library = if program.language == Language::Rust { "standard library" } else { "C library" };
    for same in without_start_up(program, stack).chunk_by(share_a_line) {
        let outermost = &same[same.len() - 1];
        let name = printable(&program.function(outermost.function).name);
        if in_library(outermost) {
            lines.push(format!("{name} in the {library}"));
            continue;
        }
        let repeats = match same.len() {
            1 => String::new(),
            _ if depth > stack.len() => " (repeated)".into(),
            times => format!(" ({times} times)"),
        };
        lines.push(format!("{name} at {}{repeats}", place(program, outermost.position)));
    }
    let is_long = lines.len() > MOST_STACK_LINES;
    if is_long {
        lines.splice(MOST_STACK_LINES / 2..lines.len() - MOST_STACK_LINES / 2, ["...".into()]);
    }
    if is_long || depth > stack.len() {
        lines.push(format!("{} in all", counted(depth as u64, "frame")));
    }
    lines
}

fn input_lines(input: TestInput) -> Vec<String> {
    let mut lines = input.values;
    let mut shortened = lines.len() > MOST_INPUT_LINES;
    lines.truncate(MOST_INPUT_LINES);
    for line in &mut lines {
        if let Some((end, _)) = line.char_indices().nth(LONGEST_INPUT_LINE) {
            line.replace_range(end.., "...");
            shortened = true;
        }
    }
    // Part of a command would do something else.
    match input.command {
        Some(command) if command.len() > LONGEST_COMMAND => shortened = true,
        command => drop(lines.splice(..0, command)),
    }
    if shortened {
        lines.push("(`everypath show` on the test prints all of it)".into());
    }
    lines
}
