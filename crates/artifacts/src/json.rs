//! What the JSON formats share: a version number, checked before anything else.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("it has format {found}, and this everypath reads format {known}")]
    UnknownFormat { found: u32, known: u32 },
    #[error("it is damaged ({0})")]
    Damaged(#[from] serde_json::Error),
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    content: &'a T,
}

pub fn to_bytes<T: Serialize>(format: u32, content: &T) -> Vec<u8> {
    let mut text = serde_json::to_vec_pretty(&Versioned { format, content })
        .expect("the formats are structures of strings and numbers");
    text.push(b'\n');
    text
}

/// For a file that holds mostly numbers.
pub fn to_compact_bytes<T: Serialize>(format: u32, content: &T) -> Vec<u8> {
    let mut text = serde_json::to_vec(&Versioned { format, content })
        .expect("the formats are structures of strings and numbers");
    text.push(b'\n');
    text
}

pub fn parse<T: DeserializeOwned>(known: u32, text: &[u8]) -> Result<T, JsonError> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    match serde_json::from_slice::<Version>(text)?.format {
        found if found == known => Ok(serde_json::from_slice(text)?),
        found => Err(JsonError::UnknownFormat { found, known }),
    }
}
