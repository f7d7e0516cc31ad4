//! Machine code for a module.

use std::ffi::{CString, c_char};
use std::ptr;

use super::library::{function, has_function};
use super::module::Buffer;
use super::{Module, take_message};

const PARTS: [&str; 5] = ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"];
const UNOPTIMISED: u32 = 0;
const POSITION_INDEPENDENT: u32 = 2;
const USUAL_CODE_MODEL: u32 = 0;
const OBJECT_FILE: u32 = 1;

handles! {
    struct Target;
    struct TargetMachine;
}

impl Module {
    pub fn to_object(self) -> Result<Vec<u8>, String> {
        let names = ["X86", "AArch64"]
            .iter()
            .flat_map(|family| PARTS.map(|part| format!("LLVMInitialize{family}{part}")));
        names.filter(|name| has_function(name)).for_each(|name| function::<extern "C" fn()>(&name)());
        let (triple, none) = (CString::new(self.triple()).unwrap_or_default(), c"".as_ptr());
        let (mut target, mut buffer, mut message) = (None, None, ptr::null_mut());
        llvm!(LLVMGetTargetFromTriple(
            triple.as_ptr() => *const c_char, &mut target => *mut Option<Target>, &mut message => *mut *mut c_char
        ) -> i32);
        let target = target.ok_or_else(|| take_message(message))?;
        let machine = llvm!(LLVMCreateTargetMachine(
            target => Target, triple.as_ptr() => *const c_char, none => *const c_char, none => *const c_char,
            UNOPTIMISED => u32, POSITION_INDEPENDENT => u32, USUAL_CODE_MODEL => u32
        ) -> TargetMachine);
        llvm!(LLVMTargetMachineEmitToMemoryBuffer(
            machine => TargetMachine, self => Module, OBJECT_FILE => u32, &mut message => *mut *mut c_char,
            &mut buffer => *mut Option<Buffer>
        ) -> i32);
        llvm!(LLVMDisposeTargetMachine(machine => TargetMachine));
        buffer.map(Buffer::into_bytes).ok_or_else(|| take_message(message))
    }
}
