//! The inline assembly and the builtins with which firmware masks interrupts and waits for them.

use everypath_arith::{BinaryOp, UnaryOp};
use everypath_ir::{Op, Operand, Width};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::assembly::without_block_comments;
use super::builder::Builder;
use super::function::Lowering;
use super::{Lowered, Scalars};
use crate::binding::Value;
use crate::target::Family;

const WORD: Width = 32;
/// Instructions with no effect on a machine that runs one step at a time.
const IDLE: [&str; 9] = ["nop", "yield", "pause", "dsb", "dmb", "isb", "fence", "fence.i", "fence.tso"];
/// Arm's instructions, by their numbers in `llvm.arm.hint`.
const HINTS: [&str; 6] = ["nop", "yield", "wfe", "wfi", "sev", "sevl"];
const MSTATUS: u64 = 0x300;

impl Lowering<'_> {
    /// `places` has the place of each operand of the text. `None` if a statement is not understood.
    pub fn firmware_assembly(
        &mut self,
        text: &str,
        places: &[Option<String>],
        inputs: &FxHashMap<String, Value>,
        outputs: &[(String, Width)],
    ) -> Option<Scalars> {
        let mut registers = FxHashMap::default();
        for (place, &input) in places.iter().flatten().filter_map(|place| inputs.get_key_value(place)) {
            let width = self.layout.scalar_width(input.value_type()).filter(|&width| width <= WORD)?;
            let value = self.scalar(input).ok()?;
            registers.insert(place.clone(), self.code.resize(width, WORD, value));
        }
        let mut state = State { code: &mut self.code, family: self.layout.family, places, registers };
        statements(text, state.family).iter().try_for_each(|statement| state.run(statement))?;
        let result = |(place, width): &(String, Width)| {
            let value = *state.registers.get(place).filter(|_| *width <= WORD)?;
            Some(state.code.resize(WORD, *width, value))
        };
        outputs.iter().map(result).collect()
    }

    /// `words` are the first parts of the intrinsic's name.
    pub fn firmware_intrinsic(&mut self, call: Value, words: [&str; 3]) -> Option<Lowered<Scalars>> {
        let names_primask = || call.operand(0).print().to_lowercase().contains("!\"primask\"");
        match words {
            ["arm", "dmb" | "dsb" | "isb", _] | ["riscv", "pause", _] => {}
            ["arm", "hint", _] => act(&mut self.code, HINTS.get(call.operand(0).small_integer()? as usize)?)?,
            ["read_register" | "read_volatile_register", "i32", _] if names_primask() => {
                return Some(Ok(smallvec![read_primask(&mut self.code)]));
            }
            ["write_register", "i32", _] if names_primask() => {
                let value = self.scalar(call.operand(1)).ok()?;
                write_primask(&mut self.code, value);
            }
            _ => return None,
        }
        Some(Ok(Scalars::new()))
    }
}

/// In lower case, and without comments.
fn statements(text: &str, family: Family) -> Vec<String> {
    let plain = without_block_comments(text.to_lowercase()).replace("//", "@");
    let comment: &[char] = if family == Family::RiscV { &['@', '#'] } else { &['@'] };
    let lines = plain.lines().flat_map(|line| line.split(comment).next().unwrap_or_default().split(';'));
    let is_instruction = |statement: &&str| !statement.is_empty() && !statement.starts_with(".syntax");
    lines.map(str::trim).filter(is_instruction).map(String::from).collect()
}

/// The instructions whose operands make no difference.
fn act(code: &mut Builder, mnemonic: &str) -> Option<()> {
    let function = match mnemonic {
        "wfi" => "everypath_wait_for_interrupt",
        "wfe" => "__everypath_wait_for_event",
        "sev" | "sevl" => "__everypath_send_event",
        "bkpt" | "udf" | "ebreak" | "c.ebreak" | "unimp" => "abort",
        _ => return IDLE.contains(&mnemonic).then_some(()),
    };
    code.call_library(function, &[], &[]);
    Some(())
}

fn read_primask(code: &mut Builder) -> Operand {
    code.call_library("__everypath_read_primask", &[], &[WORD])[0]
}

fn write_primask(code: &mut Builder, value: Operand) {
    let is_masked = code.binary_with(BinaryOp::And, WORD, value, 1);
    code.call_library("everypath_mask_all_interrupts", &[(is_masked, WORD)], &[WORD]);
}

struct State<'a, 'b> {
    code: &'a mut Builder<'b>,
    family: Family,
    places: &'a [Option<String>],
    registers: FxHashMap<String, Operand>,
}

