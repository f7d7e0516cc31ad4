//! Each harness panics on one input alone. The comments with an arrow are what its report must show.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::num::NonZero;
use std::rc::Rc;

use everypath_sdk::{Arbitrary, any, any_string, any_vec, any_where, harness};

#[derive(Arbitrary, PartialEq)]
struct Point {
    x: i32,
    tag: Option<char>,
}

#[derive(Arbitrary, PartialEq)]
enum Strip {
    Empty,
    Plain(Level),
    Wide { width: u8, is_double: bool },
}

#[derive(Arbitrary, PartialEq)]
enum Level {
    Low = -1,
    High,
}

fn small() -> u8 {
    any_where(|number| *number < 9)
}

#[harness]
fn records() {
    let point: Point = any(); // -> point = Point { x: -3, tag: Some('a') }
    let strip: Strip = any(); // -> strip = Strip::Wide { width: 1, is_double: true }
    assert!(point != Point { x: -3, tag: Some('a') } || strip != Strip::Wide { width: 1, is_double: true });
}

#[harness]
fn collections() {
    let items: Vec<i16> = any_vec(2); // -> items = vec![1, -2]
    let text = any_string(2); // -> text = "é"
    assert!(items != [1, -2] || text != "é");
}

#[harness]
fn patterns() {
    let (low, high): (u8, u64) = any(); // -> (low, high) = (200, 7)
    let count = small(); // -> count = 8
    let sum = u32::from(any::<u8>()) + 1; // -> any_at_line_52 = 4
    assert!(low != 200 || high != 7 || count != 8 || sum != 5);
}

#[harness]
fn wrappers() {
    let boxed: Box<[u8; 2]> = any(); // -> boxed = Box::new([5, 6])
    let shared: Rc<(f64, ())> = any(); // -> shared = Rc::new((1.5, ()))
    let wide: Option<NonZero<u128>> = any(); // -> wide = Some(NonZero::new(9).unwrap())
    let nested: Result<Strip, bool> = any(); // -> nested = Ok(Strip::Plain(Level::Low))
    let is_rest = shared.0 == 1.5 && wide == NonZero::new(9) && nested == Ok(Strip::Plain(Level::Low));
    assert!(*boxed != [5, 6] || !is_rest);
}

#[cfg(kani)]
mod proofs {
    #[kani::proof]
    fn maps() {
        let map: super::BTreeMap<u8, bool> = kani::bounded_any::<_, 1>(); // -> map = BTreeMap::from_iter([(3, true)])
        assert!(map.get(&3) != Some(&true));
    }

    #[kani::proof]
    #[kani::should_panic]
    fn halves() {
        let divisor: u8 = kani::any();
        let _ = 100 / divisor;
    }
}
