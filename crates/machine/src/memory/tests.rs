//! Holds `Contents` against a plain array, under random reads, writes, fills and copies.

use everypath_term::{Model, Term};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Change, Contents, Filling, Span};
use crate::value::{Value, word};

const SIZE: u64 = 20_000;

#[derive(Clone, Debug)]
struct Action {
    kind: u8,
    offset: u64,
    from: u64,
    length: u64,
    bits: u64,
    unit: u64,
    /// How far each symbolic operand may be from its real value.
    doubt: u64,
}

struct Pair {
    contents: Contents,
    plain: Vec<Option<u8>>,
    inputs: Vec<u8>,
}

impl Pair {
    fn input(&mut self, bits: u64, bytes: u32) -> Term {
        self.inputs.extend(&bits.to_le_bytes()[..bytes as usize]);
        Term::input(self.inputs.len() as u32 - bytes, bytes)
    }

    fn hidden(&mut self, value: u64, action: &Action, most: u64) -> (Term, Span) {
        if action.doubt == 0 {
            return (word(value), Span::single(value));
        }
        let steps = self.input(value / action.unit, 2).resize(64);
        let term = Term::binary(everypath_arith::BinaryOp::Multiply, &steps, &word(action.unit));
        let span =
            Span::of(&term, value.saturating_sub(action.doubt), most.min(value + action.doubt)).unwrap();
        (term, span)
    }

    fn apply(&mut self, action: &Action) {
        let aligned = |number: u64| number - number % action.unit;
        let (at, from) = (aligned(action.offset), aligned(action.from));
        let length = aligned(action.length.min(SIZE - at).min(SIZE - from));
        let bytes = 1 << (action.bits % 4);
        let range = at as usize..(at + length) as usize;
        let (offset, span) = self.hidden(at, action, SIZE - 8);
        let (length_term, lengths) = self.hidden(length, action, SIZE);
        let end = SIZE.min(span.last + lengths.last);
        match action.kind {
            0 | 1 => {
                let input = self.input(action.bits, bytes);
                let value = Value::from_term(if action.kind == 0 {
                    input
                } else {
                    Term::constant(8 * bytes, action.bits)
                });
                self.contents.write_at(&offset, span, bytes, &value, &Term::boolean(true)).unwrap();
                (0..bytes as usize).for_each(|index| {
                    self.plain[at as usize + index] = Some(action.bits.to_le_bytes()[index])
                });
            }
            2 => {
                let byte = action.bits as u8;
                if action.doubt == 0 {
                    self.contents.fill(at, length, Filling::Byte(byte));
                } else {
                    let change = Change::Fill { length: length_term, byte: Value::Int(byte.into()) };
                    self.contents.apply(&offset, change, span.first, end).unwrap();
                }
                self.plain[range].fill(Some(byte));
            }
            _ => {
                let source = self.contents.clone();
                if action.doubt == 0 {
                    self.contents.copy(at, &source, from, length).unwrap();
                } else {
                    let (from, sources) = self.hidden(from, action, SIZE);
                    let limit = SIZE.min(sources.last + lengths.last);
                    let change = Change::Copy { length: length_term, source, from, limit };
                    self.contents.apply(&offset, change, span.first, end).unwrap();
                }
                self.plain.copy_within(from as usize..(from + length) as usize, at as usize);
            }
        }
    }

    fn compare(&mut self, at: u64, action: &Action) {
        let (at, bytes) = ((at - at % action.unit).min(SIZE - 8), 1 << (action.bits % 4));
        let (offset, span) = self.hidden(at, action, SIZE - 8);
        let parts = self.contents.read_at(&offset, span, bytes).unwrap().parts(8 * bytes);
        let model = Model::from_bytes(self.inputs.clone());
        let (bits, unset) = (model.value(&parts.bits), parts.unset.map_or(0, |mask| model.value(&mask)));
        let read = (0..bytes)
            .map(|index| ((unset >> (8 * index)) as u8 == 0).then_some((bits >> (8 * index)) as u8));
        assert_eq!(read.collect::<Vec<_>>(), self.plain[at as usize..][..bytes as usize], "at {at}");
    }
}

fn action() -> impl Strategy<Value = Action> {
    let place = || prop_oneof![3 => 0..300u64, 1 => 0..SIZE - 8];
    let length = prop_oneof![4 => 0..40u64, 1 => 0..SIZE];
    let unit = prop::sample::select(vec![1, 2, 4, 8]);
    let doubt = prop::sample::select(vec![0, 0, 0, 9, 9, 700]);
    (0..4u8, place(), place(), length, any::<u64>(), unit, doubt).prop_map(
        |(kind, offset, from, length, bits, unit, doubt)| Action {
            kind,
            offset,
            from,
            length,
            bits,
            unit,
            doubt,
        },
    )
}

#[test]
fn contents_behave_as_an_array() {
    let config = Config { cases: 150, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let cases = (prop::collection::vec(action(), 1..5), action(), any::<bool>());
    let outcome = runner.run(&cases, |(actions, probe, is_zeroed)| {
        let contents = if is_zeroed { Contents::ZERO } else { Contents::UNSET };
        let mut pair =
            Pair { contents, plain: vec![is_zeroed.then_some(0); SIZE as usize], inputs: Vec::new() };
        actions.iter().for_each(|action| pair.apply(action));
        for action in &actions {
            for at in [action.offset.saturating_sub(3), action.offset, action.offset + action.length] {
                pair.compare(at, &Action { doubt: 0, ..probe.clone() });
                pair.compare(at, &Action { doubt: probe.doubt.min(9), ..probe.clone() });
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_copy_does_not_see_later_writes() {
    let mut first = Contents::ZERO;
    first.fill(5, 1 << 34, Filling::Byte(7));
    let second = first.clone();
    first.write(1 << 33, 2, &Value::Int(0x0102));
    assert_eq!(first.read((1 << 33) - 1, 4).unwrap(), Value::Int(0x0701_0207));
    assert_eq!(second.read((1 << 33) - 1, 4).unwrap(), Value::Int(0x0707_0707));
    assert_eq!(second.read((1 << 34) + 4, 2).unwrap(), Value::Int(0x0007));
}

#[test]
fn a_page_takes_any_number_of_stored_terms() {
    let mut contents = Contents::UNSET;
    let input = |round: u32, at: u32| Value::from_term(Term::input(round * 128 + at, 1));
    for round in 0..10 {
        for at in 0..128 {
            contents.write(at.into(), 1, &Value::Int(0));
            contents.write(at.into(), 1, &input(round, at));
        }
        (0..128).for_each(|at| assert_eq!(contents.read(at.into(), 1).unwrap(), input(round, at)));
    }
}
