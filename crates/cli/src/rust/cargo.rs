//! `cargo everypath`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::printable;
use everypath_rust::MANIFEST;

use super::{series, starts};
use crate::{Status, terminal, verify};

const HIDDEN_FLAGS: [&str; 13] = [
    "entry",
    "function",
    "sizes",
    "max_elements",
    "link_depth",
    "passed",
    "conditions",
    "cbmc",
    "defines",
    "include_dirs",
    "clang_flags",
    "uninterpreted",
    "no_path_sat",
];

/// Run the harnesses of a Cargo package, and print a table. This is `cargo everypath`
#[derive(clap::Args)]
#[group(id = "cargo")]
#[command(after_help = EXIT_STATUS_HELP, mut_args = adapt_flag)]
pub struct Arguments {
    #[command(flatten)]
    verify: verify::Arguments,
    /// The package [default: Cargo.toml, here or in a folder above]
    #[arg(long, value_name = "PATH", help_heading = "Rust")]
    manifest_path: Option<PathBuf>,
    /// Prove each harness as `verify` does, in place of listing its paths
    #[arg(long, help_heading = "Rust")]
    prove: bool,
    /// Only print the names of the harnesses
    #[arg(long, help_heading = "Rust")]
    list: bool,
}

const EXIT_STATUS_HELP: &str = "Exit status: the worst of the harnesses', in the order 0 passed, 3 undecided, 1 failed, \
    2 bad usage or input, 4 a fault in everypath itself.";

fn adapt_flag(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "files" => flag.required(false).value_name("FILTER").help(
            "Run only the harnesses whose names contain one of these. A file, such as x.c, is linked in",
        ),
        "out" => flag.help("Write the results into this folder [default: target/everypath/results]"),
        "max_time" => flag.help("Stop each harness after this long, such as 30s, 5min or 1h [default: 60s]"),
        name if HIDDEN_FLAGS.contains(&name) => flag.hide(true),
        _ => flag,
    }
}

pub fn cargo(arguments: &Arguments) -> Result<Status> {
    let manifest = arguments.manifest_path.clone().or_else(nearest_manifest).with_context(|| {
        format!("there is no {MANIFEST} here or in a folder above; go into a package, or name one with --manifest-path")
    })?;
    if !everypath_rust::is_package(&manifest) {
        bail!("--manifest-path {}: name a package's {MANIFEST}", manifest.display());
    }
    if arguments.verify.target.function.is_some() {
        bail!("`cargo everypath` runs harnesses; for one function, use `everypath run . --function NAME`");
    }
    let mut flags = arguments.verify.run.clone();
    // No harness has a dot in its name.
    let (files, filters): (Vec<_>, Vec<_>) =
        flags.files.drain(..).partition(|word| word.extension().is_some());
    flags.files = [manifest.clone()].into_iter().chain(files).collect();
    let mut starts = starts::find(&flags)?.unwrap_or_default();
    starts::harnesses_only(&mut starts, &manifest)?;
    let known = starts::listed(&starts);
    starts.retain(|start| {
        filters.is_empty() || filters.iter().any(|part| start.name.contains(&*part.to_string_lossy()))
    });
    if starts.is_empty() {
        bail!("no harness has such a name; {known}");
    }
    if arguments.list {
        starts.iter().for_each(|start| terminal::print(&printable(&start.name)));
        return Ok(Status::Clean);
    }
    flags.out =
        flags.out.or_else(|| Some(everypath_rust::own_folder(&starts[0].flags.files[0])?.join("results")));
    match arguments.prove {
        true => series::run_all(&flags, starts, &|flags| super::prove_one(&arguments.verify, flags)),
        false => series::run_all(&flags, starts, &super::run_one),
    }
}

fn nearest_manifest() -> Option<PathBuf> {
    std::env::current_dir().ok()?.ancestors().map(|folder| folder.join(MANIFEST)).find(|file| file.is_file())
}
