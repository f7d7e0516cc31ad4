//! AIGER files, read back and held against the evaluator and ABC.

#[allow(dead_code)]
#[path = "../../term/tests/support/mod.rs"]
mod support;

use std::io::BufRead;
use std::path::Path;
use std::process::Command;

use everypath_arith::{FloatFormat, FloatOp};
use everypath_solver::{AigerError, aiger};
use everypath_term::Term;
use support::Generator;

fn named(name: &str, term: &Term) -> (String, Term) {
    (name.to_owned(), term.clone())
}

fn simulate(mut file: &[u8], input: &[u8]) -> Vec<bool> {
    let mut numbers = || {
        let mut line = String::new();
        file.read_line(&mut line).unwrap();
        line.split_whitespace().filter_map(|word| word.parse().ok()).collect::<Vec<usize>>()
    };
    let [_, inputs, 0, outputs, gates] = numbers()[..] else { panic!("the header is malformed") };
    let outputs: Vec<usize> = (0..outputs).map(|_| numbers()[0]).collect();
    let mut values = vec![false];
    values.extend((0..inputs).map(|bit| input[bit / 8] >> (bit % 8) & 1 != 0));
    let value = |values: &[bool], literal: usize| values[literal / 2] != (literal % 2 == 1);
    let mut difference = || {
        let digits;
        (digits, file) = file.split_at(file.iter().position(|&byte| byte < 0x80).unwrap() + 1);
        digits.iter().rfold(0, |high, &digit| high << 7 | usize::from(digit & 0x7f))
    };
    for _ in 0..gates {
        let larger = 2 * values.len() - difference();
        let smaller = larger - difference();
        values.push(value(&values, larger) && value(&values, smaller));
    }
    outputs.into_iter().map(|literal| value(&values, literal)).collect()
}

#[test]
fn circuits_compute_what_the_evaluator_does() {
    let inputs = [named("a", &Term::input(0, 1)), named("b", &Term::input(1, 3))];
    for seed in 0..200 {
        let (random, widths) = (fastrand::Rng::with_seed(seed), &[1, 5, 8, 16]);
        let mut generator =
            Generator { random, widths, input_size: 4, observe: &mut |_, _| {}, pool: Vec::new() };
        let outputs = [1, 8, 16].map(|width| named("out", &generator.term(width, 4)));
        let file = aiger(&inputs, &outputs).unwrap();
        for model in [(); 8].map(|()| generator.model()) {
            let expected: Vec<bool> = (outputs.iter())
                .flat_map(|(_, term)| (0..term.width()).map(|bit| model.value(term) >> bit & 1 != 0))
                .collect();
            assert_eq!(simulate(&file, model.bytes()), expected, "{outputs:?} in {model:?}");
        }
    }
}

#[test]
fn abc_reads_the_files_whatever_the_names() {
    let [a, b] = [0, 1].map(|offset| Term::input(offset, 1));
    let (inputs, directory) =
        ([named("a b\n", &a), named("a_b_", &b)], Path::new(env!("CARGO_TARGET_TMPDIR")));
    for (file, term) in [("sum", a.plus(&b)), ("same", a.or(&b).plus(&a.and(&b))), ("other", a.xor(&b))] {
        let bytes = aiger(&inputs, &[named("a_b_", &term), named("", &Term::constant(2, 1))]).unwrap();
        std::fs::write(directory.join(format!("{file}.aig")), bytes).unwrap();
    }
    for (script, expected) in [
        ("cec sum.aig same.aig", "are equivalent"),
        ("cec sum.aig other.aig", "NOT EQUIVALENT"),
        ("read sum.aig; print_io", "a_b__2[7]"),
    ] {
        let output = Command::new("berkeley-abc").args(["-c", script]).current_dir(directory).output();
        let text = String::from_utf8(output.expect("berkeley-abc is installed").stdout).unwrap();
        assert!(text.contains(expected), "{script}: {text}");
    }
}

#[test]
fn what_has_no_circuit_is_refused() {
    let [a, b] = [0, 4].map(|offset| Term::input(offset, 4));
    let (inputs, sum) =
        ([named("a", &a)], Term::float(FloatOp::Add, FloatFormat::Single, &[a.clone(), b.clone()]));
    assert_eq!(aiger(&inputs, &[named("f", &sum)]), Err(AigerError::Floats("f".into())));
    assert_eq!(aiger(&inputs, &[named("f", &a.plus(&b))]), Err(AigerError::UnnamedInput("f".into())));
    assert_eq!(aiger(&[named("a", &a), named("b", &a)], &[]), Err(AigerError::NotAnInput("b".into())));
}
