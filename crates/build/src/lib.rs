//! Puts bitcode into the products of ordinary builds, and finds it again. Nothing here needs libLLVM.

mod compiler;

pub use compiler::{Carried, SOURCE_ATTRIBUTE, clang_arguments};
