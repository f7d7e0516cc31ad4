//! Now and then all workers stand still, so that the observer sees what is done and what is left at one moment.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use everypath_ir::{BlockId, Program};
use everypath_outcome::Bookmark;

use crate::hard_queries::{HardQuery, Undecided};
use crate::path::Path;
use crate::run::add_up;
use crate::shared::{Job, Shared};
use crate::tally::Tally;

/// Checkpoints get at most one part in this many of the time.
const SHARE: u32 = 50;
/// With fewer waiting paths, a meeting mostly waits for queries and files, and more paths add little to that.
const MANY_WAITING: u64 = 50_000;

/// What is left of a run.
#[derive(Clone, Default)]
pub struct Rest {
    /// The oldest is first.
    pub waiting: Vec<Bookmark>,
    /// Each has been new on some path that has ended.
    pub claimed_blocks: Vec<BlockId>,
}

impl Rest {
    /// The whole run.
    pub fn all() -> Self {
        Self { waiting: vec![Bookmark::default()], claimed_blocks: Vec::new() }
    }
}

/// The waiting work of one worker, or of several.
#[derive(Default)]
pub struct Inventory {
    waiting: Vec<Bookmark>,
    /// Waiting paths have found them, and will find them again when they are rebuilt.
    unclaimed_blocks: Vec<BlockId>,
    has_merged_path: bool,
}

#[derive(Default)]
pub struct Meeting {
    pub called_at: Option<Instant>,
    previous: Option<Pause>,
    /// Goes up when a meeting ends.
    round: u64,
    arrived: Vec<(Tally, Inventory)>,
    was_last: bool,
}

#[derive(Clone, Copy)]
struct Pause {
    ended: Instant,
    length: Duration,
    waiting: u64,
}

impl Pause {
    /// How long the next one would be. Going by this one alone, a growing run would exceed its share.
    fn length_with(self, waiting: u64) -> Duration {
        self.length.mul_f64((waiting as f64 / self.waiting.max(MANY_WAITING) as f64).max(1.0))
    }
}

impl Inventory {
    pub fn add_path(&mut self, path: &Path, program: &Program) {
        self.unclaimed_blocks.extend(&path.notes.new_blocks);
        self.add(path.bookmark(program), &path.notes.undecided);
    }

    pub fn add_query(&mut self, query: &HardQuery) {
        self.add(query.question.bookmark(), &query.undecided);
    }

    fn add(&mut self, bookmark: Option<Bookmark>, undecided: &Undecided) {
        self.has_merged_path |= bookmark.is_none();
        let confirmed = undecided.clone().bounds().0;
        self.waiting.extend(
            bookmark.map(|bookmark| Bookmark { constraints: bookmark.constraints + confirmed, ..bookmark }),
        );
    }
}

impl Shared<'_> {
    pub fn call_meeting_if_due(&self, started: Instant) {
        let Some(interval) = self.settings.checkpoint_interval.filter(|_| !self.has_merged.load(Relaxed))
        else {
            return;
        };
        let (mut pool, now) = (self.lock(), Instant::now());
        let due = pool.meeting.previous.map_or(started + interval, |pause| {
            pause.ended + interval.max(pause.length_with(self.progress().waiting) * SHARE)
        });
        if pool.meeting.called_at.is_none() && now >= due {
            pool.meeting.called_at = Some(now);
            self.is_meeting_called.store(true, Relaxed);
            self.pool_changed.notify_all();
        }
    }

    /// Waits for all other workers. The last to come tells the observer. Says whether no other meeting will follow.
    pub fn attend_meeting(&self, tally: Tally, inventory: Inventory) -> bool {
        let mut pool = self.lock();
        // A worker that started after the last meeting has nothing, and nobody would come to meet it.
        if pool.meeting.was_last {
            return true;
        }
        let round = pool.meeting.round;
        pool.meeting.arrived.push((tally, inventory));
        while pool.meeting.round == round && pool.meeting.arrived.len() < pool.workers && !pool.is_over {
            pool = self.wait_for_change(pool);
        }
        if pool.meeting.round != round || pool.is_over {
            return pool.meeting.was_last || pool.is_over;
        }
        let (tallies, mut inventories): (Vec<_>, Vec<_>) =
            std::mem::take(&mut pool.meeting.arrived).into_iter().unzip();
        let mut unassigned = Inventory::default();
        for job in &pool.jobs {
            match job {
                Job::Paths(paths) => paths.iter().for_each(|path| unassigned.add_path(path, self.program)),
                Job::Query(query) => unassigned.add_query(query),
            }
        }
        inventories.insert(0, unassigned);
        // A run that stops during this meeting has another.
        let is_last = self.is_stopping();
        let was_given = self.give_checkpoint(tallies, inventories, is_last);
        self.has_left_its_rest.store(is_last && was_given, Relaxed);
        let (now, meeting) = (Instant::now(), &mut pool.meeting);
        let cost = meeting.called_at.take().map_or(Duration::ZERO, |called| now - called);
        if !is_last {
            self.observer.stood_still(cost);
        }
        meeting.previous = Some(Pause { ended: now, length: cost, waiting: self.progress().waiting });
        (meeting.round, meeting.was_last) = (round + 1, is_last);
        self.is_meeting_called.store(false, Relaxed);
        self.pool_changed.notify_all();
        is_last
    }

    fn give_checkpoint(&self, tallies: Vec<Tally>, inventories: Vec<Inventory>, is_last: bool) -> bool {
        if self.has_merged.load(Relaxed) || inventories.iter().any(|inventory| inventory.has_merged_path) {
            return false;
        }
        let (mut waiting, mut is_claimed) =
            (Vec::new(), self.coverage.covered_blocks_of_the_user(self.program));
        for mut inventory in inventories {
            waiting.append(&mut inventory.waiting);
            inventory.unclaimed_blocks.iter().for_each(|block| is_claimed[block.0 as usize] = false);
        }
        let claimed_blocks =
            (0..).map(BlockId).zip(is_claimed).filter_map(|(block, is)| is.then_some(block)).collect();
        self.observer.checkpoint(add_up(self, tallies), Rest { waiting, claimed_blocks }, is_last);
        true
    }
}
