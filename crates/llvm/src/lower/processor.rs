//! The processor that programs find when they ask: the first x86-64, which has SSE2 and nothing later.

use everypath_arith::CompareOp;
use everypath_ir::{Operand, Width};

use super::builder::Builder;

pub const ASSUMPTION: &str = "the processor is a baseline x86-64, with SSE2 and no later extension";
/// The variables through which `__builtin_cpu_supports` asks. The runtime fills them.
pub const FEATURE_VARIABLES: [&str; 2] = ["__cpu_model", "__cpu_features2"];

const EXTENDED: u32 = 0x8000_0000;
/// FPU, CX8, CMOV, MMX, FXSR, SSE and SSE2.
const FEATURES: u32 = 1 | 1 << 8 | 1 << 15 | 0b1111 << 23;
/// SYSCALL and long mode.
const EXTENDED_FEATURES: u32 = 1 << 11 | 1 << 29;
const FAMILY: u32 = 0xf00;

/// Each leaf with what it puts in `eax`, `ebx`, `ecx` and `edx`. All others give zeros.
const LEAVES: [(u32, [u32; 4]); 4] = [
    (0, [1, u32::from_le_bytes(*b"Ever"), u32::from_le_bytes(*b"hCPU"), u32::from_le_bytes(*b"ypat")]),
    (1, [FAMILY, 0, 0, FEATURES]),
    (EXTENDED, [EXTENDED + 1, 0, 0, 0]),
    (EXTENDED + 1, [0, 0, 0, EXTENDED_FEATURES]),
];

/// `cpuid`.
pub fn identify(code: &mut Builder, leaf: Operand) -> [Operand; 4] {
    code.linker.asks_about_processor = true;
    let mut registers = [code.integer(32, 0); 4];
    for (known, values) in LEAVES {
        let is_asked = code.compare_with(CompareOp::Equal, 32, leaf, known.into());
        for (register, value) in registers.iter_mut().zip(values).filter(|&(_, value)| value != 0) {
            let value = code.integer(32, value.into());
            *register = code.select(32, is_asked, value, *register);
        }
    }
    registers
}

/// `xgetbv`: the system saves the x87 and SSE registers alone.
pub fn saved_state(code: &mut Builder, width: Width) -> Operand {
    code.linker.asks_about_processor = true;
    code.integer(width, 0b11)
}
