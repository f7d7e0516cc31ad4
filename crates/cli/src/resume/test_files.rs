//! The files in a run's folder that belong to its tests.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use everypath_artifacts::file_names::{self, CORPUS, TestFile};

pub struct FileOfTest {
    pub test: u64,
    /// `None` for a file of the corpus.
    pub kind: Option<TestFile>,
}

impl FileOfTest {
    /// Within the run's folder.
    pub fn name(&self) -> String {
        match self.kind {
            Some(kind) => kind.name(self.test),
            None => format!("{CORPUS}/{}", file_names::raw_test(self.test)),
        }
    }
}

pub fn list(folder: &Path) -> Result<Vec<FileOfTest>> {
    let own = |name: &String| TestFile::of(name).map(|(kind, test)| FileOfTest { test, kind: Some(kind) });
    let raw = |name: &String| file_names::raw_test_number(name).map(|test| FileOfTest { test, kind: None });
    let mut files: Vec<_> = file_names_in(folder)?.iter().filter_map(own).collect();
    let corpus = folder.join(CORPUS);
    if corpus.is_dir() && !corpus.is_symlink() {
        files.extend(file_names_in(&corpus)?.iter().filter_map(raw));
    }
    Ok(files)
}

fn file_names_in(folder: &Path) -> Result<Vec<String>> {
    let entries: Vec<_> = fs::read_dir(folder)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot read {}", folder.display()))?;
    let files =
        entries.iter().filter(|entry: &&fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    Ok(files.filter_map(|entry| entry.file_name().into_string().ok()).collect())
}
