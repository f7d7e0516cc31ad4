//! The evaluator and the SMT-LIB2 text, held against z3.

mod support;

use everypath_arith::{FloatFormat, FloatOp, FloatRelation, Rounding};
use everypath_term::{InputRegion, Model, Term, smt2_script};
use support::{Generator, ask_z3};

/// A script that is unsatisfiable exactly if z3 gives the terms the values that the evaluator does.
fn differs_from_evaluator(model: &Model, terms: &[Term]) -> String {
    let size = model.bytes().len() as u32;
    let pinned =
        (0..size).map(|offset| Term::input(offset, 1).equals(&Term::constant(8, model.byte(offset).into())));
    let agree = terms.iter().map(|term| term.equals(&model.evaluate(term))).reduce(|a, b| a.and(&b)).unwrap();
    smt2_script(&[], &pinned.chain([agree.inverted()]).collect::<Vec<_>>())
}

fn assert_all_unsatisfiable(scripts: &[String]) {
    for (is_satisfiable, script) in ask_z3(scripts).into_iter().zip(scripts) {
        assert!(!is_satisfiable, "{script}");
    }
}

#[test]
fn integer_terms_evaluate_as_in_z3() {
    let script = |seed| {
        let widths = [&[1, 3, 8, 16][..], &[1, 32, 64], &[8, 64, 65, 128]][seed as usize % 3];
        let random = fastrand::Rng::with_seed(seed);
        let mut generator =
            Generator { random, widths, input_size: 16, observe: &mut |_, _| {}, pool: Vec::new() };
        let terms = [(); 20].map(|()| {
            let width = generator.width();
            generator.term(width, 3)
        });
        differs_from_evaluator(&generator.model(), &terms)
    };
    assert_all_unsatisfiable(&(0..120).map(script).collect::<Vec<_>>());
}

#[test]
fn float_terms_evaluate_as_in_z3() {
    use {FloatFormat::*, FloatOp::*, Rounding::*};
    let formats = [Half, Single, Double, Extended, Quad];
    let mut operations = vec![Add, Subtract, Multiply, Divide, MultiplyAdd, SquareRoot, Minimum, Maximum];
    operations.extend([Down, Up, TowardZero, NearestTiesAway, NearestTiesEven].map(RoundToIntegral));
    operations.extend([1, 2, 4, 8, 13].map(|outcomes| Compare(FloatRelation(outcomes))));
    operations.extend(formats.map(Convert));
    operations.extend(
        [1, 8, 32, 64, 128]
            .iter()
            .flat_map(|&n| [ToSigned(n), ToUnsigned(n), FromSigned(n), FromUnsigned(n)]),
    );
    let edges =
        [0.0, -0.0, 0.5, -2.5, 7.0, 2147483648.0, -3e9, 1e19, 1e-40, f64::INFINITY, f64::NAN, -f64::NAN];
    let mut random = fastrand::Rng::with_seed(3);
    let mut scripts = Vec::new();
    for format in formats.into_iter().cycle().take(40) {
        let operands = [(); 3].map(|()| {
            let convert = |value: f64| Convert(format).apply(Double, [value.to_bits().into(), 0, 0]);
            match random.u8(..5) {
                0 => random.u128(..),
                1 => convert(f64::INFINITY) | random.u128(1..256),
                2 => convert(f64::from(random.i32(..)) / 1e6),
                _ => convert(edges[random.usize(..edges.len())]),
            }
        });
        let model = Model::from_bytes(operands.iter().flat_map(|operand| operand.to_le_bytes()).collect());
        let apply = |op: FloatOp| {
            Term::float(
                op,
                format,
                &[0, 16, 32].map(|offset| Term::input(offset, 16).resize(op.operand_width(format))),
            )
        };
        let mut terms: Vec<Term> = operations.iter().copied().map(apply).collect();
        terms.push(Term::float(Multiply, format, &[apply(Add), apply(Minimum)]));
        terms.push(Term::float(Compare(FloatRelation(4)), format, &[apply(Divide), apply(FromSigned(32))]));
        scripts.push(differs_from_evaluator(&model, &terms));
    }
    assert_all_unsatisfiable(&scripts);
}

#[test]
fn float_remainder_truncates_the_quotient() {
    let remainder =
        Term::float(FloatOp::Remainder, FloatFormat::Single, &[Term::input(0, 4), Term::input(4, 4)]);
    let script = |pair: [f32; 2]| {
        let model = Model::from_bytes(pair.iter().flat_map(|value| value.to_le_bytes()).collect());
        differs_from_evaluator(&model, std::slice::from_ref(&remainder))
    };
    assert_all_unsatisfiable(
        &[[5.0, 3.0], [-5.0, 3.0], [7.5, -2.0], [-6.0, 3.0], [1.0, 0.0], [2.0, f32::INFINITY]].map(script),
    );
}

#[test]
fn any_input_names_give_a_valid_script() {
    let names = ["x", "x", "x_1", "", "a b|c\\", "select", "bvadd", "7up", "?t1", "é"];
    let inputs: Vec<_> =
        (0..).zip(names).map(|(offset, name)| InputRegion { name: name.into(), offset, size: 1 }).collect();
    let ascending: Vec<_> =
        (1..10).map(|offset| Term::input(offset - 1, 1).below(&Term::input(offset, 1))).collect();
    let cycle = [ascending.clone(), vec![Term::input(9, 1).below(&Term::input(0, 1))]].concat();
    assert_eq!(ask_z3(&[smt2_script(&inputs, &ascending), smt2_script(&inputs, &cycle)]), [true, false]);
}
