//! Gives a libFuzzer harness a `main`.

use crate::binding::{Context, DataLayout, Module};
use crate::input::{Input, Unit};
use crate::{Error, SUPPORT_ATTRIBUTE};

pub const HARNESS: &str = "LLVMFuzzerTestOneInput";
pub const DEFAULT_MAX_LEN: u32 = 16;

pub fn is_harness(module: Module) -> bool {
    let defines = |name| module.symbol(name).is_some_and(|symbol| !symbol.is_declaration());
    defines(HARNESS) && !defines("main")
}

pub fn add_driver(context: &Context, module: Module, max_len: u32) -> Result<(), Error> {
    let pointer_width = DataLayout::new(&module.data_layout()).pointer_bytes() * 8;
    let text = format!(
        "target datalayout = \"{}\"\ntarget triple = \"{}\"\n{}",
        module.data_layout(),
        module.triple(),
        fuzz_driver(max_len, pointer_width)
    );
    let driver = Input::text("the driver for libFuzzer harnesses".into(), text.into()).unit(context)?;
    Unit { name: "the harness".into(), module }.absorb(context, driver).map(drop)
}

/// The text, in LLVM's language, of a `main` that calls the harness once.
pub fn fuzz_driver(max_len: u32, pointer_width: u32) -> String {
    include_str!("fuzz_driver.ll")
        .replace("MAX_LEN", &max_len.to_string())
        .replace("WORD", &format!("i{pointer_width}"))
        .replace("SUPPORT", SUPPORT_ATTRIBUTE)
}
