//! The inline assembly that portable programs use: barriers, asking about the processor, and word arithmetic.

use everypath_arith::{BinaryOp, CompareOp, UnaryOp};
use everypath_ir::{Op, Operand, Width};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::function::Lowering;
use super::{Lowered, Scalars, processor, unsupported};
use crate::binding::Value;
use crate::target::Family;

/// Instructions with no effect on a machine that runs one step at a time.
const IDLE: [&str; 10] =
    ["nop", "pause", "rep", "rep nop", "yield", "isb", "mfence", "lfence", "sfence", "dmb ish"];
/// How many instructions the message of a cut names.
const MOST_NAMED: usize = 4;
const GENERAL_REGISTERS: [&str; 6] = ["ax", "bx", "cx", "dx", "si", "di"];

/// The contents of a register. `None` stands for what the compiler happened to leave there.
type Contents = Option<(Operand, Width)>;

impl Lowering<'_> {
    pub fn assembly(&mut self, call: Value) -> Lowered<Scalars> {
        let constraints = call.callee().assembly_constraints();
        let constraints: Vec<&str> = constraints
            .split(',')
            .filter(|constraint| !constraint.is_empty() && !constraint.starts_with('~'))
            .collect();
        let is_returned = |constraint: &str| constraint.starts_with('=') && !constraint.contains('*');
        let places: Vec<Option<String>> =
            (0..constraints.len()).map(|index| place(&constraints, index)).collect();
        let arguments = (0..constraints.len()).filter(|&index| !is_returned(constraints[index]));
        let mut inputs: FxHashMap<String, Value> = FxHashMap::default();
        for (argument, index) in arguments.enumerate() {
            inputs.extend(places[index].clone().map(|place| (place, call.operand(argument as u32))));
        }
        let outputs = (0..constraints.len()).filter(|&index| is_returned(constraints[index]));
        let outputs: Vec<String> = outputs.map(|index| places[index].clone().unwrap_or_default()).collect();
        let widths = self.layout.widths(call.value_type())?;

        let mut statements = statements(&call.callee().assembly_text());
        let mnemonics = statements.iter().filter_map(|statement| statement.split(' ').next());
        let name = format!("inline assembly `{}`", mnemonics.take(MOST_NAMED).collect::<Vec<_>>().join("; "));
        if call.callee().has_intel_syntax() {
            statements = statements.iter().map(|statement| from_intel_syntax(statement)).collect();
        }
        if statements.iter().all(|statement| IDLE.contains(&statement.as_str())) {
            let tied: Vec<Value> = outputs.iter().filter_map(|output| inputs.get(output).copied()).collect();
            let (mut results, mut given) = (Scalars::new(), Vec::new());
            for input in tied {
                results.extend(self.scalars(input)?);
                given.extend(self.layout.widths(input.value_type())?);
            }
            return if given[..] == widths[..] {
                Ok(results)
            } else {
                unsupported("inline assembly with an output")
            };
        }
        if matches!(self.layout.family, Family::Arm | Family::RiscV) && outputs.len() == widths.len() {
            let (text, outputs) = (call.callee().assembly_text(), outputs.into_iter().zip(widths));
            let results = self.firmware_assembly(&text, &places, &inputs, &outputs.collect::<Vec<_>>());
            return results.map_or_else(|| unsupported(name), Ok);
        }
        if self.layout.family != Family::X86 || outputs.len() != widths.len() {
            return unsupported(name);
        }
        let mut registers = FxHashMap::default();
        // In the order of the constraints, so that lowering is repeatable.
        for (place, &input) in places.iter().flatten().filter_map(|place| inputs.get_key_value(place)) {
            if let Some(width) = self.layout.scalar_width(input.value_type()) {
                registers.insert(place.clone(), Some((self.scalar(input)?, width)));
            }
        }
        let mut state = State { code: &mut self.code, places, registers, stack: Vec::new(), carry: None };
        let results = statements.iter().try_for_each(|statement| state.run(statement)).and_then(|()| {
            state.stack.is_empty().then_some(())?;
            outputs.iter().zip(widths).map(|(output, width)| state.read(output, width)).collect()
        });
        results.map_or_else(|| unsupported(name), Ok)
    }
}

