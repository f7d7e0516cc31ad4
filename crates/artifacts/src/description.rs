//! `run.json`: what was run. With the bitcode and the log, it is enough to rebuild and replay any path.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use everypath_outcome::{BugKind, Checks, Setup};
use serde::{Deserialize, Serialize};

use crate::json::{self, JsonError};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunDescription {
    /// The version that made the run.
    pub everypath: String,
    /// The working directory, where relative paths start.
    pub directory: Text,
    pub sources: Vec<SourceFile>,
    pub defines: Vec<String>,
    pub include_dirs: Vec<Text>,
    pub optimization: Option<String>,
    pub clang_flags: Vec<String>,
    pub entry: String,
    /// The functions that `--stub` and `--havoc` replaced, which the sources know nothing of.
    #[serde(default)]
    pub replaced: Vec<String>,
    /// For a libFuzzer harness, its longest input.
    pub fuzz_max_len: Option<u32>,
    /// The libraries that the program links, and that carry no bitcode.
    #[serde(default)]
    pub native_libraries: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub class_path: Vec<Text>,
    pub setup: StoredSetup,
    /// Only a run that can be resumed has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}

/// What a run keeps when it is resumed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// Those of `run` that say how to explore, and what to record.
    pub flags: Vec<String>,
    pub suppressions: serde_json::Value,
    /// What loading the program took for granted.
    pub assumes: Vec<String>,
    /// Of the bitcode and the given files, by their names in the folder.
    pub crc32: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    pub path: Text,
    /// Tells whether the file has changed since the run.
    pub crc32: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredSetup {
    arguments: Vec<Text>,
    #[serde(default)]
    environment: Vec<Text>,
    /// Whether the run has given files, which are stored apart.
    #[serde(default)]
    pub has_files: bool,
    checks: Vec<String>,
    alloc_may_fail: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_concrete_inputs: bool,
    max_stack_bytes: u64,
}

/// Paths and arguments are bytes, which JSON can hold as a string only when they are UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Text {
    Unicode(String),
    Bytes(Vec<u8>),
}

impl RunDescription {
    pub fn to_bytes(&self) -> Vec<u8> {
        json::to_bytes(FORMAT, self)
    }

    pub fn parse(text: &[u8]) -> Result<Self, JsonError> {
        json::parse(FORMAT, text)
    }

    /// Whether tests are also written as a raw corpus.
    pub fn has_corpus(&self) -> bool {
        self.fuzz_max_len.is_some() || self.setup.has_concrete_inputs
    }

    /// Whether a file is the description of a run by any version of everypath.
    pub fn is_one(text: &[u8]) -> bool {
        serde_json::from_slice::<serde_json::Value>(text)
            .is_ok_and(|value| value["format"].is_u64() && value["everypath"].is_string())
    }
}

impl From<&Setup> for StoredSetup {
    fn from(setup: &Setup) -> Self {
        Self {
            arguments: setup.arguments.iter().cloned().map(Text::from).collect(),
            environment: setup.environment.iter().cloned().map(Text::from).collect(),
            has_files: !setup.files.is_empty(),
            checks: check_names(setup.checks),
            alloc_may_fail: setup.alloc_may_fail,
            has_concrete_inputs: setup.has_concrete_inputs,
            max_stack_bytes: setup.max_stack_bytes,
        }
    }
}

impl From<&StoredSetup> for Setup {
    fn from(stored: &StoredSetup) -> Self {
        let kinds = stored.checks.iter().filter_map(|name| BugKind::from_name(name));
        Self {
            environment: stored.environment.iter().map(|entry| entry.bytes().to_vec()).collect(),
            files: Vec::new(),
            arguments: stored.arguments.iter().map(|argument| argument.bytes().to_vec()).collect(),
            checks: kinds.fold(Checks::NONE, Checks::with),
            alloc_may_fail: stored.alloc_may_fail,
            has_concrete_inputs: stored.has_concrete_inputs,
            max_stack_bytes: stored.max_stack_bytes,
        }
    }
}

pub fn check_names(checks: Checks) -> Vec<String> {
    BugKind::ALL.into_iter().filter(|&kind| checks.contains(kind)).map(|kind| kind.name().into()).collect()
}

impl Text {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Unicode(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    pub fn to_path(&self) -> PathBuf {
        OsString::from_vec(self.bytes().to_vec()).into()
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Unicode)
    }
}

impl From<PathBuf> for Text {
    fn from(path: PathBuf) -> Self {
        path.into_os_string().into_vec().into()
    }
}
