//! Rules for choices between values: if-then-else and table lookups.

use smallvec::SmallVec;

use super::Rule;
use super::memory::read_over_write;
use crate::{Node, Term};

pub(super) const ITE: &[Rule] = rules![
    same_arms,
    negated_condition,
    repeated_condition,
    choice_of_conditions,
    choice_of_one_and_zero,
    read_over_write
];

pub(super) const LOOKUP: &[Rule] = rules![lookup_at_extended_index, distribute_over_constant_choice];

pub(super) const FLOAT: &[Rule] = rules![distribute_over_constant_choice];

/// `f(c ? k : l)` is `c ? f(k) : f(l)` when that leaves nothing of `f` to compute.
pub(super) fn distribute_over_constant_choice(node: Node<'_>, width: u32) -> Option<Term> {
    let operands = node.operands();
    let choice = *operands.iter().find(|operand| !operand.is_constant())?;
    let Node::Ite(condition, then, otherwise) = choice.node() else { return None };
    let with_arm = |arm: &Term| {
        let replace = |&operand: &&Term| if operand == choice { arm.clone() } else { operand.clone() };
        Term::from_node(
            node.with_operands(&operands.iter().map(replace).collect::<SmallVec<[_; 3]>>()),
            width,
        )
    };
    let rest_is_constant = operands.iter().all(|&operand| operand == choice || operand.is_constant());
    (rest_is_constant && then.is_constant() && otherwise.is_constant())
        .then(|| Term::ite(condition, &with_arm(then), &with_arm(otherwise)))
}

fn same_arms(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Ite(_, then, otherwise) = node else { return None };
    (then == otherwise).then(|| then.clone())
}

fn negated_condition(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Ite(condition, then, otherwise) = node else { return None };
    let Node::Not(condition) = condition.node() else { return None };
    Some(Term::ite(condition, otherwise, then))
}

/// An arm that asks the same question again has only one answer.
fn repeated_condition(node: Node<'_>, _: u32) -> Option<Term> {
    let Node::Ite(condition, then, otherwise) = node else { return None };
    match (then.node(), otherwise.node()) {
        (Node::Ite(again, then, _), _) if again == condition => Some(Term::ite(condition, then, otherwise)),
        (_, Node::Ite(again, _, otherwise)) if again == condition => {
            Some(Term::ite(condition, then, otherwise))
        }
        _ => None,
    }
}

/// `c ? true : d` is `c | d`, and likewise for the other constant arms.
fn choice_of_conditions(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Ite(condition, then, otherwise) = node else { return None };
    match (then.as_u64(), otherwise.as_u64()) {
        _ if width != 1 => None,
        (Some(0), _) => Some(condition.inverted().and(otherwise)),
        (Some(_), _) => Some(condition.or(otherwise)),
        (_, Some(0)) => Some(condition.and(then)),
        (_, Some(_)) => Some(condition.inverted().or(then)),
        (None, None) => None,
    }
}

fn choice_of_one_and_zero(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Ite(condition, then, otherwise) = node else { return None };
    match (then.as_u64()?, otherwise.as_u64()?) {
        (1, 0) => Some(condition.resize(width)),
        (0, 1) => Some(condition.inverted().resize(width)),
        _ => None,
    }
}

fn lookup_at_extended_index(node: Node<'_>, width: u32) -> Option<Term> {
    let Node::Lookup(table, index) = node else { return None };
    let Node::ZeroExtend(index) = index.node() else { return None };
    Some(Term::from_node(Node::Lookup(table, index), width))
}
