//! The SDK and the models of the class library: their sources are embedded here, and compiled on first use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use include_dir::{Dir, File, include_dir};

use crate::{Error, Jdk};

static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/java");
static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../runtime/java");

/// The relative path and the text of each source that a program needs in order to run natively.
pub fn sdk_sources() -> Vec<(&'static Path, &'static [u8])> {
    files(&SDK).into_iter().map(|file| (file.path(), file.contents())).collect()
}

/// A folder with the classes of the SDK and the models.
pub fn classes(jdk: &Jdk) -> Result<PathBuf, Error> {
    // For work on the models: a compiled copy to use, which spares a build of everypath for each change.
    if let Some(folder) = env::var_os("EVERYPATH_JAVA_RUNTIME") {
        return Ok(folder.into());
    }
    let sources = [files(&SDK), files(&RUNTIME)].concat();
    let texts: Vec<_> = sources.iter().map(|file| (file.path(), file.contents())).collect();
    let folder = everypath_cache::path("java", (texts, jdk.version));
    if !folder.is_dir() {
        let scratch = tempfile::tempdir().map_err(Error::Scratch)?;
        let paths: Vec<_> = sources.iter().map(|file| scratch.path().join(file.path())).collect();
        for (path, file) in paths.iter().zip(&sources) {
            let folder = fs::create_dir_all(path.parent().unwrap_or(scratch.path()));
            folder.and_then(|()| fs::write(path, file.contents())).map_err(Error::Scratch)?;
        }
        everypath_cache::publish_made(&folder, |draft| {
            jdk.compile(&paths, &[], &["-XDstringConcat=inline"], draft).map(drop)
        })?;
    }
    Ok(folder)
}

fn files(folder: &'static Dir) -> Vec<&'static File<'static>> {
    let sources =
        folder.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "java"));
    sources.chain(folder.dirs().flat_map(files)).collect()
}
