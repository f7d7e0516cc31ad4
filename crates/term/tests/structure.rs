//! Sharing, lifetime and depth of terms.

use everypath_arith::BinaryOp;
use everypath_term::{Model, Table, Term, smt2_script};

fn times(term: &Term, factor: u64) -> Term {
    Term::binary(BinaryOp::Multiply, term, &Term::constant(term.width(), factor))
}

/// Too large to be kept for good.
fn large(offset: u32) -> Term {
    (0..40).fold(Term::input(offset, 8), |term, round| times(&term, 3).xor(&Term::input(8 * round, 8)))
}

#[test]
fn a_term_is_one_pointer_wide() {
    assert_eq!(size_of::<Option<Term>>(), size_of::<usize>());
}

#[test]
fn a_term_dies_when_nothing_holds_it() {
    let build = || large(7000).plus(&large(7008));
    let (first, second) = (build(), build());
    let (id, operand_id, hash) = (first.id(), first.operands()[0].id(), first.structural_hash());
    assert_eq!(second.id(), id);
    drop((first, second));
    let reborn = build();
    assert!(reborn.id() != id && reborn.operands()[0].id() != operand_id);
    assert_eq!(reborn.structural_hash(), hash);
}

#[test]
fn only_so_many_small_terms_are_kept_for_good() {
    let build = |factor: u64| times(&Term::input(9000, 8), 2 * factor + 3).id();
    let kept = (0..40_000).filter(|&factor| build(factor) == build(factor)).count();
    assert!(kept <= 1 << 14, "{kept}");
}

#[test]
fn threads_that_race_to_build_and_drop_get_the_same_term() {
    let bases = [Term::input(0, 8), large(0)];
    let build =
        |round: u64| times(&bases[round as usize % 2], round % 5 + 2).xor(&Term::input(8, 8)).inverted();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..50_000).for_each(|round| assert_eq!(build(round), build(round))));
        }
    });
}

#[test]
fn a_term_may_be_a_million_levels_deep() {
    let (input, mut expected) = (Term::input(0, 4), 5u32);
    let mut term = input.clone();
    for _ in 0..500_000 {
        term = times(&term, 3).xor(&input);
        expected = expected.wrapping_mul(3) ^ 5;
    }
    assert_eq!(Model::from_bytes(vec![5]).value(&term), expected.into());
    assert_eq!(term.input_bytes().as_slice(), [0, 1, 2, 3]);
    assert_eq!(term.possible_values(16), None);
    assert_eq!(u64::from(expected) % term.progression().0, term.progression().1);
    let lower =
        std::iter::successors(Some(&term), |term| term.operands().iter().max_by_key(|it| it.tree_size()));
    let lower = lower.skip(900_000).take(1).map(Term::is_nonzero).collect::<Vec<_>>();
    assert!((1_000_000..10_000_000).contains(&smt2_script(&[], &lower).len()));
}

#[test]
fn shared_subterms_are_evaluated_once() {
    let term = (0..200).fold(Term::input(0, 8), |term, _| Term::binary(BinaryOp::Multiply, &term, &term));
    assert_eq!(Model::from_bytes(vec![3]).value(&term), 1);
}

#[test]
fn progressions_see_through_address_arithmetic() {
    let offset = times(&Term::input(0, 4).sign_extend(64), 12).plus(&Term::constant(64, 4));
    assert_eq!(offset.plus(&Term::constant(64, 12 << 40)).progression(), (12, 4));
    assert_eq!(offset.signed_progression(), (12, 4));
    assert_eq!(offset.progression(), (4, 0));
}

#[test]
fn choices_among_constants_list_their_values() {
    let handler = Term::lookup(&Table::new(64, vec![4096, 8192, 4096, 1 << 40]), &Term::input(0, 4));
    let choice = Term::ite(&Term::input(4, 1).is_nonzero(), &handler, &Term::constant(64, 0));
    assert_eq!(choice.possible_values(4), Some(vec![0, 4096, 8192, 1 << 40]));
    assert_eq!(choice.possible_values(3), None);
}

#[test]
fn far_apart_inputs_are_listed_exactly() {
    let term = Term::input(3, 2).plus(&Term::input(1000, 2)).xor(&Term::input(67, 1).resize(16));
    assert_eq!(term.input_bytes().as_slice(), [3, 4, 67, 1000, 1001]);
}
