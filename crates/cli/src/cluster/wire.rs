//! What passes between the coordinator and a worker's engine. Both are the same build, so it has no version.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use everypath_artifacts::{RunDescription, file_names};
use everypath_explore::{Cost, Merging, Progress, Scheduling, Search, Settings, Totals};
use everypath_ir::{BlockId, Position, Program};
use everypath_outcome::{Bug, Choice, Cut, Ending, Event, Input, PathResult, Record, Setup, Side, Turn};
use everypath_solver::{Backend, Options, Solver, Statistics};
use everypath_term::Model;
use serde::{Deserialize, Serialize};

use crate::run::Run;

/// What all units of a run have in common.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub user_bitcode: Vec<u8>,
    pub runtime_bitcode: Option<Vec<u8>>,
    pub classes: Vec<Vec<u8>>,
    pub entry: String,
    /// Results name the parts of the program by number, so a worker must lower it in the same way.
    pub shape: u64,
    pub setup: Setup,
    search: Search,
    scheduling: Scheduling,
    max_depth: Option<u32>,
    max_memory: Option<u64>,
    backend: Backend,
    query_time: Duration,
    cross_check: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub bookmarks: Vec<u8>,
    pub claimed_blocks: Vec<BlockId>,
    pub seed: u64,
    /// The unit takes longer if it needs that to get anywhere.
    pub time_box: Duration,
    /// Of the whole run.
    pub time_left: Option<Duration>,
    pub max_paths: Option<u64>,
    pub max_instructions: Option<u64>,
}

/// The unit's ended paths follow it.
#[derive(Serialize, Deserialize)]
pub struct Report {
    #[serde(with = "SentTotals")]
    pub totals: Totals,
    pub bookmarks: Vec<u8>,
    /// The memory ran out before the unit got anywhere.
    pub is_stuck: bool,
    /// From the start of the engine until it had the program.
    pub loading_time: Duration,
    /// From the start of the engine to its end.
    pub time: Duration,
}

/// Without what only proofs have, and what the coordinator keeps itself.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Totals")]
struct SentTotals {
    progress: Progress,
    cuts: BTreeMap<Cut, u64>,
    #[serde(skip)]
    stopped_by: Option<everypath_outcome::CutReason>,
    block_counts: Vec<u64>,
    side_counts: Option<BTreeMap<Side, u64>>,
    #[serde(skip)]
    coverage_over_time: Vec<(Duration, u64)>,
    has_merged: bool,
    solver: Statistics,
    costs: BTreeMap<Position, Cost>,
    rebuilt_paths: u64,
    messages: BTreeMap<String, u64>,
    assumptions: BTreeSet<String>,
    #[serde(skip)]
    milestones: Vec<everypath_machine::Milestone>,
    last_exclusion: Option<Position>,
    subsumed: u64,
    most_constraints: u32,
    has_told_symbolic: bool,
}

/// The fields of a `PathResult`. Its inputs are left out if they are those of the path before.
type SentPath<'a, Inputs, Lists> = (&'a [u8], Ending, u64, u64, u32, Option<Inputs>, Lists);
type Lists = (Vec<Choice>, Vec<Bug>, Option<Cut>, Vec<BlockId>, Vec<Side>, Vec<Turn>, Vec<Event>);

#[derive(Default)]
pub struct PathWriter {
    pub bytes: Vec<u8>,
    inputs: Arc<Vec<Input>>,
}

pub struct PathReader<'a> {
    bytes: &'a [u8],
    inputs: Arc<Vec<Input>>,
}

impl Job {
    pub fn of(run: &Run, max_memory: Option<u64>) -> Result<Self> {
        let file = |name| run.folder.path().join(name);
        let read =
            |name| fs::read(file(name)).with_context(|| format!("cannot read {}", file(name).display()));
        let (settings, stored) = (&run.settings, crate::front_end::read_stored(run.folder.path())?);
        Ok(Self {
            user_bitcode: stored.user,
            runtime_bitcode: stored.runtime,
            classes: stored.classes,
            entry: RunDescription::parse(&read(file_names::DESCRIPTION)?)?.entry,
            shape: shape(&run.program),
            setup: run.setup.clone(),
            search: settings.search,
            scheduling: settings.scheduling,
            max_depth: settings.max_depth,
            max_memory,
            backend: settings.solver.backend,
            query_time: settings.solver.query_time,
            cross_check: settings.solver.cross_check,
        })
    }

