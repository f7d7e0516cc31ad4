//! Functions of a few bits, given by their values.
//!
//! Each output bit is written as an exclusive-or of the index's bits and of earlier outputs at the same index,
//! where it can be. So a CRC's table is linear, and a cipher's combined tables are linear in its S-box.

use rustc_hash::FxHashMap;

use super::polynomials::{Bit, Polynomials};

#[derive(Default)]
pub(super) struct Tables(FxHashMap<Vec<Bit>, Vec<Column>>);

/// A bit's value at each index. It is zero at the pivots of all earlier columns.
struct Column {
    values: Vec<u64>,
    pivot: usize,
    bit: Bit,
}

impl Tables {
    /// There is one entry for each value of the index, whose lowest bit comes first.
    pub fn read(
        &mut self,
        polynomials: &mut Polynomials,
        index: &[Bit],
        entries: &[u64],
        width: u32,
    ) -> Vec<Bit> {
        let values_of = |value_at: &dyn Fn(usize) -> u64| {
            let mut values = vec![0; entries.len().div_ceil(64)];
            (0..entries.len()).for_each(|place| values[place / 64] |= (value_at(place) & 1) << (place % 64));
            values
        };
        let columns = self.0.entry(index.to_vec()).or_insert_with(|| {
            let of_index = index.iter().enumerate().map(|(position, &bit)| Column {
                values: values_of(&|place| (place >> position) as u64),
                pivot: 1 << position,
                bit,
            });
            [Column { values: values_of(&|_| 1), pivot: 0, bit: Bit::ONE }]
                .into_iter()
                .chain(of_index)
                .collect()
        });
        polynomials.work += u64::from(width) * entries.len() as u64 / 2;
        polynomials.size += (index.len() + width as usize) * (16 + entries.len() / 32);
        let bit_at = |position| express(polynomials, columns, values_of(&|place| entries[place] >> position));
        (0..width).map(bit_at).collect()
    }
}

fn express(polynomials: &mut Polynomials, columns: &mut Vec<Column>, mut values: Vec<u64>) -> Bit {
    let mut explained = Bit::ZERO;
    for column in columns.iter() {
        if values[column.pivot / 64] >> (column.pivot % 64) & 1 != 0 {
            values.iter_mut().zip(&column.values).for_each(|(value, other)| *value ^= other);
            explained = polynomials.xor(explained, column.bit);
        }
    }
    let Some(word) = values.iter().position(|&word| word != 0) else { return explained };
    let rest = polynomials.fresh();
    let bit = polynomials.bit_of(rest);
    columns.push(Column { pivot: 64 * word + values[word].trailing_zeros() as usize, values, bit });
    polynomials.xor(explained, bit)
}
