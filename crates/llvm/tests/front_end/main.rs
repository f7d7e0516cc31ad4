//! Tests of the front end as a whole. They need clang and libLLVM.

mod behaviour;
mod environment;
mod errors;
mod evaluate;
mod linking;
mod shape;
mod source;
mod support;
mod validate;
