//! Finds a run's source files, and tells whether they are still what was compiled.

use std::cell::OnceCell;
use std::fs;
use std::path::{Component, Path, PathBuf};

use everypath_artifacts::file_names;
use everypath_artifacts::wording::printable;
use everypath_ir::Position;
use everypath_report::{Mark, Place, Source, SourceState};
use md5::{Digest, Md5};
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::source_text::SourceText;
use crate::stored_run::StoredRun;

const LARGEST_FILE: u64 = 4 << 20;
const MOST_TEXT: usize = 24 << 20;
const MD5_DIGITS: usize = 32;

pub struct Sources<'a> {
    stored: &'a StoredRun,
    /// Once for each file, under however many names the program has it.
    pub files: Vec<Source>,
    /// For each of the program's files.
    indexes: Vec<usize>,
    /// For each of `files`, read when it is first needed.
    found: Vec<OnceCell<Found>>,
    bitcode: OnceCell<Vec<u8>>,
}

struct Found {
    path: PathBuf,
    state: SourceState,
    text: Option<SourceText>,
}

impl<'a> Sources<'a> {
    pub fn new(stored: &'a StoredRun) -> Self {
        let mut sources = Self {
            stored,
            files: Vec::new(),
            indexes: Vec::new(),
            found: Vec::new(),
            bitcode: OnceCell::new(),
        };
        let mut by_path = FxHashMap::default();
        for (name, directory) in stored.program.files.iter().zip(&stored.program.directories) {
            let path = sources.original_path(&Path::new(directory).join(name));
            let index = *by_path.entry(path.clone()).or_insert_with(|| sources.add(name, path));
            sources.indexes.push(index);
        }
        if sources.files.is_empty() {
            sources.named("<unknown>", 0);
        }
        sources
    }

    pub fn place(&self, position: Position) -> Place {
        Place { file: self.indexes.get(position.file.0 as usize).copied().unwrap_or(0), line: position.line }
    }

    pub fn named(&mut self, name: &str, line: u32) -> Place {
        let file = match self.stored.program.files.iter().position(|known| known == name) {
            Some(file) => self.indexes[file],
            None => self.add(name, self.original_path(Path::new(name))),
        };
        Place { file, line }
    }

    /// `column` counts bytes from 1.
    pub fn mark(&self, place: Place, column: u32, message: &str) -> Mark {
        let found = self.find(place.file);
        let text = found.text.as_ref().filter(|_| found.state != SourceState::Changed);
        let span = text
            .and_then(|text| text.utf16_span(Position { line: place.line, column, ..Position::default() }));
        Mark { place, span, message: printable(message) }
    }

    pub fn finish(mut self, limits: &mut Vec<String>) -> Vec<Source> {
        let (mut room, mut left_out) = (MOST_TEXT, 0);
        // If not all fit, those in which something happened matter more.
        let mut order: Vec<_> = (0..self.files.len()).collect();
        order.retain(|&file| !self.files[file].lines.is_empty() || self.found[file].get().is_some());
        order.sort_by_key(|&file| {
            (self.found[file].get().is_none(), self.files[file].lines.iter().all(|line| line.count == 0))
        });
        for file in order {
            let found = self.find(file);
            let (path, state) = (found.path.clone(), found.state);
            let text = found.text.as_ref().map(SourceText::lines_of_text).filter(|text| text.len() <= room);
            room -= text.as_ref().map_or(0, String::len);
            left_out += usize::from(text.is_none() && state != SourceState::Missing);
            let source = &mut self.files[file];
            (source.path, source.state, source.text) = (path, state, text);
        }
        if left_out > 0 {
            let (one, all) = (LARGEST_FILE >> 20, MOST_TEXT >> 20);
            limits.push(format!(
                "The text of {left_out} files is left out: one may have {one} MiB, and all {all} MiB."
            ));
        }
        self.files
    }

    fn add(&mut self, name: &str, path: PathBuf) -> usize {
        let (lines, branches, functions) = Default::default();
        let state = SourceState::Unverified;
        self.files.push(Source {
            name: printable(name),
            path,
            state,
            text: None,
            same_text_as: None,
            lines,
            branches,
            functions,
        });
        self.found.push(OnceCell::new());
        self.files.len() - 1
    }

