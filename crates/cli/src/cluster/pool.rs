//! The paths that wait with the coordinator, and how they are dealt into units.

use std::collections::VecDeque;
use std::time::Duration;

use everypath_explore::Search;
use everypath_outcome::Bookmark;

const FIRST_LOAD: usize = 16;
const LARGEST_LOAD: usize = 1 << 16;

/// As in a local run, hard queries get a quarter of the work while there is other work.
const PATH_WORK_PER_QUESTION_WORK: u32 = 3;

/// Past this many deaths on the way to a path, all that follows from it is given up.
const MOST_DEATHS: u32 = 64;

pub struct Pool {
    search: Search,
    paths: Lane,
    /// In a unit with paths, a query that needs longer than the unit lasts would start again and again.
    questions: Lane,
    /// Dealt first, and each as it is.
    suspects: Vec<Hand>,
    random: fastrand::Rng,
}

struct Lane {
    /// Roughly, the oldest come first.
    bookmarks: VecDeque<Bookmark>,
    /// The most in one unit. It follows how many a unit gets through.
    load: usize,
    time: Duration,
}

/// The paths of one unit.
pub struct Hand {
    pub bookmarks: Vec<Bookmark>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Paths,
    Questions,
    /// Comes from a unit that died, after this many deaths.
    Suspect(u32),
    /// One path that died alone. It runs only to its next fork, so that the sides can be tried apart.
    Step(u32),
}

impl Pool {
    pub fn new(search: Search, seed: u64, bookmarks: Vec<Bookmark>) -> Self {
        let lane = |load| Lane { bookmarks: VecDeque::new(), load, time: Duration::ZERO };
        let random = fastrand::Rng::with_seed(seed);
        let mut pool =
            Self { search, paths: lane(FIRST_LOAD), questions: lane(1), suspects: Vec::new(), random };
        pool.add(bookmarks);
        pool
    }

    pub fn count(&self) -> usize {
        let suspects: usize = self.suspects.iter().map(|hand| hand.bookmarks.len()).sum();
        self.paths.bookmarks.len() + self.questions.bookmarks.len() + suspects
    }

    pub fn bookmarks(&self) -> impl Iterator<Item = &Bookmark> {
        let suspects = self.suspects.iter().flat_map(|hand| &hand.bookmarks);
        self.paths.bookmarks.iter().chain(&self.questions.bookmarks).chain(suspects)
    }

    /// Takes one thread's share, and leaves the rest for those that finish next.
    pub fn deal(&mut self, threads: usize, time_box: Duration) -> Option<Hand> {
        if let Some(hand) = self.suspects.pop() {
            return Some(hand);
        }
        let is_questions_turn = self.paths.bookmarks.is_empty()
            || (!self.questions.bookmarks.is_empty()
                && self.questions.time * PATH_WORK_PER_QUESTION_WORK < self.paths.time);
        let (lane, role) = if is_questions_turn {
            (&mut self.questions, Role::Questions)
        } else {
            (&mut self.paths, Role::Paths)
        };
        let count = lane.bookmarks.len().div_ceil(threads).min(lane.load);
        if count == 0 {
            return None;
        }
        lane.time += time_box;
        let (length, waiting) = (lane.bookmarks.len(), &mut lane.bookmarks);
        let bookmarks = match self.search {
            Search::DepthFirst => waiting.split_off(waiting.len() - count).into(),
            Search::BreadthFirst => waiting.drain(..count).collect(),
            Search::RandomPath | Search::Coverage | Search::Mixed => {
                let mut picked: Vec<_> = (0..count)
                    .filter_map(|taken| waiting.swap_remove_back(self.random.usize(..length - taken)))
                    .collect();
                // A unit starts with its last path, and keeps fewer waiting if that is a deep one.
                picked.sort_by_key(|bookmark| bookmark.constraints);
                picked
            }
        };
        Some(Hand { bookmarks, role })
    }

    /// Takes back what a unit has left.
    pub fn take_back(&mut self, hand: &Hand, left: Vec<Bookmark>, time_box: Duration, time: Duration) {
        let lane = match hand.role {
            Role::Paths => &mut self.paths,
            Role::Questions => &mut self.questions,
            Role::Suspect(_) => return self.add(left),
            Role::Step(deaths) => return self.suspect(left, deaths),
        };
        lane.time = (lane.time + time).saturating_sub(time_box);
        if left.is_empty() && time < time_box && hand.bookmarks.len() == lane.load {
            lane.load = (lane.load * 2).min(LARGEST_LOAD);
        } else if !left.is_empty() || time > time_box * 2 {
            let least = if hand.role == Role::Paths { FIRST_LOAD } else { 1 };
            lane.load = (lane.load * 3 / 4).max(least);
        }
        self.add(left);
    }

    /// Narrows a unit that has died `cost` times. Returns how many paths are given up.
    pub fn narrow(&mut self, Hand { bookmarks, role }: Hand, cost: u32) -> u64 {
        let deaths = match role {
            Role::Paths | Role::Questions => cost,
            Role::Suspect(deaths) => deaths + cost,
            Role::Step(_) => return bookmarks.len() as u64,
        };
        if bookmarks.len() > 1 {
            self.suspect(bookmarks, deaths);
        } else if deaths > MOST_DEATHS {
            return 1;
        } else {
            self.suspects.push(Hand { bookmarks, role: Role::Step(deaths) });
        }
        0
    }

    fn suspect(&mut self, mut bookmarks: Vec<Bookmark>, deaths: u32) {
        let halves = [bookmarks.split_off(bookmarks.len() / 2), bookmarks];
        let halves = halves.into_iter().filter(|half| !half.is_empty());
        self.suspects.extend(halves.map(|bookmarks| Hand { bookmarks, role: Role::Suspect(deaths) }));
    }

    fn add(&mut self, bookmarks: Vec<Bookmark>) {
        for bookmark in bookmarks {
            let is_question = bookmark.within.as_ref().is_some_and(|within| within.question.is_some());
            let lane = if is_question { &mut self.questions } else { &mut self.paths };
            lane.bookmarks.push_back(bookmark);
        }
    }
}
