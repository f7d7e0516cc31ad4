//! What a program leaves behind on one input.

use std::collections::BTreeMap;

use everypath_ir::Position;
use everypath_outcome::FileState;
use everypath_term::{Model, Term};

use super::walk::{Walk, files_left};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results {
    pub status: u8,
    pub stdout: Vec<u8>,
    /// By their paths from the root. Those that the other program leaves just so are not listed.
    pub files: BTreeMap<Vec<u8>, LeftFile>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftFile {
    /// The type and permissions, as in `st_mode`.
    pub mode: u32,
    pub size: u64,
    /// Without the zeros at its end.
    pub contents: Vec<u8>,
}

impl Results {
    /// `model` must be an input of both walks' paths.
    pub(super) fn of(walks: [&Walk; 2], model: &Model) -> [Self; 2] {
        let [left, right] = files_left(walks);
        let [mut left, mut right]: [BTreeMap<_, _>; 2] = [left, right]
            .map(|files| if left == right { &[] } else { files })
            .map(|files| files.iter().map(|file| evaluated(file, model)).collect());
        left.retain(|path, file| right.get(path) != Some(file) || right.remove(path).is_none());
        [(walks[0], left), (walks[1], right)].map(|(walk, files)| Self {
            status: model.value(&walk.status) as u8,
            stdout: written(walk, model).map(|(byte, _)| byte).collect(),
            files,
        })
    }
}

/// Each byte of the output, and where it was written.
pub(super) fn written<'w>(walk: &'w Walk, model: &'w Model) -> impl Iterator<Item = (u8, Position)> + 'w {
    let bytes = walk.behaviour.output.iter().filter(|byte| model.holds(&byte.guard));
    bytes.map(|byte| (model.value(&byte.value) as u8, byte.position))
}

fn evaluated(file: &FileState, model: &Model) -> (Vec<u8>, LeftFile) {
    let mut path = Vec::new();
    for name in &file.path {
        path.push(b'/');
        path.extend(name.iter().map(|byte| model.value(byte) as u8).take_while(|&byte| byte != 0));
    }
    let bytes = |word: &Term| model.value(word).to_le_bytes();
    let mut contents: Vec<_> = file.words.iter().flat_map(bytes).collect();
    contents.truncate(contents.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    (path, LeftFile { mode: model.value(&file.mode) as u32, size: file.size, contents })
}
