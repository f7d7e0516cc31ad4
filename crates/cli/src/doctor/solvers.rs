//! Tries the SMT solvers.

use std::process::Command;

use super::{Fault, Finding, Workbench};

/// Only x = 7 satisfies it.
const QUERY: &str = "(set-option :produce-models true)\n(set-logic QF_BV)\n(declare-const x (_ BitVec 8))\n\
    (assert (= (bvmul x #x03) #x15))\n(check-sat)\n(get-value (x))\n(exit)\n";
const WAYS_TO_WRITE_SEVEN: [&str; 3] = ["#x07", "#b00000111", "bv7 "];

pub struct Solver {
    /// As `--solver` takes it.
    pub name: &'static str,
    program: &'static str,
    arguments: &'static [&'static str],
    mend: &'static str,
}

pub const Z3: Solver = Solver {
    name: "z3",
    program: "z3",
    arguments: &["-in", "-smt2"],
    mend: "install z3 (on Debian and Ubuntu, `apt install z3`)",
};

pub const OTHERS: [Solver; 3] = [
    Solver {
        name: "bitwuzla",
        program: "bitwuzla",
        arguments: &[],
        mend: "install it from https://bitwuzla.github.io",
    },
    Solver {
        name: "cvc5",
        program: "cvc5",
        arguments: &["--lang=smt2", "--fp-exp"],
        mend: "install cvc5 (on Debian and Ubuntu, `apt install cvc5`)",
    },
    Solver {
        name: "yices",
        program: "yices-smt2",
        arguments: &[],
        mend: "install it from https://yices.csl.sri.com",
    },
];

impl Solver {
    pub fn check(&self, bench: &Workbench) -> Finding {
        let fault = |what: String| Fault::new(what, self.mend);
        let outcome = bench.run(Command::new(self.program).args(self.arguments), QUERY).map_err(fault)?;
        let is_right = outcome.text.lines().any(|line| line.trim() == "sat")
            && WAYS_TO_WRITE_SEVEN.iter().any(|seven| outcome.text.contains(seven));
        if !is_right {
            return Err(fault(format!("`{}` did not solve a query: {}", self.program, outcome.complaint())));
        }
        let version = bench.output_of(self.program, &["--version"]).unwrap_or_default();
        let number = version.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        Ok(number.map_or("it solves a query".into(), |number| format!("version {number} solves a query")))
    }
}
