//! Makes and removes the files around a native run. Neither ever follows a link.

use std::ffi::OsStr;
use std::fs::{self, File, FileTimes, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path};
use std::time::{Duration, UNIX_EPOCH};

use rustix::fs::FileType;

use super::protocol::NewFile;

/// When the engine's calendar starts, and so the age of every file there.
const START_OF_CALENDAR: Duration = Duration::from_secs(1_700_000_000);

pub fn create_all<'a>(folder: &Path, files: impl IntoIterator<Item = &'a NewFile>) -> io::Result<()> {
    let mut folders = Vec::new();
    for file in files {
        let mut path = folder.to_owned();
        for part in Path::new(OsStr::from_bytes(&file.path)).components() {
            let Component::Normal(name) = part else { return Err(io::ErrorKind::InvalidFilename.into()) };
            ensure_folder(&path)?;
            path.push(name);
        }
        match FileType::from_raw_mode(file.mode as _) {
            FileType::Directory => {
                ensure_folder(&path)?;
                folders.push((path, file.mode));
            }
            FileType::Symlink => std::os::unix::fs::symlink(OsStr::from_bytes(&file.data), &path)?,
            _ => create_file(&path, &file.data, file.mode)?,
        }
    }
    // Last, since a folder's mode may forbid filling it.
    folders.iter().rev().try_for_each(|(path, mode)| stamp(&File::open(path)?, *mode))
}

pub fn create_file(path: &Path, data: &[u8], mode: u32) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(data)?;
    stamp(&file, mode)
}

fn stamp(file: &File, mode: u32) -> io::Result<()> {
    let time = UNIX_EPOCH + START_OF_CALENDAR;
    file.set_times(FileTimes::new().set_accessed(time).set_modified(time))?;
    file.set_permissions(Permissions::from_mode(mode & 0o1777))
}

fn ensure_folder(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(()),
        _ => fs::create_dir(path),
    }
}

/// Removes a folder whatever the modes in it. It fails at anything that is mounted there.
pub fn remove_all(folder: &Path) -> io::Result<()> {
    let device = fs::metadata(folder.parent().unwrap_or(folder))?.dev();
    let mut waiting = vec![(folder.to_owned(), false)];
    while let Some((path, is_emptied)) = waiting.pop() {
        let metadata = fs::symlink_metadata(&path)?;
        if !metadata.is_dir() {
            fs::remove_file(&path)?;
        } else if is_emptied || metadata.dev() != device {
            fs::remove_dir(&path)?;
        } else {
            fs::set_permissions(&path, Permissions::from_mode(0o700))?;
            let entries = fs::read_dir(&path)?;
            waiting.push((path, true));
            for entry in entries {
                waiting.push((entry?.path(), false));
            }
        }
    }
    Ok(())
}
