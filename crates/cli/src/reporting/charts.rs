//! The sequence charts of many paths, in which each distinct row is kept once.

use std::collections::BTreeMap;

use everypath_artifacts::wording::grouped;
use everypath_ir::Program;
use everypath_outcome::PathResult;
use everypath_report::{Chart, Event};
use rustc_hash::FxHashMap;

use super::sources::Sources;
use crate::show::events::{clipped, columns, shortened};

const MOST_ROWS_OF_A_PATH: usize = 1000;
const MOST_ROWS: usize = 200_000;
const LONGEST_TEXT: usize = 300;

#[derive(Default)]
pub struct Charts {
    pub by_row: BTreeMap<u32, Chart>,
    pub events: Vec<Event>,
    indexes: FxHashMap<Event, u32>,
    rows: usize,
    has_dropped: bool,
}

impl Charts {
    /// The chart of a bug's own path is kept however many there are.
    pub fn add(
        &mut self,
        row: u32,
        is_of_a_bug: bool,
        program: &Program,
        path: &PathResult,
        sources: &Sources,
    ) {
        if path.events.is_empty() {
            return;
        }
        if self.rows >= MOST_ROWS && !is_of_a_bug {
            self.has_dropped = true;
            return;
        }
        let mut events = Vec::new();
        for (left_out, event) in shortened(&path.events, MOST_ROWS_OF_A_PATH) {
            let event = Event {
                from: event.from,
                to: event.to,
                is_fault: event.is_fault,
                text: clipped(&event.text, LONGEST_TEXT),
                place: sources.place(event.position),
                left_out,
            };
            events.push(*self.indexes.entry(event).or_insert_with_key(|event| {
                self.events.push(event.clone());
                self.events.len() as u32 - 1
            }));
        }
        self.rows += events.len();
        self.by_row
            .insert(row, Chart { columns: columns(program, &path.events).into_iter().collect(), events });
    }

    pub fn limits(&self) -> Option<String> {
        let kept = grouped(self.by_row.len() as u64);
        self.has_dropped
            .then(|| format!("Only {kept} paths show their events; `everypath show` on a test draws them."))
    }
}
