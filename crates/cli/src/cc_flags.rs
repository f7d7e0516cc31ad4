//! The flags of `run` that change the program.

use clap::value_parser;
use everypath_llvm::Rewrites;

#[derive(clap::Args, Clone)]
pub struct RewriteFlags {
    /// Call G in place of F, which may be static or a library's
    #[arg(long = "stub", value_name = "F=G", value_parser = pair, help_heading = "Program")]
    stubs: Vec<(String, String)>,
    /// Let F do nothing but return a new input
    #[arg(long = "havoc", value_name = "F", help_heading = "Program")]
    havocs: Vec<String>,
    /// Run a harness for CBMC: unset memory and nondet_* functions are inputs, and leaks are no bugs
    #[arg(long, help_heading = "Program")]
    pub cbmc: bool,
    /// The longest input for LLVMFuzzerTestOneInput, in bytes [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1 << 20), help_heading = "Program")]
    max_len: Option<u32>,
}

impl RewriteFlags {
    pub fn rewrites(&self) -> Rewrites {
        Rewrites {
            stubs: self.stubs.clone(),
            havocs: self.havocs.clone(),
            max_len: self.max_len,
            is_for_cbmc: self.cbmc,
        }
    }
}

fn pair(text: &str) -> Result<(String, String), String> {
    let names = text.split_once('=').filter(|(name, stub)| !name.is_empty() && !stub.is_empty());
    let (name, stub) = names.ok_or("expected the names of two functions, such as read=fake_read")?;
    Ok((name.into(), stub.into()))
}
