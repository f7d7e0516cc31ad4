//! The two functions that the command line names, in C, Rust or Java.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use everypath_harness::rust::{Bridge, Function, Purpose};
use everypath_harness::{Choices, Error, Subject, java};
use everypath_jvm::is_java;
use everypath_rust::Addition;

use crate::function::rust::is_rust;
use crate::verify;

pub struct Sides<'a> {
    /// Each is in C, or stands there for a function of Rust or Java.
    pub subjects: [Subject; 2],
    pub labels: [String; 2],
    pub choices: Choices,
    /// The function of `--requires`, if it is in C.
    pub requirement: Option<&'a str>,
    pub additions: Vec<Addition>,
    pub java_files: Vec<PathBuf>,
}

impl<'a> Sides<'a> {
    pub fn read(proof: &verify::Arguments, mut requirement: Option<&'a str>) -> Result<Self> {
        let (files, options) = (&proof.run.files[..2], proof.run.compile_options());
        // A side that is nothing at all says more than a program beside it that names no function.
        files.iter().filter(|side| !side.exists()).try_for_each(|side| split_side(side).map(drop))?;
        let sides = [split_side(&files[0])?, split_side(&files[1])?];
        if sides.iter().any(|(file, _)| is_rust(file)) {
            everypath_llvm::open_newest_library()?;
        }
        let (mut subjects, mut functions) = (Vec::new(), Vec::new());
        for (file, name) in sides.into_iter().filter(|(file, _)| !is_java(file)) {
            match is_rust(file) {
                true => functions.push(Function::find(file, name, &options.rust)?),
                false => subjects.push(Subject::read(file, name, requirement, &options)?),
            }
        }
        let (mut choices, mut additions) = (proof.target.shapes.choices(), Vec::new());
        if !functions.is_empty() {
            let is_in_c =
                |name: &str| subjects.iter().flat_map(Subject::signatures).any(|one| one.name == name);
            let find = |name: &str| {
                let crates = sides.iter().filter(|(file, _)| is_rust(file));
                let mut found = crates.map(|(file, _)| Function::find(file, name, &options.rust));
                let known = found.find(|found| !matches!(found, Err(Error::UnknownFunction { .. })));
                known.unwrap_or_else(|| Err(Error::UnknownRequirement(name.into())))
            };
            let own = requirement.take_if(|name| !is_in_c(name)).map(find).transpose()?;
            let purpose = Purpose::Comparing { partner: subjects.first(), requirement: own.as_ref() };
            let bridge = Bridge::new(&functions.iter().collect::<Vec<_>>(), purpose, &choices, &options)?;
            let place = usize::from(!is_rust(sides[0].0));
            let place = place.min(subjects.len());
            subjects.splice(place..place, bridge.subjects);
            (choices.sizes, additions) = (bridge.sizes, bridge.additions);
        }
        let mut java_files = Vec::new();
        for (place, (file, name)) in sides.into_iter().enumerate().filter(|(_, (file, _))| is_java(file)) {
            let find = |name| crate::function::java::find(&proof.run, Some(file), name);
            let is_in_c =
                |name: &str| subjects.iter().flat_map(Subject::signatures).any(|one| one.name == name);
            let own = requirement.take_if(|name| !is_in_c(name)).map(find).transpose()?;
            let purpose = java::Purpose::Comparing {
                side: java_files.len(),
                partner: subjects.first(),
                requirement: own.as_ref(),
            };
            let bridge = java::Bridge::new(&find(name)?, purpose, &choices, &options)?;
            subjects.insert(place, bridge.subject);
            choices.sizes = bridge.sizes;
            java_files.push(file.into());
        }
        let subjects = subjects.try_into().map_err(|_| anyhow!("name two functions"))?;
        let labels = sides.map(|(file, name)| format!("{}:{name}", file.display()));
        Ok(Self { subjects, labels, choices, requirement, additions, java_files })
    }
}

fn split_side(side: &Path) -> Result<(&Path, &str)> {
    let bytes = side.as_os_str().as_bytes();
    // A path of Rust has its colons in pairs.
    let is_alone =
        |&at: &usize| bytes[at] == b':' && bytes.get(at + 1) != Some(&b':') && !bytes[..at].ends_with(b":");
    let parts = (0..bytes.len()).rfind(is_alone).and_then(|colon| {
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
