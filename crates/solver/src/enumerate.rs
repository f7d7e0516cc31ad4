//! Trying every value of inputs that have few, many at a time.

use everypath_arith::{BinaryOp, CompareOp, mask};
use everypath_term::{Model, Node, Term};

use crate::GaveUp;
use crate::deadline::Deadline;
use crate::fact::Fact;
use crate::problem::Verdict;
use crate::tape::{Step, Tape};
use crate::value_set::ValueSet;

const LANES: usize = 128;
/// A condition on one byte that takes more steps than this is treated like any other.
const LARGEST_BYTE_CONDITION: usize = 256;

/// The values of its only input byte for which the condition holds, and the condition's size.
pub(crate) fn satisfying_bytes(condition: &Term) -> Option<(ValueSet, usize)> {
    let fact = Fact::opaque(condition);
    let tape = Tape::compile(&[&fact], 1, LARGEST_BYTE_CONDITION)?;
    let mut batch = Batch::new(&tape, 256);
    batch.rows.iter_mut().zip(0..).for_each(|(lane, byte)| *lane = byte);
    (0..tape.steps.len()).for_each(|position| batch.compute(position));
    let bytes = (0..).zip(batch.row(tape.requirements[0].step)).filter(|&(_, &holds)| holds != 0);
    Some((ValueSet::wrapping(8, bytes.map(|(byte, _)| (byte, byte))), tape.steps.len()))
}

/// Tries all inputs if that takes no more than `effort` steps on single values. If there are too many, it
/// tries those of the goals' own variables, and holds the others at their values in the model.
pub(crate) fn solve(
    tape: &Tape<'_>,
    model: &Model,
    effort: u64,
    deadline: &Deadline,
) -> Result<Option<Verdict>, GaveUp> {
    let own =
        tape.steps[..tape.goal_steps].iter().map(|step| step.variable_limit as usize).max().unwrap_or(0);
    let combinations = |count: usize| {
        let sizes = tape.variables[..count].iter().map(|variable| variable.domain.count());
        sizes.fold(1, u128::saturating_mul)
    };
    let is_affordable =
        |&count: &usize| combinations(count).saturating_mul(tape.goal_steps as u128) <= effort.into();
    match [tape.variables.len(), own].into_iter().find(is_affordable) {
        Some(varied) => search(tape, model, varied, combinations(varied) as u64, 4 * effort, deadline),
        None => Ok(None),
    }
}

fn search(
    tape: &Tape<'_>,
    model: &Model,
    varied: usize,
    mut combinations: u64,
    effort: u64,
    deadline: &Deadline,
) -> Result<Option<Verdict>, GaveUp> {
    let is_inner = |position: usize| tape.steps[position].variable_limit as usize <= varied;
    let mut order: Vec<usize> = (0..tape.steps.len()).collect();
    order.sort_by_key(|&position| !is_inner(position));
    let mut checks: Vec<usize> = (0..tape.requirements.len()).collect();
    checks.sort_by_key(|&check| (!is_inner(tape.requirements[check].step), tape.requirements[check].step));
    let inner_checks = checks.partition_point(|&check| is_inner(tape.requirements[check].step));
    // Facts about inputs have shaped the domains, so a refutation rests on them too.
    let is_domain = |step: usize| is_inner(step) && matches!(tape.steps[step].node, Node::Input { .. });
    let mut mattered: Vec<bool> =
        tape.requirements.iter().map(|requirement| is_domain(requirement.step)).collect();

    let mut batch = Batch::new(tape, combinations.clamp(1, LANES as u64) as usize);
    let mut odometer = Odometer::new(tape, model, varied);
    let (mut work, mut next_poll, mut only_held_values_failed) = (0, 0, false);
    while combinations > 0 {
        batch.fill(&mut odometer, combinations.min(LANES as u64) as usize);
        combinations -= batch.lanes as u64;
        let mut computed = 0;
        for (passed, &check) in checks.iter().enumerate() {
            only_held_values_failed |= passed >= inner_checks;
            let requirement = &tape.requirements[check];
            while computed == 0 || order[computed - 1] != requirement.step {
                batch.compute(order[computed]);
                computed += 1;
                work += 4 + batch.lanes as u64 * cost(&tape.steps[order[computed - 1]]);
            }
            mattered[check] |= batch.keep(requirement.step, requirement.values, &order[..computed]);
            if batch.lanes == 0 {
                break;
            }
        }
        if batch.lanes > 0 {
            return Ok(Some(Verdict::Solved(tape.changes(&batch.first_assignment()))));
        }
        if work > effort {
            return Ok(None);
        }
        if work > next_poll + (1 << 16) {
            next_poll = work;
            deadline.check()?;
        }
    }
    let core = (0..mattered.len()).filter(|&check| mattered[check]).collect();
    Ok((!only_held_values_failed).then_some(Verdict::Refuted(core)))
}

