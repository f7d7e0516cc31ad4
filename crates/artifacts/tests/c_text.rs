//! The C text of a term must mean what the term does, which clang is the judge of.

use std::fmt::Write;
use std::process::Command;

use everypath_arith::{
    BinaryOp, CompareOp, FloatFormat, FloatOp, FloatRelation, OverflowOp, mask, sign_extend,
};
use everypath_artifacts::{CPrinter, EssentialConditions};
use everypath_ir::{Position, Program, Target, VariadicAbi};
use everypath_outcome::{Condition, ConditionSource, Input, InputSource};
use everypath_term::{Model, Table, Term};
use fastrand::Rng;

const VARIABLES: [(&str, &str, u32, InputSource); 9] = [
    ("signed char", "c", 1, InputSource::Signed),
    ("unsigned char", "b", 1, InputSource::Unsigned),
    ("short", "s", 2, InputSource::Signed),
    ("int", "x", 4, InputSource::Signed),
    ("int", "y", 4, InputSource::Signed),
    ("unsigned", "u", 4, InputSource::Unsigned),
    ("long", "l", 8, InputSource::Signed),
    ("unsigned long", "w", 8, InputSource::Unsigned),
    ("double", "d", 8, InputSource::Float),
];
const INTEGER_BYTES: u32 = 32;
const WIDTHS: [u32; 12] = [1, 5, 8, 16, 31, 32, 32, 32, 40, 64, 64, 128];

