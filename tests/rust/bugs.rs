//! Each harness has one bug, on the line that names its kind.

use everypath_sdk::{any, any_vec, harness};

#[harness]
fn overflow() {
    let count: u8 = any();
    let _ = count + 200; // BUG: panic
}

#[harness]
fn index() {
    let items: Vec<u16> = any_vec(2);
    let index: usize = any();
    if index == 7 {
        let _ = items[index]; // BUG: panic
    }
}

#[harness]
fn unwrapped() {
    let digit: char = any();
    digit.to_digit(10).unwrap(); // BUG: panic
}

#[harness]
fn unequal() {
    let number: i32 = any();
    assert_eq!(number.max(-5) == -4, false, "at {number}"); // BUG: panic
}

#[harness]
fn past_the_end() {
    let (items, index) = (vec![1u32; 4], usize::from(any::<u8>()));
    if index <= items.len() {
        unsafe { items.as_ptr().add(index).read_volatile() }; // BUG: out-of-bounds
    }
}

#[harness]
fn dangling() {
    let mut items = vec![1u8];
    let first = items.as_ptr();
    if any::<u8>() == 9 {
        items = vec![2; 100];
    }
    std::hint::black_box(unsafe { *first } + items[0]); // BUG: use-after-free
}

#[harness]
fn never_set() {
    let mut cell = Box::<u32>::new_uninit();
    if any() {
        cell.write(1);
    }
    std::hint::black_box((unsafe { *cell.as_ptr() } == 3).then_some(3)); // BUG: uninitialized
}
