//! Evaluating a graph of terms on many inputs, and summing up the values of each term in a signature.

use everypath_arith::BigUint;
use everypath_term::{Model, Node, Term};
use rustc_hash::FxHashMap;

use crate::GaveUp;
use crate::deadline::Deadline;
use crate::fact::input_range;
use crate::problem::Changes;

pub(super) struct Simulation<'a> {
    /// Operands come first.
    pub terms: Vec<&'a Term>,
    /// The positions of the conditions.
    pub roots: Vec<usize>,
    steps: Vec<Step<'a>>,
    /// The offsets of the bytes that are read, ascending.
    offsets: Vec<u32>,
    /// A value for each of `offsets`.
    bytes: Vec<u8>,
    values: Vec<u64>,
    wide_values: FxHashMap<usize, BigUint>,
    first_values: Vec<u64>,
    signatures: Vec<u64>,
    runs: u64,
}

struct Step<'a> {
    /// An input's offset is a position in `bytes`.
    node: Node<'a>,
    width: u32,
    operands: [u32; 3],
    is_narrow: bool,
}

impl<'a> Simulation<'a> {
    /// The signature of a term that has had one value only.
    pub const CONSTANT: u64 = 0;

    pub fn new(terms: Vec<&'a Term>, conditions: &[Term]) -> Self {
        let positions: FxHashMap<_, _> = terms.iter().map(|term| term.id()).zip(0..).collect();
        let ranges = terms.iter().filter_map(|term| input_range(term));
        let mut offsets: Vec<u32> = ranges.flat_map(|(offset, bytes)| offset..offset + bytes).collect();
        offsets.sort_unstable();
        offsets.dedup();
        let step = |term: &&'a Term| {
            let node = match term.node() {
                Node::Input { offset, bytes } => {
                    Node::Input { offset: offsets.partition_point(|&other| other < offset) as u32, bytes }
                }
                node => node,
            };
            let operand = |place| term.operands().get(place).map_or(0, |it: &Term| positions[&it.id()]);
            let is_narrow = term.width() <= 64 && term.operands().iter().all(|operand| operand.width() <= 64);
            Step { node, width: term.width(), operands: std::array::from_fn(operand), is_narrow }
        };
        Self {
            roots: conditions.iter().map(|condition| positions[&condition.id()] as usize).collect(),
            steps: terms.iter().map(step).collect(),
            bytes: vec![0; offsets.len()],
            values: vec![0; terms.len()],
            wide_values: FxHashMap::default(),
            first_values: Vec::new(),
            signatures: vec![Self::CONSTANT; terms.len()],
            runs: 0,
            offsets,
            terms,
        }
    }

    pub fn work(&self) -> u64 {
        (40 + self.runs) * self.steps.len() as u64
    }

    pub fn operands(&self, position: usize) -> impl Iterator<Item = usize> {
        let count = self.terms[position].operands().len();
        self.steps[position].operands.into_iter().take(count).map(|operand| operand as usize)
    }

    /// Equal for terms whose values have always differed in the same bits. Wide terms have none.
    pub fn signature(&self, position: usize) -> Option<u64> {
        (self.steps[position].width <= 64).then(|| self.signatures[position])
    }

    pub fn first_value(&self, position: usize) -> u64 {
        self.first_values[position]
    }

    /// The input of the last run.
    pub fn input(&self) -> Changes {
        self.offsets.iter().copied().zip(self.bytes.iter().copied()).collect()
    }

    /// Tries inputs until one meets all conditions. Uniform ones alone would never make two values equal, or
    /// one extreme, or meet the path's conditions.
    pub fn search(&mut self, model: &Model, runs: usize, deadline: &Deadline) -> Result<bool, GaveUp> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut notable = vec![0, 1, 0x7f, 0x80, 0xff];
        notable.extend(self.terms.iter().filter_map(|term| u8::try_from(term.as_u64()?).ok()));
        for run in 0..runs {
            deadline.check()?;
            let pair = [(); 2].map(|()| notable[random.usize(..notable.len())]);
            let rarity = 2 << random.u32(..self.offsets.len().max(2).ilog2());
            for (byte, &offset) in self.bytes.iter_mut().zip(&self.offsets) {
                let (any, is_rare) = (random.u8(..), random.usize(..rarity) == 0);
                *byte = match run % 8 {
                    _ if run == 1 => 0,
                    _ if run == 2 => 0xff,
                    1 | 2 if is_rare => any,
                    1 => 0,
                    2 => 0xff,
                    3 => pair[usize::from(is_rare)],
                    4 => notable[random.usize(..notable.len())],
                    5 if !is_rare => model.byte(offset),
                    _ => any,
                };
            }
            if self.run() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the last input, with these changes, meets all conditions.
    pub fn try_input(&mut self, changes: &Changes) -> bool {
        for (offset, byte) in changes {
            if let Ok(place) = self.offsets.binary_search(offset) {
                self.bytes[place] = *byte;
            }
        }
        self.run()
    }

    fn run(&mut self) -> bool {
        for position in 0..self.steps.len() {
            let Step { node, width, operands, is_narrow } = self.steps[position];
            self.values[position] = if is_narrow {
                node.apply(width, &self.bytes, |place, _| self.values[operands[place] as usize])
            } else {
                self.run_wide(position)
            };
        }
        if self.runs == 0 {
            self.first_values.clone_from(&self.values);
        }
        self.runs += 1;
        for ((signature, value), first) in
            self.signatures.iter_mut().zip(&self.values).zip(&self.first_values)
        {
            let mixed = (*signature ^ value ^ first).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            *signature = mixed ^ mixed >> 29;
        }
        self.roots.iter().all(|&root| self.values[root] != 0)
    }

    /// Gives the lowest 64 bits.
    fn run_wide(&mut self, position: usize) -> u64 {
        let Step { node, width, operands, .. } = self.steps[position];
        let value_of = |operand: &Term| {
            let place = self.terms[position].operands().iter().position(|other| other == operand);
            let source = operands[place.unwrap_or(0)] as usize;
            if operand.width() <= 64 { self.values[source].into() } else { self.wide_values[&source].clone() }
        };
        let value = node.apply_wide(width, &self.bytes, value_of);
        let low = value.iter_u64_digits().next().unwrap_or(0);
        self.wide_values.insert(position, value);
        low
    }
}