/// Where an operand is: in a named register, or in one of its own. `None` for memory.
fn place(constraints: &[&str], index: usize) -> Option<String> {
    let own = constraints[index].trim_start_matches(['=', '&', '%']);
    match (own.parse::<usize>(), own.strip_prefix('{')) {
        (Ok(tied), _) if tied < index => place(constraints, tied),
        _ if own.contains('*') => None,
        (_, Some(named)) => {
            let name = named.split('}').next()?;
            Some(register(name).map_or(name, |(name, _)| name).into())
        }
        _ => Some(index.to_string()),
    }
}

fn register(name: &str) -> Option<(&'static str, Width)> {
    let (prefix, stem) = name.split_at_checked(name.len().checked_sub(2)?)?;
    let width = [("", 16), ("e", 32), ("r", 64)].into_iter().find(|&(known, _)| known == prefix)?.1;
    Some((GENERAL_REGISTERS.into_iter().find(|&known| known == stem)?, width))
}

/// Without comments, alignment and the alternatives for Intel's syntax, and with single spaces.
fn statements(text: &str) -> Vec<String> {
    let mut plain = String::new();
    for (index, piece) in text.split("$|").enumerate() {
        plain += if index == 0 { piece } else { piece.split_once("$)").map_or(piece, |(_, after)| after) };
    }
    let plain = without_block_comments(plain.replace("$(", "").replace("$)", ""));
    let lines = plain.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(';'));
    let spaced = lines.map(|statement| statement.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut statements: Vec<String> =
        spaced.filter(|statement| !statement.is_empty() && !statement.starts_with(".p2align")).collect();
    statements.iter_mut().for_each(|statement| *statement = statement.replace(", ", ","));
    // This prefix only makes the search faster.
    statements.dedup_by(|next, prefix| {
        let is_search = prefix == "rep" && next.starts_with("bsf");
        if is_search {
            std::mem::swap(next, prefix);
        }
        is_search
    });
    statements
}

pub fn without_block_comments(mut text: String) -> String {
    while let Some((before, (_, after))) =
        text.split_once("/*").and_then(|(before, rest)| Some((before, rest.split_once("*/")?)))
    {
        text = format!("{before} {after}");
    }
    text
}

/// Rust's default. It has its operands in the other order, and no marks on registers and numbers.
fn from_intel_syntax(statement: &str) -> String {
    let split =
        statement.split_once(' ').filter(|_| !statement.starts_with('.') && !IDLE.contains(&statement));
    let Some((mnemonic, operands)) = split else { return statement.into() };
    let marked = |operand: &str| match operand.trim() {
        number if number.starts_with(|first: char| first.is_ascii_digit()) => format!("$${number}"),
        name if name.starts_with(char::is_alphabetic) => format!("%{name}"),
        other => other.into(),
    };
    format!("{mnemonic} {}", operands.rsplit(',').map(marked).collect::<Vec<_>>().join(","))
}

struct State<'a, 'b> {
    code: &'a mut Builder<'b>,
    places: Vec<Option<String>>,
    registers: FxHashMap<String, Contents>,
    stack: Vec<Contents>,
    /// The carry flag, if the last statement set it in a known way.
    carry: Option<Operand>,
}

