//! The text of integer operations.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp};

use super::{Writer, extract, from_bits, literal};
use crate::{Node, Term};

impl Writer<'_> {
    pub(super) fn integer_operation(&mut self, term: &Term) -> String {
        let width = term.width();
        let bits = match term.node() {
            Node::Constant(value) if width == 1 => return (value != 0).to_string(),
            Node::Not(a) if width == 1 => return format!("(not {})", self.text(a)),
            Node::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), a, b) if width == 1 => {
                return format!("({} {} {})", &binary_name(op)[2..], self.text(a), self.text(b));
            }
            Node::Compare(op, a, b) => {
                return format!("({} {} {})", compare_name(op), self.bits(a), self.bits(b));
            }
            Node::Overflow(op, a, b) => return self.overflow(op, a, b),
            Node::Ite(a, b, c) => return format!("(ite {} {} {})", self.text(a), self.text(b), self.text(c)),
            Node::Float(..) => unreachable!("float operations have their own writer"),
            Node::Constant(value) => literal(width, value),
            Node::WideConstant(value) => literal(width, value),
            Node::Input { offset, bytes } => {
                let parts: Vec<_> =
                    (offset..offset + bytes).rev().map(|offset| self.input_byte(offset)).collect();
                balanced("concat", &parts)
            }
            Node::Binary(op, a, b) => format!("({} {} {})", binary_name(op), self.bits(a), self.bits(b)),
            Node::Unary(op, a) => unary(op, width, &self.named_bits(a)),
            Node::Lookup(table, index) => {
                let entries = table.reachable((0, index.range().1));
                let starts =
                    (0..entries.len()).filter(|&place| place == 0 || entries[place] != entries[place - 1]);
                let runs: Vec<_> = starts.map(|place| (place, literal(width, entries[place]))).collect();
                search(&self.named_bits(index), index.width(), &runs)
            }
            Node::Concat(high, low) => format!("(concat {} {})", self.bits(high), self.bits(low)),
            Node::Extract { value, low } => extract(&self.bits(value), low, width),
            Node::ZeroExtend(a) => format!("((_ zero_extend {}) {})", width - a.width(), self.bits(a)),
            Node::SignExtend(a) => format!("((_ sign_extend {}) {})", width - a.width(), self.bits(a)),
            Node::Not(a) => format!("(bvnot {})", self.bits(a)),
        };
        from_bits(width, bits)
    }

    fn overflow(&mut self, op: OverflowOp, left: &Term, right: &Term) -> String {
        let width = left.width();
        let signed =
            matches!(op, OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply);
        let room = if op.operation() == BinaryOp::Multiply { width } else { 1 };
        let widen =
            |text: String| format!("((_ {}_extend {room}) {text})", if signed { "sign" } else { "zero" });
        let exact = format!(
            "({} {} {})",
            binary_name(op.operation()),
            widen(self.bits(left)),
            widen(self.bits(right))
        );
        let exact = self.define_bits(width + room, exact);
        format!("(distinct {exact} {})", widen(extract(&exact, 0, width)))
    }
}

fn unary(op: UnaryOp, width: u32, value: &str) -> String {
    let bit = |position| extract(value, position, 1);
    let first_set = |position_of: &dyn Fn(u32) -> u32| {
        let arms = (0..width)
            .map(|count| format!("(ite (= {} #b1) {} ", bit(position_of(count)), literal(width, count)));
        arms.collect::<String>() + &literal(width, width) + &")".repeat(width as usize)
    };
    match op {
        UnaryOp::CountOnes => {
            let widened = |position| format!("((_ zero_extend {}) {})", width - 1, bit(position));
            balanced("bvadd", &(0..width).map(widened).collect::<Vec<_>>())
        }
        UnaryOp::LeadingZeros => first_set(&|count| width - 1 - count),
        UnaryOp::TrailingZeros => first_set(&|count| count),
        UnaryOp::SwapBytes => {
            balanced("concat", &(0..width / 8).map(|byte| extract(value, 8 * byte, 8)).collect::<Vec<_>>())
        }
        UnaryOp::ReverseBits => balanced("concat", &(0..width).map(bit).collect::<Vec<_>>()),
    }
}

fn balanced(operator: &str, parts: &[String]) -> String {
    if let [only] = parts {
        return only.clone();
    }
    let (first, second) = parts.split_at(parts.len() / 2);
    format!("({operator} {} {})", balanced(operator, first), balanced(operator, second))
}

/// A binary search over runs of equal entries, each given by its first index.
fn search(index: &str, index_width: u32, runs: &[(usize, String)]) -> String {
    if let [(_, entry)] = runs {
        return entry.clone();
    }
    let (below, rest) = runs.split_at(runs.len() / 2);
    let (split, below) = (literal(index_width, rest[0].0), search(index, index_width, below));
    format!("(ite (bvult {index} {split}) {below} {})", search(index, index_width, rest))
}

fn binary_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "bvadd",
        BinaryOp::Subtract => "bvsub",
        BinaryOp::Multiply => "bvmul",
        BinaryOp::UnsignedDivide => "bvudiv",
        BinaryOp::SignedDivide => "bvsdiv",
        BinaryOp::UnsignedRemainder => "bvurem",
        BinaryOp::SignedRemainder => "bvsrem",
        BinaryOp::And => "bvand",
        BinaryOp::Or => "bvor",
        BinaryOp::Xor => "bvxor",
        BinaryOp::ShiftLeft => "bvshl",
        BinaryOp::LogicalShiftRight => "bvlshr",
        BinaryOp::ArithmeticShiftRight => "bvashr",
    }
}

fn compare_name(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Equal => "=",
        CompareOp::NotEqual => "distinct",
        CompareOp::UnsignedLess => "bvult",
        CompareOp::UnsignedLessOrEqual => "bvule",
        CompareOp::SignedLess => "bvslt",
        CompareOp::SignedLessOrEqual => "bvsle",
    }
}
