//! Types of which every valid value can be made.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::cmp::{Ordering, Reverse};
use std::marker::{PhantomData, PhantomPinned};
use std::mem::{MaybeUninit, transmute};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use crate::inputs::{assume, fill};

/// A type of which [`any`](crate::any) can make every valid value. It can be derived.
///
/// A proof covers only the values that an implementation can return, so it should leave none out.
#[diagnostic::on_unimplemented(
    note = "for a struct or an enum of your own, add `#[derive(Arbitrary)]`",
    note = "a collection needs a bound: call `any_vec` or `any_string`, or put `#[bounded(N)]` on the field"
)]
pub trait Arbitrary: Sized {
    /// Any valid value.
    fn any() -> Self;

    /// An array of any valid values.
    fn any_array<const N: usize>() -> [Self; N] {
        std::array::from_fn(|_| Self::any())
    }

    /// Lets a vector of numbers be one input.
    #[doc(hidden)]
    fn __any_elements(length: usize) -> Vec<Self> {
        let mut elements = Vec::with_capacity(length);
        while elements.len() < length {
            elements.push(Self::any());
        }
        elements
    }
}

/// The index of one of `count` variants.
pub fn variant(count: u32) -> u32 {
    let index = u32::any();
    assume(index < count);
    index
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Arbitrary for $number {
            fn any() -> Self {
                let mut value = 0 as Self;
                // SAFETY: every bit pattern is a number.
                unsafe { fill(&raw mut value as *mut u8, const { size_of::<Self>() }) };
                value
            }

            fn any_array<const N: usize>() -> [Self; N] {
                let mut values = [0 as Self; N];
                // SAFETY: every bit pattern is an array of numbers.
                unsafe { fill(&raw mut values as *mut u8, const { size_of::<[Self; N]>() }) };
                values
            }

            fn __any_elements(length: usize) -> Vec<Self> {
                let mut values = vec![0 as Self; length];
                // SAFETY: the vector holds `length` numbers, and every bit pattern is a number.
                unsafe { fill(values.as_mut_ptr() as *mut u8, length * const { size_of::<Self>() }) };
                values
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        numbers!($integer);

        impl Arbitrary for NonZero<$integer> {
            #[allow(clippy::transmute_int_to_non_zero, reason = "`new_unchecked` branches on the value")]
            fn any() -> Self {
                let value = <$integer>::any();
                assume(value != 0);
                // SAFETY: `assume` returns only if the value is not zero.
                unsafe { transmute::<$integer, Self>(value) }
            }
        }
    )*};
}

numbers!(f32 f64);
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Arbitrary for bool {
    fn any() -> Self {
        let byte = u8::any();
        assume(byte < 2);
        byte != 0
    }
}

impl Arbitrary for char {
    #[allow(unnecessary_transmutes, reason = "`from_u32_unchecked` branches on the code in a debug build")]
    fn any() -> Self {
        let code = u32::any();
        assume((code < 0xD800) | ((code > 0xDFFF) & (code < 0x11_0000)));
        // SAFETY: `assume` returns only if the code is a Unicode scalar value.
        unsafe { transmute::<u32, char>(code) }
    }
}

impl Arbitrary for Duration {
    fn any() -> Self {
        let (seconds, nanoseconds) = (u64::any(), u32::any());
        assume(nanoseconds < 1_000_000_000);
        Self::new(seconds, nanoseconds)
    }
}

impl Arbitrary for () {
    fn any() -> Self {}
}

macro_rules! composed {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> Arbitrary for $type {
            fn any() -> Self {
                $value
            }
        }
    )*};
}

composed! {
    [T: Arbitrary, const N: usize] [T; N] = T::any_array();
    [T: Arbitrary] Option<T> = if bool::any() { Some(T::any()) } else { None };
    [T: Arbitrary, E: Arbitrary] Result<T, E> = if bool::any() { Ok(T::any()) } else { Err(E::any()) };
    [T: Arbitrary] MaybeUninit<T> = if bool::any() { Self::new(T::any()) } else { Self::uninit() };
    [T: Arbitrary] Box<T> = Self::new(T::any());
    [T: Arbitrary] Rc<T> = Self::new(T::any());
    [T: Arbitrary] Arc<T> = Self::new(T::any());
    [T: Arbitrary] Cell<T> = Self::new(T::any());
    [T: Arbitrary] RefCell<T> = Self::new(T::any());
    [T: Arbitrary] UnsafeCell<T> = Self::new(T::any());
    [T: Arbitrary] Wrapping<T> = Self(T::any());
    [T: Arbitrary] Saturating<T> = Self(T::any());
    [T: Arbitrary] Reverse<T> = Self(T::any());
    [T: Arbitrary] Range<T> = T::any()..T::any();
    [T: Arbitrary] RangeInclusive<T> = T::any()..=T::any();
    [T: Arbitrary] RangeFrom<T> = T::any()..;
    [T: Arbitrary] RangeTo<T> = ..T::any();
    [T: Arbitrary] RangeToInclusive<T> = ..=T::any();
    [] RangeFull = ..;
    [T: Arbitrary] Bound<T> = match variant(3) {
        0 => Self::Included(T::any()),
        1 => Self::Excluded(T::any()),
        _ => Self::Unbounded,
    };
    [] Ordering = match variant(3) {
        0 => Self::Less,
        1 => Self::Equal,
        _ => Self::Greater,
    };
    [T: ?Sized] PhantomData<T> = Self;
    [] PhantomPinned = Self;
    [] Ipv4Addr = Self::from(u8::any_array::<4>());
    [] Ipv6Addr = Self::from(u8::any_array::<16>());
    [] IpAddr = if bool::any() { Self::V4(Ipv4Addr::any()) } else { Self::V6(Ipv6Addr::any()) };
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        composed!([$first: Arbitrary, $($rest: Arbitrary),*] ($first, $($rest),*) = ($first::any(), $($rest::any()),*););
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
