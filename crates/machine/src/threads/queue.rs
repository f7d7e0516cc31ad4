//! The threads that wait on one condition variable or futex.
//!
//! A signal leaves a token that any thread which was then waiting may take. So the schedule alone says which one wakes.

#[derive(Clone, Default)]
pub struct Queue {
    /// Oldest first, each with the tokens that it and those before it may take.
    waiters: Vec<(usize, usize)>,
    /// Goes up when all waiters are woken at once. They then need no token, and their waking commutes.
    pub round: u32,
}

impl Queue {
    pub fn enter(&mut self, thread: usize) {
        self.waiters.push((thread, 0));
    }

    /// Says how many more will wake.
    pub fn signal(&mut self, most: usize) -> usize {
        let asleep = self.waiters.len() - self.waiters.iter().map(|waiter| waiter.1).sum::<usize>();
        match self.waiters.last_mut() {
            Some(last) if most < asleep => last.1 += most,
            _ if asleep > 0 => *self = Self { waiters: Vec::new(), round: self.round + 1 },
            _ => {}
        }
        most.min(asleep)
    }

    /// `round` is the one in which the thread entered.
    pub fn has_woken(&self, thread: usize, round: u32) -> bool {
        self.round > round
            || self.waiters.iter().skip_while(|waiter| waiter.0 != thread).any(|waiter| waiter.1 > 0)
    }

    /// The thread takes a token if there is one for it.
    pub fn leave(&mut self, thread: usize) {
        let Some(place) = self.waiters.iter().position(|waiter| waiter.0 == thread) else { return };
        if let Some(holder) = self.waiters[place..].iter_mut().find(|waiter| waiter.1 > 0) {
            holder.1 -= 1;
        }
        let (_, tokens) = self.waiters.remove(place);
        if let Some(earlier) = place.checked_sub(1) {
            self.waiters[earlier].1 += tokens;
        }
    }
}
