//! Inputs in an ordinary build: they come from the values given to `playback`.

use std::cell::RefCell;
use std::ffi::CStr;

const ADVICE: &str = "if the harness has changed, export its tests again";

struct Recording {
    values: Vec<Vec<u8>>,
    used: usize,
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

/// Puts the earlier recording back, even when the harness panics.
struct Earlier(Option<Recording>);

impl Drop for Earlier {
    fn drop(&mut self) {
        RECORDING.set(self.0.take());
    }
}

#[track_caller]
pub fn playback(values: &[&[u8]], harness: impl FnOnce()) {
    let recording = Recording { values: values.iter().map(|value| value.to_vec()).collect(), used: 0 };
    let _earlier = Earlier(RECORDING.replace(Some(recording)));
    harness();
    let (used, recorded) = (count(), values.len());
    assert!(
        used == recorded,
        "everypath: the harness used {used} of the {recorded} recorded values; {ADVICE}"
    );
}

/// # Safety
///
/// `address` must point to `size` writable bytes, for which every bit pattern is valid.
pub unsafe fn fill(address: *mut u8, size: usize) {
    if size == 0 {
        return;
    }
    RECORDING.with_borrow_mut(|recording| {
        let Some(Recording { values, used }) = recording else {
            panic!(
                "everypath: there are no symbolic inputs in an ordinary build; \
                 run this harness with `cargo everypath`, or inside `everypath_sdk::playback`"
            );
        };
        let number = *used + 1;
        let Some(value) = values.get(*used) else {
            panic!("everypath: the harness asks for value {number}, which was not recorded; {ADVICE}");
        };
        let length = value.len();
        assert!(
            length == size,
            "everypath: recorded value {number} has size {length}, but the harness asks for size {size}; {ADVICE}"
        );
        // SAFETY: the value has `size` bytes, and the caller vouches for as many at `address`.
        unsafe { address.copy_from_nonoverlapping(value.as_ptr(), size) };
        *used = number;
    });
}

#[track_caller]
pub fn assume(condition: bool) {
    assert!(condition, "everypath: an assumption is false for these values; {ADVICE}");
}

pub fn count() -> usize {
    RECORDING.with_borrow(|recording| recording.as_ref().map_or(0, |recording| recording.used))
}

pub fn made(_address: *const u8, _first_input: usize) {}

pub fn cover(_text: &str) {}

pub fn unsupported(what: &CStr) {
    panic!("everypath does not support {}", what.to_string_lossy());
}

/// Mentions the harness, so that it is not reported as dead code. In a test build it also gives it a symbol, by which
/// an exported test reaches it however private it is.
#[doc(hidden)]
#[macro_export]
macro_rules! __export_harness {
    ($name:ident, $call:expr) => {
        const _: () = {
            let _ = || $call;
            #[cfg(test)]
            #[unsafe(export_name = ::core::concat!(
                                "everypath.harness.", ::core::module_path!(), "::", ::core::stringify!($name)
                            ))]
            fn __everypath_harness() {
                let _ = $call;
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __export_option {
    ($option:literal, $name:ident, $details:literal) => {};
}

/// A function that calls the harness with this whole path, in the same test build. Exported tests use it.
#[doc(hidden)]
#[macro_export]
macro_rules! harness_at {
    ($path:literal) => {{
        unsafe extern "Rust" {
            #[link_name = ::core::concat!("everypath.harness.", $path)]
            safe fn harness();
        }
        harness
    }};
}
