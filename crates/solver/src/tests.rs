//! Each layer on its own, and all of them together, held against z3 on random paths.

#[path = "../../term/tests/support/mod.rs"]
pub(crate) mod support;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use everypath_arith::{BinaryOp, CompareOp, OverflowOp};
use everypath_term::{Model, Term, smt2_script};
use support::{Generator, ask_z3};

use crate::deadline::Deadline;
use crate::fact::Fact;
use crate::narrow::{Narrowed, narrow};
use crate::patience::SatLimit;
use crate::problem::{Problem, Verdict};
use crate::sat::{Order, Sat, solve_by_diagram};
use crate::sweep::{Effort, Sweeper};
use crate::tape::Tape;
use crate::{Answer, Options, PathCondition, Solver, direct, enumerate, linear, order, repair};

pub(crate) fn no_deadline() -> Deadline {
    Deadline { start: Instant::now(), allowed: Duration::MAX, interrupt: Default::default() }
}

/// Collects claims that conditions cannot hold together. A claim that they can is checked by its model.
#[derive(Default)]
struct Claims {
    /// For each set of conditions, as a script, a layer that refuted it.
    refuted: BTreeMap<String, &'static str>,
    counts: BTreeMap<(&'static str, bool), usize>,
}

impl Claims {
    fn note(&mut self, layer: &'static str, conditions: &[Term], model: Option<Model>) {
        *self.counts.entry((layer, model.is_some())).or_default() += 1;
        match model {
            Some(model) => {
                assert!(conditions.iter().all(|it| model.holds(it)), "{layer}: {conditions:?} {model:?}")
            }
            None => drop(self.refuted.insert(smt2_script(&[], conditions), layer)),
        }
    }

    fn note_answer(&mut self, layer: &'static str, conditions: &[Term], answer: &Answer) {
        match answer {
            Answer::Possible(model) => self.note(layer, conditions, Some(model.clone())),
            Answer::Impossible => self.note(layer, conditions, None),
            Answer::Unknown(reason) => panic!("{layer} gave up on {conditions:?}: {reason:?}"),
        }
    }

    fn note_layers(&mut self, path: &PathCondition, condition: &Term, sat: &mut Sat) {
        let whole = [path.constraints(), vec![condition.clone()]].concat();
        let (goals, deadline, model) = (Fact::all_of(condition), no_deadline(), path.model());
        direct::answer(path, &goals).inspect(|answer| self.note_answer("facts", &whole, answer));
        let problem = Problem::new(path, &goals);
        let mut verdicts = Vec::new();
        let holds =
            |verdict: &Verdict| !matches!(verdict, Verdict::Solved(it) if problem.verified(it).is_none());
        verdicts.push(("ordering", order::solve(path, &problem).filter(holds)));
        if let Some(tape) = Tape::compile(&problem.facts, problem.goal_count, 1000) {
            verdicts.push((
                "ranges",
                tape.bounds(tape.steps.len()).is_none().then(|| problem.refuted_as_a_whole()),
            ));
            verdicts.push(("enumeration", enumerate::solve(&tape, model, 1 << 15, &deadline).unwrap()));
            verdicts.push(("linear", linear::solve(&tape, &problem, 1 << 18)));
            let repaired = repair::solve(&tape, model, 30, 1 << 14, &deadline).unwrap();
            verdicts.push((
                "repair",
                repaired.map(|solution| Verdict::Solved(repair::polish(&tape, model, &solution))),
            ));
        }
        verdicts.push((
            "sat",
            sat.solve(&narrow(&problem, &deadline).unwrap(), model, SatLimit::NONE, &deadline).unwrap(),
        ));
        let mut narrowed = narrow(&problem, &deadline).unwrap();
        let all = narrowed.conditions.iter().fold(Term::boolean(true), |all, it| all.and(it));
        let order = [Order::Interleaved, Order::Sequential][narrowed.size % 2];
        let drawn = solve_by_diagram(&all, order, 5_000, &deadline).unwrap().0.map(|verdict| match verdict {
            Verdict::Refuted(_) => problem.refuted_as_a_whole(),
            solved => solved,
        });
        verdicts.push(("diagram", drawn));
        let swept = Sweeper::new().solve(&mut narrowed, problem.goal_count, model, Effort::LIGHT, &deadline);
        verdicts.push(("equivalence", swept.unwrap()));
        verdicts.push(("swept sat", sat.solve(&narrowed, model, SatLimit::NONE, &deadline).unwrap()));
        for (layer, verdict) in verdicts {
            match verdict {
                Some(Verdict::Solved(changes)) => self.note(layer, &whole, Some(model.with_bytes(&changes))),
                Some(Verdict::Refuted(core)) => {
                    let core = core.into_iter().filter(|&position| position >= problem.goal_count);
                    let facts = core.map(|position| problem.facts[position].to_condition());
                    self.note(layer, &facts.chain([condition.clone()]).collect::<Vec<_>>(), None);
                }
                None => {}
            }
        }
    }

