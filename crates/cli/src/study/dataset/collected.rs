//! What `collect` has stored, as `dataset` and `score` need it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use everypath_artifacts::Summary;
use everypath_study::{Collection, Folder, Judge, Program};
use everypath_term::Model;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::stored_run::StoredRun;

pub struct FullRun {
    pub stored: StoredRun,
    pub summary: Summary,
    deepest: Model,
}

impl FullRun {
    pub fn open(folder: &Folder, program: &Program) -> Result<Self> {
        let stored = StoredRun::open(&folder.run(&program.id))?;
        let deepest = input_of(&stored, &program.most_constrained.test)?;
        Ok(Self { summary: stored.summary()?, stored, deepest })
    }

    pub fn judge(&self, time: Duration) -> Result<Judge<'_>> {
        Ok(Judge::new(&self.stored.program, &self.stored.setup, &self.summary, &self.deepest, time)?)
    }
}

pub fn input_of(run: &StoredRun, test: &str) -> Result<Model> {
    let entry = run.entry_of(Path::new(test))?;
    Ok(entry.with_context(|| format!("{} has no path for {test}", run.folder.display()))?.record.model)
}

pub fn collection(folder: &Folder) -> Result<Collection> {
    Folder::read(&folder.collection())?.with_context(|| {
        format!("{} has no programs; run `everypath study collect DIR` first", folder.path().display())
    })
}

/// A result that is kept, so that a step can be resumed.
#[derive(Serialize, Deserialize)]
pub struct Kept<T> {
    /// A checksum of all that the result depends on.
    key: u32,
    result: T,
}

impl<T: Serialize + DeserializeOwned> Kept<T> {
    /// A file that is damaged or out of date is made again.
    pub fn or_make(file: &Path, causes: &impl Serialize, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let key = crc32fast::hash(&serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), causes))?);
        if let Ok(Some(kept)) = Folder::read::<Self>(file)
            && kept.key == key
        {
            return Ok(kept.result);
        }
        let kept = Self { key, result: make()? };
        Folder::write(file, &kept)?;
        Ok(kept.result)
    }
}
