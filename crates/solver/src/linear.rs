//! Sums and differences as linear arithmetic over the integers, which a SAT solver finds hard.
//!
//! A term's value is a linear form minus some multiple of two to its width. Where ranges do not settle that
//! multiple, it becomes a variable. Whatever is not linear becomes a variable too, so a refutation is sound,
//! and a solution is only a proposal.

mod simplex;

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, sign_extend};
use everypath_term::{Bounds, Node};
use smallvec::{SmallVec, smallvec};

use self::simplex::{Outcome, Ranges, System};
use crate::fact::input_range;
use crate::problem::{Changes, Problem, Verdict, write_input};
use crate::tape::{Requirement, Tape};
use crate::value_set::Reading;

/// Operators below this depth count as variables. It limits the recursion.
const DEEPEST: u32 = 96;
const MOST_VARIABLES: usize = 160;
const LARGEST_COEFFICIENT: u64 = 1 << 24;

pub(crate) fn solve(tape: &Tape<'_>, problem: &Problem<'_>, effort: usize) -> Option<Verdict> {
    let Some(bounds) = tape.bounds(tape.steps.len()) else { return Some(problem.refuted_as_a_whole()) };
    let mut values = Vec::new();
    tape.run(&tape.read(problem.model), &mut values);
    let (forms, wrapped) = (vec![None; tape.steps.len()], vec![[None, None]; tape.steps.len()]);
    let mut translation = Translation {
        tape,
        bounds,
        values,
        forms,
        wrapped,
        system: System::default(),
        inputs: Vec::new(),
        has_arithmetic: false,
    };
    // The oldest facts come first, since the wrapping of a later sum is often settled by them.
    for requirement in tape.requirements.iter().rev() {
        translation.require(requirement);
        if translation.system.variable_count() > MOST_VARIABLES {
            return None;
        }
    }
    match translation.has_arithmetic.then(|| translation.system.solve(effort))? {
        Outcome::Infeasible => Some(problem.refuted_as_a_whole()),
        Outcome::Unknown => None,
        Outcome::Feasible(solution) => {
            let mut changes = Changes::new();
            for (variable, range) in translation.inputs {
                write_input(&mut changes, range, solution[variable] as u64);
            }
            problem.verified(&changes).map(|_| Verdict::Solved(changes))
        }
    }
}

/// A constant, plus variables with their coefficients.
#[derive(Clone, Default)]
struct Form {
    terms: SmallVec<[(usize, i64); 4]>,
    constant: i128,
}

impl Form {
    fn constant(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    fn variable(variable: usize) -> Self {
        Self { terms: smallvec![(variable, 1)], constant: 0 }
    }

    /// `self + factor * other`, unless its numbers grow too large to compute with.
    fn plus(mut self, factor: i64, other: &Self) -> Option<Self> {
        for &(variable, coefficient) in &other.terms {
            let addend = coefficient.checked_mul(factor)?;
            match self.terms.iter_mut().find(|term| term.0 == variable) {
                Some(term) => term.1 = term.1.checked_add(addend)?,
                None => self.terms.push((variable, addend)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor.into())?)?;
        let is_small = self.terms.iter().all(|term| term.1.unsigned_abs() <= LARGEST_COEFFICIENT);
        (is_small && self.constant.unsigned_abs() < 1 << 90).then_some(self)
    }
}

struct Translation<'a> {
    tape: &'a Tape<'a>,
    bounds: Vec<Bounds>,
    /// In the path's model, where the search starts.
    values: Vec<u64>,
    /// For each step, a form that equals it modulo two to its width.
    forms: Vec<Option<Form>>,
    /// For each step and reading, a form that equals it.
    wrapped: Vec<[Option<Form>; 2]>,
    system: System,
    /// Variables that stand for inputs, with their offsets and sizes.
    inputs: Vec<(usize, (u32, u32))>,
    has_arithmetic: bool,
}

impl Translation<'_> {
    /// Leaving a requirement out is safe.
    fn require(&mut self, requirement: &Requirement<'_>) -> Option<()> {
        const FAR: i128 = 1 << 100;
        let (step, values) = (&self.tape.steps[requirement.step], requirement.values);
        let [left, right, _] = step.operands.map(|operand| operand as usize);
        let (reading, sign, (low, high)) = match step.node {
            _ if step.width > 1 => {
                let span = |reading: Reading| {
                    let (low, high) = reading.range(self.bounds[requirement.step]);
                    high - low
                };
                let reading = if span(Reading::Signed) < span(Reading::Unsigned) {
                    Reading::Signed
                } else {
                    self.usual_reading()
                };
                let form = self.value(requirement.step, reading, DEEPEST)?;
                self.constrain(&form, values.ranges(reading).collect());
                return Some(());
            }
            _ if values.count() != 1 => return None,
            Node::Compare(CompareOp::Equal, ..) => (self.usual_reading(), -1, (0, 0)),
            Node::Compare(CompareOp::UnsignedLess, ..) => (Reading::Unsigned, -1, (-FAR, -1)),
            Node::Compare(CompareOp::SignedLess, ..) => (Reading::Signed, -1, (-FAR, -1)),
            Node::Overflow(op, operand, _) if op.operation() != BinaryOp::Multiply => {
                let is_signed = matches!(op, OverflowOp::SignedAdd | OverflowOp::SignedSubtract);
                let reading = if is_signed { Reading::Signed } else { Reading::Unsigned };
                self.has_arithmetic = true;
                (
                    reading,
                    if op.operation() == BinaryOp::Add { 1 } else { -1 },
                    reading.limits(operand.width()),
                )
            }
            _ => return None,
        };
        let form = self.value(left, reading, DEEPEST)?.plus(sign, &self.value(right, reading, DEEPEST)?)?;
        let is_inside = values.contains(1) != matches!(step.node, Node::Overflow(..));
        self.constrain(
            &form,
            if is_inside { smallvec![(low, high)] } else { smallvec![(-FAR, low - 1), (high + 1, FAR)] },
        );
        Some(())
    }

