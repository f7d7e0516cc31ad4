//! Visiting a term's graph without recursion.

use rustc_hash::FxHashSet;

use crate::Term;

/// Lists each term below the roots once, after its operands. Where `skip` holds, a term is left out and its
/// operands are not looked at.
pub fn post_order<'a>(
    roots: impl IntoIterator<Item = &'a Term>,
    mut skip: impl FnMut(&'a Term) -> bool,
) -> Vec<&'a Term> {
    let mut order = Vec::with_capacity(32);
    let mut seen = FxHashSet::with_capacity_and_hasher(32, Default::default());
    let mut pending = Vec::with_capacity(32);
    for root in roots {
        pending.push((root, false));
        while let Some((term, operands_listed)) = pending.pop() {
            if operands_listed {
                order.push(term);
            } else if !skip(term) && seen.insert(term.id()) {
                pending.push((term, true));
                pending.extend(term.operands().iter().rev().map(|operand| (operand, false)));
            }
        }
    }
    order
}
