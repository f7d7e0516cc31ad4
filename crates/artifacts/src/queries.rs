//! A path's conditions as `.smt2` and `.kquery` files.

use everypath_arith::{BinaryOp, CompareOp, OverflowOp, UnaryOp};
use everypath_outcome::{Input, Trace};
use everypath_term::{InputRegion, Node, Table, Term, TermId, post_order, smt2_script};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Complexity;

pub fn smt2(trace: &Trace) -> String {
    let region =
        |input: &Input| InputRegion { name: input.name.clone(), offset: input.offset, size: input.size };
    let conditions: Vec<_> = trace.conditions.iter().map(|condition| condition.term.clone()).collect();
    smt2_script(&trace.path.inputs.iter().map(region).collect::<Vec<_>>(), &conditions)
}

/// The query language has no floats, so conditions on them are left out, with a comment that says so.
pub fn kquery(trace: &Trace) -> String {
    let (on_floats, conditions): (Vec<_>, Vec<_>) =
        trace.conditions.iter().map(|condition| &condition.term).partition(|term| term.has_floats());
    let mut writer = KQueryWriter::new(&trace.path.inputs, &conditions);
    let mut text = String::new();
    if !on_floats.is_empty() {
        text += &format!("# Incomplete: conditions on floats are left out ({}).\n", on_floats.len());
    }
    let conditions: Vec<_> = conditions.into_iter().map(|condition| writer.write(condition)).collect();
    for (input, name) in &writer.arrays {
        text += &format!("array {name}[{}] : w32 -> w8 = symbolic\n", input.size);
    }
    for (number, table) in writer.tables.iter().enumerate() {
        let entry_bytes = table.width().div_ceil(8) as usize;
        let bytes =
            table.entries().iter().flat_map(|entry| entry.to_le_bytes().into_iter().take(entry_bytes));
        let bytes: Vec<_> = bytes.map(|byte| byte.to_string()).collect();
        text += &format!("array table.{number}[{}] : w32 -> w8 = [{}]\n", bytes.len(), bytes.join(" "));
    }
    text + &format!("(query [{}]\n       false)\n", conditions.join("\n        "))
}

/// An operation is each operator that `kquery` writes, reads among them. A shared one is written once.
pub fn complexity(trace: &Trace) -> Complexity {
    let conditions = trace.conditions.iter().filter(|condition| !condition.term.has_floats()).count() as u64;
    let text = kquery(trace);
    let operations =
        text.split('(').skip(1).filter(|rest| rest.starts_with(|first: char| first.is_ascii_uppercase()));
    Complexity { conditions, operations: operations.count() as u64 }
}

struct KQueryWriter<'a> {
    /// In the order of their offsets.
    arrays: Vec<(&'a Input, String)>,
    tables: Vec<Table>,
    shared: FxHashSet<TermId>,
    labels: FxHashMap<TermId, usize>,
}

/// In a template, these stand for a term's operands.
const OPERANDS: [char; 3] = ['\0', '\u{1}', '\u{2}'];

enum Piece<'a> {
    Text(String),
    Term(&'a Term),
}

impl<'a> KQueryWriter<'a> {
    fn new(inputs: &'a [Input], conditions: &[&Term]) -> Self {
        let (mut seen, mut shared) = (FxHashSet::default(), FxHashSet::default());
        for term in post_order(conditions.iter().copied(), |_| false) {
            let repeats_operands =
                matches!(term.node(), Node::Overflow(..) | Node::Unary(..) | Node::Lookup(..));
            for operand in term.operands() {
                if repeats_operands || !seen.insert(operand.id()) {
                    shared.insert(operand.id());
                }
            }
        }
        shared.extend(conditions.iter().map(|term| term.id()).filter(|id| seen.contains(id)));
        let mut taken = FxHashSet::default();
        let mut arrays: Vec<_> = inputs.iter().map(|input| (input, array_name(input, &mut taken))).collect();
        arrays.sort_by_key(|(input, _)| input.offset);
        Self { arrays, tables: Vec::new(), shared, labels: FxHashMap::default() }
    }

    fn write(&mut self, root: &Term) -> String {
        let (mut text, mut pending) = (String::new(), vec![Piece::Term(root)]);
        while let Some(piece) = pending.pop() {
            let term = match piece {
                Piece::Term(term) => term,
                Piece::Text(piece) => {
                    text += &piece;
                    continue;
                }
            };
            if let Some(label) = self.labels.get(&term.id()) {
                text += &format!("N{label}");
                continue;
            }
            if self.shared.contains(&term.id()) && !term.is_constant() {
                text += &format!("N{}:", self.labels.len());
                self.labels.insert(term.id(), self.labels.len());
            }
            let mut template = self.template(term);
            while let Some(at) = template.rfind(OPERANDS) {
                pending.push(Piece::Text(template.split_off(at + 1)));
                pending.push(Piece::Term(&term.operands()[usize::from(template.as_bytes()[at])]));
                template.pop();
            }
            text += &template;
        }
        text
    }

    fn template(&mut self, term: &Term) -> String {
        let ([a, b, c], width) = (OPERANDS, term.width());
        match term.node() {
            Node::Constant(value) => format!("(w{width} {value})"),
            Node::WideConstant(value) => format!("(w{width} {value})"),
            Node::Input { offset, bytes } => self.read(offset, bytes),
            Node::Binary(op, ..) => format!("({} w{width} {a} {b})", binary_name(op)),
            Node::Compare(op, ..) => format!("({} {a} {b})", comparison_name(op)),
            Node::Overflow(op, left, _) => overflow_template(op, left.width()),
            Node::Unary(op, _) => unary_template(op, width),
            Node::Ite(..) => format!("(Select w{width} {a} {b} {c})"),
            Node::Lookup(table, index) => self.lookup_template(table, index.width()),
            Node::Concat(..) => format!("(Concat w{width} {a} {b})"),
            Node::Extract { low, .. } => format!("(Extract w{width} {low} {a})"),
            Node::ZeroExtend(_) => format!("(ZExt w{width} {a})"),
            Node::SignExtend(_) => format!("(SExt w{width} {a})"),
            Node::Not(_) if width == 1 => format!("(Eq false {a})"),
            Node::Not(_) => format!("(Xor w{width} (SExt w{width} true) {a})"),
            Node::Float(..) => unreachable!("conditions on floats are left out"),
        }
    }

