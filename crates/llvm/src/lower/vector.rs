//! Taking vectors and aggregates apart, and putting them together.

use std::ops::Range;

use everypath_arith::{BinaryOp, CompareOp, FloatOp};
use everypath_ir::{Operand, Width};
use smallvec::smallvec;

use super::builder::Builder;
use super::function::Lowering;
use super::integer::Extremum;
use super::layout::float_format;
use super::{Lowered, Scalars, unsupported};
use crate::binding::Value;

impl Lowering<'_> {
    pub fn extract_value(&mut self, extract: Value) -> Lowered<Scalars> {
        let whole = self.scalars(extract.operand(0))?;
        Ok(whole[self.member_range(extract)?].into())
    }

    pub fn insert_value(&mut self, insert: Value) -> Lowered<Scalars> {
        let (mut whole, member) = (self.scalars(insert.operand(0))?, self.scalars(insert.operand(1))?);
        whole[self.member_range(insert)?].copy_from_slice(&member);
        Ok(whole)
    }

    /// Which of an aggregate's scalars an `extractvalue` or `insertvalue` names.
    fn member_range(&self, instruction: Value) -> Lowered<Range<usize>> {
        let mut of = instruction.operand(0).value_type();
        let pieces = self.layout.pieces(of)?;
        let mut bit_offset = 0;
        for index in instruction.member_path() {
            let (member, offset) = self.layout.member(of, index.into())?;
            (of, bit_offset) = (member, bit_offset + offset);
        }
        let first = pieces.partition_point(|piece| piece.bit_offset < bit_offset);
        Ok(first..first + self.layout.pieces(of)?.len())
    }

    pub fn extract_element(&mut self, extract: Value) -> Lowered<Scalars> {
        let (lanes, index) = (self.scalars(extract.operand(0))?, extract.operand(1));
        let mut result = self.code.unset();
        if let Some(known) = index.small_integer() {
            return Ok(smallvec![lanes.get(known as usize).copied().unwrap_or(result)]);
        }
        let width = self.layout.lane_width(extract.value_type())?;
        for (is_chosen, &lane) in self.lane_tests(index, lanes.len())?.into_iter().zip(&lanes) {
            result = self.code.select(width, is_chosen, lane, result);
        }
        Ok(smallvec![result])
    }

    pub fn insert_element(&mut self, insert: Value) -> Lowered<Scalars> {
        let (mut lanes, new) = (self.scalars(insert.operand(0))?, self.scalar(insert.operand(1))?);
        if let Some(known) = insert.operand(2).small_integer() {
            match lanes.get_mut(known as usize) {
                Some(lane) => *lane = new,
                None => lanes.fill(self.code.unset()),
            }
            return Ok(lanes);
        }
        let width = self.layout.lane_width(insert.value_type())?;
        for (is_chosen, lane) in self.lane_tests(insert.operand(2), lanes.len())?.into_iter().zip(&mut lanes)
        {
            *lane = self.code.select(width, is_chosen, new, *lane);
        }
        Ok(lanes)
    }

    /// For each lane, whether `index` names it.
    fn lane_tests(&mut self, index: Value, lanes: usize) -> Lowered<Scalars> {
        let (given, given_width) = (self.scalar(index)?, self.layout.lane_width(index.value_type())?);
        let width = given_width.max(32);
        let index = self.code.resize(given_width, width, given);
        Ok((0..lanes)
            .map(|lane| self.code.compare_with(CompareOp::Equal, width, index, lane as i64))
            .collect())
    }

    pub fn shuffle(&mut self, shuffle: Value) -> Lowered<Scalars> {
        let count = self.layout.widths(shuffle.value_type())?.len() as u32;
        let mut sources = self.scalars(shuffle.operand(0))?;
        sources.extend(self.scalars(shuffle.operand(1))?);
        let unset = self.code.unset();
        let source =
            |lane| usize::try_from(shuffle.shuffle_source(lane)).map_or(unset, |index| sources[index]);
        Ok((0..count).map(source).collect())
    }

    pub fn bit_cast(&mut self, cast: Value) -> Lowered<Scalars> {
        let from_width = self.layout.lane_width(cast.operand(0).value_type())?;
        let width = self.layout.lane_width(cast.value_type())?;
        let lanes = self.scalars(cast.operand(0))?;
        Ok(self.code.regroup(&lanes, from_width, width))
    }

    /// `llvm.vector.reduce.OPERATION`.
    pub fn reduce(&mut self, call: Value, operation: &str) -> Lowered<Scalars> {
        // The float sum and product take a starting value first.
        let mut lanes = Scalars::new();
        for index in 0..call.argument_count() {
            lanes.extend(self.scalars(call.operand(index))?);
        }
        let of = call.value_type();
        let (width, code) = (self.layout.lane_width(of)?, &mut self.code);
        let mut total = lanes[0];
        for &lane in &lanes[1..] {
            total = match operation {
                "add" => code.binary(BinaryOp::Add, width, total, lane),
                "mul" => code.binary(BinaryOp::Multiply, width, total, lane),
                "and" => code.binary(BinaryOp::And, width, total, lane),
                "or" => code.binary(BinaryOp::Or, width, total, lane),
                "xor" => code.binary(BinaryOp::Xor, width, total, lane),
                "fadd" => code.float(FloatOp::Add, float_format(of)?, &[total, lane]),
                "fmul" => code.float(FloatOp::Multiply, float_format(of)?, &[total, lane]),
                "fmin" => code.float(FloatOp::Minimum, float_format(of)?, &[total, lane]),
                "fmax" => code.float(FloatOp::Maximum, float_format(of)?, &[total, lane]),
                "fminimum" => code.strict_extremum(FloatOp::Minimum, float_format(of)?, total, lane),
                "fmaximum" => code.strict_extremum(FloatOp::Maximum, float_format(of)?, total, lane),
                _ => match Extremum::named(operation) {
                    Some(extremum) => code.extremum(extremum, width, total, lane),
                    None => return unsupported(format!("the vector reduction `{operation}`")),
                },
            };
        }
        Ok(smallvec![total])
    }
}

impl Builder<'_> {
    /// Cuts the bits of some lanes into lanes of another width.
    pub fn regroup(&mut self, lanes: &[Operand], from_width: Width, width: Width) -> Scalars {
        let (source_bits, bits) = (usize::from(from_width), usize::from(width));
        let gather = |start: usize| {
            let mut gathered = None;
            let overlapping = lanes.iter().enumerate().take((start + bits).div_ceil(source_bits));
            for (index, &lane) in overlapping.skip(start / source_bits) {
                let (mut part, source_start) = (lane, index * source_bits);
                if source_start < start {
                    part = self.binary_with(
                        BinaryOp::LogicalShiftRight,
                        from_width,
                        part,
                        (start - source_start) as i64,
                    );
                }
                part = self.resize(from_width, width, part);
                if source_start > start {
                    part = self.binary_with(BinaryOp::ShiftLeft, width, part, (source_start - start) as i64);
                }
                gathered = Some(gathered.map_or(part, |lower| self.binary(BinaryOp::Or, width, lower, part)));
            }
            gathered
        };
        (0..lanes.len() * source_bits).step_by(bits).filter_map(gather).collect()
    }
}
