//! The schedules of many paths, in which each distinct row is kept once.

use std::collections::BTreeMap;

use everypath_artifacts::wording::grouped;
use everypath_ir::Program;
use everypath_outcome::PathResult;
use everypath_report::Moment;
use rustc_hash::FxHashMap;

use super::clipped;
use super::sources::Sources;
use crate::show::moments::{moments, shortened};

const MOST_ROWS_OF_A_PATH: usize = 1000;
const MOST_ROWS: usize = 1_000_000;
const LONGEST_TEXT: usize = 300;

#[derive(Default)]
pub struct Schedules {
    pub by_row: BTreeMap<u32, Vec<u32>>,
    pub moments: Vec<Moment>,
    indexes: FxHashMap<Moment, u32>,
    rows: usize,
    has_dropped: bool,
}

impl Schedules {
    pub fn add(
        &mut self,
        row: u32,
        is_notable: bool,
        program: &Program,
        path: &PathResult,
        sources: &Sources,
    ) {
        if path.turns.is_empty() {
            return;
        }
        if self.rows >= MOST_ROWS && !is_notable {
            self.has_dropped = true;
            return;
        }
        let mut schedule = Vec::new();
        for (left_out, moment) in shortened(moments(program, path), MOST_ROWS_OF_A_PATH) {
            let moment = Moment {
                thread: moment.thread,
                text: clipped(moment.text, LONGEST_TEXT),
                place: sources.place(moment.position),
                emphasis: moment.emphasis,
                left_out,
            };
            schedule.push(*self.indexes.entry(moment).or_insert_with_key(|moment| {
                self.moments.push(moment.clone());
                self.moments.len() as u32 - 1
            }));
        }
        self.rows += schedule.len();
        self.by_row.insert(row, schedule);
    }

    pub fn limits(&self) -> Option<String> {
        let kept = grouped(self.by_row.len() as u64);
        self.has_dropped
            .then(|| format!("Only {kept} paths show their schedule; `everypath show` on a test draws it."))
    }
}
