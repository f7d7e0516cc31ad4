//! Reads one half of a dataset.

use anyhow::{Context, Result, bail, ensure};
use everypath_artifacts::wording::printable;
use everypath_models::Message;
use everypath_study::{Dataset, Folder};
use serde::Deserialize;

pub struct Examples {
    pub programs: Vec<String>,
    /// Each ends with its answer.
    pub conversations: Vec<Vec<Message>>,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub enum Half {
    Train,
    Test,
}

#[derive(Deserialize)]
struct Line {
    messages: Vec<Message>,
}

const REMAKE: &str = "make it again with `everypath study dataset`";

impl Examples {
    pub fn read(folder: &Folder, name: &str, half: Half) -> Result<Self> {
        let place = folder.datasets().join(name);
        let dataset = if is_file_name(name) { Folder::read(&place.join("dataset.json"))? } else { None };
        let Some(Dataset { train, test, seed, .. }) = dataset else { bail!(no_such_dataset(folder, name)) };
        let (programs, path) = match half {
            Half::Train => (train, place.join("train.jsonl")),
            Half::Test => (test, place.join("test.jsonl")),
        };
        let shown = path.display();
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {shown}"))?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let mut conversations = Vec::new();
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(Line { messages }) if is_answered(&messages) => conversations.push(messages),
                _ => bail!("line {number} of {shown} is not a question with its answer; {REMAKE}"),
            }
        }
        let is_matched = conversations.len() == programs.len() && programs.iter().all(|id| is_file_name(id));
        ensure!(is_matched, "{shown} does not have the programs that dataset.json lists; {REMAKE}");
        ensure!(!programs.is_empty(), "{shown} is empty; collect more programs, and {REMAKE}");
        Ok(Self { programs, conversations, seed })
    }

    pub fn checksum(&self) -> u32 {
        checksum(&self.conversations)
    }
}

/// The CRC-32 of compact JSON.
pub fn checksum(value: &impl serde::Serialize) -> u32 {
    crc32fast::hash(&serde_json::to_vec(value).expect("it is made of strings and numbers"))
}

fn is_answered(messages: &[Message]) -> bool {
    matches!(messages, [.., question, answer] if question.role == "user" && answer.role == "assistant")
}

fn is_file_name(name: &str) -> bool {
    std::path::Path::new(name).file_name().is_some_and(|last| last == name)
}

fn no_such_dataset(folder: &Folder, name: &str) -> String {
    let entries = std::fs::read_dir(folder.datasets()).into_iter().flatten().flatten();
    let datasets = entries.filter(|entry| entry.path().join("dataset.json").exists());
    let mut names: Vec<_> = datasets.map(|entry| printable(&entry.file_name().to_string_lossy())).collect();
    names.sort();
    let fix = if names.is_empty() {
        "make one with `everypath study dataset`".into()
    } else {
        format!("give --dataset one of: {}", names.join(", "))
    };
    format!("{} has no dataset `{}`; {fix}", folder.path().display(), printable(name))
}
