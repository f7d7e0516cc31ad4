//! Bit-blasting onto one incremental CaDiCaL.

mod aiger;
mod diagram;
mod gates;
mod words;

use everypath_term::{Model, Node, Term};
use rustc_hash::FxHashMap;
use rustsat::types::Lit;

pub use self::aiger::{AigerError, aiger};
pub(crate) use self::diagram::{Order, solve_by_diagram};
use self::gates::{FALSE, Gates, Outcome, constant};
use crate::GaveUp;
use crate::deadline::Deadline;
use crate::narrow::Narrowed;
use crate::patience::SatLimit;
use crate::problem::{Changes, Verdict};

/// Building a gate costs about as much as carrying an unused one through this many queries.
const REBUILD_COST: usize = 24;
/// Starting a solver costs about as much as building this many gates.
const START_COST: usize = 300;
/// How many bits of terms a circuit may keep.
const MOST_BITS: usize = 1 << 25;

/// Every gate is a definition and every query a set of assumptions, so all that is learnt stays true.
#[derive(Default)]
pub(crate) struct Sat {
    circuit: Option<Box<Circuit>>,
    work: u64,
}

struct Circuit {
    gates: Gates,
    words: FxHashMap<Term, Word>,
    bytes: FxHashMap<u32, [Lit; 8]>,
    /// Counts each term as some more bits, since it is kept alive.
    bits_kept: usize,
    /// The gates that queries did not need, summed over the queries.
    waste: usize,
}

struct Word {
    /// The lowest comes first.
    bits: Vec<Lit>,
    /// How many gates were made for this term alone.
    gates: usize,
}

impl Sat {
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether the last query was blasted in full, and can be taken up again.
    pub fn is_running(&self) -> bool {
        self.circuit.is_some()
    }

    /// Gives no verdict at the limit. The conditions must be free of floats.
    pub fn solve(
        &mut self,
        problem: &Narrowed,
        model: &Model,
        limit: SatLimit,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        let order = deadline.walk(&problem.conditions)?;
        if let Some(stale) = self.circuit.take_if(|circuit| circuit.has_grown_stale(&order)) {
            discard(stale);
        }
        let circuit = self.circuit.get_or_insert_with(|| Box::new(Circuit::new(Gates::new())));
        let before = circuit.gates.work();
        let verdict = circuit.solve(&order, problem, model, limit, deadline);
        self.work += circuit.gates.work() - before;
        if let Some(spoilt) = self.circuit.take_if(|_| verdict.is_err()) {
            discard(spoilt);
        }
        verdict
    }
}

/// Freeing a large circuit takes longer than a query may overrun its deadline.
fn discard(circuit: Box<Circuit>) {
    if circuit.gates.count() + circuit.words.len() > 100_000 {
        // If no thread can be started, the closure is dropped here, and the circuit with it.
        let _ = std::thread::Builder::new().spawn(move || drop(circuit));
    }
}

impl Circuit {
    fn new(gates: Gates) -> Self {
        Self { gates, words: FxHashMap::default(), bytes: FxHashMap::default(), bits_kept: 0, waste: 0 }
    }

    /// To find a model the solver must give every gate a value, even one left from an earlier query.
    fn has_grown_stale(&mut self, order: &[&Term]) -> bool {
        let needed: usize =
            order.iter().filter_map(|&term| self.words.get(term)).map(|word| word.gates).sum();
        let unneeded = self.gates.count().saturating_sub(needed);
        self.waste += unneeded;
        self.waste > REBUILD_COST * (needed + START_COST)
            || unneeded > 100_000
            || self.bits_kept > MOST_BITS / 4
    }