    /// A term can read across the border between two inputs.
    fn read(&self, offset: u32, bytes: u32) -> String {
        let (mut text, mut done) = (String::new(), 0);
        while done < bytes {
            let at = offset + done;
            let before = &self.arrays[..self.arrays.partition_point(|(input, _)| input.offset <= at)];
            let (length, part) = match before.last().filter(|(input, _)| at - input.offset < input.size) {
                Some((input, name)) => {
                    let (index, length) =
                        (at - input.offset, (input.offset + input.size - at).min(bytes - done));
                    (length, read_text(length, &index.to_string(), name))
                }
                None => (1, "(w8 0)".into()),
            };
            text = if done == 0 { part } else { format!("(Concat w{} {part} {text})", 8 * (done + length)) };
            done += length;
        }
        text
    }

    fn lookup_template(&mut self, table: &Table, index_width: u32) -> String {
        let number = self.tables.iter().position(|known| known == table).unwrap_or_else(|| {
            self.tables.push(table.clone());
            self.tables.len() - 1
        });
        let (last, entry_bytes, wide) =
            (table.entries().len() - 1, table.width().div_ceil(8), index_width + 32);
        let index = format!("(ZExt w{wide} {})", OPERANDS[0]);
        let clamped =
            format!("(Select w32 (Ult {index} (w{wide} {last})) (Extract w32 0 {index}) (w32 {last}))");
        let start = format!("(Mul w32 (w32 {entry_bytes}) {clamped})");
        format!(
            "(Extract w{} 0 {})",
            table.width(),
            read_text(entry_bytes, &start, &format!("table.{number}"))
        )
    }
}

fn read_text(bytes: u32, index: &str, array: &str) -> String {
    format!("({} w{} {index} {array})", if bytes == 1 { "Read" } else { "ReadLSB" }, 8 * bytes)
}

fn array_name(input: &Input, taken: &mut FxHashSet<String>) -> String {
    let mut name = input.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_keyword = ["array", "def", "define", "declare", "false", "query", "symbolic", "true", "var"];
    let looks_numbered = ["", "w", "i", "fp", "N"]
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix))
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if name.is_empty() || looks_numbered || is_keyword.contains(&name.as_str()) {
        name.insert_str(0, "input_");
    }
    while !taken.insert(name.clone()) {
        name += &format!("_{}", taken.len());
    }
    name
}

fn overflow_template(op: OverflowOp, width: u32) -> String {
    let ([a, b, _], wide, name) = (OPERANDS, 2 * width, binary_name(op.operation()));
    let extend = if crate::c_text::is_signed(op) { "SExt" } else { "ZExt" };
    format!(
        "(Ne ({extend} w{wide} ({name} w{width} {a} {b})) \
         ({name} w{wide} ({extend} w{wide} {a}) ({extend} w{wide} {b})))"
    )
}

fn unary_template(op: UnaryOp, width: u32) -> String {
    let part = |size: u32, index: u32| format!("(Extract w{size} {} {})", size * index, OPERANDS[0]);
    let number = |value: u32| format!("(w{width} {value})");
    let first_set =
        |rest, (bit, count)| format!("(Select w{width} {} {} {rest})", part(1, bit), number(count));
    let reversed = |size: u32| {
        let append = |high, index| format!("(Concat w{} {high} {})", size * (index + 1), part(size, index));
        (1..width / size).fold(part(size, 0), append)
    };
    match op {
        UnaryOp::CountOnes => (0..width)
            .fold(number(0), |sum, bit| format!("(Add w{width} {sum} (ZExt w{width} {}))", part(1, bit))),
        UnaryOp::LeadingZeros => (0..width).map(|bit| (bit, width - 1 - bit)).fold(number(width), first_set),
        UnaryOp::TrailingZeros => (0..width).rev().map(|bit| (bit, bit)).fold(number(width), first_set),
        UnaryOp::SwapBytes => reversed(8),
        UnaryOp::ReverseBits => reversed(1),
    }
}

fn binary_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "Add",
        BinaryOp::Subtract => "Sub",
        BinaryOp::Multiply => "Mul",
        BinaryOp::UnsignedDivide => "UDiv",
        BinaryOp::SignedDivide => "SDiv",
        BinaryOp::UnsignedRemainder => "URem",
        BinaryOp::SignedRemainder => "SRem",
        BinaryOp::And => "And",
        BinaryOp::Or => "Or",
        BinaryOp::Xor => "Xor",
        BinaryOp::ShiftLeft => "Shl",
        BinaryOp::LogicalShiftRight => "LShr",
        BinaryOp::ArithmeticShiftRight => "AShr",
    }
}

fn comparison_name(op: CompareOp) -> &'static str {
    match op {
        CompareOp::Equal => "Eq",
        CompareOp::NotEqual => "Ne",
        CompareOp::UnsignedLess => "Ult",
        CompareOp::UnsignedLessOrEqual => "Ule",
        CompareOp::SignedLess => "Slt",
        CompareOp::SignedLessOrEqual => "Sle",
    }
}
