//! Decides which waiting paths shrink to their records when memory is short. The newest stay whole.

use std::sync::atomic::Ordering::Relaxed;

use crate::frontier::Frontier;
use crate::path::Path;
use crate::shared::Shared;

/// A depth-first search comes back to its newest paths soon, and each that has shrunk costs a whole rerun.
const FEWEST_WHOLE: usize = 16;

/// Beyond this many, few paths will ever get their turn, so keeping them whole only costs memory.
const MOST_WHOLE: usize = 1 << 17;

pub struct Shrinking {
    /// How many of the waiting paths have shrunk.
    pub shrunk: usize,
    /// The level of memory pressure that `most_whole` answers. Each rise halves it.
    pressure: u32,
    most_whole: usize,
    /// Paths up to this ticket have been offered the chance to shrink.
    swept: u64,
    whole_after_sweep: usize,
}

impl Shrinking {
    pub fn new() -> Self {
        Self { shrunk: 0, pressure: 0, most_whole: MOST_WHOLE, swept: 0, whole_after_sweep: 0 }
    }

    pub fn relieve(&mut self, frontier: &mut Frontier<Path>, shared: &Shared) {
        let pressure = shared.memory_pressure.load(Relaxed);
        let whole = frontier.waiting().saturating_sub(self.shrunk);
        if std::mem::replace(&mut self.pressure, pressure) < pressure {
            self.most_whole = (self.most_whole.min(whole) / 2).max(FEWEST_WHOLE);
            self.whole_after_sweep = 0;
        }
        if whole <= self.most_whole.max(self.whole_after_sweep + FEWEST_WHOLE / 2) {
            return;
        }
        let older = frontier.by_age().skip(self.most_whole / 2).map(|(leaf, ticket, _)| (leaf, ticket));
        let unswept: Vec<_> = older.take_while(|(_, ticket)| *ticket > self.swept).collect();
        for (leaf, ticket) in unswept.into_iter().rev().take_while(|_| !shared.is_stopping()) {
            self.swept = ticket;
            self.shrunk += usize::from(frontier.path_mut(leaf).shrink(shared.program));
        }
        self.whole_after_sweep = frontier.waiting().saturating_sub(self.shrunk);
    }
}
