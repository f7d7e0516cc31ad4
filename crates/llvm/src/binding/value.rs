//! Values: constants, globals, functions and instructions.

use std::ffi::c_char;
use std::iter;
use std::sync::LazyLock;

use super::library::has_function;
use super::module::RawContext;
use super::{Metadata, Type, copy_bytes, opcode, take_message};

handles! {
    pub struct Value;
    pub struct BasicBlock;
    struct Use;
    pub(super) struct Attribute;
}

/// The place of the attributes that belong to no parameter and not to the result.
pub(super) const FUNCTION_ITSELF: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum ValueKind {
    Argument,
    Instruction,
    Function,
    Variable,
    Alias,
    /// A function that another one chooses when the program starts.
    Indirect,
    BlockAddress,
    Expression,
    /// An array, structure or vector whose operands are its elements.
    Aggregate,
    /// An array or vector of plain numbers.
    Data,
    /// A null pointer, or an aggregate of zeros.
    Zero,
    Undefined,
    Integer,
    Float,
    Assembly,
    Metadata,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Linkage {
    /// Hidden from other modules.
    Local,
    /// A declaration that is null if nothing defines it.
    WeakReference,
    /// A body for inlining only, of a function that is defined elsewhere.
    InlineCopy,
    /// An array that the linker appends to.
    List,
    Other,
}

#[derive(Clone, Copy)]
pub struct AttributeKind(pub(super) u32);

impl AttributeKind {
    pub fn named(name: &str) -> Self {
        Self(llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr() => *const u8, name.len() => usize) -> u32))
    }
}

methods! { Value:
    pub fn value_type() -> Type = LLVMTypeOf;
    pub fn operand(index: u32) -> Value = LLVMGetOperand;
    pub fn operand_count() -> u32 = LLVMGetNumOperands;
    pub fn alignment() -> u32 = LLVMGetAlignment;
    pub fn as_metadata() -> Metadata = LLVMValueAsMetadata;
    /// An element of a constant aggregate of any kind.
    pub fn element(index: u32) -> Option<Value> = LLVMGetAggregateElement;
    /// The type of a variable's contents, or a function's signature.
    pub fn content_type() -> Type = LLVMGlobalGetValueType;
    pub fn initializer() -> Option<Value> = LLVMGetInitializer;
    pub fn aliasee() -> Value = LLVMAliasGetAliasee;
    pub fn resolver() -> Value = LLVMGetGlobalIFuncResolver;
    pub fn parameter(index: u32) -> Value = LLVMGetParam;
    pub fn subprogram() -> Option<Metadata> = LLVMGetSubprogram;
    /// Zero for anything but an instruction.
    pub fn opcode() -> u32 = LLVMGetInstructionOpcode;
    pub fn expression_opcode() -> u32 = LLVMGetConstOpcode;
    pub fn location() -> Option<Metadata> = LLVMInstructionGetDebugLoc;
    pub fn integer_predicate() -> u32 = LLVMGetICmpPredicate;
    pub fn float_predicate() -> u32 = LLVMGetFCmpPredicate;
    pub fn allocated_type() -> Type = LLVMGetAllocatedType;
    pub fn indexed_type() -> Type = LLVMGetGEPSourceElementType;
    pub fn callee() -> Value = LLVMGetCalledValue;
    pub fn call_signature() -> Type = LLVMGetCalledFunctionType;
    pub fn argument_count() -> u32 = LLVMGetNumArgOperands;
    pub fn condition() -> Value = LLVMGetCondition;
    pub fn successor_count() -> u32 = LLVMGetNumSuccessors;
    pub fn successor(index: u32) -> BasicBlock = LLVMGetSuccessor;
    pub fn incoming_count() -> u32 = LLVMCountIncoming;
    pub fn incoming_block(index: u32) -> BasicBlock = LLVMGetIncomingBlock;
    pub fn incoming_value(index: u32) -> Value = LLVMGetIncomingValue;
    /// Negative for a lane that is left undefined.
    pub fn shuffle_source(lane: u32) -> i32 = LLVMGetMaskValue;
    pub fn atomic_operation() -> u32 = LLVMGetAtomicRMWBinOp;
    pub fn ordering() -> u32 = LLVMGetOrdering;
    pub fn success_ordering() -> u32 = LLVMGetCmpXchgSuccessOrdering;
    pub fn failure_ordering() -> u32 = LLVMGetCmpXchgFailureOrdering;
    pub fn entry_block() -> Option<BasicBlock> = LLVMGetFirstBasicBlock;
    fn raw_kind() -> u32 = LLVMGetValueKind;
    fn raw_linkage() -> u32 = LLVMGetLinkage;
    fn next_instruction() -> Option<Value> = LLVMGetNextInstruction;
    fn first_use() -> Option<Use> = LLVMGetFirstUse;
    fn low_bits() -> u64 = LLVMConstIntGetZExtValue;
    fn attribute(place: u32, kind: u32) -> Option<Attribute> = LLVMGetEnumAttributeAtIndex;
    fn call_attribute(place: u32, kind: u32) -> Option<Attribute> = LLVMGetCallSiteEnumAttribute;
}