impl State<'_, '_> {
    /// `None` for a statement that is not understood.
    fn run(&mut self, statement: &str) -> Option<()> {
        let (mnemonic, operands) = statement.split_once(' ').unwrap_or((statement, ""));
        let operands: Vec<&str> = operands.split(',').filter(|operand| !operand.is_empty()).collect();
        let carry = self.carry.take();
        match (mnemonic, &operands[..]) {
            ("cpuid", []) => {
                let leaf = self.read("ax", 32)?;
                for (name, value) in
                    ["ax", "bx", "cx", "dx"].into_iter().zip(processor::identify(self.code, leaf))
                {
                    self.write(name, value, 32);
                }
            }
            ("xgetbv", []) | (".byte", ["0x0f", "0x01", "0xd0"]) => {
                let (low, high) = (processor::saved_state(self.code, 32), self.code.integer(32, 0));
                self.write("ax", low, 32);
                self.write("dx", high, 32);
            }
            (_, [.., last]) => {
                let suffixes = [("", None), ("w", Some(16)), ("l", Some(32)), ("q", Some(64))];
                let stems = [
                    "mov", "xchg", "xor", "push", "pop", "bswap", "rol", "ror", "add", "adc", "sub", "sbb",
                    "mul", "div", "bsf", "bsr",
                ];
                let stem = stems.into_iter().find(|stem| mnemonic.starts_with(stem))?;
                let stated = suffixes.into_iter().find(|(suffix, _)| *suffix == &mnemonic[stem.len()..])?.1;
                let width =
                    stated.or_else(|| operands.iter().rev().find_map(|operand| self.locate(operand)?.1))?;
                self.operate(stem, &operands[..operands.len() - 1], self.locate(last)?.0, width, carry)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn operate(
        &mut self,
        stem: &str,
        sources: &[&str],
        target: String,
        width: Width,
        carry: Option<Operand>,
    ) -> Option<()> {
        let contents = match (stem, sources) {
            ("mov", [number]) if number.starts_with("$$") => Some((self.source(number, width)?, width)),
            ("mov", [source]) => self.contents(&self.locate(source)?.0, width),
            ("xchg", [other]) => {
                let other = self.locate(other)?.0;
                let (theirs, ours) = (self.contents(&other, width), self.contents(&target, width));
                self.registers.insert(other, ours);
                theirs
            }
            ("xor", [other]) if self.locate(other)?.0 == target => Some((self.code.integer(width, 0), width)),
            ("add" | "adc" | "sub" | "sbb", [source]) => {
                let op = if stem.starts_with('a') { BinaryOp::Add } else { BinaryOp::Subtract };
                let (left, right) = (self.read(&target, width)?, self.source(source, width)?);
                let [left, right] = [left, right].map(|value| self.code.resize(width, 2 * width, value));
                let mut whole = self.code.binary(op, 2 * width, left, right);
                if matches!(stem, "adc" | "sbb") {
                    let carry = self.code.resize(1, 2 * width, carry?);
                    whole = self.code.binary(op, 2 * width, whole, carry);
                }
                let [low, high] = self.halves(whole, width);
                self.carry = Some(self.code.resize(width, 1, high));
                Some((low, width))
            }
            ("mul" | "div", []) => {
                let operand = self.read(&target, width)?;
                let [low, high] =
                    if stem == "mul" { self.multiply(operand, width) } else { self.divide(operand, width) }?;
                self.registers
                    .extend([("ax".into(), Some((low, width))), ("dx".into(), Some((high, width)))]);
                return Some(());
            }
            ("bsf" | "bsr", [source]) => {
                let from = self.source(source, width)?;
                let op = if stem == "bsf" { UnaryOp::TrailingZeros } else { UnaryOp::LeadingZeros };
                let zeros = self.code.compute(|to| Op::Unary { op, width, to, from });
                let flip = if stem == "bsf" { 0 } else { i64::from(width) - 1 };
                let index = self.code.binary_with(BinaryOp::Xor, width, zeros, flip);
                let (is_zero, unset) =
                    (self.code.compare_with(CompareOp::Equal, width, from, 0), self.code.unset());
                // Processors differ in what they give for zero.
                Some((self.code.select(width, is_zero, unset, index), width))
            }
            ("push", []) => {
                let contents = self.contents(&target, width);
                self.stack.push(contents);
                return Some(());
            }
            ("pop", []) => self.stack.pop()?,
            ("bswap", []) if width >= 32 => {
                let from = self.read(&target, width)?;
                Some((self.code.compute(|to| Op::Unary { op: UnaryOp::SwapBytes, width, to, from }), width))
            }
            ("rol" | "ror", [] | [_]) => {
                let (value, amount) =
                    (self.read(&target, width)?, self.amount(sources.first().unwrap_or(&"$$1"), width)?);
                let direction = if stem == "rol" { BinaryOp::ShiftLeft } else { BinaryOp::LogicalShiftRight };
                Some((self.code.funnel_shift(direction, width, [value, value, amount]), width))
            }
            _ => return None,
        };
        self.registers.insert(target, contents);
        Some(())
    }

    fn multiply(&mut self, factor: Operand, width: Width) -> Option<[Operand; 2]> {
        let [left, right] =
            [self.read("ax", width)?, factor].map(|value| self.code.resize(width, 2 * width, value));
        let product = self.code.binary(BinaryOp::Multiply, 2 * width, left, right);
        Some(self.halves(product, width))
    }

    fn divide(&mut self, divisor: Operand, width: Width) -> Option<[Operand; 2]> {
        let (low, high, double) = (self.read("ax", width)?, self.read("dx", width)?, 2 * width);
        // A quotient that does not fit is the same fault as a divisor of zero.
        let (fits, zero) =
            (self.code.compare(CompareOp::UnsignedLess, width, high, divisor), self.code.integer(width, 0));
        let divisor = self.code.select(width, fits, divisor, zero);
        let [low, high, divisor] = [low, high, divisor].map(|value| self.code.resize(width, double, value));
        let high = self.code.binary_with(BinaryOp::ShiftLeft, double, high, width.into());
        let dividend = self.code.binary(BinaryOp::Or, double, high, low);
        Some([BinaryOp::UnsignedDivide, BinaryOp::UnsignedRemainder].map(|op| {
            let result = self.code.binary(op, double, dividend, divisor);
            self.code.resize(double, width, result)
        }))
    }

    fn halves(&mut self, whole: Operand, width: Width) -> [Operand; 2] {
        let high = self.code.binary_with(BinaryOp::LogicalShiftRight, 2 * width, whole, width.into());
        [whole, high].map(|half| self.code.resize(2 * width, width, half))
    }

    fn source(&mut self, text: &str, width: Width) -> Option<Operand> {
        match text.strip_prefix("$$") {
            // The assembler reads a number with a leading zero as octal.
            Some(number) if number.len() > 1 && number.starts_with('0') => None,
            Some(number) => Some(self.code.integer(width, number.parse::<u16>().ok()?.into())),
            None => self.read(&self.locate(text)?.0, width),
        }
    }

    fn amount(&mut self, text: &str, width: Width) -> Option<Operand> {
        if text.starts_with("$$") {
            return self.source(text, width);
        }
        let place = if text == "%cl" { "cx".into() } else { self.locate(&text.replace(":b}", "}"))?.0 };
        let low = self.read(&place, 8)?;
        Some(self.code.resize(8, width, low))
    }

    /// The register that an operand names, and its width if the text or the contents tell it.
    fn locate(&self, text: &str) -> Option<(String, Option<Width>)> {
        if let Some(name) = text.strip_prefix('%') {
            return register(name).map(|(name, width)| (name.into(), Some(width)));
        }
        let inner = text.strip_prefix('$')?.trim_matches(['{', '}']);
        let (number, modifier) = inner.split_once(':').unwrap_or((inner, ""));
        let place = self.places.get(number.parse::<usize>().ok()?)?.clone()?;
        let width = match modifier {
            "" => self.registers.get(&place).copied().flatten().map(|(_, width)| width),
            _ => Some([("w", 16), ("k", 32), ("q", 64)].into_iter().find(|&(known, _)| known == modifier)?.1),
        };
        Some((place, width))
    }

    /// As much of the low `width` bits as is known.
    fn contents(&mut self, place: &str, width: Width) -> Contents {
        let (value, known) = (*self.registers.get(place)?)?;
        Some((self.code.resize(known, width.min(known), value), width.min(known)))
    }

    fn read(&mut self, place: &str, width: Width) -> Option<Operand> {
        self.contents(place, width).filter(|&(_, known)| known == width).map(|(value, _)| value)
    }

    /// Writing 32 bits clears the rest.
    fn write(&mut self, place: &str, value: Operand, width: Width) {
        let whole = self.code.resize(width, 64, value);
        self.registers.insert(place.into(), Some((whole, 64)));
    }
}
