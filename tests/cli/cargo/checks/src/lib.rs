pub mod store {
    pub struct Holder<T>(pub T);

    impl<T> Holder<T> {
        fn size(&self) -> usize {
            1
        }

        pub fn total(&self) -> usize {
            self.size() + secret()
        }
    }

    fn secret() -> usize {
        10
    }

    #[inline(always)]
    pub fn inlined() -> usize {
        0
    }
}

#[cfg(kani)]
mod stubs {
    use crate::store::{self, Holder};

    extern "C" {
        fn sensor(channel: i32) -> i32;
    }

    #[derive(Default, kani::Arbitrary)]
    struct Key(u8);

    fn any_value<T: kani::Arbitrary>() -> T {
        kani::any()
    }

    fn two<T>(_: &Holder<T>) -> usize {
        2
    }

    fn twenty() -> usize {
        20
    }

    fn echo(channel: i32) -> i32 {
        channel
    }

    #[kani::proof]
    #[kani::stub(crate::store::secret, twenty)]
    #[kani::stub(Holder::size, two)]
    #[kani::stub(sensor, echo)]
    #[kani::stub(dice::random, any_value)]
    fn every_kind() {
        assert_eq!(Holder(1u8).total() + Holder("").total(), 44);
        assert_eq!(unsafe { sensor(5) }, 5);
        let (key, number): (Key, Option<u16>) = (dice::random(), dice::random());
        assert!(key.0 != 7 || number != Some(300), "both are drawn");
    }

    #[kani::proof]
    fn without() {
        assert_eq!(Holder(1u8).total(), 11);
    }

    #[kani::proof]
    #[kani::stub(store::inlined, twenty)]
    fn refused_inlined() {
        store::inlined();
    }

    #[kani::proof]
    #[kani::stub(store::absent, twenty)]
    fn refused_absent() {}
}
