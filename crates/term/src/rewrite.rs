//! Named rules that replace a node by a simpler term with the same value.

use std::cell::Cell;

use crate::{Node, Term};

/// Lists functions as rules, each under its own name.
macro_rules! rules {
    ($($rule:ident),+ $(,)?) => {
        &[$($crate::rewrite::Rule {
            #[cfg(test)]
            name: stringify!($rule),
            apply: $rule,
        }),+]
    };
}

mod arithmetic;
mod bitwise;
mod choice;
mod compare;
mod memory;
mod overflow;
mod slice;

struct Rule {
    #[cfg(test)]
    name: &'static str,
    /// Takes a node whose operands are not all constant, and its width.
    apply: fn(Node<'_>, u32) -> Option<Term>,
}

/// Rules build terms, which runs rules. Past this nesting a node is left as it is, which bounds the stack.
const DEEPEST_NESTING: u32 = 24;
/// Likewise for the nodes looked at on behalf of one constructor call, which bounds the time.
const MOST_STEPS: u32 = 256;

thread_local! {
    static NESTING_AND_STEPS: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

pub(crate) fn simplify(node: Node<'_>, width: u32) -> Option<Term> {
    let (nesting, steps) = NESTING_AND_STEPS.get();
    let steps = if nesting == 0 { 0 } else { steps };
    if nesting >= DEEPEST_NESTING || steps >= MOST_STEPS {
        return None;
    }
    NESTING_AND_STEPS.set((nesting + 1, steps + 1));
    let simpler = rules_for(node).iter().find_map(|rule| (rule.apply)(node, width));
    NESTING_AND_STEPS.set((nesting, NESTING_AND_STEPS.get().1));
    simpler
}

fn rules_for(node: Node<'_>) -> &'static [Rule] {
    use everypath_arith::{BinaryOp, CompareOp};
    match node {
        Node::Binary(BinaryOp::Add | BinaryOp::Subtract, ..) => arithmetic::SUM,
        Node::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, ..) => bitwise::LOGIC,
        Node::Binary(..) => arithmetic::SCALING,
        Node::Compare(CompareOp::Equal, ..) => compare::EQUAL,
        Node::Compare(..) => compare::LESS,
        Node::Overflow(..) => overflow::OVERFLOW,
        Node::Unary(..) => bitwise::UNARY,
        Node::Float(..) => choice::FLOAT,
        Node::Ite(..) => choice::ITE,
        Node::Lookup(..) => choice::LOOKUP,
        Node::Concat(..) => slice::CONCAT,
        Node::Extract { .. } => slice::EXTRACT,
        Node::ZeroExtend(_) | Node::SignExtend(_) => slice::EXTEND,
        Node::Constant(_) | Node::WideConstant(_) | Node::Input { .. } | Node::Not(_) => &[],
    }
}

fn zero(width: u32) -> Term {
    Term::constant(width, 0)
}

fn is_all_ones(term: &Term) -> bool {
    match term.node() {
        Node::Constant(value) => value == everypath_arith::mask(term.width()),
        Node::WideConstant(value) => value.count_ones() == term.width().into(),
        _ => false,
    }
}

fn is_never_negative(term: &Term) -> bool {
    term.signed_range().0 >= 0
}

/// Splits `x + c` into its parts.
fn offset_of(term: &Term) -> Option<(&Term, &Term)> {
    match term.node() {
        Node::Binary(everypath_arith::BinaryOp::Add, value, offset) if offset.is_constant() => {
            Some((value, offset))
        }
        _ => None,
    }
}

/// If two sums have an operand in common, the other operand of each.
fn without_common_summand<'a>(left: &'a Term, right: &'a Term) -> Option<(&'a Term, &'a Term)> {
    use everypath_arith::BinaryOp::Add;
    let (Node::Binary(Add, a, b), Node::Binary(Add, c, d)) = (left.node(), right.node()) else { return None };
    [(a, c, b, d), (a, d, b, c), (b, c, a, d), (b, d, a, c)].into_iter().find_map(
        |(first, second, left_rest, right_rest)| (first == second).then_some((left_rest, right_rest)),
    )
}

/// What `sum` adds to `part`, if it is a sum with that operand.
fn other_summand<'a>(sum: &'a Term, part: &Term) -> Option<&'a Term> {
    match sum.node() {
        Node::Binary(everypath_arith::BinaryOp::Add, a, b) if a == part => Some(b),
        Node::Binary(everypath_arith::BinaryOp::Add, a, b) if b == part => Some(a),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
