//! Collections of a limited size.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::{Arbitrary, any_vec, inputs, utf8};

/// A type whose values can be made up to a size. `#[bounded(N)]` on a field of a derived type uses it.
#[diagnostic::on_unimplemented(note = "only a collection takes a bound; other types implement `Arbitrary`")]
pub trait BoundedArbitrary: Sized {
    /// Any value of at most `N` elements, or for a string, `N` bytes.
    fn bounded_any<const N: usize>() -> Self;
}

pub fn vector<T: Arbitrary>(max_len: usize) -> Vec<T> {
    T::__any_elements(length(max_len))
}

pub fn string(max_bytes: usize) -> String {
    let bytes = vector(max_bytes);
    inputs::assume(utf8::is_valid(&bytes));
    // SAFETY: `assume` returns only if the bytes are UTF-8.
    unsafe { String::from_utf8_unchecked(bytes) }
}

/// Counts up to a symbolic length, so that each path goes on with a concrete one.
fn length(max: usize) -> usize {
    let chosen = usize::any();
    inputs::assume(chosen <= max);
    let mut length = 0;
    while length < max && length != chosen {
        length += 1;
    }
    length
}

macro_rules! bounded {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> BoundedArbitrary for $type {
            fn bounded_any<const N: usize>() -> Self {
                $value
            }
        }
    )*};
}

// The engine cannot read a map or a set, so it shows the vector that `any_vec` has made for it.
bounded! {
    [] String = string(N);
    [] Box<str> = string(N).into_boxed_str();
    [T: Arbitrary] Vec<T> = vector(N);
    [T: Arbitrary] Box<[T]> = vector(N).into_boxed_slice();
    [T: Arbitrary] VecDeque<T> = vector(N).into();
    [T: Arbitrary + Ord] BTreeSet<T> = Self::from_iter(any_vec::<T>(N));
    [K: Arbitrary + Ord, V: Arbitrary] BTreeMap<K, V> = Self::from_iter(any_vec::<(K, V)>(N));
    [T: Arbitrary + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> = Self::from_iter(any_vec::<T>(N));
    [K: Arbitrary + Eq + Hash, V: Arbitrary, S: BuildHasher + Default] HashMap<K, V, S> =
        Self::from_iter(any_vec::<(K, V)>(N));
    [T: BoundedArbitrary] Option<T> = if bool::any() { Some(T::bounded_any::<N>()) } else { None };
    [T: BoundedArbitrary, E: BoundedArbitrary] Result<T, E> =
        if bool::any() { Ok(T::bounded_any::<N>()) } else { Err(E::bounded_any::<N>()) };
}
