//! A run from its start or a checkpoint until it stops, with the checkpoints on the way.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use everypath_artifacts::checkpoint::{Checkpoint, Counts, Names, Share, State};
use everypath_artifacts::wording::{cut_name, printable};
use everypath_artifacts::{CutEntry, Summary, file_names};
use everypath_explore::{Merging, Observer, Progress, Rest, Search, Settings, Totals, explore, explore_rest};
use everypath_outcome::{CutReason, PathResult};

use super::checkpoint_files::CheckpointFiles;
use super::details::Details;
use super::summary::{MISSING_PART, listed};
use super::suppressing::Suppressing;
use super::{Arguments, Finished, Recorder, Run, SummaryFile, stored_totals, summarise};
use crate::{cluster, terminal};

const LONGEST_WIDENING: Duration = Duration::from_secs(2);
const FIRST_WIDENING_INSTRUCTIONS: u64 = 256;

pub struct Stage<'a> {
    run: &'static Run,
    cluster: &'a cluster::Flags,
    audience: &'a Suppressing<'a>,
    recorder: Recorder<'a>,
    /// A run that ends before its first checkpoint needs none.
    names: OnceLock<Names<'a>>,
    earlier: Option<Earlier>,
    files: CheckpointFiles<'a>,
    /// How many paths waited when the stage was stopped.
    left: OnceLock<u64>,
    /// With those of the earlier stages.
    checkpoint_microseconds: AtomicU64,
}

struct Earlier {
    totals: Totals,
    time: Duration,
    share: Option<Share>,
}

impl<'a> Stage<'a> {
    pub fn first(run: &'static Run, flags: &'a Arguments, audience: &'a Suppressing<'a>) -> Result<Self> {
        let (recorder, files) =
            (flags.recorder(run, audience, flags.tests)?, CheckpointFiles::new(&run.folder));
        Ok(Self {
            run,
            cluster: &flags.cluster,
            audience,
            recorder,
            names: OnceLock::new(),
            earlier: None,
            files,
            left: OnceLock::new(),
            checkpoint_microseconds: 0.into(),
        })
    }

    /// The folder must hold no test that came after the checkpoint.
    pub fn after(
        checkpoint: Checkpoint,
        run: &'static Run,
        flags: &'a Arguments,
        audience: &'a Suppressing<'a>,
    ) -> Result<(Self, Rest)> {
        let (Checkpoint { state, waiting }, names) = (checkpoint, Names::new(&run.program));
        let misfits = stored_totals::misfits(&names, &state.counts);
        if !misfits.is_empty() {
            terminal::warning(&format!(
                "this everypath divides the code otherwise than the checkpoint's did, so the coverage so far of {} is lost",
                listed(&misfits)
            ));
        }
        audience.restore(&names, &state.findings);
        let recorder =
            Recorder::resumed(run, audience, flags.tests, Details::new(run, &flags.write), &names, &state)?;
        let claimed = names.blocks.restore(&state.counts.claimed_blocks);
        let rest = Rest { waiting, claimed_blocks: claimed.into_iter().map(|(block, _)| block).collect() };
        let earlier = Some(Earlier {
            totals: stored_totals::restore(&run.program, &names, &state.counts),
            time: Duration::from_micros(state.counts.microseconds),
            share: state.share,
        });
        let files = CheckpointFiles::new(&run.folder);
        Ok((
            Self {
                run,
                cluster: &flags.cluster,
                audience,
                recorder,
                names: names.into(),
                earlier,
                files,
                left: OnceLock::new(),
                checkpoint_microseconds: state.counts.checkpoint_microseconds.into(),
            },
            rest,
        ))
    }

