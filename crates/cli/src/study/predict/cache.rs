//! The stored answers of one model for one dataset.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use everypath_models::{Answer, Message};
use everypath_study::{Folder, Prediction};
use serde::{Deserialize, Serialize};

use super::respondent::Respondent;
use crate::study::train::examples::checksum;

pub struct Cache<'a> {
    pub place: PathBuf,
    dataset: &'a str,
    model: String,
    tuned: bool,
    settings: u32,
    is_swept: bool,
    _lock: File,
}

pub struct Question<'a> {
    pub program: &'a str,
    pub messages: &'a [Message],
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    prediction: Prediction,
    /// A checksum of all that the answer depends on, apart from the question.
    #[serde(default)]
    settings: u32,
}

impl<'a> Cache<'a> {
    pub fn open(folder: &Folder, dataset: &'a str, respondent: &Respondent) -> Result<Self> {
        let place = folder.predictions().join(respondent.label(dataset));
        Ok(Self {
            _lock: crate::study::train::lock(&place)?,
            place,
            dataset,
            model: respondent.model.clone(),
            tuned: respondent.tuned,
            settings: respondent.checksum(),
            is_swept: false,
        })
    }

    /// A damaged file counts as missing.
    pub fn has(&self, question: &Question) -> bool {
        matches!(Folder::read(&self.path(question)), Ok(Some(Entry { prediction, settings }))
            if settings == self.settings && prediction.question == checksum(&question.messages))
    }

    pub fn store(&mut self, question: &Question, answer: Answer) -> Result<()> {
        if !std::mem::replace(&mut self.is_swept, true) {
            self.sweep().with_context(|| format!("cannot write {}", self.place.display()))?;
        }
        let prediction = Prediction {
            program: question.program.into(),
            dataset: self.dataset.into(),
            model: self.model.clone(),
            tuned: self.tuned,
            question: checksum(&question.messages),
            answer: answer.text,
            seconds: answer.seconds,
        };
        Ok(Folder::write(&self.path(question), &Entry { prediction, settings: self.settings })?)
    }

    /// Answers under other settings must not be scored among the new ones. They go only when the first new
    /// one has come, so that a call that gets none loses none.
    fn sweep(&self) -> std::io::Result<()> {
        for file in fs::read_dir(&self.place)? {
            let path = file?.path();
            if matches!(Folder::read(&path), Ok(Some(Entry { settings, .. })) if settings != self.settings) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn path(&self, question: &Question) -> PathBuf {
        self.place.join(format!("{}.json", question.program))
    }
}

impl Drop for Cache<'_> {
    /// Only an empty folder goes. It would be scored as a model that never answers.
    fn drop(&mut self) {
        fs::remove_dir(&self.place).ok();
    }
}