fn cost(step: &Step<'_>) -> u64 {
    if matches!(step.node, Node::Float(..)) { 8 } else { 1 }
}

/// Counts through the combinations of the first few variables' values.
struct Odometer<'a> {
    tape: &'a Tape<'a>,
    values: Vec<u64>,
    /// For each varied variable, the interval of its domain that its value lies in.
    intervals: Vec<usize>,
}

impl<'a> Odometer<'a> {
    fn new(tape: &'a Tape<'a>, model: &Model, varied: usize) -> Self {
        let mut values = tape.read(model);
        for (value, variable) in values.iter_mut().zip(&tape.variables[..varied]) {
            *value = variable.domain.at_or_above(0).unwrap_or(0);
        }
        Self { tape, values, intervals: vec![0; varied] }
    }

    /// How many values follow in which only the first variable changes, by one each time.
    fn run_length(&self) -> u64 {
        self.tape.variables[0].domain.intervals()[self.intervals[0]].1 - self.values[0]
    }

    fn advance(&mut self) {
        for ((value, interval), variable) in
            self.values.iter_mut().zip(&mut self.intervals).zip(&self.tape.variables)
        {
            let domain = variable.domain.intervals();
            if *value < domain[*interval].1 {
                *value += 1;
                return;
            }
            *interval = (*interval + 1) % domain.len();
            *value = domain[*interval].0;
            if *interval > 0 {
                return;
            }
        }
    }
}

/// A row of values for each variable and then for each step. A lane is one input.
struct Batch<'a> {
    tape: &'a Tape<'a>,
    rows: Vec<u64>,
    stride: usize,
    lanes: usize,
}

impl<'a> Batch<'a> {
    fn new(tape: &'a Tape<'a>, stride: usize) -> Self {
        Self {
            tape,
            rows: vec![0; (tape.variables.len() + tape.steps.len()) * stride],
            stride,
            lanes: stride,
        }
    }

    fn row(&self, step: usize) -> &[u64] {
        &self.rows[(self.tape.variables.len() + step) * self.stride..][..self.lanes]
    }

    fn first_assignment(&self) -> Vec<u64> {
        self.rows.iter().step_by(self.stride).take(self.tape.variables.len()).copied().collect()
    }

    fn fill(&mut self, odometer: &mut Odometer<'_>, lanes: usize) {
        self.lanes = 0;
        while self.lanes < lanes {
            let following = odometer.run_length().min((lanes - self.lanes - 1) as u64);
            let run = self.lanes..=self.lanes + following as usize;
            for (variable, (row, &value)) in
                self.rows.chunks_mut(self.stride).zip(&odometer.values).enumerate()
            {
                let rise = u64::from(variable == 0);
                row[run.clone()].iter_mut().zip(0..).for_each(|(lane, step)| *lane = value + step * rise);
            }
            self.lanes = run.end() + 1;
            odometer.values[0] += following;
            odometer.advance();
        }
    }

