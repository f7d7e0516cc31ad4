//! Rebuilding terms with some of their parts replaced.

use rustc_hash::FxHashMap;

use crate::{Term, TermId, post_order};

/// The roots, with each term for which `replacement` gives another of its width replaced, and simplified anew.
pub fn substitute(roots: &[Term], mut replacement: impl FnMut(&Term) -> Option<Term>) -> Vec<Term> {
    let mut rebuilt = FxHashMap::<TermId, Term>::default();
    for term in post_order(roots, |_| false) {
        let new = replacement(term).unwrap_or_else(|| {
            let operands: Vec<_> =
                term.operands().iter().map(|operand| rebuilt[&operand.id()].clone()).collect();
            term.with_operands(&operands)
        });
        rebuilt.insert(term.id(), new);
    }
    roots.iter().map(|root| rebuilt[&root.id()].clone()).collect()
}