predicates! { Value:
    pub fn is_declaration = LLVMIsDeclaration;
    pub fn has_intel_syntax = LLVMGetInlineAsmDialect;
    pub fn is_read_only = LLVMIsGlobalConstant;
    pub fn has_no_signed_wrap = LLVMGetNSW;
    pub fn is_thread_local = LLVMIsThreadLocal;
    pub fn is_within_one_thread = LLVMIsAtomicSingleThread;
    fn is_string = LLVMIsConstantString;
}

texts! { Value:
    pub fn assembly_text(usize) = LLVMGetInlineAsmAsmString;
    pub fn assembly_constraints(usize) = LLVMGetInlineAsmConstraintString;
    fn raw_name(usize) = LLVMGetValueName2;
}

impl Value {
    pub fn kind(self) -> ValueKind {
        match self.raw_kind() {
            0 => ValueKind::Argument,
            5 => ValueKind::Function,
            6 => ValueKind::Alias,
            7 => ValueKind::Indirect,
            8 => ValueKind::Variable,
            9 => ValueKind::BlockAddress,
            10 => ValueKind::Expression,
            11..=13 => ValueKind::Aggregate,
            14 | 25 => ValueKind::Undefined,
            15 | 20 => ValueKind::Zero,
            16 | 17 => ValueKind::Data,
            18 => ValueKind::Integer,
            19 => ValueKind::Float,
            22 => ValueKind::Metadata,
            23 => ValueKind::Assembly,
            24 => ValueKind::Instruction,
            _ => ValueKind::Other,
        }
    }

    pub fn linkage(self) -> Linkage {
        match self.raw_linkage() {
            1 => Linkage::InlineCopy,
            7 => Linkage::List,
            8 | 9 => Linkage::Local,
            12 => Linkage::WeakReference,
            _ => Linkage::Other,
        }
    }

    pub fn name(self) -> String {
        let name = self.raw_name();
        // This mark only tells a code generator to leave the name as it is.
        name.strip_prefix('\u{1}').map(str::to_owned).unwrap_or(name)
    }

    pub fn print(self) -> String {
        take_message(llvm!(LLVMPrintValueToString(self => Value) -> *mut c_char))
    }

    pub fn users(self) -> impl Iterator<Item = Value> {
        let uses =
            iter::successors(self.first_use(), |&last| llvm!(LLVMGetNextUse(last => Use) -> Option<Use>));
        uses.map(|one| llvm!(LLVMGetUser(one => Use) -> Value))
    }

    /// The function that an instruction calls by name, if it is such a call.
    pub fn called_function(self) -> Option<Value> {
        let is_call = matches!(self.opcode(), opcode::CALL | opcode::INVOKE);
        is_call.then(|| self.callee()).filter(|callee| callee.kind() == ValueKind::Function)
    }

    pub fn is_intrinsic(self) -> bool {
        llvm!(LLVMGetIntrinsicID(self => Value) -> u32) != 0
    }

    /// The value of an integer constant of at most 64 bits.
    pub fn small_integer(self) -> Option<u64> {
        let fits = |of: Type| of.kind() == super::TypeKind::Integer && of.integer_width() <= 64;
        (self.kind() == ValueKind::Integer && fits(self.value_type())).then(|| self.low_bits())
    }

    /// The bits of an integer or float constant of this width, least significant limb first.
    pub fn limbs(self, width: u32) -> Vec<u64> {
        // The C API's getters lose bits of wide integers and of floats, but its casts and its printer do not.
        let context = self.value_type().context();
        let integer_type = llvm!(LLVMIntTypeInContext(context => RawContext, width => u32) -> Type);
        let integer = llvm!(LLVMConstBitCast(self => Value, integer_type => Type) -> Value);
        if width <= 64 {
            return vec![integer.low_bits()];
        }
        let text = integer.print();
        parse_decimal(text.rsplit(' ').next().unwrap_or_default(), width)
    }

