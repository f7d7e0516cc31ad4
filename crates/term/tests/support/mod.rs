//! Random terms, and z3 as the judge of what they mean.

use std::io::Write;
use std::process::{Command, Stdio};

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp};
use everypath_term::{Model, Node, Table, Term};

/// Runs the scripts in one z3, and gives its answer to each: whether it is satisfiable.
pub fn ask_z3(scripts: &[String]) -> Vec<bool> {
    let mut command = Command::new("z3");
    let mut z3 =
        command.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("z3 is installed");
    let (mut input, text) = (z3.stdin.take().unwrap(), scripts.join("(reset)\n"));
    let writer = std::thread::spawn(move || input.write_all(text.as_bytes()).unwrap());
    let output = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    writer.join().unwrap();
    let answer = |(line, script): (&str, &String)| match line {
        "sat" | "unsat" => line == "sat",
        _ => panic!("z3 answered {line} to\n{script}"),
    };
    let answers: Vec<bool> = output.lines().zip(scripts).map(answer).collect();
    assert_eq!(answers.len(), scripts.len());
    answers
}

/// Reuses its own subterms often, because most rewrites look for a repeated one.
pub struct Generator<'a> {
    pub random: fastrand::Rng,
    pub widths: &'a [u32],
    pub input_size: u32,
    /// Sees each node that is asked for, and the term that was built for it.
    pub observe: &'a mut dyn FnMut(Node<'_>, &Term),
    pub pool: Vec<Term>,
}

