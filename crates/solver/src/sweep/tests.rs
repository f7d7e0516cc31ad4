//! Random terms against disguised copies of themselves, some of which differ on a rare input.

use everypath_arith::BinaryOp::*;
use everypath_arith::UnaryOp;
use everypath_term::{Model, Node, Table, Term, post_order, smt2_script};
use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::{Effort, Sweeper, demand, sums};
use crate::narrow::Narrowed;
use crate::problem::Verdict;
use crate::tests::no_deadline;
use crate::tests::support::{Generator, ask_z3};

/// Mostly the operators that the normal forms see through.
fn mixed(generator: &mut Generator<'_>, width: u32, depth: u32) -> Term {
    if depth == 0 || generator.random.u8(..12) == 0 {
        return generator.term(width, depth.min(1));
    }
    let (a, other) = (mixed(generator, width, depth - 1), generator.width());
    let distance = Term::constant(width, generator.random.u64(..=u64::from(width)));
    let term = match generator.random.u8(..17) {
        0 => Term::binary(ShiftLeft, &a, &distance),
        1 => Term::binary(LogicalShiftRight, &a, &distance),
        2 => Term::binary(ArithmeticShiftRight, &a, &distance),
        3 => Term::binary(Multiply, &a, &generator.constant(width)),
        4 => a.and(&generator.constant(width)),
        5 => mixed(generator, other, depth - 1).resize(width),
        6 => mixed(generator, other, depth - 1).sign_extend(width),
        7 if width <= 64 => {
            let entries = (0..8).map(|_| generator.random.u64(..)).collect();
            Term::lookup(&Table::new(width, entries), &a.resize(3))
        }
        9 if width <= 64 => {
            let mut table = || Table::new(width, (0..4).map(|_| generator.random.u64(..)).collect());
            Term::lookup(&table(), &Term::lookup(&table(), &a.resize(2)).resize(2))
        }
        8 => Term::ite(&a.resize(1), &generator.term(width, 0), &mixed(generator, width, depth - 1)),
        kind => {
            let op = [Add, Add, Subtract, And, Or, Xor, Xor][usize::from(kind) % 7];
            Term::binary(op, &a, &mixed(generator, width, depth - 1))
        }
    };
    generator.pool.push(term.clone());
    term
}

/// The same value by other operations.
fn restated(term: &Term, random: &mut fastrand::Rng) -> Term {
    let width = term.width();
    let number = |value| Term::constant(width, value);
    match (term.node(), random.u8(..4)) {
        (Node::Binary(Add, a, b), 0) => a.or(b).plus(&a.and(b)),
        (Node::Binary(Add, a, b), 1) => a.resize(width + 3).plus(&b.sign_extend(width + 3)).resize(width),
        (Node::Binary(Add, a, b), _) => match a.node() {
            Node::Binary(Add, x, y) => x.plus(&y.plus(b)),
            _ => a.minus(&b.inverted()).minus(&number(1)),
        },
        (Node::Binary(Subtract, a, b), _) => a.inverted().plus(b).inverted(),
        (Node::Binary(Xor, a, b), 0) => a.or(b).minus(&a.and(b)),
        (Node::Binary(Xor, a, b), _) => a.or(b).and(&a.and(b).inverted()),
        (Node::Binary(Or, a, b), _) => a.xor(b).plus(&a.and(b)),
        (Node::Binary(And, a, b), _) => a.xor(&a.and(&b.inverted())),
        (Node::Binary(ShiftLeft, a, by), _) if by.is_constant() => {
            Term::binary(Multiply, a, &Term::binary(ShiftLeft, &number(1), by))
        }
        (Node::Binary(LogicalShiftRight, a, by), _) => {
            let reversed = |value: &Term| Term::unary(UnaryOp::ReverseBits, value);
            reversed(&Term::binary(ShiftLeft, &reversed(a), by))
        }
        (Node::Ite(condition, a, b), _) => b.xor(&a.xor(b).and(&number(0).minus(&condition.resize(width)))),
        (Node::Lookup(table, index), _) => {
            let part = |mask: u64| Table::new(width, table.entries().iter().map(|it| it & mask).collect());
            let mask = random.u64(..);
            Term::lookup(&part(mask), index).xor(&Term::lookup(&part(!mask), index))
        }
        _ => term.clone(),
    }
}

/// `fault` may change one of the terms on the way.
fn disguised(root: &Term, random: &mut fastrand::Rng, fault: impl FnOnce(&Term) -> Term) -> Term {
    let (order, mut copies, mut fault) = (post_order([root], |_| false), FxHashMap::default(), Some(fault));
    let faulty = random.usize(..order.len());
    for (position, term) in order.into_iter().enumerate() {
        let operands: Vec<Term> = term.operands().iter().map(|it| Term::clone(&copies[&it.id()])).collect();
        let copy = restated(&term.with_operands(&operands), random);
        let copy = fault.take_if(|_| position == faulty).map_or_else(|| copy.clone(), |fault| fault(&copy));
        copies.insert(term.id(), copy);
    }
    copies[&root.id()].clone()
}

