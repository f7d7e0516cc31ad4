//! Conditions, restated as "this term lies in this set".

use std::cell::RefCell;

use everypath_arith::{BinaryOp, CompareOp, OverflowOp};
use everypath_term::{Model, Node, Term};
use smallvec::{SmallVec, smallvec};

use crate::cache::Cache;
use crate::enumerate;
use crate::value_set::{Reading, ValueSet};

/// A statement about a term of at most 64 bits. A condition that cannot be taken apart is its own subject.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    pub subject: Term,
    pub values: ValueSet,
}

pub(crate) type Facts = SmallVec<[Fact; 2]>;

/// Conjunctions may share their parts, so that splitting them all could take exponential time.
const MOST_SPLITS: usize = 4096;
/// How many levels of `and` and `or` are searched for comparisons of one subject.
const DEEPEST_COMBINATION: u32 = 3;
const MOST_PEELED: usize = 16;

thread_local! {
    static BYTE_FACTS: RefCell<Cache<Fact>> = RefCell::new(Cache::new(1 << 16));
}

impl Fact {
    /// Facts that hold together exactly when the condition, which is not a constant, does.
    pub fn all_of(condition: &Term) -> Facts {
        let mut facts = Facts::new();
        let mut pending: SmallVec<[_; 4]> = smallvec![(condition, true)];
        let mut splits = 0;
        while let Some((term, holds)) = pending.pop() {
            match (term.node(), holds) {
                (Node::Not(inner), _) => pending.push((inner, !holds)),
                (Node::Binary(BinaryOp::And, a, b), true) | (Node::Binary(BinaryOp::Or, a, b), false)
                    if splits < MOST_SPLITS && term.footprint().single_byte().is_none() =>
                {
                    splits += 1;
                    pending.extend([(b, holds), (a, holds)]);
                }
                _ => {
                    let fact = Self::of(term, DEEPEST_COMBINATION);
                    let fact = if holds { fact } else { fact.negated() };
                    match facts.last_mut().filter(|last| last.subject == fact.subject) {
                        Some(last) => last.values = last.values.intersection(&fact.values),
                        None => facts.push(fact),
                    }
                }
            }
        }
        facts
    }

    /// The condition as it stands.
    pub fn opaque(condition: &Term) -> Self {
        Self { subject: condition.clone(), values: ValueSet::single(1, 1) }
    }

    fn of(condition: &Term, depth: u32) -> Self {
        if let Some(fact) =
            condition.footprint().single_byte().and_then(|offset| Self::of_byte(condition, offset))
        {
            return fact;
        }
        let combined = match condition.node() {
            Node::Not(inner) => Some(Self::of(inner, depth).negated()),
            Node::Binary(op @ (BinaryOp::And | BinaryOp::Or), a, b)
                if depth > 0 && a.footprint() == b.footprint() =>
            {
                let flipped = |fact: Self| if op == BinaryOp::Or { fact.negated() } else { fact };
                let (a, b) = (flipped(Self::of(a, depth - 1)), flipped(Self::of(b, depth - 1)));
                (a.subject == b.subject)
                    .then(|| flipped(Self { values: a.values.intersection(&b.values), ..a }))
            }
            Node::Compare(op, left, right) => Self::of_comparison(op, left, right),
            _ => None,
        };
        combined.unwrap_or_else(|| Self::opaque(condition))
    }

    /// Tries the condition on all values of the one byte that it reads.
    fn of_byte(condition: &Term, offset: u32) -> Option<Self> {
        BYTE_FACTS.with_borrow_mut(|cache| {
            if let Some(known) = cache.get(condition) {
                return Some(known.clone());
            }
            let (values, size) = enumerate::satisfying_bytes(condition)?;
            let fact = Self { subject: Term::input(offset, 1), values };
            cache.insert(condition, fact.clone(), size);
            Some(fact)
        })
    }

    fn of_comparison(op: CompareOp, left: &Term, right: &Term) -> Option<Self> {
        let (mut subject, constant) = if left.is_constant() { (right, left) } else { (left, right) };
        let reading = if op == CompareOp::SignedLess { Reading::Signed } else { Reading::Unsigned };
        let (width, constant) = (subject.width(), constant.as_u64()?);
        let (constant, (least, most)) = (reading.integer(width, constant), reading.limits(width));
        let range = match op {
            CompareOp::Equal => (constant, constant),
            _ if left.is_constant() => (constant + 1, most),
            _ => (least, constant - 1),
        };
        let mut values = ValueSet::wrapping(width, [range]);
        for _ in 0..MOST_PEELED {
            let Some(peeled) = peel(subject, &values) else { break };
            (subject, values) = peeled;
        }
        Some(Self { subject: subject.clone(), values })
    }

