//! The integer instructions of SSE2 that compilers do not write as plain vector code.

use everypath_arith::{BinaryOp, CompareOp};
use everypath_ir::{Operand, Width};
use smallvec::smallvec;

use super::builder::Builder;
use super::function::Lowering;
use super::integer::Extremum;
use super::{Lowered, Scalars, unsupported};
use crate::binding::Value;

impl Lowering<'_> {
    /// `name` is what follows `llvm.x86.sse2.`, up to the next dot.
    pub fn sse2(&mut self, call: Value, name: &str) -> Lowered<Scalars> {
        let refuse = || unsupported(format!("the intrinsic `{}`", call.callee().name()));
        if !name.starts_with('p') {
            return refuse();
        }
        let (first, last) = (call.operand(0), call.operand(call.argument_count() - 1));
        let (from, width) =
            (self.layout.lane_width(first.value_type())?, self.layout.lane_width(call.value_type())?);
        let last_width = self.layout.lane_width(last.value_type())?;
        let (left, right, code) = (self.scalars(first)?, self.scalars(last)?, &mut self.code);
        let pairs = left.iter().zip(&right).map(|(&left, &right)| [left, right]);
        Ok(match name {
            "pmovmskb" => {
                let is_negative = |&lane| code.compare_with(CompareOp::SignedLess, from, lane, 0);
                let signs: Scalars = left.iter().map(is_negative).collect();
                let mask = code.regroup(&signs, 1, 16)[0];
                smallvec![code.resize(16, width, mask)]
            }
            "psll" | "pslli" | "psrl" | "psrli" | "psra" | "psrai" => {
                let count = match right[..] {
                    [count] => code.resize(last_width, 64, count),
                    _ => code.regroup(&right, last_width, 64)[0],
                };
                let op = match &name[..4] {
                    "psll" => BinaryOp::ShiftLeft,
                    "psrl" => BinaryOp::LogicalShiftRight,
                    _ => BinaryOp::ArithmeticShiftRight,
                };
                // A shift by the whole width leaves zeros or signs, as any longer one does.
                let whole = code.integer(64, width.into());
                let count = code.extremum(Extremum::UnsignedMinimum, 64, count, whole);
                let count = code.resize(64, width, count);
                left.iter().map(|&lane| code.binary(op, width, lane, count)).collect()
            }
            "packsswb" | "packssdw" | "packuswb" => {
                let lowest = if name == "packuswb" { 0 } else { -1 << (width - 1) };
                let [low, high] = [lowest, lowest + (1 << width) - 1].map(|limit| code.integer(from, limit));
                let narrow = |&lane| {
                    let lane = code.extremum(Extremum::SignedMaximum, from, lane, low);
                    let lane = code.extremum(Extremum::SignedMinimum, from, lane, high);
                    code.resize(from, width, lane)
                };
                left.iter().chain(&right).map(narrow).collect()
            }
            "pavg" => pairs.map(|pair| average(code, width, pair)).collect(),
            "pmulh" | "pmulhu" => {
                let extend = if name == "pmulh" { Builder::sign_extend } else { Builder::resize };
                let high_half = |pair: [Operand; 2]| {
                    let [left, right] = pair.map(|lane| extend(code, 16, 32, lane));
                    let product = code.binary(BinaryOp::Multiply, 32, left, right);
                    code.regroup(&[product], 32, 16)[1]
                };
                pairs.map(high_half).collect()
            }
            "pmadd" | "psad" => {
                let term = |[left, right]: [Operand; 2]| match name {
                    "pmadd" => {
                        let [left, right] = [left, right].map(|lane| code.sign_extend(from, width, lane));
                        code.binary(BinaryOp::Multiply, width, left, right)
                    }
                    _ => {
                        let [high, low] = [Extremum::UnsignedMaximum, Extremum::UnsignedMinimum]
                            .map(|which| code.extremum(which, from, left, right));
                        let distance = code.binary(BinaryOp::Subtract, from, high, low);
                        code.resize(from, width, distance)
                    }
                };
                let terms: Scalars = pairs.map(term).collect();
                let sum = |group: &[Operand]| {
                    group[1..]
                        .iter()
                        .fold(group[0], |sum, &term| code.binary(BinaryOp::Add, width, sum, term))
                };
                terms.chunks(usize::from(width / from)).map(sum).collect()
            }
            _ => return refuse(),
        })
    }
}

/// It rounds up.
fn average(code: &mut Builder, width: Width, [left, right]: [Operand; 2]) -> Operand {
    let [either, one] = [BinaryOp::Or, BinaryOp::Xor].map(|op| code.binary(op, width, left, right));
    let half = code.binary_with(BinaryOp::LogicalShiftRight, width, one, 1);
    code.binary(BinaryOp::Subtract, width, either, half)
}
