//! The values that recorded inputs give, in an ordinary build.
#![forbid(unsafe_code)]
#![deny(warnings)]

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::num::NonZero;
use std::ops::Bound;
use std::panic::catch_unwind;
use std::time::Duration;

use everypath_sdk::{Arbitrary, any, any_string, any_vec, any_where, harness, playback};

fn gives<T: Arbitrary + Debug + PartialEq>(values: &[&[u8]], expected: T) {
    playback(values, || assert_eq!(any::<T>(), expected));
}

fn message_of(run: impl FnOnce() + std::panic::UnwindSafe) -> String {
    let panic = catch_unwind(run).expect_err("it should panic");
    panic
        .downcast_ref::<String>()
        .cloned()
        .or(panic.downcast_ref::<&str>().map(|text| text.to_string()))
        .unwrap()
}

fn refuses<T: Arbitrary>(values: &[&[u8]], words: &str) {
    let message = message_of(|| playback(values, || drop(any::<T>())));
    assert!(message.contains(words), "{message}");
}

fn variant(index: u32) -> [u8; 4] {
    index.to_ne_bytes()
}

fn length(length: usize) -> [u8; size_of::<usize>()] {
    length.to_ne_bytes()
}

#[test]
fn standard_types_take_their_inputs_in_order() {
    gives(&[&[1], &(-2i16).to_ne_bytes(), &1.5f32.to_ne_bytes()], (true, -2i16, 1.5f32));
    gives(&[&[1, 2, 3]], [1u8, 2, 3]);
    gives(&[], ([0u8; 0], ()));
    gives(&[&[1], &[0], &[9]], Some(Err::<(), _>(Box::new(9u8))));
    gives(&[&[4], &[7]], 4u8..=7);
    gives(&[&variant(1), &[5]], Bound::Excluded(5u8));
    gives(&[&u64::MAX.to_ne_bytes(), &999_999_999u32.to_ne_bytes()], Duration::MAX);
    playback(&[&[3]], || assert_eq!(any_where(|value: &u8| *value > 2), 3));
}

#[test]
fn invalid_values_are_never_made() {
    refuses::<bool>(&[&[2]], "assumption");
    refuses::<NonZero<u8>>(&[&[0]], "assumption");
    refuses::<Duration>(&[&[0; 8], &1_000_000_000u32.to_ne_bytes()], "assumption");
    refuses::<Shape>(&[&variant(4)], "assumption");
    for code in [0, 0xD7FF, 0xD800, 0xDFFF, 0xE000, 0x10_FFFF, 0x11_0000, u32::MAX] {
        match char::from_u32(code) {
            Some(letter) => gives(&[&code.to_ne_bytes()], letter),
            None => refuses::<char>(&[&code.to_ne_bytes()], "assumption"),
        }
    }
    assert!(message_of(|| playback(&[&length(1), &[0xC3]], || drop(any_string(2)))).contains("assumption"));
    assert!(
        message_of(|| playback(&[&length(3), &[0; 2]], || drop(any_vec::<u8>(2)))).contains("assumption")
    );
}

#[test]
fn collections_take_a_length_and_then_their_elements() {
    playback(&[&length(0)], || assert_eq!(any_vec::<u8>(2), []));
    playback(&[&length(2), &[1, 1, 2, 2]], || assert_eq!(any_vec::<u16>(2), [0x101, 0x202]));
    playback(&[&length(2), &[1], &[0]], || assert_eq!(any_vec::<bool>(5), [true, false]));
    playback(&[&length(3), "aé".as_bytes()], || assert_eq!(any_string(3), "aé"));
}

#[test]
fn values_that_do_not_fit_are_explained() {
    refuses::<u16>(&[&[1]], "value 1 has size 1, but the harness asks for size 2");
    refuses::<(u8, u8)>(&[&[1]], "value 2, which was not recorded");
    refuses::<u8>(&[&[1], &[2]], "used 1 of the 2");
    assert!(message_of(takes_a_byte).contains("cargo everypath"));
}

#[harness]
fn takes_a_byte() {
    any::<u8>();
}

#[harness(should_panic)]
fn is_not_dead_code() {}

const fn sum<const A: u8, const B: u8>() -> u8 {
    A + B
}

/// A comment.
#[derive(Arbitrary, Debug, PartialEq)]
#[repr(u8)]
pub(crate) enum Shape {
    /// A comment.
    Empty = 1 << 2,
    Pair(#[doc = "first"] u8, Result<u8, bool>) = sum::<3, 4>(),
    #[cfg(any())]
    Absent(String),
    Named {
        r#type: u8,
    } = (1 < 2) as u8,
    Braces {} = 64 >> 1,
}

#[test]
fn a_derived_enum_has_each_variant() {
    gives(&[&variant(0)], Shape::Empty);
    gives(&[&variant(1), &[1], &[1], &[2]], Shape::Pair(1, Ok(2)));
    gives(&[&variant(2), &[8]], Shape::Named { r#type: 8 });
    gives(&[&variant(3)], Shape::Braces {});
}

#[derive(Arbitrary, Debug, PartialEq)]
struct Unit;

#[derive(Arbitrary, Debug, PartialEq)]
struct Tuple<T>(pub (u8, T), pub(crate) Unit)
where
    T: Copy;

#[derive(Arbitrary, Debug, PartialEq)]
struct Generic<
    'a,
    'b: 'a,
    F: Fn(u8, u8) -> u8,
    I: Iterator<Item = u8>,
    T: Into<Option<u8>> = u8,
    const N: usize = 2,
> where
    for<'c> &'c T: Debug,
{
    marker: PhantomData<(&'a &'b str, F)>,
    item: Option<I::Item>,
    pub(crate) values: [T; N],
}

#[derive(Arbitrary, Debug, PartialEq)]
enum List<T> {
    End,
    Link(T, Box<List<T>>),
}

const KEYS: usize = 1;

#[derive(Arbitrary, Debug, PartialEq)]
struct Record<T> {
    #[bounded(2)]
    name: String,
    #[bounded(KEYS + 1)]
    table: BTreeMap<u8, T>,
}

macro_rules! declare {
    ($(#[$meta:meta])* $visibility:vis $name:ident<$life:lifetime> { $($shown:vis $field:ident: $type:ty),* }) => {
        $(#[$meta])* $visibility struct $name<$life> { $($shown $field: $type),* }
    };
}

declare!(#[derive(Arbitrary, Debug, PartialEq)] Declared<'a> { pub a: Result<u8, u8>, b: PhantomData<&'a u8> });

#[test]
fn derived_structs_take_their_fields_in_order() {
    gives(&[&[1], &[2]], Tuple((1, 2u8), Unit));
    gives(&[&variant(1), &[6], &variant(0)], List::Link(6u8, Box::new(List::End)));
    gives(&[&[0], &[3]], Declared { a: Err(3), b: PhantomData });
    let record = Record { name: "ab".into(), table: BTreeMap::from([(1, true)]) };
    gives(&[&length(2), b"ab", &length(1), &[1], &[1]], record);
    playback(&[&[1], &[5], &[6, 7]], || {
        let value: Generic<fn(u8, u8) -> u8, std::ops::Range<u8>> = any();
        assert_eq!((value.item, value.values), (Some(5), [6, 7]));
    });
}
