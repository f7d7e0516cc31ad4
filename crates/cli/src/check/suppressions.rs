//! The bugs that a project accepts, and how `check` shares them with the process of a target.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use everypath_artifacts::wording::{file_name, printable};
use everypath_ir::{Position, Program};
use everypath_outcome::{Bug, BugKind};
use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};

use super::document::{Entry, advice};
use crate::plain_path::without_dots;

const KEYS: [&str; 5] = ["kind", "file", "line", "function", "reason"];
const LIST_FILE: &str = "list.json";

/// They lie in a scratch folder, where a target leaves an empty file for each that it has used.
#[derive(Default)]
pub struct Suppressions {
    list: Vec<Suppression>,
    /// A run that is resumed has none.
    scratch: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Suppression {
    kinds: Vec<String>,
    /// Globs of absolute paths.
    patterns: Vec<String>,
    line: Option<u32>,
    function: Option<String>,
    reason: String,
    /// In the project file.
    place: String,
}

impl Suppressions {
    pub(super) fn send(list: &[Suppression], scratch: &Path) -> Result<Self> {
        let file = scratch.join(LIST_FILE);
        fs::write(&file, serde_json::to_vec(list)?)
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(Self { list: list.into(), scratch: Some(scratch.into()) })
    }

    pub fn receive(scratch: Option<&Path>) -> Result<Self> {
        let Some(scratch) = scratch else { return Ok(Self::default()) };
        let list = fs::read(scratch.join(LIST_FILE)).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let list = list.context("suppressions belong in everypath.toml, which `everypath check` reads")?;
        Ok(Self { list, scratch: Some(scratch.into()) })
    }

    /// For `run.json`, so the names of a suppression's fields can never change.
    pub fn to_stored(&self) -> Result<serde_json::Value> {
        Ok(serde_json::to_value(&self.list)?)
    }

    pub fn from_stored(list: &serde_json::Value) -> Result<Self> {
        Ok(Self { list: Deserialize::deserialize(list)?, scratch: None })
    }

    /// That of the first suppression that matches. All that match count as used.
    pub fn reason_for(&self, program: &Program, bug: &Bug) -> Option<String> {
        let mut reason = None;
        for (index, suppression) in self.list.iter().enumerate().filter(|(_, one)| one.matches(program, bug))
        {
            // Failing here costs only a needless warning.
            self.mark(index).and_then(|mark| fs::write(mark, "").ok());
            reason.get_or_insert_with(|| suppression.reason.clone());
        }
        reason
    }

    pub(super) fn places_of_unused(&self) -> impl Iterator<Item = &str> {
        self.list
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.mark(*index).is_some_and(|mark| mark.exists()))
            .map(|(_, one)| &one.place[..])
    }

    fn mark(&self, index: usize) -> Option<PathBuf> {
        Some(self.scratch.as_ref()?.join(format!("used-{index}")))
    }
}

impl Suppression {
    pub(super) fn read(table: &Entry, folder: &Path) -> Result<Self> {
        let entries = table.table()?;
        if let Some(other) = entries.iter().find(|entry| !KEYS.contains(&entry.key)) {
            return Err(other.unknown(&KEYS));
        }
        let optional = |key: &str| entries.iter().find(|entry| entry.key == key);
        let needed = |key: &str| {
            let is_filled = |entry: &&Entry| entry.value.as_str().is_none_or(|text| !text.trim().is_empty());
            optional(key)
                .filter(is_filled)
                .ok_or_else(|| table.fault(&format!("a suppression needs a `{key}`")))
        };
        let line = optional("line").map(|entry| {
            let line = u32::try_from(entry.integer()?).ok().filter(|&line| line > 0);
            line.ok_or_else(|| entry.fault("lines count from 1"))
        });
        Ok(Self {
            kinds: needed("kind")?.items().iter().map(kind).collect::<Result<_>>()?,
            patterns: patterns(needed("file")?, folder)?,
            line: line.transpose()?,
            function: optional("function").map(Entry::string).transpose()?.map(String::from),
            reason: needed("reason")?.string()?.trim().into(),
            place: table.place(),
        })
    }

    fn matches(&self, program: &Program, bug: &Bug) -> bool {
        self.kinds.iter().any(|kind| kind == bug.kind.name())
            && self.line.is_none_or(|line| line == bug.position.line)
            && self.has_file(program, bug.position)
            && self.function.as_deref().is_none_or(|name| function_of(program, bug) == Some(name))
    }

    fn has_file(&self, program: &Program, position: Position) -> bool {
        let folder = program.directories.get(position.file.0 as usize).map_or("", String::as_str);
        let file = Path::new(folder).join(file_name(program, position));
        let spellings = [std::path::absolute(&file).map(|file| without_dots(&file)), file.canonicalize()];
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let patterns: Vec<_> =
            self.patterns.iter().filter_map(|pattern| Pattern::new(pattern).ok()).collect();
        let mut file_and_folders = spellings.iter().flatten().flat_map(|file| file.ancestors());
        file_and_folders
            .any(|path| patterns.iter().any(|one| one.matches_with(&path.to_string_lossy(), options)))
    }
}

fn kind(entry: &Entry) -> Result<String> {
    let (name, known) = (entry.string()?, BugKind::ALL.map(BugKind::name));
    match BugKind::from_name(name) {
        Some(_) => Ok(name.into()),
        None => Err(entry.fault(&format!(
            "no kind of bug is named `{}`; {}",
            printable(name),
            advice(name, &known)
        ))),
    }
}

/// The name of a file that exists is never a glob, whatever its characters.
fn patterns(entry: &Entry, folder: &Path) -> Result<Vec<String>> {
    let (text, escaped) = (entry.string()?, |path: &Path| Pattern::escape(&path.to_string_lossy()));
    if let Ok(real) = folder.join(text).canonicalize() {
        return Ok(vec![escaped(&without_dots(&folder.join(text))), escaped(&real)]);
    }
    let pattern = without_dots(&Path::new(&escaped(folder)).join(text)).to_string_lossy().into_owned();
    Pattern::new(&pattern).map_err(|error| entry.fault(&format!("this is not a glob: {}", error.msg)))?;
    Ok(vec![pattern])
}

/// Linking adds a number to the name of a static function that another file has too.
fn function_of<'p>(program: &'p Program, bug: &Bug) -> Option<&'p str> {
    let on_stack = bug.stack.iter().find(|frame| frame.position == bug.position).map(|frame| frame.function);
    let in_code = || program.blocks.iter().find(|block| block.instructions.contains(&bug.position));
    program.function(on_stack.or_else(|| Some(in_code()?.function))?).name.split('.').next()
}
