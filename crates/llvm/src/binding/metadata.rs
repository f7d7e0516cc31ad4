//! Debug information.

use std::ffi::c_char;
use std::iter;
use std::sync::LazyLock;

use super::library::has_function;
use super::module::RawContext;
use super::{Module, Value, ValueKind, copy_text, library_version, opcode};

handles! {
    pub struct Metadata;
    struct Record;
    struct Attachments;
}

methods! { Metadata:
    pub fn line() -> u32 = LLVMDILocationGetLine;
    pub fn column() -> u32 = LLVMDILocationGetColumn;
    pub fn scope() -> Metadata = LLVMDILocationGetScope;
    pub fn inlined_at() -> Option<Metadata> = LLVMDILocationGetInlinedAt;
    pub fn scope_file() -> Option<Metadata> = LLVMDIScopeGetFile;
    pub fn subprogram_line() -> u32 = LLVMDISubprogramGetLine;
    pub fn variable_file() -> Option<Metadata> = LLVMDIVariableGetFile;
    pub fn variable_line() -> u32 = LLVMDIVariableGetLine;
    /// The DWARF tag of a type, a member, an enumerator or a range.
    pub fn tag() -> u16 = LLVMGetDINodeTag;
    pub fn size_in_bits() -> u64 = LLVMDITypeGetSizeInBits;
    pub fn offset_in_bits() -> u64 = LLVMDITypeGetOffsetInBits;
    fn flags() -> u32 = LLVMDITypeGetFlags;
}

texts! { Metadata:
    pub fn file_name(u32) = LLVMDIFileGetFilename;
    pub fn directory(u32) = LLVMDIFileGetDirectory;
    pub fn type_name(usize) = LLVMDITypeGetName;
}

texts! { Value:
    fn metadata_text(u32) = LLVMGetMDString;
}

/// The C API has no getters for most fields of a node, so these read its operands by position.
impl Metadata {
    pub fn variable_name(self, module: Module) -> Option<String> {
        Some(self.operand(module, 1)?.metadata_text())
    }

    pub fn variable_type(self, module: Module) -> Option<Metadata> {
        self.node(module, 3)
    }

    /// What a pointer, a member, an alias or an array is of. `None` stands for `void`.
    pub fn base_type(self, module: Module) -> Option<Metadata> {
        self.node(module, first_operand_of_derived_types())
    }

    /// The members, enumerators or ranges of a composite type.
    pub fn elements(self, module: Module) -> Vec<Metadata> {
        let list = self.operand(module, first_operand_of_derived_types() + 1);
        list.into_iter().flat_map(operands).flatten().map(Value::as_metadata).collect()
    }

    /// The first type that a generic composite type is given.
    pub fn first_type_argument(self, module: Module) -> Option<Metadata> {
        self.node(module, first_operand_of_derived_types() + 3)?.node(module, 0)?.node(module, 1)
    }

    /// The member that tells the variants of a variant part apart.
    pub fn discriminator(self, module: Module) -> Option<Metadata> {
        self.node(module, first_operand_of_derived_types() + 5)
    }

    /// The discriminator's value for a member of a variant part, extended with its sign.
    pub fn discriminant(self, module: Module) -> Option<i128> {
        let printed = self.operand(module, first_operand_of_derived_types() + 1)?.print();
        printed.rsplit(' ').next()?.parse().ok()
    }

    /// The type of the function that a subprogram describes.
    pub fn subprogram_type(self, module: Module) -> Option<Metadata> {
        self.node(module, 4)
    }

    /// Of a function type, the result and then the parameters. `None` stands for `void`, and for `...`.
    pub fn result_and_parameters(self, module: Module) -> Vec<Option<Metadata>> {
        let list = self.operand(module, first_operand_of_derived_types());
        list.into_iter().flat_map(operands).map(|of| of.map(Value::as_metadata)).collect()
    }

    pub fn range_length(self, module: Module) -> Option<u64> {
        self.operand(module, 0)?.small_integer().filter(|&length| length as i64 >= 0)
    }

    pub fn enumerator_name(self, module: Module) -> Option<String> {
        Some(self.operand(module, 0)?.metadata_text())
    }

    pub fn is_bit_field(self) -> bool {
        self.flags() & 1 << 19 != 0
    }

