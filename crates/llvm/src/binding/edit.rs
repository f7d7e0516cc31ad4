//! Changing a module.

use std::ffi::{CString, c_char};

use super::module::RawContext;
use super::value::{Attribute, FUNCTION_ITSELF};
use super::{AttributeKind, BasicBlock, Module, Type, TypeKind, Value, ValueKind, copy_text};

const EXTERNAL_LINKAGE: u32 = 0;
const WEAK_LINKAGE: u32 = 5;
const INTERNAL_LINKAGE: u32 = 8;

handles! {
    /// Adds instructions to a function.
    pub struct Writer;
    struct PassOptions;
    struct Failure;
    struct Group;
}

impl Module {
    /// Defines a byte whose only meaning is that the module has it.
    pub fn add_marker(self, name: &str) {
        let (byte, name) = (self.integer_type(8), c_text(name));
        let marker =
            llvm!(LLVMAddGlobal(self => Module, byte => Type, name.as_ptr() => *const c_char) -> Value);
        llvm!(LLVMSetInitializer(marker => Value, byte.constant(0) => Value));
    }

    /// The symbol of this name, which is declared as a function if the module lacks it.
    pub fn declare(self, name: &str, signature: Type) -> Value {
        self.symbol(name).unwrap_or_else(|| self.add_function(name, signature))
    }

    /// A name that is taken gets a number after it.
    pub fn add_function(self, name: &str, signature: Type) -> Value {
        let name = c_text(name);
        llvm!(LLVMAddFunction(self => Module, name.as_ptr() => *const c_char, signature => Type) -> Value)
    }

    /// Gives a function a second name, which other modules can use.
    pub fn add_alias(self, name: &str, function: Value) {
        let name = c_text(name);
        llvm!(LLVMAddAlias2(
            self => Module, function.content_type() => Type, 0 => u32, function => Value, name.as_ptr() => *const c_char
        ) -> Value);
    }

    pub fn pointer_type(self) -> Type {
        llvm!(LLVMPointerTypeInContext(self.context() => RawContext, 0 => u32) -> Type)
    }

    pub fn integer_type(self, width: u32) -> Type {
        llvm!(LLVMIntTypeInContext(self.context() => RawContext, width => u32) -> Type)
    }

    /// The type of a function that returns nothing.
    pub fn procedure_type(self, parameters: &[Type]) -> Type {
        let void = llvm!(LLVMVoidTypeInContext(self.context() => RawContext) -> Type);
        void.returned_from(parameters)
    }

    /// Runs passes, given as `opt` takes them.
    pub fn run_passes(self, passes: &str) -> Result<(), String> {
        let (passes, options) = (c_text(passes), llvm!(LLVMCreatePassBuilderOptions() -> PassOptions));
        let failure = llvm!(LLVMRunPasses(
            self => Module, passes.as_ptr() => *const c_char, std::ptr::null() => *const u8, options => PassOptions
        ) -> Option<Failure>);
        llvm!(LLVMDisposePassBuilderOptions(options => PassOptions));
        let message = |failure| copy_text(llvm!(LLVMGetErrorMessage(failure => Failure) -> *const c_char));
        failure.map(message).map_or(Ok(()), Err)
    }
}

impl Type {
    /// The type of a function with this result.
    pub fn returned_from(self, parameters: &[Type]) -> Type {
        llvm!(LLVMFunctionType(
            self => Type, parameters.as_ptr() => *const Type, parameters.len() as u32 => u32, 0 => i32
        ) -> Type)
    }

    pub fn constant(self, number: u64) -> Value {
        llvm!(LLVMConstInt(self => Type, number => u64, 0 => i32) -> Value)
    }
}

