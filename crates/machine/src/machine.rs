//! The machine runs a path until something happens, and leaves what happened for its caller.

use std::sync::Arc;

use everypath_ir::{BlockId, Operand, Slot};
use everypath_outcome::{
    BranchOutcome, Bug, BugKind, Choice, Condition, Cut, CutReason, Ending, PathResult, Record,
};
use everypath_solver::{Patience, Solver};
use everypath_term::Term;

use crate::access::TableReads;
use crate::builtins::Transcript;
use crate::costs::Costs;
use crate::image::Image;
use crate::probe::Probe;
use crate::proof::{Induction, Milestone, Prover, Proving};
use crate::question::Question;
use crate::sides::{FirstTaken, SideCounts};
use crate::state::State;
use crate::threads::Scheduling;
use crate::value::Value;

/// One worker's machine. It runs any number of paths, one at a time.
pub struct Machine<'a> {
    pub(crate) image: &'a Image<'a>,
    pub(crate) mode: Mode,
    pub(crate) table_reads: TableReads,
    /// Work on long runs of bytes, which count as one instruction each.
    pub(crate) bulk_work: u64,
    pub events: Events,
    /// A query that needs more is put aside, as an event.
    pub patience: Patience,
    /// How often each block was entered.
    pub block_counts: Vec<u64>,
    pub(crate) side_counts: SideCounts,
    pub(crate) costs: Costs,
    /// Whether `klee_open_merge` has an effect.
    pub opens_regions: bool,
    /// Without this, a path that creates a thread is cut, unless it is rebuilt.
    pub explores_threads: bool,
    pub scheduling: Scheduling,
    /// Whether the runtime has asked if a value is symbolic, of one that was.
    pub has_told_symbolic: bool,
    pub(crate) has_used_layout: bool,
    pub probe: Option<Box<Probe>>,
    pub(crate) prover: Option<Box<Prover>>,
    /// Whether each call, return and comparison must take the general way.
    pub(crate) watches_calls: bool,
    /// A bug, by its kind and line, at which the path stops even if it could survive it.
    pub(crate) stops_at: Option<(BugKind, u32)>,
    /// Whether it runs a copy of a path for its output. A panic or an exception then goes on to print its message.
    pub(crate) is_aside: bool,
    /// The running instruction has asked `run` to return.
    pub(crate) pauses: bool,
    /// Once a path has run this many instructions, `run` returns before any that may decide something.
    pub(crate) pauses_at: u64,
}

pub(crate) enum Mode {
    Exploring(Box<Solver>),
    /// The path's model decides everything.
    Following(Box<Recording>),
    /// Likewise, and nothing is kept.
    Resuming,
}

/// What happened beside the running path. The caller takes these after each `run`.
#[derive(Default)]
pub struct Events {
    /// Paths that branched off, each with a model.
    pub siblings: Vec<State>,
    /// Paths that branched off and stopped at a bug at once.
    pub failed: Vec<PathResult>,
    /// The path went on without the inputs that these ask about.
    pub put_aside: Vec<Question>,
    /// Inputs that were given up while the path went on.
    pub cuts: Vec<Cut>,
    /// Blocks that this machine had not entered before.
    pub first_entered: Vec<BlockId>,
    /// Likewise for the sides of branches, once `count_sides` was called.
    pub first_taken: Vec<FirstTaken>,
    pub messages: Vec<String>,
    pub assumptions: Vec<String>,
    pub milestones: Vec<Milestone>,
    /// The paths of this induction are void, since the running one has begun it anew.
    pub restarted: Option<Arc<Induction>>,
}

/// The details that are kept only while a path is rebuilt.
#[derive(Default)]
pub struct Recording {
    pub conditions: Vec<Condition>,
    pub branches: Option<Vec<BranchOutcome>>,
    pub status: Option<Term>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub(crate) transcript: Option<Box<Transcript>>,
    /// The number of faults that the path met the first time, and how it ended then.
    pub(crate) original: Option<(u64, Ending)>,
    pub(crate) schedule: Vec<Choice>,
}

#[derive(Clone, Debug)]
pub enum End {
    Exited(u8),
    Stopped,
    Cut(Cut),
    Excluded,
    /// It had gone on without asking whether any input leads here, and none does.
    Impossible,
    /// The rest of a proof covers whatever would follow.
    Subsumed,
}

pub(crate) type Step<T = ()> = Result<T, End>;

/// A machine at work on a path.
pub(crate) struct Runner<'r, 'a> {
    pub image: &'a Image<'a>,
    pub machine: &'r mut Machine<'a>,
    pub state: &'r mut State,
    /// The path's faults before this instruction, where a sibling starts it again.
    pub faults_before: u64,
    /// This instruction has used an unset value. What follows from that is no further bug.
    pub tainted: bool,
}

impl<'a> Machine<'a> {
    pub fn exploring(image: &'a Image<'a>, solver: Solver) -> Self {
        Self::new(image, Mode::Exploring(Box::new(solver)))
    }

    /// A machine for rebuilding the path of `record`. It never forks.
    pub fn following(image: &'a Image<'a>, record: &Record, keep_branches: bool) -> Self {
        let mut machine = Self::rebuilding(image);
        machine.follow(record, keep_branches);
        machine
    }