impl State<'_, '_> {
    fn run(&mut self, statement: &str) -> Option<()> {
        let (mnemonic, operands) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let operands: Vec<&str> = operands.split(',').map(str::trim).collect();
        // Thumb's suffixes only choose an encoding.
        let mnemonic = mnemonic.strip_suffix(".w").or(mnemonic.strip_suffix(".n")).unwrap_or(mnemonic);
        match (self.family, mnemonic, &operands[..]) {
            (Family::Arm, "cpsid" | "cpsie", ["i" | "if"]) => {
                let value = self.code.integer(WORD, (mnemonic == "cpsid").into());
                write_primask(self.code, value);
            }
            (Family::Arm, "mrs", [target, "primask"]) => {
                let value = read_primask(self.code);
                self.write(target, value)?;
            }
            (Family::Arm, "msr", ["primask", source]) => {
                let value = self.read(source)?;
                write_primask(self.code, value);
            }
            (Family::Arm, "rev" | "rev16" | "rbit" | "clz", [target, source]) => {
                let op = match mnemonic {
                    "rbit" => UnaryOp::ReverseBits,
                    "clz" => UnaryOp::LeadingZeros,
                    _ => UnaryOp::SwapBytes,
                };
                let from = self.read(source)?;
                let mut value = self.code.compute(|to| Op::Unary { op, width: WORD, to, from });
                if mnemonic == "rev16" {
                    let half = self.code.integer(WORD, 16);
                    value = self.code.funnel_shift(BinaryOp::ShiftLeft, WORD, [value, value, half]);
                }
                self.write(target, value)?;
            }
            (Family::RiscV, "csrr", [target, register]) => self.change_status("s", target, register, "0")?,
            (Family::RiscV, _, [target, register, source]) if mnemonic.starts_with("csrr") => {
                self.change_status(&mnemonic["csrr".len()..], target, register, source)?;
            }
            (Family::RiscV, _, [register, source]) if mnemonic.starts_with("csr") => {
                self.change_status(&mnemonic["csr".len()..], "zero", register, source)?;
            }
            _ => act(self.code, mnemonic)?,
        }
        Some(())
    }

    /// `action` sets, clears or writes bits, by its first letter.
    fn change_status(&mut self, action: &str, target: &str, register: &str, source: &str) -> Option<()> {
        if register != "mstatus" {
            let number = self.read(register)?;
            self.code.known_integer(number).filter(|&number| number == MSTATUS)?;
        }
        let (bits, none, all) = (self.read(source)?, self.code.integer(WORD, 0), self.code.integer(WORD, -1));
        let (cleared, set) = match action {
            "s" | "si" => (none, bits),
            "c" | "ci" => (bits, none),
            "w" | "wi" => (all, bits),
            _ => return None,
        };
        let old =
            self.code.call_library("__everypath_change_mstatus", &[(cleared, WORD), (set, WORD)], &[WORD]);
        if is_zero_register(target) { Some(()) } else { self.write(target, old[0]) }
    }

    fn read(&mut self, operand: &str) -> Option<Operand> {
        match self.place(operand) {
            Some(place) => self.registers.get(&place).copied(),
            None if is_zero_register(operand) => Some(self.code.integer(WORD, 0)),
            None => Some(self.code.integer(WORD, number(operand)?.into())),
        }
    }

    fn write(&mut self, operand: &str, value: Operand) -> Option<()> {
        self.registers.insert(self.place(operand)?, value);
        Some(())
    }

    /// Of `$1`, `${1}` or `${1:z}`. Other modifiers change the value.
    fn place(&self, operand: &str) -> Option<String> {
        let index = operand.strip_prefix('$')?.trim_matches(['{', '}']).trim_end_matches(":z");
        self.places.get(index.parse::<usize>().ok()?)?.clone()
    }
}

fn is_zero_register(operand: &str) -> bool {
    operand == "zero" || operand == "x0"
}

/// A number as the assembler reads it, or one shifted to the left, in any parentheses.
fn number(text: &str) -> Option<u32> {
    let literal = |text: &str| match text.trim_matches([' ', '(', ')']).as_bytes() {
        [b'0', b'x', digits @ ..] => u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok(),
        [b'0', b'b', digits @ ..] => u32::from_str_radix(str::from_utf8(digits).ok()?, 2).ok(),
        digits @ [b'0', ..] => u32::from_str_radix(str::from_utf8(digits).ok()?, 8).ok(),
        digits => str::from_utf8(digits).ok()?.parse().ok(),
    };
    match text.split_once("<<") {
        Some((value, shift)) => literal(value)?.checked_shl(literal(shift)?),
        None => literal(text),
    }
}
