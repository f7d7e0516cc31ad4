//! Changing a module.

use std::ffi::{CString, c_char};

use super::module::RawContext;
use super::{Module, Type, Value};

impl Module {
    /// Defines a byte whose only meaning is that the module has it.
    pub fn add_marker(self, name: &str) {
        let (byte, name) = (self.integer_type(8), c_text(name));
        let marker =
            llvm!(LLVMAddGlobal(self => Module, byte => Type, name.as_ptr() => *const c_char) -> Value);
        llvm!(LLVMSetInitializer(marker => Value, byte.constant(0) => Value));
    }

    fn integer_type(self, width: u32) -> Type {
        llvm!(LLVMIntTypeInContext(self.context() => RawContext, width => u32) -> Type)
    }
}

impl Type {
    fn constant(self, number: u64) -> Value {
        llvm!(LLVMConstInt(self => Type, number => u64, 0 => i32) -> Value)
    }
}

fn c_text(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
