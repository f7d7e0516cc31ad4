//! Inputs under `cfg(everypath)`: they come from the engine, or from its native replay library.

use std::ffi::{CStr, c_char};

unsafe extern "C" {
    fn klee_make_symbolic(address: *mut u8, size: usize, name: *const c_char);
    safe fn klee_assume(condition: usize);
    safe fn __everypath_input_count() -> usize;
    fn __everypath_made(address: *const u8, first_input: usize);
    fn __everypath_cover(text: *const u8, length: usize);
    fn __everypath_unsupported(what: *const c_char);
}

/// # Safety
///
/// `address` must point to `size` writable bytes, for which every bit pattern is valid.
#[inline(always)]
pub unsafe fn fill(address: *mut u8, size: usize) {
    // An empty name lets the engine name the input after the user's variable.
    const NO_NAME: *const c_char = c"".as_ptr();
    if size != 0 {
        // SAFETY: the caller vouches for the bytes, and the name is a C string.
        unsafe { klee_make_symbolic(address, size, NO_NAME) }
    }
}

#[inline(always)]
pub fn assume(condition: bool) {
    klee_assume(condition as usize);
}

#[inline(always)]
pub fn count() -> usize {
    __everypath_input_count()
}

#[inline(always)]
pub fn made(address: *const u8, first_input: usize) {
    // SAFETY: native code never follows the address, and the engine checks each of its own reads.
    unsafe { __everypath_made(address, first_input) }
}

#[inline(always)]
pub fn cover(text: &str) {
    // SAFETY: the pointer and the length are those of one string.
    unsafe { __everypath_cover(text.as_ptr(), text.len()) }
}

pub fn unsupported(what: &CStr) {
    // SAFETY: the argument is a C string.
    unsafe { __everypath_unsupported(what.as_ptr()) }
}

pub fn playback(_values: &[&[u8]], harness: impl FnOnce()) {
    harness();
}

// These two are macros of this crate so that the user's crate need not declare `cfg(everypath)`.
// Without `#[used]`, link-time optimisation drops an executable's exported symbols.

#[doc(hidden)]
#[macro_export]
macro_rules! __export_harness {
    ($name:ident, $call:expr) => {
        const _: () = {
            #[unsafe(export_name = ::core::concat!(
                                "everypath.harness.", ::core::module_path!(), "::", ::core::stringify!($name)
                            ))]
            extern "C" fn __everypath_harness() {
                // An optimised build would merge harnesses that are equal.
                ::core::hint::black_box(::core::concat!(::core::module_path!(), "::", ::core::stringify!($name)));
                let _ = $call;
            }
            #[used]
            static __EVERYPATH_HARNESS: extern "C" fn() = __everypath_harness;
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __export_option {
    ($option:literal, $name:ident, $details:literal) => {
        const _: () = {
            #[used]
            #[unsafe(export_name = ::core::concat!(
                "everypath.", $option, ".", ::core::module_path!(), "::", ::core::stringify!($name), $details
            ))]
            static __EVERYPATH_OPTION: ::core::primitive::u8 = 1;
        };
    };
}
