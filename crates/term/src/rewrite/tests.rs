#[path = "../../tests/support/mod.rs"]
mod support;

use std::collections::BTreeMap;

use everypath_arith::{BinaryOp, CompareOp, sign_extend};

use super::*;
use crate::{Bounds, Model, smt2_script};
use support::{Generator, ask_z3};

const WIDTHS: [&[u32]; 5] = [&[1, 2, 3, 4], &[1, 4, 8], &[8, 16, 32], &[1, 32, 64], &[8, 63, 64, 72, 128]];

fn for_random_nodes(rounds: u64, mut check: impl FnMut(Node<'_>, &Term, &[Model])) {
    for seed in 0..rounds {
        let (random, widths) = (fastrand::Rng::with_seed(seed), WIDTHS[seed as usize % WIDTHS.len()]);
        let input_size = widths[widths.len() - 1].div_ceil(4);
        let mut generator =
            Generator { random, widths, input_size, observe: &mut |_, _| {}, pool: Vec::new() };
        let models = [(); 6].map(|()| generator.model());
        let mut generator = Generator { observe: &mut |node, term| check(node, term, &models), ..generator };
        for _ in 0..3 {
            let width = generator.width();
            generator.term(width, 3);
        }
    }
}

fn assert_same_value(node: Node<'_>, term: &Term, models: &[Model], cause: &str) {
    for model in models {
        let expected =
            node.apply_wide(term.width(), &[], |operand| model.evaluate(operand).as_wide().unwrap());
        assert_eq!(
            model.evaluate(term).as_wide(),
            Some(expected),
            "{cause}: {node:?} -> {term:?} in {model:?}"
        );
    }
}

#[test]
fn constructors_keep_the_value_and_describe_it_truly() {
    for_random_nodes(8000, |node, term, models| {
        assert_same_value(node, term, models, "constructor");
        let (unsigned, signed, values) =
            (term.progression(), term.signed_progression(), term.possible_values(20));
        for value in models.iter().filter(|_| term.width() <= 64).map(|model| model.value(term)) {
            assert!(term.bounds().contains(value), "{value} is outside {:?} of {term:?}", term.bounds());
            assert_eq!(value % unsigned.0, unsigned.1, "{term:?}");
            let signed_value = i128::from(sign_extend(term.width(), value));
            assert_eq!(signed_value.rem_euclid(signed.0.into()), signed.1.into(), "{term:?}");
            assert!(values.as_ref().is_none_or(|values| values.binary_search(&value).is_ok()), "{term:?}");
        }
    });
}

#[test]
fn every_rule_fires_and_keeps_the_meaning() {
    let tables =
        [arithmetic::SUM, arithmetic::SCALING, bitwise::LOGIC, bitwise::UNARY, compare::EQUAL, compare::LESS];
    let others =
        [overflow::OVERFLOW, choice::ITE, choice::LOOKUP, slice::CONCAT, slice::EXTRACT, slice::EXTEND];
    let mut firings: BTreeMap<_, _> =
        tables.into_iter().chain(others).flatten().map(|rule| (rule.name, 0)).collect();
    let mut proofs = Vec::new();
    for_random_nodes(25_000, |node, term, models| {
        use CompareOp::{NotEqual, SignedLessOrEqual, UnsignedLessOrEqual};
        let is_derived =
            matches!(node, Node::Compare(NotEqual | UnsignedLessOrEqual | SignedLessOrEqual, ..));
        if is_derived || node.operands().iter().all(|operand| operand.is_constant()) {
            return;
        }
        for rule in rules_for(node) {
            let Some(rewritten) = (rule.apply)(node, term.width()) else { continue };
            assert_same_value(node, &rewritten, models, rule.name);
            let count = firings.get_mut(rule.name).unwrap();
            if *count < 6 && term.footprint().end() <= 2 {
                *count += 1;
                let unknown = Bounds::unknown(1);
                let original = Term::intern(node, term.width(), Bounds::of(node, term.width(), Term::bounds));
                let same = Term::intern(Node::Compare(CompareOp::Equal, &original, &rewritten), 1, unknown);
                proofs.push(smt2_script(&[], &[same.inverted()]));
            }
        }
    });
    firings.retain(|_, &mut count| count == 0);
    assert!(firings.is_empty(), "these rules never fired: {firings:?}");
    for (has_counterexample, proof) in ask_z3(&proofs).into_iter().zip(&proofs) {
        assert!(!has_counterexample, "{proof}");
    }
}

#[test]
fn common_c_idioms_reach_their_simplest_form() {
    let (x, y, byte) = (Term::input(0, 4), Term::input(4, 4), Term::input(8, 1));
    let int = |value: i32| Term::constant(32, value as u64);
    assert_eq!(x.plus(&int(3)).minus(&int(1)), x.plus(&int(2)));
    assert_eq!(x.plus(&int(64)).plus(&y).minus(&x.plus(&int(64))), y);
    assert_eq!(x.below(&y).resize(32).is_nonzero(), x.below(&y));
    assert_eq!(byte.sign_extend(32).equals(&int(-3)), byte.equals(&Term::constant(8, 253)));
    assert_eq!(Term::concat(&y, &x), Term::input(0, 8));
    assert_eq!(Term::binary(BinaryOp::UnsignedRemainder, &x, &int(10)).range(), (0, 9));
    for word in [x.plus(&y), byte.sign_extend(32), byte.resize(32), x.inverted()] {
        let bytes = [0, 8, 16, 24].map(|low| word.extract(low, 8));
        assert_eq!(bytes.into_iter().reduce(|low, high| Term::concat(&high, &low)), Some(word));
    }
}