#[test]
fn clang_agrees_with_the_value_of_random_terms() {
    let (program, inputs, mut random) = (program(), inputs(), Rng::with_seed(1));
    let mut source = String::from("#include <limits.h>\n#include <stdio.h>\nint main(void) {\n");
    for _ in 0..4000 {
        let (width, depth) = (random.choice([1, 8, 32, 32, 40, 64]).unwrap(), random.u32(1..=5));
        let term = random_term(&mut random, width, depth);
        let byte = |_| [0, 0, 0xff, 0x80, random.u8(..), random.u8(..)][random.usize(..6)];
        let model = Model::from_bytes((0..INTEGER_BYTES).map(byte).collect());
        let mut printer = CPrinter::new(&program, &inputs, [&term]);
        let text = printer.signed(&term);
        source += "{\n";
        for ((type_name, name, ..), input) in VARIABLES.iter().zip(&inputs) {
            let value = model.value(&Term::input(input.offset, input.size));
            write!(source, "{type_name} {name} = {value}u; ").unwrap();
        }
        source += &in_order_of_use(printer.definitions());
        let value = sign_extend(width, model.value(&term)) as u64;
        writeln!(source, "if ((__int128)({text}) != (long){value}u) puts({text:?});\n}}").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let (file, executable) = (folder.path().join("terms.c"), folder.path().join("terms"));
    std::fs::write(&file, source + "}\n").unwrap();
    let mut clang = Command::new(everypath_llvm::find_clang().unwrap());
    assert!(
        clang
            .args(["-std=c2x", "-fwrapv", "-w", "-o"])
            .arg(&executable)
            .arg(file)
            .status()
            .unwrap()
            .success()
    );
    let output = Command::new(executable).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    assert!(output.status.success());
}

fn in_order_of_use(mut definitions: Vec<String>) -> String {
    let name = |definition: &str| {
        definition.split(" = ").next().unwrap().rsplit(' ').next().unwrap().trim_end_matches("[]").to_owned()
    };
    let uses = |user: &str, used: &str| {
        user != used && user.split(|c: char| !c.is_alphanumeric()).any(|word| word == name(used))
    };
    let mut text = String::new();
    while let Some(ready) =
        definitions.iter().position(|user| !definitions.iter().any(|used| uses(user, used)))
    {
        text += &(definitions.remove(ready) + ";\n");
    }
    text
}

/// Has no operation that is undefined in C, apart from signed overflow.
fn random_term(random: &mut Rng, width: u32, depth: u32) -> Term {
    use BinaryOp::*;
    let number = |value| Term::from_u128(width, u128::from(value & mask(width.min(64))));
    if depth == 0 {
        let inputs = inputs();
        let input = &inputs[random.usize(..VARIABLES.len() - 1)];
        return match random.u32(..8) {
            0 => number(random.u64(..20)),
            1 => number(random.u64(..20).wrapping_neg()),
            2 => number(random.u64(..) << random.u32(..64)),
            3 => Term::input(random.u32(..INTEGER_BYTES - 8), random.u32(1..=8)).resize(width),
            4 | 5 if 8 * input.size < width => Term::input(input.offset, input.size).sign_extend(width),
            _ => Term::input(input.offset, input.size).resize(width),
        };
    }
    let (other, choice, mut own) = (random.choice(WIDTHS).unwrap(), random.u32(..12), random.fork());
    let mut operand = |width| random_term(random, width, depth - 1);
    match choice {
        0..3 if width == 1 => {
            let ops = [CompareOp::Equal, CompareOp::SignedLess, CompareOp::UnsignedLess];
            Term::compare(own.choice(ops).unwrap(), &operand(other), &operand(other))
        }
        0 if width > 4 => {
            let op = own.choice([UnsignedDivide, SignedDivide, UnsignedRemainder, SignedRemainder]).unwrap();
            // Neither 0 nor -1.
            let divisor = operand(width).or(&number(2)).and(&number(1).inverted());
            Term::binary(op, &operand(width), &divisor)
        }
        1 if width > 4 => {
            let op = own.choice([ShiftLeft, LogicalShiftRight, ArithmeticShiftRight]).unwrap();
            let amount = operand(width).and(&number((1 << width.ilog2()) - 1));
            Term::binary(op, &operand(width), &amount)
        }
        2 if width <= 64 => {
            let (index_width, values) = (own.choice([3, 6]).unwrap(), [0, own.u64(..), own.u64(..)]);
            let entries = (0..1 << index_width).map(|index| values[index / 5 % 3]).collect();
            Term::lookup(&Table::new(width, entries), &operand(index_width).resize(64))
        }
        3 => Term::ite(&operand(1), &operand(width), &operand(width)),
        4 => operand(width).inverted(),
        5 if other < width => operand(other).sign_extend(width),
        6 if other < width => Term::concat(&operand(other), &operand(width - other)),
        5 | 6 => operand(other).extract(own.u32(..=other - width), width),
        7 => operand(other).resize(width),
        8 => {
            let shared = operand(width);
            Term::binary(Multiply, &shared.plus(&operand(width)), &shared)
        }
        _ => {
            let op = own.choice([Add, Subtract, Multiply, And, Or, Xor]).unwrap();
            Term::binary(op, &operand(width), &operand(width))
        }
    }
}

#[test]
fn casts_appear_only_where_needed() {
    let [c, b, x, y, u, l] = ["c", "b", "x", "y", "u", "l"].map(variable);
    let less = |left: &Term, right: &Term| Term::compare(CompareOp::SignedLess, left, right);
    assert_eq!(text(&less(&y, &x)), "x > y");
    assert_eq!(text(&x.below(&y)), "(unsigned)x < (unsigned)y");
    assert_eq!(text(&u.below(&Term::constant(32, 3_000_000_000)).inverted()), "u >= 3000000000u");
    assert_eq!(text(&less(&c.sign_extend(32), &b.resize(32))), "c < b");
    assert_eq!(text(&less(&x.sign_extend(64), &l)), "x < l");
    assert_eq!(text(&x.minus(&Term::constant(32, 5))), "x - 5");
    assert_eq!(text(&x.equals(&Term::ones(32))), "x == -1");
    assert_eq!(text(&Term::overflows(OverflowOp::SignedMultiply, &x, &x)), "overflows(int, x * x)");
}

#[test]
fn float_comparisons_keep_their_meaning_for_nan() {
    let (d, one) = (variable("d"), Term::constant(64, 1f64.to_bits()));
    let float = |op, left: &Term| Term::float(op, FloatFormat::Double, &[left.clone(), one.clone()]);
    let compare = |outcomes| float(FloatOp::Compare(FloatRelation(outcomes)), &float(FloatOp::Subtract, &d));
    assert_eq!(text(&compare(FloatRelation::LESS)), "d - 1.0 < 1.0");
    assert_eq!(text(&compare(FloatRelation::LESS).inverted()), "!(d - 1.0 < 1.0)");
    assert_eq!(text(&compare(FloatRelation::EQUAL).inverted()), "d - 1.0 != 1.0");
}

#[test]
fn deep_and_shared_terms_give_little_text() {
    let x = variable("x");
    let square_and_mix = |term: Term, _| Term::binary(BinaryOp::Multiply, &term, &term).xor(&x);
    let chain = |term: Term, _| Term::binary(BinaryOp::Multiply, &term, &x).xor(&x);
    for term in [(0..100_000).fold(x.clone(), square_and_mix), (0..100_000).fold(x.clone(), chain)] {
        assert!(text(&term).len() < 20_000);
    }
}

#[test]
fn essential_conditions_hold_for_the_same_inputs() {
    let mut random = Rng::with_seed(2);
    let holds = |terms: &[Term], byte| terms.iter().all(|term| Model::from_bytes(vec![byte]).holds(term));
    let mut dropped = 0;
    for _ in 0..500 {
        let witness = Model::from_bytes(vec![random.u8(..)]);
        let condition = |_| {
            let near = witness.byte(0).wrapping_add_signed(random.i8(-4..=4));
            let mut sides = [variable("c"), Term::constant(8, near.into())];
            random.shuffle(&mut sides);
            let op =
                random.choice([CompareOp::Equal, CompareOp::SignedLess, CompareOp::UnsignedLess]).unwrap();
            let term = Term::compare(op, &sides[0], &sides[1]);
            let term = if witness.holds(&term) { term } else { term.inverted() };
            Condition { term, source: ConditionSource::Branch, position: Position::default(), implied: false }
        };
        let conditions: Vec<_> = (0..6).map(condition).collect();
        let all: Vec<_> = conditions.iter().map(|condition| condition.term.clone()).collect();
        let essential = EssentialConditions::of(&conditions).terms;
        assert!((0..=255).all(|byte| holds(&all, byte) == holds(&essential, byte)), "{all:?}");
        dropped += all.len() - essential.len();
    }
    assert!(dropped > 500);
}

fn text(term: &Term) -> String {
    let (program, inputs) = (program(), inputs());
    let mut printer = CPrinter::new(&program, &inputs, [term]);
    let text = match term.width() {
        1 => printer.conjunction(std::slice::from_ref(term)).unwrap(),
        _ => printer.signed(term),
    };
    text + &printer.definitions().concat()
}

fn variable(name: &str) -> Term {
    inputs()
        .iter()
        .find(|input| input.name == name)
        .map(|input| Term::input(input.offset, input.size))
        .unwrap()
}

fn inputs() -> Vec<Input> {
    let mut end = 0;
    let input = |&(_, name, size, source): &(&str, &str, u32, InputSource)| {
        end += size;
        Input { name: name.into(), offset: end - size, size, source, reading: None }
    };
    VARIABLES.iter().map(input).collect()
}

fn program() -> Program {
    Program::empty(Target { pointer_width: 64, variadic: VariadicAbi::X86_64 })
}
