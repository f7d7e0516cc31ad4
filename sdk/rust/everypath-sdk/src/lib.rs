//! Symbolic inputs and harnesses for Rust programs that everypath explores.
//!
//! A harness makes inputs with [`any`], narrows them with [`assume`], and asserts what must hold for all of them:
//!
//! ```
//! use everypath_sdk::{any, assume, harness};
//!
//! #[harness]
//! fn remainder_is_small() {
//!     let (dividend, divisor): (u8, u8) = any();
//!     assume(divisor != 0);
//!     assert!(dividend % divisor < divisor);
//! }
//!
//! everypath_sdk::playback(&[&[200], &[7]], remainder_is_small);
//! ```
//!
//! everypath builds with `cfg(everypath)`. In any other build, inputs come from [`playback`].

// This code runs symbolically and unoptimised: each `if`, `&&` or `match` on an input splits the path, and each
// call takes time. Hence the `&` and `|` on conditions, and the `while` loops in place of iterators.

mod arbitrary;
mod bounded;
#[cfg_attr(not(everypath), path = "recorded.rs")]
#[cfg_attr(everypath, path = "engine.rs")]
mod inputs;
mod utf8;

pub use arbitrary::Arbitrary;
pub use bounded::BoundedArbitrary;

/// Implements [`Arbitrary`](trait@Arbitrary) for a struct or an enum, field by field.
///
/// An enum gives one path for each variant. A field that has no largest value, such as a `Vec` or a `String`,
/// needs `#[bounded(N)]`; see [`BoundedArbitrary`].
///
/// ```
/// #[derive(everypath_sdk::Arbitrary)]
/// enum Request {
///     Ping,
///     Put {
///         #[bounded(4)]
///         key: String,
///         value: u32,
///     },
/// }
/// ```
pub use everypath_macros::Arbitrary;

/// Marks a free function without parameters, generics or result as a place where exploration starts.
///
/// `#[harness(should_panic)]` marks one that is expected to panic.
pub use everypath_macros::harness;

/// Any valid value of `T`.
pub fn any<T: Arbitrary>() -> T {
    let first = inputs::count();
    let value = T::any();
    made(&value, first);
    value
}

/// Any valid value of `T` for which `condition` holds.
pub fn any_where<T: Arbitrary, F: FnOnce(&T) -> bool>(condition: F) -> T {
    let value = any();
    assume(condition(&value));
    value
}

/// Any vector of at most `max_len` elements. Each length is a path of its own.
pub fn any_vec<T: Arbitrary>(max_len: usize) -> Vec<T> {
    let first = inputs::count();
    let value = bounded::vector(max_len);
    made(&value, first);
    value
}

/// Any string of at most `max_bytes` bytes of UTF-8. Each length is a path of its own.
pub fn any_string(max_bytes: usize) -> String {
    let first = inputs::count();
    let value = bounded::string(max_bytes);
    made(&value, first);
    value
}

/// Leaves out the inputs for which `condition` is false.
///
/// # Panics
///
/// In an ordinary build, if `condition` is false.
#[cfg_attr(not(everypath), track_caller)]
pub fn assume(condition: bool) {
    inputs::assume(condition);
}

/// Runs `harness` on recorded inputs, as the tests that `everypath export` writes do.
///
/// `values` has the bytes of each input, in the order in which the harness makes them on this thread. With
/// `cfg(everypath)` they are not used, and the inputs are symbolic as ever.
///
/// # Panics
///
/// If the harness does, or if the values do not fit it: there are too few or too many, one has the wrong size,
/// or an assumption is false.
#[track_caller]
pub fn playback(values: &[&[u8]], harness: impl FnOnce()) {
    inputs::playback(values, harness);
}

/// Asks whether some input reaches this place, with the condition true if there is one.
///
/// ```
/// # let length = 3;
/// everypath_sdk::cover!();
/// everypath_sdk::cover!(length == 0);
/// everypath_sdk::cover!(length > 2, "a long message");
/// ```
#[macro_export]
macro_rules! cover {
    () => {
        $crate::__private::covered("this place is reached")
    };
    ($condition:expr $(,)?) => {
        $crate::cover!($condition, ::core::stringify!($condition))
    };
    ($condition:expr, $text:expr $(,)?) => {
        if $condition {
            $crate::__private::covered($text)
        }
    };
}

/// The engine reads the value's type from this function's debug information.
#[inline(never)]
fn made<T>(value: &T, first: usize) {
    inputs::made(value as *const T as *const u8, first);
}

/// For generated code and for everypath-kani. It may change in any version.
#[doc(hidden)]
pub mod __private {
    pub use crate::arbitrary::variant;
    pub use crate::inputs::unsupported;
    pub use crate::utf8::is_valid as is_utf8;
    pub use crate::{__export_harness as export_harness, __export_option as export_option};

    /// The traits without the derive of the same name, in whose place everypath-kani has its own.
    pub mod traits {
        pub use crate::arbitrary::Arbitrary;
        pub use crate::bounded::BoundedArbitrary;
    }

    /// The engine finds the calls of this function, and sees from coverage which of them were reached.
    #[inline(never)]
    pub fn covered(text: &'static str) {
        crate::inputs::cover(text);
    }

    /// Tells the engine that the inputs which `make` asks for are the parts of one value.
    pub fn whole<T>(make: impl FnOnce() -> T) -> T {
        let first = crate::inputs::count();
        let value = make();
        crate::made(&value, first);
        value
    }
}
