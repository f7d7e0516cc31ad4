//! Each program in `tests/programs` reports the same values when lowered as when built natively.

use std::path::Path;
use std::process::Command;

use everypath_llvm::reload;

use crate::evaluate::reports;
use crate::support::{Folder, clang, fixture, load_valid, request};

const TARGETS: [&str; 3] =
    ["--target=x86_64-linux-gnu", "--target=i386-linux-gnu", "--target=aarch64-linux-gnu"];
const REPORT: &str =
    r#"int printf(const char *, ...); void report(unsigned long long n) { printf("%llu\n", n); }"#;

macro_rules! agree_with_native {
    ($($name:ident: $file:literal on $targets:expr;)*) => {$(
        #[test]
        fn $name() {
            check(&fixture($file), $targets);
        }
    )*};
}

agree_with_native! {
    aggregates: "aggregates.c" on &TARGETS;
    atomics: "atomics.c" on &TARGETS;
    control: "control.c" on &TARGETS;
    floats: "floats.c" on &TARGETS;
    globals: "globals.c" on &TARGETS;
    integers: "integers.c" on &TARGETS;
    variadic: "variadic.c" on &TARGETS;
    vectors: "vectors.c" on &TARGETS;
    wide: "wide.c" on &[TARGETS[0], TARGETS[2]];
    handwritten: "handwritten.ll" on &TARGETS[..1];
}

fn check(file: &Path, targets: &[&str]) {
    let expected = run_natively(file);
    assert!(expected.len() > 5);
    for target in targets {
        for level in ["-O0", "-O2"] {
            let flags = [target, level, "-fsigned-char", "-fno-math-errno", "-fPIE", "-Wall", "-Werror"];
            let loaded = load_valid(&request(&[file.into()], &flags));
            let actual = reports(&loaded.program);
            let difference = actual.iter().zip(&expected).position(|(actual, expected)| actual != expected);
            let values = difference.map(|index| (index, actual[index], expected[index]));
            assert_eq!((values, actual.len()), (None, expected.len()), "{target} {level}");
            let again = reload(&loaded.bitcode, "main").unwrap();
            assert!(
                format!("{again:?}") == format!("{:?}", loaded.program),
                "{target} {level} reloads differently"
            );
        }
    }
}

fn run_natively(file: &Path) -> Vec<u64> {
    let folder = Folder::new();
    let binary = folder.0.path().join("native");
    let mut build = clang();
    build.args(["-w", "-fsigned-char", "-ffp-contract=off"]).arg(file).arg(folder.write("report.c", REPORT));
    assert!(build.args(["-lm", "-o"]).arg(&binary).status().unwrap().success());
    let output = Command::new(binary).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().map(|line| line.parse().unwrap()).chain([output.status.code().unwrap() as u64]).collect()
}
