//! The conditions under which two outputs, or two sets of files, are not the same.

use std::collections::BTreeMap;

use everypath_outcome::{FileState, OutputByte};
use everypath_solver::PathCondition;
use everypath_term::Term;
use rustc_hash::FxHashSet;

/// How many ways to line up two outputs may be looked at, beyond one for each byte.
const MOST_ALIGNMENTS: usize = 1 << 20;
const MOST_PAIRS_OF_FILES: usize = 1 << 16;

/// A guard and a value.
type Piece = (Term, Term);

/// It is exact on `path`. `None` when the term would be too large.
///
/// Both outputs are read side by side, skipping the bytes that are not written. For each pair of places, a term says
/// which inputs get there without meeting a difference.
pub fn outputs(path: &PathCondition, sides: [&[OutputByte]; 2]) -> Option<Term> {
    let [left, right] = sides.map(|bytes| pieces(path, bytes));
    let same_end = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
    let (left, right) = (&left[..left.len() - same_end], &right[..right.len() - same_end]);
    let mut reached = BTreeMap::from([((0, 0), Term::boolean(true))]);
    for _ in 0..=left.len() + right.len() + MOST_ALIGNMENTS {
        let Some(((at_left, at_right), here)) = reached.pop_first() else { return Some(Term::boolean(true)) };
        let mut step = |by_left: usize, by_right: usize, condition: Term| {
            let condition = here.and(&condition);
            if !condition.is_zero() {
                let entry = reached.entry((at_left + by_left, at_right + by_right));
                entry.and_modify(|other| *other = other.or(&condition)).or_insert(condition);
            }
        };
        match (left.get(at_left), right.get(at_right)) {
            (None, None) => return Some(here.inverted()),
            (Some((guard, _)), None) => step(1, 0, guard.inverted()),
            (None, Some((guard, _))) => step(0, 1, guard.inverted()),
            (Some((guard, value)), Some((other_guard, other_value))) if guard == other_guard => {
                step(1, 1, guard.inverted().or(&value.equals(other_value)));
            }
            (Some((guard, value)), Some((other_guard, other_value))) => {
                step(1, 0, guard.inverted());
                step(0, 1, guard.and(&other_guard.inverted()));
                step(1, 1, guard.and(other_guard).and(&value.equals(other_value)));
            }
        }
    }
    None
}

/// What the path has settled makes no further alignments.
fn pieces(path: &PathCondition, bytes: &[OutputByte]) -> Vec<Piece> {
    let settled = |term: &Term| match path.range_of(term) {
        (least, most) if least == most => Term::constant(term.width(), least),
        _ => term.clone(),
    };
    let guarded = bytes.iter().map(|byte| (settled(&byte.guard), &byte.value));
    guarded.filter(|(guard, _)| !guard.is_zero()).map(|(guard, value)| (guard, settled(value))).collect()
}

/// `None` when the term would be too large.
pub fn files([left, right]: [&[FileState]; 2]) -> Option<Term> {
    if left.len() != right.len() {
        return Some(Term::boolean(true));
    }
    let (only_left, only_right) = (without(left, right), without(right, left));
    if only_left.len() * only_right.len() > MOST_PAIRS_OF_FILES {
        return None;
    }
    // Paths are unique and the counts are equal, so a match for each file on the left matches all on the right.
    let has_no_match =
        |file: &&FileState| all(only_right.iter().map(|other| same_file(file, other).inverted()));
    Some(all(only_left.iter().map(|file| has_no_match(file).inverted())).inverted())
}

fn without<'f>(files: &'f [FileState], others: &[FileState]) -> Vec<&'f FileState> {
    let others: FxHashSet<_> = others.iter().collect();
    files.iter().filter(|file| !others.contains(file)).collect()
}

fn same_file(left: &FileState, right: &FileState) -> Term {
    if (left.size, left.path.len()) != (right.size, right.path.len()) {
        return Term::boolean(false);
    }
    let names = left.path.iter().zip(&right.path).flat_map(|(a, b)| same_when_padded(a, b));
    all(names.chain([left.mode.equals(&right.mode)]).chain(same_when_padded(&left.words, &right.words)))
}

fn same_when_padded<'t>(left: &'t [Term], right: &'t [Term]) -> impl Iterator<Item = Term> + 't {
    let rest = left.iter().skip(right.len()).chain(right.iter().skip(left.len()));
    left.iter().zip(right).map(|(a, b)| a.equals(b)).chain(rest.map(|term| term.is_nonzero().inverted()))
}

fn all(conditions: impl Iterator<Item = Term>) -> Term {
    let mut all = Term::boolean(true);
    for condition in conditions {
        all = all.and(&condition);
        if all.is_zero() {
            break;
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use everypath_ir::Position;
    use everypath_term::Model;

    use super::*;

    /// Every output of up to three bytes, where one input byte decides what is written.
    fn short_outputs() -> Vec<Vec<OutputByte>> {
        let bit = |index| Term::input(0, 1).extract(index, 1);
        let guards = [Term::boolean(true), bit(0), bit(1)];
        let values = [Term::constant(8, 1), bit(2).resize(8)];
        let byte = |guard: &Term, value: &Term| OutputByte {
            guard: guard.clone(),
            value: value.clone(),
            position: Position::default(),
        };
        let mut outputs = vec![Vec::new()];
        for index in 0..1 + 6 + 36 {
            for (guard, value) in
                guards.iter().flat_map(|guard| values.iter().map(move |value| (guard, value)))
            {
                outputs.push([&outputs[index][..], &[byte(guard, value)]].concat());
            }
        }
        outputs
    }

    #[test]
    fn outputs_are_unequal_exactly_when_their_bytes_are() {
        let (all, path) = (short_outputs(), PathCondition::default());
        for (left, right) in all.iter().flat_map(|left| all.iter().map(move |right| (left, right))) {
            let unequal = outputs(&path, [left, right]).expect("the outputs are short");
            for model in (0..8).map(|input| Model::from_bytes(vec![input])) {
                let written = |bytes: &[OutputByte]| -> Vec<_> {
                    let written = bytes.iter().filter(|byte| model.holds(&byte.guard));
                    written.map(|byte| model.value(&byte.value)).collect()
                };
                assert_eq!(model.holds(&unequal), written(left) != written(right), "{left:?} and {right:?}");
            }
        }
    }
}
