//! Random programs on which merging must agree with native runs and with listing paths.
//!
//! `GENERATED_PROGRAMS=N` makes more of them.

use std::fmt::Write;
use std::fs;

use fastrand::Rng;
use libtest_mimic::Trial;

use crate::proofs::verify;
use crate::scratch::{Scratch, finish, trial};

const PRELUDE: &str = "#include <stdlib.h>\n#include <string.h>\n\
    static unsigned char cells[8], wide[700];\nstatic unsigned *blocks[3];\n";
const STATEMENTS: usize = 9;

pub fn trials() -> Vec<Trial> {
    let count = std::env::var("GENERATED_PROGRAMS").map_or(12, |count| count.parse().unwrap());
    let pair = |seed: u64| {
        [
            trial(format!("generated::values::{seed}"), move |scratch| {
                agrees_with_native_runs(scratch, seed)
            }),
            trial(format!("generated::bugs::{seed}"), move |scratch| agrees_with_run(scratch, seed)),
        ]
    };
    (0..count).flat_map(pair).collect()
}

fn agrees_with_native_runs(scratch: &Scratch, seed: u64) {
    let code = Generator::program(seed, false);
    let native = "#include <stdio.h>\nint main(int count, char **words) { printf(\"%uu,\", compute(atoi(words[1]))); }";
    fs::write(scratch.path().join("native.c"), format!("{code}{native}")).unwrap();
    let clang = everypath_llvm::find_clang().unwrap();
    assert_eq!(finish(&mut scratch.command(clang, &["-w", "native.c", "-o", "native"])).status, Some(0));
    let results =
        finish(&mut scratch.command("sh", &["-c", "for x in $(seq 0 63); do ./native $x; done"])).stdout;
    let harness = format!(
        "#include <everypath.h>\nstatic const unsigned results[64] = {{{}}};\nint main(void) {{\n\
         unsigned x = __VERIFIER_nondet_uchar() % 64;\nklee_assert(compute(x) == results[x] + (x == WRONG));\n}}",
        String::from_utf8(results).unwrap()
    );
    let program = scratch.path().join("program.c");
    fs::write(&program, format!("{code}{harness}")).unwrap();
    for (wrong, flags, status) in [(99, &[][..], 0), (99, &["--no-path-sat"], 0), (seed % 64, &[], 1)] {
        let (finished, _) =
            verify(scratch, &program, &[&["--strategy=merge", &format!("-DWRONG={wrong}")], flags].concat());
        assert_eq!(finished.status, Some(status), "{code}{flags:?} {}", finished.text());
    }
}

fn agrees_with_run(scratch: &Scratch, seed: u64) {
    let code = Generator::program(seed, true);
    let program = scratch.path().join("program.c");
    let harness = "#include <everypath.h>\nint main(void) { compute(__VERIFIER_nondet_uchar() % 64); }";
    fs::write(&program, format!("{code}{harness}")).unwrap();
    let (listed, all) = scratch.run(&program, &["--tests=none"]);
    assert_eq!(all["complete"], true, "{code}{}", listed.text());
    let (finished, _) = verify(scratch, &program, &["--strategy=merge"]);
    assert_eq!(finished.status, listed.status, "{code}{}{}", listed.text(), finished.text());
    let (merged, summary) = scratch.run(&program, &["--merge", "--tests=none"]);
    assert!(merged.status == listed.status && summary["complete"] == true, "{code}{}", merged.text());
}

struct Generator {
    random: Rng,
    text: String,
    /// How many more statements may lack the guard that makes them safe.
    risks: u32,
    /// The functions before this one may be called.
    function: usize,
}

