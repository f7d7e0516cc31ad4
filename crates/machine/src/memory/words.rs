//! The words of an object that may be pointers.

use super::Contents;
use crate::value::Value;

impl Contents {
    /// Visits each with its offset. `step` is the size of a pointer.
    pub fn visit_words(&self, size: u64, step: u32, mut visit: impl FnMut(u64, &Value)) {
        for (start, end) in self.distinct_pages() {
            // A pointer in a packed structure is not aligned, but it is stored whole, unless it crosses a page.
            let mut at = start;
            while at < end.min(size) {
                let (value, length) = self.piece(at, step);
                if let Some(pointer @ (Value::Pointer { .. } | Value::Rich(_))) =
                    value.filter(|_| length == step)
                {
                    visit(at, &pointer);
                }
                at += u64::from(length);
            }
            let crossing = end + 1 - u64::from(step)..end;
            for at in
                (start..end).step_by(step as usize).chain(crossing).filter(|at| at + u64::from(step) <= size)
            {
                if let Ok(number @ (Value::Int(1..) | Value::Term(_))) = self.read(at, step) {
                    visit(at, &number);
                }
            }
        }
    }
}
