//! Writing terms as a combinational circuit in the binary AIGER format.

use everypath_term::{Term, post_order};
use rustc_hash::{FxHashMap, FxHashSet};
use rustsat::types::Lit;

use super::Circuit;
use super::gates::{Gates, Kind, MOST_GATES};

/// The inputs and outputs keep their order, each from its lowest bit, and are named `name[bit]`.
pub fn aiger(inputs: &[(String, Term)], outputs: &[(String, Term)]) -> Result<Vec<u8>, AigerError> {
    if let Some((name, _)) = outputs.iter().find(|(_, term)| term.has_floats()) {
        return Err(AigerError::Floats(name.clone()));
    }
    let mut circuit = Circuit::new(Gates::without_clauses());
    for term in post_order(inputs.iter().chain(outputs).map(|(_, term)| term), |_| false) {
        circuit.add(term).map_err(|_| AigerError::TooLarge)?;
    }
    let bits = |term: &Term| circuit.words[term].bits.iter().copied();
    let mut graph = Graph { literals: vec![None; circuit.gates.count()], ..Graph::default() };
    graph.literals[0] = Some(1);
    let mut unnamed: FxHashSet<Lit> = circuit.bytes.values().flatten().copied().collect();
    for (name, term) in inputs {
        for bit in bits(term) {
            if !unnamed.remove(&bit) {
                return Err(AigerError::NotAnInput(name.clone()));
            }
            graph.variables += 1;
            graph.literals[bit.vidx()] = Some(2 * graph.variables);
        }
    }
    let input_count = graph.variables;
    graph.define(&circuit.gates, outputs.iter().flat_map(|(_, term)| bits(term)));
    let mut output_lines = Vec::new();
    for (name, term) in outputs {
        for bit in bits(term) {
            let literal = graph.literal(bit).ok_or_else(|| AigerError::UnnamedInput(name.clone()))?;
            output_lines.push(format!("{literal}\n"));
        }
    }
    let (all, output_count) = (graph.variables, output_lines.len());
    let header = format!("aig {all} {input_count} 0 {output_count} {}\n", all - input_count);
    let mut taken = FxHashSet::default();
    let symbols = symbols('i', inputs, &mut taken) + &symbols('o', outputs, &mut taken);
    Ok([header.as_bytes(), output_lines.concat().as_bytes(), &graph.encoded, symbols.as_bytes()].concat())
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AigerError {
    #[error("`{0}` depends on floating-point operations, which have no AIGER circuit; use SMT-LIB or C")]
    Floats(String),
    #[error("the circuit has over {MOST_GATES} gates; use smaller inputs, or SMT-LIB or C")]
    TooLarge,
    #[error("`{0}` is not an input, or overlaps another")]
    NotAnInput(String),
    #[error("`{0}` depends on an input that has no name")]
    UnnamedInput(String),
}

/// And-gates over AIGER's literals: twice the variable, plus one if negated.
#[derive(Default)]
struct Graph {
    /// By the circuit's variable.
    literals: Vec<Option<u32>>,
    variables: u32,
    known: FxHashMap<(u32, u32), u32>,
    encoded: Vec<u8>,
}

impl Graph {
    fn literal(&self, bit: Lit) -> Option<u32> {
        Some(self.literals[bit.vidx()]? ^ u32::from(bit.is_neg()))
    }

    /// Gates that read an input without a name stay undefined.
    fn define(&mut self, gates: &Gates, roots: impl Iterator<Item = Lit>) {
        let (definitions, mut is_needed) = (gates.definitions(), vec![false; gates.count()]);
        roots.for_each(|root| is_needed[root.vidx()] = true);
        for (out, _, inputs) in definitions.iter().rev() {
            if is_needed[out.vidx()] {
                inputs.iter().for_each(|input| is_needed[input.vidx()] = true);
            }
        }
        for (out, kind, inputs) in definitions.into_iter().filter(|(out, ..)| is_needed[out.vidx()]) {
            let [Some(a), Some(b), Some(c)] = inputs.map(|input| self.literal(input)) else { continue };
            self.literals[out.vidx()] = Some(match kind {
                Kind::And => self.and(a, b),
                Kind::Xor => self.mux(a, b ^ 1, b),
                Kind::Mux => self.mux(a, b, c),
                Kind::Majority => {
                    let differ = self.mux(a, b ^ 1, b);
                    self.mux(differ, c, a)
                }
            });
        }
    }

    fn mux(&mut self, condition: u32, then: u32, otherwise: u32) -> u32 {
        let (then, otherwise) = (self.and(condition, then), self.and(condition ^ 1, otherwise));
        self.and(then ^ 1, otherwise ^ 1) ^ 1
    }

    fn and(&mut self, a: u32, b: u32) -> u32 {
        let (larger, smaller) = (a.max(b), a.min(b));
        *self.known.entry((larger, smaller)).or_insert_with(|| {
            self.variables += 1;
            for mut difference in [2 * self.variables - larger, larger - smaller] {
                while difference >= 0x80 {
                    self.encoded.push(difference as u8 | 0x80);
                    difference >>= 7;
                }
                self.encoded.push(difference as u8);
            }
            2 * self.variables
        })
    }
}

/// Readers need names that differ, and pass them on to formats that split at spaces and punctuation.
fn symbols(kind: char, words: &[(String, Term)], taken: &mut FxHashSet<String>) -> String {
    let mut lines = Vec::new();
    for (name, term) in words {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.[]".contains(letter);
        let plain = name.replace(|letter| !is_plain(letter), "_");
        let (mut unique, mut attempt) = (plain.clone(), 1);
        while unique.is_empty() || !taken.insert(unique.clone()) {
            attempt += 1;
            unique = format!("{plain}_{attempt}");
        }
        for bit in 0..term.width() {
            lines.push(format!("{kind}{} {unique}[{bit}]\n", lines.len()));
        }
    }
    lines.concat()
}
