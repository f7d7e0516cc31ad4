//! Writes the files of an export, and never replaces another unasked.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::file_names;

pub struct Output {
    folder: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// Tests of an earlier export in these would pass for part of this one.
    test_folders: Vec<PathBuf>,
}

impl Output {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), files: BTreeMap::new(), test_folders: Vec::new() }
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn add(&mut self, name: &str, content: Vec<u8>) {
        self.files.insert(self.path_of(name), content);
    }

    pub fn own_tests_in(&mut self, folders: [&str; 2]) {
        self.test_folders = folders.map(|name| self.path_of(name)).into();
    }

    /// Writes nothing if anything is in the way.
    pub fn write(mut self, may_replace: bool) -> Result<()> {
        if self.folder.exists() && !self.folder.is_dir() {
            bail!("--out {} is a file; name a folder", self.folder.display());
        }
        if self.path_of(file_names::DESCRIPTION).exists() && self.path_of(file_names::LOG).exists() {
            bail!(
                "{} holds the results of a run, which the next one replaces; name another folder with --out",
                self.folder.display()
            );
        }
        let listed = self.test_folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let tests = listed.filter(|entry| entry.file_name().to_str().is_some_and(file_names::is_raw_test));
        let stale: Vec<_> =
            tests.map(|entry| entry.path()).filter(|path| !self.files.contains_key(path)).collect();
        self.files
            .retain(|path, content| !(path.is_file() && fs::read(path).is_ok_and(|there| there == *content)));
        let in_the_way = self.files.keys().chain(&stale).find(|path| path.symlink_metadata().is_ok());
        if let Some(path) = in_the_way.filter(|_| !may_replace) {
            bail!(
                "{} is there already and would change; pass --force, or name another folder with --out",
                path.display()
            );
        }
        for (path, content) in &self.files {
            replace(path, content).with_context(|| format!("cannot write {}", path.display()))?;
        }
        stale.iter().try_for_each(|path| {
            fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
        })
    }
}

/// A full disk leaves the old file whole.
fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mode = if path.extension().is_some_and(|ending| ending == "sh") { 0o777 } else { 0o666 };
    let mut draft =
        tempfile::Builder::new().permissions(fs::Permissions::from_mode(mode)).tempfile_in(folder)?;
    draft.write_all(content)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error.into())
}
