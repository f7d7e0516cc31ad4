//! Kani's harness API on top of `everypath_sdk`, so that harnesses written for Kani run unedited.
//!
//! `unwind` and `solver` have no effect, since the engine needs no bounds. Function contracts are not checked:
//! the functions that carry them run as they are, and a harness that relies on one is cut as unsupported.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

pub mod invariant;

pub use everypath_macros::{
    KaniArbitrary as Arbitrary, KaniBoundedArbitrary as BoundedArbitrary, KaniInvariant as Invariant,
    kani_ignored as ensures, kani_ignored as loop_invariant, kani_ignored as loop_modifies,
    kani_ignored as modifies, kani_ignored as recursion, kani_ignored as requires, kani_ignored as solver,
    kani_ignored as unwind, kani_proof as proof, kani_proof_for_contract as proof_for_contract,
    kani_should_panic as should_panic, kani_stub as stub, kani_stub_verified as stub_verified,
};
pub use everypath_sdk::__private::traits::{Arbitrary, BoundedArbitrary};
pub use everypath_sdk::{any, any_where, assume, cover};
pub use invariant::Invariant;

/// Any value of at most `N` elements, or for a string, `N` bytes.
pub fn bounded_any<T: BoundedArbitrary, const N: usize>() -> T {
    __private::whole(T::bounded_any::<N>)
}

/// Panics with `message` if `condition` is false.
#[track_caller]
pub const fn assert(condition: bool, message: &'static str) {
    assert!(condition, "{}", message);
}

/// Asks whether some input reaches this call with `condition` true.
// Inlining gives each use a call site of its own, in the user's function.
#[inline(always)]
pub fn cover(condition: bool, message: &'static str) {
    cover!(condition, message);
}

/// `implies!(premise => conclusion)` is true unless the premise holds and the conclusion does not.
#[macro_export]
macro_rules! implies {
    ($premise:expr => $conclusion:expr $(,)?) => {
        !$premise || $conclusion
    };
}

/// Runs `harness` on recorded inputs, as `everypath_sdk::playback` does.
#[track_caller]
pub fn concrete_playback_run<F: Fn()>(values: Vec<Vec<u8>>, harness: F) {
    everypath_sdk::playback(&values.iter().map(Vec::as_slice).collect::<Vec<_>>(), harness);
}

/// Polls `future` until it is ready.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    let mut context = Context::from_waker(Waker::noop());
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut context) {
            return value;
        }
    }
}

/// Another path to [`Arbitrary`](trait@Arbitrary).
pub mod arbitrary {
    pub use everypath_sdk::__private::traits::Arbitrary;
}

/// Symbolic vectors.
pub mod vec {
    use crate::Arbitrary;

    /// Any vector of at most `MAX_LENGTH` elements.
    pub fn any_vec<T: Arbitrary, const MAX_LENGTH: usize>() -> Vec<T> {
        everypath_sdk::any_vec(MAX_LENGTH)
    }

    /// Any vector of `LENGTH` elements.
    pub fn exact_vec<T: Arbitrary, const LENGTH: usize>() -> Vec<T> {
        crate::__private::whole(|| T::__any_elements(LENGTH))
    }
}

/// Symbolic parts of arrays.
pub mod slice {
    use std::ops::Range;

    /// Any run of neighbouring elements of `array`.
    pub fn any_slice_of_array<T, const LENGTH: usize>(array: &[T; LENGTH]) -> &[T] {
        &array[any_range(LENGTH)]
    }

    /// Any run of neighbouring elements of `array`.
    pub fn any_slice_of_array_mut<T, const LENGTH: usize>(array: &mut [T; LENGTH]) -> &mut [T] {
        &mut array[any_range(LENGTH)]
    }

    /// The ends stay symbolic, since a path for each pair would be quadratic in the length.
    fn any_range(length: usize) -> Range<usize> {
        crate::any_where(|range: &Range<usize>| (range.start <= range.end) & (range.end <= length))
    }
}

/// For generated code. It may change in any version.
#[doc(hidden)]
pub mod __private {
    pub use everypath_sdk::__private::{export_harness, export_option, variant, whole};

    pub fn contracts_are_unsupported() {
        everypath_sdk::__private::unsupported(c"Kani's function contracts");
    }
}
