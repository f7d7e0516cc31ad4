//! `given.files`: the copies that `--mount` and `--stdin` took.
//!
//! After the header comes the number of files, and for each its path, mode and data, encoded as in a `.ktest`.

use everypath_outcome::GivenFile;

use crate::ktest::{KTestError, Reader, put_length, put_string};

const MAGIC: &[u8] = b"everypath files\n";
const VERSION: u8 = 1;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum GivenFilesError {
    #[error("it has version {0}, and this everypath reads version {VERSION}")]
    UnknownVersion(u8),
    #[error("it is damaged")]
    Damaged,
}

pub fn to_bytes(files: &[GivenFile]) -> Vec<u8> {
    let mut bytes = [MAGIC, &[VERSION]].concat();
    put_length(&mut bytes, files.len());
    for file in files {
        put_string(&mut bytes, &file.path);
        bytes.extend(file.mode.to_be_bytes());
        put_string(&mut bytes, &file.data);
    }
    bytes
}

pub fn parse(bytes: &[u8]) -> Result<Vec<GivenFile>, GivenFilesError> {
    let mut reader = match bytes.strip_prefix(MAGIC) {
        Some([VERSION, rest @ ..]) => Reader(rest),
        Some([version, ..]) => return Err(GivenFilesError::UnknownVersion(*version)),
        _ => return Err(GivenFilesError::Damaged),
    };
    read_files(&mut reader).ok().filter(|_| reader.0.is_empty()).ok_or(GivenFilesError::Damaged)
}

fn read_files(reader: &mut Reader) -> Result<Vec<GivenFile>, KTestError> {
    let part = "a file";
    (0..reader.number(part)?)
        .map(|_| {
            Ok(GivenFile {
                path: reader.string(part)?,
                mode: reader.number(part)?,
                data: reader.string(part)?,
            })
        })
        .collect()
}
