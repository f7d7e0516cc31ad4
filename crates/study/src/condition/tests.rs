use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, FloatRelation, OverflowOp, UnaryOp};
use everypath_artifacts::CPrinter;
use everypath_ir::{Program, Target, VariadicAbi};
use everypath_outcome::{Input, InputSource, Setup};
use everypath_term::{Model, Table, Term};
use fastrand::Rng;

use super::parse;
use crate::input_line;
use crate::scalars::Scalars;

const INPUTS: [(&str, u32, InputSource); 8] = [
    ("x", 4, InputSource::Signed),
    ("u", 4, InputSource::Unsigned),
    ("c", 1, InputSource::Signed),
    ("h", 2, InputSource::Unsigned),
    ("big", 8, InputSource::Signed),
    ("f", 4, InputSource::Float),
    ("d", 8, InputSource::Float),
    ("text", 3, InputSource::Memory { type_id: None, start: 0, is_array: false }),
];

fn subject() -> (Program, Vec<Input>, Scalars) {
    let mut end = 0;
    let inputs = INPUTS.map(|(name, size, source)| {
        end += size;
        Input { name: name.into(), offset: end - size, size, source, reading: None }
    });
    let program = Program::empty(Target { pointer_width: 64, variadic: VariadicAbi::X86_64 });
    let scalars = Scalars::of(&program, &Setup::default(), &inputs);
    (program, inputs.into(), scalars)
}

fn model(random: &mut Rng) -> Model {
    let byte = |_| if random.bool() { random.u8(..) } else { random.choice([0, 0, 1, 0x40, 0xff]).unwrap() };
    Model::from_bytes((0..34).map(byte).collect())
}

fn integer(random: &mut Rng, width: u32, depth: u32) -> Term {
    use BinaryOp::*;
    let other = random.choice([8, 16, 32, 64]).unwrap();
    let below = |random: &mut Rng, width| integer(random, width, depth - 1);
    match random.u32(..if depth == 0 { 3 } else { 13 }) {
        0 => Term::constant(width, random.i64(-130..130) as u64),
        1 | 2 => {
            let (offset, size) = random.choice([(0, 4), (4, 4), (8, 1), (9, 2), (11, 8), (32, 1)]).unwrap();
            let input = Term::input(offset, size);
            if random.bool() { input.resize(width) } else { input.sign_extend(width) }
        }
        3..=5 => {
            let op = random.choice([Add, Subtract, Multiply, And, Or, Xor]).unwrap();
            Term::binary(op, &below(random, width), &below(random, width))
        }
        6 => {
            let ops = [UnsignedDivide, SignedDivide, UnsignedRemainder, SignedRemainder];
            let shifts = [ShiftLeft, LogicalShiftRight, ArithmeticShiftRight];
            let op = random.choice([&ops[..], &shifts].concat()).unwrap();
            Term::binary(op, &below(random, width), &Term::constant(width, random.u64(1..8)))
        }
        7 => below(random, other).resize(width),
        8 => below(random, other).sign_extend(width).inverted(),
        9 => Term::ite(&condition(random, depth - 1), &below(random, width), &below(random, width)),
        10 => {
            let entries = (0..256).map(|index| u64::from((40..60).contains(&index)) * 9).collect();
            Term::lookup(&Table::new(width, entries), &below(random, 8))
        }
        11 => Term::unary(UnaryOp::CountOnes, &below(random, width)),
        _ => {
            let shared = below(random, width);
            Term::binary(Multiply, &shared, &shared.plus(&below(random, width)))
        }
    }
}

fn double(random: &mut Rng, depth: u32) -> Term {
    let apply = |op, operands: &[Term]| Term::float(op, FloatFormat::Double, operands);
    match random.u32(..if depth == 0 { 3 } else { 6 }) {
        0 => Term::constant(64, (random.f64() * 200.0 - 100.0).to_bits()),
        1 => Term::input(23, 8),
        2 => Term::float(FloatOp::Convert(FloatFormat::Double), FloatFormat::Single, &[Term::input(19, 4)]),
        3 => apply(FloatOp::FromSigned(32), &[integer(random, 32, depth - 1)]),
        _ => {
            let op = random
                .choice([FloatOp::Add, FloatOp::Divide, FloatOp::SquareRoot, FloatOp::Maximum])
                .unwrap();
            apply(op, &[double(random, depth - 1), double(random, depth - 1)])
        }
    }
}

