//! The instruction set.

use everypath_arith::{BinaryOp, CompareOp, FloatFormat, FloatOp, OverflowOp, UnaryOp};

use crate::{BlockId, VariableId};

/// A number of bits, at least 1.
pub type Width = u16;

/// A position in a function's code.
pub type CodeIndex = u32;

/// One instruction. It reads all of its operands before it writes, so `to` may be one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// Opens a block, and counts its source instructions. Every loop in the code passes through one.
    Enter {
        block: BlockId,
        instructions: u32,
    },
    Copy {
        to: Slot,
        from: Operand,
    },
    /// Wrapping arithmetic. A division checks its operands at once; `undefined` is for oversized shifts.
    Binary {
        op: BinaryOp,
        width: Width,
        undefined: Undefined,
        to: Slot,
        left: Operand,
        right: Operand,
    },
    /// Arithmetic whose overflow is undefined.
    Exact {
        op: OverflowOp,
        width: Width,
        undefined: Undefined,
        to: Slot,
        left: Operand,
        right: Operand,
    },
    /// One bit: whether the operation would overflow.
    Overflows {
        op: OverflowOp,
        width: Width,
        to: Slot,
        left: Operand,
        right: Operand,
    },
    Compare {
        op: CompareOp,
        width: Width,
        to: Slot,
        left: Operand,
        right: Operand,
    },
    Unary {
        op: UnaryOp,
        width: Width,
        to: Slot,
        from: Operand,
    },
    /// Truncates, or extends with zeros.
    Resize {
        from_width: Width,
        width: Width,
        to: Slot,
        from: Operand,
    },
    SignExtend {
        from_width: Width,
        width: Width,
        to: Slot,
        from: Operand,
    },
    /// Operands past those that `op` takes repeat the first.
    Float {
        op: FloatOp,
        format: FloatFormat,
        to: Slot,
        operands: [Operand; 3],
    },
    Select {
        width: Width,
        to: Slot,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },
    /// Copies a value, and makes its unset or poisoned bits ordinary.
    Freeze {
        width: Width,
        to: Slot,
        from: Operand,
    },
    /// One bit: whether the value is held as a term over the input. The runtime picks its algorithms by it.
    IsSymbolic {
        to: Slot,
        from: Operand,
    },
    /// `base + index * scale`, pointing into the same object as `base`. The index is signed.
    Offset {
        index_width: Width,
        to: Slot,
        base: Operand,
        index: Operand,
        scale: u32,
    },
    /// Reads the `width.div_ceil(8)` little-endian bytes at `address + offset`.
    Load {
        width: Width,
        to: Slot,
        address: Operand,
        offset: u32,
    },
    Store {
        width: Width,
        value: Operand,
        address: Operand,
        offset: u32,
    },
    /// Makes an unset object of `size` bytes, which lives until the function returns or restores its stack.
    Allocate {
        align_log2: u8,
        to: Slot,
        size: Operand,
        variable: Option<VariableId>,
    },
    SaveStack {
        to: Slot,
    },
    RestoreStack {
        saved: Operand,
    },
    /// `memcpy`. Lengths have the width of a pointer.
    CopyBytes {
        destination: Operand,
        source: Operand,
        length: Operand,
    },
    /// `memmove`.
    MoveBytes {
        destination: Operand,
        source: Operand,
        length: Operand,
    },
    /// `memset`, with an 8-bit `byte`.
    FillBytes {
        destination: Operand,
        byte: Operand,
        length: Operand,
    },
    /// `va_start`.
    StartVariadic {
        list: Operand,
    },
    /// The running thread's copy of a thread-local variable.
    ThreadLocal {
        to: Slot,
        from: Operand,
    },
    /// The ops up to `EndAtomic` are one step, and access just these bytes.
    BeginAtomic {
        bytes: u8,
        address: Operand,
    },
    /// `writes` is one bit. Without it, the store has only put back what was there.
    EndAtomic {
        reads: bool,
        writes: Operand,
        if_written: Ordering,
        otherwise: Ordering,
    },
    Fence {
        ordering: Ordering,
    },
    Jump {
        target: CodeIndex,
    },
    Branch {
        condition: Operand,
        then: CodeIndex,
        otherwise: CodeIndex,
    },
    /// A `Compare` and a `Branch` on its result.
    BranchIf {
        op: CompareOp,
        width: Width,
        left: Operand,
        right: Operand,
        then: CodeIndex,
        otherwise: CodeIndex,
    },
    /// `table` indexes the body's `switches`.
    Switch {
        width: Width,
        value: Operand,
        table: u32,
    },
    /// `site` indexes the body's `calls`.
    Call {
        site: u32,
    },
    /// Returns `count` of the body's `returned` operands, from `first` on.
    Return {
        first: u32,
        count: u32,
    },
    Unreachable,
    /// Cuts the path. `reason` indexes the body's `unsupported`.
    Unsupported {
        reason: u32,
    },
}

/// C11's orderings of atomic accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Ordering {
    pub fn acquires(self) -> bool {
        !matches!(self, Self::Relaxed | Self::Release)
    }

    pub fn releases(self) -> bool {
        !matches!(self, Self::Relaxed | Self::Acquire)
    }
}

/// What an undefined result means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// The source asked for this operation: it is a bug here.
    Bug,
    /// An optimiser may have moved it out from under its guard: it is a bug where the result is used.
    Poison,
    /// The result is as `BinaryOp` defines it.
    Ignored,
    /// Likewise, and a division is not checked either: the language has seen to its divisor, and lets it wrap.
    Never,
}

/// A register in a function's frame. It is unset until written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub u32);

/// A slot, or one of the program's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand(u32);

impl Operand {
    const CONSTANT: u32 = 1 << 31;

    pub fn constant(index: u32) -> Self {
        Self(index | Self::CONSTANT)
    }

    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    /// The number of the slot or of the constant.
    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

impl From<Slot> for Operand {
    fn from(slot: Slot) -> Self {
        Self(slot.0)
    }
}

/// Cases that lead to one source block share one target, since a path forks once per distinct target.
#[derive(Clone, Debug)]
pub struct Switch {
    /// Sorted by value. A front end turns a switch on more than 64 bits into branches.
    pub cases: Vec<(u64, CodeIndex)>,
    pub default: CodeIndex,
}

impl Switch {
    #[inline]
    pub fn target(&self, value: u64) -> CodeIndex {
        self.cases
            .binary_search_by_key(&value, |case| case.0)
            .map_or(self.default, |index| self.cases[index].1)
    }
}

#[derive(Clone, Debug)]
pub struct CallSite {
    /// A function's address. Its signature may differ from the call's, as C allows without a prototype.
    pub callee: Operand,
    pub arguments: Vec<Argument>,
    pub results: Vec<(Slot, Width)>,
    /// Where an exception thrown by the callee lands.
    pub unwind: Option<CodeIndex>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: Operand,
    pub width: Width,
    /// Set when `value` points to a structure of this many bytes that is passed by value. A callee copies
    /// its named parameters itself.
    pub by_value: Option<u32>,
    /// Where a variadic callee finds this argument, counted from the first one that the call's own
    /// signature does not name. Zero for named arguments.
    pub variadic_offset: u32,
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_op_stays_small() {
        assert_eq!(size_of::<super::Op>(), 20);
    }
}
