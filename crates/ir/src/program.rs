//! Functions, globals and constants. Ids index the program's lists, which only ever grow.

use serde::{Deserialize, Serialize};

use crate::{
    CallSite, CodeIndex, FileId, Op, Operand, Position, Receiver, Switch, Type, Variable, VariableId, Width,
};

/// The entry point of a generated harness. It checks results only once it has them, so a path that ends within it is cut.
pub const HARNESS_ENTRY: &str = "everypath_harness";

/// The runtime's function that starts the models.
pub const BOOT: &str = "__everypath_boot";

#[derive(Debug)]
pub struct Program {
    pub target: Target,
    pub language: Language,
    /// Takes `argc` (32 bits), `argv` and `envp`, runs the whole program, and exits without returning.
    pub start: FunctionId,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    pub constants: Vec<Constant>,
    pub blocks: Vec<Block>,
    /// Source files, named as the compiler was given them.
    pub files: Vec<String>,
    /// For each file, the folder that a relative name starts from.
    pub directories: Vec<String>,
    pub variables: Vec<Variable>,
    pub types: Vec<Type>,
}

/// Whose rules say what is a bug. A Rust program may have parts in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Rust,
    Java,
}

/// The little-endian machine that the program was compiled for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub pointer_width: Width,
    pub variadic: VariadicAbi,
}

/// The layout of `va_list`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariadicAbi {
    Pointer,
    X86_64,
    AArch64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FunctionId(pub u32);

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub origin: Origin,
    /// Parameters arrive in the first slots.
    pub parameters: Vec<Width>,
    pub results: Vec<Width>,
    pub variadic: bool,
    /// Unlike the rest of the runtime, the C library guards its own state against threads.
    pub is_in_libc: bool,
    /// `None` when the program only declares the function: the machine provides it, or a call cuts the path.
    pub body: Option<Body>,
}

/// Whose code a function is. Bugs and coverage are reported in the user's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    Runtime,
}

#[derive(Debug, Default)]
pub struct Body {
    pub code: Vec<Op>,
    /// The source position of each op.
    pub positions: Vec<Position>,
    pub slots: u32,
    /// The source variable that each of the first slots holds for the whole call, if any.
    pub slot_variables: Vec<Option<VariableId>>,
    /// What a native call takes of the stack, apart from `Allocate`d objects: the return address, the saved
    /// frame pointer and the variables held in slots.
    pub stack_bytes: u32,
    pub calls: Vec<CallSite>,
    /// In Rust, by the position of the call. Inputs are named after them.
    pub receivers: Vec<(Position, Receiver)>,
    pub switches: Vec<Switch>,
    /// Whether an exception can land where its calls say. A panic of Rust never does.
    pub unwinds: bool,
    /// The branches that the source does not spell out, such as Java's checks for null, in order.
    pub implicit_branches: Vec<CodeIndex>,
    pub returned: Vec<Operand>,
    /// Each names a construct, such as "inline assembly".
    pub unsupported: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlockId(pub u32);

/// A run of source instructions that ends at a call or a jump: the unit of coverage.
#[derive(Debug)]
pub struct Block {
    pub function: FunctionId,
    /// Where its `Enter` is.
    pub start: CodeIndex,
    /// The position of each source instruction.
    pub instructions: Vec<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(pub u32);

#[derive(Debug)]
pub struct Global {
    pub name: String,
    pub origin: Origin,
    pub size: u64,
    pub align_log2: u8,
    pub read_only: bool,
    /// Thread-local, and used without `Op::ThreadLocal`, as before LLVM 16.
    pub is_old_thread_local: bool,
    /// False when the program only declares it. An access then cuts the path.
    pub defined: bool,
    /// Runs of initial bytes, each at its offset. All other bytes are zero.
    pub data: Vec<(u64, Vec<u8>)>,
    /// Initial pointers: at this offset, the address of that symbol plus the addend.
    pub pointers: Vec<(u64, Symbol, i64)>,
    pub variable: Option<VariableId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FunctionId),
    Global(GlobalId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// For any width up to 64, with the bits above it zero.
    Integer(u64),
    /// For a width over 64. The least significant limb is first.
    Wide { width: Width, limbs: Vec<u64> },
    /// A symbol's address plus an addend.
    Address(Symbol, i64),
    /// A value of any width with no bit set yet.
    Unset,
}

impl Program {
    pub fn empty(target: Target) -> Self {
        Self {
            target,
            language: Language::C,
            start: FunctionId(0),
            functions: Vec::new(),
            globals: Vec::new(),
            constants: Vec::new(),
            blocks: Vec::new(),
            files: Vec::new(),
            directories: Vec::new(),
            variables: Vec::new(),
            types: Vec::new(),
        }
    }

    /// Whether it runs among the models of networks and firmware.
    pub fn has_models(&self) -> bool {
        self.functions.iter().any(|function| function.name == BOOT)
    }

    pub fn is_rust_file(&self, file: FileId) -> bool {
        self.language == Language::Rust && self.files[file.0 as usize].ends_with(".rs")
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}