    fn negated(self) -> Self {
        Self { values: self.values.complement(), subject: self.subject }
    }

    pub fn holds_in(&self, model: &Model) -> bool {
        self.values.contains(model.value(&self.subject))
    }

    /// The subject's offset and size in bytes, if it is an input.
    pub fn input(&self) -> Option<(u32, u32)> {
        input_range(&self.subject)
    }

    pub fn to_condition(&self) -> Term {
        let (subject, width) = (&self.subject, self.subject.width());
        let within = |&(low, high): &(u64, u64)| {
            let (first, last) = (Term::constant(width, low), Term::constant(width, high));
            if low == high {
                subject.equals(&first)
            } else {
                first.at_most(subject).and(&subject.at_most(&last))
            }
        };
        let any =
            |set: &ValueSet| set.intervals().iter().map(within).fold(Term::boolean(false), |a, b| a.or(&b));
        let excluded = self.values.complement();
        let size = |set: &ValueSet| (set.intervals().len(), set.count());
        if size(&excluded) < size(&self.values) { any(&excluded).inverted() } else { any(&self.values) }
    }
}

pub(crate) fn input_range(term: &Term) -> Option<(u32, u32)> {
    match term.node() {
        Node::Input { offset, bytes } => Some((offset, bytes)),
        _ => None,
    }
}

/// The term's operand, and exactly those of its values for which the term lies in the set.
fn peel<'a>(term: &'a Term, values: &ValueSet) -> Option<(&'a Term, ValueSet)> {
    let moved = |operand: &'a Term, change: &dyn Fn(i128, i128) -> (i128, i128)| {
        let ranges = values.intervals().iter().map(|&(low, high)| change(low.into(), high.into()));
        Some((operand, ValueSet::wrapping(operand.width(), ranges)))
    };
    let monotonic = |operand: &'a Term, reading: Reading, change: &dyn Fn(i128, i128) -> (i128, i128)| {
        let (least, most) = reading.limits(operand.width());
        let ranges = values.ranges(reading).map(|(low, high)| change(low, high));
        Some((
            operand,
            ValueSet::wrapping(operand.width(), ranges.map(|(low, high)| (low.max(least), high.min(most)))),
        ))
    };
    let width = term.width();
    let power_of_two =
        |distance: &Term| distance.as_u64().filter(|&bits| bits < width.into()).map(|bits| 1 << bits);
    match term.node() {
        Node::Not(operand) => moved(operand, &|low, high| (!high, !low)),
        Node::ZeroExtend(operand) => monotonic(operand, Reading::Unsigned, &|low, high| (low, high)),
        Node::SignExtend(operand) => monotonic(operand, Reading::Signed, &|low, high| (low, high)),
        Node::Binary(BinaryOp::Add, operand, offset) => {
            let offset = i128::from(offset.as_u64()?);
            moved(operand, &|low, high| (low - offset, high - offset))
        }
        Node::Binary(BinaryOp::Subtract, minuend, operand) => {
            let minuend = i128::from(minuend.as_u64()?);
            moved(operand, &|low, high| (minuend - high, minuend - low))
        }
        Node::Binary(op @ (BinaryOp::Multiply | BinaryOp::ShiftLeft), operand, constant) => {
            let factor = if op == BinaryOp::Multiply { constant.as_u64() } else { power_of_two(constant) }?;
            let factor_bounds = everypath_term::Bounds::exactly(width, factor);
            let never = |overflow| operand.bounds().overflows(overflow, factor_bounds) == Some(false);
            let reading = match () {
                () if factor_bounds.signed_min <= 0 => return None,
                () if never(OverflowOp::UnsignedMultiply) => Reading::Unsigned,
                () if never(OverflowOp::SignedMultiply) => Reading::Signed,
                () => return None,
            };
            let factor = i128::from(factor);
            monotonic(operand, reading, &|low, high| (-(-low).div_euclid(factor), high.div_euclid(factor)))
        }
        Node::Binary(op @ (BinaryOp::UnsignedDivide | BinaryOp::LogicalShiftRight), operand, constant) => {
            let divisor =
                if op == BinaryOp::UnsignedDivide { constant.as_u64() } else { power_of_two(constant) };
            let divisor = i128::from(divisor.filter(|&divisor| divisor > 0)?);
            let undivided =
                |low: i128, high: i128| (low.saturating_mul(divisor), (high + 1).saturating_mul(divisor) - 1);
            monotonic(operand, Reading::Unsigned, &undivided)
        }
        _ => None,
    }
}
