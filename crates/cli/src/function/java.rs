//! Methods of Java among the files of a command.

use std::path::Path;

use anyhow::Result;
use everypath_artifacts::file_names::JAVA_HARNESS;
use everypath_harness::java::Trial;
use everypath_jvm::Signature;
use everypath_outcome::BugKind;

use super::Shapes;
use crate::run::{self, OutFolder};

/// `file` is one of the flags' files, or a side of a comparison beside them.
pub fn find(flags: &run::Arguments, file: Option<&Path>, name: &str) -> Result<Signature> {
    let mut files: Vec<_> = file.into_iter().map(Path::to_path_buf).collect();
    files.extend(
        flags
            .files
            .iter()
            .filter(|other| everypath_jvm::is_java(other) && other.is_file() && Some(other.as_path()) != file)
            .cloned(),
    );
    Ok(Signature::find(&everypath_jvm::build(&files, &flags.class_path)?, name)?)
}

/// Claims the folder of results, writes the harness there, and makes the flags run that.
pub fn harness(flags: &mut run::Arguments, name: &str, shapes: &Shapes) -> Result<OutFolder> {
    shapes.refuse_those_for_c()?;
    let method = Signature::find(&everypath_jvm::build(&flags.files, &flags.class_path)?, name)?;
    let trial = Trial::new(&method, &shapes.choices(), flags.checks.contains(BugKind::Exception))?;
    let folder = OutFolder::claim(flags.out.as_deref())?;
    folder.write(JAVA_HARNESS, trial.text.as_bytes())?;
    flags.files.push(folder.path().join(JAVA_HARNESS));
    (flags.entry, flags.java.assumes) = (Some(trial.entry), trial.assumes);
    Ok(folder)
}
