//! Which blocks of the user's code some path has entered.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use everypath_ir::{Block, BlockId, Origin, Program};

pub struct Coverage {
    /// The runtime's blocks start as covered, since nobody aims at them.
    is_covered: Vec<AtomicBool>,
    covered_instructions: AtomicU64,
    pub coverable_instructions: u64,
    started: Instant,
    history: Mutex<Vec<(Duration, u64)>>,
}

impl Coverage {
    pub fn new(program: &Program) -> Self {
        let coverable = program.blocks.iter().filter(|block| is_users(program, block));
        Self {
            is_covered: program
                .blocks
                .iter()
                .map(|block| AtomicBool::new(!is_users(program, block)))
                .collect(),
            covered_instructions: AtomicU64::new(0),
            coverable_instructions: coverable.map(|block| block.instructions.len() as u64).sum(),
            started: Instant::now(),
            history: Mutex::default(),
        }
    }

    /// Says whether the block is new.
    pub fn cover(&self, program: &Program, block: BlockId) -> bool {
        let is_new = !self.is_covered[block.0 as usize].swap(true, Relaxed);
        if is_new {
            let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
            let gain = program.blocks[block.0 as usize].instructions.len() as u64;
            history.push((self.started.elapsed(), self.covered_instructions.fetch_add(gain, Relaxed) + gain));
        }
        is_new
    }

    pub fn is_covered(&self, block: BlockId) -> bool {
        self.is_covered[block.0 as usize].load(Relaxed)
    }

    pub fn covered_blocks_of_the_user(&self, program: &Program) -> Vec<bool> {
        let pairs = program.blocks.iter().zip(&self.is_covered);
        pairs.map(|(block, is_covered)| is_users(program, block) && is_covered.load(Relaxed)).collect()
    }

    /// Its last point is now.
    pub fn history(&self) -> Vec<(Duration, u64)> {
        let history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        history.iter().copied().chain([(self.started.elapsed(), self.covered_instructions())]).collect()
    }

    pub fn covered_instructions(&self) -> u64 {
        self.covered_instructions.load(Relaxed)
    }
}

pub fn is_users(program: &Program, block: &Block) -> bool {
    program.function(block.function).origin == Origin::User
}
