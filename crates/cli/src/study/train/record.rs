//! `training.json`, which says what a model was tuned from.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use everypath_study::Folder;
use serde::{Deserialize, Serialize};

use super::examples::checksum;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    #[serde(flatten)]
    pub settings: Settings,
    /// The CRC-32 of the adapter's weights.
    pub weights: u32,
    /// One for each step.
    pub losses: Vec<f64>,
}

/// All that the result depends on.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub model: String,
    /// See `version_of`.
    pub model_version: u32,
    /// The checksum of the training examples.
    pub examples: u32,
    pub steps: u32,
    pub max_prompt_tokens: u32,
    pub seed: u32,
}

pub const WEIGHTS: &str = "adapter_model.safetensors";

impl Training {
    pub fn path(model_folder: &Path) -> PathBuf {
        model_folder.join("training.json")
    }

    /// None unless a training has finished, and its weights are still as it left them.
    pub fn read(model_folder: &Path) -> Result<Option<Self>> {
        let training: Option<Self> = Folder::read(&Self::path(model_folder))?;
        Ok(training.filter(|training| weights_in(model_folder).is_ok_and(|found| found == training.weights)))
    }
}

pub fn weights_in(model_folder: &Path) -> std::io::Result<u32> {
    std::fs::read(model_folder.join(WEIGHTS)).map(|bytes| crc32fast::hash(&bytes))
}

/// A name on the hub as it is, or a folder by a path that holds from anywhere.
pub fn resolve_model(name: &str) -> Result<String> {
    let path = Path::new(name);
    if !path.is_dir() {
        let is_path = name.is_empty() || name.starts_with(['/', '.', '~']) || path.exists();
        ensure!(!is_path, "`{name}` is not a folder; --model takes a model's folder, or its name on the hub");
        return Ok(name.into());
    }
    let path = path.canonicalize().with_context(|| format!("cannot read {name}"))?;
    path.to_str().map(Into::into).with_context(|| format!("the path of {name} is not UTF-8; move the model"))
}

/// Changes when a file in a model's folder does. It is 0 for a name on the hub.
pub fn version_of(model: &str) -> u32 {
    let Ok(entries) = std::fs::read_dir(model) else { return 0 };
    let describe = |entry: std::fs::DirEntry| {
        let file = std::fs::metadata(entry.path()).ok().filter(|file| file.is_file())?;
        let changed = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some((entry.file_name().to_string_lossy().into_owned(), file.len(), changed))
    };
    let mut files: Vec<_> = entries.flatten().filter_map(describe).collect();
    files.sort();
    checksum(&files)
}
