//! Pairs of computations that are too hard for plain SAT.

use everypath_arith::BinaryOp::*;
use everypath_solver::{Answer, Options, PathCondition, Solver};
use everypath_term::{Table, Term};

fn word(value: u64) -> Term {
    Term::constant(32, value)
}

fn left(value: &Term, distance: u64) -> Term {
    Term::binary(ShiftLeft, value, &Term::constant(value.width(), distance))
}

fn right(value: &Term, distance: u64) -> Term {
    Term::binary(LogicalShiftRight, value, &Term::constant(value.width(), distance))
}

fn inputs(first: u32, count: u32) -> Vec<Term> {
    (first..first + count).map(|place| Term::input(4 * place, 4)).collect()
}

/// Expects that the layer itself shows the pairs equal.
fn prove(path: &PathCondition, ours: &[Term], theirs: &[Term]) {
    let mut solver = Solver::new(Options::default());
    for (a, b) in ours.iter().zip(theirs) {
        let answer = solver.check(path, &a.equals(b).inverted());
        assert!(matches!(answer, Answer::Impossible), "{answer:?}");
    }
    let layers = solver.statistics().layers;
    assert_eq!(layers.iter().find(|it| it.name == "equivalence").unwrap().answered, ours.len() as u64);
}

fn refute(ours: &Term, theirs: &Term) {
    let differ = ours.equals(theirs).inverted();
    match Solver::new(Options::default()).check(&PathCondition::default(), &differ) {
        Answer::Possible(model) => assert!(model.holds(&differ)),
        other => panic!("{other:?}"),
    }
}

/// Rounds in the manner of SHA-1. `step` gives the new word from the state and a word of the message.
fn hash(input: &[Term], step: impl Fn(usize, &[Term], &Term) -> Term) -> Vec<Term> {
    let (mut state, mut message) = (input[..5].to_vec(), input[5..].to_vec());
    for round in 0..48 {
        message.push(message[round].xor(&message[round + 5]).plus(&right(&message[round + 7], 3)));
        state[4] = step(round, &state, &message[round]);
        state.rotate_right(1);
    }
    state
}

fn plain_step(round: usize, state: &[Term], message: &Term) -> Term {
    let [a, b, c, d, e] = state else { unreachable!() };
    let mixed = match round % 2 {
        0 => b.and(c).or(&b.inverted().and(d)),
        _ => b.and(c).or(&b.and(d)).or(&c.and(d)),
    };
    left(a, 5).or(&right(a, 27)).plus(&mixed).plus(e).plus(message).plus(&word(0x5a82_7999))
}

fn tuned_step(round: usize, state: &[Term], message: &Term) -> Term {
    let [a, b, c, d, e] = state else { unreachable!() };
    let early = e.plus(&word(0x5a82_7999)).plus(message).plus(&right(a, 27));
    let mixed = match round % 2 {
        0 => early.plus(&d.xor(&b.and(&c.xor(d)))),
        _ => early.plus(&b.and(c)).plus(&d.and(&b.xor(c))),
    };
    mixed.resize(64).plus(&Term::binary(Multiply, &a.resize(64), &Term::constant(64, 32))).resize(32)
}

#[test]
fn two_versions_of_a_hash_are_equal_word_by_word() {
    let input = inputs(0, 13);
    prove(&PathCondition::default(), &hash(&input, plain_step), &hash(&input, tuned_step));
}

#[test]
fn the_paths_equations_are_used() {
    let (ours, theirs, mut path) = (inputs(0, 13), inputs(13, 13), PathCondition::default());
    ours.iter().zip(&theirs).for_each(|(a, b)| path.assume(a.equals(b)));
    prove(&path, &hash(&ours, plain_step)[..1], &hash(&theirs, tuned_step));
}

#[test]
fn a_hash_that_is_wrong_on_one_word_in_billions_is_refuted() {
    let faulty = |round, state: &[Term], message: &Term| {
        let is_rare = message.equals(&word(0xdead_beef)).and(&Term::boolean(round == 6));
        tuned_step(round, state, message).plus(&is_rare.resize(32))
    };
    let input = inputs(0, 13);
    refute(&hash(&input, plain_step)[0], &hash(&input, faulty)[0]);
}

