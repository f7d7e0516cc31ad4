//! One thread's share of a run: its own machine, solver and waiting paths.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use everypath_ir::Position;
use everypath_machine::{End, Machine, NotResumed, Question, Reply, State};
use everypath_outcome::{Cut, CutReason, Ending, Gap, PathResult};
use everypath_solver::{Patience, Solver};

use crate::frontier::{Frontier, LeafId};
use crate::hard_queries::{HardQueries, HardQuery, HeldPaths};
use crate::path::{Form, Notes, Path, SLICE};
use crate::search::{Searcher, WORK_PER_FORK};
use crate::settings::{Merging, Search};
use crate::shared::{Job, Next, Shared};
use crate::shrinking::Shrinking;
use crate::tally::Tally;

/// Each holds a whole path, which cannot shrink.
const MAX_HARD_QUERIES: usize = 50_000;

pub struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub machine: Machine<'a>,
    /// It rebuilds paths, once one needs that.
    resumer: Option<Machine<'a>>,
    pub frontier: Frontier<Path>,
    /// Paths that were running when the run began to stop.
    pub interrupted: Vec<Path>,
    pub has_had_last_meeting: bool,
    searcher: Searcher,
    pub hard_queries: HardQueries,
    pub held: HeldPaths,
    shrinking: Shrinking,
    pub tally: Tally,
    /// What this worker has added to the shared count of waiting paths.
    pub announced_waiting: i64,
}

pub fn work<'a>(shared: &'a Shared<'a>, number: u64) -> Tally {
    let settings = shared.settings;
    let mut worker = Worker {
        shared,
        machine: Machine::exploring(shared.image, Solver::new(settings.solver.clone())),
        resumer: None,
        frontier: Frontier::new(),
        interrupted: Vec::new(),
        has_had_last_meeting: false,
        searcher: Searcher::new(settings.search, settings.seed.wrapping_add(number)),
        hard_queries: HardQueries::default(),
        held: HeldPaths::default(),
        shrinking: Shrinking::new(),
        tally: Tally::default(),
        announced_waiting: 0,
    };
    // A proof also follows sides that no input may take.
    if settings.proving.is_none() {
        worker.machine.count_sides();
    }
    (worker.machine.explores_threads, worker.machine.scheduling) = (true, settings.scheduling);
    worker.machine.opens_regions = settings.merging != Merging::Never;
    settings.proving.iter().for_each(|proving| worker.machine.start_proving(proving.clone()));
    while !shared.is_stopping() {
        match shared.take() {
            Next::Job(job) => worker.accept(job),
            Next::Meeting => worker.has_had_last_meeting = worker.attend_meeting(),
            Next::End => break,
        }
        while !shared.is_stopping() && worker.take_turn() {
            if shared.is_meeting_called.load(Relaxed) {
                worker.has_had_last_meeting = worker.attend_meeting();
            }
        }
        worker.tally.publish(shared);
    }
    worker.wind_down();
    worker.tally_so_far()
}

