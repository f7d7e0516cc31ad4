//! A native object from stored bitcode, for code that is newer than the user's clang or has threads.

use crate::Error;
use crate::binding::{self, AttributeKind, Context, Fit, Linkage};
use crate::input::{self, Input};

/// What an entry point other than `main` is called in the object, since its own name may be none of C's.
pub const NATIVE_ENTRY: &str = "everypath_native_entry";
const NAME: &str = "the stored program";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sanitizer {
    None,
    /// From C sources, with UBSan and LeakSanitizer.
    Address,
    /// It cannot share a build with the others.
    Memory,
    Thread,
}

/// With `thread_hooks`, the names of the functions that have one, the program can follow a schedule.
pub fn native_object(
    bitcode: Vec<u8>,
    entry: &str,
    sanitizer: Sanitizer,
    thread_hooks: Option<Vec<String>>,
) -> Result<Vec<u8>, Error> {
    let (input, entry) = (Input::bitcode(NAME.into(), bitcode), entry.to_owned());
    input::open_library_for([&input].into_iter(), Fit::Quickest)?;
    binding::guarded(move || {
        let context = Context::new();
        let module = input.parse(&context)?;
        if let Some(function) = module.symbol(&entry).filter(|_| entry != "main") {
            function.rename(NATIVE_ENTRY);
            function.make_external();
        }
        // An optimised build may never have linked the external definitions of `inline` functions.
        let copies = module.functions().filter(|function| matches!(function.linkage(), Linkage::InlineCopy));
        copies.for_each(|function| function.make_weak());
        if let Some(hooked) = &thread_hooks {
            crate::thread_hooks::insert(module, hooked);
        }
        let failure = |message| Error::BrokenInput { name: NAME.into(), message };
        let instrument = |attribute: &str, pass: &str| {
            let defined = module.functions().filter(|function| !function.is_declaration());
            defined.for_each(|function| function.add_function_attribute(AttributeKind::named(attribute)));
            module.run_passes(pass).map_err(failure)
        };
        match sanitizer {
            Sanitizer::None => {}
            Sanitizer::Address => instrument("sanitize_address", "asan")?,
            Sanitizer::Memory => instrument("sanitize_memory", "msan")?,
            Sanitizer::Thread => instrument("sanitize_thread", "tsan-module,function(tsan)")?,
        }
        module.to_object().map_err(failure)
    })
}
