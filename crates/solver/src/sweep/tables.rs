//! Functions of a few bits, given by their values.
//!
//! Each output bit is written as an exclusive-or of the index's bits and of earlier outputs at the same index,
//! where it can be. So a CRC's table is linear, and a cipher's combined tables are linear in its S-box. A table
//! that is read at another's output is composed with it, so that inverse tables cancel.

use rustc_hash::FxHashMap;

use super::polynomials::{Bit, Polynomials};

#[derive(Default)]
pub(super) struct Tables {
    /// Positions in `families`, by index.
    indices: FxHashMap<Vec<Bit>, usize>,
    families: Vec<Family>,
    /// The family and values of each output of a table that is not linear.
    outputs: FxHashMap<Bit, (usize, Values)>,
}

/// What is known of the functions of one index.
struct Family {
    index_width: usize,
    columns: Vec<Column>,
}

/// Its values are zero at the pivots of all earlier columns.
struct Column {
    values: Values,
    pivot: usize,
    bit: Bit,
}

/// One bit for each value of an index.
#[derive(Clone)]
struct Values(Vec<u64>);

impl Tables {
    /// There is one entry for each value of the index, whose lowest bit comes first.
    pub fn read(
        &mut self,
        polynomials: &mut Polynomials,
        index: &[Bit],
        entries: &[u64],
        width: u32,
    ) -> Vec<Bit> {
        let (number, entries) = match self.indices.get(index) {
            Some(&number) => (number, entries.to_vec()),
            None => self.composed(index, entries).unwrap_or_else(|| {
                self.indices.insert(index.to_vec(), self.families.len());
                self.families.push(Family::new(index));
                (self.families.len() - 1, entries.to_vec())
            }),
        };
        polynomials.work += u64::from(width) * entries.len() as u64 / 2;
        polynomials.size += (index.len() + 2 * width as usize) * (16 + entries.len() / 32);
        let family = &mut self.families[number];
        let bit_at = |position| {
            let values = Values::new(entries.len(), |place| entries[place] >> position & 1 != 0);
            let bit = family.express(polynomials, values.clone());
            if family.columns.len() > family.index_width + 1 && !bit.is_constant() {
                self.outputs.entry(bit).or_insert((number, values));
            }
            bit
        };
        (0..width).map(bit_at).collect()
    }

    /// If the index is a function of another, that one's family and the entries by it.
    fn composed(&self, index: &[Bit], entries: &[u64]) -> Option<(usize, Vec<u64>)> {
        let source = |bit: &Bit| {
            [false, true]
                .into_iter()
                .find_map(|flips| Some((self.outputs.get(&bit.flipped_if(flips))?, flips)))
        };
        let sources: Vec<_> = index.iter().map(source).collect::<Option<_>>()?;
        let number = sources.first()?.0.0;
        let entry = |place| {
            let bits = sources.iter().map(|((_, values), flips)| values.at(place) != *flips);
            entries[bits.rfold(0, |high, bit| high << 1 | usize::from(bit))]
        };
        let is_one_family = sources.iter().all(|((other, _), _)| *other == number);
        is_one_family.then(|| (number, (0..1 << self.families[number].index_width).map(entry).collect()))
    }
}

impl Family {
    fn new(index: &[Bit]) -> Self {
        let count = 1 << index.len();
        let constant = Column { values: Values::new(count, |_| true), pivot: 0, bit: Bit::ONE };
        let of_index = index.iter().enumerate().map(|(position, &bit)| Column {
            values: Values::new(count, |place| place >> position & 1 != 0),
            pivot: 1 << position,
            bit,
        });
        Self { index_width: index.len(), columns: [constant].into_iter().chain(of_index).collect() }
    }

    fn express(&mut self, polynomials: &mut Polynomials, mut values: Values) -> Bit {
        let mut explained = Bit::ZERO;
        for column in &self.columns {
            if values.at(column.pivot) {
                values.0.iter_mut().zip(&column.values.0).for_each(|(value, other)| *value ^= other);
                explained = polynomials.xor(explained, column.bit);
            }
        }
        let Some(word) = values.0.iter().position(|&word| word != 0) else { return explained };
        // Naming the output, and not what is left of it, keeps the index's variables out of what follows.
        let variable = polynomials.fresh();
        let output = polynomials.bit_of(variable);
        let pivot = 64 * word + values.0[word].trailing_zeros() as usize;
        self.columns.push(Column { values, pivot, bit: polynomials.xor(output, explained) });
        output
    }
}

impl Values {
    fn new(count: usize, value_at: impl Fn(usize) -> bool) -> Self {
        let mut words = vec![0; count.div_ceil(64)];
        (0..count).for_each(|place| words[place / 64] |= u64::from(value_at(place)) << (place % 64));
        Self(words)
    }

    fn at(&self, place: usize) -> bool {
        self.0[place / 64] >> (place % 64) & 1 != 0
    }
}
