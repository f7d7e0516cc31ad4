//! `everypath.toml`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use everypath_artifacts::wording::printable;

use super::document::{Document, advice};
use super::suppressions::Suppression;
use super::target::{Target, TargetReader};

pub const FILE_NAME: &str = "everypath.toml";
const FORMAT: i128 = 1;
const MOST_BYTES: u64 = 1 << 20;
const KEYS: [&str; 4] = ["format", "defaults", "targets", "suppress"];

pub struct Project {
    /// Where the file's paths start. It is absolute, and leads through no link.
    pub folder: PathBuf,
    pub targets: Vec<Target>,
    pub suppressions: Vec<Suppression>,
}

impl Project {
    pub fn read(file: &Path) -> Result<Self> {
        let name = printable(&file.to_string_lossy());
        let text = read_text(file).with_context(|| format!("cannot read {name}"))?;
        let folder = std::path::absolute(file)?.parent().unwrap_or(file).canonicalize()?;
        let document = Document { name: &name, text: &text };
        let table = document.parse()?;
        let entries = document.entries(&table);
        let entry = |key: &str| entries.iter().find(|entry| entry.key == key);
        // A later format may have keys that this one lacks, so its number is the fault to name.
        if let Some(format) = entry("format")
            && format.integer()? != FORMAT
        {
            return Err(format.fault(&format!(
                "this everypath reads format {FORMAT}; a later one needs a newer everypath"
            )));
        }
        let defaults = entry("defaults").map(|defaults| defaults.table()).transpose()?.unwrap_or_default();
        let reader = TargetReader::new(&folder, defaults)?;
        if let Some(other) = entries.iter().find(|entry| !KEYS.contains(&entry.key)) {
            return Err(match reader.knows(other.key) && !other.value.is_table() {
                true => other.fault("this belongs under [defaults] or [targets.NAME]"),
                false => other.unknown(&KEYS),
            });
        }
        let targets = entry("targets").map(|targets| targets.table()).transpose()?.unwrap_or_default();
        if targets.is_empty() {
            bail!("{name} has no target; add one, such as\n  [targets.main]\n  sources = [\"main.c\"]");
        }
        let targets = targets.iter().map(|target| reader.read(target)).collect::<Result<_>>()?;
        let suppressions = entry("suppress").into_iter().flat_map(|list| list.items());
        let suppressions = suppressions.map(|one| Suppression::read(&one, &folder)).collect::<Result<_>>()?;
        Ok(Self { folder, targets, suppressions })
    }

    /// In the order of the file. No names mean all.
    pub fn choose(&self, names: &[String]) -> Result<Vec<&Target>> {
        let known: Vec<_> = self.targets.iter().map(|target| &target.name[..]).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("no target is named `{}`; {}", printable(name), advice(name, &known));
        }
        Ok(self.targets.iter().filter(|target| names.is_empty() || names.contains(&target.name)).collect())
    }
}

/// TOML is UTF-8, but editors also save UTF-16 and Latin-1.
fn read_text(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if File::open(file)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        bail!("it is larger than 1 MiB");
    }
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &rest.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>(),
        )
    };
    Ok(match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => std::str::from_utf8(rest)
            .map_or_else(|_| rest.iter().copied().map(char::from).collect(), String::from),
    })
}
