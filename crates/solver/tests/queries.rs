//! The solver as its users see it.

use std::sync::atomic::Ordering;
use std::time::Duration;

use everypath_arith::{BinaryOp, FloatFormat, FloatOp, FloatRelation};
use everypath_solver::{Answer, GaveUp, Options, PathCondition, Solver, Statistics};
use everypath_term::Term;

fn int(value: i32) -> Term {
    Term::constant(32, value as u64)
}

fn take(solver: &mut Solver, path: &mut PathCondition, condition: Term) {
    match solver.check(path, &condition) {
        Answer::Possible(model) => path.assume_with(condition, model),
        other => panic!("{condition:?} is {other:?}"),
    }
}

fn answered(solver: &Solver, layer: &str) -> u64 {
    solver.statistics().layers.iter().find(|it| it.name == layer).unwrap().answered
}

/// Asks for the factors of a product of two 64-bit numbers.
fn hard_condition(width: u32) -> Term {
    let [a, b] = [0, 8].map(|offset| Term::input(offset, 8).resize(width));
    let product = Term::from_u128(width, 18_446_744_073_709_551_557 * 12_297_829_382_473_034_447);
    Term::binary(BinaryOp::Multiply, &a, &b).equals(&product)
}

#[test]
fn a_long_loop_on_one_input_needs_only_the_facts() {
    let (mut solver, mut path, count) =
        (Solver::new(Options::default()), PathCondition::default(), Term::input(0, 4));
    take(&mut solver, &mut path, count.at_most(&int(100_000)));
    for round in 0..100_000 {
        take(&mut solver, &mut path, count.minus(&int(round)).is_nonzero());
    }
    assert!(matches!(solver.check(&path, &count.minus(&int(100_000)).is_nonzero()), Answer::Impossible));
    assert_eq!(path.range_of(&count.plus(&int(1))), (100_001, 100_001));
    assert_eq!(answered(&solver, "facts"), solver.statistics().queries);
}

#[test]
fn a_clone_does_not_see_later_constraints() {
    let (mut solver, mut path, value) =
        (Solver::new(Options::default()), PathCondition::default(), Term::input(0, 4));
    let conditions = [value.below(&int(10)), int(5).below(&value)];
    take(&mut solver, &mut path, conditions[0].clone());
    let earlier = path.clone();
    take(&mut solver, &mut path, conditions[1].clone());
    assert_eq!((earlier.range_of(&value), path.range_of(&value)), ((0, 9), (6, 9)));
    assert_eq!((earlier.constraints().len(), path.constraints()), (1, conditions.to_vec()));
}

#[test]
fn models_keep_what_they_can_and_are_readable() {
    let (mut solver, mut path) = (Solver::new(Options::default()), PathCondition::default());
    take(&mut solver, &mut path, Term::input(1, 4).equals(&int(7)));
    take(&mut solver, &mut path, Term::input(0, 1).is_nonzero());
    assert_eq!(path.model().bytes(), [b'a', 7, 0, 0, 0]);
}

#[test]
fn a_repeated_refutation_comes_from_the_cache() {
    let (mut solver, mut path) = (Solver::new(Options::default()), PathCondition::default());
    let [a, b] = [0, 4].map(|offset| Term::input(offset, 4));
    take(&mut solver, &mut path, a.and(&b).equals(&int(1)));
    for _ in 0..2 {
        assert!(matches!(solver.check(&path, &a.xor(&b).equals(&int(1))), Answer::Impossible));
    }
    assert_eq!((answered(&solver, "sat"), answered(&solver, "cache")), (1, 1));
    assert!(matches!(
        solver.check(&PathCondition::default(), &a.xor(&b).equals(&int(1))),
        Answer::Possible(_)
    ));
}

#[test]
fn floats_are_solved_and_refuted() {
    let (mut solver, mut path, value) =
        (Solver::new(Options::default()), PathCondition::default(), Term::input(0, 4));
    let float = |op, a: &Term, b: &Term| Term::float(op, FloatFormat::Single, &[a.clone(), b.clone()]);
    let relation = |outcome| FloatOp::Compare(FloatRelation(outcome));
    let next = float(FloatOp::Add, &value, &Term::constant(32, 1f32.to_bits().into()));
    assert!(matches!(
        solver.check(&path, &float(relation(FloatRelation::LESS), &next, &value)),
        Answer::Impossible
    ));
    assert_eq!(answered(&solver, "external"), 1);
    take(&mut solver, &mut path, float(relation(FloatRelation::EQUAL), &next, &value));
    assert!(f32::from_bits(path.model().value(&value) as u32).abs() >= 16_777_216.0);
}

#[test]
fn a_hard_query_times_out_and_leaves_the_solver_usable() {
    let mut solver = Solver::new(Options { query_time: Duration::from_millis(50), ..Options::default() });
    let mut path = PathCondition::default();
    assert!(matches!(solver.check(&path, &hard_condition(128)), Answer::Unknown(GaveUp::Timeout)));
    take(&mut solver, &mut path, Term::input(0, 4).equals(&int(3)));
    assert_eq!(solver.statistics().unknown, 1);
}

#[test]
fn an_interrupt_stops_a_query_that_would_never_end() {
    let options = Options { query_time: Duration::MAX, ..Options::default() };
    for width in [128, 60_000] {
        options.interrupt.store(false, Ordering::Relaxed);
        let answer = std::thread::scope(|scope| {
            let query = scope.spawn(|| {
                Solver::new(options.clone()).check(&PathCondition::default(), &hard_condition(width))
            });
            std::thread::sleep(Duration::from_millis(50));
            options.interrupt.store(true, Ordering::Relaxed);
            query.join().unwrap()
        });
        assert!(matches!(answer, Answer::Unknown(GaveUp::Interrupted)), "{answer:?}");
    }
}

#[test]
fn the_cross_check_asks_about_every_answer() {
    let mut solver = Solver::new(Options { cross_check: true, ..Options::default() });
    let (mut path, [a, b]) = (PathCondition::default(), [0, 4].map(|offset| Term::input(offset, 4)));
    take(&mut solver, &mut path, a.below(&b));
    assert!(matches!(solver.check(&path, &b.below(&a)), Answer::Impossible));
    let mut twice = Statistics::default();
    (0..2).for_each(|_| twice.merge(&solver.statistics()));
    assert_eq!((twice.queries, twice.cross_checked, twice.disagreements), (4, 4, 0));
    assert_eq!(twice.layers.iter().map(|layer| layer.answered).sum::<u64>(), 4);
}