    /// Without a `rest`, it begins at the start.
    pub fn explore(self, rest: Option<Rest>, file: SummaryFile, assumes: Vec<String>) -> Result<Finished> {
        let Run { program, setup, settings, .. } = self.run;
        let totals = self.with_earlier(match rest {
            _ if self.cluster.is_on() => {
                cluster::explore(self.run, self.cluster, rest.unwrap_or_else(Rest::all), &self)?
            }
            Some(rest) => explore_rest(program, setup, settings, &self, rest),
            None => explore(program, setup, settings, &self),
        });
        if self.share().is_some() && self.left.get().is_none() && totals.stopped_by.is_none() {
            self.keep(&totals, Rest::default(), true);
        }
        Ok(self.finish(totals, 0, file, assumes))
    }

    /// Gives the results so far, and leaves the paths waiting.
    pub fn stand_still(self, rest: Rest, file: SummaryFile, assumes: Vec<String>) -> Finished {
        let (totals, waiting) = (self.with_earlier(Totals::default()), rest.waiting.len() as u64);
        self.keep(&totals, rest, true);
        self.finish(totals, waiting, file, assumes)
    }

    /// Explores breadth first until that many paths wait, or none does, or a little time has passed.
    pub fn widen(self, mut rest: Rest, wanted: usize) -> Result<Checkpoint> {
        let (mut totals, deadline) =
            (self.with_earlier(Totals::default()), Instant::now() + LONGEST_WIDENING);
        let mut instructions = FIRST_WIDENING_INSTRUCTIONS;
        while (1..wanted).contains(&rest.waiting.len()) && Instant::now() < deadline {
            let settings = Settings {
                search: Search::BreadthFirst,
                jobs: 1,
                merging: Merging::Never,
                deadline: Some(deadline),
                max_instructions: Some(instructions),
                checkpoint_interval: Some(LONGEST_WIDENING),
                report_waiting: false,
                ..self.run.settings.own_copy()
            };
            let round = Round { recorder: &self.recorder, last: Mutex::default() };
            let whole = explore_rest(&self.run.program, &self.run.setup, &settings, &round, rest);
            let last = round.last.into_inner().unwrap_or_else(PoisonError::into_inner);
            let (added, left) = last.unwrap_or_else(|| (whole, Rest::default()));
            totals.add(added, &self.run.program);
            (rest, instructions) = (left, instructions.saturating_add(instructions / 2));
        }
        self.checkpoint_of(&totals, rest)
    }

    fn share(&self) -> Option<&Share> {
        self.earlier.as_ref()?.share.as_ref()
    }

    fn time(&self) -> Duration {
        self.earlier.as_ref().map_or(Duration::ZERO, |earlier| earlier.time) + self.run.started.elapsed()
    }

    fn with_earlier(&self, own: Totals) -> Totals {
        let Some(earlier) = &self.earlier else { return own };
        let mut totals = earlier.totals.clone();
        totals.add(own, &self.run.program);
        totals.side_counts.take_if(|_| earlier.totals.side_counts.is_none());
        totals
    }

    /// It fails if some result could not be written.
    fn checkpoint_of(&self, totals: &Totals, rest: Rest) -> Result<Checkpoint> {
        let names = self.names.get_or_init(|| Names::new(&self.run.program));
        let (mut findings, log) = self.recorder.save(names)?;
        self.audience.save(names, &mut findings);
        let state = State {
            description_crc32: self.run.description_crc32,
            share: self.share().cloned(),
            log,
            counts: Counts {
                checkpoint_microseconds: self.checkpoint_microseconds.load(Relaxed),
                ..stored_totals::store(names, totals, &rest.claimed_blocks, self.time())
            },
            findings,
        };
        Ok(Checkpoint { state, waiting: rest.waiting })
    }

    fn keep(&self, totals: &Totals, rest: Rest, is_last: bool) {
        if is_last {
            self.left.get_or_init(|| rest.waiting.len() as u64);
        }
        // The summary names the result that was not written, and the checkpoint before that stays.
        let Ok(checkpoint) = self.checkpoint_of(totals, rest) else { return };
        if self.files.write_or_warn(&checkpoint) && !is_last {
            self.files.sync_in_background();
        }
    }

