//! Before 1.6.1, smallvec's `insert_many` overflows its buffer: RUSTSEC-2021-0003.
#![cfg(everypath)]

use everypath_sdk::{any, any_where, harness};

#[harness]
fn smallvec_insert_many() {
    let mut vector = smallvec::SmallVec::<[u8; 1]>::from_slice(&[1, 2]);
    let (items, place): ([u8; 3], _) = (any(), any_where(|&place: &usize| place <= 2));
    vector.insert_many(place, items.into_iter().filter(|&item| item != 0));
    assert!(vector.iter().all(|&item| item != 0));
}