    /// Using one reading throughout spares the variables that convert between the two.
    fn usual_reading(&self) -> Reading {
        let is_unsigned = |requirement: &Requirement<'_>| match self.tape.steps[requirement.step].node {
            Node::Compare(CompareOp::UnsignedLess, ..) | Node::Overflow(OverflowOp::UnsignedAdd, ..) => {
                Some(true)
            }
            Node::Compare(CompareOp::SignedLess, ..) | Node::Overflow(..) => Some(false),
            _ => None,
        };
        match self.tape.requirements.iter().take(32).find_map(is_unsigned) {
            Some(false) => Reading::Signed,
            _ => Reading::Unsigned,
        }
    }

    fn constrain(&mut self, form: &Form, mut ranges: Ranges) {
        ranges.iter_mut().for_each(|range| *range = (range.0 - form.constant, range.1 - form.constant));
        self.system.constrain(&form.terms, ranges);
    }

    fn value(&mut self, position: usize, reading: Reading, depth: u32) -> Option<Form> {
        if let Some(form) = &self.wrapped[position][reading as usize] {
            return Some(form.clone());
        }
        let mut form = self.congruent(position, reading, depth);
        let period = 1i128 << self.tape.steps[position].width;
        let (least, most) = reading.range(self.bounds[position]);
        let (low, high) = self.system.range(&form.terms)?;
        let fewest = -(most - low - form.constant).div_euclid(period);
        let excess = (fewest * period, (high + form.constant - least).div_euclid(period) * period);
        if excess.0 == excess.1 {
            form.constant -= excess.0;
        } else {
            let current = self.system.value(&form.terms)? + form.constant
                - reading.limits(self.tape.steps[position].width).0;
            form.terms
                .push((self.system.add_variable(excess, period, current.div_euclid(period) * period), -1));
        }
        self.constrain(&form, smallvec![(least, most)]);
        self.wrapped[position][reading as usize] = Some(form.clone());
        Some(form)
    }

    fn congruent(&mut self, position: usize, reading: Reading, depth: u32) -> Form {
        if let Some(form) = &self.forms[position] {
            return form.clone();
        }
        let form = depth.checked_sub(1).and_then(|depth| self.linear(position, reading, depth));
        let form = form.unwrap_or_else(|| Form::variable(self.variable(position, reading)));
        self.forms[position] = Some(form.clone());
        form
    }

    fn variable(&mut self, position: usize, reading: Reading) -> usize {
        let step = &self.tape.steps[position];
        let start = reading.integer(step.width, self.values[position]);
        let variable = self.system.add_variable(reading.range(self.bounds[position]), 1, start);
        self.inputs.extend(input_range(step.term).map(|range| (variable, range)));
        variable
    }

    fn linear(&mut self, position: usize, reading: Reading, depth: u32) -> Option<Form> {
        let step = &self.tape.steps[position];
        let [left, right, _] = step.operands.map(|operand| operand as usize);
        let mut of = |operand| self.congruent(operand, reading, depth);
        let (op, constant) = match step.node {
            Node::Constant(value) => return Some(Form::constant(reading.integer(step.width, value))),
            Node::Not(_) => return Form::constant(-1).plus(-1, &of(left)),
            Node::Extract { low: 0, .. } => return Some(of(left)),
            Node::ZeroExtend(_) => return self.value(left, Reading::Unsigned, depth),
            Node::SignExtend(_) => return self.value(left, Reading::Signed, depth),
            Node::Binary(op, _, operand) => (op, operand.as_u64()),
            _ => return None,
        };
        let power_of_two = || {
            constant.filter(|&distance| distance < step.width.min(32).into()).map(|distance| 1 << distance)
        };
        let factor = || Some(sign_extend(step.width, constant?));
        let form = match op {
            BinaryOp::Add => of(left).plus(1, &of(right)),
            BinaryOp::Subtract => of(left).plus(-1, &of(right)),
            BinaryOp::Multiply => Form::default().plus(factor()?, &of(left)),
            BinaryOp::ShiftLeft => Form::default().plus(power_of_two()?, &of(left)),
            BinaryOp::LogicalShiftRight => {
                Some(self.divide(left, Reading::Unsigned, power_of_two()?, depth)?.0)
            }
            BinaryOp::ArithmeticShiftRight => {
                Some(self.divide(left, Reading::Signed, power_of_two()?, depth)?.0)
            }

            BinaryOp::UnsignedDivide => Some(self.divide(left, Reading::Unsigned, factor()?, depth)?.0),
            BinaryOp::UnsignedRemainder => Some(self.divide(left, Reading::Unsigned, factor()?, depth)?.1),
            BinaryOp::SignedDivide => Some(self.divide_toward_zero(left, factor()?, depth)?.0),
            BinaryOp::SignedRemainder => Some(self.divide_toward_zero(left, factor()?, depth)?.1),
            _ => None,
        };
        self.has_arithmetic |= form.is_some() && matches!(op, BinaryOp::Add | BinaryOp::Subtract);
        form
    }

    /// The quotient, rounded down, and the remainder.
    fn divide(
        &mut self,
        dividend: usize,
        reading: Reading,
        divisor: i64,
        depth: u32,
    ) -> Option<(Form, Form)> {
        let wide_divisor = Some(i128::from(divisor)).filter(|&divisor| divisor > 0)?;
        let (low, high) = reading.range(self.bounds[dividend]);
        let current = reading.integer(self.tape.steps[dividend].width, self.values[dividend]);
        let [low, high, current] = [low, high, current].map(|value| value.div_euclid(wide_divisor));
        let quotient = Form::variable(self.system.add_variable((low, high), 1, current));
        let remainder = self.value(dividend, reading, depth)?.plus(-divisor, &quotient)?;
        self.constrain(&remainder, smallvec![(0, wide_divisor - 1)]);
        Some((quotient, remainder))
    }

    /// The quotient and the remainder of C's signed division, which rounds a negative quotient up.
    fn divide_toward_zero(&mut self, dividend: usize, divisor: i64, depth: u32) -> Option<(Form, Form)> {
        let (low, high) = Reading::Signed.range(self.bounds[dividend]);
        if low >= 0 || divisor <= 0 {
            return self.divide(dividend, Reading::Signed, divisor, depth);
        }
        let (value, wide_divisor) = (self.value(dividend, Reading::Signed, depth)?, i128::from(divisor));
        let magnitude = i64::try_from((high + 1).max(-low)).ok()?;
        let current = Reading::Signed.integer(self.tape.steps[dividend].width, self.values[dividend]);
        let is_negative = self.system.add_variable((0, 1), 1, (current < 0).into());
        let mut lifted = value.clone();
        lifted.terms.push((is_negative, magnitude));
        self.constrain(&lifted, smallvec![(0, i128::from(magnitude) - 1)]);
        let range = (low / wide_divisor, high / wide_divisor);
        let quotient = Form::variable(self.system.add_variable(range, 1, current / wide_divisor));
        let remainder = value.plus(-divisor, &quotient)?;
        let rounded = remainder.clone().plus(divisor - 1, &Form::variable(is_negative))?;
        self.constrain(&rounded, smallvec![(0, wide_divisor - 1)]);
        Some((quotient, remainder))
    }
}