    /// The contents of a `Data` constant, if the library can give them all at once.
    pub fn data_bytes(self) -> Option<Vec<u8>> {
        static HAS_RAW_DATA: LazyLock<bool> = LazyLock::new(|| has_function("LLVMGetRawDataValues"));
        let mut length = 0;
        let start = if self.is_string() {
            llvm!(LLVMGetAsString(self => Value, &mut length => *mut usize) -> *const u8)
        } else if *HAS_RAW_DATA {
            llvm!(LLVMGetRawDataValues(self => Value, &mut length => *mut usize) -> *const u8)
        } else {
            return None;
        };
        Some(copy_bytes(start, length))
    }

    /// The block that a `BlockAddress` names.
    pub fn addressed_block(self) -> BasicBlock {
        match super::library_version() {
            ..=18 => llvm!(LLVMValueAsBasicBlock(self.operand(1) => Value) -> BasicBlock),
            _ => llvm!(LLVMGetBlockAddressBasicBlock(self => Value) -> BasicBlock),
        }
    }

    /// The value that leads a switch to this successor. Successor 0 is the default, and has none.
    pub fn case_value(self, successor: u32) -> Value {
        static HAS_GETTER: LazyLock<bool> = LazyLock::new(|| has_function("LLVMGetSwitchCaseValue"));
        if *HAS_GETTER {
            llvm!(LLVMGetSwitchCaseValue(self => Value, successor => u32) -> Value)
        } else {
            self.operand(2 * successor)
        }
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn member_path(self) -> Vec<u32> {
        let count = llvm!(LLVMGetNumIndices(self => Value) -> u32) as usize;
        let start = llvm!(LLVMGetIndices(self => Value) -> *const u8);
        let bytes = copy_bytes(start, count * size_of::<u32>());
        bytes.as_chunks().0.iter().map(|&index| u32::from_ne_bytes(index)).collect()
    }

    pub fn has_function_attribute(self, kind: AttributeKind) -> bool {
        self.attribute(FUNCTION_ITSELF, kind.0).is_some()
    }

    /// Whether a function has an attribute of a name that LLVM itself gives no meaning to.
    pub fn has_mark(self, mark: &str) -> bool {
        llvm!(LLVMGetStringAttributeAtIndex(
            self => Value, FUNCTION_ITSELF => u32, mark.as_ptr() => *const u8, mark.len() as u32 => u32
        ) -> Option<Attribute>)
        .is_some()
    }

    pub fn blocks(self) -> impl Iterator<Item = BasicBlock> {
        iter::successors(self.entry_block(), |last| last.next())
    }

    /// The type in an attribute of a function's parameter, or of a call's argument.
    pub fn parameter_type_attribute(self, index: u32, kind: AttributeKind) -> Option<Type> {
        let attribute = self.parameter_attribute(index, kind)?;
        Some(llvm!(LLVMGetTypeAttributeValue(attribute => Attribute) -> Type))
    }

    pub fn parameter_number_attribute(self, index: u32, kind: AttributeKind) -> Option<u64> {
        let attribute = self.parameter_attribute(index, kind)?;
        Some(llvm!(LLVMGetEnumAttributeValue(attribute => Attribute) -> u64))
    }

    fn parameter_attribute(self, index: u32, kind: AttributeKind) -> Option<Attribute> {
        match self.kind() {
            ValueKind::Function => self.attribute(index + 1, kind.0),
            _ => self.call_attribute(index + 1, kind.0),
        }
    }
}

methods! { BasicBlock:
    pub fn terminator() -> Value = LLVMGetBasicBlockTerminator;
    pub fn function() -> Value = LLVMGetBasicBlockParent;
    fn next() -> Option<BasicBlock> = LLVMGetNextBasicBlock;
    fn first_instruction() -> Option<Value> = LLVMGetFirstInstruction;
}

impl BasicBlock {
    pub fn instructions(self) -> impl Iterator<Item = Value> {
        iter::successors(self.first_instruction(), |last| last.next_instruction())
    }
}

/// A signed decimal number in two's complement.
fn parse_decimal(text: &str, width: u32) -> Vec<u64> {
    let mut limbs = vec![0u64; width.div_ceil(64) as usize];
    let multiply_add = |limbs: &mut [u64], factor: u128, mut carry: u128| {
        for limb in limbs {
            carry += u128::from(*limb) * factor;
            *limb = carry as u64;
            carry >>= 64;
        }
    };
    for digit in text.chars().filter_map(|character| character.to_digit(10)) {
        multiply_add(&mut limbs, 10, digit.into());
    }
    if text.starts_with('-') {
        limbs.iter_mut().for_each(|limb| *limb = !*limb);
        multiply_add(&mut limbs, 1, 1);
    }
    if let Some(top) = limbs.last_mut() {
        *top &= everypath_arith::mask((width - 1) % 64 + 1);
    }
    limbs
}
