//! Compares two functions, by proving a generated program that calls both.

mod report;
mod sides;
mod verdict;

use anyhow::{Result, bail};
use everypath_artifacts::file_names;
use everypath_harness::Comparison;
use everypath_outcome::BugKind;

use self::report::Reporter;
use self::sides::Sides;
use crate::function::rust;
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
    let sides = Sides::read(&proof, flags.requires.as_deref())?;
    let subjects = sides.subjects.each_ref();
    if let Some(name) =
        proof.uninterpreted.iter().find(|name| subjects.iter().any(|subject| subject.defines(name)))
    {
        bail!(
            "--uninterpreted {name}: each side has its own copy of what its file defines; move `{name}` to a \
             further file, and name that after the two sides"
        );
    }
    let comparison = Comparison::new(subjects, &sides.choices, sides.requirement, &flags.ignored_globals)?;

    // With the generated files among the results, a replay builds from the user's sources as they are then.
    let folder = OutFolder::claim(proof.run.out.as_deref())?;
    let generated = file_names::SIDES.map(|name| folder.path().join(name));
    let description = folder.path().join(file_names::DESCRIPTION);
    for (name, source) in file_names::SIDES.iter().zip(&comparison.sources) {
        folder.write(name, source.text.as_bytes())?;
    }
    proof.run.files.splice(..2, generated.clone());
    proof.run.java.sides = sides.java_files;
    rust::add(&mut proof.run, sides.additions);
    rust::keep(&proof.run, &folder)?;
    proof.run.entry = Some(everypath_harness::ENTRY.into());
    proof.run.checks = proof.run.checks.with(BugKind::Assertion);
    let reporter =
        Reporter { subjects, labels: sides.labels, comparison: &comparison, folder: HeldFolder::new(folder) };
    let entries = verify::execute(&proof, &reporter, &|summary| verdict::print(&reporter, summary));
    if entries.is_err() && !description.exists() {
        // Alone they would keep the next run from taking the folder.
        let added = description.with_file_name(file_names::RUST_HARNESS);
        generated.iter().chain([&added]).for_each(|file| drop(std::fs::remove_file(file)));
    }
    Ok(verify::status(&entries?))
}
