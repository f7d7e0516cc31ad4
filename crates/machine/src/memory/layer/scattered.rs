//! Input bytes for memory that is too large to list.
//!
//! The input has a few pairs of a word's index and its value, and all other words are zero. A run that reads no more
//! words than there are pairs cannot tell this from memory in which every byte is free.

use std::sync::{Mutex, PoisonError};

use everypath_arith::BinaryOp;
use everypath_term::Term;

use crate::value::word;

pub struct Scattered {
    first_input: u32,
    pairs: u32,
    /// The indices that were read, by any of the paths that share this memory.
    read: Mutex<Vec<Term>>,
}

impl Scattered {
    pub fn new(first_input: u32, pairs: u32) -> Self {
        Self { first_input, pairs, read: Mutex::default() }
    }

    /// The bytes must lie within one word. There is no result once too many words were read.
    pub fn read(&self, offset: &Term, bytes: u32) -> Option<Term> {
        let index = Term::binary(BinaryOp::LogicalShiftRight, offset, &word(3));
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if !read.contains(&index) {
            (read.len() < self.pairs as usize).then(|| read.push(index.clone()))?;
        }
        let whole = (0..self.pairs).map(|pair| self.first_input + 16 * pair).fold(word(0), |earlier, at| {
            Term::ite(&Term::input(at, 8).equals(&index), &Term::input(at + 8, 8), &earlier)
        });
        let shift = Term::binary(BinaryOp::ShiftLeft, &offset.and(&word(7)), &word(3));
        Some(Term::binary(BinaryOp::LogicalShiftRight, &whole, &shift).resize(8 * bytes))
    }
}
