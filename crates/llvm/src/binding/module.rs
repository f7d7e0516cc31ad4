//! Reading, linking and writing modules.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::{iter, ptr};

use super::{Metadata, Value, copy_bytes, copy_text, library_version, take_message};

/// A context that has read less than this is not worth the time that freeing it takes.
const SMALL_INPUT_BYTES: usize = 1 << 20;

/// Owns modules and all that is in them.
pub struct Context {
    raw: RawContext,
    /// LLVM holds on to this address, so it is never freed.
    diagnostics: &'static RefCell<Diagnostics>,
}

#[derive(Default)]
struct Diagnostics {
    errors: Vec<String>,
    warnings: String,
}

handles! {
    pub struct Module;
    /// Reads the bodies of a lazily parsed module on demand.
    pub struct BodyReader;
    pub(super) struct RawContext;
    pub(super) struct Buffer;
    struct Diagnostic;
}

impl Context {
    pub fn new() -> Self {
        type Sink = &'static RefCell<Diagnostics>;
        let raw = llvm!(LLVMContextCreate() -> RawContext);
        let diagnostics: Sink = Box::leak(Box::default());
        // Without a handler, an error exits the process.
        llvm!(LLVMContextSetDiagnosticHandler(
            raw => RawContext, on_diagnostic => extern "C" fn(Diagnostic, Sink), diagnostics => Sink
        ));
        Self { raw, diagnostics }
    }

    pub fn parse_bitcode(&self, bytes: &[u8]) -> Result<Module, String> {
        let (buffer, mut module) = (Buffer::new("", bytes), None);
        llvm!(LLVMParseBitcodeInContext2(self.raw => RawContext, buffer => Buffer, &mut module => *mut Option<Module>) -> i32);
        buffer.dispose();
        module.ok_or_else(|| self.take_errors())
    }

    /// Leaves the functions' bodies to a `BodyReader`.
    pub fn parse_bitcode_lazily(&self, bytes: &[u8]) -> Result<Module, String> {
        let (buffer, mut module) = (Buffer::new("", bytes), None);
        llvm!(LLVMGetBitcodeModuleInContext2(self.raw => RawContext, buffer => Buffer, &mut module => *mut Option<Module>) -> i32);
        module.ok_or_else(|| self.take_errors())
    }

    pub fn parse_text(&self, name: &str, text: &[u8]) -> Result<Module, String> {
        let (buffer, mut module, mut message) = (Buffer::new(name, text), None, ptr::null_mut());
        llvm!(LLVMParseIRInContext(
            self.raw => RawContext, buffer => Buffer, &mut module => *mut Option<Module>, &mut message => *mut *mut c_char
        ) -> i32);
        module.ok_or_else(|| take_message(message))
    }

    /// Destroys `source`.
    pub fn link(&self, destination: Module, source: Module) -> Result<(), String> {
        match llvm!(LLVMLinkModules2(destination => Module, source => Module) -> i32) {
            0 => Ok(()),
            _ => Err(self.take_errors()),
        }
    }

    pub fn take_warnings(&self) -> String {
        std::mem::take(&mut self.diagnostics.borrow_mut().warnings)
    }

    /// Ends the use of the context and its modules, which were read from this many bytes.
    pub fn release(self, input_bytes: usize) {
        if input_bytes >= SMALL_INPUT_BYTES {
            llvm!(LLVMContextDispose(self.raw => RawContext));
        }
    }

    fn take_errors(&self) -> String {
        std::mem::take(&mut self.diagnostics.borrow_mut().errors).join("; ")
    }
}

extern "C" fn on_diagnostic(diagnostic: Diagnostic, sink: &'static RefCell<Diagnostics>) {
    const ERROR: u32 = 0;
    const WARNING: u32 = 1;
    let text = take_message(llvm!(LLVMGetDiagInfoDescription(diagnostic => Diagnostic) -> *mut c_char));
    match llvm!(LLVMGetDiagInfoSeverity(diagnostic => Diagnostic) -> u32) {
        ERROR => sink.borrow_mut().errors.push(text),
        WARNING => sink.borrow_mut().warnings += &format!("warning: {text}\n"),
        _ => {}
    }
}

methods! { Module:
    pub fn dispose() = LLVMDisposeModule;
    /// Makes a reader for this module's bodies.
    pub fn body_reader() -> BodyReader = LLVMCreateFunctionPassManagerForModule;
    pub(super) fn context() -> RawContext = LLVMGetModuleContext;
    fn first_function() -> Option<Value> = LLVMGetFirstFunction;
    fn first_variable() -> Option<Value> = LLVMGetFirstGlobal;
    fn first_alias() -> Option<Value> = LLVMGetFirstGlobalAlias;
    fn first_indirect() -> Option<Value> = LLVMGetFirstGlobalIFunc;
    fn debug_version() -> u32 = LLVMGetModuleDebugMetadataVersion;
}

