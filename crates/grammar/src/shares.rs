//! Gives each task a share of the work that follows what it has lately found.

/// What a task found counts for about this much of its own work.
const MEMORY: f64 = 60_000_000.0;
/// Findings of fewer instructions hardly move the shares.
const SMALL_GAIN: f64 = 20.0;
/// Of a task that finds nothing, against the one that finds most.
const LEAST_WEIGHT: f64 = 0.15;

#[derive(Clone, Copy)]
pub enum Task {
    Branch,
    Values,
    Strings,
    Learn,
    Generate,
    Recombine,
    Names,
    Calls,
}

/// While they all find as much.
const SHARES: [(Task, f64); 8] = [
    (Task::Branch, 5.0),
    (Task::Values, 2.0),
    (Task::Strings, 5.0),
    (Task::Learn, 6.0),
    (Task::Generate, 4.0),
    (Task::Recombine, 8.0),
    (Task::Names, 4.0),
    (Task::Calls, 8.0),
];

/// Both are by task.
#[derive(Default)]
pub struct Shares {
    /// Its work, divided by its share at the time.
    clocks: [f64; SHARES.len()],
    gains: [f64; SHARES.len()],
}

impl Shares {
    /// The one that is furthest behind first.
    pub fn order(&self) -> [Task; SHARES.len()] {
        let mut tasks = SHARES.map(|(task, _)| task);
        tasks.sort_by(|&a, &b| self.clocks[a as usize].total_cmp(&self.clocks[b as usize]));
        tasks
    }

    /// `gain` is in newly covered instructions.
    pub fn charge(&mut self, task: Task, work: u64, gain: u64) {
        let (task, work) = (task as usize, work as f64);
        // Those that were further behind had nothing to do. They save nothing up, nor set the pace for long.
        let now = self.clocks[task];
        for (clock, gain) in self.clocks.iter_mut().zip(&mut self.gains).filter(|(clock, _)| **clock < now) {
            (*clock, *gain) = (now, *gain * MEMORY / (MEMORY + work));
        }
        self.gains[task] = (self.gains[task] + gain as f64) * MEMORY / (MEMORY + work);
        let best = self.gains.into_iter().fold(0.0, f64::max);
        let weight = LEAST_WEIGHT.max((self.gains[task] + SMALL_GAIN) / (best + SMALL_GAIN));
        self.clocks[task] += work / (SHARES[task].1 * weight);
    }
}