    /// `uncounted` paths wait, and are not among the cuts of `totals`.
    fn finish(self, mut totals: Totals, uncounted: u64, file: SummaryFile, assumes: Vec<String>) -> Finished {
        let (time, share) = (self.time(), self.share().cloned());
        let Self { run, audience, recorder, files, left, checkpoint_microseconds, .. } = self;
        let (block_counts, has_merged) = (std::mem::take(&mut totals.block_counts), totals.has_merged);
        let mut summary = summarise(run, totals, recorder.finish(&block_counts), assumes);
        summary.seconds = summary.seconds.max(time.as_secs_f64());
        summary.checkpoint_seconds =
            Duration::from_micros(checkpoint_microseconds.into_inner()).as_secs_f64();
        summary.covers = crate::rust::covers(&run.program, &block_counts);
        audience.apply(&run.program, &mut summary);
        if uncounted > 0 {
            let reason = cut_name(&CutReason::Interrupted);
            add_cut(&mut summary, reason, "these paths of unfinished parts still wait".into(), uncounted);
            (summary.stopped_by, summary.paths.cut) = (Some(reason.into()), summary.paths.cut + uncounted);
        }
        share.iter().for_each(|share| note_missing_parts(&mut summary, share));
        let is_over = summary.stopped_by.is_none()
            && summary.write_error.is_none()
            && left.get().is_none_or(|&waiting| waiting == 0);
        summary.resumable = !is_over && !has_merged && run.settings.checkpoint_interval.is_some();
        let summary_written =
            file.write(&summary).with_context(|| run.folder.cannot_write(file_names::SUMMARY));
        // `merge` reads the last checkpoint of a part.
        if is_over && share.is_none() && summary_written.is_ok() {
            files.remove();
        }
        Finished { run, summary, block_counts, summary_written }
    }
}

fn note_missing_parts(summary: &mut Summary, share: &Share) {
    summary.part = share.name();
    if !share.is_whole() {
        let missing = share.missing();
        let verb = if missing.len() == 1 { "is" } else { "are" };
        let message = printable(&format!("{} {verb} not in this folder", listed(&missing)));
        add_cut(summary, MISSING_PART, message, missing.len() as u64);
    }
}

fn add_cut(summary: &mut Summary, reason: &str, message: String, count: u64) {
    summary.cuts.push(CutEntry { reason: reason.into(), message, file: String::new(), line: 0, count });
    summary.complete = false;
}

impl Observer for Stage<'_> {
    fn paths_ended(&self, paths: &[PathResult]) {
        self.recorder.paths_ended(paths);
    }

    fn progress(&self, progress: &Progress) {
        let mut whole = *progress;
        if let Some(Earlier { totals: Totals { progress: before, .. }, .. }) = &self.earlier {
            whole.paths.completed += before.paths.completed;
            whole.paths.failed += before.paths.failed;
            whole.paths.cut += before.paths.cut;
            whole.covered_instructions = whole.covered_instructions.max(before.covered_instructions);
        }
        self.recorder.progress(&whole);
    }

    fn checkpoint(&self, totals: Totals, rest: Rest, is_last: bool) {
        self.keep(&self.with_earlier(totals), rest, is_last);
    }

    fn stood_still(&self, time: Duration) {
        self.checkpoint_microseconds.fetch_add(time.as_micros() as u64, Relaxed);
    }
}

/// One round of widening, whose last checkpoint the next goes on from.
struct Round<'a> {
    recorder: &'a Recorder<'a>,
    last: Mutex<Option<(Totals, Rest)>>,
}

impl Observer for Round<'_> {
    fn paths_ended(&self, paths: &[PathResult]) {
        self.recorder.paths_ended(paths);
    }

    fn progress(&self, _: &Progress) {}

    fn checkpoint(&self, totals: Totals, rest: Rest, is_last: bool) {
        *self.last.lock().unwrap_or_else(PoisonError::into_inner) = is_last.then_some((totals, rest));
    }
}
