//! The flags that say how Rust is built.

use everypath_rust::{Addition, Options};

#[derive(clap::Args, Clone)]
#[group(id = "rust-flags")]
pub struct Flags {
    /// Turn on these features of a Cargo package
    #[arg(long, short = 'F', value_name = "LIST", value_delimiter = ',', help_heading = "Rust")]
    features: Vec<String>,
    /// Turn on all of its features
    #[arg(long, help_heading = "Rust")]
    all_features: bool,
    /// Turn off its default features
    #[arg(long, help_heading = "Rust")]
    no_default_features: bool,
    /// Look in this package of the workspace
    #[arg(long = "package", short = 'p', value_name = "NAME", help_heading = "Rust")]
    packages: Vec<String>,
    /// Look in all packages of the workspace
    #[arg(long, help_heading = "Rust")]
    workspace: bool,
    /// Pass a flag to rustc
    #[arg(long = "rustc-flag", value_name = "FLAG", allow_hyphen_values = true, help_heading = "Rust")]
    rustc_flags: Vec<String>,
    /// The generated harnesses of functions.
    #[arg(skip)]
    pub additions: Vec<Addition>,
}

impl Flags {
    pub fn options(&self) -> Options {
        Options {
            features: self.features.clone(),
            has_all_features: self.all_features,
            lacks_default_features: self.no_default_features,
            packages: self.packages.clone(),
            is_whole_workspace: self.workspace,
            rustc_flags: self.rustc_flags.clone(),
            additions: self.additions.clone(),
            c_compiler: std::env::current_exe().ok(),
            kept: None,
        }
    }
}
