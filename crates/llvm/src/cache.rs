//! Files kept between runs. Each appears under its final name whole or not at all, so runs may race.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::Error;

/// Where the entry of this kind that depends on `key` is kept, whether or not it is there yet.
pub fn path(kind: &str, key: impl Hash) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    root().join(format!("{kind}-{:016x}", hasher.finish()))
}

/// Makes the file or folder `path`, by letting `fill` make it under another name.
pub fn publish(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), Error> {
    let root = root();
    let attempt = || {
        fs::create_dir_all(&root)?;
        let scratch = tempfile::tempdir_in(&root)?;
        let draft = scratch.path().join("draft");
        fill(&draft)?;
        // Renaming a folder fails when another run has published it first.
        fs::rename(&draft, path).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })
    };
    attempt().map_err(|reason| Error::Cache { path: root, reason })
}

fn root() -> PathBuf {
    let folder = match env::var_os("EVERYPATH_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None => dirs::cache_dir().unwrap_or_default().join("everypath"),
    };
    std::path::absolute(&folder).unwrap_or(folder)
}