    /// Drops the lanes in which the step lies outside the set, and tells whether there were any.
    fn keep(&mut self, step: usize, values: &ValueSet, computed: &[usize]) -> bool {
        let (mut kept, mut count) = ([0u8; LANES + 1], 0);
        let mut note = |lane: usize, holds: bool| {
            kept[count] = lane as u8;
            count += usize::from(holds);
        };
        let row = self.row(step).iter().enumerate();
        match *values.intervals() {
            [(low, high)] => row.for_each(|(lane, &value)| note(lane, value.wrapping_sub(low) <= high - low)),
            _ => row.for_each(|(lane, &value)| note(lane, values.contains(value))),
        }
        if count == std::mem::replace(&mut self.lanes, count) {
            return false;
        }
        let variables = self.tape.variables.len();
        for row in (0..variables).chain(computed.iter().map(|step| variables + step)).filter(|_| count > 0) {
            let row = &mut self.rows[row * self.stride..][..self.stride];
            (0..count).for_each(|lane| row[lane] = row[usize::from(kept[lane])]);
        }
        true
    }

    fn compute(&mut self, position: usize) {
        let (step, variables) = (&self.tape.steps[position], self.tape.variables.len());
        let (earlier, rest) = self.rows.split_at_mut((variables + position) * self.stride);
        let results = &mut rest[..self.lanes];
        let row = |index: usize| &earlier[index * self.stride..][..self.lanes];
        let [first, second, _] = step.operands;
        match step.node {
            Node::Constant(value) => results.fill(value),
            Node::Input { .. } => {
                let lanes = results.iter_mut().zip(row(first as usize));
                lanes.for_each(|(result, variable)| *result = variable >> second & mask(step.width));
            }
            _ => compute_operator(
                step,
                results,
                step.operands.map(|operand| row(variables + operand as usize)),
            ),
        }
    }
}

/// Decides on the operator once, outside the loop over the lanes.
fn compute_operator(step: &Step<'_>, results: &mut [u64], [a, b, c]: [&[u64]; 3]) {
    let width = step.width;
    macro_rules! each_lane {
        (|$operands:pat_param| $result:expr) => {
            for (result, ((&a, &b), &c)) in results.iter_mut().zip(a.iter().zip(b).zip(c)) {
                let $operands = [a, b, c];
                *result = $result;
            }
        };
    }
    macro_rules! for_each_of {
        ($op:ident: $kind:ident::{$($name:ident),+}, $width:expr) => {
            match $op {
                $($kind::$name => each_lane!(|[a, b, _]| $kind::$name.apply($width, a, b).into()),)+
            }
        };
    }
    macro_rules! as_node {
        ($node:expr) => {
            each_lane!(|operands| $node.apply(width, &[], |position, _| operands[position]))
        };
    }
    match step.node {
        Node::Binary(op, ..) => for_each_of!(op: BinaryOp::{
            Add, Subtract, Multiply, UnsignedDivide, SignedDivide, UnsignedRemainder, SignedRemainder, And, Or,
            Xor, ShiftLeft, LogicalShiftRight, ArithmeticShiftRight
        }, width),
        Node::Compare(op, left, _) => {
            let width = left.width();
            for_each_of!(op: CompareOp::{
                Equal, NotEqual, UnsignedLess, UnsignedLessOrEqual, SignedLess, SignedLessOrEqual
            }, width)
        }
        Node::Ite(condition, then, otherwise) => as_node!(Node::Ite(condition, then, otherwise)),
        Node::Extract { value, low } => as_node!(Node::Extract { value, low }),
        Node::ZeroExtend(value) => as_node!(Node::ZeroExtend(value)),
        Node::SignExtend(value) => as_node!(Node::SignExtend(value)),
        Node::Not(value) => as_node!(Node::Not(value)),
        node => as_node!(node),
    }
}
