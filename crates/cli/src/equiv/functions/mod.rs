//! Compares two functions, by proving a generated program that calls both.

mod report;
mod verdict;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names;
use everypath_harness::{Comparison, Subject};
use everypath_outcome::BugKind;

use self::report::Reporter;
use crate::run::{HeldFolder, OutFolder};
use crate::{Status, verify};

#[derive(clap::Args)]
pub struct Flags {
    /// Compare only on inputs for which this function, which has the same parameters, is not zero
    #[arg(long, value_name = "FUNCTION", help_heading = "Functions")]
    requires: Option<String>,
    /// Let this global variable start with its initial value, and do not compare it
    #[arg(long = "ignore-global", value_name = "NAME", help_heading = "Functions")]
    ignored_globals: Vec<String>,
}

impl Flags {
    pub fn first_given(&self) -> Option<&'static str> {
        let flags =
            [("--requires", self.requires.is_some()), ("--ignore-global", !self.ignored_globals.is_empty())];
        flags.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }
}

pub fn compare(arguments: &super::Arguments) -> Result<Status> {
    let (flags, mut proof) = (&arguments.functions, arguments.verify.clone());
    let setup = proof.run.setup()?;
    if setup.alloc_may_fail {
        bail!(
            "two functions do not allocate alike, so no failure is the same for both; leave out --alloc-may-fail"
        );
    }
    let options = proof.run.request(&setup).compile;
    // A side that is nothing at all says more than a program beside it that names no function.
    proof.run.files[..2]
        .iter()
        .filter(|side| !side.exists())
        .try_for_each(|side| split_side(side).map(drop))?;
    let read = |side: &PathBuf| {
        let (file, function) = split_side(side)?;
        anyhow::Ok(Subject::read(file, function, flags.requires.as_deref(), &options)?)
    };
    let subjects = [&read(&proof.run.files[0])?, &read(&proof.run.files[1])?];
    if let Some(name) =
        proof.uninterpreted.iter().find(|name| subjects.iter().any(|subject| subject.defines(name)))
    {
        bail!(
            "--uninterpreted {name}: each side has its own copy of what its file defines; move `{name}` to a \
             further file, and name that after the two sides"
        );
    }
    let comparison = Comparison::new(
        subjects,
        &proof.target.shapes.choices(),
        flags.requires.as_deref(),
        &flags.ignored_globals,
    )?;

    // With the generated files among the results, a replay builds from the user's sources as they are then.
    let folder = OutFolder::claim(proof.run.out.as_deref())?;
    let generated = file_names::SIDES.map(|name| folder.path().join(name));
    let description = folder.path().join(file_names::DESCRIPTION);
    for (name, source) in file_names::SIDES.iter().zip(&comparison.sources) {
        folder.write(name, source.text.as_bytes())?;
    }
    proof.run.files.splice(..2, generated.clone());
    proof.run.entry = Some(everypath_harness::ENTRY.into());
    proof.run.checks = proof.run.checks.with(BugKind::Assertion);
    let reporter = Reporter { subjects, comparison: &comparison, folder: HeldFolder::new(folder) };
    let entries = verify::execute(&proof, &reporter, &|summary| verdict::print(&reporter, summary));
    if entries.is_err() && !description.exists() {
        // Alone they would keep the next run from taking the folder.
        generated.iter().for_each(|file| drop(std::fs::remove_file(file)));
    }
    Ok(verify::status(&entries?))
}

fn split_side(side: &Path) -> Result<(&Path, &str)> {
    let bytes = side.as_os_str().as_bytes();
    let parts = bytes.iter().rposition(|&byte| byte == b':').and_then(|colon| {
        let function = str::from_utf8(&bytes[colon + 1..]).ok().filter(|name| !name.is_empty())?;
        Some((Path::new(OsStr::from_bytes(&bytes[..colon])), function))
    });
    parts.with_context(|| match side.exists() {
        true => format!(
            "{0} names no function; write both sides as {0}:FUNCTION, or name two programs",
            side.display()
        ),
        false => format!("{} is not a file, nor of the form FILE:FUNCTION; check the path", side.display()),
    })
}