impl Worker<'_> {
    pub fn accept(&mut self, job: Job) {
        match job {
            Job::Paths(paths) => paths.into_iter().for_each(|path| self.adopt(path.detached())),
            Job::Query(query) => self.hard_queries.add(query),
        }
    }

    /// Says whether there was anything to do.
    fn take_turn(&mut self) -> bool {
        let work = if self.frontier.waiting() == 0 { u64::MAX } else { self.searcher.work() };
        if let Some(query) = self.hard_queries.take_due(work) {
            self.retry(query);
        } else if let Some(leaf) = self.searcher.pick(&self.frontier, self.shared) {
            self.advance(leaf);
        } else {
            return false;
        }
        true
    }

    fn adopt(&mut self, path: Path) {
        self.shrinking.shrunk += usize::from(path.state().is_none());
        let leaf = self.frontier.add_leaf(self.frontier.newest());
        self.frontier.put(leaf, path);
    }

    /// Runs a path until it ends or the search prefers another.
    fn advance(&mut self, leaf: LeafId) {
        let (shared, path) = (self.shared, self.take(leaf));
        let Some((mut state, mut notes)) = self.make_whole(leaf, path) else { return };
        let end = loop {
            if state.is_in_region() {
                for merged in self.explore_region(leaf, *state, &mut notes) {
                    let beside = self.frontier.add_leaf(Some(leaf));
                    self.frontier.put(beside, Path::new(Box::new(merged), notes.hand_over()));
                }
                return self.frontier.remove_leaf(leaf);
            }
            if shared.settings.max_depth.is_some_and(|most| state.constraints() > most) {
                break End::Cut(Cut {
                    reason: CutReason::DepthLimit,
                    position: state.position(shared.program),
                });
            }
            self.machine.patience = self.patience();
            let (before, extra_work) = (state.instructions(), self.machine.extra_work());
            let end = self.machine.run(&mut state, before + SLICE);
            let executed = state.instructions() - before;
            let work = executed + WORK_PER_FORK + self.machine.extra_work() - extra_work;
            self.tally.spend(shared, executed, work);
            self.searcher.spend(work);
            self.take_events(leaf, &state, &mut notes);
            self.share();
            self.shrinking.relieve(&mut self.frontier, shared);
            match end {
                Some(end) => break end,
                None if self.searcher.keeps_running(&state)
                    && !shared.is_stopping()
                    && !shared.is_meeting_called.load(Relaxed) => {}
                None => return self.frontier.put(leaf, Path::new(state, notes)),
            }
        };
        self.frontier.remove_leaf(leaf);
        self.finish(&state, notes, end);
    }

    /// There is none if the path waits again, has become a query, or is lost.
    fn make_whole(&mut self, leaf: LeafId, path: Path) -> Option<(Box<State>, Notes)> {
        let (shared, is_stored) = (self.shared, matches!(path.form, Form::Stored(_)));
        if let Form::Whole(state) = path.form {
            return Some((state, path.notes));
        }
        let bookmark = path.bookmark(shared.program).expect("only a whole path may have merged");
        let resumer = self.resumer.get_or_insert_with(|| {
            let mut resumer = Machine::resuming(shared.image, shared.settings.scheduling);
            resumer.count_sides();
            resumer
        });
        self.tally.rebuilt_paths += u64::from(!is_stored);
        let (resumed, mut notes) = (resumer.resume(&bookmark, || shared.is_stopping()), path.notes);
        let question = bookmark.within.and_then(|within| within.question);
        match (resumed, question) {
            (Ok(state), None) => {
                let entered = resumer.events.first_entered.drain(..);
                notes
                    .new_blocks
                    .extend(entered.filter(|&block| shared.coverage.cover(shared.program, block)));
                notes.new_sides.extend(resumer.events.first_taken.drain(..).map(|first| first.side));
                return Some((Box::new(state), notes));
            }
            (Ok(state), Some(condition)) => {
                let (position, question) =
                    (state.position(shared.program), Question::resumed(state, condition));
                let (patience, undecided) = (Patience::Short, notes.undecided);
                self.hard_queries.add(Box::new(HardQuery {
                    question,
                    position,
                    patience,
                    undecided,
                    fork: None,
                }));
            }
            (Err(NotResumed::GaveUp), _) => self.interrupted.push(Path { form: path.form, notes }),
            (Err(NotResumed::Astray), _) => {
                assert!(is_stored, "a rebuilt path has left its course");
                let reason =
                    CutReason::Unproved(Gap::Unconfirmed, "a stored path does not fit the program".into());
                self.tally.cut(shared, reason, Position::default(), 1);
            }
        }
        // What it has reached would otherwise go to a path that has not.
        if self.resumer.as_ref().is_some_and(|resumer| !resumer.events.first_entered.is_empty()) {
            self.resumer = None;
        }
        self.frontier.remove_leaf(leaf);
        None
    }

    /// The plain orders stay as they are named, and a depth limit needs each branch decided when it is met.
    fn patience(&self) -> Patience {
        let settings = self.shared.settings;
        let keeps_order = matches!(settings.search, Search::DepthFirst | Search::BreadthFirst)
            || settings.max_depth.is_some();
        let is_full =
            self.hard_queries.count() >= MAX_HARD_QUERIES || self.shared.memory_pressure.load(Relaxed) > 0;
        if keeps_order || is_full { Patience::Full } else { Patience::Brief }
    }

    fn retry(&mut self, mut query: Box<HardQuery>) {
        let before = self.machine.extra_work();
        let reply = self.machine.retry(&query.question, query.patience);
        let work = self.machine.extra_work() - before + WORK_PER_FORK;
        self.hard_queries.charge(query.position, work);
        self.tally.spend(self.shared, 0, work);
        self.searcher.spend(work);
        self.searcher.renew_turn();
        if let (Some(fork), false) =
            (&query.fork, matches!(reply, Reply::StillHard | Reply::Cut(CutReason::Interrupted)))
        {
            fork.decide(matches!(reply, Reply::Path(_)));
        }
        match reply {
            Reply::Path(state) => self.adopt(Path::new(state, Notes::after(query.undecided))),
            Reply::Impossible => {}
            Reply::Cut(CutReason::Interrupted) => self.hard_queries.add(query),
            Reply::Cut(reason) => self.tally.cut(self.shared, reason, query.position, 1),
            Reply::StillHard => {
                query.patience = query.patience.next();
                self.hard_queries.add(query);
            }
        }
        self.share();
    }

    fn take(&mut self, leaf: LeafId) -> Path {
        let path = self.frontier.take(leaf);
        self.shrinking.shrunk -= usize::from(path.state().is_none());
        path
    }

    pub fn take_events(&mut self, leaf: LeafId, state: &State, notes: &mut Notes) {
        let (shared, events, known) = (self.shared, &mut self.machine.events, notes.new_blocks.len());
        notes.new_blocks.extend(
            events.first_entered.drain(..).filter(|&block| shared.coverage.cover(shared.program, block)),
        );
        if notes.new_blocks.len() > known {
            self.searcher.renew_turn();
        }
        for (index, sibling) in events.siblings.drain(..).enumerate() {
            let beside = self.frontier.add_leaf(Some(leaf));
            let mut notes = Notes::after(notes.undecided.clone());
            if !events.first_taken.is_empty() {
                let own = events.first_taken.extract_if(.., |first| first.sibling == Some(index));
                notes.new_sides.extend(own.map(|first| first.side));
            }
            self.frontier.put(beside, Path::new(Box::new(sibling), notes));
            self.searcher.notice(&self.frontier);
        }
        if !events.first_taken.is_empty() {
            notes.new_sides.extend(events.first_taken.drain(..).map(|first| first.side));
        }
        for question in events.put_aside.drain(..) {
            let (position, undecided) = (question.position(shared.program), notes.undecided.clone());
            let fork = question.would_count().then(Arc::default);
            fork.iter().for_each(|fork| notes.undecided.add(Arc::clone(fork)));
            self.hard_queries.add(Box::new(HardQuery {
                question,
                position,
                patience: Patience::Short,
                undecided,
                fork,
            }));
        }
        events.messages.drain(..).for_each(|message| self.tally.note(message));
        self.tally.assumptions.extend(events.assumptions.drain(..));
        self.tally.milestones.append(&mut events.milestones);
        events.cuts.drain(..).for_each(|cut| self.tally.cut(shared, cut.reason, cut.position, 1));
        for failed in mem::take(&mut events.failed) {
            // It has no bookmark, so a run that can go on would lose it for good.
            if self.is_within_path_limit() || shared.settings.checkpoint_interval.is_some() {
                self.report(failed, notes);
            } else {
                self.tally.cut(shared, CutReason::PathLimit, state.position(shared.program), 1);
            }
        }
    }

    /// Hands an idle worker the oldest path, which is likely to hold the most work, or else a hard query.
    fn share(&mut self) {
        if self.shared.is_work_wanted() && !self.shared.is_stopping() {
            if let Some(oldest) = self.frontier.oldest() {
                let path = self.take(oldest);
                self.frontier.remove_leaf(oldest);
                self.shared.give(Job::Paths(vec![path]));
            } else if let Some(query) = self.hard_queries.take_due(u64::MAX) {
                self.shared.give(Job::Query(query));
            }
        }
        let waiting = (self.frontier.waiting() + self.hard_queries.count()) as i64;
        // The count is for people and for starting workers, so small changes to a large one can wait.
        if (waiting - self.announced_waiting).abs() > waiting.min(self.announced_waiting).min(64) {
            let change = waiting - mem::replace(&mut self.announced_waiting, waiting);
            self.shared.counters.waiting.fetch_add(change, Relaxed);
        }
    }

    pub fn finish(&mut self, state: &State, mut notes: Notes, end: End) {
        self.tally.most_constraints = self.tally.most_constraints.max(state.most_constraints());
        let position = || state.position(self.shared.program);
        let (ending, cut) = match end {
            End::Cut(cut) if cut.reason == CutReason::Interrupted && self.shared.is_stopping() => {
                return self.interrupted.push(Path::new(Box::new(state.clone()), notes));
            }
            End::Cut(cut) => (Ending::Cut, Some(Cut { reason: self.true_reason(cut.reason), ..cut })),

            // A bug that was met stays a bug, whatever the program assumes afterwards.
            End::Excluded if state.has_bugs() => (Ending::Stopped, None),
            End::Excluded => {
                self.shared.counters.excluded.fetch_add(1, Relaxed);
                self.tally.last_exclusion = Some(position());
                return;
            }
            End::Impossible => return,
            End::Subsumed => return self.tally.subsumed += 1,
            _ if !self.is_within_path_limit() => {
                return self.interrupted.push(Path::new(Box::new(state.clone()), notes));
            }
            End::Exited(status) => (Ending::Exited(status), None),
            End::Stopped => (Ending::Stopped, None),
        };
        let (new_blocks, new_sides) = (mem::take(&mut notes.new_blocks), mem::take(&mut notes.new_sides));
        self.report(PathResult { new_blocks, new_sides, ..state.result(ending, cut) }, &notes);
    }

    /// The solver knows only that it was interrupted, and not by which budget.
    pub fn true_reason(&self, reason: CutReason) -> CutReason {
        if reason == CutReason::Interrupted { self.shared.stop_reason().0.clone() } else { reason }
    }

    fn is_within_path_limit(&self) -> bool {
        let Some(most) = self.shared.settings.max_paths else { return true };
        let ended = self.shared.counters.ended.fetch_add(1, Relaxed) + 1;
        if ended >= most {
            self.shared.stop(CutReason::PathLimit);
        }
        ended <= most
    }

    pub fn report(&mut self, path: PathResult, notes: &Notes) {
        self.held
            .offer(path, notes.undecided.clone())
            .into_iter()
            .for_each(|path| self.tally.report(self.shared, path));
    }
}
