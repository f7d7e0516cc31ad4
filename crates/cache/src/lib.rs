//! Files kept between runs. Each appears under its final name whole or not at all, so runs may race.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[derive(Debug, thiserror::Error)]
#[error("cannot write to the cache in {}: {reason}; set EVERYPATH_CACHE to a writable folder", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub reason: io::Error,
}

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
    attempt().map_err(|reason| Error { path: root, reason })
}

/// Likewise for a folder, which `fill` finds empty. Its error is not the cache's.
pub fn publish_made<E: From<Error>>(path: &Path, fill: impl FnOnce(&Path) -> Result<(), E>) -> Result<(), E> {
    let mut failure = None;
    let published = publish(path, |draft| {
        fs::create_dir(draft)?;
        failure = fill(draft).err();
        if failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    });
    failure.map_or(Ok(()), Err).and_then(|()| Ok(published?))
}

pub fn write_checked(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    publish(path, |draft| fs::write(draft, [bytes, &checksum(bytes)].concat()))
}

/// A damaged entry counts as missing, and so is made again.
pub fn read_checked(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let stored = bytes.split_off(bytes.len().checked_sub(size_of::<u32>())?);
    (stored == checksum(&bytes)).then_some(bytes)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

/// Removes the oldest files of a kind, until the rest fit into `most_bytes`.
pub fn trim(kind: &str, most_bytes: u64) {
    let entries = fs::read_dir(root()).into_iter().flatten().flatten();
    let of_kind =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&format!("{kind}-")));
    let mut files: Vec<_> =
        of_kind.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut total = 0;
    for (metadata, path) in files {
        total += metadata.len();
        if total > most_bytes {
            // Another run may have removed it first.
            fs::remove_file(path).ok();
        }
    }
}

pub fn root() -> PathBuf {
    let folder = match env::var_os("EVERYPATH_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => folder.into(),
        None => dirs::cache_dir().unwrap_or_default().join("everypath"),
    };
    std::path::absolute(&folder).unwrap_or(folder)
}
