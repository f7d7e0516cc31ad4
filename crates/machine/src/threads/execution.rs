//! The steps that the threads have taken, and which of them do not commute.

use everypath_ir::Position;
use everypath_outcome::{Action, Choice, Turn};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::clock::{Clock, StepIndex};
use super::queue::Queue;

#[derive(Clone, Default)]
pub struct Execution {
    /// The last may be under way.
    pub steps: Vec<Step>,
    pub places: FxHashMap<Place, History>,
}

#[derive(Clone)]
pub struct Step {
    pub choice: Choice,
    pub mark: Mark,
    pub action: Action,
    pub succeeds: bool,
    pub position: Position,
    pub subject: Option<String>,
    pub racing_access: Option<&'static str>,
    /// The step before it in its thread, or the one that created the thread.
    pub previous: Option<StepIndex>,
    /// The latest steps that it conflicts with.
    pub conflicts: SmallVec<[StepIndex; 2]>,
    /// With itself, all steps that must stay before it. It is set when the step ends.
    pub past: Clock,
    pub touches: SmallVec<[Touch; 1]>,
    /// It only reads, whatever it finds. A compare-and-exchange that has failed may write in another order.
    pub never_writes: bool,
    /// It belongs to a round of a loop that changed nothing.
    pub is_futile: bool,
    /// It met a bug or a false assumption, so no real execution goes on after it.
    pub is_void: bool,
}

/// How a step came to its place.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Free,
    /// It was moved ahead, since the `Head` after it needs it.
    Moved,
    /// It was moved ahead of a step that it raced with, or it made a choice that is not the default.
    Head,
}

/// What operations act on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// By address, divided by 8.
    Memory(u64),
    /// By address.
    Queue(u64),
    /// The count that numbers the threads.
    Threads,
}

#[derive(Clone, Copy)]
pub struct Touch {
    pub place: Place,
    /// A bit for each byte.
    pub bytes: u8,
    pub effect: Effect,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    /// A later step may undo it. With 0, it has written what was there.
    Adds(u32),
    Changes,
}

#[derive(Clone, Default)]
pub struct History {
    pub uses: Vec<Use>,
    /// How many of the uses there were after the latest write.
    written: usize,
    pub queue: Queue,
}

#[derive(Clone)]
pub struct Use {
    pub step: StepIndex,
    pub touch: Touch,
    pub before: Before,
}

/// What a step found, which says whether a waiting operation could have run in its place.
#[derive(Clone)]
pub enum Before {
    Unknown,
    Word(u32),
    Queue(Queue),
}

impl Touch {
    pub fn of_memory(address: u64, bytes: u32, effect: Effect) -> impl Iterator<Item = Self> {
        let end = address + u64::from(bytes);
        (address / 8..end.div_ceil(8)).map(move |word| Self {
            place: Place::Memory(word),
            bytes: bytes_within(word, address, end),
            effect,
        })
    }

    pub fn of_whole(place: Place, effect: Effect) -> Self {
        Self { place, bytes: u8::MAX, effect }
    }

    pub fn writes(self) -> bool {
        self.effect != Effect::Reads
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.place == other.place && self.bytes & other.bytes != 0
    }

    pub fn conflicts_with(self, other: Self) -> bool {
        self.overlaps(other) && (self.writes() || other.writes())
    }
}

/// A bit for each byte of the word that lies in the range.
pub fn bytes_within(word: u64, start: u64, end: u64) -> u8 {
    let below = |limit: u64| ((1u32 << limit.saturating_sub(8 * word).min(8)) - 1) as u8;
    below(end) & !below(start)
}

impl Execution {
    pub fn latest(&self) -> StepIndex {
        self.steps.len() as StepIndex - 1
    }

    pub fn step(&self, index: StepIndex) -> &Step {
        &self.steps[index as usize]
    }

    pub fn current(&mut self) -> &mut Step {
        self.steps.last_mut().expect("a thread runs within a step")
    }

    pub fn thread_of(&self, index: StepIndex) -> usize {
        self.step(index).choice.thread()
    }

    pub fn is_within(&self, index: StepIndex, past: &Clock) -> bool {
        past.has(self.thread_of(index), index)
    }

    /// The uses of the touch's bytes, newest first.
    pub fn uses(&self, touch: Touch) -> impl Iterator<Item = &Use> {
        let all = self.places.get(&touch.place).into_iter().flat_map(|history| history.uses.iter().rev());
        all.filter(move |earlier| earlier.touch.overlaps(touch))
    }

    pub fn touch(&mut self, touch: Touch, before: Before) {
        let (mut conflicts, mut threads) = (SmallVec::<[StepIndex; 2]>::new(), 0u64);
        // A read passes over the reads since the last write at once.
        let history = self.places.get(&touch.place);
        let uses = history.map_or(&[][..], |history| {
            &history.uses[..if touch.writes() { history.uses.len() } else { history.written }]
        });
        for earlier in uses.iter().rev().filter(|earlier| earlier.touch.conflicts_with(touch)) {
            let thread = 1 << self.thread_of(earlier.step);
            conflicts.extend((threads & thread == 0).then_some(earlier.step));
            threads |= thread;
            if earlier.touch.writes() && earlier.touch.bytes & touch.bytes == touch.bytes {
                break;
            }
        }
        let step = self.latest();
        conflicts.into_iter().for_each(|earlier| self.conflict_with(earlier));
        self.current().touches.push(touch);
        let history = self.places.entry(touch.place).or_default();
        history.uses.push(Use { step, touch, before });
        if touch.writes() {
            history.written = history.uses.len();
        }
    }

    pub fn conflict_with(&mut self, earlier: StepIndex) {
        let is_own = earlier == self.latest();
        let conflicts = &mut self.current().conflicts;
        conflicts.extend((!is_own && !conflicts.contains(&earlier)).then_some(earlier));
    }

    pub fn past_of(&self, steps: impl IntoIterator<Item = StepIndex>) -> Clock {
        let mut past = Clock::default();
        steps.into_iter().for_each(|step| past.join(&self.step(step).past));
        past
    }

    pub fn end_step(&mut self) {
        let (index, step) = (self.latest(), self.step(self.latest()));
        let mut past = self.past_of(step.previous.into_iter().chain(step.conflicts.iter().copied()));
        past.add(step.choice.thread(), index);
        self.current().past = past;
    }

    pub fn turns(&self) -> Vec<Turn> {
        let turn = |step: &Step| Turn {
            thread: step.choice.thread() as u8,
            action: step.action,
            succeeds: if step.action == Action::Run { step.choice.is_early() } else { step.succeeds },
            position: step.position,
            subject: step.subject.clone(),
            racing_access: step.racing_access,
        };
        self.steps.iter().map(turn).collect()
    }
}
