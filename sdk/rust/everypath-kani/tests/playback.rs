//! Kani's API on recorded inputs.
#![deny(warnings)]

use kani::{Invariant, concrete_playback_run};

fn size(size: usize) -> Vec<u8> {
    size.to_ne_bytes().to_vec()
}

#[derive(kani::Arbitrary, kani::Invariant)]
#[safety_constraint(*low <= *high)]
struct Interval {
    #[safety_constraint(*low > 0 || *high == 0)]
    low: u8,
    high: u8,
    open: bool,
}

#[derive(kani::Invariant)]
struct Wrapper<T>(T);

#[derive(kani::BoundedArbitrary)]
struct Stack<T> {
    #[bounded]
    items: Vec<T>,
    limit: u8,
}

#[test]
fn safety_constraints_are_checked() {
    concrete_playback_run(vec![vec![1], vec![2], vec![0]], || assert!(kani::any::<Interval>().is_safe()));
    assert!(!Interval { low: 0, high: 1, open: true }.is_safe());
    assert!(!Wrapper(Interval { low: 2, high: 1, open: true }).is_safe());
}

#[test]
#[should_panic(expected = "assumption")]
fn safety_constraints_are_assumed() {
    concrete_playback_run(vec![vec![2], vec![1], vec![0]], || _ = kani::any::<Interval>());
}

#[test]
fn collections_keep_their_bounds() {
    concrete_playback_run(vec![size(2), vec![7, 8], vec![9]], || {
        let stack = kani::bounded_any::<Stack<u8>, 2>();
        assert_eq!((stack.items, stack.limit), (vec![7, 8], 9));
    });
    concrete_playback_run(vec![size(1), vec![4], vec![5, 6], size(1), size(3)], || {
        assert_eq!(kani::vec::any_vec::<u8, 3>(), [4]);
        assert_eq!(kani::vec::exact_vec::<u8, 2>(), [5, 6]);
        assert_eq!(kani::slice::any_slice_of_array(&[1, 2, 3]), [2, 3]);
    });
}

#[test]
#[should_panic(expected = "one {implies} two")]
fn assert_panics_with_its_message() {
    let (one, two) = std::hint::black_box((1, 2));
    kani::assert(kani::implies!(one > two => one == 5), "holds");
    kani::assert(kani::implies!(one < two => one == 5), "one {implies} two");
}

#[kani::requires(value < 9)]
#[kani::ensures(|result| *result == old(value) + 1)]
#[kani::modifies()]
#[kani::recursion]
fn next(value: u8) -> u8 {
    value + 1
}

#[kani::proof_for_contract(next)]
#[test]
#[should_panic(expected = "function contracts")]
fn a_contract_is_never_proved() {
    #![allow(unused_variables)]
    let unused = next(1);
}

#[kani::proof]
#[kani::stub_verified(next)]
#[test]
#[should_panic(expected = "function contracts")]
fn a_contract_is_never_relied_on() {
    next(1);
}

#[kani::proof]
async fn awaits() -> u8 {
    std::future::ready(kani::any()).await
}

#[test]
fn an_async_harness_runs_to_its_end() {
    concrete_playback_run(vec![vec![3]], || assert_eq!(kani::block_on(awaits()), 3));
}
