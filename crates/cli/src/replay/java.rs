//! Runs the tests of a Java program on the JVM.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use everypath_export::shell_word;
use everypath_jvm::Built;
use everypath_outcome::{Bug, BugKind};

use super::launcher::NativeRun;
use crate::stored_run::StoredRun;

/// The first ones make it start quickly, and the others make it the JVM that the engine models.
const FLAGS: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -ea -XX:-ShowCodeDetailsInExceptionMessages \
    -XX:-OmitStackTraceInFastThrow -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Duser.language=en -Duser.country=US";

/// The launcher prints this before the name of the class.
const UNCAUGHT: &str = "everypath-uncaught: ";

pub struct Jvm {
    /// Takes the program's arguments.
    pub script: PathBuf,
    /// What a sandbox must show.
    pub paths: Vec<PathBuf>,
    _built: Built,
}

impl Jvm {
    pub fn new(run: &StoredRun, scratch: &Path) -> Result<Self> {
        run.warn_of_changed_sources("replaying it as it is now");
        let (files, libraries) = run.java_files();
        let built = everypath_jvm::build(&files, &libraries)
            .context("a replay builds the program from its files as they are now")?;
        let mut paths = [std::slice::from_ref(&built.runtime), &built.class_path].concat();
        let words =
            [built.jdk.java().into(), everypath_jvm::joined(&paths), run.description.entry.clone().into()];
        let [java, class_path, entry] = words.map(|word: std::ffi::OsString| shell_word(word.as_bytes()));
        let script = scratch.join("java");
        fs::write(&script, format!("#!/bin/sh\nLC_ALL=C.UTF-8 exec {java} {FLAGS} -cp {class_path} everypath.internal.Launcher {entry} \"$@\"\n"))
            .and_then(|()| fs::set_permissions(&script, fs::Permissions::from_mode(0o755)))
            .with_context(|| format!("cannot write {}", script.display()))?;
        paths.extend([built.jdk.home.clone(), script.clone()]);
        Ok(Self { script, paths, _built: built })
    }
}

/// The message of a bug begins with the class of its exception.
pub fn evidence(bug: &Bug, native: &NativeRun) -> Option<String> {
    let stderr = String::from_utf8_lossy(&native.stderr);
    let class = stderr.rsplit_once(UNCAUGHT)?.1.lines().next()?;
    let predicted = match bug.kind {
        BugKind::StackOverflow => "java.lang.StackOverflowError",
        _ => bug.message.split([':', ',', ';']).next()?,
    };
    (class == predicted).then(|| format!("the JVM throws {class}"))
}
