//! Replaces a folder's checkpoint so that a kill at any moment leaves a whole one.

use std::io;
use std::sync::{Mutex, Once, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};
use everypath_artifacts::checkpoint::Checkpoint;
use everypath_artifacts::file_names::{CHECKPOINT, LOG, NEW_CHECKPOINT, PREVIOUS_CHECKPOINT};
use rustix::process::{Resource, getrlimit};

use super::OutFolder;
use crate::terminal;

pub struct CheckpointFiles<'a> {
    folder: &'a OutFolder,
    warning: Once,
    syncing: Mutex<Option<JoinHandle<()>>>,
}

impl<'a> CheckpointFiles<'a> {
    pub fn new(folder: &'a OutFolder) -> Self {
        Self { folder, warning: Once::new(), syncing: Mutex::default() }
    }

    pub fn write(&self, checkpoint: &Checkpoint) -> Result<()> {
        let (folder, bytes) = (self.folder, checkpoint.to_bytes());
        // Trying would raise the signal that stops the run.
        ensure!(
            getrlimit(Resource::Fsize).current.is_none_or(|limit| bytes.len() as u64 <= limit),
            "{}: it is larger than the limit on files",
            folder.cannot_write(CHECKPOINT)
        );
        folder.remove(NEW_CHECKPOINT)?;
        folder.write(NEW_CHECKPOINT, &bytes)?;
        let moved = match folder.rename(CHECKPOINT, PREVIOUS_CHECKPOINT) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            moved => moved,
        };
        moved
            .and_then(|()| folder.rename(NEW_CHECKPOINT, CHECKPOINT))
            .with_context(|| folder.cannot_write(CHECKPOINT))
    }

    /// For a folder that has none yet, so that there is one to fall back to.
    pub fn write_twice(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.write(checkpoint).and_then(|()| self.write(checkpoint))
    }

    /// Returns whether it was written. The run goes on either way.
    pub fn write_or_warn(&self, checkpoint: &Checkpoint) -> bool {
        let Err(error) = self.write(checkpoint) else { return true };
        self.warning.call_once(|| terminal::warning(&format!("{error:#}; `resume` would repeat some work")));
        false
    }

    /// Against a loss of power. The workers do not wait for the disk.
    pub fn sync_in_background(&self) {
        let mut syncing = self.syncing.lock().unwrap_or_else(PoisonError::into_inner);
        if syncing.as_ref().is_none_or(JoinHandle::is_finished) {
            let files = [LOG, CHECKPOINT, "."].map(|name| std::fs::File::open(self.folder.path().join(name)));
            let sync = move || files.iter().flatten().for_each(|file| drop(file.sync_all()));
            *syncing = thread::Builder::new().spawn(sync).ok();
        }
    }

    /// One that stays costs only some repeated work.
    pub fn remove(&self) {
        for name in [PREVIOUS_CHECKPOINT, CHECKPOINT] {
            self.folder.remove(name).ok();
        }
    }
}