texts! { Module:
    pub fn source_name(usize) = LLVMGetSourceFileName;
}

impl Module {
    pub fn verify(self) -> Result<(), String> {
        const RETURN_STATUS: u32 = 2;
        // LLVM verifies a module with debug information as it reads it.
        if self.debug_version() != 0 {
            return Ok(());
        }
        let mut message = ptr::null_mut();
        let failed = llvm!(LLVMVerifyModule(self => Module, RETURN_STATUS => u32, &mut message => *mut *mut c_char) -> i32);
        let message = take_message(message);
        if failed == 0 { Ok(()) } else { Err(message) }
    }

    pub fn to_bitcode(self) -> Vec<u8> {
        llvm!(LLVMWriteBitcodeToMemoryBuffer(self => Module) -> Buffer).into_bytes()
    }

    pub fn triple(self) -> String {
        copy_text(llvm!(LLVMGetTarget(self => Module) -> *const c_char))
    }

    pub fn set_triple(self, triple: &str) {
        let triple = CString::new(triple).unwrap_or_default();
        llvm!(LLVMSetTarget(self => Module, triple.as_ptr() => *const c_char));
    }

    pub fn data_layout(self) -> String {
        copy_text(llvm!(LLVMGetDataLayoutStr(self => Module) -> *const c_char))
    }

    pub fn functions(self) -> impl Iterator<Item = Value> {
        iter::successors(
            self.first_function(),
            |&last| llvm!(LLVMGetNextFunction(last => Value) -> Option<Value>),
        )
    }

    pub fn variables(self) -> impl Iterator<Item = Value> {
        iter::successors(
            self.first_variable(),
            |&last| llvm!(LLVMGetNextGlobal(last => Value) -> Option<Value>),
        )
    }

    pub fn symbols(self) -> impl Iterator<Item = Value> {
        let aliases = iter::successors(
            self.first_alias(),
            |&last| llvm!(LLVMGetNextGlobalAlias(last => Value) -> Option<Value>),
        );
        let indirect = iter::successors(
            self.first_indirect(),
            |&last| llvm!(LLVMGetNextGlobalIFunc(last => Value) -> Option<Value>),
        );
        self.functions().chain(self.variables()).chain(aliases).chain(indirect)
    }

    /// The function, variable or alias of this name.
    pub fn symbol(self, name: &str) -> Option<Value> {
        let text = CString::new(name).ok()?;
        let start = text.as_ptr();
        llvm!(LLVMGetNamedFunction(self => Module, start => *const c_char) -> Option<Value>)
            .or_else(|| llvm!(LLVMGetNamedGlobal(self => Module, start => *const c_char) -> Option<Value>))
            .or_else(|| llvm!(LLVMGetNamedGlobalAlias(self => Module, start => *const c_char, name.len() => usize) -> Option<Value>))
    }

    pub fn compile_units(self) -> Vec<Metadata> {
        let name = c"llvm.dbg.cu".as_ptr();
        let count = llvm!(LLVMGetNamedMetadataNumOperands(self => Module, name => *const c_char) -> u32);
        let mut units: Vec<Option<Value>> = vec![None; count as usize];
        llvm!(LLVMGetNamedMetadataOperands(self => Module, name => *const c_char, units.as_mut_ptr() => *mut Option<Value>));
        units.into_iter().flatten().map(Value::as_metadata).collect()
    }

    /// Before version 22 the C API cannot look into debug records, but up to 20 it can turn them into calls.
    pub fn expose_debug_records(self) {
        if (19..=20).contains(&library_version()) {
            llvm!(LLVMSetIsNewDbgInfoFormat(self => Module, 0 => i32));
        }
    }
}

methods! { BodyReader:
    pub fn dispose() = LLVMDisposePassManager;
}

impl BodyReader {
    /// The C API reads a body only as the first step of running passes on it, so this runs none.
    pub fn read(self, function: Value) {
        llvm!(LLVMRunFunctionPassManager(self => BodyReader, function => Value) -> i32);
    }
}

methods! { Buffer:
    fn start() -> *const u8 = LLVMGetBufferStart;
    fn length() -> usize = LLVMGetBufferSize;
    fn dispose() = LLVMDisposeMemoryBuffer;
}

impl Buffer {
    pub(super) fn into_bytes(self) -> Vec<u8> {
        let bytes = copy_bytes(self.start(), self.length());
        self.dispose();
        bytes
    }

    fn new(name: &str, bytes: &[u8]) -> Self {
        let name = CString::new(name).unwrap_or_default();
        llvm!(LLVMCreateMemoryBufferWithMemoryRangeCopy(
            bytes.as_ptr() => *const u8, bytes.len() => usize, name.as_ptr() => *const c_char
        ) -> Buffer)
    }
}

pub fn host_triple() -> String {
    take_message(llvm!(LLVMGetDefaultTargetTriple() -> *mut c_char))
}