    pub fn settings(&self, unit: &Unit, memory_of_worker: Option<u64>) -> Settings {
        Settings {
            search: self.search,
            jobs: 1,
            seed: unit.seed,
            deadline: None,
            max_memory: self.max_memory.into_iter().chain(memory_of_worker).min(),
            max_depth: self.max_depth,
            scheduling: self.scheduling,
            max_paths: unit.max_paths,
            max_instructions: unit.max_instructions,
            merging: Merging::Never,
            proving: None,
            cancelled_by: Vec::new(),
            profile: false,
            seeds: Vec::new(),
            // Only the last one is wanted.
            checkpoint_interval: Some(Duration::from_secs(u32::MAX.into())),
            report_waiting: false,
            solver: Options {
                backend: self.backend,
                query_time: self.query_time,
                interrupt: Arc::default(),
                cross_check: self.cross_check,
            },
        }
    }
}

impl Report {
    pub fn encode(&self, paths: &PathWriter) -> Vec<u8> {
        let mut bytes = encode(self);
        bytes.extend(&paths.bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// With the checksum, a report is known to be whole before any of it counts.
    pub fn decode(bytes: &[u8]) -> Result<(Self, PathReader<'_>)> {
        let is_whole = |(bytes, sum): &(&[u8], &[u8; 4])| crc32fast::hash(bytes).to_le_bytes() == **sum;
        let (bytes, _) = bytes.split_last_chunk().filter(is_whole).context("its checksum is wrong")?;
        let (mut report, bytes): (Self, _) = postcard::take_from_bytes(bytes)?;
        let named = Solver::new(Options::default()).statistics().layers;
        report.totals.solver.layers.iter_mut().zip(named).for_each(|(layer, named)| layer.name = named.name);
        Ok((report, PathReader { bytes, inputs: Arc::default() }))
    }
}

impl PathWriter {
    pub fn add(&mut self, path: &PathResult) {
        let PathResult { record, inputs, bugs, cut, constraints, new_blocks, new_sides, turns, events } =
            path;
        let Record { model, ending, instructions, faults, schedule } = record;
        let changed = (!Arc::ptr_eq(inputs, &self.inputs)).then_some(&inputs[..]);
        let lists = (schedule, bugs, cut, new_blocks, new_sides, turns, events);
        let sent: SentPath<_, _> =
            (model.bytes(), *ending, *instructions, *faults, *constraints, changed, lists);
        postcard::to_io(&sent, &mut self.bytes).expect("a path is plain data");
        self.inputs = Arc::clone(inputs);
    }
}

impl Iterator for PathReader<'_> {
    type Item = PathResult;

    fn next(&mut self) -> Option<PathResult> {
        if self.bytes.is_empty() {
            return None;
        }
        let (sent, rest): (SentPath<Vec<Input>, Lists>, _) =
            postcard::take_from_bytes(self.bytes).expect("the report's checksum was right");
        let (model, ending, instructions, faults, constraints, changed, lists) = sent;
        let (schedule, bugs, cut, new_blocks, new_sides, turns, events) = lists;
        self.bytes = rest;
        if let Some(inputs) = changed {
            self.inputs = Arc::new(inputs);
        }
        let record =
            Record { model: Model::from_bytes(model.into()), ending, instructions, faults, schedule };
        let inputs = Arc::clone(&self.inputs);
        Some(PathResult { record, inputs, bugs, cut, constraints, new_blocks, new_sides, turns, events })
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("it is plain data")
}

pub fn shape(program: &Program) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&program.files, program.globals.len(), program.types.len()).hash(&mut hasher);
    for function in &program.functions {
        function.body.as_ref().map(|body| &body.positions).hash(&mut hasher);
    }
    program.blocks.iter().for_each(|block| (block.function, block.instructions.len()).hash(&mut hasher));
    hasher.finish()
}

/// The version, and a checksum of the running binary.
pub fn build() -> Result<String> {
    let cannot_read = "cannot read everypath's own file";
    // The first name holds even after the file has been replaced.
    let file = File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?));
    let mut file = BufReader::with_capacity(1 << 16, file.context(cannot_read)?);
    let mut checksum = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf().context(cannot_read)? {
        checksum.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
    Ok(format!("{} (build {:08x})", env!("CARGO_PKG_VERSION"), checksum.finalize()))
}
