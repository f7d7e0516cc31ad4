//! The harness of a function as a file for the user to keep.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use everypath_harness::Trial;
use everypath_llvm::CompileOptions;

use super::{Shapes, harnessed};

/// C with a `main`, which includes `file` by a path that is right from `written_to`, or else from any folder.
pub fn harness_text(
    file: &Path,
    compile: &CompileOptions,
    function: &str,
    shapes: &Shapes,
    written_to: Option<&Path>,
) -> Result<Vec<u8>> {
    let (_, subject) = harnessed::find(&[file.into()], function, compile)?;
    let signature = subject.signatures().iter().find(|signature| signature.name == function);
    let signature = signature.context("the function has no debug information; leave out `nodebug`")?;
    let choices = shapes.choices();
    let trial = Trial::new(&subject, signature, &choices)?;
    shapes.check_names(&trial.chosen, &format!("`{}`", signature.prototype))?;
    let absolute = std::path::absolute(file).with_context(|| format!("cannot find {}", file.display()))?;
    let relative = written_to.and_then(|harness| relative_path(harness, &absolute));
    let text = relative.and_then(|path| trial.editable(&path).ok());
    Ok(text.map_or_else(|| trial.editable(&absolute), Ok)?.into_bytes())
}

/// From the folder of one file to another file. Links among the folders are followed, as the compiler will.
fn relative_path(from: &Path, to: &Path) -> Option<PathBuf> {
    let folder = |file: &Path| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
    let (start, end) = (folder(from)?, folder(to)?);
    let shared =
        start.components().zip(end.components()).take_while(|(first, second)| first == second).count();
    let up = start.components().skip(shared).map(|_| Component::ParentDir);
    Some(up.chain(end.components().skip(shared)).collect::<PathBuf>().join(to.file_name()?))
}
