//! Lowers LLVM modules to a `Program`.
//!
//! Each function is first written out over as many slots as it likes (`function` and the files that it calls,
//! through `builder`). Then `simplify` removes the needless ops, and `slots` packs the frame.

mod assembly;
mod atomic;
mod builder;
mod call;
mod constant;
mod control;
pub mod debug;
mod firmware;
mod float;
mod function;
mod global;
mod instruction;
mod integer;
mod intrinsic;
mod layout;
mod linker;
mod memory;
mod processor;
mod receivers;
mod registers;
mod rust;
mod simplify;
mod slots;
mod sse2;
mod start;
mod user;
mod variables;
mod variadic;
mod vector;

use everypath_ir::{Operand, Program};
use smallvec::SmallVec;

use crate::binding::Module;
pub use function::is_unoptimised;
pub use linker::ALLOCATOR;
use linker::{Linker, Pending};
pub use start::is_constructor;
pub use user::{UserModule, find_entry, specs_of};

/// The scalars of one LLVM value, in order.
type Scalars = SmallVec<[Operand; 4]>;

/// Names a construct that has no lowering. Reaching it cuts the path.
struct Unsupported(String);

type Lowered<T = ()> = Result<T, Unsupported>;

fn unsupported<T>(construct: impl Into<String>) -> Lowered<T> {
    Err(Unsupported(construct.into()))
}

/// Lowers all that the entry point can reach, in an order that depends on the modules alone.
pub fn lower(user: &UserModule, runtime: Option<Module>, assumes: &mut Vec<String>) -> Program {
    let mut linker = Linker::new(user, runtime);
    let destructors = start::synthesise_destructors(&mut linker);
    // Specs come first, so that their functions and variables have the same ids whatever the entry point is.
    for entry in user.shared_specs().into_iter().chain([user.entry]) {
        start::synthesise(&mut linker, user, entry, destructors);
        while let Some(pending) = linker.next_pending() {
            match pending {
                Pending::Function(id, function, origin) => function::lower(&mut linker, id, function, origin),
                Pending::Global(id, variable, origin) => global::lower(&mut linker, id, variable, origin),
            }
        }
    }
    assumes.extend(linker.asks_about_processor.then(|| processor::ASSUMPTION.into()));
    assumes.extend(linker.has_random_hashes.then(|| rust::ASSUMPTION.into()));
    linker.finish()
}
