//! Where a study keeps its files.

use std::io::Write;
use std::path::{Path, PathBuf};

use everypath_artifacts::{JsonError, json};
use serde::Serialize;
use serde::de::DeserializeOwned;

const FORMAT: u32 = 1;

pub struct Folder(PathBuf);

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("cannot use {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: JsonError },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: std::io::Error },
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn collection(&self) -> PathBuf {
        self.0.join("collection.json")
    }

    pub fn program(&self, id: &str) -> PathBuf {
        self.0.join("programs").join(id)
    }

    /// The program with its symbolic inputs. It compiles by itself.
    pub fn source(&self, id: &str) -> PathBuf {
        self.program(id).join("program.c")
    }

    /// The results folder of the full run.
    pub fn run(&self, id: &str) -> PathBuf {
        self.program(id).join("run")
    }

    /// The results folder of `deepest`.
    pub fn deepest(&self, id: &str) -> PathBuf {
        self.program(id).join("deepest")
    }

    /// A folder for each dataset.
    pub fn datasets(&self) -> PathBuf {
        self.0.join("datasets")
    }

    /// A folder for each trained model.
    pub fn models(&self) -> PathBuf {
        self.0.join("models")
    }

    /// A folder for each model and dataset, with a `Prediction` as `ID.json` for each program.
    pub fn predictions(&self) -> PathBuf {
        self.0.join("predictions")
    }

    /// None if there is no such file.
    pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, FolderError> {
        match std::fs::read(path) {
            Ok(text) => json::parse(FORMAT, &text)
                .map(Some)
                .map_err(|cause| FolderError::Unusable { path: path.into(), cause }),
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(FolderError::Unreadable { path: path.into(), cause }),
        }
    }

    pub fn write<T: Serialize>(path: &Path, record: &T) -> Result<(), FolderError> {
        Self::write_bytes(path, &json::to_bytes(FORMAT, record))
    }

    /// The file is whole or absent, so that a step can be resumed after a kill.
    pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), FolderError> {
        let parent = path.parent().unwrap_or(Path::new("."));
        let write = || {
            std::fs::create_dir_all(parent)?;
            let shared = std::os::unix::fs::PermissionsExt::from_mode(0o666);
            let mut file = tempfile::Builder::new().permissions(shared).tempfile_in(parent)?;
            file.write_all(bytes)?;
            file.persist(path).map(drop).map_err(|refused| refused.error)
        };
        write().map_err(|cause| FolderError::Unwritable { path: path.into(), cause })
    }
}
