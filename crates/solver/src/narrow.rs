//! Rewriting a problem over only those input bits that its ranges leave open.
//!
//! A divider for 32 bits is thirty times the size of one for 6, and a SAT solver that is merely told to
//! assume the upper bits zero drags them through every clause that it learns.

use everypath_arith::BinaryOp::*;
use everypath_term::{Bounds, Node, Term, TermId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::GaveUp;
use crate::deadline::Deadline;
use crate::fact::Fact;
use crate::lift::lift_choices;
use crate::problem::Problem;

/// A problem as conditions, one for each of its facts.
pub(crate) struct Narrowed {
    pub conditions: Vec<Term>,
    /// The positions of the facts that the rewriting of the others relies on. They are left as they were.
    pub premises: Vec<usize>,
    /// Whether there are operations whose circuits are hard to reason about.
    pub is_nonlinear: bool,
    /// How many terms the conditions had.
    pub size: usize,
}

pub(crate) fn narrow(problem: &Problem<'_>, deadline: &Deadline) -> Result<Narrowed, GaveUp> {
    let conditions: Vec<Term> = problem.facts.iter().map(|fact| fact.to_condition()).collect();
    let conditions = lift_choices(conditions, deadline)?;
    let order = deadline.walk(&conditions)?;
    let (is_nonlinear, size) = (order.iter().any(|term| is_nonlinear(term)), order.len());
    let (mut replacements, mut premises) = (FxHashMap::<TermId, Term>::default(), Vec::new());
    // Linear circuits are cheap, and left as they are they can be shared with the queries of other paths.
    for (position, fact) in problem.facts.iter().enumerate().rev().filter(|_| is_nonlinear) {
        if let Some(narrow) = narrowed_input(fact) {
            replacements.entry(fact.subject.id()).or_insert(narrow);
            premises.push(position);
        }
    }
    if premises.is_empty() {
        return Ok(Narrowed { conditions, premises, is_nonlinear, size });
    }
    let replaced =
        |replacements: &FxHashMap<_, Term>, term: &Term| replacements.get(&term.id()).unwrap_or(term).clone();
    for (step, term) in order.into_iter().filter(|term| !term.operands().is_empty()).enumerate() {
        deadline.check_at(step)?;
        let operands: SmallVec<[_; 3]> =
            term.operands().iter().map(|operand| replaced(&replacements, operand)).collect();
        replacements.insert(term.id(), term.with_operands(&operands));
    }
    let mut rewritten: Vec<Term> =
        conditions.iter().map(|condition| replaced(&replacements, condition)).collect();
    for &premise in &premises {
        rewritten[premise] = conditions[premise].clone();
    }
    Ok(Narrowed { conditions: rewritten, premises, is_nonlinear, size })
}

pub(crate) fn is_nonlinear(term: &Term) -> bool {
    match term.node() {
        Node::Binary(Multiply, _, factor) => {
            factor.as_u64().is_none_or(|factor| (factor ^ factor << 1).count_ones() > 6)
        }
        Node::Binary(UnsignedDivide | SignedDivide | UnsignedRemainder | SignedRemainder, _, divisor) => {
            !divisor.as_u64().is_some_and(u64::is_power_of_two)
        }
        Node::Overflow(op, ..) => op.operation() == Multiply,
        Node::Float(..) => true,
        _ => false,
    }
}

/// A term that equals the fact's subject whenever the fact holds, if that is an input with bits to spare.
fn narrowed_input(fact: &Fact) -> Option<Term> {
    fact.input()?;
    let (input, width) = (&fact.subject, fact.subject.width());
    let bounds = fact.values.restrict(Bounds::unknown(width))?;
    if let Some(value) = bounds.single_value() {
        return Some(Term::constant(width, value));
    }
    // Rounding up lets ranges that differ a little share their circuits.
    let bits = |magnitude: u64| (64 - magnitude.leading_zeros()).next_multiple_of(2);
    let (unsigned, signed) =
        (bits(bounds.max), bits((bounds.signed_max.max(!bounds.signed_min) as u64) << 1 | 1));
    match unsigned.min(signed) {
        needed if needed >= width => None,
        needed if needed == unsigned => Some(input.extract(0, needed).resize(width)),
        needed => Some(input.extract(0, needed).sign_extend(width)),
    }
}
