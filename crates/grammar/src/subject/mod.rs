//! Runs the program on one text after another, each from the point where it first takes input.

mod budget;
mod confirmation;
mod path;
mod start;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use everypath_explore::{Observer, Settings, Totals};
use everypath_ir::{BlockId, FunctionId, Origin, Position, Program};
use everypath_machine::{Decision, End, Image, Machine, Probe, Returned, State};
use everypath_outcome::{BugKind, Ending};
use everypath_term::Model;
use rustc_hash::FxHashSet;

use self::path::{Limits, follow};
use crate::{Error, Options};

/// The text follows its length.
pub const TEXT_START: u32 = 4;
const SLICE: u64 = 50_000;
const MOST_BEFORE_INPUT: u64 = 2_000_000_000;
const MOST_SYMBOLIC_TIME: Duration = Duration::from_millis(300);
/// In instructions.
const WORK_PER_DECISION: u64 = 400;
const WORK_PER_GENERAL_STEP: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Valid,
    Invalid,
    /// It met a bug or a limit.
    Unknown,
}

pub struct Subject<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    settings: &'a Settings,
    observer: &'a dyn Observer,
    start: State,
    most_instructions: u64,
    prober: Machine<'a>,
    /// Its runs are the tests, so its counts are the coverage.
    confirmer: Machine<'a>,
    bugs: BTreeSet<(BugKind, Position)>,
    tests: FxHashSet<Vec<u8>>,
    totals: Totals,
    started: Instant,
    last_progress: Instant,
    last_moment: Option<Instant>,
    pub work: u64,
    /// How many texts were valid, and how many invalid.
    pub verdicts: (u64, u64),
}

#[derive(Default)]
pub struct Request<'r> {
    pub text: &'r [u8],
    /// Bytes of the text.
    pub symbolic: Vec<Range<usize>>,
    /// These bytes of the model begin at `Subject::extra_start`.
    pub extra: &'r [u8],
    pub lexer: Option<FunctionId>,
    pub keeps_values: bool,
    pub keeps_calls: bool,
}

/// Called at each return of the lexer. Says whether the run is to go on.
pub type Hook<'h, 'a> = &'h mut dyn FnMut(&mut Machine<'a>, &mut State, &Returned) -> bool;

pub struct Run {
    pub verdict: Verdict,
    /// Whether it gave a test with new coverage or a new bug.
    pub is_new: bool,
    pub decisions: Vec<Decision>,
    pub model: Model,
}

impl<'a> Subject<'a> {
    pub fn new(
        image: &'a Image<'a>,
        options: &'a Options,
        settings: &'a Settings,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        let (program, now, mut confirmer) = (image.program(), Instant::now(), Machine::rebuilding(image));
        confirmer.count_sides();
        let mut subject = Self {
            program,
            options,
            settings,
            observer,
            start: image.start(Model::default()),
            most_instructions: MOST_BEFORE_INPUT,
            prober: Machine::rebuilding(image),
            confirmer,
            bugs: BTreeSet::new(),
            tests: FxHashSet::default(),
            totals: Totals::default(),
            started: now,
            last_progress: now,
            last_moment: None,
            work: 0,
            verdicts: (0, 0),
        };
        let blocks = (0..).map(BlockId).take(program.blocks.len());
        subject.totals.progress.coverable_instructions = blocks.map(|block| subject.size_of(block)).sum();
        subject.go_to_input()?;
        Ok(subject)
    }

    pub fn longest_text(&self) -> usize {
        self.options.fuzz_length.map_or(1 << 16, |length| length as usize)
    }

    /// It is the same for most texts, so that their terms are too.
    pub fn extra_start(&self, text: &[u8]) -> u32 {
        TEXT_START + self.options.fuzz_length.unwrap_or((text.len() as u32).next_power_of_two().max(256))
    }

    pub fn verdict(&mut self, text: &[u8]) -> Run {
        self.run(Request { text, ..Request::default() }, &mut |_, _, _| true)
    }

    /// With the user's blocks that the run entered.
    pub fn with_blocks(&mut self, text: &[u8]) -> (Run, Vec<BlockId>) {
        let (before, run) = (self.prober.block_counts.clone(), self.verdict(text));
        let counts = (0..).map(BlockId).zip(before.iter().zip(&self.prober.block_counts));
        let entered = counts.filter(|&(block, (before, after))| after > before && self.size_of(block) > 0);
        (run, entered.map(|(block, _)| block).collect())
    }

    pub fn run(&mut self, request: Request, hook: Hook<'_, 'a>) -> Run {
        let Request { text, symbolic, extra, .. } = &request;
        let mut bytes = [&(text.len() as u32).to_le_bytes(), *text].concat();
        if !extra.is_empty() {
            bytes.resize(self.extra_start(text) as usize, 0);
            bytes.extend(*extra);
        }
        let model = Model::from_bytes(bytes);
        if text.len() > self.longest_text() || self.is_spent() {
            return Run { verdict: Verdict::Unknown, is_new: false, decisions: Vec::new(), model };
        }
        let probe = Probe {
            symbolic: symbolic
                .iter()
                .map(|bytes| TEXT_START + bytes.start as u32..TEXT_START + bytes.end as u32)
                .collect(),
            watched: request.lexer.into_iter().chain(self.options.fuzz_entry).collect(),
            keeps_only_tables: !request.keeps_values,
            // Without a lexer, such a value may be the comparison of several bytes with a keyword.
            fixes_intricate_values: !request.keeps_values && request.lexer.is_some(),
            keeps_calls: request.keeps_calls,
            ..Probe::default()
        };
        let mut state = self.start.clone();
        self.prober.probe(&mut state, model.clone(), probe);
        let limits = Limits {
            instructions: self.most_instructions,
            deadline: request.keeps_values.then(|| Instant::now() + MOST_SYMBOLIC_TIME),
            has_small_terms: !symbolic.is_empty() && !request.keeps_values,
        };
        let (end, verdict) = follow(&mut self.prober, &mut state, self.options, limits, hook);
        let Probe { decisions, general_steps, .. } = *self.prober.probe.take().unwrap_or_default();
        self.spend(
            &state,
            WORK_PER_DECISION * decisions.len() as u64 + WORK_PER_GENERAL_STEP * general_steps,
        );
        self.verdicts.0 += u64::from(verdict == Verdict::Valid);
        self.verdicts.1 += u64::from(verdict == Verdict::Invalid);

        let events = std::mem::take(&mut self.prober.events);
        let is_uncovered =
            |&block: &BlockId| self.size_of(block) > 0 && self.confirmer.block_counts[block.0 as usize] == 0;
        let bugs = if state.has_bugs() { state.result(Ending::Stopped, None).bugs } else { Vec::new() };
        let is_promising = events.first_entered.iter().any(is_uncovered)
            || bugs.iter().any(|bug| !self.bugs.contains(&(bug.kind, bug.position)))
            || matches!(&end, Some(End::Cut(cut)) if !self.totals.cuts.contains_key(cut));
        let is_new = is_promising && self.confirm(text);
        // The blocks of a run that never ends are worth finding again.
        for block in events.first_entered.iter().map(|block| block.0 as usize) {
            self.prober.block_counts[block] = self.confirmer.block_counts[block].max((!is_promising).into());
        }
        Run { verdict, is_new, decisions, model }
    }

    /// In instructions, where the runtime's count as none.
    fn size_of(&self, block: BlockId) -> u64 {
        let block = &self.program.blocks[block.0 as usize];
        if self.program.function(block.function).origin == Origin::User {
            block.instructions.len() as u64
        } else {
            0
        }
    }
}