    fn solve(
        &mut self,
        order: &[&Term],
        problem: &Narrowed,
        model: &Model,
        limit: SatLimit,
        deadline: &Deadline,
    ) -> Result<Option<Verdict>, GaveUp> {
        self.gates.watch(deadline);
        let (mut offsets, gates_before) = (Vec::new(), self.gates.count());
        for (step, &term) in order.iter().enumerate() {
            deadline.check_at(step)?;
            if let Node::Input { offset, bytes } = term.node() {
                offsets.extend(offset..offset + bytes);
            }
            if !self.words.contains_key(term) {
                if self.gates.count() - gates_before > limit.new_gates {
                    return Ok(None);
                }
                self.add(term)?;
            }
        }
        for &offset in &offsets {
            for (position, &bit) in self.bytes[&offset].iter().enumerate() {
                self.gates.prefer(if model.byte(offset) >> position & 1 != 0 { bit } else { !bit });
            }
        }
        let literal = |condition: &Term| self.words[condition].bits[0];
        // The oldest come first, so that the solver can keep the start of its trail from the last query.
        let assumptions: Vec<Lit> = problem.conditions.iter().rev().map(literal).collect();
        Ok(match self.gates.solve(&assumptions, limit.conflicts)? {
            Outcome::Undecided => None,
            Outcome::Unsatisfiable(mut failed) => {
                failed.sort_unstable();
                let has_failed =
                    |&position: &usize| failed.binary_search(&literal(&problem.conditions[position])).is_ok();
                let core = (0..assumptions.len()).filter(has_failed).chain(problem.premises.iter().copied());
                Some(Verdict::Refuted(core.collect()))
            }
            Outcome::Satisfiable => {
                let byte = |offset| {
                    self.bytes[&offset]
                        .iter()
                        .rfold(0, |high, &bit| high << 1 | u8::from(self.gates.value(bit)))
                };
                Some(Verdict::Solved(
                    offsets.into_iter().map(|offset| (offset, byte(offset))).collect::<Changes>(),
                ))
            }
        })
    }

    fn add(&mut self, term: &Term) -> Result<(), GaveUp> {
        let (gates_before, width) = (self.gates.count(), term.width() as usize);
        let Self { gates, words, bytes, .. } = self;
        let of = |operand: &Term| words[operand].bits.as_slice();
        let mut bits: Vec<Lit> = match term.node() {
            Node::Constant(value) => {
                (0..width).map(|position| constant(value >> position & 1 != 0)).collect()
            }
            Node::WideConstant(value) => {
                (0..width).map(|position| constant(value.bit(position as u64))).collect()
            }
            Node::Input { offset, bytes: count } => (offset..offset + count)
                .flat_map(|offset| *bytes.entry(offset).or_insert_with(|| [(); 8].map(|()| gates.fresh())))
                .collect(),
            Node::Binary(op, a, b) => gates.binary(op, of(a), of(b))?,
            Node::Compare(op, a, b) => vec![gates.compare(op, of(a), of(b))],
            Node::Overflow(op, a, b) => vec![gates.overflows(op, of(a), of(b))?],
            Node::Unary(op, a) => gates.unary(op, of(a))?,
            Node::Float(..) => return Err(GaveUp::Failed("floats cannot be bit-blasted".to_owned())),
            Node::Ite(condition, then, otherwise) => gates.select(of(condition)[0], of(then), of(otherwise)),
            Node::Lookup(table, index) => gates.lookup(table.entries(), width, of(index))?,
            Node::Concat(high, low) => [of(low), of(high)].concat(),
            Node::Extract { value, low } => of(value)[low as usize..][..width].to_vec(),
            Node::ZeroExtend(a) => words::extended(of(a), width, FALSE),
            Node::SignExtend(a) => words::sign_extended(of(a), width),
            Node::Not(a) => words::inverted(of(a)),
        };
        let bounds = term.bounds();
        for (position, bit) in bits.iter_mut().enumerate().take(64) {
            if bounds.open_bits() >> position & 1 == 0 {
                *bit = constant(bounds.bits.ones >> position & 1 != 0);
            }
        }
        self.bits_kept += width + 32;
        self.words.insert(term.clone(), Word { bits, gates: self.gates.count() - gates_before });
        if self.bits_kept > MOST_BITS { Err(gates::too_large()) } else { self.gates.poll(width) }
    }
}