impl Generator<'_> {
    pub fn model(&mut self) -> Model {
        let filler = [0, 0xff, 0x80, 0x7f][self.random.usize(..4)];
        let byte = |_| match self.random.u8(..4) {
            0 => self.random.u8(..),
            1 => self.random.u8(..4),
            _ => filler,
        };
        Model::from_bytes((0..self.input_size).map(byte).collect())
    }

    pub fn width(&mut self) -> u32 {
        self.widths[self.random.usize(..self.widths.len())]
    }

    pub fn constant(&mut self, width: u32) -> Term {
        let power = Term::binary(
            BinaryOp::ShiftLeft,
            &Term::constant(width, 1),
            &Term::constant(width, self.random.u32(..width).into()),
        );
        let value = match self.random.u8(..8) {
            0 => Term::from_limbs(width, &[self.random.u64(..), self.random.u64(..)]),
            1 => power,
            2 => power.plus(&Term::ones(width)),
            3 => Term::constant(width, self.random.u64(..40)),
            _ => Term::constant(width, self.random.u64(..5)),
        };
        if self.random.u8(..5) == 0 { value.inverted() } else { value }
    }

    pub fn term(&mut self, width: u32, depth: u32) -> Term {
        let earlier: Vec<&Term> =
            self.pool.iter().rev().filter(|term| term.width() == width).take(4).collect();
        if self.random.u8(..4) == 0
            && let Some(term) = self.random.choice(earlier)
        {
            return term.clone();
        }
        let term = if depth == 0 { self.input(width) } else { self.operation(width, depth - 1) };
        self.pool.push(term.clone());
        term
    }

    fn input(&mut self, width: u32) -> Term {
        let bytes = width.div_ceil(8).min(self.input_size);
        let offset = self.random.u32(..=self.input_size - bytes);
        let aligned = if self.random.u8(..8) == 0 { offset } else { offset / bytes * bytes };
        Term::input(aligned, bytes).resize(width)
    }

    fn operand(&mut self, width: u32, depth: u32, constants_in_ten: u8) -> Term {
        let depth = if self.random.u8(..4) == 0 { self.random.u32(..=depth) } else { depth };
        if self.random.u8(..10) < constants_in_ten { self.constant(width) } else { self.term(width, depth) }
    }

    fn pair(&mut self, width: u32, depth: u32) -> (Term, Term) {
        (self.operand(width, depth, 1), self.operand(width, depth, 5))
    }

    fn make(&mut self, node: Node<'_>, width: u32) -> Term {
        let term = Term::from_node(node, width);
        (self.observe)(node, &term);
        term
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    pub fn comparison(&mut self, depth: u32) -> Term {
        use {CompareOp::*, OverflowOp::*};
        let width = self.width();
        let (a, b) = self.pair(width, depth);
        let overflows =
            [SignedAdd, SignedSubtract, SignedMultiply, UnsignedAdd, UnsignedSubtract, UnsignedMultiply];
        let comparisons =
            [Equal, Equal, NotEqual, UnsignedLess, UnsignedLessOrEqual, SignedLess, SignedLessOrEqual];
        let node = match self.random.u8(..6) {
            0 => Node::Overflow(self.pick(&overflows), &a, &b),
            _ => Node::Compare(self.pick(&comparisons), &a, &b),
        };
        self.make(node, 1)
    }

    /// Reads one of four cells at an index that may or may not be confined to them.
    fn read_from_written_array(&mut self, width: u32, depth: u32) -> Term {
        let index_width = 2 + u32::from(self.random.u8(..4) == 0);
        let is_at = |index: &Term, place: usize| index.equals(&Term::constant(index_width, place as u64));
        let mut cells = [(); 4].map(|()| self.constant(width));
        for _ in 0..self.random.u8(1..3) {
            let (index, value) = (self.input(index_width), self.operand(width, depth.min(1), 2));
            for (place, cell) in cells.iter_mut().enumerate().filter(|_| self.random.u8(..16) > 0) {
                *cell = Term::ite(&is_at(&index, place), &value, cell);
            }
        }
        let index = self.input(index_width);
        let choose = |rest, place| self.make(Node::Ite(&is_at(&index, place), &cells[place], &rest), width);
        (0..3).rfold(cells[3].clone(), choose)
    }

    fn operation(&mut self, width: u32, depth: u32) -> Term {
        use {BinaryOp::*, UnaryOp::*};
        let other = self.width();
        match self.random.u8(..20) {
            ..12 if width == 1 => self.comparison(depth),
            0 | 1 if other < width => {
                let (high, low) = (self.operand(width - other, depth, 2), self.operand(other, depth, 2));
                self.make(Node::Concat(&high, &low), width)
            }
            2..=5 if other < width => {
                let value = self.term(other, depth);
                let node =
                    if self.random.bool() { Node::ZeroExtend(&value) } else { Node::SignExtend(&value) };
                self.make(node, width)
            }
            0..=4 if other > width => {
                let low = if self.random.bool() { 0 } else { self.random.u32(..=other - width) };
                let value = self.term(other, depth);
                self.make(Node::Extract { value: &value, low }, width)
            }
            12 if self.random.u8(..3) == 0 => self.read_from_written_array(width, depth),
            6 | 12 => {
                let (condition, then) = (self.term(1, depth), self.operand(width, depth, 5));
                let otherwise = self.operand(width, depth, 5);
                self.make(Node::Ite(&condition, &then, &otherwise), width)
            }
            7 if width <= 64 && other <= 64 => {
                let entries = (0..self.random.u8(1..20)).map(|_| self.constant(width).range().0).collect();
                let index = self.term(other, depth);
                self.make(Node::Lookup(&Table::new(width, entries), &index), width)
            }
            8 => {
                let ops = [CountOnes, LeadingZeros, TrailingZeros, ReverseBits, SwapBytes];
                let (op, value) =
                    (self.pick(&ops[..4 + usize::from(width.is_multiple_of(8))]), self.term(width, depth));
                self.make(Node::Unary(op, &value), width)
            }
            13 => self.term(width, depth).inverted(),
            kind => {
                let divisions = [UnsignedDivide, SignedDivide, UnsignedRemainder, SignedRemainder];
                let op = match kind % 5 {
                    0 => self.pick(&[Multiply, Multiply, ShiftLeft, LogicalShiftRight, ArithmeticShiftRight]),
                    1 => self.pick(&divisions),
                    2 => self.pick(&[And, Or, Xor]),
                    _ => self.pick(&[Add, Add, Subtract]),
                };
                let (mut a, b) = self.pair(width, depth);
                if self.random.u8(..12) == 0 {
                    let earlier = self.pick(&[Multiply, ShiftLeft, op]);
                    a = self.make(Node::Binary(earlier, &a, &b), width);
                }
                self.make(Node::Binary(op, &a, &b), width)
            }
        }
    }
}