#[test]
fn a_checksum_by_table_equals_one_by_bits() {
    const POLYNOMIAL: u64 = 0xedb8_8320;
    let by_choice =
        |crc: Term, _| Term::ite(&crc.resize(1), &right(&crc, 1).xor(&word(POLYNOMIAL)), &right(&crc, 1));
    let by_mask =
        |crc: Term, _| right(&crc, 1).xor(&word(0).minus(&crc.and(&word(1))).and(&word(POLYNOMIAL)));
    let entries = (0..256).map(|byte| (0..8).fold(word(byte), by_choice).as_u64().unwrap());
    let table = Table::new(32, entries.collect());
    let checksum = |step: &dyn Fn(Term) -> Term| {
        [(4..132).fold(Term::input(0, 4), |crc, offset| step(crc.xor(&Term::input(offset, 1).resize(32))))]
    };
    let by_table = checksum(&|crc| Term::lookup(&table, &crc.and(&word(255))).xor(&right(&crc, 8)));
    prove(&PathCondition::default(), &by_table, &checksum(&|crc| (0..8).fold(crc, by_choice)));
    prove(&PathCondition::default(), &by_table, &checksum(&|crc| (0..8).fold(crc, by_mask)));
}

#[test]
fn counting_bits_one_by_one_equals_counting_in_parallel() {
    let value = Term::input(0, 4);
    let count = |sum: Term, bit| Term::ite(&value.extract(bit, 1), &sum.plus(&word(1)), &sum);
    let masks = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0xffff].map(word);
    let fold = |sum: Term, step: usize| sum.and(&masks[step]).plus(&right(&sum, 1 << step).and(&masks[step]));
    prove(&PathCondition::default(), &[(0..32).fold(word(0), count)], &[(0..5).fold(value.clone(), fold)]);
}

/// With 64-bit variables, whose upper halves fill with carries that nothing reads.
#[test]
fn a_cipher_in_wider_words_equals_the_plain_one() {
    let cipher = |width| {
        let input: Vec<Term> = inputs(0, 4).iter().map(|it| it.resize(width)).collect();
        let (mut a, mut b, low) = (input[0].clone(), input[1].clone(), Term::constant(width, 0xffff_ffff));
        for round in 1..=32 {
            let sum = b.plus(&Term::constant(width, 0x9e37_79b9 * round));
            let mixed = left(&b, 4).plus(&input[2]).xor(&sum).xor(&right(&b.and(&low), 5).plus(&input[3]));
            (a, b) = (b, if width == 32 { a.plus(&mixed).plus(&sum) } else { a.plus(&sum).plus(&mixed) });
        }
        [b.resize(32)]
    };
    prove(&PathCondition::default(), &cipher(32), &cipher(64));
    prove(&PathCondition::default(), &cipher(64), &cipher(32));
}

#[test]
fn an_upper_byte_of_a_sum_is_the_same_at_any_width() {
    let input = inputs(0, 12);
    let narrow = input.iter().fold(Term::constant(24, 0), |sum, it| sum.plus(&it.resize(24)));
    let wide = input.iter().rfold(word(0), |sum, it| sum.plus(it));
    prove(&PathCondition::default(), &[narrow.extract(16, 8)], &[wide.extract(16, 8)]);
}

#[test]
fn decrypting_by_tables_undoes_encrypting() {
    let mut forward: Vec<u64> = (0..256).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut forward);
    let backward: Vec<u64> =
        (0..256).map(|it| forward.iter().position(|&to| to == it).unwrap() as u64).collect();
    // Mixing is a linear involution. Both directions have it built into their tables.
    let mixed = |word: u32| word.rotate_left(3) ^ word.rotate_left(19) ^ word.rotate_left(16);
    let round = |boxes: &[u64], value: &Term| {
        let part = |byte: u32| {
            let entries = boxes.iter().map(|&it| mixed((it as u32) << (8 * byte)).into()).collect();
            Term::lookup(&Table::new(32, entries), &value.extract(8 * byte, 8))
        };
        (0..4).map(part).fold(word(0), |all, part| all.xor(&part))
    };
    let (input, unchanged) = (inputs(0, 9), (0..256).collect::<Vec<_>>());
    let secret = input[1..].iter().fold(input[0].clone(), |value, key| round(&forward, &value.xor(key)));
    let undo = |value: Term, key: &Term| round(&backward, &value).xor(&round(&unchanged, key));
    let plain = round(&unchanged, &input[1..].iter().rfold(round(&unchanged, &secret), undo));
    prove(&PathCondition::default(), &[plain], &input);
}
