//! Stops a comparison. While the left program is explored, its run watches the clock and the memory.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use everypath_explore::Settings;
use everypath_outcome::CutReason;

const TICK: Duration = Duration::from_millis(5);
const TICKS_BETWEEN_REPORTS: u64 = 20;

pub struct Budget<'a> {
    settings: &'a Settings,
    reason: OnceLock<CutReason>,
    /// Of the right program.
    instructions: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, reason: OnceLock::new(), instructions: AtomicU64::new(0) }
    }

    pub fn is_spent(&self) -> bool {
        self.settings.solver.interrupt.load(Relaxed)
    }

    pub fn stop(&self, reason: CutReason) {
        self.reason.get_or_init(|| reason);
        self.settings.solver.interrupt.store(true, Relaxed);
    }

    pub fn reason(&self) -> CutReason {
        self.reason.get().cloned().or_else(|| self.exceeded()).unwrap_or(CutReason::Interrupted)
    }

    pub fn spend(&self, instructions: u64) {
        let in_all = self.instructions.fetch_add(instructions, Relaxed) + instructions;
        if self.settings.max_instructions.is_some_and(|most| in_all >= most) {
            self.stop(CutReason::InstructionLimit);
        }
    }

    pub fn watch(&self, is_done: impl Fn() -> bool, report: impl Fn()) {
        for tick in (1..).take_while(|_| !is_done()) {
            std::thread::sleep(TICK);
            self.exceeded().into_iter().for_each(|reason| self.stop(reason));
            if tick % TICKS_BETWEEN_REPORTS == 0 {
                report();
            }
        }
    }

    fn exceeded(&self) -> Option<CutReason> {
        let is_over = |most| memory_stats::memory_stats().is_some_and(|used| used.physical_mem as u64 > most);
        if self.settings.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some(CutReason::TimeLimit)
        } else {
            self.settings.max_memory.is_some_and(is_over).then_some(CutReason::MemoryLimit)
        }
    }
}
