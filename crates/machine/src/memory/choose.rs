//! Picks one of several stored values by a symbolic offset.

use everypath_arith::{BinaryOp, mask};
use everypath_term::{Table, Term};

use super::span::Span;
use crate::value::{Origin, Parts, Value, word};

/// A table with at most this many entries repeats them to fit an odd stride, which spares a division.
const MAX_PADDED_TABLE: u64 = 1 << 14;

/// Beside symbolic values, more known ones than this go into a table.
const MAX_KNOWN_CHOICES: usize = 16;

/// `values` has one entry for each offset of `span`. For any other offset the result is arbitrary.
pub fn choose(offset: &Term, span: Span, values: &[Value], width: u32) -> Value {
    let default = &values[values.len() - 1];
    if values.iter().all(|value| value == default) {
        return default.clone();
    }
    let is_known = |value: &Value| matches!(value, Value::Int(_) | Value::Pointer { .. } | Value::Unset);
    let known = values.iter().filter(|value| is_known(value)).count();
    if width <= 64 && known > 2 && (known == values.len() || known > MAX_KNOWN_CHOICES) {
        let others = span.offsets().zip(values).filter(|(_, value)| !is_known(value));
        return others.fold(look_up(offset, span, values, width), |rest, (at, value)| {
            Value::select(width, &offset.equals(&word(at)), value, &rest)
        });
    }
    let mut result = default.clone();
    let mut end = span.last + span.stride;
    for run in values.chunk_by(|left, right| left == right).rev() {
        let first = end - run.len() as u64 * span.stride;
        if run[0] != *default {
            result = Value::select(width, &is_between(offset, first, end - span.stride), &run[0], &result);
        }
        end = first;
    }
    result
}

pub fn is_between(value: &Term, first: u64, last: u64) -> Term {
    let constant = |number| Term::constant(value.width(), number);
    if first == last {
        value.equals(&constant(first))
    } else {
        value.minus(&constant(first)).at_most(&constant(last - first))
    }
}

fn look_up(offset: &Term, span: Span, values: &[Value], width: u32) -> Value {
    let distance = offset.minus(&word(span.first));
    let shift = span.stride.trailing_zeros();
    let odd = span.stride >> shift;
    let (index, repeats) = if odd == 1 || odd * span.count() <= MAX_PADDED_TABLE {
        (Term::binary(BinaryOp::LogicalShiftRight, &distance, &word(shift.into())), odd as usize)
    } else {
        (Term::binary(BinaryOp::UnsignedDivide, &distance, &word(span.stride)), 1)
    };
    let column = |width, entry: &dyn Fn(&Value) -> u64| {
        if values.iter().all(|value| entry(value) == entry(&values[0])) {
            return Term::constant(width, entry(&values[0]));
        }
        let entries = values.iter().flat_map(|value| std::iter::repeat_n(entry(value), repeats));
        Term::lookup(&Table::new(width, entries.collect()), &index)
    };
    let origin = column(64, &|value| match *value {
        Value::Pointer { object, grip, .. } => Origin::code(object, grip),
        _ => 0,
    });
    Value::from_parts(Parts {
        bits: column(width, &|value| value.concrete().unwrap_or(0)),
        unset: Some(column(width, &|value| if *value == Value::Unset { mask(width) } else { 0 })),
        poison: None,
        origin: Origin::from_term(origin),
    })
}
