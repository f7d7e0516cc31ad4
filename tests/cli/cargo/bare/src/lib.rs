#![no_std]

pub fn halve(number: u8) -> u8 {
    if cfg!(feature = "rounding") { (number + 1) / 2 } else { number / 2 }
}

#[cfg(kani)]
mod proofs {
    #[kani::proof]
    fn never_grows() {
        let number = kani::any();
        assert!(super::halve(number) <= number);
        kani::cover!(super::halve(number) == 127, "the largest");
        kani::cover!(super::halve(number) == 128, "too large");
    }

    #[kani::proof]
    #[kani::should_panic]
    fn overflows() {
        let _ = kani::any::<u8>() + 1;
    }
}
