//! Terms in C syntax and the program's own names.
//!
//! The text means what the term does, on a compiler whose signed arithmetic wraps. Large parts that are
//! shared or deeply nested get a name and a definition, which bounds both the recursion and the text.

mod casts;
mod conditions;
mod expression;
mod floats;
mod integers;
mod names;

pub use integers::operator as c_operator;

use std::collections::VecDeque;

use everypath_arith::{FloatFormat, OverflowOp};
use everypath_ir::Program;
use everypath_outcome::Input;
use everypath_term::{Node, Table, Term, TermId, post_order};
use expression::{Code, Integer, IntegerType, Sign};
use names::{InputNames, ScalarKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// A term with no more nodes than this is always written out in full.
const LARGEST_REPEATED: u32 = 12;
const DEEPEST_NESTING: u32 = 24;
const MOST_DEFINITIONS: usize = 64;
const MOST_TABLE_ENTRIES: usize = 32;

pub struct CPrinter<'a> {
    program: &'a Program,
    inputs: InputNames<'a>,
    shared: FxHashSet<TermId>,
    names: FxHashMap<Term, String>,
    tables: Vec<(Table, String)>,
    undefined: VecDeque<Term>,
    names_tried: u32,
    depth: u32,
}

impl<'a> CPrinter<'a> {
    /// `roots` are all the terms that will be printed.
    pub fn new<'t>(
        program: &'a Program,
        inputs: &'a [Input],
        roots: impl IntoIterator<Item = &'t Term>,
    ) -> Self {
        let roots: Vec<_> = roots.into_iter().collect();
        let terms = post_order(roots.iter().copied(), |term| term.tree_size() <= LARGEST_REPEATED);
        let users = terms.into_iter().filter(|term| !matches!(term.node(), Node::Not(_)));
        let mut seen = FxHashSet::default();
        let shared = (users.flat_map(Term::operands).chain(roots))
            .map(|term| without_not(term).id())
            .filter(|&id| !seen.insert(id))
            .collect();
        Self {
            program,
            inputs: InputNames::new(program, inputs),
            shared,
            names: FxHashMap::default(),
            tables: Vec::new(),
            undefined: VecDeque::new(),
            names_tried: 0,
            depth: 0,
        }
    }

    /// The conditions joined by `&&`, or `None` if there are none.
    pub fn conjunction(&mut self, conditions: &[Term]) -> Option<String> {
        let truth = Code::atom(String::new());
        let mut parts: Vec<_> = conditions.iter().map(|term| self.read(term, Sign::Unsigned).code).collect();
        match parts.len() {
            0 | 1 => parts.pop().map(|code| code.text),
            // Joining each to nothing gives it its brackets without copying the text before it.
            _ => {
                let joined: String = parts.iter().map(|code| Code::infix(&truth, "&&", code).text).collect();
                Some(joined[" && ".len()..].into())
            }
        }
    }

    pub fn signed(&mut self, term: &Term) -> String {
        self.read(term, Sign::Signed).code.text
    }

    /// Declares the names that the printed text uses, the outermost first. Very many end in `...`.
    pub fn definitions(mut self) -> Vec<String> {
        let mut lines = Vec::new();
        while let Some(term) = self.undefined.pop_front() {
            if lines.len() == MOST_DEFINITIONS {
                lines.push("...".into());
                break;
            }
            let (type_name, code) = match floats::result_format(&term) {
                Some(format) => (floats::type_name(format).into(), self.float_operation(&term, format)),
                None => {
                    let (sign, integer) = (self.sign_of_name(&term), self.operation(&term));
                    let exact = self.make_exact(integer, term.width(), sign);
                    (self.type_name(IntegerType::holding(term.width(), sign)), exact.code)
                }
            };
            lines.push(format!("{type_name} {} = {}", self.names[&term], code.text));
        }
        for (table, name) in &self.tables {
            let entries = initialisers(table.entries());
            let type_name = self.type_name(IntegerType::holding(table.width(), Sign::Unsigned));
            lines.push(format!("{type_name} {name}[] = {{{}}}", entries.join(", ")));
        }
        lines
    }

    fn integer(&mut self, term: &Term) -> Integer {
        let integer = match (self.name(term), floats::result_format(term)) {
            (Some(name), Some(format)) => floats::bits_of(name, format),
            (Some(name), None) => Integer::exact(name, term.width(), self.sign_of_name(term)),
            (None, _) => self.deeper(|printer| printer.operation(term)),
        };
        let is_exact = integer.is_signed_value || integer.is_unsigned_value;
        if is_exact && term.width() <= 64 && term.signed_range().0 >= 0 {
            return integer.known_as(Sign::Signed).known_as(Sign::Unsigned);
        }
        integer
    }

    fn float(&mut self, term: &Term, format: FloatFormat) -> Code {
        match self.name(term) {
            Some(name) if floats::result_format(term).is_some() => name,
            Some(_) => floats::from_bits(&self.read(term, Sign::Unsigned), format),
            None => self.deeper(|printer| printer.float_operation(term, format)),
        }
    }

    fn deeper<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let printed = print(self);
        self.depth -= 1;
        printed
    }

    fn needs_name(&self, term: &Term) -> bool {
        term.tree_size() > LARGEST_REPEATED
            && !matches!(term.node(), Node::Not(_))
            && (self.depth >= DEEPEST_NESTING || self.shared.contains(&term.id()))
    }

    fn name(&mut self, term: &Term) -> Option<Code> {
        if !self.needs_name(term) {
            return None;
        }
        if !self.names.contains_key(term) {
            let name = self.fresh_name("t");
            self.names.insert(term.clone(), name);
            self.undefined.push_back(term.clone());
        }
        Some(Code::atom(self.names[term].clone()))
    }

    fn table_name(&mut self, table: &Table) -> String {
        if let Some((_, name)) = self.tables.iter().find(|(known, _)| known == table) {
            return name.clone();
        }
        let name = self.fresh_name("table");
        self.tables.push((table.clone(), name.clone()));
        name
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        loop {
            self.names_tried += 1;
            let name = format!("{stem}{}", self.names_tried);
            if !self.inputs.is_taken(&name) {
                return name;
            }
        }
    }

    /// A name is used before it is defined, so its type is a guess, from the input that it starts with.
    fn sign_of_name(&self, term: &Term) -> Sign {
        let same_width = |term: &&Term| -> bool { term.width() > 1 && !term.is_constant() };
        let firsts = std::iter::successors(Some(term), |term| term.operands().iter().find(same_width));
        match firsts.take(DEEPEST_NESTING as usize).last().map(Term::node) {
            Some(Node::Input { offset, .. }) if term.width() > 1 => {
                match self.inputs.scalar_at(8 * u64::from(offset)).kind {
                    ScalarKind::Integer(sign) => sign,
                    ScalarKind::Float(_) => Sign::Signed,
                }
            }
            _ => Sign::Unsigned,
        }
    }
}

/// A long table is written as its runs of values other than zero.
fn initialisers(entries: &[u64]) -> Vec<String> {
    if entries.len() <= MOST_TABLE_ENTRIES {
        return entries.iter().map(u64::to_string).collect();
    }
    let mut end = 0;
    let runs = entries.chunk_by(u64::eq).filter_map(|run| {
        end += run.len();
        match run.len() {
            _ if run[0] == 0 && end < entries.len() => None,
            1 => Some(format!("[{}] = {}", end - 1, run[0])),
            length => Some(format!("[{} ... {}] = {}", end - length, end - 1, run[0])),
        }
    });
    let mut runs: Vec<_> = runs.take(MOST_TABLE_ENTRIES + 1).collect();
    if let Some(one_too_many) = runs.get_mut(MOST_TABLE_ENTRIES) {
        *one_too_many = "...".into();
    }
    runs
}

fn without_not(term: &Term) -> &Term {
    if let Node::Not(inner) = term.node() { inner } else { term }
}

pub(crate) fn is_signed(op: OverflowOp) -> bool {
    matches!(op, OverflowOp::SignedAdd | OverflowOp::SignedSubtract | OverflowOp::SignedMultiply)
}
