//! A path's events in words, and those of a long path that a reader is shown.

use std::collections::BTreeMap;

use everypath_artifacts::wording::{counted, place, printable};
use everypath_ir::Program;
use everypath_outcome::{Condition, Event, InputSource, PathResult};
use everypath_term::{Node, Term, post_order};

const OUTSIDE: i32 = -1;
/// Only a program that is given nodes reaches it.
const NETWORK_START: &str = "__everypath_start_network";
const EVENTS_AROUND_A_FAULT: usize = 3;
const LONGEST_RUN_OF_TICKS: usize = 12;
const LONGEST_BRIEF_TEXT: usize = 100;

/// Of two paths that show a bug, the one with the lesser is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Intricacy {
    pub faults: usize,
    pub events: usize,
}

impl Intricacy {
    pub fn of(path: &PathResult) -> Self {
        Self { faults: path.faults_injected(), events: path.events.len() }
    }
}

/// Tells the conditions on nothing but the environment's choices, which the events put into words.
pub fn is_of_choices(path: &PathResult) -> impl Fn(&Condition) -> bool + use<> {
    let choices = path.inputs.iter().filter(|input| input.source == InputSource::Choice);
    let ranges: Vec<_> = choices.map(|input| input.offset..input.offset + input.size).collect();
    move |condition: &Condition| {
        let is_no_other_input = |term: &Term| match term.node() {
            Node::Input { offset, .. } => ranges
                .get(ranges.partition_point(|range| range.end <= offset))
                .is_some_and(|range| range.contains(&offset)),
            _ => true,
        };
        !ranges.is_empty() && post_order([&condition.term], |_| false).into_iter().all(is_no_other_input)
    }
}

/// The name of each column that takes part, from left to right.
pub fn columns(program: &Program, events: &[Event]) -> BTreeMap<i32, String> {
    let mut names: BTreeMap<_, _> = events
        .iter()
        .flat_map(|event| [event.from, event.to])
        .map(|column| (column, String::new()))
        .collect();
    let has_nodes = names.keys().any(|column| !(OUTSIDE..=0).contains(column))
        || !names.is_empty() && program.functions.iter().any(|function| function.name == NETWORK_START);
    for (&column, name) in &mut names {
        *name = match (column, has_nodes) {
            (OUTSIDE, true) => "outside".into(),
            (OUTSIDE, false) => "hardware".into(),
            (_, true) => format!("node {column}"),
            (_, false) => "program".into(),
        };
    }
    names
}

/// Such as "node 0 → node 1", or one name for a note.
pub fn route(columns: &BTreeMap<i32, String>, event: &Event) -> String {
    match event.from == event.to {
        true => columns[&event.from].clone(),
        false => format!("{} → {}", columns[&event.from], columns[&event.to]),
    }
}

/// A short line for each of the first faults, and one that counts the rest.
pub fn fault_lines(program: &Program, path: &PathResult, most: usize) -> Vec<String> {
    let count = path.faults_injected();
    if count == 0 {
        return Vec::new();
    }
    let columns = columns(program, &path.events);
    let line = |event: &Event| {
        let mut text = format!("{}: {}", route(&columns, event), clipped(&event.text, LONGEST_BRIEF_TEXT));
        if event.position.line != 0 {
            text += &format!(", at {}", place(program, event.position));
        }
        text
    };
    let mut lines: Vec<_> = path.events.iter().filter(|event| event.is_fault).take(most).map(line).collect();
    lines.extend((count > most).then(|| format!("and {}", counted((count - most) as u64, "more fault"))));
    lines
}

/// Keeps the start, more of the end, and the faults with their neighbours. Each event comes with the number left
/// out before it.
pub fn shortened(events: &[Event], most: usize) -> Vec<(usize, &Event)> {
    let mut kept = without_ticks(events);
    if kept.len() > most {
        let middle = most / 4..kept.len() - most / 2;
        let mut stays: Vec<_> = (0..kept.len()).map(|at| !middle.contains(&at)).collect();
        let faults: Vec<_> = middle.filter(|&at| events[kept[at]].is_fault).collect();
        let has_room = faults.len() * (2 * EVENTS_AROUND_A_FAULT + 1) <= most;
        let reach = if has_room { EVENTS_AROUND_A_FAULT } else { 0 };
        for &at in faults.iter().take(most) {
            stays[at.saturating_sub(reach)..kept.len().min(at + reach + 1)].fill(true);
        }
        kept = kept.into_iter().zip(stays).filter_map(|(index, stays)| stays.then_some(index)).collect();
    }
    let mut next = 0;
    kept.into_iter().map(|index| (index - std::mem::replace(&mut next, index + 1), &events[index])).collect()
}

/// A timer makes long runs of notes that differ only in their numbers. Gives the indexes of all events but the
/// middles of such runs.
fn without_ticks(events: &[Event]) -> Vec<usize> {
    fn words(event: &Event) -> impl Iterator<Item = u8> {
        event.text.bytes().filter(|byte| !byte.is_ascii_digit())
    }
    let is_note = |event: &Event| event.from == event.to && !event.is_fault;
    let (mut kept, mut start) = (Vec::new(), 0);
    for run in events.chunk_by(|a, b| is_note(a) && is_note(b) && words(a).eq(words(b))) {
        let end = start + run.len();
        match run.len() > LONGEST_RUN_OF_TICKS {
            true => kept.extend([start, start + 1, end - 2, end - 1]),
            false => kept.extend(start..end),
        }
        start = end;
    }
    kept
}

/// The program's text, made harmless and cut short.
pub fn clipped(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}