/// Simulation keeps nearly all unequal pairs from the algebra, so here it gets them directly.
#[test]
fn the_algebra_proves_only_what_holds_on_every_input() {
    let models: Vec<Model> = (0..=255).map(|byte| Model::from_bytes(vec![byte])).collect();
    let (mut proved, mut unequal) = (0, 0);
    for seed in 0..6_000 {
        let widths = [&[2, 3, 5][..], &[4, 8, 12], &[8, 32, 64], &[7, 64, 70]][seed as usize % 4];
        let random = fastrand::Rng::with_seed(seed);
        let mut generator =
            Generator { random, widths, input_size: 1, observe: &mut |_, _| {}, pool: Vec::new() };
        let width = generator.width();
        let a = mixed(&mut generator, width, 3);
        let b = disguised(&a, &mut generator.random.fork(), |term| {
            let (width, shorter) = (term.width(), generator.random.u32(..term.width()).max(1));
            match (generator.random.u8(..6), term.operands()) {
                (0, _) => term.plus(&generator.constant(width)),
                (1, _) => term.resize(shorter).resize(width),
                (2, [a, b]) if a.width() == width && b.width() == width => a.xor(b),
                (3, [a, b]) if a.width() == width => a.resize(shorter).plus(&b.resize(shorter)).resize(width),
                _ => term.clone(),
            }
        });
        let is_equal = || models.iter().all(|model| model.evaluate(&a) == model.evaluate(&b));
        if a != b && sums::are_equal(&mut Bits::new(), &a, &b) {
            assert!(is_equal(), "seed {seed}: {a:?} and {b:?}");
            proved += 1;
        } else {
            unequal += usize::from(a != b && !is_equal());
        }
    }
    assert!(proved > 500 && unequal > 500, "{proved} and {unequal}");
}

#[test]
fn shortening_keeps_the_meaning() {
    let mut shortened = 0;
    for seed in 0..5_000 {
        let (random, widths) = (fastrand::Rng::with_seed(seed), &[7, 16, 20, 32, 64, 70]);
        let mut generator =
            Generator { random, widths, input_size: 9, observe: &mut |_, _| {}, pool: Vec::new() };
        let bit = mixed(&mut generator, 32, 4).extract(generator.random.u32(..20), 1);
        let copy = demand::shorten(std::slice::from_ref(&bit), &no_deadline()).unwrap().0.remove(0);
        shortened += usize::from(copy != bit);
        for model in [(); 8].map(|()| generator.model()) {
            assert_eq!(model.holds(&bit), model.holds(&copy), "{bit:?} in {model:?}");
        }
    }
    assert!(shortened > 1_000, "{shortened}");
}

#[test]
fn sweeping_agrees_with_z3_on_nearly_equal_terms() {
    let (mut sweeper, mut scripts, mut solved) = (Sweeper::new(), Vec::new(), 0);
    for seed in 0..160 {
        let (random, widths) = (fastrand::Rng::with_seed(seed / 2), &[2, 3, 5]);
        let mut generator =
            Generator { random, widths, input_size: 4, observe: &mut |_, _| {}, pool: Vec::new() };
        let a = mixed(&mut generator, 5, 4);
        let is_rare = Term::input(0, 4).equals(&Term::constant(32, generator.random.u64(..)));
        let fault = |term: &Term| {
            if seed % 2 == 0 { term.clone() } else { Term::ite(&is_rare, &term.inverted(), term) }
        };
        let differ = a.equals(&disguised(&a, &mut generator.random, fault)).inverted();
        let (conditions, model) = (vec![differ.clone()], Model::default());
        let mut problem = Narrowed { conditions, premises: Vec::new(), is_nonlinear: false, size: 0 };
        match sweeper.solve(&mut problem, 1, &model, Effort::LIGHT, &no_deadline()).unwrap() {
            Some(Verdict::Solved(changes)) => {
                assert!(model.with_bytes(&changes).holds(&differ), "seed {seed}");
                solved += 1;
            }
            Some(Verdict::Refuted(_)) => scripts.push(smt2_script(&[], &[differ])),
            None => scripts.push(smt2_script(&[], &[differ.xor(&problem.conditions[0])])),
        }
    }
    assert!(solved > 20 && scripts.len() >= 80, "{solved} and {}", scripts.len());
    for (is_satisfiable, script) in ask_z3(&scripts).into_iter().zip(&scripts) {
        assert!(!is_satisfiable, "{script}");
    }
}
