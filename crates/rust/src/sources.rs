//! Tells by their contents whether the sources of a build have changed. Times mislead: an older file may replace one.
//!
//! A `list` is what rustc or Cargo says it has read, in the form of a makefile's rules.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Error;
use crate::toolchain::digest;

pub fn are_as_stamped(list: &Path, stamp: &Path) -> bool {
    fs::read_to_string(stamp).is_ok_and(|stamp| stamp == contents_of(list))
}

/// A source that was saved during the build may not be in it, so then nothing is vouched for.
pub fn stamp(list: &Path, stamp: &Path, build_started: SystemTime) -> Result<(), Error> {
    let during_the_build = build_started..SystemTime::now();
    let mut times = files_in(&text_of(list)).into_iter().filter_map(|file| modified(&file));
    if times.any(|time| during_the_build.contains(&time)) {
        return Ok(());
    }
    fs::write(stamp, contents_of(list)).map_err(Error::at(stamp))
}

/// The sources that Cargo has built in one target folder, each with its digest.
pub struct Ledger {
    file: PathBuf,
    digests: BTreeMap<String, String>,
}

impl Ledger {
    pub fn open(folder: &Path) -> Self {
        let file = folder.join("sources.json");
        Self { digests: serde_json::from_str(&text_of(&file)).unwrap_or_default(), file }
    }

    /// Whether a source has changed in a way that Cargo, which goes by times, would miss.
    pub fn has_backdated_source(&self) -> bool {
        let written = modified(&self.file);
        self.digests.iter().any(|(name, known)| {
            modified(name.as_ref()) <= written && fs::read(name).is_ok_and(|bytes| digest(bytes) != *known)
        })
    }

    pub fn update(mut self, list: &Path) -> Result<(), Error> {
        let listed = files_in(&text_of(list)).into_iter().map(|file| file.display().to_string());
        let names: Vec<String> = listed.chain(std::mem::take(&mut self.digests).into_keys()).collect();
        let read = |name: String| fs::read(&name).ok().map(|bytes| (name, digest(bytes)));
        let digests: BTreeMap<_, _> = names.into_iter().filter_map(read).collect();
        fs::write(&self.file, serde_json::json!(digests).to_string()).map_err(Error::at(&self.file))
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|file| file.modified()).ok()
}

fn contents_of(list: &Path) -> String {
    let text = text_of(list);
    let variables = text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    // A file that cannot be read never counts as unchanged.
    let read = |file: &PathBuf| fs::read(file).map_err(|_| SystemTime::now());
    let contents: Vec<_> = files_in(&text).iter().map(read).collect();
    digest((contents, variables.map(std::env::var_os).collect::<Vec<_>>()))
}

fn text_of(list: &Path) -> String {
    String::from_utf8_lossy(&fs::read(list).unwrap_or_default()).into_owned()
}

fn files_in(rules: &str) -> Vec<PathBuf> {
    let first = rules.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let names = first.split_once(": ").map_or("", |(_, names)| names).split_whitespace();
    names.map(|name| name.replace('\0', " ").into()).collect()
}
