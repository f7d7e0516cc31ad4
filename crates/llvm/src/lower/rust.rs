//! The few functions of Rust's standard library that do not run as they are written.

use everypath_ir::{Language, Origin};

use super::function::Lowering;
use super::{Lowered, Scalars};
use crate::binding::Value;
use crate::rust::names;

pub const ASSUMPTION: &str =
    "equal keys of a HashMap have equal hashes, and one order of its entries is tried: all get the same hash";
const RANDOM_HASH: &str = "<std::hash::random::RandomState as core::hash::BuildHasher>::hash_one";

impl Lowering<'_> {
    /// Says whether that was the whole function.
    pub fn rust_prologue(&mut self) -> bool {
        let Some(name) = self.standard_name() else { return false };
        if names::is_panic_entry(&name) {
            self.code.call_library("__everypath_panic", &[], &[]);
        } else if name.ends_with("::hashmap_random_keys")
            && let Ok(zeros) = self.zeros(self.function)
        {
            self.code.linker.has_random_hashes = true;
            self.code.return_values(&zeros);
            return true;
        }
        false
    }

    /// The solver would have to invert SipHash for each look-up. With one hash, a map compares the keys themselves.
    /// Optimised code keeps the real hash, since some copies of it are inlined. It has inlined `build_hasher` too.
    pub fn is_hash_of_a_key(&self, callee: Value) -> bool {
        let is_unoptimised = || {
            let mut called =
                callee.blocks().flat_map(|block| block.instructions()).filter_map(Value::called_function);
            called.any(|function| function.name().contains("build_hasher"))
        };
        self.standard_name().is_some()
            && names::readable(callee.name()).starts_with(RANDOM_HASH)
            && is_unoptimised()
    }

    pub fn zeros(&mut self, function: Value) -> Lowered<Scalars> {
        let widths = self.layout.widths(function.content_type().result())?;
        Ok(widths.iter().map(|&width| self.code.integer(width, 0)).collect())
    }

    fn standard_name(&self) -> Option<String> {
        let program = &self.code.linker.program;
        let function = program.function(self.id);
        let is_standard = program.language == Language::Rust
            && self.origin == Origin::User
            && function.origin == Origin::Runtime;
        is_standard.then(|| function.name.clone())
    }
}
