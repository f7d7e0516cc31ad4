//! Integer and float operations, each defined once.
//!
//! Concrete execution, constant folding and model evaluation all call these functions, so they cannot
//! disagree. A value of `width` bits is held with every higher bit zero.

mod float;
mod integer;
mod wide;

pub use float::{FloatFormat, FloatOp, FloatRelation, Rounding};
pub use integer::{BinaryOp, CompareOp, OverflowOp, UnaryOp, mask, sign_extend};
pub use num_bigint::BigUint;
pub use wide::{mask_wide, sign_extend_wide, wrap_wide};