fn condition(random: &mut Rng, depth: u32) -> Term {
    let width = random.choice([8, 16, 32, 64]).unwrap();
    let [left, right] = [(); 2].map(|()| integer(random, width, depth));
    let holds = match random.u32(..6) {
        0 => {
            let relation = FloatOp::Compare(FloatRelation(random.u8(1..15)));
            Term::float(relation, FloatFormat::Double, &[double(random, depth), double(random, depth)])
        }
        1 => {
            let ops = [OverflowOp::SignedAdd, OverflowOp::SignedMultiply, OverflowOp::UnsignedSubtract];
            Term::overflows(random.choice(ops).unwrap(), &left, &right)
        }
        2 if depth > 0 => condition(random, depth - 1).or(&condition(random, depth - 1)),
        _ => {
            let ops = [CompareOp::Equal, CompareOp::SignedLess, CompareOp::UnsignedLess];
            Term::compare(random.choice(ops).unwrap(), &left, &right)
        }
    };
    if random.bool() { holds } else { holds.inverted() }
}

#[test]
fn a_printed_condition_is_read_back_with_its_meaning() {
    let ((program, inputs, scalars), mut random) = (subject(), Rng::with_seed(7));
    for round in 0..3000 {
        let terms = [condition(&mut random, round % 4)];
        let mut printer = CPrinter::new(&program, &inputs, &terms);
        let text = [vec![printer.conjunction(&terms).unwrap()], printer.definitions()].concat().join("; ");
        let read = parse(&text, &scalars).unwrap_or_else(|| panic!("{text}"));
        for model in (0..20).map(|_| model(&mut random)) {
            assert_eq!(model.holds(&read), model.holds(&terms[0]), "{text} with {model:?}");
        }
    }
}

#[test]
fn a_printed_input_is_read_back() {
    let ((.., scalars), mut random) = (subject(), Rng::with_seed(8));
    for model in (0..1000).map(|_| model(&mut random)) {
        let line = input_line::print(&scalars, &model);
        let read = input_line::parse(&line, &scalars, &Model::default()).unwrap_or_else(|| panic!("{line}"));
        assert!(read == model || line.contains("NAN"), "{line}");
    }
    for line in ["x", "x =", "y = 1", "x = {1, 2}", "text = {1, 2", "text = \"ab", "text = \"abcd\"", "x = u"]
    {
        assert!(input_line::parse(line, &scalars, &Model::default()).is_none(), "{line}");
    }
}

#[test]
fn malformed_and_oversized_conditions_are_refused() {
    let (.., scalars) = subject();
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(1500), close.repeat(1500));
    let texts = [
        "",
        "x >",
        "x > 1 && ...",
        "y > 1",
        "text[3]",
        "text[x]",
        "(x",
        "x)",
        "x = 1",
        "d % 2",
        "'ab'",
        "\"a\"",
        "f(x)",
        "99999999999999999999",
        "t; int t = t + 1",
        "t[0]; int t[] = {[0 ... 4000000000] = 1}",
        "x; x",
        "é",
    ];
    let large = [
        nested("(", ")"),
        nested("!", ""),
        nested("x?1:", ""),
        nested("abs(", ")"),
        "x + ".repeat(9000) + "x",
    ];
    for text in texts.into_iter().chain(large.iter().map(String::as_str)) {
        assert!(parse(text, &scalars).is_none(), "{text}");
    }
}

#[test]
fn no_soup_of_tokens_panics() {
    let ((.., scalars), mut random) = (subject(), Rng::with_seed(9));
    let words = "x u c d f big 1 -1 0x80 2.5 1e999 'a' ( ( ) ) + - * / % << >> < == && ! ~ ? : , ; = [ ] { } (char) \
        (float) (long)  (__int128) int overflows(int, from_bits(double, bits_of( fabsl( bswap16( NAN \" \\";
    let words: Vec<_> = words.split_whitespace().collect();
    let mut accepted = 0;
    for _ in 0..100_000 {
        let text: Vec<_> = (0..random.usize(1..8)).map(|_| *random.choice(&words).unwrap()).collect();
        accepted += usize::from(parse(&text.join(" "), &scalars).is_some());
        input_line::parse(&format!("big = {}", text.join(" ")), &scalars, &Model::default());
    }
    assert!(accepted > 1000);
}