    fn verify(self, expected: &[(&'static str, bool)]) {
        let (scripts, layers): (Vec<_>, Vec<_>) = self.refuted.into_iter().unzip();
        for ((is_satisfiable, script), layer) in ask_z3(&scripts).into_iter().zip(&scripts).zip(layers) {
            assert!(!is_satisfiable, "{layer} wrongly refuted\n{script}");
        }
        for claim in expected {
            assert!(self.counts.contains_key(claim), "nothing tested {claim:?}: {:?}", self.counts);
        }
    }
}

/// Walks random paths over a fixed set of conditions, so that the caches meet them again.
fn explore(
    seeds: u64,
    widths: &[u32],
    input_size: u32,
    condition: impl Fn(&mut Generator<'_>) -> Term,
) -> Claims {
    let (mut claims, mut solver, mut sat) =
        (Claims::default(), Solver::new(Options::default()), Sat::default());
    for seed in 0..seeds {
        let random = fastrand::Rng::with_seed(seed);
        let mut generator =
            Generator { random, widths, input_size, observe: &mut |_, _| {}, pool: Vec::new() };
        let mut conditions: Vec<Term> = (0..14).map(|_| condition(&mut generator)).collect();
        conditions.retain(|condition| !condition.is_constant());
        for _ in 0..2 {
            let mut path = PathCondition::following(generator.model());
            generator.random.shuffle(&mut conditions);
            for condition in &conditions {
                let other =
                    if path.model().holds(condition) { condition.inverted() } else { condition.clone() };
                claims.note_layers(&path, &other, &mut sat);
                let answer = solver.check(&path, &other);
                claims.note_answer("solver", &[path.constraints(), vec![other.clone()]].concat(), &answer);
                match answer {
                    Answer::Possible(model) if generator.random.bool() => path.assume_with(other, model),
                    _ => path.assume(other.inverted()),
                }
                for term in generator.pool.iter().filter(|term| term.width() <= 64) {
                    assert!(path.bounds_of(term).contains(path.model().value(term)), "{term:?} on {path:?}");
                }
            }
        }
    }
    claims
}

#[test]
fn layers_agree_with_z3_on_any_operators() {
    let claims = explore(24, &[1, 4, 8, 16], 4, |generator| {
        let depth = generator.random.u32(1..4);
        generator.term(1, depth)
    });
    let layers = ["facts", "enumeration", "sat", "diagram", "equivalence", "solver"];
    let expected = layers.into_iter().flat_map(|layer| [(layer, false), (layer, true)]);
    claims.verify(&expected.chain([("repair", true), ("ranges", false)]).collect::<Vec<_>>());
}

#[test]
fn layers_agree_with_z3_on_chains_of_comparisons() {
    let claims = explore(16, &[16], 8, |generator| {
        use CompareOp::*;
        let ops = [Equal, SignedLess, SignedLess, SignedLessOrEqual, UnsignedLess];
        let op = ops[generator.random.usize(..ops.len())];
        let [left, right] = [(); 2].map(|()| match generator.random.u8(..8) {
            0 => generator.constant(16),
            1 => generator.term(16, 0).plus(&generator.constant(16)),
            _ => generator.term(16, 0),
        });
        Term::compare(op, &left, &right)
    });
    claims.verify(&[("ordering", false), ("ordering", true)]);
}

#[test]
fn layers_agree_with_z3_on_sums() {
    fn sum(generator: &mut Generator<'_>, depth: u32) -> Term {
        use BinaryOp::*;
        let ops = [
            Multiply,
            ShiftLeft,
            LogicalShiftRight,
            ArithmeticShiftRight,
            SignedDivide,
            SignedRemainder,
            UnsignedRemainder,
        ];
        let (op, constant) = (ops[generator.random.usize(..ops.len())], generator.constant(8));
        let byte = Term::input(generator.random.u32(..3), 1);
        match generator.random.u8(..9) {
            _ if depth == 0 => byte,
            0 => byte.resize(5).resize(8),
            1 => sum(generator, depth - 1).resize(6).sign_extend(8),
            2 => sum(generator, depth - 1).plus(&constant).inverted(),
            3 | 4 => Term::binary(op, &sum(generator, depth - 1), &constant),
            5 | 6 => sum(generator, depth - 1).minus(&byte),
            _ => sum(generator, depth - 1).plus(&byte),
        }
    }
    let claims = explore(24, &[8], 3, |generator| {
        let left = sum(generator, 2);
        let right = if generator.random.bool() { generator.constant(8) } else { sum(generator, 1) };
        match generator.random.u8(..8) {
            0 => Term::overflows(OverflowOp::SignedSubtract, &left, &right),
            1 => Term::overflows(OverflowOp::UnsignedAdd, &left, &right),
            2 => left.equals(&right),
            3 | 4 => left.below(&right),
            _ => Term::compare(CompareOp::SignedLess, &left, &right),
        }
    });
    claims.verify(&[("linear", false), ("linear", true)]);
}

#[test]
fn facts_say_exactly_what_their_condition_says() {
    for seed in 0..20_000 {
        let (random, widths) =
            (fastrand::Rng::with_seed(seed), [&[1, 8, 12, 16][..], &[1, 16, 32, 64]][seed as usize % 2]);
        let mut generator =
            Generator { random, widths, input_size: 8, observe: &mut |_, _| {}, pool: Vec::new() };
        let condition = generator.term(1, 3);
        let facts = if condition.is_constant() { continue } else { Fact::all_of(&condition) };
        for model in [(); 6].map(|()| generator.model()) {
            assert_eq!(
                facts.iter().all(|fact| fact.holds_in(&model)),
                model.holds(&condition),
                "{condition:?}"
            );
            assert!(
                facts.iter().all(|fact| model.holds(&fact.to_condition()) == fact.holds_in(&model)),
                "{facts:?}"
            );
        }
    }
}

/// The evaluator is itself held against z3, and is fast enough for many more cases.
#[test]
fn circuits_compute_what_the_evaluator_does() {
    for seed in 0..150 {
        let widths =
            [&[1, 2, 3, 5][..], &[1, 8, 16], &[1, 7, 16], &[8, 16, 32], &[5, 64, 66]][seed as usize % 5];
        let random = fastrand::Rng::with_seed(seed);
        let mut generator =
            Generator { random, widths, input_size: 8, observe: &mut |_, _| {}, pool: Vec::new() };
        for _ in 0..if widths[2] > 64 { 1 } else { 6 } {
            let width = generator.width();
            generator.term(width, 3);
        }
        let mut sat = Sat::default();
        for model in [(); 3].map(|()| generator.model()) {
            let pinned = Term::input(0, 8).equals(&model.evaluate(&Term::input(0, 8)));
            let agree = generator
                .pool
                .iter()
                .fold(Term::boolean(true), |all, it| all.and(&it.equals(&model.evaluate(it))));
            for (condition, expected) in [(agree.inverted(), false), (agree, true)] {
                let conditions = vec![condition, pinned.clone()];
                let problem = Narrowed { conditions, premises: Vec::new(), is_nonlinear: false, size: 0 };
                let verdict = sat.solve(&problem, &model, SatLimit::NONE, &no_deadline()).unwrap();
                assert_eq!(
                    matches!(verdict, Some(Verdict::Solved(_))),
                    expected,
                    "{:?} in {model:?}",
                    generator.pool
                );
            }
        }
    }
}
