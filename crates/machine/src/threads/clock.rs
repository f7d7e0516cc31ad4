//! Vector clocks over the steps of one execution.

use smallvec::SmallVec;

/// An index into the steps of an execution.
pub type StepIndex = u32;

/// For each thread, one more than its latest step that comes before.
#[derive(Clone, Default)]
pub struct Clock(SmallVec<[u32; 6]>);

impl Clock {
    pub fn has(&self, thread: usize, step: StepIndex) -> bool {
        self.0.get(thread).is_some_and(|&end| step < end)
    }

    pub fn add(&mut self, thread: usize, step: StepIndex) {
        self.0.resize(self.0.len().max(thread + 1), 0);
        self.0[thread] = step + 1;
    }

    pub fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = other.max(*own));
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, StepIndex)> {
        self.0.iter().enumerate().filter_map(|(thread, end)| Some((thread, end.checked_sub(1)?)))
    }
}
