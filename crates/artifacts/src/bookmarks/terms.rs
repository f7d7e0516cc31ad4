//! Terms as a list in which operands come first, so that neither direction recurses.

use everypath_arith::{BigUint, UnaryOp};
use everypath_term::{Node, Table, Term, TermId, post_order};
use rustc_hash::FxHashMap;

use super::operators::{BINARY, COMPARE, FORMATS, OVERFLOW, UNARY, float_numbers, float_operator, number_in};
use super::{Reader, put_list};
use crate::record_log::{put_number, put_string};

const WIDEST: u32 = 1 << 16;
/// Well past the end of the longest input.
const LAST_OFFSET: u32 = 64 << 20;

const CONSTANT: u64 = 0;
const WIDE_CONSTANT: u64 = 1;
const INPUT: u64 = 2;
const BINARY_OPERATOR: u64 = 3;
const COMPARISON: u64 = 4;
const OVERFLOW_CHECK: u64 = 5;
const UNARY_OPERATOR: u64 = 6;
const FLOAT_OPERATOR: u64 = 7;
const CHOICE: u64 = 8;
const LOOKUP: u64 = 9;
const CONCATENATION: u64 = 10;
const EXTRACTION: u64 = 11;
const ZERO_EXTENSION: u64 = 12;
const SIGN_EXTENSION: u64 = 13;
const NEGATION: u64 = 14;

/// Returns the place of each term in the list.
pub fn put<'a>(bytes: &mut Vec<u8>, roots: impl Iterator<Item = &'a Term>) -> FxHashMap<TermId, u64> {
    let (terms, mut places) = (post_order(roots, |_| false), FxHashMap::default());
    let mut tables = FxHashMap::<&Table, u64>::default();
    put_number(bytes, terms.len() as u64);
    for (place, term) in (0..).zip(terms) {
        let mut head = |kind: u64, parameters: &[u64]| {
            [kind, term.width().into()]
                .iter()
                .chain(parameters)
                .for_each(|&number| put_number(bytes, number));
        };
        match term.node() {
            Node::Constant(value) => head(CONSTANT, &[value]),
            Node::WideConstant(value) => {
                head(WIDE_CONSTANT, &[]);
                put_string(bytes, &value.to_bytes_le());
            }
            Node::Input { offset, .. } => head(INPUT, &[offset.into()]),
            Node::Binary(operator, ..) => head(BINARY_OPERATOR, &[number_in(&BINARY, operator)]),
            Node::Compare(operator, ..) => head(COMPARISON, &[number_in(&COMPARE, operator)]),
            Node::Overflow(operator, ..) => head(OVERFLOW_CHECK, &[number_in(&OVERFLOW, operator)]),
            Node::Unary(operator, _) => head(UNARY_OPERATOR, &[number_in(&UNARY, operator)]),
            Node::Float(operator, format, _) => {
                let [number, parameter] = float_numbers(operator);
                head(FLOAT_OPERATOR, &[number, parameter, number_in(&FORMATS, format)]);
            }
            Node::Ite(..) => head(CHOICE, &[]),
            Node::Lookup(table, _) => {
                let next = tables.len() as u64;
                let number = *tables.entry(table).or_insert(next);
                head(LOOKUP, &[number]);
                if number == next {
                    put_list(bytes, table.entries().iter().copied());
                }
            }
            Node::Concat(..) => head(CONCATENATION, &[]),
            Node::Extract { low, .. } => head(EXTRACTION, &[low.into()]),
            Node::ZeroExtend(_) => head(ZERO_EXTENSION, &[]),
            Node::SignExtend(_) => head(SIGN_EXTENSION, &[]),
            Node::Not(_) => head(NEGATION, &[]),
        }
        term.operands().iter().for_each(|operand| put_number(bytes, place - places[&operand.id()]));
        places.insert(term.id(), place);
    }
    places
}

/// The terms are simplified anew, and their widths are checked first, as the constructors do not.
pub fn take(reader: &mut Reader) -> Option<Vec<Term>> {
    let (mut terms, mut tables) = (Vec::new(), Vec::new());
    for _ in 0..reader.number::<u64>()? {
        let (kind, width) = (reader.number()?, reader.number().filter(|width| (1..=WIDEST).contains(width))?);
        let term = take_one(reader, kind, width, &terms, &mut tables)?;
        terms.push(Some(term).filter(|term| term.width() == width)?);
    }
    Some(terms)
}

fn take_one(
    reader: &mut Reader,
    kind: u64,
    width: u32,
    terms: &[Term],
    tables: &mut Vec<Table>,
) -> Option<Term> {
    let any = |reader: &mut Reader| terms.get(terms.len().checked_sub(reader.number()?)?);
    let sized = |reader: &mut Reader, width: u32| any(reader).filter(|term| term.width() == width);
    let pair = |reader: &mut Reader| any(reader).and_then(|left| Some((left, sized(reader, left.width())?)));
    Some(match kind {
        CONSTANT => Term::from_wide(width, reader.number::<u64>()?.into()),
        WIDE_CONSTANT => Term::from_wide(width, BigUint::from_bytes_le(reader.string()?)),
        INPUT if width.is_multiple_of(8) => {
            Term::input(reader.number().filter(|&offset| offset <= LAST_OFFSET)?, width / 8)
        }
        BINARY_OPERATOR => {
            let (operator, (left, right)) = (one_of(reader, &BINARY)?, pair(reader)?);
            Term::binary(operator, left, right)
        }
        COMPARISON => {
            let (operator, (left, right)) = (one_of(reader, &COMPARE)?, pair(reader)?);
            Term::compare(operator, left, right)
        }
        OVERFLOW_CHECK => {
            let (operator, (left, right)) = (one_of(reader, &OVERFLOW)?, pair(reader)?);
            Term::overflows(operator, left, right)
        }
        UNARY_OPERATOR => {
            let fits = |&operator: &UnaryOp| operator != UnaryOp::SwapBytes || width.is_multiple_of(8);
            Term::unary(one_of(reader, &UNARY).filter(fits)?, sized(reader, width)?)
        }
        FLOAT_OPERATOR => {
            let operator = float_operator(reader.number()?, reader.number()?)?;
            let format = one_of(reader, &FORMATS)?;
            let operands =
                (0..operator.arity()).map(|_| sized(reader, operator.operand_width(format)).cloned());
            Term::float(operator, format, &operands.collect::<Option<Vec<_>>>()?)
        }
        CHOICE => Term::ite(sized(reader, 1)?, sized(reader, width)?, sized(reader, width)?),
        LOOKUP => {
            let number: usize = reader.number()?;
            if number == tables.len() {
                tables.push(Table::new(width, reader.list(Reader::number)?));
            }
            Term::lookup(tables.get(number)?, any(reader).filter(|index| index.width() <= 64)?)
        }
        CONCATENATION => Term::concat(any(reader)?, any(reader)?),
        EXTRACTION => {
            let low = reader.number().filter(|&low| low < WIDEST)?;
            any(reader).filter(|whole| low + width <= whole.width())?.extract(low, width)
        }
        ZERO_EXTENSION => any(reader)?.resize(width),
        SIGN_EXTENSION => any(reader)?.sign_extend(width),
        NEGATION => any(reader)?.inverted(),
        _ => return None,
    })
}

fn one_of<T: Copy>(reader: &mut Reader, list: &[T]) -> Option<T> {
    list.get(reader.number::<usize>()?).copied()
}
