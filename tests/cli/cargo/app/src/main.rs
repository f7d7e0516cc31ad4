fn main() {
    println!("{}", bare::halve(8));
}

#[cfg(everypath)]
mod checks {
    use std::arch::asm;

    use everypath_sdk::{any, harness};

    unsafe extern "C" {
        safe fn look_up(index: u8) -> i32;
        safe fn share(parts: i32) -> i32;
    }

    #[harness]
    fn built_c() {
        look_up(any());
    }

    #[harness]
    fn named_c() {
        share(any());
    }

    #[harness]
    fn known_assembly() {
        let (first, second): (u64, u64) = any();
        let mut difference = first;
        unsafe {
            asm!("sub {0}, {1} /* Intel's order */", "add {0}, 3", inout(reg) difference, in(reg) second)
        };
        assert_eq!(difference, first.wrapping_sub(second).wrapping_add(3));
        assert!(is_x86_feature_detected!("sse2"));
        std::hint::black_box(is_x86_feature_detected!("avx2"));
    }

    #[harness]
    fn unknown_assembly() {
        unsafe { asm!("rdtsc", out("eax") _, out("edx") _) };
    }
}