methods! { Value:
    pub fn replace_uses(replacement: Value) = LLVMReplaceAllUsesWith;
    pub fn set_operand(index: u32, operand: Value) = LLVMSetOperand;
    pub fn block() -> BasicBlock = LLVMGetInstructionParent;
    pub fn delete_variable() = LLVMDeleteGlobal;
    fn set_linkage(linkage: u32) = LLVMSetLinkage;
    fn set_group(group: Option<Group>) = LLVMSetComdat;
    fn add_attribute(place: u32, attribute: Attribute) = LLVMAddAttributeAtIndex;
    fn attribute_count(place: u32) -> u32 = LLVMGetAttributeCountAtIndex;
}

impl Value {
    /// This instruction, and the rest of its block.
    pub fn and_later(self) -> impl Iterator<Item = Value> {
        std::iter::successors(
            Some(self),
            |&last| llvm!(LLVMGetNextInstruction(last => Value) -> Option<Value>),
        )
    }

    /// Hides a definition from other modules.
    pub fn make_local(self) {
        self.set_linkage(INTERNAL_LINKAGE);
        if matches!(self.kind(), ValueKind::Function | ValueKind::Variable) {
            self.set_group(None);
        }
    }

    pub fn leave_section(self) {
        llvm!(LLVMSetSection(self => Value, NO_NAME => *const c_char));
    }

    pub fn make_external(self) {
        self.set_linkage(EXTERNAL_LINKAGE);
    }

    /// Lets a definition give way to one in the module that it is linked into.
    pub fn make_weak(self) {
        self.set_linkage(WEAK_LINKAGE);
    }

    /// Gives all of a list of constructors or destructors one priority, and keeps the order that they run in.
    pub fn set_priorities(self, priority: u64) {
        let Some(list) = self.initializer() else { return };
        let (of, count) = (list.value_type().element(), list.value_type().array_length());
        let fields = |entry: Value| Some([entry.element(0)?, entry.element(1)?, entry.element(2)?]);
        let entries: Option<Vec<_>> = (0..count as u32).map(|index| fields(list.element(index)?)).collect();
        let Some(mut entries) = entries else { return };
        entries.sort_by_key(|[stated, ..]| stated.small_integer());
        let changed = |[stated, function, data]: [Value; 3]| {
            let fields = [stated.value_type().constant(priority), function, data];
            llvm!(LLVMConstNamedStruct(of => Type, fields.as_ptr() => *const Value, 3 => u32) -> Value)
        };
        let entries: Vec<Value> = entries.into_iter().map(changed).collect();
        let list =
            llvm!(LLVMConstArray2(of => Type, entries.as_ptr() => *const Value, count => u64) -> Value);
        llvm!(LLVMSetInitializer(self => Value, list => Value));
    }

    pub fn rename(self, name: &str) {
        llvm!(LLVMSetValueName2(self => Value, name.as_ptr() => *const u8, name.len() => usize));
    }

    pub fn add_mark(self, mark: &str) {
        let attribute = llvm!(LLVMCreateStringAttribute(
            self.value_type().context() => RawContext, mark.as_ptr() => *const u8, mark.len() as u32 => u32,
            mark.as_ptr() => *const u8, 0 => u32
        ) -> Attribute);
        self.add_attribute(FUNCTION_ITSELF, attribute);
    }

    pub fn remove_mark(self, mark: &str) {
        llvm!(LLVMRemoveStringAttributeAtIndex(
            self => Value, FUNCTION_ITSELF => u32, mark.as_ptr() => *const u8, mark.len() as u32 => u32
        ));
    }

    pub fn add_function_attribute(self, kind: AttributeKind) {
        let context = self.value_type().context();
        let attribute =
            llvm!(LLVMCreateEnumAttribute(context => RawContext, kind.0 => u32, 0 => u64) -> Attribute);
        self.add_attribute(FUNCTION_ITSELF, attribute);
    }

    pub fn remove_function_attribute(self, kind: AttributeKind) {
        llvm!(LLVMRemoveEnumAttributeAtIndex(self => Value, FUNCTION_ITSELF => u32, kind.0 => u32));
    }

