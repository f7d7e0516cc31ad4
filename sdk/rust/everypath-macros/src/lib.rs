//! The attributes and derives of `everypath-sdk` and `everypath-kani`, which re-export and document them.

extern crate proc_macro;

mod data_type;
mod derive;
mod harness;
mod tokens;

use proc_macro::TokenStream;

use derive::Derived;
use tokens::{Misuse, code};

/// The crate through which generated code reaches the SDK: the user's crate may depend on only one of them.
#[derive(Clone, Copy)]
enum Library {
    Sdk,
    Kani,
}

impl Library {
    fn path(self) -> TokenStream {
        match self {
            Self::Sdk => code("::everypath_sdk", &[]),
            Self::Kani => code("::kani", &[]),
        }
    }
}

#[proc_macro_derive(Arbitrary, attributes(bounded))]
pub fn arbitrary(item: TokenStream) -> TokenStream {
    derive::expand(Derived::Arbitrary, Library::Sdk, item).unwrap_or_else(Misuse::into_error)
}

#[proc_macro_derive(KaniArbitrary, attributes(bounded, safety_constraint))]
pub fn kani_arbitrary(item: TokenStream) -> TokenStream {
    derive::expand(Derived::Arbitrary, Library::Kani, item).unwrap_or_else(Misuse::into_error)
}

#[proc_macro_derive(KaniBoundedArbitrary, attributes(bounded))]
pub fn kani_bounded_arbitrary(item: TokenStream) -> TokenStream {
    derive::expand(Derived::BoundedArbitrary, Library::Kani, item).unwrap_or_else(Misuse::into_error)
}

#[proc_macro_derive(KaniInvariant, attributes(safety_constraint))]
pub fn kani_invariant(item: TokenStream) -> TokenStream {
    derive::expand(Derived::Invariant, Library::Kani, item).unwrap_or_else(Misuse::into_error)
}

#[proc_macro_attribute]
pub fn harness(options: TokenStream, item: TokenStream) -> TokenStream {
    harness::expand(item, |function| function.harness(options))
}

#[proc_macro_attribute]
pub fn kani_proof(options: TokenStream, item: TokenStream) -> TokenStream {
    harness::expand(item, |function| function.proof(options))
}

#[proc_macro_attribute]
pub fn kani_proof_for_contract(_target: TokenStream, item: TokenStream) -> TokenStream {
    harness::expand(harness::cut_at_start(item), |function| function.proof(TokenStream::new()))
}

#[proc_macro_attribute]
pub fn kani_stub_verified(_target: TokenStream, item: TokenStream) -> TokenStream {
    harness::cut_at_start(item)
}

#[proc_macro_attribute]
pub fn kani_should_panic(_options: TokenStream, item: TokenStream) -> TokenStream {
    harness::expand(item, |function| Ok(function.option(Library::Kani, "should_panic", "")))
}

#[proc_macro_attribute]
pub fn kani_stub(paths: TokenStream, item: TokenStream) -> TokenStream {
    harness::expand(item, |function| function.stub(paths))
}

#[proc_macro_attribute]
pub fn kani_ignored(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    item
}
