//! What `replay` and its launcher say to each other: a `Session` and its answer, then a `NativeRun` for each `Job`.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use signal_hook::low_level::signal_name;

/// What all of a launcher's jobs share.
#[derive(Serialize, Deserialize)]
pub struct Session {
    /// Where the launcher makes its folders.
    pub top: Vec<u8>,
    pub mounts: Vec<NewFile>,
    pub stack_bytes: u64,
    pub time_limit: Duration,
}

/// A file, folder or link, at a path without `..` inside the folder where it is made.
#[derive(Clone, Serialize, Deserialize)]
pub struct NewFile {
    pub path: Vec<u8>,
    pub mode: u32,
    pub data: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub executable: Vec<u8>,
    pub arguments: Vec<Vec<u8>>,
    pub variables: Vec<(Vec<u8>, Vec<u8>)>,
    pub files: Vec<NewFile>,
    pub stdin: Vec<u8>,
    /// The contents for `KTEST_FILE`.
    pub test: Option<Vec<u8>>,
    /// The contents for `EVERYPATH_SCHEDULE`.
    pub schedule: Option<Vec<u8>>,
    /// Those that every sanitizer takes, those for ASan, and those for LeakSanitizer.
    pub sanitizer_options: Option<(String, String, String)>,
    /// A program that prints more is stopped.
    pub most_output: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    /// Or why the program could not be started.
    pub run: Result<NativeRun, String>,
    /// False when the program left something behind that the next one could notice.
    pub is_clean: bool,
}

#[derive(Serialize, Deserialize)]
pub struct NativeRun {
    pub ending: NativeEnding,
    pub stdout: Vec<u8>,
    /// Its end, if it is long.
    pub stderr: Vec<u8>,
    pub sanitizer_report: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NativeEnding {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    EndlessOutput,
}

impl std::fmt::Display for NativeEnding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exits with status {status}"),
            Self::Signalled(signal) => {
                write!(formatter, "dies of {}", signal_name(signal).unwrap_or("a signal"))
            }
            Self::OutOfTime => write!(formatter, "runs past --max-time"),
            Self::EndlessOutput => write!(formatter, "goes on printing until it is stopped"),
        }
    }
}

pub fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    pipe.write_all(&bytes)?;
    pipe.flush()
}

pub fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    pipe.read_exact(&mut length)?;
    pipe.take(u32::from_le_bytes(length).into()).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
