//! Queries that were put aside while easier work remains.
//!
//! They get a fixed share of the work. Within it each place in the program gets an equal part, so one loop full of
//! hard queries cannot keep another place's only query waiting.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use everypath_ir::Position;
use everypath_machine::Question;
use everypath_outcome::PathResult;
use everypath_solver::Patience;

/// While paths wait, hard queries get one part in this many of the work.
const SHARE: u64 = 4;

/// How many paths may wait to be reported.
const MAX_HELD: usize = 512;

pub struct HardQuery {
    pub question: Question,
    pub position: Position,
    pub patience: Patience,
    /// Those of the path, before this query.
    pub undecided: Undecided,
    /// For a branch, what the side that went on is waiting to learn.
    pub fork: Option<Arc<Fork>>,
}

/// A branch that counts among a path's constraints only if its other side turns out possible.
#[derive(Default)]
pub struct Fork {
    is_decided: AtomicBool,
    is_possible: AtomicBool,
}

#[derive(Clone, Default)]
pub struct Undecided {
    forks: Vec<Arc<Fork>>,
    /// Earlier ones that turned out possible.
    confirmed: u32,
}

#[derive(Default)]
pub struct HardQueries {
    queues: BTreeMap<(Position, Patience), VecDeque<Box<HardQuery>>>,
    spent_at: BTreeMap<Position, u64>,
    spent: u64,
    /// No query is due before this much work is done in all.
    next_due: u64,
    count: usize,
}

/// Ended paths that may yet turn out to be the most constrained. The others are reported at once.
#[derive(Default)]
pub struct HeldPaths {
    paths: Vec<(PathResult, Undecided)>,
    most_known: u32,
}

impl Fork {
    pub fn decide(&self, is_possible: bool) {
        self.is_possible.store(is_possible, Relaxed);
        self.is_decided.store(true, std::sync::atomic::Ordering::Release);
    }
}

impl Undecided {
    pub fn add(&mut self, fork: Arc<Fork>) {
        self.settle();
        self.forks.push(fork);
    }

    /// The least and the most that these branches add to the path's constraints.
    pub fn bounds(&mut self) -> (u32, u32) {
        self.settle();
        (self.confirmed, self.confirmed + self.forks.len() as u32)
    }

    fn settle(&mut self) {
        self.forks.retain(|fork| {
            let is_decided = fork.is_decided.load(std::sync::atomic::Ordering::Acquire);
            self.confirmed += u32::from(is_decided && fork.is_possible.load(Relaxed));
            !is_decided
        });
    }
}

impl HardQueries {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn all(&self) -> impl Iterator<Item = &HardQuery> {
        self.queues.values().flatten().map(|query| &**query)
    }

    pub fn add(&mut self, query: Box<HardQuery>) {
        self.queues.entry((query.position, query.patience)).or_default().push_back(query);
        (self.count, self.next_due) = (self.count + 1, 0);
    }

    /// The next query, if the share allows for it after that much work in all. `u64::MAX` allows any.
    pub fn take_due(&mut self, work: u64) -> Option<Box<HardQuery>> {
        if work < self.next_due {
            return None;
        }
        let spent_at = |position| self.spent_at.get(position).copied().unwrap_or(0);
        let &key =
            self.queues.keys().min_by_key(|(position, patience)| spent_at(position) + patience.work())?;
        self.next_due = (self.spent + key.1.work()).saturating_mul(SHARE);
        if work < self.next_due {
            return None;
        }
        let queue = self.queues.get_mut(&key)?;
        let query = queue.pop_front();
        if queue.is_empty() {
            self.queues.remove(&key);
        }
        (self.count, self.next_due) = (self.count - 1, 0);
        query
    }

    pub fn charge(&mut self, position: Position, work: u64) {
        *self.spent_at.entry(position).or_default() += work;
        self.spent += work;
    }

    /// How many are left at each place. They are not freed, which could take longer than the run may.
    pub fn abandon(&mut self) -> Vec<(Position, u64)> {
        let left = std::mem::ManuallyDrop::new(std::mem::take(self));
        left.queues.iter().map(|(&(position, _), queue)| (position, queue.len() as u64)).collect()
    }
}

impl HeldPaths {
    /// Gives back the paths that are ready to be reported.
    pub fn offer(&mut self, mut path: PathResult, mut undecided: Undecided) -> Vec<PathResult> {
        let (least, most) = undecided.bounds();
        // A bug is not kept waiting.
        if least == most || path.constraints + most <= self.most_known || !path.bugs.is_empty() {
            path.constraints += least;
            self.most_known = self.most_known.max(path.constraints);
            return vec![path];
        }
        self.paths.push((path, undecided));
        if self.paths.len() < MAX_HELD {
            return Vec::new();
        }
        let mut ranked: Vec<_> =
            self.paths.drain(..).map(|mut held| (held.0.constraints + held.1.bounds().1, held)).collect();
        ranked.sort_by_key(|(most, _)| Reverse(*most));
        let released = ranked.split_off(MAX_HELD / 2);
        self.paths = ranked.into_iter().map(|(_, held)| held).collect();
        let ready: Vec<_> = released.into_iter().map(|(_, held)| counted(held)).collect();
        self.most_known = ready.iter().fold(self.most_known, |most, path| most.max(path.constraints));
        ready
    }

    pub fn release(&mut self) -> Vec<PathResult> {
        self.paths.drain(..).map(counted).collect()
    }
}

fn counted((mut path, mut undecided): (PathResult, Undecided)) -> PathResult {
    path.constraints += undecided.bounds().0;
    path
}