    /// A machine for rebuilding many paths, each after a call of `follow`. Its counts add up over them.
    pub fn rebuilding(image: &'a Image<'a>) -> Self {
        Self::new(image, Mode::Resuming)
    }

    pub fn follow(&mut self, record: &Record, keep_branches: bool) {
        let (branches, original) = (keep_branches.then(Vec::new), Some((record.faults, record.ending)));
        self.mode = Mode::Following(Box::new(Recording {
            branches,
            original,
            schedule: record.schedule.clone(),
            ..Recording::default()
        }));
        (self.events, self.pauses) = (Events::default(), false);
    }

    /// A machine for running one input of a merged path. It never forks.
    pub fn retracing(image: &'a Image<'a>, stops_at: Option<&Bug>) -> Self {
        Self {
            stops_at: stops_at.map(|bug| (bug.kind, bug.position.line)),
            ..Self::new(image, Mode::Resuming)
        }
    }

    pub fn start_proving(&mut self, proving: Arc<Proving>) {
        self.watches_calls = !proving.roles.is_empty();
        self.prover = Some(Box::new(Prover::new(proving)));
    }

    pub(crate) fn new(image: &'a Image<'a>, mode: Mode) -> Self {
        let block_counts = vec![0; image.program.blocks.len()];
        Self {
            image,
            mode,
            table_reads: TableReads::default(),
            events: Events::default(),
            block_counts,
            side_counts: SideCounts::default(),
            costs: Costs::default(),
            bulk_work: 0,
            patience: Patience::Full,
            opens_regions: true,
            explores_threads: false,
            scheduling: Scheduling::default(),
            has_told_symbolic: false,
            has_used_layout: false,
            probe: None,
            prover: None,
            watches_calls: false,
            stops_at: None,
            is_aside: false,
            pauses: false,
            pauses_at: u64::MAX,
        }
    }

    /// Runs until the path ends, forks or has run `until` instructions in all. It also pauses after some
    /// slow instructions, so that it always returns soon.
    pub fn run(&mut self, state: &mut State, until: u64) -> Option<End> {
        const MAX_GENERAL_STEPS: u32 = 4096;
        const MAX_EXTRA_WORK: u64 = 100_000;
        let most_work = self.extra_work() + MAX_EXTRA_WORK;
        let mut runner = Runner { image: self.image, machine: self, state, faults_before: 0, tainted: false };
        for _ in 0..MAX_GENERAL_STEPS {
            let goes_on = if runner.state.threads.is_some() {
                if runner.is_at_bookmark() { Ok(false) } else { runner.step_among_threads(until) }
            } else if runner.state.watches.is_some() {
                runner.step_with_watches(until)
            } else if runner.run_concrete(until) && !runner.is_at_bookmark() {
                (runner.faults_before, runner.tainted) = (runner.state.faults, false);
                runner.step().map(|()| true)
            } else {
                Ok(false)
            };
            match goes_on {
                Ok(true) => {}
                Ok(false) => break,
                Err(end) => return Some(end),
            }
            let (pauses, events) = (std::mem::take(&mut runner.machine.pauses), &runner.machine.events);
            if pauses
                || !events.siblings.is_empty()
                || runner.machine.solver().is_some_and(Solver::is_interrupted)
                || !events.put_aside.is_empty()
                || runner.machine.extra_work() > most_work
            {
                break;
            }
        }
        None
    }

    pub fn solver(&self) -> Option<&Solver> {
        match &self.mode {
            Mode::Exploring(solver) => Some(solver),
            _ => None,
        }
    }

    /// The effort so far that a count of instructions does not show, in units of about one instruction.
    #[inline]
    pub fn extra_work(&self) -> u64 {
        self.bulk_work + self.solver().map_or(0, Solver::work)
    }

    pub fn into_recording(mut self) -> Recording {
        self.take_recording()
    }

    pub fn take_recording(&mut self) -> Recording {
        match std::mem::replace(&mut self.mode, Mode::Resuming) {
            Mode::Following(recording) => *recording,
            _ => Recording::default(),
        }
    }
}

impl Runner<'_, '_> {
    #[inline(always)]
    pub fn get(&self, operand: Operand) -> Value {
        if operand.is_constant() {
            self.image.constants[operand.index()].clone()
        } else {
            self.state.slots[self.state.frame().first_slot as usize + operand.index()].clone()
        }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Value) {
        let index = self.state.frame().first_slot + slot.0;
        self.state.slots[index as usize] = value;
    }

    pub fn pointer_width(&self) -> u32 {
        self.image.layout.pointer_width
    }

    pub fn recording(&mut self) -> Option<&mut Recording> {
        match &mut self.machine.mode {
            Mode::Following(recording) => Some(recording),
            _ => None,
        }
    }

    /// The end of the whole path, here.
    pub fn cut(&self, reason: CutReason) -> End {
        End::Cut(Cut { reason, position: self.state.position(self.image.program) })
    }

    pub fn unsupported(&self, construct: &str) -> End {
        self.cut(CutReason::Unsupported(construct.to_owned()))
    }

    /// Gives up on some inputs. The path goes on with the rest.
    pub fn cut_others(&mut self, reason: CutReason) {
        self.machine.events.cuts.push(Cut { reason, position: self.state.position(self.image.program) });
    }
}
