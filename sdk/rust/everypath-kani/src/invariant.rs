//! What safe code may take for granted about a type's values.

/// A type that can say whether a value keeps its safety invariant. It can be derived.
pub trait Invariant: Sized {
    /// Whether this value keeps the invariant.
    fn is_safe(&self) -> bool;
}

macro_rules! always_safe {
    ($($type:ty)*) => {$(
        impl Invariant for $type {
            fn is_safe(&self) -> bool {
                true
            }
        }
    )*};
}

always_safe!(() u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char);
