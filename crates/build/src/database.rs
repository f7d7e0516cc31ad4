//! Reads `compile_commands.json`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Error;
use crate::compiler::expand_response_files;

const SOURCE_EXTENSIONS: [&str; 4] = ["c", "cc", "cpp", "cxx"];
const LAUNCHERS: [&str; 3] = ["ccache", "sccache", "distcc"];
/// Flags that name an output, each with the word after it.
const OUTPUT_FLAGS: [&str; 5] = ["-o", "-MF", "-MT", "-MQ", "-MJ"];
/// The starts of flags that write files, optimise, add checks or counters, or make errors of warnings.
const DROPPED: [&str; 14] = [
    "-o",
    "-M",
    "-Wp,-M",
    "-O",
    "-g",
    "-flto",
    "-fsanitize",
    "-fprofile",
    "-fcoverage",
    "-ftest-coverage",
    "--coverage",
    "-save-temps",
    "-Werror",
    "-pedantic-errors",
];

/// How the build compiles one file.
pub struct Entry {
    /// Absolute, as is `file`.
    pub directory: PathBuf,
    pub file: PathBuf,
    /// Those of its flags that bear on what the source means.
    pub flags: Vec<OsString>,
}

#[derive(Deserialize)]
struct Record {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// The entries for C and C++ files. Of a file that is compiled several times, the first entry counts.
pub fn read_database(path: &Path, text: &[u8]) -> Result<Vec<Entry>, Error> {
    let bad = |reason: String| Error::BadDatabase { path: path.into(), reason };
    let records: Vec<Record> = serde_json::from_slice(text).map_err(|error| bad(error.to_string()))?;
    let whole_path = std::path::absolute(path).map_err(|error| bad(error.to_string()))?;
    let (mut entries, mut seen) = (Vec::new(), BTreeSet::new());
    for Record { directory, file, command, arguments } in records {
        let words = arguments.or_else(|| shlex::split(&command?));
        let words =
            words.ok_or_else(|| bad(format!("{} has no command that can be read", file.display())))?;
        let directory = whole_path.parent().unwrap_or(&whole_path).join(directory);
        let file = real_path(directory.join(file));
        let is_source =
            file.extension().is_some_and(|end| SOURCE_EXTENSIONS.iter().any(|known| end == *known));
        if is_source && seen.insert(file.clone()) {
            entries.push(Entry { flags: meaningful_flags(words, &directory, &file), directory, file });
        }
    }
    Ok(entries)
}

fn meaningful_flags(words: Vec<String>, directory: &Path, file: &Path) -> Vec<OsString> {
    let is_launcher = |word: &String| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name));
    let arguments = words.into_iter().skip_while(is_launcher).skip(1).map(OsString::from).collect();
    let mut words = expand_response_files(arguments, directory).into_iter();
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        match &*word.to_string_lossy() {
            "-c" | "--" => {}
            "-Xclang" | "-mllvm" => flags.extend([word.clone()].into_iter().chain(words.next())),
            flag if OUTPUT_FLAGS.contains(&flag) => drop(words.next()),
            flag if DROPPED.iter().any(|start| flag.starts_with(start)) => {}
            name if !name.starts_with('-') && real_path(directory.join(name)) == file => {}
            _ => flags.push(word.clone()),
        }
    }
    flags
}

fn real_path(path: PathBuf) -> PathBuf {
    fs::canonicalize(&path).unwrap_or(path)
}

impl Entry {
    /// The folders that its `-I` and like flags name.
    pub fn include_dirs(&self) -> Vec<PathBuf> {
        let mut words = self.flags.iter().filter_map(|flag| flag.to_str());
        let mut folders = Vec::new();
        while let Some(word) = words.next() {
            let joined = ["-I", "-isystem", "-iquote"].iter().find_map(|flag| word.strip_prefix(flag));
            let folder =
                joined.and_then(|joined| if joined.is_empty() { words.next() } else { Some(joined) });
            folders.extend(folder.map(|folder| self.directory.join(folder)));
        }
        folders
    }

    /// Whether its flags leave `NDEBUG` defined.
    pub fn removes_assertions(&self) -> bool {
        let words: Vec<_> = self.flags.iter().map(|flag| flag.to_string_lossy()).collect();
        let text = words.join(" ").replace("-D ", "-D").replace("-U ", "-U");
        let mut names = text.split(' ').filter_map(|flag| flag.split('=').next());
        names.rfind(|flag| ["-DNDEBUG", "-UNDEBUG"].contains(flag)) == Some("-DNDEBUG")
    }
}
