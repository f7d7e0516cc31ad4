//! A small run of an object's bytes, which is the unit of copying on write.

use crate::value::Value;

pub const PAGE_BYTES: usize = 128;

/// The widest value that is kept whole.
pub const MAX_CELL_BYTES: usize = 16;

const PLAIN: u8 = 0;
const UNSET: u8 = 1;
/// The byte is whatever lies beneath the page.
const BELOW: u8 = 2;
const FIRST_CELL: u8 = 3;
const MAX_CELLS: usize = (u8::MAX - FIRST_CELL) as usize;

const PIECE_NUMBERS: [u8; MAX_CELL_BYTES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Pointers and terms are kept whole, in cells. The `shadow` of a byte that is part of one names the cell, and
/// its `data` says which of the cell's bytes it is.
#[derive(Clone)]
pub struct Page {
    data: [u8; PAGE_BYTES],
    shadow: [u8; PAGE_BYTES],
    cells: Vec<Cell>,
}

#[derive(Clone)]
struct Cell {
    value: Value,
    bytes: u8,
}

/// Small enough to stay in registers, which a `Value` is not.
pub enum Loaded<'p> {
    Int(u64),
    Cell(&'p Value),
}

/// What fills a run of bytes evenly.
#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    Byte(u8),
    Unset,
    Below,
}

impl Filling {
    fn data_and_shadow(self) -> (u8, u8) {
        match self {
            Self::Byte(byte) => (byte, PLAIN),
            Self::Unset => (0, UNSET),
            Self::Below => (0, BELOW),
        }
    }
}

impl Page {
    pub fn filled(filling: Filling) -> Self {
        let (data, shadow) = filling.data_and_shadow();
        Self { data: [data; PAGE_BYTES], shadow: [shadow; PAGE_BYTES], cells: Vec::new() }
    }

    #[inline]
    pub fn fill(&mut self, at: usize, length: usize, filling: Filling) {
        let (data, shadow) = filling.data_and_shadow();
        self.data[at..at + length].fill(data);
        self.shadow[at..at + length].fill(shadow);
        if length == PAGE_BYTES {
            self.cells.clear();
        }
    }

    /// The common reads: plain bytes, or exactly one cell.
    #[inline(always)]
    pub fn load<const BYTES: usize>(&self, at: usize) -> Option<Loaded<'_>> {
        let shadow: &[u8; BYTES] = self.shadow.get(at..)?.first_chunk()?;
        let data: &[u8; BYTES] = self.data.get(at..)?.first_chunk()?;
        if *shadow == [PLAIN; BYTES] {
            let mut bytes = [0; 8];
            bytes[..BYTES].copy_from_slice(data);
            return Some(Loaded::Int(u64::from_le_bytes(bytes)));
        }
        let cell = self.cells.get(usize::from(shadow[0].checked_sub(FIRST_CELL)?))?;
        (*shadow == [shadow[0]; BYTES] && usize::from(cell.bytes) == BYTES)
            .then_some(Loaded::Cell(&cell.value))
    }

    #[inline(always)]
    pub fn store_plain<const BYTES: usize>(&mut self, at: usize, bits: u64) {
        self.data[at..at + BYTES].copy_from_slice(&bits.to_le_bytes()[..BYTES]);
        self.shadow[at..at + BYTES].copy_from_slice(&[PLAIN; BYTES]);
    }

    /// The value of the longest run from `at` that has one, and its length, which is at most `most`. Bytes
    /// that lie beneath the page have no value here.
    pub fn piece(&self, at: usize, most: usize) -> (Option<Value>, usize) {
        let shadow = self.shadow[at];
        let most = most.min(PAGE_BYTES - at).min(if shadow == PLAIN { 8 } else { PAGE_BYTES });
        let length = self.shadow[at..at + most].iter().take_while(|&&other| other == shadow).count();
        let value = match shadow {
            PLAIN => {
                let bytes = &self.data[at..at + length];
                Value::Int(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            UNSET => Value::Unset,
            BELOW => return (None, length),
            _ => {
                let cell = &self.cells[usize::from(shadow - FIRST_CELL)];
                cell.value.extract(8 * u32::from(cell.bytes), 8 * u32::from(self.data[at]), 8 * length as u32)
            }
        };
        (Some(value), length)
    }

    /// The bytes must lie within the page. Only `Unset` may be longer than `MAX_CELL_BYTES`.
    pub fn store(&mut self, at: usize, bytes: usize, value: &Value) {
        match value {
            Value::Int(bits) => self.store_bytes(at, &bits.to_le_bytes()[..bytes]),
            Value::Unset => self.fill(at, bytes, Filling::Unset),
            _ => self.store_cell(at, bytes, value),
        }
    }

    pub fn store_bytes(&mut self, at: usize, bytes: &[u8]) {
        self.data[at..at + bytes.len()].copy_from_slice(bytes);
        self.shadow[at..at + bytes.len()].fill(PLAIN);
    }

    /// Copies a run in which every byte is plain or unset, and says whether it was one.
    pub fn copy_simple(&mut self, at: usize, source: &Self, from: usize, length: usize) -> bool {
        let shadow = &source.shadow[from..from + length];
        let simple = shadow.iter().fold(0, |all, byte| all | byte) <= UNSET;
        if simple {
            self.shadow[at..at + length].copy_from_slice(shadow);
            self.data[at..at + length].copy_from_slice(&source.data[from..from + length]);
        }
        simple
    }

    #[inline(always)]
    pub fn store_cell(&mut self, at: usize, bytes: usize, value: &Value) {
        let old = self.shadow[at];
        if let Some(cell) = old.checked_sub(FIRST_CELL).map(|index| &mut self.cells[usize::from(index)])
            && usize::from(cell.bytes) == bytes
            && self.shadow[at..at + bytes].iter().all(|&other| other == old)
        {
            cell.value.assign(value);
            return;
        }
        if self.cells.len() >= self.cells.capacity().clamp(16, MAX_CELLS) {
            self.drop_overwritten_cells();
        }
        self.shadow[at..at + bytes].fill(FIRST_CELL + self.cells.len() as u8);
        self.data[at..at + bytes].copy_from_slice(&PIECE_NUMBERS[..bytes]);
        self.cells.push(Cell { value: value.clone(), bytes: bytes as u8 });
    }

    #[cold]
    fn drop_overwritten_cells(&mut self) {
        let mut renamed = [0; MAX_CELLS];
        // Room to spare keeps a nearly full page from being swept at every store.
        let mut kept = Vec::with_capacity(self.cells.len() + 16);
        for shadow in self.shadow.iter_mut().filter(|shadow| **shadow >= FIRST_CELL) {
            let index = usize::from(*shadow - FIRST_CELL);
            if renamed[index] == 0 {
                renamed[index] = FIRST_CELL + kept.len() as u8;
                let emptied = Cell { value: Value::Unset, bytes: 0 };
                kept.push(std::mem::replace(&mut self.cells[index], emptied));
            }
            *shadow = renamed[index];
        }
        self.cells = kept;
    }
}
