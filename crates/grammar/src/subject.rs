//! Runs the program on one text after another, each from the point where it first takes input.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use everypath_explore::{Observer, Progress, Settings, Totals};
use everypath_ir::{BlockId, FunctionId, Origin, Position, Program};
use everypath_machine::{Decision, End, Image, Machine, Probe, Returned, State};
use everypath_outcome::{BugKind, Cut, CutReason, Ending, PathResult};
use everypath_term::Model;
use rustc_hash::FxHashSet;

use crate::{Error, Options, Validity};

/// The text follows its length.
pub const TEXT_START: u32 = 4;
const SLICE: u64 = 50_000;
const SYMBOLIC_SLICE: u64 = 500;
const MOST_BEFORE_INPUT: u64 = 2_000_000_000;
/// What a run may take, beside a multiple of what an empty text takes.
const MOST_INSTRUCTIONS: u64 = 400_000;
const MOST_SYMBOLIC_TIME: Duration = Duration::from_millis(300);
/// In instructions.
const WORK_PER_RUN: u64 = 3_000;
const WORK_PER_DECISION: u64 = 400;
const WORK_PER_GENERAL_STEP: u64 = 40;
const LAST_CHECKS: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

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
    /// Of the user's functions.
    first_blocks: Vec<BlockId>,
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
            first_blocks: Vec::new(),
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
        subject.totals.progress.coverable_instructions =
            blocks.clone().map(|block| subject.size_of(block)).sum();
        let is_first =
            |&block: &BlockId| program.blocks[block.0 as usize].start == 0 && subject.size_of(block) > 0;
        subject.first_blocks = blocks.filter(is_first).collect();
        subject.go_to_input()?;
        Ok(subject)
    }

    fn go_to_input(&mut self) -> Result<(), Error> {
        let mut state = self.start.clone();
        self.prober.probe(&mut state, Model::default(), Probe::default());
        while state.inputs().is_empty() {
            let until = state.instructions() + SLICE;
            match self.prober.run(&mut state, until) {
                _ if !state.inputs().is_empty() => {}
                Some(End::Cut(cut)) => return Err(Error::CutBeforeInput(cut)),
                Some(_) => return Err(Error::NoInput),
                None if self.is_spent() || state.instructions() > MOST_BEFORE_INPUT => {
                    return Err(Error::NoInputYet);
                }
                None => {}
            }
        }
        let first = &state.inputs()[0].name;
        if first != if self.options.fuzz_length.is_some() { "size" } else { "stdin_length" } {
            return Err(Error::OtherInput(first.clone()));
        }
        // A run stops only where a block begins, and the longest block is a safe distance.
        let longest =
            self.program.blocks.iter().map(|block| block.instructions.len()).max().unwrap_or(0) as u64;
        let until = state.instructions().saturating_sub(longest + 1);
        self.confirmer.probe(&mut self.start, Model::default(), Probe::default());
        while self.start.instructions() < until {
            self.confirmer.run(&mut self.start, until);
        }
        let before = self.totals.progress.instructions;
        self.confirm(b"");
        self.most_instructions = MOST_INSTRUCTIONS + 8 * (self.totals.progress.instructions - before);
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        if let Some(last) = self.last_moment {
            return Instant::now() > last;
        }
        self.settings.solver.interrupt.load(Relaxed)
            || self.settings.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.settings.max_instructions.is_some_and(|most| self.totals.progress.instructions >= most)
            || self.settings.max_paths.is_some_and(|most| self.tests.len() as u64 >= most)
    }

    pub fn has_spent(&self, share_of_time: f64) -> bool {
        let time = self.settings.deadline.map(|deadline| deadline.saturating_duration_since(self.started));
        self.is_spent() || time.is_some_and(|time| self.started.elapsed() > time.mul_f64(share_of_time))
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

    /// With a hash of the set of functions that the run called.
    pub fn with_functions(&mut self, text: &[u8]) -> (Run, u64) {
        let counts = |subject: &Self| -> Vec<u64> {
            subject.first_blocks.iter().map(|block| subject.prober.block_counts[block.0 as usize]).collect()
        };
        let (before, run) = (counts(self), self.verdict(text));
        let is_called = before.into_iter().zip(counts(self)).map(|(before, after)| after > before);
        (run, crate::splits::hash(is_called.collect::<Vec<_>>()))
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

    /// Runs the text with nothing symbolic, and makes it a test. Says whether it shows anything new.
    pub fn confirm(&mut self, text: &[u8]) -> bool {
        if text.len() > self.longest_text() || self.tests.contains(text) {
            return false;
        }
        let (mut state, model) = (self.start.clone(), [&(text.len() as u32).to_le_bytes(), text].concat());
        self.confirmer.probe(&mut state, Model::from_bytes(model), Probe::default());
        let (end, _) = follow(
            &mut self.confirmer,
            &mut state,
            self.options,
            Limits { instructions: self.most_instructions, deadline: None, has_small_terms: false },
            &mut |_, _, _| true,
        );
        self.spend(&state, 0);
        let here = |reason| Cut { reason, position: state.position(self.program) };
        let (ending, cut) = match end {
            Some(End::Exited(status)) => (Ending::Exited(status), None),
            Some(End::Cut(cut)) => (Ending::Cut, Some(cut)),
            Some(_) if state.has_bugs() => (Ending::Stopped, None),
            Some(_) => return false,
            None => (Ending::Cut, Some(here(CutReason::InstructionLimit))),
        };
        let events = std::mem::take(&mut self.confirmer.events);
        let path = PathResult {
            new_blocks: events.first_entered.into_iter().filter(|&block| self.size_of(block) > 0).collect(),
            new_sides: events.first_taken.iter().map(|taken| taken.side).collect(),
            ..state.result(ending, cut)
        };
        let known = self.bugs.len();
        self.bugs.extend(path.bugs.iter().map(|bug| (bug.kind, bug.position)));
        self.totals.progress.covered_instructions +=
            path.new_blocks.iter().map(|&block| self.size_of(block)).sum::<u64>();
        self.totals
            .coverage_over_time
            .push((self.started.elapsed(), self.totals.progress.covered_instructions));
        self.totals.assumptions.extend(events.assumptions);
        path.cut.iter().for_each(|cut| *self.totals.cuts.entry(cut.clone()).or_default() += 1);
        let counts = &mut self.totals.progress.paths;
        match (path.bugs.is_empty(), ending) {
            (false, _) => counts.failed += 1,
            (true, Ending::Cut) => counts.cut += 1,
            (true, _) => counts.completed += 1,
        }
        self.tests.insert(text.into());
        self.observer.paths_ended(std::slice::from_ref(&path));
        !path.new_blocks.is_empty() || self.bugs.len() > known
    }

    fn spend(&mut self, state: &State, extra_work: u64) {
        let instructions = state.instructions() - self.start.instructions();
        self.totals.progress.instructions += instructions;
        self.work += instructions + WORK_PER_RUN + extra_work;
        if self.last_progress.elapsed() >= PROGRESS_INTERVAL {
            self.observer.progress(&self.totals.progress);
            self.last_progress = Instant::now();
        }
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

    pub fn progress(&self) -> &Progress {
        &self.totals.progress
    }

    /// Says why the exploration has ended. A little time is left for writing the grammar down.
    pub fn stop(&mut self) -> CutReason {
        let progress = self.totals.progress;
        let reason = if self.settings.solver.interrupt.load(Relaxed) {
            CutReason::Interrupted
        } else if self.settings.max_instructions.is_some_and(|most| progress.instructions >= most) {
            CutReason::InstructionLimit
        } else if self.settings.max_paths.is_some_and(|most| self.tests.len() as u64 >= most) {
            CutReason::PathLimit
        } else if self.is_spent() {
            CutReason::TimeLimit
        } else {
            CutReason::NothingNew
        };
        self.last_moment = Some(Instant::now() + LAST_CHECKS);
        reason
    }

    pub fn finish(mut self, reason: CutReason) -> Totals {
        let progress = self.totals.progress;
        self.totals.cuts.entry(Cut { reason: reason.clone(), position: Position::default() }).or_insert(1);
        self.totals.coverage_over_time.push((self.started.elapsed(), progress.covered_instructions));
        Totals {
            stopped_by: Some(reason),
            side_counts: Some(self.confirmer.side_counts()),
            block_counts: self.confirmer.block_counts,
            ..self.totals
        }
    }
}

struct Limits {
    instructions: u64,
    deadline: Option<Instant>,
    /// Whether the run stops once its conditions grow large.
    has_small_terms: bool,
}

/// Gives no end for a path that met a limit, or that the hook stopped.
fn follow<'a>(
    machine: &mut Machine<'a>,
    state: &mut State,
    options: &Options,
    Limits { instructions, deadline, has_small_terms }: Limits,
    hook: Hook<'_, 'a>,
) -> (Option<End>, Verdict) {
    let marker = match options.validity {
        Validity::Calls(block) | Validity::Avoids(block) => block.0 as usize,
        _ => 0,
    };
    let (last, calls, mut result) = (state.instructions() + instructions, machine.block_counts[marker], None);
    let (slice, mut seen) = (if has_small_terms || deadline.is_some() { SYMBOLIC_SLICE } else { SLICE }, 0);
    let end = loop {
        if let Some(end) = machine.run(state, last.min(state.instructions() + slice)) {
            break end;
        }
        match machine.probe.as_mut().and_then(|probe| probe.returned.take()) {
            Some(returned) if Some(returned.function) == options.fuzz_entry => {
                result = returned.number(state)
            }
            Some(returned) if !hook(machine, state, &returned) => return (None, Verdict::Unknown),
            _ => {}
        }
        let decisions = machine.probe.as_ref().map_or(&[][..], |probe| &probe.decisions);
        let newest = decisions[std::mem::replace(&mut seen, decisions.len())..].last();
        if has_small_terms && newest.is_some_and(|decision| crate::splits::is_large(&decision.condition)) {
            return (None, Verdict::Unknown);
        }
        if state.instructions() >= last || deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return (None, Verdict::Unknown);
        }
    };
    let End::Exited(status) = end else { return (Some(end), Verdict::Unknown) };
    let prints = |text: &[u8]| {
        machine.printed().iter().any(|output| output.windows(text.len()).any(|part| part == text))
    };
    let is_valid = match &options.validity {
        Validity::Exits(wanted) => result.map_or(status, |result| result as u8) == *wanted,
        Validity::Prints(text) => prints(text),
        Validity::Lacks(text) => !prints(text),
        Validity::Calls(_) => machine.block_counts[marker] > calls,
        Validity::Avoids(_) => machine.block_counts[marker] == calls,
    };
    (Some(end), if is_valid { Verdict::Valid } else { Verdict::Invalid })
}
