//! The part of LLVM's C API that lowering needs, from a libLLVM that is loaded at run time.
//!
//! Handles are plain pointers into a `Context`, and must not outlive it. As in C, an accessor is only
//! meaningful on the kind of value or type that it is documented for, so callers match on the kind first.

/// Calls a function of libLLVM, which is looked up on its first use.
macro_rules! llvm {
    ($symbol:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        type Signature = unsafe extern "C" fn($($type),*) $(-> $result)?;
        static FUNCTION: std::sync::OnceLock<Signature> = std::sync::OnceLock::new();
        let function = FUNCTION.get_or_init(|| $crate::binding::library::function(stringify!($symbol)));
        // SAFETY: each use states the signature that `llvm-c` declares, and passes live handles.
        #[allow(clippy::macro_metavars_in_unsafe)]
        unsafe { function($($argument),*) }
    }};
}

/// Methods that pass their arguments straight on.
macro_rules! methods {
    ($owner:ty: $($(#[$doc:meta])* $visibility:vis fn $name:ident($($argument:ident: $type:ty),*)
        $(-> $result:ty)? = $symbol:ident;)*) => {
        impl $owner {$(
            $(#[$doc])*
            #[inline]
            $visibility fn $name(self, $($argument: $type),*) $(-> $result)? {
                llvm!($symbol(self => $owner $(, $argument => $type)*) $(-> $result)?)
            }
        )*}
    };
}

/// Methods for the functions that return an `LLVMBool`.
macro_rules! predicates {
    ($owner:ty: $($visibility:vis fn $name:ident = $symbol:ident;)*) => {
        impl $owner {$(
            $visibility fn $name(self) -> bool {
                llvm!($symbol(self => $owner) -> i32) != 0
            }
        )*}
    };
}

/// Methods for the functions that return a pointer to text, and its length through a parameter.
macro_rules! texts {
    ($owner:ty: $($visibility:vis fn $name:ident($length:ty) = $symbol:ident;)*) => {
        impl $owner {$(
            $visibility fn $name(self) -> String {
                let mut length: $length = 0;
                let start = llvm!($symbol(self => $owner, &mut length => *mut $length) -> *const u8);
                let bytes = $crate::binding::copy_bytes(start, length as usize);
                String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
            }
        )*}
    };
}

macro_rules! handles {
    ($($(#[$doc:meta])* $visibility:vis struct $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        $visibility struct $name(std::ptr::NonNull<std::ffi::c_void>);
    )*};
}

mod edit;
mod guard;
mod library;
mod metadata;
mod module;
mod native;
pub mod opcode;
mod types;
mod value;

use std::ffi::{CStr, c_char};

pub use edit::Writer;
pub use guard::{guarded, leave_signals_alone, now_reading};
pub use library::{Fit, library_version, library_warning, open_library};
pub use metadata::Metadata;
pub use module::{BodyReader, Context, Module, host_triple};
pub use types::{DataLayout, Type, TypeKind};
pub use value::{AttributeKind, BasicBlock, Linkage, Value, ValueKind};

fn copy_bytes(start: *const u8, length: usize) -> Vec<u8> {
    if start.is_null() {
        return Vec::new();
    }
    // SAFETY: LLVM has just returned this pointer together with this length.
    unsafe { std::slice::from_raw_parts(start, length) }.to_vec()
}

fn copy_text(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: LLVM has just returned this pointer to a terminated string.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Copies and frees a string that LLVM allocated for the caller.
fn take_message(message: *mut c_char) -> String {
    let text = copy_text(message);
    llvm!(LLVMDisposeMessage(message => *mut c_char));
    text.trim_end().to_owned()
}
