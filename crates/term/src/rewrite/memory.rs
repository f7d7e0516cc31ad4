//! The rule that recognises a read from an array which was written at symbolic places.

use everypath_arith::CompareOp;

use crate::{Node, Term};

const MOST_CELLS: u64 = 512;

/// A write at `i` turns each cell `k` into `i == k ? value : old`, and a read at `j` chooses among the cells.
/// Together they are `i == j ? value : (the read from the old cells)`, which does not grow with the array.
pub(super) fn read_over_write(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Ite(condition, first_cell, rest) = node else { return None };
    let (index, first) = test_for_constant(condition)?;
    let (least, most) = index.range();
    // Only a chain that starts at the least index can cover them all.
    written(first_cell, first, index).filter(|_| first == least)?;
    let stride = index.progression().0;
    let last = Some((most - least) / stride).filter(|last| (1..MOST_CELLS).contains(last))?;
    let (mut cells, mut conditions, mut rest) = (vec![first_cell], vec![condition], rest);
    for place in 1..last {
        let Node::Ite(condition, cell, next) = rest.node() else { return None };
        test_for_constant(condition).filter(|&test| test == (index, least + place * stride))?;
        conditions.push(condition);
        cells.push(cell);
        rest = next;
    }
    cells.push(rest);

    let mut writes = Vec::new();
    while let Some((target, value, _)) = written(cells[0], least, index) {
        let old_cell = |(place, &cell)| {
            let found = written(cell, least + place * stride, index);
            found.filter(|found| found.0 == target && found.1 == value).map(|found| found.2)
        };
        let Some(old_cells) = (0..).zip(&cells).map(old_cell).collect() else { break };
        cells = old_cells;
        writes.push((target, value));
    }
    let default = cells.pop().filter(|_| !writes.is_empty())?;
    let differing = conditions.into_iter().zip(cells).filter(|&(_, cell)| cell != default);
    let old =
        differing.rev().fold(default.clone(), |rest, (condition, cell)| Term::ite(condition, cell, &rest));
    Some(writes.into_iter().rfold(old, |old, (target, value)| Term::ite(&target.equals(index), value, &old)))
}

fn test_for_constant(condition: &Term) -> Option<(&Term, u64)> {
    let Node::Compare(CompareOp::Equal, index, constant) = condition.node() else { return None };
    Some((index, constant.as_u64()?))
}

/// Splits `target == place ? value : old` into its three terms, if the target is as wide as the index.
fn written<'a>(cell: &'a Term, place: u64, index: &Term) -> Option<(&'a Term, &'a Term, &'a Term)> {
    let Node::Ite(condition, value, old) = cell.node() else { return None };
    let (target, tested) = test_for_constant(condition)?;
    (tested == place && target.width() == index.width()).then_some((target, value, old))
}
