#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings)]

#[cfg_attr(kani, derive(kani::Arbitrary))]
enum Choice {
    Left,
    Right(u8),
}

#[everypath_sdk::harness(should_panic)]
fn top() {
    everypath_sdk::cover!(everypath_sdk::any_string(2).is_empty(), "empty");
}

mod outer {
    mod inner {
        #[kani::unwind(3)]
        #[kani::stub(a::b, c :: d)]
        #[kani::proof]
        #[kani::should_panic]
        #[kani::stub(<u8 as Pair<u8, u8>>::get, e)]
        #[kani::solver(cadical)]
        fn nested() {
            kani::cover!();
            if let crate::Choice::Right(byte) = kani::any() {
                kani::cover!(byte == 1);
                kani::cover(byte == 2, "two");
            }
        }
    }
}

macro_rules! proofs {
    ($($(#[$meta:meta])* $visibility:vis $name:ident $body:block)*) => {$(
        #[kani::proof]
        $(#[$meta])*
        $visibility fn $name() $body
    )*};
}

proofs! {
    first {}
    #[kani::stub_verified(main)]
    pub second { kani::assume(kani::any()) }
}

#[kani::proof]
#[test]
fn only_in_tests() {}

#[cfg_attr(test, test)]
pub fn main() {
    #[everypath_sdk::harness]
    fn in_a_body() {}
}
