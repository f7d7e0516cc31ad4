pub use inner::random;

mod inner {
    pub fn random<T: Default>() -> T {
        T::default()
    }
}