    /// Makes a function take its parameters and give its result in the way that `model` does.
    pub fn copy_passing_attributes(self, model: Value) {
        for place in 0..=model.content_type().parameter_count() {
            let mut attributes: Vec<Option<Attribute>> = vec![None; model.attribute_count(place) as usize];
            llvm!(LLVMGetAttributesAtIndex(model => Value, place => u32, attributes.as_mut_ptr() => *mut Option<Attribute>));
            attributes.into_iter().flatten().for_each(|attribute| self.add_attribute(place, attribute));
        }
    }
}

const NO_NAME: *const c_char = c"".as_ptr();

impl Writer {
    pub fn open(function: Value) -> Self {
        let context = function.value_type().context();
        let block = llvm!(LLVMAppendBasicBlockInContext(
            context => RawContext, function => Value, NO_NAME => *const c_char
        ) -> BasicBlock);
        let writer = llvm!(LLVMCreateBuilderInContext(context => RawContext) -> Writer);
        llvm!(LLVMPositionBuilderAtEnd(writer => Writer, block => BasicBlock));
        writer
    }

    /// What it writes has the instruction's source position.
    pub fn before(instruction: Value) -> Self {
        let writer =
            llvm!(LLVMCreateBuilderInContext(instruction.value_type().context() => RawContext) -> Writer);
        llvm!(LLVMPositionBuilderBefore(writer => Writer, instruction => Value));
        writer
    }

    /// Makes an unsigned integer of a pointer or of another integer.
    pub fn convert(self, value: Value, to: Type) -> Value {
        if value.value_type().kind() == TypeKind::Pointer {
            return llvm!(LLVMBuildPtrToInt(self => Writer, value => Value, to => Type, NO_NAME => *const c_char) -> Value);
        }
        llvm!(LLVMBuildIntCast2(self => Writer, value => Value, to => Type, 0 => i32, NO_NAME => *const c_char) -> Value)
    }

    pub fn multiply(self, left: Value, right: Value) -> Value {
        llvm!(LLVMBuildMul(self => Writer, left => Value, right => Value, NO_NAME => *const c_char) -> Value)
    }

    pub fn allocate(self, of: Type) -> Value {
        llvm!(LLVMBuildAlloca(self => Writer, of => Type, NO_NAME => *const c_char) -> Value)
    }

    pub fn text(self, text: &str) -> Value {
        let text = c_text(text);
        llvm!(LLVMBuildGlobalString(self => Writer, text.as_ptr() => *const c_char, NO_NAME => *const c_char) -> Value)
    }

    pub fn call(self, function: Value, signature: Type, arguments: &[Value]) -> Value {
        llvm!(LLVMBuildCall2(
            self => Writer, signature => Type, function => Value, arguments.as_ptr() => *const Value,
            arguments.len() as u32 => u32, NO_NAME => *const c_char
        ) -> Value)
    }

    pub fn load(self, of: Type, address: Value) -> Value {
        llvm!(LLVMBuildLoad2(self => Writer, of => Type, address => Value, NO_NAME => *const c_char) -> Value)
    }

    pub fn truncate(self, value: Value, to: Type) -> Value {
        llvm!(LLVMBuildTrunc(self => Writer, value => Value, to => Type, NO_NAME => *const c_char) -> Value)
    }

    pub fn copy(self, destination: Value, source: Value, length: Value) {
        llvm!(LLVMBuildMemCpy(
            self => Writer, destination => Value, 1 => u32, source => Value, 1 => u32, length => Value
        ) -> Value);
    }

    /// Returns from the function, and ends the use of the writer.
    pub fn finish(self, result: Option<Value>) {
        llvm!(LLVMBuildRet(self => Writer, result => Option<Value>) -> Value);
        self.close();
    }

    pub fn close(self) {
        llvm!(LLVMDisposeBuilder(self => Writer));
    }
}

fn c_text(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
