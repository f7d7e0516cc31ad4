//! Turning a comparison of a choice into a choice of comparisons.
//!
//! A read from memory that was written at symbolic places chooses among a few values in many ways. Comparing
//! each value once leaves choices of one bit, and lets what is learnt about a comparison serve every read.

use everypath_arith::CompareOp;
use everypath_term::{Node, Term, TermId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::GaveUp;
use crate::deadline::Deadline;

/// How many comparisons of arms one query may make. Each costs as much as one choice of whole values.
const MOST_COMPARISONS: usize = 1024;
const MOST_CHOICES: usize = 1 << 15;

/// Gives equivalent conditions.
pub(crate) fn lift_choices(conditions: Vec<Term>, deadline: &Deadline) -> Result<Vec<Term>, GaveUp> {
    let mut lifter = Lifter::default();
    let mut changed = FxHashMap::<TermId, Term>::default();
    let current = |changed: &FxHashMap<_, Term>, term: &Term| changed.get(&term.id()).unwrap_or(term).clone();
    for (step, term) in deadline.walk(&conditions)?.into_iter().enumerate() {
        deadline.check_at(step)?;
        let operands: SmallVec<[_; 3]> =
            term.operands().iter().map(|operand| current(&changed, operand)).collect();
        let rebuilt = term.with_operands(&operands);
        let lifted = lifter.lift(&rebuilt).unwrap_or(rebuilt);
        if lifted != *term {
            changed.insert(term.id(), lifted);
        }
    }
    Ok(conditions.iter().map(|condition| current(&changed, condition)).collect())
}

#[derive(Default)]
struct Lifter {
    /// By the operator and its two operands.
    known: FxHashMap<(CompareOp, TermId, TermId), Term>,
    comparisons: usize,
}

impl Lifter {
    fn lift(&mut self, comparison: &Term) -> Option<Term> {
        let Node::Compare(op, left, right) = comparison.node() else { return None };
        let is_choice = |term: &Term| matches!(term.node(), Node::Ite(..));
        let chooses_left = is_choice(left);
        let (choice, other) = if chooses_left { (left, right) } else { (right, left) };
        if !is_choice(choice) || is_choice(other) || op != CompareOp::Equal && !other.is_constant() {
            return None;
        }
        let sides = |arm| if chooses_left { (arm, other) } else { (other, arm) };
        let key = |arm| (op, Term::id(sides(arm).0), Term::id(sides(arm).1));
        let mut pending = vec![choice];
        while let Some(&arm) = pending.last() {
            if self.comparisons > MOST_COMPARISONS || self.known.len() + pending.len() > MOST_CHOICES {
                return None;
            }
            let lifted = match arm.node() {
                Node::Ite(condition, then, otherwise) => {
                    if let Some(missing) =
                        [then, otherwise].into_iter().find(|&arm| !self.known.contains_key(&key(arm)))
                    {
                        pending.push(missing);
                        continue;
                    }
                    Term::ite(condition, &self.known[&key(then)], &self.known[&key(otherwise)])
                }
                _ => {
                    self.comparisons += 1;
                    Term::compare(op, sides(arm).0, sides(arm).1)
                }
            };
            self.known.insert(key(arm), lifted);
            pending.pop();
        }
        Some(self.known[&key(choice)].clone())
    }
}