    /// The program has names only as UTF-8, and the description has the bytes of those that were given.
    fn original_path(&self, named: &Path) -> PathBuf {
        let description = &self.stored.description;
        let directory = description.directory.to_path();
        let path = tidied(&directory.join(named));
        let mut given =
            description.sources.iter().map(|source| tidied(&directory.join(source.path.to_path())));
        given.find(|given| given.to_string_lossy() == path.to_string_lossy()).unwrap_or(path)
    }

    fn find(&self, file: usize) -> &Found {
        self.found[file].get_or_init(|| {
            let original = &self.files[file].path;
            let elsewhere = self.other_places(original);
            let mut candidates = std::iter::once(original.clone())
                .chain(elsewhere)
                .filter(|path| path.is_file())
                .map(|path| {
                    let is_small = fs::metadata(&path).is_ok_and(|metadata| metadata.len() <= LARGEST_FILE);
                    let content = is_small.then(|| fs::read(&path).ok()).flatten();
                    let is_same = content.as_ref().and_then(|content| self.is_unchanged(file, content));
                    let state = match (is_same, path == *original) {
                        (Some(false), _) => SourceState::Changed,
                        (_, false) => SourceState::Moved,
                        (Some(true), true) => SourceState::Unchanged,
                        (None, true) => SourceState::Unverified,
                    };
                    (is_same, Found { path, state, text: content.map(SourceText::new) })
                });
            match candidates.next() {
                None => Found { path: original.clone(), state: SourceState::Missing, text: None },
                Some((Some(false), first)) => {
                    candidates.find(|(is_same, _)| *is_same == Some(true)).map_or(first, |(_, same)| same)
                }
                Some((_, first)) => first,
            }
        })
    }

    /// Where the file would be if the folder in which the run was made had moved: to here, or with the results.
    fn other_places(&self, original: &Path) -> Vec<PathBuf> {
        let Ok(relative) = original.strip_prefix(self.stored.description.directory.to_path()) else {
            return Vec::new();
        };
        let results = self.stored.folder.canonicalize().unwrap_or_default();
        let above_results = results.ancestors().skip(1).take(2).map(Path::to_owned);
        std::env::current_dir().into_iter().chain(above_results).map(|folder| folder.join(relative)).collect()
    }

    fn is_unchanged(&self, file: usize, content: &[u8]) -> Option<bool> {
        let (description, program) = (&self.stored.description, &self.stored.program);
        let is_this =
            |path: PathBuf| tidied(&description.directory.to_path().join(path)) == self.files[file].path;
        if let Some(given) = description.sources.iter().find(|source| is_this(source.path.to_path())) {
            return Some(given.crc32 == crc32fast::hash(content));
        }
        // Bitcode keeps the strings of debug information as plain bytes, one after another: a file's name, its folder
        // unless that came before, and the digits of its MD5.
        let bitcode = self
            .bitcode
            .get_or_init(|| fs::read(self.stored.folder.join(file_names::USER_BITCODE)).unwrap_or_default());
        if memmem::find(bitcode, format!("{:x}", Md5::digest(content)).as_bytes()).is_some() {
            return Some(true);
        }
        let mut names = program
            .files
            .iter()
            .zip(&program.directories)
            .zip(&self.indexes)
            .filter(|(_, index)| **index == file);
        let has_checksum = names.any(|((name, directory), _)| {
            memmem::find_iter(bitcode, name).any(|start| {
                let rest = &bitcode[start + name.len()..];
                let rest = rest.strip_prefix(directory.as_bytes()).unwrap_or(rest);
                rest.get(..MD5_DIGITS).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
            })
        });
        has_checksum.then_some(false)
    }
}

/// Takes out each `..` that does not follow a link.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && tidy.file_name().is_some() && !tidy.is_symlink() {
            tidy.pop();
        } else {
            tidy.push(component);
        }
    }
    tidy
}
