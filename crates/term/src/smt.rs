//! Terms as SMT-LIB2 text.

mod float;
mod integer;

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Node, Term, TermId, post_order};

/// A named range of the input bytes.
#[derive(Clone, Debug)]
pub struct InputRegion {
    pub name: String,
    pub offset: u32,
    pub size: u32,
}

/// A script that asks whether the constraints can all hold, with one byte array for each input.
pub fn smt2_script(inputs: &[InputRegion], constraints: &[Term]) -> String {
    let names = array_names(inputs);
    let mut by_offset: Vec<_> = inputs.iter().zip(&names).filter(|(input, _)| input.size > 0).collect();
    by_offset.sort_by_key(|(input, _)| input.offset);
    let byte = |offset: u32| {
        let (input, name) =
            by_offset[..by_offset.partition_point(|(input, _)| input.offset <= offset)].last()?;
        (offset - input.offset < input.size)
            .then(|| format!("(select {name} (_ bv{} 32))", offset - input.offset))
    };
    let logic = if constraints.iter().any(Term::has_floats) { "ALL" } else { "QF_AUFBV" };
    let mut script = format!("(set-logic {logic})\n");
    for name in &names {
        let _ = writeln!(script, "(declare-fun {name} () (Array (_ BitVec 32) (_ BitVec 8)))");
    }
    script + &Writer::write(constraints, &byte).commands + "(check-sat)\n"
}

/// Declarations and assertions for a solver, with each input byte as a constant of its own.
pub struct SmtQuery {
    pub logic: &'static str,
    pub commands: String,
    /// The offsets of the declared bytes, in the order of their declarations.
    pub bytes: Vec<u32>,
}

impl SmtQuery {
    pub fn byte_name(offset: u32) -> String {
        format!("?b{offset}")
    }
}

pub fn smt2_query(constraints: &[Term]) -> SmtQuery {
    Writer::write(constraints, &|_| None)
}

/// The inputs' names as symbols that differ from each other, from ours and from those of SMT-LIB.
fn array_names(inputs: &[InputRegion]) -> Vec<String> {
    const RESERVED: &str = "_ abs and as assert concat const distinct div echo exists exit extract false forall fp \
        iff implies is_int ite lambda let map match mod not or par pi pop push rem repeat reset select store \
        to_fp to_int to_real true xor RNA RNE RTN RTP RTZ NaN Array Bool Int Real";
    let mut taken: FxHashSet<String> = RESERVED.split(' ').map(str::to_owned).collect();
    let name = |input: &InputRegion| {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let mut stem = input.name.replace(|character| !is_plain(character), "_");
        if stem.is_empty() || stem.starts_with("bv") || stem.starts_with(|first: char| first.is_ascii_digit())
        {
            stem.insert_str(0, "input_");
        }
        let mut name = stem.clone();
        let mut suffix = if taken.contains(&format!("{stem}_1")) { taken.len() } else { 1 };
        while !taken.insert(name.clone()) {
            name = format!("{stem}_{suffix}");
            suffix += 1;
        }
        name
    };
    inputs.iter().map(name).collect()
}

/// Longer text gets a name even if it is used once, so that copying it stays linear.
const LONGEST_INLINE: usize = 240;

struct Writer<'a> {
    /// Gives the text for an input byte, or `None` for a byte that needs a declaration of its own.
    byte: &'a dyn Fn(u32) -> Option<String>,
    query: SmtQuery,
    declared: FxHashSet<u32>,
    /// A term of one bit has the sort `Bool`.
    texts: FxHashMap<TermId, String>,
    /// The results of float operations, in their float sort.
    floats: FxHashMap<TermId, String>,
    names_given: usize,
}