impl Generator {
    fn program(seed: u64, is_risky: bool) -> String {
        let mut generator = Self {
            random: Rng::with_seed(seed),
            text: PRELUDE.into(),
            risks: 2 * u32::from(is_risky),
            function: 0,
        };
        for function in 0..3 {
            generator.function = function;
            writeln!(generator.text, "static unsigned f{function}(unsigned x, unsigned *out) {{").unwrap();
            generator.text += "unsigned a = x, b = 3, c = x >> 2, *p = &b;\n";
            (0..STATEMENTS).for_each(|_| generator.statement(0, false));
            generator.text += "return a + b * 3 + c * 5 + *p;\n}\n";
        }
        generator.text
            + "static unsigned compute(unsigned x) {\nunsigned out = 1, sum = f2(x, &out);\n\
               for (int i = 0; i < 8; i++) sum = sum * 3 + cells[i] + wide[i * 11];\n\
               for (int i = 0; i < 3; i++) if (blocks[i]) sum += *blocks[i], free(blocks[i]);\nreturn sum ^ out;\n}\n"
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) {
        let (value, other, condition) = (self.value(2), self.value(1), self.condition());
        let (place, block) =
            (self.pick(&["a", "b", "c", "*p", "*out"]), format!("blocks[{}]", self.random.u8(..3)));
        let is_risky = self.risks > 0 && self.random.u8(..6) == 0;
        let kind = self.random.u8(..if depth < 2 { 18 } else { 13 });
        self.risks -= u32::from(is_risky && (3..=7).contains(&kind));
        let line = match kind {
            0..=2 => format!("{place} = {value};"),
            3 => format!("cells[{other} % {}] = {value};", if is_risky { 9 } else { 8 }),
            4 | 5 if is_risky => format!("if ({condition}) {block} = calloc(1, 4);"),
            4 | 5 => format!("if ({condition} && !{block}) *({block} = malloc(4 + {other} % 2)) = {value};"),
            6 => format!("if ({condition}) free({block}){};", if is_risky { String::new() } else { format!(", {block} = 0") }),
            7 if is_risky => format!("{{ unsigned unset; if ({condition}) unset = 1; if (({other}) % 5 == 1 && unset) a++; }}"),
            7 => format!("if ({block}) *{block} += {value};"),
            8 => format!("p = {condition} ? {} : out;", self.pick(&["&a", "&b", "&c"])),
            9 if self.function > 0 && !is_in_loop => format!("{place} ^= 1; a = f{}({other}, &c);", self.random.usize(..self.function)),
            9 | 10 if is_in_loop => format!("if ({condition}) {};", self.pick(&["break", "continue"])),
            10 => format!("if ({condition} && {}) return {value};", self.condition()),
            11 => format!("wide[{other} % 8 * 11 + {value} % 2 * 300] = {value};"),
            9 | 12 => format!("memset(cells + {other} % 4, {value}, x % 5);"),
            13..=15 => return self.nested(&[format!("if ({condition}) {{"), "} else {".into()], depth, is_in_loop),
            16 => return self.nested(&[format!("for (unsigned i{depth} = 0, end = {other} & 3; i{depth} < end && i{depth} < 3; i{depth}++) {{")], depth, true),
            _ => return self.nested(&[format!("switch ({other} % 5) {{ case 0:;"), "case 1: case 3:;".into(), "break; default:;".into()], depth, false),
        };
        writeln!(self.text, "{line}").unwrap();
    }

    fn nested(&mut self, openings: &[String], depth: u32, is_in_loop: bool) {
        for opening in openings {
            writeln!(self.text, "{opening}").unwrap();
            (0..self.random.u8(1..3)).for_each(|_| self.statement(depth + 1, is_in_loop));
        }
        self.text += "}\n";
    }

    fn condition(&mut self) -> String {
        match self.random.u8(..5) {
            0 => format!("({} {} {})", self.condition(), self.pick(&["&&", "||"]), self.condition()),
            1 | 2 => format!("({} >> {} & 1)", self.value(0), self.random.u8(..4)),
            _ => format!(
                "({} % 7 {} {})",
                self.value(1),
                self.pick(&["<", "==", "!=", ">"]),
                self.random.u8(1..6)
            ),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        match self.random.u8(..if depth == 0 { 4 } else { 8 }) {
            0 => format!("{}u", self.random.u8(..)),
            1..=3 => self.pick(&["x", "x", "a", "b", "c", "*p", "*out"]).into(),
            4 => format!("(0u + cells[{} % 8])", self.value(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.value(depth - 1),
                self.pick(&["+", "-", "^", "&", "|"]),
                self.value(depth - 1)
            ),
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }
}
