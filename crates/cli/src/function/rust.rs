//! Functions of Rust among the files of a command.

use std::path::Path;

use anyhow::Result;
use everypath_artifacts::file_names::RUST_HARNESS;
use everypath_harness::Error;
use everypath_harness::rust::Function;
use everypath_rust::{ADDED_FILE, Addition};

use super::harnessed::is_source;
use crate::run::{self, OutFolder};

pub fn is_rust(path: &Path) -> bool {
    everypath_rust::is_source(path) || everypath_rust::is_package(path)
}

/// With the place of its file among the others. `None` if it is to be looked for in C.
pub fn find(flags: &run::Arguments, name: &str) -> Result<Option<(usize, Function)>> {
    let Some(place) = flags.files.iter().position(|file| is_rust(file)) else { return Ok(None) };
    match Function::find(&flags.files[place], name, &flags.rust.options()) {
        Err(Error::UnknownFunction { .. }) if flags.files.iter().any(|file| is_source(file)) => Ok(None),
        found => Ok(Some((place, found?))),
    }
}

/// Makes the crates that get these additions part of the program.
pub fn add(flags: &mut run::Arguments, additions: Vec<Addition>) {
    flags.files.extend(additions.first().map(|first| first.root.clone()));
    flags.rust.additions = additions;
}

/// Writes the additions among the results, for the user to read.
pub fn keep(flags: &run::Arguments, folder: &OutFolder) -> Result<()> {
    let texts: Vec<_> = flags.rust.additions.iter().map(|addition| addition.text.as_str()).collect();
    if texts.is_empty() { Ok(()) } else { folder.write(RUST_HARNESS, texts.join("\n").as_bytes()) }
}

pub fn is_added(file: &str) -> bool {
    Path::new(file).ends_with(ADDED_FILE)
}