    /// A number or a keyword that is not an operand, and that only the printer gives out.
    pub fn printed_field(self, module: Module, name: &str) -> Option<String> {
        let text = self.as_value(module).print();
        let (_, rest) = text.rsplit_once(&format!(" {name}: "))?;
        rest.split([',', ')']).next().map(str::to_owned)
    }

    fn node(self, module: Module, index: usize) -> Option<Metadata> {
        let operand = self.operand(module, index).filter(|operand| operand.kind() == ValueKind::Metadata)?;
        llvm!(LLVMIsAMDNode(operand => Value) -> Option<Value>).map(Value::as_metadata)
    }

    fn operand(self, module: Module, index: usize) -> Option<Value> {
        *operands(self.as_value(module)).get(index)?
    }

    fn as_value(self, module: Module) -> Value {
        llvm!(LLVMMetadataAsValue(module.context() => RawContext, self => Metadata) -> Value)
    }
}

/// In version 21 a type's size and offset became operands, ahead of these.
fn first_operand_of_derived_types() -> usize {
    if library_version() >= 21 { 5 } else { 3 }
}

fn operands(node: Value) -> Vec<Option<Value>> {
    let mut operands = vec![None; llvm!(LLVMGetMDNodeNumOperands(node => Value) -> u32) as usize];
    llvm!(LLVMGetMDNodeOperands(node => Value, operands.as_mut_ptr() => *mut Option<Value>));
    operands
}

impl Value {
    /// The source variable that a global variable holds.
    pub fn global_variable(self) -> Option<Metadata> {
        const DEBUG: u32 = 0;
        let mut count = 0;
        let all =
            llvm!(LLVMGlobalCopyAllMetadata(self => Value, &mut count => *mut usize) -> Option<Attachments>)?;
        let kind = |index| llvm!(LLVMValueMetadataEntriesGetKind(all => Attachments, index => u32) -> u32);
        let variable = (0..count as u32).find(|&index| kind(index) == DEBUG).and_then(|index| {
            let pair =
                llvm!(LLVMValueMetadataEntriesGetMetadata(all => Attachments, index => u32) -> Metadata);
            llvm!(LLVMDIGlobalVariableExpressionGetVariable(pair => Metadata) -> Option<Metadata>)
        });
        llvm!(LLVMDisposeValueMetadataEntries(all => Attachments));
        variable
    }

    /// The section that a function or a variable asks for. It is empty if there is none.
    pub fn section(self) -> String {
        copy_text(llvm!(LLVMGetSection(self => Value) -> *const c_char))
    }

    pub fn is_debug_call(self) -> bool {
        llvm!(LLVMIsADbgInfoIntrinsic(self => Value) -> Option<Value>).is_some()
    }

    /// Reports each address that this instruction, or a record before it, declares a source variable at.
    pub fn declarations(self, previous: Option<Value>, mut found: impl FnMut(Value, Metadata)) {
        const DECLARE: u32 = 1;
        const ASSIGN: u32 = 3;
        static CAN_READ_RECORDS: LazyLock<bool> =
            LazyLock::new(|| has_function("LLVMDbgVariableRecordGetValue"));
        // Optimised code marks a variable by an assignment right after its `alloca`.
        let allocation = || previous.filter(|previous| previous.opcode() == opcode::ALLOCA);
        let mut report = |address: Option<Value>, variable| address.map(|address| found(address, variable));
        if *CAN_READ_RECORDS {
            let first = llvm!(LLVMGetFirstDbgRecord(self => Value) -> Option<Record>);
            for record in iter::successors(first, |last| last.next()) {
                match record.kind() {
                    DECLARE => report(record.value(0), record.variable()),
                    ASSIGN => report(allocation(), record.variable()),
                    _ => None,
                };
            }
        } else if self.is_debug_call() {
            match self.callee().name().as_str() {
                "llvm.dbg.declare" => {
                    report(operands(self.operand(0)).pop().flatten(), self.operand(1).as_metadata())
                }
                "llvm.dbg.assign" => report(allocation(), self.operand(1).as_metadata()),
                _ => None,
            };
        }
    }
}

methods! { Record:
    fn next() -> Option<Record> = LLVMGetNextDbgRecord;
    fn kind() -> u32 = LLVMDbgRecordGetKind;
    fn value(index: u32) -> Option<Value> = LLVMDbgVariableRecordGetValue;
    fn variable() -> Metadata = LLVMDbgVariableRecordGetVariable;
}
