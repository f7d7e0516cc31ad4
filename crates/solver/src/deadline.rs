//! When a query must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use everypath_term::{Term, post_order};

use crate::GaveUp;

#[derive(Clone)]
pub(crate) struct Deadline {
    pub start: Instant,
    pub allowed: Duration,
    pub interrupt: Arc<AtomicBool>,
}

impl Deadline {
    pub fn check(&self) -> Result<(), GaveUp> {
        if self.interrupt.load(Ordering::Relaxed) {
            return Err(GaveUp::Interrupted);
        }
        if self.remaining().is_zero() { Err(GaveUp::Timeout) } else { Ok(()) }
    }

    /// As [`Self::check`], but reads the clock only now and then.
    #[inline]
    pub fn check_at(&self, step: usize) -> Result<(), GaveUp> {
        if step % 1024 == 1023 { self.check() } else { Ok(()) }
    }

    pub fn remaining(&self) -> Duration {
        self.allowed.saturating_sub(self.start.elapsed())
    }

    /// Allows twice the time spent so far, but at most half of what is left.
    pub fn next_turn(&self) -> Self {
        let allowed = (2 * self.start.elapsed()).min(self.remaining() / 2);
        Self { start: Instant::now(), allowed, interrupt: self.interrupt.clone() }
    }

    /// Every term below the roots, operands first.
    pub fn walk<'a>(&self, roots: impl IntoIterator<Item = &'a Term>) -> Result<Vec<&'a Term>, GaveUp> {
        let (mut steps, mut outcome) = (0, Ok(()));
        let order = post_order(roots, |_| {
            steps += 1;
            if outcome.is_ok() {
                outcome = self.check_at(steps);
            }
            outcome.is_err()
        });
        outcome.map(|()| order)
    }
}