impl<'a> Writer<'a> {
    fn write(constraints: &[Term], byte: &'a dyn Fn(u32) -> Option<String>) -> SmtQuery {
        let logic = if constraints.iter().any(Term::has_floats) { "QF_BVFP" } else { "QF_BV" };
        let query = SmtQuery { logic, commands: String::new(), bytes: Vec::new() };
        let (declared, texts, floats) = Default::default();
        let mut writer = Self { byte, query, declared, texts, floats, names_given: 0 };
        let order = post_order(constraints, |_| false);
        let uses = uses_of_bits(constraints, &order);
        for term in order {
            let uses = uses.get(&term.id()).copied().unwrap_or(0);
            let text = match term.node() {
                Node::Float(op, format, operands) => {
                    writer.float_operation(term, op, format, operands, uses > 0)
                }
                _ => Some(writer.integer_operation(term)),
            };
            let Some(text) = text else { continue };
            let is_named = text.len() > LONGEST_INLINE || uses > 1 && !term.is_constant();
            let text = if is_named { writer.define(&sort(term.width()), text) } else { text };
            writer.texts.insert(term.id(), text);
        }
        for constraint in constraints {
            let _ = writeln!(writer.query.commands, "(assert {})", writer.texts[&constraint.id()]);
        }
        writer.query
    }

    fn fresh_name(&mut self) -> String {
        self.names_given += 1;
        format!("?t{}", self.names_given)
    }

    fn define(&mut self, sort: &str, text: String) -> String {
        if !text.starts_with('(') {
            return text;
        }
        let name = self.fresh_name();
        let _ = writeln!(self.query.commands, "(define-fun {name} () {sort} {text})");
        name
    }

    fn define_bits(&mut self, width: u32, text: String) -> String {
        self.define(&format!("(_ BitVec {width})"), text)
    }

    fn input_byte(&mut self, offset: u32) -> String {
        (self.byte)(offset).unwrap_or_else(|| {
            let name = SmtQuery::byte_name(offset);
            if self.declared.insert(offset) {
                self.query.bytes.push(offset);
                let _ = writeln!(self.query.commands, "(declare-fun {name} () (_ BitVec 8))");
            }
            name
        })
    }

    fn text(&self, term: &Term) -> &str {
        &self.texts[&term.id()]
    }

    /// The term as a bit-vector, even if it has one bit.
    fn bits(&self, term: &Term) -> String {
        if term.width() == 1 {
            format!("(ite {} #b1 #b0)", self.text(term))
        } else {
            self.text(term).to_owned()
        }
    }

    /// As [`Self::bits`], for text that will be repeated.
    fn named_bits(&mut self, term: &Term) -> String {
        self.define_bits(term.width(), self.bits(term))
    }
}

/// How often each term is needed as bits. A float that only feeds float operations is not.
fn uses_of_bits(constraints: &[Term], order: &[&Term]) -> FxHashMap<TermId, usize> {
    let mut uses = FxHashMap::default();
    for constraint in constraints {
        *uses.entry(constraint.id()).or_default() += 1;
    }
    for term in order.iter().rev() {
        let skips_bits = match term.node() {
            Node::Float(op, ..) if float::takes_floats(op) => {
                !float::gives_float(op) || !uses.contains_key(&term.id())
            }
            _ => false,
        };
        for operand in term.operands() {
            if !(skips_bits && float::is_float_operand_of(operand, term)) {
                *uses.entry(operand.id()).or_default() += 1;
            }
        }
    }
    uses
}

fn sort(width: u32) -> String {
    if width == 1 { "Bool".to_owned() } else { format!("(_ BitVec {width})") }
}

fn literal(width: u32, value: impl std::fmt::Display) -> String {
    format!("(_ bv{value} {width})")
}

fn extract(text: &str, low: u32, width: u32) -> String {
    format!("((_ extract {} {low}) {text})", low + width - 1)
}

/// Turns the text of a bit-vector into that of a term of its width.
fn from_bits(width: u32, text: String) -> String {
    if width == 1 { format!("(= {text} #b1)") } else { text }
}
